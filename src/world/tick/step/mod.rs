//! The stepper: one mover's turn, a pixel and an axis at a time. Every mover that moves comes through here.
//!
//! The strips say whether a step is blocked. The surface says what then becomes of the velocity, and the mover goes
//! on with the rest of its tick at the new one.

mod collide;
mod meeting;
mod normals;
mod slide;
mod strips;
mod turn;
mod walk;

pub(in crate::world) use normals::NormalCache;
pub(in crate::world) use strips::{Found, Stage, StripReader};
pub(super) use turn::Turn;

use std::hint::select_unpredictable;

use strips::Finds;
use turn::AtPixel;

use super::fast_path::Survey;
use super::log::{Entry, Log};
use super::overlay::Way;
use crate::base::geometry::Sides;
use crate::base::simd::{Simd, apart};
use crate::base::{Point, Rect, Side, Vec2};
use crate::probe::Path;
use crate::probe::travel::Travel;
use crate::world::movers::body::Body;
use crate::world::movers::grid::{Lookup, Section};
use crate::world::response::Response;
use crate::world::rules;
use crate::world::thing::Thing;

/// How far up or down a mover may go in its stripe. The margin is for the strips that it reads round it.
pub(super) const STRIPE_REACH: i32 = Section::REACH - 6;
/// The longest stretch that is surveyed at once, in pixels along either axis.
const LEG: i32 = 32;

/// Which other movers a turn may change, since no other thread can be using them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    World,
    /// The small ones that are near its stripe.
    Stripe,
    /// None.
    Swarm,
}

/// Why a turn cannot go on just now.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pause {
    /// The mover in this slot is in the way, and has yet to move the same way.
    Behind(u32),
    /// Its step to this side moves other movers too.
    Push(Side),
    /// It must reach beyond its scope, or lay its trail.
    NeedsWholeWorld,
}

/// Why the stepper's loop ends before the steps do.
#[derive(Clone, Copy)]
enum Interrupt {
    Paused(Pause),
    /// A response has ended the mover's travel for this tick.
    Halted,
}

type Flow<T = ()> = Result<T, Interrupt>;

pub(super) struct Stepper<'a, S: Simd> {
    reader: StripReader<'a, S>,
    body: &'a Body,
    turn: &'a mut Turn,
    log: &'a mut Log,
    at: Point,
    travel: Travel,
    /// The share of the tick that was left at the last step.
    time_left: f32,
    scope: Scope,
}

impl<'a, S: Simd> Stepper<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, stage: &'a Stage<'a>, lookup: Lookup<'a>, turn: &'a mut Turn, log: &'a mut Log) -> Self {
        let body = &stage.bodies[turn.slot as usize];
        let (at, travel, time_left) = (body.position.get(), body.travel(), body.time_left());
        let reader = StripReader::new(simd, stage, lookup, body);
        Self { reader, body, turn, log, at, travel, time_left, scope: Scope::World }
    }

    #[inline(always)]
    pub fn within(&mut self, scope: Scope) -> &mut Self {
        self.scope = scope;
        self
    }

    /// Goes on until the turn is over, or must pause.
    #[inline(always)]
    pub fn run(&mut self, survey: Option<&Survey>) -> Option<Pause> {
        self.reader.recall_overlaps(self.turn.start.is_some());
        if let Some(survey) = survey {
            self.reader.adopt(survey);
        }
        let pause = match self.take_steps(survey.map_or(Way::Unknown, |survey| survey.way)) {
            Err(Interrupt::Paused(pause)) => Some(pause),
            Err(Interrupt::Halted) => None,
            Ok(()) => {
                self.end_travel();
                None
            }
        };
        if pause.is_some() {
            self.turn.energy = slide::Energy::Exchanged;
        } else {
            self.time_left = 0.0;
            self.body.set_braced(if self.turn.braced.is_empty() || self.is_rolling() {
                Sides::default()
            } else {
                self.turn.braced
            });
        }
        self.store();
        pause
    }

    /// Takes one step that something else makes it take, if it can.
    pub fn force(&mut self, side: Side) {
        self.reader.recall_overlaps(true);
        self.shift_from(self.origin(side), side);
        self.store();
    }

    #[inline(always)]
    fn store(&mut self) {
        let body = self.body;
        if body.is_engaged() && self.at != body.position.get() {
            self.log.to_review.push((body.id.slot, Some(body.pixel_bounds())));
        }
        body.position.set(self.at.clamped());
        body.set_travel(self.travel);
        body.set_time_left(self.time_left);
    }

    #[inline(always)]
    fn take_steps(&mut self, way: Way) -> Flow {
        if self.turn.start.is_none() {
            let start = (self.at, self.travel);
            if self.body.is_engaged() {
                self.press_on_contacts()?;
            }
            self.turn.start = Some(start);
        }
        if let Some(side) = self.turn.pushed.take() {
            self.turn.pixel = AtPixel::default();
            self.advance(side)?;
        }
        let mut next = match way {
            Way::Meets(at, side) => {
                self.skip_to(at);
                Some(side)
            }
            _ => self.next_step()?,
        };
        while let Some(side) = next {
            self.time_left = self.travel.time_left(side).min(self.body.time_left());
            self.try_step(side)?;
            next = self.next_step()?;
        }
        Ok(())
    }

    /// Takes the steps that need nothing but taking, and returns the side of the one after them.
    #[inline(always)]
    fn next_step(&mut self) -> Flow<Option<Side>> {
        let steps = self.travel.steps();
        if steps.x | steps.y == 0 {
            return Ok(None);
        }
        apart(
            self.reader.simd,
            #[inline(always)]
            move || self.find_next_step(steps),
        )
    }

    #[inline(always)]
    fn find_next_step(&mut self, steps: Point) -> Flow<Option<Side>> {
        let mut path = self.travel.path_of(steps);
        if !self.turn.pixel.postponed.is_empty() {
            Side::of(path.remaining().into())
                .filter(|&side| self.turn.pixel.postponed.contains(side))
                .for_each(|side| path.abandon(side));
        }
        if self.scope == Scope::Stripe && !self.turn.stays_in_stripe(self.at, path.remaining()) {
            return Err(Interrupt::Paused(Pause::NeedsWholeWorld));
        }
        if self.is_lost(path.remaining()) {
            self.skip_to(self.at + path.remaining());
            return Ok(None);
        }
        if self.may_skip() {
            let at = self.skip_empty_strips(&mut path);
            self.skip_to(at);
        }
        Ok((!path.is_done()).then(|| path.next_side()))
    }

    #[inline(always)]
    fn skip_to(&mut self, at: Point) {
        self.travel.advance(at - self.at);
        self.turn.pixel = select_unpredictable(at == self.at, self.turn.pixel, AtPixel::default());
        self.at = at;
    }

    /// Whether a step whose strip is empty needs nothing but taking.
    #[inline(always)]
    fn may_skip(&self) -> bool {
        self.turn.leaning.is_none() && self.turn.pixel.postponed.is_empty() && self.body.kind.traits.may_skip_steps
    }

    /// Returns where the mover is after them.
    #[inline(always)]
    fn skip_empty_strips(&mut self, path: &mut Path) -> Point {
        let mut at = self.at;
        while !path.is_done() {
            let (side, bounds) = (path.next_side(), self.body.bounds_at(at));
            if !self.reader.has_surveyed(bounds.moved(side.step())) {
                let (later, leg) = path.after(LEG);
                if !self.reader.survey(bounds.swept(leg)) {
                    (at, *path) = (at + leg, later);
                    continue;
                }
            }
            if self.reader.may_leave_scenery(bounds.moved(side.step()))
                || !self.reader.is_empty(self.reader.strip(at, side))
            {
                break;
            }
            at += side.step();
            path.take(side);
        }
        at
    }

    /// Whether it is outside the world and will stay so, with nothing to meet however far it goes.
    #[inline(always)]
    fn is_lost(&self, steps: Point) -> bool {
        !self.bounds().swept(steps).meets(self.reader.frame())
            && Side::of(steps.into()).all(|side| match rules::to_edge(self.body, side) {
                Response::Pass => self.reader.inside[..] == [Thing::Edge],
                response => response == Response::Ignore && self.reader.inside.is_empty(),
            })
    }

    #[inline(always)]
    fn bounds(&self) -> Rect {
        self.body.bounds_at(self.at)
    }

    #[inline(always)]
    fn gravity(&self) -> Vec2 {
        self.body.gravity(self.reader.stage.gravity)
    }

    /// Tries a step that is due.
    #[inline(always)]
    fn try_step(&mut self, side: Side) -> Flow {
        if let Some(walk) = self.body.kind.walk {
            self.prepare_stride(walk, side);
        }
        let from = self.origin_in_reach(side)?;
        let mut found = Finds::new();
        self.reader.read_into(from, side, &mut found);
        let mut is_blocked = false;
        for found in &found {
            if let Some(leader) = self.leader(found, side) {
                return Err(Interrupt::Paused(Pause::Behind(leader)));
            }
            is_blocked |= found.response.blocks();
        }
        if self.body.kind.traits.pushes && !self.turn.pixel.cannot_push.contains(side) {
            found.retain(|found| !self.reader.is_pushed(found));
            if (is_blocked || self.body.kind.platform) && !strips::any_blocks(&found) {
                return Err(Interrupt::Paused(Pause::Push(side)));
            }
        }
        if is_blocked {
            return self.collide(from, side, &mut found, collide::Cause::Step);
        }
        self.enter(from, side, &found);
        self.advance(side)
    }

    /// The slot of a mover that it must let go first, so that following it is no hit.
    #[inline(always)]
    fn leader(&self, found: &Found, side: Side) -> Option<u32> {
        let other = &self.reader.stage.bodies[found.with.mover()?.slot()];
        (other.is_heading(side) && !other.braced().contains(side) && !self.turn.pixel.will_not_wait)
            .then_some(other.id.slot)
    }

    /// Takes note of a step along its path, and then keeps to the surface that it is sliding on.
    #[inline(always)]
    fn advance(&mut self, side: Side) -> Flow {
        self.travel.advance(side.step());
        match self.turn.leaning {
            Some(surface) if surface.axis() != side.axis() => self.follow_surface(surface),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    fn origin(&self, side: Side) -> Point {
        self.body.step_origin(self.at, side, self.reader.frame())
    }

    /// As [`Self::origin`], but it pauses if wrapping would take it out of its stripe, or onto a trail not yet laid.
    #[inline(always)]
    fn origin_in_reach(&self, side: Side) -> Flow<Point> {
        let from = self.origin(side);
        if from != self.at && (self.scope == Scope::Stripe && !side.is_horizontal() || !self.log.footprints.is_empty())
        {
            return Err(Interrupt::Paused(Pause::NeedsWholeWorld));
        }
        Ok(from)
    }

    /// Takes a step that is not along its path, unless it is blocked. Such a step never wraps or pushes.
    fn shift(&mut self, side: Side) -> bool {
        self.shift_from(self.at, side)
    }

    fn shift_from(&mut self, from: Point, side: Side) -> bool {
        let found = self.reader.read(from, side);
        let is_free = !strips::any_blocks(&found);
        if is_free {
            self.enter(from, side, &found);
        }
        is_free
    }

    /// Steps into a strip in which nothing blocks.
    #[inline(always)]
    fn enter(&mut self, from: Point, side: Side, found: &[Found]) {
        self.note_strip(from, side, found);
        for found in found.iter().filter(|found| found.begins_overlap()) {
            self.log.entries.push(Entry::Entered(self.reader.meeting(from, side, found)));
            self.reader.set_inside(found.with);
        }
        self.log.footprints.extend(self.body.kind.trail.map(|_| (self.at, side)));
        (self.at, self.turn.pixel) = (from + side.step(), AtPixel::default());
        if self.reader.may_leave_scenery(self.bounds()) {
            let (mover, entries) = (self.body.id, &mut self.log.entries);
            self.reader.leave_behind(self.at, |with| entries.push(Entry::Left { mover, with }));
        }
    }

    /// Writes down what follows from reading a strip, whether or not the step is taken.
    #[inline(always)]
    fn note_strip(&mut self, from: Point, side: Side, found: &[Found]) {
        if self.body.kind.traits.notes_strips {
            self.write_down_strip(from, side, found);
        }
    }

    #[inline(never)]
    fn write_down_strip(&mut self, from: Point, side: Side, found: &[Found]) {
        if self.body.kind.watch {
            self.log.strips.push((self.body.id, self.reader.readout(from, side)));
        }
        for found in
            found.iter().filter(|found| found.response == Response::Collect && matches!(found.with, Thing::Material(_)))
        {
            self.log.entries.push(Entry::Collected { meeting: self.reader.meeting(from, side, found), from });
        }
    }
}
