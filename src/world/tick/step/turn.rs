//! What a mover remembers during its turn.

use super::{STRIPE_REACH, slide};
use crate::base::geometry::Sides;
use crate::base::{Point, Side};
use crate::probe::travel::Travel;
use crate::world::movers::body::Body;

/// How far a mover has got with its turn. This outlasts a pause.
#[derive(Clone, Copy, Default)]
pub(in crate::world::tick) struct Turn {
    pub slot: u32,
    /// Where it was and how it was going as the turn began, once it has.
    pub(super) start: Option<(Point, Travel)>,
    /// The side on which it is sliding along something. That strip is read again after each step, so that neither
    /// a gap nor a patch of lava is skipped at any speed.
    pub(super) leaning: Option<Side>,
    /// The last surface that it met.
    pub(super) surface: Option<slide::Surface>,
    pub(super) energy: slide::Energy,
    pub(super) braced: Sides,
    pub(super) has_met_a_slant: bool,
    /// How many steps have been blocked.
    pub(super) blocks: u32,
    pub(super) pixel: AtPixel,
    /// A step that it has made together with what it pushes, and has yet to take note of.
    pub(super) pushed: Option<Side>,
}

/// What a mover has learnt since its last step.
#[derive(Clone, Copy, Default)]
pub(super) struct AtPixel {
    pub blocked: Sides,
    /// The sides on which it has bounced off something level that does not give way.
    pub walls: Sides,
    /// The sides on which a step is still due, but must wait until it has moved along the other axis.
    pub postponed: Sides,
    pub cannot_push: Sides,
    pub will_not_wait: bool,
}

impl Turn {
    #[inline(always)]
    pub fn new(slot: u32) -> Self {
        Self { slot, ..Self::default() }
    }

    /// The turn of a mover that is about to be pushed or carried. It may have moved in this tick already.
    pub fn forced(body: &Body) -> Self {
        Self { start: Some((body.position.get(), body.travel())), ..Self::new(body.id.slot) }
    }

    /// Whether a turn that has paused `at` a place is only `steps` from its end, as one that has not begun is.
    pub fn is_only_steps(&self, at: Point, steps: Point) -> bool {
        self.surface.is_none() && self.stays_in_stripe(at, steps)
    }

    #[inline(always)]
    pub(super) fn stays_in_stripe(&self, at: Point, steps: Point) -> bool {
        let height = self.start.map_or(0, |(start, _)| at.y - start.y);
        height.abs().max((height + steps.y).abs()) <= STRIPE_REACH
    }

    pub fn stop_waiting(&mut self) {
        self.pixel.will_not_wait = true;
    }

    pub fn pushed(&mut self, side: Side, has_moved: bool) {
        if has_moved { self.pushed = Some(side) } else { self.pixel.cannot_push.insert(side) }
    }
}
