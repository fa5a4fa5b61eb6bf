//! Vectors that need not be whole pixels.

use super::{Point, Side};

/// A place, velocity or direction that need not be whole pixels. Calls that take one also take `(x, y)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Vec2 {
    /// To the right.
    pub x: f32,
    /// Down.
    pub y: f32,
}

impl Vec2 {
    /// No length at all.
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// `x` to the right and `y` down.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// The unit vector `degrees` clockwise from the right. Unlike std's trigonometry it is the
    /// same on every platform, and it is exact at quarter turns.
    pub fn from_degrees(degrees: f32) -> Self {
        let degrees = f64::from(degrees);
        let quarters = (degrees / 90.0).round();
        let (sin, cos) = libm::sincos((degrees - quarters * 90.0).to_radians());
        let (sin, cos) = (sin as f32, cos as f32);
        match quarters.rem_euclid(4.0) as u8 {
            0 => Self::new(cos, sin),
            1 => Self::new(-sin, cos),
            2 => Self::new(-cos, -sin),
            _ => Self::new(sin, -cos),
        }
    }

    /// The dot product.
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// The Euclidean length.
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The same direction with length 1, or zero if there is no direction.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        let (x, y) = (f64::from(self.x), f64::from(self.y));
        let length = (x * x + y * y).sqrt();
        if length.is_normal() { Self::new((x / length) as f32, (y / length) as f32) } else { Self::ZERO }
    }

    /// The square of the length, which needs no root.
    #[inline]
    pub fn length_squared(self) -> f32 {
        self.dot(self)
    }

    /// How far it is to `other`.
    pub fn distance(self, other: Self) -> f32 {
        (other - self).length()
    }

    /// The cross product. It is positive if `other` lies clockwise from this.
    pub fn cross(self, other: Self) -> f32 {
        self.x * other.y - self.y * other.x
    }

    /// Its direction, clockwise from the right, from -180 to 180. It is the same on every platform.
    pub fn degrees(self) -> f32 {
        libm::atan2(self.y.into(), self.x.into()).to_degrees() as f32
    }

    /// Turned a quarter turn clockwise.
    #[inline]
    pub fn perpendicular(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Turned clockwise.
    pub fn rotated(self, degrees: f32) -> Self {
        let turn = Self::from_degrees(degrees);
        Self::new(self.x * turn.x - self.y * turn.y, self.x * turn.y + self.y * turn.x)
    }

    /// The point that is this `share` of the way to `other`.
    pub fn lerp(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }

    /// Mirrored in a surface with this unit `normal`.
    pub fn reflected(self, normal: Self) -> Self {
        self - normal * (2.0 * self.dot(normal))
    }

    /// Shortened to `most`, if it is longer.
    pub fn clamp_length(self, most: f32) -> Self {
        if self.length() > most { self.normalized() * most } else { self }
    }

    /// The nearest whole pixels.
    pub fn round(self) -> Point {
        Point::new(self.x.round() as i32, self.y.round() as i32)
    }

    /// The pixel that holds it.
    pub fn floor(self) -> Point {
        Point::new(self.x.floor() as i32, self.y.floor() as i32)
    }

    /// The component towards `side`.
    #[inline]
    pub(crate) fn towards(self, side: Side) -> f32 {
        self.dot(side.step().into())
    }

    /// Whether it lies along neither axis.
    #[inline]
    pub(crate) fn is_slanted(self) -> bool {
        self.x != 0.0 && self.y != 0.0
    }

    /// With the component towards `side` replaced.
    pub(crate) fn with_towards(self, side: Side, speed: f32) -> Self {
        let along = speed * side.sign() as f32;
        if side.is_horizontal() { Self::new(along, self.y) } else { Self::new(self.x, along) }
    }
}
