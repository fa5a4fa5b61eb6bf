//! Arithmetic on points and vectors, and conversions between them.

use std::fmt;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use super::{Point, Side, Size, Vec2};

macro_rules! arithmetic {
    (mint $type:ident, $($other:ty),+) => {$(
        impl From<$other> for $type {
            fn from(other: $other) -> Self {
                Self::new(other.x, other.y)
            }
        }
        impl From<$type> for $other {
            fn from($type { x, y }: $type) -> Self {
                Self { x, y }
            }
        }
    )+};
    ($type:ident, $scalar:ty, $add:expr, $sub:expr, $mul:expr) => {
        impl Add for $type {
            type Output = Self;
            #[inline]
            fn add(self, other: Self) -> Self {
                Self::new($add(self.x, other.x), $add(self.y, other.y))
            }
        }
        impl Sub for $type {
            type Output = Self;
            #[inline]
            fn sub(self, other: Self) -> Self {
                Self::new($sub(self.x, other.x), $sub(self.y, other.y))
            }
        }
        impl Mul<$scalar> for $type {
            type Output = Self;
            #[inline]
            fn mul(self, factor: $scalar) -> Self {
                Self::new($mul(self.x, factor), $mul(self.y, factor))
            }
        }
        impl Neg for $type {
            type Output = Self;
            #[inline]
            fn neg(self) -> Self {
                Self::ZERO - self
            }
        }
        impl AddAssign for $type {
            #[inline]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }
        impl SubAssign for $type {
            #[inline]
            fn sub_assign(&mut self, other: Self) {
                *self = *self - other;
            }
        }
        impl MulAssign<$scalar> for $type {
            #[inline]
            fn mul_assign(&mut self, factor: $scalar) {
                *self = *self * factor;
            }
        }
        impl Mul<$type> for $scalar {
            type Output = $type;
            #[inline]
            fn mul(self, vector: $type) -> $type {
                vector * self
            }
        }
        impl std::iter::Sum for $type {
            fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
                parts.fold(Self::ZERO, Add::add)
            }
        }
        impl From<[$scalar; 2]> for $type {
            #[inline]
            fn from([x, y]: [$scalar; 2]) -> Self {
                Self::new(x, y)
            }
        }
        impl From<$type> for [$scalar; 2] {
            #[inline]
            fn from(vector: $type) -> Self {
                [vector.x, vector.y]
            }
        }
        impl From<$type> for ($scalar, $scalar) {
            #[inline]
            fn from(vector: $type) -> Self {
                (vector.x, vector.y)
            }
        }
        #[cfg(feature = "mint")]
        arithmetic!(mint $type, mint::Point2<$scalar>, mint::Vector2<$scalar>);
        impl From<($scalar, $scalar)> for $type {
            #[inline]
            fn from((x, y): ($scalar, $scalar)) -> Self {
                Self::new(x, y)
            }
        }
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                // Adding zero turns a float's -0 into 0.
                write!(f, "({}, {})", self.x + Self::ZERO.x, self.y + Self::ZERO.y)
            }
        }
    };
}
arithmetic!(Point, i32, i32::wrapping_add, i32::wrapping_sub, i32::wrapping_mul);
arithmetic!(Vec2, f32, f32::add, f32::sub, f32::mul);

impl From<Point> for Vec2 {
    #[inline]
    fn from(point: Point) -> Self {
        Self::new(point.x as f32, point.y as f32)
    }
}

impl From<Side> for Vec2 {
    #[inline]
    fn from(side: Side) -> Self {
        side.step().into()
    }
}

impl Div<f32> for Vec2 {
    type Output = Self;
    #[inline]
    fn div(self, divisor: f32) -> Self {
        Self::new(self.x / divisor, self.y / divisor)
    }
}

impl DivAssign<f32> for Vec2 {
    fn div_assign(&mut self, divisor: f32) {
        *self = *self / divisor;
    }
}

impl From<(i32, i32)> for Vec2 {
    #[inline]
    fn from(pair: (i32, i32)) -> Self {
        Point::from(pair).into()
    }
}

impl From<(i32, i32)> for Size {
    #[inline]
    fn from((width, height): (i32, i32)) -> Self {
        Self::new(width, height)
    }
}

impl From<(u32, u32)> for Size {
    fn from((width, height): (u32, u32)) -> Self {
        Self::new(width.try_into().unwrap_or(i32::MAX), height.try_into().unwrap_or(i32::MAX))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}×{}", self.width, self.height)
    }
}
