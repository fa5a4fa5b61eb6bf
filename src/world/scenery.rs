//! The framebuffer that movers read, and an index of where it is worth reading.

use std::ops::ControlFlow;
use std::sync::Arc;

use smallvec::SmallVec;

use super::movers::Body;
use super::{Material, MaterialId};
use crate::base::simd::set_bits;
use crate::probe::{PATCH, Seen, Solid};
use crate::raster::{Damage, Sieve};
use crate::shape::{Mask, Placed};
use crate::{Canvas, Color, Palette, Point, Rect, Side};

#[derive(Clone)]
pub(super) struct Scenery {
    pub canvas: Canvas<'static>,
    /// What is shown in place of the canvas, once the two differ.
    pub art: Option<Canvas<'static>>,
    /// The pixels that belong to any material, refreshed from the canvas's damage. It only picks
    /// the pixels to read; their colours decide. It is a 32nd of the canvas, so it stays in cache.
    pub solid: Arc<Mask>,
    pub materials: Vec<Material>,
    pub palette: Palette,
    pub sieve: Sieve,
    /// What a user's own renderer has not yet asked about.
    pub changes: Damage,
}

impl Scenery {
    pub fn new(canvas: Canvas<'static>) -> Self {
        let palette = Palette::default();
        Self {
            solid: Arc::new(Mask::new(canvas.bounds())),
            canvas,
            art: None,
            materials: Vec::new(),
            sieve: Sieve::new(&palette),
            palette,
            changes: Damage::default(),
        }
    }

    pub fn reclassify(&mut self) {
        self.sieve = Sieve::new(&self.palette);
        if !self.materials.is_empty() {
            self.canvas.sift_into(&self.sieve, self.canvas.bounds(), Arc::make_mut(&mut self.solid));
        }
    }

    #[inline(always)]
    pub fn solid(&self) -> Placed<'_> {
        self.solid.at(Point::ZERO)
    }

    #[inline]
    pub fn material(&self, id: MaterialId) -> &Material {
        &self.materials[id.index()]
    }

    #[inline]
    pub fn material_at(&self, point: Point) -> Option<MaterialId> {
        self.seen(point).map(|seen| seen.with)
    }

    #[inline(always)]
    pub fn seen(&self, at: Point) -> Option<Seen<MaterialId>> {
        if self.solid.contains(at) { self.read(at) } else { None }
    }

    /// As [`Self::seen`], without asking the index first.
    #[inline(always)]
    pub fn read(&self, at: Point) -> Option<Seen<MaterialId>> {
        let color = self.canvas.pixel(at);
        self.palette.classify(color).map(|index| Seen { with: MaterialId(index as u16), at, color })
    }

    /// Visits the pixels under `area` that belong to a material, until `visit` breaks.
    #[inline]
    pub fn each_under<B>(&self, area: Placed, mut visit: impl FnMut(Seen<MaterialId>) -> ControlFlow<B>) -> Option<B> {
        let mut classify = self.palette.classifier();
        area.each_shared(self.solid(), |at| {
            let color = self.canvas.pixel(at);
            classify(color)
                .map_or(ControlFlow::Continue(()), |index| visit(Seen { with: MaterialId(index as u16), at, color }))
        })
    }

    pub fn any_under(&self, area: Placed, counts: impl Fn(Seen<MaterialId>) -> bool) -> bool {
        self.each_under(area, |seen| if counts(seen) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            .is_some()
    }

    /// The first pixel that counts of each material under `area`, top to bottom and then left to right.
    pub fn materials_under(
        &self,
        area: Placed,
        counts: impl Fn(Seen<MaterialId>) -> bool,
    ) -> SmallVec<[Seen<MaterialId>; 2]> {
        let mut firsts = SmallVec::<[Seen<MaterialId>; 2]>::new();
        self.each_under::<()>(area, |seen| {
            match firsts.iter_mut().find(|first| first.with == seen.with) {
                Some(first) if seen.at.y < first.at.y && counts(seen) => *first = seen,
                None if counts(seen) => firsts.push(seen),
                _ => {}
            }
            ControlFlow::Continue(())
        });
        firsts.sort_unstable_by_key(|seen| (seen.at.y, seen.at.x));
        firsts
    }

    /// Whether a pixel of a strip, whose bounds are given, is there at all for this mover.
    /// Its own fresh trail is not. A one-way material is there only where its surface meets the
    /// very front of the mover: under the feet, or at the feet of a walker going up its slope.
    #[inline(always)]
    pub fn counts(&self, body: Option<&Body>, seen: Seen<MaterialId>, strip: Rect, side: Side) -> bool {
        if body.is_some_and(|body| body.has_just_laid(seen.at, seen.color)) {
            return false;
        }
        let Some(blocked) = self.material(seen.with).one_way else { return true };
        let walking = body.is_some_and(|body| body.kind.walk.is_some() && body.velocity.y >= 0.0);
        let facing = side == blocked || walking && blocked == Side::Down && side.is_horizontal();
        facing
            && !body.is_some_and(|body| body.extra().dropping && blocked == Side::Down)
            && !strip.contains(seen.at + blocked.step())
            && self.material_at(seen.at - blocked.step()) != Some(seen.with)
    }

    /// The part of it that this mover, or anything, would meet.
    pub fn surface_for<'a>(&'a self, body: Option<&'a Body>) -> Blocking<'a> {
        let lets_through = |body: &&Body| {
            (0..self.materials.len()).any(|index| !body.kind.responses.to_material(MaterialId(index as u16)).blocks())
        };
        Blocking { scenery: self, passer: body.filter(lets_through) }
    }

    /// A pixel as readouts give it: the background shows wherever nothing is drawn.
    pub fn readout(&self, point: Point, background: Color) -> Color {
        let color = self.canvas.pixel(point);
        if color.a == 0 && background.a > 0 && self.canvas.bounds().contains(point) { background } else { color }
    }
}

/// The pixels of the scenery that block.
pub(super) struct Blocking<'a> {
    scenery: &'a Scenery,
    /// The mover, if some materials do not block it.
    passer: Option<&'a Body>,
}

impl Solid for Blocking<'_> {
    #[inline(always)]
    fn contains(&self, point: Point) -> bool {
        let blocks = |body: &Body| {
            self.scenery.material_at(point).is_some_and(|id| body.kind.responses.to_material(id).blocks())
        };
        self.scenery.solid.contains(point) && self.passer.is_none_or(blocks)
    }

    fn columns(&self, area: Rect) -> [u32; PATCH] {
        let mut columns = self.scenery.solid().columns(area);
        if self.passer.is_some() {
            for (column, x) in columns.iter_mut().zip(area.left..) {
                let passes = set_bits(*column).filter(|&row| !self.contains(Point::new(x, area.top + row as i32)));
                *column = passes.fold(*column, |column, row| column ^ 1 << row);
            }
        }
        columns
    }
}
