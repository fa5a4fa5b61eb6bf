//! Reading and changing one mover.

use std::fmt;

use super::form::Look;
use super::mover::check_mass;
use super::{Body, MoverId, State};
use crate::base::error::ensure;
use crate::base::limits;
use crate::shape::Stencil;
use crate::{
    Color, Error, Group, Point, Pose, Rect, Response, Result, Side, Silhouette, Sprite, Strip, Target, Thing, Vec2,
    World,
};

impl World {
    /// A mover, to read.
    pub fn mover(&self, id: MoverId) -> Result<MoverRef<'_>> {
        self.movers.get(id).map(|body| MoverRef { world: self, body }).ok_or(Error::NoSuchMover)
    }

    /// A mover, to change.
    pub fn mover_mut(&mut self, id: MoverId) -> Result<MoverMut<'_>> {
        self.movers.get(id).ok_or(Error::NoSuchMover)?;
        Ok(MoverMut { world: self, slot: id.slot() })
    }

    /// Every mover, disabled ones too, by id.
    pub fn movers(&self) -> impl Iterator<Item = MoverRef<'_>> {
        self.movers.bodies.iter().filter(|body| body.state != State::Gone).map(|body| MoverRef { world: self, body })
    }

    /// The movers that [`steer`](Self::steer) moves.
    pub fn players(&self) -> impl Iterator<Item = MoverRef<'_>> {
        self.movers.players.iter().filter_map(|&id| self.mover(id).ok())
    }

    /// What readouts call a thing: a material's name, a mover's name, or `edge`. A mover that has
    /// gone keeps its name for as long as events speak of it.
    pub fn name(&self, thing: impl Into<Thing>) -> impl fmt::Display {
        Name { world: self, thing: thing.into() }
    }
}

struct Name<'a> {
    world: &'a World,
    thing: Thing,
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.thing {
            Thing::Edge => f.write_str("edge"),
            Thing::Material(id) => {
                f.write_str(self.world.scenery.materials.get(id.index()).map_or("scenery", |material| &material.name))
            }
            Thing::Mover(id) => {
                let kind = self.world.movers.bodies.get(id.slot()).filter(|body| body.id == id).map(|body| &body.kind);
                match kind.and_then(|kind| Some((kind.name.as_deref()?, kind.numbered))) {
                    Some((name, false)) => f.write_str(name),
                    named => write!(f, "{}.{}", named.map_or("mover", |(name, _)| name), id.slot),
                }
            }
        }
    }
}

/// A mover as it stands, from [`World::mover`].
#[derive(Clone, Copy)]
pub struct MoverRef<'a> {
    world: &'a World,
    body: &'a Body,
}

impl MoverRef<'_> {
    /// Its id.
    pub fn id(&self) -> MoverId {
        self.body.id
    }

    /// The top left of its box: for a sprite, of its picture before any pose.
    pub fn position(&self) -> Point {
        self.body.position()
    }

    /// Its box, before any pose.
    pub fn bounds(&self) -> Rect {
        Rect::new(self.position(), self.body.stencil().size)
    }

    /// The pixels that collide, where they are.
    pub fn silhouette(&self) -> Silhouette {
        Silhouette { stencil: self.body.form.stencil.clone(), position: self.position() }
    }

    /// Its velocity, in pixels a tick.
    pub fn velocity(&self) -> Vec2 {
        self.body.velocity
    }

    /// Its mass.
    pub fn mass(&self) -> f32 {
        self.body.mass
    }

    /// The colour that fills its shape.
    pub fn color(&self) -> Color {
        self.body.color
    }

    /// Its pose.
    pub fn pose(&self) -> Pose {
        self.body.extra().pose
    }

    /// Its group.
    pub fn group(&self) -> Option<Group> {
        self.body.kind.group
    }

    /// Whether it moves, collides and is drawn.
    pub fn is_enabled(&self) -> bool {
        self.body.is_present()
    }

    /// How many things it has collected.
    pub fn collected(&self) -> u32 {
        self.body.extra().collected
    }

    /// Whether it has met something to which its response is [`Response::Finish`].
    pub fn has_finished(&self) -> bool {
        self.body.extra().finished
    }

    /// Its response to a thing that it meets on `side`.
    pub fn response(&self, thing: Thing, side: Side) -> Response {
        self.world.response(self.body, thing, side)
    }

    /// Everything that blocks a step to `side`.
    pub fn blockers(&self, side: Side) -> Vec<Thing> {
        self.world.blockers(self.body, side)
    }

    /// Everything that it stands on: what blocks a step the way that it falls, or down if it has no gravity.
    pub fn ground(&self) -> Vec<Thing> {
        self.blockers(self.world.down_for(self.body))
    }

    /// The strip that it would read on `side`: the scenery, with other movers laid over it.
    pub fn strip(&self, side: Side) -> Strip {
        self.world.readout(self.body, side)
    }

    /// The wall that it is in, or else the blocking edge that it is over, and a pixel of that.
    pub(crate) fn buried_in(&self) -> Option<(Thing, Point)> {
        let (bounds, frame) = (self.body.pixel_bounds(), self.world.bounds());
        let over_edge = Side::ALL
            .into_iter()
            .any(|side| bounds.sticks_out(frame, side) && self.response(Thing::Edge, side).blocks());
        let wall = self.world.wall_around(self.body).map(|seen| (seen.with.into(), seen.at));
        wall.or(over_edge.then_some((Thing::Edge, self.position())))
    }

    /// The sides on which it is going or touching something.
    pub(crate) fn leading_sides(&self) -> Vec<Side> {
        let touches = |side| self.body.extra().touches_on(side);
        Side::ALL.into_iter().filter(|&side| self.velocity().towards(side) > 0.0 || touches(side)).collect()
    }

    pub(crate) fn is_watched(&self) -> bool {
        self.body.kind.watch
    }
}

impl fmt::Debug for MoverRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} at {}", self.world.name(self.id()), self.position())
    }
}

/// A mover that is being changed, from [`World::mover_mut`].
pub struct MoverMut<'a> {
    world: &'a mut World,
    slot: usize,
}

impl MoverMut<'_> {
    fn body(&mut self) -> &mut Body {
        &mut self.world.movers.bodies[self.slot]
    }

    /// Puts it somewhere else at once, without a sweep. If that is inside a wall, the next tick frees it.
    pub fn set_position(&mut self, position: impl Into<Point>) -> Result<()> {
        let position = position.into();
        limits::check_position(position)?;
        self.world.teleport(self.slot, position);
        Ok(())
    }

    /// Sets its velocity, in pixels a tick.
    pub fn set_velocity(&mut self, velocity: impl Into<Vec2>) -> Result<()> {
        let velocity = velocity.into();
        limits::check_speed("velocity", velocity)?;
        if std::mem::replace(&mut self.body().velocity, velocity) != velocity {
            self.world.movers.wake(self.slot);
        }
        Ok(())
    }

    /// Makes its present position and velocity the ones that [`Response::Respawn`] restores.
    pub fn set_checkpoint(&mut self) {
        let body = self.body();
        body.home = (body.position(), body.velocity);
    }

    /// Sets its mass.
    pub fn set_mass(&mut self, mass: f32) -> Result<()> {
        check_mass(mass)?;
        self.body().mass = mass;
        Ok(())
    }

    /// Sets the colour that fills its shape.
    pub fn set_color(&mut self, color: Color) {
        self.body().color = color;
    }

    /// Shows or hides it. It collides either way.
    pub fn set_visible(&mut self, visible: bool) {
        self.body().visible = visible;
    }

    /// Switches it on or off. While off it does not move, collide or show.
    pub fn set_enabled(&mut self, enabled: bool) {
        if !enabled {
            self.world.withdraw(self.slot, State::Disabled);
        } else if self.body().state == State::Disabled {
            self.body().state = State::Moving;
            let movers = &mut self.world.movers;
            movers.grid.insert(&movers.bodies[self.slot]);
            movers.unsettle(self.slot);
        }
    }

    /// Changes its response to something.
    pub fn set_response(&mut self, target: impl Into<Target>, response: Response) -> Result<()> {
        let target = target.into();
        target.check(response)?;
        let mut kind = (*self.body().kind).clone();
        kind.responses.set(target, response);
        self.body().kind = self.world.movers.wardrobe.kind(kind);
        self.body().extra.iter_mut().for_each(|extra| extra.buried_in = None);
        self.world.movers.unsettle(self.slot);
        Ok(())
    }

    /// Flips, scales or turns it, nudging it clear of anything in the way. Returns false, and
    /// changes nothing, if there is no room.
    pub fn set_pose(&mut self, pose: Pose) -> Result<bool> {
        let frame = self.body().extra().frame;
        self.world.reshape(self.slot, frame, pose)
    }

    /// Gives it other pictures, as [`Mover::animated`](super::Mover::animated) takes them. Returns
    /// false, and changes nothing, if there is no room.
    pub fn set_frames(&mut self, frames: impl IntoIterator<Item = Sprite>) -> Result<bool> {
        let mut kind = (*self.body().kind).clone();
        kind.costume.frames = frames.into_iter().map(|sprite| Look::Picture(sprite, Point::ZERO)).collect();
        ensure!(!kind.costume.frames.is_empty(), "an animation needs at least one frame");
        if kind == *self.body().kind {
            return Ok(true);
        }
        let (kind, pose) = (self.world.movers.wardrobe.kind(kind), self.body().extra().pose);
        let before = std::mem::replace(&mut self.body().kind, kind);
        let changed = self.world.reshape(self.slot, 0, pose);
        if !matches!(changed, Ok(true)) {
            self.body().kind = before;
        }
        changed
    }

    /// Has it walk right at this speed, or left if that is negative, until told otherwise. It gets
    /// there at once unless the ground has a [`friction`](crate::Material::friction).
    pub fn set_walking_speed(&mut self, speed: f32) -> Result<()> {
        limits::check_range("a walking speed", speed, -limits::SPEED, limits::SPEED)?;
        if self.body().extra_mut().walking.replace(speed) != Some(speed) {
            self.world.movers.wake(self.slot);
        }
        Ok(())
    }

    /// Has a walker jump, and says whether it could: it must be on ground that is not too steep.
    pub fn jump(&mut self) -> bool {
        self.world.jump(self.slot)
    }
}

impl World {
    pub(in crate::world) fn teleport(&mut self, slot: usize, position: Point) {
        self.movers.place(slot, position);
        let body = &mut self.movers.bodies[slot];
        (body.remainder, body.pressed) = Default::default();
        if let Some(extra) = &mut body.extra {
            extra.fresh_trail.clear();
        }
        self.movers.unsettle(slot);
    }

    /// Changes a mover's frame and pose if there is room for that nearby.
    pub(in crate::world) fn reshape(&mut self, slot: usize, frame: usize, pose: Pose) -> Result<bool> {
        let body = &self.movers.bodies[slot];
        let form = self.movers.wardrobe.form(&body.kind.costume, frame, pose)?;
        let same_pixels = |new: &Stencil| new.digest == body.stencil().digest;
        if body.is_present() && !same_pixels(&form.stencil) {
            let Some(position) = self.room_for(body, &form.stencil) else { return Ok(false) };
            self.movers.grid.remove(body);
            body.set_position(position);
            self.movers.bodies[slot].form = form;
            self.movers.grid.insert(&self.movers.bodies[slot]);
            self.movers.unsettle(slot);
        } else {
            self.movers.bodies[slot].form = form;
        }
        let extra = self.movers.bodies[slot].extra_mut();
        (extra.frame, extra.pose) = (frame, pose);
        self.movers.wake(slot);
        Ok(true)
    }
}
