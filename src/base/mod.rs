//! What every other module builds on: geometry, errors, limits, threads, vectors and files.

pub(crate) mod draft;
pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod geometry;
pub mod limits;
pub(crate) mod parallel;
pub(crate) mod picture;
pub(crate) mod random;
pub(crate) mod rect;
pub(crate) mod rounding;
pub(crate) mod simd;
pub(crate) mod text;
