//! Reading a mover's strips: the scenery's pixels, with nearby movers' silhouettes laid over them.

use smallvec::SmallVec;

use super::overlay::Overlay;
use crate::base::simd::{Simd, with_simd};
use crate::probe::{Seen, first_beyond};
use crate::shape::Placed;
use crate::world::movers::{Body, Glance, Lookup};
use crate::world::scenery::Scenery;
use crate::{Color, MaterialId, Point, Rect, Response, Side, Strip, Thing, World};

/// What every mover can see while they move.
pub(super) struct Stage<'a> {
    pub scenery: &'a Scenery,
    pub bodies: &'a [Body],
    pub background: Color,
}

/// One thing in a strip.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub with: Thing,
    pub response: Response,
    /// Its first pixel in the strip, or for a mover, its position.
    pub at: Point,
    /// The colour of that pixel. A mover's is looked up only if an event needs it.
    pub color: Color,
}

pub(super) type Sightings = SmallVec<[Sighting; 2]>;

/// One mover's view of the area that it last surveyed.
pub(super) struct Sight<'a, S: Simd> {
    pub simd: S,
    pub stage: &'a Stage<'a>,
    lookup: Lookup<'a>,
    pub body: &'a Body,
    /// Whether it leaves movers out.
    blind: bool,
    surveyed: Rect,
    /// Whether any scenery, or the edge, is in that area.
    fixed_near: bool,
    near: SmallVec<[&'a Body; 8]>,
}

impl<'a, S: Simd> Sight<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, stage: &'a Stage<'a>, lookup: Lookup<'a>, body: &'a Body) -> Self {
        Self {
            simd,
            stage,
            lookup,
            body,
            blind: body.kind.blind,
            surveyed: Rect::default(),
            fixed_near: false,
            near: SmallVec::new(),
        }
    }

    #[inline(always)]
    pub fn frame(&self) -> Rect {
        self.stage.scenery.canvas.bounds()
    }

    #[inline(always)]
    pub fn has_surveyed(&self, area: Rect) -> bool {
        self.surveyed.encloses(area)
    }

    /// Picks the candidates in `area`, and says whether there are any.
    #[inline(always)]
    pub fn survey(&mut self, area: Rect) -> bool {
        let (simd, stage) = (self.simd, self.stage);
        self.surveyed = area;
        self.fixed_near = !self.frame().encloses(area) || stage.scenery.solid.any_in(simd, area);
        self.near.clear();
        if !self.blind {
            self.lookup.each(
                simd,
                area,
                Some(self.body),
                #[inline(always)]
                |slot| self.near.push(&stage.bodies[slot]),
            );
        }
        self.fixed_near || !self.near.is_empty()
    }

    /// As [`Self::survey`], for the area of an overlay, at which the grid has had a glance. All that is there is added to it.
    #[inline(always)]
    pub fn adopt(&mut self, overlay: &mut Overlay<S>, glance: &Glance, has_scenery: bool) {
        (self.surveyed, self.fixed_near) = (overlay.area, has_scenery);
        if has_scenery {
            overlay.add(self.stage.scenery.solid());
        }
        if !self.blind {
            glance.each(self.simd, Some(self.body), &mut |slot| self.near.push(&self.stage.bodies[slot]));
            for other in &self.near {
                overlay.add(other.placed());
            }
        }
    }

    /// Whether a surveyed strip holds nothing at all.
    #[inline(always)]
    pub fn is_empty(&self, strip: Placed) -> bool {
        if self.fixed_near
            && (!self.frame().encloses(strip.bounds()) || strip.meets(self.simd, self.stage.scenery.solid()))
        {
            return false;
        }
        for other in &self.near {
            if strip.meets(self.simd, other.placed()) {
                return false;
            }
        }
        true
    }

    /// Everything in the strip that it would read on `side` from `at`: materials, movers by id, the edge.
    pub fn read(&mut self, at: Point, side: Side) -> Sightings {
        let mut sightings = Sightings::new();
        self.simd.vectorize(
            #[inline(always)]
            || self.read_into(at, side, &mut sightings),
        );
        sightings
    }

    #[inline(always)]
    pub fn read_into(&mut self, at: Point, side: Side, sightings: &mut Sightings) {
        let (simd, body, scenery) = (self.simd, self.body, self.stage.scenery);
        let strip = body.stencil().strip(side).mask.at(at);
        if !self.has_surveyed(strip.bounds()) {
            // A walker looks round in every direction. Any other mover may be in a band, and must not.
            self.survey(if body.kind.walk.is_some() {
                body.stencil().body.at(at).bounds().grown(12)
            } else {
                strip.bounds()
            });
        }

        if self.fixed_near && strip.meets(simd, scenery.solid()) {
            self.read_materials(strip, side, sightings);
        }
        let materials = sightings.len();
        for other in &self.near {
            let response = body.response_to(other);
            if response != Response::Ignore && strip.meets_in(simd, other.placed(), self.frame()) {
                // One that is already overlapping it, having passed into it, must not trap it.
                if !(response.blocks() && body.stencil().body.at(at).meets_in(simd, other.placed(), self.frame())) {
                    let response = self.underfoot(response, side);
                    sightings.push(Sighting {
                        with: other.id.into(),
                        response,
                        at: other.position(),
                        color: other.color,
                    });
                }
            }
        }
        if sightings.len() > materials + 1 {
            sightings[materials..].sort_unstable_by_key(|sighting| sighting.with);
        }
        if self.fixed_near && strip.bounds().sticks_out(self.frame(), side) {
            let response = self.underfoot(body.kind.responses.to_edge(side), side);
            let at = first_beyond(body.stencil(), self.frame(), at, side);
            sightings.push(Sighting { with: Thing::Edge, response, at, color: Color::TRANSPARENT });
        }
    }

    fn read_materials(&self, strip: Placed, side: Side, sightings: &mut Sightings) {
        let scenery = self.stage.scenery;
        let counts = |seen: Seen<MaterialId>| scenery.counts(Some(self.body), seen, strip.bounds(), side);
        for Seen { with, at, color } in scenery.materials_under(strip, counts) {
            let response = self.underfoot(self.body.kind.responses.to_material(with), side);
            let springy =
                response == Response::Slide && scenery.material(with).bounce.is_some_and(|bounce| bounce > 0.0);
            sightings.push(Sighting {
                with: with.into(),
                response: if springy { Response::Bounce } else { response },
                at,
                color,
            });
        }
    }

    /// A walker that bounces off walls, or stops at them, still walks on the floor.
    #[inline(always)]
    fn underfoot(&self, response: Response, side: Side) -> Response {
        if self.body.kind.walk.is_some() && side == Side::Down && response.only_deflects() {
            Response::Slide
        } else {
            response
        }
    }

    pub fn is_blocked(&mut self, at: Point, side: Side) -> bool {
        self.read(at, side).iter().any(|sighting| sighting.response.blocks())
    }

    /// The colours of a strip that has just been read.
    pub fn readout(&self, at: Point, side: Side) -> Strip {
        let color = |point: Point| {
            let covering =
                self.near.iter().filter(|other| other.placed().contains(point) && self.frame().contains(point));
            match covering.max_by_key(|other| other.id) {
                Some(other) => other.color_at(point - other.position()),
                None => self.stage.scenery.readout(point, self.stage.background),
            }
        };
        Strip { side, pixels: self.body.stencil().strip(side).points(at).map(|point| (point, color(point))).collect() }
    }
}

impl Stage<'_> {
    /// The things that a mover has entered and still overlaps.
    pub fn still_inside(&self, body: &Body) -> SmallVec<[Thing; 2]> {
        let entered = body.extra().inside.iter().map(|&(thing, _)| thing);
        entered.filter(|&thing| self.holds(body.placed(), thing)).collect()
    }

    /// Whether any pixel of `area` belongs to a thing.
    pub fn holds(&self, area: Placed, thing: Thing) -> bool {
        match thing {
            Thing::Material(material) => self.scenery.any_under(area, |seen| seen.with == material),
            Thing::Mover(id) => {
                let other = &self.bodies[id.slot()];
                other.id == id
                    && other.is_present()
                    && with_simd!(self.scenery.canvas.instructions, simd => area.meets_in(simd, other.placed(), self.scenery.canvas.bounds()))
            }
            Thing::Edge => !self.scenery.canvas.bounds().encloses(area.bounds()),
        }
    }
}

impl World {
    /// Everything in the strip that a mover would read on `side`.
    pub(super) fn sightings(&self, body: &Body, side: Side) -> Sightings {
        let (stage, from) = (self.stage(), body.step_origin(body.position(), side, self.bounds()));
        with_simd!(self.scenery.canvas.instructions, simd => Sight::new(simd, &stage, self.movers.grid.lookup(), body).read(from, side))
    }

    pub(in crate::world) fn readout(&self, body: &Body, side: Side) -> Strip {
        let (stage, from) = (self.stage(), body.step_origin(body.position(), side, self.bounds()));
        with_simd!(self.scenery.canvas.instructions, simd => {
            let mut sight = Sight { blind: false, ..Sight::new(simd, &stage, self.movers.grid.lookup(), body) };
            sight.read(from, side);
            sight.readout(from, side)
        })
    }

    pub(in crate::world) fn blockers(&self, body: &Body, side: Side) -> Vec<Thing> {
        let sightings = if body.is_present() { self.sightings(body, side) } else { Sightings::new() };
        sightings.iter().filter(|sighting| sighting.response.blocks()).map(|sighting| sighting.with).collect()
    }
}
