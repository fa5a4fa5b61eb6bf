//! Drawing, beside tiny-skia, and probing.

mod shared;

use pixelprobe::*;
use shared::drawing::{FRAME, Work};
use shared::race::{Runner, race, readable};
use shared::worlds::{GROUND, moves, terrain};

fn main() -> Result<()> {
    println!("| A {FRAME} frame | pixelprobe | tiny-skia | Ratio |\n|---|--:|--:|--:|");
    for work in Work::all() {
        let (mut canvas, mut bytes) = (Canvas::new(FRAME)?, vec![0; FRAME.area() as usize * 4]);
        let skia = work.tiny_skia();
        let times = race([Runner::new("ours", || work.draw(&mut canvas)), Runner::new("theirs", || skia(&mut bytes))]);
        work.assert_agrees(&canvas, "tiny-skia", &bytes);
        let (ours, theirs) = (times[0].1, times[1].1);
        println!("| {} | {} | {} | {:.1}× |", work.name, readable(ours), readable(theirs), theirs / ours);
    }

    println!("\n| Instruction set | All those frames |\n|---|--:|");
    let (works, sets) = (&Work::all(), InstructionSet::available());
    let runners = sets.iter().map(|&set| {
        let mut canvas = Canvas::new(FRAME).unwrap();
        canvas.set_instruction_set(set);
        Runner::new("", move || works.iter().for_each(|work| work.draw(&mut canvas)))
    });
    sets.iter().zip(race(runners)).for_each(|(set, (_, ms))| println!("| {set:?} | {} |", readable(ms)));

    println!("\n| A 32×32 sprite swept 16 pixels | Canvas | World |\n|---|--:|--:|");
    let world = terrain();
    for (name, hit) in [("miss", false), ("hit", true)] {
        let (moves, bare) = (moves(&world, hit, 10_000), world.scenery().probe(GROUND));
        let times = race([
            Runner::new("canvas", || moves.iter().filter_map(|(body, by)| bare.sweep(body, *by).hit).count()),
            Runner::new("world", || moves.iter().filter_map(|(body, by)| world.probe().sweep(body, *by).hit).count()),
        ]);
        println!("| {name} | {} | {} |", readable(times[0].1 / 1e4), readable(times[1].1 / 1e4));
    }
    Ok(())
}
