//! Finding obstacles by reading pixels: strips, sweeps, overlaps and rays. Nothing here writes.

mod canvas;
mod lidar;
mod path;
mod progress;
mod ray;
mod slide;
mod straight;
mod strip;
mod surface;
mod sweep;
pub(crate) mod travel;

pub use canvas::{Obstacle, Overlap, Probe};
pub use lidar::{Lidar, Viewpoint};
pub(crate) use path::Path;
pub(crate) use progress::Progress;
pub use ray::{Ray, RayHit};
pub use slide::{Slid, Slider};
pub(crate) use straight::{Ahead, Run};
pub use strip::Strip;
pub(crate) use surface::{REACH, estimate_normal};
pub use sweep::{Hit, Sweep};
pub(crate) use sweep::{Seen, Terrain, first_beyond, sweep};
