//! Movers that did not get where they are by stepping: spawned, put, reshaped or drawn over.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use xxhash_rust::xxh3::Xxh3;

use super::contact::{Contact, Impact, Log};
use super::sight::Sighting;
use crate::base::simd::with_simd;
use crate::probe::{Path, Seen};
use crate::shape::{Placed, Stencil};
use crate::world::movers::{Body, State};
use crate::{Event, MaterialId, Point, Rect, Response, Side, Thing, Vec2, World};

/// How far a buried mover looks for an open place: in every direction, and in a straight line.
const SEARCH: Reach = Reach { around: 64, straight: 2048 };

#[derive(Clone, Copy)]
struct Reach {
    around: i32,
    straight: i32,
}

impl World {
    /// Frees those that are in a wall, and notes what else each is in.
    pub(super) fn settle(&mut self, log: &mut Log) {
        let mut slots = std::mem::take(&mut self.movers.unsettled);
        slots.sort_unstable();
        for slot in slots {
            let body = &mut self.movers.bodies[slot as usize];
            if !std::mem::take(&mut body.unsettled) {
                continue;
            }
            if body.is_present() {
                body.state = State::Moving;
                self.unbury(slot as usize, log);
                self.note_overlaps(slot as usize, log);
            }
            if let Some(extra) = &mut self.movers.bodies[slot as usize].extra {
                extra.restless = !extra.touching.is_empty();
                log.to_review.push(slot);
            }
        }
    }

    /// Whether a pixel is one that this mover must not be on.
    fn excludes(&self, body: &Body, seen: Seen<MaterialId>) -> bool {
        body.kind.responses.to_material(seen.with).blocks()
            && self.scenery.material(seen.with).one_way.is_none()
            && !body.has_just_laid(seen.at, seen.color)
    }

    /// The wall that a mover is in. Something that kills it is not a wall.
    pub(in crate::world) fn wall_around(&self, body: &Body) -> Option<Seen<MaterialId>> {
        let is_wall = |seen: Seen<MaterialId>| {
            self.excludes(body, seen) && body.kind.responses.to_material(seen.with).only_deflects()
        };
        self.meet(body.placed(), self.scenery.solid())
            .then(|| self.scenery.materials_under(body.placed(), is_wall).first().copied())?
    }

    fn unbury(&mut self, slot: usize, log: &mut Log) {
        let body = &self.movers.bodies[slot];
        let Some(wall) = self.wall_around(body) else { return };
        let (mover, with, from) = (body.id, wall.with.into(), body.position());
        // The search is slow, and scenery is often drawn again just as it was.
        let surroundings = LazyCell::new(|| self.digest_of(body.pixel_bounds().grown(SEARCH.around)));
        let is_hopeless = body.extra().buried_in.is_some_and(|before| before == *surroundings);
        // It may go on through the wall that it is in, but never into one from outside it.
        let may_step = |at, side: Side| {
            let enters = |seen: Seen<MaterialId>| self.scenery.material_at(seen.at - side.step()) != Some(seen.with);
            self.is_open(body, body.stencil().strip(side).mask.at(at), enters)
        };
        let fits = |at| self.is_open(body, body.stencil().body.at(at), |_| true);
        match if is_hopeless { None } else { nearest(from, SEARCH, may_step, fits) } {
            Some(to) => {
                self.movers.place(slot, to);
                self.events.push(Event::Freed { mover, with, from, to });
            }
            None => {
                let surroundings = Some(*surroundings);
                let body = &mut self.movers.bodies[slot];
                (body.state, body.velocity) = (State::Buried, Vec2::ZERO);
                body.extra_mut().buried_in = surroundings;
                log.contacts.push(Contact::Crushed { slot: slot as u32, by: with });
            }
        }
    }

    fn digest_of(&self, area: Rect) -> u64 {
        let mut hash = Xxh3::new();
        hash.update(bytemuck::bytes_of(&[
            area.left,
            area.top,
            area.right,
            area.bottom,
            self.scenery.materials.len() as i32,
        ]));
        hash.update(bytemuck::bytes_of(&self.scenery.palette.paper.unwrap_or_default()));
        let area = area.intersection(self.bounds());
        for y in area.top..area.bottom {
            hash.update(bytemuck::cast_slice(&self.scenery.canvas.row(y)[area.left as usize..area.right as usize]));
        }
        hash.digest()
    }

    /// Whether `area` holds nothing that blocks a mover, of the scenery only the pixels that `matter`.
    /// The movers that it already overlaps, and the edges that it is already over, do not count.
    fn is_open(&self, body: &Body, area: Placed, matter: impl Fn(Seen<MaterialId>) -> bool) -> bool {
        let over_edge = |side| {
            body.kind.responses.to_edge(side).blocks()
                && area.bounds().sticks_out(self.bounds().union(body.pixel_bounds()), side)
        };
        let in_the_way = |other: &&Body| body.response_to(other).blocks() && !self.meet(body.placed(), other.placed());
        !Side::ALL.into_iter().any(over_edge)
            && !self.scenery.any_under(area, |seen| self.excludes(body, seen) && matter(seen))
            && !self.movers_under(area).iter().any(in_the_way)
    }

    /// The nearest place that a mover can step to at which there is room for it to become `stencil`.
    pub(in crate::world) fn room_for(&self, body: &Body, stencil: &Stencil) -> Option<Point> {
        let (old, new) = (&body.stencil().body, &stencil.body);
        let size = old.bounds().union(new.bounds()).size();
        let side = size.width.max(size.height);
        let may_step = |at, side| self.is_open(body, body.stencil().strip(side).mask.at(at), |_| true);
        let overlaps =
            with_simd!(self.scenery.canvas.instructions, simd => old.at(Point::ZERO).meets(simd, new.at(Point::ZERO)));
        // A lopsided sprite could otherwise flip clean over a thin wall.
        let joined =
            |at: Point| overlaps || self.is_clear_between(body, at + old.bounds().center(), at + new.bounds().center());
        let fits = |at| self.is_open(body, new.at(at), |_| true) && joined(at);
        nearest(body.position(), Reach { around: side.min(SEARCH.around), straight: side }, may_step, fits)
    }

    fn is_clear_between(&self, body: &Body, mut at: Point, to: Point) -> bool {
        let mut path = Path::straight(to - at);
        while !path.is_done() {
            let side = path.next_side();
            path.take(side);
            at += side.step();
            if self.scenery.seen(at).is_some_and(|seen| self.excludes(body, seen)) {
                return false;
            }
        }
        true
    }

    fn note_overlaps(&mut self, slot: usize, log: &mut Log) {
        let body = &self.movers.bodies[slot];
        let (placed, down) = (body.placed(), self.down_for(body));
        let mut note = |with: Thing, at, color| {
            let seen = Sighting { with, response: self.response(body, with, down), at, color };
            if seen.response != Response::Ignore && (matches!(with, Thing::Mover(_)) || !seen.response.only_deflects())
            {
                log.contacts.push(Contact::Entered(Impact {
                    slot: slot as u32,
                    from: body.position(),
                    side: down,
                    seen,
                    approaching: true,
                }));
            }
        };
        if self.meet(placed, self.scenery.solid()) {
            let materials = self.scenery.materials_under(placed, |seen| !body.has_just_laid(seen.at, seen.color));
            materials.iter().for_each(|seen| note(seen.with.into(), seen.at, seen.color));
        }
        if !body.kind.blind {
            let others = self.movers_under(placed).into_iter().filter(|other| other.id != body.id);
            others.for_each(|other| note(other.id.into(), other.position(), other.color));
        }

        // One that is put down on the ground stands on it from the start.
        if body.gravity(self.gravity) != Vec2::ZERO && !self.blockers(body, down).is_empty() {
            self.movers.bodies[slot].pressed.insert(down);
        }
    }
}

/// The place nearest to `start`, among those that steps can reach, that `fits`. Of equals, the highest wins.
fn nearest(
    start: Point,
    reach: Reach,
    may_step: impl Fn(Point, Side) -> bool,
    fits: impl Fn(Point) -> bool,
) -> Option<Point> {
    if fits(start) {
        return Some(start);
    }
    let (mut queue, mut queued) = (BinaryHeap::from([Reverse((0, 0, 0))]), HashSet::from([Point::ZERO]));
    while let Some(Reverse((_, y, x))) = queue.pop() {
        let offset = Point::new(x, y);
        if fits(start + offset) {
            return Some(start + offset);
        }
        for side in Side::ALL {
            let next = offset + side.step();
            let limit = if next.x == 0 || next.y == 0 { reach.straight } else { reach.around };
            if next.length_squared() <= i64::from(limit).pow(2)
                && !queued.contains(&next)
                && may_step(start + offset, side)
            {
                queued.insert(next);
                queue.push(Reverse((next.length_squared(), next.y, next.x)));
            }
        }
    }
    None
}
