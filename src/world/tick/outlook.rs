//! What lies ahead of a few movers, as far as that does not depend on the other small movers.
//!
//! A core overlaps the work for many movers only if the loop over them is short. So this goes in
//! passes, of which the one that is all arithmetic becomes vector code.

use super::course::Course;
use super::sight::Stage;
use crate::base::simd::Simd;
use crate::shape::{Mask, TILE_ROWS, Window};
use crate::world::movers::{Lookup, Spot};
use crate::{Point, Rect};

type Each<T> = [T; Outlook::MOVERS];

pub(super) struct Outlook {
    pub bounds: Each<Rect>,
    pub travel: Each<Point>,
    /// All that each can cover on its way.
    pub areas: Each<Rect>,
    /// Where to look for the movers in an area, unless it is too large or has the edge or a large mover in it.
    pub spots: Each<Spot>,
    /// Whether there is scenery in an area that has a spot.
    pub has_scenery: Each<bool>,
    windows: Each<Window>,
}

impl Outlook {
    pub const MOVERS: usize = 32;

    #[inline(always)]
    pub fn new() -> Self {
        Self {
            bounds: Each::default(),
            travel: Each::default(),
            areas: Each::default(),
            spots: [Spot::NOWHERE; Self::MOVERS],
            has_scenery: Each::default(),
            windows: Each::default(),
        }
    }

    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, stage: &Stage, lookup: Lookup, courses: &[Course]) {
        let (solid, count) = (&*stage.scenery.solid, courses.len().min(Self::MOVERS));
        for (index, course) in courses[..count].iter().enumerate() {
            let body = &stage.bodies[course.slot as usize];
            (self.bounds[index], self.travel[index]) = (body.pixel_bounds(), body.travel());
        }
        // Only a loop of fixed length becomes vector code. What it makes of the unused places is never read.
        if count < Self::MOVERS / 4 {
            self.locate(count, lookup, solid);
        } else {
            self.locate(Self::MOVERS, lookup, solid);
        }
        if let Some(larger) = lookup.next_level() {
            for index in 0..count {
                if larger.any(simd, self.areas[index]) {
                    self.spots[index] = Spot::NOWHERE;
                }
            }
        }
        for index in 0..count {
            let area = &self.areas[index];
            self.has_scenery[index] = !self.spots[index].is_nowhere()
                && if area.bottom - area.top > TILE_ROWS {
                    solid.any_in(simd, *area)
                } else {
                    solid.any_through(simd, self.windows[index])
                };
        }
    }

    #[inline(always)]
    fn locate(&mut self, count: usize, lookup: Lookup, solid: &Mask) {
        for index in 0..count {
            let area = self.bounds[index].swept(self.travel[index]);
            (self.areas[index], self.spots[index], self.windows[index]) = (area, lookup.spot(area), solid.window(area));
        }
    }
}
