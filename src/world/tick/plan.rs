//! Fixing each mover's travel at the start of a tick, and putting those at rest to sleep.

use super::journey::Trip;
use super::{BandWork, Scratch, UNIT};
use crate::base::geometry::Sides;
use crate::base::limits::limited;
use crate::base::rounding::nearest;
use crate::probe::Path;
use crate::world::movers::{Body, Section, State};
use crate::{Point, Pose, Rect, Side, Thing, Vec2, World};

/// A mover's travel for one tick. Most go all the way in one leap, and never need a [`Trip`].
#[derive(Clone, Copy)]
pub(super) struct Course {
    pub slot: u32,
    steps: [i16; 2],
    /// The remainder as the tick began.
    start: Point,
    pressed: Sides,
    /// Whether nothing needs to be done along its way if that is clear.
    pub may_leap: bool,
}

impl Course {
    /// Adds gravity to a mover's velocity, and that to its remainder.
    #[inline(always)]
    fn new(slot: usize, body: &mut Body, gravity: Vec2, pressed: Sides) -> Self {
        body.velocity = limited(body.velocity + body.gravity(gravity));
        let (across, x) = advance(body.velocity.x, &mut body.remainder.x, 0, pressed);
        let (down, y) = advance(body.velocity.y, &mut body.remainder.y, 1, pressed);
        Self { slot: slot as u32, steps: [across, down], start: Point::new(x, y), pressed, may_leap: false }
    }

    #[inline(always)]
    pub fn travel(&self) -> Point {
        Point::new(self.steps[0].into(), self.steps[1].into())
    }

    #[inline(always)]
    pub fn heading(&self) -> Sides {
        let towards = |steps: i16, back: Side| (u8::from(steps < 0) | u8::from(steps > 0) << 1) << back as u8;
        Sides(towards(self.steps[0], Side::Left) | towards(self.steps[1], Side::Up))
    }

    #[inline(always)]
    pub fn trip(&self, body: &Body) -> Trip {
        let (x, y) = (units(body.velocity.x), units(body.velocity.y));
        let progress = [(self.start.x * x.signum()).into(), (self.start.y * y.signum()).into()];
        let path = Path::new(self.travel(), [x.abs().into(), y.abs().into()], progress, UNIT.into());
        Trip { slot: self.slot, path, pressed: self.pressed, leaning: None }
    }
}

impl Scratch {
    /// Queues a course: in its band if its kind is `local` and it stays in that band's section, and else for later.
    #[inline(always)]
    fn file(&mut self, course: Course, body: &Body, frame: Rect, local: bool) {
        let travel = course.travel();
        body.set_heading(course.heading());
        if local && body.form.is_small && travel.y.abs() <= Section::REACH {
            let band = body.pixel_bounds().top.min(frame.bottom - 1).max(0) as usize / Section::BAND as usize;
            // Whether a slow mover has a step due cannot be predicted, so this takes no branch on it.
            let courses = &mut self.bands[band].courses;
            courses.push(course);
            courses.truncate(courses.len() - usize::from(course.steps == [0, 0]));
        } else if travel != Point::ZERO {
            self.serial.push(course.trip(body));
        }
    }
}

impl World {
    /// Whether nothing will happen until something is changed from outside.
    pub fn is_at_rest(&self) -> bool {
        let mut awake = std::iter::successors(self.movers.next_awake(0), |&slot| self.movers.next_awake(slot + 1));
        let rests = |body: &Body| body.state != State::Moving || !body.unsettled && self.rests(body, |_| true);
        awake.all(|slot| rests(&self.movers.bodies[slot]))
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

    /// Sorts all but the platforms into their bands or the serial queue, and counts those in bands.
    pub(super) fn plan_all(&mut self, scratch: &mut Scratch) -> usize {
        let frame = self.bounds();
        scratch.bands.resize_with(((frame.bottom - 1) / Section::BAND + 1) as usize, BandWork::default);
        let mut next = 0;
        while let Some(slot) = self.movers.next_awake(next) {
            next = slot + 1;
            let body = &mut self.movers.bodies[slot];
            let drifts = body.kind.drifts
                && body.extra.is_none()
                && body.state == State::Moving
                && body.pressed == Sides::NONE
                && body.velocity != Vec2::ZERO;
            if drifts {
                scratch.file(
                    Course { may_leap: true, ..Course::new(slot, body, self.gravity, Sides::NONE) },
                    body,
                    frame,
                    true,
                );
            } else if !body.kind.platform {
                self.plan_with_care(slot, scratch);
            }
        }
        scratch.bands.iter().map(|band| band.courses.len()).sum()
    }

    #[inline(never)]
    fn plan_with_care(&mut self, slot: usize, scratch: &mut Scratch) {
        let Some(course) = self.plan(slot) else { return };
        let (body, frame) = (&self.movers.bodies[slot], self.bounds());
        let wraps =
            body.kind.responses.wraps_vertically() && !frame.encloses(body.pixel_bounds().swept(course.travel()));
        let may_leap = body.extra.is_none() && !body.kind.watch;
        scratch.file(
            Course { may_leap, ..course },
            body,
            frame,
            !wraps && body.kind.walk.is_none() && body.kind.trail.is_none(),
        );
    }

    /// A mover's course for this tick, unless it is at rest.
    pub(super) fn plan(&mut self, slot: usize) -> Option<Course> {
        self.prepare(slot).then(|| {
            let body = &mut self.movers.bodies[slot];
            let pressed = std::mem::take(&mut body.pressed);
            Course::new(slot, body, self.gravity, pressed)
        })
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

/// A speed in [`UNIT`]s.
#[inline(always)]
fn units(speed: f32) -> i32 {
    nearest(f64::from(speed) * f64::from(UNIT))
}

/// Adds a tick's travel to one axis of a remainder. Returns the whole steps, and what it started from.
///
/// A mover that is pushing against something is flush with it, so its first step is due at once.
/// That is what has it read the ground in every tick, however weak gravity is.
#[inline(always)]
fn advance(speed: f32, remainder: &mut i32, axis: usize, pressed: Sides) -> (i16, i32) {
    let units = units(speed);
    if pressed != Sides::NONE && units != 0 && pressed.contains(Side::on_axis(axis, units > 0)) {
        let start = (UNIT - 1) * units.signum();
        *remainder = 0;
        return (((start + units) / UNIT) as i16, start);
    }
    let (start, steps) = (*remainder, (*remainder + units) / UNIT);
    *remainder += units - steps * UNIT;
    (steps as i16, start)
}
