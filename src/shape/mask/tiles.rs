//! Reading and writing a mask a vector at a time.

use super::{Mask, TILE_ROWS};
use crate::Rect;
use crate::base::simd::*;

/// An area of up to 32 rows, as words and bits of one mask.
#[derive(Clone, Copy, Default)]
pub(crate) struct Window {
    start: u32,
    width: i32,
    /// The bits that it takes of one row of tiles, and of the next.
    rows: [u32; 2],
}

/// Any 32 rows of a mask, from which a tile can be read at any column.
#[derive(Clone, Copy)]
pub(crate) struct TileRow<'a> {
    /// The two rows of words that they lie in, with the padding on both sides.
    words: [&'a [u32]; 2],
    bit: u32,
    /// The column of the first word.
    pub(super) left: i32,
}

impl TileRow<'_> {
    /// A tile that is far outside is read from the padding, which takes no branch.
    #[inline(always)]
    pub fn tile<S: Simd>(self, simd: S, x: i32) -> Lanes<S> {
        let index = ((x - self.left).max(0) as usize).min(self.words[0].len() - MAX_LANES);
        joined::<S>(load_words(simd, self.words[0], index), load_words(simd, self.words[1], index), self.bit)
    }
}

/// The 32 rows from `bit` on of two tiles that lie one above the other.
#[inline(always)]
fn joined<S: Simd>(upper: Lanes<S>, lower: Lanes<S>, bit: u32) -> Lanes<S> {
    (upper >> bit) | ((lower << 1) << (bit ^ 31))
}

impl Mask {
    /// A vector's worth of [`Self::word`], for a tile that meets the bounds.
    #[inline(always)]
    pub fn tile<S: Simd>(&self, simd: S, x: i32, y: i32) -> Lanes<S> {
        let (index, bit) = self.locate(x, y);
        let lower = load_words(simd, &self.words, index + self.stride as usize);
        joined::<S>(load_words(simd, &self.words, index), lower, bit)
    }

    /// Rows `y..y + 32`, anywhere.
    #[inline(always)]
    pub fn tile_row(&self, y: i32) -> TileRow<'_> {
        let Rect { left, top, bottom, .. } = self.bounds;
        let (left, stride) = (left - MAX_LANES as i32, self.stride as usize);
        let (start, bit) = self.locate(left, y.max(top - TILE_ROWS).min(bottom));
        let both = &self.words[start..start + 2 * stride + MAX_LANES];
        TileRow { words: [&both[..stride + MAX_LANES], &both[stride..]], bit, left }
    }

    /// The tile at the top of the bounds that starts `column` pixels to the right of their left, anywhere.
    #[inline(always)]
    pub fn first_rows<S: Simd>(&self, simd: S, column: i32) -> Lanes<S> {
        let column = column.max(-lanes::<S>()).min(self.bounds.right - self.bounds.left);
        load_words(simd, &self.words, self.locate(self.bounds.left + column, self.bounds.top).0)
    }

    /// Overwrites a tile whose top is a whole number of tiles below the top of the bounds.
    #[inline(always)]
    pub fn set_tile<S: Simd>(&mut self, x: i32, y: i32, tile: Lanes<S>) {
        let index = self.locate(x, y).0;
        store_words::<S>(tile, &mut self.words, index);
    }

    /// Whether any pixel of `area` is in the mask.
    #[inline(always)]
    pub fn any_in<S: Simd>(&self, simd: S, area: Rect) -> bool {
        let area = area.intersection(self.bounds);
        let mut top = area.top;
        while top < area.bottom && area.left < area.right {
            if self.any_through(simd, self.window(Rect { top, ..area })) {
                return true;
            }
            top += TILE_ROWS;
        }
        false
    }

    /// Where the first 32 rows of an area lie. This takes no branch, so a loop over many becomes vector code.
    #[inline(always)]
    pub fn window(&self, area: Rect) -> Window {
        let ((start, bit), rows) = (self.locate(area.left, area.top), bit_range(0, (area.bottom - area.top).max(1)));
        Window { start: start as u32, width: area.right - area.left, rows: [rows << bit, rows >> 1 >> (bit ^ 31)] }
    }

    /// Whether any pixel shows through the window of an area that is in bounds and not empty.
    #[inline(always)]
    pub fn any_through<S: Simd>(&self, simd: S, Window { start, mut width, rows }: Window) -> bool {
        let mut index = start as usize;
        loop {
            let lower = load_words(simd, &self.words, index + self.stride as usize) & rows[1];
            let shown = load_words(simd, &self.words, index) & rows[0] | lower;
            let empty = shown.simd_eq(0).to_bitmask().trailing_ones() as i32;
            if width <= lanes::<S>() || empty < lanes::<S>() {
                return empty < width;
            }
            (index, width) = (index + lanes::<S>() as usize, width - lanes::<S>());
        }
    }
}
