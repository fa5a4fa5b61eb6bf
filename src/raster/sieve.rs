//! A palette in the form that vectors of pixels are tested against.

use smallvec::SmallVec;

use super::range_test::{Block, RangeTest, Rows, VECTORS, load_pixels};
use super::{ChannelOrder, Source};
use crate::base::Rect;
use crate::base::simd::*;
use crate::color::{Color, Palette, Rule};

/// With more ranges than this, it pays to ask first which of them a block's colours come near.
const FEW_RANGES: usize = 6;

/// Evaluates an expression with `$test` bound to the [`RangeTest`] that suits a sieve's pixels and paper.
macro_rules! with_test {
    ($sieve:expr, $simd:expr, $range:expr, $test:ident => $body:expr) => {{
        let &Sieve { pixel, paper, alpha, .. } = $sieve;
        if pixel == 3 {
            let $test = RangeTest::<_, 3, true>::new($simd, $range, paper, alpha);
            $body
        } else if paper != 0 {
            let $test = RangeTest::<_, 4, true>::new($simd, $range, paper, alpha);
            $body
        } else {
            let $test = RangeTest::<_, 4, false>::new($simd, $range, paper, alpha);
            $body
        }
    }};
}

/// A palette as ranges of each channel, to which a vector of pixels can be compared.
#[derive(Clone)]
pub(crate) struct Sieve {
    /// The lowest and the highest colour of each.
    ranges: SmallVec<[u32; 2], 4>,
    /// The paper with its alpha bits set, or zero, which no pixel with its alpha bits set equals.
    paper: u32,
    /// The alpha bits, and the same again if they mean nothing.
    alpha: u32,
    padding: u32,
    /// The bytes of a pixel.
    pixel: usize,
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
        let paper = palette.paper.map_or(0, |paper| order.encode(paper));
        Self { ranges: ranges.collect(), paper, alpha, padding, pixel: order.bytes() }
    }

    /// Which pixels of `rows` match. Bit 0 is the first row.
    #[inline(always)]
    pub(super) fn block<S: Simd>(&self, simd: S, rows: Rows) -> Block<S> {
        let mut found = [splat(simd, 0); VECTORS];
        let present = if self.ranges.len() > FEW_RANGES { self.extremes(simd, rows) } else { [0, u32::MAX] };
        for &[lowest, highest] in &self.ranges {
            if self.ranges.len() > FEW_RANGES && !(none_above(lowest, present[1]) && none_above(present[0], highest)) {
                continue;
            }
            with_test!(self, simd, [lowest, highest], test => test.add_matches(rows, &mut found));
        }
        found
    }

    /// The bounds of those of `parts` in which a pixel may match. That takes half the work of finding the pixels.
    #[inline(always)]
    pub fn narrow_down<S: Simd>(&self, simd: S, source: Source, parts: &[Rect]) -> Rect {
        if self.ranges.len() > FEW_RANGES {
            return parts.iter().copied().fold(Rect::default(), Rect::union);
        }
        let mut bounds = Rect::default();
        for &range in &self.ranges {
            with_test!(self, simd, range, test => test.add_suspects(source, parts, &mut bounds));
        }
        bounds
    }

    /// The lowest and highest value of each channel among the pixels of a block that are not paper.
    #[inline(always)]
    fn extremes<S: Simd>(&self, simd: S, rows: Rows) -> [u32; 2] {
        let (mut least, mut most): (S::u8s, S::u8s) = (splat(simd, u32::MAX).bitcast(), splat(simd, 0).bitcast());
        let count = lanes::<S>() as usize;
        for bytes in rows.each(Rows::length::<S>(rows.width - count, self.pixel)) {
            for index in 0..rows.vectors::<S>() {
                let row = load_pixels(simd, bytes, index * count, self.pixel);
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
