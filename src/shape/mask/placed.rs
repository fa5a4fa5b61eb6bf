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
        if self.mask.is_one_tile::<S>() {
            return any_bits::<S>(self.mask.first_tile(simd) & other.tile_at(simd, self.bounds().position()));
        }
        apart(
            simd,
            #[inline(always)]
            move || self.meets_tile_by_tile(simd, other),
        )
    }

    #[inline(always)]
    fn meets_tile_by_tile<'b, S: Simd>(self, simd: S, other: impl Bits<'b>) -> bool {
        let Rect { left, mut top, right, bottom } = self.bounds().intersection(other.bounds());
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
        self.meets(simd, other)
            && (frame.encloses(self.bounds())
                || apart(
                    simd,
                    #[inline(always)]
                    move || self.first_shared_tile_by_tile(simd, other, frame).is_some(),
                ))
    }

    /// The first shared pixel, top to bottom and then left to right.
    #[inline(always)]
    pub fn first_shared<'b, S: Simd>(self, simd: S, other: impl Bits<'b>) -> Option<Point> {
        // Mostly there is none, and telling that takes half as long as finding one.
        if self.meets(simd, other) { self.first_shared_in(simd, other, self.bounds()) } else { None }
    }

    /// As [`Self::first_shared`], among the pixels of `frame`.
    #[inline(always)]
    pub fn first_shared_in<'b, S: Simd>(self, simd: S, other: impl Bits<'b>, frame: Rect) -> Option<Point> {
        if self.mask.is_one_tile::<S>() && frame.encloses(self.bounds()) {
            let corner = self.bounds().position();
            return simd.vectorize(
                #[inline(always)]
                move || {
                    let shared = self.mask.first_tile(simd) & other.tile_at(simd, corner);
                    first_of::<S>(places::<S>(shared, lane_numbers(simd)), corner)
                },
            );
        }
        apart(
            simd,
            #[inline(always)]
            move || self.first_shared_tile_by_tile(simd, other, frame),
        )
    }

    #[inline(always)]
    fn first_shared_tile_by_tile<'b, S: Simd>(self, simd: S, other: impl Bits<'b>, frame: Rect) -> Option<Point> {
        let Rect { left, mut top, right, bottom } = self.bounds().intersection(other.bounds()).intersection(frame);
        while top < bottom && left < right {
            let (mut least, mut columns) = (splat(simd, u32::MAX), lane_numbers(simd));
            let (rows, mut x) = ([self.tile_row(top), other.tile_row(top)], left);
            while x < right {
                let shared = rows[0].tile(simd, x) & rows[1].tile(simd, x) & bit_range(0, bottom - top);
                least = between(simd, x, x, right).select(least.min(places::<S>(shared, columns)), least);
                (x, columns) = (x + lanes::<S>(), columns + lanes::<S>() as u32);
            }
            if let Some(first) = first_of::<S>(least, Point::new(left, top)) {
                return Some(first);
            }
            top += TILE_ROWS;
        }
        None
    }

    /// The number of shared pixels.
    #[inline(always)]
    pub fn count_shared<S: Simd>(self, simd: S, other: Placed) -> u64 {
        let (Rect { left, mut top, right, bottom }, mut count) = (self.bounds().intersection(other.bounds()), 0);
        while top < bottom {
            let (rows, mut x, mut counts) = ([self.tile_row(top), other.tile_row(top)], left, splat(simd, 0));
            while x < right {
                counts += (rows[0].tile(simd, x) & rows[1].tile(simd, x)).count_ones();
                x += lanes::<S>();
            }
            (top, count) = (top + TILE_ROWS, count + u64::from(counts.reduce_sum()));
        }
        count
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

/// The top pixel of each column as one number, of its row and then its column, so that the first is the least.
#[inline(always)]
fn places<S: Simd>(tile: Lanes<S>, columns: Lanes<S>) -> Lanes<S> {
    tile.simd_eq(0).select(splat(tile.token(), u32::MAX), lowest_bit::<S>(tile) << 16 | columns)
}

#[inline(always)]
fn first_of<S: Simd>(places: Lanes<S>, corner: Point) -> Option<Point> {
    let first = places.reduce_min();
    (first != u32::MAX).then(|| corner + Point::new((first & 0xFFFF) as i32, (first >> 16) as i32))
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
    fn tile_at<S: Simd>(self, simd: S, corner: Point) -> Lanes<S> {
        self.tile(simd, corner.x, corner.y)
    }

    #[inline(always)]
    fn contains(self, point: Point) -> bool {
        self.contains(point)
    }
}
