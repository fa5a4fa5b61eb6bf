//! Falling sand, as pixels that are edited in place. The ball rests on the dunes as on any other scenery.
//!
//! Hold the left mouse button to pour, and the right one to dig.

use std::process::ExitCode;

use pixelprobe::*;

const SAND: Color = Color::hex(0xE0B860);
const STONE: Color = Color::hex(0x6A7080);

#[derive(Clone)]
struct Sandbox(World);

fn setup(_: &mut Random) -> Result<Sandbox> {
    let mut world = World::new((480, 320))?;
    world.set_background(Color::hex(0x181C28));
    world.set_gravity((0.0, 0.2))?;
    world.add_material(Material::new("sand", Rule::Near { color: SAND, tolerance: 24 }))?;
    world.add_material(Material::new("stone", STONE))?;
    world.paint(Line::new((150, 80), (280, 160)).width(6.0), STONE);
    world.paint(Line::new((400, 150), (300, 230)).width(6.0), STONE);
    world.spawn(Mover::new(Circle::new((200, 20), 9.0)).color(Color::hex(0xF05A48)).friction(0.05))?;
    Ok(Sandbox(world))
}

/// Lets each grain drop by a pixel, straight down or else to one side.
fn fall(rows: &mut [&mut [Color]], aside: isize) {
    for y in (1..rows.len()).rev() {
        let [above, below] = &mut rows[y - 1..=y] else { continue };
        for (x, grain) in above.iter_mut().enumerate().filter(|(_, pixel)| pixel.a > 0 && **pixel != STONE) {
            let mut ways = [0, aside].into_iter().filter_map(|way| x.checked_add_signed(way));
            if let Some(hole) = ways.find(|&x| below.get(x).is_some_and(|pixel| pixel.a == 0)) {
                below[hole] = std::mem::take(grain);
            }
        }
    }
}

impl Game for Sandbox {
    fn world(&self) -> &World {
        &self.0
    }

    fn update(&mut self, tick: &mut Tick) -> Result<()> {
        let (world, mouse) = (&mut self.0, tick.input.mouse());
        let spout = if tick.input.held(Key::MouseLeft) { mouse } else { Point::new(200, 2) };
        world.edit(Rect::new(spout, (12, 1)), |rows| {
            for pixel in rows.iter_mut().flat_map(|row| row.iter_mut()).filter(|pixel| pixel.a == 0) {
                let shade = tick.random.int(0..48) as u8;
                *pixel = if shade < 24 { Color::rgb(SAND.r - shade, SAND.g - shade, SAND.b - shade) } else { *pixel };
            }
        });
        if tick.input.held(Key::MouseRight) {
            world.carve(Circle::new(mouse, 12.0));
        }
        world.edit(world.bounds(), |rows| fall(rows, if tick.random.int(0..2) == 0 { -1 } else { 1 }));
        world.tick();
        Ok(())
    }
}

fn main() -> ExitCode {
    App::new("falling sand", setup).main()
}
