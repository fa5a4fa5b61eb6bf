//! The hits that this tick has reported. A mover that rattles in a gap meets the same thing many times, and is told once.

use crate::base::Vec2;
use crate::world::movers::extra::Contact;
use crate::world::thing::{MoverId, Thing};

#[derive(Default)]
pub(super) struct Reported {
    hits: Vec<Hit>,
    /// For each slot, the latest of its hits. It is never reset: if it is stale, the hit there is another mover's.
    latest: Vec<u32>,
}

struct Hit {
    slot: u32,
    with: Thing,
    normal: Vec2,
    earlier: Option<u32>,
}

impl Reported {
    pub fn clear(&mut self) {
        self.hits.clear();
    }

    /// Whether a hit has yet to be reported. From now on it has been, for both if it is between two movers.
    #[inline(always)]
    pub fn is_news(&mut self, mover: MoverId, with: Thing, normal: Vec2) -> bool {
        let (slot, with, normal) = match with {
            Thing::Mover(other) if other.slot < mover.slot => (other.slot, mover.into(), -normal),
            _ => (mover.slot, with, normal),
        };
        if self.latest.len() <= slot as usize {
            self.latest.resize(slot as usize + 1, 0);
        }
        let latest = &mut self.latest[slot as usize];
        let earlier = Some(*latest).filter(|&index| self.hits.get(index as usize).is_some_and(|hit| hit.slot == slot));
        let mut chain = std::iter::successors(earlier, |&index| self.hits[index as usize].earlier)
            .map(|index| &self.hits[index as usize]);
        if chain.any(|hit| hit.with == with && Contact::are_alike(hit.normal, normal)) {
            return false;
        }
        *latest = self.hits.len() as u32;
        self.hits.push(Hit { slot, with, normal, earlier });
        true
    }
}
