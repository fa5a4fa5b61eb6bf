//! A CPU rasterizer whose collisions are read from its own framebuffer: what you draw is what you hit.
//!
//! A mover reads the one-pixel strip along its leading edge and looks for obstacle colours. Moves go
//! one pixel at a time, so nothing passes through a wall at any speed, and every result is the same
//! on any CPU and at any number of threads.
//!
//! ```
//! use pixelprobe::{Canvas, Circle, Color, Rect, Silhouette};
//!
//! let mut canvas = Canvas::new((200, 100))?;
//! canvas.draw(Rect::new((150, 0), (1, 100)), Color::YELLOW);
//!
//! let ball = Silhouette::new(Circle::new((20, 50), 10.0))?;
//! let sweep = canvas.probe(Color::YELLOW).sweep(&ball, (10_000, 0));
//! assert_eq!(ball.at(sweep.position).bounds().right, 150);
//! # Ok::<(), pixelprobe::Error>(())
//! ```
//!
//! # Where to start
//!
//! | To | Use |
//! |---|---|
//! | draw and collide in a loop of your own | [`Canvas`], a [`Shape`] or [`Sprite`], its [`Silhouette`], and [`Canvas::probe`] |
//! | collide with a frame that another library draws | [`FrameView`] |
//! | have many things move, bounce and walk | [`World`], [`Material`], [`Mover`], [`Response`] and [`Event`] |
//! | load a scene file, a picture or a robot map | [`Scene`] |
//! | simulate a range finder | [`WorldProbe::scan`] and [`MapFrame`] |
//! | get a window, an inspector, replays and GIFs | [`Game`] and [`App`] |
//! | test a game | [`Run`] and [`assert_snapshot`] |
//!
//! The origin is the top left and y points down. Time is counted in ticks, and velocity in pixels a tick.
//!
//! # Features
//!
//! `window` and `cli` are on by default, and bring in all but the last three. Without any, there are canvases, probes and worlds.
//!
//! | Feature | Adds |
//! |---|---|
//! | `pictures` | reading and writing picture files |
//! | `text` | the `Text` shape |
//! | `color-names` | CSS names such as `"gold"` in `Color::from_str` |
//! | `scenes` | scene files, pictures and robot maps as levels, with those three |
//! | `serde` | `Serialize` and `Deserialize` for the plain data types |
//! | `save` | saving and loading a world |
//! | `app` | running a game: readouts, replays, recording and snapshots, with all of the above |
//! | `window` | the window and its inspector |
//! | `cli` | the run flags, `App::main` and the program |
//! | `sound` | playing sounds in the window; on Linux it needs ALSA's headers |
//! | `gamepad` | gamepads in the window; on Linux it needs udev's headers |
//! | `mint` | conversions to and from the vectors of other maths crates |

#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]
// Without the higher layers, or in a browser, some helpers of the lower ones have no caller.
#![cfg_attr(any(not(feature = "app"), target_family = "wasm"), allow(dead_code))]

#[cfg(feature = "app")]
mod app;
mod base;
mod color;
#[cfg(feature = "scenes")]
mod level;
mod probe;
mod raster;
#[cfg(feature = "scenes")]
mod scene;
mod shape;
#[cfg(feature = "scenes")]
mod sound;
mod world;

#[cfg(all(feature = "app", target_family = "wasm"))]
pub use app::Stage;
#[cfg(feature = "app")]
pub use app::{AnyGame, App, Format, Game, Options, Replay, Run, Tick, assert_snapshot};
pub use base::{Error, InstructionSet, Point, Random, Rect, Result, Side, Size, Vec2, limits, printable};
pub use color::{Color, Palette, Rule};
#[cfg(feature = "pictures")]
pub use image::RgbaImage;
#[cfg(feature = "scenes")]
pub use level::{MapFrame, View};
pub use probe::{Hit, Lidar, Obstacle, Overlap, Probe, Ray, RayHit, Slid, Slider, Strip, Sweep, Viewpoint};
pub use raster::{Batch, Canvas, ChannelOrder, FrameView, Grain, Paint};
#[cfg(feature = "scenes")]
pub use scene::{Finding, Problem, Report, Scene, SceneSource};
#[cfg(feature = "text")]
pub use shape::Text;
pub use shape::{Circle, Ellipse, Line, Polygon, Pose, Shape, Silhouette, Sprite, Triangle};
#[cfg(feature = "scenes")]
pub use sound::{Effect, Sound};
pub use world::{
    Backdrop, Camera, Carved, Event, Group, Input, Key, Material, MaterialId, Mover, MoverId, MoverMut, MoverRef,
    Response, Target, Thing, Touch, Walk, World, WorldProbe,
};

/// The manual's programs are tests too.
#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/command-line.md")]
#[doc = include_str!("../docs/painting.md")]
struct Manual;
