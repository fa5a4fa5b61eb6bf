//! Platforms, which move before the rest, and pushing: a step that takes other movers along.

use std::collections::BTreeSet;

use super::integrate;
use super::log::{Entry, Log, Touch};
use super::respond::{self, Motion, Wall};
use super::schedule::{lay_trail, take_turns};
use super::step::{Stage, Stepper, StripReader, Turn};
use crate::base::simd::{Simd, with_simd};
use crate::base::{Point, Side, Vec2};
use crate::probe::travel::Travel;
use crate::world::movers::Movers;
use crate::world::movers::body::Body;
use crate::world::rules;
use crate::world::scenery::Scenery;

pub(super) fn run(scenery: &mut Scenery, movers: &mut Movers, gravity: Vec2, log: &mut Log) {
    let mut turns = Vec::new();
    for id in movers.platforms.clone() {
        if movers.awake.contains(id.slot()) && integrate::start(scenery, movers, gravity, id.slot()) {
            turns.push(Turn::new(id.slot));
        }
    }
    take_turns(scenery, movers, gravity, &mut turns, log);
}

/// The movers that one step of a pusher would move.
#[derive(Default)]
struct Train {
    /// The pusher is among them.
    members: BTreeSet<usize>,
    touches: Vec<Touch>,
    /// Those that are blocked by something that does not move, each with the steps that would take it over that.
    stuck: Vec<(usize, Option<(Side, i32)>)>,
}

/// Moves a mover one step with all that it pushes and carries, or nobody. True if it has moved.
pub(super) fn push(
    scenery: &mut Scenery,
    movers: &mut Movers,
    gravity: Vec2,
    pusher: usize,
    side: Side,
    log: &mut Log,
) -> bool {
    let mut train = gather(scenery, movers, gravity, pusher, pusher, side, log);
    if !train.stuck.is_empty() && train.stuck.iter().all(|(_, lift)| lift.is_some()) {
        for (slot, (way, steps)) in train.stuck.into_iter().filter_map(|(slot, lift)| Some((slot, lift?))) {
            for _ in 0..steps {
                // Whatever lies on it is lifted too.
                let load = gather(scenery, movers, gravity, pusher, slot, way, log);
                if load.stuck.is_empty() && !load.members.contains(&pusher) {
                    shift_together(scenery, movers, gravity, &load.members, way, log);
                }
            }
        }
        train = gather(scenery, movers, gravity, pusher, pusher, side, log);
    }

    let (body, has_room) = (&movers.bodies[pusher], train.stuck.is_empty());
    let velocity = if has_room { body.velocity.get() } else { Vec2::ZERO };
    for touch in &mut train.touches {
        if let Some(other) =
            touch.meeting.with.mover().map(|id| &movers.bodies[id.slot()]).filter(|other| !other.kind.platform)
        {
            let (restitution, _) =
                rules::restitution_and_friction(scenery, &movers.bodies, other, touch.meeting.mover.into());
            let wall = Wall { side: side.opposite(), normal: -touch.normal, velocity, restitution };
            touch.stays = !respond::strike(other, Motion::of(other, gravity), touch.meeting.responses[1], wall);
        }
    }
    log.entries.extend(train.touches.into_iter().map(Entry::Touched));
    if !has_room {
        let crushed = train.stuck.iter().filter(|&&(slot, _)| body.kind.platform && slot != pusher);
        log.entries
            .extend(crushed.map(|&(slot, _)| Entry::Crushed { mover: movers.bodies[slot].id, by: body.id.into() }));
        return false;
    }

    let mut riders = riders(movers, gravity, &train.members, pusher);
    shift_together(scenery, movers, gravity, &train.members, side, log);
    riders.sort_by_key(|&slot| -movers.bodies[slot].pixel_bounds().center().towards(side));
    riders.into_iter().for_each(|slot| shift(scenery, movers, gravity, slot, side, log));
    true
}

/// All that `first` would push to `side`, when it is `pusher` that does the pushing.
fn gather(
    scenery: &Scenery,
    movers: &Movers,
    gravity: Vec2,
    pusher: usize,
    first: usize,
    side: Side,
    log: &mut Log,
) -> Train {
    let stage = Stage { scenery, bodies: &movers.bodies, gravity };
    let (mut train, mut unread) = (Train { members: BTreeSet::from([first]), ..Train::default() }, vec![first]);
    let pusher = &movers.bodies[pusher];
    while let Some(slot) = unread.pop() {
        with_simd!(scenery.canvas.instructions, simd => {
            let mut reader = StripReader::new(simd, &stage, movers.grid.lookup(), &movers.bodies[slot]);
            read_ahead(&mut reader, pusher, side, &mut train, &mut unread, log);
        });
    }
    train
}

/// Adds what blocks one member of a train to it.
fn read_ahead<S: Simd>(
    reader: &mut StripReader<S>,
    pusher: &Body,
    side: Side,
    train: &mut Train,
    unread: &mut Vec<usize>,
    log: &mut Log,
) {
    let (body, bodies) = (reader.body, reader.stage.bodies);
    let from = body.step_origin(body.position.get(), side, reader.frame());
    let mut obstacles = Vec::new();
    for found in reader.read(from, side).iter().filter(|found| found.response.blocks()) {
        let other = found.with.mover().map(|id| &bodies[id.slot()]);
        let surface = reader.normal(&mut log.normals, from, side, found.with);
        let normal =
            if rules::takes_surfaces_as_level(body) && other.is_none() { side.opposite().into() } else { surface };
        let is_hit = other.is_none_or(|other| (pusher.velocity.get() - other.velocity.get()).towards(side) > 0.0);
        let meeting = reader.meeting(from, side, found);
        train.touches.push(Touch { meeting, surface, normal, is_hit, stays: true, grip: None });
        match other {
            Some(other) if train.members.contains(&other.id.slot()) => {}
            Some(other) if rules::pushes(pusher, other, rules::to_mover(pusher, other, side)) => {
                train.members.insert(other.id.slot());
                unread.push(other.id.slot());
            }
            _ => obstacles.push((found.response, surface)),
        }
    }
    let Some(&(_, normal)) = obstacles.first() else { return };
    let lift = match body.kind.walk {
        _ if body.id == pusher.id || !obstacles.iter().all(|&(response, _)| response.keeps_going()) => None,
        Some(walk) if side.is_horizontal() => {
            reader.climb(&mut log.normals, walk, from, side).map(|rise| (Side::Up, rise))
        }
        _ => way_over(reader, from, side, normal),
    };
    train.stuck.push((body.id.slot(), lift));
}

/// The steps that take a pushed mover over a stair of a slope, if that is not too steep.
fn way_over<S: Simd>(reader: &mut StripReader<S>, from: Point, side: Side, normal: Vec2) -> Option<(Side, i32)> {
    /// Ground of 45° is a little over or under that by the estimate, and may then have stairs of two pixels.
    const LEEWAY: f32 = 0.1;
    let way = Travel::sidestep(side, normal + Vec2::from(side) * LEEWAY)?;
    let is_fixed = |found: &super::step::Found| found.response.blocks() && found.with.mover().is_none();
    (1..=2).find(|&steps| !reader.read(from + way.step() * steps, side).iter().any(is_fixed)).map(|steps| (way, steps))
}

/// Interlocked shapes have no order in which they could go one at a time. So all leave the grid, and each then takes
/// its step as if the others were not there.
fn shift_together(
    scenery: &mut Scenery,
    movers: &mut Movers,
    gravity: Vec2,
    slots: &BTreeSet<usize>,
    side: Side,
    log: &mut Log,
) {
    slots.iter().for_each(|&slot| movers.grid.remove(&movers.bodies[slot]));
    for &slot in slots {
        movers.grid.insert(&movers.bodies[slot]);
        shift(scenery, movers, gravity, slot, side, log);
        movers.grid.remove(&movers.bodies[slot]);
    }
    slots.iter().for_each(|&slot| movers.grid.insert(&movers.bodies[slot]));
}

fn shift(scenery: &mut Scenery, movers: &mut Movers, gravity: Vec2, slot: usize, side: Side, log: &mut Log) {
    let (stage, body) = (Stage { scenery, bodies: &movers.bodies, gravity }, &movers.bodies[slot]);
    let before = body.pixel_bounds();
    with_simd!(scenery.canvas.instructions, simd => {
        Stepper::new(simd, &stage, movers.grid.lookup(), &mut Turn::forced(body), log).force(side);
    });
    movers.grid.relocate(body, before);
    movers.wake(slot);
    lay_trail(scenery, movers, slot, log);
}

/// Everything that stands on a train, or on what does. Only a platform carries what stands on the pusher itself.
fn riders(movers: &Movers, gravity: Vec2, members: &BTreeSet<usize>, pusher: usize) -> Vec<usize> {
    let carries = |&slot: &usize| slot != pusher || movers.bodies[slot].kind.platform;
    let (mut riders, mut unread) = (BTreeSet::new(), Vec::from_iter(members.iter().copied().filter(carries)));
    while let Some(slot) = unread.pop() {
        let base = &movers.bodies[slot];
        for other in movers.near(base.pixel_bounds().grown(1), Some(base)) {
            let down = other.down(gravity);
            let stands = other.gravity(gravity) != Vec2::ZERO
                && rules::rides(other, base, down)
                && movers.meet(other.strip(other.position.get(), down), base.placed())
                && !movers.meet(other.placed(), base.placed());
            if stands && !members.contains(&other.id.slot()) && riders.insert(other.id.slot()) {
                unread.push(other.id.slot());
            }
        }
    }
    riders.into_iter().collect()
}
