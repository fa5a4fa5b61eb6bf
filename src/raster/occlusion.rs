//! Painting opaque commands front to back.
//!
//! When a run of them covers a band many times over, most of their pixels are hidden. Going
//! backwards with one bit for each pixel that is already final skips those a tile at a time, and
//! stops as soon as the band is full. It loses on tiny shapes, so [`pays`] decides.

use super::band::{Band, picture};
use super::command::{Command, Fill, Op, Sources};
use super::ink::{Ink, Set};
use crate::Rect;
use crate::base::simd::*;
use crate::shape::{Opacity, Placed};

/// How many times over a run must cover its band.
const OVERDRAW: u64 = 4;

/// Whether the command's result does not depend on what is under it, and it comes in tiles.
#[inline(always)]
pub(super) fn hides(command: &Command) -> bool {
    use Op::*;
    matches!(
        command.op,
        Rect(Fill::Set(_)) | Stamp(_, Fill::Set(_)) | KeptStamp(_, Fill::Set(_)) | Sprite(_, Opacity::Hard)
    )
}

#[inline(always)]
pub(super) fn pays(run: &[Command], band: Rect) -> bool {
    hides(&run[0]) && run.iter().map(Command::pixels).sum::<u64>() >= OVERDRAW * band.size().area() as u64
}

#[inline(always)]
pub(super) fn paint_front_to_back<S: Simd>(band: &mut Band<S>, run: &[Command], sources: Sources) {
    let mut open = Open::new::<S>(band.area);
    for command in run.iter().rev() {
        let (area, origin) = (command.area(), command.origin);
        let (mask, color) = match command.op {
            Op::Rect(Fill::Set(color)) => (None, color),
            Op::Stamp(mask, Fill::Set(color)) => (Some(sources.mask(mask).at(origin)), color),
            Op::KeptStamp(stamp, Fill::Set(color)) => (Some(sources.stamps.mask(stamp).at(origin)), color),
            Op::Sprite(sprite, _) => {
                let sprite = sources.sprite(sprite);
                let mask = sprite.0.stencil.body.at(origin);
                open.paint(band, area.intersection(mask.bounds()), Some(mask), picture::<false>(sprite, origin));
                continue;
            }
            _ => unreachable!("only commands that hide what is under them are painted front to back"),
        };
        open.paint(band, area, mask, Set::new(band.simd, color));
        if open.tiles == 0 {
            return;
        }
    }
}

/// The pixels of a band that nothing nearer has painted.
struct Open {
    columns: Vec<u32>,
    /// How many tiles still have such a pixel.
    tiles: usize,
}

impl Open {
    fn new<S: Simd>(band: Rect) -> Self {
        let mut columns = vec![bit_range(0, band.height()); band.width() as usize + MAX_LANES];
        columns[band.width() as usize..].fill(0);
        Self { columns, tiles: (band.width() as usize).div_ceil(lanes::<S>() as usize) }
    }

    #[inline(always)]
    fn paint<S: Simd>(&mut self, band: &mut Band<S>, area: Rect, mask: Option<Placed>, ink: impl Ink<S>) {
        if area.is_empty() {
            return;
        }
        let (simd, top) = (band.simd, band.area.top);
        let rows = splat(simd, bit_range(area.top - top, area.bottom - top));
        for x in (area.left & -lanes::<S>()..area.right).step_by(lanes::<S>() as usize) {
            let open = load_words(simd, &self.columns, x as usize);
            let covered = match mask {
                Some(mask) => mask.tile(simd, x, top),
                None => between(simd, x, area.left, area.right).select(rows, splat(simd, 0)),
            };
            let shown = covered & open;
            if any_bits::<S>(shown) {
                store_words::<S>(open ^ shown, &mut self.columns, x as usize);
                self.tiles -= usize::from(!any_bits::<S>(open ^ shown));
                let first = ((shown - 1) & !shown).reduce_min().trailing_ones();
                let end = u32::BITS - shown.reduce_max().leading_zeros();
                band.tile(x, top + first as i32..top + end as i32, shown >> first, ink);
            }
        }
    }
}
