//! Changing one mover.

use std::fmt;

use super::mover_ref::readers;
use super::{MoverRef, World};
use crate::base::{Error, Point, Rect, Result, Side, Vec2, limits};
use crate::color::Color;
use crate::probe::Strip;
use crate::shape::{Pose, Shape, Silhouette, Sprite};
use crate::world::input::Input;
use crate::world::movers::body::{Body, Status};
use crate::world::movers::extra::Controls;
use crate::world::movers::form::{Hitbox, Look};
use crate::world::movers::kind::{Kind, Walk};
use crate::world::movers::mover::check_mass;
use crate::world::response::{Group, Response, Target};
use crate::world::state::State;
use crate::world::thing::{MoverId, Thing};
use crate::world::tick::reshape;

impl World {
    /// A mover, to change.
    pub fn mover_mut(&mut self, id: MoverId) -> Result<MoverMut<'_>> {
        self.state.movers.get(id).ok_or(Error::NoSuchMover)?;
        Ok(MoverMut { world: self, slot: id.slot() })
    }
}

/// A mover that is being changed, from [`World::mover_mut`]. It reads all that a [`MoverRef`] does.
pub struct MoverMut<'a> {
    world: &'a mut World,
    slot: usize,
}

impl fmt::Debug for MoverMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.read().fmt(f)
    }
}

impl MoverMut<'_> {
    readers!();

    fn read(&self) -> MoverRef<'_> {
        MoverRef { world: self.world, body: &self.world.state.movers.bodies[self.slot] }
    }

    fn body(&mut self) -> &mut Body {
        &mut self.world.state.movers.bodies[self.slot]
    }

    /// Puts it somewhere else at once, without a sweep. If that is inside a wall, the next tick frees it.
    pub fn set_position(&mut self, position: impl Into<Point>) -> Result<()> {
        let position = position.into();
        limits::check_position(position)?;
        self.world.state.movers.teleport(self.slot, position);
        Ok(())
    }

    /// Sets its velocity, in pixels a tick. A player, or a walker that has a [walking speed](Self::set_walking_speed),
    /// is knocked that way, and regains control over 24 ticks. Any other mover keeps it.
    pub fn set_velocity(&mut self, velocity: impl Into<Vec2>) -> Result<()> {
        let (velocity, before) = (velocity.into(), self.velocity());
        limits::check_speed("velocity", velocity)?;
        let body = self.body();
        let is_knocked = match body.extra().controls.walking {
            Some(_) => velocity.x != before.x,
            None => body.kind.player.is_some(),
        };
        if let Some(controls) = (is_knocked || body.kind.walk.is_some()).then(|| &mut body.extra_mut().controls) {
            controls.stunned = if is_knocked { Controls::STUN } else { controls.stunned };
            controls.jumping &= velocity.y == before.y;
        }
        self.world.state.movers.launch(self.slot, velocity);
        Ok(())
    }

    /// Makes its present position and velocity the ones that [`Response::Respawn`] restores.
    pub fn set_checkpoint(&mut self) {
        let body = self.body();
        body.home = (body.position.get(), body.velocity.get());
        body.extra.iter_mut().for_each(|extra| extra.home_waypoint = extra.waypoint);
    }

    /// As [`set_checkpoint`](Self::set_checkpoint), but with the velocity that a respawn restores left as it is.
    pub(crate) fn move_checkpoint(&mut self) {
        let velocity = self.body().home.1;
        self.set_checkpoint();
        self.body().home.1 = velocity;
    }

    /// Sends it back to its checkpoint, as [`Response::Respawn`] does, but without an event.
    pub fn respawn(&mut self) {
        self.world.state.movers.respawn(self.slot);
    }

    /// As [`World::steer`], for this player alone.
    pub fn steer(&mut self, input: &Input) {
        self.world.steer_one(self.slot, input);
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
        if enabled != self.is_enabled() {
            let status = if enabled { Status::Moving } else { Status::Disabled };
            self.world.state.movers.change(self.slot, |body| body.status = status);
        }
    }

    /// Changes its response to something.
    pub fn set_response(&mut self, target: impl Into<Target>, response: Response) -> Result<()> {
        let target = target.into();
        target.check(response)?;
        self.change_kind(|kind| kind.responses.set(target, response))
    }

    /// Puts it in a group, or in none.
    pub fn set_group(&mut self, group: Option<Group>) -> Result<()> {
        self.change_kind(|kind| kind.group = group)
    }

    /// Gives it a gravity of its own, or the world's again.
    pub fn set_gravity(&mut self, gravity: Option<Vec2>) -> Result<()> {
        self.change_kind(|kind| kind.gravity = gravity)
    }

    /// Sets the share of its speed that a bounce keeps.
    pub fn set_restitution(&mut self, restitution: f32) -> Result<()> {
        self.change_kind(|kind| kind.restitution = restitution)
    }

    /// Gives it a [friction](crate::Mover::friction) of its own, or none.
    pub fn set_friction(&mut self, friction: Option<f32>) -> Result<()> {
        self.change_kind(|kind| kind.friction = friction)
    }

    /// Makes it a [walker](crate::Mover::walk), or no longer one.
    pub fn set_walk(&mut self, walk: Option<Walk>) -> Result<()> {
        self.change_kind(|kind| kind.walk = walk)?;
        self.release_controls(walk.is_none());
        Ok(())
    }

    /// Makes it a [player](crate::Mover::player) with this speed, or no longer one.
    pub fn set_player(&mut self, speed: Option<f32>) -> Result<()> {
        self.change_kind(|kind| kind.player = speed)?;
        self.release_controls(speed.is_none());
        Ok(())
    }

    fn release_controls(&mut self, is_released: bool) {
        let extra = self.body().extra.iter_mut().filter(|_| is_released);
        extra.for_each(|extra| {
            (extra.controls.walking, extra.controls.dropping, extra.controls.stunned) = (None, false, 0)
        });
    }

    /// Makes it a [platform](crate::Mover::platform), or no longer one.
    pub fn set_platform(&mut self, platform: bool) -> Result<()> {
        self.change_kind(|kind| kind.platform = platform)
    }

    /// Makes it [one-way](crate::Mover::one_way), or solid from every side again.
    pub fn set_one_way(&mut self, blocks: Option<Side>) -> Result<()> {
        self.change_kind(|kind| kind.one_way = blocks)
    }

    /// Sends it on a [route](crate::Mover::route), from the first point. Without points, it goes on as it is going.
    pub fn set_route(&mut self, waypoints: impl IntoIterator<Item: Into<Point>>, speed: f32) -> Result<()> {
        let waypoints: Vec<Point> = waypoints.into_iter().map(Into::into).collect();
        self.change_kind(|kind| kind.route = (!waypoints.is_empty()).then_some((waypoints, speed)))?;
        self.body().extra.iter_mut().for_each(|extra| (extra.waypoint, extra.home_waypoint) = (0, 0));
        Ok(())
    }

    /// Has it leave a [trail](crate::Mover::trail), or none.
    pub fn set_trail(&mut self, color: Option<Color>) -> Result<()> {
        self.change_kind(|kind| kind.trail = color)
    }

    /// Has the world keep its [strips](crate::Mover::watch), or not.
    pub fn set_watched(&mut self, watch: bool) -> Result<()> {
        self.change_kind(|kind| kind.watch = watch)
    }

    /// Has it flip while it goes left, or not.
    pub fn set_faces_travel(&mut self, faces_travel: bool) -> Result<()> {
        self.change_kind(|kind| kind.faces_travel = faces_travel)
    }

    /// Gives it a name that no other mover or material has.
    pub fn set_name(&mut self, name: impl Into<String>) -> Result<()> {
        let name = name.into();
        if self.world.find_mover(&name) != Some(self.id()) {
            self.world.check_name_is_free(&name)?;
        }
        self.change_kind(|kind| (kind.name, kind.numbered) = (Some(name), false))
    }

    fn change_kind(&mut self, change: impl FnOnce(&mut Kind)) -> Result<()> {
        let mut kind = Kind::clone(&self.body().kind);
        change(&mut kind);
        kind.check()?;
        if kind != *self.body().kind {
            let movers = &mut self.world.state.movers;
            let kind = movers.share(kind);
            movers.change(self.slot, |body| {
                body.kind = kind;
                body.extra.iter_mut().for_each(|extra| extra.buried_in = None);
            });
        }
        Ok(())
    }

    /// Flips, scales or turns it, nudging it clear of anything in the way. Returns false, and changes nothing, if there
    /// is no room.
    ///
    /// A platform moves other movers out of its way instead. If only its angle changes, it strikes them with the speed
    /// that its surface has there, taking the turn to be one tick's.
    pub fn set_pose(&mut self, pose: Pose) -> Result<bool> {
        let State { scenery, movers, gravity, strikes, .. } = &mut self.world.state;
        reshape::turn(scenery, movers, *gravity, self.slot, pose, strikes)
    }

    /// Gives it other pictures, as [`Mover::animated`](crate::Mover::animated) takes them. Returns
    /// false, and changes nothing, if there is no room.
    pub fn set_frames(&mut self, frames: impl IntoIterator<Item = Sprite>) -> Result<bool> {
        let looks = frames.into_iter().map(|sprite| Look::Picture(sprite, Point::ZERO)).collect();
        self.change_form(0, |kind| kind.frames.looks = looks)
    }

    /// Gives it a [hitbox](crate::Mover::hitbox), or has it collide as it looks again. Returns false, and changes
    /// nothing, if there is no room.
    pub fn set_hitbox(&mut self, shape: Option<Shape>) -> Result<bool> {
        let (hitbox, frame) = (shape.map(Hitbox::new).transpose()?, self.body().extra().frame);
        self.change_form(frame, |kind| kind.frames.hitbox = hitbox)
    }

    fn change_form(&mut self, frame: usize, change: impl FnOnce(&mut Kind)) -> Result<bool> {
        let (before, pose) = (self.body().kind.clone(), self.pose());
        let mut kind = Kind::clone(&before);
        change(&mut kind);
        kind.check()?;
        if kind == *before {
            return Ok(true);
        }
        // The indexes do not depend on the frames, so the kinds can simply be swapped.
        self.body().kind = self.world.state.movers.share(kind);
        self.body().forget_summary();
        let State { scenery, movers, gravity, .. } = &mut self.world.state;
        let has_changed = reshape::change(scenery, movers, *gravity, self.slot, frame, pose);
        if !matches!(has_changed, Ok(true)) {
            self.body().kind = before;
        }
        has_changed
    }

    /// Has it walk right at this speed, or left if that is negative, until told otherwise. It gets
    /// there at once unless the ground has a [`friction`](crate::Material::friction).
    pub fn set_walking_speed(&mut self, speed: f32) -> Result<()> {
        limits::check_range("a walking speed", speed, -limits::SPEED, limits::SPEED)?;
        if self.body().extra_mut().controls.walking.replace(speed) != Some(speed) {
            self.world.state.movers.wake(self.slot);
        }
        Ok(())
    }

    /// Has a walker jump, and says whether it could: it must be on ground that is not too steep, or have only just left it.
    pub fn jump(&mut self) -> bool {
        self.world.jump(self.slot)
    }
}
