//! Platforms, which push what is in their way and carry what stands on them.

use std::collections::BTreeSet;

use super::Errand;
use super::contact::{Contact, Impact, Log};
use crate::{Side, Thing, Vec2, World};

impl World {
    pub(super) fn drive_platforms(&mut self, log: &mut Log) {
        let mut platforms: Vec<usize> = self.movers.platforms.iter().map(|id| id.slot()).collect();
        platforms.sort_unstable();
        for slot in platforms {
            let Some(course) = self.movers.is_awake(slot).then(|| self.plan(slot)).flatten() else { continue };
            let mut trip = course.trip(&self.movers.bodies[slot]);
            while !trip.path.is_done() {
                let side = trip.path.next_side();
                if self.drive(slot, side, log) {
                    trip.path.take(side);
                } else {
                    trip.path.abandon(side);
                }
            }
        }
    }

    /// Moves a platform one step with all that it pushes and carries, if there is room.
    fn drive(&mut self, platform: usize, side: Side, log: &mut Log) -> bool {
        let Some(pushed) = self.in_the_way(platform, side, log) else { return false };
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
        true
    }

    fn shove(&mut self, slot: usize, side: Side, log: &mut Log) {
        self.movers.wake(slot);
        self.journey(slot, log, Errand::Forced(side));
    }

    /// The platform and every mover that its step would push, unless one of them cannot give way.
    /// Then the platform is blocked, and those that are pressed against something fixed are crushed.
    fn in_the_way(&mut self, platform: usize, side: Side, log: &mut Log) -> Option<BTreeSet<usize>> {
        let (mut pushed, mut unread, mut stuck) = (BTreeSet::from([platform]), vec![platform], Vec::new());
        while let Some(slot) = unread.pop() {
            let body = &self.movers.bodies[slot];
            for seen in self.sightings(body, side).into_iter().filter(|seen| seen.response.blocks()) {
                log.contacts.push(Contact::Blocked(Impact {
                    slot: slot as u32,
                    from: body.position(),
                    side,
                    seen,
                    approaching: true,
                }));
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
        stuck.is_empty().then_some(pushed)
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
