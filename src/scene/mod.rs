//! Scene files and painted levels.

mod build;
mod check;
mod draws;
mod ground;
mod movers;
mod schema;
mod source;
mod starter;
pub(crate) mod values;

use std::path::{Path, PathBuf};

pub use check::{Finding, Problem, Report};
pub use source::SceneSource;

use crate::base::{Random, Result};
use crate::level::MapFrame;
use crate::world::World;

/// A world that was loaded from a scene file or a picture. It is a [`Game`](crate::Game) as it is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene {
    /// The world.
    pub world: World,
    /// Ticks a second in a window.
    pub tick_rate: f64,
    /// The files that it was read from.
    pub files: Vec<PathBuf>,
    /// What had to be assumed about a picture, or follows from a key that is left out, in sentences.
    pub assumptions: Vec<String>,
    /// Where its pixels lie in metres, if its level is a robot map with a YAML file.
    pub map: Option<MapFrame>,
}

impl Scene {
    /// Loads a `.toml` scene file, a picture or a robot map. `random` places whatever the scene scatters.
    pub fn open(path: impl AsRef<Path>, random: &mut Random) -> Result<Self> {
        SceneSource::file(path).load(random)
    }
}
