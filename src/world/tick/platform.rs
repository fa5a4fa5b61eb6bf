//! Platforms, which push what is in their way and carry what stands on them.

use std::collections::BTreeSet;

use super::Errand;
use super::contact::{Contact, Impact, Log};
use crate::{Side, Thing, Vec2, World};

/// What lies ahead of a platform.
enum Way {
    /// It can step, and would push these, itself among them.
    Open(BTreeSet<usize>),
    Shut,
    /// The platform in this slot is in the way, and has yet to move the same way.
    Behind(u32),
}

impl World {
    pub(super) fn drive_platforms(&mut self, log: &mut Log) {
        let mut trips = Vec::new();
        for slot in self.movers.platforms.clone().into_iter().map(|id| id.slot()) {
            let Some(course) = self.movers.is_awake(slot).then(|| self.plan(slot)).flatten() else { continue };
            trips.push(course.trip(&self.movers.bodies[slot]));
        }
        self.take_turns(&mut trips, |world, trip| {
            while !trip.path.is_done() {
                let side = trip.path.next_side();
                match world.in_the_way(trip.slot as usize, side, log) {
                    Way::Open(pushed) => {
                        world.drive(pushed, side, log);
                        trip.path.take(side);
                    }
                    Way::Shut => trip.path.abandon(side),
                    Way::Behind(leader) => return Some(leader),
                }
            }
            None
        });
    }

    /// Moves a platform one step with all that it pushes and carries.
    fn drive(&mut self, pushed: BTreeSet<usize>, side: Side, log: &mut Log) {
        let mut riders = self.riders(&pushed);
        riders.retain(|slot| !pushed.contains(slot));

        // Interlocked shapes have no order in which they could go one at a time, so the pushed
        // ones leave the grid, and each then takes its step as if the others were not there.
        let train: Vec<usize> = pushed.into_iter().collect();
        train.iter().for_each(|&slot| self.movers.grid.remove(&self.movers.bodies[slot]));
        for &slot in &train {
            self.movers.grid.insert(&self.movers.bodies[slot]);
            self.shove(slot, side, log);
            self.movers.grid.remove(&self.movers.bodies[slot]);
        }
        train.iter().for_each(|&slot| self.movers.grid.insert(&self.movers.bodies[slot]));

        let front = |&slot: &usize| {
            let position = self.movers.bodies[slot].pixel_bounds().center();
            -(position.x * side.step().x + position.y * side.step().y)
        };
        riders.sort_by_key(front);
        riders.into_iter().for_each(|slot| self.shove(slot, side, log));
    }

    fn shove(&mut self, slot: usize, side: Side, log: &mut Log) {
        self.movers.wake(slot);
        self.journey(slot, log, Errand::Forced(side));
    }

    /// If a mover that it would push cannot give way, the platform is blocked, and those that are
    /// pressed against something fixed are crushed.
    fn in_the_way(&mut self, platform: usize, side: Side, log: &mut Log) -> Way {
        let logged = log.contacts.len();
        let (mut pushed, mut unread, mut stuck) = (BTreeSet::from([platform]), vec![platform], Vec::new());
        while let Some(slot) = unread.pop() {
            let body = &self.movers.bodies[slot];
            for seen in self.sightings(body, side).into_iter().filter(|seen| seen.response.blocks()) {
                let mut approaching = true;
                if let Thing::Mover(other) = seen.with {
                    let other = &self.movers.bodies[other.slot()];
                    if other.is_heading(side) {
                        log.contacts.truncate(logged);
                        return Way::Behind(other.id.slot() as u32);
                    }
                    approaching = (self.movers.bodies[platform].velocity - other.velocity).towards(side) > 0.0;
                }
                let from = body.step_origin(body.position(), side, self.bounds());
                log.contacts.push(Contact::Blocked(Impact { slot: slot as u32, from, side, seen, approaching }));
                match seen.with {
                    Thing::Mover(other) if pushed.contains(&other.slot()) => {}
                    Thing::Mover(other) if !self.movers.bodies[other.slot()].kind.platform => {
                        pushed.insert(other.slot());
                        unread.push(other.slot());
                    }
                    _ => stuck.push(slot),
                }
            }
        }
        let by = self.movers.bodies[platform].id.into();
        stuck
            .iter()
            .filter(|&&slot| slot != platform)
            .for_each(|&slot| log.contacts.push(Contact::Crushed { slot: slot as u32, by }));
        if stuck.is_empty() { Way::Open(pushed) } else { Way::Shut }
    }

    /// Everything that stands on any of `bases`, or on what does.
    fn riders(&self, bases: &BTreeSet<usize>) -> Vec<usize> {
        let (mut riders, mut unread) = (BTreeSet::new(), Vec::from_iter(bases.iter().copied()));
        while let Some(slot) = unread.pop() {
            let base = &self.movers.bodies[slot];
            for other in self.movers_near(base.pixel_bounds().grown(1)) {
                let stands = other.id != base.id
                    && !other.kind.platform
                    && other.gravity(self.gravity) != Vec2::ZERO
                    && other.response_to(base).blocks()
                    && self.meet(other.strip(self.down_for(other)), base.placed());
                if stands && riders.insert(other.id.slot()) {
                    unread.push(other.id.slot());
                }
            }
        }
        riders.into_iter().collect()
    }
}
