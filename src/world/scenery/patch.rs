//! Erasing one connected patch of a material, as collecting it does.

use std::collections::HashSet;

use super::{Changed, Scenery};
use crate::base::Point;
use crate::color::Color;
use crate::raster::Paint;
use crate::shape::{Mask, Span, TILE_ROWS};

/// How far the soft edge of a patch can reach.
const WIDEST_FRINGE: usize = 8;

impl Scenery {
    /// Erases the patch of one material that holds `start`, corner to corner too, with its soft edge.
    pub fn erase_patch(&mut self, start: Point) -> Changed {
        let Some(material) = self.material_at(start) else { return Changed::new() };
        let color = self.canvas.pixel(start);
        let (mut spans, mut seeds) = (Vec::new(), vec![start]);
        while let Some(Point { x, y }) = seeds.pop() {
            let belongs = |scenery: &Self, x, y| scenery.material_at(Point::new(x, y)) == Some(material);
            if !belongs(self, x, y) {
                continue;
            }
            let left = (0..x).rev().find(|&x| !belongs(self, x, y)).map_or(0, |gap| gap + 1);
            let right = (x..).find(|&x| !belongs(self, x, y)).unwrap_or(x);
            let span = Span { y, left, right };
            // Taking it out of the index marks it as visited; erasing it makes that true.
            for (_, words) in self.solid.tile_rows_mut(span.bounds()) {
                words[left as usize..right as usize].iter_mut().for_each(|word| *word &= !(1 << (y % TILE_ROWS)));
            }
            spans.push(span);
            for y in [y - 1, y + 1] {
                let starts_run = |&x: &i32| belongs(self, x, y) && (x < left || !belongs(self, x - 1, y));
                seeds.extend((left - 1..=right).filter(starts_run).map(|x| Point::new(x, y)));
            }
        }
        spans.extend(self.fringe_of(&spans, color));
        self.draw(|batch| batch.mask(Mask::from_spans(&spans), Paint::Erase))
    }

    /// The pixels round a patch that are too faint to be its material, and would be left as a ring.
    fn fringe_of(&self, patch: &[Span], color: Color) -> Vec<Span> {
        let (canvas, paper) = (&self.canvas, self.palette.paper);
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
