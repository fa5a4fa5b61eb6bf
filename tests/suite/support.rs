//! Helpers that several test modules share.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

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

pub const WALL: Color = Color::YELLOW;

/// A world with one material, named "wall".
pub fn walled(size: impl Into<Size>) -> (World, MaterialId) {
    let mut world = World::new(size).unwrap();
    let wall = world.add_material(Material::new("wall", WALL)).unwrap();
    (world, wall)
}

pub fn block(position: (i32, i32), size: (i32, i32)) -> Mover {
    Mover::new(Rect::new(position, size))
}

/// The same response to scenery, movers and the edge.
pub fn always(mover: Mover, response: Response) -> Mover {
    mover.on(Target::Scenery, response).on(Target::Movers, response).on(Target::Edge, response)
}

/// Runs so many ticks, and returns all their events.
pub fn events(world: &mut World, ticks: usize) -> Vec<Event> {
    let tick = |_| {
        world.tick();
        world.events().to_vec()
    };
    (0..ticks).flat_map(tick).collect()
}

/// Runs so many ticks, and returns each event as "mover event other".
pub fn story(world: &mut World, ticks: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for _ in 0..ticks {
        world.tick();
        lines.extend(world.events().iter().map(|event| {
            let other = event.with().map(|with| format!(" {}", world.name(with))).unwrap_or_default();
            format!("{} {}{other}", world.name(event.mover()), event.name())
        }));
    }
    lines
}

pub fn position(world: &World, id: MoverId) -> (i32, i32) {
    let Point { x, y } = world.mover(id).unwrap().position();
    (x, y)
}

pub fn velocity(world: &World, id: MoverId) -> (f32, f32) {
    let Vec2 { x, y } = world.mover(id).unwrap().velocity();
    (x, y)
}

/// Asserts that no mover is on a material, over the edge or on another mover, without asking the world's index.
#[track_caller]
pub fn assert_all_free(world: &World) {
    let mut taken = vec![false; world.bounds().size().area() as usize];
    for mover in world.movers() {
        for at in crate::naive::pixels(&mover.silhouette()) {
            assert!(world.bounds().contains(at), "{mover:?} is over the edge at tick {}", world.ticks());
            assert_ne!(world.scenery().pixel(at), WALL, "{mover:?} is in a wall at tick {}", world.ticks());
            let was_taken = std::mem::replace(&mut taken[(at.y * world.bounds().right + at.x) as usize], true);
            assert!(!was_taken, "{mover:?} is on another mover at tick {}", world.ticks());
        }
    }
}

pub fn load(text: &str) -> Result<Scene> {
    SceneSource::text("test.toml", text).load(&mut Random::new(0))
}

#[track_caller]
pub fn snapshot(picture: &Canvas, name: &str) {
    assert_snapshot(picture, in_project("tests/snapshots").join(format!("{name}.png")));
}

/// A scratch folder in which to run the program.
pub struct Sandbox(tempfile::TempDir);

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    pub fn files(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The program, without a display, with arguments that are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pixelprobe"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code().unwrap(), stdout, stderr }
    }

    /// The stdout of a headless run that must succeed.
    #[track_caller]
    pub fn play(&self, arguments: &str) -> String {
        let outcome = self.run(&format!("run --headless {arguments}"));
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        outcome.stdout
    }

    pub fn picture(&self, name: &str) -> Canvas<'static> {
        Canvas::open(self.path(name)).unwrap()
    }
}

/// The options of a headless run that prints nothing.
pub fn quiet(ticks: u64) -> Options {
    let mut options = Options::default();
    (options.headless, options.ticks, options.format) = (true, Some(ticks), Format::None);
    options
}

/// Sends a signal, such as `INT`, to a process.
pub fn signal(process: &std::process::Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", process.id())]).status().unwrap().success());
}

/// Polls until `attempt` gives something. The deadline only keeps a failure from hanging.
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(Instant::now() < deadline, "never saw {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

pub fn open(path: impl AsRef<std::path::Path>) -> Result<Scene> {
    Scene::open(path, &mut Random::new(0))
}

/// At least 99% of what is black in `truth` must be solid, and at most 0.1% of what is white.
pub fn assert_reads_as(world: &World, truth: &Canvas, name: &str) {
    assert_eq!(world.bounds(), truth.bounds(), "{name}");
    let [black, white] = [Color::BLACK, Color::WHITE].map(|color| {
        let pixels: Vec<_> = truth.bounds().points().filter(|&at| truth.pixel(at) == color).collect();
        pixels.iter().filter(|&&at| world.material_at(at).is_some()).count() as f32 / pixels.len() as f32
    });
    assert!(black >= 0.99 && white <= 0.001, "{name}: {black} of the ink and {white} of the paper are solid");
}

/// Black well inside the `shapes`, white well outside them, and grey within `margin` of their edges.
pub fn truth_of(shapes: &Canvas, margin: i32) -> Canvas<'static> {
    let mut truth = Canvas::new(shapes.size()).unwrap();
    truth.clear(Color::WHITE);
    let is_ink = |at| shapes.pixel(at).a > 0;
    let ink: Vec<_> = shapes.bounds().points().filter(|&at| is_ink(at)).collect();
    let (core, edge): (Vec<Point>, Vec<Point>) =
        ink.iter().partition(|&&at| Rect::new(at, (1, 1)).grown(1).points().all(is_ink));
    truth.batch(|batch| {
        edge.iter().for_each(|&at| batch.draw(Rect::new(at, (1, 1)).grown(margin), Color::hex(0x808080)));
        core.iter().for_each(|&at| batch.draw(Rect::new(at, (1, 1)), Color::BLACK));
    });
    truth
}
