//! Steps that take other movers along.

use super::*;

#[derive(Default)]
struct Train {
    members: BTreeSet<MoverId>,
    /// Each member, and something that blocks it.
    touches: Vec<(MoverId, Thing)>,
    /// The members that something fixed blocks, each with how far up it would have to go to get over that.
    stuck: Vec<(MoverId, Option<i32>)>,
}

impl Model {
    pub fn pushes(&self, id: MoverId, thing: Thing, side: Side) -> bool {
        let response = self.response(id, thing, side);
        thing.mover().is_some_and(|other| !self.bodies[&other].is_platform())
            && (response == Push || self.bodies[&id].is_platform() && blocks(response))
    }

    /// Moves a mover a step with all that it pushes and carries, or nobody. True if it has moved.
    pub fn push(&mut self, pusher: MoverId, side: Side) -> bool {
        let mut train = self.gather(pusher, pusher, side);
        if !train.stuck.is_empty() && train.stuck.iter().all(|(_, rise)| rise.is_some()) {
            for (walker, rise) in train.stuck {
                for _ in 0..rise.unwrap() {
                    let load = self.gather(pusher, walker, Side::Up);
                    if load.stuck.is_empty() && !load.members.contains(&pusher) {
                        self.shift_together(&load.members, Side::Up);
                    }
                }
            }
            train = self.gather(pusher, pusher, side);
        }

        let (velocity, has_room) = (self.bodies[&pusher].velocity, train.stuck.is_empty());
        let closes =
            |thing: Thing| thing.mover().is_none_or(|other| speed(velocity - self.bodies[&other].velocity, side) > 0.0);
        let responses = |id, thing: Thing| {
            [
                self.response(id, thing, side),
                thing.mover().map_or(Ignore, |other| self.response(other, id.into(), side.opposite())),
            ]
        };
        let touches: Vec<_> =
            train.touches.iter().map(|&(id, thing)| (id, thing, responses(id, thing), closes(thing))).collect();
        for (id, thing, responses, is_hit) in touches {
            let struck = thing.mover().filter(|other| !self.bodies[other].is_platform());
            let wall = if has_room { velocity } else { Vec2::ZERO };
            let parts = struck.is_some_and(|other| self.strike(other, responses[1], side.opposite(), wall));
            self.record(id, thing, side, responses, is_hit, !parts);
        }
        if !has_room {
            let crushes = self.bodies[&pusher].is_platform();
            train
                .stuck
                .iter()
                .filter(|&&(id, _)| crushes && id != pusher)
                .for_each(|&(id, _)| self.crushes.push((id, pusher)));
            return false;
        }

        let mut riders = self.riders(&train.members, pusher);
        self.shift_together(&train.members, side);
        riders.sort_by_key(|id| -distance(self.bodies[id].rect.center(), side));
        riders.into_iter().for_each(|id| self.shift(id, side));
        true
    }

    fn gather(&self, pusher: MoverId, first: MoverId, side: Side) -> Train {
        let (mut train, mut unread) = (Train { members: [first].into(), ..Train::default() }, vec![first]);
        while let Some(id) = unread.pop() {
            let (from, mut obstacles) = (self.origin(id, side), Vec::new());
            for (thing, response) in self.read(id, from, side).into_iter().filter(|&(_, response)| blocks(response)) {
                train.touches.push((id, thing));
                match thing.mover() {
                    Some(other) if train.members.contains(&other) => {}
                    Some(other) if self.pushes(pusher, thing, side) => {
                        train.members.insert(other);
                        unread.push(other);
                    }
                    _ => obstacles.push(response),
                }
            }
            let goes_on = obstacles.iter().all(|response| matches!(response, Slide | Bounce | Push));
            let may_climb = goes_on && id != pusher && self.bodies[&id].role == Role::Walker && is_sideways(side);
            train.stuck.extend(obstacles.first().map(|_| (id, self.climb(id, from, side).filter(|_| may_climb))));
        }
        train
    }

    /// All that stands on a train, or on what does.
    fn riders(&self, members: &BTreeSet<MoverId>, pusher: MoverId) -> Vec<MoverId> {
        let carriers = members.iter().copied().filter(|&id| id != pusher || self.bodies[&id].is_platform());
        let (mut riders, mut unread) = (BTreeSet::new(), Vec::from_iter(carriers));
        while let Some(base) = unread.pop() {
            for (&id, body) in
                self.bodies.iter().filter(|(id, body)| body.gravity != Vec2::ZERO && !members.contains(id))
            {
                let stands =
                    self.covers(strip(body.rect, Side::Down), base.into()) && !self.covers(body.rect, base.into());
                let is_in_world = self.meet(body.rect, self.frame);
                if stands && is_in_world && blocks(self.response(id, base.into(), Side::Down)) && riders.insert(id) {
                    unread.push(id);
                }
            }
        }
        riders.into_iter().collect()
    }

    /// Each takes its step as if the others were not there.
    fn shift_together(&mut self, ids: &BTreeSet<MoverId>, side: Side) {
        self.absent = ids.clone();
        ids.iter().for_each(|&id| self.shift(id, side));
        self.absent.clear();
    }

    fn shift(&mut self, id: MoverId, side: Side) {
        let (before, from) = (self.bodies[&id].rect, self.origin(id, side));
        if !self.is_blocked(id, from, side) {
            self.step(id, from, side);
        }
        self.note_move(id, before);
        self.body(id).is_woken = true;
    }
}
