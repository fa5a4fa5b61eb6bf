//! From a level to the pixels that collide, in which each material has its own colour and nothing else is there.

use super::paper::ALIKE;
use super::plane::{EMPTY, FRINGE, Plane, SOLID};
use super::{Kind, Level, map, names, outline, painting};
use crate::base::{Point, parallel};
use crate::color::{Color, Palette, Rule};
use crate::raster::{Canvas, Grain};

/// A material's colour that the level lacks, and the paints that stand for it.
pub(crate) struct StandIn {
    pub named: Color,
    pub paints: Vec<Color>,
}

/// A pixel that is empty, but goes with the patch beside it when that is collected.
fn as_fringe(pixel: Color) -> Color {
    pixel.with_alpha(1)
}

impl Level {
    /// For each of the `wanted` colours that the level lacks, the paints that are plainly meant by it, if any are.
    pub fn stand_ins(&self, palette: &Palette, wanted: impl Iterator<Item = Color>) -> Vec<StandIn> {
        let noise = painting::flat_noise(self.grain);
        let is_present = |color: Color| match (&self.kind, self.grain) {
            (Kind::Photograph(_), _) => self.paints().any(|(paint, _)| paint == color),
            (_, Grain::Noisy) => {
                painting::has_block_of(&self.picture, color)
                    || self.paints().any(|(paint, _)| paint.gap(color) <= noise)
            }
            (_, Grain::Clean) => self.picture.probe(color).overlap(self.picture.bounds()).is_some(),
        };
        let absent: Vec<Color> = wanted.filter(|&color| !is_present(color)).collect();
        let is_taken = |paint: Color| {
            palette.rules.iter().any(|&rule| match rule {
                Rule::Color(color) => color.gap(paint) <= noise && !absent.contains(&color),
                Rule::Near { .. } => rule.matches(paint),
                Rule::Any => false,
            })
        };
        let stand_in = |&named: &Color| {
            // Of two materials with one name, such as gold and yellow, each paint goes to the nearer.
            let rivals = || absent.iter().filter(|&&other| names::plain_name(other) == names::plain_name(named));
            let is_nearest =
                |paint: &Color| rivals().min_by_key(|other| other.distance_squared(*paint)) == Some(&named);
            let free = self.paints().map(|(paint, _)| paint).filter(|&paint| !is_taken(paint));
            StandIn { named, paints: names::meant_by(named, free.filter(is_nearest)) }
        };
        absent.iter().map(stand_in).filter(|stand_in| !stand_in.paints.is_empty()).collect()
    }

    /// A photograph's sheet with nothing drawn on it.
    pub fn bare_sheet(&self) -> Option<Canvas<'static>> {
        let Kind::Photograph(photograph) = &self.kind else { return None };
        let mut sheet = self.picture.clone();
        edit_rows(&mut sheet, |y, row| photograph.rub_out(y, row));
        Some(sheet)
    }

    /// The pixels that collide. The patches of the rules that are `collected` take in their outlines.
    pub fn scenery(&self, palette: &Palette, stand_ins: &[StandIn], collected: &[usize]) -> Canvas<'static> {
        let palette = Palette { paper: self.paper(), ..palette.clone() };
        let is_named = |pixel| palette.classify(pixel).is_some_and(|rule| palette.rules[rule] != Rule::Any);
        let named_for = |paint: Color| {
            stand_ins.iter().find(|stand_in| stand_in.paints.contains(&paint.opaque())).map(|stand_in| stand_in.named)
        };
        let mut scenery = self.picture.clone();
        match &self.kind {
            Kind::Map { ink, .. } => repaint(&mut scenery, ink, |ink, pixel| match ink {
                // A coloured zone that somebody has painted on the map keeps its material.
                _ if pixel.gap(Color::rgb(pixel.g, pixel.g, pixel.g)) > ALIKE && is_named(pixel) => pixel,
                EMPTY => Color::TRANSPARENT,
                _ => map::MATERIALS[usize::from(ink - SOLID)].1,
            }),
            Kind::Photograph(photograph) => {
                let named = |pen: Color| named_for(pen).or(palette.rules.contains(&pen.into()).then_some(pen));
                let pens: Vec<Option<Color>> = photograph.pens.iter().map(|pen| named(pen.color)).collect();
                let has_names = palette.rules.iter().any(|&rule| rule != Rule::Any);
                repaint(&mut scenery, &photograph.ink, |ink, pixel| match ink {
                    _ if has_names && is_named(pixel) => pixel,
                    EMPTY => Color::TRANSPARENT,
                    FRINGE => as_fringe(pixel),
                    _ => pens[usize::from(ink - SOLID)].unwrap_or(pixel),
                });
            }
            Kind::CutOut | Kind::Unsure | Kind::Painting { .. } => {
                let paints = stand_ins.iter().flat_map(|stand_in| &stand_in.paints).map(|&paint| Rule::Color(paint));
                let rules = palette.rules.iter().copied().chain(paints).collect();
                scenery.snap(&Palette { rules, ..palette }, self.grain);
                if !stand_ins.is_empty() {
                    edit_rows(&mut scenery, |_, row| {
                        for pixel in row.iter_mut().filter(|pixel| pixel.is_solid()) {
                            *pixel = named_for(*pixel).unwrap_or(*pixel);
                        }
                    });
                }
            }
        }
        if let Some(paper) = palette.paper.filter(|_| palette.rules.contains(&Rule::Any)) {
            let fringe = self.ink().find(|ink| ink == FRINGE).filter(|&at| !is_named(self.picture.pixel(at)));
            let rims = outline::rims(&self.picture, &palette, paper, 2 * painting::unseen(self.grain));
            set_pixels(&mut scenery, fringe.chain(rims), as_fringe);
        }
        for &index in collected {
            if let Some(color) = palette.rules[index].color() {
                let outlines = outline::outlines(&scenery, &palette, index);
                set_pixels(&mut scenery, outlines.into_iter(), |_| color);
            }
        }
        scenery
    }
}

fn edit_rows(canvas: &mut Canvas, change: impl Fn(i32, &mut [Color]) + Sync) {
    canvas.edit(canvas.bounds(), |rows| {
        parallel::for_each(rows.iter_mut().enumerate(), true, |(y, row)| change(y as i32, row));
    });
}

fn repaint(canvas: &mut Canvas, ink: &Plane, color: impl Fn(u8, Color) -> Color + Sync) {
    edit_rows(canvas, |y, row| row.iter_mut().zip(ink.row(y)).for_each(|(pixel, &ink)| *pixel = color(ink, *pixel)));
}

/// Leaves the canvas's memory shared with the picture's if there are no `places`.
fn set_pixels(canvas: &mut Canvas, places: impl Iterator<Item = Point>, color: impl Fn(Color) -> Color) {
    let mut places = places.peekable();
    if places.peek().is_some() {
        canvas.edit(canvas.bounds(), |rows| {
            places.for_each(|Point { x, y }| rows[y as usize][x as usize] = color(rows[y as usize][x as usize]));
        });
    }
}
