//! Named kinds of scenery.

use super::World;
use crate::base::error::ensure;
use crate::base::limits;
use crate::{Color, Point, Result, Rule, Side};

/// Names that readouts and scene files use for other things.
const RESERVED: [&str; 4] = ["edge", "mover", "scenery", "crush"];

/// A named rule on colours, and how its surface behaves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Its name in readouts.
    pub name: String,
    /// The colours that it is.
    pub rule: Rule,
    /// If set, only its outer surface blocks, and only steps that go this way.
    pub one_way: Option<Side>,
    /// The share of its speed along the surface that a sliding mover loses each tick, and the
    /// share of the way to its walking speed that a walker gains. Unset, sliding loses nothing and walkers grip fully.
    pub friction: Option<f32>,
    /// If set, movers that would slide or bounce rebound with this share of their speed.
    pub bounce: Option<f32>,
}

impl Material {
    /// A solid material without friction.
    pub fn new(name: impl Into<String>, rule: impl Into<Rule>) -> Self {
        Self { name: name.into(), rule: rule.into(), one_way: None, friction: None, bounce: None }
    }

    /// Sets [`one_way`](#structfield.one_way). A ledge that can be jumped through blocks [`Side::Down`].
    pub fn one_way(self, blocks: Side) -> Self {
        Self { one_way: Some(blocks), ..self }
    }

    /// Sets [`friction`](#structfield.friction), from 0 to 1.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction: Some(friction), ..self }
    }

    /// Sets [`bounce`](#structfield.bounce), from 0 to 10.
    pub fn bounce(self, bounce: f32) -> Self {
        Self { bounce: Some(bounce), ..self }
    }

    pub(crate) fn check(&self, paper: Option<Color>) -> Result<()> {
        check_name("a material", &self.name)?;
        limits::check_range("friction", self.friction.unwrap_or(0.0), 0.0, 1.0)?;
        limits::check_range("bounce", self.bounce.unwrap_or(0.0), 0.0, 10.0)?;
        if let Some(color) = self.rule.color() {
            ensure!(
                paper != Some(color),
                "material {:?} is {color}, the colour of the background, which is empty; change one of them",
                self.name
            );
        }
        Ok(())
    }
}

pub(crate) fn check_name(what: &str, name: &str) -> Result<()> {
    ensure!(!name.is_empty(), "the name of {what} cannot be empty");
    ensure!(!RESERVED.contains(&name), "{what} cannot be named {name:?}, which has a meaning of its own");
    Ok(())
}

/// A material of a [`World`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MaterialId(pub(super) u16);

impl MaterialId {
    /// Its place among [`World::materials`].
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl World {
    /// Adds a material. Scenery of its colour collides from now on, whenever it was drawn.
    ///
    /// # Errors
    /// If the name is taken, a number is out of range, or the colour is the [paper](Self::set_paper)'s.
    pub fn add_material(&mut self, material: Material) -> Result<MaterialId> {
        let id = self.declare(material)?;
        self.reclassify();
        Ok(id)
    }

    /// Adds a material without reading the scenery again, which [`Self::reclassify`] must then do.
    pub(crate) fn declare(&mut self, material: Material) -> Result<MaterialId> {
        material.check(self.scenery.palette.paper)?;
        self.check_name_is_free(&material.name)?;
        ensure!(
            self.scenery.materials.len() < limits::MATERIALS,
            "too many materials: the limit is {}",
            limits::MATERIALS
        );
        self.scenery.palette.rules.push(material.rule);
        self.scenery.materials.push(material);
        Ok(MaterialId(self.scenery.materials.len() as u16 - 1))
    }

    pub(super) fn check_name_is_free(&self, name: &str) -> Result<()> {
        ensure!(self.find_material(name).is_none(), "there is already a material named {name:?}");
        ensure!(self.find_mover(name).is_none(), "there is already a mover named {name:?}");
        Ok(())
    }

    /// Names a colour that is empty whatever the materials say: the paper that a level was painted on.
    ///
    /// # Errors
    /// If a material has that very colour.
    pub fn set_paper(&mut self, paper: Color) -> Result<()> {
        self.scenery.materials.iter().try_for_each(|material| material.check(Some(paper.opaque())))?;
        self.scenery.palette.paper = Some(paper.opaque());
        self.reclassify();
        Ok(())
    }

    pub(crate) fn reclassify(&mut self) {
        self.scenery.reclassify();
        self.disturb(self.bounds());
    }

    /// The materials, in the order in which they were added.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = (MaterialId, &Material)> {
        self.scenery.materials.iter().enumerate().map(|(index, material)| (MaterialId(index as u16), material))
    }

    /// The material with this name.
    pub fn find_material(&self, name: &str) -> Option<MaterialId> {
        self.materials().find(|(_, material)| material.name == name).map(|(id, _)| id)
    }

    /// The material of the scenery at a point, unless it is empty or decoration there.
    pub fn material_at(&self, point: impl Into<Point>) -> Option<MaterialId> {
        self.scenery.material_at(point.into())
    }
}
