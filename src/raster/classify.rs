//! Reading pixels into a mask of those that a palette matches.

use smallvec::SmallVec;

use super::Canvas;
use super::ink::{ALPHA, from_pixels, padded_rows};
use crate::base::parallel;
use crate::base::simd::*;
use crate::shape::{Mask, Placed, TILE_ROWS};
use crate::{Color, Palette, Rect};

/// The fewest pixels that are worth reading on several threads.
const PIXELS_FOR_THREADS: i64 = 500_000;

/// A palette as ranges that a vector of pixels can be clamped to: those that do not change match.
#[derive(Clone)]
pub(crate) struct Sieve {
    ranges: SmallVec<[[u32; 2]; 4]>,
    /// The paper with its alpha bits set, or zero, which no pixel with its alpha bits set equals.
    paper: u32,
}

impl Sieve {
    #[inline]
    pub fn new(palette: &Palette) -> Self {
        let ranges = palette.rules.iter().map(|rule| rule.range().map(|end| end.word())).collect();
        Self { ranges, paper: palette.paper.map_or(0, |paper| paper.word()) }
    }

    /// A quick test that fails only for pixels that no rule matches.
    #[inline(always)]
    pub fn passes(&self, pixel: Color) -> bool {
        pixel.is_solid() && pixel.opaque().word() != self.paper
    }

    #[inline(always)]
    fn matches<S: Simd>(simd: S, pixels: Lanes<S>, [lowest, highest]: [u32; 2]) -> Choice<S> {
        let (lowest, highest): (S::u8s, S::u8s) = (splat(simd, lowest).bitcast(), splat(simd, highest).bitcast());
        pixels.bitcast::<S::u8s>().max(lowest).min(highest).bitcast::<Lanes<S>>().simd_eq(pixels)
    }
}

impl Canvas<'_> {
    /// Which pixels match in one vector's width of `area`, from its left. The area lies in one band,
    /// and bit 0 is the band's first row.
    #[inline(always)]
    fn sift_tile<S: Simd>(&self, simd: S, sieve: &Sieve, area: Rect) -> Lanes<S> {
        let (width, first_row) = (self.size().width as usize, area.top as usize % TILE_ROWS as usize);
        let band = self.storage.band(area.top as usize / TILE_ROWS as usize);
        let (start, rows, count) =
            (first_row * width + area.left as usize, (area.bottom - area.top) as usize, lanes::<S>() as usize);
        // The last vectors of a band overhang it. Seeing to that in the loop would put its registers on the stack.
        let padded;
        let (pixels, stride) = if start + (rows - 1) * width + count <= band.len() {
            (&band[start..], width)
        } else {
            padded = padded_rows(&band[start..], width);
            (padded.as_flattened(), MAX_LANES)
        };
        let mut found = splat(simd, 0);
        for &range in &sieve.ranges {
            let mut bit = splat(simd, 1 << first_row);
            for row in 0..rows {
                let pixels = from_pixels(simd, &pixels[row * stride..row * stride + count]);
                let matched = Sieve::matches(simd, pixels, range) & !(pixels | ALPHA).simd_eq(sieve.paper);
                found |= matched.select(bit, splat(simd, 0));
                bit <<= 1;
            }
        }
        between(simd, area.left, area.left, area.right).select(found, splat(simd, 0))
    }

    /// Brings `area` of `mask` up to date. The mask's top must be the top of a band.
    pub(crate) fn sift_into(&self, sieve: &Sieve, area: Rect, mask: &mut Mask) {
        let (bounds, area) = (mask.bounds(), area.intersection(mask.bounds()).intersection(self.bounds()));
        if area.is_empty() {
            return;
        }
        let tops = (bounds.top..bounds.bottom).step_by(TILE_ROWS as usize);
        let (first, last) = ((area.top - bounds.top) / TILE_ROWS, (area.bottom - 1 - bounds.top) / TILE_ROWS);
        let tile_rows = mask.tile_rows_mut().zip(tops).skip(first as usize).take((last - first + 1) as usize);
        parallel::for_each(tile_rows, area.size().area() >= PIXELS_FOR_THREADS, |(words, top)| {
            let part = Rect { top: area.top.max(top), bottom: area.bottom.min(top + TILE_ROWS), ..area };
            with_simd!(self.instructions, simd => self.sift_row(simd, sieve, part, &mut words[(area.left - bounds.left) as usize..]));
        });
    }

    #[inline(always)]
    fn sift_row<S: Simd>(&self, simd: S, sieve: &Sieve, area: Rect, words: &mut [u32]) {
        let rows = bit_range(area.top % TILE_ROWS, area.top % TILE_ROWS + area.height());
        for left in (area.left..area.right).step_by(lanes::<S>() as usize) {
            let index = (left - area.left) as usize;
            let before = load_words(simd, words, index);
            let kept = between(simd, left, left, area.right).select(before & !rows, before);
            store_words::<S>(kept | self.sift_tile(simd, sieve, Rect { left, ..area }), words, index);
        }
    }

    /// The pixels of `area` that match.
    pub(crate) fn sift(&self, sieve: &Sieve, area: Rect) -> Mask {
        let area = area.intersection(self.bounds());
        let mut mask = Mask::new(if area.is_empty() { area } else { Rect { top: area.top & -TILE_ROWS, ..area } });
        self.sift_into(sieve, area, &mut mask);
        mask
    }

    /// The pixels of `area` that match and are not `own`, if there are any. Tiles that are wholly
    /// its own are not read, so a large silhouette costs its outline and not its area.
    #[inline(always)]
    pub(crate) fn sift_around<S: Simd>(&self, simd: S, sieve: &Sieve, area: Rect, own: Placed) -> Option<Mask> {
        let area = area.intersection(self.bounds());
        let bounds = Rect { top: area.top & -TILE_ROWS, ..area };
        let mut mask = None;
        if area.is_empty() {
            return None;
        }
        for top in (bounds.top..bounds.bottom).step_by(TILE_ROWS as usize) {
            for left in (area.left..area.right).step_by(lanes::<S>() as usize) {
                let tile = Rect::new((left, top), (lanes::<S>(), TILE_ROWS));
                let foreign = if tile.meets(own.bounds()) { !own.tile(simd, left, top) } else { splat(simd, u32::MAX) };
                if any_bits::<S>(foreign) {
                    let found = foreign & self.sift_tile(simd, sieve, tile.intersection(area));
                    if any_bits::<S>(found) {
                        mask.get_or_insert_with(|| Mask::new(bounds)).set_tile::<S>(left, top, found);
                    }
                }
            }
        }
        mask
    }
}
