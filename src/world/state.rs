//! All that a world is between two ticks. A checkpoint, a save and a fingerprint each cover this type.

use super::looks::Looks;
use super::movers::Movers;
use super::scenery::Scenery;
use super::tick::Touch;
use crate::base::Vec2;
use crate::raster::Canvas;

#[derive(Clone)]
pub(super) struct State {
    pub scenery: Scenery,
    pub movers: Movers,
    pub looks: Looks,
    pub gravity: Vec2,
    pub ticks: u64,
    /// What turning platforms have struck since the last tick, which the next one reports.
    pub strikes: Vec<Touch>,
}

impl State {
    pub fn new(level: Canvas<'static>) -> Self {
        Self {
            movers: Movers::new(level.bounds(), level.instructions),
            scenery: Scenery::new(level),
            looks: Looks::default(),
            gravity: Vec2::ZERO,
            ticks: 0,
            strikes: Vec::new(),
        }
    }
}
