//! Reading a mover's strips: the scenery's pixels, with nearby movers' silhouettes laid over them.

use smallvec::SmallVec;

use crate::base::simd::{Simd, with_simd};
use crate::base::{Point, Rect, Side, Vec2};
use crate::color::Color;
use crate::probe::{Seen, Strip, first_beyond};
use crate::shape::Placed;
use crate::world::movers::body::Body;
use crate::world::movers::grid::Lookup;
use crate::world::response::Response;
use crate::world::rules;
use crate::world::scenery::Scenery;
use crate::world::thing::{MaterialId, Thing};
use crate::world::tick::fast_path::Survey;
use crate::world::tick::log::Meeting;

/// What every mover can see while they move.
pub(in crate::world) struct Stage<'a> {
    pub scenery: &'a Scenery,
    pub bodies: &'a [Body],
    pub gravity: Vec2,
}

impl Stage<'_> {
    /// Whether any pixel of `area` belongs to a thing.
    pub fn covers(&self, area: Placed, thing: Thing) -> bool {
        match thing {
            Thing::Material(material) => self.scenery.any_under(area, |id| id == material, |_| true),
            Thing::Mover(id) => {
                let (other, frame) = (&self.bodies[id.slot()], self.scenery.bounds());
                other.id == id
                    && other.is_present()
                    && with_simd!(self.scenery.canvas.instructions, simd => area.meets_in(simd, other.placed(), frame))
            }
            Thing::Edge => !self.scenery.bounds().encloses(area.bounds()),
        }
    }
}

/// One thing in a strip, and the mover's response to it.
#[derive(Clone, Copy)]
pub(in crate::world) struct Found {
    pub with: Thing,
    pub response: Response,
    /// Its first pixel in the strip. A mover's is looked for only if an event needs it.
    at: Point,
}

impl Found {
    /// Whether a step into it begins an overlap. A mover may care about that even if the one that steps does not.
    #[inline(always)]
    pub fn begins_overlap(&self) -> bool {
        self.response == Response::Pass || matches!(self.with, Thing::Mover(_))
    }
}

pub(in crate::world) type Finds = SmallVec<Found, 2>;

#[inline(always)]
pub(super) fn any_blocks(found: &[Found]) -> bool {
    found.iter().any(|found| found.response.blocks())
}

/// One mover's view of the area that it last surveyed.
pub(in crate::world) struct StripReader<'a, S: Simd> {
    pub simd: S,
    pub stage: &'a Stage<'a>,
    lookup: Lookup<'a>,
    pub body: &'a Body,
    /// What it has entered, in order. Reading leaves that out unless it blocks.
    pub inside: SmallVec<Thing, 2>,
    surveyed: Rect,
    has_scenery: bool,
    has_edge: bool,
    near: SmallVec<&'a Body, 8>,
}

impl<'a, S: Simd> StripReader<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, stage: &'a Stage<'a>, lookup: Lookup<'a>, body: &'a Body) -> Self {
        let (inside, near) = (SmallVec::new(), SmallVec::new());
        Self { simd, stage, lookup, body, inside, surveyed: Rect::default(), has_scenery: false, has_edge: false, near }
    }

    #[inline(always)]
    pub fn frame(&self) -> Rect {
        self.stage.scenery.bounds()
    }

    /// Finds what it is inside of. A turn that has paused may have entered things that are not on record yet.
    pub(super) fn recall_overlaps(&mut self, has_paused: bool) {
        let (body, scenery) = (self.body, self.stage.scenery);
        let on_record = body.extra().overlaps.iter().map(|&(thing, _)| thing);
        if !has_paused {
            return self.inside.extend(on_record);
        }
        let is_passed = |id| rules::from_inside(body, id) == Response::Pass;
        if scenery.material_ids().any(is_passed) {
            let materials = scenery.materials_under(body.placed(), is_passed, |_| true);
            self.inside.extend(materials.iter().map(|seen| Thing::Material(seen.with)));
        }
        self.inside.extend(on_record.filter(|thing| thing.mover().is_some()));
        let is_over =
            |side| body.pixel_bounds().sticks_out(self.frame(), side) && rules::to_edge(body, side) == Response::Pass;
        self.inside.extend(Side::ALL.into_iter().any(is_over).then_some(Thing::Edge));
        self.inside.sort_unstable();
    }

    pub(super) fn set_inside(&mut self, thing: Thing) {
        if let Err(place) = self.inside.binary_search(&thing) {
            self.inside.insert(place, thing);
            self.surveyed = if thing.mover().is_some() { self.surveyed } else { Rect::default() };
        }
    }

    /// Whether it is in a material or over the edge. Those come before and after the movers that it is in.
    #[inline(always)]
    pub(super) fn is_in_scenery(&self) -> bool {
        [self.inside.first(), self.inside.last()].into_iter().flatten().any(|thing| thing.mover().is_none())
    }

    /// Forgets the scenery that it no longer overlaps `at` a place. Overlaps with movers last until all have moved.
    pub(super) fn leave_behind(&mut self, at: Point, mut left: impl FnMut(Thing)) {
        let (stage, placed, surveyed) = (self.stage, self.body.stencil().body.at(at), &mut self.surveyed);
        self.inside.retain(|&thing| {
            let remains = thing.mover().is_some() || stage.covers(placed, thing);
            if !remains {
                *surveyed = Rect::default();
                left(thing);
            }
            remains
        });
    }

    #[inline(always)]
    pub(super) fn has_surveyed(&self, area: Rect) -> bool {
        self.surveyed.encloses(area)
    }

    /// Picks the candidates in `area`, and says whether there are any.
    #[inline(never)]
    pub(super) fn survey(&mut self, area: Rect) -> bool {
        let (simd, stage) = (self.simd, self.stage);
        simd.vectorize(
            #[inline(always)]
            || {
                (self.surveyed, self.has_edge) = (area, !self.frame().encloses(area));
                self.has_scenery = stage.scenery.solid.any_in(simd, area)
                    && (self.inside.is_empty() || stage.scenery.may_hold(area, |id| !self.is_inside(id.into())));
                self.near.clear();
                self.lookup.each(
                    simd,
                    area,
                    Some(self.body),
                    #[inline(always)]
                    |slot| self.near.push(&stage.bodies[slot]),
                );
            },
        );
        self.has_scenery || self.has_edge || !self.near.is_empty()
    }

    /// Takes over a survey that the fast path has made.
    #[inline(always)]
    pub(super) fn adopt(&mut self, survey: &Survey) {
        (self.surveyed, self.has_scenery) = (survey.area, survey.has_scenery);
        survey.query.each(
            self.simd,
            Some(self.body),
            #[inline(always)]
            |slot| self.near.push(&self.stage.bodies[slot]),
        );
    }

    /// Whether a surveyed strip holds nothing at all.
    #[inline(always)]
    pub(super) fn is_empty(&self, strip: Placed) -> bool {
        if self.has_edge && !self.frame().encloses(strip.bounds())
            || self.has_scenery && strip.meets(self.simd, &self.stage.scenery.solid)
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

    #[inline(always)]
    fn is_inside(&self, thing: Thing) -> bool {
        self.inside.binary_search(&thing).is_ok()
            && !matches!(thing, Thing::Material(id) if rules::from_inside(self.body, id) != Response::Pass)
    }

    /// Everything that matters in the strip that it would read on `side` from `at`: materials, movers by id, the edge.
    #[inline(never)]
    pub fn read(&mut self, at: Point, side: Side) -> Finds {
        let mut found = Finds::new();
        self.simd.vectorize(
            #[inline(always)]
            || self.read_into(at, side, &mut found),
        );
        found
    }

    /// As [`Self::read`], for the stepper's main loop, where a call and a copy would cost as much as the reading.
    #[inline(always)]
    pub fn read_into(&mut self, at: Point, side: Side, found: &mut Finds) {
        /// A mover that reads strips off its path mostly reads several.
        const MARGIN: i32 = 3;
        let (simd, body) = (self.simd, self.body);
        let strip = body.strip(at, side);
        if !self.has_surveyed(strip.bounds()) {
            let margin = if body.form.is_small { MARGIN } else { super::LEG };
            self.survey(body.stencil().body.at(at).bounds().grown(if body.kind.walk.is_some() {
                margin.max(12)
            } else {
                margin
            }));
        }
        if self.has_scenery && strip.meets(simd, &self.stage.scenery.solid) {
            self.read_materials(strip, side, found);
        }
        self.read_movers(at, side, found);
        if self.has_edge && strip.bounds().sticks_out(self.frame(), side) {
            self.read_edge(at, side, found);
        }
    }

    #[inline(never)]
    fn read_edge(&self, at: Point, side: Side, found: &mut Finds) {
        let response = rules::to_edge(self.body, side);
        if response.blocks() || response == Response::Pass && !self.is_inside(Thing::Edge) {
            found.push(Found {
                with: Thing::Edge,
                response,
                at: first_beyond(self.body.stencil(), self.frame(), at, side),
            });
        }
    }

    #[inline(never)]
    fn read_materials(&self, strip: Placed, side: Side, found: &mut Finds) {
        let (scenery, body) = (self.stage.scenery, self.body);
        let response = |id| rules::to_material(scenery, body, id, side);
        let is_wanted = |id: MaterialId| response(id) != Response::Ignore && !self.is_inside(id.into());
        let is_there = |seen| rules::is_there(scenery, Some(body), seen, strip.bounds());
        for Seen { with, at, .. } in scenery.materials_under(strip, is_wanted, is_there) {
            found.push(Found { with: with.into(), response: response(with), at });
        }
    }

    #[inline(always)]
    fn read_movers(&self, at: Point, side: Side, found: &mut Finds) {
        let (simd, body, frame, first) = (self.simd, self.body, self.frame(), found.len());
        let (strip, own) = (body.strip(at, side), body.stencil().body.at(at));
        for other in &self.near {
            if !strip.meets_in(simd, other.placed(), frame) {
                continue;
            }
            let response = rules::to_mover(body, other, side);
            let matters = match response {
                Response::Ignore if rules::to_mover(other, body, side.opposite()) == Response::Ignore => false,
                response if !response.blocks() => !self.is_inside(other.id.into()),
                _ => rules::mover_blocks(
                    Some(body),
                    other,
                    side,
                    #[inline(always)]
                    || own.meets_in(simd, other.placed(), frame),
                ),
            };
            if matters {
                found.push(Found { with: other.id.into(), response, at });
            }
        }
        if found.len() > first + 1 {
            found[first..].sort_unstable_by_key(|found| found.with);
        }
    }

    pub fn is_blocked(&mut self, at: Point, side: Side) -> bool {
        any_blocks(&self.read(at, side))
    }

    /// Whether a thing that blocks it is a mover that it would push.
    pub fn is_pushed(&self, found: &Found) -> bool {
        found.with.mover().is_some_and(|id| rules::pushes(self.body, &self.stage.bodies[id.slot()], found.response))
    }

    /// All that events need to know of a thing in the strip on `side` of `from`.
    #[inline(always)]
    pub(in crate::world::tick) fn meeting(&self, from: Point, side: Side, found: &Found) -> Meeting {
        let (body, Found { with, response, at }) = (self.body, *found);
        let Some(other) = with.mover().map(|id| &self.stage.bodies[id.slot()]) else {
            let colors = [body.color, self.stage.scenery.canvas.pixel(at)];
            return Meeting { mover: body.id, with, side, at, colors, responses: [response, Response::Ignore] };
        };
        let strip = body.strip(from, side);
        let at = self
            .simd
            .vectorize(
                #[inline(always)]
                || strip.first_shared_in(self.simd, other.placed(), self.frame()),
            )
            .unwrap_or(at);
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
