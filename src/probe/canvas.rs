//! Probing a bare canvas, or a view of a frame.

use super::sweep::{Seen, Sweep, Terrain, sweep};
use super::{Ahead, REACH, Ray, RayHit, Run, estimate_normal};
use crate::base::simd::{Simd, with_simd};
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
            sieve: Sieve::new(&palette, source.sifted_order()),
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
        let (mut terrain, motion) =
            (Surveyed { probe: self, own: Some(body.placed()), obstacles: None }, body.reachable(motion.into()));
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
        let covered = shape.into().mask(self.source.bounds());
        let obstacles = self.source.sift(&self.sieve, covered.bounds());
        let (covered, obstacles) = (covered.at(Point::ZERO), obstacles.at(Point::ZERO));
        let at = with_simd!(self.source.instructions(), simd => covered.first_shared(simd, obstacles))?;
        Some(Overlap { at, color: self.source.pixel(at), area: covered.count_shared(obstacles) })
    }

    /// [`overlap`](Self::overlap) for each shape, on the current rayon pool.
    pub fn overlap_all(&self, shapes: &[Shape]) -> Vec<Option<Overlap>> {
        parallel::map(shapes, |shape| self.overlap(shape.clone()))
    }

    /// The nearest obstacle on a ray.
    pub fn cast(&self, ray: Ray) -> Option<RayHit<Obstacle>> {
        let mut terrain = Surveyed { probe: self, own: None, obstacles: None };
        with_simd!(self.source.instructions(), simd => ray.trace(simd, &mut terrain, |_, hit| match hit.with {
            Obstacle::Rule(_) if self.finds_normals => ray.normal_at(hit, |at| self.seen(at).is_some()),
            _ => hit.side.opposite().into(),
        }))
    }

    /// [`cast`](Self::cast) for each ray, on the current rayon pool.
    pub fn cast_all(&self, rays: &[Ray]) -> Vec<Option<RayHit<Obstacle>>> {
        parallel::map(rays, |&ray| self.cast(ray))
    }

    #[inline(always)]
    fn seen(&self, at: Point) -> Option<Seen<Obstacle>> {
        let color = self.source.pixel(at);
        self.palette.classify(color).map(|rule| Seen { with: Obstacle::Rule(rule), at, color })
    }
}

/// For a silhouette, each leg's area is read once, by vectors, into a mask. A ray has no pixels
/// of its own, and reads only those on its way.
struct Surveyed<'a> {
    probe: &'a Probe<'a>,
    own: Option<Placed<'a>>,
    obstacles: Option<Mask>,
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
        let Some(own) = self.own else { return area.meets(self.bounds()) };
        self.obstacles = self.probe.source.sift_around(simd, &self.probe.sieve, area, own);
        self.obstacles.is_some()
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
