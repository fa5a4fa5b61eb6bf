//! Fixing each mover's travel at the start of a tick, and putting those at rest to sleep.

use super::journey::Trip;
use super::{BandWork, Scratch, UNIT};
use crate::base::geometry::Sides;
use crate::base::limits::SPEED;
use crate::probe::Path;
use crate::world::movers::{Body, Grid, Section, State};
use crate::{Point, Pose, Response, Side, Thing, Vec2, World};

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
            && body.kind.route.is_none()
            && Side::of(body.gravity(self.gravity)).all(held)
    }

    /// Sorts the trips of all but the platforms into their bands or the serial queue, and counts those in bands.
    pub(super) fn plan_trips(&mut self, scratch: &mut Scratch) -> usize {
        let last_row = self.bounds().bottom - 1;
        scratch.bands.resize_with((last_row / Section::BAND + 1) as usize, BandWork::default);
        let (mut next, mut count) = (0, 0);
        while let Some(slot) = self.movers.next_awake(next) {
            next = slot + 1;
            if self.movers.bodies[slot].kind.platform {
                continue;
            }
            let Some(trip) = self.plan(slot) else { continue };
            let (body, travel) = (&self.movers.bodies[slot], trip.path.remaining());
            let towards = |steps: i32, back: Side| u8::from(steps != 0) << (back as u8 + u8::from(steps > 0));
            body.set_heading(Sides(towards(travel.x, Side::Left) | towards(travel.y, Side::Up)));

            let (bounds, kind) = (body.pixel_bounds(), &body.kind);
            let wraps = [Side::Up, Side::Down].into_iter().any(|side| kind.responses.to_edge(side) == Response::Wrap);
            let stays_in_section = bounds.right - bounds.left <= Grid::SMALL
                && bounds.bottom - bounds.top <= Grid::SMALL
                && travel.y.abs() <= Section::REACH
                && kind.walk.is_none()
                && kind.trail.is_none()
                && (!wraps || self.bounds().encloses(bounds.swept(travel)));
            if stays_in_section {
                scratch.bands[(bounds.top.clamp(0, last_row) / Section::BAND) as usize].trips.push(trip);
                count += 1;
            } else {
                scratch.serial.push(trip);
            }
        }
        count
    }

    /// A mover's trip for this tick, if it has a step to take.
    #[inline(always)]
    pub(super) fn plan(&mut self, slot: usize) -> Option<Trip> {
        let body = &self.movers.bodies[slot];
        if (body.state != State::Moving || body.extra.is_some() || body.velocity == Vec2::ZERO) && !self.prepare(slot) {
            return None;
        }
        let body = &mut self.movers.bodies[slot];
        let wanted = body.velocity + body.gravity(self.gravity);
        body.velocity = Vec2::new(wanted.x.clamp(-SPEED, SPEED), wanted.y.clamp(-SPEED, SPEED));
        let pressed = std::mem::take(&mut body.pressed);
        let x = Travel::new(body.velocity.x, &mut body.remainder.x, 0, pressed);
        let y = Travel::new(body.velocity.y, &mut body.remainder.y, 1, pressed);
        let path = Path::new(Point::new(x.steps, y.steps), [x.speed, y.speed], [x.progress, y.progress], UNIT.into());
        (!path.is_done()).then_some(Trip { slot: slot as u32, path, pressed, leaning: None })
    }

    /// Does what comes before the travel of a mover with more to it than a velocity. False if it will not travel.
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
        if let (Some(speed), grip) = (body.extra().walking, body.extra().grip) {
            let lacking = (speed - body.velocity.x) * (1.0 - grip);
            body.velocity.x = if lacking.abs() < 0.01 { speed } else { speed - lacking };
        }
        follow_route(body);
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

fn follow_route(body: &mut Body) {
    let Some((waypoints, speed)) = &body.kind.route else { return };
    let (at, speed, mut next) = (body.position(), *speed, body.extra().waypoint);
    if waypoints[next] == at {
        next = (next + 1) % waypoints.len();
        body.remainder = Point::ZERO;
    }
    let whole = Vec2::from(waypoints[next] - at);
    let way = whole - Vec2::from(body.remainder) * (1.0 / UNIT as f32);
    if way.length() <= speed {
        (body.velocity, body.remainder) = (whole, Point::ZERO);
    } else {
        body.velocity = way.normalized() * speed;
    }
    body.extra_mut().waypoint = next;
}

/// One axis of a trip. Speed and progress are in [`UNIT`]s, towards where it is going.
struct Travel {
    steps: i32,
    speed: i64,
    progress: i64,
}

impl Travel {
    /// A mover that is pushing against something is flush with it, so its first step is due at
    /// once. That is what has it read the ground in every tick, however weak gravity is.
    #[inline(always)]
    fn new(velocity: f32, remainder: &mut i32, axis: usize, pressed: Sides) -> Self {
        // Adding 1.5 × 2^52 leaves the nearest whole number in the low bits.
        let units = (f64::from(velocity) * f64::from(UNIT) + (3_u64 << 51) as f64).to_bits() as i32;
        let flush = pressed != Sides::NONE && units != 0 && pressed.contains(Side::on_axis(axis, units > 0));
        let start = if flush { (UNIT - 1) * units.signum() } else { *remainder };
        *remainder = if flush { 0 } else { (start + units) % UNIT };
        Self { steps: (start + units) / UNIT, speed: units.abs().into(), progress: (start * units.signum()).into() }
    }
}
