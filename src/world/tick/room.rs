//! Looking for a place where a mover fits, without taking it through a wall.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use crate::base::{Point, Side};
use crate::probe::Seen;
use crate::shape::Placed;
use crate::world::movers::Movers;
use crate::world::movers::body::Body;
use crate::world::rules;
use crate::world::scenery::Scenery;
use crate::world::thing::MaterialId;

/// How far a search goes: in every direction, and in a straight line.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub around: i32,
    pub straight: i32,
}

/// The world as it is for one mover that needs room.
#[derive(Clone, Copy)]
pub(super) struct Room<'a> {
    pub scenery: &'a Scenery,
    pub movers: &'a Movers,
    pub body: &'a Body,
}

impl Room<'_> {
    /// Whether `area` holds nothing that blocks the mover, of the scenery only the pixels that `matter`. The movers
    /// that it overlaps or would push, and the edges that it is over, do not count.
    pub fn is_open(self, area: Placed, matter: impl Fn(Seen<MaterialId>) -> bool) -> bool {
        let Self { scenery, movers, body } = self;
        let frame = scenery.bounds().union(body.pixel_bounds());
        let is_over = |side| rules::to_edge(body, side).blocks() && area.bounds().sticks_out(frame, side);
        let is_in_the_way = |other: &Body| {
            rules::excludes_mover(body, other)
                && rules::deflects(other, body)
                && !movers.meet(body.placed(), other.placed())
        };
        let is_wall = |seen| !rules::is_fresh_trail(body, seen) && matter(seen);
        !Side::ALL.into_iter().any(is_over)
            && !scenery.any_under(area, |id| rules::excludes(scenery, body, id), is_wall)
            && movers.under(area, Some(body), is_in_the_way).is_empty()
    }

    pub fn may_step(self, at: Point, side: Side) -> bool {
        self.is_open(self.body.strip(at, side), |_| true)
    }
}

/// The place nearest to `start`, among those that steps can reach, that `fits`. Of equals, the highest wins.
pub(super) fn nearest(
    start: Point,
    reach: Reach,
    may_step: impl Fn(Point, Side) -> bool,
    fits: impl Fn(Point) -> bool,
) -> Option<Point> {
    if fits(start) {
        return Some(start);
    }
    let (mut queue, mut queued) = (BinaryHeap::from([Reverse((0, 0, 0))]), HashSet::from([Point::ZERO]));
    while let Some(Reverse((_, y, x))) = queue.pop() {
        let offset = Point::new(x, y);
        if fits(start + offset) {
            return Some(start + offset);
        }
        for side in Side::ALL {
            let next = offset + side.step();
            let limit = if next.x == 0 || next.y == 0 { reach.straight } else { reach.around };
            if next.length_squared() <= i64::from(limit).pow(2)
                && !queued.contains(&next)
                && may_step(start + offset, side)
            {
                queued.insert(next);
                queue.push(Reverse((next.length_squared(), next.y, next.x)));
            }
        }
    }
    None
}
