//! Reading every strip of a short straight run at once.
//!
//! Each pixel of a strip looks ahead along its own row or column. The nearest that any of them sees
//! is the first pixel of the first strip that holds anything.

use fearless_simd::u32x16;

use crate::base::limits::SILHOUETTE_SIDE;
use crate::base::simd::*;
use crate::base::{Point, Rect, Side};
use crate::shape::{Bits, Placed, TILE_ROWS};

/// The most steps in a run. They are the lanes of a `u32x16`, and with as many rows of a strip they fill a word.
pub(super) const RUN: i32 = TILE_ROWS / 2;
/// How many columns of a strip are slid along their rows at once.
const BLOCK: usize = 32;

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

impl Ahead {
    pub const NOTHING: Self = Self(u32::MAX);
    const ROW_SHIFT: u32 = 14;
    const STEPS_SHIFT: u32 = 2 * Self::ROW_SHIFT;

    #[inline(always)]
    fn bits(steps: u32, row: i32, column: usize) -> u32 {
        const { assert!(SILHOUETTE_SIDE < 1 << Self::ROW_SHIFT && RUN <= 1 << (32 - Self::STEPS_SHIFT)) };
        steps << Self::STEPS_SHIFT | (row as u32) << Self::ROW_SHIFT | column as u32
    }
}

impl Run<'_> {
    #[inline(always)]
    pub fn area(self) -> Rect {
        self.strip.bounds().swept(self.side.step() * (self.steps - 1))
    }

    /// The steps that are free, and the pixel in the strip after them.
    #[inline(always)]
    pub fn locate(self, ahead: Ahead) -> Option<(i32, Point)> {
        let field = |shift: u32| ((ahead.0 >> shift) % (1 << Ahead::ROW_SHIFT)) as i32;
        let (steps, place) = (field(Ahead::STEPS_SHIFT), Point::new(field(0), field(Ahead::ROW_SHIFT)));
        (ahead != Ahead::NOTHING).then_some((steps, self.strip.bounds().position() + self.side.step() * steps + place))
    }

    /// The first of its pixels that is in `obstacles`.
    #[inline(always)]
    pub fn first_in<'b, S: Simd>(self, simd: S, obstacles: impl Bits<'b>) -> Ahead {
        let firsts = if self.side.is_horizontal() {
            self.along_rows(simd, obstacles)
        } else {
            self.along_columns(simd, obstacles)
        };
        Ahead(firsts.reduce_min())
    }

    /// Obstacles are read left to right or top to bottom. So going back, the first strip is this far in.
    #[inline(always)]
    fn back(self) -> i32 {
        if self.side.sign() < 0 { self.steps - 1 } else { 0 }
    }

    /// Slides each block of the strip along a copy of what lies under it, and then looks where it stopped.
    #[inline(always)]
    fn along_rows<'b, S: Simd>(self, simd: S, obstacles: impl Bits<'b>) -> Lanes<S> {
        let Rect { left, top, right, .. } = self.strip.bounds();
        let (width, vector) = ((right - left) as usize, lanes::<S>() as usize);
        let mut firsts = splat(simd, Ahead::NOTHING.0);
        let mut under = [0; BLOCK + RUN as usize + MAX_LANES];
        for (row, words) in self.strip.mask.tile_rows() {
            let row_of_obstacles = obstacles.tile_row(top + row);
            for start in steps_to(width, BLOCK) {
                let (block, columns) = (&words[start..], (width - start).min(BLOCK));
                for column in steps_to(columns + self.steps as usize - 1, vector) {
                    let x = left - self.back() + (start + column) as i32;
                    store_words::<S>(row_of_obstacles.tile(simd, x), &mut under, column);
                }
                let Some(place) = self.slide(simd, &block[..columns], &under) else { continue };
                let steps = place.abs_diff(self.back() as u32);
                for column in steps_to(columns, vector) {
                    let shared = load_words(simd, block, column) & load_words(simd, &under, place as usize + column);
                    let pixels = lane_numbers(simd)
                        + Ahead::bits(steps, row, start + column)
                        + (lowest_bit::<S>(shared) << Ahead::ROW_SHIFT);
                    firsts = firsts.min(shared.simd_eq(0).select(firsts, pixels));
                }
            }
        }
        firsts
    }

    /// Where in `under` the first of `columns` is when they first meet it. A lane is a step.
    #[inline(always)]
    fn slide<S: Simd>(self, simd: S, columns: &[u32], under: &[u32]) -> Option<u32> {
        let mut shared = u32x16::splat(simd, 0);
        for (&column, ahead) in columns.iter().zip(under.windows(RUN as usize)) {
            shared |= u32x16::from_slice(simd, ahead) & column;
        }
        let met = (!shared.simd_eq(0)).to_bitmask() as u32 & bit_range(0, self.steps);
        (met != 0).then(|| if self.back() == 0 { met.trailing_zeros() } else { met.ilog2() })
    }

    /// Takes half a tile of the strip at a time, so that all that it can reach is in one word.
    #[inline(always)]
    fn along_columns<'b, S: Simd>(self, simd: S, obstacles: impl Bits<'b>) -> Lanes<S> {
        let Rect { left, top, right, bottom } = self.strip.bounds();
        let mut firsts = splat(simd, Ahead::NOTHING.0);
        for row in steps_to((bottom - top) as usize, RUN as usize).map(|row| row as i32) {
            let (words, row_of_obstacles) =
                (self.strip.mask.words_below(row), obstacles.tile_row(top + row - self.back()));
            for column in steps_to((right - left) as usize, lanes::<S>() as usize) {
                let pixels = load_words(simd, words, column) >> (row as u32 % TILE_ROWS as u32) & bit_range(0, RUN);
                let under = row_of_obstacles.tile(simd, left + column as i32);
                firsts = firsts.min(self.first_in_columns::<S>(
                    pixels,
                    under,
                    lane_numbers(simd) + Ahead::bits(0, row, column),
                ));
            }
        }
        firsts
    }

    /// For each column, the first of its `pixels` to meet what is `under` it, counted from its `top`.
    /// Shifted by the row of a pixel, a bit of the column is a step.
    #[inline(always)]
    fn first_in_columns<S: Simd>(self, mut pixels: Lanes<S>, under: Lanes<S>, top: Lanes<S>) -> Lanes<S> {
        let (simd, back) = (pixels.token(), self.back());
        let mut firsts = splat(simd, Ahead::NOTHING.0);
        loop {
            let row = lowest_bit::<S>(pixels);
            let met = pixels.simd_eq(0).select(splat(simd, 0), (under >> row) & bit_range(0, self.steps));
            // Going back the nearest is the highest bit. Going forward, all but the lowest are cleared.
            let nearest = highest_bit::<S>(met & (!(met - 1) | if back == 0 { 0 } else { u32::MAX }));
            let steps: Lanes<S> = (nearest.bitcast::<S::i32s>() - back).abs().bitcast();
            let pixel = top + (row << Ahead::ROW_SHIFT) + (steps << Ahead::STEPS_SHIFT);
            firsts = firsts.min(met.simd_eq(0).select(firsts, pixel));
            pixels &= pixels - 1;
            if !any_bits::<S>(pixels) {
                return firsts;
            }
        }
    }
}

/// `(0..end).step_by(step)`, without its checks for overflow.
#[inline(always)]
fn steps_to(end: usize, step: usize) -> impl Iterator<Item = usize> {
    (0..end.div_ceil(step)).map(move |index| index * step)
}
