//! Reading one mover.

use std::fmt;

use super::World;
use crate::base::simd::with_simd;
use crate::base::{Error, Point, Rect, Result, Side, Vec2};
use crate::color::Color;
use crate::probe::Strip;
use crate::shape::{Pose, Silhouette};
use crate::world::movers::body::Body;
use crate::world::movers::kind::Walk;
use crate::world::response::{Group, Response};
use crate::world::rules;
use crate::world::thing::{MoverId, Thing};
use crate::world::tick::step::{Stage, StripReader};

impl World {
    /// A mover, to read.
    pub fn mover(&self, id: MoverId) -> Result<MoverRef<'_>> {
        self.state.movers.get(id).map(|body| MoverRef { world: self, body }).ok_or(Error::NoSuchMover)
    }

    /// Every mover, disabled ones too, by id.
    pub fn movers(&self) -> impl Iterator<Item = MoverRef<'_>> {
        self.state.movers.iter().map(|body| MoverRef { world: self, body })
    }

    /// The movers that [`steer`](Self::steer) moves.
    pub fn players(&self) -> impl Iterator<Item = MoverRef<'_>> {
        self.state.movers.players.iter().filter_map(|&id| self.mover(id).ok())
    }

    pub(super) fn stage(&self) -> Stage<'_> {
        Stage { scenery: &self.state.scenery, bodies: &self.state.movers.bodies, gravity: self.state.gravity }
    }

    /// What readouts call a thing: a material's name, a mover's name, or `edge`. A mover that has
    /// gone keeps its name for as long as events speak of it.
    pub fn name(&self, thing: impl Into<Thing>) -> impl fmt::Display {
        Name { world: self, thing: thing.into() }
    }

    /// A mover's name without any number, and its group. One that has gone keeps them as it does its name.
    pub(crate) fn name_and_group(&self, id: MoverId) -> (Option<&str>, Option<Group>) {
        let body = self.state.movers.bodies.get(id.slot()).filter(|body| body.id == id);
        body.map_or((None, None), |body| (body.kind.name.as_deref(), body.kind.group))
    }

    pub(crate) fn mover_count(&self) -> usize {
        self.state.movers.count()
    }

    /// Numbers that change whenever the scenery does, or a mover comes or goes.
    pub(crate) fn revision(&self) -> [u64; 3] {
        [self.state.scenery.revision(self.bounds()), self.state.movers.spawned.into(), self.mover_count() as u64]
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
            Thing::Material(id) => f.write_str(
                self.world.state.scenery.materials.get(id.index()).map_or("scenery", |material| &material.name),
            ),
            Thing::Mover(id) => {
                let kind =
                    self.world.state.movers.bodies.get(id.slot()).filter(|body| body.id == id).map(|body| &body.kind);
                match kind.and_then(|kind| Some((kind.name.as_deref()?, kind.numbered))) {
                    Some((name, false)) => f.write_str(name),
                    named => write!(f, "{}.{}", named.map_or("mover", |(name, _)| name), id.number),
                }
            }
        }
    }
}

/// A mover as it stands, from [`World::mover`].
#[derive(Clone, Copy)]
pub struct MoverRef<'a> {
    pub(super) world: &'a World,
    pub(super) body: &'a Body,
}

/// The calls that read a mover, for each type that has a `read` to give a [`MoverRef`].
macro_rules! readers {
    () => {
        /// Its id.
        pub fn id(&self) -> MoverId {
            self.read().body.id
        }

        /// The top left of its box: for a sprite, of its picture before any pose.
        pub fn position(&self) -> Point {
            self.read().body.position.get()
        }

        /// Its box, before any pose.
        pub fn bounds(&self) -> Rect {
            Rect::new(self.position(), self.read().body.stencil().size)
        }

        /// The pixels that collide, where they are.
        pub fn silhouette(&self) -> Silhouette {
            Silhouette { stencil: self.read().body.form.stencil.clone(), position: self.position() }
        }

        /// Its velocity, in pixels a tick.
        pub fn velocity(&self) -> Vec2 {
            self.read().body.velocity.get()
        }

        /// The gravity that acts on it: its own, or else the world's.
        pub fn gravity(&self) -> Vec2 {
            self.read().body.gravity(self.read().world.gravity())
        }

        /// Its mass.
        pub fn mass(&self) -> f32 {
            self.read().body.mass
        }

        /// The share of its speed that a bounce keeps.
        pub fn restitution(&self) -> f32 {
            self.read().body.kind.restitution
        }

        /// Its own friction, if it has one.
        pub fn friction(&self) -> Option<f32> {
            self.read().body.kind.friction
        }

        /// How it walks, if it does.
        pub fn walk(&self) -> Option<Walk> {
            self.read().body.kind.walk
        }

        /// The colour that fills its shape.
        pub fn color(&self) -> Color {
            self.read().body.color
        }

        /// Its pose.
        pub fn pose(&self) -> Pose {
            self.read().body.extra().pose
        }

        /// Its group.
        pub fn group(&self) -> Option<Group> {
            self.read().body.kind.group
        }

        /// Whether it moves, collides and is drawn.
        pub fn is_enabled(&self) -> bool {
            self.read().body.is_present()
        }

        /// Whether it is drawn while it is enabled.
        pub fn is_visible(&self) -> bool {
            self.read().body.visible
        }

        /// How many things it has collected.
        pub fn collected(&self) -> u32 {
            self.read().body.extra().collected
        }

        /// Whether it has met something to which its response is [`Response::Finish`].
        pub fn has_finished(&self) -> bool {
            self.read().body.extra().finished
        }

        /// What it would do on stepping into a thing on `side`. That is [`Response::Ignore`] for a one-way thing from behind.
        pub fn response(&self, thing: Thing, side: Side) -> Response {
            self.read().response_to(thing, side)
        }

        /// Everything that blocks a step to `side`.
        pub fn blockers(&self, side: Side) -> Vec<Thing> {
            self.read().find_blockers(side)
        }

        /// Everything that it stands on: what blocks a step the way that it falls, or down if it has no gravity.
        pub fn ground(&self) -> Vec<Thing> {
            self.blockers(Side::nearest_to(self.gravity()))
        }

        /// The strip that it would read on `side`: the scenery, with other movers laid over it.
        pub fn strip(&self, side: Side) -> Strip {
            self.read().read_strip(side)
        }
    };
}
pub(super) use readers;

impl MoverRef<'_> {
    readers!();

    #[inline(always)]
    fn read(&self) -> Self {
        *self
    }

    pub(super) fn response_to(self, thing: Thing, side: Side) -> Response {
        rules::response(&self.world.state.scenery, &self.world.state.movers.bodies, self.body, thing, side)
    }

    pub(super) fn find_blockers(self, side: Side) -> Vec<Thing> {
        let (Self { world, body }, from) = (self, self.origin(side));
        let found = with_simd!(world.state.scenery.canvas.instructions, simd => {
            StripReader::new(simd, &world.stage(), world.state.movers.grid.lookup(), body).read(from, side)
        });
        found.iter().filter(|found| body.is_present() && found.response.blocks()).map(|found| found.with).collect()
    }

    pub(super) fn read_strip(self, side: Side) -> Strip {
        let (Self { world, body }, from) = (self, self.origin(side));
        with_simd!(world.state.scenery.canvas.instructions, simd => {
            StripReader::new(simd, &world.stage(), world.state.movers.grid.lookup(), body).readout(from, side)
        })
    }

    fn origin(self, side: Side) -> Point {
        self.body.step_origin(self.position(), side, self.world.bounds())
    }

    /// The wall that it is in, or else the blocking edge that it is over, and a pixel of that.
    #[cfg(feature = "scenes")]
    pub(crate) fn buried_in(&self) -> Option<(Thing, Point)> {
        let (bounds, frame) = (self.body.pixel_bounds(), self.world.bounds());
        let over_edge = Side::ALL
            .into_iter()
            .any(|side| bounds.sticks_out(frame, side) && self.response(Thing::Edge, side).blocks());
        let wall = crate::world::tick::unbury::wall_around(&self.world.state.scenery, self.body)
            .map(|seen| (seen.with.into(), seen.at));
        wall.or(over_edge.then_some((Thing::Edge, self.position())))
    }

    /// The sides on which it is going or touching something.
    #[cfg(feature = "app")]
    pub(crate) fn leading_sides(&self) -> Vec<Side> {
        let touches = |side| self.body.extra().contacts.iter().any(|contact| contact.side == side);
        Side::ALL.into_iter().filter(|&side| self.velocity().towards(side) > 0.0 || touches(side)).collect()
    }

    pub(crate) fn crush_response(&self) -> Response {
        rules::to_crush(self.body)
    }

    pub(crate) fn has_trail(&self) -> bool {
        self.body.kind.trail.is_some()
    }

    #[cfg(feature = "app")]
    pub(crate) fn is_watched(&self) -> bool {
        self.body.kind.watch
    }
}

impl fmt::Debug for MoverRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} at {}", self.world.name(self.id()), self.position())
    }
}
