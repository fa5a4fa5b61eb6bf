//! The order of the movers' turns.
//!
//! Small movers that stay near are sorted into stripes of rows. Every second stripe moves at once, and then those
//! between. Then come the swarms. The rest go one at a time, and so does any whose turn could not be finished before.

use std::hint::select_unpredictable;

use smallvec::SmallVec;

use super::log::Log;
use super::step::{Pause, STRIPE_REACH, Stage, Stepper, Turn};
use super::swarms::Swarms;
use super::{fast_path, platforms};
use crate::base::simd::with_simd;
use crate::base::{Point, Rect, Vec2, parallel};
use crate::raster::Paint;
use crate::world::movers::Movers;
use crate::world::movers::grid::Section;
use crate::world::scenery::Scenery;

/// The least work, in ballistic movers, that pays for handing their bodies to other cores and back.
const WORK_FOR_THREADS: usize = 5_000;
/// About how many times as long any other mover takes.
const COST_OF_OTHERS: usize = 8;

#[derive(Default)]
pub(super) struct Schedule {
    stripes: Vec<Stripe>,
    swarms: Swarms,
    rest: Vec<Turn>,
    lists: Vec<Lists>,
    /// Whether there is enough work to share among threads. Until the stripes are filled, whether there was.
    is_shared: bool,
}

/// One thread's share of the movers, as it has sorted them.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Lists {
    /// After the world's stripes comes one for the movers that have no step due, and one for those that go too far.
    by_stripe: Vec<Vec<u32>>,
    /// Those that are not in flight.
    pub others: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Stripe {
    pub slots: Vec<u32>,
    /// The turns that get a second try after their leaders, and those that must be finished outside the stripe.
    pub following: Vec<Turn>,
    pub paused: Vec<Turn>,
    pub log: Log,
}

/// How many stripes a world has.
#[derive(Clone, Copy)]
pub(super) struct Stripes(u32);

impl Stripes {
    /// The stripe of a mover with this top row. Whether one is idle cannot be predicted, so this takes no branch.
    #[inline(always)]
    pub fn pick(self, top: i32, steps: Point, is_idle: bool) -> u32 {
        let stripe = (top.max(0) as u32 / Section::STRIPE as u32).min(self.0 - 1);
        let stripe = select_unpredictable(is_idle, self.0, stripe);
        select_unpredictable(steps.y.unsigned_abs() <= STRIPE_REACH as u32, stripe, self.0 + 1)
    }
}

impl Lists {
    #[inline(always)]
    pub fn stripes(&self) -> Stripes {
        Stripes(self.by_stripe.len() as u32 - 2)
    }

    #[inline(always)]
    pub fn file(&mut self, slot: u32, stripe: u32) {
        self.by_stripe[stripe as usize].push(slot);
    }
}

impl Schedule {
    /// Empty lists, one for each thread that is worth having.
    pub fn begin(&mut self, frame: Rect) -> &mut [Lists] {
        let stripes = (frame.bottom as usize).div_ceil(Section::STRIPE as usize);
        self.stripes.resize_with(stripes, Stripe::default);
        self.lists.resize_with(if self.is_shared { parallel::threads() } else { 1 }, Lists::default);
        self.lists.iter_mut().for_each(|lists| lists.by_stripe.resize_with(stripes + 2, Vec::new));
        &mut self.lists
    }

    /// Fills the stripes, each in the order of the slots. `start` sets off a mover that is not in flight, if it moves.
    pub fn add_the_others(&mut self, movers: &mut Movers, mut start: impl FnMut(&mut Movers, usize) -> bool) {
        let mut others_in_stripes = 0;
        for lists in &mut self.lists {
            let mut others = std::mem::take(&mut lists.others);
            for slot in others.drain(..) {
                if !start(movers, slot as usize) {
                    continue;
                }
                let body = &movers.bodies[slot as usize];
                let steps = body.travel().steps();
                if steps == Point::ZERO && !body.is_engaged() {
                    body.set_time_left(0.0);
                } else if body.is_in_finest_level() && !body.kind.traits.needs_whole_world {
                    lists.file(slot, lists.stripes().pick(body.pixel_bounds().top, steps, false));
                    others_in_stripes += 1;
                } else if !(body.kind.traits.swarms && self.swarms.add(body)) {
                    self.rest.push(Turn::new(slot));
                }
            }
            lists.others = others;
            let [by_stripe @ .., idle, far] = &mut lists.by_stripe[..] else { continue };
            idle.clear();
            self.rest.extend(far.drain(..).map(Turn::new));
            self.stripes.iter_mut().zip(by_stripe).for_each(|(stripe, slots)| stripe.slots.append(slots));
        }
        if others_in_stripes > 0 {
            // A stable sort merges the runs that are in order already.
            self.stripes.iter_mut().for_each(|stripe| stripe.slots.sort());
        }
        let in_stripes: usize = self.stripes.iter().map(|stripe| stripe.slots.len()).sum();
        self.is_shared = in_stripes + others_in_stripes * (COST_OF_OTHERS - 1) >= WORK_FOR_THREADS;
    }

    pub fn run_stripes(&mut self, scenery: &Scenery, movers: &mut Movers, gravity: Vec2) -> bool {
        let stage = Stage { scenery, bodies: &movers.bodies, gravity };
        for first in 0..2 {
            let stripes = self.stripes.iter_mut().skip(first).step_by(2).zip(movers.grid.sections(first));
            let stripes = stripes.filter(|(stripe, _)| !stripe.slots.is_empty());
            parallel::for_each(stripes, self.is_shared, |(stripe, section)| {
                with_simd!(scenery.canvas.instructions, simd => fast_path::run(simd, &stage, section, stripe));
            });
        }
        self.stripes.iter_mut().for_each(|stripe| self.rest.append(&mut stripe.paused));
        self.is_shared
    }

    /// This and [`Self::run_stripes`] return whether there was enough work to share among threads.
    pub fn run_swarms(&mut self, scenery: &Scenery, movers: &mut Movers, gravity: Vec2) -> bool {
        self.swarms.run(scenery, movers, gravity, &mut self.rest)
    }

    pub fn run_the_rest(&mut self, scenery: &mut Scenery, movers: &mut Movers, gravity: Vec2, log: &mut Log) {
        take_turns(scenery, movers, gravity, &mut self.rest, log);
    }

    /// The logs of the stripes and the swarms, in the order in which they moved.
    pub fn logs(&mut self) -> impl Iterator<Item = &mut Log> {
        let mut logs: SmallVec<_, 16> = self.stripes.iter_mut().map(|stripe| &mut stripe.log).enumerate().collect();
        logs.sort_by_key(|&(index, _)| index % 2);
        logs.into_iter().map(|(_, log)| log).chain(self.swarms.logs())
    }
}

/// Has movers take their turns one at a time, except that one that follows another lets it go first.
pub(super) fn take_turns(
    scenery: &mut Scenery,
    movers: &mut Movers,
    gravity: Vec2,
    turns: &mut Vec<Turn>,
    log: &mut Log,
) {
    turns.sort_unstable_by_key(|turn| turn.slot);
    let (mut has_begun, mut waiting) = (vec![false; turns.len()], Vec::new());
    for first in 0..turns.len() {
        waiting.extend((!std::mem::replace(&mut has_begun[first], true)).then_some(first));
        while let Some(&index) = waiting.last() {
            match resume(scenery, movers, gravity, &mut turns[index], log) {
                None => _ = waiting.pop(),
                Some(Pause::Behind(leader)) => match turns.binary_search_by_key(&leader, |turn| turn.slot) {
                    Ok(leader) if !std::mem::replace(&mut has_begun[leader], true) => waiting.push(leader),
                    // In a ring of followers, someone has to go first.
                    _ => turns[index].stop_waiting(),
                },
                Some(Pause::Push(side)) => {
                    let has_moved = platforms::push(scenery, movers, gravity, turns[index].slot as usize, side, log);
                    turns[index].pushed(side, has_moved);
                }
                Some(Pause::NeedsWholeWorld) => {}
            }
        }
    }
    turns.clear();
}

fn resume(scenery: &mut Scenery, movers: &mut Movers, gravity: Vec2, turn: &mut Turn, log: &mut Log) -> Option<Pause> {
    let (stage, body) = (Stage { scenery, bodies: &movers.bodies, gravity }, &movers.bodies[turn.slot as usize]);
    let before = body.pixel_bounds();
    let pause = with_simd!(scenery.canvas.instructions, simd => {
        Stepper::new(simd, &stage, movers.grid.lookup(), turn, log).run(None)
    });
    movers.grid.relocate(body, before);
    lay_trail(scenery, movers, turn.slot as usize, log);
    pause
}

/// Paints the pixels that a mover has just left.
pub(super) fn lay_trail(scenery: &mut Scenery, movers: &mut Movers, slot: usize, log: &mut Log) {
    let body = &mut movers.bodies[slot];
    let Some(color) = body.kind.trail.filter(|_| !log.footprints.is_empty()) else { return };
    let (form, reach) = (body.form.clone(), body.pixel_bounds().grown(1));
    let fresh = &mut body.extra_mut().fresh_trail;
    fresh.extend(log.footprints.iter().map(|&(from, _)| from));
    fresh.retain(|&at| form.stencil.body.at(at).bounds().meets(reach));
    fresh.sort_unstable_by_key(|at| (at.x, at.y));
    fresh.dedup();
    let changed = scenery.draw(|batch| {
        for (from, side) in log.footprints.drain(..) {
            for span in &form.stencil.strip(side.opposite()).spans {
                batch.draw(span.bounds().moved(from + side.step()), Paint::Replace(color));
            }
        }
    });
    changed.into_iter().for_each(|area| movers.disturb(area));
}
