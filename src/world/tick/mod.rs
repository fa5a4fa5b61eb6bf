//! The tick: one file a phase, called in order from [`run`].
//!
//! Movers take turns, and each meets the others as they stand. A turn changes only positions and velocities, and
//! writes all else in a [`Log`], so stripes of movers that cannot reach each other take their turns in parallel.
//! The logs are then read in a fixed order, which is why the number of threads changes nothing.

mod bursts;
mod contacts;
mod deferred;
mod fast_path;
mod integrate;
mod log;
mod overlay;
mod platforms;
mod reported;
pub(super) mod reshape;
mod respond;
mod room;
mod schedule;
pub(super) mod step;
mod swarms;
pub(super) mod unbury;

pub(super) use integrate::is_at_rest;
use log::Log;
pub(super) use log::Touch;
use schedule::Schedule;

use super::state::State;
use crate::probe::Strip;
use crate::world::event::Event;
use crate::world::thing::MoverId;

/// What a tick tells the game.
#[derive(Clone, Default)]
pub(super) struct Report {
    pub events: Vec<Event>,
    pub strips: Vec<(MoverId, Strip)>,
    pub was_shared: bool,
}

/// Memory that is kept only so that a tick need not allocate, or estimate a surface again.
#[derive(Default)]
pub(super) struct Scratch {
    schedule: Schedule,
    log: Log,
    pending: contacts::Pending,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

pub(super) fn run(state: &mut State, report: &mut Report, scratch: &mut Scratch) {
    let &mut State { ref mut scenery, ref mut movers, ref mut looks, gravity, ref mut ticks, ref mut strikes } = state;
    let Scratch { schedule, log, pending } = scratch;
    report.events.clear();
    report.strips.clear();
    pending.reported.clear();
    movers.free.append(&mut movers.departed);

    log.entries.extend(strikes.drain(..).filter(|strike| strike.is_between_present(movers)).map(log::Entry::Touched));
    bursts::run(movers);
    unbury::run(scenery, movers, gravity, log);
    contacts::run(scenery, movers, [&mut *log], pending, report);

    platforms::run(scenery, movers, gravity, log);
    contacts::run(scenery, movers, [&mut *log], pending, report);

    integrate::run(scenery, movers, gravity, *ticks, schedule);
    report.was_shared = schedule.run_stripes(scenery, movers, gravity);
    report.was_shared |= schedule.run_swarms(scenery, movers, gravity);
    schedule.run_the_rest(scenery, movers, gravity, log);
    contacts::run(scenery, movers, schedule.logs().chain([log]), pending, report);

    looks.aim_camera(movers);
    deferred::run(scenery, movers, &mut pending.deferred, &mut report.events);
    *ticks += 1;
}
