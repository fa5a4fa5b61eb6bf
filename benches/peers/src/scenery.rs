//! Balls among painted things, and balls that fall into a pile, beside rapier2d.

use pixelprobe::*;

use crate::crowd::{Engine, assert_agrees};
use crate::engines::{Rapier, Setting};
use crate::shared::drawing::point_in;
use crate::shared::race::{Runner, race, time};
use crate::shared::worlds::{GROUND, RADIUS, bouncing, launch};
use crate::{Report, thread_counts};

const BALLS: usize = 10_000;
const PILE_TICKS: usize = 600;

fn ball(radius: f32) -> Mover {
    bouncing(Mover::new(Circle::new((0, 0), radius)))
}

fn compare(name: &str, start: &World, setting: &Setting, report: &mut Report) {
    let mut engines: Vec<(_, Box<dyn Engine>)> = vec![("ours", Box::new(start.clone()))];
    for threads in thread_counts() {
        for pixels_a_metre in [6.0, 30.0] {
            engines.push(("rapier2d", Box::new(Rapier::new(start, setting, pixels_a_metre, threads))));
        }
    }
    engines.iter_mut().for_each(|(name, engine)| assert_agrees(name, &mut **engine, start));
    report(name, race(engines.iter_mut().map(|(name, engine)| Runner::new(name, || engine.step()))));
}

pub fn run(report: &mut Report) {
    let (mut world, mut random) = (World::new((1400, 1400)).unwrap(), Random::new(5));
    world.add_material(Material::new("rock", GROUND)).unwrap();
    let rock = |_| (point_in(&mut random, Size::new(1400, 1400)).into(), random.float(6.0..24.0));
    let rocks: Vec<(Vec2, f32)> = (0..400).map(rock).collect();
    rocks.iter().for_each(|&(center, radius)| world.paint(Circle::new(center, radius), GROUND));
    launch(&mut world, ball(RADIUS), BALLS, 2.0);
    compare("400 rocks", &world, &Setting { rocks, ..Setting::default() }, report);

    let (mut world, pool) = (World::new((1200, 1200)).unwrap(), Rect::new((0, 600), (1200, 600)));
    let water = world.add_material(Material::new("water", Color::BLUE)).unwrap();
    world.paint(pool, Color::BLUE);
    launch(&mut world, ball(RADIUS).on(water, Response::Pass), BALLS, 2.0);
    compare("half in water", &world, &Setting { water: Some(pool), ..Setting::default() }, report);

    let mut world = World::new((1500, 1500)).unwrap();
    for (radius, count) in [(12.0, 200), (5.0, 1800), (2.0, 8000)] {
        launch(&mut world, ball(radius).mass(radius * radius), count, 2.0);
    }
    compare("three sizes", &world, &Setting::default(), report);
}

pub fn pile(report: &mut Report) {
    let mut start = World::new((1200, 1200)).unwrap();
    start.set_gravity((0.0, 0.2)).unwrap();
    launch(&mut start, ball(RADIUS).restitution(0.3), BALLS, 0.0);
    // A run takes seconds, so each is timed once.
    let pour = |name: &'static str, engine: &mut dyn Engine| {
        let ms = time(|| (0..PILE_TICKS).map(|_| engine.step()).sum::<usize>());
        let depth = engine.balls().iter().map(|ball| 1200.0 - ball.center.y).sum::<f32>() / BALLS as f32;
        // Packed tightly, the middle of the pile would be 130 pixels up.
        assert!((70.0..200.0).contains(&depth), "{name}: the middle of the pile is {depth} pixels up");
        (name, ms)
    };
    let (mut times, setting) =
        (vec![pour("ours", &mut start.clone())], Setting { piles_up: true, ..Setting::default() });
    for threads in thread_counts() {
        times.push(pour("rapier2d", &mut Rapier::new(&start, &setting, 30.0, threads)));
    }
    report("10000 balls, 600 ticks", times);
}
