//! The geometric shapes, and the outline that each stands for.

use super::Outline;
use crate::base::{Point, Rect, Vec2};

/// A filled circle. Whole coordinates are the corners of pixels, so radius 3 at a whole centre is 6 pixels wide.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Circle {
    /// The centre.
    pub center: Vec2,
    /// The radius in pixels.
    pub radius: f32,
}

impl Circle {
    /// The circle with this centre and radius.
    #[inline]
    pub fn new(center: impl Into<Vec2>, radius: f32) -> Self {
        Self { center: center.into(), radius }
    }

    pub(super) fn outline(self) -> Option<Outline> {
        Ellipse::new(self.center, (self.radius, self.radius)).outline()
    }
}

/// A filled ellipse with level and upright axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ellipse {
    /// The centre.
    pub center: Vec2,
    /// Half the width and half the height.
    pub radii: Vec2,
}

impl Ellipse {
    /// The ellipse with this centre and these radii.
    pub fn new(center: impl Into<Vec2>, radii: impl Into<Vec2>) -> Self {
        Self { center: center.into(), radii: radii.into() }
    }

    pub(super) fn outline(self) -> Option<Outline> {
        Outline::ellipse(precise(self.center), precise(self.radii))
    }
}

/// A line from the centre of one pixel to the centre of another, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Line {
    /// The first pixel.
    pub from: Point,
    /// The last pixel.
    pub to: Point,
    /// Up to 1, the line has one pixel for each step along its longer axis. A wider line has square ends.
    pub width: f32,
}

impl Line {
    /// A line one pixel wide.
    pub fn new(from: impl Into<Point>, to: impl Into<Point>) -> Self {
        Self { from: from.into(), to: to.into(), width: 1.0 }
    }

    /// The same line with another width.
    pub fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    pub(super) fn outline(self) -> Option<Outline> {
        let [from, to] = [self.from, self.to].map(|end| [f64::from(end.x) + 0.5, f64::from(end.y) + 0.5]);
        let [dx, dy] = if from == to { [1.0, 0.0] } else { [to[0] - from[0], to[1] - from[1]] };
        let quad =
            |beyond: [f64; 2], aside: [f64; 2]| {
                let corners = [(from, -1.0, -1.0), (to, 1.0, -1.0), (to, 1.0, 1.0), (from, -1.0, 1.0)];
                Outline::convex(corners.map(|(end, along, across)| {
                    [0, 1].map(|axis| end[axis] + along * beyond[axis] + across * aside[axis])
                }))
            };
        if self.width > 1.0 {
            let half = f64::from(self.width) / 2.0;
            let length = (dx * dx + dy * dy).sqrt();
            let [x, y] = [dx / length * half, dy / length * half];
            quad([x, y], [-y, x])
        } else if self.width > 0.0 {
            // Overshooting by a whole length and clipping keeps every corner exact, so that no tie
            // can round differently on the two edges and leave a gap.
            let mut outline = quad([dx, dy], if dx.abs() >= dy.abs() { [0.0, 0.5] } else { [0.5, 0.0] })?;
            outline.bounds = Rect::pixel(self.from).union(Rect::pixel(self.to));
            Some(outline)
        } else {
            None
        }
    }
}

/// A filled triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Triangle {
    /// The corners, in either order.
    pub corners: [Vec2; 3],
}

impl Triangle {
    /// The triangle with these corners.
    #[inline]
    pub fn new(corners: [impl Into<Vec2>; 3]) -> Self {
        Self { corners: corners.map(Into::into) }
    }

    #[inline]
    pub(super) fn outline(self) -> Option<Outline> {
        Outline::convex(self.corners.map(precise))
    }
}

/// A filled polygon. It may be concave or cross itself; whatever its outline winds round is inside.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Polygon {
    /// The corners, in either order. The last is joined to the first.
    pub corners: Vec<Vec2>,
}

impl Polygon {
    /// The polygon with these corners.
    pub fn new(corners: impl IntoIterator<Item: Into<Vec2>>) -> Self {
        Self { corners: corners.into_iter().map(Into::into).collect() }
    }

    pub(super) fn outline(&self) -> Option<Outline> {
        Outline::polygon(self.corners.iter().copied().map(precise).collect())
    }
}

#[inline]
fn precise(vector: Vec2) -> [f64; 2] {
    [vector.x.into(), vector.y.into()]
}
