//! Scenery, movers, and the tick that moves them.

mod event;
mod input;
mod looks;
mod material;
mod movers;
mod probe;
mod query;
mod response;
mod scenery;
mod terrain;
mod tick;

use std::fmt;

pub use event::{Event, Thing};
pub use input::{Input, Key};
pub use looks::{Backdrop, Camera};
pub use material::{Material, MaterialId};
pub use movers::{Mover, MoverId, MoverMut, MoverRef, Walk};
pub use probe::WorldProbe;
pub use query::Touch;
pub use response::{Group, Response, Target};

use crate::base::limits;
use crate::{Canvas, Color, Rect, Result, Size, Strip, Vec2};

/// Scenery that stays drawable, and movers that find it and each other by reading strips of pixels.
///
/// ```
/// use pixelprobe::{Color, Event, Material, Mover, Point, Rect, Response, Thing, World};
///
/// let mut world = World::new((500, 500))?;
/// let wall = world.add_material(Material::new("wall", Color::YELLOW))?;
/// world.paint(Rect::new((350, 50), (1, 100)), Color::YELLOW);
/// let id = world.spawn(Mover::new(Rect::new((100, 50), (100, 50))).velocity((400, 0)).on(wall, Response::Stop))?;
///
/// world.tick();
/// assert!(matches!(world.events(), [Event::Hit { with, .. }] if *with == Thing::Material(wall)));
/// assert_eq!(world.mover(id)?.position(), Point::new(250, 50));
/// # Ok::<(), pixelprobe::Error>(())
/// ```
///
/// A clone shares the scenery with the original, and copies only the bands that either then changes.
#[derive(Clone)]
pub struct World {
    scenery: scenery::Scenery,
    movers: movers::Movers,
    looks: looks::Looks,
    gravity: Vec2,
    ticks: u64,
    events: Vec<Event>,
    strips: Vec<(MoverId, Strip)>,
    scratch: tick::Scratch,
}

impl World {
    /// A world with nothing in it.
    ///
    /// # Errors
    /// If a side is under 1 or the size is past the [`limits`].
    pub fn new(size: impl Into<Size>) -> Result<Self> {
        Ok(Self::from_canvas(&Canvas::shared_blank(size.into(), Color::TRANSPARENT)?))
    }

    /// A world whose scenery starts as a copy of `level`. It has no materials yet, so nothing in it blocks.
    pub fn from_canvas(level: &Canvas) -> Self {
        Self {
            scenery: scenery::Scenery::new(level.to_shared()),
            movers: movers::Movers::new(level.bounds()),
            looks: looks::Looks::default(),
            gravity: Vec2::ZERO,
            ticks: 0,
            events: Vec::new(),
            strips: Vec::new(),
            scratch: tick::Scratch::default(),
        }
    }

    /// The rectangle of all its pixels.
    #[inline]
    pub fn bounds(&self) -> Rect {
        self.scenery.canvas.bounds()
    }

    /// The framebuffer that movers read. [`paint`](Self::paint) and its relatives draw on it.
    pub fn scenery(&self) -> &Canvas<'static> {
        &self.scenery.canvas
    }

    /// What is added to the velocity, each tick, of every mover without a gravity of its own.
    pub fn gravity(&self) -> Vec2 {
        self.gravity
    }

    /// Sets the [`gravity`](Self::gravity).
    pub fn set_gravity(&mut self, gravity: impl Into<Vec2>) -> Result<()> {
        let gravity = gravity.into();
        limits::check_speed("gravity", gravity)?;
        self.gravity = gravity;
        self.movers.wake_all();
        Ok(())
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// What happened in the last tick, in order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The strips that [watched](Mover::watch) movers read in the last tick, in order.
    pub fn strips(&self) -> &[(MoverId, Strip)] {
        &self.strips
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "World({}, {} movers, tick {})", self.bounds().size(), self.movers.count(), self.ticks)
    }
}
