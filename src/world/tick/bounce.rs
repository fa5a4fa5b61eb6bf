//! What a blocked step does to velocities.

use std::hint::select_unpredictable;

use super::UNIT;
use crate::base::limits::limited;
use crate::world::movers::Body;
use crate::{Response, Side, Vec2};

/// A contact as one of its movers feels it.
#[derive(Clone, Copy)]
pub(super) struct Blow {
    pub side: Side,
    /// Out of the other thing.
    pub normal: Vec2,
    pub other_velocity: Vec2,
    pub restitution: f32,
    pub gravity: Vec2,
}

impl Blow {
    /// The change in the speed of approach that a bounce makes, and whether the two then part.
    fn rebound(self, velocity: Vec2) -> (f32, bool) {
        let closing = -(velocity - self.other_velocity).dot(self.normal) / self.normal.dot(self.normal);
        if closing <= 0.0 {
            return (0.0, true);
        }
        let pull = -self.gravity.dot(self.normal);
        let mut parting = closing * self.restitution;
        if pull > 0.0 && self.restitution < 1.0 {
            // It was sped up over the rest of the tick and over the blocked pixel, though it travelled
            // neither. Left in, that energy would keep a ball hopping for ever.
            parting = (closing * closing - 2.0 * pull * (1.0 + closing)).max(0.0).sqrt() * self.restitution;
        }
        let parts = parting > 0.0 && parting * parting >= 2.0 * pull;
        (closing + if parts { parting } else { 0.0 }, parts)
    }
}

/// Applies a response to a mover's velocity, taking the other thing as immovable. True if the two part.
#[inline]
pub(super) fn deflect(body: &mut Body, response: Response, blow: Blow) -> bool {
    let speed = body.velocity.towards(blow.side);
    match response {
        Response::Slide if speed > 0.0 => {
            body.velocity =
                body.velocity.with_towards(blow.side, blow.other_velocity.towards(blow.side).clamp(0.0, speed));
        }
        Response::Stop | Response::Finish => body.velocity = Vec2::ZERO,
        Response::Reverse => {
            body.velocity = -body.velocity;
            return body.velocity != Vec2::ZERO;
        }
        Response::Bounce => {
            let (change, parts) = blow.rebound(body.velocity);
            kick(body, blow, change);
            if parts {
                return true;
            }
        }
        _ => return false,
    }
    if speed > 0.0 && body.velocity.towards(blow.side) <= 0.0 {
        body.pressed.insert(blow.side);
    }
    false
}

/// A bounce between two movers, which keeps their momentum. True if they part.
#[inline]
pub(super) fn exchange(body: &mut Body, other: &mut Body, blow: Blow) -> bool {
    let (change, parts) = blow.rebound(body.velocity);
    let share = other.mass / (body.mass + other.mass);
    kick(body, blow, change * share);
    kick(other, Blow { side: blow.side.opposite(), normal: -blow.normal, ..blow }, change * (1.0 - share));
    parts
}

/// Adds speed along the normal. After a glancing bounce the mover may still be heading for the
/// pixel that blocked it, so its step away from the surface is brought forward.
#[inline]
fn kick(body: &mut Body, blow: Blow, speed: f32) {
    body.velocity = limited(body.velocity + blow.normal * speed);
    let sideways = Vec2::from(blow.side.sideways());
    let (away, along) = (blow.normal.dot(sideways), body.velocity.dot(sideways));
    let glances = (body.velocity.towards(blow.side) > 0.0) & (away * along > 0.0);
    let due = blow.side.sideways() * select_unpredictable(along > 0.0, UNIT - 1, 1 - UNIT);
    body.remainder = select_unpredictable(glances, due, body.remainder);
}

/// Takes a share of the speed along a surface, and all of it once there is next to none.
pub(super) fn rub(body: &mut Body, normal: Vec2, friction: f32) {
    let along = body.velocity - normal * body.velocity.dot(normal);
    body.velocity -= along * if friction > 0.0 && along.length() < 0.01 { 1.0 } else { friction };
}
