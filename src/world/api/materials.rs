//! Declaring materials, and asking for them.

use super::World;
use crate::base::error::ensure;
use crate::base::{Point, Result, limits};
use crate::color::Color;
use crate::world::material::Material;
use crate::world::thing::MaterialId;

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
        material.check(self.state.scenery.palette.paper)?;
        self.check_name_is_free(&material.name)?;
        ensure!(
            self.state.scenery.materials.len() < limits::MATERIALS,
            "too many materials: the limit is {}",
            limits::MATERIALS
        );
        self.state.scenery.materials.push(material);
        Ok(MaterialId(self.state.scenery.materials.len() as u16 - 1))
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
        self.state.scenery.materials.iter().try_for_each(|material| material.check(Some(paper.opaque())))?;
        self.state.scenery.palette.paper = Some(paper.opaque());
        self.reclassify();
        Ok(())
    }

    pub(crate) fn reclassify(&mut self) {
        self.state.scenery.reclassify();
        self.state.movers.disturb(self.bounds());
    }

    /// The materials, in the order in which they were added.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = (MaterialId, &Material)> {
        self.state.scenery.materials.iter().enumerate().map(|(index, material)| (MaterialId(index as u16), material))
    }

    /// The material with this name.
    pub fn find_material(&self, name: &str) -> Option<MaterialId> {
        self.materials().find(|(_, material)| material.name == name).map(|(id, _)| id)
    }

    /// The material of the scenery at a point, unless it is empty or decoration there.
    pub fn material_at(&self, point: impl Into<Point>) -> Option<MaterialId> {
        self.state.scenery.material_at(point.into())
    }
}
