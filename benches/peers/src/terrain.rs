//! Sweeping and carving, one call at a time on one thread: pygame-ce's masks and parry2d's voxels.

use parry2d::math::{IVector, Vector};
use parry2d::shape::Voxels;
use pixelprobe::*;

use crate::Report;
use crate::pygame::Pygame;
use crate::shared::drawing::{FRAME, point_in, round_sprite};
use crate::shared::race::{Runner, race, time};
use crate::shared::worlds::{GROUND, STRIDE, moves, terrain};

pub fn hole_at(body: &Silhouette) -> Circle {
    Circle::new(body.bounds().center(), 30.0)
}

/// pygame-ce is given diagonal steps, so it takes as many as the longer axis has pixels.
pub fn steps_in(motion: Point) -> i32 {
    motion.x.abs().max(motion.y.abs())
}

fn free_steps(world: &World, (body, motion): &(Silhouette, Point)) -> i32 {
    steps_in(*motion - world.probe().sweep(body, *motion).remaining)
}

/// On a slant the two take other pixels of the same line, so they may differ by a `share`.
fn agreeing(mut pygame: Pygame, steps: i32, share: f32) -> Runner<'static> {
    Runner::self_timed("pygame-ce", move || {
        let (ms, theirs) = pygame.run();
        assert!((theirs - steps).abs() as f32 <= share * steps as f32, "pygame-ce made {theirs} steps, not {steps}");
        ms
    })
}

pub fn each(count: usize, times: Vec<(&'static str, f64)>) -> Vec<(&'static str, f64)> {
    times.into_iter().map(|(name, ms)| (name, ms / count as f64)).collect()
}

pub fn sweep(report: &mut Report) {
    let world = terrain();
    race_sweeps(&world, |one| free_steps(&world, one), report);
}

/// The same sweeps, reading the colours with no index.
pub fn canvas(report: &mut Report) {
    let world = terrain();
    let probe = world.scenery().probe(GROUND);
    race_sweeps(&world, |(body, motion)| steps_in(*motion - probe.sweep(body, *motion).remaining), report);
}

/// Sweeps that start free and stay clear of the edge. Some hit and some miss.
fn slanted_moves(world: &World, count: usize) -> Vec<(Silhouette, Point)> {
    let (sprite, mut random) = (round_sprite(32), Random::new(3));
    let one = || {
        let at = point_in(&mut random, Size::new(FRAME.width - 232, FRAME.height - 232)) + Point::new(100, 100);
        (sprite.at(at), (Vec2::from_degrees(random.float(0.0..360.0)) * random.float(2.0..100.0)).round())
    };
    std::iter::repeat_with(one).filter(|(body, _)| world.things_in(body).is_empty()).take(count).collect()
}

fn race_sweeps(world: &World, free_steps: impl Fn(&(Silhouette, Point)) -> i32, report: &mut Report) {
    for (name, moves, share) in [
        ("16 along an axis, miss", moves(world, false, 10_000), 0.0),
        ("16 along an axis, hit", moves(world, true, 10_000), 0.0),
        ("2 to 100 at any angle", slanted_moves(world, 10_000), 0.01),
    ] {
        let ours = || moves.iter().map(&free_steps).sum::<i32>();
        let times = race([Runner::new("ours", ours), agreeing(Pygame::start("sweep", world, &moves), ours(), share)]);
        report(name, each(moves.len(), times));
    }
}

/// Holes in solid ground, which is filled in again outside the timing.
pub fn carve(report: &mut Report) {
    let (mut world, mut random, sprite) = (terrain(), Random::new(4), round_sprite(32));
    world.paint(world.bounds(), GROUND);
    let one = |index: usize| {
        let at = point_in(&mut random, Size::new(FRAME.width - 96, FRAME.height - 96)) + Point::new(32, 32);
        (sprite.at(at), Side::ALL[index % 4].step() * STRIDE)
    };
    let moves: Vec<_> = (0..300).map(one).collect();
    let pygame = Pygame::start("carve", &world, &moves);

    let mut ours = || {
        world.paint(world.bounds(), GROUND);
        let mut steps = 0;
        let carve_all = || {
            for one in &moves {
                world.carve(hole_at(&one.0));
                steps += free_steps(&world, one);
            }
        };
        (time(carve_all), steps)
    };
    let steps = ours().1;

    let cell = |at: Point| IVector::new(at.x, at.y);
    let mut voxels = Voxels::new(Vector::ONE, &Rect::from(FRAME).points().map(cell).collect::<Vec<_>>());
    let holes = moves.iter().map(|(body, _)| Silhouette::new(hole_at(body)).unwrap());
    let cells: Vec<_> = holes.flat_map(|hole| hole.bounds().points().filter(move |&at| hole.contains(at))).collect();
    let mut fill = |filled| time(|| cells.iter().for_each(|&at| _ = voxels.set_voxel(cell(at), filled)));
    let parry = Runner::self_timed("parry2d", || (fill(true), fill(false)).1);

    let times = race([Runner::self_timed("ours", || ours().0), agreeing(pygame, steps, 0.0), parry]);
    report("hole 30", each(moves.len(), times));
}
