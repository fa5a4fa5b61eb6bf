//! Falling sand, as pixels that are edited in place. A ball then rolls down the dune, as on any other scenery.
//!
//! Hold the left mouse button to pour, and the right one to dig.

use std::process::ExitCode;

use pixelprobe::*;

const SAND: Color = Color::hex(0xE0B860);
const STONE: Color = Color::hex(0x6A7080);

/// For how many ticks sand pours by itself.
const POUR: u64 = 1500;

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
    Ok(Sandbox(world))
}

/// Lets each grain drop by a pixel. Then those that lie on something slip to one side, from the top down, so a face
/// that is too steep gives way all at once.
fn fall(rows: &mut [&mut [Color]], random: &mut Random) {
    let (drops, slips) = ((1..rows.len()).rev().map(|y| (y, false)), (1..rows.len()).map(|y| (y, true)));
    for (y, is_slipping) in drops.chain(slips) {
        let [above, below] = &mut rows[y - 1..=y] else { continue };
        for (x, grain) in above.iter_mut().enumerate().filter(|(_, pixel)| pixel.a > 0 && **pixel != STONE) {
            let side = if is_slipping && below[x].a > 0 { random.int(0..2) as isize * 2 - 1 } else { 0 };
            let mut ways =
                [side, -side].into_iter().filter(|_| !is_slipping || side != 0).map(|way| x.wrapping_add_signed(way));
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
        let spout = match world.ticks() {
            _ if tick.input.held(Key::MouseLeft) => Rect::new(mouse, (12, 1)),
            ..POUR => Rect::new((200, 2), (12, 1)),
            _ => Rect::default(),
        };
        if world.ticks() == POUR + 200 {
            world.spawn(Mover::new(Circle::new((265, 190), 9.0)).color(Color::hex(0xF05A48)).friction(0.05))?;
        }
        world.edit(spout, |rows| {
            for pixel in rows.iter_mut().flat_map(|row| row.iter_mut()).filter(|pixel| pixel.a == 0) {
                let shade = tick.random.int(0..96) as u8;
                *pixel = if shade < 24 { Color::rgb(SAND.r - shade, SAND.g - shade, SAND.b - shade) } else { *pixel };
            }
        });
        if tick.input.held(Key::MouseRight) {
            world.carve(Circle::new(mouse, 12.0));
        }
        world.edit(world.bounds(), |rows| fall(rows, tick.random));
        world.tick();
        Ok(())
    }
}

fn main() -> ExitCode {
    App::new("falling sand", setup).main()
}
