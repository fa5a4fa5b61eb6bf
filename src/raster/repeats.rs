//! Painting rectangles once for all the rows that they leave alike.
//!
//! After a clear, every row of a band repeats the first, and only the top or bottom of a rectangle
//! can make one differ from the row above. So each narrow column of the band keeps a bit for each row
//! that differs, only those are painted, and the rest are copied at the end. This is what makes deep
//! piles of translucent rectangles cheap, which cannot be painted front to back.

use super::band::Band;
use super::command::{Command, Op};
use super::ink::{Ink, from_pixels, to_pixels, with_ink};
use super::occlusion;
use crate::base::Rect;
use crate::base::simd::*;

/// How many times over the rectangles must cover their band, the clear included.
pub(super) const OVERDRAW: u64 = 3;
/// The least mean width that pays for opaque ones, which take only stores to paint in full.
const LEAST_OPAQUE_WIDTH: u64 = 48;
/// The least mean height that pays for copying rows.
const LEAST_HEIGHT: u64 = 8;
/// With this many tops and bottoms in a column, hardly a row repeats.
const MOST_CUTS: u64 = 32;
/// The width of a column, in vectors.
const VECTORS: usize = 2;

/// How many of the first commands are best painted this way.
#[inline(always)]
pub(super) fn worthwhile(commands: &[Command], band: Rect) -> usize {
    let (mut count, mut pixels, mut widths, mut cuts, mut all_hide) = (0, 0, 0, 0, true);
    if commands[0].area() != band || commands[0].fill().blends {
        return 0;
    }
    for command in commands.iter().take_while(|command| command.op() == Op::Rect) {
        let Rect { left, top, right, bottom } = command.area();
        let width = (right - left) as u64;
        (count, pixels, widths) = (count + 1, pixels + command.pixels(), widths + width);
        cuts += width * (u64::from(top != band.top) + u64::from(bottom != band.bottom));
        all_hide &= occlusion::hides(command);
    }
    let overdraw = pixels / band.size().area() as u64;
    let pays = overdraw >= OVERDRAW && pixels >= LEAST_HEIGHT * widths && cuts < MOST_CUTS * band.width() as u64;
    let has_better_way =
        all_hide && (overdraw >= occlusion::RECT_OVERDRAW || widths < LEAST_OPAQUE_WIDTH * count as u64);
    if pays && !has_better_way { count } else { 0 }
}

/// Paints rectangles, of which the first replaces the whole band.
#[inline(always)]
pub(super) fn paint<S: Simd>(band: &mut Band<S>, rects: &[Command]) {
    if rects.is_empty() {
        return;
    }
    let mut differing = vec![1_u32; band.area.width() as usize / column_width::<S>()];
    let ragged = Rect { left: (differing.len() * column_width::<S>()) as i32, ..band.area };
    for command in rects {
        band.note_opacity(command);
        let (area, fill) = (command.area(), command.fill());
        with_ink!(band, fill, ink => {
            paint_differing(band, &mut differing, area, ink);
            if area.right > ragged.left {
                band.rect(area.intersection(ragged), ink);
            }
        });
    }
    for row in 1..band.area.height() as u32 {
        for (column, rows) in differing.iter().enumerate() {
            copy_row(band, column, row - 1 + (rows >> row & 1), row);
        }
    }
}

#[inline(always)]
const fn column_width<S: Simd>() -> usize {
    VECTORS * lanes::<S>() as usize
}

#[inline(always)]
fn paint_differing<S: Simd>(band: &mut Band<S>, differing: &mut [u32], area: Rect, ink: impl Ink<S>) {
    let (simd, width, stride) = (band.simd, column_width::<S>(), band.stride as u32 as usize);
    let (top, bottom) = (area.top - band.area.top, area.bottom - band.area.top);
    let covered = bit_range(top, bottom);
    let cuts = (covered ^ covered << 1) & bit_range(1, band.area.height());
    let columns = area.left as usize / width..(area.right as usize).div_ceil(width).min(differing.len());
    for column in columns {
        let mut rows = differing[column];
        for row in set_bits(cuts) {
            copy_row(band, column, (rows & bit_range(0, row as i32 + 1)).ilog2(), row);
        }
        rows |= cuts;
        differing[column] = rows;

        let x = column * width;
        for row in set_bits(rows & covered) {
            let start = row as usize * stride + x;
            for (vector, pixels) in
                band.pixels[start..start + width].chunks_exact_mut(lanes::<S>() as usize).enumerate()
            {
                let chosen = between(simd, x as i32 + vector as i32 * lanes::<S>(), area.left, area.right);
                let under = from_pixels(simd, pixels);
                to_pixels::<S>(chosen.select(ink.paint(under, 0, 0), under), pixels);
            }
        }
    }
}

#[inline(always)]
fn copy_row<S: Simd>(band: &mut Band<S>, column: usize, from: u32, to: u32) {
    let (width, stride) = (column_width::<S>(), band.stride as u32 as usize);
    let (from, to) = (from as usize * stride + column * width, to as usize * stride + column * width);
    band.pixels.copy_within(from..from + width, to);
}
