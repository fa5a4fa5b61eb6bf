//! Moving the movers of one band, on one thread. Most have a clear way, and take it in one leap.

use super::contact::Log;
use super::course::Course;
use super::journey::{Journey, Trip};
use super::outlook::Outlook;
use super::overlay::Overlay;
use super::sight::Stage;
use crate::base::simd::Simd;
use crate::world::movers::{Body, Glance, Section};
use crate::{Point, Rect};

#[derive(Default)]
pub(super) struct BandWork {
    pub courses: Vec<Course>,
    pub log: Log,
}

#[inline(always)]
pub(super) fn move_band<S: Simd>(
    simd: S,
    stage: &Stage,
    mut section: Section,
    BandWork { courses, log }: &mut BandWork,
) {
    if Body::outgrow_cache(stage.bodies) {
        section.fetch_for(courses.len());
    }
    let mut outlook = Outlook::new();
    for courses in courses.chunks(Outlook::MOVERS) {
        Body::fetch(stage.bodies, courses.iter().map(|course| course.slot as usize));
        outlook.fill(simd, stage, section.lookup(), courses);

        for (index, course) in courses.iter().enumerate().take(Outlook::MOVERS) {
            let (body, before) = (&stage.bodies[course.slot as usize], &outlook.bounds[index]);
            let (area, has_scenery) = (&outlook.areas[index], outlook.has_scenery[index]);
            match section.lookup().glance(simd, outlook.spots[index]) {
                Some(glance) if course.may_leap && !has_scenery && glance.is_alone(simd) => {
                    body.set_position(body.position() + outlook.travel[index]);
                    body.set_travel(Point::ZERO);
                    section.nudge(body, before, outlook.travel[index]);
                }
                Some(glance) if Overlay::<S>::fits(*area) => {
                    let from = body.position();
                    Turn { simd, stage, section: &section, course, log }.go_over(*area, glance, has_scenery);
                    section.nudge(body, before, body.position() - from);
                }
                _ => {
                    Turn { simd, stage, section: &section, course, log }.go_anywhere();
                    section.relocate(body, *before);
                }
            }
        }
    }
    courses.clear();
}

/// The turn of a mover that cannot leap. Its ways of going are not inlined, which would leave the leaps no registers.
struct Turn<'a, S: Simd> {
    simd: S,
    stage: &'a Stage<'a>,
    section: &'a Section<'a>,
    course: &'a Course,
    log: &'a mut Log,
}

impl<S: Simd> Turn<'_, S> {
    /// Goes within a small `area` that has been looked at already.
    #[inline(never)]
    fn go_over(&mut self, area: Rect, glance: Glance, has_scenery: bool) {
        let simd = self.simd;
        self.go(
            #[inline(always)]
            |journey, trip| {
                let mut overlay = Overlay::new(simd, area);
                journey.sight.adopt(&mut overlay, &glance, has_scenery);
                journey.travel_over(trip, &overlay)
            },
        );
    }

    #[inline(never)]
    fn go_anywhere(&mut self) {
        self.go(
            #[inline(always)]
            |journey, trip| journey.travel(trip),
        );
    }

    /// Has the mover `travel` as far as it can without waiting.
    #[inline(always)]
    fn go(&mut self, travel: impl Fn(&mut Journey<S>, &mut Trip) -> Option<u32>) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let body = &self.stage.bodies[self.course.slot as usize];
                let mut trip = self.course.trip(body);
                let mut journey = Journey::new(self.simd, self.stage, self.section.lookup(), body, self.log);
                let waits = travel(&mut journey, &mut trip).is_some();
                journey.end();
                drop(journey);
                if waits {
                    self.log.waiting.push(trip);
                } else {
                    body.set_travel(Point::ZERO);
                }
            },
        );
    }
}
