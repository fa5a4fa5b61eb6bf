//! Overlaps, crushes, and the responses that wait for the end of the tick.

use super::contact::Impact;
use super::resolve::Aftermath;
use crate::base::simd::with_simd;
use crate::world::movers::State;
use crate::{Event, MoverId, Point, Pose, Response, Thing, Vec2, World};

#[derive(Clone, Copy)]
pub(super) enum Fate {
    Vanish,
    Respawn,
    Finish,
    Merge(MoverId),
    Collect(MoverId),
}

impl World {
    /// Books whatever a response does besides changing a velocity.
    #[inline]
    pub(super) fn doom(&mut self, slot: usize, response: Response, with: Thing, aftermath: &mut Aftermath) {
        let fate = match (response, with) {
            (Response::Vanish, _) => Fate::Vanish,
            (Response::Respawn, _) => Fate::Respawn,
            (Response::Finish, _) => Fate::Finish,
            (Response::Merge, Thing::Mover(other)) => Fate::Merge(other),
            (Response::Collect, Thing::Mover(other)) => Fate::Collect(other),
            _ => return,
        };
        aftermath.fates.push((slot, fate));
    }

    pub(super) fn enter(&mut self, impact: &Impact, aftermath: &mut Aftermath) {
        let Impact { slot, from, side, seen, .. } = *impact;
        let body = &self.movers.bodies[slot as usize];
        let (id, back) = (body.id, Vec2::from(-side.step()));
        match seen.with {
            Thing::Material(material) if seen.response == Response::Collect => {
                // It may have touched several patches at once.
                let (mut pixels, stencil) = (Vec::new(), body.stencil());
                for area in [stencil.strip(side).mask.at(from), stencil.body.at(from)] {
                    self.scenery.each_under::<()>(area, |seen| {
                        pixels.push(seen.at);
                        std::ops::ControlFlow::Continue(())
                    });
                }
                for pixel in pixels {
                    if self.material_at(pixel) == Some(material) {
                        self.erase_patch(pixel);
                        self.count_collected(id, seen.with);
                    }
                }
            }
            Thing::Mover(other_id) => {
                let other = &self.movers.bodies[other_id.slot()];
                let (own, theirs) = (body.stencil(), other.stencil().body.at(seen.at));
                let at = with_simd!(self.scenery.canvas.instructions, simd => {
                    theirs.first_shared(simd, own.body.at(from)).or(theirs.first_shared(simd, own.strip(side).mask.at(from)))
                });
                let at = at.unwrap_or(from);
                let (colors, response) =
                    ([other.color_at(at - seen.at), body.color_at(at - from)], other.response_to(body));
                self.overlap(
                    seen.response,
                    Event::Hit { mover: id, with: seen.with, at, color: colors[0], normal: back },
                    aftermath,
                );
                self.overlap(
                    response,
                    Event::Hit { mover: other_id, with: id.into(), at, color: colors[1], normal: -back },
                    aftermath,
                );
            }
            with => self.overlap(
                seen.response,
                Event::Hit { mover: id, with, at: seen.at, color: seen.color, normal: back },
                aftermath,
            ),
        }
    }

    /// Begins the overlap that `hit` describes. For a mover that passes it is an `Enter` instead.
    fn overlap(&mut self, response: Response, hit: Event, aftermath: &mut Aftermath) {
        let Event::Hit { mover, with, .. } = hit else { return };
        let inside = &mut self.movers.bodies[mover.slot()].extra_mut().inside;
        match inside.binary_search_by_key(&with, |&(thing, _)| thing) {
            Err(place) => inside.insert(place, (with, response)),
            Ok(place) if inside[place].1 == response => return,
            // Its response has been changed, so the old overlap ends and a new one begins.
            Ok(place) => self.events.extend(
                (std::mem::replace(&mut inside[place].1, response) == Response::Pass)
                    .then_some(Event::Leave { mover, with }),
            ),
        }
        aftermath.to_review.push(mover.slot() as u32);
        // The other may have blocked it in this very tick, and then passed in.
        let was_blocked = || matches!(with, Thing::Mover(other) if aftermath.meetings.has_reported(&self.movers.bodies, mover, other));
        match response {
            Response::Pass => self.events.push(Event::Enter { mover, with }),
            Response::Collect | Response::Ignore => {}
            _ if was_blocked() => {}
            _ => self.events.push(hit),
        }
        self.doom(mover.slot(), response, with, aftermath);
    }

    /// Ends an overlap, for both if the other is a mover.
    pub(super) fn leave(&mut self, slot: usize, with: Thing) {
        let id = self.movers.bodies[slot].id;
        let partner = if let Thing::Mover(other) = with { Some((other, id.into())) } else { None };
        for (mover, with) in [(id, with)].into_iter().chain(partner) {
            let body = &mut self.movers.bodies[mover.slot()];
            if body.id == mover
                && let Ok(index) = body.extra().inside.binary_search_by_key(&with, |&(thing, _)| thing)
            {
                let (_, response) = body.extra_mut().inside.remove(index);
                if body.state != State::Gone && response == Response::Pass {
                    self.events.push(Event::Leave { mover, with });
                }
            }
        }
    }

    /// A crush is reported once for each place in which it happens.
    pub(super) fn crush(&mut self, slot: usize, with: Thing, aftermath: &mut Aftermath) {
        let body = &mut self.movers.bodies[slot];
        let (mover, at, response) = (body.id, body.position(), body.kind.responses.crush);
        if body.extra_mut().crushed_at.replace(at) != Some(at) {
            self.events.push(Event::Crushed { mover, with });
            self.doom(slot, response, with, aftermath);
        }
    }

    fn count_collected(&mut self, mover: MoverId, with: Thing) {
        let extra = self.movers.bodies[mover.slot()].extra_mut();
        extra.collected = extra.collected.saturating_add(1);
        self.events.push(Event::Collect { mover, with, total: extra.collected });
    }

    /// Ends the tick: drops the contacts that no longer hold, and deals out the fates.
    pub(super) fn conclude(&mut self, aftermath: &mut Aftermath) {
        aftermath.meetings.clear();
        self.review_all(&mut aftermath.to_review);
        for (slot, fate) in aftermath.fates.drain(..) {
            let body = &mut self.movers.bodies[slot];
            let mover = body.id;
            match fate {
                _ if body.state == State::Gone => {}
                Fate::Vanish => {
                    self.events.push(Event::Vanish { mover });
                    self.depart(slot);
                }
                Fate::Respawn if body.unsettled && (body.position(), body.velocity) == body.home => {}
                Fate::Respawn => {
                    let (position, velocity) = body.home;
                    (body.velocity, body.extra_mut().crushed_at) = (velocity, None);
                    self.teleport(slot, position);
                    self.events.push(Event::Respawn { mover });
                }
                Fate::Finish => {
                    if !std::mem::replace(&mut body.extra_mut().finished, true) {
                        self.events.push(Event::Finish { mover });
                    }
                }
                Fate::Merge(other) | Fate::Collect(other) if self.movers.get(other).is_none() => {}
                Fate::Merge(other) => self.merge(mover, other),
                Fate::Collect(other) => {
                    self.count_collected(mover, other.into());
                    self.events.push(Event::Vanish { mover: other });
                    self.depart(other.slot());
                }
            }
        }
    }

    fn merge(&mut self, joiner: MoverId, other: MoverId) {
        let [a, b] = [joiner, other].map(|id| &self.movers.bodies[id.slot()]);
        let outweighs = b.response_to(a) == Response::Merge && (a.mass, other) > (b.mass, joiner);
        let (kept, lost) = if outweighs { (a, b) } else { (b, a) };
        let mass = kept.mass + lost.mass;
        let velocity = kept.velocity * (kept.mass / mass) + lost.velocity * (lost.mass / mass);
        let growth = (1.0 + lost.stencil().area as f32 / kept.stencil().area as f32).sqrt();
        let (frame, pose) = (kept.extra().frame, kept.extra().pose);
        let (kept, lost) = (kept.id, lost.id);

        self.events.push(Event::Merge { mover: lost, with: kept.into() });
        self.depart(lost.slot());
        let body = &mut self.movers.bodies[kept.slot()];
        (body.mass, body.velocity, body.remainder) = (mass, velocity, Point::ZERO);
        self.movers.wake(kept.slot());
        // Without room, or past the largest size, it stays as it is.
        self.reshape(kept.slot(), frame, Pose { scale: pose.scale * growth, ..pose }).ok();
    }

    /// Drops those contacts and overlaps of these movers that no longer hold.
    pub(super) fn review_all(&mut self, slots: &mut Vec<u32>) {
        slots.sort_unstable();
        slots.dedup();
        slots.drain(..).for_each(|slot| self.review(slot as usize));
    }

    fn review(&mut self, slot: usize) {
        let (stage, body) = (self.stage(), &self.movers.bodies[slot]);
        let (id, extra) = (body.id, body.extra());
        let touches = |with, side| {
            let strip = body.stencil().strip(side).mask.at(body.step_origin(body.position(), side, self.bounds()));
            if with == Thing::Edge { strip.bounds().sticks_out(self.bounds(), side) } else { stage.holds(strip, with) }
        };
        let parted: Vec<_> = extra
            .touching
            .iter()
            .copied()
            .filter(|&(with, side)| !(body.is_present() && touches(with, side)))
            .collect();
        let left: Vec<_> = extra
            .inside
            .iter()
            .map(|&(with, _)| with)
            .filter(|&with| !(body.is_present() && stage.holds(body.placed(), with)))
            .collect();
        let crushed_at = extra.crushed_at.filter(|&at| at == body.position());

        self.movers.bodies[slot].extra_mut().crushed_at = crushed_at;
        for (with, side) in parted {
            self.movers.bodies[slot].extra_mut().touching.retain(|&contact| contact != (with, side));
            if let Thing::Mover(other) = with
                && self.movers.get(other).is_some()
            {
                self.movers.bodies[other.slot()]
                    .extra_mut()
                    .touching
                    .retain(|&contact| contact != (id.into(), side.opposite()));
                self.movers.wake(other.slot());
            }
        }
        left.into_iter().for_each(|with| self.leave(slot, with));
    }
}
