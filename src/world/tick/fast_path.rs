//! The turns of one stripe. Most movers have a clear way, and the indexes prove it, so they leap.
//!
//! A core overlaps the work for many movers only if the loop over them is short. So the way ahead is looked at in
//! passes over a batch, of which the one that is all arithmetic becomes vector code.

use std::ops::Range;

use super::overlay::{Overlay, Way};
use super::schedule::Stripe;
use super::step::{Pause, Scope, Stage, Stepper, Turn};
use crate::base::simd::{Simd, lanes};
use crate::base::{Point, Rect};
use crate::probe::travel::Travel;
use crate::world::movers::body::Body;
use crate::world::movers::cell::{CellQuery, Nudge, QueryKey};
use crate::world::movers::grid::{Lookup, Section};

const BATCH: usize = 32;

#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, stage: &Stage, mut section: Section, stripe: &mut Stripe) {
    let Stripe { slots, following, paused, log } = stripe;
    if Body::outgrow_cache(stage.bodies) {
        section.fetch_for(slots.len());
    }
    // A mover that follows another joins the end of the queue, since most leaders are in this stripe too.
    let (first_tries, mut done, mut ahead) = (slots.len(), 0, Lookahead::new(simd, stage));
    while done < slots.len() {
        let count = ahead.fill(section.lookup(), &slots[done..]);
        for index in 0..count {
            let body = ahead.bodies[index];
            if !body.lead.is(ahead.travel[index].lead) {
                ahead.look_again(index, section.lookup());
            }
            let second_try = (done + index).checked_sub(first_tries);
            if second_try.is_some_and(|place| !following[place].is_only_steps(body.position.get(), ahead.steps[index]))
            {
                ahead.keys[index] = QueryKey::NOWHERE;
            }
            let (query, has_scenery) = (section.lookup().query(simd, ahead.keys[index]), ahead.has_scenery[index]);
            if query.is_some_and(|query| query.is_alone()) & body.is_ballistic() & !has_scenery {
                ahead.leap(index, &mut section);
                continue;
            }
            let mut survey = None;
            if let Some(query) = query
                && survey.insert(ahead.survey(index, query)).way == Way::Clear
            {
                ahead.leap(index, &mut section);
                continue;
            }
            let mut turn = Turn::new(body.id.slot);
            if let Some(place) = second_try {
                turn = following[place];
            }
            let pause =
                Stepper::new(simd, stage, section.lookup(), &mut turn, log).within(Scope::Stripe).run(survey.as_ref());
            match pause {
                Some(Pause::Behind(_)) if second_try.is_none() => {
                    slots.push(turn.slot);
                    following.push(turn);
                }
                Some(_) => paused.push(turn),
                None => {}
            }
            ahead.refile(index, &mut section);
        }
        done += count;
    }
    slots.clear();
    following.clear();
}

/// What the lookahead has found in an area of the world, which the stepper need not find again.
pub(super) struct Survey<'a> {
    pub area: Rect,
    pub query: CellQuery<'a>,
    pub has_scenery: bool,
    pub way: Way,
}

/// What lies ahead of a batch of movers, as far as that does not depend on the other small movers.
struct Lookahead<'a, S: Simd> {
    simd: S,
    stage: &'a Stage<'a>,
    bodies: [&'a Body; BATCH],
    bounds: [Rect; BATCH],
    travel: [Travel; BATCH],
    steps: [Point; BATCH],
    positions: [Point; BATCH],
    positions_after: [Point; BATCH],
    leads_after: [Point; BATCH],
    nudges: [Nudge; BATCH],
    /// All that each can cover on its way.
    areas: [Rect; BATCH],
    /// Where to look for the movers in an area, unless it is too large or has the edge or a large mover in it.
    keys: [QueryKey; BATCH],
    /// Whether an area may hold anything but the medium that its mover is in.
    has_scenery: [bool; BATCH],
}

impl<'a, S: Simd> Lookahead<'a, S> {
    #[inline(always)]
    fn new(simd: S, stage: &'a Stage<'a>) -> Self {
        Self {
            simd,
            stage,
            bodies: [&stage.bodies[0]; BATCH],
            bounds: Default::default(),
            travel: Default::default(),
            steps: Default::default(),
            positions: Default::default(),
            positions_after: Default::default(),
            leads_after: Default::default(),
            nudges: Default::default(),
            areas: Default::default(),
            keys: [QueryKey::NOWHERE; BATCH],
            has_scenery: Default::default(),
        }
    }

    #[inline(always)]
    fn leap(&self, index: usize, section: &mut Section) {
        let body = self.bodies[index];
        body.position.set(self.positions_after[index]);
        body.lead.set(self.leads_after[index]);
        body.set_time_left(0.0);
        section.nudge(body, &self.bounds[index], self.nudges[index]);
    }

    /// Tells the grid where the stepper has taken a mover.
    #[inline(always)]
    fn refile(&self, index: usize, section: &mut Section) {
        let (body, before) = (self.bodies[index], &self.bounds[index]);
        let moved = body.position.get() - self.positions[index];
        if !self.keys[index].is_nowhere() && self.areas[index].encloses(before.moved(moved)) {
            section.nudge(body, before, Nudge::new(moved));
        } else {
            section.relocate(body, *before);
        }
    }

    #[inline(always)]
    fn survey<'q>(&self, index: usize, query: CellQuery<'q>) -> Survey<'q> {
        let (body, area, has_scenery) = (self.bodies[index], self.areas[index], self.has_scenery[index]);
        let query = query.without(body);
        let way = match area {
            _ if !body.is_ballistic() || has_scenery && body.medium().is_some() => Way::Unknown,
            _ if Overlay::<S, 1>::fits(area) => self.find_way::<1>(index, &query),
            _ if Overlay::<S, 2>::fits(area) => self.find_way::<2>(index, &query),
            _ if Overlay::<S, 4>::fits(area) => self.find_way::<4>(index, &query),
            // The narrowest vectors need more tiles to reach the width of the largest small mover.
            _ if lanes::<S>() == 4 && Overlay::<S, 8>::fits(area) => self.find_way::<8>(index, &query),
            _ => Way::Unknown,
        };
        Survey { area, query, has_scenery, way }
    }

    #[inline(always)]
    fn find_way<const TILES: usize>(&self, index: usize, query: &CellQuery) -> Way {
        let (body, mut overlay) = (self.bodies[index], Overlay::<S, TILES>::new(self.simd, self.areas[index]));
        if self.has_scenery[index] {
            overlay.add(&self.stage.scenery.solid);
        }
        query.each(
            self.simd,
            Some(body),
            #[inline(always)]
            |slot| overlay.add(self.stage.bodies[slot].placed()),
        );
        overlay.follow(&body.stencil().body, self.positions[index], self.travel[index].path_of(self.steps[index]))
    }

    /// Looks ahead for as many of `slots` as fit, and returns their number.
    #[inline(always)]
    fn fill(&mut self, lookup: Lookup, slots: &[u32]) -> usize {
        let (count, bodies) = (slots.len().min(BATCH), self.stage.bodies);
        Body::fetch(bodies, slots[..count].iter().map(|&slot| slot as usize));
        for index in 0..count {
            let body = &bodies[slots[index] as usize];
            let position = body.position.get();
            (self.positions[index], self.bounds[index]) = (position, body.bounds_at(position));
            (self.bodies[index], self.travel[index]) = (body, body.travel());
        }
        // Only a loop of fixed length becomes vector code. What it makes of the unused places is never read.
        if count < BATCH / 4 {
            self.locate(0..count, lookup)
        } else {
            self.locate(0..BATCH, lookup)
        }
        self.look_around(0..count, lookup);
        count
    }

    /// For a mover that has been struck since the lookahead, and is going somewhere else.
    #[inline(always)]
    fn look_again(&mut self, index: usize, lookup: Lookup) {
        std::hint::cold_path();
        self.travel[index] = self.bodies[index].travel();
        self.locate(index..index + 1, lookup);
        self.look_around(index..index + 1, lookup);
    }

    /// Looks for large movers and for scenery.
    #[inline(always)]
    fn look_around(&mut self, indexes: Range<usize>, lookup: Lookup) {
        let (simd, scenery) = (self.simd, self.stage.scenery);
        if lookup.has_other_levels() {
            for index in indexes.clone() {
                if lookup.any_in_other_levels(simd, self.areas[index], Some(self.bodies[index]), &mut |_| true) {
                    self.keys[index] = QueryKey::NOWHERE;
                }
            }
        }
        if !scenery.materials.is_empty() {
            for index in indexes {
                self.has_scenery[index] = !self.keys[index].is_nowhere()
                    && !scenery.is_filled_with(simd, self.areas[index], self.bodies[index].medium());
            }
        }
    }

    #[inline(always)]
    fn locate(&mut self, indexes: Range<usize>, lookup: Lookup) {
        for index in indexes {
            let (mut travel, steps) = (self.travel[index], self.travel[index].steps());
            travel.advance(steps);
            travel.finish();
            let area = self.bounds[index].swept(steps);
            let key = if steps.y.abs() <= super::step::STRIPE_REACH { lookup.key(area) } else { QueryKey::NOWHERE };
            (self.steps[index], self.leads_after[index]) = (steps, travel.lead);
            (self.positions_after[index], self.nudges[index]) = (self.positions[index] + steps, Nudge::new(steps));
            (self.areas[index], self.keys[index]) = (area, key);
        }
    }
}
