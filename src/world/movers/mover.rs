//! Describing a mover before it is spawned.

use super::form::{Frames, Hitbox, Look};
use super::kind::{Kind, Walk};
use crate::base::{Point, Result, Side, Vec2, limits};
use crate::color::Color;
use crate::shape::{Pose, Shape, Silhouette, Sprite};
use crate::world::response::{Group, Response, Target};

/// The description of a mover, for [`World::spawn`](crate::World::spawn), which checks it.
///
/// ```
/// use pixelprobe::{Circle, Color, Mover, Response, Target};
///
/// let ball = Mover::new(Circle::new((50, 50), 4.0))
///     .color(Color::RED)
///     .velocity((1.5, -2.0))
///     .on(Target::Scenery, Response::Bounce)
///     .on(Target::Edge, Response::Vanish);
/// # pixelprobe::World::new((99, 99))?.spawn(ball)?;
/// # Ok::<(), pixelprobe::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "a mover does nothing until it is spawned"]
pub struct Mover {
    shape: Option<Shape>,
    hitbox: Option<Shape>,
    responses: Vec<(Target, Response)>,
    kind: Kind,
    position: Option<Point>,
    pub(in crate::world) velocity: Vec2,
    pub(in crate::world) mass: Option<f32>,
    pub(in crate::world) color: Color,
    pub(in crate::world) pose: Pose,
    pub(in crate::world) visible: bool,
}

impl std::fmt::Debug for Mover {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = f.debug_struct("Mover");
        fields.field("name", &self.kind.name).field("shape", &self.shape).field("position", &self.position);
        fields.field("velocity", &self.velocity).field("responses", &self.responses).finish_non_exhaustive()
    }
}

impl Mover {
    /// A white mover of this shape, where the shape is.
    pub fn new(shape: impl Into<Shape>) -> Self {
        Self { shape: Some(shape.into()), ..Self::animated([], 1) }
    }

    /// A mover that shows a picture and collides as its silhouette.
    pub fn sprite(sprite: &Sprite) -> Self {
        Self::animated([sprite.clone()], 1)
    }

    /// A mover that shows these pictures in turn, each for so many ticks. A walker's run only while
    /// it walks. The silhouette follows; a frame for which there is no room waits until there is.
    pub fn animated(frames: impl IntoIterator<Item = Sprite>, ticks_per_frame: u32) -> Self {
        let looks = frames.into_iter().map(|sprite| Look::Picture(sprite, Point::ZERO)).collect();
        let kind = Kind::new(Frames { looks, ticks_per_frame, hitbox: None });
        Self {
            shape: None,
            hitbox: None,
            responses: Vec::new(),
            kind,
            position: None,
            velocity: Vec2::ZERO,
            mass: None,
            color: Color::WHITE,
            pose: Pose::UPRIGHT,
            visible: true,
        }
    }

    fn with(mut self, change: impl FnOnce(&mut Kind)) -> Self {
        change(&mut self.kind);
        self
    }

    /// Puts the top left of its box here.
    pub fn at(self, position: impl Into<Point>) -> Self {
        Self { position: Some(position.into()), ..self }
    }

    /// Its name in readouts, which no other mover or material may have. Without one it has a number.
    pub fn name(self, name: impl Into<String>) -> Self {
        self.with(|kind| kind.name = Some(name.into()))
    }

    /// The colour that fills its shape.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Its velocity, in pixels a tick.
    pub fn velocity(self, velocity: impl Into<Vec2>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// A gravity of its own, in place of the world's.
    pub fn gravity(self, gravity: impl Into<Vec2>) -> Self {
        self.with(|kind| kind.gravity = Some(gravity.into()))
    }

    /// Its mass. The default is its number of pixels.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// The share of its speed that a bounce keeps. The default is 1; of two movers', the lower counts.
    pub fn restitution(self, restitution: f32) -> Self {
        self.with(|kind| kind.restitution = restitution)
    }

    /// Its [friction](crate::Material::friction), from 0 to 1. Of its own and that of what it touches, the higher counts.
    pub fn friction(self, friction: f32) -> Self {
        self.with(|kind| kind.friction = Some(friction))
    }

    /// Its response to a material, a group or the edge. The default is [`Response::Slide`].
    pub fn on(mut self, target: impl Into<Target>, response: Response) -> Self {
        self.responses.push((target.into(), response));
        self
    }

    /// The group by which other movers choose their response to it.
    pub fn group(self, group: Group) -> Self {
        self.with(|kind| kind.group = Some(group))
    }

    /// Collides as this shape, measured from the top left of its box, whatever it looks like.
    pub fn hitbox(self, shape: impl Into<Shape>) -> Self {
        Self { hitbox: Some(shape.into()), ..self }
    }

    /// How it is flipped, scaled and turned. Its position stays the top left of the unposed box.
    pub fn pose(self, pose: Pose) -> Self {
        Self { pose, ..self }
    }

    /// With its velocity flipped and turned as something in this pose is, which so shoots the way that it faces.
    pub(crate) fn launched_as(self, pose: Pose) -> Self {
        let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
        let velocity = Vec2::new(self.velocity.x * sign(pose.flip_x), self.velocity.y * sign(pose.flip_y));
        Self { velocity: limits::limited(velocity.rotated(pose.degrees)), ..self }
    }

    /// Flips it while it goes left.
    pub fn faces_travel(self) -> Self {
        self.with(|kind| kind.faces_travel = true)
    }

    /// Makes it a walker, which follows the ground up and down, and rebounds from it only where the
    /// material has a [`bounce`](crate::Material::bounce).
    pub fn walk(self, walk: Walk) -> Self {
        self.with(|kind| kind.walk = Some(walk))
    }

    /// Lets [`World::steer`](crate::World::steer) move it, at this speed.
    pub fn player(self, speed: f32) -> Self {
        self.with(|kind| kind.player = Some(speed))
    }

    /// Makes it a platform, which carries what stands on it and pushes what is in its way. It
    /// ignores the world's gravity, and no mover can deflect it.
    pub fn platform(self) -> Self {
        self.with(|kind| kind.platform = true)
    }

    /// It blocks only movers that step this way. A lift that can be jumped through blocks [`Side::Down`].
    pub fn one_way(self, blocks: Side) -> Self {
        self.with(|kind| kind.one_way = Some(blocks))
    }

    /// Sends it to each of these positions in turn, and round again, at this speed. It ignores the
    /// world's gravity unless it walks. One that falls goes only left and right, to each position's column.
    pub fn route(self, waypoints: impl IntoIterator<Item: Into<Point>>, speed: f32) -> Self {
        self.with(|kind| kind.route = Some((waypoints.into_iter().map(Into::into).collect(), speed)))
    }

    /// Paints the pixels that it leaves. If that is a material's colour the trail is solid, though
    /// the piece that the mover still touches never blocks it.
    pub fn trail(self, color: Color) -> Self {
        self.with(|kind| kind.trail = Some(color))
    }

    /// Keeps every strip that it reads, in [`World::strips`](crate::World::strips).
    pub fn watch(self) -> Self {
        self.with(|kind| kind.watch = true)
    }

    /// It is not drawn, but still collides.
    pub fn invisible(self) -> Self {
        Self { visible: false, ..self }
    }

    /// Checks it, and gives what movers like it can share, and its position.
    pub(in crate::world) fn resolve(&self) -> Result<(Kind, Point)> {
        let (mut kind, mut position) = (self.kind.clone(), Point::ZERO);
        if let Some(shape) = &self.shape {
            let silhouette = Silhouette::new(shape.clone())?;
            position = silhouette.position;
            kind.frames.looks = vec![Look::Fill(silhouette.at(Point::ZERO))];
        }
        if let Some(hitbox) = &self.hitbox {
            kind.frames.hitbox = Some(Hitbox::new(hitbox.clone())?);
        }
        for &(target, response) in &self.responses {
            target.check(response)?;
            kind.responses.set(target, response);
        }
        let position = self.position.unwrap_or(position);
        limits::check_position(position)?;
        limits::check_speed("velocity", self.velocity)?;
        self.mass.map(check_mass).transpose()?;
        kind.check()?;
        Ok((kind, position))
    }
}

pub(in crate::world) fn check_mass(mass: f32) -> Result<()> {
    limits::check_range("mass", mass, 1e-6, 1e12)
}
