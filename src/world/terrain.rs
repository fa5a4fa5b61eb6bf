//! Changing the scenery. Art and collision change together, at a cost that follows the area changed.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{MaterialId, World};
use crate::base::simd::with_simd;
use crate::shape::{Mask, Span};
use crate::{Batch, Paint, Point, Rect, Shape};

impl World {
    /// Draws a shape on the scenery. The next probe sees it, resting movers nearby wake, and any
    /// that it buries are freed at the start of the next tick.
    pub fn paint(&mut self, shape: impl Into<Shape>, paint: impl Into<Paint>) {
        let (shape, paint) = (shape.into(), paint.into());
        self.edit(|batch| batch.draw(shape.clone(), paint));
    }

    /// Erases a shape from the scenery.
    pub fn carve(&mut self, shape: impl Into<Shape>) {
        self.paint(shape, Paint::Erase);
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
        let (mask, paint) = (self.sparing(&shape.into(), spared), paint.into());
        self.edit(|batch| batch.mask(mask.clone(), paint));
    }

    pub(crate) fn sparing(&self, shape: &Shape, spared: &[MaterialId]) -> Mask {
        let covered = shape.mask(self.bounds());
        let mut remaining = covered.clone();
        self.scenery.each_under::<()>(covered.at(Point::ZERO), |seen| {
            if spared.contains(&seen.with) {
                remaining.remove(seen.at);
            }
            std::ops::ControlFlow::Continue(())
        });
        remaining
    }

    pub(crate) fn first_material_under(&self, covered: &Mask) -> Option<(MaterialId, Point)> {
        let (covered, solid) = (covered.at(Point::ZERO), self.scenery.solid());
        let at = with_simd!(self.scenery.canvas.instructions, simd => covered.first_shared(simd, solid))?;
        Some((self.material_at(at)?, at))
    }

    /// Runs any batch of draws on the scenery, and runs it again on the art if that is separate.
    pub fn edit<'l>(&mut self, draws: impl Fn(&mut Batch<'_, 'l>)) {
        if let Some(art) = &mut self.scenery.art {
            art.batch(&draws);
        }
        self.edit_collision(draws);
    }

    /// Draws on the scenery alone.
    pub(crate) fn edit_collision<'l>(&mut self, draws: impl FnOnce(&mut Batch<'_, 'l>)) {
        let scenery = &mut self.scenery;
        scenery.canvas.batch(draws);
        let damaged: SmallVec<[Rect; 4]> = scenery.canvas.damage.drain().collect();
        if damaged.is_empty() {
            return;
        }
        let solid = Arc::make_mut(&mut scenery.solid);
        for &area in &damaged {
            scenery.canvas.sift_into(&scenery.sieve, area, solid);
            scenery.changes.add(area);
        }
        if self.movers.count() > 0 {
            damaged.into_iter().for_each(|area| self.disturb(area));
        }
    }

    /// Rectangles that hold every change to the scenery or its art since the last call, for a renderer of your own.
    pub fn take_damage(&mut self) -> Vec<Rect> {
        let scenery = &mut self.scenery;
        scenery.art.iter_mut().flat_map(|art| art.damage.drain()).for_each(|area| scenery.changes.add(area));
        scenery.changes.drain().collect()
    }

    /// Erases the patch of one material that holds `start`, corner to corner too, and returns its bounds.
    pub(crate) fn erase_patch(&mut self, start: Point) -> Rect {
        let Some(material) = self.material_at(start) else { return Rect::default() };
        let (mut spans, mut seeds) = (Vec::new(), vec![start]);
        while let Some(Point { x, y }) = seeds.pop() {
            let belongs = |world: &Self, x, y| world.material_at((x, y)) == Some(material);
            if !belongs(self, x, y) {
                continue;
            }
            let left = (0..x).rev().find(|&x| !belongs(self, x, y)).map_or(0, |gap| gap + 1);
            let right = (x..).find(|&x| !belongs(self, x, y)).unwrap_or(x);
            let span = Span { y, left, right };
            // Taking it out of the index marks it as visited; erasing it makes that true.
            let solid = Arc::make_mut(&mut self.scenery.solid);
            span.points().for_each(|point| solid.remove(point));
            spans.push(span);
            for y in [y - 1, y + 1] {
                let starts_run = |&x: &i32| belongs(self, x, y) && (x < left || !belongs(self, x - 1, y));
                seeds.extend((left - 1..=right).filter(starts_run).map(|x| Point::new(x, y)));
            }
        }
        let patch = Mask::from_spans(&spans);
        self.edit(|batch| batch.mask(patch.clone(), Paint::Erase));
        patch.bounds()
    }
}
