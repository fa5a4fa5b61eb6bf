//! The files of one game, in memory.

use std::collections::BTreeMap;
use std::path::Path;

use pixelprobe::{AnyGame, Error, Result, Run, SceneSource};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::builtin::{self, BUILT_IN, BuiltIn};

/// Browsers keep projects in this form, so a later version may add fields but must not change these.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Project {
    /// The name of the first scene file.
    pub scene: String,
    /// Each by its path from the folder of that file. Together they always load.
    pub files: BTreeMap<String, ByteBuf>,
    /// Texts that the user has typed, but that do not load.
    pub drafts: BTreeMap<String, String>,
    /// The built-in scene that it began as, which may add a game in Rust.
    pub built_in: Option<String>,
}

fn find_built_in(name: &str) -> Option<&'static BuiltIn> {
    BUILT_IN.iter().find(|scene| scene.name == name)
}

impl Project {
    pub fn built_in(name: &str) -> Option<Self> {
        let (found, scene) = (find_built_in(name)?, format!("{name}.toml"));
        let files = found.files.iter().copied().chain([(scene.as_str(), found.text.as_bytes())]);
        let files = files.map(|(name, bytes)| (name.into(), bytes.to_vec().into())).collect();
        Some(Self { scene, files, built_in: Some(name.into()), ..Self::default() })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        rmp_serde::from_slice(bytes).map_err(|cause| Error::Invalid(format!("the stored game is damaged: {cause}")))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        rmp_serde::to_vec_named(self).expect("names and bytes can always be written")
    }

    pub fn title(&self) -> &str {
        self.scene.rsplit_once('.').map_or(&self.scene, |(stem, _)| stem)
    }

    /// Whether part of the game is Rust, which its files do not hold.
    pub fn has_rust(game: &AnyGame) -> bool {
        game.downcast_ref::<pixelprobe::Scene>().is_none()
    }

    pub fn start(&self) -> Result<Run<AnyGame>> {
        let source = self.source(&self.scene)?;
        Run::start(0, |random| builtin::start(self.built_in.as_deref().and_then(find_built_in), &source, random))
    }

    /// One of its files as a scene, with all the others at hand.
    pub(crate) fn source(&self, name: &str) -> Result<SceneSource> {
        let source = SceneSource::bytes(name, self.files.get(name).map_or(Vec::new(), |bytes| bytes.to_vec()))?;
        Ok(self.files.iter().fold(source, |source, (name, bytes)| source.with_file(name, bytes.to_vec())))
    }

    /// A file as the editor shows it.
    pub fn text(&self, name: &str) -> String {
        let saved = || String::from_utf8_lossy(self.files.get(name).map_or(&[], |bytes| bytes)).into();
        self.drafts.get(name).cloned().unwrap_or_else(saved)
    }

    pub(crate) fn drafts_as_files(&self) -> impl Iterator<Item = (String, ByteBuf)> {
        self.drafts.iter().map(|(name, text)| (name.clone(), ByteBuf::from(text.clone())))
    }

    /// Takes in the drafts, if the game loads with them.
    pub fn adopt_drafts(&mut self) -> Result<Run<AnyGame>> {
        let mut edited = Self { drafts: BTreeMap::new(), ..self.clone() };
        edited.files.extend(self.drafts_as_files());
        edited.start().inspect(|_| *self = edited)
    }

    /// The name of the picture that holds a scene's edits. A scene that has no such key is given one.
    pub fn edits_of(&mut self, scene: &str) -> Result<String> {
        let (folder, name) = split_folder(scene);
        let keys: toml::Table =
            toml::from_slice(self.files.get(scene).map_or(&[], |text| text)).map_err(Error::other)?;
        if let Some(picture) = keys.get("edits").and_then(toml::Value::as_str) {
            return Ok(format!("{folder}{picture}"));
        }
        // A picture that an earlier key named may still be there.
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let mut names = [format!("{stem}-edits.png")].into_iter().chain((2..).map(|n| format!("{stem}-edits-{n}.png")));
        let picture = names.find(|name| !self.files.contains_key(&format!("{folder}{name}"))).unwrap_or_default();
        self.add_key(scene, &format!("edits = {}  # your strokes", toml::Value::from(&*picture)));
        Ok(format!("{folder}{picture}"))
    }

    /// Adds a line to a scene file and to any draft of it. Before the first key is the one place that suits any file.
    pub fn add_key(&mut self, scene: &str, line: &str) {
        let with_line = |text: &str| {
            let text = text.trim_start_matches('\u{feff}');
            let heading: usize =
                text.split_inclusive('\n').take_while(|line| line.starts_with('#')).map(str::len).sum();
            format!("{}{line}\n{}", &text[..heading], &text[heading..])
        };
        self.drafts.entry(scene.into()).and_modify(|draft| *draft = with_line(draft));
        self.files
            .entry(scene.into())
            .and_modify(|bytes| *bytes = ByteBuf::from(with_line(&String::from_utf8_lossy(bytes))));
    }
}

/// A path's folder, with its last slash, and the file's own name.
pub(crate) fn split_folder(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

pub(crate) fn has_extension(name: &str, extensions: &[&str]) -> bool {
    Path::new(name).extension().is_some_and(|own| extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
}
