//! What a mover and a pixel cost, and whether a million ticks leave anything behind.

mod shared;

use std::collections::VecDeque;

use peak_alloc::PeakAlloc;
use pixelprobe::*;
use shared::drawing::point_in;
use shared::worlds::{GROUND, balls, bouncing};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn weigh<T>(make: impl FnOnce() -> T) -> f64 {
    let before = HEAP.current_usage();
    let _kept = make();
    (HEAP.current_usage() - before) as f64
}

fn painted(size: Size) -> Result<World> {
    let mut world = World::new(size)?;
    world.add_material(Material::new("ground", GROUND))?;
    world.paint(world.bounds(), GROUND);
    Ok(world)
}

fn main() -> Result<()> {
    let size = Size::new(4096, 4096);
    println!("a world pixel: {:.2} bytes", weigh(|| painted(size)) / size.area() as f64);
    for count in [10_000, 100_000, 1_000_000] {
        let mut bounds = Rect::default();
        let crowded = weigh(|| {
            let mut world = balls(count);
            (0..100).for_each(|_| world.tick());
            bounds = world.bounds();
            world
        });
        println!(
            "each of {count} moving balls: {:.0} bytes",
            (crowded - weigh(|| World::new(bounds.size()))) / count as f64
        );
    }
    soak()
}

/// Spawning, removing and carving over a floor that scrolls without end.
fn soak() -> Result<()> {
    let (mut world, mut random, mut alive) = (painted(Size::new(320, 180))?, Random::new(1), VecDeque::new());
    world.set_gravity((0.0, 0.1))?;
    for tick in 0..=1_000_000 {
        world.batch(|batch| {
            batch.clear(Color::TRANSPARENT);
            for tile in tick / 100..tick / 100 + 5 {
                batch.draw(Rect::new((tile * 100 - tick, 150 + tile % 7 * 3), (100, 30)), GROUND);
            }
        });
        world.carve(Circle::new(point_in(&mut random, world.bounds().size()), 12.0));
        if tick % 10 == 0 {
            let ball = Mover::new(Circle::new((random.int(10..310), 10), random.float(1.0..5.0)));
            alive.push_back(
                world.spawn(bouncing(ball).name(tick.to_string()).velocity((random.float(-2.0..2.0), 0.0)))?,
            );
        }
        if alive.len() > 20 {
            world.remove(alive.pop_front().unwrap())?;
        }
        world.tick();
        if tick % 200_000 == 0 {
            println!("soak, tick {tick}: {} kB", HEAP.current_usage() / 1000);
        }
    }
    Ok(())
}
