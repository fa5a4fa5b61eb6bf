//! Reading a painted picture: its main colours, its paper and its start marks.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::base::error::ensure;
use crate::base::picture::Picture;
use crate::base::{Error, Point, Rect, Result};
use crate::color::{Color, Rule};
use crate::raster::{Canvas, Grain};
use crate::shape::Mask;

/// How far apart two samples of one colour can be in a noisy picture.
const NOISE: u8 = 24;
/// About how many pixels are looked at to count colours.
const SAMPLES: i64 = 1 << 18;

pub(super) struct Level {
    pub canvas: Canvas<'static>,
    pub grain: Grain,
    main_colors: OnceCell<Vec<(Color, f64)>>,
}

impl Level {
    pub fn new(picture: Picture) -> Result<Self> {
        Ok(Self {
            grain: if picture.lossy { Grain::Noisy } else { Grain::Clean },
            canvas: Canvas::from_image(picture.image)?,
            main_colors: OnceCell::new(),
        })
    }

    pub fn has_transparency(&self) -> bool {
        self.canvas.rows().any(|row| row.iter().fold(u8::MAX, |least, pixel| least.min(pixel.a)) < Color::SOLID_ALPHA)
    }

    /// The commonest colours of the picture as it was loaded, each with its share of the pixels.
    fn main_colors(&self) -> &[(Color, f64)] {
        self.main_colors.get_or_init(|| self.tally(self.samples().map(|at| self.canvas.pixel(at))))
    }

    /// The colours that were painted, and are no mere edge of one: however small a flat patch, or much of a line.
    pub fn painted_colors(&self) -> Vec<(Color, f64)> {
        let noise = if self.grain == Grain::Noisy { NOISE / 4 } else { 0 };
        let if_flat = |at: Point| {
            let color = self.canvas.pixel(at);
            let is_flat =
                self.canvas.read(Rect::pixel(at).grown(1)).all(|other| other.a == color.a && other.gap(color) <= noise);
            if is_flat { color } else { Color::TRANSPARENT }
        };
        let flat = self.tally(self.samples().map(if_flat));
        let is_edge = |color| {
            flat.iter().any(|(paint, _)| {
                flat.iter().any(|&(under, _)| paint.share_in(color, Some(under), 4).is_some_and(|share| share < 1.0))
            })
        };
        let lines = self.main_colors().iter().copied().filter(|&(color, share)| share >= 0.002 && !is_edge(color));
        let mut painted: Vec<(Color, f64)> = Vec::new();
        for (color, share) in flat.iter().copied().chain(lines) {
            match painted.iter_mut().find(|(other, _)| other.gap(color) <= NOISE) {
                Some(known) => known.1 = known.1.max(share),
                None => painted.push((color, share)),
            }
        }
        painted
    }

    fn samples(&self) -> impl Iterator<Item = Point> {
        let size = self.canvas.size();
        // An odd stride does not fall in step with tiles or dithering.
        let stride = (size.area() / SAMPLES) | 1;
        let sample = move |index: i64| {
            Point::new((index % i64::from(size.width)) as i32, (index / i64::from(size.width)) as i32)
        };
        (0..size.area()).step_by(stride as usize).map(sample)
    }

    fn tally(&self, pixels: impl Iterator<Item = Color>) -> Vec<(Color, f64)> {
        let pixels: Vec<Color> = pixels.collect();
        let mut counts = HashMap::<Color, usize>::new();
        for run in pixels.chunk_by(|a, b| a == b).filter(|run| run[0].is_solid()) {
            *counts.entry(run[0].opaque()).or_default() += run.len();
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_unstable_by_key(|&(color, count)| (Reverse(count), color.channels()));

        let (mut mains, alike) = (Vec::<(Color, f64)>::new(), if self.grain == Grain::Noisy { NOISE } else { 0 });
        for (color, count) in counts {
            let share = count as f64 / pixels.len() as f64;
            match mains.iter().position(|(main, _)| main.gap(color) <= alike) {
                Some(index) => mains[index].1 += share,
                None if mains.len() < 32 => mains.push((color, share)),
                None => {}
            }
        }
        mains.sort_by(|a, b| b.1.total_cmp(&a.1));
        mains
    }

    /// The colour that an opaque picture was painted on.
    ///
    /// # Errors
    /// If that is in doubt, since a wrong guess would turn the level inside out.
    pub fn find_paper(&self) -> Result<Color> {
        let mains = self.main_colors();
        let is_white = |color: Color| color.gap(Color::WHITE) <= NOISE;
        if let [(first, share), ref rest @ ..] = mains[..] {
            let rivalled = rest.iter().any(|&(color, share)| is_white(color) && share >= 0.15);
            let sky = self
                .tally(self.canvas.row(0).iter().copied())
                .first()
                .is_some_and(|(color, _)| color.gap(first) <= NOISE);
            if !rivalled && (share >= 0.75 || share >= 0.55 && (sky || is_white(first))) {
                return Ok(first);
            }
        }
        let listed: Vec<_> =
            mains.iter().take(3).map(|(color, share)| format!("{color} ({:.0}%)", share * 100.0)).collect();
        Err(Error::Invalid(format!(
            "cannot tell which colour is the empty paper; the commonest are {}. Name it with --paper COLOUR, or `paper` in a scene file",
            listed.join(", ")
        )))
    }

    /// The bounds of the first dab of `color`, and its pixels with their faintest edge.
    pub fn find_mark(&self, color: Color, paper: Option<Color>) -> Result<(Rect, Mask)> {
        const LARGEST: usize = 256 * 256;
        let slack = if self.grain == Grain::Noisy { 2 * NOISE } else { 4 };
        let rule = Rule::Near { color, tolerance: slack };
        let found = self.canvas.probe(rule).overlap(self.canvas.bounds());
        let missing = || {
            let solid = self.canvas.bounds().points().filter(|&at| self.canvas.pixel(at).is_solid());
            let nearest = solid.min_by_key(|&at| color.distance_squared(self.canvas.pixel(at)));
            let hint = nearest.map(|at| format!("; the nearest is {} at {at}", self.canvas.pixel(at).opaque()));
            Error::Invalid(format!("the level has no pixel of the start colour {color}{}", hint.unwrap_or_default()))
        };
        let first = found.ok_or_else(missing)?.at;

        let is_mark = |pixel: Color| {
            let is_like =
                color.share_in(pixel, paper, slack).is_some() || pixel.is_solid() && color.gap(pixel) <= 2 * slack;
            is_like && paper.is_none_or(|paper| paper.gap(pixel) > slack / 3)
        };
        let (mut mark, mut unread) = (HashSet::from([first]), vec![first]);
        while let Some(at) = unread.pop() {
            ensure!(mark.len() <= LARGEST, "the start colour {color} covers too much of the level to be a mark");
            let around = Rect::pixel(at).grown(1).intersection(self.canvas.bounds());
            unread.extend(
                around.points().filter(|&point: &Point| is_mark(self.canvas.pixel(point)) && mark.insert(point)),
            );
        }
        let bounds = mark.iter().map(|&point| Rect::pixel(point)).fold(Rect::default(), Rect::union);
        // What is left is too faint to have a hue, so only its nearness tells it from the edge of something else.
        let is_trace = |pixel: Color| {
            paper.is_some_and(|paper| paper.gap(pixel) <= slack && color.share_in(pixel, Some(paper), slack).is_some())
        };
        let around = bounds.grown(4).intersection(self.canvas.bounds());
        Ok((bounds, Mask::from_fn(around, |point| mark.contains(&point) || is_trace(self.canvas.pixel(point)))))
    }
}
