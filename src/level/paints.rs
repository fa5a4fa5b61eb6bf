//! Finding the colours that a picture was painted with, among all the blends of them.

use super::painting::unseen;
use super::paper::{ALIKE, Share, tally};
use super::plane::{AROUND, climb, sample_rows};
use crate::base::{Point, parallel};
use crate::color::Color;
use crate::raster::{Canvas, Grain};

/// The fewest samples that make a stroke a paint, where it is nowhere flat.
const FEWEST: f32 = 6.0;

/// The paints, from the commonest down: each flat patch's, and the colour along the crest of each stroke.
pub(super) fn find(picture: &Canvas, paper: Option<Color>, grain: Grain) -> Vec<Share> {
    let is_noisy = grain == Grain::Noisy;
    // Naming a ripple on the paper would make it solid.
    let faintest = if is_noisy { 80 } else { ALIKE };
    let as_paint = |color: Color| {
        if paper.is_none_or(|paper| paper.gap(color) > faintest) { color } else { Color::TRANSPARENT }
    };
    let is_flat = |at: Point| {
        let (color, noise) = (picture.pixel(at), if is_noisy { 6 } else { 0 });
        AROUND.iter().map(|&step| picture.pixel(at + step)).all(|other| other.a == color.a && other.gap(color) <= noise)
    };
    let strength = |at: Point| {
        let color = picture.pixel(at);
        paper.filter(|_| color.is_solid()).map_or(color.a.into(), |paper| paper.distance_squared(color))
    };
    let rows = parallel::map(&sample_rows(picture.size()).collect::<Vec<_>>(), |(y, columns)| {
        let (row, none) = (picture.row(*y), Color::TRANSPARENT);
        let flat_or_crest = |x: i32| match (as_paint(row[x as usize]), Point::new(x, *y)) {
            (paint, _) if !paint.is_solid() => (none, none),
            (paint, at) if is_flat(at) => (paint, none),
            (_, at) => (none, as_paint(picture.pixel(climb(at, 32, strength)))),
        };
        columns.clone().map(flat_or_crest).collect::<Vec<_>>()
    });
    let (flats, crests): (Vec<_>, Vec<_>) = rows.into_iter().flatten().unzip();
    let least = FEWEST / crests.len() as f32;
    let (mut paints, mut crests) = (tally(&flats, ALIKE), tally(&crests, ALIKE));
    crests.retain(|crest| crest.share >= least);
    // The strongest come first, so that a thinner coat of a paint finds it there.
    crests.sort_by_key(|crest| std::cmp::Reverse(paper.map(|paper| paper.distance_squared(crest.color))));
    let slack = if is_noisy { 56 } else { unseen(grain) };
    for crest in crests {
        let unders: Vec<Color> = paints.iter().map(|paint| paint.color).chain(paper).collect();
        let explains = |paint: &&mut Share| {
            paint.color.gap(crest.color) <= ALIKE.max(slack)
                || unders.iter().any(|&under| paint.color.share_in(crest.color, Some(under), slack).is_some())
        };
        match paints.iter_mut().filter(explains).min_by_key(|paint| paint.color.distance_squared(crest.color)) {
            Some(paint) => paint.share += crest.share,
            None => paints.push(crest),
        }
    }
    paints.sort_by(|a, b| b.share.total_cmp(&a.share));
    paints
}
