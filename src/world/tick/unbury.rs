//! Movers that did not get where they are by stepping: they were spawned, put, reshaped or drawn over.
//! Those that are in a wall are freed, and whatever else they are in is noted.

use std::cell::LazyCell;

use xxhash_rust::xxh3::Xxh3;

use super::log::{Entry, Log, Meeting};
use super::room::{Reach, Room, nearest};
use super::step::{Stage, StripReader};
use crate::base::simd::with_simd;
use crate::base::{Point, Rect, Side, Vec2};
use crate::probe::Seen;
use crate::probe::travel::{Travel, UNIT};
use crate::world::event::Event;
use crate::world::movers::Movers;
use crate::world::movers::body::{Body, Status};
use crate::world::response::Response;
use crate::world::rules;
use crate::world::scenery::Scenery;
use crate::world::thing::MaterialId;

/// How far a buried mover looks for an open place.
const SEARCH: Reach = Reach { around: 64, straight: 2048 };

pub(super) fn run(scenery: &Scenery, movers: &mut Movers, gravity: Vec2, log: &mut Log) {
    let mut slots = std::mem::take(&mut movers.unsettled);
    slots.sort_unstable();
    for slot in slots.into_iter().map(|slot| slot as usize) {
        let body = &mut movers.bodies[slot];
        if !std::mem::take(&mut body.unsettled) {
            continue;
        }
        log.to_review.extend((body.is_engaged() || !body.overlaps().is_empty()).then_some((slot as u32, None)));
        if body.is_present() {
            body.status = Status::Moving;
            free(scenery, movers, slot, log);
            note_overlaps(scenery, movers, &movers.bodies[slot], movers.bodies[slot].down(gravity), log);
            stand_on_ground(&Stage { scenery, bodies: &movers.bodies, gravity }, movers, &movers.bodies[slot]);
        }
    }
}

/// The wall that a mover is in. Something that kills it is not a wall.
pub(in crate::world) fn wall_around(scenery: &Scenery, body: &Body) -> Option<Seen<MaterialId>> {
    let is_wall = |id| rules::excludes(scenery, body, id) && rules::from_inside(body, id).only_deflects();
    scenery.materials_under(body.placed(), is_wall, |seen| !rules::is_fresh_trail(body, seen)).first().copied()
}

fn free(scenery: &Scenery, movers: &mut Movers, slot: usize, log: &mut Log) {
    let body = &movers.bodies[slot];
    let Some(wall) = wall_around(scenery, body) else { return };
    let (room, mover, with, from) = (Room { scenery, movers, body }, body.id, wall.with.into(), body.position.get());
    // The search is slow, and scenery is often drawn again just as it was.
    let surroundings = LazyCell::new(|| digest(scenery, body.pixel_bounds().grown(SEARCH.around)));
    let is_hopeless = body.extra().buried_in.is_some_and(|before| before == *surroundings);
    // It may go on through the wall that it is in, but never into one from outside it.
    let may_step = |at, side: Side| {
        room.is_open(body.strip(at, side), |seen| scenery.material_at(seen.at - side.step()) != Some(seen.with))
    };
    let fits = |at| room.is_open(body.stencil().body.at(at), |_| true);
    if let Some(to) = if is_hopeless { None } else { nearest(from, SEARCH, may_step, fits) } {
        movers.place(slot, to);
        return log.entries.push(Entry::Event(Event::Freed { mover, with, from, to }));
    }
    let surroundings = Some(*surroundings);
    let body = &mut movers.bodies[slot];
    (body.status, body.extra_mut().buried_in) = (Status::Buried, surroundings);
    body.set_travel(Travel::default());
    log.entries.push(Entry::Crushed { mover, by: with });
}

fn digest(scenery: &Scenery, area: Rect) -> u64 {
    let mut hash = Xxh3::new();
    let numbers = [area.left, area.top, area.right, area.bottom, scenery.materials.len() as i32];
    numbers.iter().for_each(|number| hash.update(&number.to_le_bytes()));
    hash.update(bytemuck::bytes_of(&scenery.palette.paper.unwrap_or_default()));
    let area = area.intersection(scenery.bounds());
    for y in area.top..area.bottom {
        hash.update(bytemuck::cast_slice(&scenery.canvas.row(y)[area.left as usize..area.right as usize]));
    }
    hash.digest()
}

/// Overlaps that only deflect are left out: no step made them, so there is nothing to deflect.
fn note_overlaps(scenery: &Scenery, movers: &Movers, body: &Body, side: Side, log: &mut Log) {
    let (placed, mover, from) = (body.placed(), body.id, body.position.get());
    let matters = |response: Response| response != Response::Ignore && !response.only_deflects();
    let is_wanted = |id| matters(rules::from_inside(body, id));
    for Seen { with, at, color } in
        scenery.materials_under(placed, is_wanted, |seen| !rules::is_fresh_trail(body, seen))
    {
        let responses = [rules::from_inside(body, with), Response::Ignore];
        let meeting = Meeting { mover, with: with.into(), side, at, colors: [body.color, color], responses };
        log.entries.push(if responses[0] == Response::Collect {
            Entry::Collected { meeting, from }
        } else {
            Entry::Entered(meeting)
        });
    }
    let responses = |other: &Body| [rules::to_mover(body, other, side), rules::to_mover(other, body, side.opposite())];
    for other in movers.under(placed, Some(body), |other| responses(other).into_iter().any(matters)) {
        let at =
            with_simd!(scenery.canvas.instructions, simd => placed.first_shared(simd, other.placed())).unwrap_or(from);
        let colors = [body.color_at(at - from), other.color_at(at - other.position.get())];
        log.entries.push(Entry::Entered(Meeting {
            mover,
            with: other.id.into(),
            side,
            at,
            colors,
            responses: responses(other),
        }));
    }
}

/// A mover that is put down on the ground stands on it from the start, however weak its gravity is.
fn stand_on_ground(stage: &Stage, movers: &Movers, body: &Body) {
    let (down, Travel { lead, velocity }) = (body.down(stage.gravity), body.travel());
    if body.gravity(stage.gravity) != Vec2::ZERO && lead == Point::ZERO && velocity.towards(down) >= 0.0 {
        let is_grounded = with_simd!(stage.scenery.canvas.instructions, simd => {
            StripReader::new(simd, stage, movers.grid.lookup(), body).is_blocked(body.position.get(), down)
        });
        body.lead.set(if is_grounded { down.step() * UNIT } else { lead });
    }
}
