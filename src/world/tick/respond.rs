//! What a contact does to velocities.
//!
//! Nothing here makes energy but a bounce over 1, or one off something that moves.

use crate::base::limits::limited;
use crate::base::{Side, Vec2};
use crate::world::movers::body::Body;
use crate::world::response::Response;
use crate::world::rules;

/// A bounce that would lift a mover by fewer pixels than this is no bounce. Without that, none would ever rest.
const LEAST_HOP: f32 = 2.0;
/// A damped bounce off a wall or ceiling needs the speed of a hop this high, or it would rattle in a gap for ever.
const LEAST_REBOUND: f32 = 0.05;

/// A mover at the moment of a contact.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub velocity: Vec2,
    pub gravity: Vec2,
    /// The share of the tick that is still to come.
    pub time_left: f32,
}

/// Something that a contact does not move.
#[derive(Clone, Copy)]
pub(super) struct Wall {
    /// Where it lies from the mover.
    pub side: Side,
    pub normal: Vec2,
    pub velocity: Vec2,
    pub restitution: f32,
}

/// How a mover comes out of a contact.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub velocity: Vec2,
    /// Whether it bounces clear.
    pub parts: bool,
}

impl Motion {
    #[inline(always)]
    pub fn of(body: &Body, gravity: Vec2) -> Self {
        Self { velocity: body.velocity.get(), gravity: body.gravity(gravity), time_left: body.time_left() }
    }
}

#[inline]
pub(super) fn off_wall(response: Response, motion: Motion, wall: Wall) -> Outcome {
    let (Motion { velocity, gravity, time_left }, normal) = (motion, wall.normal);
    let stays = |velocity| Outcome { velocity, parts: false };
    match response {
        Response::Stop | Response::Finish => return stays(Vec2::ZERO),
        Response::Reverse if velocity.towards(wall.side) > 0.0 => return Outcome { velocity: -velocity, parts: true },
        Response::Reverse => return Outcome { velocity, parts: velocity.towards(wall.side) < 0.0 },
        Response::Slide | Response::Push => {}
        Response::Bounce => {
            // A tick's velocity is the true one at its middle. Using the one at the contact keeps the energy exact.
            let closing = (wall.velocity - velocity - gravity * (0.5 - time_left)).dot(normal);
            let (parting, pull) = (closing * wall.restitution, -gravity.dot(normal));
            let least = if wall.restitution < 1.0 { LEAST_REBOUND * gravity.length() } else { 0.0 };
            if parting > 0.0 && parting * parting >= 2.0 * (LEAST_HOP * pull).max(least) {
                let change = (closing + parting) / normal.length_squared();
                return Outcome { velocity: limited(velocity + normal * change), parts: true };
            }
        }
        _ => return stays(velocity),
    }
    // A mover may follow a wall that recedes, but one that slides is never sped up by it.
    let excess = -velocity.dot(normal) - (-wall.velocity.dot(normal)).max(0.0);
    stays(velocity + normal * excess.max(0.0))
}

/// The velocity of a mover as one with this `response` feels it.
#[inline(always)]
pub(super) fn felt_velocity(body: &Body, velocity: Vec2, response: Response) -> Vec2 {
    // A platform has already moved and carried its riders, so to them it stands still.
    if body.kind.platform && response != Response::Bounce {
        return Vec2::ZERO;
    }
    let braced = body.braced();
    if braced.is_empty() {
        return velocity;
    }
    let is_held = |axis, speed: f32| braced.contains(Side::on_axis(axis, speed > 0.0));
    Vec2::new(
        if is_held(0, velocity.x) { 0.0 } else { velocity.x },
        if is_held(1, velocity.y) { 0.0 } else { velocity.y },
    )
}

/// A mover in its turn against another, which lies at `wall`. The other is changed here.
#[inline(always)]
pub(super) fn off_mover(
    body: &Body,
    motion: Motion,
    other: &Body,
    theirs: Motion,
    responses: [Response; 2],
    wall: Wall,
) -> Outcome {
    let yields = [rules::deflects(other, body), rules::deflects(body, other)];
    if responses == [Response::Bounce; 2] && yields == [true; 2] {
        if !is_immovable(body, motion, other, wall) {
            return exchange(body, motion, other, theirs, wall);
        }
        let receding = -wall.normal * (-wall.velocity.dot(wall.normal)).max(0.0);
        return off_wall(Response::Bounce, motion, Wall { velocity: receding, ..wall });
    }
    let unchanged = Outcome { velocity: motion.velocity, parts: false };
    if responses.contains(&Response::Merge) {
        return unchanged;
    }
    let back = Wall {
        side: wall.side.opposite(),
        normal: -wall.normal,
        velocity: felt_velocity(body, motion.velocity, responses[1]),
        ..wall
    };
    let has_recoiled = yields[1] && strike(other, theirs, responses[1], back);
    let own = if yields[0] { off_wall(responses[0], motion, wall) } else { unchanged };
    Outcome { parts: own.parts || has_recoiled, ..own }
}

/// Applies the response of a mover that is hit outside its own turn. True if it bounces clear.
pub(super) fn strike(body: &Body, motion: Motion, response: Response, wall: Wall) -> bool {
    let has_no_room = response == Response::Bounce && body.braced().contains(wall.side.opposite());
    // One that pushes would lose its speed to what it is about to push.
    if response == Response::Push || has_no_room && !wall.normal.is_slanted() {
        return false;
    }
    let normal = if rules::takes_surfaces_as_level(body) { wall.side.opposite().into() } else { wall.normal };
    let outcome = off_wall(response, motion, Wall { normal, ..wall });
    body.redirect(outcome.velocity);
    outcome.parts
}

/// Whether a bounce takes the other mover for a wall: it has the ground behind it, or the touch is only the weight
/// of one that lies on another. Sharing such momentum out would keep a pile in motion for ever.
#[inline(always)]
fn is_immovable(body: &Body, motion: Motion, other: &Body, wall: Wall) -> bool {
    if body.braced().is_empty() && other.braced().is_empty() {
        return false;
    }
    let is_backed = other.braced().contains(Side::nearest_to(-wall.normal));
    let closing = (wall.velocity - motion.velocity).dot(wall.normal);
    if wall.restitution < 1.0 {
        is_backed || closing * closing < motion.gravity.length()
    } else {
        is_backed && !wall.normal.is_slanted()
    }
}

/// A bounce between two free movers, which keeps their momentum.
#[inline(always)]
fn exchange(
    body: &Body,
    motion: Motion,
    other: &Body,
    theirs: Motion,
    Wall { normal, restitution, .. }: Wall,
) -> Outcome {
    let closing = (theirs.velocity - motion.velocity).dot(normal) / normal.length_squared();
    if closing <= 0.0 {
        return Outcome { velocity: motion.velocity, parts: false };
    }
    let parting = closing * restitution;
    let parts = restitution >= 1.0 || parting * parting * 2.0 > motion.gravity.length();
    let (change, share) = (closing + if parts { parting } else { 0.0 }, other.mass / (body.mass + other.mass));
    other.redirect(limited(theirs.velocity - normal * (change * (1.0 - share))));
    Outcome { velocity: limited(motion.velocity + normal * (change * share)), parts }
}

/// The velocity that is left after a tick of rubbing along a surface with this `normal`, which moves at `surface`.
pub(super) fn after_friction(motion: Motion, normal: Vec2, surface: Vec2, friction: f32) -> Vec2 {
    /// The estimate of a normal can be off by this much, as a tangent.
    const DOUBT: f32 = 0.02;
    let tangent = normal.perpendicular();
    let (speed, sliding) = (motion.velocity.dot(tangent), (motion.velocity - surface).dot(tangent));
    let (downhill, pull) = (motion.gravity.dot(tangent).abs(), -motion.gravity.dot(normal));
    // Without holding, it would creep down the slope at the speed at which friction and gravity are even.
    let creep =
        if downhill <= (friction + DOUBT * friction.min(0.1) * 10.0) * pull { downhill / friction } else { 0.0 };
    let is_held = downhill == 0.0 || creep > 0.0;
    let loss = if is_held && sliding.abs() < 1.5 * creep + 0.01 { sliding } else { sliding * friction };
    // Friction only slows a mover down.
    let loss = loss.clamp(speed.min(0.0), speed.max(0.0));
    let velocity = motion.velocity - tangent * loss;
    if velocity.length_squared() < 1e-8 { Vec2::ZERO } else { velocity }
}
