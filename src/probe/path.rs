//! The stepper: the order in which a move takes its one-pixel, one-axis steps.
//!
//! Sweeps, rays and movers all follow it. No step is diagonal, so nothing slips between two pixels
//! that touch only at a corner.

use std::hint::select_unpredictable;

use crate::base::{Point, Side};

/// The steps that a move has left. Each is taken when the line of travel crosses into its pixel;
/// at a tie the horizontal one goes first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Path {
    sides: [Side; 2],
    left: [i32; 2],
    /// When the next horizontal step is due less when the next vertical one is, in units that make both whole.
    lead: i64,
    /// The time between two steps along each axis, in the same units.
    interval: [i64; 2],
}

impl Path {
    /// A move of `steps`. Speeds, and the progress already made towards the first steps, are in
    /// any one unit of which `pixel` make a pixel.
    #[inline]
    pub fn new(steps: Point, speed: [i64; 2], progress: [i64; 2], pixel: i64) -> Self {
        Self {
            sides: [Side::on_axis(0, steps.x > 0), Side::on_axis(1, steps.y > 0)],
            left: [steps.x.abs(), steps.y.abs()],
            lead: (pixel - progress[0]) * speed[1] - (pixel - progress[1]) * speed[0],
            interval: [pixel * speed[1], pixel * speed[0]],
        }
    }

    /// From the centre of one pixel to the centre of the one `motion` away.
    #[inline]
    pub fn straight(motion: Point) -> Self {
        Self::new(motion, [motion.x.abs().into(), motion.y.abs().into()], [1, 1], 2)
    }

    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.left == [0, 0]
    }

    /// How many steps are left.
    #[inline(always)]
    pub fn length(&self) -> i32 {
        self.left[0] + self.left[1]
    }

    /// The motion that is left.
    #[inline(always)]
    pub fn remaining(&self) -> Point {
        Point::new(self.left[0] * self.sides[0].sign(), self.left[1] * self.sides[1].sign())
    }

    /// The side of the next step. There must be one.
    #[inline(always)]
    pub fn next_side(&self) -> Side {
        // The sign bits say whether a step across is left, whether none down is, and whether the one across is due first.
        // As comparisons they would become two branches that cannot be predicted.
        let signs = -i64::from(self.left[0]) & ((i64::from(self.left[1]) - 1) | (self.lead - 1));
        select_unpredictable(signs < 0, self.sides[0], self.sides[1])
    }

    #[inline(always)]
    pub fn take(&mut self, side: Side) {
        let down = side.axis() as i32;
        self.left = [self.left[0] - (1 - down), self.left[1] - down];
        self.lead += select_unpredictable(side.is_horizontal(), self.interval[0], -self.interval[1]);
    }

    /// Gives up the steps left along the axis of `side`.
    #[inline(always)]
    pub fn abandon(&mut self, side: Side) {
        self.left = select_unpredictable(side.is_horizontal(), [0, self.left[1]], [self.left[0], 0]);
    }

    /// The path as it will be once it has gone `length` along its longer axis, and the motion until then.
    #[inline(always)]
    pub fn after(&self, length: i32) -> (Self, Point) {
        let [across, down] = self.left;
        let steps = if across <= length && down <= length {
            self.left
        } else if across == 0 || down == 0 {
            [across.min(length), down.min(length)]
        } else if across >= down {
            let lead = self.lead + i64::from(length - 1) * self.interval[0];
            [length, ((lead + self.interval[1] - 1) / self.interval[1]).clamp(0, down.into()) as i32]
        } else {
            let lag = i64::from(length - 1) * self.interval[1] - self.lead;
            [(lag.div_euclid(self.interval[0]) + 1).clamp(0, across.into()) as i32, length]
        };
        let lead = self.lead + i64::from(steps[0]) * self.interval[0] - i64::from(steps[1]) * self.interval[1];
        let later = Self { left: [across - steps[0], down - steps[1]], lead, ..*self };
        (later, self.remaining() - later.remaining())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn leaping_ends_where_stepping_does(x in -200..200, y in -200..200, length in 1..80) {
            let mut stepped = Path::straight(Point::new(x, y));
            let (leapt, motion) = stepped.after(length);
            for _ in 0..motion.x.abs() + motion.y.abs() {
                stepped.take(stepped.next_side());
            }
            prop_assert_eq!((stepped.left, stepped.lead), (leapt.left, leapt.lead));
        }
    }
}
