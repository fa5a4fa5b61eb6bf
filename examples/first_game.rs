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

fn main() -> std::process::ExitCode {
    let setup = |_: &mut Random| {
        let mut world = World::new((320, 180))?;
        world.add_material(Material::new("hill", Color::GREEN))?;
        world.paint(Circle::new((160, 330), 240.0), Color::GREEN);
        world.spawn(Mover::new(Rect::new((156, 20), (8, 12))).gravity((0.0, 0.4)).walk(Walk::default()).player(2.0))?;
        Ok(Digger(world))
    };
    App::new("digger", setup).main()
}
