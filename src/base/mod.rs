//! What every other module builds on: geometry, errors, limits, threads, vectors and files.

#[cfg(any(feature = "pictures", feature = "save"))]
pub(crate) mod draft;
#[cfg(feature = "save")]
pub(crate) mod envelope;
pub(crate) mod error;
#[cfg(feature = "scenes")]
pub(crate) mod files;
pub(crate) mod geometry;
pub mod limits;
pub(crate) mod parallel;
#[cfg(feature = "pictures")]
pub(crate) mod picture;
pub(crate) mod random;
pub(crate) mod rect;
pub(crate) mod rounding;
pub(crate) mod simd;
pub(crate) mod text;

pub use error::{Error, Result};
pub use geometry::{Point, Side, Size, Vec2};
pub use random::Random;
pub use rect::Rect;
pub use simd::InstructionSet;
pub use text::printable;
