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

    /// Which pixels match in one vector's width of `rows`, from column `x`. Bit 0 is the band's first row.
    #[inline(always)]
    fn tile<S: Simd>(&self, simd: S, rows: BandRows, x: i32) -> Lanes<S> {
        let count = lanes::<S>() as usize;
        // The last vectors of a band overhang it. Seeing to that in the loop would put its registers on the stack.
        let padded;
        let (pixels, stride) = match rows.pixels.get(x as usize..x as usize + (rows.count - 1) * rows.stride + count) {
            Some(pixels) => (pixels, rows.stride),
            None => {
                padded = padded_rows(&rows.pixels[x as usize..], rows.stride);
                (padded[..rows.count].as_flattened(), MAX_LANES)
            }
        };
        let (mut found, paper, last) = (splat(simd, 0), splat(simd, self.paper), pixels.len() - count);
        for &[lowest, highest] in &self.ranges {
            let (lowest, highest): (S::u8s, S::u8s) = (splat(simd, lowest).bitcast(), splat(simd, highest).bitcast());
            let (mut bit, mut start) = (splat(simd, 1 << rows.first), 0);
            while start <= last {
                let pixels = from_pixels(simd, &pixels[start..][..count]);
                let clamped: Lanes<S> = pixels.bitcast::<S::u8s>().max(lowest).min(highest).bitcast();
                let matched = if self.paper == 0 {
                    clamped.simd_eq(pixels)
                } else {
                    clamped.simd_eq(pixels) & !(pixels | ALPHA).simd_eq(paper)
                };
                found |= matched.select(bit, splat(simd, 0));
                (bit, start) = (bit + bit, start + stride);
            }
        }
        between(simd, x, x, rows.right).select(found, splat(simd, 0))
    }

    /// Sets the bits of `rows` in `words`, which begin at column `left`.
    #[inline(always)]
    fn update<S: Simd>(&self, simd: S, rows: BandRows, left: i32, words: &mut [u32]) {
        let (read, mut x) = (bit_range(rows.first as i32, (rows.first + rows.count) as i32), left);
        while x < rows.right {
            let before = load_words(simd, words, (x - left) as usize);
            let kept = between(simd, x, x, rows.right).select(before & !read, before);
            store_words::<S>(kept | self.tile(simd, rows, x), words, (x - left) as usize);
            x += lanes::<S>();
        }
    }
}

/// The rows of an area that lie in one band.
#[derive(Clone, Copy)]
struct BandRows<'a> {
    /// From the start of the first to the end of the band.
    pixels: &'a [Color],
    stride: usize,
    /// Which row of the band the first is.
    first: usize,
    count: usize,
    right: i32,
}

impl Canvas<'_> {
    #[inline(always)]
    fn rows_of(&self, area: Rect, band_top: i32) -> BandRows<'_> {
        let (stride, first) = (self.size().width as usize, (area.top - band_top).max(0) as usize);
        let count = (area.bottom - band_top).min(TILE_ROWS) as usize - first;
        BandRows {
            pixels: &self.storage.band((band_top / TILE_ROWS) as usize)[first * stride..],
            stride,
            first,
            count,
            right: area.right,
        }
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
            let (rows, words) = (self.rows_of(area, top), &mut words[(area.left - bounds.left) as usize..]);
            with_simd!(self.instructions, simd => sieve.update(simd, rows, area.left, words));
        });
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
        let (bounds, mut mask) = (Rect { top: area.top & -TILE_ROWS, ..area }, None);
        let mut top = bounds.top;
        while top < area.bottom && !area.is_empty() {
            let (rows, own, mut x) = (self.rows_of(area, top), own.tile_row(top), area.left);
            while x < area.right {
                let foreign = !own.tile(simd, x);
                if any_bits::<S>(foreign) {
                    let found = foreign & sieve.tile(simd, rows, x);
                    if any_bits::<S>(found) {
                        mask.get_or_insert_with(|| Mask::new(bounds)).set_tile::<S>(x, top, found);
                    }
                }
                x += lanes::<S>();
            }
            top += TILE_ROWS;
        }
        mask
    }
}
