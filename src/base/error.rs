//! The one error type.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::text::lines_before;

/// A result whose error is an [`Error`] unless stated.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Each message names its cause and can be shown to a user as it is.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A value makes no sense, or is past one of the [`limits`](crate::limits).
    Invalid(String),
    /// The mover was removed.
    NoSuchMover,
    /// A file could not be read or written.
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A picture, scene or replay has a fault in it.
    Content {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1, if the fault has one.
        line: Option<usize>,
        /// What is wrong.
        cause: String,
    },
    /// The window could not be opened or drawn.
    Window(String),
    /// An error of the game's own, from [`Error::other`] or from `?` on an [`io::Error`].
    Other(Box<dyn std::error::Error + Send + Sync>),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Invalid(cause) => f.write_str(cause),
            Self::NoSuchMover => f.write_str("that mover is no longer in the world"),
            Self::File { path, cause } => write!(f, "{}: {cause}", path.display()),
            Self::Content { path, line: Some(line), cause } => write!(f, "{}:{line}: {cause}", path.display()),
            Self::Content { path, line: None, cause } => write!(f, "{}: {cause}", path.display()),
            Self::Window(cause) => write!(f, "the window failed: {cause}"),
            Self::Other(cause) => cause.fmt(f),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        // Each message holds its cause's already, so a chain goes on with what lies under that.
        match self {
            Self::File { cause, .. } => cause.source(),
            Self::Other(cause) => cause.source(),
            _ => None,
        }
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::other(cause)
    }
}

#[cfg(feature = "pictures")]
impl From<image::ImageError> for Error {
    fn from(cause: image::ImageError) -> Self {
        Self::other(cause)
    }
}

impl From<Box<dyn std::error::Error + Send + Sync>> for Error {
    fn from(cause: Box<dyn std::error::Error + Send + Sync>) -> Self {
        Self::Other(cause)
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let kind = match &error {
            Error::File { cause, .. } => cause.kind(),
            Error::Content { .. } => io::ErrorKind::InvalidData,
            Error::Invalid(_) => io::ErrorKind::InvalidInput,
            _ => io::ErrorKind::Other,
        };
        Self::new(kind, error)
    }
}

impl Error {
    /// Wraps any other error, or a message, so that a game can return it.
    pub fn other(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Other(cause.into())
    }

    pub(crate) fn file(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File { path: path.into(), cause }
    }

    pub(crate) fn content(path: &Path, cause: impl ToString) -> Self {
        Self::Content { path: path.into(), line: None, cause: cause.to_string() }
    }

    /// The same fault, in a text that has so many more lines before it.
    #[cfg(feature = "app")]
    pub(crate) fn after_lines(self, lines: usize) -> Self {
        match self {
            Self::Content { path, line, cause } => Self::Content { path, line: line.map(|line| line + lines), cause },
            other => other,
        }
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
            return Err($crate::base::error::Error::Invalid(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
