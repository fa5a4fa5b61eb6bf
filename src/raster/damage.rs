//! Which parts of a canvas have been drawn on.

use crate::base::Rect;
use crate::shape::TILE_ROWS;

/// One rectangle for each band that changed. Its size is bounded however long nobody looks.
#[derive(Clone, Default)]
pub(crate) struct Damage {
    by_band: Vec<Rect>,
    bands: Vec<usize>,
}

impl Damage {
    /// Adds an area that lies within one band.
    #[inline]
    pub fn add(&mut self, area: Rect) {
        if area.is_empty() {
            return;
        }
        let band = (area.top / TILE_ROWS) as usize;
        if band >= self.by_band.len() {
            self.by_band.resize(band + 1, Rect::default());
        }
        if self.by_band[band].is_empty() {
            self.bands.push(band);
        }
        self.by_band[band] = self.by_band[band].union(area);
    }

    pub fn add_any(&mut self, area: Rect) {
        for top in (area.top & -TILE_ROWS..area.bottom).step_by(TILE_ROWS as usize) {
            self.add(Rect { top, bottom: top + TILE_ROWS, ..area }.intersection(area));
        }
    }

    /// Forgets and yields the changed areas, top to bottom.
    pub fn drain(&mut self) -> impl Iterator<Item = Rect> {
        self.bands.sort_unstable();
        self.bands.drain(..).map(|band| std::mem::take(&mut self.by_band[band]))
    }
}
