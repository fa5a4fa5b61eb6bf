//! The files of a scene, from memory or from disk.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::{Component, Path, PathBuf};

use crate::base::files::{decode_text, read_bytes};
use crate::base::picture::Picture;
use crate::base::{Error, Result, limits};
use crate::color::Palette;
use crate::level::Level;
use crate::level::map::{MapFile, is_map_file};
use crate::sound::Sound;

/// Files in memory, by their paths from the folder of the first scene.
pub(super) type Bundle = BTreeMap<PathBuf, Cow<'static, [u8]>>;

/// Each file is named by its path from the folder of the first scene.
pub(super) struct Files<'a> {
    first: &'a Path,
    supplied: &'a Bundle,
    /// Those that have been read from disk.
    pub read: Vec<PathBuf>,
    /// A copy of each that has been read, if a save will need them.
    pub kept: Option<Bundle>,
}

/// Where a file lies that another calls `name`. One that was written on Windows has its separators.
pub(super) fn beside(file: &Path, name: &str) -> PathBuf {
    file.with_file_name("").join(name.replace('\\', "/"))
}

/// A path without its detours, so that each file has one name.
pub(super) fn direct(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if direct.file_name().is_some() => _ = direct.pop(),
            part => direct.push(part),
        }
    }
    direct
}

impl<'a> Files<'a> {
    pub fn new(first: &'a Path, supplied: &'a Bundle) -> Self {
        Self { first, supplied, read: Vec::new(), kept: None }
    }

    /// What errors call a file, and where it is looked for.
    pub fn path(&self, name: &Path) -> PathBuf {
        self.first.with_file_name("").join(name)
    }

    fn bytes(&mut self, name: &Path, limit: u64) -> Result<Cow<'a, [u8]>> {
        let bytes: Cow<[u8]> = match self.supplied.get(&direct(name)) {
            Some(bytes) => bytes[..].into(),
            None if cfg!(target_family = "wasm") => {
                return Err(Error::content(name, "no such file; open it together with the scene"));
            }
            None => read_bytes(&self.path(name), limit).inspect(|_| self.read.push(self.path(name)))?.into(),
        };
        self.keep(name, &bytes);
        Ok(bytes)
    }

    pub fn keep(&mut self, name: &Path, bytes: &[u8]) {
        if let Some(kept) = &mut self.kept {
            kept.entry(direct(name)).or_insert_with(|| bytes.to_vec().into());
        }
    }

    pub fn text(&mut self, name: &Path) -> Result<String> {
        decode_text(self.bytes(name, limits::TEXT_FILE)?.into_owned(), &self.path(name))
    }

    pub fn sound(&mut self, name: &Path) -> Result<Sound> {
        Sound::from_bytes(self.path(name), self.bytes(name, limits::SOUND_FILE)?)
    }

    pub fn picture(&mut self, name: &Path) -> Result<Picture> {
        let path = self.path(name);
        if self.supplied.contains_key(&direct(name)) || cfg!(target_family = "wasm") {
            return Picture::decode(Cursor::new(self.bytes(name, u64::MAX)?), &path);
        }
        // Decoding from the file refuses one that is too large before it has been read.
        let picture = Picture::open(&path)?;
        match self.kept {
            Some(_) => drop(self.bytes(name, u64::MAX)?),
            None => self.read.push(path),
        }
        Ok(picture)
    }

    /// A robot map by its file, or by a picture that has one beside it, or else any other picture.
    pub fn level(&mut self, name: &Path, palette: &Palette) -> Result<Level> {
        let path = self.path(name);
        if is_map_file(name) {
            let file = MapFile::parse(&self.text(name)?, &path)?;
            let picture = self.picture(&beside(name, &file.image));
            return Level::read_map(
                picture.map_err(|cause| Error::content(&path, format!("its `image`: {cause}")))?,
                &file,
            );
        }
        let picture = self.picture(name)?;
        let map = if self.supplied.contains_key(&direct(name)) {
            let names_it = |text: &[u8]| str::from_utf8(text).is_ok_and(|text| MapFile::names(text, name));
            self.supplied.iter().find(|(map, text)| is_map_file(map) && names_it(text)).map(|(map, _)| map.clone())
        } else {
            MapFile::beside(&path).and_then(|map| Some(name.with_file_name(map.file_name()?)))
        };
        match map.filter(|_| Level::may_be_a_map(palette)) {
            Some(map) => Level::read_map(picture, &MapFile::parse(&self.text(&map)?, &self.path(&map))?),
            None => Level::read(picture, palette).map_err(|cause| Error::content(&path, cause)),
        }
    }
}
