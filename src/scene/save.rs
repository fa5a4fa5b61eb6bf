//! A game in progress as one file.
//!
//! A scene with rules or controls brings its
//! own files along, so a save goes on as it was even after the game's files have been edited.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Scene;
use super::files::{Bundle, Files};
use super::load::{First, load};
use super::play::{Next, Play, SceneFile, Script, State};
use crate::base::draft::Draft;
use crate::base::envelope::Envelope;
use crate::base::error::ensure;
use crate::base::{Error, Random, Result, limits};
use crate::color::Color;
use crate::level::MapFrame;
use crate::world::World;

const ENVELOPE: Envelope = Envelope { kind: "game", format: 1 };

/// The files follow it in this order, then any world to restart with, and then the world.
#[derive(Serialize, Deserialize)]
struct Header {
    first: String,
    /// The name and the length of each.
    files: Vec<(String, u64)>,
    paper: Option<Color>,
    random_at_load: Random,
    tick_rate: f64,
    map: Option<MapFrame>,
    state: State,
    #[serde(default)]
    first_world_length: u64,
}

impl Scene {
    /// Writes the game as it stands, whole or not at all: the world, the randomness, the counters, the state of the
    /// rules and the current scene. What [`load`](Self::load) makes of it goes on exactly as this does.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Draft::create(path.as_ref())?.with_bytes(self.to_bytes())?.finish()
    }

    /// What [`save`](Self::save) writes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let script = &self.play.script;
        let name = |path: &PathBuf| path.to_string_lossy().replace('\\', "/");
        let first_world = self.play.first_world.as_deref().map(World::to_bytes).unwrap_or_default();
        let header = Header {
            first: name(&script.scenes[0].name),
            files: script.sources.iter().map(|(path, bytes)| (name(path), bytes.len() as u64)).collect(),
            paper: script.paper,
            random_at_load: script.random_at_load.clone(),
            tick_rate: self.tick_rate,
            map: self.map,
            state: self.play.state.clone(),
            first_world_length: first_world.len() as u64,
        };
        let mut bytes = Vec::new();
        let written = ENVELOPE.write(&mut bytes, |mut stream| {
            rmp_serde::encode::write_named(&mut stream, &header).map_err(std::io::Error::other)?;
            script.sources.values().try_for_each(|bytes| stream.write_all(bytes))?;
            stream.write_all(&first_world)?;
            stream.write_all(&self.world.to_bytes())
        });
        written.expect("writing to memory cannot fail");
        bytes
    }

    /// As [`load`](Self::load), from memory.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        ENVELOPE.read(bytes, read)
    }

    /// Reads a file that [`save`](Self::save) wrote. It needs no other file.
    ///
    /// # Errors
    /// If the file is damaged, or is not a saved game.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = BufReader::new(File::open(path).map_err(Error::file(path))?);
        ENVELOPE.read(file, read).map_err(|cause| Error::content(path, cause))
    }
}

fn read(mut stream: &mut dyn Read) -> Result<Scene> {
    let header: Header = rmp_serde::from_read(&mut stream).map_err(Error::other)?;
    let (mut sources, mut first_world, mut world) = (Bundle::new(), Vec::new(), Vec::new());
    for (name, length) in header.files {
        let mut bytes = Vec::new();
        (&mut stream).take(length).read_to_end(&mut bytes)?;
        sources.insert(name.into(), bytes.into());
    }
    (&mut stream).take(header.first_world_length).read_to_end(&mut first_world)?;
    stream.read_to_end(&mut world)?;

    let (name, mut random) = (PathBuf::from(header.first), header.random_at_load);
    let mut play = if sources.is_empty() {
        let scenes = vec![SceneFile { name, tick_rate: header.tick_rate, ..SceneFile::default() }];
        let script = Script { scenes, counters: Vec::new(), sources, paper: None, random_at_load: random.clone() };
        Play::new(Arc::new(script), random)
    } else {
        let mut files = Files::new(&name, &sources);
        let first = First { text: files.text(&name)?, name: name.clone(), paper: header.paper, level: None };
        load(files, first, &mut random)?.0.play
    };
    check(&header.state, &play.script)?;
    limits::check_tick_rate(header.tick_rate)?;
    play.state = header.state;
    play.first_world = (!first_world.is_empty()).then(|| World::from_bytes(&first_world).map(Arc::new)).transpose()?;
    let (world, tick_rate, map) = (World::from_bytes(&world)?, header.tick_rate, header.map);
    Ok(Scene { world, tick_rate, files: Vec::new(), assumptions: Vec::new(), map, play })
}

fn check(state: &State, script: &Script) -> Result<()> {
    let rules = script.scenes.get(state.scene).map(|file| file.rules.len());
    let fits = rules.is_some_and(|rules| state.due.iter().chain(&state.holding).all(|&rule| rule < rules))
        && state.counters.len() == script.counters.len()
        && state.declared.iter().all(|&counter| counter < state.counters.len())
        && !matches!(state.next, Some(Next::Scene(next)) if next >= script.scenes.len());
    ensure!(fits, "its state does not fit its scenes");
    Ok(())
}
