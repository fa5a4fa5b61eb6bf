//! The movers of a world: how they are described, stored, found and changed.

mod body;
mod cell;
mod form;
mod grid;
mod handle;
mod mover;
mod slots;
mod spawn;

use std::collections::HashMap;

pub(super) use body::{Body, Kind, State};
pub(super) use cell::{Glance, Spot};
pub(super) use form::Look;
pub(super) use grid::{Grid, Lookup, Section};
pub use handle::{MoverMut, MoverRef};
pub use mover::{Mover, Walk};

use super::{Group, Thing};
use crate::{Point, Rect};

/// A mover of a [`World`](super::World). Once the mover is removed its id finds nothing, even
/// after another takes its place. An id means something only to its own world and clones of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MoverId {
    slot: u32,
    generation: u32,
}

impl MoverId {
    #[inline(always)]
    pub(super) fn slot(self) -> usize {
        self.slot as usize
    }
}

#[derive(Clone)]
pub(super) struct Movers {
    pub bodies: Vec<Body>,
    pub grid: Grid,
    /// A mover that is not among these costs nothing in a tick.
    pub awake: slots::SlotSet,
    /// Those that were put somewhere, or had scenery drawn near them, since the last tick.
    pub unsettled: Vec<u32>,
    pub platforms: Vec<MoverId>,
    pub players: Vec<MoverId>,
    pub groups: HashMap<String, Group>,
    /// Removed, but still named in the last tick's events.
    pub departed: Vec<u32>,
    free: Vec<u32>,
    named: HashMap<String, MoverId>,
    wardrobe: form::Wardrobe,
}

impl Movers {
    pub fn new(frame: Rect) -> Self {
        Self {
            bodies: Vec::new(),
            grid: Grid::new(frame),
            awake: slots::SlotSet::default(),
            unsettled: Vec::new(),
            platforms: Vec::new(),
            players: Vec::new(),
            groups: HashMap::new(),
            departed: Vec::new(),
            free: Vec::new(),
            named: HashMap::new(),
            wardrobe: form::Wardrobe::default(),
        }
    }

    pub fn count(&self) -> usize {
        self.bodies.len() - self.free.len() - self.departed.len()
    }

    pub fn get(&self, id: MoverId) -> Option<&Body> {
        self.bodies.get(id.slot()).filter(|body| body.id == id && body.state != State::Gone)
    }

    /// Lets new movers have the slots of those that have gone.
    pub fn forget_departed(&mut self) {
        self.free.append(&mut self.departed);
    }

    /// Moves a mover at once, without asking what is there.
    #[inline]
    pub fn place(&mut self, slot: usize, position: Point) {
        let body = &self.bodies[slot];
        let before = body.pixel_bounds();
        body.set_position(position);
        if body.is_present() {
            self.grid.relocate(body, before);
        }
    }

    #[inline]
    pub fn is_awake(&self, slot: usize) -> bool {
        self.awake.contains(slot)
    }

    /// Wakes a mover, and whatever is asleep against it.
    #[inline]
    pub fn wake(&mut self, slot: usize) {
        if !self.is_awake(slot) {
            self.wake_pile(slot);
        }
    }

    fn wake_pile(&mut self, first: usize) {
        let mut pile = smallvec::SmallVec::<[usize; 8]>::from_slice(&[first]);
        while let Some(slot) = pile.pop() {
            if !self.is_awake(slot) {
                self.awake.insert(slot);
                pile.extend(self.bodies[slot].extra().touching.iter().filter_map(|&(thing, _)| match thing {
                    Thing::Mover(other) => Some(other.slot()),
                    _ => None,
                }));
            }
        }
    }

    pub fn wake_all(&mut self) {
        (0..self.bodies.len()).for_each(|slot| self.wake(slot));
    }

    #[inline]
    pub fn sleep(&mut self, slot: usize) {
        self.awake.remove(slot);
    }

    /// Has the next tick begin by looking at what a mover is in.
    pub fn unsettle(&mut self, slot: usize) {
        self.wake(slot);
        if !std::mem::replace(&mut self.bodies[slot].unsettled, true) {
            self.unsettled.push(slot as u32);
        }
    }
}
