//! Staying on a surface: from one tick to the next, from one step to the next, and coming to rest on it.

use super::collide::Cause;
use super::strips::{Found, any_blocks};
use super::{Flow, Interrupt, Pause, Stepper};
use crate::base::geometry::Sides;
use crate::base::simd::Simd;
use crate::base::{Point, Side, Vec2};
use crate::probe::travel::{Travel, UNIT, units};
use crate::world::movers::body::Body;
use crate::world::rules;
use crate::world::thing::Thing;
use crate::world::tick::respond::{self, Motion};

/// How far a ball that would come to rest looks for a way down, in pixels. It must stay within its stripe's margin.
const LONGEST_TREAD: i32 = 4;

/// A ball rolls when the square of its speed is this many times its gravity.
const ROLLING: f32 = 0.25;

/// A surface as a mover has met it.
#[derive(Clone, Copy)]
pub(super) struct Surface {
    pub normal: Vec2,
    pub velocity: Vec2,
    pub friction: f32,
    /// Whether it does not give way.
    pub is_firm: bool,
    pub has_parted: bool,
}

/// What a turn has done to a mover's energy so far.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Energy {
    #[default]
    Kept,
    /// It should have been kept, but following a staircase has changed it a little.
    Drifted,
    /// It has been lost to something, or gained from it.
    Exchanged,
}

impl Energy {
    #[inline(always)]
    pub fn after(self, is_elastic: bool, drifts: bool) -> Self {
        match self {
            _ if !is_elastic => Self::Exchanged,
            Self::Kept if drifts => Self::Drifted,
            _ => self,
        }
    }
}

impl<S: Simd> Stepper<'_, S> {
    /// Meets at once what it was touching and is still going into. Otherwise it would fall for a few ticks within its
    /// pixel, and rattle down a slope that it should slide on.
    #[inline(never)]
    pub(super) fn press_on_contacts(&mut self) -> Flow {
        if self.body.kind.walk.is_some() {
            let is_grounded = self.body.braced().contains(Side::Down) && self.travel.velocity.y >= 0.0;
            self.turn.leaning = is_grounded.then_some(Side::Down);
            return Ok(());
        }
        if self.has_stalled() && self.is_slow() && self.come_to_rest() {
            return Err(Interrupt::Halted);
        }
        for contact in &self.body.extra().contacts {
            let side = contact.side;
            if self.travel.velocity.dot(contact.normal) >= 0.0
                || self.body.kind.traits.pushes && contact.with.mover().is_some()
            {
                continue;
            }
            let mut found = self.reader.read(self.origin_in_reach(side)?, side);
            let is_over_a_stair = !any_blocks(&found)
                && contact.normal.is_slanted()
                && self.reader.is_blocked(self.at + side.step(), side);
            if is_over_a_stair && self.shift(side) {
                self.travel.advance(side.step());
                found = self.reader.read(self.at, side);
            }
            if found.iter().any(|found| found.with == contact.with && found.response.blocks()) {
                self.collide(self.origin(side), side, &mut found, Cause::Press)?;
            }
        }
        Ok(())
    }

    /// The normal that gravity acts on. A mover's pixel lags behind its true place, so in a bowl the slope there would
    /// pump it up like a swing. Of its own pixel and the next, the one that is more uphill counts.
    pub(super) fn normal_underfoot(&mut self, side: Side, with: Thing) -> Vec2 {
        let here = self.reader.normal(&mut self.log.normals, self.at, side, with);
        let ahead = side.across().into_iter().find(|&ahead| self.travel.velocity.towards(ahead) > 0.0);
        let Some(ahead) = ahead.filter(|_| here.is_slanted() && self.gravity() != Vec2::ZERO) else { return here };
        let next = self.at + ahead.step();
        if self.reader.is_blocked(self.at, ahead)
            || !self.reader.read(next, side).iter().any(|found| found.with == with)
        {
            return here;
        }
        let there = self.reader.normal(&mut self.log.normals, next, side, with);
        if there.towards(ahead) < here.towards(ahead) { there } else { here }
    }

    /// Reads the surface on `side` again after a step along it, and steps down its stairs.
    #[inline(never)]
    pub(super) fn follow_surface(&mut self, side: Side) -> Flow {
        if let Some(walk) = self.body.kind.walk.filter(|_| side == Side::Down) {
            self.keep_to_ground(walk);
        }
        loop {
            let mut found = self.reader.read(self.at, side);
            if any_blocks(&found) {
                return self.collide(self.origin(side), side, &mut found, Cause::Follow);
            }
            let lead_now = (self.travel.lead - units(self.travel.velocity * self.time_left)).towards(side);
            if lead_now < UNIT / 2 {
                self.turn.leaning = None;
                self.turn.braced.remove(side);
                return Ok(());
            } else if self.body.kind.platform {
                return Err(Interrupt::Paused(Pause::Push(side)));
            }
            self.enter(self.at, side, &found);
            self.travel.advance(side.step());
        }
    }

    #[inline(always)]
    pub(super) fn end_travel(&mut self) {
        let lost = self.travel.finish();
        if let Some(surface) =
            self.turn.surface.filter(|surface| surface.friction > 0.0 || self.gravity() != Vec2::ZERO)
        {
            self.end_travel_on(surface, lost);
        }
    }

    /// Ends a turn in which it has met something, and `lost` some of its travel to that.
    #[inline(never)]
    fn end_travel_on(&mut self, surface: Surface, lost: Vec2) {
        let (gravity, down) = (self.gravity(), self.body.down(self.reader.stage.gravity));
        if self.turn.energy == Energy::Drifted {
            self.restore_energy();
        }
        if surface.friction > 0.0 && self.body.extra().controls.walking.is_none() {
            let motion = Motion { velocity: self.travel.velocity, gravity, time_left: 0.0 };
            self.travel.velocity = respond::after_friction(motion, surface.normal, surface.velocity, surface.friction);
        }
        if gravity == Vec2::ZERO || !self.turn.has_met_a_slant {
            return;
        }
        let velocity = self.travel.velocity;
        // A fall that is blocked must not gather speed, whatever the normals say.
        let has_stayed = self.turn.start.is_some_and(|(start, _)| start == self.at);
        if has_stayed && !self.is_slow() && lost.towards(down) > 0.0 {
            self.travel.velocity = velocity.with_towards(down, (velocity.towards(down) - lost.towards(down)).max(0.0));
        }
        let may_rest = !self.turn.braced.is_empty() && (!surface.has_parted || self.turn.energy == Energy::Exchanged);
        let is_still = self.travel.velocity == Vec2::ZERO;
        if self.has_stalled() || may_rest && (is_still || self.is_slow() && self.is_in_a_hollow(down)) {
            self.come_to_rest();
        }
    }

    /// Stops it, and says whether it could. Held between two steep faces, it may not have read what is under it.
    fn come_to_rest(&mut self) -> bool {
        let down = self.body.down(self.reader.stage.gravity);
        // A mover in free flight wakes nobody as it goes, so nothing may rest against it.
        let flies = |other: &Body| !other.is_engaged() && other.velocity.get() != Vec2::ZERO;
        if self.roll_off(down) || down.across().into_iter().any(|way| self.is_blocked_by(way, flies)) {
            self.turn.braced = Sides::default();
            return false;
        }
        self.travel = Travel { velocity: Vec2::ZERO, lead: down.step() * UNIT };
        if self.turn.braced.contains(down) || !self.shift(down) {
            self.turn.braced.insert(down);
        }
        true
    }

    /// Whether a mover that `counts` blocks a step to `side`.
    fn is_blocked_by(&mut self, side: Side, counts: impl Fn(&Body) -> bool) -> bool {
        let bodies = self.reader.stage.bodies;
        let blockers = self.reader.read(self.at, side).into_iter().filter(|found| found.response.blocks());
        blockers.filter_map(|found| found.with.mover()).any(|other| counts(&bodies[other.slot()]))
    }

    /// Sends a ball on down the slope that it is on, if nothing is in the way and no friction holds it.
    /// Otherwise the first ball of a jam would stay at rest when the way is clear, and hold up all the others.
    fn roll_off(&mut self, down: Side) -> bool {
        let (body, stage) = (self.body, self.reader.stage);
        let rubs = |found: &Found| {
            let (_, friction) = rules::restitution_and_friction(stage.scenery, stage.bodies, body, found.with);
            friction.is_some_and(|friction| friction > 0.0)
        };
        if !body.form.is_ball || self.reader.read(self.at, down).iter().any(rubs) {
            return false;
        }
        let slopes = self.slopes_under(self.at, down);
        for (way, _) in down.across().into_iter().zip(slopes).filter(|&(_, slopes)| slopes) {
            let [start, step] = [self.at, way.step()];
            let room = (0..LONGEST_TREAD).take_while(|&steps| !self.reader.is_blocked(start + step * steps, way));
            let room = room.count() as i32;
            if let Some(steps) = (1..=room).find(|&steps| !self.reader.is_blocked(start + step * steps, down)) {
                self.travel = Travel { velocity: Vec2::from(way) * self.gravity().length().sqrt(), lead: Point::ZERO };
                return (0..steps).all(|_| self.shift(way)) && self.shift(down);
            } else if room > 0 && slopes != [true; 2] && self.slopes_under(start + step, down) == slopes {
                self.travel = Travel::default();
                return self.shift(way);
            }
        }
        false
    }

    /// Whether it is a ball on its way down a slope. Were others to take that for a wall, they would all stop.
    #[inline(always)]
    pub(super) fn is_rolling(&self) -> bool {
        self.turn.has_met_a_slant
            && self.body.form.is_ball
            && self.travel.velocity.length_squared() > ROLLING * self.gravity().length()
    }

    /// Whether it is too slow to rise by a pixel.
    fn is_slow(&self) -> bool {
        self.travel.velocity.length_squared() < 2.0 * self.gravity().length()
    }

    fn has_stalled(&self) -> bool {
        self.body.extra().stall.holds(self.at, self.gravity())
    }

    /// Whether it stands on a slope down which there is nowhere to go: the way is blocked, or leads uphill again.
    fn is_in_a_hollow(&mut self, down: Side) -> bool {
        let slopes = self.slopes_under(self.at, down);
        let ways = down.across().into_iter().zip([[0, 1], [1, 0]]);
        slopes.contains(&true)
            && ways.into_iter().all(|(way, [own, back])| {
                !slopes[own]
                    || slopes[back]
                    || self.reader.is_blocked(self.at, way)
                        && !self.is_blocked_by(way, |other| other.velocity.get().towards(way) > 0.0)
                    || self.slopes_under(self.at + way.step(), down)[back]
            })
    }

    /// Whether anything that it would stand on `at` a place slopes down to each of the sides across `down`.
    fn slopes_under(&mut self, at: Point, down: Side) -> [bool; 2] {
        self.reader.read(at, down).iter().filter(|found| found.response.blocks()).fold([false; 2], |slopes, found| {
            let (normal, ways) = (self.reader.normal(&mut self.log.normals, at, down, found.with), down.across());
            [0, 1].map(|way| slopes[way] || normal.towards(ways[way]) > 0.0)
        })
    }

    /// Gives an elastic mover the speed that its change of height leaves it.
    fn restore_energy(&mut self) {
        let Some((start, before)) = self.turn.start else { return };
        let (half, velocity) = (self.gravity() * 0.5, self.travel.velocity);
        let lead_gained = Vec2::from(self.travel.lead - before.lead) * (1.0 / UNIT as f32) + before.velocity;
        let fall = Vec2::from(self.at - start) + lead_gained;
        // The true velocity at either end of a tick differs from the tick's own by half of gravity.
        let wanted = (before.velocity - half).length_squared() + 4.0 * half.dot(fall);
        let (a, b, c) = (velocity.length_squared(), velocity.dot(half), half.length_squared() - wanted);
        if a > 1e-6 {
            self.travel.velocity = velocity * (((b * b - a * c).max(0.0).sqrt() - b) / a).clamp(0.0, 2.0);
        }
    }
}
