//! The responses that wait for the end of the tick, since they take movers away or put them elsewhere.

use super::reshape;
use crate::base::{Point, Side, Vec2};
use crate::probe::travel::Travel;
use crate::shape::Pose;
use crate::world::event::Event;
use crate::world::movers::Movers;
use crate::world::response::Response;
use crate::world::rules;
use crate::world::scenery::Scenery;
use crate::world::thing::{MoverId, Thing};

#[derive(Clone, Copy)]
pub(super) enum Deferred {
    Vanish,
    Respawn,
    Finish,
    Merge(MoverId),
    Collect(MoverId),
}

impl Deferred {
    /// Whatever a response does besides changing a velocity.
    #[inline(always)]
    pub fn of(response: Response, with: Thing) -> Option<Self> {
        match response {
            Response::Vanish => Some(Self::Vanish),
            Response::Respawn => Some(Self::Respawn),
            Response::Finish => Some(Self::Finish),
            Response::Merge => with.mover().map(Self::Merge),
            Response::Collect => with.mover().map(Self::Collect),
            _ => None,
        }
    }
}

pub(super) fn run(
    scenery: &Scenery,
    movers: &mut Movers,
    deferred: &mut Vec<(MoverId, Deferred)>,
    events: &mut Vec<Event>,
) {
    let mut respawned = std::collections::HashSet::new();
    for (mover, deferred) in deferred.drain(..) {
        match deferred {
            _ if movers.get(mover).is_none() => {}
            Deferred::Merge(other) | Deferred::Collect(other) if movers.get(other).is_none() => {}
            Deferred::Vanish => vanish(movers, mover, events),
            Deferred::Respawn if !respawned.insert(mover) => {}
            Deferred::Respawn => {
                movers.respawn(mover.slot());
                events.push(Event::Respawn { mover });
            }
            Deferred::Finish => {
                let was_finished = std::mem::replace(&mut movers.bodies[mover.slot()].extra_mut().finished, true);
                events.extend((!was_finished).then_some(Event::Finish { mover }));
            }
            Deferred::Merge(other) => events.push(merge(scenery, movers, mover, other)),
            Deferred::Collect(other) => {
                events.push(count_collected(movers, mover, other.into()));
                vanish(movers, other, events);
            }
        }
    }
}

fn vanish(movers: &mut Movers, mover: MoverId, events: &mut Vec<Event>) {
    events.push(Event::Vanish { mover });
    movers.remove(mover.slot());
}

pub(super) fn count_collected(movers: &mut Movers, mover: MoverId, with: Thing) -> Event {
    let extra = movers.bodies[mover.slot()].extra_mut();
    extra.collected = extra.collected.saturating_add(1);
    Event::Collect { mover, with, total: extra.collected }
}

fn merge(scenery: &Scenery, movers: &mut Movers, joiner: MoverId, other: MoverId) -> Event {
    let [a, b] = [joiner, other].map(|id| &movers.bodies[id.slot()]);
    let both_merge = Side::ALL.into_iter().any(|side| rules::to_mover(b, a, side) == Response::Merge);
    let (kept, lost) = if both_merge && (a.mass, other) > (b.mass, joiner) { (a, b) } else { (b, a) };
    let mass = kept.mass + lost.mass;
    if rules::deflects(lost, kept) {
        let velocity = kept.velocity.get() * (kept.mass / mass) + lost.velocity.get() * (lost.mass / mass);
        kept.set_travel(Travel { lead: Point::ZERO, velocity });
    }
    let growth = (1.0 + lost.stencil().area as f32 / kept.stencil().area as f32).sqrt();
    let (frame, pose, kept, lost) = (kept.extra().frame, kept.extra().pose, kept.id, lost.id);

    movers.remove(lost.slot());
    movers.bodies[kept.slot()].mass = mass;
    movers.wake(kept.slot());
    // Without room, or past the largest size, it stays as it is.
    reshape::change(scenery, movers, Vec2::ZERO, kept.slot(), frame, Pose { scale: pose.scale * growth, ..pose }).ok();
    Event::Merge { mover: lost, with: kept.into() }
}
