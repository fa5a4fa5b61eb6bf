//! Saving a world, and loading it again.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use super::World;
use crate::base::draft::Draft;
use crate::base::{Error, Result};
use crate::world::save;

impl World {
    /// Writes all of the world to a file, whole or not at all. The world that [`load`](Self::load) makes of it goes on
    /// exactly as this one does, and the same ids name its movers. Only the last tick's events are left out.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let mut draft = Draft::create(path.as_ref())?;
        save::write(&self.state, &mut draft).map_err(Error::file(path.as_ref()))?;
        draft.finish()
    }

    /// Reads a file that [`save`](Self::save) wrote, in this version or an earlier one.
    ///
    /// # Errors
    /// If the file is damaged, or is not a saved world.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = BufReader::new(File::open(path).map_err(Error::file(path))?);
        save::read(file).map(Self::from_state).map_err(|cause| Error::content(path, cause))
    }

    /// What [`save`](Self::save) would write.
    ///
    /// ```
    /// # use pixelprobe::*;
    /// let mut world = World::new((64, 64))?;
    /// let dot = world.spawn(Mover::new(Rect::new((0, 0), (1, 1))).velocity((0.5, 0.0)))?;
    /// world.tick();
    ///
    /// let mut copy = World::from_bytes(&world.to_bytes())?;
    /// copy.tick();
    /// assert_eq!(copy.mover(dot)?.position().x, 1);
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        save::write(&self.state, &mut bytes).expect("writing to memory cannot fail");
        bytes
    }

    /// As [`load`](Self::load), from memory.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        save::read(bytes).map(Self::from_state)
    }

    /// A number that differs between worlds that differ in anything but their looks. It is the same on every machine.
    #[must_use]
    pub fn fingerprint(&self) -> u64 {
        save::fingerprint(&self.state)
    }
}
