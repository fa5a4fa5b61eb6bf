//! Probing a bare canvas.

use super::sweep::{Seen, Sweep, Terrain, sweep};
use super::{Ahead, PATCH, Ray, RayHit, Run, Solid, ray_normal};
use crate::base::parallel;
use crate::base::simd::{Simd, with_simd};
use crate::raster::Sieve;
use crate::shape::{Mask, Placed};
use crate::{Canvas, Color, Palette, Point, Rect, Shape, Side, Silhouette};

/// What a [`Probe`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// A pixel that belongs to the rule with this index in the palette.
    Rule(usize),
    /// The edge of the canvas.
    Edge,
}

/// The obstacle pixels under a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overlap {
    /// The first of them, top to bottom and then left to right.
    pub at: Point,
    /// Its colour.
    pub color: Color,
    /// How many there are.
    pub area: u64,
}

/// Looks for obstacle colours in a canvas. It keeps nothing of the pixels, so it costs nothing to make.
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
    canvas: &'a Canvas<'a>,
    palette: Palette,
    sieve: Sieve,
    edge: Option<Obstacle>,
}

impl Canvas<'_> {
    /// A probe for which these colours, and the canvas's edge, are obstacles.
    pub fn probe(&self, obstacles: impl Into<Palette>) -> Probe<'_> {
        let palette = obstacles.into();
        Probe { canvas: self, sieve: Sieve::new(&palette), palette, edge: Some(Obstacle::Edge) }
    }
}

impl Probe<'_> {
    /// The same probe, for which the edge does not block.
    pub fn without_edge(self) -> Self {
        Self { edge: None, ..self }
    }

    /// Moves `body` along `motion`, one pixel and one axis at a time, until a strip holds an obstacle.
    /// The pixels that it covers at the start never block it, so it may already have been drawn.
    pub fn sweep(&self, body: &Silhouette, motion: impl Into<Point>) -> Sweep<Obstacle> {
        let (mut terrain, motion) =
            (Surveyed { probe: self, own: Some(body.placed()), obstacles: None }, body.reachable(motion.into()));
        with_simd!(self.canvas.instructions, simd => sweep(simd, &mut terrain, body, motion))
    }

    /// [`sweep`](Self::sweep) for each body and motion, on the current rayon pool.
    pub fn sweep_all(&self, moves: &[(Silhouette, Point)]) -> Vec<Sweep<Obstacle>> {
        parallel::map(moves, |(body, motion)| self.sweep(body, *motion))
    }

    /// The obstacle at a point, if there is one.
    pub fn at(&self, point: impl Into<Point>) -> Option<Obstacle> {
        let point = point.into();
        if self.canvas.bounds().contains(point) { self.seen(point).map(|seen| seen.with) } else { self.edge }
    }

    /// The obstacle pixels that `shape` covers, if there are any.
    pub fn overlap(&self, shape: impl Into<Shape>) -> Option<Overlap> {
        let covered = shape.into().mask(self.canvas.bounds());
        let obstacles = self.canvas.sift(&self.sieve, covered.bounds());
        let (covered, obstacles) = (covered.at(Point::ZERO), obstacles.at(Point::ZERO));
        let at = with_simd!(self.canvas.instructions, simd => covered.first_shared(simd, obstacles))?;
        Some(Overlap { at, color: self.canvas.pixel(at), area: covered.count_shared(obstacles) })
    }

    /// [`overlap`](Self::overlap) for each shape, on the current rayon pool.
    pub fn overlap_all(&self, shapes: &[Shape]) -> Vec<Option<Overlap>> {
        parallel::map(shapes, |shape| self.overlap(shape.clone()))
    }

    /// The nearest obstacle on a ray.
    pub fn cast(&self, ray: Ray) -> Option<RayHit<Obstacle>> {
        let mut terrain = Surveyed { probe: self, own: None, obstacles: None };
        with_simd!(self.canvas.instructions, simd => ray.trace(simd, &mut terrain, |_, hit| match hit.with {
            Obstacle::Edge => (-hit.side.step()).into(),
            Obstacle::Rule(_) => ray_normal(hit.at, hit.side, ray.direction, self),
        }))
    }

    /// [`cast`](Self::cast) for each ray, on the current rayon pool.
    pub fn cast_all(&self, rays: &[Ray]) -> Vec<Option<RayHit<Obstacle>>> {
        parallel::map(rays, |&ray| self.cast(ray))
    }

    #[inline(always)]
    fn seen(&self, at: Point) -> Option<Seen<Obstacle>> {
        let color = self.canvas.pixel(at);
        if !self.sieve.passes(color) {
            return None;
        }
        self.palette.classify(color).map(|rule| Seen { with: Obstacle::Rule(rule), at, color })
    }
}

impl Solid for Probe<'_> {
    #[inline(always)]
    fn contains(&self, point: Point) -> bool {
        self.seen(point).is_some()
    }

    fn columns(&self, area: Rect) -> [u32; PATCH] {
        self.canvas.sift(&self.sieve, area).at(Point::ZERO).columns(area)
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
        self.probe.canvas.bounds()
    }

    fn edge(&self, _: Side) -> Option<Obstacle> {
        self.probe.edge
    }

    #[inline(always)]
    fn survey<S: Simd>(&mut self, simd: S, area: Rect) -> bool {
        let Some(own) = self.own else { return area.meets(self.bounds()) };
        self.obstacles = self.probe.canvas.sift_around(simd, &self.probe.sieve, area, own);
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
