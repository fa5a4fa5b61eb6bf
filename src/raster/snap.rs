//! Hardening the soft edges of a painted picture.
//!
//! A soft brush leaves pixels that are part paint and part paper, and a lossy format adds noise to
//! all of them. An exact rule would see holes. A wide tolerance would close them, but would also
//! swallow other colours. So each stray pixel is explained instead: if it lies on the line between a
//! rule's colour and something that it could have been blended with, nearer the rule's end, it is paint.

use super::{Canvas, Paint};
use crate::base::parallel;
use crate::shape::Span;
use crate::{Color, Palette, Point, Rect, Rule};

/// The least share of a colour that counts as "mostly": a half, less room for rounding.
const MOSTLY: f32 = 0.49;
/// A patch is flat when it holds a square that reaches this far from its middle.
const FLAT_RADIUS: i32 = 2;
/// How far the fringe of a patch or stroke reaches.
const FRINGE: i32 = 2;
/// How many rows are examined before their changes are drawn, which bounds the memory.
const ROWS_AT_ONCE: usize = 512;

/// How faithfully a picture's format kept its colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grain {
    /// Exactly, as PNG, GIF and BMP do.
    Clean,
    /// With noise and blurred hues, as JPEG does.
    Noisy,
}

/// What may be put down to the format.
struct Slack {
    /// The largest error in a channel, in the middle of a patch.
    noise: u8,
    /// The largest variation within a flat patch.
    flatness: u8,
    /// How far a blend may lie from its line, in brightness and in hue.
    off_line: f32,
    /// How much of its hue a thin stroke is sure to keep.
    hue_kept: f32,
}

impl Canvas<'_> {
    /// Turns each pixel of a fringe or thin stroke that is mostly the colour of a [`Rule::Color`],
    /// blended with the paper or with a neighbouring colour, into that colour. Plainly different
    /// colours, flat patches of an in-between one, and rules with a stated tolerance are left alone.
    /// In a noisy picture, the noise on the paper becomes paper too.
    pub fn snap(&mut self, palette: &Palette, grain: Grain) {
        let exact = |rule: &&Rule| matches!(rule, Rule::Color(_));
        let paints: Vec<Color> = palette.rules.iter().filter(exact).filter_map(|rule| rule.color()).collect();
        if paints.is_empty() && grain == Grain::Clean {
            return;
        }
        let slack = match grain {
            Grain::Clean => Slack { noise: 0, flatness: 3, off_line: 16.0, hue_kept: 1.0 },
            Grain::Noisy => Slack { noise: 16, flatness: 16, off_line: 24.0, hue_kept: 0.3 },
        };
        let snapper = Snapper { original: self.to_shared(), palette, paints, slack };
        let rows: Vec<i32> = (0..self.size().height).collect();
        for rows in rows.chunks(ROWS_AT_ONCE) {
            let changes = parallel::map(rows, |&y| snapper.row(y));
            self.batch(|batch| {
                changes.iter().flatten().for_each(|(span, color)| batch.draw(span.bounds(), Paint::Replace(*color)))
            });
        }
    }
}

struct Snapper<'a> {
    original: Canvas<'static>,
    palette: &'a Palette,
    paints: Vec<Color>,
    slack: Slack,
}

/// What a colour needs, wherever it is.
#[derive(Clone, Copy)]
enum Verdict {
    Keep,
    Become(Color),
    LookAround,
}

impl Snapper<'_> {
    fn row(&self, y: i32) -> Vec<(Span, Color)> {
        let mut changes: Vec<(Span, Color)> = Vec::new();
        let mut last = (Color::TRANSPARENT, Verdict::Keep);
        for (&pixel, x) in self.original.row(y).iter().zip(0..) {
            if pixel.word() != last.0.word() {
                last = (pixel, self.verdict(pixel));
            }
            let snapped = match last.1 {
                Verdict::Keep => None,
                Verdict::Become(color) => Some(color),
                Verdict::LookAround => self.explain(Point::new(x, y), pixel),
            };
            match (snapped, changes.last_mut()) {
                (Some(color), Some((span, same))) if span.right == x && *same == color => span.right += 1,
                (Some(color), _) => changes.push((Span { y, left: x, right: x + 1 }, color)),
                (None, _) => {}
            }
        }
        changes
    }

    fn verdict(&self, pixel: Color) -> Verdict {
        let named = self.palette.classify(pixel).is_some_and(|rule| self.palette.rules[rule] != Rule::Any);
        if named || !pixel.is_solid() || self.palette.paper == Some(pixel.opaque()) {
            return Verdict::Keep;
        }
        match self.palette.paper {
            Some(paper) if paper.gap(pixel) <= self.slack.noise => Verdict::Become(paper),
            _ => Verdict::LookAround,
        }
    }

    fn around(&self, at: Point, radius: i32) -> impl Iterator<Item = (Point, Color)> {
        let area = Rect::pixel(at).grown(radius).intersection(self.original.bounds());
        (area.top..area.bottom).flat_map(move |y| {
            let row = &self.original.row(y)[area.left as usize..area.right as usize];
            row.iter().zip(area.left..).map(move |(&color, x)| (Point::new(x, y), color))
        })
    }

    /// The colour that a stray pixel stands for. Whether it is paper never depends on the rules,
    /// so naming more colours does not change what is solid.
    fn explain(&self, at: Point, pixel: Color) -> Option<Color> {
        if let Some(paper) = self.palette.paper.filter(|&paper| self.is_ringing(at, pixel, paper)) {
            return Some(paper);
        }
        let nearest = self.paints.iter().copied().min_by_key(|paint| paint.distance_squared(pixel))?;
        if nearest.gap(pixel) <= self.slack.noise {
            return Some(nearest);
        }
        if self.is_flat(at, pixel) {
            return None;
        }
        let (mut unders, mut patches) = (Vec::from_iter(self.palette.paper), Vec::new());
        for (point, color) in self.around(at, FRINGE + FLAT_RADIUS).filter(|(_, color)| color.is_solid()) {
            let paint = self.paints.iter().find(|paint| paint.gap(color) <= self.slack.noise).copied();
            let seen = paint.unwrap_or(color);
            if !unders.iter().any(|under| under.gap(seen) <= self.slack.noise)
                && (paint.is_some() || self.is_flat(point, color))
            {
                unders.push(seen);
                patches.extend(paint.is_none().then_some(seen));
            }
        }
        let blends = self.paints.iter().flat_map(|&paint| {
            unders
                .iter()
                .chain([&paint])
                .filter_map(|&under| Some((paint, under, self.blend(pixel, paint, under)?)))
                .collect::<Vec<_>>()
        });
        // The fringe of an in-between patch holds no more paint than the patch itself does.
        let belongs_to_patch = |paint, under, share: f32| {
            patches
                .iter()
                .any(|&patch| self.blend(patch, paint, under).is_some_and(|of_patch| share <= of_patch.share + 0.02))
        };
        blends
            .filter(|&(paint, under, blend)| blend.share >= MOSTLY && !belongs_to_patch(paint, under, blend.share))
            .min_by(|a, b| a.2.error.total_cmp(&b.2.error))
            .map(|(paint, ..)| paint)
    }

    /// A lossy format ripples the paper next to an edge, in proportion to the edge's contrast.
    fn is_ringing(&self, at: Point, pixel: Color, paper: Color) -> bool {
        let excess = u32::from(paper.gap(pixel) - self.slack.noise.min(paper.gap(pixel)));
        self.slack.noise > 0
            && excess * 4 <= 255
            && self.around(at, 7).any(|(_, color)| excess * 4 <= paper.gap(color).into())
    }

    fn is_flat(&self, at: Point, color: Color) -> bool {
        self.around(at, FLAT_RADIUS).all(|(_, other)| other.is_solid() && other.gap(color) <= self.slack.flatness)
    }

    /// `pixel` as `paint` over `under`, if it can be one. Brightness counts for more than hue,
    /// because lossy formats keep it sharp and blur the rest.
    fn blend(&self, pixel: Color, paint: Color, under: Color) -> Option<Blend> {
        let ([light, blue, red], [paint_light, paint_blue, paint_red]) =
            (luma_chroma(pixel, under), luma_chroma(paint, under));
        let (hue, paint_hue) = (blue * paint_blue + red * paint_red, paint_blue * paint_blue + paint_red * paint_red);
        let weight = self.slack.hue_kept * self.slack.hue_kept;
        let share = ratio(light * paint_light + weight * hue, paint_light * paint_light + weight * paint_hue);
        let hue_share =
            ratio(hue, paint_hue).clamp(share * self.slack.hue_kept, 1.0 - (1.0 - share) * self.slack.hue_kept + 1e-6);
        let errors = [light - share * paint_light, blue - hue_share * paint_blue, red - hue_share * paint_red];
        let error = errors.iter().map(|error| error * error).sum::<f32>().sqrt();
        (error <= self.slack.off_line).then_some(Blend { share, error })
    }
}

#[derive(Clone, Copy)]
struct Blend {
    share: f32,
    error: f32,
}

/// A quotient kept between 0 and 1; 1 if there is nothing to divide by.
fn ratio(part: f32, whole: f32) -> f32 {
    if whole > 0.0 { (part / whole).clamp(0.0, 1.0) } else { 1.0 }
}

/// How `color` differs from `base`, in JPEG's Y, Cb and Cr.
fn luma_chroma(color: Color, base: Color) -> [f32; 3] {
    let [r, g, b] = [0, 1, 2].map(|channel| f32::from(color.channels()[channel]) - f32::from(base.channels()[channel]));
    let luma = 0.299 * r + 0.587 * g + 0.114 * b;
    [luma, 0.564 * (b - luma), 0.713 * (r - luma)]
}
