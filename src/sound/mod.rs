//! Sounds as values. Only a window plays them.

#[cfg(feature = "sound")]
mod effects;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

#[cfg(feature = "sound")]
use kira::sound::static_sound::StaticSoundData;

use crate::base::files::read_bytes;
use crate::base::{Result, limits};

/// A sound that needs no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// A rising chirp.
    Jump,
    /// Two bright notes.
    Coin,
    /// A burst of noise.
    Hit,
    /// A short note, as of a ball on a bat.
    Blip,
    /// A falling chirp.
    Shot,
    /// A rising chord.
    Win,
    /// Three falling notes.
    Lose,
}

impl Effect {
    pub(crate) const NAMES: [(&str, Self); 7] = [
        ("jump", Self::Jump),
        ("coin", Self::Coin),
        ("hit", Self::Hit),
        ("blip", Self::Blip),
        ("shot", Self::Shot),
        ("win", Self::Win),
        ("lose", Self::Lose),
    ];
}

/// A recording or an [`Effect`]. It is cheap to clone. Without the feature `sound` it is only a name.
#[derive(Clone)]
pub struct Sound {
    name: Arc<str>,
    #[cfg(feature = "sound")]
    pub(crate) data: Arc<StaticSoundData>,
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Sound").field(&self.name).finish()
    }
}

/// A sound equals its clones.
impl PartialEq for Sound {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.name, &other.name)
    }
}

impl Sound {
    /// What a build that cannot play sounds tells the user.
    pub(crate) const UNPLAYABLE: Option<&str> = if cfg!(feature = "sound") {
        None
    } else {
        Some("this build plays no sounds; build it with `--features sound`")
    };

    /// Reads a WAV or Ogg Vorbis file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_bytes(&path, read_bytes(path.as_ref(), limits::SOUND_FILE)?)
    }

    /// Reads such a file from memory, as `include_bytes!` gives it. Errors call it `path`.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Result<Self> {
        let path = path.as_ref();
        #[cfg(not(feature = "sound"))]
        drop(bytes);
        Ok(Self {
            name: path.file_name().unwrap_or_default().to_string_lossy().into(),
            #[cfg(feature = "sound")]
            data: StaticSoundData::from_cursor(std::io::Cursor::new(bytes.into())).map(Arc::new).map_err(|cause| {
                crate::base::Error::content(path, format_args!("cannot read it as a WAV or Ogg Vorbis sound: {cause}"))
            })?,
        })
    }

    /// The name of its file, or of its effect in lower case.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl From<Effect> for Sound {
    fn from(effect: Effect) -> Self {
        Self {
            name: Effect::NAMES[effect as usize].0.into(),
            #[cfg(feature = "sound")]
            data: effects::generate(effect).into(),
        }
    }
}
