//! One mover's way through one tick, a step at a time.

use smallvec::SmallVec;

use super::contact::{Contact, Impact, Log};
use super::sight::{Sight, Sighting, Stage};
use crate::base::geometry::Sides;
use crate::base::simd::Simd;
use crate::probe::Path;
use crate::world::movers::{Body, Lookup};
use crate::{Point, Response, Side, Thing};

/// The longest stretch that is surveyed at once, in pixels along either axis.
const LEG: i32 = 32;

/// The travel that a mover has left in this tick.
#[derive(Clone, Copy)]
pub(super) struct Trip {
    pub slot: u32,
    pub path: Path,
    /// The sides on which it was pushing against something as the tick began.
    pub pressed: Sides,
    /// The side on which it is sliding along something. That strip is read again after each step,
    /// so that neither a gap nor a patch of lava is skipped at any speed.
    pub leaning: Option<Side>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Taken,
    /// Blocked by things that it slides along.
    Slid,
    Bounced,
    /// Blocked, with no more travel in this tick.
    Halted,
    /// It would meet the mover in this slot, which has yet to move the same way. With its own slot, it only pauses.
    Waiting(u32),
}

/// Why a step is being tried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Motive {
    /// It is next on the path.
    Travel,
    /// It keeps the mover on a surface.
    Follow,
    /// Something else is moving the mover.
    Forced,
}

pub(super) struct Journey<'a, S: Simd> {
    pub sight: Sight<'a, S>,
    pub at: Point,
    log: &'a mut Log,
    /// Where its own contacts begin in the log.
    first_contact: usize,
    inside: SmallVec<[Thing; 2]>,
    /// Whether an empty strip needs no more than moving on.
    plain: bool,
}

impl<'a, S: Simd> Journey<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, stage: &'a Stage<'a>, lookup: Lookup<'a>, body: &'a Body, log: &'a mut Log) -> Self {
        let mut journey = Self {
            sight: Sight::new(simd, stage, lookup, body),
            at: body.position(),
            first_contact: log.contacts.len(),
            log,
            inside: SmallVec::new(),
            plain: false,
        };
        if let Some(extra) = &body.extra {
            let overlapped = extra.inside.iter().map(|&(thing, _)| thing);
            journey.inside.extend(overlapped.filter(|&thing| stage.holds(body.placed(), thing)));
        }
        journey.plain = journey.is_plain();
        journey
    }

    #[inline(always)]
    fn is_plain(&self) -> bool {
        let kind = &self.sight.body.kind;
        self.inside.is_empty() && !kind.watch && kind.trail.is_none()
    }

    #[inline(always)]
    pub fn end(&mut self) {
        let body = self.sight.body;
        if body.extra.is_some() && self.at != body.position() {
            self.log.to_review.push(body.id.slot() as u32);
        }
        body.set_position(self.at.clamped());
    }

    /// Goes on until the trip is over, or until it must wait for the mover whose slot is returned.
    #[inline(always)]
    pub fn travel(&mut self, trip: &mut Trip) -> Option<u32> {
        let stencil = self.sight.body.stencil();
        while !trip.path.is_done() {
            let side = trip.path.next_side();
            let bounds = stencil.body.at(self.at).bounds();
            if !self.sight.has_surveyed(bounds.moved(side.step())) {
                let (later, leg) = trip.path.after(LEG);
                let occupied = self.sight.survey(bounds.swept(leg));
                if !occupied && self.plain && trip.leaning.is_none() {
                    (self.at, trip.path) = (self.at + leg, later);
                    continue;
                }
                if !bounds.meets(self.sight.frame()) && self.is_lost(trip.path.remaining()) {
                    self.at += trip.path.remaining();
                    return None;
                }
            }
            if self.plain && trip.leaning.is_none() && self.sight.is_empty(stencil.strip(side).mask.at(self.at)) {
                self.at += side.step();
                trip.path.take(side);
                continue;
            }
            match self.advance(trip, side) {
                Step::Waiting(leader) => return Some(leader),
                Step::Halted => return None,
                _ => {}
            }
        }
        None
    }

    /// Whether it is outside the world and will stay so, with nothing to meet however far it goes.
    fn is_lost(&self, travel: Point) -> bool {
        let body = self.sight.body;
        !body.stencil().body.at(self.at).bounds().swept(travel).meets(self.sight.frame())
            && Side::of(travel.into()).all(|side| body.kind.responses.to_edge(side).is_harmless())
    }

    /// Tries the next step of the path, and then keeps to the surface that it is sliding along.
    fn advance(&mut self, trip: &mut Trip, side: Side) -> Step {
        let step = match self.sight.body.kind.walk {
            Some(walk) => self.stride(walk, side, Motive::Travel),
            None => self.step(side, Motive::Travel),
        };
        match step {
            Step::Taken => trip.path.take(side),
            Step::Slid | Step::Bounced => {
                trip.path.abandon(side);
                trip.leaning = (step == Step::Slid || trip.pressed.contains(side)).then_some(side);
                return step;
            }
            Step::Halted | Step::Waiting(_) => return step,
        }
        let Some(surface) = trip.leaning else { return step };
        let step = match self.sight.body.kind.walk {
            Some(walk) if surface == Side::Down => self.keep_to_ground(walk),
            _ => self.step(surface, Motive::Follow),
        };
        if step == Step::Taken {
            trip.leaning = None;
        }
        step
    }

    pub fn forced_step(&mut self, side: Side) -> Option<u32> {
        self.step(side, Motive::Forced);
        None
    }

    /// Reads the strip on `side`, writes down what is in it, and steps if nothing blocks.
    pub fn step(&mut self, side: Side, motive: Motive) -> Step {
        let (body, bodies) = (self.sight.body, self.sight.stage.bodies);
        let from = body.step_origin(self.at, side, self.sight.frame());
        if from != self.at && motive == Motive::Travel && !self.log.footprints.is_empty() {
            // It may come round onto its own trail, so that has to be laid first.
            return Step::Waiting(body.id.slot() as u32);
        }
        let mut sightings = self.sight.read(from, side);
        let mut step = Step::Taken;
        for seen in &sightings {
            if let Thing::Mover(other) = seen.with
                && motive == Motive::Travel
                && bodies[other.slot()].heading().contains(side)
                && (seen.response.blocks() || self.inside.binary_search(&seen.with).is_err())
            {
                return Step::Waiting(other.slot() as u32);
            }
            step = match (step, seen.response) {
                (_, response) if !response.blocks() => step,
                (Step::Taken | Step::Slid, Response::Slide) => Step::Slid,
                (Step::Taken | Step::Slid | Step::Bounced, response) if response.keeps_going() => Step::Bounced,
                _ => Step::Halted,
            };
        }
        if body.kind.watch {
            self.log.strips.push((body.id, self.sight.readout(from, side)));
        }
        // Sliding takes away the speed that any other response needs, so it goes last.
        if sightings.len() > 1 {
            sightings.sort_by_key(|seen| seen.response == Response::Slide);
        }
        for &seen in &sightings {
            self.note(seen, from, side, motive, step == Step::Taken);
        }
        if step == Step::Taken {
            self.log.footprints.extend(body.kind.trail.map(|_| (self.at, side)));
            self.at = from + side.step();
            self.leave_behind();
        }
        step
    }

    #[inline(always)]
    fn note(&mut self, seen: Sighting, from: Point, side: Side, motive: Motive, taken: bool) {
        let body = self.sight.body;
        let approaching = match seen.with {
            Thing::Mover(other) if motive != Motive::Forced => {
                (body.velocity - self.sight.stage.bodies[other.slot()].velocity).towards(side) > 0.0
            }
            _ => true,
        };
        let impact = Impact { slot: body.id.slot() as u32, from, side, seen, approaching };
        if seen.response.blocks() {
            let same = |contact: &Contact| matches!(contact, Contact::Blocked(old) if old.seen.with == seen.with && old.side == side);
            if !self.log.contacts[self.first_contact..].iter().any(same) {
                self.log.contacts.push(Contact::Blocked(impact));
            }
        } else if seen.response == Response::Collect {
            self.log.contacts.push(Contact::Entered(impact));
        } else if seen.response == Response::Pass
            && taken
            && let Err(place) = self.inside.binary_search(&seen.with)
        {
            self.log.contacts.push(Contact::Entered(impact));
            self.inside.insert(place, seen.with);
            self.plain = false;
        }
    }

    fn leave_behind(&mut self) {
        let (stage, body) = (self.sight.stage, self.sight.body);
        let (placed, slot) = (body.stencil().body.at(self.at), body.id.slot() as u32);
        self.inside.retain(|&mut with| {
            let holds = stage.holds(placed, with);
            self.log.contacts.extend((!holds).then_some(Contact::Left { slot, with }));
            holds
        });
        self.plain = self.is_plain();
    }
}
