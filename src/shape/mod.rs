//! Shapes as values. Each yields spans, and those spans both draw it and make its silhouette.

mod figures;
mod mask;
mod outline;
mod pose;
mod silhouette;
mod sprite;
#[cfg(feature = "text")]
mod text;

pub use figures::{Circle, Ellipse, Line, Polygon, Triangle};
pub(crate) use mask::{Bits, Mask, Placed, SharedMask, TILE_ROWS};
pub(crate) use outline::{Outline, Rows};
pub use pose::Pose;
pub use silhouette::Silhouette;
pub(crate) use silhouette::{Stencil, StripShape};
pub(crate) use sprite::Opacity;
pub use sprite::Sprite;
#[cfg(feature = "text")]
pub(crate) use text::Glyph;
#[cfg(feature = "text")]
pub use text::Text;

use crate::base::simd::with_simd;
use crate::base::{InstructionSet, Point, Rect};

/// The pixels `left..right` of row `y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub y: i32,
    pub left: i32,
    pub right: i32,
}

impl Span {
    pub fn points(self) -> impl Iterator<Item = Point> {
        (self.left..self.right).map(move |x| Point::new(x, self.y))
    }

    pub fn bounds(self) -> Rect {
        Rect { left: self.left, top: self.y, right: self.right, bottom: self.y + 1 }
    }
}

macro_rules! shapes {
    ($($(#[$doc:meta])* $name:ident $(if $feature:literal)?,)+) => {
        /// Anything that can be drawn or collide. Calls that take a shape take each of these as it is.
        ///
        /// A shape covers a pixel when it covers the pixel's centre. A centre exactly on the outline
        /// is inside on a top or left edge. A shape with a coordinate that is not finite covers nothing.
        #[derive(Clone, Debug)]
        #[non_exhaustive]
        pub enum Shape {
            $($(#[$doc])* $(#[cfg(feature = $feature)])? $name($name),)+
            /// Every pixel that any of these covers.
            Union(Vec<Shape>),
        }

        $($(#[cfg(feature = $feature)])? impl From<$name> for Shape {
            #[inline(always)]
            fn from(shape: $name) -> Self {
                Self::$name(shape)
            }
        })+
    };
}

shapes! {
    /// A rectangle.
    Rect,
    /// A circle.
    Circle,
    /// An ellipse.
    Ellipse,
    /// A line.
    Line,
    /// A triangle.
    Triangle,
    /// A polygon.
    Polygon,
    /// Bitmap text.
    Text if "text",
    /// A set of pixels.
    Silhouette,
}

impl From<&Silhouette> for Shape {
    fn from(silhouette: &Silhouette) -> Self {
        silhouette.clone().into()
    }
}

impl Shape {
    /// A rectangle that holds every pixel of the shape.
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Rect(rect) => *rect,
            #[cfg(feature = "text")]
            Self::Text(text) => text.bounds(),
            Self::Silhouette(silhouette) => silhouette.bounds(),
            Self::Union(parts) => parts.iter().map(Self::bounds).fold(Rect::default(), Rect::union),
            _ => self.outline().map_or_else(Rect::default, |outline| outline.bounds),
        }
    }

    /// The outline of a curved or slanted shape.
    #[inline]
    pub(crate) fn outline(&self) -> Option<Outline> {
        match self {
            Self::Circle(circle) => circle.outline(),
            Self::Ellipse(ellipse) => ellipse.outline(),
            Self::Line(line) => line.outline(),
            Self::Triangle(triangle) => triangle.outline(),
            Self::Polygon(polygon) => polygon.outline(),
            _ => None,
        }
    }

    /// Emits the part of the shape that lies in `clip`. The spans of a union may overlap.
    pub(crate) fn spans(&self, clip: Rect, emit: &mut dyn FnMut(Span)) {
        match self {
            Self::Rect(rect) => rect_spans(rect.intersection(clip), emit),
            #[cfg(feature = "text")]
            Self::Text(text) => text.glyphs(clip).for_each(|(glyph, at)| glyph.spans(at, clip, emit)),
            Self::Silhouette(silhouette) => silhouette.placed().spans(clip, emit),
            Self::Union(parts) => parts.iter().for_each(|part| part.spans(clip, emit)),
            _ => {
                if let Some(outline) = self.outline() {
                    with_simd!(InstructionSet::default(), simd => outline.spans(simd, clip, emit));
                }
            }
        }
    }

    /// The pixels of the shape that lie in `clip`.
    pub(crate) fn mask(&self, clip: Rect) -> Mask {
        let mut mask = Mask::new(self.bounds().intersection(clip));
        self.spans(mask.bounds(), &mut |span| mask.insert(span));
        mask
    }
}

fn rect_spans(rect: Rect, emit: &mut dyn FnMut(Span)) {
    if !rect.is_empty() {
        (rect.top..rect.bottom).for_each(|y| emit(Span { y, left: rect.left, right: rect.right }));
    }
}
