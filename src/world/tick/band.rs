//! Moving the movers of one band, on one thread. Most have a clear way, and take it in one leap.

use super::contact::Log;
use super::course::Course;
use super::journey::{Journey, Trip};
use super::outlook::Outlook;
use super::overlay::Overlay;
use super::sight::Stage;
use crate::Point;
use crate::base::simd::Simd;
use crate::world::movers::{Body, Section};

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
                    let (from, glance) = (body.position(), &{ glance });
                    step_by_step(
                        simd,
                        stage,
                        &section,
                        course,
                        log,
                        #[inline(always)]
                        |journey, trip| {
                            let mut overlay = Overlay::new(simd, *area);
                            journey.sight.adopt(&mut overlay, glance, has_scenery);
                            journey.travel_over(trip, &overlay)
                        },
                    );
                    section.nudge(body, before, body.position() - from);
                }
                _ => {
                    step_by_step(
                        simd,
                        stage,
                        &section,
                        course,
                        log,
                        #[inline(always)]
                        |journey, trip| journey.travel(trip),
                    );
                    section.relocate(body, *before);
                }
            }
        }
    }
    courses.clear();
}

/// Has a mover `go` as far as it can without waiting. Inlined, this would leave the leaps no registers.
#[inline(never)]
fn step_by_step<S: Simd>(
    simd: S,
    stage: &Stage,
    section: &Section,
    course: &Course,
    log: &mut Log,
    go: impl Fn(&mut Journey<S>, &mut Trip) -> Option<u32>,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let body = &stage.bodies[course.slot as usize];
            let mut trip = course.trip(body);
            let mut journey = Journey::new(simd, stage, section.lookup(), body, log);
            let waits = go(&mut journey, &mut trip).is_some();
            journey.end();
            drop(journey);
            if waits {
                log.waiting.push(trip);
            } else {
                body.set_travel(Point::ZERO);
            }
        },
    );
}
