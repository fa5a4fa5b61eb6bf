//! Events, the record of who touches and overlaps what, and the responses that wait for the end of the tick.

use super::*;

impl Model {
    /// Runs one phase of the tick, and then ends the contacts and overlaps that no longer hold.
    pub fn phase(&mut self, work: impl FnOnce(&mut Self)) {
        self.known = self.bodies.iter().map(|(&id, body)| (id, body.contacts.clone())).collect();
        self.engaged = self.bodies.iter().filter(|(_, body)| body.is_engaged()).map(|(&id, _)| id).collect();
        let overlaps = self.bodies.iter().flat_map(|(&id, body)| body.overlaps.keys().map(move |&thing| (id, thing)));
        self.known_overlaps = overlaps.collect();
        work(self);
        for (id, platform) in std::mem::take(&mut self.crushes) {
            let body = self.body(id);
            if body.crushed_at.replace(body.rect) != Some(body.rect) {
                let response = body.to_crush;
                self.events.push(("crushed", id, Some(platform.into())));
                self.deferred.push((id, response, platform.into()));
            }
        }
        for around in std::mem::take(&mut self.erased).into_iter().map(|at| Rect::new(at, (1, 1)).grown(1)) {
            let near = self.bodies.values_mut().filter(|body| !body.rect.intersection(around).is_empty());
            near.for_each(|body| (body.was_put, body.is_woken) = (true, true));
        }
        for (id, before) in std::mem::take(&mut self.vacated) {
            self.wake_around(id, before);
        }
        self.bodies.keys().copied().collect::<Vec<_>>().into_iter().for_each(|id| self.review(id));
    }

    /// Notes what a mover has been put into, and whether that is on the ground.
    pub fn look_around(&mut self, id: MoverId) {
        if !std::mem::take(&mut self.body(id).was_put) {
            return;
        }
        let (body, side) = (self.bodies[&id].clone(), Side::Down);
        let matters = |response| response != Ignore && !only_deflects(response);
        for (&material, &response) in body.to_materials.iter().filter(|&(_, &response)| matters(response)) {
            if response == Collect {
                self.erase(id, material, body.rect);
            } else if self.covers(body.rect, material.into()) {
                self.enter(id, material.into(), response);
            }
        }
        for other in self
            .bodies
            .keys()
            .copied()
            .filter(|&other| other != id && self.covers(body.rect, other.into()))
            .collect::<Vec<_>>()
        {
            if matters(self.response(id, other.into(), side))
                || matters(self.response(other, id.into(), side.opposite()))
            {
                self.enter_both(id, other.into(), side);
            }
        }
        if body.gravity != Vec2::ZERO
            && body.lead == Point::ZERO
            && body.velocity.y >= 0.0
            && self.is_blocked(id, body.rect, side)
        {
            self.body(id).lead.y = UNIT;
        }
    }

    /// Steps into a strip in which nothing blocks.
    pub fn step(&mut self, id: MoverId, from: Rect, side: Side) {
        self.collect(id, from, side);
        for (thing, response) in self.read(id, from, side) {
            if response == Pass || thing.mover().is_some() {
                self.enter_both(id, thing, side);
                self.entered.insert(thing);
            }
        }
        let rect = moved(from, side.step());
        self.body(id).rect = rect;
        for thing in self.bodies[&id].overlaps.clone().into_keys() {
            if thing.mover().is_none() && !self.covers(rect, thing) {
                self.leave(id, thing);
            }
        }
    }

    pub fn collect(&mut self, id: MoverId, from: Rect, side: Side) {
        for (thing, response) in self.read(id, from, side) {
            if let (Thing::Material(material), Collect) = (thing, response) {
                self.erase(id, material, strip(from, side));
            }
        }
    }

    /// Erases each patch of a material that has a pixel in `area`.
    fn erase(&mut self, id: MoverId, material: MaterialId, area: Rect) {
        while let Some(first) = area.points().find(|&at| self.material_at(at) == Some(material)) {
            let mut unread = vec![first];
            while let Some(at) = unread.pop() {
                if self.material_at(at) == Some(material) {
                    self.scenery[(at.y * self.frame.right + at.x) as usize] = None;
                    unread.extend(Side::ALL.map(|side| at + side.step()));
                    self.erased.push(at);
                }
            }
            self.events.push(("collect", id, Some(material.into())));
        }
    }

    fn enter_both(&mut self, id: MoverId, thing: Thing, side: Side) {
        self.enter(id, thing, self.response(id, thing, side));
        if let Thing::Mover(other) = thing {
            self.enter(other, id.into(), self.response(other, id.into(), side.opposite()));
        }
    }

    fn enter(&mut self, id: MoverId, thing: Thing, response: Response) {
        if self.bodies[&id].overlaps.contains_key(&thing) {
            return;
        }
        self.body(id).overlaps.insert(thing, response);
        match response {
            Pass => self.events.push(("enter", id, Some(thing))),
            Collect | Ignore => {}
            _ if thing.mover().is_some() && self.touches(id, thing) => {}
            _ => self.events.push(("hit", id, Some(thing))),
        }
        self.deferred.push((id, response, thing));
    }

    fn leave(&mut self, id: MoverId, thing: Thing) {
        if self.bodies.get_mut(&id).and_then(|body| body.overlaps.remove(&thing)) == Some(Pass) {
            self.events.push(("leave", id, Some(thing)));
        }
    }

    fn touches(&self, id: MoverId, thing: Thing) -> bool {
        self.bodies[&id].contacts.iter().any(|contact| contact.0 == thing)
    }

    /// Records a blocked step for both sides. A hit is told as its contact begins, and once in a tick.
    pub fn record(
        &mut self,
        id: MoverId,
        thing: Thing,
        side: Side,
        responses: [Response; 2],
        is_hit: bool,
        stays: bool,
    ) {
        let is_news = is_hit && !self.hits.contains(&(id.into(), thing, side));
        let parties = [Some((id, thing, side)), thing.mover().map(|other| (other, id.into(), side.opposite()))];
        for ((id, thing, side), response) in parties.into_iter().flatten().zip(responses) {
            let body = self.body(id);
            let (is_known, overlaps) = (body.contacts.contains(&(thing, side)), body.overlaps.contains_key(&thing));
            body.contacts.retain(|&contact| stays || contact != (thing, side));
            body.contacts.extend((stays && is_hit && !is_known).then_some((thing, side)));
            self.events.extend((is_news && !is_known && !overlaps && response != Ignore).then_some((
                "hit",
                id,
                Some(thing),
            )));
            self.hits.extend(is_hit.then_some((id.into(), thing, side)));
            self.deferred.extend(is_hit.then_some((id, response, thing)));
        }
    }

    /// Whoever rested against a mover must look again once that has moved.
    pub fn note_move(&mut self, id: MoverId, before: Rect) {
        self.vacated.extend((self.engaged.contains(&id) && self.bodies[&id].rect != before).then_some((id, before)));
    }

    fn wake_around(&mut self, id: MoverId, before: Rect) {
        let (area, own) = (before.grown(3).intersection(self.frame), self.bodies[&id].clone());
        for (_, body) in self.bodies.iter_mut().filter(|(other, body)| **other != id && !own.is_ignored_with(body)) {
            body.is_woken |= !body.braced.is_empty() && !body.rect.intersection(area).is_empty();
        }
    }

    fn review(&mut self, id: MoverId) {
        let body = self.bodies[&id].clone();
        let holds = |model: &Self, (thing, side): (Thing, Side)| {
            let strip = strip(model.origin(id, side), side);
            if thing == Thing::Edge { model.is_over_edge(strip, side) } else { model.covers(strip, thing) }
        };
        for (thing, side) in body.contacts.into_iter().filter(|&contact| !holds(self, contact)).collect::<Vec<_>>() {
            for (id, contact) in [(Some(id), (thing, side)), (thing.mover(), (id.into(), side.opposite()))] {
                if let Some(body) = id.and_then(|id| self.bodies.get_mut(&id)) {
                    body.contacts.retain(|&other| other != contact);
                    body.is_woken |= thing.mover().is_some();
                }
            }
        }
        for thing in body.overlaps.into_keys().filter(|&thing| !self.covers(body.rect, thing)).collect::<Vec<_>>() {
            self.leave(id, thing);
            let Thing::Mover(other) = thing else { continue };
            self.leave(other, id.into());
            // Two that have come apart may still touch, and that is no new contact.
            if let Some(side) =
                Side::ALL.into_iter().find(|&side| holds(self, (thing, side)) && !self.touches(id, thing))
            {
                self.body(id).contacts.push((thing, side));
                self.body(other).contacts.push((id.into(), side.opposite()));
            }
        }
        let body = self.body(id);
        body.crushed_at.take_if(|rect| *rect != body.rect);
        if body.contacts.is_empty() {
            body.braced.clear();
        }
    }

    pub fn run_deferred(&mut self) {
        let mut respawned = BTreeSet::new();
        for (id, response, thing) in std::mem::take(&mut self.deferred) {
            let other = thing.mover().filter(|other| self.bodies.contains_key(other));
            match (response, other) {
                _ if !self.bodies.contains_key(&id) => {}
                (Vanish, _) => self.remove(("vanish", id, None)),
                (Finish, _) if !std::mem::replace(&mut self.body(id).has_finished, true) => {
                    self.events.push(("finish", id, None))
                }
                (Respawn, _) if respawned.insert(id) => {
                    self.wake_if_engaged(id);
                    let body = self.body(id);
                    ((body.rect, body.velocity), body.lead) = (body.home, Point::ZERO);
                    (body.braced, body.crushed_at, body.was_put, body.is_woken) = (Vec::new(), None, true, true);
                    self.events.push(("respawn", id, None));
                }
                (Collect, Some(other)) => {
                    self.events.push(("collect", id, Some(thing)));
                    self.remove(("vanish", other, None));
                }
                (Merge, Some(other)) => self.merge(id, other),
                _ => {}
            }
        }
    }

    /// Those that merge in these scenes are too small to make another grow.
    fn merge(&mut self, id: MoverId, other: MoverId) {
        let [a, b] = [id, other].map(|id| &self.bodies[&id]);
        let (kept, lost) =
            if b.to_movers == Merge && (a.mass, other) > (b.mass, id) { (id, other) } else { (other, id) };
        let drop = self.bodies[&lost].clone();
        self.remove(("merge", lost, Some(kept.into())));
        let body = self.body(kept);
        let mass = body.mass + drop.mass;
        if !body.is_platform() {
            (body.velocity, body.lead) =
                (body.velocity * (body.mass / mass) + drop.velocity * (drop.mass / mass), Point::ZERO);
        }
        (body.mass, body.is_woken) = (mass, true);
    }

    fn wake_if_engaged(&mut self, id: MoverId) {
        if self.bodies[&id].is_engaged() {
            self.wake_around(id, self.bodies[&id].rect);
        }
    }

    fn remove(&mut self, event: Happening) {
        self.events.push(event);
        self.wake_if_engaged(event.1);
        let body = self.bodies.remove(&event.1).unwrap();
        for partner in
            body.contacts.iter().map(|contact| contact.0).chain(body.overlaps.into_keys()).filter_map(Thing::mover)
        {
            self.bodies.entry(partner).and_modify(|body| (body.was_put, body.is_woken) = (true, true));
        }
    }
}
