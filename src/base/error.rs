//! The one error type.

use std::io;
use std::path::{Path, PathBuf};

use super::text::lines_before;

/// A result whose error is an [`Error`] unless stated.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Each message names its cause and can be shown to a user as it is.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value makes no sense, or is past one of the [`limits`](crate::limits).
    #[error("{0}")]
    Invalid(String),
    /// The mover was removed.
    #[error("that mover is no longer in the world")]
    NoSuchMover,
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A picture, scene or replay has a fault in it.
    #[error("{}{}: {cause}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    Content {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1, if the fault has one.
        line: Option<usize>,
        /// What is wrong.
        cause: String,
    },
    /// The window could not be opened or drawn.
    #[error("the window failed: {0}")]
    Window(String),
}

impl Error {
    pub(crate) fn file(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File { path: path.into(), cause }
    }

    pub(crate) fn content(path: &Path, cause: impl ToString) -> Self {
        Self::Content { path: path.into(), line: None, cause: cause.to_string() }
    }

    /// A fault at byte `offset` of a file's `text`.
    pub(crate) fn in_text(path: &Path, text: &str, offset: usize, cause: impl ToString) -> Self {
        Self::Content { path: path.into(), line: Some(1 + lines_before(text, offset)), cause: cause.to_string() }
    }
}

/// Returns [`Error::Invalid`] with a formatted message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::Invalid(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
