//! One mover's way through one tick, a step at a time.

use smallvec::SmallVec;

use super::contact::{Contact, Impact, Log};
use super::overlay::Overlay;
use super::sight::{Sight, Sighting, Sightings, Stage};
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
        let inside = if body.extra().inside.is_empty() { SmallVec::new() } else { stage.still_inside(body) };
        Self {
            sight: Sight::new(simd, stage, lookup, body),
            at: body.position(),
            first_contact: log.contacts.len(),
            log,
            plain: is_plain(body, &inside),
            inside,
        }
    }

    #[inline(always)]
    pub fn end(&mut self) {
        let body = self.sight.body;
        if !body.is_loose() && self.at != body.position() {
            self.log.to_review.push(body.id.slot() as u32);
        }
        body.set_position(self.at.clamped());
    }

    /// Goes on until the trip is over, or until it must wait for the mover whose slot is returned.
    #[inline(always)]
    pub fn travel(&mut self, trip: &mut Trip) -> Option<u32> {
        self.travel_by(
            trip,
            #[inline(always)]
            |journey, trip| journey.pass_empty_strips(trip),
        )
    }

    /// As [`Self::travel`], with all that is in the way in an overlay.
    #[inline(always)]
    pub fn travel_over(&mut self, trip: &mut Trip, overlay: &Overlay<S>) -> Option<u32> {
        self.travel_by(
            trip,
            #[inline(always)]
            |journey, trip| {
                if journey.may_skip(trip) {
                    journey.at = overlay.glide(&journey.sight.body.stencil().body, journey.at, &mut trip.path);
                }
            },
        )
    }

    /// `skip` takes any number of steps that have nothing in their strips.
    #[inline(always)]
    fn travel_by(&mut self, trip: &mut Trip, skip: impl Fn(&mut Self, &mut Trip)) -> Option<u32> {
        loop {
            skip(self, trip);
            if trip.path.is_done() {
                return None;
            }
            match self.advance(trip) {
                Step::Waiting(leader) => return Some(leader),
                Step::Halted => return None,
                _ => {}
            }
        }
    }

    #[inline(always)]
    fn may_skip(&self, trip: &Trip) -> bool {
        self.plain && trip.leaning.is_none()
    }

    #[inline(always)]
    fn pass_empty_strips(&mut self, trip: &mut Trip) {
        let stencil = self.sight.body.stencil();
        while !trip.path.is_done() {
            let side = trip.path.next_side();
            let bounds = stencil.body.at(self.at).bounds();
            if !self.sight.has_surveyed(bounds.moved(side.step())) {
                let (later, leg) = trip.path.after(LEG);
                if !self.sight.survey(bounds.swept(leg)) && self.may_skip(trip) {
                    (self.at, trip.path) = (self.at + leg, later);
                    continue;
                }
                if !bounds.meets(self.sight.frame()) && self.is_lost(trip.path.remaining()) {
                    (self.at, trip.path) = (self.at + trip.path.remaining(), Path::straight(Point::ZERO));
                    return;
                }
            }
            if !(self.may_skip(trip) && self.sight.is_empty(stencil.strip(side).mask.at(self.at))) {
                return;
            }
            self.at += side.step();
            trip.path.take(side);
        }
    }

    /// Whether it is outside the world and will stay so, with nothing to meet however far it goes.
    fn is_lost(&self, travel: Point) -> bool {
        let body = self.sight.body;
        !body.stencil().body.at(self.at).bounds().swept(travel).meets(self.sight.frame())
            && Side::of(travel.into()).all(|side| body.kind.responses.to_edge(side).is_harmless())
    }

    /// Tries the next step of the path, and then keeps to the surface that it is sliding along.
    #[inline(always)]
    fn advance(&mut self, trip: &mut Trip) -> Step {
        let side = trip.path.next_side();
        let step = match self.sight.body.kind.walk {
            Some(walk) => self.stride(walk, side, Motive::Travel),
            None => self.try_step(side, Motive::Travel),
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
        self.sight.simd.vectorize(
            #[inline(always)]
            || self.try_step(side, motive),
        )
    }

    #[inline(always)]
    fn try_step(&mut self, side: Side, motive: Motive) -> Step {
        let (body, bodies) = (self.sight.body, self.sight.stage.bodies);
        let from = body.step_origin(self.at, side, self.sight.frame());
        if from != self.at && motive == Motive::Travel && !self.log.footprints.is_empty() {
            // It may come round onto its own trail, so that has to be laid first.
            return Step::Waiting(body.id.slot() as u32);
        }
        let mut sightings = Sightings::new();
        self.sight.read_into(from, side, &mut sightings);
        let mut step = Step::Taken;
        for seen in &sightings {
            if let Thing::Mover(other) = seen.with
                && motive == Motive::Travel
                && bodies[other.slot()].is_heading(side)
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
        self.plain = is_plain(body, &self.inside);
    }
}

#[inline(always)]
fn is_plain(body: &Body, inside: &[Thing]) -> bool {
    inside.is_empty() && !body.kind.watch && body.kind.trail.is_none()
}
