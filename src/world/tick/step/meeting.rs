//! What events and readouts say of a strip: its pixels and their colours.

use smallvec::SmallVec;

use super::strips::{Found, StripReader};
use crate::base::simd::Simd;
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
        let (body, Found { with, response }) = (self.body, *found);
        let at = self.first_pixel(from, side, with).unwrap_or(from);
        let Some(other) = with.mover().map(|id| &self.stage.bodies[id.slot()]) else {
            let colors = [body.color, self.stage.scenery.canvas.pixel(at)];
            return Meeting { at, colors, ..self.unreported_meeting(side, found) };
        };
        let colors = [body.color_at(at - side.step() - from), other.color_at(at - other.position.get())];
        Meeting {
            mover: body.id,
            with,
            side,
            at,
            colors,
            responses: [response, rules::to_mover(other, body, side.opposite())],
        }
    }

    /// A meeting with scenery of which no event will come, so that it needs no pixel.
    #[inline(always)]
    pub(super) fn unreported_meeting(&self, side: Side, &Found { with, response }: &Found) -> Meeting {
        let (at, colors) = (Point::ZERO, [Color::TRANSPARENT; 2]);
        Meeting { mover: self.body.id, with, side, at, colors, responses: [response, Response::Ignore] }
    }

    #[inline(always)]
    fn first_pixel(&self, from: Point, side: Side, of: Thing) -> Option<Point> {
        let (simd, strip) = (self.simd, self.body.strip(from, side));
        simd.vectorize(
            #[inline(always)]
            move || match of {
                Thing::Mover(id) => strip.first_shared_in(simd, self.stage.bodies[id.slot()].placed(), self.frame()),
                Thing::Material(_) if self.sole_material(strip).is_some() => {
                    strip.first_shared(simd, &self.stage.scenery.solid)
                }
                Thing::Material(material) => self.first_pixels(strip, |id| id == material).first().map(|seen| seen.at),
                Thing::Edge => Some(first_beyond(self.body.stencil(), self.frame(), from, side)),
            },
        )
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
