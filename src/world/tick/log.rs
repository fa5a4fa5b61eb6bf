//! What movers write down as they move.

use super::step::NormalCache;
use crate::base::{Point, Rect, Side, Vec2};
use crate::color::Color;
use crate::probe::Strip;
use crate::world::event::Event;
use crate::world::movers::Movers;
use crate::world::response::Response;
use crate::world::thing::{MoverId, Thing};

#[derive(Default)]
pub(in crate::world) struct Log {
    pub entries: Vec<Entry>,
    pub strips: Vec<(MoverId, Strip)>,
    /// The slots of movers whose contacts and overlaps may have ended. With each that has moved, where it was.
    pub to_review: Vec<(u32, Option<Rect>)>,
    /// The steps of the mover that is leaving a trail: where from, and which way.
    pub footprints: Vec<(Point, Side)>,
    pub normals: NormalCache,
}

#[derive(Clone, Copy)]
pub(in crate::world) enum Entry {
    Touched(Touch),
    /// A mover began to overlap a thing.
    Entered(Meeting),
    /// A mover met a material that it collects, on a step `from` a place.
    Collected {
        meeting: Meeting,
        from: Point,
    },
    Left {
        mover: MoverId,
        with: Thing,
    },
    Crushed {
        mover: MoverId,
        by: Thing,
    },
    Event(Event),
}

/// A thing in a mover's strip. Each pair has the mover's own value first, and then the thing's.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::world) struct Meeting {
    pub mover: MoverId,
    pub with: Thing,
    pub side: Side,
    /// The thing's first pixel in the strip.
    pub at: Point,
    pub colors: [Color; 2],
    pub responses: [Response; 2],
}

/// A blocked step, whose effect on velocities has been dealt with.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::world) struct Touch {
    pub meeting: Meeting,
    /// The normal of the surface, and the one that the mover responded to. A walker takes all ground as level.
    pub surface: Vec2,
    pub normal: Vec2,
    /// Whether this is a hit, unless the two were in contact already.
    pub is_hit: bool,
    /// Whether they are in contact afterwards.
    pub stays: bool,
    /// For a walker that has found footing, the friction of the ground.
    pub grip: Option<f32>,
}

impl Entry {
    /// The two movers, if one has blocked another.
    #[inline(always)]
    pub fn movers(&self) -> Option<[MoverId; 2]> {
        if let Self::Touched(Touch { meeting, .. }) = self {
            Some([meeting.mover, meeting.with.mover()?])
        } else {
            None
        }
    }
}

impl Touch {
    pub fn is_between_present(&self, movers: &Movers) -> bool {
        let Meeting { mover, with, .. } = self.meeting;
        with.mover().into_iter().chain([mover]).all(|id| movers.get(id).is_some_and(|body| body.is_present()))
    }
}

impl Meeting {
    /// The same meeting as the other mover has it, if the thing is a mover.
    #[inline]
    pub fn reversed(self) -> Option<Self> {
        Some(Self {
            mover: self.with.mover()?,
            with: self.mover.into(),
            side: self.side.opposite(),
            at: self.at - self.side.step(),
            colors: [self.colors[1], self.colors[0]],
            responses: [self.responses[1], self.responses[0]],
        })
    }

    #[inline]
    pub fn hit(self, normal: Vec2) -> Event {
        // Adding zero turns -0 into 0, which readouts would print.
        Event::Hit {
            mover: self.mover,
            with: self.with,
            at: self.at,
            color: self.colors[1],
            normal: normal + Vec2::ZERO,
        }
    }
}
