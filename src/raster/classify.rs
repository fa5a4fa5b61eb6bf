//! Reading pixels into a mask of those that a palette matches.

use super::range_test::{Block, Rows, VECTORS};
use super::{Sieve, Source};
use crate::base::simd::*;
use crate::base::{Rect, parallel};
use crate::shape::{Mask, Placed, SharedMask, TILE_ROWS};

/// The fewest pixels that are worth reading on several threads.
const PIXELS_FOR_THREADS: i64 = 500_000;

#[inline(always)]
fn is_blank<S: Simd>([first, second, third, fourth]: Block<S>) -> bool {
    !any_bits::<S>(first | second | third | fourth)
}

/// The first `length` bytes of so many `rows`, for the end of a frame, which a whole vector would overhang.
#[inline(never)]
fn padded_copy(bytes: &[u8], stride: usize, rows: usize, length: usize) -> Vec<u8> {
    let mut copy = vec![0; rows * length];
    for (row, start) in copy.chunks_mut(length).zip((0..).step_by(stride)) {
        let own = &bytes[start..bytes.len().min(start + length)];
        row[..own.len()].copy_from_slice(own);
    }
    copy
}

/// The parts of an area that are each at most a block.
#[inline(always)]
fn blocks<S: Simd>(area: Rect, top: i32) -> impl Iterator<Item = Rect> {
    let (width, rows) = (
        VECTORS as i32 * lanes::<S>(),
        Rect { top: area.top.max(top), bottom: area.bottom.min(top + TILE_ROWS), ..area },
    );
    let count = ((area.right - area.left) as u32).div_ceil(width as u32) as i32;
    (0..count).map(move |index| area.left + index * width).map(move |left| Rect {
        left,
        right: area.right.min(left + width),
        ..rows
    })
}

impl Source<'_> {
    /// Which pixels of a `part` match. Bit 0 is the first row of its band, and columns beyond it mean nothing.
    #[inline(always)]
    fn block<S: Simd>(self, simd: S, sieve: &Sieve, part: Rect) -> Block<S> {
        let ((bytes, stride, _), pixel) = (self.rows_from(part.top), self.order().bytes());
        let (bytes, count) = (&bytes[part.left as usize * pixel..], (part.bottom - part.top) as usize);
        let width = ((part.right - part.left) as usize).next_multiple_of(lanes::<S>() as usize);
        let (length, copy) = (Rows::length::<S>(width - lanes::<S>() as usize, pixel), &mut Vec::new());
        let rows = match bytes.get(..(count - 1) * stride + length) {
            Some(bytes) => Rows { bytes, stride, width },
            None => {
                *copy = padded_copy(bytes, stride, count, length);
                Rows { bytes: copy, stride: length, width }
            }
        };
        let mut found = sieve.block(simd, rows);
        for vector in &mut found {
            *vector <<= part.top as u32 % TILE_ROWS as u32;
        }
        found
    }

    /// Sets the bits of `area` in the `words` of a band, which begin at the area's left.
    #[inline(always)]
    fn update<S: Simd>(self, simd: S, sieve: &Sieve, area: Rect, top: i32, words: &mut [u32]) {
        let read = bit_range(area.top - top, area.bottom - top);
        for part in blocks::<S>(area, top) {
            let mut x = part.left;
            for found in self.block(simd, sieve, part) {
                if x < part.right {
                    let before = load_words(simd, words, (x - area.left) as usize);
                    let after = between(simd, x, x, part.right).select(before & !read | found, before);
                    store_words::<S>(after, words, (x - area.left) as usize);
                }
                x += lanes::<S>();
            }
        }
    }

    /// Brings an `area` in bounds up to date in a mask of the whole canvas.
    pub fn sift_into(self, sieve: &Sieve, area: Rect, mask: &mut SharedMask) {
        self.sift_rows(
            sieve,
            area,
            mask.tile_rows_mut(area).map(|(top, words)| (top, &mut words[area.left as usize..])),
        );
    }

    /// The pixels of `area` that match.
    pub fn sift(self, sieve: &Sieve, area: Rect) -> Mask {
        let area = area.intersection(self.bounds());
        let mut mask = Mask::new(if area.is_empty() { area } else { Rect { top: area.top & -TILE_ROWS, ..area } });
        let tops = (mask.bounds().top..mask.bounds().bottom).step_by(TILE_ROWS as usize);
        self.sift_rows(sieve, area, tops.zip(mask.tile_rows_mut()));
        mask
    }

    /// `rows` are the top of each band, and its words from the left of `area`.
    fn sift_rows<'w>(
        self,
        sieve: &Sieve,
        area: Rect,
        rows: impl DoubleEndedIterator<Item = (i32, &'w mut [u32])> + Send,
    ) {
        parallel::for_each(rows, area.size().area() >= PIXELS_FOR_THREADS, |(top, words)| {
            with_simd!(self.instructions(), simd => self.update(simd, sieve, area, top, words));
        });
    }

    /// The pixels of `area` that match and are not `own`, if there are any. Blocks that are wholly
    /// its own are not read, so a large silhouette costs its outline and not its area.
    #[inline(always)]
    pub fn sift_around<S: Simd>(self, simd: S, sieve: &Sieve, area: Rect, own: Placed) -> Option<Mask> {
        let area = area.intersection(self.bounds());
        let (bounds, mut mask) = (Rect { top: area.top & -TILE_ROWS, ..area }, None);
        let mut top = bounds.top;
        while top < area.bottom && !area.is_empty() {
            for part in blocks::<S>(area, top) {
                let Some(found) = self.block_around(simd, sieve, part, own) else { continue };
                let mask = mask.get_or_insert_with(|| Mask::new(bounds));
                for (x, found) in (part.left..part.right).step_by(lanes::<S>() as usize).zip(found) {
                    mask.set_tile::<S>(x, top, found);
                }
            }
            top += TILE_ROWS;
        }
        mask
    }

    /// As [`Self::block`], for the pixels that are not `own`, if any of those match.
    #[inline(always)]
    fn block_around<S: Simd>(self, simd: S, sieve: &Sieve, part: Rect, own: Placed) -> Option<Block<S>> {
        let (own, mut foreign) = (own.tile_row(part.top & -TILE_ROWS), [splat(simd, 0); VECTORS]);
        for (index, foreign) in foreign.iter_mut().enumerate() {
            let x = part.left + index as i32 * lanes::<S>();
            *foreign = between(simd, x, part.left, part.right).select(!own.tile(simd, x), splat(simd, 0));
        }
        if is_blank::<S>(foreign) {
            return None;
        }
        let mut found = self.block(simd, sieve, part);
        for (found, foreign) in found.iter_mut().zip(foreign) {
            *found &= foreign;
        }
        (!is_blank::<S>(found)).then_some(found)
    }
}
