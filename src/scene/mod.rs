//! Scene files and painted levels.

mod build;
mod check;
mod controls;
mod draws;
mod files;
mod ground;
mod load;
mod movers;
mod play;
mod reader;
mod rules;
#[cfg(feature = "save")]
mod save;
mod schema;
mod source;
mod starter;
pub(crate) mod texts;
pub(crate) mod values;

use std::path::{Path, PathBuf};

pub use check::{Finding, Problem, Report};
pub use source::SceneSource;

use crate::base::{Error, Random, Result};
use crate::level::MapFrame;
use crate::world::World;

/// A world that was loaded from a scene file or a picture, with its rules and the scenes that they lead to. It is a [`Game`](crate::Game) as it is.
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
    pub(crate) play: play::Play,
}

impl Scene {
    /// Loads a `.toml` scene file, a picture or a robot map. `random` places whatever the scene scatters.
    pub fn open(path: impl AsRef<Path>, random: &mut Random) -> Result<Self> {
        SceneSource::file(path).load(random)
    }

    /// The name and value of each counter of the scenes so far, in the order in which they are declared.
    pub fn counters(&self) -> impl Iterator<Item = (&str, i64)> {
        self.play.counters()
    }

    /// The value of one of those.
    pub fn counter(&self, name: &str) -> Option<i64> {
        self.counters().find(|&(known, _)| known == name).map(|(_, value)| value)
    }

    /// Sets a counter. Rules about it fire in the next tick.
    ///
    /// # Errors
    /// If there is no such counter.
    pub fn set_counter(&mut self, name: &str, value: i64) -> Result<()> {
        let known = || self.play.script.counters.iter().map(|counter| counter.name.as_str());
        let fault = || Error::Invalid(values::unknown("counter", name, known()));
        let counter = known().position(|known| known == name).ok_or_else(fault)?;
        self.play.set_counter(counter, value);
        Ok(())
    }

    /// The file of the scene that is being played, as a path from the folder of the first.
    pub fn current(&self) -> &Path {
        &self.play.file().name
    }

    /// The text of the `end` that has stopped the game, if one has.
    pub fn ending(&self) -> Option<&str> {
        self.play.state.ending.as_ref().map(|ending| ending.words.as_str())
    }
}
