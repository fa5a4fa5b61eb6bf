//! Loading a scene with every scene that it can lead to, so that a fault in the last level shows before the first is played.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Scene;
use super::build::{Evidence, build};
use super::files::{Files, beside, direct};
use super::play::{Counter, Play, SceneFile, Script};
use super::reader::Reader;
use super::schema::{SceneKeys, in_order};
use super::values::from_toml;
use crate::base::{Error, Random, Result, limits};
use crate::color::Color;
use crate::level::Level;

/// The first scene, as far as its source has prepared it.
pub(super) struct First {
    pub name: PathBuf,
    pub text: String,
    pub paper: Option<Color>,
    pub level: Option<Level>,
}

/// What the scenes of one game have in common.
pub(super) struct Shared {
    pub scenes: Vec<PathBuf>,
    pub counters: Vec<Counter>,
}

impl Shared {
    /// The index of the scene that the one at `from` calls `name`.
    pub fn scene(&self, from: &Path, name: &str) -> Option<usize> {
        let wanted = direct(&beside(from, name));
        self.scenes.iter().position(|scene| *scene == wanted)
    }
}

/// The scene, and for the checker what is known of each of its files.
pub(super) fn load(mut files: Files, first: First, random: &mut Random) -> Result<(Scene, Vec<Evidence>)> {
    let (First { name, text, paper, mut level }, random_at_load) = (first, random.clone());
    let mut shared = Shared { scenes: vec![name], counters: Vec::new() };
    let parsed = parse_all(&mut files, text, &mut shared)?;
    let (mut scenes, mut evidence, mut assumptions) = (Vec::<SceneFile>::new(), Vec::new(), Vec::new());
    for ((text, keys), name) in parsed.iter().zip(&shared.scenes) {
        let is_first = scenes.is_empty();
        let mut reader =
            Reader { files: &mut files, name, text, paper: paper.filter(|_| is_first), ready: level.take() };
        let built = build(&mut reader, keys, &shared, random)?;
        let prefix = if is_first { String::new() } else { format!("in {}, ", name.display()) };
        assumptions.extend(built.assumptions.iter().map(|sentence| format!("{prefix}{sentence}")));
        scenes.push(built.file);
        evidence.push(built.evidence);
    }
    // A scene without rules never starts again, and so need not be kept twice.
    let world = if files.kept.is_some() { scenes[0].start.clone() } else { scenes[0].start.take() };
    let (tick_rate, map) = (scenes[0].tick_rate, scenes[0].map);
    let script =
        Script { scenes, counters: shared.counters, sources: files.kept.unwrap_or_default(), paper, random_at_load };
    let play = Play::new(Arc::new(script), random.branch());
    let world = world.expect("each scene is built with its world");
    Ok((Scene { world, tick_rate, files: files.read, assumptions, map, play }, evidence))
}

/// The text and the keys of each scene, in the order in which they are first named.
fn parse_all(files: &mut Files, first: String, shared: &mut Shared) -> Result<Vec<(String, SceneKeys)>> {
    let (mut texts, mut parsed) = (std::collections::VecDeque::from([first]), Vec::new());
    while let Some(text) = texts.pop_front() {
        let name = shared.scenes[parsed.len()].clone();
        let path = files.path(&name);
        let keys: SceneKeys = from_toml(&path, &text)?;
        if keys.is_scripted() {
            files.kept.get_or_insert_default();
            files.keep(&name, text.as_bytes());
        }
        for (counter, start) in in_order(&keys.counters) {
            if shared.counters.iter().all(|known| known.name != *counter.as_ref()) {
                shared.counters.push(Counter { name: counter.as_ref().clone(), start: start.0.into() });
            }
            if shared.counters.len() > limits::COUNTERS {
                let cause = format_args!("too many counters: the limit is {}", limits::COUNTERS);
                return Err(Error::in_text(&path, &text, counter.span().start, cause));
            }
        }
        for next in
            keys.rule.iter().flat_map(|rule| &rule.as_ref().actions.0).filter_map(|action| action.scene.as_ref())
        {
            if shared.scene(&name, next.as_ref()).is_none() {
                let fault = |cause: String| Error::in_text(&path, &text, next.span().start, cause);
                if shared.scenes.len() == limits::SCENES {
                    return Err(fault(format!("too many scenes: the limit is {}", limits::SCENES)));
                }
                let next = direct(&beside(&name, next.as_ref()));
                texts.push_back(files.text(&next).map_err(|cause| fault(cause.to_string()))?);
                shared.scenes.push(next);
            }
        }
        parsed.push((text, keys));
    }
    Ok(parsed)
}
