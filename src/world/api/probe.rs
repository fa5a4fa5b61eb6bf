//! Sweeps through a world, and what they and rays can meet. They change nothing.

use smallvec::SmallVec;

use super::World;
use crate::base::simd::{Simd, apart, with_simd};
use crate::base::{Error, Point, Rect, Result, Side, Vec2, parallel};
use crate::color::Color;
use crate::probe::{Ahead, Hit, Run, Seen, Sweep, Terrain, estimate_normal, sweep};
use crate::shape::{Placed, Silhouette};
use crate::world::movers::body::Body;
use crate::world::rules;
use crate::world::thing::{MaterialId, MoverId, Thing};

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
#[must_use]
pub struct WorldProbe<'a> {
    pub(super) world: &'a World,
    pub(super) viewer: Option<&'a Body>,
    /// The only materials that it sees, if it does not see all.
    materials: Option<&'a [MaterialId]>,
    pub(super) sees_movers: bool,
    pub(super) finds_normals: bool,
}

impl std::fmt::Debug for WorldProbe<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = f.debug_struct("WorldProbe");
        fields.field("viewer", &self.viewer.map(|body| body.id)).field("materials", &self.materials);
        fields.field("sees_movers", &self.sees_movers).finish_non_exhaustive()
    }
}

impl World {
    /// A probe that every material, every mover and the edge block.
    pub fn probe(&self) -> WorldProbe<'_> {
        WorldProbe {
            world: self,
            viewer: None,
            materials: None,
            sees_movers: self.state.movers.count() > 0,
            finds_normals: true,
        }
    }

    /// A probe that is blocked by what blocks this mover, and never by the mover itself.
    pub fn probe_as(&self, mover: MoverId) -> Result<WorldProbe<'_>> {
        Ok(WorldProbe { viewer: Some(self.state.movers.get(mover).ok_or(Error::NoSuchMover)?), ..self.probe() })
    }
}

impl<'a> WorldProbe<'a> {
    /// The same probe, for which these materials block, and no others.
    pub fn seeing(self, materials: &'a [MaterialId]) -> Self {
        Self { materials: Some(materials), ..self }
    }

    /// The same probe, whose rays spend no time on estimating normals.
    pub fn without_normals(self) -> Self {
        Self { finds_normals: false, ..self }
    }

    /// The same probe, blind to movers.
    pub fn without_movers(self) -> Self {
        Self { sees_movers: false, ..self }
    }

    /// As [`Probe::sweep`](crate::Probe::sweep).
    pub fn sweep(&self, body: &Silhouette, motion: impl Into<Point>) -> Sweep<Thing> {
        self.sweep_by(body, body.reachable(motion.into()))
    }

    /// It is not generic, so its kernels are compiled once, and optimised even if the caller's crate is not.
    fn sweep_by(&self, body: &Silhouette, motion: Point) -> Sweep<Thing> {
        with_simd!(self.world.state.scenery.canvas.instructions, simd => sweep(simd, &mut Surveyed::new(self), body, motion))
    }

    /// [`sweep`](Self::sweep) for each body and motion, on the current rayon pool.
    pub fn sweep_all(&self, moves: &[(Silhouette, Point)]) -> Vec<Sweep<Thing>> {
        parallel::map(moves, |(body, motion)| self.sweep(body, *motion))
    }

    /// The unit vector out of the surface that stopped a `sweep` of `body`, if any did.
    pub fn normal(&self, body: &Silhouette, sweep: &Sweep<Thing>) -> Option<Vec2> {
        let (hit, world) = (sweep.hit?, self.world);
        let is_blocked = |at, side| {
            let strip = body.stencil.strip(side).mask.at(at);
            match hit.with {
                Thing::Mover(id) => {
                    world.state.movers.get(id).is_some_and(|other| world.state.movers.meet(strip, other.placed()))
                }
                _ => world.state.scenery.any_under(strip, |id| self.is_surface(id, hit.with), |_| true),
            }
        };
        Some(if hit.with == Thing::Edge {
            hit.side.opposite().into()
        } else {
            estimate_normal(sweep.position, hit.side, is_blocked)
        })
    }

    /// Whether a material is part of the surface that the probe has `met`.
    pub(super) fn is_surface(&self, id: MaterialId, met: Thing) -> bool {
        met == id.into() || Side::ALL.into_iter().all(|side| self.is_blocked_by(id, side))
    }

    #[inline(always)]
    fn is_blocked_by(&self, id: MaterialId, side: Side) -> bool {
        let viewer = self.viewer.filter(|_| self.materials.is_none());
        self.materials.is_none_or(|seen| seen.contains(&id))
            && rules::material_blocks(&self.world.state.scenery, viewer, id, side)
    }
}

pub(super) struct Surveyed<'a> {
    probe: &'a WorldProbe<'a>,
    scenery_near: bool,
    near: SmallVec<&'a Body, 4>,
}

impl<'a> Surveyed<'a> {
    #[inline(always)]
    pub fn new(probe: &'a WorldProbe<'a>) -> Self {
        Self { probe, scenery_near: false, near: SmallVec::new() }
    }

    /// The scenery or the edge that stops a ray as it steps to `side` into a pixel.
    #[inline]
    pub fn hit_at(&self, at: Point, side: Side) -> Option<Hit<Thing>> {
        let edge = || self.edge(side).filter(|_| !self.bounds().contains(at));
        let seen = self.read_pixel(at, Rect::pixel(at), side);
        seen.or_else(|| Some(Seen { with: edge()?, at, color: Color::TRANSPARENT })).map(|seen| seen.hit(side))
    }

    /// Whether the edge and every pixel of every material block a step to `side`.
    pub fn stops_all(&self, side: Side) -> bool {
        let WorldProbe { world, viewer, .. } = *self.probe;
        let stops = |id| self.probe.is_blocked_by(id, side) && rules::is_all_there(&world.state.scenery, viewer, id);
        self.edge(side).is_some() && world.state.scenery.material_ids().all(stops)
    }

    #[inline(always)]
    fn find_movers<S: Simd>(&mut self, simd: S, area: Rect) {
        let WorldProbe { world, viewer, .. } = *self.probe;
        self.near.clear();
        if self.probe.sees_movers {
            world.state.movers.grid.lookup().each(
                simd,
                area,
                viewer,
                #[inline(always)]
                |slot| self.near.push(&world.state.movers.bodies[slot]),
            );
        }
    }

    #[inline(always)]
    fn first_among_movers<S: Simd>(&mut self, simd: S, run: Run) -> Ahead {
        apart(
            simd,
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
        self.probe.is_blocked_by(seen.with, side) && rules::is_there(&world.state.scenery, viewer, seen, strip)
    }

    /// Whether a mover blocks a `strip` that it meets.
    #[inline(always)]
    fn is_blocked_by(&self, other: &Body, strip: Rect, side: Side) -> bool {
        let WorldProbe { world, viewer, .. } = *self.probe;
        // A one-way mover lets by what is partly through it, and any lets a viewer out that it overlaps.
        let is_through = || strip.moved(-side.step()).meets(other.pixel_bounds()) && other.kind.one_way.is_some();
        let overlaps =
            || is_through() || viewer.is_some_and(|body| world.state.movers.meet(body.placed(), other.placed()));
        rules::mover_blocks(viewer, other, side, overlaps)
    }

    /// The first pixel of the scenery in a strip that blocks, where some do not.
    #[cold]
    fn first_blocking(&self, strip: Placed, side: Side) -> Option<Seen<Thing>> {
        let firsts = self.probe.world.state.scenery.materials_under(
            strip,
            |_| true,
            |seen| self.blocks(seen, strip.bounds(), side),
        );
        firsts.first().map(|seen| seen.widen())
    }

    fn mover_seen(body: &Body, at: Point) -> Seen<Thing> {
        Seen { with: body.id.into(), at, color: body.color_at(at - body.position.get()) }
    }
}

impl Terrain for Surveyed<'_> {
    type Thing = Thing;

    #[inline(always)]
    fn bounds(&self) -> Rect {
        self.probe.world.bounds()
    }

    fn edge(&self, side: Side) -> Option<Thing> {
        self.probe.viewer.is_none_or(|body| rules::to_edge(body, side).blocks()).then_some(Thing::Edge)
    }

    #[inline(always)]
    fn survey<S: Simd>(&mut self, simd: S, area: Rect) -> bool {
        self.scenery_near = self.probe.world.state.scenery.solid.any_in(simd, area);
        self.find_movers(simd, area);
        self.scenery_near || !self.near.is_empty()
    }

    #[inline(always)]
    fn read_strip<S: Simd>(&self, simd: S, strip: Placed, side: Side) -> Option<Seen<Thing>> {
        let scenery = &self.probe.world.state.scenery;
        let mut first = None;
        if self.scenery_near
            && let Some(at) = strip.first_shared(simd, &scenery.solid)
        {
            first = match scenery.read(at) {
                Some(seen) if self.blocks(seen, strip.bounds(), side) => Some(seen.widen()),
                _ => self.first_blocking(strip, side),
            };
        }
        for body in &self.near {
            if let Some(at) = strip.first_shared_in(simd, body.placed(), self.bounds())
                && self.is_blocked_by(body, strip.bounds(), side)
            {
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
        run.first_in(simd, &self.probe.world.state.scenery.solid).min(among_movers)
    }

    #[inline(always)]
    fn read_pixel(&self, at: Point, strip: Rect, side: Side) -> Option<Seen<Thing>> {
        let scenery = &self.probe.world.state.scenery;
        if let Some(seen) = scenery.seen(at)
            && self.blocks(seen, strip, side)
        {
            return Some(seen.widen());
        }
        let covering = self.near.iter().filter(|body| body.placed().contains(at) && self.bounds().contains(at));
        let first = covering.filter(|body| self.is_blocked_by(body, strip, side)).min_by_key(|body| body.id)?;
        Some(Self::mover_seen(first, at))
    }
}
