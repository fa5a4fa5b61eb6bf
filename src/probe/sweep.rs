//! Following a path until something blocks it.
//!
//! The way is taken in legs. A leg whose whole area holds nothing is skipped at once; in any other,
//! each step's strip decides.

use super::straight::RUN;
use super::{Ahead, Path, Run};
use crate::base::simd::Simd;
use crate::shape::{Placed, Stencil};
use crate::{Color, Point, Rect, Side, Silhouette};

/// The longest leg, in pixels along either axis.
const LEG: i32 = 32;
/// The shortest straight leg whose strips are read all at once.
const FEWEST_AT_ONCE: i32 = 3;

/// Where a sweep ended, and why. `T` says what was hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sweep<T> {
    /// Where the top left of the silhouette's box stopped.
    pub position: Point,
    /// The part of the motion that was not made.
    pub remaining: Point,
    /// What stopped it, unless it went all the way.
    pub hit: Option<Hit<T>>,
}

/// The first blocking pixel of a strip. Anything drawn comes before the edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit<T> {
    /// What the pixel belongs to.
    pub with: T,
    /// The pixel.
    pub at: Point,
    /// Its colour.
    pub color: Color,
    /// The way that the blocked step was going.
    pub side: Side,
}

/// A blocking pixel.
#[derive(Clone, Copy)]
pub(crate) struct Seen<T> {
    pub with: T,
    pub at: Point,
    pub color: Color,
}

impl<T> Seen<T> {
    #[inline(always)]
    fn hit(self, side: Side) -> Hit<T> {
        Hit { with: self.with, at: self.at, color: self.color, side }
    }

    #[inline(always)]
    pub fn widen<U: From<T>>(self) -> Seen<U> {
        Seen { with: self.with.into(), at: self.at, color: self.color }
    }
}

/// A source of pixels, and a test for which of them block.
pub(crate) trait Terrain {
    type Thing: Copy;

    fn bounds(&self) -> Rect;

    /// What the edge on that side is, if it blocks.
    fn edge(&self, side: Side) -> Option<Self::Thing>;

    /// Gets ready for reads within `area`. False promises that nothing there blocks.
    fn survey<S: Simd>(&mut self, simd: S, area: Rect) -> bool;

    fn read_strip<S: Simd>(&self, simd: S, strip: Placed, side: Side) -> Option<Seen<Self::Thing>>;

    /// The first pixel of a run that may block. That pixel may then be read.
    fn look_along<S: Simd>(&mut self, simd: S, run: Run) -> Ahead;

    /// One pixel of a strip whose bounds are given.
    fn read_pixel(&self, at: Point, strip: Rect, side: Side) -> Option<Seen<Self::Thing>>;
}

/// What is moved along a path: a silhouette, or the tip of a ray.
pub(super) trait Front: Copy {
    fn bounds(self) -> Rect;
    fn read<S: Simd, T: Terrain>(self, simd: S, terrain: &T, at: Point, side: Side) -> Option<Seen<T::Thing>>;
    fn first_beyond(self, frame: Rect, at: Point, side: Side) -> Point;
}

impl Front for &Stencil {
    #[inline(always)]
    fn bounds(self) -> Rect {
        self.body.bounds()
    }

    #[inline(always)]
    fn read<S: Simd, T: Terrain>(self, simd: S, terrain: &T, at: Point, side: Side) -> Option<Seen<T::Thing>> {
        terrain.read_strip(simd, self.strip(side).mask.at(at), side)
    }

    fn first_beyond(self, frame: Rect, at: Point, side: Side) -> Point {
        first_beyond(self, frame, at, side)
    }
}

/// The first pixel of a strip that lies beyond that side of `frame`.
pub(crate) fn first_beyond(stencil: &Stencil, frame: Rect, at: Point, side: Side) -> Point {
    let mut points = stencil.strip(side).points(at);
    points.find(|&point| Rect::pixel(point).sticks_out(frame, side)).unwrap_or(at)
}

#[inline(always)]
pub(crate) fn sweep<S: Simd, T: Terrain>(
    simd: S,
    terrain: &mut T,
    body: &Silhouette,
    motion: Point,
) -> Sweep<T::Thing> {
    // A silhouette without pixels has no strips, so nothing can stop it.
    let motion = (body.position + motion.clamped()).clamped() - body.position;
    if body.area() == 0 {
        return Sweep { position: body.position + motion, remaining: Point::ZERO, hit: None };
    }
    let (stencil, goal, mut at) = (&*body.stencil, body.position + motion, body.position);
    if motion.x == 0 || motion.y == 0 {
        let side = Side::on_axis(usize::from(motion.x == 0), motion.x + motion.y > 0);
        let (strip, mut left) = (&stencil.strip(side).mask, (motion.x + motion.y).abs());
        while left >= FEWEST_AT_ONCE {
            let leg = Run { strip: strip.at(at), side, steps: left.min(LEG) };
            if !terrain.bounds().encloses(leg.area()) {
                break;
            }
            let run = Run { steps: left.min(RUN), ..leg };
            let steps = if left > RUN && !terrain.survey(simd, leg.area()) {
                leg.steps
            } else if let Some((free, pixel)) = run.locate(terrain.look_along(simd, run)) {
                let (at, strip) = (at + side.step() * free, strip.at(at + side.step() * free));
                if let Some(seen) = terrain.read_pixel(pixel, strip.bounds(), side) {
                    return Sweep { position: at, remaining: goal - at, hit: Some(seen.hit(side)) };
                }
                return follow_apart(simd, terrain, stencil, at, goal - at);
            } else {
                run.steps
            };
            (at, left) = (at + side.step() * steps, left - steps);
        }
    }
    if at == goal {
        return Sweep { position: at, remaining: Point::ZERO, hit: None };
    }
    follow_apart(simd, terrain, stencil, at, goal - at)
}

/// Inlined, this would have every straight sweep set up for it.
#[inline(never)]
fn follow_apart<S: Simd, T: Terrain>(
    simd: S,
    terrain: &mut T,
    stencil: &Stencil,
    at: Point,
    motion: Point,
) -> Sweep<T::Thing> {
    simd.vectorize(
        #[inline(always)]
        || follow(simd, terrain, stencil, at, Path::straight(motion)),
    )
}

#[inline(always)]
pub(super) fn follow<S: Simd, T: Terrain>(
    simd: S,
    terrain: &mut T,
    front: impl Front,
    mut at: Point,
    mut path: Path,
) -> Sweep<T::Thing> {
    let (frame, mut longest) = (terrain.bounds(), i32::MAX);
    while !path.is_done() {
        let bounds = front.bounds().moved(at);
        // Far outside there is nothing to meet, so a leg may be as long as the way back. One that
        // an edge would block is halved until it is short.
        let distance = (frame.left - bounds.right)
            .max(bounds.left - frame.right)
            .max(frame.top - bounds.bottom)
            .max(bounds.top - frame.bottom);
        let (later, leg) = path.after(distance.min(longest).max(LEG));
        let area = bounds.swept(leg);
        let occupied = terrain.survey(simd, area);
        let fenced = !frame.encloses(area)
            && Side::of(leg.into()).any(|side| area.sticks_out(frame, side) && terrain.edge(side).is_some());
        if fenced && distance.min(longest) > LEG {
            longest = distance.min(longest) / 2;
            continue;
        }
        longest = i32::MAX;
        if !occupied && !fenced {
            (path, at) = (later, at + leg);
            continue;
        }
        while path.remaining() != later.remaining() {
            let side = path.next_side();
            let mut seen = if occupied { front.read(simd, terrain, at, side) } else { None };
            if fenced && seen.is_none() && front.bounds().moved(at + side.step()).sticks_out(frame, side) {
                seen = terrain.edge(side).map(|with| Seen {
                    with,
                    at: front.first_beyond(frame, at, side),
                    color: Color::TRANSPARENT,
                });
            }
            if let Some(seen) = seen {
                return Sweep { position: at, remaining: path.remaining(), hit: Some(seen.hit(side)) };
            }
            path.take(side);
            at += side.step();
        }
    }
    Sweep { position: at, remaining: Point::ZERO, hit: None }
}
