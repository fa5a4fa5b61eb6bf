//! Reading and writing a mask a vector at a time.

use super::{Mask, TILE_ROWS};
use crate::base::Rect;
use crate::base::simd::*;

/// Any 32 rows of a mask, from which a tile can be read at any column.
#[derive(Clone, Copy)]
pub(crate) struct TileRow<'a> {
    /// The two rows of words that they lie in, with the padding on both sides.
    pub(super) words: [&'a [u32]; 2],
    pub(super) bit: u32,
    /// The column of the first word.
    pub(super) left: i32,
}

impl TileRow<'_> {
    #[inline(always)]
    pub fn word(self, x: i32) -> u32 {
        let index = ((x - self.left).max(0) as usize).min(self.words[0].len() - MAX_LANES);
        ((u64::from(self.words[1][index]) << 32 | u64::from(self.words[0][index])) >> self.bit) as u32
    }

    /// A tile that is far outside is read from the padding, which takes no branch.
    #[inline(always)]
    pub fn tile<S: Simd>(self, simd: S, x: i32) -> Lanes<S> {
        let index = ((x - self.left).max(0) as usize).min(self.words[0].len() - MAX_LANES);
        joined::<S>(load_words(simd, self.words[0], index), load_words(simd, self.words[1], index), self.bit)
    }
}

/// The 32 rows from `bit` on of two tiles that lie one above the other.
#[inline(always)]
pub(super) fn joined<S: Simd>(upper: Lanes<S>, lower: Lanes<S>, bit: u32) -> Lanes<S> {
    (upper >> bit) | ((lower << 1) << (bit ^ 31))
}

impl Mask {
    /// A vector's worth of [`Self::word`], anywhere.
    #[inline(always)]
    pub fn tile<S: Simd>(&self, simd: S, x: i32, y: i32) -> Lanes<S> {
        let column = self.padded_column(x - self.bounds.left);
        let row = ((y - self.bounds.top + TILE_ROWS) as u32).min(self.depth);
        let upper = (row / TILE_ROWS as u32) as usize * self.stride as usize + column;
        let lower = load_words(simd, &self.words, upper + self.stride as usize);
        joined::<S>(load_words(simd, &self.words, upper), lower, row % TILE_ROWS as u32)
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
        load_words(simd, &self.words, self.stride as usize + self.padded_column(column))
    }

    /// A tile that is far to the left wraps round. So like one far to the right, it is read from the zeros there.
    #[inline(always)]
    fn padded_column(&self, column: i32) -> usize {
        ((column + MAX_LANES as i32) as u32).min(self.stride) as usize
    }

    /// The tile at the top left of the bounds.
    #[inline(always)]
    pub fn first_tile<S: Simd>(&self, simd: S) -> Lanes<S> {
        load_words(simd, &self.words, self.stride as usize + MAX_LANES)
    }

    /// Whether that holds all of it.
    #[inline(always)]
    pub(super) fn is_one_tile<S: Simd>(&self) -> bool {
        self.stride <= MAX_LANES as u32 + lanes::<S>() as u32 && self.depth <= 2 * TILE_ROWS as u32
    }

    /// Overwrites a tile whose top is a whole number of tiles below the top of the bounds.
    #[inline(always)]
    pub fn set_tile<S: Simd>(&mut self, x: i32, y: i32, tile: Lanes<S>) {
        let index = self.locate(x, y).0;
        store_words::<S>(tile, &mut self.words, index);
    }
}
