//! The inner loops of a sieve: rows of pixels, a vector at a time, against one range of colours.

use super::Source;
use crate::base::Rect;
use crate::base::simd::*;

/// How many vectors of a row are read together. Going down one column of vectors at a time costs twice as much.
pub(super) const VECTORS: usize = 4;
/// How many are read together where it is asked only whether any pixel matches.
const WIDEST: usize = 6;
/// The most pixels for which that is asked first. Sifting skips a silhouette's own, so a large one costs its outline.
const LARGEST_AREA: i64 = 64 * 64;

/// For each column of a block of up to [`VECTORS`] vectors by a band, a bit for each row.
pub(super) type Block<S> = [Lanes<S>; VECTORS];

/// Some pixels, from the first vector of their first row to the last vector of their last.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub bytes: &'a [u8],
    /// In bytes.
    pub stride: usize,
    /// In pixels.
    pub width: usize,
}

impl<'a> Rows<'a> {
    /// The bytes that a row needs if its last vector starts at this column. A vector is loaded whole, even of 3-byte pixels.
    #[inline(always)]
    pub fn length<S: Simd>(last: usize, pixel: usize) -> usize {
        last * pixel + size_of::<u32>() * lanes::<S>() as usize
    }

    #[inline(always)]
    pub fn vectors<S: Simd>(self) -> usize {
        self.width.div_ceil(lanes::<S>() as usize)
    }

    /// The first `length` bytes of each row. This takes one comparison a row, where `chunks` takes three.
    #[inline(always)]
    pub fn each(self, length: usize) -> impl Iterator<Item = &'a [u8]> {
        let (starts, mut start) = (self.bytes[length - 1..].len(), 0);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let row = (start < starts).then(|| &self.bytes[start..][..length]);
                start += self.stride;
                row
            },
        )
    }
}

/// The vector that starts at a `column` of a row whose pixels have so many bytes. With three, the fourth means nothing.
#[inline(always)]
pub(super) fn load_pixels<S: Simd>(simd: S, row: &[u8], column: usize, pixel: usize) -> Lanes<S> {
    let bytes = S::u8s::from_slice(simd, &row[column * pixel..Rows::length::<S>(column, pixel)]);
    let spread = lane_numbers(simd) * 0x0303_0303 + u32::from_ne_bytes([0, 1, 2, 2]);
    if pixel == 3 { bytes.swizzle_dyn(spread.bitcast::<S::u8s>()).bitcast() } else { bytes.bitcast() }
}

/// One range of colours in every lane, for pixels of `PIXEL` bytes. Asking about paper slows the loops by a third.
#[derive(Clone, Copy)]
pub(super) struct RangeTest<S: Simd, const PIXEL: usize, const ASKS_PAPER: bool> {
    simd: S,
    highest: S::u8s,
    span: S::u8s,
    paper: Lanes<S>,
    alpha: Lanes<S>,
}

impl<S: Simd, const PIXEL: usize, const ASKS_PAPER: bool> RangeTest<S, PIXEL, ASKS_PAPER> {
    const LANES: usize = lanes::<S>() as usize;

    #[inline(always)]
    pub fn new(simd: S, [lowest, highest]: [u32; 2], paper: u32, alpha: u32) -> Self {
        let (highest, span) = (splat(simd, highest).bitcast(), splat(simd, highest - lowest).bitcast());
        Self { simd, highest, span, paper: splat(simd, paper), alpha: splat(simd, alpha) }
    }

    /// Zero for each pixel that matches, from a `column` on. A channel that is too high wraps round.
    #[inline(always)]
    fn mismatch(self, row: &[u8], column: usize) -> Lanes<S> {
        let pixels = load_pixels(self.simd, row, column, PIXEL);
        let excess: Lanes<S> = (self.highest - pixels.bitcast::<S::u8s>()).saturating_sub(self.span).bitcast();
        if ASKS_PAPER { (pixels | self.alpha).simd_eq(self.paper).select(self.alpha, excess) } else { excess }
    }

    /// Sets the bit of each pixel that matches. Bit 0 is the first row.
    #[inline(always)]
    pub fn add_matches(self, rows: Rows, found: &mut Block<S>) {
        match rows.vectors::<S>() {
            1 => self.add_matches_in::<1>(rows, found),
            2 => self.add_matches_in::<2>(rows, found),
            3 => self.add_matches_in::<3>(rows, found),
            _ => self.add_matches_in::<VECTORS>(rows, found),
        }
    }

    #[inline(always)]
    fn add_matches_in<const WIDE: usize>(self, rows: Rows, found: &mut Block<S>) {
        let mut bit = splat(self.simd, 1);
        for row in rows.each(Rows::length::<S>((WIDE - 1) * Self::LANES, PIXEL)) {
            for (index, found) in found[..WIDE].iter_mut().enumerate() {
                *found |= self.mismatch(row, index * Self::LANES).simd_eq(0).select(bit, splat(self.simd, 0));
            }
            bit += bit;
        }
    }

    /// Grows `bounds` round each of `parts` in which a pixel may match.
    #[inline(always)]
    pub fn add_suspects(self, source: Source, parts: &[Rect], bounds: &mut Rect) {
        for &part in parts {
            if !part.is_empty() && self.may_match(source, part) {
                *bounds = bounds.union(part);
            }
        }
    }

    /// False promises that no pixel of an `area` in bounds matches.
    #[inline(always)]
    fn may_match(self, source: Source, mut area: Rect) -> bool {
        if i64::from(area.right - area.left) * i64::from(area.bottom - area.top) > LARGEST_AREA {
            return true;
        }
        while area.top < area.bottom {
            let (bytes, stride, bottom) = source.rows_from(area.top);
            let last_row = (bottom.min(area.bottom) - 1 - area.top) as usize * stride;
            let mut left = area.left as usize;
            while left < area.right as usize {
                let width = (area.right as usize - left).min(WIDEST * Self::LANES);
                let end = last_row + Rows::length::<S>(left + width.saturating_sub(Self::LANES), PIXEL);
                let Some(bytes) = bytes.get(left * PIXEL..end) else { return true };
                if self.has_match(Rows { bytes, stride, width }) {
                    return true;
                }
                left += width;
            }
            area.top = bottom;
        }
        false
    }

    #[inline(always)]
    fn has_match(self, rows: Rows) -> bool {
        let least = match rows.vectors::<S>() {
            1 => self.least_mismatch::<1>(rows),
            2 => self.least_mismatch::<2>(rows),
            3 => self.least_mismatch::<3>(rows),
            4 => self.least_mismatch::<4>(rows),
            5 => self.least_mismatch::<5>(rows),
            _ => self.least_mismatch::<WIDEST>(rows),
        };
        (least.simd_eq(0) & between(self.simd, 0, 0, rows.width as i32)).any_true()
    }

    /// The last vector of a row overlaps the one before, so that it touches no cache line beyond the row.
    #[inline(always)]
    fn least_mismatch<const WIDE: usize>(self, rows: Rows) -> Lanes<S> {
        // It is within these limits already. Saying so takes the bounds checks out of the loop.
        let last = rows.width.saturating_sub(Self::LANES);
        let last = last.clamp(WIDE.saturating_sub(2) * Self::LANES, (WIDE - 1) * Self::LANES);
        let mut least = splat(self.simd, u32::MAX);
        for row in rows.each(Rows::length::<S>(last, PIXEL)) {
            for index in 0..WIDE - 1 {
                least = least.min(self.mismatch(row, index * Self::LANES));
            }
            least = least.min(self.mismatch(row, last));
        }
        least
    }
}
