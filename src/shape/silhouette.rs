//! A shape turned into pixels once, with the strips that it reads.

use std::fmt;
use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::{Mask, Placed, Shape, Span};
use crate::base::error::ensure;
use crate::base::{Point, Rect, Result, Side, Size, limits};

/// The pixels of a shape or sprite, at a position. This is what the probe moves.
///
/// Copies share their pixels, so [`at`](Self::at) is cheap.
///
/// ```
/// use pixelprobe::{Circle, Point, Silhouette};
///
/// let ball = Silhouette::new(Circle::new((20, 20), 3.0))?;
/// assert_eq!(ball.position(), Point::new(17, 17));
/// assert!(ball.at((0, 0)).contains((3, 3)));
/// # Ok::<(), pixelprobe::Error>(())
/// ```
#[derive(Clone)]
pub struct Silhouette {
    pub(crate) stencil: Arc<Stencil>,
    pub(crate) position: Point,
}

impl Silhouette {
    /// The pixels that `shape` covers, where it covers them.
    ///
    /// # Errors
    /// If it covers no pixel, or is past the [`limits`].
    pub fn new(shape: impl Into<Shape>) -> Result<Self> {
        let shape = shape.into();
        if let Shape::Silhouette(silhouette) = shape {
            ensure!(silhouette.stencil.area > 0, "the shape covers no pixel");
            return Ok(silhouette);
        }
        let bounds = shape.bounds();
        limits::check_silhouette(bounds.size())?;
        limits::check_position(bounds.position())?;
        let mask = shape.mask(bounds);
        let tight = mask.tight_bounds();
        ensure!(!tight.is_empty(), "the shape covers no pixel");
        Ok(Self { stencil: Stencil::new(mask.trimmed(-tight.position()), tight.size()), position: tight.position() })
    }

    /// The same pixels with the top left of their box at `position`.
    #[inline]
    pub fn at(&self, position: impl Into<Point>) -> Self {
        Self { stencil: self.stencil.clone(), position: position.into().clamped() }
    }

    /// The top left of its box. A sprite's box is its whole picture.
    pub fn position(&self) -> Point {
        self.position
    }

    /// Its box.
    pub fn bounds(&self) -> Rect {
        Rect::new(self.position, self.stencil.size)
    }

    /// The number of pixels.
    pub fn area(&self) -> u64 {
        self.stencil.area
    }

    /// Whether `point` is one of its pixels.
    pub fn contains(&self, point: impl Into<Point>) -> bool {
        self.placed().contains(point.into().clamped())
    }

    /// Every pixel that it would newly cover after one step to `side`, top to bottom and then left to right.
    pub fn strip(&self, side: Side) -> impl Iterator<Item = Point> {
        self.stencil.strip(side).points(self.position)
    }

    #[inline]
    pub(crate) fn placed(&self) -> Placed<'_> {
        self.stencil.body.at(self.position)
    }
}

impl fmt::Debug for Silhouette {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Silhouette({} at {})", self.stencil.size, self.position)
    }
}

/// A silhouette apart from its position.
pub(crate) struct Stencil {
    /// The pixels, in tight bounds, from the top left of the box.
    pub body: Mask,
    pub size: Size,
    pub area: u64,
    /// Equal for equal pixels.
    pub digest: u128,
    strips: OnceLock<[StripShape; 4]>,
}

/// The pixels that one step newly covers: as a mask to test, and as spans to read in order.
pub(crate) struct StripShape {
    pub mask: Mask,
    pub spans: Vec<Span>,
}

impl StripShape {
    #[inline]
    pub fn points(&self, offset: Point) -> impl Iterator<Item = Point> {
        self.spans.iter().flat_map(|span| span.points()).map(move |point| point + offset)
    }
}

impl Stencil {
    /// `body` must be in tight bounds.
    pub fn new(body: Mask, size: Size) -> Arc<Self> {
        let bounds = body.bounds();
        let layout = [size.width, size.height, bounds.left, bounds.top, bounds.right, bounds.bottom];
        let seed = xxh3_128_with_seed(bytemuck::bytes_of(&layout), 0) as u64;
        let digest = xxh3_128_with_seed(bytemuck::cast_slice(body.words()), seed);
        Arc::new(Self { area: body.count(), body, size, digest, strips: OnceLock::new() })
    }

    #[inline(always)]
    pub fn strip(&self, side: Side) -> &StripShape {
        &self.strips()[side as usize]
    }

    #[inline(always)]
    pub fn strips(&self) -> &[StripShape; 4] {
        self.strips.get_or_init(|| Side::ALL.map(|side| self.find_strip(side)))
    }

    fn find_strip(&self, side: Side) -> StripShape {
        let stepped = self.body.at(side.step());
        let mask = Mask::from_words(stepped.bounds(), |x, y| stepped.word(x, y) & !self.body.word(x, y));
        let mask = mask.trimmed(Point::ZERO);
        let mut spans = Vec::new();
        mask.at(Point::ZERO).spans(mask.bounds(), &mut |span| spans.push(span));
        StripShape { mask, spans }
    }
}
