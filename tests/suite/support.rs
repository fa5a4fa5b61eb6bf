//! Helpers that several test modules share.

use std::path::{Path, PathBuf};

use pixelprobe::*;
use proptest::test_runner::{Config, RngSeed};

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn reference(name: &str) -> PathBuf {
    in_project("tests/reference").join(name)
}

/// The same cases on every run. `PROPTEST_RNG_SEED` tries others.
pub fn seeded(cases: u32) -> Config {
    let config = Config { cases, failure_persistence: None, max_shrink_iters: 200, ..Config::default() };
    if config.rng_seed == RngSeed::Random { Config { rng_seed: RngSeed::Fixed(1), ..config } } else { config }
}

/// The results of `work` on 1, 2 and 7 threads.
pub fn on_each_pool<R: Send>(work: impl Fn() -> R + Sync) -> [R; 3] {
    [1, 2, 7].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(&work))
}

/// A sprite from rows of text, in which `#` is `color` and anything else is transparent.
pub fn sprite(rows: &[&str], color: Color) -> Sprite {
    let solid = |at: Point| rows[at.y as usize].as_bytes()[at.x as usize] == b'#';
    Sprite::from_fn((rows[0].len() as i32, rows.len() as i32), |at| if solid(at) { color } else { Color::TRANSPARENT })
        .unwrap()
}

/// The canvas as rows of text, with `#` for each pixel that is not transparent.
pub fn ascii(canvas: &Canvas) -> Vec<String> {
    let row = |y| (0..canvas.size().width).map(|x| if canvas.pixel((x, y)).a > 0 { '#' } else { '.' }).collect();
    (0..canvas.size().height).map(row).collect()
}

/// A sprite with a random share of its pixels set, and always one in the middle.
pub fn ragged(random: &mut Random, largest: i32, color: Color) -> Sprite {
    let size = Size::new(random.int(1..largest + 1), random.int(1..largest + 1));
    let (fill, middle) = (random.int(20..130), Rect::from(size).center());
    Sprite::from_fn(size, |at| if at == middle || random.int(0..100) < fill { color } else { Color::TRANSPARENT })
        .unwrap()
}

pub fn point_in(random: &mut Random, area: Rect) -> Point {
    Point::new(random.int(area.left..area.right), random.int(area.top..area.bottom))
}
