//! A simulation on a painted map, with no window, GPU or command-line crate:
//! `cargo run --example headless --no-default-features`.
//!
//! A gas starts in the left room, and is counted as it leaks through a gap into the right one.

use pixelprobe::*;

fn main() -> Result<()> {
    let mut world = World::new((400, 200))?;
    world.add_material(Material::new("wall", Color::WHITE))?;
    world.paint(Rect::new((198, 0), (4, 200)), Color::WHITE);
    world.carve(Circle::new((200, 100), 20.0));

    let bouncing = [Target::Scenery, Target::Movers, Target::Edge];
    let atom = bouncing
        .into_iter()
        .fold(Mover::new(Circle::new((0, 0), 2.0)), |atom, target| atom.on(target, Response::Bounce));
    let mut random = Random::new(1);
    for id in world.scatter(atom, 500, Rect::new((0, 0), (198, 200)), &mut random)? {
        world.mover_mut(id)?.set_velocity(Vec2::from_degrees(random.float(0.0..360.0)) * 2.0)?;
    }

    while world.ticks() <= 5000 {
        if world.ticks().is_multiple_of(500) {
            let escaped = world.movers().filter(|atom| atom.position().x > 200).count();
            println!("tick {:4}: {escaped:3} of 500 in the right room", world.ticks());
        }
        world.tick();
    }
    Ok(())
}
