//! What the names in a scene's rules stand for.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use crate::base::Size;
use crate::world::{Group, MaterialId, Mover, MoverId, Thing, World};

/// Some of the things in a world.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::scene) enum Name {
    Anything,
    Edge,
    Scenery,
    Material(MaterialId),
    Movers,
    Group(Group),
    /// The mover at this index of [`Names::movers`], with its copies.
    Mover(usize),
}

/// A `[[mover]]` that has a name.
pub(in crate::scene) struct NamedMover {
    pub name: String,
    pub mover: Mover,
    pub size: Size,
    /// Whether it has a `count`, or a rule spawns it.
    pub has_copies: bool,
}

#[derive(Default)]
pub(in crate::scene) struct Names {
    pub movers: Vec<NamedMover>,
    pub known: BTreeMap<String, Name>,
    /// Unlike `known`, this also has a mover whose name is a group's too.
    pub indexes: BTreeMap<String, usize>,
}

impl Names {
    /// The names that are not those of movers or groups.
    pub fn new(world: &World) -> Self {
        let fixed = [("edge", Name::Edge), ("scenery", Name::Scenery), ("mover", Name::Movers)];
        let materials = world.materials().map(|(id, material)| (material.name.as_str(), Name::Material(id)));
        Self {
            known: fixed.into_iter().chain(materials).map(|(text, name)| (text.into(), name)).collect(),
            ..Self::default()
        }
    }

    pub fn add_mover(&mut self, mover: NamedMover) {
        self.known.entry(mover.name.clone()).or_insert(Name::Mover(self.movers.len()));
        self.indexes.insert(mover.name.clone(), self.movers.len());
        self.movers.push(mover);
    }

    /// Every name that takes in a thing, also one that has gone in the last tick.
    pub fn of(&self, world: &World, thing: Option<Thing>) -> SmallVec<Name, 4> {
        let own = match thing {
            None => [None; 3],
            Some(Thing::Edge) => [Some(Name::Edge), None, None],
            Some(Thing::Material(id)) => [Some(Name::Scenery), Some(Name::Material(id)), None],
            Some(Thing::Mover(id)) => {
                let (name, group) = world.name_and_group(id);
                [
                    Some(Name::Movers),
                    group.map(Name::Group),
                    name.and_then(|name| self.indexes.get(name)).map(|&index| Name::Mover(index)),
                ]
            }
        };
        own.into_iter().flatten().chain([Name::Anything]).collect()
    }

    pub fn takes_in(&self, world: &World, name: Name, thing: impl Into<Thing>) -> bool {
        self.of(world, Some(thing.into())).contains(&name)
    }

    /// The movers that a name takes in.
    pub fn movers_in(&self, world: &World, name: Name) -> Vec<MoverId> {
        match name {
            Name::Mover(index) if !self.movers[index].has_copies => {
                world.find_mover(&self.movers[index].name).into_iter().collect()
            }
            _ => world.movers().map(|mover| mover.id()).filter(|&id| self.takes_in(world, name, id)).collect(),
        }
    }
}
