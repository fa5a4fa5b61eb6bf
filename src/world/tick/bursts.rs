//! Movers that are put on one spot, as in an explosion, pass through each other until they are clear.
//!
//! Otherwise each would be blocked by every other that is a pixel ahead of it. They would jam, at a cost for each pair.

use crate::world::movers::Movers;
use crate::world::movers::body::Body;

/// On how many others a mover must be put to join a burst. A few that overlap by chance still block the rest.
const FEWEST_UNDER: usize = 8;

#[inline]
pub(super) fn run(movers: &mut Movers) {
    if !movers.unsettled.is_empty() {
        admit(movers);
    }
    // None can have got clear while all were asleep.
    if movers.burst.meets(&movers.awake) {
        let leavers: Vec<usize> = movers.burst.iter().filter(|&slot| is_clear(movers, &movers.bodies[slot])).collect();
        leavers.into_iter().for_each(|slot| movers.set_in_burst(slot, false));
    }
}

fn admit(movers: &mut Movers) {
    let put = movers.unsettled.iter().map(|&slot| slot as usize);
    let joiners: Vec<usize> = put.filter(|&slot| is_on_a_heap(movers, &movers.bodies[slot])).collect();
    joiners.iter().for_each(|&slot| movers.set_in_burst(slot, true));
    // Without those that came before it, a mover from an emitter would be alone in its burst.
    for slot in joiners {
        let body = &movers.bodies[slot];
        let follows = |other: &Body| {
            !other.kind.is_in_burst && other.stencil().area <= body.stencil().area && would_jam(body, other)
        };
        let under: Vec<usize> =
            movers.under(body.placed(), Some(body), follows).iter().map(|other| other.id.slot()).collect();
        under.into_iter().for_each(|slot| movers.set_in_burst(slot, true));
    }
}

/// Smaller movers do not count, so a crate with debris in it stays as solid as any other.
fn is_on_a_heap(movers: &Movers, body: &Body) -> bool {
    let counts = |other: &Body| other.stencil().area >= body.stencil().area && would_jam(body, other);
    body.is_present() && !body.kind.is_in_burst && movers.overlaps_at_least(FEWEST_UNDER, body, Some(body), counts)
}

fn would_jam(body: &Body, other: &Body) -> bool {
    body.kind.may_burst_with(&other.kind) && !body.kind.is_mutually_ignored(&other.kind)
}

fn is_clear(movers: &Movers, body: &Body) -> bool {
    !(body.is_present() && movers.overlaps_at_least(1, body, None, |other| other.kind.is_in_burst))
}
