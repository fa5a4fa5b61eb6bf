//! The scenery and the movers in a small area, laid over each other in one row of tiles.
//! A step is then tested against all of them in a few instructions.

use crate::base::simd::*;
use crate::base::{Point, Rect};
use crate::probe::Path;
use crate::shape::{Bits, Mask, TILE_ROWS};

/// The widest area, in pixels. Taking a column modulo this changes nothing, but spares a bounds check.
const WIDTH: usize = 2 * MAX_LANES;

pub(super) struct Overlay<S: Simd> {
    simd: S,
    area: Rect,
    columns: [u32; WIDTH],
}

impl<S: Simd> Overlay<S> {
    #[inline(always)]
    pub fn fits(area: Rect) -> bool {
        (area.right - area.left <= WIDTH as i32) & (area.bottom - area.top <= TILE_ROWS)
    }

    /// An empty one, for an area that [`fits`](Self::fits).
    #[inline(always)]
    pub fn new(simd: S, area: Rect) -> Self {
        Self { simd, area, columns: [0; WIDTH] }
    }

    #[inline(always)]
    pub fn add<'a>(&mut self, pixels: impl Bits<'a>) {
        let (simd, Rect { left, top, right, .. }) = (self.simd, self.area);
        let mut column = 0;
        loop {
            let tile = load_words(simd, &self.columns, column % WIDTH)
                | pixels.tile_at(simd, Point::new(left + column as i32, top));
            store_words::<S>(tile, &mut self.columns, column % WIDTH);
            column += lanes::<S>() as usize;
            if left + column as i32 >= right {
                return;
            }
        }
    }

    /// Takes `body` along a path within the area until its next step would put it on any pixel.
    /// Returns where it is then.
    #[inline(always)]
    pub fn skip_free_steps(&self, body: &Mask, mut at: Point, mut path: Path) -> Point {
        let offset = body.bounds().position() - self.area.position();
        while !path.is_done() {
            let side = path.next_side();
            if self.meets(body, at + side.step() + offset) {
                break;
            }
            at += side.step();
            path.take(side);
        }
        at
    }

    /// `corner` is the top left of the body's bounds, measured from the area's.
    #[inline(always)]
    fn meets(&self, body: &Mask, corner: Point) -> bool {
        let (mut column, mut shared) = (0, splat(self.simd, 0));
        loop {
            let own = body.first_rows(self.simd, column as i32 - corner.x) << corner.y as u32;
            shared |= own & load_words(self.simd, &self.columns, column % WIDTH);
            column += lanes::<S>() as usize;
            if self.area.left + column as i32 >= self.area.right {
                return any_bits::<S>(shared);
            }
        }
    }
}
