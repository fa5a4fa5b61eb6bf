//! Where a scene comes from.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::build::Evidence;
use super::files::{Bundle, Files, beside, direct};
use super::load::{First, load};
use super::movers::spawn_movers;
use super::reader::Reader;
use super::schema::{MoverKeys, SceneKeys};
use super::starter::{Choices, Detail, Starter};
use super::values::from_toml;
use super::{Report, Scene};
use crate::base::draft::Draft;
use crate::base::error::ensure;
use crate::base::files::decode_text;
use crate::base::{Error, Point, Random, Result};
use crate::color::{Color, Palette, Rule};
use crate::level::{Level, View};
use crate::world::{MoverId, World};

/// A scene file, a bare picture, or a scene's text with its pictures. Files are read anew at each use.
///
/// ```
/// use pixelprobe::{Random, SceneSource};
///
/// let text = "size = [64, 64]\n[[mover]]\nname = 'dot'\nrect = [0, 0, 1, 1]";
/// let scene = SceneSource::text("dot.toml", text).load(&mut Random::new(0))?;
/// assert!(scene.world.find_mover("dot").is_some());
/// # Ok::<(), pixelprobe::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SceneSource {
    path: PathBuf,
    text: Option<String>,
    supplied: Bundle,
    choices: Choices,
}

impl SceneSource {
    /// A `.toml` scene file, or a picture or a robot map's YAML file that is played with a default player.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self { path: path.as_ref().into(), text: None, supplied: Bundle::new(), choices: Choices::default() }
    }

    /// A scene's text. Errors call it `path`, and its pictures are looked for beside that.
    pub fn text(path: impl AsRef<Path>, text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..Self::file(path) }
    }

    /// A scene file or a picture that is in memory, as `include_bytes!` gives it. The end of `path` says which.
    ///
    /// # Errors
    /// If a scene file is not text.
    pub fn bytes(path: impl AsRef<Path>, bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        let (source, bytes) = (Self::file(&path), bytes.into());
        if source.is_picture() {
            return Ok(Self { supplied: [(source.name(), bytes)].into(), ..source });
        }
        Ok(Self::text(&path, decode_text(bytes.into_owned(), path.as_ref())?))
    }

    /// Supplies a picture that the scene names, such as one from `include_bytes!`, in place of a file. Sounds and
    /// later scenes are supplied the same way. `name` is the path from this scene's folder.
    pub fn with_picture(self, name: impl Into<String>, bytes: &'static [u8]) -> Self {
        self.with_file(name, bytes)
    }

    /// As [`with_picture`](Self::with_picture), for bytes that may be owned.
    pub fn with_file(mut self, name: impl Into<String>, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        self.supplied.insert(direct(&beside(Path::new(""), &name.into())), bytes.into());
        self
    }

    /// Names the colour of the level that is empty, in place of what the scene says or the picture suggests.
    pub fn with_paper(mut self, paper: Color) -> Self {
        self.choices.paper = Some(paper.opaque());
        self
    }

    /// Starts the player of a bare picture or map on this pixel.
    pub fn with_start(mut self, start: impl Into<Point>) -> Self {
        self.choices.start = Some(start.into());
        self
    }

    /// Says from where a bare picture or map is seen, in place of what it suggests.
    pub fn with_view(mut self, view: View) -> Self {
        self.choices.view = Some(view);
        self
    }

    /// Builds the scene. `random` places whatever it scatters.
    pub fn load(&self, random: &mut Random) -> Result<Scene> {
        self.build(random).map(|(scene, _)| scene)
    }

    /// Adds the movers of this scene file to another world, and nothing else of it. Their `on` names that world's
    /// materials and groups.
    ///
    /// # Errors
    /// As for loading, or if a mover has `start`, `keys` or `drive`, which need its own scene.
    pub fn spawn_into(&self, world: &mut World, random: &mut Random) -> Result<Vec<MoverId>> {
        let (mut files, name) = (Files::new(&self.path, &self.supplied), self.name());
        let text = self.text.clone().map_or_else(|| files.text(&name), Ok)?;
        let keys: SceneKeys = from_toml(&self.path, &text)?;
        let needs_scene = |mover: &MoverKeys| mover.start.is_some() || mover.keys.is_some() || mover.drive().is_some();
        ensure!(
            !keys.mover.iter().any(|mover| needs_scene(mover.as_ref())),
            "a mover with `start`, `keys` or `drive` must be in its scene from the beginning"
        );
        let mut reader = Reader { files: &mut files, name: &name, text: &text, paper: None, ready: None };
        Ok(spawn_movers(&mut reader, &keys, &vec![None; keys.mover.len()], world, random)?.ids)
    }

    /// Loads the scene and looks for the faults that would otherwise be found by playing it.
    pub fn check(&self) -> Result<Report> {
        self.build(&mut Random::new(0)).map(|(scene, evidence)| Report::new(scene, &evidence))
    }

    /// Writes a commented scene file beside a picture, with its main colours as materials, and
    /// returns its path. The scene collides exactly as the bare picture does.
    ///
    /// # Errors
    /// If the picture cannot be played, or the file exists.
    pub fn write_scene_file(&self) -> Result<PathBuf> {
        ensure!(self.is_picture(), "{} is a scene file already; name a picture", self.path.display());
        let path = self.path.with_extension("toml");
        ensure!(path.symlink_metadata().is_err(), "{} exists, and is left as it is", path.display());
        let text = self.scene_text()?;
        Draft::create(&path)?.with_bytes(&text)?.finish_new()?;
        Ok(path)
    }

    /// The text that [`write_scene_file`](Self::write_scene_file) writes.
    pub fn scene_text(&self) -> Result<String> {
        Ok(self.starter(Detail::Colors, &mut Files::new(&self.path, &self.supplied))?.0.text)
    }

    fn is_picture(&self) -> bool {
        self.text.is_none() && !self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    }

    fn name(&self) -> PathBuf {
        self.path.file_name().unwrap_or_default().into()
    }

    fn starter(&self, detail: Detail, files: &mut Files) -> Result<(Starter, Level)> {
        let level = files.level(&self.name(), &Palette { paper: self.choices.paper, ..Rule::Any.into() })?;
        let starter = Starter::new(&level, &self.name().to_string_lossy(), self.choices, detail);
        Ok((starter.map_err(|cause| Error::content(&self.path, cause))?, level))
    }

    fn build(&self, random: &mut Random) -> Result<(Scene, Vec<Evidence>)> {
        ensure!(
            self.is_picture() || self.choices.start.is_none() && self.choices.view.is_none(),
            "--start, --top-down and --side-on are for a picture or a map; {} places its own movers",
            self.path.display()
        );
        let (mut files, name) = (Files::new(&self.path, &self.supplied), self.name());
        let (text, level, assumptions) = match &self.text {
            Some(text) => (text.clone(), None, Vec::new()),
            None if self.is_picture() => {
                let (Starter { text, assumptions }, level) = self.starter(Detail::Bare, &mut files)?;
                (text, Some(level), assumptions)
            }
            None => (files.text(&name)?, None, Vec::new()),
        };
        let (mut scene, evidence) = load(files, First { name, text, paper: self.choices.paper, level }, random)?;
        scene.assumptions.extend(assumptions);
        Ok((scene, evidence))
    }
}
