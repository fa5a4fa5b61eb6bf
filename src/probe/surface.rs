//! The surface that a staircase of pixels stands for.
//!
//! A blocked step only says left, right, up or down, and a small window sees only one stair. So the
//! outline of the mover's free positions is traced each way from the contact, for as long as it stays
//! digitally straight. That sets the width of a least-squares fit: wide on a straight wall, narrow on a
//! tight curve, and never round a corner.

use crate::base::geometry::Sides;
use crate::base::{Point, Side, Vec2};

/// How far from the contact the outline is traced at most, in edges. A face as long as this is level,
/// whatever lies beyond it; so is a slope of under 1.2°.
pub(crate) const REACH: usize = 48;
/// The longest straight run that is followed, and the widest half of a fit.
const RUN: usize = 32;
/// How many edges beyond a run tell a corner from a curve, and how many of its own may lie round the corner.
const BEYOND: usize = 8;
const OVERRUN: usize = 3;
/// The cosine of the least turn that is a corner.
const CORNER: f32 = 0.86;

/// The unit normal of the surface that blocks a step to `side` from `at`. `is_blocked` tests any other step.
#[inline(always)]
pub(crate) fn estimate_normal(at: Point, side: Side, mut is_blocked: impl FnMut(Point, Side) -> bool) -> Vec2 {
    let mut halves = side.across().map(|ahead| Outline::new(at, side, ahead));
    let mut face = 1;
    for half in &mut halves {
        // Iterator adaptors are not always inlined, which would take `is_blocked` out of the caller's instruction set.
        let mut index = 1;
        while face < REACH && half.wall(index, &mut is_blocked) == side {
            (face, index) = (face + 1, index + 1);
        }
    }
    if face >= REACH {
        return side.opposite().into();
    }
    let mut runs = [Run::default(); 2];
    for (half, run) in halves.iter_mut().zip(&mut runs) {
        *run = half.straight_run(&mut is_blocked);
    }
    let widths = widths(runs, side);
    for (half, width) in halves.iter_mut().zip(widths) {
        half.trace(width, &mut is_blocked);
    }
    let normal = -fit(halves[0].walls[1..=widths[0]].iter().rev().chain(&halves[1].walls[..=widths[1]]));
    if normal.towards(side) < 0.0 { normal } else { side.opposite().into() }
}

/// How many edges on each side of the contact belong to its surface.
fn widths(runs: [Run; 2], side: Side) -> [usize; 2] {
    let [back, forward] = runs;
    if back.length.max(forward.length) >= BEYOND && back.inward.dot(forward.inward) < CORNER {
        // The contact is at a corner, and belongs to the face that is more like it.
        let squareness = runs.map(|run| run.inward.towards(side));
        return [0, 1].map(|own| if squareness[own] >= squareness[1 - own] { runs[own].trimmed() } else { 0 });
    }
    if back.ends_at_corner || forward.ends_at_corner || back.length.min(forward.length) == RUN {
        return runs.map(Run::trimmed);
    }
    // On a curve, only a fit that is as wide on both sides is without bias.
    [(back.length + forward.length) * 2 / 5; 2]
}

/// The unit vector into a stretch of outline. Least squares comes to weighting its edges by a parabola.
/// The sum is in whole numbers, so that a mirrored contact gives exactly the mirrored normal.
fn fit<'a>(walls: impl Iterator<Item = &'a Side> + Clone) -> Vec2 {
    let count = walls.clone().count() as i32;
    let weighted = walls.zip(1..).map(|(wall, place)| wall.step() * (place * (count + 1 - place)));
    Vec2::from(weighted.fold(Point::ZERO, |sum, step| sum + step)).normalized()
}

/// The straight part of the outline on one side of the contact.
#[derive(Clone, Copy, Default)]
struct Run {
    /// In edges, without the contact's own.
    length: usize,
    inward: Vec2,
    ends_at_corner: bool,
}

impl Run {
    fn trimmed(self) -> usize {
        if self.ends_at_corner { self.length.saturating_sub(OVERRUN) } else { self.length }
    }
}

/// The edges between free and blocked positions on one side of the contact. They are traced as they are asked
/// for, by a walk with one hand on the wall.
struct Outline {
    /// For each edge, the side on which the blocked position lies. The first is the contact's.
    walls: [Side; REACH],
    traced: usize,
    at: Point,
    ahead: Side,
}

impl Outline {
    #[inline(always)]
    fn new(at: Point, wall: Side, ahead: Side) -> Self {
        Self { walls: [wall; REACH], traced: 0, at, ahead }
    }

    /// The edge with this index, which is at most one beyond those that have been traced.
    #[inline(always)]
    fn wall(&mut self, index: usize, is_blocked: &mut impl FnMut(Point, Side) -> bool) -> Side {
        if index > self.traced {
            let (at, wall, ahead) = (self.at, self.walls[self.traced], self.ahead);
            (self.at, self.walls[index], self.ahead) = if is_blocked(at, ahead) {
                (at, ahead, wall.opposite())
            } else if is_blocked(at + ahead.step(), wall) {
                (at + ahead.step(), wall, ahead)
            } else {
                (at + ahead.step() + wall.step(), ahead.opposite(), wall)
            };
            self.traced = index;
        }
        self.walls[index]
    }

    #[inline(always)]
    fn trace(&mut self, edges: usize, is_blocked: &mut impl FnMut(Point, Side) -> bool) {
        while self.traced < edges {
            self.wall(self.traced + 1, is_blocked);
        }
    }

    #[inline(always)]
    fn straight_run(&mut self, is_blocked: &mut impl FnMut(Point, Side) -> bool) -> Run {
        let (first, mut segment, mut length) = (self.walls[0], Segment::new(), 0);
        let mut kinds = Sides::NONE;
        kinds.insert(first);
        while length < RUN {
            let wall = self.wall(length + 1, is_blocked);
            kinds.insert(wall);
            // A straight line has edges of only two kinds.
            if kinds.count() > 2 || !segment.extend(wall != first) {
                break;
            }
            length += 1;
        }
        let inward = fit(self.walls[..=length].iter());
        // A corner at the very end of the longest run matters only to a level face, whose normal must be exact.
        let is_level = || self.walls[..=RUN - OVERRUN].iter().all(|&wall| wall == first);
        let ends_at_corner = (length < RUN || is_level()) && {
            self.trace(length + BEYOND, is_blocked);
            fit(self.walls[length + 1..=length + BEYOND].iter()).dot(inward) < CORNER
        };
        Run { length, inward, ends_at_corner }
    }
}

/// Recognises a digital straight segment an edge at a time, after Debled-Rennesson and Reveillès.
/// Its points are (edges, edges of the second kind), and they lie in a strip of slope `direction`.
struct Segment {
    end: Point,
    direction: Point,
    /// The first and the last point on each border of the strip.
    upper: [Point; 2],
    lower: [Point; 2],
}

impl Segment {
    #[inline(always)]
    fn new() -> Self {
        let end = Point::new(1, 0);
        Self { end, direction: end, upper: [Point::ZERO, end], lower: [Point::ZERO, end] }
    }

    /// Adds an edge, unless no straight line would then fit.
    #[inline(always)]
    fn extend(&mut self, is_second_kind: bool) -> bool {
        let point = self.end + Point::new(1, is_second_kind.into());
        let (offset, Point { x: run, y: rise }) = (point - self.upper[0], self.direction);
        let depth = rise * offset.x - run * offset.y;
        // Most points fit the line as it is, and this way they take one branch.
        if !(0..run).contains(&depth) {
            if depth == -1 {
                (self.direction, self.lower[0]) = (point - self.upper[0], self.lower[1]);
            } else if depth == run {
                (self.direction, self.upper[0]) = (point - self.lower[0], self.upper[1]);
            } else {
                return false;
            }
        }
        if depth <= 0 {
            self.upper[1] = point;
        }
        if depth >= run - 1 {
            self.lower[1] = point;
        }
        self.end = point;
        true
    }
}
