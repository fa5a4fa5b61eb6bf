//! Boxes of elastic balls: stepped, and stepped and drawn.

use pixelprobe::{Canvas, Color, Vec2, World};

use crate::blend2d::Blend2d;
use crate::engines::{Box2d, Rapier, Setting};
use crate::grid::Grid;
use crate::shared::drawing::round_sprite;
use crate::shared::race::{Runner, race};
use crate::shared::worlds::{RADIUS, balls};
use crate::{Report, thread_counts};

const COUNTS: [usize; 3] = [1000, 10_000, 100_000];

/// A ball, in pixels and pixels a tick.
#[derive(Clone, Copy)]
pub struct Ball {
    pub center: Vec2,
    pub velocity: Vec2,
}

pub trait Engine {
    /// Runs a tick, and returns how many contacts began.
    fn step(&mut self) -> usize;
    fn balls(&self) -> Vec<Ball>;
}

impl Engine for World {
    fn step(&mut self) -> usize {
        self.tick();
        self.events().len() / 2
    }

    fn balls(&self) -> Vec<Ball> {
        self.movers().map(|ball| Ball { center: ball.bounds().center().into(), velocity: ball.velocity() }).collect()
    }
}

/// Crowds are chaotic, so engines can agree only in the large: the balls stay in the box, keep
/// most of their energy, and meet about as often.
pub fn assert_agrees(name: &str, engine: &mut dyn Engine, start: &World) {
    let energy = |balls: &[Ball]| {
        let masses = start.movers().map(|mover| mover.mass());
        balls.iter().zip(masses).map(|(ball, mass)| f64::from(mass * ball.velocity.length_squared())).sum::<f64>()
    };
    let contacts = |engine: &mut dyn Engine| (0..20).map(|_| engine.step()).skip(10).sum::<usize>() as f64;
    let met = contacts(engine) / contacts(&mut start.clone());
    let kept = energy(&engine.balls()) / energy(&start.balls());
    assert!(
        engine.balls().iter().all(|ball| start.bounds().grown(2).contains(ball.center.round())),
        "{name} lost a ball"
    );
    assert!((0.7..1.3).contains(&kept) && (0.3..3.0).contains(&met), "{name}: {kept} of the energy, {met} of the hits");
}

pub fn step(report: &mut Report) {
    for count in COUNTS {
        let start = balls(count);
        let (side, mut engines) = (start.bounds().width() as f32, Vec::<(_, Box<dyn Engine>)>::new());
        engines.push(("ours", Box::new(start.clone())));
        for threads in thread_counts() {
            // The scale sets their margins, which are in metres.
            for pixels_a_metre in [6.0, 30.0] {
                engines.push(("rapier2d", Box::new(Rapier::new(&start, &Setting::default(), pixels_a_metre, threads))));
                engines.push(("Box2D", Box::new(Box2d::new(&start.balls(), side, pixels_a_metre, threads))));
            }
        }
        engines.iter_mut().for_each(|(name, engine)| assert_agrees(name, &mut **engine, &start));
        let runners = engines.iter_mut().map(|(name, engine)| Runner::new(name, || engine.step()));
        report(&format!("{count} balls"), race(runners));
    }
}

pub fn frame(report: &mut Report) {
    let blend2d = Blend2d::load();
    let mask = blend2d.mask(&round_sprite(2 * RADIUS as i32));
    for count in COUNTS {
        let start = balls(count);
        let (size, mut world) = (start.bounds().size(), start.clone());
        let mut canvas = Canvas::new(size).unwrap();
        let mut runners = vec![Runner::new("ours", || {
            world.tick();
            world.render(&mut canvas);
        })];
        for threads in [0].into_iter().chain(thread_counts()) {
            let (mut grid, mask) = (Grid::new(start.balls(), size.width as f32), &mask);
            assert_agrees("the grid", &mut grid, &start);
            let mut context = blend2d.context(size, threads);
            runners.push(Runner::new("grid + Blend2D", move || {
                grid.step();
                let corner = |ball: &Ball| ((ball.center.x - RADIUS) as i32, (ball.center.y - RADIUS) as i32).into();
                context.draw_frame(|context| {
                    grid.balls.iter().for_each(|ball| context.stamp(corner(ball), mask, Color::WHITE))
                });
            }));
        }
        report(&format!("{count} balls"), race(runners));
    }
}
