//! Walking: up steps and slopes, down them, off those that are too steep, and past corners.

use super::Stepper;
use super::normals::NormalCache;
use super::strips::{Found, StripReader};
use crate::base::simd::Simd;
use crate::base::{Point, Side, Vec2};
use crate::world::movers::kind::Walk;
use crate::world::response::Response;

/// How far along the ground it looks for the top of a low step.
const LOOK_AHEAD: i32 = 8;
/// The widest corner that a player is eased past, in pixels.
const CORNER: i32 = 2;

impl<S: Simd> StripReader<'_, S> {
    /// How far it must go up before it can step to `side`, if that is no more than `most`. What it pushes is no step.
    fn rise(&mut self, mut at: Point, side: Side, most: i32) -> Option<i32> {
        for rise in 0..=most {
            if !self.read(at, side).iter().any(|found| found.response.blocks() && !self.is_pushed(found)) {
                return Some(rise);
            } else if self.is_blocked(at, Side::Up) {
                break;
            }
            at.y -= 1;
        }
        None
    }

    /// The way downhill, if all the ground under it is too steep to stand on.
    fn steep_way_down(&mut self, cache: &mut NormalCache, at: Point) -> Option<Side> {
        let mut way = None;
        for found in self.read(at, Side::Down).iter().filter(|found| found.response.blocks()) {
            let normal = self.normal(cache, at, Side::Down, found.with);
            if -normal.y >= self.body.kind.traits.steepest_footing || !found.response.only_deflects() {
                return None;
            }
            way = Some(Side::on_axis(0, normal.x > 0.0));
        }
        way
    }

    /// As [`Self::steep_way_down`], unless gentle ground is no more than `reach` higher up. Then it is on a low step.
    fn slipping_way(&mut self, cache: &mut NormalCache, mut at: Point, mut reach: i32) -> Option<Side> {
        let downhill = self.steep_way_down(cache, at)?;
        for _ in 0..LOOK_AHEAD {
            let Some(rise) = self.rise(at, downhill.opposite(), reach) else { break };
            (at, reach) = (at - downhill.step() - Point::new(0, rise), reach - rise);
            self.steep_way_down(cache, at)?;
        }
        Some(downhill)
    }

    /// How far it goes up before a step to `side`, if it can stand where that takes it.
    pub fn climb(&mut self, cache: &mut NormalCache, walk: Walk, from: Point, side: Side) -> Option<i32> {
        let rise = self.rise(from, side, walk.step_up.into())?;
        let to = from + side.step() - Point::new(0, rise);
        (rise == 0 || self.slipping_way(cache, to, i32::from(walk.step_up) - rise).is_none()).then_some(rise)
    }

    /// The way that it slips, if it is on the brink of a stair of a slope that is too steep.
    fn slip(&mut self, cache: &mut NormalCache, walk: Walk, at: Point) -> Option<Side> {
        let mut is_brink = |side: Side| !self.is_blocked(at + side.step(), Side::Down) && !self.is_blocked(at, side);
        let (left, right) = (is_brink(Side::Left), is_brink(Side::Right));
        if !left && !right {
            return None;
        }
        self.slipping_way(cache, at, walk.step_up.into()).filter(|&way| if way == Side::Left { left } else { right })
    }

    /// Whether it is on ground that it can jump from.
    pub fn has_footing(&mut self, cache: &mut NormalCache, walk: Walk, at: Point) -> bool {
        self.is_blocked(at, Side::Down) && self.slip(cache, walk, at).is_none()
    }
}

impl<S: Simd> Stepper<'_, S> {
    /// Takes whatever steps a walker needs before one to `side`.
    #[inline(never)]
    pub(super) fn prepare_stride(&mut self, walk: Walk, side: Side) {
        if side.is_horizontal() && self.travel.velocity.y >= 0.0 {
            for _ in 0..self.reader.climb(&mut self.log.normals, walk, self.at, side).unwrap_or(0) {
                self.shift(Side::Up);
            }
        } else if side == Side::Down
            && self.reader.is_blocked(self.at, side)
            && let Some(downhill) = self.reader.slip(&mut self.log.normals, walk, self.at)
        {
            self.shift(downhill);
            self.turn.leaning = None;
        }
    }

    /// Follows the ground down after a step along it, unless it is too far down.
    pub(super) fn keep_to_ground(&mut self, walk: Walk) {
        let at = self.at;
        let drop =
            (0..=walk.snap_down.into()).find(|&drop| self.reader.is_blocked(at + Point::new(0, drop), Side::Down));
        for _ in 0..drop.unwrap_or(0) {
            self.shift(Side::Down);
        }
    }

    /// Whether a contact on `side` that `stays` is the ground under one that walks.
    #[inline(always)]
    pub(super) fn footing(&self, side: Side, stays: bool) -> bool {
        stays && side == Side::Down && (self.body.kind.walk.is_some() || self.body.extra().controls.walking.is_some())
    }

    /// Moves a walker's head, or a player that is seen from above, past a corner that it only clips.
    #[inline(never)]
    pub(super) fn ease_past_corner(&mut self, side: Side, found: &[Found]) -> bool {
        let (at, velocity, walks) = (self.at, self.travel.velocity, self.body.kind.walk.is_some());
        let is_wall = |found: &Found| {
            !found.response.blocks() || found.response == Response::Slide && found.with.mover().is_none()
        };
        let is_head_on = if walks { side == Side::Up } else { !velocity.is_slanted() && self.gravity() == Vec2::ZERO };
        if !is_head_on || velocity.towards(side) <= 0.0 || !found.iter().all(is_wall) {
            return false;
        }
        let ways = (1..=CORNER).flat_map(|distance| side.across().map(|way| (distance, way)));
        let reader = &mut self.reader;
        let way_past = ways.filter(|&(_, way)| velocity.towards(way) >= 0.0).find(|&(distance, way)| {
            // Behind the stair of a slanted wall comes another. Behind a corner the way is open.
            let beside = at + way.step() * distance;
            (0..distance).all(|step| !reader.is_blocked(at + way.step() * step, way))
                && (0..=CORNER).all(|step| !reader.is_blocked(beside + side.step() * step, side))
        });
        let Some((distance, way)) = way_past else { return false };
        let first = found.iter().find(|found| found.response.blocks());
        let normal = first.map_or(Vec2::ZERO, |found| self.reader.normal(&mut self.log.normals, at, side, found.with));
        // A wall at a shallow angle is slid along.
        (walks || -normal.towards(side) > 0.9) && (0..distance).all(|_| self.shift(way))
    }
}
