use pixelprobe::*;

#[derive(Clone)]
struct Digger(World);

impl Game for Digger {
    fn world(&self) -> &World {
        &self.0
    }

    fn update(&mut self, tick: &mut Tick) -> Result<()> {
        self.0.carve(Circle::new(tick.input.mouse(), 12.0)); // the pointer digs
        self.0.update(tick) // the arrow keys walk, and Space jumps
    }
}

fn main() -> Result<std::process::ExitCode> {
    let mut world = World::new((320, 180))?;
    world.add_material(Material::new("hill", Color::GREEN))?;
    world.paint(Circle::new((160, 330), 240.0), Color::GREEN);
    let hero = Mover::new(Rect::new((156, 20), (8, 12))).gravity((0.0, 0.4));
    world.spawn(hero.walk(Walk::default()).player(2.0))?;
    Ok(App::new("digger", |_| Ok(Digger(world.clone()))).main())
}
