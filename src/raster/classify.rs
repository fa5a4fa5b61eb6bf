//! Reading pixels into a mask of those that a palette matches.

use smallvec::SmallVec;

use super::ink::from_pixels;
use super::{ChannelOrder, Source};
use crate::base::simd::*;
use crate::base::{Point, Rect, parallel};
use crate::color::{Color, Palette, Rule};
use crate::shape::{Mask, Placed, SharedMask, TILE_ROWS};

/// The fewest pixels that are worth reading on several threads.
const PIXELS_FOR_THREADS: i64 = 500_000;

/// With more ranges than this, it pays to ask first which of them a block's colours come near.
const FEW_RANGES: usize = 6;

/// How many vectors of a row are read together. Going down one column of vectors at a time costs twice as much.
const VECTORS: usize = 4;

/// For each column of a block of up to [`VECTORS`] vectors by a band, a bit for each row.
type Block<S> = [Lanes<S>; VECTORS];

#[inline(always)]
fn is_blank<S: Simd>([first, second, third, fourth]: Block<S>) -> bool {
    !any_bits::<S>(first | second | third | fourth)
}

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

    /// Which pixels of `rows` match. Bit 0 is the first row.
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, rows: Rows) -> Block<S> {
        let mut found = [splat(simd, 0); VECTORS];
        let present = if self.ranges.len() > FEW_RANGES { self.extremes(simd, rows) } else { [0, u32::MAX] };
        for &[lowest, highest] in &self.ranges {
            if self.ranges.len() > FEW_RANGES && !(none_above(lowest, present[1]) && none_above(present[0], highest)) {
                continue;
            }
            let range = [splat(simd, lowest).bitcast(), splat(simd, highest).bitcast()];
            match rows.vectors {
                1 => self.add_range::<S, 1>(simd, rows, range, &mut found),
                2 => self.add_range::<S, 2>(simd, rows, range, &mut found),
                3 => self.add_range::<S, 3>(simd, rows, range, &mut found),
                _ => self.add_range::<S, VECTORS>(simd, rows, range, &mut found),
            }
        }
        found
    }

    /// Asking about paper where there is none would slow the loop by a third.
    #[inline(always)]
    fn add_range<S: Simd, const WIDE: usize>(&self, simd: S, rows: Rows, range: [S::u8s; 2], found: &mut Block<S>) {
        if self.paper == 0 {
            self.add_matches::<S, WIDE, false>(simd, rows, range, found);
        } else {
            self.add_matches::<S, WIDE, true>(simd, rows, range, found);
        }
    }

    #[inline(always)]
    fn add_matches<S: Simd, const WIDE: usize, const HAS_PAPER: bool>(
        &self,
        simd: S,
        rows: Rows,
        [lowest, highest]: [S::u8s; 2],
        found: &mut Block<S>,
    ) {
        let (count, mut bit, mut rest) = (lanes::<S>() as usize, splat(simd, 1), rows.pixels);
        let (paper, alpha) = (splat(simd, self.paper), splat(simd, self.alpha));
        while let Some(row) = rest.get(..WIDE * count) {
            for (index, found) in found[..WIDE].iter_mut().enumerate() {
                let pixels = from_pixels(simd, &row[index * count..][..count]);
                let clamped: Lanes<S> = pixels.bitcast::<S::u8s>().max(lowest).min(highest).bitcast();
                let is_in_range = clamped.simd_eq(pixels);
                let matched = if HAS_PAPER { is_in_range & !(pixels | alpha).simd_eq(paper) } else { is_in_range };
                *found |= matched.select(bit, splat(simd, 0));
            }
            bit += bit;
            let Some(below) = rest.get(rows.stride..) else { break };
            rest = below;
        }
    }

    /// The lowest and highest value of each channel among the pixels of a block that are not paper.
    #[inline(always)]
    fn extremes<S: Simd>(&self, simd: S, rows: Rows) -> [u32; 2] {
        let (mut least, mut most): (S::u8s, S::u8s) = (splat(simd, u32::MAX).bitcast(), splat(simd, 0).bitcast());
        let count = lanes::<S>() as usize;
        for start in (0..=rows.pixels.len() - rows.vectors * count).step_by(rows.stride) {
            for index in 0..rows.vectors {
                let row = from_pixels(simd, &rows.pixels[start + index * count..][..count]);
                let is_empty = (row | self.alpha).simd_eq(self.paper) | ((row | self.padding) & self.alpha).simd_eq(0);
                least = least.min(is_empty.select(splat(simd, u32::MAX), row).bitcast::<S::u8s>());
                most = most.max(is_empty.select(splat(simd, 0), row).bitcast::<S::u8s>());
            }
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

/// The pixels of a block, from the first vector of its first row to the last vector of its last.
#[derive(Clone, Copy)]
struct Rows<'a> {
    pixels: &'a [Color],
    stride: usize,
    vectors: usize,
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
        let (x, y, count) = (part.left as usize, part.top as usize, (part.bottom - part.top) as usize);
        let (first, vectors) = (y % TILE_ROWS as usize, (part.right as usize - x).div_ceil(lanes::<S>() as usize));
        let onwards = match self {
            Self::Canvas(canvas) => {
                let stride = canvas.size().width as usize;
                Some((&canvas.storage.band(y / TILE_ROWS as usize)[first * stride + x..], stride))
            }
            Self::View(view) => view.words().map(|(words, stride)| (&words[y * stride + x..], stride)),
        };
        let width = vectors * lanes::<S>() as usize;
        let length = |stride: usize| (count - 1) * stride + width;
        let copy;
        let (pixels, stride) = match onwards {
            Some((pixels, stride)) if length(stride) <= pixels.len() => (pixels, stride),
            _ => {
                copy = self.copy_of(part, width, onwards);
                (&copy[..], width)
            }
        };
        let mut found = sieve.block(simd, Rows { pixels: &pixels[..length(stride)], stride, vectors });
        for vector in &mut found {
            *vector <<= first as u32;
        }
        found
    }

    /// For pixels that cannot be read as they lie: they are not whole words, or a vector would overhang the last.
    #[inline(never)]
    fn copy_of(self, part: Rect, width: usize, onwards: Option<(&[Color], usize)>) -> Vec<Color> {
        let mut copy = vec![Color::TRANSPARENT; part.height() as usize * width];
        for (index, row) in copy.chunks_mut(width).map(|row| &mut row[..part.width() as usize]).enumerate() {
            match (onwards, self) {
                (Some((pixels, stride)), _) => row.copy_from_slice(&pixels[index * stride..][..row.len()]),
                (None, Self::View(view)) => view.read(Point::new(part.left, part.top + index as i32), row),
                (None, Self::Canvas(_)) => unreachable!("a canvas is whole words"),
            }
        }
        copy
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
    #[inline(never)]
    pub fn sift_around<S: Simd>(self, simd: S, sieve: &Sieve, area: Rect, own: Placed) -> Option<Mask> {
        simd.vectorize(
            #[inline(always)]
            || {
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
            },
        )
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
