//! The start of each mover's tick: its animation, its controls, gravity, and the travel that follows from them.
//! Movers that are at rest go to sleep here.

use super::reshape;
use super::schedule::{Lists, Schedule};
use crate::base::limits::limited;
use crate::base::simd::{MAX_LANES, set_bits, with_simd};
use crate::base::{Point, Vec2, parallel};
use crate::probe::travel::{Travel, UNIT, units};
use crate::shape::Pose;
use crate::world::movers::Movers;
use crate::world::movers::body::{Body, Status};
use crate::world::movers::slots::SlotSet;
use crate::world::scenery::Scenery;

/// Sets off every awake mover but the platforms, which have moved already.
pub(super) fn run(scenery: &Scenery, movers: &mut Movers, gravity: Vec2, tick: u64, schedule: &mut Schedule) {
    // In a crowd nearly all are in flight. Those need only a little arithmetic, and nothing of each other.
    let Movers { awake, bodies, .. } = &mut *movers;
    let lists = schedule.begin(scenery.bounds());
    let (share, is_shared) = (bodies.len().div_ceil(lists.len()).max(1).next_multiple_of(BATCH), lists.len() > 1);
    parallel::for_each(bodies.chunks_mut(share).zip(lists).enumerate(), is_shared, |(index, (bodies, lists))| {
        let (first, mut batch) = (index * share, Batch::new());
        let chunks = bodies.chunks_mut(BATCH).zip(&awake.words()[first / BATCH..]).zip((first as u32..).step_by(BATCH));
        with_simd!(scenery.canvas.instructions, _ => for ((bodies, &awake), first) in chunks {
            if awake != 0 {
                let in_flight = batch.gather(bodies, awake, gravity);
                set_bits(awake & !in_flight).for_each(|place| lists.others.push(first + place));
                batch.set_off(bodies, in_flight, first, lists);
            }
        });
    });
    schedule.add_the_others(movers, |movers, slot| {
        let moves = !movers.bodies[slot].kind.platform && start(scenery, movers, gravity, slot);
        if moves {
            note_stall(&mut movers.bodies[slot], tick);
        }
        moves
    });
}

const BATCH: usize = SlotSet::WORD;

/// The movers in flight among some neighbouring slots, copied out so that the arithmetic on them becomes vector code.
#[derive(bytemuck::Zeroable)]
struct Batch {
    tops: [i32; BATCH],
    velocities: [Vec2; BATCH],
    starts: [Point; BATCH],
    leads: [Point; BATCH],
    times_left: [f32; BATCH],
    stripes: [u32; BATCH],
}

impl Batch {
    fn new() -> Self {
        bytemuck::Zeroable::zeroed()
    }

    /// Takes those of the `awake` that are in flight, and returns which they are. Each of `bodies` has a bit.
    #[inline(always)]
    fn gather(&mut self, bodies: &mut [Body], awake: u64, gravity: Vec2) -> u64 {
        let mut in_flight = awake;
        for place in set_bits(awake).map(|place| place as usize % BATCH) {
            let body = &mut bodies[place];
            if !body.is_ballistic() {
                body.summarize();
            }
            let velocity = body.velocity.get();
            if !body.is_ballistic() || velocity == Vec2::ZERO {
                in_flight &= !(1 << place);
                continue;
            }
            debug_assert!(body.may_be_ballistic(), "its summary has outlived a change");
            (self.tops[place], body.woken) = (body.pixel_bounds().top, false);
            (self.velocities[place], self.starts[place]) = (velocity + body.gravity(gravity), body.lead.get());
        }
        in_flight
    }

    /// The `first` slot is that of the first of `bodies`.
    #[inline(always)]
    fn set_off(&mut self, bodies: &[Body], in_flight: u64, first: u32, lists: &mut Lists) {
        // Only a loop that starts on a whole vector becomes vector code. What it makes of the other places is never read.
        let places =
            in_flight.trailing_zeros() as usize / MAX_LANES * MAX_LANES..BATCH - in_flight.leading_zeros() as usize;
        let stripes = lists.stripes();
        for place in places {
            let travel = set_off(self.starts[place], self.velocities[place]);
            let (steps, top) = (travel.steps(), self.tops[place]);
            let is_idle = steps.x | steps.y == 0;
            (self.leads[place], self.velocities[place]) = (travel.lead, travel.velocity);
            (self.times_left[place], self.stripes[place]) =
                (if is_idle { 0.0 } else { 1.0 }, stripes.pick(top, steps, is_idle));
        }
        for place in set_bits(in_flight).map(|place| place as usize % BATCH) {
            bodies[place].set_travel(Travel { lead: self.leads[place], velocity: self.velocities[place] });
            bodies[place].set_time_left(self.times_left[place]);
            lists.file(first + place as u32, self.stripes[place]);
        }
    }
}

/// A mover that lies on the scenery alone may be creeping down a gentle slope, which is no stall.
fn note_stall(body: &mut Body, tick: u64) {
    let Some(extra) = &mut body.extra else { return };
    let is_on_a_mover = extra.contacts.iter().any(|contact| contact.with.mover().is_some());
    let is_on_a_slant = extra.contacts.iter().any(|contact| contact.normal.is_slanted());
    if is_on_a_slant && (is_on_a_mover || extra.contacts.len() > 1) {
        extra.stall.count(body.position.get(), tick);
    } else {
        extra.stall.lapse(tick);
    }
}

/// The travel of a tick, for a mover that has this lead and, gravity included, this velocity.
#[inline(always)]
fn set_off(lead: Point, velocity: Vec2) -> Travel {
    let velocity = limited(velocity);
    Travel { lead: lead + units(velocity), velocity }
}

/// Sets one mover off, unless it is at rest.
pub(super) fn start(scenery: &Scenery, movers: &mut Movers, gravity: Vec2, slot: usize) -> bool {
    let is_animated = movers.bodies[slot].status == Status::Moving && animate(scenery, movers, gravity, slot);
    let body = &mut movers.bodies[slot];
    let may_fall = std::mem::take(&mut body.woken) && body.gravity(gravity) != Vec2::ZERO;
    if body.status != Status::Moving || rests(body, gravity) && !may_fall {
        if !is_animated {
            movers.awake.remove(slot);
        }
        return false;
    }
    apply_controls(body, gravity);
    follow_route(body, gravity);
    body.set_travel(set_off(body.lead.get(), body.velocity.get() + body.gravity(gravity)));
    body.set_time_left(1.0);
    true
}

pub(in crate::world) fn is_at_rest(movers: &Movers, gravity: Vec2) -> bool {
    movers.awake.iter().map(|slot| &movers.bodies[slot]).all(|body| {
        let may_fall = body.woken && body.gravity(gravity) != Vec2::ZERO;
        body.status != Status::Moving || !body.unsettled && !may_fall && rests(body, gravity)
    })
}

/// Whether a mover is still, means to stay so, and is held up if it can fall.
fn rests(body: &Body, gravity: Vec2) -> bool {
    body.velocity.get() == Vec2::ZERO
        && body.extra().controls.is_idle()
        && body.kind.route.is_none()
        && (body.gravity(gravity) == Vec2::ZERO || body.braced().contains(body.down(gravity)))
}

/// Brings a walker towards its walking speed, and counts down what lasts a few ticks.
fn apply_controls(body: &mut Body, gravity: Vec2) {
    let mut travel = body.travel();
    if body.extra.is_none() && body.kind.walk.is_none() {
        return;
    }
    let controls = &mut body.extra_mut().controls;
    let (walking, grip) = (controls.walking, controls.grip * controls.strength());
    controls.stunned = controls.stunned.saturating_sub(1);
    controls.coyote = controls.coyote.saturating_sub(1);
    let mut velocity = travel.velocity;
    if let Some(speed) = walking {
        let lacking = (speed - velocity.x) * (1.0 - grip);
        velocity.x = if lacking.abs() < 0.01 { speed } else { speed - lacking };
    }
    if walking.is_some() || body.kind.walk.is_some() {
        travel.restart(velocity + body.gravity(gravity));
        body.set_travel(Travel { velocity, ..travel });
    }
}

/// Moves on to the next frame, and faces the way of travel. False if there are no frames to run.
fn animate(scenery: &Scenery, movers: &mut Movers, gravity: Vec2, slot: usize) -> bool {
    let body = &mut movers.bodies[slot];
    let (frames, ticks) = (body.kind.frames.looks.len(), body.kind.frames.ticks_per_frame);
    if frames == 1 && !body.kind.faces_travel {
        return false;
    }
    let across = body.extra().controls.walking.unwrap_or(body.velocity.get().x);
    let runs = frames > 1 && (body.kind.walk.is_none() || across != 0.0);
    let turns = body.kind.faces_travel && across != 0.0;
    let extra = body.extra_mut();
    let is_due = runs && extra.frame_age >= ticks;
    let frame = if runs { (extra.frame + usize::from(is_due)) % frames } else { 0 };
    let pose = Pose { flip_x: if turns { across < 0.0 } else { extra.pose.flip_x }, ..extra.pose };
    let has_changed = (frame, pose) != (extra.frame, extra.pose)
        && matches!(reshape::change(scenery, movers, gravity, slot, frame, pose), Ok(true));
    let extra = movers.bodies[slot].extra_mut();
    extra.frame_age = if has_changed && is_due { 1 } else { extra.frame_age.saturating_add(runs.into()) };
    runs
}

fn follow_route(body: &mut Body, gravity: Vec2) {
    let Some((waypoints, speed)) = &body.kind.route else { return };
    // One that falls keeps its own velocity and lead up and down.
    let falls = body.gravity(gravity).y != 0.0;
    let steered = |vector: Point| Vec2::new(vector.x as f32, if falls { 0.0 } else { vector.y as f32 });
    let (at, mut travel, mut next) = (body.position.get(), body.travel(), body.extra().waypoint);
    let whole_pixels = Point::new(0, if falls { travel.lead.y } else { 0 });
    if steered(waypoints[next] - at) == Vec2::ZERO {
        (next, travel.lead) = ((next + 1) % waypoints.len(), whole_pixels);
    }
    let mut velocity = steered(waypoints[next] - at);
    let way = velocity - steered(travel.lead) * (1.0 / UNIT as f32);
    if way.length() <= *speed || way.dot(velocity) <= 0.0 {
        travel.lead = whole_pixels;
    } else {
        velocity = way.normalized() * *speed;
    }
    travel.velocity = Vec2::new(velocity.x, if falls { travel.velocity.y } else { velocity.y });
    body.set_travel(travel);
    body.extra_mut().waypoint = next;
}
