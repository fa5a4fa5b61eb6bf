//! Questions about where things are.

use super::World;
use crate::base::simd::{Simd, with_simd};
use crate::base::{Point, Rect, parallel};
use crate::shape::Shape;
use crate::world::movers::body::Body;
#[cfg(feature = "app")]
use crate::world::rules;
use crate::world::thing::{MoverId, Thing};

/// Two movers that overlap or are adjacent, corner to corner too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Touch {
    /// The two, the lower id first.
    pub movers: [MoverId; 2],
    /// How many pixels both cover; 0 if they are only adjacent.
    pub shared: u64,
}

impl World {
    /// Every pair of movers that touch, in order of their ids.
    pub fn touching_pairs(&self) -> Vec<Touch> {
        let chunks: Vec<&[Body]> = self.state.movers.bodies.chunks(8).collect();
        let touches = parallel::map(&chunks, |bodies| {
            let mut touches = Vec::new();
            with_simd!(self.state.scenery.canvas.instructions, simd => {
                for body in bodies.iter().filter(|body| body.is_present()) {
                    self.touches_of(simd, body, &mut touches);
                }
            });
            touches.sort_unstable_by_key(|touch| touch.movers);
            touches
        });
        let mut touches = touches.concat();
        // They are in order already, unless slots have been used again.
        touches.sort_unstable_by_key(|touch| touch.movers);
        touches
    }

    #[inline(always)]
    fn touches_of<S: Simd>(&self, simd: S, body: &Body, touches: &mut Vec<Touch>) {
        let own = body.placed();
        self.state.movers.grid.lookup().each(
            simd,
            own.bounds().grown(1),
            None,
            #[inline(always)]
            |slot| {
                if slot <= body.id.slot() {
                    return;
                }
                let other = &self.state.movers.bodies[slot];
                for nudge in Rect::pixel(Point::ZERO).grown(1).points() {
                    if own.mask.at(own.offset + nudge).meets(simd, other.placed()) {
                        return touches.push(Touch {
                            movers: [body.id.min(other.id), body.id.max(other.id)],
                            shared: own.count_shared(simd, other.placed()),
                        });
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
        let materials = self.state.scenery.materials_under(mask.at(Point::ZERO), |_| true, |_| true);
        let mut things: Vec<Thing> = materials.iter().map(|seen| seen.with.into()).collect();
        things.extend(
            self.state.movers.under(mask.at(Point::ZERO), None, |_| true).iter().map(|body| Thing::Mover(body.id)),
        );
        things.extend((!bounds.is_empty() && !self.bounds().encloses(bounds)).then_some(Thing::Edge));
        things.sort_unstable();
        things
    }

    /// The scenery's pixel as readouts give it.
    #[cfg(feature = "app")]
    pub(crate) fn readout_at(&self, point: Point) -> crate::color::Color {
        self.state.scenery.readout(point)
    }

    /// Whether something is drawn at a point that is no material.
    #[cfg(feature = "window")]
    pub(crate) fn is_decoration(&self, point: Point) -> bool {
        !self.state.scenery.palette.is_empty_pixel(self.state.scenery.canvas.pixel(point))
            && self.material_at(point).is_none()
    }

    /// Whether a mover could be put `at` a place without being in anything that blocks it.
    #[cfg(feature = "app")]
    pub(crate) fn has_room_for(&self, id: MoverId, at: Point) -> bool {
        self.state.movers.get(id).is_some_and(|body| {
            let placed = body.stencil().body.at(at);
            self.bounds().encloses(placed.bounds())
                && !self.state.scenery.any_under(placed, |id| rules::excludes(&self.state.scenery, body, id), |_| true)
                && self.state.movers.under(placed, Some(body), |other| rules::excludes_mover(body, other)).is_empty()
        })
    }
}
