//! Flipping, scaling and turning, by nearest pixel.

use super::{Mask, Silhouette, Sprite, Stencil};
use crate::base::error::ensure;
use crate::base::{Point, Rect, Result, Size, Vec2, limits};

/// How a sprite or silhouette is flipped, then scaled, then turned, all about the middle of its box.
/// Flips and quarter turns move every pixel exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pose {
    /// Whether left and right are swapped.
    pub flip_x: bool,
    /// Whether top and bottom are swapped.
    pub flip_y: bool,
    /// The factor by which it grows.
    pub scale: f32,
    /// The clockwise turn.
    pub degrees: f32,
}

impl Default for Pose {
    fn default() -> Self {
        Self::UPRIGHT
    }
}

impl Pose {
    /// As it was drawn.
    pub const UPRIGHT: Self = Self { flip_x: false, flip_y: false, scale: 1.0, degrees: 0.0 };

    /// Only a clockwise turn.
    pub fn turned(degrees: f32) -> Self {
        Self { degrees, ..Self::UPRIGHT }
    }

    /// What it makes of a box of `size`: the new box, measured from the old one's top left, and for
    /// each pixel of the new box the pixel of the old one that it shows.
    pub(crate) fn mapping(self, size: Size) -> Result<(Rect, impl Fn(Point) -> Point)> {
        ensure!(self.degrees.is_finite(), "an angle must be a finite number, not {}", self.degrees);
        ensure!(self.scale > 0.0 && self.scale.is_finite(), "a scale must be above 0, not {}", self.scale);
        let Vec2 { x: cos, y: sin } = Vec2::from_degrees(self.degrees);
        let [cos, sin, scale] = [cos, sin, self.scale].map(f64::from);
        let [width, height] = [size.width, size.height].map(f64::from);
        let side = |along: f64, across: f64| ((along * cos.abs() + across * sin.abs()) * scale).round().max(1.0);
        let (new_width, new_height) = (side(width, height), side(height, width));
        let new_size = Size::new(new_width as i32, new_height as i32);
        limits::check_silhouette(new_size)?;

        let [across, down] = [self.flip_x, self.flip_y].map(|flip| if flip { -1.0 / scale } else { 1.0 / scale });
        let axis = |per_x: f64, per_y: f64, side: f64| {
            // In 2^32ths of a pixel. The nudge is more than rounding can lose, so that a tie always goes one way.
            let fixed = |value: f64| (value * (1_u64 << 32) as f64) as i64;
            let first =
                fixed(per_x * (1.0 - new_width) / 2.0 + per_y * (1.0 - new_height) / 2.0 + side / 2.0) + (1 << 16);
            let (per_x, per_y) = (fixed(per_x), fixed(per_y));
            move |at: Point| ((first + per_x * i64::from(at.x) + per_y * i64::from(at.y)) >> 32) as i32
        };
        let (x, y) = (axis(cos * across, sin * across, width), axis(-sin * down, cos * down, height));
        let source = move |at| Point::new(x(at), y(at));
        let corner = ((size.width - new_size.width) / 2, (size.height - new_size.height) / 2);
        Ok((Rect::new(corner, new_size), source))
    }
}

impl Sprite {
    /// The picture in another pose, just large enough to hold it.
    pub fn posed(&self, pose: Pose) -> Result<Self> {
        let (area, source) = pose.mapping(self.size())?;
        Self::from_fn(area.size(), |at| self.pixel(source(at)))
    }
}

impl Silhouette {
    /// The silhouette in another pose, with its middle where it was.
    pub fn posed(&self, pose: Pose) -> Result<Self> {
        let (area, source) = pose.mapping(self.stencil.size)?;
        let body = Mask::from_fn(area.size().into(), |at| self.stencil.body.contains(source(at)));
        let position = (self.position + area.position()).clamped();
        Ok(Self { stencil: Stencil::new(body.trimmed(Point::ZERO), area.size()), position })
    }
}
