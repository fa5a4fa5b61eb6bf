//! Reading every strip of a short straight run at once.
//!
//! Each pixel of a strip looks ahead along its own row or column. The nearest that any of them sees
//! is the first pixel of the first strip that holds anything.

use fearless_simd::u32x16;

use crate::base::simd::*;
use crate::shape::{Placed, TILE_ROWS};
use crate::{Point, Rect, Side};

/// The most steps in a run.
pub(super) const RUN: i32 = 16;

/// The strips on one side for `steps` steps, of which `strip` is the first.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub strip: Placed<'a>,
    pub side: Side,
    pub steps: i32,
}

/// A pixel of one of a run's strips: the steps before that strip, and its row and column in the strip's bounds.
/// They make one number, so of several the first is the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ahead(u32);

const STEPS: u32 = 28;
const ROW: u32 = 14;

impl Ahead {
    pub const NOTHING: Self = Self(u32::MAX);
}

impl Run<'_> {
    #[inline(always)]
    pub fn area(self) -> Rect {
        self.strip.bounds().swept(self.side.step() * (self.steps - 1))
    }

    /// The steps that are free, and the pixel in the strip after them.
    #[inline(always)]
    pub fn locate(self, ahead: Ahead) -> Option<(i32, Point)> {
        let (steps, part) = ((ahead.0 >> STEPS) as i32, |shift: u32| ((ahead.0 >> shift) % (1 << ROW)) as i32);
        let pixel = self.strip.bounds().position() + self.side.step() * steps + Point::new(part(0), part(ROW));
        (ahead != Ahead::NOTHING).then_some((steps, pixel))
    }

    /// The first of its pixels that is in `obstacles`.
    #[inline(always)]
    pub fn first_in<S: Simd>(self, simd: S, obstacles: Placed) -> Ahead {
        let least = if self.side.is_horizontal() {
            self.along_rows(simd, obstacles)
        } else {
            self.along_columns(simd, obstacles)
        };
        Ahead(least.reduce_min())
    }

    /// Obstacles are read left to right or top to bottom. So going back, the first strip is this far in.
    #[inline(always)]
    fn back(self) -> i32 {
        if self.side.sign() < 0 { self.steps - 1 } else { 0 }
    }

    /// A lane is a step, and each column of the strip is tried at all of them.
    #[inline(always)]
    fn along_rows<S: Simd>(self, simd: S, obstacles: Placed) -> Lanes<S> {
        const COLUMNS: usize = 32;
        let (bounds, back, width) = (self.strip.bounds(), self.back(), lanes::<S>() as usize);
        let (mut least, mut under) = (splat(simd, u32::MAX), [0; COLUMNS + 2 * RUN as usize]);
        for (row, words) in self.strip.mask.tile_rows() {
            let (obstacles, mut first) = (obstacles.tile_row(bounds.top + row), 0);
            while first < (bounds.right - bounds.left) as usize {
                let (words, count) = (&words[first..], ((bounds.right - bounds.left) as usize - first).min(COLUMNS));
                let mut filled = 0;
                while filled < count + self.steps as usize - 1 {
                    store_words::<S>(
                        obstacles.tile(simd, bounds.left - back + (first + filled) as i32),
                        &mut under,
                        filled,
                    );
                    filled += width;
                }
                let mut shared = u32x16::splat(simd, 0);
                for (&column, under) in words[..count].iter().zip(under.windows(RUN as usize)) {
                    shared |= u32x16::from_slice(simd, under) & column;
                }
                let met = (!shared.simd_eq(0)).to_bitmask() as u32 & bit_range(0, self.steps);
                if met != 0 {
                    let shift = if back == 0 { met.trailing_zeros() } else { met.ilog2() };
                    let mut places = lane_numbers(simd)
                        + (shift.abs_diff(back as u32) << STEPS | (row as u32) << ROW | first as u32);
                    let mut column = 0;
                    while column < count {
                        let shared =
                            load_words(simd, words, column) & load_words(simd, &under, column + shift as usize);
                        least = least.min(shared.simd_eq(0).select(least, places + (lowest_bit::<S>(shared) << ROW)));
                        (column, places) = (column + width, places + width as u32);
                    }
                }
                first += COLUMNS;
            }
        }
        least
    }

    /// A lane is a column, shifted by the row of its own pixel so that a bit is a step.
    /// Half a tile is taken at a time, so that all that it can reach is in one word.
    #[inline(always)]
    fn along_columns<S: Simd>(self, simd: S, obstacles: Placed) -> Lanes<S> {
        let (bounds, back, mut least) = (self.strip.bounds(), self.back(), splat(simd, u32::MAX));
        let (all_if_back, mut top) = (if back == 0 { 0 } else { u32::MAX }, bounds.top);
        while top < bounds.bottom {
            let (own, obstacles, mut x) =
                (self.strip.mask.words_below(top - bounds.top), obstacles.tile_row(top - back), bounds.left);
            let mut places = lane_numbers(simd) + (((top - bounds.top) as u32) << ROW);
            while x < bounds.right {
                let (mut pixels, under) = (
                    (load_words(simd, own, (x - bounds.left) as u32 as usize)
                        >> ((top - bounds.top) % TILE_ROWS) as u32)
                        & bit_range(0, RUN),
                    obstacles.tile(simd, x),
                );
                loop {
                    let row = lowest_bit::<S>(pixels);
                    let met = pixels.simd_eq(0).select(splat(simd, 0), (under >> row) & bit_range(0, self.steps));
                    let steps = (highest_bit::<S>(met & (!(met - 1) | all_if_back)).bitcast::<S::i32s>() - back).abs();
                    least = least.min(
                        met.simd_eq(0).select(least, places + (row << ROW) + (steps.bitcast::<Lanes<S>>() << STEPS)),
                    );
                    pixels &= pixels - 1;
                    if !any_bits::<S>(pixels) {
                        break;
                    }
                }
                (x, places) = (x + lanes::<S>(), places + lanes::<S>() as u32);
            }
            top += RUN;
        }
        least
    }
}
