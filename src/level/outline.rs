//! What lies round a patch of a material without being a wall: the outline of a coin, and the soft rim of a
//! material that has a tolerance.

use super::plane::{AROUND, Corners, Plane, quantile};
use crate::base::{Point, Rect};
use crate::color::{Color, Palette, Rule};
use crate::raster::Canvas;

/// The pixels that belong to the rule at `index`, as ones.
fn pixels_of(scenery: &Canvas, palette: &Palette, index: usize) -> Plane {
    Plane::from_rows(scenery.size(), |y, row| {
        let mut classify = palette.classifier();
        row.iter_mut().zip(scenery.row(y)).for_each(|(own, &pixel)| *own = (classify(pixel) == Some(index)).into());
    })
}

/// The pixels of the thin outlines round the patches of the rule at `index`.
pub(super) fn outlines(scenery: &Canvas, palette: &Palette, index: usize) -> Vec<Point> {
    let (mut patches, mut outlines) = (pixels_of(scenery, palette, index), Vec::new());
    let is_other = |at| palette.classify(scenery.pixel(at)).is_some_and(|other| other != index);
    for start in scenery.bounds().points() {
        if patches.get(start) != 1 {
            continue;
        }
        let mut patch = Vec::new();
        patches.flood(start, 2, Corners::Join, |at| patch.push(at));
        let bounds = patch.iter().map(|&at| Rect::pixel(at)).fold(Rect::default(), Rect::union);
        let thickest = (bounds.width().min(bounds.height()) / 2).clamp(4, 48);
        // Each way out of the patch, with how many pixels of something else it has to cross.
        let exits = patch.iter().flat_map(|&at| AROUND.map(|step| (at, step)));
        let exits: Vec<(Point, Point, i32)> = exits
            .filter(|&(at, step)| patches.get(at + step) == 0)
            .map(|(at, step)| {
                (at, step, (1..=thickest + 1).take_while(|&run| is_other(at + step * run)).count() as i32)
            })
            .collect();
        let thin = || exits.iter().filter(|&&(.., run)| (1..=thickest).contains(&run));
        let bare = exits.iter().filter(|&&(.., run)| run == 0).count();
        // The floor under a coin may be thin too, but does not go round it.
        if 2 * thin().count() >= exits.len() && 4 * bare <= exits.len() {
            let usual = quantile(thin().map(|&(.., run)| run), 0.5);
            let own = thin().filter(|&&(.., run)| run <= usual * 3 / 2 + 1);
            outlines.extend(own.flat_map(|&(at, step, run)| (1..=run).map(move |steps| at + step * steps)));
        }
    }
    outlines
}

/// The pixels through which a material with a tolerance fades into the paper. `Rule::Any` would make a wall of them.
pub(super) fn rims(picture: &Canvas, palette: &Palette, paper: Color, slack: u8) -> Vec<Point> {
    let mut rims = Vec::new();
    for index in (0..palette.rules.len()).filter(|&index| matches!(palette.rules[index], Rule::Near { .. })) {
        let mut seen = pixels_of(picture, palette, index);
        let is_edge = |&at: &Point| AROUND.iter().any(|&step| seen.get(at + step) == 0);
        let mut unread: Vec<(Point, Color)> =
            seen.find(|own| own == 1).filter(is_edge).map(|at| (at, picture.pixel(at))).collect();
        while let Some((at, paint)) = unread.pop() {
            let strength = paper.distance_squared(picture.pixel(at));
            for (next, color) in AROUND.map(|step| (at + step, picture.pixel(at + step))) {
                let is_unnamed = palette.classify(color).is_some_and(|rule| palette.rules[rule] == Rule::Any);
                let fades =
                    paper.distance_squared(color) < strength && paint.share_in(color, Some(paper), slack).is_some();
                if seen.get(next) == 0 && is_unnamed && fades {
                    seen.set(next, 1);
                    rims.push(next);
                    unread.push((next, paint));
                }
            }
        }
    }
    rims
}
