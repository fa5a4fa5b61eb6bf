//! From a mover's velocity to the whole steps that it takes in one tick.

use super::UNIT;
use super::journey::Trip;
use crate::base::geometry::Sides;
use crate::base::limits::limited;
use crate::base::rounding::nearest;
use crate::probe::Path;
use crate::world::movers::Body;
use crate::{Point, Side, Vec2};

/// How a mover sets out on its travel. Most go all the way in one leap, and never need a [`Trip`].
#[derive(Clone, Copy)]
pub(super) struct Course {
    pub slot: u32,
    /// The remainder as the tick began.
    start: Point,
    pressed: Sides,
    /// Whether nothing needs to be done along its way if that is clear.
    pub may_leap: bool,
}

impl Course {
    /// Adds gravity to a mover's velocity, and that to its remainder. The whole steps in that are its travel.
    ///
    /// A mover that is pushing against something is flush with it, so its first step that way is due at once.
    /// That is what has it read the ground in every tick, however weak gravity is.
    pub fn new(body: &mut Body, gravity: Vec2) -> Self {
        let pressed = std::mem::take(&mut body.pressed);
        body.velocity = limited(body.velocity + body.gravity(gravity));
        let along = |axis, speed, remainder: &mut i32| {
            let units = units(speed);
            let is_flush = units != 0 && pressed.contains(Side::on_axis(axis, units > 0));
            let start = if is_flush { (UNIT - 1) * units.signum() } else { *remainder };
            let (steps, rest) = advance(speed, start);
            *remainder = if is_flush { 0 } else { rest };
            (steps, start)
        };
        let (across, x) = along(0, body.velocity.x, &mut body.remainder.x);
        let (down, y) = along(1, body.velocity.y, &mut body.remainder.y);
        body.set_travel(Point::new(across, down));
        Self {
            slot: body.id.slot() as u32,
            start: Point::new(x, y),
            pressed,
            may_leap: body.is_loose() && !body.kind.watch,
        }
    }

    /// The course of a mover that has nothing to do but go on.
    #[inline(always)]
    pub fn adrift(slot: u32, start: Point) -> Self {
        Self { slot, start, pressed: Sides::NONE, may_leap: true }
    }

    #[inline(always)]
    pub fn trip(&self, body: &Body) -> Trip {
        let (x, y) = (i64::from(units(body.velocity.x)), i64::from(units(body.velocity.y)));
        let progress = [i64::from(self.start.x) * x.signum(), i64::from(self.start.y) * y.signum()];
        let path = Path::new(body.travel(), [x.abs(), y.abs()], progress, UNIT.into());
        Trip { slot: self.slot, path, pressed: self.pressed, leaning: None }
    }
}

/// A speed in [`UNIT`]s.
#[inline(always)]
fn units(speed: f32) -> i32 {
    nearest(f64::from(speed) * f64::from(UNIT))
}

/// The whole steps that a tick at `speed` makes from the remainder `start`, and the remainder after them.
#[inline(always)]
pub(super) fn advance(speed: f32, start: i32) -> (i32, i32) {
    let total = start + units(speed);
    (total / UNIT, total % UNIT)
}
