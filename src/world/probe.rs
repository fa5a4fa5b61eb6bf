//! Sweeps and rays through a world, which change nothing.

use smallvec::SmallVec;

use super::movers::Body;
use super::{MaterialId, MoverId, Thing, World};
use crate::base::parallel;
use crate::base::simd::{Simd, with_simd};
use crate::probe::{Ahead, Run, Seen, Terrain, ray_normal, sweep};
use crate::shape::Placed;
use crate::{Error, Point, Ray, RayHit, Rect, Result, Side, Silhouette, Sweep};

/// Sweeps and casts rays through a [`World`] as it stands.
///
/// ```
/// use pixelprobe::{Circle, Mover, Ray, Thing, World};
///
/// let mut world = World::new((200, 100))?;
/// let guard = world.spawn(Mover::new(Circle::new((20, 50), 5.0)))?;
/// let thief = world.spawn(Mover::new(Circle::new((120, 50), 5.0)))?;
///
/// let seen = world.probe_as(guard)?.cast(Ray::new((20, 50), (1, 0))).unwrap();
/// assert_eq!((seen.with, seen.distance), (Thing::Mover(thief), 95.0));
/// # Ok::<(), pixelprobe::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct WorldProbe<'a> {
    world: &'a World,
    viewer: Option<&'a Body>,
    sees_movers: bool,
}

impl World {
    /// A probe that every material, every mover and the edge block.
    pub fn probe(&self) -> WorldProbe<'_> {
        WorldProbe { world: self, viewer: None, sees_movers: self.movers.count() > 0 }
    }

    /// A probe that is blocked by what blocks this mover, and never by the mover itself.
    pub fn probe_as(&self, mover: MoverId) -> Result<WorldProbe<'_>> {
        Ok(WorldProbe { viewer: Some(self.movers.get(mover).ok_or(Error::NoSuchMover)?), ..self.probe() })
    }
}

impl WorldProbe<'_> {
    /// The same probe, blind to movers.
    pub fn without_movers(self) -> Self {
        Self { sees_movers: false, ..self }
    }

    /// As [`Probe::sweep`](crate::Probe::sweep).
    pub fn sweep(&self, body: &Silhouette, motion: impl Into<Point>) -> Sweep<Thing> {
        let motion = body.reachable(motion.into());
        with_simd!(self.world.scenery.canvas.instructions, simd => sweep(simd, &mut Surveyed::new(self), body, motion))
    }

    /// [`sweep`](Self::sweep) for each body and motion, on the current rayon pool.
    pub fn sweep_all(&self, moves: &[(Silhouette, Point)]) -> Vec<Sweep<Thing>> {
        parallel::map(moves, |(body, motion)| self.sweep(body, *motion))
    }

    /// The nearest thing on a ray.
    pub fn cast(&self, ray: Ray) -> Option<RayHit<Thing>> {
        let (world, mut terrain) = (self.world, Surveyed::new(self));
        with_simd!(world.scenery.canvas.instructions, simd => ray.trace(simd, &mut terrain, |_, hit| match hit.with {
            Thing::Edge => (-hit.side.step()).into(),
            Thing::Mover(id) => ray_normal(hit.at, hit.side, ray.direction, &world.movers.bodies[id.slot()].placed()),
            Thing::Material(_) => ray_normal(hit.at, hit.side, ray.direction, &world.scenery.surface_for(self.viewer)),
        }))
    }

    /// [`cast`](Self::cast) for each ray, on the current rayon pool.
    pub fn cast_all(&self, rays: &[Ray]) -> Vec<Option<RayHit<Thing>>> {
        parallel::map(rays, |&ray| self.cast(ray))
    }
}

struct Surveyed<'a> {
    probe: &'a WorldProbe<'a>,
    scenery_near: bool,
    near: SmallVec<[&'a Body; 4]>,
}

impl<'a> Surveyed<'a> {
    #[inline(always)]
    fn new(probe: &'a WorldProbe<'a>) -> Self {
        Self { probe, scenery_near: false, near: SmallVec::new() }
    }

    #[inline(always)]
    fn find_movers<S: Simd>(&mut self, simd: S, area: Rect) {
        let WorldProbe { world, viewer, .. } = *self.probe;
        self.near.clear();
        if self.probe.sees_movers {
            world.movers.grid.lookup().each(
                simd,
                area,
                viewer,
                #[inline(always)]
                |slot| {
                    let other = &world.movers.bodies[slot];
                    if viewer.is_none_or(|body| body.response_to(other).blocks()) {
                        self.near.push(other);
                    }
                },
            );
        }
    }

    #[inline(never)]
    fn first_among_movers<S: Simd>(&mut self, simd: S, run: Run) -> Ahead {
        simd.vectorize(
            #[inline(always)]
            || {
                self.find_movers(simd, run.area());
                let mut first = Ahead::NOTHING;
                for body in &self.near {
                    first = first.min(run.first_in(simd, body.placed()));
                }
                first
            },
        )
    }

    #[inline(always)]
    fn blocks(&self, seen: Seen<MaterialId>, strip: Rect, side: Side) -> bool {
        let WorldProbe { world, viewer, .. } = *self.probe;
        viewer.is_none_or(|body| body.kind.responses.to_material(seen.with).blocks())
            && world.scenery.counts(viewer, seen, strip, side)
    }

    /// The first pixel of the scenery in a strip that blocks, where some do not.
    #[cold]
    fn first_blocking(&self, strip: Placed, side: Side) -> Option<Seen<Thing>> {
        let firsts = self.probe.world.scenery.materials_under(strip, |seen| self.blocks(seen, strip.bounds(), side));
        firsts.first().map(|seen| seen.widen())
    }

    fn mover_seen(body: &Body, at: Point) -> Seen<Thing> {
        Seen { with: body.id.into(), at, color: body.color_at(at - body.position()) }
    }
}

impl Terrain for Surveyed<'_> {
    type Thing = Thing;

    #[inline(always)]
    fn bounds(&self) -> Rect {
        self.probe.world.bounds()
    }

    fn edge(&self, side: Side) -> Option<Thing> {
        self.probe.viewer.is_none_or(|body| body.kind.responses.to_edge(side).blocks()).then_some(Thing::Edge)
    }

    #[inline(always)]
    fn survey<S: Simd>(&mut self, simd: S, area: Rect) -> bool {
        self.scenery_near = self.probe.world.scenery.solid.any_in(simd, area);
        self.find_movers(simd, area);
        self.scenery_near || !self.near.is_empty()
    }

    #[inline(always)]
    fn read_strip<S: Simd>(&self, simd: S, strip: Placed, side: Side) -> Option<Seen<Thing>> {
        let scenery = &self.probe.world.scenery;
        let mut first = None;
        if self.scenery_near
            && let Some(at) = strip.first_shared(simd, scenery.solid())
        {
            first = match scenery.read(at) {
                Some(seen) if self.blocks(seen, strip.bounds(), side) => Some(seen.widen()),
                _ => self.first_blocking(strip, side),
            };
        }
        for body in &self.near {
            if let Some(at) = strip.first_shared_in(simd, body.placed(), self.bounds()) {
                first = first
                    .into_iter()
                    .chain([Self::mover_seen(body, at)])
                    .min_by_key(|seen| (seen.at.y, seen.at.x, seen.with));
            }
        }
        first
    }

    #[inline(always)]
    fn look_along<S: Simd>(&mut self, simd: S, run: Run) -> Ahead {
        let among_movers = if self.probe.sees_movers { self.first_among_movers(simd, run) } else { Ahead::NOTHING };
        run.first_in(simd, self.probe.world.scenery.solid()).min(among_movers)
    }

    #[inline(always)]
    fn read_pixel(&self, at: Point, strip: Rect, side: Side) -> Option<Seen<Thing>> {
        let scenery = &self.probe.world.scenery;
        if let Some(seen) = scenery.seen(at)
            && self.blocks(seen, strip, side)
        {
            return Some(seen.widen());
        }
        let mut covering = self.near.iter().filter(|body| body.placed().contains(at) && self.bounds().contains(at));
        let first = covering.next()?;
        Some(Self::mover_seen(covering.fold(first, |first, next| if next.id < first.id { next } else { first }), at))
    }
}
