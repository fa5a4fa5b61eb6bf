//! Changing the scenery. Art and collision change together, at a cost that follows the area changed.

use smallvec::SmallVec;

use super::World;
use crate::base::simd::with_simd;
use crate::base::{Point, Rect};
use crate::color::{Color, Rule};
use crate::raster::{Batch, Paint};
use crate::shape::{Mask, Shape};
use crate::world::rules;
use crate::world::scenery::Changed;
use crate::world::thing::MaterialId;

/// How many pixels of each material a [carve](World::carve) took.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Carved(SmallVec<u64, 4>);

impl Carved {
    /// The pixels of one material.
    pub fn of(&self, material: MaterialId) -> u64 {
        self.0.get(material.index()).copied().unwrap_or(0)
    }

    /// The pixels of all materials.
    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    /// Each material of which it took any, and how much.
    pub fn iter(&self) -> impl Iterator<Item = (MaterialId, u64)> {
        (0..).map(MaterialId).zip(self.0.iter().copied()).filter(|&(_, pixels)| pixels > 0)
    }
}

impl World {
    /// Draws a shape on the scenery. The next probe sees it, resting movers nearby wake, and any
    /// that it buries are freed at the start of the next tick.
    ///
    /// A translucent colour only shows, unless it is a material's. Even then it replaces only materials that some mover
    /// goes through, so water over a wall opens no hole.
    pub fn paint(&mut self, shape: impl Into<Shape>, paint: impl Into<Paint>) {
        match paint.into() {
            Paint::Over(color) if color.a < 255 => self.tint(shape.into(), color, Self::walls),
            paint => self.batch(|batch| batch.draw(shape, paint)),
        }
    }

    /// Paints a translucent colour, which must not replace the `walls`.
    pub(crate) fn tint(&mut self, shape: Shape, color: Color, walls: impl FnOnce(&Self) -> Vec<MaterialId>) {
        self.decorate(shape.clone(), color);
        self.harden(&shape, color, walls);
    }

    fn harden(&mut self, shape: &Shape, color: Color, walls: impl FnOnce(&Self) -> Vec<MaterialId>) {
        if self.is_named(color) {
            let walls = walls(self);
            let mask = self.state.scenery.sparing(shape, |id| walls.contains(&id));
            self.batch_collision(|batch| batch.mask(mask, Paint::Replace(color.opaque())));
        }
    }

    /// The materials that no mover goes through.
    fn walls(&self) -> Vec<MaterialId> {
        let is_wall = |&id: &MaterialId| self.state.movers.iter().all(|body| rules::from_inside(body, id).blocks());
        self.state.scenery.material_ids().filter(is_wall).collect()
    }

    /// Whether a material names this colour, whatever its alpha.
    pub(crate) fn is_named(&self, color: Color) -> bool {
        color.a > 0
            && self.materials().any(|(_, material)| material.rule != Rule::Any && material.rule.matches(color.opaque()))
    }

    /// Erases a shape from the scenery, and says how much of each material that took.
    ///
    /// ```
    /// # use pixelprobe::*;
    /// # let mut world = World::new((100, 100))?;
    /// let gold = world.add_material(Material::new("gold", Color::YELLOW))?;
    /// world.paint(Rect::new((0, 50), (100, 2)), Color::YELLOW);
    /// assert_eq!(world.carve(Rect::new((10, 0), (7, 100))).of(gold), 14);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn carve(&mut self, shape: impl Into<Shape>) -> Carved {
        let (counts, changed) = self.state.scenery.carve(shape.into());
        self.disturb(changed);
        Carved(counts)
    }

    /// Erases the connected patch of a material that holds a pixel, with its soft edge, as collecting it does.
    pub fn erase_patch(&mut self, at: impl Into<Point>) {
        let changed = self.state.scenery.erase_patch(at.into());
        self.disturb(changed);
    }

    pub(crate) fn erase_material(&mut self, material: MaterialId) {
        let pixels: Vec<Point> = self.state.scenery.pixels_of(material).collect();
        for at in pixels {
            if self.material_at(at) == Some(material) {
                self.erase_patch(at);
            }
        }
    }

    pub(crate) fn has_material(&self, material: MaterialId) -> bool {
        self.state.scenery.pixels_of(material).next().is_some()
    }

    /// Hands over the rows of `area`, as far as it is in bounds, to be changed in place. All of it counts as drawn on.
    /// Separate [art](Self::art) gets the pixels that changed.
    ///
    /// ```
    /// # use pixelprobe::*;
    /// # let mut world = World::new((100, 100))?;
    /// let sand = world.add_material(Material::new("sand", Color::YELLOW))?;
    /// world.edit(Rect::new((10, 20), (5, 5)), |rows| rows[1][2] = Color::YELLOW);
    /// assert_eq!(world.material_at((12, 21)), Some(sand));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn edit<R>(&mut self, area: Rect, change: impl FnOnce(&mut [&mut [Color]]) -> R) -> R {
        let (result, changed) = self.state.scenery.edit(area, change);
        self.disturb(changed);
        result
    }

    /// As [`paint`](Self::paint), but leaving every pixel of the `spared` materials as it is.
    ///
    /// ```
    /// # use pixelprobe::*;
    /// # let mut world = World::new((100, 100))?;
    /// let steel = world.add_material(Material::new("steel", Color::WHITE))?;
    /// world.paint(Rect::new((0, 50), (100, 5)), Color::WHITE);
    /// world.paint_sparing(Circle::new((50, 50), 30.0), Paint::Erase, &[steel]);
    /// assert_eq!(world.material_at((50, 52)), Some(steel));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn paint_sparing(&mut self, shape: impl Into<Shape>, paint: impl Into<Paint>, spared: &[MaterialId]) {
        let shape = shape.into();
        match paint.into() {
            Paint::Over(color) if color.a < 255 => {
                let mask = self.state.scenery.sparing(&shape, |id| spared.contains(&id));
                self.separate_art().batch(|batch| batch.mask(mask, color.into()));
                self.harden(&shape, color, |world| [world.walls(), spared.to_vec()].concat());
            }
            paint => {
                let mask = self.state.scenery.sparing(&shape, |id| spared.contains(&id));
                self.batch(|batch| batch.mask(mask, paint));
            }
        }
    }

    pub(crate) fn first_material_under(&self, covered: &Mask) -> Option<(MaterialId, Point)> {
        let (covered, solid) = (covered.at(Point::ZERO), &self.state.scenery.solid);
        let at = with_simd!(self.state.scenery.canvas.instructions, simd => covered.first_shared(simd, solid))?;
        Some((self.material_at(at)?, at))
    }

    /// Runs any batch of draws on the scenery, and alike on the art if that is separate. Colours blend as on a canvas.
    pub fn batch<'l>(&mut self, draws: impl FnOnce(&mut Batch<'_, 'l>)) {
        let changed = self.state.scenery.draw(draws);
        self.disturb(changed);
    }

    /// Draws on the scenery alone.
    pub(crate) fn batch_collision<'l>(&mut self, draws: impl FnOnce(&mut Batch<'_, 'l>)) {
        self.state.scenery.canvas.batch(draws);
        let changed = self.state.scenery.refresh();
        self.disturb(changed);
    }

    /// Rectangles that hold every change to the scenery or its art since the last call, for a renderer of your own.
    pub fn take_damage(&mut self) -> Vec<Rect> {
        let scenery = &mut self.state.scenery;
        scenery.art.iter_mut().flat_map(|art| art.damage.drain()).for_each(|area| scenery.changes.add(area));
        scenery.changes.drain().collect()
    }

    fn disturb(&mut self, changed: Changed) {
        changed.into_iter().for_each(|area| self.state.movers.disturb(area));
    }
}
