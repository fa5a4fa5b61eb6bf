//! Points, sizes, vectors and sides. The origin is the top left, and y points down.

mod operators;
mod side;
mod vector;

pub use side::Side;
pub(crate) use side::Sides;
pub use vector::Vec2;

use super::limits::COORDINATE;

/// A pixel, or an offset in whole pixels. Calls that take one also take `(x, y)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Point {
    /// Pixels to the right.
    pub x: i32,
    /// Pixels down.
    pub y: i32,
}

impl Point {
    /// The origin.
    pub const ZERO: Self = Self::new(0, 0);

    /// The pixel in column `x` of row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// Brought into the range in which sums of coordinates cannot overflow.
    #[inline]
    pub(crate) fn clamped(self) -> Self {
        Self::new(self.x.clamp(-COORDINATE, COORDINATE), self.y.clamp(-COORDINATE, COORDINATE))
    }

    /// The component towards `side`.
    #[inline(always)]
    pub(crate) fn towards(self, side: Side) -> i32 {
        (if side.is_horizontal() { self.x } else { self.y }) * side.sign()
    }

    /// With the component towards `side` replaced.
    pub(crate) fn with_towards(self, side: Side, distance: i32) -> Self {
        self + side.step() * (distance - self.towards(side))
    }

    pub(crate) fn length_squared(self) -> i64 {
        i64::from(self.x).pow(2) + i64::from(self.y).pow(2)
    }
}

/// A width and height in pixels. Calls that take one also take `(width, height)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Size {
    /// Columns.
    pub width: i32,
    /// Rows.
    pub height: i32,
}

impl Size {
    /// `width` columns by `height` rows.
    pub const fn new(width: i32, height: i32) -> Self {
        Self { width, height }
    }

    /// The number of pixels.
    pub fn area(self) -> i64 {
        i64::from(self.width.max(0)) * i64::from(self.height.max(0))
    }
}
