//! Reading the scenery: which materials lie under a mask. The indexes pick the pixels, and their colours decide.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::Scenery;
use super::tiles::Contents;
use crate::base::simd::{Simd, set_bits, with_simd};
use crate::base::{Point, Rect};
use crate::probe::Seen;
use crate::shape::{Bits, Mask, Placed, Shape, TILE_ROWS};
use crate::world::thing::MaterialId;

impl Scenery {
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

    /// Visits the pixels under `area` whose material is `wanted`, until `visit` breaks. They come a tile at a
    /// time, and column by column within it.
    #[inline]
    pub fn each_under<B>(
        &self,
        area: Placed,
        wanted: impl Fn(MaterialId) -> bool,
        mut visit: impl FnMut(Seen<MaterialId>) -> ControlFlow<B>,
    ) -> Option<B> {
        let (bounds, mut classify) = (area.bounds().intersection(self.bounds()), self.palette.classifier());
        if !self.material_ids().any(&wanted) {
            return None;
        }
        for top in (bounds.top & -TILE_ROWS..bounds.bottom).step_by(TILE_ROWS as usize) {
            let own = area.tile_row(top);
            for left in (bounds.left & -TILE_ROWS..bounds.right).step_by(TILE_ROWS as usize) {
                let corner = Point::new(left, top);
                if !self.tile(corner).may_hold(&wanted) {
                    continue;
                }
                let columns = self.solid.tile_words(corner).iter().zip(left..bounds.right);
                for (solid, x) in columns.skip((bounds.left - left).max(0) as usize) {
                    for at in set_bits(solid & own.word(x)).map(|row| Point::new(x, top + row as i32)) {
                        let color = self.canvas.pixel(at);
                        if let Some(with) =
                            classify(color).map(|index| MaterialId(index as u16)).filter(|&id| wanted(id))
                            && let ControlFlow::Break(found) = visit(Seen { with, at, color })
                        {
                            return Some(found);
                        }
                    }
                }
            }
        }
        None
    }

    /// The material of every pixel in `area` that has one, if the tiles show them all to be the same. The index
    /// alone then says where that material is.
    #[inline(always)]
    pub fn sole_material(&self, area: Rect) -> Option<MaterialId> {
        if self.materials.len() == 1 {
            return Some(MaterialId(0));
        }
        let (area, mut contents) = (area.intersection(self.bounds()), Contents::Nothing);
        let first = Point::new(area.left & -TILE_ROWS, area.top & -TILE_ROWS);
        let mut corner = first;
        while corner.y < area.bottom && contents != Contents::Several {
            contents = contents.and(self.tile(corner));
            corner.x += TILE_ROWS;
            if corner.x >= area.right {
                corner = Point::new(first.x, corner.y + TILE_ROWS);
            }
        }
        if let Contents::Only(material) = contents { Some(material) } else { None }
    }

    /// True promises that an area, which is in bounds and not empty, is all of one `medium`: a material, or nothing.
    #[inline(always)]
    pub fn is_filled_with<S: Simd>(&self, simd: S, area: Rect, medium: Option<MaterialId>) -> bool {
        // Asking about the materials first spares a pool a branch on each medium, which could not be predicted.
        !self.solid.any_unlike(simd, area, medium.is_some())
            && (self.materials.len() == 1 || medium.is_none() || self.sole_material(area) == medium)
    }

    /// Whether any pixel under `area` is of a `material`.
    pub fn has_under(&self, area: Placed, material: MaterialId) -> bool {
        with_simd!(self.canvas.instructions, simd => area.meets(simd, &self.solid))
            && match self.sole_material(area.bounds()) {
                Some(sole) => sole == material,
                None => self.any_under(area, |id| id == material, |_| true),
            }
    }

    /// The pixels of a material. Only the tiles that may hold it are read.
    pub fn pixels_of(&self, material: MaterialId) -> impl Iterator<Item = Point> {
        let (frame, side) = (self.bounds(), TILE_ROWS as usize);
        let corners = (0..frame.bottom)
            .step_by(side)
            .flat_map(move |y| (0..frame.right).step_by(side).map(move |x| Point::new(x, y)));
        let tiles = corners.filter(move |&corner| self.tile(corner).may_hold(|id| id == material));
        tiles
            .flat_map(|corner| Rect::new(corner, (TILE_ROWS, TILE_ROWS)).points())
            .filter(move |&at| self.material_at(at) == Some(material))
    }

    #[inline(always)]
    fn tile(&self, corner: Point) -> Contents {
        self.tiles.get(corner, || self.read_tile(corner))
    }

    #[cold]
    fn read_tile(&self, corner: Point) -> Contents {
        if self.solid.tile_words(corner).iter().all(|&word| word == 0) {
            return Contents::Nothing;
        } else if self.materials.len() == 1 {
            return Contents::Only(MaterialId(0));
        }
        let tile = Rect::new(corner, (TILE_ROWS, TILE_ROWS)).intersection(self.bounds());
        let (mut classify, mut contents) = (self.palette.classifier(), Contents::Nothing);
        for row in (tile.top..tile.bottom).map(|y| &self.canvas.row(y)[tile.left as usize..tile.right as usize]) {
            let is_flat = row.iter().fold(true, |flat, pixel| flat & (pixel.word() == row[0].word()));
            let indices = row[..if is_flat { 1 } else { row.len() }].iter().filter_map(|&pixel| classify(pixel));
            contents = indices.fold(contents, |contents, index| contents.and(Contents::Only(MaterialId(index as u16))));
        }
        contents
    }

    /// Whether any pixel under `area` is of a `wanted` material and `counts`.
    #[inline]
    pub fn any_under(
        &self,
        area: Placed,
        wanted: impl Fn(MaterialId) -> bool,
        counts: impl Fn(Seen<MaterialId>) -> bool,
    ) -> bool {
        let visit = |seen| if counts(seen) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        self.each_under(area, wanted, visit).is_some()
    }

    /// The first pixel that `counts` of each `wanted` material under `area`, top to bottom and then left to right.
    #[inline]
    pub fn materials_under(
        &self,
        area: Placed,
        wanted: impl Fn(MaterialId) -> bool,
        counts: impl Fn(Seen<MaterialId>) -> bool,
    ) -> SmallVec<Seen<MaterialId>, 2> {
        let mut firsts = SmallVec::<Seen<MaterialId>, 2>::new();
        self.each_under::<()>(area, wanted, |seen| {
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

    /// The pixels of a shape, less those of the `spared` materials.
    pub fn sparing(&self, shape: &Shape, spared: impl Fn(MaterialId) -> bool) -> Mask {
        let covered = shape.mask(self.bounds());
        let mut remaining = covered.clone();
        self.each_under::<()>(covered.at(Point::ZERO), spared, |seen| {
            remaining.remove(seen.at);
            ControlFlow::Continue(())
        });
        remaining
    }
}
