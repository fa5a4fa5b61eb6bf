//! The one answer to "does this block that, and what happens then?"
//!
//! The tick, the probes, the checker and the inspector all ask here, and nothing else reads a mover's responses.

use crate::base::{Rect, Side, Vec2};
use crate::probe::Seen;
use crate::world::movers::body::Body;
use crate::world::response::Response;
use crate::world::scenery::Scenery;
use crate::world::thing::{MaterialId, Thing};

/// A mover's response to a thing that it steps into on `side`.
pub(super) fn response(scenery: &Scenery, bodies: &[Body], body: &Body, thing: Thing, side: Side) -> Response {
    match thing {
        Thing::Material(id) if id.index() < scenery.materials.len() => to_material(scenery, body, id, side),
        Thing::Mover(id) if id.slot() < bodies.len() => to_mover(body, &bodies[id.slot()], side),
        Thing::Edge => to_edge(body, side),
        _ => Response::Ignore,
    }
}

#[inline(always)]
pub(super) fn to_material(scenery: &Scenery, body: &Body, id: MaterialId, side: Side) -> Response {
    let material = scenery.material(id);
    if material.one_way.is_some_and(|blocked| !faces(body, id.into(), blocked, side)) {
        return Response::Ignore;
    }
    match on_foot(body, from_inside(body, id), side) {
        Response::Slide if material.bounce.is_some_and(|bounce| bounce > 0.0) => Response::Bounce,
        response => response,
    }
}

/// A mover's response to a material that it is in, where no side has a part.
#[inline]
pub(super) fn from_inside(body: &Body, id: MaterialId) -> Response {
    body.kind.responses.to_material(id)
}

#[inline(always)]
pub(super) fn to_mover(body: &Body, other: &Body, side: Side) -> Response {
    let own = body.kind.responses.to_group(other.kind.group);
    if body.kind.traits.has_exceptions | other.kind.traits.has_exceptions {
        excepted(body, other, side, own)
    } else {
        own
    }
}

/// What becomes of a mover's `own` response to another where one of them is a ledge, a platform, a walker or in a burst.
#[inline(never)]
fn excepted(body: &Body, other: &Body, side: Side, own: Response) -> Response {
    let lets_by = |ledge: &Body, mover: &Body, side| {
        ledge.kind.one_way.is_some_and(|blocked| side != blocked || drops_through(mover, blocked))
    };
    if lets_by(other, body, side) || lets_by(body, other, side.opposite()) || body.kind.is_mutually_ignored(&other.kind)
    {
        return Response::Ignore;
    }
    // A platform goes through whatever would go through it.
    if body.kind.platform && own.blocks() && !other.kind.responses.to_group(body.kind.group).blocks() {
        return Response::Pass;
    }
    on_foot(body, own, side)
}

#[inline(always)]
pub(super) fn to_edge(body: &Body, side: Side) -> Response {
    on_foot(body, body.kind.responses.to_edge(side), side)
}

pub(super) fn to_crush(body: &Body) -> Response {
    body.kind.responses.crush
}

/// A walker that bounces off walls, or stops at them, still walks on the floor.
#[inline(always)]
fn on_foot(body: &Body, response: Response, side: Side) -> Response {
    if body.kind.walk.is_some() && side == Side::Down && response.only_deflects() { Response::Slide } else { response }
}

/// Whether a step to `side` can meet a one-way material. A mover that walks or slides on a ledge also meets it
/// sideways, which is what takes it up a sloping one.
fn faces(body: &Body, ledge: Thing, blocked: Side, side: Side) -> bool {
    let is_on_it = match body.kind.walk {
        Some(_) => blocked == Side::Down && body.velocity.get().y >= 0.0,
        None => body.extra().touches(ledge),
    };
    (side == blocked || is_on_it && side.axis() != blocked.axis()) && !drops_through(body, blocked)
}

fn drops_through(body: &Body, blocked: Side) -> bool {
    blocked == Side::Down && body.extra().controls.dropping
}

/// Whether one pixel of a strip, whose bounds are given, is there at all. A mover's fresh trail is not there for
/// itself. A one-way material is there only where its outer surface meets the very front of the mover.
#[inline(always)]
pub(super) fn is_there(scenery: &Scenery, body: Option<&Body>, seen: Seen<MaterialId>, strip: Rect) -> bool {
    !body.is_some_and(|body| is_fresh_trail(body, seen))
        && scenery.material(seen.with).one_way.is_none_or(|blocked| {
            !strip.contains(seen.at + blocked.step())
                && scenery.material_at(seen.at - blocked.step()) != Some(seen.with)
        })
}

/// Whether [`is_there`] holds for every pixel of a material.
#[inline(always)]
pub(super) fn is_all_there(scenery: &Scenery, body: Option<&Body>, id: MaterialId) -> bool {
    body.is_none_or(|body| body.kind.trail.is_none()) && scenery.material(id).one_way.is_none()
}

/// Whether a pixel of the scenery is the part of a mover's trail that it still touches.
#[inline]
pub(super) fn is_fresh_trail(body: &Body, seen: Seen<MaterialId>) -> bool {
    body.kind.trail == Some(seen.color)
        && body.extra().fresh_trail.iter().any(|&at| body.stencil().body.at(at).contains(seen.at))
}

/// Whether a material blocks a step to `side`. Without a mover, all do but a one-way material from behind.
#[inline(always)]
pub(super) fn material_blocks(scenery: &Scenery, body: Option<&Body>, id: MaterialId, side: Side) -> bool {
    match body {
        Some(body) => to_material(scenery, body, id, side).blocks(),
        None => scenery.material(id).one_way.is_none_or(|blocked| blocked == side),
    }
}

/// Whether a mover is blocked by another to which it has this `response`. It never is if it `overlaps` that one
/// already, so that a mover which has passed into another, or was spawned on it, does not trap it.
#[inline(always)]
pub(super) fn is_blocked(response: Response, overlaps: impl FnOnce() -> bool) -> bool {
    response.blocks() && !overlaps()
}

/// Whether a mover blocks a step to `side`.
#[inline(always)]
pub(super) fn mover_blocks(body: Option<&Body>, other: &Body, side: Side, overlaps: impl FnOnce() -> bool) -> bool {
    match body {
        Some(body) => is_blocked(to_mover(body, other, side), overlaps),
        None => other.kind.one_way.is_none_or(|blocked| blocked == side && !overlaps()),
    }
}

/// Whether a mover must never be on a material. It may be inside a one-way one, on its way through.
#[inline]
pub(super) fn excludes(scenery: &Scenery, body: &Body, id: MaterialId) -> bool {
    from_inside(body, id).blocks() && scenery.material(id).one_way.is_none()
}

/// Whether a mover must not be put on another.
pub(super) fn excludes_mover(body: &Body, other: &Body) -> bool {
    Side::ALL.into_iter().all(|side| to_mover(body, other, side).blocks())
}

pub(super) fn is_one_way(scenery: &Scenery, bodies: &[Body], thing: Thing) -> bool {
    match thing {
        Thing::Material(id) => scenery.material(id).one_way.is_some(),
        Thing::Mover(id) => bodies[id.slot()].kind.one_way.is_some(),
        Thing::Edge => false,
    }
}

/// Whether a mover moves another, to which it has this `response`, out of its way.
#[inline]
pub(super) fn pushes(body: &Body, other: &Body, response: Response) -> bool {
    !other.kind.platform && (body.kind.platform && response.blocks() || response == Response::Push)
}

/// Whether a mover responds to every surface as if it lay square across the blocked step. That keeps a walker's speed
/// on a hill, and a platform on its line.
#[inline(always)]
pub(super) fn takes_surfaces_as_level(body: &Body) -> bool {
    body.kind.walk.is_some() || body.kind.platform
}

/// Whether the `other` mover, on `side`, is as good as a wall to rest against.
#[inline(always)]
pub(super) fn is_firm(body: &Body, other: &Body, side: Side, gravity: Vec2) -> bool {
    let floats = other.velocity.get() == Vec2::ZERO && other.gravity(gravity) == Vec2::ZERO;
    let is_held =
        !other.braced().is_empty() && (other.braced().contains(side) || other.braced().contains(other.down(gravity)));
    body.kind.platform || other.kind.platform || floats || is_held
}

/// The restitution of a contact, and its friction if either side has any.
#[inline(always)]
pub(super) fn restitution_and_friction(
    scenery: &Scenery,
    bodies: &[Body],
    body: &Body,
    with: Thing,
) -> (f32, Option<f32>) {
    let own = &body.kind;
    let (restitution, friction) = match with {
        Thing::Material(id) => (scenery.material(id).bounce.unwrap_or(own.restitution), scenery.material(id).friction),
        Thing::Mover(id) => (own.restitution.min(bodies[id.slot()].kind.restitution), bodies[id.slot()].kind.friction),
        Thing::Edge => (own.restitution, None),
    };
    (restitution, friction.into_iter().chain(own.friction).reduce(f32::max))
}

/// Whether a contact with `other` can change a mover's velocity. Only a platform deflects a platform.
#[inline(always)]
pub(super) fn deflects(other: &Body, body: &Body) -> bool {
    other.kind.platform || !body.kind.platform
}

/// Whether a mover rides on a `base` that it stands on.
pub(super) fn rides(body: &Body, base: &Body, down: Side) -> bool {
    !body.kind.platform && to_mover(body, base, down).blocks()
}
