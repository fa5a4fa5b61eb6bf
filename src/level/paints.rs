//! Finding the colours that a picture was painted with, among all the blends of them.

use super::painting::unseen;
use super::paper::{ALIKE, Share, tally};
use super::plane::{AROUND, climb, samples};
use crate::base::Point;
use crate::color::Color;
use crate::raster::{Canvas, Grain};

/// The fewest samples that make a stroke a paint, where it is nowhere flat.
const FEWEST: f32 = 6.0;

/// The paints, from the commonest down: each flat patch's, and the colour along the crest of each stroke.
pub(super) fn find(picture: &Canvas, paper: Option<Color>, grain: Grain) -> Vec<Share> {
    let is_noisy = grain == Grain::Noisy;
    // Naming a ripple on the paper would make it solid.
    let faintest = if is_noisy { 80 } else { ALIKE };
    let paint_at = |at: Point| {
        let color = picture.pixel(at);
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
    let (mut flats, mut crests) = (Vec::new(), Vec::new());
    for at in samples(picture.size()) {
        let (is_flat, none) = (paint_at(at).is_solid() && is_flat(at), Color::TRANSPARENT);
        flats.push(if is_flat { paint_at(at) } else { none });
        crests.push(if is_flat || !paint_at(at).is_solid() { none } else { paint_at(climb(at, 32, strength)) });
    }
    let least = FEWEST / crests.len() as f32;
    let mut paints = tally(flats.into_iter(), ALIKE);
    let mut crests = tally(crests.into_iter(), ALIKE);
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
