//! One bit a pixel, laid out for vectors.
//!
//! A word holds 32 rows of one column. So one vector load brings in a tile of up to 16×32 pixels,
//! a step sideways is a different address, and a step up or down is one shift of every lane. A
//! small mover is tested against another, or against the scenery, in a handful of instructions.

use std::ops::ControlFlow;

use super::Span;
use crate::base::simd::*;
use crate::{Point, Rect};

/// The rows in one word of a mask, and in one band of a canvas.
pub(crate) const TILE_ROWS: i32 = 32;

/// A set of pixels within `bounds`. Zeros surround it, so a tile may hang over any edge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mask {
    bounds: Rect,
    stride: u32,
    words: Vec<u32>,
}

/// An area of up to 32 rows, as words and bits of one mask.
#[derive(Clone, Copy, Default)]
pub(crate) struct Window {
    start: u32,
    width: i32,
    /// The bits that it takes of one row of tiles, and of the next.
    rows: [u32; 2],
}

impl Mask {
    pub fn new(bounds: Rect) -> Self {
        let bounds = if bounds.is_empty() { Rect::default() } else { bounds };
        let stride = bounds.width() as usize + MAX_LANES;
        let tile_rows = (bounds.height() / TILE_ROWS) as usize + 3;
        Self { bounds, stride: stride as u32, words: vec![0; stride * tile_rows + MAX_LANES] }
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

    /// The word and the bit of a pixel that is in bounds, or less than a tile outside them.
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

    #[inline]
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

    /// A vector's worth of [`Self::word`], for a tile that meets the bounds.
    #[inline(always)]
    pub fn tile<S: Simd>(&self, simd: S, x: i32, y: i32) -> Lanes<S> {
        let (index, bit) = self.locate(x, y);
        let (lower, upper) =
            (load_words(simd, &self.words, index + self.stride as usize), load_words(simd, &self.words, index));
        (upper >> bit) | ((lower << 1) << (bit ^ 31))
    }

    /// As [`Self::tile`], anywhere. One that is far outside is read from the padding, which takes no branch.
    #[inline(always)]
    pub fn any_tile<S: Simd>(&self, simd: S, x: i32, y: i32) -> Lanes<S> {
        let Rect { left, top, right, bottom } = self.bounds;
        self.tile(
            simd,
            left + (x - left).max(-lanes::<S>()).min(right - left),
            top + (y - top).max(-TILE_ROWS).min(bottom - top),
        )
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

    /// The top and the words of each row of tiles.
    #[inline(always)]
    pub fn tile_rows(&self) -> impl Iterator<Item = (i32, &[u32])> {
        let Rect { left, top, right, bottom } = self.bounds;
        let row = move |y| (y, &self.words[self.locate(left, y).0..][..(right - left) as usize]);
        (top..bottom).step_by(TILE_ROWS as usize).map(row)
    }

    /// The words of each row of tiles, from the left of the bounds, with room for a last whole vector.
    pub fn tile_rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, u32> {
        let (stride, length) = (self.stride as usize, self.words.len());
        self.words[stride + MAX_LANES..length - stride].chunks_exact_mut(stride)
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

    pub fn count(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The smallest rectangle that holds every pixel.
    pub fn tight_bounds(&self) -> Rect {
        let mut tight = Rect::default();
        for (y, words) in self.tile_rows() {
            let filled = |word: &u32| *word != 0;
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

/// Whether `test` holds for the top left of any of the tiles that cover `area`.
#[inline(always)]
fn find_tile<S: Simd>(area: Rect, mut test: impl FnMut(i32, i32) -> bool) -> bool {
    if area.is_empty() {
        return false;
    }
    let (mut x, mut y) = (area.left, area.top);
    while !test(x, y) {
        x += lanes::<S>();
        if x >= area.right {
            (x, y) = (area.left, y + TILE_ROWS);
            if y >= area.bottom {
                return false;
            }
        }
    }
    true
}

/// A mask moved by an offset.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub mask: &'a Mask,
    pub offset: Point,
}

impl Placed<'_> {
    #[inline(always)]
    pub fn bounds(self) -> Rect {
        self.mask.bounds.moved(self.offset)
    }

    #[inline]
    pub fn contains(self, point: Point) -> bool {
        self.mask.contains(point - self.offset)
    }

    #[inline]
    pub fn word(self, x: i32, y: i32) -> u32 {
        self.mask.word(x - self.offset.x, y - self.offset.y)
    }

    #[inline(always)]
    pub fn tile<S: Simd>(self, simd: S, x: i32, y: i32) -> Lanes<S> {
        self.mask.tile(simd, x - self.offset.x, y - self.offset.y)
    }

    /// As [`Self::tile`], anywhere.
    #[inline(always)]
    pub fn any_tile<S: Simd>(self, simd: S, x: i32, y: i32) -> Lanes<S> {
        self.mask.any_tile(simd, x - self.offset.x, y - self.offset.y)
    }

    /// Lane `n` is not zero if `columns`, with their top left at `(x + n, y)`, share a pixel with the mask.
    #[inline(always)]
    pub fn slide<S: Simd>(self, simd: S, columns: &[u32], x: i32, y: i32) -> Lanes<S> {
        let (bounds, width, mut shared) = (self.bounds(), lanes::<S>() as usize, [splat(simd, 0); 2]);
        let (first, end) = ((bounds.left + 1 - width as i32 - x).max(0), (bounds.right - x).min(columns.len() as i32));
        if first < end && (bounds.top - TILE_ROWS..bounds.bottom).contains(&y) {
            let (index, bit) = self.mask.locate(x + first - self.offset.x, y - self.offset.y);
            let length = (end - first) as usize + width - 1;
            let (upper, lower) =
                (&self.mask.words[index..][..length], &self.mask.words[index + self.mask.stride as usize..][..length]);
            for ((&column, upper), lower) in
                columns[first as usize..].iter().zip(upper.windows(width)).zip(lower.windows(width))
            {
                let rows = u64::from(column) << bit;
                shared[0] |= load_words(simd, upper, 0) & rows as u32;
                shared[1] |= load_words(simd, lower, 0) & (rows >> 32) as u32;
            }
        }
        shared[0] | shared[1]
    }

    /// Whether the two share a pixel.
    #[inline(always)]
    pub fn meets<S: Simd>(self, simd: S, other: Placed) -> bool {
        let (own, mask) = (self.bounds(), self.mask);
        if (own.right - own.left <= lanes::<S>()) & (own.bottom - own.top <= TILE_ROWS) {
            return any_bits::<S>(mask.first_rows(simd, 0) & other.any_tile(simd, own.left, own.top));
        }
        find_tile::<S>(
            own.intersection(other.bounds()),
            #[inline(always)]
            |x, y| any_bits::<S>(self.tile(simd, x, y) & other.tile(simd, x, y)),
        )
    }

    /// The first shared pixel, top to bottom and then left to right.
    #[inline(always)]
    pub fn first_shared<S: Simd>(self, simd: S, other: Placed) -> Option<Point> {
        let area = self.bounds().intersection(other.bounds());
        if area.is_empty() {
            return None;
        }
        for y in (area.top..area.bottom).step_by(TILE_ROWS as usize) {
            // A pixel's row and column make one number, so the first is the least.
            let (mut least, mut columns) = (splat(simd, u32::MAX), Lanes::<S>::from_fn(simd, |lane| lane as u32));
            let mut x = area.left;
            while x < area.right {
                let shared = self.tile(simd, x, y) & other.tile(simd, x, y);
                least = shared.simd_eq(0).select(least, least.min(lowest_bit::<S>(shared) << 16 | columns));
                (x, columns) = (x + lanes::<S>(), columns + lanes::<S>() as u32);
            }
            let first = least.reduce_min();
            if first != u32::MAX {
                return Some(Point::new(area.left + (first & 0xFFFF) as i32, y + (first >> 16) as i32));
            }
        }
        None
    }

    /// Visits the shared pixels, column by column within each row of tiles, until `visit` breaks.
    #[inline]
    pub fn each_shared<B>(self, other: Placed, mut visit: impl FnMut(Point) -> ControlFlow<B>) -> Option<B> {
        let area = self.bounds().intersection(other.bounds());
        for y in (area.top..area.bottom).step_by(TILE_ROWS as usize) {
            for x in area.left..area.right {
                for row in set_bits(self.word(x, y) & other.word(x, y)) {
                    if let ControlFlow::Break(result) = visit(Point::new(x, y + row as i32)) {
                        return Some(result);
                    }
                }
            }
        }
        None
    }

    /// The number of shared pixels.
    pub fn count_shared(self, other: Placed) -> u64 {
        let area = self.bounds().intersection(other.bounds());
        let tile_row = |y| (area.left..area.right).map(move |x| (self.word(x, y) & other.word(x, y)).count_ones());
        (area.top..area.bottom).step_by(TILE_ROWS as usize).flat_map(tile_row).map(u64::from).sum()
    }

    /// Emits the pixels in `clip` as the longest possible spans, top to bottom and then left to right.
    pub fn spans(self, clip: Rect, emit: &mut dyn FnMut(Span)) {
        let area = self.bounds().intersection(clip);
        let mut spans = Vec::new();
        for top in (area.top..area.bottom).step_by(TILE_ROWS as usize) {
            let (mut starts, mut before) = ([0; TILE_ROWS as usize], 0);
            for x in area.left..=area.right {
                let word = if x < area.right { self.word(x, top) & bit_range(0, area.bottom - top) } else { 0 };
                for row in set_bits(word ^ before).map(|row| row as usize) {
                    if word >> row & 1 == 1 {
                        starts[row] = x;
                    } else {
                        spans.push(Span { y: top + row as i32, left: starts[row], right: x });
                    }
                }
                before = word;
            }
            spans.sort_by_key(|span| span.y);
            spans.drain(..).for_each(&mut *emit);
        }
    }
}
