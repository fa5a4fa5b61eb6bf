//! What events and readouts say of a strip: its pixels and their colours.

use smallvec::SmallVec;

use super::strips::{Found, StripReader};
use crate::base::simd::{Simd, apart};
use crate::base::{Point, Side};
use crate::color::Color;
use crate::probe::{Strip, first_beyond};
use crate::world::movers::body::Body;
use crate::world::response::Response;
use crate::world::rules;
use crate::world::thing::Thing;
use crate::world::tick::log::Meeting;

impl<S: Simd> StripReader<'_, S> {
    /// All that events need to know of a thing in the strip on `side` of `from`.
    #[inline(always)]
    pub(in crate::world::tick) fn meeting(&self, from: Point, side: Side, found: &Found) -> Meeting {
        self.with_pixel(from, self.bare_meeting(side, found))
    }

    /// A meeting without its pixel and colours, which only an event needs.
    #[inline(always)]
    pub(super) fn bare_meeting(&self, side: Side, &Found { with, response }: &Found) -> Meeting {
        let responses = match with {
            Thing::Mover(id) => [response, rules::to_mover(&self.stage.bodies[id.slot()], self.body, side.opposite())],
            _ => [response, Response::Ignore],
        };
        Meeting { mover: self.body.id, with, side, at: Point::ZERO, colors: [Color::TRANSPARENT; 2], responses }
    }

    #[inline(always)]
    pub(super) fn with_pixel(&self, from: Point, meeting: Meeting) -> Meeting {
        let (body, Meeting { with, side, .. }) = (self.body, meeting);
        let at = self.first_pixel(from, side, with).unwrap_or(from);
        let colors = match with.mover().map(|id| &self.stage.bodies[id.slot()]) {
            Some(other) => [body.color_at(at - side.step() - from), other.color_at(at - other.position.get())],
            None => [body.color, self.stage.scenery.canvas.pixel(at)],
        };
        Meeting { at, colors, ..meeting }
    }

    #[inline(always)]
    fn first_pixel(&self, from: Point, side: Side, of: Thing) -> Option<Point> {
        let (simd, strip) = (self.simd, self.strip(from, side));
        match of {
            Thing::Mover(id) => strip.first_shared_in(simd, self.stage.bodies[id.slot()].placed(), self.frame()),
            Thing::Material(material) => apart(
                simd,
                #[inline(always)]
                move || match self.sole_material(strip) {
                    Some(_) => strip.first_shared_in(simd, &self.stage.scenery.solid, self.frame()),
                    None => self.first_pixels(strip, |id| id == material).first().map(|seen| seen.at),
                },
            ),
            Thing::Edge => Some(first_beyond(self.body.stencil(), self.frame(), from, side)),
        }
    }

    /// The colours of a strip.
    pub fn readout(&self, at: Point, side: Side) -> Strip {
        let (mut near, bodies) = (SmallVec::<&Body, 8>::new(), self.stage.bodies);
        self.lookup.each(self.simd, self.body.strip(at, side).bounds(), None, |slot| near.push(&bodies[slot]));
        near.retain(|other| other.id != self.body.id);
        let color = |point: Point| -> Color {
            let covering = near.iter().filter(|other| other.placed().contains(point) && self.frame().contains(point));
            match covering.max_by_key(|other| other.id) {
                Some(other) => other.color_at(point - other.position.get()),
                None => self.stage.scenery.readout(point),
            }
        };
        Strip { side, pixels: self.body.stencil().strip(side).points(at).map(|point| (point, color(point))).collect() }
    }
}
