//! The tick.
//!
//! Moving and responding are kept apart. While movers move, nothing changes but their positions,
//! and each only writes down its [`Contact`]s, so bands of them can move in parallel. The contacts
//! are then resolved one by one, in the order in which they were made, into events and velocities.

mod band;
mod bounce;
mod contact;
mod course;
mod drift;
mod fate;
mod journey;
mod meetings;
mod outlook;
mod overlay;
mod plan;
mod platform;
mod resolve;
mod settle;
mod sight;
mod walk;

use band::{BandWork, move_band};
use contact::Log;
use journey::{Journey, Trip};
use sight::Stage;
use smallvec::SmallVec;

use super::World;
use crate::Point;
use crate::base::parallel;
use crate::base::simd::with_simd;

/// The parts of a pixel that a remainder is counted in. Tenths, thirds and sixty-fourths are whole
/// numbers of them, so ten ticks at 0.1 make exactly one step.
pub(crate) const UNIT: i32 = 120_000;

/// The least work, in movers that drift, that pays for handing their bodies to other cores and back.
const WORK_FOR_THREADS: usize = 12_000;

/// Memory that is kept only so that a tick need not allocate.
#[derive(Default)]
pub(super) struct Scratch {
    bands: Vec<BandWork>,
    serial: Vec<Trip>,
    log: Log,
    aftermath: resolve::Aftermath,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl World {
    /// Advances by one tick, on the current rayon pool. The result does not depend on the number of threads.
    ///
    /// Gravity is added and each mover's travel is fixed. Then they move one at a time, each
    /// meeting the others as they stand:
    ///
    /// 1. Platforms, by id, with what they push and carry.
    /// 2. The movers whose tops are in rows 0 to 127, 256 to 383 and so on, then those in the bands
    ///    between; in a band, by id.
    /// 3. By id, those that are over 32 pixels wide or high, go over 30 pixels up or down, walk,
    ///    leave a trail or wrap vertically, and those that had to wait.
    ///
    /// A mover waits when it would meet one that has yet to move the same way, and goes on once
    /// that one has moved. Responses come after all moves; merges, respawns and removals come last.
    pub fn tick(&mut self) {
        let mut scratch = std::mem::take(&mut self.scratch);
        self.events.clear();
        self.strips.clear();
        self.movers.forget_departed();

        self.settle(&mut scratch.log);
        self.review_all(&mut scratch.log.to_review);
        self.drive_platforms(&mut scratch.log);
        self.resolve(&mut scratch.log, &mut scratch.aftermath);

        let work = self.plan_all(&mut scratch);
        for first in 0..2 {
            self.move_bands(&mut scratch.bands, first, work >= WORK_FOR_THREADS);
        }
        scratch.bands.iter_mut().for_each(|band| scratch.serial.append(&mut band.log.waiting));
        self.take_turns(&mut scratch.serial, |world, trip| {
            world.journey(trip.slot as usize, &mut scratch.log, Errand::Travel(trip))
        });

        for first in 0..2 {
            scratch
                .bands
                .iter_mut()
                .skip(first)
                .step_by(2)
                .for_each(|band| self.resolve(&mut band.log, &mut scratch.aftermath));
        }
        self.resolve(&mut scratch.log, &mut scratch.aftermath);
        self.conclude(&mut scratch.aftermath);
        self.ticks += 1;
        self.scratch = scratch;
    }

    fn move_bands(&mut self, bands: &mut [BandWork], first: usize, worthwhile: bool) {
        let stage = Stage { scenery: &self.scenery, bodies: &self.movers.bodies, background: self.looks.background };
        let work = bands.iter_mut().skip(first).step_by(2).zip(self.movers.grid.sections(first));
        parallel::for_each(work.filter(|(band, _)| !band.courses.is_empty()), worthwhile, |(band, section)| {
            with_simd!(stage.scenery.canvas.instructions, simd => move_band(simd, &stage, section, band));
        });
    }

    /// Has `go` take each trip by id, except that a mover that must wait lets the one in its way go first.
    fn take_turns(&mut self, trips: &mut Vec<Trip>, mut go: impl FnMut(&mut Self, &mut Trip) -> Option<u32>) {
        trips.sort_by_key(|trip| trip.slot);
        let mut started = SmallVec::<[usize; 8]>::new();
        for first in 0..trips.len() {
            started.extend((self.movers.bodies[trips[first].slot as usize].travel() != Point::ZERO).then_some(first));
            while let Some(index) = started.pop() {
                // From now on nobody waits for it, so a ring of followers cannot wait for ever.
                self.movers.bodies[trips[index].slot as usize].set_travel(Point::ZERO);
                if let Some(leader) = go(self, &mut trips[index]) {
                    started.push(index);
                    started.extend(
                        trips.binary_search_by_key(&leader, |trip| trip.slot).ok().filter(|&other| other != index),
                    );
                }
            }
        }
        trips.clear();
    }

    /// Moves one mover on this thread, and returns whom it must wait for.
    fn journey(&mut self, slot: usize, log: &mut Log, errand: Errand) -> Option<u32> {
        let (stage, body) = (self.stage(), &self.movers.bodies[slot]);
        let before = body.pixel_bounds();
        let leader = with_simd!(self.scenery.canvas.instructions, simd => {
            let mut journey = Journey::new(simd, &stage, self.movers.grid.lookup(), body, log);
            let leader = match errand {
                Errand::Travel(trip) => journey.travel(trip),
                Errand::Forced(side) => journey.forced_step(side),
            };
            journey.end();
            leader
        });
        self.movers.grid.relocate(&self.movers.bodies[slot], before);
        self.lay_trail(slot, log);
        leader
    }

    fn stage(&self) -> Stage<'_> {
        Stage { scenery: &self.scenery, bodies: &self.movers.bodies, background: self.looks.background }
    }

    /// Paints the pixels that a mover has just left.
    fn lay_trail(&mut self, slot: usize, log: &mut Log) {
        let body = &mut self.movers.bodies[slot];
        let Some(color) = body.kind.trail.filter(|_| !log.footprints.is_empty()) else { return };
        let (form, reach) = (body.form.clone(), body.pixel_bounds().grown(1));
        let fresh = &mut body.extra_mut().fresh_trail;
        fresh.extend(log.footprints.iter().map(|&(from, _)| from));
        fresh.retain(|&at| form.stencil.body.at(at).bounds().meets(reach));
        fresh.sort_unstable_by_key(|at| (at.x, at.y));
        fresh.dedup();
        self.batch(|batch| {
            for &(from, side) in &log.footprints {
                for span in &form.stencil.strip(side.opposite()).spans {
                    batch.draw(span.bounds().moved(from + side.step()), crate::Paint::Replace(color));
                }
            }
        });
        log.footprints.clear();
    }
}

enum Errand<'a> {
    Travel(&'a mut Trip),
    /// One step that is not of its own making, so it never waits.
    Forced(crate::Side),
}
