//! Where a scene comes from.

use std::borrow::Cow;
use std::io::Cursor;
use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;

use super::build::{Built, build};
use super::starter::{Choices, Detail, Starter};
use super::{Report, Scene};
use crate::base::draft::Draft;
use crate::base::error::ensure;
use crate::base::files::{decode_text, read_text};
use crate::base::picture::Picture;
use crate::base::{Error, Point, Random, Result};
use crate::color::{Color, Palette, Rule};
use crate::level::map::{MapFile, is_map_file};
use crate::level::{Level, View};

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
    pictures: Vec<(String, Cow<'static, [u8]>)>,
    choices: Choices,
}

impl SceneSource {
    /// A `.toml` scene file, or a picture or a robot map's YAML file that is played with a default player.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self { path: path.as_ref().into(), text: None, pictures: Vec::new(), choices: Choices::default() }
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
            return Ok(Self { pictures: vec![(source.file_name(), bytes)], ..source });
        }
        Ok(Self::text(&path, decode_text(bytes.into_owned(), path.as_ref())?))
    }

    /// Supplies a picture that the scene names, such as one from `include_bytes!`, in place of a file.
    pub fn with_picture(mut self, name: impl Into<String>, bytes: &'static [u8]) -> Self {
        self.pictures.push((name.into(), bytes.into()));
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
        self.build(random).map(|built| built.scene)
    }

    /// Loads the scene and looks for the faults that would otherwise be found by playing it.
    pub fn check(&self) -> Result<Report> {
        self.build(&mut Random::new(0)).map(Report::new)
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
        let (starter, _) = self.starter(Detail::Colors, &mut Vec::new())?;
        Draft::create(&path)?.with_bytes(&starter.text)?.finish_new()?;
        Ok(path)
    }

    fn is_picture(&self) -> bool {
        self.text.is_none() && !self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    }

    fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// Where a file lies that the scene calls `name`.
    fn path_of(&self, name: &str) -> PathBuf {
        if self.is_picture() && name == self.file_name() { self.path.clone() } else { beside(&self.path, name) }
    }

    fn supplied(&self, name: &str) -> Option<&[u8]> {
        self.pictures.iter().find(|(known, _)| known == name).map(|(_, bytes)| &**bytes)
    }

    /// The picture of this name, from memory or else from `path`, which is then added to the `files`.
    fn picture(&self, name: &str, path: PathBuf, files: &mut Vec<PathBuf>) -> Result<Picture> {
        match self.supplied(name) {
            Some(bytes) => Picture::decode(Cursor::new(bytes), &path),
            None => Picture::open(&path).inspect(|_| files.push(path)),
        }
    }

    /// The level of this name: a robot map's file, a picture that has one beside it, or any other picture.
    fn level(&self, name: &str, palette: &Palette, files: &mut Vec<PathBuf>) -> Result<Level> {
        let (path, supplied) = (self.path_of(name), self.supplied(name));
        let read_map = |path: &Path, files: &mut Vec<PathBuf>| {
            files.extend(supplied.is_none().then(|| path.into()));
            MapFile::parse(&supplied.map_or_else(|| read_text(path), |text| decode_text(text.into(), path))?, path)
        };
        if is_map_file(&path) {
            let file = read_map(&path, files)?;
            let picture = self.picture(&file.image, beside(&path, &file.image), files);
            return Level::read_map(
                picture.map_err(|cause| Error::content(&path, format!("its `image`: {cause}")))?,
                &file,
            );
        }
        let picture = self.picture(name, path.clone(), files)?;
        match (supplied.is_none() && Level::may_be_a_map(palette)).then(|| MapFile::beside(&path)).flatten() {
            Some(map) => Level::read_map(picture, &read_map(&map, files)?),
            None => Level::read(picture, palette).map_err(|cause| Error::content(&path, cause)),
        }
    }

    fn starter(&self, detail: Detail, files: &mut Vec<PathBuf>) -> Result<(Starter, Level)> {
        let (name, palette) = (self.file_name(), Palette { paper: self.choices.paper, ..Rule::Any.into() });
        let level = self.level(&name, &palette, files)?;
        let starter = Starter::new(&level, &name, self.choices, detail);
        Ok((starter.map_err(|cause| Error::content(&self.path, cause))?, level))
    }

    fn build(&self, random: &mut Random) -> Result<Built> {
        let (mut files, mut ready, mut assumptions) = (Vec::new(), None, Vec::new());
        ensure!(
            self.is_picture() || self.choices.start.is_none() && self.choices.view.is_none(),
            "--start, --top-down and --side-on are for a picture or a map; {} places its own movers",
            self.path.display()
        );
        let text = if let Some(text) = &self.text {
            text.clone()
        } else if self.is_picture() {
            let (starter, level) = self.starter(Detail::Bare, &mut files)?;
            (ready, assumptions) = (Some(level), starter.assumptions);
            starter.text
        } else {
            files.push(self.path.clone());
            read_text(&self.path)?
        };
        let mut built = build(&mut Reader { source: self, text: &text, files, ready }, random)?;
        built.scene.assumptions.extend(assumptions);
        Ok(built)
    }
}

/// Where a file lies that another calls `name`. One that was written on Windows has its separators.
fn beside(file: &Path, name: &str) -> PathBuf {
    file.with_file_name("").join(name.replace('\\', "/"))
}

/// A scene's text while it is being built from: it fetches pictures, and places errors on their lines.
pub(super) struct Reader<'a> {
    source: &'a SceneSource,
    pub text: &'a str,
    pub files: Vec<PathBuf>,
    /// The level, if it has been decoded already.
    ready: Option<Level>,
}

impl Reader<'_> {
    pub fn path(&self) -> &Path {
        &self.source.path
    }

    pub fn paper(&self) -> Option<Color> {
        self.source.choices.paper
    }

    pub fn fault(&self, span: Range<usize>, cause: impl ToString) -> Error {
        Error::in_text(self.path(), self.text, span.start, cause)
    }

    /// Places any error of a library call on the line of `value`, unless it has a line already.
    pub fn blame<T, R>(&self, value: &Spanned<T>, result: Result<R>) -> Result<R> {
        result.map_err(|cause| match cause {
            Error::Content { line: Some(_), .. } => cause,
            _ => self.fault(value.span(), cause),
        })
    }

    pub fn picture(&mut self, name: &Spanned<String>) -> Result<Picture> {
        let picture = self.source.picture(name.as_ref(), self.source.path_of(name.as_ref()), &mut self.files);
        self.blame(name, picture)
    }

    pub fn level(&mut self, name: &Spanned<String>, palette: &Palette) -> Result<Level> {
        match self.ready.take().map_or_else(|| self.source.level(name.as_ref(), palette, &mut self.files), Ok) {
            Err(cause) => Err(self.fault(name.span(), cause)),
            level => level,
        }
    }
}
