//! A blocked step: each thing in the strip gets its response, and the mover finds how to go on.

use std::hint::cold_path;

use super::slide::{Energy, Surface};
use super::strips::Found;
use super::{Flow, Interrupt, Pause, Scope, Stepper};
use crate::base::simd::Simd;
use crate::base::{Point, Side, Vec2};
use crate::probe::travel::{Travel, UNIT, units};
use crate::world::response::Response;
use crate::world::rules;
use crate::world::thing::Thing;
use crate::world::tick::log::{Entry, Meeting, Touch};
use crate::world::tick::respond::{self, Motion, Wall};

/// A bounce that leaves at a smaller angle than this, as a sine, may well meet the next stair of the same surface.
const GRAZING: f32 = 0.06;
/// Above this speed, a bounce off a free mover ends the tick's travel, which could otherwise hold any number of them.
const RICOCHET: f32 = 32.0;
/// The share of its speed that a ball with a restitution under 1 loses each tick as it rolls.
const ROLLING_RESISTANCE: f32 = 0.005;

/// Why a strip was read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    /// A step was due.
    Step,
    /// The mover began its turn in contact with something.
    Press,
    /// It has just stepped along a surface.
    Follow,
    /// There is no way round a stair, which is then a wall square across the step.
    Wedge,
}

impl<S: Simd> Stepper<'_, S> {
    /// Responds to a strip in which something blocks.
    #[inline(always)]
    pub(super) fn collide(&mut self, from: Point, side: Side, found: &mut [Found], cause: Cause) -> Flow {
        let bodies = self.reader.stage.bodies;
        let is_shared = |found: &Found| {
            found.with.mover().is_some_and(|id| self.scope == Scope::Swarm || !bodies[id.slot()].is_in_finest_level())
        };
        if self.scope != Scope::World && found.iter().any(is_shared) {
            return Err(Interrupt::Paused(Pause::NeedsWholeWorld));
        }
        if self.body.kind.traits.eases_past_corners && cause != Cause::Follow && self.ease_past_corner(side, found) {
            return Ok(());
        }
        self.note_strip(from, side, found);
        if found.len() > 1 {
            cold_path();
            // Sliding takes away the speed that any other response needs, so it goes last.
            found.sort_by_key(|found| found.response == Response::Slide);
        }
        let (mut halts, arrival) = (false, self.travel.velocity);
        for found in found.iter().filter(|found| found.response.blocks()) {
            halts |= self.touch(from, side, found, cause, arrival);
        }
        self.body.set_time_left(self.time_left);
        if halts {
            // One that has stopped is flush with what stopped it, and so reads that strip again at once.
            let is_still = self.travel.velocity == Vec2::ZERO;
            self.travel.lead = if is_still { side.step() * UNIT } else { Point::ZERO };
            return Err(Interrupt::Halted);
        }
        if cause == Cause::Step { self.find_way_on(from, side, found) } else { Ok(()) }
    }

    /// Responds to one thing, which it came to with the velocity `arrival`. True if that ends the mover's travel.
    #[inline(always)]
    fn touch(&mut self, from: Point, side: Side, found: &Found, cause: Cause, arrival: Vec2) -> bool {
        let (body, stage) = (self.body, self.reader.stage);
        let level = Vec2::from(side.opposite());
        let (is_level, slides) =
            (cause == Cause::Wedge || rules::takes_surfaces_as_level(body), found.response == Response::Slide);
        // No hit will come of a contact that is on record, so nobody needs its pixel or its estimate.
        let is_on_record = is_level && slides && body.extra().contact_like(found.with, level).is_some();
        let meeting @ Meeting { responses, .. } = self.reader.bare_meeting(side, found);
        let surface = match found.with {
            _ if is_on_record => level,
            Thing::Material(_) if cause == Cause::Press => self.normal_underfoot(side, found.with),
            with => self.reader.normal(&mut self.log.normals, from, side, with),
        };
        let normal = if is_level { level } else { surface };
        let other = found.with.mover().map(|id| &stage.bodies[id.slot()]);
        // What it leans on has taken up this tick's gravity, so its velocity is the same all through the tick.
        let time_left = if self.turn.braced.is_empty() { self.time_left } else { 0.5 };
        let motion = Motion { velocity: self.travel.velocity, gravity: self.gravity(), time_left };
        let (restitution, friction) = rules::restitution_and_friction(stage.scenery, stage.bodies, body, found.with);
        let velocity =
            other.map_or(Vec2::ZERO, |other| respond::felt_velocity(other, other.velocity.get(), found.response));
        let wall = Wall { side, normal, velocity, restitution };

        let (relative, halts) =
            (motion.velocity - velocity, !found.response.keeps_going() || responses[1] == Response::Merge);
        let closing = -relative.dot(normal);
        let is_leaning = cause == Cause::Follow && closing > -GRAZING * relative.length();
        let is_hit = closing > 0.0
            || (velocity - arrival).dot(normal) > 0.0
            || is_leaning
            || halts && (other.is_none() || relative.towards(side) > 0.0);
        let outcome = match other {
            _ if !is_hit => respond::Outcome { velocity: motion.velocity, parts: false },
            Some(other) => respond::off_mover(body, motion, other, Motion::of(other, stage.gravity), responses, wall),
            None => respond::off_wall(found.response, motion, wall),
        };
        let is_firm = other.is_none_or(|other| rules::is_firm(body, other, side, stage.gravity));
        let grazes =
            closing * closing < GRAZING * GRAZING * relative.length_squared() && normal.is_slanted() && other.is_none();
        let stays = !outcome.parts || grazes || !responses[1].blocks() && other.is_some();
        let grip = self.footing(side, stays).then(|| friction.unwrap_or(1.0));
        // Otherwise there is nothing to report, and no contact to bring up to date.
        if is_hit || grip.is_some() || body.is_engaged() {
            let may_be_reported = is_hit && !(is_on_record && other.is_none());
            let meeting = if may_be_reported { self.reader.with_pixel(from, meeting) } else { meeting };
            self.log.entries.push(Entry::Touched(Touch { meeting, surface, normal, is_hit, stays, grip }));
        }

        let is_elastic =
            found.response == Response::Bounce && restitution == 1.0 && friction.is_none() && other.is_none();
        let rolls = found.response == Response::Bounce && restitution < 1.0 && !outcome.parts && is_firm;
        let friction = friction.or(rolls.then_some(ROLLING_RESISTANCE)).unwrap_or(0.0);
        let before =
            self.turn.surface.replace(Surface { normal, velocity, friction, is_firm, has_parted: outcome.parts });
        self.turn.has_met_a_slant |= normal.is_slanted();
        self.turn.energy = self.turn.energy.after(is_elastic, !outcome.parts && normal.is_slanted());
        self.travel.redirect(outcome.velocity, self.time_left);
        if is_hit && !outcome.parts {
            self.lean(side, before, closing > 0.0 && !halts);
        } else if outcome.parts && self.turn.leaning.is_some_and(|leaning| normal.towards(leaning) < 0.0) {
            self.turn.leaning = None;
        }
        halts && is_hit
    }

    /// Stays on the surface that it has just met. `before` is the one that it was on until then.
    fn lean(&mut self, side: Side, before: Option<Surface>, has_pressed: bool) {
        let Some(Surface { normal, is_firm, velocity, .. }) = self.turn.surface else { return };
        let towards = if normal.is_slanted() { Side::nearest_to(-normal) } else { side };
        let is_creased = before.is_some_and(|before| {
            before.is_firm
                && !before.has_parted
                && before.normal.dot(normal) < 0.0
                && self.travel.velocity.dot(before.normal) < 0.0
        });
        if is_firm && is_creased && self.turn.leaning.is_some() && self.turn.energy != Energy::Drifted {
            self.travel.redirect(Vec2::ZERO, self.time_left);
        }
        if is_firm {
            self.turn.braced.insert(side);
        }
        // A walker at a wall still has the ground to follow.
        if self.turn.leaning != Some(Side::Down) || self.body.kind.walk.is_none() {
            self.turn.leaning = (velocity.towards(towards) <= 0.0).then_some(towards);
        }
        if has_pressed && towards == side {
            let to_come = units(self.travel.velocity * self.time_left).towards(side);
            self.travel.lead = self.travel.lead.with_towards(side, UNIT + to_come);
        }
    }

    /// After the responses, a step to `side` may still be due: the mover is going along a surface, and a stair of
    /// it is in the way. It goes round that now, or else waits for its steps along the other axis.
    #[inline(always)]
    fn find_way_on(&mut self, from: Point, side: Side, found: &[Found]) -> Flow {
        let Some(surface) = &self.turn.surface else { return Ok(()) };
        let has_parted = surface.has_parted;
        let is_repeated = self.turn.pixel.blocked.contains(side);
        self.turn.pixel.blocked.insert(side);
        self.turn.blocks += 1;
        if surface.is_firm && surface.has_parted && !surface.normal.is_slanted() {
            self.turn.pixel.walls.insert(side);
            if self.turn.pixel.walls.contains(side.opposite()) {
                // A mover that has no room at all between two walls has no speed between them either.
                self.travel.redirect(self.travel.velocity.with_towards(side, 0.0), self.time_left);
            }
        }
        if self.travel.velocity.length_squared() > RICOCHET * RICOCHET && surface.has_parted && !surface.is_firm {
            self.travel.lead -= units(self.travel.velocity * self.time_left);
        }
        let is_following =
            !self.body.is_engaged() & surface.normal.is_slanted() & (surface.velocity.towards(side) > 0.0);
        if (surface.has_parted | is_following) & !surface.is_firm & self.travel.can_wait() {
            // The two are moving apart, so the little that is left is made up in the next tick, most likely in a leap.
            return Err(Interrupt::Halted);
        }
        if is_repeated && surface.has_parted || self.is_blocked_too_often(surface) {
            // It is rattling in a gap, and gives up the rest of its tick.
            self.travel.lead -= units(self.travel.velocity * self.time_left);
            self.turn.energy = self.turn.energy.after(true, true);
            self.turn.pixel.postponed = crate::base::geometry::Sides::ALL;
        } else if self.travel.is_due(side) {
            self.pass_stair(from, side, found, *surface);
        }
        if has_parted && !self.log.footprints.is_empty() {
            // It may come back onto its own trail, so that has to be laid first.
            return Err(Interrupt::Paused(Pause::NeedsWholeWorld));
        }
        Ok(())
    }

    /// Each pixel of a way may take a few blocked steps. Among movers that are drawing away nothing slows it down, so
    /// there only the way that it has really come counts.
    #[inline(always)]
    fn is_blocked_too_often(&self, surface: &Surface) -> bool {
        let Some((start, Travel { velocity, .. })) = self.turn.start else { return false };
        let way = if !surface.is_firm && surface.normal.is_slanted() { (self.at - start).into() } else { velocity };
        self.turn.blocks as f32 > 4.0 * (way.x.abs() + way.y.abs()) + 16.0
    }

    #[inline(never)]
    fn pass_stair(&mut self, from: Point, side: Side, found: &[Found], surface: Surface) {
        let (velocity, gravity) = (self.travel.velocity, self.gravity());
        let is_closing = (velocity - surface.velocity).towards(side) > 0.0;
        let round = Travel::sidestep(side, surface.normal).filter(|_| is_closing);
        if let Some(round) = round {
            // Going round is free, so a mover that could not rise by a pixel must not.
            let is_too_slow =
                velocity.length_squared() < -gravity.towards(round) && self.turn.energy == Energy::Exchanged;
            if !is_too_slow && self.shift(round) {
                return self.travel.advance(round.step());
            }
        }
        let is_cornered = side.across().into_iter().any(|across| self.turn.pixel.postponed.contains(across));
        if is_closing && surface.is_firm && surface.normal.is_slanted() && (round.is_some() || is_cornered) {
            for found in found.iter().filter(|found| found.response.blocks()) {
                self.touch(from, side, found, Cause::Wedge, velocity);
            }
        }
        if self.travel.is_due(side) {
            self.turn.pixel.postponed.insert(side);
        }
    }
}
