//! Following a path until something blocks it.
//!
//! The way is taken in legs. A leg whose whole area holds nothing is skipped at once; in any other,
//! each step's strip decides. Along one axis, the strips of a [`Run`] of steps are read together.

use super::straight::RUN;
use super::{Ahead, Path, Run};
use crate::base::simd::{Simd, apart};
use crate::base::{Point, Rect, Side};
use crate::color::Color;
use crate::shape::{Placed, Silhouette, Stencil};

/// The longest leg, in pixels along either axis.
const LEG: i32 = 32;
/// The fewest steps that are worth reading as a run.
const FEWEST_AT_ONCE: i32 = 3;

/// Where a sweep ended, and why. `T` says what was hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Sweep<T> {
    /// Where the top left of the silhouette's box stopped.
    pub position: Point,
    /// The part of the motion that was not made.
    pub remaining: Point,
    /// What stopped it, unless it went all the way.
    pub hit: Option<Hit<T>>,
}

impl<T> Sweep<T> {
    #[inline(always)]
    fn advance(&mut self, motion: Point) {
        (self.position, self.remaining) = (self.position + motion, self.remaining - motion);
    }

    #[inline(always)]
    fn is_over(&self) -> bool {
        self.hit.is_some() || self.remaining == Point::ZERO
    }
}

/// The first blocking pixel of a strip. Anything drawn comes before the edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
    pub fn hit(self, side: Side) -> Hit<T> {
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

impl Silhouette {
    /// As much of a motion as keeps it within the limits.
    #[inline(always)]
    pub(crate) fn reachable(&self, motion: Point) -> Point {
        (self.position + motion.clamped()).clamped() - self.position
    }
}

/// The motion must be [reachable](Silhouette::reachable).
#[inline(always)]
pub(crate) fn sweep<S: Simd, T: Terrain>(
    simd: S,
    terrain: &mut T,
    body: &Silhouette,
    motion: Point,
) -> Sweep<T::Thing> {
    // A silhouette without pixels has no strips, so nothing can stop it.
    if body.area() == 0 {
        return Sweep { position: body.position + motion, remaining: Point::ZERO, hit: None };
    }
    let mut sweep = Sweep { position: body.position, remaining: motion, hit: None };
    if motion.x.abs() + motion.y.abs() <= RUN {
        run_straight(simd, terrain, &body.stencil, &mut sweep);
    }
    if sweep.is_over() { sweep } else { go_on(simd, terrain, &body.stencil, sweep.position, sweep.remaining) }
}

/// The rest of a sweep. Most are one short run, and would have to set up for this if it were inlined.
#[inline(always)]
fn go_on<S: Simd, T: Terrain>(
    simd: S,
    terrain: &mut T,
    stencil: &Stencil,
    position: Point,
    remaining: Point,
) -> Sweep<T::Thing> {
    apart(
        simd,
        #[inline(always)]
        move || {
            let mut sweep = Sweep { position, remaining, hit: None };
            while run_straight(simd, terrain, stencil, &mut sweep) {}
            if sweep.is_over() {
                sweep
            } else {
                follow(simd, terrain, stencil, sweep.position, Path::straight(sweep.remaining))
            }
        },
    )
}

/// Takes a sweep that goes along one axis, within the frame, for a run or an empty leg, and says whether to go on so.
/// What it leaves, such as the way past a pixel that does not block, is for [`follow`].
#[inline(always)]
fn run_straight<S: Simd, T: Terrain>(simd: S, terrain: &mut T, stencil: &Stencil, sweep: &mut Sweep<T::Thing>) -> bool {
    let Point { x, y } = sweep.remaining;
    let (side, length) = (Side::on_axis(usize::from(x == 0), x + y > 0), (x + y).abs());
    if x != 0 && y != 0 || length < FEWEST_AT_ONCE {
        return false;
    }
    let leg = Run { strip: stencil.strip(side).mask.at(sweep.position), side, steps: length.min(LEG) };
    if !terrain.bounds().encloses(leg.area()) {
        return false;
    }
    if length > RUN && !terrain.survey(simd, leg.area()) {
        sweep.advance(side.step() * leg.steps);
        return true;
    }
    let run = Run { steps: length.min(RUN), ..leg };
    let Some((free, pixel)) = run.locate(terrain.look_along(simd, run)) else {
        sweep.advance(side.step() * run.steps);
        return true;
    };
    sweep.advance(side.step() * free);
    sweep.hit =
        terrain.read_pixel(pixel, run.strip.bounds().moved(side.step() * free), side).map(|seen| seen.hit(side));
    false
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
