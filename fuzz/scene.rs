//! Any text is either refused or a scene that runs and draws.

#![no_main]

use pixelprobe::{Canvas, Random, SceneSource};

const PICTURE: &[u8] = include_bytes!("../assets/cave/hero.png");

libfuzzer_sys::fuzz_target!(|text: &str| {
    let names = ["cave/level.png", "cave/backdrop.png", "cave/hero.png", "cave/lift.png"];
    let source = names.iter().fold(SceneSource::text("fuzz.toml", text), |all, &name| all.with_picture(name, PICTURE));
    if let Ok(mut scene) = source.load(&mut Random::new(0)) {
        (0..4).for_each(|_| scene.world.tick());
        scene.world.render(&mut Canvas::new((64, 64)).unwrap());
    }
});
