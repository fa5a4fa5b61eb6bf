//! Telling when a mover in a pile is getting nowhere. Whole pixels cannot follow every normal, so a few in any large
//! pile would rock on the spot for ever, and keep their neighbours awake.

use crate::base::{Point, Rect, Vec2};

/// A mover that has gone further than this, in pixels, has got somewhere.
const WIDEST: i32 = 12;
/// After so many ticks of rest or of free flight, it starts afresh.
const MEMORY: u64 = 16;

#[derive(Clone, Copy)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Stall {
    /// The positions that it has had from the `first` tick to the `last`.
    range: Rect,
    first: u64,
    last: u64,
}

impl Stall {
    pub const NONE: Self = Self { range: Rect { left: 0, top: 0, right: 0, bottom: 0 }, first: 0, last: 0 };

    /// Counts a tick that it began `at` a place, awake and leaning on something.
    pub fn count(&mut self, at: Point, tick: u64) {
        self.lapse(tick);
        let grown = Self { range: self.range.union(Rect::pixel(at)), last: tick, ..*self };
        let goes_on = !self.range.is_empty() && grown.span() <= WIDEST;
        *self = if goes_on { grown } else { Self { range: Rect::pixel(at), first: tick, last: tick } };
    }

    /// Counts a tick in which it was awake but not leaning so.
    pub fn lapse(&mut self, tick: u64) {
        if tick.wrapping_sub(self.last) > MEMORY {
            *self = Self::NONE;
        }
    }

    fn span(self) -> i32 {
        self.range.width().max(self.range.height()).max(2)
    }

    /// Whether it is `at` one of those positions again, and has had far more time than it would need to roll away.
    pub fn holds(self, at: Point, gravity: Vec2) -> bool {
        let ticks_a_pixel = self.last.wrapping_sub(self.first) as f32 / self.span() as f32;
        self.range.contains(at) && ticks_a_pixel * ticks_a_pixel * gravity.length() > 40.0
    }
}
