//! Where a scene comes from.

use std::borrow::Cow;
use std::io::Cursor;
use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;

use super::build::{Built, build};
use super::level::Level;
use super::starter::{Detail, Starter};
use super::{Report, Scene};
use crate::base::draft::Draft;
use crate::base::error::ensure;
use crate::base::files::{decode_text, read_text};
use crate::base::picture::Picture;
use crate::base::{Error, Random, Result};
use crate::color::Color;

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
    paper: Option<Color>,
}

impl SceneSource {
    /// A `.toml` scene file, or a picture that is played with a default player.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self { path: path.as_ref().into(), text: None, pictures: Vec::new(), paper: None }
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
    pub fn with_paper(self, paper: Color) -> Self {
        Self { paper: Some(paper), ..self }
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
        let (starter, _) = self.starter(Detail::Colors)?;
        Draft::create(&path)?.with_bytes(&starter.text)?.finish_new()?;
        Ok(path)
    }

    fn is_picture(&self) -> bool {
        self.text.is_none() && !self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    }

    fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// The picture of this name, if it is in memory. Errors call it `path`.
    fn supplied(&self, name: &str, path: &Path) -> Option<Result<Picture>> {
        let (_, bytes) = self.pictures.iter().find(|(known, _)| known == name)?;
        Some(Picture::decode(Cursor::new(bytes), path))
    }

    fn starter(&self, detail: Detail) -> Result<(Starter, Level)> {
        let name = self.file_name();
        let level = Level::new(self.supplied(&name, &self.path).unwrap_or_else(|| Picture::open(&self.path))?)?;
        let starter =
            Starter::new(&level, &name, self.paper, detail).map_err(|cause| Error::content(&self.path, cause))?;
        Ok((starter, level))
    }

    fn build(&self, random: &mut Random) -> Result<Built> {
        let (mut files, mut ready, mut assumptions) = (Vec::new(), None, Vec::new());
        let text = if let Some(text) = &self.text {
            text.clone()
        } else if self.is_picture() {
            let (starter, level) = self.starter(Detail::Bare)?;
            (ready, assumptions) = (Some(level), starter.assumptions);
            starter.text
        } else {
            read_text(&self.path)?
        };
        let is_supplied = self.text.is_some() || self.pictures.iter().any(|(name, _)| *name == self.file_name());
        files.extend((!is_supplied).then(|| self.path.clone()));
        let mut built = build(&mut Reader { source: self, text: &text, files, ready }, random)?;
        built.scene.assumptions.splice(..0, assumptions);
        Ok(built)
    }
}

/// A scene's text while it is being built from: it fetches pictures, and places errors on their lines.
pub(super) struct Reader<'a> {
    source: &'a SceneSource,
    pub text: &'a str,
    pub files: Vec<PathBuf>,
    /// The level, if it has been decoded already.
    pub ready: Option<Level>,
}

impl Reader<'_> {
    pub fn path(&self) -> &Path {
        &self.source.path
    }

    pub fn paper(&self) -> Option<Color> {
        self.source.paper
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
        // A scene that was written on Windows has its separators.
        let path = self.path().with_file_name("").join(name.as_ref().replace('\\', "/"));
        let picture = match self.source.supplied(name.as_ref(), &path) {
            Some(picture) => picture,
            None => Picture::open(&path).inspect(|_| self.files.push(path)),
        };
        self.blame(name, picture)
    }
}
