//! A CPU rasterizer whose collisions are read from its own framebuffer: what you draw is what you hit.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod app;
mod base;
mod color;
mod probe;
mod raster;
mod scene;
mod shape;
mod world;

pub use app::{App, Format, Game, Options, Replay, Run, Tick, assert_snapshot};
pub use base::error::{Error, Result};
pub use base::geometry::{Point, Side, Size, Vec2};
pub use base::limits;
pub use base::random::Random;
pub use base::rect::Rect;
pub use base::simd::InstructionSet;
pub use base::text::printable;
pub use color::{Color, Palette, Rule};
pub use probe::{Hit, Obstacle, Overlap, Probe, Ray, RayHit, Strip, Sweep};
pub use raster::{Batch, Canvas, Grain, Paint};
pub use scene::{Finding, Problem, Report, Scene, SceneSource};
pub use shape::{Circle, Ellipse, Line, Polygon, Pose, Shape, Silhouette, Sprite, Text, Triangle};
pub use world::{
    Backdrop, Camera, Event, Group, Input, Key, Material, MaterialId, Mover, MoverId, MoverMut, MoverRef, Response,
    Target, Thing, Touch, Walk, World, WorldProbe,
};
