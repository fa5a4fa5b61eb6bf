//! One bit a pixel, laid out for vectors.
//!
//! A word holds 32 rows of one column. So one vector load brings in a tile of up to 16×32 pixels,
//! a step sideways is a different address, and a step up or down is one shift of every lane. A
//! small mover is tested against another, or against the scenery, in a handful of instructions.

mod placed;
mod shared;
mod tiles;

pub(crate) use placed::Placed;
pub(crate) use shared::SharedMask;
use tiles::TileRow;

use super::Span;
use crate::base::simd::*;
use crate::base::{Point, Rect};

/// The rows in one word of a mask, and in one band of a canvas.
pub(crate) const TILE_ROWS: i32 = 32;

/// Pixels in this layout, wherever they are kept.
pub(crate) trait Bits<'a>: Copy {
    fn bounds(self) -> Rect;

    /// Rows `y..y + 32`, anywhere.
    fn tile_row(self, y: i32) -> TileRow<'a>;

    /// One tile, anywhere. It is less work than a row of them.
    fn tile_at<S: Simd>(self, simd: S, corner: Point) -> Lanes<S>;

    fn contains(self, point: Point) -> bool;
}

/// A set of pixels within `bounds`. Zeros surround it, so a tile may hang over any edge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mask {
    bounds: Rect,
    stride: u32,
    /// The height of the bounds, and of the zeros above them.
    depth: u32,
    words: Vec<u32>,
}

impl Mask {
    pub fn new(bounds: Rect) -> Self {
        let bounds = if bounds.is_empty() { Rect::default() } else { bounds };
        let stride = bounds.width() as usize + MAX_LANES;
        // A row of zeros lies above, and enough below for a tile that starts at the bottom.
        let tile_rows = (bounds.height() / TILE_ROWS) as usize + 3;
        let depth = (bounds.height() + TILE_ROWS) as u32;
        Self { bounds, stride: stride as u32, depth, words: vec![0; stride * tile_rows + MAX_LANES] }
    }

    /// The mask whose word for column `x`, rows `y..y + 32`, is `word(x, y)`.
    pub fn from_words(bounds: Rect, mut word: impl FnMut(i32, i32) -> u32) -> Self {
        let mut mask = Self::new(bounds);
        let bounds = mask.bounds;
        for y in (bounds.top..bounds.bottom).step_by(TILE_ROWS as usize) {
            let (start, rows) = (mask.locate(bounds.left, y).0, bit_range(0, bounds.bottom - y));
            for (slot, x) in mask.words[start..].iter_mut().zip(bounds.left..bounds.right) {
                *slot = word(x, y) & rows;
            }
        }
        mask
    }

    pub fn from_fn(bounds: Rect, mut contains: impl FnMut(Point) -> bool) -> Self {
        Self::from_words(bounds, |x, top| {
            (top..bounds.bottom.min(top + TILE_ROWS))
                .fold(0, |word, y| word | u32::from(contains(Point::new(x, y))) << (y - top))
        })
    }

    pub fn from_spans(spans: &[Span]) -> Self {
        let mut mask = Self::new(spans.iter().map(|span| span.bounds()).fold(Rect::default(), Rect::union));
        spans.iter().for_each(|&span| mask.insert(span));
        mask
    }

    #[inline(always)]
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    #[inline(always)]
    pub fn at(&self, offset: Point) -> Placed<'_> {
        Placed { mask: self, offset }
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The word and the bit of a pixel that is in bounds, or less than a tile outside them. For any other
    /// they mean nothing, but can be worked out.
    #[inline(always)]
    fn locate(&self, x: i32, y: i32) -> (usize, u32) {
        let column = (x - self.bounds.left + MAX_LANES as i32) as u32;
        let row = (y - self.bounds.top + TILE_ROWS) as u32;
        ((row / TILE_ROWS as u32).wrapping_mul(self.stride).wrapping_add(column) as usize, row % TILE_ROWS as u32)
    }

    /// Adds a span that is in bounds.
    pub fn insert(&mut self, span: Span) {
        let (start, bit) = self.locate(span.left, span.y);
        self.words[start..][..(span.right - span.left) as usize].iter_mut().for_each(|word| *word |= 1 << bit);
    }

    /// Takes out a pixel that is in bounds.
    pub fn remove(&mut self, point: Point) {
        let (index, bit) = self.locate(point.x, point.y);
        self.words[index] &= !(1 << bit);
    }

    #[inline(always)]
    pub fn contains(&self, point: Point) -> bool {
        self.bounds.contains(point) && {
            let (index, bit) = self.locate(point.x, point.y);
            self.words[index] >> bit & 1 == 1
        }
    }

    /// Rows `y..y + 32` of column `x`, anywhere.
    #[inline]
    pub fn word(&self, x: i32, y: i32) -> u32 {
        if !(Rect { top: self.bounds.top - TILE_ROWS, ..self.bounds }).contains((x, y)) {
            return 0;
        }
        let (index, bit) = self.locate(x, y);
        ((u64::from(self.words[index + self.stride as usize]) << 32 | u64::from(self.words[index])) >> bit) as u32
    }

    /// How far down each row of tiles is, and its words.
    #[inline(always)]
    pub fn tile_rows(&self) -> impl Iterator<Item = (i32, &[u32])> {
        let count = ((self.bounds.bottom - self.bounds.top) as u32).div_ceil(TILE_ROWS as u32) as i32;
        (0..count).map(|index| (index * TILE_ROWS, self.words_below(index * TILE_ROWS)))
    }

    /// The words that hold the row `depth` below the top, from the left of the bounds, with room for a last whole vector.
    #[inline(always)]
    pub fn words_below(&self, depth: i32) -> &[u32] {
        let start = self.locate(self.bounds.left, self.bounds.top + depth).0;
        &self.words[start..start + self.stride as usize]
    }

    /// The words of each row of tiles, from the left of the bounds, with room for a last whole vector.
    pub fn tile_rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, u32> {
        let (stride, length) = (self.stride as usize, self.words.len());
        self.words[stride + MAX_LANES..length - stride].chunks_exact_mut(stride)
    }

    pub fn count(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The smallest rectangle that holds every pixel.
    pub fn tight_bounds(&self) -> Rect {
        let mut tight = Rect::default();
        for (row, words) in self.tile_rows() {
            let (y, filled) = (self.bounds.top + row, |word: &u32| *word != 0);
            if let (Some(first), Some(last)) = (words.iter().position(filled), words.iter().rposition(filled)) {
                let rows = words.iter().fold(0, |rows, word| rows | word);
                tight = tight.union(Rect {
                    left: self.bounds.left + first as i32,
                    top: y + rows.trailing_zeros() as i32,
                    right: self.bounds.left + last as i32 + 1,
                    bottom: y + TILE_ROWS - rows.leading_zeros() as i32,
                });
            }
        }
        tight
    }

    /// The same pixels moved by `offset`, in the tightest bounds.
    pub fn trimmed(&self, offset: Point) -> Self {
        Self::from_words(self.tight_bounds().moved(offset), |x, y| self.word(x - offset.x, y - offset.y))
    }
}
