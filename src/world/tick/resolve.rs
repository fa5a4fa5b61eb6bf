//! Turning contacts into events and velocities.

use smallvec::SmallVec;

use super::bounce::{Blow, deflect, exchange, rub};
use super::contact::{Contact, Impact, Log};
use super::fate::Fate;
use super::meetings::Meetings;
use crate::probe::{Solid, estimate_normal};
use crate::shape::Stencil;
use crate::world::movers::Body;
use crate::{Event, MoverId, Point, Response, Side, Thing, Vec2, World};

/// What resolving leaves for the end of the tick.
#[derive(Default)]
pub(super) struct Aftermath {
    pub fates: Vec<(usize, Fate)>,
    pub to_review: Vec<u32>,
    pub meetings: Meetings,
    contact_shapes: ContactShapes,
}

/// The first pixel and the normal of recent contacts between movers. They follow from the two
/// silhouettes and their offset alone, and a crowd has the same few over and over.
#[derive(Default)]
struct ContactShapes(Vec<Option<(ShapeKey, Point, Vec2)>>);

type ShapeKey = (u64, u64, Point, Side);

impl ContactShapes {
    const SIZE: usize = 4096;

    /// `offset` and the pixel are measured from the mover's position.
    #[inline]
    fn get(&mut self, mover: &Stencil, other: &Stencil, offset: Point, side: Side) -> (Point, Vec2) {
        let key = (mover.digest as u64, other.digest as u64, offset, side);
        let mixed =
            key.0 ^ key.1.rotate_left(17) ^ (((offset.x * 31 + offset.y * 1021) * 4) as u64).wrapping_add(side as u64);
        if self.0.is_empty() {
            self.0 = vec![None; Self::SIZE];
        }
        match &mut self.0[mixed as usize % Self::SIZE] {
            Some((same, pixel, normal)) if *same == key => (*pixel, *normal),
            entry => {
                let other = other.body.at(offset);
                let (pixel, normal) = contact_shape(mover, Point::ZERO, side, |point| other.contains(point), &other);
                *entry = Some((key, pixel, normal));
                (pixel, normal)
            }
        }
    }
}

/// The first of a strip's pixels that are `touched`, and the normal of the `surface` there.
fn contact_shape(
    mover: &Stencil,
    from: Point,
    side: Side,
    touched: impl Fn(Point) -> bool,
    surface: &impl Solid,
) -> (Point, Vec2) {
    let mut pixels: SmallVec<[Point; 32]> = mover.strip(side).points(from).filter(|&point| touched(point)).collect();
    let first = pixels.first().copied().unwrap_or(from);
    (first, estimate_normal(&mut pixels, side, &mover.body.at(from), surface))
}

/// The normal to use for a contact, or `None` if it is no hit.
///
/// A hit needs a closing speed. A second contact with the same thing in one tick is mostly the
/// first seen again, from the other mover or on the other axis, and must not undo its bounce.
#[inline]
fn judge(impact: &Impact, relative: Vec2, estimate: Vec2, again: bool) -> Option<Vec2> {
    let (opposes, closing) = (relative.dot(estimate) < 0.0, relative.towards(impact.side) > 0.0);
    let hits = match impact.seen.response {
        _ if !again => opposes || closing || impact.approaching,
        Response::Slide => closing,
        Response::Bounce => opposes,
        _ => false,
    };
    hits.then(|| if opposes { estimate } else { (-impact.side.step()).into() })
}

impl World {
    pub(super) fn resolve(&mut self, log: &mut Log, aftermath: &mut Aftermath) {
        self.strips.append(&mut log.strips);
        aftermath.to_review.append(&mut log.to_review);
        Body::fetch(&self.movers.bodies, log.contacts.iter().filter_map(Contact::pair).flatten());
        for contact in &log.contacts {
            match *contact {
                Contact::Blocked(ref impact) => {
                    let remainder = &mut self.movers.bodies[impact.slot as usize].remainder;
                    let kept = impact.side.sideways();
                    *remainder = Point::new(remainder.x * kept.x, remainder.y * kept.y);
                    match impact.seen.with {
                        Thing::Mover(other) => self.collide(impact, other, aftermath),
                        _ => self.strike(impact, aftermath),
                    }
                }
                Contact::Entered(ref impact) => self.enter(impact, aftermath),
                Contact::Left { slot, with } => self.leave(slot as usize, with),
                Contact::Crushed { slot, by } => self.crush(slot as usize, by, aftermath),
            }
        }
        log.contacts.clear();
    }

    /// A mover against the scenery or the edge.
    fn strike(&mut self, impact: &Impact, aftermath: &mut Aftermath) {
        let Impact { slot, from, side, seen, .. } = *impact;
        let (slot, with, response) = (slot as usize, seen.with, seen.response);
        let (meeting, met) = aftermath.meetings.record(&mut self.movers.bodies[slot], with);
        // A walker slides on the ground whatever its response, which is still due at a wall of the same material.

        let again = met && (response == Response::Slide || meeting.responded);
        meeting.responded |= response != Response::Slide;
        let body = &self.movers.bodies[slot];
        let new = !body.extra().touching.contains(&(with, side));
        let (mut estimate, mut friction, mut restitution) = ((-side.step()).into(), None, body.kind.restitution);
        if let Thing::Material(id) = with {
            let material = self.scenery.material(id);
            (friction, restitution) = (material.friction, material.bounce.unwrap_or(restitution));
            if new || response == Response::Bounce {
                let touched = |point| self.scenery.material_at(point) == Some(id);
                estimate = contact_shape(body.stencil(), from, side, touched, &self.scenery.surface_for(Some(body))).1;
            }
        }
        let Some(normal) = judge(impact, body.velocity, estimate, again) else { return };
        if new && meeting.is_news(side) {
            self.events.push(Event::Hit { mover: body.id, with, at: seen.at, color: seen.color, normal });
        }

        let blow = Blow { side, normal, other_velocity: Vec2::ZERO, restitution, gravity: body.gravity(self.gravity) };
        let body = &mut self.movers.bodies[slot];
        // Two walls in one strip must not reverse it twice.
        let parts = response == Response::Reverse && body.velocity.towards(side) < 0.0 || deflect(body, response, blow);
        if body.extra().walking.is_some() {
            if side == Side::Down {
                body.extra_mut().grip = friction.unwrap_or(1.0);
            }
        } else if let Some(friction) = friction {
            rub(body, if response == Response::Bounce { normal } else { side.step().into() }, friction);
        }
        self.set_touching(slot, with, side, !parts, aftermath);
        self.doom(slot, response, with, aftermath);
    }

    /// A mover against another.
    #[inline]
    fn collide(&mut self, impact: &Impact, other_id: MoverId, aftermath: &mut Aftermath) {
        let Impact { slot, from, side, seen, .. } = *impact;
        let (slot, other_slot) = (slot as usize, other_id.slot());
        let id = self.movers.bodies[slot].id;
        let (meeting, again) =
            aftermath.meetings.record(&mut self.movers.bodies[slot.min(other_slot)], id.max(other_id).into());
        let Ok([body, other]) = self.movers.bodies.get_disjoint_mut([slot, other_slot]) else { return };
        let responses = [seen.response, other.response_to(body)];

        let (offset, estimate) = aftermath.contact_shapes.get(body.stencil(), other.stencil(), seen.at - from, side);
        // A platform has already moved and carried its riders, so to them it stands still.
        let felt = |velocity: Vec2, platform: bool, response| {
            if platform && response == Response::Slide { Vec2::ZERO } else { velocity }
        };
        let velocities = [
            felt(body.velocity, body.kind.platform, responses[1]),
            felt(other.velocity, other.kind.platform, responses[0]),
        ];
        let Some(normal) = judge(impact, body.velocity - velocities[1], estimate, again) else { return };
        let side_of_lower = if slot < other_slot { side } else { side.opposite() };
        if !body.extra().touching.contains(&(other_id.into(), side)) && meeting.is_news(side_of_lower) {
            let (at, back) = (from + offset, side.step());
            self.events.push(Event::Hit {
                mover: id,
                with: other_id.into(),
                at,
                color: other.color_at(at - seen.at),
                normal,
            });
            if responses[1] != Response::Ignore {
                self.events.push(Event::Hit {
                    mover: other_id,
                    with: id.into(),
                    at: at - back,
                    color: body.color_at(offset - back),
                    normal: -normal,
                });
            }
        }

        let restitution = body.kind.restitution.min(other.kind.restitution);
        let blow =
            Blow { side, normal, other_velocity: velocities[1], restitution, gravity: body.gravity(self.gravity) };
        let (before, platforms) = (other.velocity, [body.kind.platform, other.kind.platform]);
        // One that is pressed flat against something behind it has nowhere to recoil to.
        let braced = other.pressed.contains(side) && normal.towards(side) == -1.0 && other.extra().touches_on(side);
        let parts = if responses.contains(&Response::Merge) {
            true
        } else if responses == [Response::Bounce; 2] && platforms[0] == platforms[1] && !braced {
            exchange(body, other, blow)
        } else {
            let back = Blow {
                side: side.opposite(),
                normal: -normal,
                other_velocity: velocities[0],
                gravity: other.gravity(self.gravity),
                ..blow
            };
            let moved = |own: usize| !platforms[own] || platforms[1 - own];
            let recoils = moved(1) && !(braced && responses[1] == Response::Bounce);
            // A second contact must not reverse it back.
            let respond =
                |body, response, blow| again && response == Response::Reverse || deflect(body, response, blow);
            (moved(0) && respond(body, responses[0], blow)) | (recoils && respond(other, responses[1], back))
        };
        if other.velocity != before {
            self.movers.wake(other_slot);
        }
        self.set_touching(slot, other_id.into(), side, !parts, aftermath);
        self.set_touching(other_slot, id.into(), side.opposite(), !parts, aftermath);
        self.doom(slot, responses[0], other_id.into(), aftermath);
        self.doom(other_slot, responses[1], id.into(), aftermath);
    }

    #[inline(always)]
    fn set_touching(&mut self, slot: usize, with: Thing, side: Side, touching: bool, aftermath: &mut Aftermath) {
        let body = &mut self.movers.bodies[slot];
        if touching == body.extra().touching.contains(&(with, side)) {
            return;
        }
        if touching {
            body.extra_mut().touching.push((with, side));
            aftermath.to_review.push(slot as u32);
        } else {
            body.extra_mut().touching.retain(|&contact| contact != (with, side));
        }
    }
}
