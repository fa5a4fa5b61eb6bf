//! Putting the edge of a soft stroke where the eye does: halfway up its slope.

use super::plane::{AROUND, EMPTY, FRINGE, Plane, SOLID};
use crate::base::{Point, parallel};

/// The widest soft edge, in pixels.
const WIDEST: i32 = 96;
/// The share of a stroke's strength under which a pixel is its fringe: a half, less room for rounding.
const HALF: f32 = 0.48;
/// A slope that rises by no more than this in a step may be level for a pixel or two, through rounding or noise.
const GENTLE: i32 = 24;

/// Turns the weaker half of each soft edge in `ink` into fringe. `strength` says how far each pixel is from the paper,
/// and `is_blend` whether a pixel can be a thinner coat of the one at the top of its slope.
pub(super) fn trim(ink: &mut Plane, strength: &Plane, is_blend: impl Fn(Point, Point) -> bool + Sync) {
    let mut entries: Vec<(Point, Point)> = ink.find(|ink| ink == SOLID).flat_map(|at| entries_to(ink, at)).collect();
    // A second and a third round reach into the corners where two strokes meet.
    for _ in 0..3 {
        let fringes = parallel::map(&entries, |&(start, step)| {
            let top = top_of_slope(ink, strength, start, step);
            let half = f32::from(strength.get(top)) * HALF;
            let is_fringe = |&at: &Point| {
                f32::from(strength.get(at)) < half && !is_thin_line(strength, at, step) && is_blend(at, top)
            };
            let is_joint = top == start + step && joins_a_line(ink, strength, start);
            (0..).map(|steps| start + step * steps).take_while(|at| !is_joint && is_fringe(at)).collect::<Vec<_>>()
        });
        let mut fringe = fringes.concat();
        fringe.retain(|&at| {
            let is_new = ink.get(at) == SOLID;
            ink.set(at, FRINGE);
            is_new
        });
        let beyond = fringe.iter().flat_map(|&at| AROUND[..4].iter().map(move |&step| (at + step, step)));
        entries = beyond.filter(|&(at, _)| ink.get(at) == SOLID).collect();
    }
}

/// The steps that lead from the paper to a pixel, each with that pixel.
#[inline]
fn entries_to(ink: &Plane, at: Point) -> impl Iterator<Item = (Point, Point)> {
    let is_from_paper = move |&&step: &&Point| ink.get(at - step) != SOLID && ink.bounds().contains(at - step);
    AROUND[..4].iter().filter(is_from_paper).map(move |&step| (at, step))
}

/// Goes on for as long as the slope keeps a quarter of its steepness, so that the shading inside a hard edge is not
/// taken for part of that edge.
fn top_of_slope(ink: &Plane, strength: &Plane, start: Point, step: Point) -> Point {
    let height = |at| i32::from(strength.get(at));
    let (mut top, mut steepest) = (start, height(start) - height(start - step));
    for _ in 0..WIDEST {
        let ahead = (1..=if steepest <= GENTLE { 3 } else { 1 }).take_while(|&run| ink.get(top + step * run) == SOLID);
        let mut rises = ahead.map(|run| (run, height(top + step * run) - height(top)));
        let Some((run, rise)) = rises.find(|&(run, rise)| rise > 0 && 4 * rise >= steepest * run) else { break };
        (top, steepest) = (top + step * run, steepest.max(rise / run));
    }
    top
}

/// Whether a pixel is the crest of a line that runs along `step`. However faint, a line must not get a gap.
fn is_thin_line(strength: &Plane, at: Point, step: Point) -> bool {
    let (own, across) = (strength.get(at), Point::new(step.y, step.x));
    [across, -across].into_iter().all(|side| strength.get(at + side) <= own && strength.get(at + side * 2) <= own / 2)
}

/// Whether a pixel is where a pale one-pixel line meets a darker stroke.
fn joins_a_line(ink: &Plane, strength: &Plane, at: Point) -> bool {
    let is_line = |at: Point| AROUND[..4].chunks(2).any(|sides| sides.iter().all(|&side| ink.get(at + side) == EMPTY));
    AROUND.iter().any(|&step| strength.get(at + step) == strength.get(at) && is_line(at + step))
}
