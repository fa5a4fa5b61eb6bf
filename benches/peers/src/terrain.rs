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

fn free_steps(world: &World, (body, motion): &(Silhouette, Point)) -> i32 {
    steps_made(world.probe().sweep(body, *motion).remaining)
}

fn steps_made(remaining: Point) -> i32 {
    STRIDE - remaining.x.abs() - remaining.y.abs()
}

fn agreeing(mut pygame: Pygame, steps: i32) -> Runner<'static> {
    Runner::self_timed("pygame-ce", move || {
        let (ms, theirs) = pygame.run();
        assert_eq!(theirs, steps, "pygame-ce stopped somewhere else");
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
    race_sweeps(&world, |(body, motion)| steps_made(probe.sweep(body, *motion).remaining), report);
}

fn race_sweeps(world: &World, free_steps: impl Fn(&(Silhouette, Point)) -> i32, report: &mut Report) {
    for (name, hit) in [("miss", false), ("hit", true)] {
        let moves = moves(world, hit, 10_000);
        let ours = || moves.iter().map(&free_steps).sum::<i32>();
        let times = race([Runner::new("ours", ours), agreeing(Pygame::start("sweep", world, &moves), ours())]);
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

    let times = race([Runner::self_timed("ours", || ours().0), agreeing(pygame, steps), parry]);
    report("hole 30", each(moves.len(), times));
}
