//! The dab of colour that says where a mover starts.

use super::plane::{Corners, FRINGE, Plane};
use super::{Kind, Level, names};
use crate::base::error::ensure;
use crate::base::{Error, Point, Rect, Result, Size};
use crate::color::Color;
use crate::raster::Grain;
use crate::shape::Mask;

pub(crate) struct Mark {
    pub bounds: Rect,
    /// Its pixels, with their faintest edge.
    pub pixels: Mask,
    /// What shows once it is rubbed out.
    pub under: Color,
    /// Whether no other dab has its colour.
    is_alone: bool,
}

/// The values in the plane of a mark's colour.
const LIKE: u8 = 1;
const CORE: u8 = 2;
const TAKEN: u8 = 3;

impl Mark {
    /// Where something of a `size` is when it stands on the bottom of a mark with these `bounds`.
    pub fn place(bounds: Rect, size: Size) -> Point {
        Point::new(bounds.center().x - size.width / 2, bounds.bottom - size.height)
    }
}

impl Level {
    /// The colour of the one small magenta dab, if there is such a thing.
    pub fn start_color(&self) -> Option<Color> {
        let color = *names::meant_by(Color::MAGENTA, self.paints().map(|(color, _)| color)).first()?;
        let (Mark { bounds, is_alone, .. }, size) = (self.find_mark(color, &[]).ok()?, self.picture.size());
        let [shorter, longer] = [bounds.width().min(bounds.height()), bounds.width().max(bounds.height())];
        (is_alone && longer <= 3 * shorter && longer <= (size.width.min(size.height) / 6).max(8)).then_some(color)
    }

    /// The first dab of `color`, or of the paint that is plainly meant by it, that is none of the `earlier` ones.
    pub fn find_mark(&self, color: Color, earlier: &[Mark]) -> Result<Mark> {
        let stand_in = || names::meant_by(color, self.paints().map(|(color, _)| color)).first().copied();
        let find = |color| {
            let mut plane = self.pixels_like(color);
            for mark in earlier {
                let area = mark.pixels.bounds().intersection(plane.bounds());
                area.points().filter(|&at| mark.pixels.contains(at)).for_each(|at| plane.set(at, 0));
            }
            let first = plane.find(|value| value == CORE).next()?;
            Some((color, plane, first))
        };
        let (paint, mut plane, first) = find(color).or_else(|| find(stand_in()?)).ok_or_else(|| self.missing(color))?;
        let (cores, mut bounds, mut area) = (plane.clone(), Rect::default(), 0);
        plane.0.iter_mut().for_each(|value| *value = LIKE.min(*value));
        plane.flood(first, TAKEN, Corners::Join, |at| (bounds, area) = (bounds.union(Rect::pixel(at)), area + 1));
        ensure!(area <= 256 * 256, "the start colour {color} covers too much of the level to be a mark");

        let (around, slack) = (bounds.grown(8).intersection(plane.bounds()), self.mark_slack());
        // What is left is too faint to have a hue, so only its nearness tells it from the edge of something else.
        let is_trace = |at| match (&self.kind, self.shown.pixel(at)) {
            (Kind::Photograph(photograph), _) => photograph.ink.get(at) == FRINGE,
            _ if self.is_ripple(at) => true,
            (_, pixel) => {
                let paper = self.paper_at(at);
                paper.is_some_and(|under| under.gap(pixel) <= slack && paint.share_in(pixel, paper, slack).is_some())
            }
        };
        let under = match self.kind {
            Kind::Photograph(_) => self.picture.pixel(around.position()),
            _ => self.paper_at(bounds.center()).unwrap_or(Color::TRANSPARENT),
        };
        let others = cores.find(|value| value == CORE).filter(|&at| plane.get(at) != TAKEN).count();
        let pixels = Mask::from_fn(around, |at| plane.get(at) == TAKEN || is_trace(at));
        Ok(Mark { bounds, pixels, under, is_alone: others * 20 < area })
    }

    /// Whether a pixel may be no more than the noise that a lossy format leaves round a dab.
    pub(super) fn is_ripple(&self, at: Point) -> bool {
        self.grain == Grain::Noisy && self.paper_at(at).is_some_and(|paper| paper.gap(self.shown.pixel(at)) <= 72)
    }

    fn mark_slack(&self) -> u8 {
        if self.grain == Grain::Noisy { 48 } else { 4 }
    }

    /// The pixels that are `color`, and those that are a thinner coat of it.
    fn pixels_like(&self, color: Color) -> Plane {
        let slack = self.mark_slack();
        Plane::from_fn(self.picture.size(), |at| {
            if let Kind::Photograph(photograph) = &self.kind {
                return if photograph.pen_at(at) == Some(color) { CORE } else { 0 };
            }
            let paper = self.paper_at(at);
            match self.shown.pixel(at) {
                pixel if pixel.is_solid() && color.gap(pixel) <= slack => CORE,
                pixel if paper.is_some_and(|paper| paper.gap(pixel) <= slack / 3) => 0,
                pixel if pixel.is_solid() && color.gap(pixel) <= 2 * slack => LIKE,
                pixel => color.share_in(pixel, paper, slack).map_or(0, |_| LIKE),
            }
        })
    }

    fn missing(&self, color: Color) -> Error {
        let solid = self.picture.bounds().points().filter(|&at| self.picture.pixel(at).is_solid());
        let nearest = solid.min_by_key(|&at| color.distance_squared(self.picture.pixel(at)));
        let hint = nearest.map(|at| format!("; the nearest is {} at {at}", self.picture.pixel(at).opaque()));
        Error::Invalid(format!("the level has no pixel of the start colour {color}{}", hint.unwrap_or_default()))
    }
}
