//! Setting the courses of the movers that do nothing but go on, many at once.
//!
//! In a crowd that is nearly all of them. Their numbers are copied side by side, so that the loops
//! over those become vector code. Each gets just what [`Course::new`] would give it.

use super::Scratch;
use super::course::{Course, advance};
use super::plan::band_for;
use crate::base::geometry::Sides;
use crate::base::limits::limited_speed;
use crate::world::movers::{Body, State};
use crate::{Point, Vec2};

const AT_ONCE: usize = 64;

/// A number for each axis of each mover.
type Pairs<T> = [[T; 2]; AT_ONCE];

#[derive(bytemuck::Zeroable)]
pub(super) struct Drifters {
    count: usize,
    slots: [u32; AT_ONCE],
    tops: [i32; AT_ONCE],
    velocities: Pairs<f32>,
    starts: Pairs<i32>,
    steps: Pairs<i32>,
    remainders: Pairs<i32>,
    bands: [u32; AT_ONCE],
}

/// Whether all that a mover has to do in this tick is to go on, if nothing is in its way.
#[inline(always)]
pub(super) fn drifts(body: &Body) -> bool {
    body.kind.drifts
        && body.form.is_small
        && body.is_loose()
        && body.extra.as_ref().is_none_or(|extra| !extra.restless && extra.walking.is_none())
        && body.state == State::Moving
        && body.pressed == Sides::NONE
        && body.velocity != Vec2::ZERO
}

impl Drifters {
    pub fn new() -> Self {
        bytemuck::Zeroable::zeroed()
    }

    /// Files a course for each of `slots` in turn, and returns the first that does not drift.
    #[inline(always)]
    pub fn plan(
        &mut self,
        mut slots: impl Iterator<Item = usize>,
        bodies: &mut [Body],
        gravity: Vec2,
        scratch: &mut Scratch,
    ) -> Option<usize> {
        loop {
            let exception = self.gather(&mut slots, bodies, gravity);
            self.advance(scratch.bands.len() - 1);
            self.file(bodies, scratch);
            if self.count < AT_ONCE {
                return exception;
            }
        }
    }

    #[inline(always)]
    fn gather(&mut self, slots: &mut impl Iterator<Item = usize>, bodies: &[Body], gravity: Vec2) -> Option<usize> {
        for index in 0..AT_ONCE {
            let next = slots.next();
            let Some(slot) = next.filter(|&slot| drifts(&bodies[slot])) else {
                self.count = index;
                return next;
            };
            let body = &bodies[slot];
            let velocity = body.velocity + body.gravity(gravity);
            (self.slots[index], self.tops[index]) = (slot as u32, body.pixel_bounds().top);
            (self.velocities[index], self.starts[index]) =
                ([velocity.x, velocity.y], [body.remainder.x, body.remainder.y]);
        }
        self.count = AT_ONCE;
        None
    }

    #[inline(always)]
    fn advance(&mut self, idle: usize) {
        let count = self.count.min(AT_ONCE);
        let (speeds, starts) = (self.velocities.as_flattened_mut(), self.starts.as_flattened());
        let (steps, remainders) = (self.steps.as_flattened_mut(), self.remainders.as_flattened_mut());
        for index in 0..2 * count {
            speeds[index] = limited_speed(speeds[index]);
            (steps[index], remainders[index]) = advance(speeds[index], starts[index]);
        }
        for index in 0..count {
            let [across, down] = self.steps[index];
            self.bands[index] = band_for(self.tops[index], Point::new(across, down), idle);
        }
    }

    #[inline(always)]
    fn file(&self, bodies: &mut [Body], scratch: &mut Scratch) {
        let (bands, serial) = (&mut scratch.bands[..], &mut scratch.serial);
        let point = |[x, y]: [i32; 2]| Point::new(x, y);
        for index in 0..self.count.min(AT_ONCE) {
            let (slot, [across, down]) = (self.slots[index], self.velocities[index]);
            let body = &mut bodies[slot as usize];
            (body.velocity, body.remainder) = (Vec2::new(across, down), point(self.remainders[index]));
            body.set_travel(point(self.steps[index]));

            let course = Course::adrift(slot, point(self.starts[index]));
            match bands.get_mut(self.bands[index] as usize) {
                Some(band) => band.courses.push(course),
                None => serial.push(course.trip(body)),
            }
        }
    }
}
