//! The scenery and the movers in a small area, laid over each other in one row of tiles.
//! A step is then tested against all of them in a few instructions.

use crate::base::simd::*;
use crate::base::{Point, Rect, Side};
use crate::probe::Path;
use crate::shape::{Bits, Mask, TILE_ROWS};

/// It is `TILES` vectors wide. With that known as it is compiled, it stays in registers.
pub(super) struct Overlay<S: Simd, const TILES: usize> {
    simd: S,
    corner: Point,
    tiles: [Lanes<S>; TILES],
}

impl<S: Simd, const TILES: usize> Overlay<S, TILES> {
    #[inline(always)]
    pub fn fits(area: Rect) -> bool {
        area.right - area.left <= TILES as i32 * lanes::<S>() && area.bottom - area.top <= TILE_ROWS
    }

    /// An empty one, for an area that [`fits`](Self::fits).
    #[inline(always)]
    pub fn new(simd: S, area: Rect) -> Self {
        Self { simd, corner: area.position(), tiles: [splat(simd, 0); TILES] }
    }

    #[inline(always)]
    pub fn add<'a>(&mut self, pixels: impl Bits<'a>) {
        for (index, tile) in self.tiles.iter_mut().enumerate() {
            *tile |= pixels.tile_at(self.simd, self.corner + Point::new(index as i32 * lanes::<S>(), 0));
        }
    }

    /// Takes `body` along a path within the area until its next step would put it on any pixel.
    /// Returns where it is then, and the side of that step.
    #[inline(always)]
    pub fn first_meeting(&self, body: &Mask, mut at: Point, mut path: Path) -> Option<(Point, Side)> {
        let offset = body.bounds().position() - self.corner;
        for _ in 0..path.length() {
            let side = path.next_side();
            if self.meets(body, at + side.step() + offset) {
                return Some((at, side));
            }
            at += side.step();
            path.take(side);
        }
        None
    }

    /// `corner` is the top left of the body's bounds, measured from the area's.
    #[inline(always)]
    fn meets(&self, body: &Mask, corner: Point) -> bool {
        let mut shared = splat(self.simd, 0);
        for (index, &tile) in self.tiles.iter().enumerate() {
            shared |= tile & body.first_rows(self.simd, index as i32 * lanes::<S>() - corner.x) << corner.y as u32;
        }
        any_bits::<S>(shared)
    }
}
