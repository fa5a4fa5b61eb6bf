//! Whether one colour can be a blend of two others.

use super::Grain;
use crate::color::Color;

/// What may be put down to the format.
pub(super) struct Slack {
    /// The largest error in a channel, in the middle of a patch.
    pub noise: u8,
    /// The largest variation within a flat patch.
    pub flatness: u8,
    /// How far a blend may lie from its line, in brightness and in hue.
    pub off_line: f32,
    /// How much of its hue a thin stroke is sure to keep.
    hue_kept: f32,
}

impl Slack {
    pub fn of(grain: Grain) -> Self {
        match grain {
            Grain::Clean => Self { noise: 0, flatness: 3, off_line: 16.0, hue_kept: 1.0 },
            Grain::Noisy => Self { noise: 16, flatness: 16, off_line: 24.0, hue_kept: 0.3 },
        }
    }

    /// `pixel` as `paint` over `under`, if it can be one. Brightness counts for more than hue,
    /// because lossy formats keep it sharp and blur the rest.
    #[inline]
    pub fn blend(&self, pixel: Color, paint: Color, under: Color) -> Option<Blend> {
        let ([light, blue, red], [paint_light, paint_blue, paint_red]) =
            (luma_chroma(pixel, under), luma_chroma(paint, under));
        let (hue, paint_hue) = (blue * paint_blue + red * paint_red, paint_blue * paint_blue + paint_red * paint_red);
        let weight = self.hue_kept * self.hue_kept;
        let share = ratio(light * paint_light + weight * hue, paint_light * paint_light + weight * paint_hue);
        let hue_share = ratio(hue, paint_hue).clamp(share * self.hue_kept, 1.0 - (1.0 - share) * self.hue_kept + 1e-6);
        let errors = [light - share * paint_light, blue - hue_share * paint_blue, red - hue_share * paint_red];
        let error = errors.iter().map(|error| error * error).sum::<f32>().sqrt();
        (error <= self.off_line).then_some(Blend { share, error })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Blend {
    pub share: f32,
    pub error: f32,
}

/// How much of `paint`'s hue some pixels on `paper` have, for the share of its brightness that they have.
pub(super) fn hue_for_brightness(pixels: impl Iterator<Item = Color>, paint: Color, paper: Color) -> f32 {
    let add = |sum: [f32; 3], pixel| {
        let own = luma_chroma(pixel, paper);
        [sum[0] + own[0], sum[1] + own[1], sum[2] + own[2]]
    };
    let ([light, blue, red], [paint_light, paint_blue, paint_red]) =
        (pixels.fold([0.0; 3], add), luma_chroma(paint, paper));
    let paint_hue = paint_blue * paint_blue + paint_red * paint_red;
    // A grey has no hue to keep, and a paint as bright as the paper has nothing to measure it by.
    if paint_hue < 400.0 || paint_light.abs() < 20.0 {
        return 1.0;
    }
    ratio((blue * paint_blue + red * paint_red) / paint_hue, light / paint_light)
}

/// A quotient kept between 0 and 1; 1 if there is nothing to divide by.
fn ratio(part: f32, whole: f32) -> f32 {
    if whole > 0.0 { (part / whole).clamp(0.0, 1.0) } else { 1.0 }
}

/// How `color` differs from `base`, in JPEG's Y, Cb and Cr.
#[inline(always)]
fn luma_chroma(color: Color, base: Color) -> [f32; 3] {
    let apart = |own: u8, other: u8| f32::from(i16::from(own) - i16::from(other));
    let (r, g, b) = (apart(color.r, base.r), apart(color.g, base.g), apart(color.b, base.b));
    let luma = 0.299 * r + 0.587 * g + 0.114 * b;
    [luma, 0.564 * (b - luma), 0.713 * (r - luma)]
}
