//! Questions about where things are.

use smallvec::SmallVec;

use super::movers::Body;
use super::{Material, MoverId, Thing, World};
use crate::base::parallel;
use crate::base::simd::{Simd, with_simd};
use crate::shape::Placed;
use crate::{Color, Point, Rect, Response, Shape, Side};

/// Two movers that overlap or are adjacent, corner to corner too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    /// The two, the lower id first.
    pub movers: [MoverId; 2],
    /// How many pixels both cover; 0 if they are only adjacent.
    pub shared: u64,
}

impl World {
    /// Every pair of movers that touch, in order of their ids.
    pub fn touching_pairs(&self) -> Vec<Touch> {
        let chunks: Vec<&[Body]> = self.movers.bodies.chunks(8).collect();
        let touches = parallel::map(&chunks, |bodies| {
            let mut touches = Vec::new();
            with_simd!(self.scenery.canvas.instructions, simd => {
                for body in bodies.iter().filter(|body| body.is_present()) {
                    self.touches_of(simd, body, &mut touches);
                }
            });
            touches.sort_unstable_by_key(|touch| touch.movers);
            touches
        });
        touches.concat()
    }

    #[inline(always)]
    fn touches_of<S: Simd>(&self, simd: S, body: &Body, touches: &mut Vec<Touch>) {
        let own = body.placed();
        self.movers.grid.lookup().each(
            simd,
            own.bounds().grown(1),
            Some(body),
            #[inline(always)]
            |slot| {
                if slot < body.id.slot() {
                    return;
                }
                let other = &self.movers.bodies[slot];
                for nudge in Rect::pixel(Point::ZERO).grown(1).points() {
                    if own.mask.at(own.offset + nudge).meets(simd, other.placed()) {
                        return touches
                            .push(Touch { movers: [body.id, other.id], shared: own.count_shared(other.placed()) });
                    }
                }
            },
        );
    }

    /// Everything at a point: its material, then the movers there by id, or the edge if it is outside.
    pub fn things_at(&self, point: impl Into<Point>) -> Vec<Thing> {
        self.things_in(Rect::pixel(point.into().clamped()))
    }

    /// Everything that a shape covers a pixel of: materials, then movers by id, then the edge if it reaches outside.
    pub fn things_in(&self, shape: impl Into<Shape>) -> Vec<Thing> {
        let shape = shape.into();
        let (mask, bounds) = (shape.mask(self.bounds()), shape.bounds());
        let materials = self.scenery.materials_under(mask.at(Point::ZERO), |_| true);
        let mut things: Vec<Thing> = materials.iter().map(|seen| seen.with.into()).collect();
        things.extend(self.movers_under(mask.at(Point::ZERO)).iter().map(|body| Thing::Mover(body.id)));
        things.extend((!bounds.is_empty() && !self.bounds().encloses(bounds)).then_some(Thing::Edge));
        things.sort_unstable();
        things
    }

    /// The scenery's pixel as readouts give it.
    pub(crate) fn readout_at(&self, point: Point) -> Color {
        self.scenery.readout(point, self.looks.background)
    }

    /// Whether something is drawn at a point that is no material.
    #[cfg(feature = "window")]
    pub(crate) fn is_decoration(&self, point: Point) -> bool {
        self.scenery.sieve.passes(self.scenery.canvas.pixel(point)) && self.material_at(point).is_none()
    }

    /// The movers whose boxes meet `area`, and perhaps a few near it.
    pub(super) fn movers_near(&self, area: Rect) -> SmallVec<[&Body; 8]> {
        let (mut bodies, lookup) = (SmallVec::new(), self.movers.grid.lookup());
        with_simd!(self.scenery.canvas.instructions, simd => {
            lookup.each(simd, area, None, |slot| bodies.push(&self.movers.bodies[slot]));
        });
        bodies
    }

    /// The movers that share a pixel with `area`, by id.
    pub(super) fn movers_under(&self, area: Placed) -> SmallVec<[&Body; 8]> {
        let mut bodies = self.movers_near(area.bounds());
        bodies.retain(|body| self.meet(area, body.placed()));
        bodies.sort_unstable_by_key(|body| body.id);
        bodies
    }

    /// Whether the two share a pixel of the world.
    pub(super) fn meet(&self, a: Placed, b: Placed) -> bool {
        with_simd!(self.scenery.canvas.instructions, simd => a.meets_in(simd, b, self.bounds()))
    }

    /// Has every mover in or next to `area` look again at what it is in and on.
    pub(super) fn disturb(&mut self, area: Rect) {
        let slots: SmallVec<[usize; 8]> = self.movers_near(area.grown(1)).iter().map(|body| body.id.slot()).collect();
        slots.into_iter().for_each(|slot| self.movers.unsettle(slot));
    }

    pub(super) fn response(&self, body: &Body, thing: Thing, side: Side) -> Response {
        match thing {
            Thing::Mover(id) => {
                self.movers.bodies.get(id.slot()).map_or(Response::Pass, |other| body.response_to(other))
            }
            Thing::Material(material) => body.kind.responses.to_material(material),
            Thing::Edge => body.kind.responses.to_edge(side),
        }
    }

    /// The way that a mover falls.
    pub(super) fn down_for(&self, body: &Body) -> Side {
        let gravity = body.gravity(self.gravity);
        Side::of(gravity).max_by(|a, b| gravity.towards(*a).total_cmp(&gravity.towards(*b))).unwrap_or(Side::Down)
    }

    /// A number that differs between worlds whose scenery, materials or movers differ.
    pub(crate) fn fingerprint(&self) -> u64 {
        let mut hash = xxhash_rust::xxh3::Xxh3::new();
        let mut numbers =
            |numbers: &[f32]| numbers.iter().for_each(|number| hash.update(&(number + 0.0).to_le_bytes()));
        numbers(&[self.bounds().width() as f32, self.gravity.x, self.gravity.y]);
        for Material { rule, one_way, friction, bounce, .. } in &self.scenery.materials {
            rule.range().iter().for_each(|end| numbers(&end.channels().map(f32::from)));
            numbers(&[
                one_way.map_or(-1.0, |side| f32::from(side as u8)),
                friction.unwrap_or(-1.0),
                bounce.unwrap_or(-1.0),
            ]);
        }
        for body in self.movers.bodies.iter().filter(|body| body.is_present()) {
            let (Rect { left, top, right, bottom }, kind) = (body.pixel_bounds(), &body.kind);
            let gravity = body.gravity(self.gravity);
            numbers(&[left, top, right, bottom, body.stencil().area as i32].map(|value| value as f32));
            numbers(&[
                body.velocity.x,
                body.velocity.y,
                gravity.x,
                gravity.y,
                body.mass,
                kind.restitution,
                kind.player.unwrap_or(-1.0),
            ]);
            kind.walk
                .iter()
                .for_each(|walk| numbers(&[walk.jump, walk.step_up.into(), walk.snap_down.into(), walk.max_slope]));
            for (waypoints, speed) in kind.route.iter() {
                waypoints.iter().for_each(|point| numbers(&[point.x as f32, point.y as f32, *speed]));
            }
            let materials = self.materials().map(|(id, _)| kind.responses.to_material(id));
            let responses =
                materials.chain(Side::ALL.map(|side| kind.responses.to_edge(side))).chain(kind.responses.to_movers());
            responses.for_each(|response| numbers(&[f32::from(response as u8)]));
        }
        self.scenery.canvas.rows().for_each(|row| hash.update(bytemuck::cast_slice(row)));
        hash.digest()
    }
}
