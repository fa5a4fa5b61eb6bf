//! Rectangles of whole pixels.

use super::geometry::{Point, Side, Size};

/// A rectangle of whole pixels, both as an area and as a shape. `right` and `bottom` lie just outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rect {
    /// The first column.
    pub left: i32,
    /// The first row.
    pub top: i32,
    /// One past the last column.
    pub right: i32,
    /// One past the last row.
    pub bottom: i32,
}

impl Rect {
    /// The rectangle with this top left and size. It is empty if a side is zero or negative.
    #[inline]
    pub fn new(position: impl Into<Point>, size: impl Into<Size>) -> Self {
        let (Point { x, y }, size) = (position.into(), size.into());
        Self { left: x, top: y, right: x.saturating_add(size.width), bottom: y.saturating_add(size.height) }
    }

    #[inline]
    pub(crate) fn pixel(at: Point) -> Self {
        Self::new(at, (1, 1))
    }

    /// The top left.
    #[inline]
    pub fn position(self) -> Point {
        Point::new(self.left, self.top)
    }

    /// The number of columns.
    #[inline]
    pub fn width(self) -> i32 {
        self.right.saturating_sub(self.left).max(0)
    }

    /// The number of rows.
    #[inline]
    pub fn height(self) -> i32 {
        self.bottom.saturating_sub(self.top).max(0)
    }

    /// The width and height.
    #[inline]
    pub fn size(self) -> Size {
        Size::new(self.width(), self.height())
    }

    /// The middle pixel, or the one to the right of and below the middle.
    pub fn center(self) -> Point {
        self.position() + Point::new(self.width() / 2, self.height() / 2)
    }

    /// Whether it has no pixels.
    #[inline]
    pub fn is_empty(self) -> bool {
        (self.left >= self.right) | (self.top >= self.bottom)
    }

    /// Whether `point` is one of its pixels.
    #[inline]
    pub fn contains(self, point: impl Into<Point>) -> bool {
        let Point { x, y } = point.into();
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }

    /// The pixels that are in both.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// The smallest rectangle that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        if self.is_empty() {
            other
        } else if other.is_empty() {
            self
        } else {
            Self {
                left: self.left.min(other.left),
                top: self.top.min(other.top),
                right: self.right.max(other.right),
                bottom: self.bottom.max(other.bottom),
            }
        }
    }

    /// With `margin` more pixels on every side.
    #[inline]
    pub fn grown(self, margin: i32) -> Self {
        Self {
            left: self.left.saturating_sub(margin),
            top: self.top.saturating_sub(margin),
            right: self.right.saturating_add(margin),
            bottom: self.bottom.saturating_add(margin),
        }
    }

    /// Its pixels, top to bottom and then left to right.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (self.top..self.bottom).flat_map(move |y| (self.left..self.right).map(move |x| Point::new(x, y)))
    }

    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    #[inline]
    pub(crate) fn encloses(self, other: Self) -> bool {
        (self.left <= other.left)
            & (self.top <= other.top)
            & (self.right >= other.right)
            & (self.bottom >= other.bottom)
    }

    /// Whether part of it lies beyond that side of `frame`.
    #[inline]
    pub(crate) fn sticks_out(self, frame: Self, side: Side) -> bool {
        match side {
            Side::Left => self.left < frame.left,
            Side::Right => self.right > frame.right,
            Side::Up => self.top < frame.top,
            Side::Down => self.bottom > frame.bottom,
        }
    }

    /// Moved by `offset`. Both must be within [`Point::clamped`]'s range.
    #[inline]
    pub(crate) fn moved(self, offset: Point) -> Self {
        Self {
            left: self.left + offset.x,
            top: self.top + offset.y,
            right: self.right + offset.x,
            bottom: self.bottom + offset.y,
        }
    }

    /// Everything that it could cover on the way to `offset`.
    #[inline]
    pub(crate) fn swept(self, offset: Point) -> Self {
        Self {
            left: self.left + offset.x.min(0),
            top: self.top + offset.y.min(0),
            right: self.right + offset.x.max(0),
            bottom: self.bottom + offset.y.max(0),
        }
    }

    /// Moved as little as it takes to lie in `frame`, or to share its top left if it is larger.
    pub(crate) fn kept_in(self, frame: Self) -> Self {
        let x = self.left.min(frame.right - self.width()).max(frame.left);
        let y = self.top.min(frame.bottom - self.height()).max(frame.top);
        Self::new((x, y), self.size())
    }

    /// Its outline, as four rectangles that lie inside it.
    pub(crate) fn border(self, thickness: i32) -> [Self; 4] {
        self.without(self.grown(-thickness))
    }

    /// Its pixels above, below, left and right of a `hole`. Any of those parts may be empty.
    #[inline(always)]
    pub(crate) fn without(self, hole: Self) -> [Self; 4] {
        let (left, top) = (hole.left.max(self.left).min(self.right), hole.top.max(self.top).min(self.bottom));
        let (right, bottom) = (hole.right.max(left).min(self.right), hole.bottom.max(top).min(self.bottom));
        [
            Self { bottom: top, ..self },
            Self { top: bottom, ..self },
            Self { top, right: left, bottom, ..self },
            Self { left: right, top, bottom, ..self },
        ]
    }

    pub(crate) fn centered(center: Point, size: Size) -> Self {
        Self::new(center - Point::new(size.width / 2, size.height / 2), size)
    }
}

impl From<Size> for Rect {
    #[inline]
    fn from(size: Size) -> Self {
        Self::new(Point::ZERO, size)
    }
}
