//! Rays. A ray is a one-pixel mover, so whatever stops a mover stops a ray.

use super::sweep::{Front, Hit, Seen, Terrain, follow};
use super::{Path, estimate_normal};
use crate::base::rounding::nearest_small;
use crate::base::simd::Simd;
use crate::base::{Point, Rect, Side, Vec2, limits};
use crate::color::Color;

/// A line of sight from the centre of a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ray {
    /// The pixel that it starts in.
    pub from: Point,
    /// Which way it goes, at any length. Without a direction it sees only its first pixel.
    pub direction: Vec2,
    /// How far it sees, in pixels.
    pub reach: f32,
}

/// The nearest thing on a ray. `T` says what it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RayHit<T> {
    /// What was hit.
    pub with: T,
    /// The pixel.
    pub at: Point,
    /// Its colour.
    pub color: Color,
    /// From the centre of the ray's first pixel to the centre of this one.
    pub distance: f32,
    /// The unit vector out of the surface. For a ray that starts inside, it points back along the ray.
    /// A probe that is `without_normals` gives the way back along the last step.
    pub normal: Vec2,
}

impl Ray {
    /// A ray without a limit to its reach.
    pub fn new(from: impl Into<Point>, direction: impl Into<Vec2>) -> Self {
        Self { from: from.into(), direction: direction.into(), reach: f32::INFINITY }
    }

    /// The same ray, seeing only `reach` pixels far.
    pub fn reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }

    /// `count` rays spread evenly over an angle, clockwise, with this one in the middle.
    /// Over a full turn the last does not repeat the first.
    pub fn fan(self, count: usize, degrees: f32) -> impl Iterator<Item = Self> {
        let gaps = if degrees.abs() >= 360.0 { count } else { count.saturating_sub(1).max(1) };
        (0..count).map(move |index| {
            let turn = (index as f32 - (count - 1) as f32 / 2.0) * degrees / gaps as f32;
            Self { direction: self.direction.rotated(turn), ..self }
        })
    }

    /// The normal of the surface that it hit, whose pixels are those that are `solid`.
    #[inline(always)]
    pub(crate) fn normal_at<T>(self, hit: Hit<T>, solid: impl Fn(Point) -> bool) -> Vec2 {
        let normal = estimate_normal(
            hit.at - hit.side.step(),
            hit.side,
            #[inline(always)]
            |at, side| solid(at + side.step()),
        );
        if normal.dot(self.direction) < 0.0 { normal } else { hit.side.opposite().into() }
    }

    /// The nearest hit. `normal` gives the normal for one that took at least a step.
    #[inline(always)]
    pub(crate) fn trace<S: Simd, T: Terrain>(
        self,
        simd: S,
        terrain: &mut T,
        normal: impl Fn(&T, Hit<T::Thing>) -> Vec2,
    ) -> Option<RayHit<T::Thing>> {
        let (from, direction) = (self.from.clamped(), self.direction.normalized());
        let side = Side::of(direction).last().unwrap_or(Side::Up);
        if terrain.survey(simd, Rect::pixel(from))
            && let Some(Seen { with, at, color }) = terrain.read_pixel(from, Rect::pixel(from), side)
        {
            return (self.reach >= 0.0).then_some(RayHit { with, at, color, distance: 0.0, normal: -direction });
        }
        // One pixel more than the reach, so that the last steps still come in the line's own order.
        let steps = (direction * (self.reach.clamp(0.0, limits::COORDINATE as f32) + 1.0)).round();
        let hit =
            follow(simd, terrain, Tip, from, Path::new(steps, Self::speeds(direction).map(i64::from), [1, 1], 2)).hit?;
        self.within_reach(hit, |hit| normal(terrain, hit))
    }

    /// The speeds along the two axes that set the order of the steps, for a unit `direction`.
    #[inline(always)]
    pub(super) fn speeds(direction: Vec2) -> [i32; 2] {
        const PRECISION: f32 = (1 << 22) as f32;
        [nearest_small(direction.x.abs() * PRECISION).max(1), nearest_small(direction.y.abs() * PRECISION).max(1)]
    }

    #[inline(always)]
    pub(crate) fn distance(motion: Point) -> f32 {
        let [x, y] = [f64::from(motion.x), f64::from(motion.y)];
        (x * x + y * y).sqrt() as f32
    }

    /// The same ray, turned as far as the unit vector `turn` is from +x.
    #[inline(always)]
    pub(crate) fn turned(self, turn: Vec2) -> Self {
        Self { direction: self.direction * turn.x + self.direction.perpendicular() * turn.y, ..self }
    }

    #[inline(always)]
    pub(crate) fn within_reach<T: Copy>(self, hit: Hit<T>, normal: impl FnOnce(Hit<T>) -> Vec2) -> Option<RayHit<T>> {
        let distance = Self::distance(hit.at - self.from.clamped());
        (distance <= self.reach).then(|| RayHit {
            with: hit.with,
            at: hit.at,
            color: hit.color,
            distance,
            normal: normal(hit),
        })
    }
}

#[derive(Clone, Copy)]
struct Tip;

impl Front for Tip {
    #[inline(always)]
    fn bounds(self) -> Rect {
        Rect::pixel(Point::ZERO)
    }

    #[inline(always)]
    fn read<S: Simd, T: Terrain>(self, _: S, terrain: &T, at: Point, side: Side) -> Option<Seen<T::Thing>> {
        terrain.read_pixel(at + side.step(), Rect::pixel(at + side.step()), side)
    }

    fn first_beyond(self, _: Rect, at: Point, side: Side) -> Point {
        at + side.step()
    }
}
