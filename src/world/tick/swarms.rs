//! The turns of movers that ignore their own kind, such as sparks or a file of walkers.
//!
//! Those of one swarm have nothing to do with each other, so they can all move at once while the rest stand still.
//! One that would change another mover pauses, and goes on afterwards with those that take turns one at a time.

use std::sync::Arc;

use super::log::Log;
use super::step::{Scope, Stage, Stepper, Turn};
use crate::base::simd::with_simd;
use crate::base::{Rect, Vec2, parallel};
use crate::world::movers::Movers;
use crate::world::movers::body::Body;
use crate::world::movers::kind::Kind;
use crate::world::scenery::Scenery;

/// The most swarms in a tick, since each mover's is found by a search.
const MOST: usize = 16;
/// The fewest movers that pay for waking another thread.
const MOVERS_FOR_THREADS: usize = 400;

#[derive(Default)]
pub(super) struct Swarms {
    swarms: Vec<Swarm>,
    shares: Vec<Share>,
    /// How many of the shares this tick has used.
    used: usize,
}

struct Swarm {
    /// That of its first mover. All the others have the same group, and the same responses to movers.
    kind: Arc<Kind>,
    slots: Vec<u32>,
}

/// What comes of one thread's part of a swarm.
#[derive(Default)]
#[repr(align(64))]
struct Share {
    log: Log,
    /// Each mover, and its bounds before its turn.
    moved: Vec<(u32, Rect)>,
    paused: Vec<Turn>,
}

impl Swarms {
    /// False if there is no room for the mover's swarm.
    pub fn add(&mut self, body: &Body) -> bool {
        let is_own = |kind: &Arc<Kind>| Arc::ptr_eq(kind, &body.kind) || kind.meets_movers_like(&body.kind);
        match self.swarms.iter().position(|swarm| is_own(&swarm.kind)) {
            Some(index) => self.swarms[index].slots.push(body.id.slot),
            None if self.swarms.len() < MOST => {
                self.swarms.push(Swarm { kind: body.kind.clone(), slots: vec![body.id.slot] })
            }
            None => return false,
        }
        true
    }

    /// Returns whether any was large enough to share among threads.
    pub fn run(&mut self, scenery: &Scenery, movers: &mut Movers, gravity: Vec2, paused: &mut Vec<Turn>) -> bool {
        let mut any_is_large = false;
        self.used = 0;
        for Swarm { slots, .. } in self.swarms.drain(..) {
            let is_large = slots.len() >= MOVERS_FOR_THREADS;
            any_is_large |= is_large;
            let threads = if is_large { parallel::threads() } else { 1 };
            self.shares.resize_with(self.shares.len().max(self.used + threads), Share::default);
            let shares = &mut self.shares[self.used..][..threads];
            self.used += threads;

            let (stage, lookup) = (Stage { scenery, bodies: &movers.bodies, gravity }, movers.grid.lookup());
            let parts = slots.chunks(slots.len().div_ceil(threads)).zip(shares.iter_mut());
            parallel::for_each(parts, is_large, |(slots, Share { log, moved, paused })| {
                with_simd!(scenery.canvas.instructions, simd => for &slot in slots {
                    moved.push((slot, stage.bodies[slot as usize].pixel_bounds()));
                    let mut turn = Turn::new(slot);
                    if Stepper::new(simd, &stage, lookup, &mut turn, log).within(Scope::Swarm).run(None).is_some() {
                        paused.push(turn);
                    }
                });
            });
            for share in shares {
                share
                    .moved
                    .drain(..)
                    .for_each(|(slot, before)| movers.grid.relocate(&movers.bodies[slot as usize], before));
                paused.append(&mut share.paused);
            }
        }
        any_is_large
    }

    /// In the order of the movers, however many threads there are.
    pub fn logs(&mut self) -> impl Iterator<Item = &mut Log> {
        self.shares[..self.used].iter_mut().map(|share| &mut share.log)
    }
}
