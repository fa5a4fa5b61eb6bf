//! What movers write down as they move.

use super::journey::Trip;
use super::sight::Sighting;
use crate::{MoverId, Point, Side, Strip, Thing};

#[derive(Clone, Copy)]
pub(super) enum Contact {
    Blocked(Impact),
    /// It overlaps the thing, or has touched something that it collects.
    Entered(Impact),
    Left {
        slot: u32,
        with: Thing,
    },
    Crushed {
        slot: u32,
        by: Thing,
    },
}

impl Contact {
    /// The slots of the two movers, if one blocked another.
    #[inline]
    pub fn pair(&self) -> Option<[usize; 2]> {
        match *self {
            Self::Blocked(Impact { slot, seen: Sighting { with: Thing::Mover(other), .. }, .. }) => {
                Some([slot as usize, other.slot()])
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Impact {
    pub slot: u32,
    /// Where the mover was.
    pub from: Point,
    pub side: Side,
    pub seen: Sighting,
    /// Whether the two were closing along that side when the tick began.
    pub approaching: bool,
}

#[derive(Default)]
pub(super) struct Log {
    pub contacts: Vec<Contact>,
    pub strips: Vec<(MoverId, Strip)>,
    pub waiting: Vec<Trip>,
    /// Movers that have moved while touching or overlapping something.
    pub to_review: Vec<u32>,
    /// The steps of the mover that is leaving a trail: where from, and which way.
    pub footprints: Vec<(Point, Side)>,
}
