//! Points, sizes, vectors and sides. The origin is the top left, and y points down.

use std::fmt;
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use super::limits::COORDINATE;

/// A pixel, or an offset in whole pixels. Calls that take one also take `(x, y)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

    pub(crate) fn length_squared(self) -> i64 {
        i64::from(self.x).pow(2) + i64::from(self.y).pow(2)
    }
}

/// A width and height in pixels. Calls that take one also take `(width, height)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

/// A place, velocity or direction that need not be whole pixels. Calls that take one also take `(x, y)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
    pub fn normalized(self) -> Self {
        let (x, y) = (f64::from(self.x), f64::from(self.y));
        let length = (x * x + y * y).sqrt();
        if length.is_normal() { Self::new((x / length) as f32, (y / length) as f32) } else { Self::ZERO }
    }

    /// The nearest whole pixels.
    pub fn round(self) -> Point {
        Point::new(self.x.round() as i32, self.y.round() as i32)
    }

    /// The component towards `side`.
    #[inline]
    pub(crate) fn towards(self, side: Side) -> f32 {
        self.dot(side.step().into())
    }

    /// With the component towards `side` replaced.
    pub(crate) fn with_towards(self, side: Side, speed: f32) -> Self {
        let along = speed * side.sign() as f32;
        if side.is_horizontal() { Self::new(along, self.y) } else { Self::new(self.x, along) }
    }
}

/// One of the four ways that a step can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Towards smaller x.
    Left,
    /// Towards larger x.
    Right,
    /// Towards smaller y.
    Up,
    /// Towards larger y.
    Down,
}

impl Side {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Up, Self::Down];

    /// The offset of one step this way.
    #[inline]
    pub const fn step(self) -> Point {
        const STEPS: [Point; 4] = [Point::new(-1, 0), Point::new(1, 0), Point::new(0, -1), Point::new(0, 1)];
        STEPS[self as usize]
    }

    /// The way back.
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// `"left"`, `"right"`, `"up"` or `"down"`.
    pub const fn name(self) -> &'static str {
        ["left", "right", "up", "down"][self as usize]
    }

    /// A step across it: down, or to the right.
    #[inline]
    pub(crate) const fn sideways(self) -> Point {
        Point::new(self.axis() as i32, 1 - self.axis() as i32)
    }

    #[inline]
    pub(crate) const fn is_horizontal(self) -> bool {
        self.axis() == 0
    }

    /// 0 for x and 1 for y.
    #[inline]
    pub(crate) const fn axis(self) -> usize {
        self as usize >> 1
    }

    #[inline]
    pub(crate) const fn sign(self) -> i32 {
        (self as i32 & 1) * 2 - 1
    }

    #[inline]
    pub(crate) const fn on_axis(axis: usize, positive: bool) -> Self {
        Self::ALL[(axis * 2 + positive as usize) & 3]
    }

    /// The sides, one an axis at most, that `vector` points to.
    pub(crate) fn of(vector: Vec2) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(move |&side| vector.towards(side) > 0.0)
    }
}

/// A set of sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sides(pub u8);

impl Sides {
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn contains(self, side: Side) -> bool {
        self.0 >> side as u8 & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, side: Side) {
        self.0 |= 1 << side as u8;
    }
}

macro_rules! arithmetic {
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
