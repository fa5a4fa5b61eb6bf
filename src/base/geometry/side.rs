//! The four ways that a step can go.

use super::{Point, Vec2};

/// One of the four ways that a step can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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

    /// The two sides of the other axis.
    #[inline]
    pub(crate) const fn across(self) -> [Self; 2] {
        [Self::on_axis(1 - self.axis(), false), Self::on_axis(1 - self.axis(), true)]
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

    /// The side that `vector` mostly points to. A tie, and no direction at all, go up or down.
    #[inline]
    pub(crate) fn nearest_to(vector: Vec2) -> Self {
        if vector.x.abs() > vector.y.abs() {
            Self::on_axis(0, vector.x > 0.0)
        } else {
            Self::on_axis(1, vector.y >= 0.0)
        }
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
    pub const ALL: Self = Self(0b1111);

    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    #[inline]
    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    #[inline]
    pub fn contains(self, side: Side) -> bool {
        self.0 >> side as u8 & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, side: Side) {
        self.0 |= 1 << side as u8;
    }

    #[inline]
    pub fn remove(&mut self, side: Side) {
        self.0 &= !(1 << side as u8);
    }
}
