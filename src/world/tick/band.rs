//! Moving the movers of one band, on one thread. Most have a clear way, and take it in one leap.

use super::contact::Log;
use super::journey::Journey;
use super::plan::Course;
use super::sight::Stage;
use crate::base::geometry::Sides;
use crate::base::simd::Simd;
use crate::world::movers::Section;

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
    let (frame, solid) = (stage.scenery.canvas.bounds(), &*stage.scenery.solid);

    for courses in courses.chunks(32) {
        // A band's movers lie all over memory. Reading them in one go lets the cache misses overlap.
        std::hint::black_box(
            courses.iter().fold(0, |all, course| all | stage.bodies[course.slot as usize].heading().0),
        );
        for course in courses {
            let (body, travel) = (&stage.bodies[course.slot as usize], course.travel());
            let before = body.pixel_bounds();
            let area = before.swept(travel);
            let in_the_open = course.may_leap && frame.encloses(area) && !solid.any_within(simd, area);
            match if in_the_open { section.lookup().glance(simd, area) } else { None } {
                Some(glance) if glance.is_alone() => {
                    body.set_position(body.position() + travel);
                    body.set_heading(Sides::NONE);
                    section.shift(body, before, before.moved(travel));
                }
                glance => {
                    let mut trip = course.trip(body);
                    let mut journey = Journey::new(simd, stage, section.lookup(), body, log);
                    if let Some(glance) = glance {
                        journey.sight.adopt(area, glance);
                    }
                    let waits = journey.travel(&mut trip).is_some();
                    journey.end();
                    drop(journey);
                    if waits {
                        log.waiting.push(trip);
                    } else {
                        body.set_heading(Sides::NONE);
                    }
                    section.relocate(body, before);
                }
            }
        }
    }
    courses.clear();
}
