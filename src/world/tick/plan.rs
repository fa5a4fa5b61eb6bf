//! Fixing each mover's travel at the start of a tick, and putting those at rest to sleep.

use super::course::Course;
use super::drift::{Drifters, drifts};
use super::{BandWork, Scratch, UNIT};
use crate::base::simd::with_simd;
use crate::world::movers::{Body, Movers, Section, State};
use crate::{Point, Pose, Side, Thing, Vec2, World};

/// About how many times as long a mover takes to move if it does not drift.
const COST_OF_CARE: usize = 4;

/// The band that a small mover moves in, or no band's number if its travel takes it out of that band's section.
///
/// Whether a slow mover has a step due cannot be predicted. So that no branch is taken on it,
/// one that has none goes in an `idle` band, which follows the others and is thrown away.
#[inline(always)]
pub(super) fn band_for(top: i32, travel: Point, idle: usize) -> u32 {
    let band = ((top.max(0) / Section::BAND) as u32).min(idle as u32 - 1);
    let band = if travel.x | travel.y == 0 { idle as u32 } else { band };
    if travel.y.abs() <= Section::REACH { band } else { u32::MAX }
}

impl World {
    /// Whether nothing will happen until something is changed from outside.
    pub fn is_at_rest(&self) -> bool {
        let rests = |body: &Body| body.state != State::Moving || !body.unsettled && self.rests(body, |_| true);
        self.movers.awake.iter_from(0).all(|slot| rests(&self.movers.bodies[slot]))
    }

    /// Whether a mover is still, means to stay so, and is held up by something `steady` if it can fall.
    fn rests(&self, body: &Body, steady: impl Fn(Thing) -> bool) -> bool {
        let extra = body.extra();
        let held = |side| extra.touching.iter().any(|&(thing, touched)| touched == side && steady(thing));
        body.velocity == Vec2::ZERO
            && extra.walking.unwrap_or(0.0) == 0.0
            && !extra.dropping
            && !extra.restless
            && body.kind.route.is_none()
            && Side::of(body.gravity(self.gravity)).all(held)
    }

    /// Sorts all but the platforms into their bands or the serial queue, and weighs the work in the bands.
    pub(super) fn plan_all(&mut self, scratch: &mut Scratch) -> usize {
        let idle = (self.bounds().bottom as usize).div_ceil(Section::BAND as usize);
        scratch.bands.resize_with(idle + 1, BandWork::default);
        let (mut next, mut drifters, mut careful) = (0, None, 0);
        loop {
            let Movers { awake, bodies, .. } = &mut self.movers;
            let mut other = awake.iter_from(next).next();
            if let Some(first) = other.filter(|&slot| drifts(&bodies[slot])) {
                let (drifters, slots) = (drifters.get_or_insert_with(Drifters::new), awake.iter_from(first));
                other = with_simd!(self.scenery.canvas.instructions, _ => drifters.plan(slots, bodies, self.gravity, scratch));
            }
            let Some(slot) = other else { break };
            careful += usize::from(self.plan_with_care(slot, scratch));
            next = slot + 1;
        }
        scratch.bands[idle].courses.clear();
        scratch.bands.iter().map(|band| band.courses.len()).sum::<usize>() + (COST_OF_CARE - 1) * careful
    }

    /// Plans any mover but a platform, and says whether it moves in a band.
    fn plan_with_care(&mut self, slot: usize, scratch: &mut Scratch) -> bool {
        if self.movers.bodies[slot].kind.platform {
            return false;
        }
        let Some(course) = self.plan(slot) else { return false };
        let body = &self.movers.bodies[slot];
        let (kind, bounds, travel) = (&body.kind, body.pixel_bounds(), body.travel());
        if travel == Point::ZERO {
            return false;
        }
        let wraps = kind.responses.wraps_vertically() && !self.bounds().encloses(bounds.swept(travel));
        let is_local = body.form.is_small && !wraps && kind.walk.is_none() && kind.trail.is_none();
        let band = band_for(bounds.top, travel, scratch.bands.len() - 1);
        match scratch.bands.get_mut(band as usize).filter(|_| is_local) {
            Some(band) => {
                band.courses.push(course);
                true
            }
            None => {
                scratch.serial.push(course.trip(body));
                false
            }
        }
    }

    /// A mover's course for this tick, unless it is at rest.
    pub(super) fn plan(&mut self, slot: usize) -> Option<Course> {
        self.prepare(slot).then(|| Course::new(&mut self.movers.bodies[slot], self.gravity))
    }

    /// Does what comes before a mover's travel. False if it will not travel.
    fn prepare(&mut self, slot: usize) -> bool {
        if self.movers.bodies[slot].state != State::Moving {
            self.movers.sleep(slot);
            return false;
        }
        let animated = self.animate(slot);
        let asleep = |thing| !matches!(thing, Thing::Mover(other) if self.movers.is_awake(other.slot()));
        if self.rests(&self.movers.bodies[slot], asleep) {
            if !animated {
                self.movers.sleep(slot);
            }
            return false;
        }

        let body = &mut self.movers.bodies[slot];
        body.extra.iter_mut().for_each(|extra| extra.restless = false);
        if let (Some(speed), grip) = (body.extra().walking, body.extra().grip) {
            let lacking = (speed - body.velocity.x) * (1.0 - grip);
            body.velocity.x = if lacking.abs() < 0.01 { speed } else { speed - lacking };
        }
        follow_route(body, self.gravity);
        true
    }

    /// Moves on to the next frame, and faces the way of travel. False if there are no frames to run.
    fn animate(&mut self, slot: usize) -> bool {
        let body = &mut self.movers.bodies[slot];
        let (frames, ticks) = (body.kind.costume.frames.len(), body.kind.costume.ticks_per_frame);
        if frames == 1 && !body.kind.faces_travel {
            return false;
        }
        let across = body.extra().walking.unwrap_or(body.velocity.x);
        let (running, turns) =
            (frames > 1 && (body.kind.walk.is_none() || across != 0.0), body.kind.faces_travel && across != 0.0);
        let extra = body.extra_mut();
        let due = running && extra.frame_age >= ticks;
        let frame = if running { (extra.frame + usize::from(due)) % frames } else { 0 };
        let pose = Pose { flip_x: if turns { across < 0.0 } else { extra.pose.flip_x }, ..extra.pose };
        let changed = (frame, pose) != (extra.frame, extra.pose) && matches!(self.reshape(slot, frame, pose), Ok(true));
        let extra = self.movers.bodies[slot].extra_mut();
        extra.frame_age = if changed && due { 1 } else { extra.frame_age.saturating_add(running.into()) };
        running
    }
}

fn follow_route(body: &mut Body, gravity: Vec2) {
    let Some((waypoints, speed)) = &body.kind.route else { return };
    // One that falls keeps its own velocity and remainder up and down.
    let falls = body.gravity(gravity).y != 0.0;
    let steered = |vector: Point| Vec2::new(vector.x as f32, if falls { 0.0 } else { vector.y as f32 });
    let (at, speed, mut next) = (body.position(), *speed, body.extra().waypoint);
    let whole_pixels = Point::new(0, if falls { body.remainder.y } else { 0 });
    if steered(waypoints[next] - at) == Vec2::ZERO {
        (next, body.remainder) = ((next + 1) % waypoints.len(), whole_pixels);
    }
    let mut velocity = steered(waypoints[next] - at);
    let way = velocity - steered(body.remainder) * (1.0 / UNIT as f32);
    if way.length() <= speed {
        body.remainder = whole_pixels;
    } else {
        velocity = way.normalized() * speed;
    }
    body.velocity = Vec2::new(velocity.x, if falls { body.velocity.y } else { velocity.y });
    body.extra_mut().waypoint = next;
}
