//! The canvas, and drawing on it.
//!
//! Every draw, alone or in a batch, becomes commands sorted into bands of 32 full-width rows. A band
//! is painted while it is in cache, by one thread, and that is the only place where pixels change.

mod band;
mod batch;
mod canvas;
mod classify;
mod command;
mod damage;
mod frame_view;
mod ink;
mod occlusion;
#[cfg(feature = "pictures")]
mod pictures;
mod queue;
mod range_test;
mod repeats;
mod sieve;
mod snap;
mod stamps;
mod storage;

pub use batch::{Batch, Paint};
pub use canvas::Canvas;
pub(crate) use damage::Damage;
pub(crate) use frame_view::Source;
pub use frame_view::{ChannelOrder, FrameView};
pub(crate) use sieve::Sieve;
pub use snap::Grain;
