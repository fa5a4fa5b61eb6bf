//! A scene's text while it is being built from: it fetches files, and places errors on their lines.

use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;

use super::files::{Files, beside};
use crate::base::picture::Picture;
use crate::base::{Error, Result};
use crate::color::{Color, Palette};
use crate::level::Level;
use crate::sound::Sound;

pub(super) struct Reader<'a, 'f> {
    pub files: &'a mut Files<'f>,
    /// The scene's path from the folder of the first.
    pub name: &'a Path,
    pub text: &'a str,
    /// The paper that the user has named.
    pub paper: Option<Color>,
    /// The level, if it has been decoded already.
    pub ready: Option<Level>,
}

impl Reader<'_, '_> {
    pub fn path(&self) -> PathBuf {
        self.files.path(self.name)
    }

    pub fn fault(&self, span: Range<usize>, cause: impl ToString) -> Error {
        Error::in_text(&self.path(), self.text, span.start, cause)
    }

    /// Places any error of a library call on the line of `value`, unless it has a line already.
    pub fn blame<T, R>(&self, value: &Spanned<T>, result: Result<R>) -> Result<R> {
        result.map_err(|cause| match cause {
            Error::Content { line: Some(_), .. } => cause,
            _ => self.fault(value.span(), cause),
        })
    }

    pub fn picture(&mut self, name: &Spanned<String>) -> Result<Picture> {
        let picture = self.files.picture(&beside(self.name, name.as_ref()));
        self.blame(name, picture)
    }

    pub fn sound(&mut self, name: &Spanned<String>) -> Result<Sound> {
        let sound = self.files.sound(&beside(self.name, name.as_ref()));
        self.blame(name, sound)
    }

    pub fn level(&mut self, name: &Spanned<String>, palette: &Palette) -> Result<Level> {
        let level = self.ready.take().map_or_else(|| self.files.level(&beside(self.name, name.as_ref()), palette), Ok);
        self.blame(name, level)
    }
}
