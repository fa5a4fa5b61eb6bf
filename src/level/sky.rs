//! A painted sky whose colour changes from top to bottom. Made flat, it is a paper like any other.

use super::plane::quantile;
use crate::color::Color;
use crate::raster::Canvas;

/// How much its colour must change in all.
const LEAST_CHANGE: u8 = 16;
/// Paper under a lamp has a tint, but never this much between its strongest and weakest channel.
const VIVID: u8 = 64;

/// Its colour in each row, from the top down to where it ends. A picture without one has no rows.
#[derive(Default)]
pub(super) struct Sky(Vec<Color>);

impl Sky {
    pub fn find(picture: &Canvas, unseen: u8) -> Option<Self> {
        let top = median(picture.row(0))?;
        let mut colors = Vec::new();
        for row in picture.rows() {
            let above = colors.last().copied().unwrap_or(top);
            let sky: Vec<Color> = row.iter().copied().filter(|pixel| pixel.gap(above) <= unseen * 3 / 4).collect();
            let least = if colors.is_empty() { row.len() * 3 / 4 } else { row.len() / 10 };
            let Some(color) = median(&sky).filter(|_| sky.len() >= least) else { break };
            colors.push(color);
        }
        let is_vivid = |color: &Color| color.gap(Color::rgb(color.g, color.b, color.r)) >= VIVID;
        let is_graded = top.gap(*colors.last()?) >= LEAST_CHANGE;
        let is_tall = colors.len() * 4 >= picture.size().height as usize;
        (is_graded && is_tall && colors.iter().any(is_vivid)).then_some(Self(colors))
    }

    pub fn in_row(&self, y: i32) -> Option<Color> {
        self.0.get(usize::try_from(y).ok()?).copied()
    }

    /// The picture with all its sky in the colour of the top.
    pub fn flatten(&self, picture: &Canvas<'static>, unseen: u8) -> Canvas<'static> {
        let mut flat = picture.clone();
        if let Some(top) = self.in_row(0) {
            flat.edit(flat.bounds(), |rows| {
                for (row, &sky) in rows.iter_mut().zip(&self.0) {
                    row.iter_mut().filter(|pixel| pixel.gap(sky) <= unseen).for_each(|pixel| *pixel = top);
                }
            });
        }
        flat
    }
}

fn median(pixels: &[Color]) -> Option<Color> {
    let [r, g, b] = [0, 1, 2].map(|channel| quantile(pixels.iter().map(|pixel| pixel.channels()[channel]), 0.5));
    (!pixels.is_empty()).then_some(Color::rgb(r, g, b))
}
