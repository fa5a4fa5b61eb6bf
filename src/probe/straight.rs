//! Reading every strip of a straight leg at once.
//!
//! Each pixel of a strip looks ahead along its own row or column, and the nearest that any of them
//! sees is how far the strips stay empty. The strip after that is then read as any other is.

use crate::Side;
use crate::base::simd::*;
use crate::shape::{Placed, TILE_ROWS};

/// How many of the next `most` strips, up to 32, hold no pixel of `obstacles`. `strip` is the first of them.
#[inline(always)]
pub(crate) fn empty_strips<S: Simd>(simd: S, strip: Placed, side: Side, most: i32, obstacles: Placed) -> i32 {
    // Either way the window runs left to right or top to bottom, so going back, the first strip is its last bit.
    let back = if side.sign() < 0 { most - 1 } else { 0 };
    let seen = if side.is_horizontal() {
        along_rows(simd, strip, back, most, obstacles)
    } else {
        along_columns(simd, strip, back, obstacles)
    };
    let seen = seen & bit_range(0, most);
    let empty = if side.sign() < 0 { seen.leading_zeros() as i32 - (32 - most) } else { seen.trailing_zeros() as i32 };
    empty.min(most)
}

/// A lane is a step, and each column of the strip is tried at all of them.
#[inline(always)]
fn along_rows<S: Simd>(simd: S, strip: Placed, back: i32, most: i32, obstacles: Placed) -> u32 {
    let (bounds, mut seen) = (strip.bounds(), 0);
    for (top, columns) in strip.mask.tile_rows() {
        for first in (0..most).step_by(lanes::<S>() as usize) {
            let shared = obstacles.slide(simd, columns, bounds.left + first - back, top + strip.offset.y);
            seen |= ((!shared.simd_eq(0)).to_bitmask() as u32) << first;
        }
    }
    seen
}

/// A lane is a column, shifted by the row of its own pixel so that a bit is a step.
#[inline(always)]
fn along_columns<S: Simd>(simd: S, strip: Placed, back: i32, obstacles: Placed) -> u32 {
    let (bounds, mut seen) = (strip.bounds(), splat(simd, 0));
    for y in (bounds.top..bounds.bottom).step_by(TILE_ROWS as usize) {
        for x in (bounds.left..bounds.right).step_by(lanes::<S>() as usize) {
            let upper = obstacles.any_tile(simd, x, y - back);
            let lower = obstacles.any_tile(simd, x, y - back + TILE_ROWS) << 1;
            let mut pixels = strip.tile(simd, x, y);
            while any_bits::<S>(pixels) {
                let row = lowest_bit::<S>(pixels);
                seen |= pixels.simd_eq(0).select(splat(simd, 0), (upper >> row) | (lower << (row ^ 31)));
                pixels &= pixels - 1;
            }
        }
    }
    seen.as_slice().iter().fold(0, |all, lane| all | lane)
}
