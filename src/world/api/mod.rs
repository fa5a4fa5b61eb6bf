//! The [`World`] and its public calls. They check their input, and hand the parts of the state on.

mod looks;
mod materials;
mod mover_mut;
mod mover_ref;
mod probe;
mod query;
mod rays;
#[cfg(feature = "save")]
mod save;
mod spawn;
mod steer;
mod terrain;

use std::fmt;

pub use mover_mut::MoverMut;
pub use mover_ref::MoverRef;
pub use probe::WorldProbe;
pub use query::Touch;
pub use terrain::Carved;

use super::state::State;
use super::tick;
use crate::base::{Rect, Result, Size, Vec2, limits};
use crate::color::Color;
use crate::probe::Strip;
use crate::raster::Canvas;
use crate::world::event::Event;
use crate::world::thing::MoverId;

/// Scenery that stays drawable, and movers that find it and each other by reading strips of pixels.
///
/// ```
/// use pixelprobe::{Color, Event, Material, Mover, Point, Rect, Response, Thing, World};
///
/// let mut world = World::new((500, 500))?;
/// let wall = world.add_material(Material::new("wall", Color::YELLOW))?;
/// world.paint(Rect::new((350, 50), (1, 100)), Color::YELLOW);
/// let id = world.spawn(Mover::new(Rect::new((100, 50), (100, 50))).velocity((400, 0)).on(wall, Response::Stop))?;
///
/// world.tick();
/// assert!(matches!(world.events(), [Event::Hit { with, .. }] if *with == Thing::Material(wall)));
/// assert_eq!(world.mover(id)?.position(), Point::new(250, 50));
/// # Ok::<(), pixelprobe::Error>(())
/// ```
///
/// A clone shares the scenery with the original, and copies only the bands that either then changes.
#[derive(Clone)]
pub struct World {
    state: State,
    report: tick::Report,
    scratch: tick::Scratch,
}

impl World {
    /// A world with nothing in it.
    ///
    /// # Errors
    /// If a side is under 1 or the size is past the [`limits`].
    pub fn new(size: impl Into<Size>) -> Result<Self> {
        Ok(Self::from_canvas(&Canvas::shared_blank(size.into(), Color::TRANSPARENT)?))
    }

    /// A world whose scenery starts as a copy of `level`. It has no materials yet, so nothing in it blocks.
    pub fn from_canvas(level: &Canvas) -> Self {
        Self::from_state(State::new(level.to_shared()))
    }

    fn from_state(state: State) -> Self {
        Self { state, report: tick::Report::default(), scratch: tick::Scratch::default() }
    }

    /// Advances by one tick, on the current rayon pool. The result does not depend on the number of threads.
    ///
    /// Movers that are in a wall are freed. Platforms move, with what they push and carry. Gravity is added to the
    /// other movers, and each then takes its turn, meeting the others as they stand. One waits for another that it
    /// follows. Merges, respawns and removals come last.
    pub fn tick(&mut self) {
        tick::run(&mut self.state, &mut self.report, &mut self.scratch);
    }

    /// Whether the last tick had enough work to share among the threads of the pool. A smaller one stays on the caller's.
    pub fn was_tick_shared(&self) -> bool {
        self.report.was_shared
    }

    /// Whether nothing will happen until something is changed from outside.
    pub fn is_at_rest(&self) -> bool {
        self.state.strikes.is_empty() && tick::is_at_rest(&self.state.movers, self.state.gravity)
    }

    /// The rectangle of all its pixels.
    #[inline]
    pub fn bounds(&self) -> Rect {
        self.state.scenery.canvas.bounds()
    }

    /// The framebuffer that movers read. [`paint`](Self::paint) and its relatives draw on it.
    pub fn scenery(&self) -> &Canvas<'static> {
        &self.state.scenery.canvas
    }

    /// What is added to the velocity, each tick, of every mover without a gravity of its own.
    pub fn gravity(&self) -> Vec2 {
        self.state.gravity
    }

    /// Sets the [`gravity`](Self::gravity).
    pub fn set_gravity(&mut self, gravity: impl Into<Vec2>) -> Result<()> {
        let gravity = gravity.into();
        limits::check_speed("gravity", gravity)?;
        self.state.gravity = gravity;
        (0..self.state.movers.bodies.len()).for_each(|slot| self.state.movers.wake(slot));
        Ok(())
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.state.ticks
    }

    /// What happened in the last tick, in order.
    pub fn events(&self) -> &[Event] {
        &self.report.events
    }

    /// The strips that [watched](crate::Mover::watch) movers read in the last tick, in order.
    pub fn strips(&self) -> &[(MoverId, Strip)] {
        &self.report.strips
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "World({}, {} movers, tick {})", self.bounds().size(), self.state.movers.count(), self.state.ticks)
    }
}
