//! Seeded terrain, moves across it, and boxes of balls.

use pixelprobe::*;

use super::drawing::{FRAME, point_in, round_sprite};

pub const GROUND: Color = Color::hex(0x806040);
/// How far each sweep goes.
pub const STRIDE: i32 = 16;
pub const RADIUS: f32 = 3.0;

/// Blobs that cover about a third of a frame.
pub fn terrain() -> World {
    let (mut world, mut random) = (World::new(FRAME).unwrap(), Random::new(2));
    world.add_material(Material::new("ground", GROUND)).unwrap();
    for _ in 0..120 {
        world.paint(Circle::new(point_in(&mut random, FRAME), random.float(8.0..80.0)), GROUND);
    }
    world
}

/// Sweeps of a 32×32 round sprite, in all four directions, that start free and all hit or all miss.
pub fn moves(world: &World, hit: bool, count: usize) -> Vec<(Silhouette, Point)> {
    let (sprite, mut random) = (round_sprite(32), Random::new(3));
    let one = |index: usize| loop {
        let at = point_in(&mut random, Size::new(FRAME.width - 64, FRAME.height - 64)) + Point::new(STRIDE, STRIDE);
        let (body, motion) = (sprite.at(at), Side::ALL[index % 4].step() * STRIDE);
        if world.probe().sweep(&body, motion).hit.is_some() == hit && world.things_in(&body).is_empty() {
            return (body, motion);
        }
    };
    (0..count).map(one).collect()
}

pub fn bouncing(mover: Mover) -> Mover {
    mover.on(Target::Scenery, Response::Bounce).on(Target::Movers, Response::Bounce).on(Target::Edge, Response::Bounce)
}

/// Scatters movers, each going some way at up to `speed`.
pub fn launch(world: &mut World, mover: Mover, count: usize, speed: f32) {
    let mut random = Random::new(count as u64);
    for id in world.scatter(mover, count, world.bounds(), &mut random).unwrap() {
        let velocity = Vec2::from_degrees(random.float(0.0..360.0)) * random.float(0.0..speed);
        world.mover_mut(id).unwrap().set_velocity(velocity).unwrap();
    }
}

/// A box that is a fifth full of elastic balls.
pub fn balls(count: usize) -> World {
    let side = (count as f32 * std::f32::consts::PI * RADIUS * RADIUS / 0.2).sqrt() as i32;
    let mut world = World::new((side, side)).unwrap();
    world.set_background(Color::BLACK);
    launch(&mut world, bouncing(Mover::new(Circle::new((0, 0), RADIUS))), count, 2.0);
    world
}
