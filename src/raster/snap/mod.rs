//! Hardening the soft edges of a painted picture.
//!
//! A soft brush leaves pixels that are part paint and part paper, and a lossy format adds noise to
//! all of them. An exact rule would see holes. A wide tolerance would close them, but would also
//! swallow other colours. So each stray pixel is explained instead: if it lies on the line between a
//! rule's colour and something that it could have been blended with, nearer the rule's end, it is paint.

mod blend;
mod patches;

use std::cell::LazyCell;
use std::ops::Deref;

use blend::{Slack, hue_for_brightness};
use patches::{Colors, Patches};

use super::{Canvas, Paint};
use crate::base::{Point, Rect, parallel};
use crate::color::{Color, Palette, Rule};
use crate::shape::Span;

/// The least share of a colour that counts as "mostly": a half, less room for rounding.
const MOSTLY: f32 = 0.49;
/// The share from which a pixel is surely that paint, and no paler colour of its own.
const CORE: f32 = 0.7;
/// The most steps from the faint edge of a stroke to its core.
const WIDEST_HALO: usize = 24;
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
    /// In a noisy picture, the noise on the paper becomes paper too. Where [`Rule::Any`] would take the
    /// fainter part of a fringe on the paper, that becomes the colour as well.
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
                    Verdict::LookAround => self.explain(at, pixel, &patches),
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

    /// The colour that a stray pixel stands for. The patches are worked out only if a pixel needs them.
    fn explain(&self, at: Point, pixel: Color, patches: &impl Deref<Target = Patches>) -> Option<Color> {
        let plain = self.unnoised(at, pixel);
        if plain.is_some() || self.paints.is_empty() {
            return plain;
        }
        let is_flat = patches.contains(at);
        let paint = if is_flat { None } else { self.unblended(at, pixel, patches) };
        paint.or_else(|| self.halo_of(at, pixel, is_flat))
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

    /// The paint whose faint outer edge a pixel is, if [`Rule::Any`] would else take it and so put a
    /// shell round the paint. It is the one that is reached by going on towards more colour.
    fn halo_of(&self, mut at: Point, pixel: Color, is_flat: bool) -> Option<Color> {
        let paper = self.palette.paper.filter(|_| self.palette.rules.contains(&Rule::Any))?;
        let slack = self.slack.off_line as u8;
        let is_thinned = |paint: &Color, color| paint.share_in(color, Some(paper), slack).is_some();
        if is_flat && paper.gap(pixel) > slack || !self.paints.iter().any(|paint| is_thinned(paint, pixel)) {
            return None;
        }
        let strength = |point: Point| {
            Some(self.original.pixel(point))
                .filter(|color| color.is_solid())
                .map_or(0, |color| paper.distance_squared(color))
        };
        for _ in 0..WIDEST_HALO {
            let here = self.original.pixel(at);
            let mostly = |paint: &&Color| paint.share_in(here, Some(paper), slack).is_some_and(|share| share >= CORE);
            if let Some(&paint) = self.paints.iter().filter(mostly).min_by_key(|paint| paint.distance_squared(here)) {
                return is_thinned(&paint, pixel).then_some(paint);
            }
            // Only the faintest edges are level for more than a pixel.
            let reach = if paper.gap(here) <= slack { 3 } else { 1 };
            let stronger = |radius| {
                Rect::pixel(at)
                    .grown(radius)
                    .points()
                    .max_by_key(|&point| strength(point))
                    .filter(|&next| strength(next) > strength(at))
            };
            at = (1..=reach).find_map(stronger)?;
        }
        None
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
                    && (Some(under) != self.palette.paper || self.has_hue_around(at, paint, under))
                {
                    best = Some((paint, blend.error));
                }
            }
        }
        // The edge of a colour that has no name can pass for a poor blend of one that has.
        let (paint, error) = best?;
        let is_plainer = |&patch| {
            unders
                .iter()
                .any(|&under| self.slack.blend(pixel, patch, under).is_some_and(|blend| blend.error < error / 2.0))
        };
        (!plain.clone().any(is_plainer)).then_some(paint)
    }

    /// A lossy format spreads the hue of a thin stroke but keeps its sum, which tells a red line from a
    /// brown one. Where [`Rule::Any`] takes what is left no hole can open, so more is asked.
    fn has_hue_around(&self, at: Point, paint: Color, paper: Color) -> bool {
        let least = if self.palette.rules.contains(&Rule::Any) { 0.6 } else { 0.25 };
        self.slack.noise == 0
            || hue_for_brightness(
                self.original.read(Rect::pixel(at).grown(2)).filter(|color| color.is_solid()),
                paint,
                paper,
            ) >= least
    }
}
