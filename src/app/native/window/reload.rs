//! Noticing that a file has been saved.
//!
//! A few files are polled by name. Unlike a watch on the file itself, that also sees an editor
//! rename a new file into place, and it works the same on every system and network drive.

use std::path::PathBuf;
use std::time::SystemTime;

type Stamp = Option<(SystemTime, u64)>;

pub(super) struct Watch {
    files: Vec<(PathBuf, Stamp)>,
    /// Whether they had changed at the last look, and so may still be being written.
    settling: bool,
}

fn stamp(path: &PathBuf) -> Stamp {
    let metadata = std::fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Watch {
    pub fn new(files: &[PathBuf]) -> Self {
        Self { files: files.iter().map(|path| (path.clone(), stamp(path))).collect(), settling: false }
    }

    /// Whether any has changed, and has then stayed the same from one look to the next.
    pub fn was_saved(&mut self) -> bool {
        let mut changed = false;
        for (path, last) in &mut self.files {
            let now = stamp(path);
            changed |= std::mem::replace(last, now) != now;
        }
        std::mem::replace(&mut self.settling, changed) && !changed
    }
}
