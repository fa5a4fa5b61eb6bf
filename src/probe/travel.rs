//! From a velocity to the whole steps of one tick.
//!
//! A mover is at a whole pixel, and keeps the rest of its position as a lead over that pixel. A step is due
//! when the lead is a whole pixel. On a slope the true line runs through the stairs, so a step may be taken
//! early or late, and the lead makes up for it afterwards.

use super::Path;
use crate::base::rounding::nearest;
use crate::base::{Point, Side, Vec2};

/// The parts of a pixel that a lead is counted in. Tenths, thirds and sixty-fourths are whole
/// numbers of them, so ten ticks at 0.1 make exactly one step.
pub(crate) const UNIT: i32 = 120_000;
/// The most lead that is kept from one tick to the next: enough to cross the longest stair.
const MOST_LEAD: i32 = 2 * UNIT - 1;

/// The motion that is left in a tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Travel {
    /// From the mover's pixel to where it will be at the end of the tick if nothing blocks it, in [`UNIT`]s.
    pub lead: Point,
    pub velocity: Vec2,
}

/// A distance in [`UNIT`]s.
#[inline(always)]
pub(crate) fn units(pixels: Vec2) -> Point {
    let [x, y] = [pixels.x, pixels.y].map(|part| nearest(f64::from(part) * f64::from(UNIT)));
    Point::new(x, y)
}

/// The steps that are due along one axis. None is ever taken against the velocity.
#[inline(always)]
pub(crate) fn steps_due(lead: i32, speed: f32) -> i32 {
    let steps = lead / UNIT;
    std::hint::select_unpredictable(steps as f32 * speed > 0.0, steps, 0)
}

impl Travel {
    #[inline(always)]
    pub fn steps(self) -> Point {
        Point::new(steps_due(self.lead.x, self.velocity.x), steps_due(self.lead.y, self.velocity.y))
    }

    #[inline(always)]
    pub fn is_due(self, side: Side) -> bool {
        self.lead.towards(side) >= UNIT && self.velocity.towards(side) > 0.0
    }

    /// The `steps` that are due, in their order.
    #[inline(always)]
    pub fn path_of(self, steps: Point) -> Path {
        let speed = units(Vec2::new(self.velocity.x.abs(), self.velocity.y.abs()));
        // The lead is a whole tick ahead of the mover along both axes, which changes no step's place in the order.
        let progress = [self.lead.x, self.lead.y].map(|lead| lead.unsigned_abs().into());
        Path::new(steps, [speed.x, speed.y].map(|speed| speed.max(1).into()), progress, UNIT.into())
    }

    /// Takes note of steps that have been made, whether or not they were due.
    #[inline(always)]
    pub fn advance(&mut self, steps: Point) {
        self.lead -= steps * UNIT;
    }

    /// The share of the tick that is left when the next step to `side` is due.
    #[inline(always)]
    pub fn time_left(self, side: Side) -> f32 {
        (self.lead.towards(side) - UNIT) as f32 / (self.velocity.towards(side) * UNIT as f32)
    }

    /// Goes on at another velocity for the share of the tick that is left.
    #[inline(always)]
    pub fn redirect(&mut self, velocity: Vec2, time_left: f32) {
        self.lead = self.lead - units(self.velocity * time_left) + units(velocity * time_left);
        self.velocity = velocity;
    }

    /// The way round a stair that blocks a step to `side`, if the surface with this `normal` runs more
    /// along that step than across it. A steeper stair is passed by waiting for the steps along it.
    #[inline]
    pub fn sidestep(side: Side, normal: Vec2) -> Option<Side> {
        side.across().into_iter().find(|&across| normal.towards(across) >= -normal.towards(side))
    }

    /// Whether ending the tick now would lose none of it.
    #[inline(always)]
    pub fn can_wait(self) -> bool {
        self.lead.x.abs().max(self.lead.y.abs()) <= MOST_LEAD
    }

    /// Ends the tick. Returns the travel that was blocked for so long that it is lost, in pixels.
    #[inline(always)]
    pub fn finish(&mut self) -> Vec2 {
        let kept = Point::new(self.lead.x.clamp(-MOST_LEAD, MOST_LEAD), self.lead.y.clamp(-MOST_LEAD, MOST_LEAD));
        Vec2::from(std::mem::replace(&mut self.lead, kept) - kept) * (1.0 / UNIT as f32)
    }

    /// Takes on a velocity from outside. The lead that pressing on a wall built up does not delay leaving it.
    pub fn restart(&mut self, velocity: Vec2) {
        let released =
            |lead: i32, speed: f32| if lead.abs() >= UNIT - 2 && lead as f32 * speed < 0.0 { 0 } else { lead };
        self.lead = Point::new(released(self.lead.x, velocity.x), released(self.lead.y, velocity.y));
        self.velocity = velocity;
    }
}
