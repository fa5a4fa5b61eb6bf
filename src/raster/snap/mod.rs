//! Hardening the soft edges of a painted picture.
//!
//! A soft brush leaves pixels that are part paint and part paper, and a lossy format adds noise to
//! all of them. An exact rule would see holes. A wide tolerance would close them, but would also
//! swallow other colours. So each stray pixel is explained instead: if it lies on the line between a
//! rule's colour and something that it could have been blended with, nearer the rule's end, it is paint.

mod blend;
mod patches;

use std::cell::LazyCell;

use blend::Slack;
use patches::{Colors, Patches};

use super::{Canvas, Paint};
use crate::base::parallel;
use crate::shape::Span;
use crate::{Color, Palette, Point, Rect, Rule};

/// The least share of a colour that counts as "mostly": a half, less room for rounding.
const MOSTLY: f32 = 0.49;
/// How far a lossy format's ripples reach from an edge: within one of its blocks.
const RINGING: i32 = 7;
/// How many rows one thread examines at a time.
const BLOCK: usize = 64;
/// How many rows are examined before their changes are drawn, which bounds the memory.
const ROWS_AT_ONCE: usize = 16 * BLOCK;

/// How faithfully a picture's format kept its colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grain {
    /// Exactly, as PNG, GIF and BMP do.
    Clean,
    /// With noise and blurred hues, as JPEG does.
    Noisy,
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
        let snapper = Snapper { original: self.to_shared(), palette, paints, slack: Slack::of(grain) };
        let rows: Vec<i32> = (0..self.size().height).collect();
        for rows in rows.chunks(ROWS_AT_ONCE) {
            let mut blocks: Vec<_> = rows.chunks(BLOCK).map(|rows| (rows, Vec::new())).collect();
            parallel::for_each(blocks.iter_mut(), true, |(rows, changes)| *changes = snapper.block(rows));
            self.batch(|batch| {
                for (span, color) in blocks.iter().flat_map(|(_, changes)| changes) {
                    batch.draw(span.bounds(), Paint::Replace(*color));
                }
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
    fn block(&self, rows: &[i32]) -> Vec<(Span, Color)> {
        let patches = LazyCell::new(|| {
            Patches::near(rows[0]..rows[0] + rows.len() as i32, &self.original, &self.paints, &self.slack)
        });
        let mut changes: Vec<(Span, Color)> = Vec::new();
        let mut last = (Color::TRANSPARENT, Verdict::Keep);
        for &y in rows {
            for (&pixel, x) in self.original.row(y).iter().zip(0..) {
                if pixel.word() != last.0.word() {
                    last = (pixel, self.verdict(pixel));
                }
                let at = Point::new(x, y);
                let snapped = match last.1 {
                    Verdict::Keep => None,
                    Verdict::Become(color) => Some(color),
                    Verdict::LookAround => self.unnoised(at, pixel).or_else(|| {
                        if self.paints.is_empty() || patches.contains(at) {
                            None
                        } else {
                            self.unblended(at, pixel, &patches)
                        }
                    }),
                };
                match (snapped, changes.last_mut()) {
                    (Some(color), Some((span, same))) if (span.y, span.right, *same) == (y, x, color) => {
                        span.right += 1
                    }
                    (Some(color), _) => changes.push((Span { y, left: x, right: x + 1 }, color)),
                    (None, _) => {}
                }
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

    /// The paper or paint that a stray pixel is but for noise. Whether it is paper never depends on
    /// the rules, so naming more colours does not change what is solid.
    fn unnoised(&self, at: Point, pixel: Color) -> Option<Color> {
        self.palette.paper.filter(|&paper| self.is_ringing(at, pixel, paper)).or_else(|| {
            let nearest = self.paints.iter().copied().min_by_key(|paint| paint.distance_squared(pixel))?;
            (nearest.gap(pixel) <= self.slack.noise).then_some(nearest)
        })
    }

    /// A lossy format ripples the paper next to an edge, in proportion to the edge's contrast.
    fn is_ringing(&self, at: Point, pixel: Color, paper: Color) -> bool {
        let Some(contrast) =
            paper.gap(pixel).saturating_sub(self.slack.noise).checked_mul(4).filter(|_| self.slack.noise > 0)
        else {
            return false;
        };
        let area = Rect::pixel(at).grown(RINGING).intersection(self.original.bounds());
        let row = |y| &self.original.row(y)[area.left as usize..area.right as usize];
        (area.top..area.bottom).any(|y| row(y).iter().any(|&color| paper.gap(color) >= contrast))
    }

    /// The paint that a pixel of a fringe mostly is.
    fn unblended(&self, at: Point, pixel: Color, patches: &Patches) -> Option<Color> {
        let mut unders = Colors::from_iter(self.palette.paper);
        patches.gather(at, self.slack.noise, &mut unders);
        let plain =
            unders[usize::from(self.palette.paper.is_some())..].iter().filter(|under| !self.paints.contains(under));
        let mut best: Option<(Color, f32)> = None;
        for &paint in &self.paints {
            for &under in unders.iter().chain([&paint]) {
                let Some(blend) = self.slack.blend(pixel, paint, under) else { continue };
                // The fringe of an in-between patch holds no more paint than the patch itself does.
                let explains = |&patch| {
                    self.slack.blend(patch, paint, under).is_some_and(|of_patch| blend.share <= of_patch.share + 0.02)
                };
                if blend.share >= MOSTLY
                    && best.is_none_or(|(_, error)| blend.error < error)
                    && !plain.clone().any(explains)
                {
                    best = Some((paint, blend.error));
                }
            }
        }
        best.map(|(paint, _)| paint)
    }
}
