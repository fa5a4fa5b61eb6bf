//! How far a ray has come along its [`Path`](super::Path), in a form that can leap without dividing.

use super::Ray;
use crate::base::{Point, Side, Vec2};

/// Adding this to a number under 2⁵¹ leaves the nearest whole number in the low bits.
const ROUNDER: f64 = (3_u64 << 51) as f64;

/// The steps that a ray has taken. Step `n` along an axis is due at the time `(n - ½) / speed`, and at a tie the
/// horizontal one goes first.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    pub steps: [i64; 2],
    signs: Point,
    /// The steps along an axis that come before step `n` along the other are `slope * n + offset`, rounded. That is
    /// exact: the sum is never nearer to a half than 2⁻⁴¹ of itself, and its error is a thousand times smaller.
    slopes: [f64; 2],
    offsets: [f64; 2],
}

impl Progress {
    /// A ray at its start, and its direction with length 1.
    #[inline(always)]
    pub fn new(ray: Ray) -> (Self, Vec2) {
        let direction = ray.direction.normalized();
        let [across, down] = Ray::speeds(direction).map(|speed| speed as f64);
        let scale = 1.0 / (across * down);
        let [per_down, per_across] = [across * scale, down * scale];
        let progress = Self {
            steps: [0; 2],
            signs: Point::new(if direction.x > 0.0 { 1 } else { -1 }, if direction.y > 0.0 { 1 } else { -1 }),
            slopes: [across * per_down, down * per_across],
            offsets: [(0.25 - 0.5 * across) * per_down, (-0.25 - 0.5 * down) * per_across],
        };
        (progress, direction)
    }

    #[inline(always)]
    pub fn signs(&self) -> Point {
        self.signs
    }

    #[inline(always)]
    pub fn motion(&self) -> Point {
        Point::new(self.steps[0] as i32 * self.signs.x, self.steps[1] as i32 * self.signs.y)
    }

    /// How many steps along `axis` come before step `n` along the other.
    #[inline(always)]
    fn steps_before(&self, axis: usize, n: i64) -> i64 {
        let rounded = n as f64 * self.slopes[axis] + self.offsets[axis] + ROUNDER;
        rounded.to_bits().wrapping_sub(ROUNDER.to_bits()) as i64
    }

    /// Goes on to the first pixel outside a square that has the present one as its near corner.
    #[inline(always)]
    pub fn leave_square(&mut self, side: i64) {
        let [across, down] = self.steps.map(|steps| steps + side);
        let next = [across.min(self.steps_before(0, down)), down.min(self.steps_before(1, across))];
        self.steps = [next[0].max(self.steps[0]), next[1].max(self.steps[1])];
    }

    /// The way that the last step went, if there has been one.
    pub fn last_side(&self) -> Option<Side> {
        let [across, down] = self.steps;
        let is_horizontal = across > 0 && self.steps_before(1, across) >= down;
        let side = if is_horizontal { Side::on_axis(0, self.signs.x > 0) } else { Side::on_axis(1, self.signs.y > 0) };
        (self.steps != [0; 2]).then_some(side)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::probe::Path;

    proptest! {
        #[test]
        fn leaping_ends_where_stepping_does(x in -9..10, y in -9..10, nudge in 0..3, sides in prop::collection::vec(0..129_i64, 600)) {
            // Small whole directions have ties, and the others miss them narrowly.
            let ray = Ray::new((0, 0), (x as f32 + [0.0, 1e-6, 0.37][nudge as usize], y as f32));
            prop_assume!(ray.direction != Vec2::ZERO);
            let (mut progress, direction) = Progress::new(ray);
            let (mut path, mut at) = (Path::new((direction * 1e6).round(), Ray::speeds(direction), [1, 1], 2), Point::ZERO);
            let mut last = None;
            for side in sides {
                let from = at;
                while i64::from((at - from).x.abs().max((at - from).y.abs())) < side {
                    let next = *last.insert(path.next_side());
                    path.take(next);
                    at += next.step();
                }
                progress.leave_square(side);
                prop_assert_eq!((progress.motion(), progress.last_side()), (at, last));
            }
        }
    }
}
