//! A painted sky whose colour changes from top to bottom. Made flat, it is a paper like any other.

use super::plane::quantile;
use crate::color::Color;
use crate::raster::Canvas;

/// How much its colour must change in all.
const LEAST_CHANGE: u8 = 16;
/// Paper under a lamp has a tint, but never this much between its strongest and weakest channel.
const VIVID: u8 = 64;

/// The colour of the sky's top, and the picture with all its sky in that colour.
pub(super) fn flatten(picture: &Canvas<'static>, unseen: u8) -> Option<(Color, Canvas<'static>)> {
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
    if colors.len() * 4 < picture.size().height as usize
        || top.gap(*colors.last()?) < LEAST_CHANGE
        || !colors.iter().any(is_vivid)
    {
        return None;
    }
    let mut flat = picture.clone();
    flat.edit(flat.bounds(), |rows| {
        for (row, sky) in rows.iter_mut().zip(colors) {
            row.iter_mut().filter(|pixel| pixel.gap(sky) <= unseen).for_each(|pixel| *pixel = top);
        }
    });
    Some((top, flat))
}

fn median(pixels: &[Color]) -> Option<Color> {
    let [r, g, b] = [0, 1, 2].map(|channel| quantile(pixels.iter().map(|pixel| pixel.channels()[channel]), 0.5));
    (!pixels.is_empty()).then_some(Color::rgb(r, g, b))
}
