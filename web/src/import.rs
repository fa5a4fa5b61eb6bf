//! Making a project out of the files that a user has picked.

use std::collections::BTreeMap;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use pixelprobe::{Canvas, Color, Error, Random, Result, SceneSource};
use serde_bytes::ByteBuf;

use crate::project::{Project, has_extension, split_folder};

type Files = BTreeMap<String, ByteBuf>;

/// A photograph with a longer side than this is reduced, since a page draws all of it in each frame.
const LONGEST_PHOTOGRAPH: i32 = 2048;
/// What it is reduced to, at most.
const REDUCED: i32 = 1600;

impl Project {
    /// The files that a scene, a picture or a map on disk needs.
    pub fn open(path: &Path) -> Result<Self> {
        let (folder, scene) = (path.with_file_name(""), SceneSource::file(path).load(&mut Random::new(0))?);
        let read = |file: &Path| {
            let bytes = std::fs::read(file).map_err(|cause| Error::File { path: file.into(), cause })?;
            Ok((file.strip_prefix(&folder).unwrap_or(file).to_string_lossy().replace('\\', "/"), bytes.into()))
        };
        let (first, _) = read(path)?;
        Self::with_first(&first, scene.files.iter().map(|file| read(file)).collect::<Result<_>>()?, None)
    }

    /// Plays the scene among some files, or else the robot map, or else the picture. `paper` is its empty colour.
    pub fn import(files: Files, paper: Option<Color>) -> Result<Self> {
        let of_kind = |extensions: &[&str]| {
            let names = files.keys().filter(|name| extensions.is_empty() || has_extension(name, extensions));
            // A later scene is named by an earlier one.
            names.min_by_key(|name| (mentions(&files, name).count(), name.matches('/').count())).cloned()
        };
        let pictures = ["png", "jpg", "jpeg", "gif", "bmp", "webp", "pgm"];
        let first = [&["toml"][..], &["yaml", "yml"], &pictures, &[]].into_iter().find_map(of_kind);
        let first = first.ok_or_else(|| Error::Invalid("there is no file to open".into()))?;
        let (folder, first) = split_folder(&first);
        let in_folder = |(name, bytes): (String, ByteBuf)| (name.strip_prefix(folder).unwrap_or(&name).into(), bytes);
        let mut project = Self { files: files.into_iter().map(in_folder).collect(), ..Self::default() };
        project.restore_folders();
        Self::with_first(first, project.files, paper)
    }

    fn with_first(first: &str, files: Files, paper: Option<Color>) -> Result<Self> {
        let mut project = Self { scene: first.into(), files, ..Self::default() };
        if !has_extension(first, &["toml"]) {
            if has_extension(first, &["jpg", "jpeg"]) && project.files.len() == 1 {
                project.files.values_mut().for_each(reduce_photograph);
            }
            let text = paper.into_iter().fold(project.source(first)?, SceneSource::with_paper).scene_text()?;
            project.scene = format!("{}.toml", project.title());
            project.files.insert(project.scene.clone(), ByteBuf::from(text));
        }
        Ok(project)
    }

    /// Whether a draft names a file that the project lacks, and that is called this.
    pub fn is_waiting_for(&self, name: &str) -> bool {
        mentions(&self.drafts_as_files().collect(), name).any(|path| !self.files.contains_key(&path))
    }

    /// The path of the picture or sound that is called as `name` is.
    pub fn path_of(&self, name: &str) -> Option<String> {
        mentions(&self.files, name).find(|path| self.files.contains_key(path) && !has_extension(path, &["toml"]))
    }

    pub fn add_files(&mut self, files: Files) {
        self.files.extend(files);
        self.restore_folders();
    }

    /// A file dialog drops the folders of files, so each goes where a scene looks for one of its name.
    fn restore_folders(&mut self) {
        let scenes = self.files.iter().filter(|(name, _)| has_extension(name, &["toml"]));
        let mut texts: Files =
            scenes.map(|(name, text)| (name.clone(), text.clone())).chain(self.drafts_as_files()).collect();
        let mut waiting: Vec<String> = self.files.keys().filter(|name| !name.contains('/')).cloned().collect();
        // A scene that moves takes the files that it names along, so the scenes go first.
        waiting.sort_by_key(|name| !has_extension(name, &["toml"]));
        for name in waiting {
            let wanted: Vec<String> = mentions(&texts, &name).collect();
            if let Some(path) = wanted.first().filter(|path| !wanted.contains(&name) && !self.files.contains_key(*path))
            {
                for files in [&mut self.files, &mut texts] {
                    files.remove(&name).map(|bytes| files.insert(path.clone(), bytes));
                }
            }
        }
    }
}

/// The paths under which the scene files name a file that is called as `name` is.
fn mentions<'a>(files: &'a Files, name: &'a str) -> impl Iterator<Item = String> + 'a {
    let scenes = files.iter().filter(move |&(scene, _)| has_extension(scene, &["toml"]) && scene != name);
    scenes.flat_map(move |(scene, text)| {
        let strings = str::from_utf8(text).unwrap_or_default().split(['"', '\'']);
        let folder = split_folder(scene).0;
        strings
            .filter(move |path| split_folder(path).1 == split_folder(name).1)
            .map(move |path| format!("{folder}{path}"))
    })
}

/// A file that cannot be read is left for the loader to refuse.
fn reduce_photograph(file: &mut ByteBuf) {
    let Ok(picture) = Canvas::from_bytes(file) else { return };
    let (size, mut reduced) = (picture.size(), Vec::new());
    let longest = size.width.max(size.height);
    if longest > LONGEST_PHOTOGRAPH {
        let divisor = (longest + REDUCED - 1) / REDUCED;
        let [width, height] = [size.width, size.height].map(|side| (side / divisor).max(1) as u32);
        let small = image::DynamicImage::from(image::imageops::thumbnail(&picture.to_image(), width, height));
        if JpegEncoder::new_with_quality(&mut reduced, 92).encode_image(&small.into_rgb8()).is_ok() {
            *file = reduced.into();
        }
    }
}
