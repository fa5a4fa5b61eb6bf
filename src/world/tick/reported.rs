//! The hits that this tick has reported. A mover that rattles in a gap meets the same thing many times, and is told once.

use std::hint::select_unpredictable;

use crate::base::Vec2;
use crate::world::movers::extra::Contact;
use crate::world::thing::{MoverId, Thing};

#[derive(Default)]
pub(super) struct Reported {
    hits: Vec<Hit>,
    /// For each slot, the latest of its hits.
    latest: Vec<Option<u32>>,
}

struct Hit {
    slot: u32,
    with: Thing,
    normal: Vec2,
    earlier: Option<u32>,
}

impl Reported {
    pub fn clear(&mut self) {
        self.hits.drain(..).for_each(|hit| self.latest[hit.slot as usize] = None);
    }

    /// Whether a hit has yet to be reported. From now on it has been, for both if it is between two movers.
    #[inline(always)]
    pub fn is_news(&mut self, mover: MoverId, with: Thing, normal: Vec2) -> bool {
        let (slot, with, normal) = match with {
            Thing::Mover(other) => {
                let (first, second, sign) =
                    select_unpredictable(other.slot < mover.slot, (other, mover, -1.0), (mover, other, 1.0));
                (first.slot, second.into(), normal * sign)
            }
            _ => (mover.slot, with, normal),
        };
        if self.latest.len() <= slot as usize {
            self.latest.resize(slot as usize + 1, None);
        }
        let latest = &mut self.latest[slot as usize];
        let earlier = *latest;
        let mut chain = std::iter::successors(earlier, |&index| self.hits[index as usize].earlier)
            .map(|index| &self.hits[index as usize]);
        if chain.any(|hit| hit.with == with && Contact::are_alike(hit.normal, normal)) {
            return false;
        }
        *latest = Some(self.hits.len() as u32);
        self.hits.push(Hit { slot, with, normal, earlier });
        true
    }
}
