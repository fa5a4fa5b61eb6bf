//! The scenery and the movers in a small area, laid over each other in one row of tiles.
//! A step is then tested against all of them in a few instructions.

use crate::base::simd::*;
use crate::base::{Point, Rect, Side};
use crate::probe::Path;
use crate::shape::{Bits, Mask, TILE_ROWS};

/// What is known of a mover's steps in this tick.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    /// None puts it on any pixel.
    Clear,
    /// It gets as far as this place, where it overlaps nothing. Its step to this side would put it on a pixel.
    Meets(Point, Side),
    Unknown,
}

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

    /// Takes `body` along a path within the area.
    #[inline(always)]
    pub fn follow(&self, body: &Mask, mut at: Point, mut path: Path) -> Way {
        let offset = body.bounds().position() - self.corner;
        for _ in 0..path.length() {
            let side = path.next_side();
            if self.meets(body, at + side.step() + offset) {
                return if self.meets(body, at + offset) { Way::Unknown } else { Way::Meets(at, side) };
            }
            at += side.step();
            path.take(side);
        }
        Way::Clear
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
