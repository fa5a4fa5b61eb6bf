//! The turns of one stripe. Most movers have a clear way, and the indexes prove it, so they leap.
//!
//! A core overlaps the work for many movers only if the loop over them is short. So the way ahead is looked at in
//! passes over a batch, of which the one that is all arithmetic becomes vector code.

use std::ops::Range;

use super::log::Log;
use super::overlay::Overlay;
use super::schedule::Stripe;
use super::step::{Pause, Scope, Stage, Stepper, Turn};
use crate::base::simd::Simd;
use crate::base::{Point, Rect};
use crate::probe::travel::Travel;
use crate::world::movers::body::Body;
use crate::world::movers::cell::{CellQuery, Finding, QueryKey};
use crate::world::movers::grid::{Lookup, Section};

const BATCH: usize = 32;

#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, stage: &Stage, mut section: Section, stripe: &mut Stripe) {
    let mut slots = std::mem::take(&mut stripe.slots);
    if Body::outgrow_cache(stage.bodies) {
        section.fetch_for(slots.len());
    }
    let mut ahead = Lookahead::new(simd, stage);
    for batch in slots.chunks(BATCH) {
        Body::fetch(stage.bodies, batch.iter().map(|&slot| slot as usize));
        ahead.fill(section.lookup(), batch);
        for (index, &slot) in batch.iter().enumerate().take(BATCH) {
            let body = &stage.bodies[slot as usize];
            if !body.lead.is(ahead.travel[index].lead) {
                // It has been struck since the lookahead, and is going somewhere else.
                ahead.travel[index] = body.travel();
                ahead.locate(index..index + 1, section.lookup());
                ahead.look_around(index..index + 1, section.lookup(), batch);
            }
            let finding = section.lookup().query(simd, ahead.keys[index]).map_or_default(|query| query.finding());
            if finding.is_alone() & body.is_ballistic() & !ahead.has_scenery[index] {
                ahead.leap(index, body, &mut section);
            } else {
                ahead.go_among_others(index, body, finding, &mut section, stripe);
            }
        }
    }
    slots.clear();
    stripe.slots = slots;
    // Most of the leaders are in this stripe too, and have gone on by now.
    for mut turn in stripe.following.drain(..) {
        let body = &stage.bodies[turn.slot as usize];
        let before = body.pixel_bounds();
        let pause = step(simd, stage, section.lookup(), &mut turn, None, &mut stripe.log);
        stripe.paused.extend(pause.map(|_| turn));
        section.relocate(body, before);
    }
}

/// What the lookahead has found in an area of the world, which the stepper need not find again.
pub(super) struct Survey<'a> {
    pub area: Rect,
    pub query: CellQuery<'a>,
    pub has_scenery: bool,
    /// The mover's steps before the first that meets something, if that is known.
    pub free_steps: Option<Point>,
}

/// How far a mover gets along its path within a small `area` before its next step would put it on any pixel.
#[inline(always)]
fn free_steps<S: Simd>(simd: S, stage: &Stage, body: &Body, area: Rect, query: &CellQuery, has_scenery: bool) -> Point {
    let mut overlay = Overlay::new(simd, area);
    if has_scenery {
        overlay.add(&stage.scenery.solid);
    }
    query.each(
        simd,
        Some(body),
        #[inline(always)]
        |slot| overlay.add(stage.bodies[slot].placed()),
    );
    let from = body.position.get();
    overlay.skip_free_steps(&body.stencil().body, from, body.travel().path()) - from
}

/// Inlining this would leave the leaps no registers.
#[inline(never)]
fn step<S: Simd>(
    simd: S,
    stage: &Stage,
    lookup: Lookup,
    turn: &mut Turn,
    survey: Option<&Survey>,
    log: &mut Log,
) -> Option<Pause> {
    simd.vectorize(
        #[inline(always)]
        || Stepper::new(simd, stage, lookup, turn, log).within(Scope::Stripe).run(survey),
    )
}

/// What lies ahead of a batch of movers, as far as that does not depend on the other small movers.
struct Lookahead<'a, S: Simd> {
    simd: S,
    stage: &'a Stage<'a>,
    bounds: [Rect; BATCH],
    travel: [Travel; BATCH],
    steps: [Point; BATCH],
    leads_after: [Point; BATCH],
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
            bounds: Default::default(),
            travel: Default::default(),
            steps: Default::default(),
            leads_after: Default::default(),
            areas: Default::default(),
            keys: [QueryKey::NOWHERE; BATCH],
            has_scenery: Default::default(),
        }
    }

    #[inline(always)]
    fn leap(&self, index: usize, body: &Body, section: &mut Section) {
        body.position.set(body.position.get() + self.steps[index]);
        body.lead.set(self.leads_after[index]);
        body.set_time_left(0.0);
        section.nudge(body, &self.bounds[index], self.steps[index]);
    }

    /// The turn of a mover that has something near. It may still miss that, and leap.
    #[inline(never)]
    fn go_among_others(&self, index: usize, body: &Body, finding: Finding, section: &mut Section, stripe: &mut Stripe) {
        let (simd, stage) = (self.simd, self.stage);
        simd.vectorize(
            #[inline(always)]
            move || {
                let (area, has_scenery) = (self.areas[index], self.has_scenery[index]);
                let query = section.lookup().recall(self.keys[index], finding);
                let may_leap =
                    body.is_ballistic() && Overlay::<S>::fits(area) && !(has_scenery && body.medium().is_some());
                let free_steps = match &query {
                    Some(query) if may_leap => Some(free_steps(simd, stage, body, area, query, has_scenery)),
                    _ => None,
                };
                if free_steps == Some(self.steps[index]) {
                    return self.leap(index, body, section);
                }
                let (from, before, mut turn) = (body.position.get(), &self.bounds[index], Turn::new(body.id.slot));
                let survey = query.map(|query| Survey { area, query, has_scenery, free_steps });
                match step(simd, stage, section.lookup(), &mut turn, survey.as_ref(), &mut stripe.log) {
                    Some(Pause::Behind(_)) => stripe.following.push(turn),
                    Some(_) => stripe.paused.push(turn),
                    None => {}
                }
                let moved = body.position.get() - from;
                if survey.is_some() && area.encloses(before.moved(moved)) {
                    section.nudge(body, before, moved);
                } else {
                    section.relocate(body, *before);
                }
            },
        )
    }

    #[inline(always)]
    fn fill(&mut self, lookup: Lookup, slots: &[u32]) {
        let count = slots.len().min(BATCH);
        for (index, &slot) in slots[..count].iter().enumerate() {
            let body = &self.stage.bodies[slot as usize];
            (self.bounds[index], self.travel[index]) = (body.pixel_bounds(), body.travel());
        }
        // Only a loop of fixed length becomes vector code. What it makes of the unused places is never read.
        if count < BATCH / 4 {
            self.locate(0..count, lookup)
        } else {
            self.locate(0..BATCH, lookup)
        }
        self.look_around(0..count, lookup, slots);
    }

    /// Looks for large movers and for scenery.
    #[inline(always)]
    fn look_around(&mut self, indexes: Range<usize>, lookup: Lookup, slots: &[u32]) {
        let (simd, stage) = (self.simd, self.stage);
        if lookup.has_other_levels() {
            for index in indexes.clone() {
                let (seeker, key) = (&stage.bodies[slots[index] as usize], &mut self.keys[index]);
                lookup.each_in_other_levels(simd, self.areas[index], Some(seeker), &mut |_| *key = QueryKey::NOWHERE);
            }
        }
        if !stage.scenery.materials.is_empty() {
            for index in indexes {
                self.has_scenery[index] = !self.keys[index].is_nowhere()
                    && !stage.scenery.is_filled_with(
                        simd,
                        self.areas[index],
                        stage.bodies[slots[index] as usize].medium(),
                    );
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
            (self.areas[index], self.keys[index]) = (area, key);
        }
    }
}
