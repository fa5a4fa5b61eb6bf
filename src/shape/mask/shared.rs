//! A mask whose copies share memory.

use std::sync::Arc;

use super::tiles::{TileRow, joined};
use super::{Bits, TILE_ROWS};
use crate::base::simd::*;
use crate::base::{Point, Rect, Size};

/// A set of pixels from the origin on, laid out as a [`Mask`](super::Mask) is. Each row of tiles is shared
/// between copies until one of them changes it, so a checkpoint costs only the rows that change afterwards.
#[derive(Clone)]
pub(crate) struct SharedMask {
    bounds: Rect,
    /// One row of zeros lies above and two below, and each row has a vector of zeros at both ends.
    rows: Vec<Arc<[u32]>>,
}

impl SharedMask {
    pub fn new(size: Size) -> Self {
        let blank: Arc<[u32]> = vec![0; size.width as usize + 2 * MAX_LANES].into();
        Self { bounds: size.into(), rows: vec![blank; (size.height / TILE_ROWS) as usize + 3] }
    }

    /// The top and the words, from column 0, of each row of tiles that an `area` in bounds reaches into.
    pub fn tile_rows_mut(&mut self, area: Rect) -> impl DoubleEndedIterator<Item = (i32, &mut [u32])> + Send {
        let (first, last) = ((area.top / TILE_ROWS) as usize, ((area.bottom - 1) / TILE_ROWS) as usize);
        let rows = self.rows[first + 1..=last + 1].iter_mut().enumerate();
        rows.map(move |(index, row)| ((first + index) as i32 * TILE_ROWS, &mut Arc::make_mut(row)[MAX_LANES..]))
    }

    /// The 32 columns of a tile, or as many as are in bounds.
    pub fn tile_words(&self, corner: Point) -> &[u32] {
        let width = (self.bounds.right - corner.x).min(TILE_ROWS) as usize;
        &self.rows[(corner.y / TILE_ROWS) as usize + 1][corner.x as usize + MAX_LANES..][..width]
    }

    /// The number of pixels in the columns of `area`, and in the whole of the rows of tiles that it reaches into.
    #[inline(always)]
    pub fn count_around(&self, area: Rect) -> u64 {
        let rows = &self.rows[(area.top / TILE_ROWS) as usize + 1..=((area.bottom - 1) / TILE_ROWS) as usize + 1];
        let mut count = 0;
        for row in rows {
            let words = &row[MAX_LANES..][area.left as usize..area.right as usize];
            count += u64::from(words.iter().map(|word| word.count_ones()).sum::<u32>());
        }
        count
    }

    /// The two rows of tiles that hold rows `y..y + 32`, anywhere, and the bit of `y` in the first.
    #[inline(always)]
    fn rows_from(&self, y: i32) -> (&[Arc<[u32]>], u32) {
        let row = (y.max(-TILE_ROWS).min(self.bounds.bottom) + TILE_ROWS) as usize;
        (&self.rows[row / TILE_ROWS as usize..][..2], row as u32 % TILE_ROWS as u32)
    }

    /// Whether any pixel of `area` is in the mask.
    #[inline(always)]
    pub fn any_in<S: Simd>(&self, simd: S, area: Rect) -> bool {
        let area = area.intersection(self.bounds);
        !area.is_empty() && self.any_unlike(simd, area, false)
    }

    /// Whether any pixel of an area, which is in bounds and not empty, is not as expected: in the mask or out of it.
    #[inline(always)]
    pub fn any_unlike<S: Simd>(&self, simd: S, mut area: Rect, is_in: bool) -> bool {
        loop {
            let found = self.any_in_first_rows(simd, area, u32::from(is_in).wrapping_neg());
            area.top += TILE_ROWS;
            if found | (area.top >= area.bottom) {
                return found;
            }
        }
    }

    #[inline(always)]
    fn any_in_first_rows<S: Simd>(&self, simd: S, area: Rect, flipped: u32) -> bool {
        let (row, bit) = (area.top as usize / TILE_ROWS as usize + 1, area.top as u32 % TILE_ROWS as u32);
        let wanted = u64::from(bit_range(0, area.bottom - area.top)) << bit;
        let (pair, mut index, mut width) =
            (&self.rows[row..row + 2], area.left as usize + MAX_LANES, area.right - area.left);
        loop {
            let upper = (load_words(simd, &pair[0], index) ^ flipped) & wanted as u32;
            let shown = upper | (load_words(simd, &pair[1], index) ^ flipped) & (wanted >> 32) as u32;
            let empty = shown.simd_eq(0).to_bitmask().trailing_ones() as i32;
            if width <= lanes::<S>() || empty < lanes::<S>() {
                return empty < width;
            }
            (index, width) = (index + lanes::<S>() as usize, width - lanes::<S>());
        }
    }
}

impl<'a> Bits<'a> for &'a SharedMask {
    #[inline(always)]
    fn bounds(self) -> Rect {
        self.bounds
    }

    #[inline(always)]
    fn tile_row(self, y: i32) -> TileRow<'a> {
        let (pair, bit) = self.rows_from(y);
        let words = [&pair[0][..], &pair[1][..pair[0].len()]];
        TileRow { words, bit, left: -(MAX_LANES as i32) }
    }

    #[inline(always)]
    fn tile_at<S: Simd>(self, simd: S, Point { x, y }: Point) -> Lanes<S> {
        let index = (x.min(self.bounds.right) + MAX_LANES as i32).max(0) as usize;
        let (pair, bit) = self.rows_from(y);
        joined::<S>(load_words(simd, &pair[0], index), load_words(simd, &pair[1], index), bit)
    }

    #[inline(always)]
    fn contains(self, Point { x, y }: Point) -> bool {
        // As unsigned numbers, negative ones are beyond the zeros that lie past the far edges.
        let (x, y) = (x as u32 as u64, y as u32 as usize);
        let row = self.rows.get(y / TILE_ROWS as usize + 1);
        let word = row.and_then(|row| row.get(usize::try_from(x + MAX_LANES as u64).ok()?));
        word.is_some_and(|word| word >> (y % TILE_ROWS as usize) & 1 == 1)
    }
}
