//! Walkers on hills, beside rapier2d's character controller.

use pixelprobe::{Mover, Polygon, Rect, Response, Target, Vec2, Walk, World};
use rapier2d::control::KinematicCharacterController;
use rapier2d::prelude::*;
use rayon::prelude::*;

use crate::shared::race::{Runner, race};
use crate::shared::worlds::GROUND;
use crate::{Report, thread_counts};

const WALKERS: i32 = 2000;
const WIDTH: i32 = 4000;
const TICKS: usize = 100;
const GRAVITY: f32 = 0.3;

fn height(x: f32) -> f32 {
    300.0 + 60.0 * (x / 130.0).sin() + 12.0 * (x / 37.0).sin()
}

/// The middle of each walker at the start, and its speed.
fn starts() -> impl Iterator<Item = (Vec2, f32)> {
    (0..WALKERS).map(|index| {
        let x = (200 + index * (WIDTH - 400) / WALKERS) as f32;
        (Vec2::new(x, height(x).round() - 9.0), [1.0, -1.0][index as usize % 2])
    })
}

/// Each has stayed on the ground, and on average they have gone most of the way that their speed takes them.
/// rapier2d's controller slows down on a slope, and catches a few of them on the joints of the line.
fn assert_walked(name: &str, ends: impl Iterator<Item = Vec2>) {
    let mut total = 0.0;
    for (end, (start, speed)) in ends.zip(starts()) {
        let (gone, above) = ((end.x - start.x) * speed / TICKS as f32, height(end.x) - end.y);
        assert!((0.0..1.2).contains(&gone) && (2.0..10.0).contains(&above), "{name}: from {start} to {end}");
        total += gone;
    }
    assert!(total >= 0.75 * WALKERS as f32, "{name}: they went only {} of the way", total / WALKERS as f32);
}

pub fn run(report: &mut Report) {
    let hills: Vec<Vec2> = (0..=WIDTH).step_by(8).map(|x| Vec2::new(x as f32, height(x as f32))).collect();
    let mut start = World::new((WIDTH, 500)).unwrap();
    start.add_material(pixelprobe::Material::new("ground", GROUND)).unwrap();
    start.set_gravity((0.0, GRAVITY)).unwrap();
    start.paint(Polygon::new(hills.iter().copied().chain([(WIDTH, 500).into(), (0, 500).into()])), GROUND);
    for (middle, speed) in starts() {
        let walker = Mover::new(Rect::new((middle - Vec2::new(2.0, 4.0)).round(), (4, 8))).walk(Walk::default());
        start.spawn(walker.velocity((speed, 0.0)).on(Target::Movers, Response::Ignore)).unwrap();
    }
    let mut physics = PhysicsWorld::new();
    physics.insert_collider(
        ColliderBuilder::polyline(hills.iter().map(|at| Vector::new(at.x, at.y)).collect(), None),
        None,
    );
    physics.step();
    let (physics, shape) = (&physics, &Cuboid::new(Vector::new(2.0, 4.0)));
    let controller = KinematicCharacterController { up: -Vector::Y, min_slope_slide_angle: 1.0, ..Default::default() };
    let mut runners = vec![Runner::new("ours", || {
        let mut world = start.clone();
        (0..TICKS).for_each(|_| world.tick());
        assert_walked("ours", world.movers().map(|walker| walker.bounds().center().into()));
    })];

    for threads in thread_counts() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        runners.push(Runner::new("rapier2d", move || {
            let mut walkers: Vec<_> =
                starts().map(|(at, speed)| (Vector::new(at.x, at.y), Vector::new(speed, 0.0))).collect();
            let step = |(at, velocity): &mut (Vector, Vector)| {
                velocity.y += GRAVITY;
                let moved = controller.move_shape(
                    1.0,
                    &physics.query_pipeline(),
                    shape,
                    &Pose::from_translation(*at),
                    *velocity,
                    drop,
                );
                (*at, velocity.y) = (*at + moved.translation, if moved.grounded { 0.0 } else { velocity.y });
            };
            (0..TICKS).for_each(|_| pool.install(|| walkers.par_iter_mut().for_each(step)));
            assert_walked("rapier2d", walkers.iter().map(|(at, _)| Vec2::new(at.x, at.y)));
        }));
    }
    report("2000 on hills", crate::terrain::each(TICKS, race(runners)));
}
