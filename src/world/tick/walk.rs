//! Walking: up steps and slopes, down them, and off those that are too steep. It is all done by reading strips.

use super::journey::{Journey, Motive, Step};
use super::sight::Sight;
use crate::base::simd::{Simd, with_simd};
use crate::{Point, Side, Vec2, Walk, World};

/// How far beyond a rise the ground is followed, to tell a step from a slope.
const LOOK_AHEAD: i32 = 16;

impl<S: Simd> Sight<'_, S> {
    /// How far it must go up before it can step to `side`, if that is within a step up.
    fn rise(&mut self, walk: Walk, mut at: Point, side: Side) -> Option<i32> {
        for rise in 0..=walk.step_up.into() {
            if !self.is_blocked(at, side) {
                return Some(rise);
            } else if self.is_blocked(at, Side::Up) {
                break;
            }
            at.y -= 1;
        }
        None
    }

    /// [`Self::rise`], unless the ground beyond the rise stays steeper than it can walk.
    fn climb(&mut self, walk: Walk, from: Point, side: Side) -> Option<i32> {
        let first = self.rise(walk, from, side)?;
        if first == 0 {
            return Some(0);
        }
        let limit = Vec2::from_degrees(walk.max_slope);
        let is_within = |height: i32, run: i32| height as f32 * limit.x <= run as f32 * limit.y + 1e-4;
        // Pixels give a height only to within one. So the ground is followed until it is gentle
        // beyond doubt, and has the benefit of the doubt if it is still undecided at the end.
        let (mut at, mut height) = (from + side.step() - Point::new(0, first), 0);
        let mut plausible = is_within(first, 1);
        for run in 1..=LOOK_AHEAD {
            let Some(rise) = self.rise(walk, at, side) else { break };
            (at, height) = (at + side.step() - Point::new(0, rise), height + rise);
            plausible = is_within(height, run) || run == LOOK_AHEAD && is_within(height - 1, run);
            if is_within(height + 1, run) {
                break;
            }
        }
        plausible.then_some(first)
    }

    /// The way that it slips, if it is on a slope that it could not climb.
    fn slip(&mut self, walk: Walk, at: Point) -> Option<Side> {
        let ground = self.read(at, Side::Down);
        let mut blockers = ground.iter().filter(|seen| seen.response.blocks()).peekable();
        if blockers.peek().is_none() || !blockers.all(|seen| seen.response.only_deflects()) {
            return None;
        }
        [Side::Left, Side::Right].into_iter().find(|&side| {
            !self.is_blocked(at + side.step(), Side::Down)
                && !self.is_blocked(at, side)
                && self.climb(walk, at, side.opposite()).is_none()
        })
    }
}

impl<S: Simd> Journey<'_, S> {
    /// A walker's step, with whatever steps it needs first.
    pub fn stride(&mut self, walk: Walk, side: Side, motive: Motive) -> Step {
        if side.is_horizontal() && self.sight.body.velocity.y >= 0.0 {
            for _ in 0..self.sight.climb(walk, self.at, side).unwrap_or(0) {
                self.step(Side::Up, Motive::Follow);
            }
        } else if side == Side::Down
            && let Some(downhill) = self.sight.slip(walk, self.at)
        {
            self.step(downhill, Motive::Follow);
        }
        self.step(side, motive)
    }

    /// Follows the ground down after a step along it. If it is too far down, the fall begins.
    pub fn keep_to_ground(&mut self, walk: Walk) -> Step {
        let at = self.at;
        let drop =
            (0..=walk.snap_down.into()).find(|&drop| self.sight.is_blocked(at + Point::new(0, drop), Side::Down));
        for _ in 0..drop.unwrap_or(0) {
            self.step(Side::Down, Motive::Follow);
        }
        self.stride(walk, Side::Down, Motive::Follow)
    }
}

impl World {
    pub(in crate::world) fn jump(&mut self, slot: usize) -> bool {
        let (stage, body) = (self.stage(), &self.movers.bodies[slot]);
        let Some(walk) = body.kind.walk.filter(|_| body.is_present() && body.velocity.y >= 0.0) else { return false };
        let has_footing = with_simd!(self.scenery.canvas.instructions, simd => {
            let mut sight = Sight::new(simd, &stage, self.movers.grid.lookup(), body);
            sight.is_blocked(body.position(), Side::Down) && sight.slip(walk, body.position()).is_none()
        });
        if has_footing {
            self.movers.bodies[slot].velocity.y = -walk.jump;
            self.movers.wake(slot);
        }
        has_footing
    }
}
