//! The scenes that are embedded in the program. Each is a scene file, and some add a short game.

mod artillery;
mod hitboxes;
mod lidar;
mod pinball;
mod runner;

use pixelprobe::{AnyGame, Error, Game, Random, Result, Scene, SceneSource};

pub struct BuiltIn {
    pub name: &'static str,
    pub text: &'static str,
    pub files: &'static [(&'static str, &'static [u8])],
    /// Makes the game out of its scene.
    game: fn(Scene, &mut Random) -> Result<AnyGame>,
}

macro_rules! built_in {
    ($name:literal, $game:ty) => {
        BuiltIn { name: $name, text: include_str!(concat!("../../assets/", $name, ".toml")), files: &[], game: game::<$game> }
    };
    ($name:literal, $game:ty, $($file:literal),+) => {
        BuiltIn { files: &[$(($file, include_bytes!(concat!("../../assets/", $file)))),+], ..built_in!($name, $game) }
    };
}

pub const BUILT_IN: [BuiltIn; 21] = [
    built_in!("wall", Scene),
    built_in!("wall-slow", Scene),
    built_in!("hitboxes", hitboxes::Hitboxes),
    built_in!("ledge", Scene),
    built_in!("bounce", Scene),
    built_in!("vanish", Scene),
    built_in!("merge", Scene),
    built_in!("runner", runner::Runner, "runner/sky.png", "runner/house.png", "runner/hero.png"),
    built_in!("balls", Scene),
    built_in!("crowd", Scene),
    built_in!("cave", Scene, "cave/level.png", "cave/backdrop.png", "cave/hero.png", "cave/lift.png"),
    built_in!("artillery", artillery::Artillery, "artillery/level.png", "artillery/sky.png", "artillery/walker.png"),
    built_in!(
        "lidar",
        lidar::Lidar,
        "lidar/track.png",
        "lidar/art.png",
        "lidar/red.png",
        "lidar/amber.png",
        "lidar/blue.png",
        "lidar/mint.png",
        "lidar/violet.png"
    ),
    built_in!(
        "pinball",
        pinball::Pinball,
        "pinball/table.png",
        "pinball/art.png",
        "pinball/ball.png",
        "pinball/flipper.png"
    ),
    built_in!("marbles", Scene, "marbles/course.png", "marbles/paper.png"),
    built_in!("sandbox", Scene, "sandbox/level.png", "sandbox/sky.png", "quest/hero.png"),
    built_in!("breakout", Scene, "breakout/level.png", "breakout/night.png", "breakout/paddle.png"),
    built_in!("pong", Scene, "pong/court.png"),
    built_in!("flappy", Scene, "flappy/sky.png", "flappy/pipe.png", "flappy/ground.png", "flappy/bird.png"),
    built_in!("racer", Scene, "racer/track.png", "racer/art.png", "racer/car.png"),
    built_in!(
        "quest",
        Scene,
        "quest/dusk.png",
        "quest/day.png",
        "quest/cavern.png",
        "quest/hall.png",
        "quest/hero.png",
        "quest/slime.png",
        "quest/ending.toml",
        "quest/meadow.toml",
        "quest/meadow.png",
        "quest/meadow-art.png",
        "quest/mine.toml",
        "quest/mine.png",
        "quest/mine-art.png",
        "quest/keep.toml",
        "quest/keep.png",
        "quest/keep-art.png"
    ),
];

impl BuiltIn {
    /// The comment on the first line of its file.
    pub fn about(&self) -> &str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }
}

/// Loads a scene, with the game that a built-in one adds to it.
pub fn start(built_in: Option<&BuiltIn>, source: &SceneSource, random: &mut Random) -> Result<AnyGame> {
    let scene = source.load(random)?;
    match built_in {
        Some(built_in) => (built_in.game)(scene, random),
        None => Ok(AnyGame::new(scene)),
    }
}

/// A game that starts from a scene.
trait FromScene: Game + Send + Sync + 'static {
    fn from_scene(scene: Scene, random: &mut Random) -> Result<Self>;
}

impl FromScene for Scene {
    fn from_scene(scene: Scene, _: &mut Random) -> Result<Self> {
        Ok(scene)
    }
}

fn game<G: FromScene>(scene: Scene, random: &mut Random) -> Result<AnyGame> {
    G::from_scene(scene, random).map(AnyGame::new)
}

/// Something that a game needs its scene to have.
fn required<T>(found: Option<T>, name: &str) -> Result<T> {
    found.ok_or_else(|| Error::Invalid(format!("the scene has no {name}")))
}
