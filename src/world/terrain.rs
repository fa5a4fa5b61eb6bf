//! Changing the scenery. Art and collision change together, at a cost that follows the area changed.

use std::collections::HashSet;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{MaterialId, World};
use crate::base::simd::with_simd;
use crate::shape::{Mask, Span};
use crate::{Batch, Color, Paint, Point, Rect, Shape};

/// How far the soft edge of a patch that is erased can reach.
const WIDEST_FRINGE: usize = 8;

impl World {
    /// Draws a shape on the scenery. The next probe sees it, resting movers nearby wake, and any
    /// that it buries are freed at the start of the next tick.
    pub fn paint(&mut self, shape: impl Into<Shape>, paint: impl Into<Paint>) {
        let (shape, paint) = (shape.into(), paint.into());
        self.batch(|batch| batch.draw(shape.clone(), paint));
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
        self.batch(|batch| batch.mask(mask.clone(), paint));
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
    pub fn batch<'l>(&mut self, draws: impl Fn(&mut Batch<'_, 'l>)) {
        if let Some(art) = &mut self.scenery.art {
            art.batch(&draws);
        }
        self.batch_collision(draws);
    }

    /// Draws on the scenery alone.
    pub(crate) fn batch_collision<'l>(&mut self, draws: impl FnOnce(&mut Batch<'_, 'l>)) {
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

    /// Erases the patch of one material that holds `start`, corner to corner too, with its soft edge.
    pub(crate) fn erase_patch(&mut self, start: Point) {
        let Some(material) = self.material_at(start) else { return };
        let color = self.scenery.canvas.pixel(start);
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
        spans.extend(self.fringe_of(&spans, color));
        let patch = Mask::from_spans(&spans);
        self.batch(|batch| batch.mask(patch.clone(), Paint::Erase));
    }

    /// The pixels round a patch that are too faint to be its material, and would be left as a ring.
    fn fringe_of(&self, patch: &[Span], color: Color) -> Vec<Span> {
        let (canvas, paper) = (&self.scenery.canvas, self.scenery.palette.paper);
        let is_fringe = |at: Point| {
            self.material_at(at).is_none()
                && color.share_in(canvas.pixel(at), paper, 32).is_some_and(|share| share < 0.51)
        };
        let (mut found, mut ring) = (HashSet::new(), patch.to_vec());
        let mut fringe = Vec::new();
        for _ in 0..WIDEST_FRINGE {
            let around = ring.iter().flat_map(|span| span.bounds().grown(1).points());
            ring = around
                .filter(|&at| is_fringe(at) && found.insert(at))
                .map(|at| Span { y: at.y, left: at.x, right: at.x + 1 })
                .collect();
            fringe.extend(&ring);
        }
        fringe
    }
}
