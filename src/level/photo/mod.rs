//! What is ink in a photograph or a scan. Each pixel is judged against the paper near it.

mod lighting;
mod pens;
pub(super) mod ruling;

use imageproc::filter::box_filter;
use lighting::Lighting;

use super::edges;
use super::paper::Share;
use super::plane::{AROUND, EMPTY, Plane, SOLID, brightness, quantile, samples};
use crate::base::Point;
use crate::color::Color;
use crate::raster::Canvas;

/// Darkness runs from 0 on the paper to 255 on black. Less than this is never ink, and a mark needs more somewhere.
const FAINTEST_INK: u8 = 16;
const FAINTEST_MARK: u8 = 30;
/// At first darkness is stored with this added, so that the noise can cancel out.
const OFFSET: u8 = 40;
/// A picture with less bare paper than this is no drawing, and nor is one whose hue drifts more than light makes it.
const LEAST_PAPER: f32 = 0.25;
const MOST_DRIFT: i32 = 40;

pub(super) struct Photograph {
    /// The index of each solid pixel's pen is added to its value.
    pub ink: Plane,
    pub pens: Vec<Share>,
    /// The sheet's colour where the light is middling.
    pub paper: Color,
    pub is_ruled: bool,
    lighting: Lighting,
    flip: u8,
}

/// A picture with its marks made darker than its ground, as those of chalk are not.
struct Sheet<'a> {
    picture: &'a Canvas<'a>,
    /// What each channel is combined with by exclusive or: 255 gives the negative.
    flip: u8,
    lighting: Lighting,
    /// The radius of the blur that takes out the noise.
    blur: i32,
}

impl Photograph {
    /// Reads a drawing. Anything else gives nothing.
    pub fn read(picture: &Canvas) -> Option<Self> {
        let (size, flip) = (picture.size(), if is_chalk(picture) { 255 } else { 0 });
        let longest = size.width.max(size.height);
        let lighting = Lighting::new(size, |at| flipped(picture.pixel(at), flip));
        if lighting.bare < LEAST_PAPER || lighting.drift > MOST_DRIFT {
            return None;
        }
        let sheet = Sheet { picture, flip, lighting, blur: (longest + 1000) / 2000 };
        let mut darkness = sheet.darkness(|taken| taken[0].max(taken[1]).max(taken[2]));
        let mut floor = sheet.noise(&darkness).max(FAINTEST_INK);
        let is_ruled = ruling::find(&darkness, OFFSET).is_some();
        if is_ruled {
            darkness = sheet.darkness(without_pastels);
            floor = floor.max(ruling::find(&darkness, OFFSET).map_or(0, |ruling| ruling + ruling / 4));
        }
        darkness.0.iter_mut().for_each(|darkness| *darkness = darkness.saturating_sub(OFFSET));
        let mut ink = Plane::from_rows(size, |y, row| {
            row.iter_mut().zip(darkness.row(y)).for_each(|(ink, &own)| *ink = if own > floor { SOLID } else { EMPTY });
        });
        edges::trim(&mut ink, &darkness, |_, _| true);
        drop_smudges(&mut ink, &darkness, floor, (longest / 130).max(2));
        let (pens, ink) = pens::find(&ink, &darkness, sheet.blur, |at| sheet.absorption(at));
        Some(Self { ink, pens, paper: flipped(sheet.lighting.typical, flip), is_ruled, lighting: sheet.lighting, flip })
    }

    /// Paints over a row of the picture with the bare paper, in the light that falls there.
    pub fn rub_out(&self, y: i32, row: &mut [Color]) {
        for (pixel, gains) in row.iter_mut().zip(self.lighting.gains(y)) {
            let [r, g, b] = gains.map(|gain| (gain.recip() + 0.5) as u8);
            *pixel = flipped(Color::rgb(r, g, b), self.flip);
        }
    }

    /// The colour of the pen that a pixel was drawn with.
    pub fn pen_at(&self, at: Point) -> Option<Color> {
        Some(self.pens[usize::from(self.ink.get(at).checked_sub(SOLID)?)].color)
    }
}

#[inline]
fn flipped(color: Color, flip: u8) -> Color {
    if color.is_solid() { Color::rgb(color.r ^ flip, color.g ^ flip, color.b ^ flip) } else { Color::WHITE }
}

/// Whether it is dark, and what stands out from its surroundings is lighter than they are.
fn is_chalk(picture: &Canvas) -> bool {
    let reach = (picture.size().width.max(picture.size().height) / 100).max(3);
    let (inner, light) = (picture.bounds().grown(-reach), |at| i64::from(brightness(picture.pixel(at))));
    let places = samples(picture.size()).filter(|&at| inner.contains(at));
    let excess = |at| 4 * light(at) - AROUND[..4].iter().map(|&step| light(at + step * reach)).sum::<i64>();
    quantile(places.clone().map(light), 0.5) < 110 && places.map(|at| excess(at).pow(3)).sum::<i64>() > 0
}

/// The darkness of ink on ruled paper, where a pale blue or pink counts for nothing.
#[inline]
fn without_pastels([r, g, b]: pens::Absorption) -> f32 {
    let (least, most) = (r.min(g).min(b), r.max(g).max(b));
    least.max((3.0 * (most - 0.4)).min(most))
}

impl Sheet<'_> {
    /// How dark each pixel is by some `measure`, with the offset.
    fn darkness(&self, measure: impl Fn(pens::Absorption) -> f32 + Sync) -> Plane {
        let raw = Plane::from_rows(self.picture.size(), |y, row| {
            for ((darkness, &pixel), gains) in row.iter_mut().zip(self.picture.row(y)).zip(self.lighting.gains(y)) {
                let light = flipped(pixel, self.flip).channels();
                let taken = [0, 1, 2].map(|channel| 1.0 - f32::from(light[channel]) * gains[channel]);
                *darkness = (f32::from(OFFSET) + 255.0 * measure(taken)) as u8;
            }
        });
        Plane(box_filter(&raw.0, self.blur as u32, self.blur as u32))
    }

    /// The darkness that noise alone stays under.
    fn noise(&self, darkness: &Plane) -> u8 {
        // Two pixels that are just too far apart to share their noise differ by about one standard deviation.
        let apart = Point::new(2 * self.blur + 2, 0);
        let differences = samples(darkness.size()).map(|at| darkness.get(at).abs_diff(darkness.get(at + apart)));
        quantile(differences, 0.5).saturating_mul(5).min(64)
    }

    /// What the ink round a pixel takes out of the light, or for chalk what it lacks of white.
    fn absorption(&self, at: Point) -> pens::Absorption {
        let paper = if self.flip == 0 { self.lighting.near(at) } else { [255.0; 3] };
        let around =
            AROUND[..4].iter().map(|&step| at + step * self.blur).filter(|&at| self.picture.bounds().contains(at));
        let (sum, count) = around.chain([at]).fold(([0.0; 3], 0.0), |(sum, count), at| {
            let light = self.picture.pixel(at).channels();
            ([0, 1, 2].map(|channel| sum[channel] + f32::from(light[channel])), count + 1.0)
        });
        [0, 1, 2].map(|channel| 1.0 - sum[channel] / count / paper[channel])
    }
}

/// Takes away each patch that is nowhere as dark as a mark: smudges, ghosts of old drawings, and what shows through.
/// One that is hardly larger than a `speck` must be darker still, as dust and the crossings of ruled lines are not.
fn drop_smudges(ink: &mut Plane, darkness: &Plane, floor: u8, speck: i32) {
    let boldest = quantile(samples(ink.size()).filter(|&at| ink.get(at) == SOLID).map(|at| darkness.get(at)), 0.9);
    let mark = u32::from(FAINTEST_MARK.max(floor.saturating_add(floor / 4)).max(boldest / 5));
    ink.drop_patches(darkness, |size, darkest| {
        let needed = match size / speck {
            0 => 2 * mark,
            1 => 5 * mark / 3,
            _ => mark,
        };
        u32::from(darkest) < needed.min(mark.max(170))
    });
}
