//! How far some rays have come along their [`Path`](super::Path)s, in a form that leaps in vector code.

use super::Ray;
use crate::base::rounding::nearest_small;
use crate::base::{Point, Side, Vec2};

/// The steps that `N` rays have taken along their major axes, on which they are the faster, and their minor ones.
/// Each method is for one lane and has no branches, so a loop over the lanes becomes vector code.
#[derive(Clone, Copy)]
pub(crate) struct Progress<const N: usize> {
    pub major: [i32; N],
    minor: [i32; N],
    /// The next step is a major one unless this is above 0. A major step adds `gain`, and a minor one takes `loss`.
    lead: [i32; N],
    gain: [i32; N],
    loss: [i32; N],
    per_loss: [f32; N],
    /// 1 where the major axis is the vertical one, and else 0.
    is_steep: [i32; N],
    signs: [[i32; N]; 2],
}

impl<const N: usize> Progress<N> {
    /// The longest side of a square that cannot overflow the lead.
    pub const LONGEST_LEAP: i32 = 128;

    pub const UNSTARTED: Self = Self {
        major: [0; N],
        minor: [0; N],
        lead: [0; N],
        gain: [0; N],
        loss: [0; N],
        per_loss: [0.0; N],
        is_steep: [0; N],
        signs: [[0; N]; 2],
    };

    /// Starts a ray in a unit `direction`.
    #[inline(always)]
    pub fn start(&mut self, lane: usize, direction: Vec2) {
        let [across, down] = Ray::speeds(direction);
        let (slower, faster, is_steep) = (across.min(down), across.max(down), i32::from(down > across));
        (self.major[lane], self.minor[lane], self.is_steep[lane]) = (0, 0, is_steep);
        // At a tie the horizontal step goes first.
        (self.lead[lane], self.gain[lane], self.loss[lane]) = (slower - faster + is_steep, 2 * slower, 2 * faster);
        self.per_loss[lane] = 0.5 / faster as f32;
        self.signs[0][lane] = if direction.x > 0.0 { 1 } else { -1 };
        self.signs[1][lane] = if direction.y > 0.0 { 1 } else { -1 };
    }

    #[inline(always)]
    pub fn signs(&self, lane: usize) -> Point {
        Point::new(self.signs[0][lane], self.signs[1][lane])
    }

    /// Turns a pair for the major and the minor axis into one for x and y, or back.
    #[inline(always)]
    pub fn reorder(&self, lane: usize, [first, second]: [i32; 2]) -> [i32; 2] {
        if self.is_steep[lane] == 1 { [second, first] } else { [first, second] }
    }

    #[inline(always)]
    pub fn motion(&self, lane: usize) -> Point {
        let [across, down] = self.reorder(lane, [self.major[lane], self.minor[lane]]);
        Point::new(across.wrapping_mul(self.signs[0][lane]), down.wrapping_mul(self.signs[1][lane]))
    }

    /// Goes on to the first pixel outside a square that has the present one as its near corner. Returns the major and
    /// minor steps that this took. Nothing overflows, and wrapping keeps the checks for that out of a debug build.
    #[inline(always)]
    pub fn leave_square(&mut self, lane: usize, side: i32) -> [i32; 2] {
        let (lead, gain, loss) = (self.lead[lane], self.gain[lane], self.loss[lane]);
        // The minor steps before the last major one are a quotient, rounded up. A float comes within one of it.
        let due = lead.wrapping_add(side.wrapping_sub(1).wrapping_mul(gain)).max(0);
        let guess = nearest_small(due as f32 * self.per_loss[lane]);
        let minor = guess.wrapping_add((due > guess.wrapping_mul(loss)).into());
        // Near a diagonal it may leave by the minor axis, just before that last step.
        let major = side.wrapping_sub((minor == side).into()).max(0);
        self.lead[lane] = lead.wrapping_add(major.wrapping_mul(gain)).wrapping_sub(minor.wrapping_mul(loss));
        self.major[lane] = self.major[lane].wrapping_add(major);
        self.minor[lane] = self.minor[lane].wrapping_add(minor);
        [major, minor]
    }

    /// The way that the last step went, if there has been one.
    pub fn last_side(&self, lane: usize) -> Option<Side> {
        let was_major = self.lead[lane] - self.gain[lane] + self.loss[lane] > 0;
        let axis = usize::from(was_major == (self.is_steep[lane] == 1));
        (self.motion(lane) != Point::ZERO).then(|| Side::on_axis(axis, self.signs[axis][lane] > 0))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::probe::Path;

    proptest! {
        #[test]
        fn leaping_ends_where_stepping_does(
            x in -9..10, y in -9..10, nudge in 0..3_usize,
            sides in prop::collection::vec(0..=Progress::<1>::LONGEST_LEAP, 600),
        ) {
            // Small whole directions have ties, and the others miss them narrowly.
            let direction = Vec2::new(x as f32 + [0.0, 1e-6, 0.37][nudge], y as f32).normalized();
            prop_assume!(direction != Vec2::ZERO);
            let mut path = Path::new((direction * 1e6).round(), Ray::speeds(direction).map(i64::from), [1, 1], 2);
            let (mut progress, mut at, mut last) = (Progress::<1>::UNSTARTED, Point::ZERO, None);
            progress.start(0, direction);
            for side in sides {
                let from = at;
                while (at - from).x.abs().max((at - from).y.abs()) < side {
                    let next = *last.insert(path.next_side());
                    path.take(next);
                    at += next.step();
                }
                progress.leave_square(0, side);
                prop_assert_eq!((progress.motion(0), progress.last_side(0)), (at, last));
            }
        }
    }
}
