//! Reading a mover's strips: the scenery's pixels, with nearby movers' silhouettes laid over them.

use std::hint::cold_path;

use smallvec::SmallVec;

use crate::base::simd::{Simd, apart, with_simd};
use crate::base::{Point, Rect, Side, Vec2};
use crate::probe::Seen;
use crate::shape::{Placed, StripShape};
use crate::world::movers::body::Body;
use crate::world::movers::grid::Lookup;
use crate::world::response::Response;
use crate::world::rules;
use crate::world::scenery::Scenery;
use crate::world::thing::{MaterialId, Thing};
use crate::world::tick::fast_path::Survey;
use crate::world::tick::overlay::Way;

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
            Thing::Material(material) => self.scenery.has_under(area, material),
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
    pub(super) lookup: Lookup<'a>,
    pub body: &'a Body,
    strips: &'a [StripShape; 4],
    /// What it has entered, in order. Reading leaves that out unless it blocks.
    pub inside: SmallVec<Thing, 2>,
    surveyed: Rect,
    has_scenery: bool,
    has_edge: bool,
    /// Whether the area is all of the one material that it is in.
    is_immersed: bool,
    /// A place at which it is known to overlap no mover.
    apart_at: Option<Point>,
    /// The movers in the area, with their bounds.
    near: SmallVec<(Rect, &'a Body), 8>,
}

impl<'a, S: Simd> StripReader<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, stage: &'a Stage<'a>, lookup: Lookup<'a>, body: &'a Body) -> Self {
        let (inside, near) = (SmallVec::new(), SmallVec::new());
        Self {
            simd,
            stage,
            lookup,
            body,
            strips: body.stencil().strips(),
            inside,
            surveyed: Rect::default(),
            has_scenery: false,
            has_edge: false,
            is_immersed: false,
            apart_at: None,
            near,
        }
    }

    #[inline(always)]
    pub fn frame(&self) -> Rect {
        self.stage.scenery.bounds()
    }

    /// The mover's strip on `side` if it were `at` a place.
    #[inline(always)]
    pub(super) fn strip(&self, at: Point, side: Side) -> Placed<'a> {
        self.strips[side as usize].mask.at(at)
    }

    /// Finds what it is inside of. A turn that has paused may have entered things that are not on record yet.
    #[inline(always)]
    pub(super) fn recall_overlaps(&mut self, has_paused: bool) {
        match self.body.medium() {
            _ if has_paused => self.find_overlaps(),
            Some(material) => self.inside.push(material.into()),
            None => self.body.overlaps().iter().for_each(|&(thing, _)| self.inside.push(thing)),
        }
    }

    #[inline(never)]
    fn find_overlaps(&mut self) {
        let (body, scenery) = (self.body, self.stage.scenery);
        let on_record = body.overlaps().iter().map(|&(thing, _)| thing);
        let is_passed = |id| rules::from_inside(body, id) == Response::Pass;
        if scenery.material_ids().any(is_passed) {
            let materials = scenery.materials_under(body.placed(), is_passed, |_| true);
            self.inside.extend(materials.iter().map(|seen| Thing::Material(seen.with)));
        }
        let holds = |&thing: &Thing| match thing {
            Thing::Material(id) => !is_passed(id) && scenery.has_under(body.placed(), id),
            thing => thing != Thing::Edge,
        };
        self.inside.extend(on_record.filter(holds));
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

    /// Whether a step that ends with these `bounds` may take it out of a material, or back over the edge.
    #[inline(always)]
    pub(super) fn may_leave_scenery(&self, bounds: Rect) -> bool {
        // Those come before and after the movers that it is in.
        [self.inside.first(), self.inside.last()].into_iter().flatten().any(|thing| thing.mover().is_none())
            && !(self.is_immersed && self.has_surveyed(bounds))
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
    #[inline(always)]
    pub(super) fn survey(&mut self, area: Rect) -> bool {
        let (simd, stage) = (self.simd, self.stage);
        apart(
            simd,
            #[inline(always)]
            || {
                (self.surveyed, self.has_edge) = (area, !self.frame().encloses(area));
                self.is_immersed = matches!(self.inside[..], [Thing::Material(id)] if !self.has_edge
                    && self.is_inside(id.into())
                    && stage.scenery.is_filled_with(simd, area, Some(id)));
                self.has_scenery =
                    !self.is_immersed && !stage.scenery.materials.is_empty() && stage.scenery.solid.any_in(simd, area);
                self.near.clear();
                self.lookup.each(
                    simd,
                    area,
                    Some(self.body),
                    #[inline(always)]
                    |slot| {
                        // A full grid files a swarm with the rest, and other threads may be moving its members.
                        let other = &stage.bodies[slot];
                        if !(self.body.kind.traits.swarms && self.body.kind.is_mutually_ignored(&other.kind)) {
                            self.near.push((other.pixel_bounds(), other));
                        }
                    },
                );
                self.has_scenery || self.has_edge || !self.near.is_empty() || self.may_leave_scenery(area)
            },
        )
    }

    /// Takes over a survey that the fast path has made.
    #[inline(always)]
    pub(super) fn adopt(&mut self, survey: &Survey) {
        (self.surveyed, self.has_scenery) = (survey.area, survey.has_scenery);
        self.is_immersed = !survey.has_scenery && self.body.medium().is_some();
        self.apart_at = if let Way::Meets(at, _) = survey.way { Some(at) } else { None };
        let bodies = self.stage.bodies;
        survey.query.each(
            self.simd,
            Some(self.body),
            #[inline(always)]
            |slot| self.near.push((bodies[slot].pixel_bounds(), &bodies[slot])),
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
        for (bounds, other) in &self.near {
            if bounds.meets(strip.bounds()) && strip.meets(self.simd, other.placed()) {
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
    #[inline(always)]
    pub fn read(&mut self, at: Point, side: Side) -> Finds {
        let mut found = Finds::new();
        self.read_apart(at, side, &mut found);
        found
    }

    #[inline(always)]
    fn read_apart(&mut self, at: Point, side: Side, found: &mut Finds) {
        // As two halves it would be stored, and then wait to be loaded whole.
        let at: u64 = bytemuck::cast(at);
        apart(
            self.simd,
            #[inline(always)]
            move || self.read_into(bytemuck::cast(at), side, found),
        );
    }

    /// As [`Self::read`], for the stepper's main loop, where a call and a copy would cost as much as the reading.
    #[inline(always)]
    pub fn read_into(&mut self, at: Point, side: Side, found: &mut Finds) {
        /// A mover that reads strips off its path mostly reads several.
        const MARGIN: i32 = 3;
        let (simd, body) = (self.simd, self.body);
        let strip = self.strip(at, side);
        if !self.has_surveyed(strip.bounds()) {
            cold_path();
            let margin = if body.form.is_small { MARGIN } else { super::LEG };
            self.survey(body.bounds_at(at).grown(if body.kind.walk.is_some() { margin.max(12) } else { margin }));
        }
        if self.has_scenery && strip.meets(simd, &self.stage.scenery.solid) {
            apart(
                simd,
                #[inline(always)]
                || self.read_materials(strip, side, found),
            );
        }
        if !self.near.is_empty() {
            self.read_movers(at, side, found);
        }
        if self.has_edge && strip.bounds().sticks_out(self.frame(), side) {
            self.read_edge(side, found);
        }
    }

    #[inline(never)]
    fn read_edge(&self, side: Side, found: &mut Finds) {
        let response = rules::to_edge(self.body, side);
        if response.blocks() || response == Response::Pass && !self.is_inside(Thing::Edge) {
            found.push(Found { with: Thing::Edge, response });
        }
    }

    /// Reads a strip that holds some material.
    #[inline(always)]
    fn read_materials(&self, strip: Placed, side: Side, found: &mut Finds) {
        match self.sole_material(strip) {
            Some(id) => self.heed(id, side).into_iter().for_each(|one| found.push(one)),
            None => {
                let firsts = self.first_pixels(strip, |id| self.heed(id, side).is_some());
                found.extend(firsts.iter().filter_map(|seen| self.heed(seen.with, side)));
            }
        }
    }

    /// Its response to a material, unless it ignores that or is in it already.
    #[inline(always)]
    fn heed(&self, id: MaterialId, side: Side) -> Option<Found> {
        let response = rules::to_material(self.stage.scenery, self.body, id, side);
        (response != Response::Ignore && !self.is_inside(id.into())).then_some(Found { with: id.into(), response })
    }

    /// The material of a strip, if the indexes tell all that its pixels would.
    #[inline(always)]
    pub(super) fn sole_material(&self, strip: Placed) -> Option<MaterialId> {
        let scenery = self.stage.scenery;
        scenery.sole_material(strip.bounds()).filter(|&id| rules::is_all_there(scenery, Some(self.body), id))
    }

    #[inline(never)]
    pub(super) fn first_pixels(
        &self,
        strip: Placed,
        wanted: impl Fn(MaterialId) -> bool,
    ) -> SmallVec<Seen<MaterialId>, 2> {
        let scenery = self.stage.scenery;
        scenery.materials_under(strip, wanted, |seen| rules::is_there(scenery, Some(self.body), seen, strip.bounds()))
    }

    #[inline(always)]
    fn read_movers(&self, at: Point, side: Side, found: &mut Finds) {
        let (simd, body, frame, first) = (self.simd, self.body, self.frame(), found.len());
        let (strip, own) = (self.strip(at, side), body.stencil().body.at(at));
        for (bounds, other) in &self.near {
            if !bounds.meets(strip.bounds()) || !strip.meets_in(simd, other.placed(), frame) {
                continue;
            }
            let response = rules::to_mover(body, other, side);
            let matters = match response {
                Response::Ignore if rules::to_mover(other, body, side.opposite()) == Response::Ignore => false,
                response if !response.blocks() => !self.is_inside(other.id.into()),
                _ => rules::is_blocked(
                    response,
                    #[inline(always)]
                    || self.apart_at != Some(at) && own.meets_in(simd, other.placed(), frame),
                ),
            };
            if matters {
                found.push(Found { with: other.id.into(), response });
            }
        }
        if found.len() > first + 1 {
            cold_path();
            found[first..].sort_unstable_by_key(|found| found.with);
        }
    }

    #[inline(always)]
    pub fn is_blocked(&mut self, at: Point, side: Side) -> bool {
        let mut found = Finds::new();
        self.read_apart(at, side, &mut found);
        any_blocks(&found)
    }

    /// Whether a thing that blocks it is a mover that it would push.
    pub fn is_pushed(&self, found: &Found) -> bool {
        found.with.mover().is_some_and(|id| rules::pushes(self.body, &self.stage.bodies[id.slot()], found.response))
    }
}
