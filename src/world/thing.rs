//! What a mover can meet, and the ids that name it.

/// A material of a [`World`](super::World).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MaterialId(pub(super) u16);

impl MaterialId {
    /// Its place among [`World::materials`](super::World::materials).
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A mover of a [`World`](super::World). Ids are ordered as their movers were spawned. Once the mover is
/// removed its id finds nothing. An id means something only to its own world, and to clones and saves of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MoverId {
    /// How many movers were spawned before it.
    pub(super) number: u32,
    /// Where it is stored. A later mover may take that over.
    pub(super) slot: u32,
}

impl MoverId {
    #[inline(always)]
    pub(super) fn slot(self) -> usize {
        self.slot as usize
    }
}

/// Something that a mover can meet. [`World::name`](super::World::name) gives its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Thing {
    /// Scenery of this material.
    Material(MaterialId),
    /// Another mover.
    Mover(MoverId),
    /// The edge of the world.
    Edge,
}

impl From<MaterialId> for Thing {
    fn from(material: MaterialId) -> Self {
        Self::Material(material)
    }
}

impl From<MoverId> for Thing {
    fn from(mover: MoverId) -> Self {
        Self::Mover(mover)
    }
}

impl Thing {
    /// The mover, if it is one.
    #[inline]
    pub fn mover(self) -> Option<MoverId> {
        if let Self::Mover(id) = self { Some(id) } else { None }
    }
}
