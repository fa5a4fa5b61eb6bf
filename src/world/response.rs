//! What a mover does about the things that it meets.

use crate::base::error::ensure;
use crate::base::{Result, Side};
use crate::world::thing::MaterialId;

/// What a mover does when a strip holds something.
///
/// Each mover follows its own response, even when the other's differs: one that passes goes through
/// one that would slide, and one that bounces off one that does not meets it as it would a moving wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Response {
    /// Lose only the part of the velocity that goes into the surface.
    #[default]
    Slide,
    /// Lose all the velocity.
    Stop,
    /// Reflect off the surface. Two movers that both bounce exchange momentum.
    Bounce,
    /// Negate the velocity.
    Reverse,
    /// Go through, with [`Enter`](super::Event::Enter) and [`Leave`](super::Event::Leave) events.
    Pass,
    /// Leave the world at the end of the tick.
    Vanish,
    /// Join the other mover, which gains the mass, the momentum and, if there is room, the area.
    /// If both merge, the heavier remains. Only for movers.
    Merge,
    /// Leave by this edge and come back by the opposite one. Only for the edge.
    Wrap,
    /// Erase the connected patch of the material, or remove the other mover, and count it.
    Collect,
    /// Go back to where and how it was spawned.
    Respawn,
    /// Stop, and count as finished.
    Finish,
    /// Go through as if it were not there. Unlike `Pass`, this gives the mover no events.
    Ignore,
    /// Move the other mover along, and any row of such movers beyond it. If they cannot move, slide. Only for movers.
    Push,
}

impl std::str::FromStr for Response {
    type Err = crate::base::Error;

    /// Reads what [`name`](Self::name) gives.
    fn from_str(name: &str) -> Result<Self> {
        let known = Self::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let fault = || format!("{name:?} is no response; they are {}", Self::NAMES.map(|(known, _)| known).join(", "));
        known.map(|&(_, response)| response).ok_or_else(|| crate::base::Error::Invalid(fault()))
    }
}

impl Response {
    pub(crate) const NAMES: [(&str, Self); 13] = [
        ("slide", Self::Slide),
        ("stop", Self::Stop),
        ("bounce", Self::Bounce),
        ("reverse", Self::Reverse),
        ("pass", Self::Pass),
        ("vanish", Self::Vanish),
        ("merge", Self::Merge),
        ("wrap", Self::Wrap),
        ("collect", Self::Collect),
        ("respawn", Self::Respawn),
        ("finish", Self::Finish),
        ("ignore", Self::Ignore),
        ("push", Self::Push),
    ];

    /// Its name in a scene file.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    /// Whether the step is not taken.
    #[inline]
    pub(crate) fn blocks(self) -> bool {
        !matches!(self, Self::Pass | Self::Collect | Self::Wrap | Self::Ignore)
    }

    /// Whether it goes through and nothing comes of that but events.
    pub(crate) fn is_harmless(self) -> bool {
        matches!(self, Self::Pass | Self::Ignore)
    }

    /// Whether it changes nothing but the velocity.
    #[inline]
    pub(crate) fn only_deflects(self) -> bool {
        matches!(self, Self::Slide | Self::Stop | Self::Bounce | Self::Reverse | Self::Push)
    }

    /// Whether the mover may go on in that tick.
    #[inline]
    pub(crate) fn keeps_going(self) -> bool {
        matches!(self, Self::Slide | Self::Bounce | Self::Push)
    }
}

/// A named set of movers, from [`World::group`](super::World::group).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Group(pub(super) u32);

/// What a [`Response`] is for. Calls that take one also take a [`MaterialId`] or a [`Group`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Target {
    /// One material.
    Material(MaterialId),
    /// Every material that has no response of its own.
    Scenery,
    /// The movers of one group.
    Group(Group),
    /// Every mover whose group has no response of its own.
    Movers,
    /// One side of the world's edge.
    EdgeSide(Side),
    /// Every side of the edge that has no response of its own.
    Edge,
    /// Being crushed. Only `Vanish`, `Respawn` and `Finish` mean anything.
    Crush,
}

impl From<MaterialId> for Target {
    fn from(material: MaterialId) -> Self {
        Self::Material(material)
    }
}

impl From<Group> for Target {
    fn from(group: Group) -> Self {
        Self::Group(group)
    }
}

impl Target {
    pub(crate) fn check(self, response: Response) -> Result<()> {
        let (edge, mover) =
            (matches!(self, Self::Edge | Self::EdgeSide(_)), matches!(self, Self::Movers | Self::Group(_)));
        ensure!(
            self != Self::Crush || matches!(response, Response::Vanish | Response::Respawn | Response::Finish),
            "the response to a crush must be vanish, respawn or finish"
        );
        ensure!(response != Response::Wrap || edge, "only the edge can be wrapped round");
        ensure!(response != Response::Merge || mover, "only movers can be merged with");
        ensure!(response != Response::Push || mover, "only movers can be pushed");
        ensure!(response != Response::Collect || !edge, "the edge cannot be collected");
        Ok(())
    }
}

/// One mover's responses.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Responses {
    materials: Vec<Option<Response>>,
    scenery: Response,
    groups: Vec<(Group, Response)>,
    movers: Response,
    sides: [Option<Response>; 4],
    edge: Response,
    pub crush: Response,
}

impl Responses {
    pub fn set(&mut self, target: Target, response: Response) {
        match target {
            Target::Material(material) => {
                self.materials.resize(self.materials.len().max(material.index() + 1), None);
                self.materials[material.index()] = Some(response);
            }
            Target::Scenery => self.scenery = response,
            Target::Group(group) => {
                self.groups.retain(|&(other, _)| other != group);
                self.groups.push((group, response));
            }
            Target::Movers => self.movers = response,
            Target::EdgeSide(side) => self.sides[side as usize] = Some(response),
            Target::Edge => self.edge = response,
            Target::Crush => self.crush = response,
        }
    }

    #[inline]
    pub fn to_material(&self, material: MaterialId) -> Response {
        self.materials.get(material.index()).copied().flatten().unwrap_or(self.scenery)
    }

    #[inline]
    pub fn to_group(&self, group: Option<Group>) -> Response {
        self.groups.iter().find(|&&(other, _)| Some(other) == group).map_or(self.movers, |&(_, response)| response)
    }

    /// The responses to each material that has one, and then to all the others.
    pub fn to_materials(&self) -> impl Iterator<Item = Response> {
        self.materials.iter().copied().flatten().chain([self.scenery])
    }

    /// The responses to each group that has one, and then to every other mover.
    pub fn to_movers(&self) -> impl Iterator<Item = Response> {
        self.groups.iter().map(|&(_, response)| response).chain([self.movers])
    }

    /// The groups to which it has a response of their own.
    pub fn named_groups(&self) -> impl Iterator<Item = Group> {
        self.groups.iter().map(|&(group, _)| group)
    }

    pub fn are_alike_to_movers(&self, other: &Self) -> bool {
        (&self.groups, self.movers) == (&other.groups, other.movers)
    }

    #[inline]
    pub fn to_edge(&self, side: Side) -> Response {
        self.sides[side as usize].unwrap_or(self.edge)
    }
}
