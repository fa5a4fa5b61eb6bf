//! Finding obstacles by reading pixels: strips, sweeps, overlaps and rays. Nothing here writes.

mod canvas;
mod normal;
mod path;
mod ray;
mod straight;
mod strip;
mod sweep;

pub use canvas::{Obstacle, Overlap, Probe};
pub(crate) use normal::{PATCH, Solid, estimate_normal, ray_normal};
pub(crate) use path::Path;
pub use ray::{Ray, RayHit};
pub(crate) use straight::{Ahead, Run};
pub use strip::Strip;
pub use sweep::{Hit, Sweep};
pub(crate) use sweep::{Seen, Terrain, first_beyond, sweep};
