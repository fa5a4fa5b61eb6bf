//! Rays through a world. Most cross nothing but empty space, which they leap. Any that may meet something else, and the
//! pixel on which each lands, are left to the stepper, so leaping never changes an answer.

use super::WorldProbe;
use super::probe::Surveyed;
use crate::base::simd::{set_bits, with_simd};
use crate::base::{Point, Rect, Result, Side, Size, Vec2, limits, parallel};
use crate::probe::{Hit, Lidar, Ray, RayHit, Viewpoint};
use crate::shape::Bits;
use crate::world::movers::body::Body;
use crate::world::scenery::clearance::{Beams, Field, Halt};
use crate::world::thing::Thing;

/// How many beams leap in step, and how many such groups are on their way at once.
const LANES: usize = 16;
const GROUPS: usize = 8;
/// With more movers than this about, looking at each costs more than stepping does.
const FEW_MOVERS: usize = 48;
/// How many beams make a job for one thread.
const JOB: usize = 1024;

impl<'a> WorldProbe<'a> {
    /// The nearest thing on a ray.
    pub fn cast(&self, ray: Ray) -> Option<RayHit<Thing>> {
        let bodies = if self.sees_movers { &self.world.state.movers.bodies[..] } else { &[] };
        let Some(field) = self.field_for(ray).filter(|_| bodies.len() <= FEW_MOVERS) else { return self.step(ray) };
        let (progress, halt) = field.follow(ray);
        if halt == Halt::Unknown || self.may_meet(bodies.iter(), ray.from, progress.motion(0)) {
            return self.step(ray);
        }
        let (at, side) = (ray.from + progress.motion(0), progress.last_side(0));
        let hit = match (halt, side) {
            (Halt::Spent, _) => return None,
            (_, Some(side)) => Surveyed::new(self).hit_at(at, side),
            (_, None) => None,
        };
        hit.map_or_else(|| self.step(ray), |hit| ray.within_reach(hit, |hit| self.ray_normal(ray, hit)))
    }

    /// [`cast`](Self::cast) for each ray, on the current rayon pool.
    pub fn cast_all(&self, rays: &[Ray]) -> Vec<Option<RayHit<Thing>>> {
        parallel::map(rays, |&ray| self.cast(ray))
    }

    /// Fills `ranges` with a scan from each viewpoint in turn, on the current rayon pool. A range is the distance that
    /// [`cast`](Self::cast) gives for that beam, or else the reach.
    ///
    /// ```
    /// use pixelprobe::{Lidar, Vec2, Viewpoint, World};
    ///
    /// let world = World::new((100, 60))?;
    /// let lidar = Lidar { beams: 3, field_of_view: std::f32::consts::PI, reach: 50.0 };
    /// let mut ranges = [0.0; 3];
    /// world.probe().scan(lidar, &[Viewpoint { position: Vec2::new(10.0, 20.0), heading: 0.0 }], &mut ranges)?;
    /// assert_eq!(ranges, [21.0, 50.0, 40.0]);
    /// # Ok::<(), pixelprobe::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is not one range for each beam of each scan, or a number is not finite.
    pub fn scan(&self, lidar: Lidar, viewpoints: &[Viewpoint], ranges: &mut [f32]) -> Result<()> {
        lidar.check(viewpoints, ranges.len())?;
        if ranges.is_empty() {
            return Ok(());
        }
        // The last group is filled up with beams that nobody reads.
        let mut turns: Vec<Vec2> = lidar.turns().collect();
        turns.resize(lidar.beams.next_multiple_of(LANES), turns[lidar.beams - 1]);
        let (probe, turns, each) = (self.without_normals(), turns.as_chunks().0, JOB.div_ceil(lidar.beams));
        let is_long = ranges.len() > 4 * JOB;
        parallel::for_each(
            viewpoints.chunks(each).zip(ranges.chunks_mut(each * lidar.beams)),
            is_long,
            |(places, ranges)| {
                for (&viewpoint, ranges) in places.iter().zip(ranges.chunks_mut(lidar.beams)) {
                    probe.scan_from(lidar.ahead(viewpoint), turns, ranges);
                }
            },
        );
        Ok(())
    }

    fn scan_from(&self, ahead: Ray, turns: &[[Vec2; LANES]], ranges: &mut [f32]) {
        let (scenery, movers) = (&self.world.state.scenery, &self.world.state.movers);
        let side = 2 * ahead.reach.min(limits::SIDE as f32) as i32 + 3;
        let seen = || movers.near(Rect::centered(ahead.from.clamped(), Size::new(side, side)), self.viewer);
        let near = self.sees_movers.then(seen).unwrap_or_default();
        let Some(field) = self.field_for(ahead).filter(|_| near.len() <= FEW_MOVERS) else {
            return ranges
                .iter_mut()
                .zip(turns.as_flattened())
                .for_each(|(range, &turn)| *range = self.range(ahead.turned(turn)));
        };
        // Where every material and the edge stop any ray, a beam need not read the pixel that it lands on.
        let is_plain = Side::ALL.into_iter().all(|side| Surveyed::new(self).stops_all(side));
        let mut groups = [Beams::UNSTARTED; GROUPS];
        for (turns, ranges) in turns.chunks(GROUPS).zip(ranges.chunks_mut(GROUPS * LANES)) {
            let groups = &mut groups[..turns.len()];
            with_simd!(scenery.canvas.instructions, _ => {
                for (beams, turns) in groups.iter_mut().zip(turns) {
                    field.launch(beams, ahead, #[inline(always)] |lane| ahead.turned(turns[lane]).direction);
                }
                leap_together(field, groups);
                for ((beams, turns), ranges) in groups.iter().zip(turns).zip(ranges.chunks_mut(LANES)) {
                    let mut distances = [0.0; LANES];
                    for (lane, distance) in distances.iter_mut().enumerate() {
                        *distance = Ray::distance(beams.progress.motion(lane)).min(ahead.reach);
                    }
                    for (lane, range) in ranges.iter_mut().enumerate().take(LANES) {
                        let halt = field.halt(beams, lane, ahead.from);
                        let is_sure = (halt == Halt::Spent) | is_plain & (halt != Halt::Unknown);
                        let is_alone = near.is_empty() || !self.may_meet(near.iter().copied(), ahead.from, beams.progress.motion(lane));
                        *range = if is_sure && is_alone { distances[lane] } else { self.range(ahead.turned(turns[lane])) };
                    }
                }
            });
        }
    }

    #[inline(never)]
    fn range(&self, ray: Ray) -> f32 {
        self.cast(ray).map_or(ray.reach, |hit| hit.distance)
    }

    /// The field, if a ray can use it.
    #[inline]
    fn field_for(&self, ray: Ray) -> Option<Field<'a>> {
        let is_usual =
            self.world.bounds().contains(ray.from) && ray.direction.length_squared().is_normal() && ray.reach >= 0.0;
        is_usual.then(|| self.world.state.scenery.clearance()).flatten()
    }

    /// Whether the circle round any of the movers comes near the way that a beam has gone.
    fn may_meet<'b>(&self, mut bodies: impl Iterator<Item = &'b Body>, from: Point, motion: Point) -> bool {
        let way = Vec2::from(motion);
        bodies.any(|body| {
            let bounds = body.pixel_bounds();
            let apart = Vec2::from(bounds.center() - from);
            let radius = Vec2::from(Point::new(bounds.width(), bounds.height())).length() / 2.0 + 3.0;
            let nearest = way * (apart.dot(way) / way.length_squared().max(1.0)).clamp(0.0, 1.0);
            (apart - nearest).length_squared() <= radius * radius && self.viewer.is_none_or(|own| own.id != body.id)
        })
    }

    /// Casts a ray a pixel at a time.
    #[inline(never)]
    fn step(&self, ray: Ray) -> Option<RayHit<Thing>> {
        let mut terrain = Surveyed::new(self);
        with_simd!(self.world.state.scenery.canvas.instructions, simd => {
            ray.trace(simd, &mut terrain, |_, hit| self.ray_normal(ray, hit))
        })
    }

    #[inline(never)]
    fn ray_normal(&self, ray: Ray, hit: Hit<Thing>) -> Vec2 {
        let (scenery, movers) = (&self.world.state.scenery, &self.world.state.movers);
        match hit.with {
            Thing::Mover(id) if self.finds_normals => {
                ray.normal_at(hit, |at| movers.bodies[id.slot()].placed().contains(at))
            }
            Thing::Material(_) if self.finds_normals => {
                let all_count = scenery.material_ids().all(|id| self.is_surface(id, hit.with));
                let counts = |at| scenery.material_at(at).is_some_and(|id| self.is_surface(id, hit.with));
                if all_count { ray.normal_at(hit, |at| scenery.solid.contains(at)) } else { ray.normal_at(hit, counts) }
            }
            _ => hit.side.opposite().into(),
        }
    }
}

/// Has the groups leap in rounds, so that one's wait for memory is spent on the others.
#[inline(always)]
fn leap_together(field: Field, groups: &mut [Beams<LANES>]) {
    let mut flying = (1_u64 << groups.len()) - 1;
    while flying != 0 {
        for index in set_bits(flying) {
            field.look(&mut groups[index as usize]);
        }
        for index in set_bits(flying) {
            flying ^= u64::from(!groups[index as usize].leap()) << index;
        }
    }
}
