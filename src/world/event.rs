//! What a tick reports.

use crate::base::{Point, Vec2};
use crate::color::Color;
use crate::world::thing::{MoverId, Thing};

/// Something that happened to `mover`. When two movers meet, each has an event of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the variants explain their fields")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Event {
    /// A contact began: pixel `at`, of `color`, belongs to `with`. The unit `normal` points from
    /// `with` towards the mover. Resting against something does not repeat this.
    Hit { mover: MoverId, with: Thing, at: Point, color: Color, normal: Vec2 },
    /// It began to overlap something that it passes through.
    Enter { mover: MoverId, with: Thing },
    /// It no longer overlaps what it entered.
    Leave { mover: MoverId, with: Thing },
    /// It was inside `with`, and was moved `from` there `to` the nearest open place.
    Freed { mover: MoverId, with: Thing, from: Point, to: Point },
    /// It is inside `with` and cannot be freed, or the platform `with` is pressing it against something.
    Crushed { mover: MoverId, with: Thing },
    /// It collected a patch of a material, or another mover, and has now collected `total` things.
    Collect { mover: MoverId, with: Thing, total: u32 },
    /// It was absorbed by the mover `with`, and is gone.
    Merge { mover: MoverId, with: Thing },
    /// It is gone.
    Vanish { mover: MoverId },
    /// It is back where it was spawned.
    Respawn { mover: MoverId },
    /// It reached a goal.
    Finish { mover: MoverId },
}

impl Event {
    /// The mover that it happened to.
    pub fn mover(&self) -> MoverId {
        self.parts().1
    }

    /// The other party, if there was one.
    pub fn with(&self) -> Option<Thing> {
        self.parts().2
    }

    /// The variant's name in lower case, as readouts print it.
    pub fn name(&self) -> &'static str {
        self.parts().0
    }

    fn parts(&self) -> (&'static str, MoverId, Option<Thing>) {
        match *self {
            Self::Hit { mover, with, .. } => ("hit", mover, Some(with)),
            Self::Enter { mover, with } => ("enter", mover, Some(with)),
            Self::Leave { mover, with } => ("leave", mover, Some(with)),
            Self::Freed { mover, with, .. } => ("freed", mover, Some(with)),
            Self::Crushed { mover, with } => ("crushed", mover, Some(with)),
            Self::Collect { mover, with, .. } => ("collect", mover, Some(with)),
            Self::Merge { mover, with } => ("merge", mover, Some(with)),
            Self::Vanish { mover } => ("vanish", mover, None),
            Self::Respawn { mover } => ("respawn", mover, None),
            Self::Finish { mover } => ("finish", mover, None),
        }
    }
}
