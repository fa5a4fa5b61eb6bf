//! What a vector of pixels becomes when it is painted. These are the blending kernels.

use fearless_simd::SimdCvtTruncate;

use crate::base::Point;
use crate::base::simd::*;
use crate::color::Color;
use crate::shape::TILE_ROWS;

/// Where each channel lies in a lane.
const SHIFTS: [u32; 4] = if cfg!(target_endian = "little") { [0, 8, 16, 24] } else { [24, 16, 8, 0] };
pub(super) const ALPHA: u32 = 0xFF << SHIFTS[3];
const EVEN_BYTES: u32 = 0x00FF_00FF;

/// The start of each row of up to a band, as a whole vector, for rows that are too short to be one.
#[cold]
pub(super) fn padded_rows(pixels: &[Color], width: usize) -> [[Color; MAX_LANES]; TILE_ROWS as usize] {
    let mut padded = [[Color::TRANSPARENT; MAX_LANES]; TILE_ROWS as usize];
    for (padded, row) in padded.iter_mut().zip(pixels.chunks(width)) {
        let count = row.len().min(MAX_LANES);
        padded[..count].copy_from_slice(&row[..count]);
    }
    padded
}

#[inline(always)]
pub(super) fn from_pixels<S: Simd>(simd: S, pixels: &[Color]) -> Lanes<S> {
    S::u8s::from_slice(simd, bytemuck::cast_slice(pixels)).bitcast()
}

#[inline(always)]
pub(super) fn to_pixels<S: Simd>(vector: Lanes<S>, pixels: &mut [Color]) {
    vector.bitcast::<S::u8s>().store_slice(bytemuck::cast_slice_mut(pixels));
}

#[inline(always)]
fn all_opaque<S: Simd>(pixels: Lanes<S>) -> bool {
    (pixels & ALPHA).simd_eq(ALPHA).all_true()
}

/// A colour that is ready to be blended over opaque pixels, in 16-bit halves of each lane.
#[derive(Clone, Copy)]
struct Weighted<S: Simd> {
    /// The even and the odd bytes, each times alpha, plus a half for rounding.
    bytes: [S::u16s; 2],
    rest: S::u16s,
}

impl<S: Simd> Weighted<S> {
    #[inline(always)]
    fn new(color: Lanes<S>) -> Self {
        let alpha = (color & ALPHA) >> SHIFTS[3];
        let alpha: S::u16s = (alpha | (alpha << 16)).bitcast();
        let [even, odd] = Self::split(color | ALPHA);
        Self { bytes: [even * alpha + 128, odd * alpha + 128], rest: alpha ^ 255 }
    }

    #[inline(always)]
    fn split(pixels: Lanes<S>) -> [S::u16s; 2] {
        [(pixels & EVEN_BYTES).bitcast(), pixels.bitcast::<S::u16s>() >> 8]
    }

    /// [`Color::over`] when what is under is opaque, so that the divisor is always 255.
    #[inline(always)]
    fn over_opaque(self, under: Lanes<S>) -> Lanes<S> {
        let [even, odd] = Self::split(under);
        let (even, odd) = (even * self.rest + self.bytes[0], odd * self.rest + self.bytes[1]);
        (((even + (even >> 8)) >> 8) | ((odd + (odd >> 8)) & 0xFF00)).bitcast()
    }
}

/// [`Color::over`] in full. Every dividend is under 2^24, where a floored `f32` quotient is exact.
#[inline(always)]
fn over_anything<S: Simd>(simd: S, color: Lanes<S>, under: Lanes<S>) -> Lanes<S> {
    simd.vectorize(
        #[inline(always)]
        || {
            let alpha = channel::<S>(color, 3);
            let (above, below) = (alpha * 255, channel::<S>(under, 3) * (alpha ^ 255));
            let total = above + below;
            let mut blended = quotient::<S>(total + 127, splat(simd, 255)) << SHIFTS[3];
            for (index, shift) in SHIFTS.into_iter().enumerate().take(3) {
                let sum = channel::<S>(color, index) * above + channel::<S>(under, index) * below + (total >> 1);
                blended |= quotient::<S>(sum, total.max(1)) << shift;
            }
            alpha.simd_eq(0).select(under, blended)
        },
    )
}

#[inline(always)]
fn channel<S: Simd>(pixels: Lanes<S>, index: usize) -> Lanes<S> {
    (pixels >> SHIFTS[index]) & 255
}

#[inline(always)]
fn quotient<S: Simd>(dividend: Lanes<S>, divisor: Lanes<S>) -> Lanes<S> {
    let (dividend, divisor): (S::i32s, S::i32s) = (dividend.bitcast(), divisor.bitcast());
    S::i32s::truncate_from(dividend.to_float::<S::f32s>() / divisor.to_float::<S::f32s>()).bitcast()
}

pub(super) trait Ink<S: Simd>: Copy {
    /// What `under`, which starts at pixel `(x, y)`, becomes.
    fn paint(self, under: Lanes<S>, x: i32, y: i32) -> Lanes<S>;
}

/// One colour in place of what is there.
#[derive(Clone, Copy)]
pub(super) struct Set<S: Simd>(Lanes<S>);

impl<S: Simd> Set<S> {
    #[inline(always)]
    pub fn new(simd: S, color: Color) -> Self {
        Self(splat(simd, color.word()))
    }
}

impl<S: Simd> Ink<S> for Set<S> {
    #[inline(always)]
    fn paint(self, _: Lanes<S>, _: i32, _: i32) -> Lanes<S> {
        self.0
    }
}

/// One translucent colour. `OPAQUE` promises that what is under it is opaque.
#[derive(Clone, Copy)]
pub(super) struct Tint<S: Simd, const OPAQUE: bool> {
    color: Lanes<S>,
    weighted: Weighted<S>,
}

impl<S: Simd, const OPAQUE: bool> Tint<S, OPAQUE> {
    #[inline(always)]
    pub fn new(simd: S, color: Color) -> Self {
        let color = splat(simd, color.word());
        Self { color, weighted: Weighted::new(color) }
    }
}

impl<S: Simd, const OPAQUE: bool> Ink<S> for Tint<S, OPAQUE> {
    #[inline(always)]
    fn paint(self, under: Lanes<S>, _: i32, _: i32) -> Lanes<S> {
        if OPAQUE || all_opaque::<S>(under) {
            self.weighted.over_opaque(under)
        } else {
            over_anything(under.token(), self.color, under)
        }
    }
}

/// A picture's own pixels, blended if `BLEND` and else copied.
#[derive(Clone, Copy)]
pub(super) struct Picture<'a, const BLEND: bool> {
    pub pixels: &'a [Color],
    pub width: i32,
    /// Where on the canvas the first of `pixels` lies.
    pub origin: Point,
}

impl<S: Simd, const BLEND: bool> Ink<S> for Picture<'_, BLEND> {
    #[inline(always)]
    fn paint(self, under: Lanes<S>, x: i32, y: i32) -> Lanes<S> {
        let index = ((y - self.origin.y) * self.width + (x - self.origin.x)) as u32 as usize;
        let color = from_pixels(under.token(), &self.pixels[index..index + lanes::<S>() as usize]);
        if !BLEND {
            return color;
        }
        let (clear, opaque) = ((color & ALPHA).simd_eq(0), (color & ALPHA).simd_eq(ALPHA));
        if (clear | opaque).all_true() {
            opaque.select(color, under)
        } else if all_opaque::<S>(under) {
            Weighted::<S>::new(color).over_opaque(under)
        } else {
            over_anything(under.token(), color, under)
        }
    }
}

/// Evaluates an expression with `$ink` bound to the cheapest ink for a fill on a band.
macro_rules! with_ink {
    ($band:expr, $fill:expr, $ink:ident => $body:expr) => {
        if !$fill.blends {
            let $ink = super::ink::Set::new($band.simd, $fill.color);
            $body
        } else if $band.opaque {
            let $ink = super::ink::Tint::<_, true>::new($band.simd, $fill.color);
            $body
        } else {
            let $ink = super::ink::Tint::<_, false>::new($band.simd, $fill.color);
            $body
        }
    };
}
pub(super) use with_ink;
