//! Painting opaque commands front to back.
//!
//! When a run of them covers a band many times over, most of their pixels are hidden. Going
//! backwards with one bit for each pixel that is already final skips those a tile at a time, and
//! passes over the tiles that are full. It loses on tiny shapes, so [`pays`] decides.

use super::band::{Band, picture};
use super::command::{Command, Op, Sources};
use super::ink::{Ink, Set};
use crate::base::Rect;
use crate::base::simd::*;
use crate::shape::Placed;

/// How many times over a run must cover its band.
pub(super) const OVERDRAW: u64 = 4;
/// The same for rectangles, which cost less to paint in full.
pub(super) const RECT_OVERDRAW: u64 = 10;

/// Whether the command's result does not depend on what is under it, and it comes in tiles.
#[inline(always)]
pub(super) fn hides(command: &Command) -> bool {
    !command.fill().blends & (command.op() != Op::Outline)
}

#[inline(always)]
pub(super) fn pays(run: &[Command], band: Rect) -> bool {
    let cost = |command: &Command| command.pixels() * if command.op() == Op::Rect { OVERDRAW } else { RECT_OVERDRAW };
    hides(&run[0]) && run.iter().map(cost).sum::<u64>() >= OVERDRAW * RECT_OVERDRAW * band.size().area() as u64
}

#[inline(always)]
pub(super) fn paint_front_to_back<S: Simd>(band: &mut Band<S>, run: &[Command], sources: Sources) {
    let mut open = Open::new::<S>(band.area);
    for command in run.iter().rev() {
        let area = command.area();

        match command.op() {
            Op::Sprite => {
                let (mask, ink) = (sources.mask(command), picture::<false>(sources.sprite(command), command.origin));
                open.paint(band, area.intersection(mask.bounds()), Some(mask), ink);
            }
            op => {
                let mask = (op != Op::Rect).then(|| sources.mask(command));
                open.paint(band, area, mask, Set::new(band.simd, command.fill().color));
            }
        }
    }
}

/// The pixels of a band that nothing nearer has painted.
struct Open {
    columns: Vec<u32>,
    /// A bit for each tile that still has such a pixel.
    tiles: Vec<u32>,
}

impl Open {
    fn new<S: Simd>(band: Rect) -> Self {
        let mut columns = vec![bit_range(0, band.height()); band.width() as usize + MAX_LANES];
        columns[band.width() as usize..].fill(0);
        Self { tiles: vec![u32::MAX; columns.len() / lanes::<S>() as usize / 32 + 2], columns }
    }

    /// The bits of the 32 tiles from `first` on, as far as `end`.
    #[inline(always)]
    fn among(&self, first: u32, end: u32) -> u32 {
        let word = first as usize / 32;
        let both = u64::from(self.tiles[word + 1]) << 32 | u64::from(self.tiles[word]);
        (both >> (first % 32)) as u32 & bit_range(0, (end - first) as i32)
    }

    #[inline(always)]
    fn paint<S: Simd>(&mut self, band: &mut Band<S>, area: Rect, mask: Option<Placed>, ink: impl Ink<S>) {
        if area.is_empty() {
            return;
        }
        let (simd, top, width) = (band.simd, band.area.top, lanes::<S>() as u32);
        let rows = splat(simd, bit_range(area.top - top, area.bottom - top));
        let (mut first, end) = (area.left as u32 / width, (area.right as u32).div_ceil(width));
        while first < end {
            for tile in set_bits(self.among(first, end)).map(|tile| first + tile) {
                let (x, columns) = band.vector((tile * width) as i32, area);
                let open = load_words(simd, &self.columns, x as usize);
                let covered = match mask {
                    Some(mask) => mask.tile(simd, x, top),
                    None => columns.select(rows, splat(simd, 0)),
                };
                let shown = covered & open;
                if any_bits::<S>(shown) {
                    store_words::<S>(open ^ shown, &mut self.columns, x as usize);
                    self.tiles[tile as usize / 32] ^= u32::from(!any_bits::<S>(open ^ shown)) << (tile % 32);
                    let first = ((shown - 1) & !shown).reduce_min().trailing_ones();
                    let end = u32::BITS - shown.reduce_max().leading_zeros();
                    band.tile(x, top + first as i32..top + end as i32, shown >> first, ink);
                }
            }
            first += 32;
        }
    }
}
