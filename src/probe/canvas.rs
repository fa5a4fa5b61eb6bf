//! Probing a bare canvas, or a view of a frame.

use super::sweep::{Seen, Sweep, Terrain, sweep};
use super::{Ahead, REACH, Ray, RayHit, Run, estimate_normal};
use crate::base::simd::{Simd, apart, with_simd};
use crate::base::{Point, Rect, Side, Vec2, parallel};
use crate::color::{Color, Palette};
use crate::raster::{Canvas, FrameView, Sieve, Source};
use crate::shape::{Mask, Placed, Shape, Silhouette};

/// What a [`Probe`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Obstacle {
    /// A pixel that belongs to the rule with this index in the palette.
    Rule(usize),
    /// The edge of the canvas.
    Edge,
}

/// The obstacle pixels under a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Overlap {
    /// The first of them, top to bottom and then left to right.
    pub at: Point,
    /// Its colour.
    pub color: Color,
    /// How many there are.
    pub area: u64,
}

/// Looks for obstacle colours in a canvas or a [`FrameView`]. It keeps nothing of the pixels, so it costs nothing to make.
///
/// ```
/// use pixelprobe::{Canvas, Color, Point, Rect, Silhouette};
///
/// let mut canvas = Canvas::new((500, 500))?;
/// canvas.draw(Rect::new((350, 50), (1, 100)), Color::YELLOW);
/// let body = Silhouette::new(Rect::new((100, 50), (100, 50)))?;
///
/// let sweep = canvas.probe(Color::YELLOW).sweep(&body, (10_000, 0));
/// assert_eq!(sweep.position, Point::new(250, 50));
/// assert_eq!(sweep.hit.map(|hit| hit.at), Some(Point::new(350, 50)));
/// # Ok::<(), pixelprobe::Error>(())
/// ```
pub struct Probe<'a> {
    source: Source<'a>,
    palette: Palette,
    sieve: Sieve,
    edge: Option<Obstacle>,
    finds_normals: bool,
}

impl std::fmt::Debug for Probe<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Probe").field("source", &self.source).field("palette", &self.palette).finish_non_exhaustive()
    }
}

impl Canvas<'_> {
    /// A probe for which these colours, and the canvas's edge, are obstacles.
    pub fn probe(&self, obstacles: impl Into<Palette>) -> Probe<'_> {
        Probe::new(Source::Canvas(self), obstacles.into())
    }
}

impl FrameView<'_> {
    /// A probe for which these colours, and the frame's edge, are obstacles.
    pub fn probe(&self, obstacles: impl Into<Palette>) -> Probe<'_> {
        Probe::new(Source::View(self), obstacles.into())
    }
}

impl<'a> Probe<'a> {
    fn new(source: Source<'a>, palette: Palette) -> Self {
        Self {
            source,
            sieve: Sieve::new(&palette, source.order()),
            palette,
            edge: Some(Obstacle::Edge),
            finds_normals: true,
        }
    }

    /// The same probe, for which the edge does not block.
    pub fn without_edge(self) -> Self {
        Self { edge: None, ..self }
    }

    /// The same probe, whose rays spend no time on estimating normals.
    pub fn without_normals(self) -> Self {
        Self { finds_normals: false, ..self }
    }

    /// The unit vector out of the surface that stopped a `sweep` of `body`, if any did.
    pub fn normal(&self, body: &Silhouette, sweep: &Sweep<Obstacle>) -> Option<Vec2> {
        let (hit, stencil) = (sweep.hit?, &body.stencil);
        if hit.with == Obstacle::Edge {
            return Some(hit.side.opposite().into());
        }
        let near = stencil.body.at(sweep.position).bounds().grown(REACH as i32 + 1);
        with_simd!(self.source.instructions(), simd => {
            let obstacles = self.source.sift_around(simd, &self.sieve, near, body.placed())?;
            let is_blocked = |at, side| stencil.strip(side).mask.at(at).meets(simd, obstacles.at(Point::ZERO));
            Some(estimate_normal(sweep.position, hit.side, is_blocked))
        })
    }

    /// Moves `body` along `motion`, one pixel and one axis at a time, until a strip holds an obstacle.
    /// The pixels that it covers at the start never block it, so it may already have been drawn.
    pub fn sweep(&self, body: &Silhouette, motion: impl Into<Point>) -> Sweep<Obstacle> {
        self.sweep_by(body, body.reachable(motion.into()))
    }

    /// It is not generic, so its kernels are compiled once, and optimised even if the caller's crate is not.
    fn sweep_by(&self, body: &Silhouette, motion: Point) -> Sweep<Obstacle> {
        let mut terrain =
            Surveyed { own: Some(body.placed()), harmless: left_behind(body, motion), ..Surveyed::new(self) };
        with_simd!(self.source.instructions(), simd => sweep(simd, &mut terrain, body, motion))
    }

    /// [`sweep`](Self::sweep) for each body and motion, on the current rayon pool.
    pub fn sweep_all(&self, moves: &[(Silhouette, Point)]) -> Vec<Sweep<Obstacle>> {
        parallel::map(moves, |(body, motion)| self.sweep(body, *motion))
    }

    /// The obstacle at a point, if there is one.
    pub fn at(&self, point: impl Into<Point>) -> Option<Obstacle> {
        let point = point.into();
        if self.source.bounds().contains(point) { self.seen(point).map(|seen| seen.with) } else { self.edge }
    }

    /// The obstacle pixels that `shape` covers, if there are any.
    pub fn overlap(&self, shape: impl Into<Shape>) -> Option<Overlap> {
        self.overlap_of(&shape.into())
    }

    fn overlap_of(&self, shape: &Shape) -> Option<Overlap> {
        let drawn = &mut None;
        let area = shape.bounds().intersection(self.source.bounds());
        if self.is_surely_empty(&[area]) {
            return None;
        }
        let covered = match shape {
            Shape::Silhouette(silhouette) => silhouette.placed(),
            _ => drawn.insert(shape.mask(area)).at(Point::ZERO),
        };
        let obstacles = self.source.sift(&self.sieve, area);
        let obstacles = obstacles.at(Point::ZERO);
        let (at, area) = with_simd!(self.source.instructions(), simd => {
            covered.first_shared(simd, obstacles).map(|at| (at, covered.count_shared(simd, obstacles)))
        })?;
        Some(Overlap { at, color: self.source.pixel(at), area })
    }

    /// [`overlap`](Self::overlap) for each shape, on the current rayon pool.
    pub fn overlap_all(&self, shapes: &[Shape]) -> Vec<Option<Overlap>> {
        parallel::map(shapes, |shape| self.overlap_of(shape))
    }

    /// The nearest obstacle on a ray.
    pub fn cast(&self, ray: Ray) -> Option<RayHit<Obstacle>> {
        let mut terrain = Surveyed::new(self);
        with_simd!(self.source.instructions(), simd => ray.trace(simd, &mut terrain, |_, hit| match hit.with {
            Obstacle::Rule(_) if self.finds_normals => ray.normal_at(hit, |at| self.seen(at).is_some()),
            _ => hit.side.opposite().into(),
        }))
    }

    /// [`cast`](Self::cast) for each ray, on the current rayon pool.
    pub fn cast_all(&self, rays: &[Ray]) -> Vec<Option<RayHit<Obstacle>>> {
        parallel::map(rays, |&ray| self.cast(ray))
    }

    /// True promises that `body` can go anywhere within the box of its `motion`.
    pub(super) fn has_room(&self, body: &Silhouette, motion: Point) -> bool {
        let area = body.placed().bounds().swept(motion);
        self.source.bounds().encloses(area) && self.is_surely_empty(&area.without(left_behind(body, motion)))
    }

    /// True promises that these areas, which are in bounds, hold no obstacle.
    fn is_surely_empty(&self, areas: &[Rect]) -> bool {
        with_simd!(self.source.instructions(), simd => self.sieve.narrow_down(simd, self.source, areas).is_empty())
    }

    #[inline(always)]
    fn seen(&self, at: Point) -> Option<Seen<Obstacle>> {
        let color = self.source.pixel(at);
        self.palette.classify(color).map(|rule| Seen { with: Obstacle::Rule(rule), at, color })
    }
}

/// The part of a body's box that lies behind its strips, so that none of them comes to it during this motion.
#[inline(always)]
fn left_behind(body: &Silhouette, motion: Point) -> Rect {
    let (strips, behind) = (body.stencil.strips(), body.stencil.body.bounds());
    let strip = |side: Side| strips[side as usize].mask.bounds();
    let behind = Rect {
        left: if motion.x < 0 { strip(Side::Left).right } else { behind.left },
        top: if motion.y < 0 { strip(Side::Up).bottom } else { behind.top },
        right: if motion.x > 0 { strip(Side::Right).left } else { behind.right },
        bottom: if motion.y > 0 { strip(Side::Down).top } else { behind.bottom },
    };
    behind.moved(body.position)
}

/// What is new in each leg's area is read by vectors. Only if it holds anything is it made a mask for a silhouette's
/// strips. A ray, which has no pixels of its own, then reads those on its way.
struct Surveyed<'a> {
    probe: &'a Probe<'a>,
    own: Option<Placed<'a>>,
    /// An area in which no strip will find anything.
    harmless: Rect,
    /// The last area that was surveyed, and what it holds.
    area: Rect,
    obstacles: Option<Mask>,
}

impl<'a> Surveyed<'a> {
    #[inline(always)]
    fn new(probe: &'a Probe<'a>) -> Self {
        Self { probe, own: None, harmless: Rect::default(), area: Rect::default(), obstacles: None }
    }

    /// Says whether anything there may block.
    #[inline(always)]
    fn read_area<S: Simd>(&mut self, simd: S, area: Rect) -> bool {
        let Probe { source, sieve, .. } = self.probe;
        let suspect = sieve.narrow_down(simd, *source, &area.intersection(source.bounds()).without(self.harmless));
        let Some(own) = self.own else { return !suspect.is_empty() };
        self.area = area;
        self.obstacles = if suspect.is_empty() {
            None
        } else {
            apart(
                simd,
                #[inline(always)]
                || source.sift_around(simd, sieve, suspect, own),
            )
        };
        if self.obstacles.is_none() {
            self.harmless = area;
        }
        self.obstacles.is_some()
    }
}

impl Terrain for Surveyed<'_> {
    type Thing = Obstacle;

    fn bounds(&self) -> Rect {
        self.probe.source.bounds()
    }

    fn edge(&self, _: Side) -> Option<Obstacle> {
        self.probe.edge
    }

    #[inline(always)]
    fn survey<S: Simd>(&mut self, simd: S, area: Rect) -> bool {
        if self.area.encloses(area) {
            return self.obstacles.is_some();
        }
        apart(
            simd,
            #[inline(always)]
            || self.read_area(simd, area),
        )
    }

    #[inline(always)]
    fn read_strip<S: Simd>(&self, simd: S, strip: Placed, _: Side) -> Option<Seen<Obstacle>> {
        self.probe.seen(strip.first_shared(simd, self.obstacles.as_ref()?.at(Point::ZERO))?)
    }

    #[inline(always)]
    fn look_along<S: Simd>(&mut self, simd: S, run: Run) -> Ahead {
        self.survey(simd, run.area());
        let Some(obstacles) = &self.obstacles else { return Ahead::NOTHING };
        run.first_in(simd, obstacles.at(Point::ZERO))
    }

    #[inline(always)]
    fn read_pixel(&self, at: Point, _: Rect, _: Side) -> Option<Seen<Obstacle>> {
        self.probe.seen(at)
    }
}
