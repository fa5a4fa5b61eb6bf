//! Movers that are put on one spot, as in an explosion, pass through each other until they are clear.
//!
//! Otherwise each would be blocked by every other that is a pixel ahead of it. They would jam, at a cost for each pair.

use crate::world::movers::Movers;
use crate::world::movers::body::Body;

/// On how many others a mover must be put to join a burst. A few that overlap by chance still block the rest.
const FEWEST_UNDER: usize = 8;

#[inline]
pub(super) fn run(movers: &mut Movers) {
    for index in 0..movers.unsettled.len() {
        let slot = movers.unsettled[index] as usize;
        if joins(movers, &movers.bodies[slot]) {
            movers.set_in_burst(slot, true);
        }
    }
    // None can have got clear while all were asleep.
    if movers.burst.meets(&movers.awake) {
        let leavers: Vec<usize> = movers.burst.iter().filter(|&slot| is_clear(movers, &movers.bodies[slot])).collect();
        leavers.into_iter().for_each(|slot| movers.set_in_burst(slot, false));
    }
}

/// Smaller movers do not count, so a crate with debris in it stays as solid as any other.
fn joins(movers: &Movers, body: &Body) -> bool {
    let counts = |other: &Body| {
        other.stencil().area >= body.stencil().area
            && body.kind.may_burst_with(&other.kind)
            && !body.kind.is_mutually_ignored(&other.kind)
    };
    body.is_present() && !body.kind.is_in_burst && movers.overlaps_at_least(FEWEST_UNDER, body, Some(body), counts)
}

fn is_clear(movers: &Movers, body: &Body) -> bool {
    !(body.is_present() && movers.overlaps_at_least(1, body, None, |other| other.kind.is_in_burst))
}
