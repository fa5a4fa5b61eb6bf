//! The framebuffer that movers read, and the indexes of where it is worth reading.

pub(super) mod clearance;
mod patch;
mod read;
mod tiles;

use clearance::{Clearance, Field};
use smallvec::SmallVec;
use tiles::Tiles;

use crate::base::{Point, Rect};
use crate::color::{Color, Palette};
use crate::raster::{Batch, Canvas, ChannelOrder, Damage, Paint, Sieve, Source};
use crate::shape::{Shape, SharedMask, TILE_ROWS};
use crate::world::material::Material;
use crate::world::thing::MaterialId;

/// The areas that a change to the scenery reached.
pub(super) type Changed = SmallVec<Rect, 4>;

#[derive(Clone)]
pub(super) struct Scenery {
    pub canvas: Canvas<'static>,
    /// What is shown in place of the canvas, once the two differ.
    pub art: Option<Canvas<'static>>,
    /// What shows, and what readouts give, wherever nothing is drawn.
    pub background: Color,
    pub materials: Vec<Material>,
    pub palette: Palette,
    pub sieve: Sieve,
    /// The pixels that belong to any material, refreshed from the canvas's damage. It only picks
    /// the pixels to read; their colours decide. It is a 32nd of the canvas, so it stays in cache.
    pub solid: SharedMask,
    tiles: Tiles,
    clearance: Clearance,
    /// For each band of the canvas, how often it has changed.
    revisions: Vec<u64>,
    /// What a user's own renderer has not yet asked about.
    pub changes: Damage,
}

impl Scenery {
    pub fn new(canvas: Canvas<'static>) -> Self {
        let (palette, size) = (Palette::default(), canvas.size());
        Self {
            canvas,
            art: None,
            background: Color::TRANSPARENT,
            materials: Vec::new(),
            sieve: Sieve::new(&palette, ChannelOrder::Rgba),
            palette,
            solid: SharedMask::new(size),
            tiles: Tiles::new(size),
            clearance: Clearance::new(size),
            revisions: vec![0; (size.height as usize).div_ceil(TILE_ROWS as usize)],
            changes: Damage::default(),
        }
    }

    #[inline(always)]
    pub fn bounds(&self) -> Rect {
        self.canvas.bounds()
    }

    /// Reads all of it again, after a change to the materials or the paper.
    pub fn reclassify(&mut self) {
        self.palette.rules = self.materials.iter().map(|material| material.rule).collect();
        self.sieve = Sieve::new(&self.palette, ChannelOrder::Rgba);
        if !self.materials.is_empty() {
            let parts: Changed = self.canvas.drawn_parts().collect();
            parts.into_iter().for_each(|area| self.reindex(area));
        }
    }

    /// Draws on the canvas, and alike on any art.
    pub fn draw<'l>(&mut self, draws: impl FnOnce(&mut Batch<'_, 'l>)) -> Changed {
        self.canvas.batch_with(self.art.as_mut(), draws);
        self.refresh()
    }

    /// Erases a shape, and counts its pixels by material.
    pub fn carve(&mut self, shape: Shape) -> (SmallVec<u64, 4>, Changed) {
        let (mut counts, area) =
            (smallvec::from_elem(0, self.materials.len()), shape.bounds().intersection(self.bounds()));
        if let ([count], false) = (&mut counts[..], area.is_empty()) {
            // With one material, the index has the answer.
            let before = self.solid.count_around(area);
            let changed = self.draw(|batch| batch.draw(shape, Paint::Erase));
            *count = before - self.solid.count_around(area);
            return (counts, changed);
        }
        let mut classify = self.palette.classifier();
        // The parts of a union may overlap, and its mask has each pixel once.
        shape.mask(area).at(Point::ZERO).spans(area, &mut |span| {
            for run in
                self.canvas.row(span.y)[span.left as usize..span.right as usize].chunk_by(|a, b| a.word() == b.word())
            {
                classify(run[0]).into_iter().for_each(|index| counts[index] += run.len() as u64);
            }
        });
        drop(classify);
        (counts, self.draw(|batch| batch.draw(shape, Paint::Erase)))
    }

    /// Has `change` edit the canvas in place, and gives any art the pixels that it changed.
    pub fn edit<R>(&mut self, area: Rect, change: impl FnOnce(&mut [&mut [Color]]) -> R) -> (R, Changed) {
        let Some(art) = &mut self.art else { return (self.canvas.edit(area, change), self.refresh()) };
        let result = self.canvas.edit(area, |rows| {
            let before: Vec<Vec<Color>> = rows.iter().map(|row| row.to_vec()).collect();
            let result = change(rows);
            art.edit(area, |shown| {
                for ((shown, after), before) in shown.iter_mut().zip(&*rows).zip(&before) {
                    for ((shown, after), before) in shown.iter_mut().zip(&**after).zip(before) {
                        *shown = if after.word() == before.word() { *shown } else { *after };
                    }
                }
            });
            result
        });
        (result, self.refresh())
    }

    /// Brings the indexes up to date with what has been drawn on the canvas.
    pub fn refresh(&mut self) -> Changed {
        let changed: Changed = self.canvas.damage.drain().collect();
        for &area in &changed {
            self.reindex(area);
            self.changes.add(area);
        }
        changed
    }

    fn reindex(&mut self, area: Rect) {
        Source::Canvas(&self.canvas).sift_into(&self.sieve, area, &mut self.solid);
        self.tiles.forget(area);
        self.clearance.forget(area, &self.solid);
        self.revisions[bands_of(area)].iter_mut().for_each(|revision| *revision += 1);
    }

    /// How far rays can leap.
    #[inline]
    pub fn clearance(&self) -> Option<Field<'_>> {
        self.clearance.field(&self.solid)
    }

    /// A number that grows whenever the scenery in the rows of `area` changes.
    #[inline]
    pub fn revision(&self, area: Rect) -> u64 {
        self.revisions.get(bands_of(area.intersection(self.bounds()))).map_or(0, |bands| bands.iter().sum())
    }

    pub fn separate_art(&mut self) -> &mut Canvas<'static> {
        self.art.get_or_insert_with(|| self.canvas.to_shared())
    }

    #[inline]
    pub fn material(&self, id: MaterialId) -> &Material {
        &self.materials[id.index()]
    }

    pub fn material_ids(&self) -> impl Iterator<Item = MaterialId> + use<> {
        (0..self.materials.len() as u16).map(MaterialId)
    }

    /// A pixel as readouts give it: the background shows wherever nothing is drawn.
    pub fn readout(&self, point: Point) -> Color {
        let (color, background) = (self.canvas.pixel(point), self.background);
        if color.a == 0 && background.a > 0 && self.bounds().contains(point) { background } else { color }
    }
}

fn bands_of(area: Rect) -> std::ops::Range<usize> {
    (area.top / TILE_ROWS) as usize..(area.bottom.max(0) as usize).div_ceil(TILE_ROWS as usize)
}
