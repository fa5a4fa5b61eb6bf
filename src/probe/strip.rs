//! A strip as it was read.

use std::fmt;

use crate::base::{Point, Side};
use crate::color::Color;
use crate::raster::Canvas;
use crate::shape::Silhouette;

/// The pixels just beyond a leading edge, top to bottom and then left to right.
///
/// It displays as one short line, with runs of equal colour folded:
/// `right from (350, 50): 50×#FFFF00`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Strip {
    /// The way that the step would go.
    pub side: Side,
    /// Each pixel and its colour.
    pub pixels: Vec<(Point, Color)>,
}

impl Canvas<'_> {
    /// Reads every pixel that `body` would newly cover after one step to `side`.
    pub fn strip(&self, body: &Silhouette, side: Side) -> Strip {
        Strip { side, pixels: body.strip(side).map(|point| (point, self.pixel(point))).collect() }
    }
}

impl fmt::Display for Strip {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const MOST_RUNS: usize = 8;
        let start = self.pixels.first().map_or(Point::ZERO, |&(point, _)| point);
        write!(f, "{} from {start}:", self.side.name())?;
        let mut runs = self.pixels.chunk_by(|a, b| a.1 == b.1);
        for run in runs.by_ref().take(MOST_RUNS) {
            write!(f, " {}×{}", run.len(), run[0].1)?;
        }
        match runs.map(<[_]>::len).sum::<usize>() {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}
