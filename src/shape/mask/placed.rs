//! A mask at a position, and the pixels that two of them share.

use super::tiles::TileRow;
use super::{Bits, Mask, TILE_ROWS};
use crate::base::simd::*;
use crate::base::{Point, Rect};
use crate::shape::Span;

/// A mask moved by an offset.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub mask: &'a Mask,
    pub offset: Point,
}

impl<'a> Placed<'a> {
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

    /// Rows `y..y + 32`, anywhere.
    #[inline(always)]
    pub fn tile_row(self, y: i32) -> TileRow<'a> {
        let mut row = self.mask.tile_row(y - self.offset.y);
        row.left += self.offset.x;
        row
    }

    /// Whether the two share a pixel.
    #[inline(always)]
    pub fn meets<'b, S: Simd>(self, simd: S, other: impl Bits<'b>) -> bool {
        let own = self.bounds();
        if (own.right - own.left <= lanes::<S>()) & (own.bottom - own.top <= TILE_ROWS) {
            return any_bits::<S>(self.mask.first_rows(simd, 0) & other.tile_row(own.top).tile(simd, own.left));
        }
        let Rect { left, mut top, right, bottom } = own.intersection(other.bounds());
        while top < bottom {
            let (rows, mut x) = ([self.tile_row(top), other.tile_row(top)], left);
            while x < right {
                if any_bits::<S>(rows[0].tile(simd, x) & rows[1].tile(simd, x)) {
                    return true;
                }
                x += lanes::<S>();
            }
            top += TILE_ROWS;
        }
        false
    }

    /// Whether the two share a pixel of `frame`.
    #[inline(always)]
    pub fn meets_in<'b, S: Simd>(self, simd: S, other: impl Bits<'b>, frame: Rect) -> bool {
        self.meets(simd, other) && (frame.encloses(self.bounds()) || self.first_shared_in(simd, other, frame).is_some())
    }

    /// The first shared pixel, top to bottom and then left to right.
    #[inline(always)]
    pub fn first_shared<'b, S: Simd>(self, simd: S, other: impl Bits<'b>) -> Option<Point> {
        self.first_shared_in(simd, other, self.bounds())
    }

    /// As [`Self::first_shared`], among the pixels of `frame`.
    #[inline(always)]
    pub fn first_shared_in<'b, S: Simd>(self, simd: S, other: impl Bits<'b>, frame: Rect) -> Option<Point> {
        let Rect { left, mut top, right, bottom } = self.bounds().intersection(other.bounds()).intersection(frame);
        while top < bottom && left < right {
            // A pixel's row and column make one number, so the first is the least.
            let (mut least, mut columns) = (splat(simd, u32::MAX), lane_numbers(simd));
            let (rows, mut x) = ([self.tile_row(top), other.tile_row(top)], left);
            while x < right {
                let shared = rows[0].tile(simd, x) & rows[1].tile(simd, x) & bit_range(0, bottom - top);
                let counts = between(simd, x, x, right) & !shared.simd_eq(0);
                least = counts.select(least.min(lowest_bit::<S>(shared) << 16 | columns), least);
                (x, columns) = (x + lanes::<S>(), columns + lanes::<S>() as u32);
            }
            let first = least.reduce_min();
            if first != u32::MAX {
                return Some(Point::new(left + (first & 0xFFFF) as i32, top + (first >> 16) as i32));
            }
            top += TILE_ROWS;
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

impl<'a> Bits<'a> for Placed<'a> {
    #[inline(always)]
    fn bounds(self) -> Rect {
        self.bounds()
    }

    #[inline(always)]
    fn tile_row(self, y: i32) -> TileRow<'a> {
        self.tile_row(y)
    }

    #[inline(always)]
    fn contains(self, point: Point) -> bool {
        self.contains(point)
    }
}
