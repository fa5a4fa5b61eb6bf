//! Reading pixels into a mask of those that a palette matches.

use smallvec::SmallVec;

use super::ink::{from_pixels, padded_rows};
use super::{ChannelOrder, Source};
use crate::base::simd::*;
use crate::base::{Point, Rect, parallel};
use crate::color::{Color, Palette, Rule};
use crate::shape::{Mask, Placed, SharedMask, TILE_ROWS};

/// The fewest pixels that are worth reading on several threads.
const PIXELS_FOR_THREADS: i64 = 500_000;

/// With more ranges than this, it pays to ask first which of them a tile's colours come near.
const FEW_RANGES: usize = 6;

/// A palette as ranges that a vector of pixels can be clamped to: those that do not change match.
#[derive(Clone)]
pub(crate) struct Sieve {
    ranges: SmallVec<[u32; 2], 4>,
    /// The paper with its alpha bits set, or zero, which no pixel with its alpha bits set equals.
    paper: u32,
    /// The alpha bits, and the same again if they mean nothing.
    alpha: u32,
    padding: u32,
}

impl Sieve {
    /// Putting the few ranges in the `order` of the pixels saves decoding each of those.
    #[inline]
    pub fn new(palette: &Palette, order: ChannelOrder) -> Self {
        // "Any" takes in every other range.
        let rules = if palette.rules.contains(&Rule::Any) { &[Rule::Any] } else { &palette.rules[..] };
        let alpha = order.encode(Color::BLACK);
        let padding = if order.has_alpha() { 0 } else { alpha };
        let ranges = rules.iter().map(|rule| {
            let [lowest, highest] = rule.range().map(|end| order.encode(end));
            [lowest & !padding, highest | padding]
        });
        Self { ranges: ranges.collect(), paper: palette.paper.map_or(0, |paper| order.encode(paper)), alpha, padding }
    }

    /// Which pixels match in one vector's width of `rows`. Bit 0 is the band's first row.
    #[inline(always)]
    fn tile<S: Simd>(&self, simd: S, rows: BandRows) -> Lanes<S> {
        let count = lanes::<S>() as usize;
        // The last vectors of a band overhang it. Seeing to that in the loop would put its registers on the stack.
        let padded;
        let (pixels, stride) = match rows.pixels.get(..(rows.count - 1) * rows.stride + count) {
            Some(pixels) => (pixels, rows.stride),
            None => {
                padded = padded_rows(rows.pixels, rows.stride);
                (padded[..rows.count].as_flattened(), MAX_LANES)
            }
        };
        let mut found = splat(simd, 0);
        let present = if self.ranges.len() > FEW_RANGES { self.extremes(simd, pixels, stride) } else { [0, u32::MAX] };
        for &[lowest, highest] in &self.ranges {
            if self.ranges.len() > FEW_RANGES && !(none_above(lowest, present[1]) && none_above(present[0], highest)) {
                continue;
            }
            let range = [splat(simd, lowest).bitcast(), splat(simd, highest).bitcast()];
            found |= if self.paper == 0 {
                self.in_range::<S, false>(simd, pixels, stride, range)
            } else {
                self.in_range::<S, true>(simd, pixels, stride, range)
            };
        }
        found << rows.first as u32
    }

    /// A bit for each row whose pixel is in the `range`. Asking about paper in this loop would slow it by a third.
    #[inline(always)]
    fn in_range<S: Simd, const HAS_PAPER: bool>(
        &self,
        simd: S,
        pixels: &[Color],
        stride: usize,
        [lowest, highest]: [S::u8s; 2],
    ) -> Lanes<S> {
        let (mut found, mut bit, mut rest) = (splat(simd, 0), splat(simd, 1), pixels);
        let (paper, alpha) = (splat(simd, self.paper), splat(simd, self.alpha));
        while let Some(row) = rest.get(..lanes::<S>() as usize) {
            let row = from_pixels(simd, row);
            let clamped: Lanes<S> = row.bitcast::<S::u8s>().max(lowest).min(highest).bitcast();
            let matched =
                if HAS_PAPER { clamped.simd_eq(row) & !(row | alpha).simd_eq(paper) } else { clamped.simd_eq(row) };
            found |= matched.select(bit, splat(simd, 0));
            bit += bit;
            let Some(below) = rest.get(stride..) else { break };
            rest = below;
        }
        found
    }

    /// The lowest and highest value of each channel among the pixels of a tile that are not paper.
    #[inline(always)]
    fn extremes<S: Simd>(&self, simd: S, pixels: &[Color], stride: usize) -> [u32; 2] {
        let (mut least, mut most): (S::u8s, S::u8s) = (splat(simd, u32::MAX).bitcast(), splat(simd, 0).bitcast());
        for start in (0..=pixels.len() - lanes::<S>() as usize).step_by(stride) {
            let row = from_pixels(simd, &pixels[start..][..lanes::<S>() as usize]);
            let is_empty = (row | self.alpha).simd_eq(self.paper) | ((row | self.padding) & self.alpha).simd_eq(0);
            least = least.min(is_empty.select(splat(simd, u32::MAX), row).bitcast::<S::u8s>());
            most = most.max(is_empty.select(splat(simd, 0), row).bitcast::<S::u8s>());
        }
        let (least, most): (Lanes<S>, Lanes<S>) = (least.bitcast(), most.bitcast());
        let mut extremes = [0; 2];
        for channel in [0xFF, 0xFF00, 0xFF_0000, 0xFF00_0000] {
            extremes = [extremes[0] | (least & channel).reduce_min(), extremes[1] | (most & channel).reduce_max()];
        }
        extremes
    }
}

#[inline(always)]
fn none_above(channels: u32, limits: u32) -> bool {
    channels.to_ne_bytes().into_iter().zip(limits.to_ne_bytes()).fold(true, |all, (own, limit)| all & (own <= limit))
}

/// The rows of an area that lie in one band.
#[derive(Clone, Copy)]
struct BandRows<'a> {
    /// From the first pixel to read to the end of the band.
    pixels: &'a [Color],
    stride: usize,
    /// Which row of the band the first is.
    first: usize,
    count: usize,
}

impl Source<'_> {
    /// Which pixels of `area` match in one vector's width from column `x`, in the band that begins at `top`.
    #[inline(always)]
    fn tile<S: Simd>(self, simd: S, sieve: &Sieve, area: Rect, top: i32, x: i32) -> Lanes<S> {
        let first = (area.top - top).max(0) as usize;
        let count = (area.bottom - top).min(TILE_ROWS) as usize - first;
        let mut decoded;
        let (pixels, stride) = match self {
            Self::Canvas(canvas) => {
                let stride = canvas.size().width as usize;
                (&canvas.storage.band((top / TILE_ROWS) as usize)[first * stride + x as usize..], stride)
            }
            Self::View(view) if let Some((words, stride)) = view.words() => {
                let band = &words[top as usize * stride..words.len().min((top + TILE_ROWS) as usize * stride)];
                (&band[first * stride + x as usize..], stride)
            }
            Self::View(view) => {
                decoded = [[Color::TRANSPARENT; MAX_LANES]; TILE_ROWS as usize];
                for (row, y) in decoded[..count].iter_mut().zip(top + first as i32..) {
                    view.read(Point::new(x, y), &mut row[..lanes::<S>() as usize]);
                }
                (decoded.as_flattened(), MAX_LANES)
            }
        };
        between(simd, x, x, area.right)
            .select(sieve.tile(simd, BandRows { pixels, stride, first, count }), splat(simd, 0))
    }

    /// Sets the bits of `area` in the `words` of a band, which begin at the area's left.
    #[inline(always)]
    fn update<S: Simd>(self, simd: S, sieve: &Sieve, area: Rect, top: i32, words: &mut [u32]) {
        let (read, mut x) = (bit_range(area.top - top, area.bottom - top), area.left);
        while x < area.right {
            let before = load_words(simd, words, (x - area.left) as usize);
            let kept = between(simd, x, x, area.right).select(before & !read, before);
            store_words::<S>(kept | self.tile(simd, sieve, area, top, x), words, (x - area.left) as usize);
            x += lanes::<S>();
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

    /// The pixels of `area` that match and are not `own`, if there are any. Tiles that are wholly
    /// its own are not read, so a large silhouette costs its outline and not its area.
    #[inline(always)]
    pub fn sift_around<S: Simd>(self, simd: S, sieve: &Sieve, area: Rect, own: Placed) -> Option<Mask> {
        let area = area.intersection(self.bounds());
        let (bounds, mut mask) = (Rect { top: area.top & -TILE_ROWS, ..area }, None);
        let mut top = bounds.top;
        while top < area.bottom && !area.is_empty() {
            let (own, mut x) = (own.tile_row(top), area.left);
            while x < area.right {
                let foreign = !own.tile(simd, x);
                if any_bits::<S>(foreign) {
                    let found = foreign & self.tile(simd, sieve, area, top, x);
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
