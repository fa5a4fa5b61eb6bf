//! Who has met what in this tick. One contact can be seen from both movers, on both axes, and at
//! each step of a push, and must be answered and reported only once.

use crate::base::geometry::Sides;
use crate::world::movers::Body;
use crate::{MoverId, Side, Thing};

/// Each mover's entries are chained, the latest first. A pair of movers is kept under the lower id.
#[derive(Default)]
pub(super) struct Meetings(Vec<Meeting>);

pub(super) struct Meeting {
    slot: usize,
    with: Thing,
    earlier: Option<u32>,
    /// The sides on which a hit has been reported.
    reported: Sides,
    /// Whether anything but a slide has come of it.
    pub responded: bool,
}

impl Meeting {
    /// Whether a hit on this side has yet to be reported. From now on it has been.
    #[inline]
    pub fn is_news(&mut self, side: Side) -> bool {
        let news = !self.reported.contains(side);
        self.reported.insert(side);
        news
    }
}

impl Meetings {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// A body's index is never reset: if it is stale, the entry that it finds is someone else's.
    #[inline]
    fn latest(&self, body: &Body) -> Option<u32> {
        Some(body.last_meeting)
            .filter(|&index| self.0.get(index as usize).is_some_and(|meeting| meeting.slot == body.id.slot()))
    }

    #[inline]
    fn find(&self, body: &Body, with: Thing) -> Option<usize> {
        let chain = std::iter::successors(self.latest(body), |&index| self.0[index as usize].earlier);
        chain.map(|index| index as usize).find(|&index| self.0[index].with == with)
    }

    /// The entry for a meeting, and whether it was there already.
    #[inline(always)]
    pub fn record(&mut self, body: &mut Body, with: Thing) -> (&mut Meeting, bool) {
        let found = self.find(body, with);
        if found.is_none() {
            let earlier = self.latest(body);
            body.last_meeting = self.0.len() as u32;
            self.0.push(Meeting { slot: body.id.slot(), with, earlier, reported: Sides::NONE, responded: false });
        }
        (&mut self.0[found.unwrap_or(body.last_meeting as usize)], found.is_some())
    }

    pub fn has_reported(&self, bodies: &[Body], a: MoverId, b: MoverId) -> bool {
        self.find(&bodies[a.min(b).slot()], a.max(b).into()).is_some_and(|index| self.0[index].reported != Sides::NONE)
    }
}
