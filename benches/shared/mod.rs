//! What `cargo bench` and the peers' package have in common: the stopwatch and the seeded work.

#![allow(dead_code, reason = "each benchmark uses only some of it")]

pub mod drawing;
pub mod race;
pub mod worlds;
