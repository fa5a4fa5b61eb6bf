//! Changing a mover's frame or pose. A mover makes room by moving itself, and a platform by moving the others.

use std::sync::Arc;

use super::log::{Meeting, Touch};
use super::respond::{self, Motion, Wall};
use super::room::{Reach, Room, nearest};
use super::step::{NormalCache, Stage, StripReader};
use crate::base::simd::with_simd;
use crate::base::{Point, Result, Side, Vec2};
use crate::probe::Path;
use crate::probe::travel::Travel;
use crate::shape::{Pose, Stencil};
use crate::world::movers::Movers;
use crate::world::movers::body::Body;
use crate::world::movers::form::Form;
use crate::world::response::Response;
use crate::world::rules;
use crate::world::scenery::Scenery;
use crate::world::thing::Thing;

/// How far in every direction a mover is moved to make room.
const FARTHEST: i32 = 64;
/// The most poses that one turn of a platform goes through.
const MOST_POSES: f32 = 512.0;

/// Gives a mover another frame and pose, if there is room for that nearby. This never strikes anything.
pub(in crate::world) fn change(
    scenery: &Scenery,
    movers: &mut Movers,
    gravity: Vec2,
    slot: usize,
    frame: usize,
    pose: Pose,
) -> Result<bool> {
    let form = movers.forms.form(&movers.bodies[slot].kind.frames, frame, pose)?;
    let mut undo = Undo::default();
    let fits = take_form(scenery, movers, gravity, slot, form, &mut undo).is_some();
    Ok(undo.finish(movers, slot, fits.then_some((frame, pose))))
}

/// As [`change`], except that a platform which only turns goes through every angle between, and strikes what it sweeps.
pub(in crate::world) fn turn(
    scenery: &Scenery,
    movers: &mut Movers,
    gravity: Vec2,
    slot: usize,
    pose: Pose,
    strikes: &mut Vec<Touch>,
) -> Result<bool> {
    let body = &movers.bodies[slot];
    let (frame, old, kind) = (body.extra().frame, body.extra().pose, body.kind.clone());
    let degrees = (pose.degrees - old.degrees + 180.0).rem_euclid(360.0) - 180.0;
    if !kind.platform || !body.is_present() || (Pose { degrees: old.degrees, ..pose }) != old || !degrees.is_normal() {
        return change(scenery, movers, gravity, slot, frame, pose);
    }
    let size = body.stencil().size;
    let radius = Vec2::new(size.width as f32, size.height as f32).length() * old.scale / 2.0;
    // No pixel of it goes further than to the next one from one pose to the next, so it passes through nothing.
    let poses = (degrees.to_radians().abs() * radius).ceil().clamp(1.0, MOST_POSES);
    let (mut undo, mut cache, count) = (Undo::default(), NormalCache::default(), strikes.len());
    let last = movers.forms.form(&kind.frames, frame, pose)?;
    for step in 1..=poses as u32 {
        let between = Pose { degrees: old.degrees + degrees * step as f32 / poses, ..old };
        let form =
            if step as f32 == poses { Ok(last.clone()) } else { movers.forms.form(&kind.frames, frame, between) };
        let Some(swept) = form.ok().and_then(|form| take_form(scenery, movers, gravity, slot, form, &mut undo)) else {
            strikes.truncate(count);
            return Ok(undo.finish(movers, slot, None));
        };
        let stage = Stage { scenery, bodies: &movers.bodies, gravity };
        for (other, way) in swept {
            strikes.extend(strike(&stage, movers, &mut cache, [slot, other], way, degrees.to_radians()));
        }
    }
    Ok(undo.finish(movers, slot, Some((frame, pose))))
}

/// What the movers that have been changed were like, so that a change for which there is no room leaves no trace.
#[derive(Default)]
struct Undo(Vec<(usize, Point, Travel, Arc<Form>)>);

impl Undo {
    fn put(&mut self, movers: &mut Movers, slot: usize, position: Point, form: Arc<Form>) {
        let body = &movers.bodies[slot];
        self.0.push((slot, body.position.get(), body.travel(), body.form.clone()));
        movers.reform(slot, position, form);
    }

    fn finish(self, movers: &mut Movers, slot: usize, outcome: Option<(usize, Pose)>) -> bool {
        let Some((frame, pose)) = outcome else {
            for (slot, position, travel, form) in self.0.into_iter().rev() {
                movers.reform(slot, position, form);
                movers.bodies[slot].set_travel(travel);
            }
            return false;
        };
        let extra = movers.bodies[slot].extra_mut();
        (extra.frame, extra.pose) = (frame, pose);
        movers.wake(slot);
        true
    }
}

/// Returns the movers that had to give way, and which way each went, or nothing if there is no room.
fn take_form(
    scenery: &Scenery,
    movers: &mut Movers,
    gravity: Vec2,
    slot: usize,
    form: Arc<Form>,
    undo: &mut Undo,
) -> Option<Vec<(usize, Side)>> {
    let body = &movers.bodies[slot];
    if !body.is_present() || form.stencil.digest == body.stencil().digest {
        undo.put(movers, slot, body.position.get(), form);
        return Some(Vec::new());
    }
    let position = room_for(Room { scenery, movers, body }, gravity, &form.stencil)?;
    let gives_way = |other: &Body| {
        rules::excludes_mover(body, other)
            && !rules::deflects(other, body)
            && !movers.meet(body.placed(), other.placed())
    };
    let in_the_way: Vec<usize> = movers
        .under(form.stencil.body.at(position), Some(body), gives_way)
        .iter()
        .map(|other| other.id.slot())
        .collect();
    undo.put(movers, slot, position, form);
    let give_way = |other: usize| {
        let (platform, body) = (&movers.bodies[slot], &movers.bodies[other]);
        let (room, from) = (Room { scenery, movers, body }, body.position.get());
        let fits = |at| !movers.meet(body.stencil().body.at(at), platform.placed());
        let to =
            nearest(from, Reach { around: FARTHEST, straight: FARTHEST }, |at, side| room.may_step(at, side), fits)?;
        undo.put(movers, other, to, body.form.clone());
        Some((other, Side::nearest_to((to - from).into())))
    };
    in_the_way.into_iter().map(give_way).collect()
}

/// The nearest place that a mover can step to at which there is room for it to become `stencil`.
fn room_for(room: Room, gravity: Vec2, stencil: &Stencil) -> Option<Point> {
    let Room { scenery, movers, body } = room;
    let (old, new, start) = (&body.stencil().body, &stencil.body, body.position.get());
    let size = old.bounds().union(new.bounds()).size();
    let longest = size.width.max(size.height);
    let stage = Stage { scenery, bodies: &movers.bodies, gravity };
    let (overlaps, ground) = with_simd!(scenery.canvas.instructions, simd => {
        let ground = StripReader::new(simd, &stage, movers.grid.lookup(), body).read(start, body.down(gravity));
        (old.at(Point::ZERO).meets(simd, new.at(Point::ZERO)), ground)
    });
    // What it stands on counts as solid, or a taller frame would sink into a one-way ledge.
    let ground =
        ground.iter().filter(|found| found.response.blocks() && rules::is_one_way(scenery, &movers.bodies, found.with));
    let sinks = |at: Point| {
        let (down, placed) = (body.down(gravity), new.at(at));
        // If it is partly in the ledge already, only its feet can tell.
        let is_lower = placed.bounds().sticks_out(body.pixel_bounds(), down);
        ground
            .clone()
            .any(|found| stage.covers(placed, found.with) && (is_lower || !stage.covers(body.placed(), found.with)))
    };
    // A lopsided sprite could otherwise flip clean over a thin wall.
    let is_joined =
        |at: Point| overlaps || is_clear_between(room, at + old.bounds().center(), at + new.bounds().center());
    let fits = |at| room.is_open(new.at(at), |_| true) && is_joined(at) && !sinks(at);
    nearest(start, Reach { around: longest.min(FARTHEST), straight: longest }, |at, side| room.may_step(at, side), fits)
}

fn is_clear_between(Room { scenery, body, .. }: Room, mut at: Point, to: Point) -> bool {
    let mut path = Path::straight(to - at);
    while !path.is_done() {
        let side = path.next_side();
        path.take(side);
        at += side.step();
        if scenery
            .seen(at)
            .is_some_and(|seen| rules::excludes(scenery, body, seen.with) && !rules::is_fresh_trail(body, seen))
        {
            return false;
        }
    }
    true
}

/// Has a platform that turns by `radians` a tick hit a mover that it has just moved some `way`.
fn strike(
    stage: &Stage,
    movers: &Movers,
    cache: &mut NormalCache,
    [platform, slot]: [usize; 2],
    way: Side,
    radians: f32,
) -> Option<Touch> {
    let (platform, body, side) = (&stage.bodies[platform], &stage.bodies[slot], way.opposite());
    let (at, with) = (body.position.get(), Thing::Mover(platform.id));
    let (meeting, normal): (Meeting, _) = with_simd!(stage.scenery.canvas.instructions, simd => {
        let mut reader = StripReader::new(simd, stage, movers.grid.lookup(), body);
        let found = reader.read(at, side).into_iter().find(|found| found.with == with)?;
        Some((reader.meeting(at, side, &found), reader.normal(cache, at, side, with)))
    })?;
    let size = platform.stencil().size;
    let pivot = Vec2::from(platform.position.get()) + Vec2::new(size.width as f32, size.height as f32) * 0.5;
    let arm = Vec2::from(meeting.at) + Vec2::new(0.5, 0.5) - pivot;
    let velocity = platform.velocity.get() + arm.perpendicular() * radians;
    let closing = (velocity - body.velocity.get()).dot(normal);
    if closing <= 0.0 {
        return None;
    }
    let (restitution, _) = rules::restitution_and_friction(stage.scenery, stage.bodies, body, with);
    let motion = Motion { gravity: Vec2::ZERO, ..Motion::of(body, stage.gravity) };
    let outcome = respond::off_wall(meeting.responses[0], motion, Wall { side, normal, velocity, restitution });
    // One that slides is swept along, and keeps that speed.
    let is_swept = meeting.responses[0].keeps_going() && !outcome.parts;
    let mut travel = body.travel();
    travel.restart(crate::base::limits::limited(if is_swept {
        motion.velocity + normal * closing
    } else {
        outcome.velocity
    }));
    body.set_travel(travel);
    Some(Touch {
        meeting,
        surface: normal,
        normal,
        is_hit: true,
        stays: meeting.responses[0] != Response::Bounce,
        grip: None,
    })
}
