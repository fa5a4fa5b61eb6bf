//! `pixelprobe._core`. It converts arguments and results, and leaves all else to the library.

#![deny(unsafe_code)]

mod arrays;
#[path = "../../src/builtin/mod.rs"]
mod builtin;
mod convert;
mod event;
mod frame;
mod hits;
mod mover;
mod picture;
mod probe;
#[path = "../../src/program.rs"]
mod program;
mod scan;
mod surface;
mod threads;
mod window;
mod world;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    #[pymodule_export]
    use crate::{
        convert::Error,
        event::Event,
        hits::{Hit, Sweep, Sweeps},
        mover::Mover,
        probe::{Body, Probe, Slider},
        scan::Map,
        window::{Tick, play, run_program},
        world::World,
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "Python has its own name for it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
