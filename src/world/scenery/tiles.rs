//! Which material each 32×32 tile holds. With this, a mover in water need not read the water's pixels.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use crate::base::{Point, Rect, Size};
use crate::shape::TILE_ROWS;
use crate::world::thing::MaterialId;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Contents {
    Nothing,
    Only(MaterialId),
    Several,
}

impl Contents {
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, contents) | (contents, Self::Nothing) => contents,
            _ if self == other => self,
            _ => Self::Several,
        }
    }

    #[inline(always)]
    pub fn may_hold(self, wanted: impl Fn(MaterialId) -> bool) -> bool {
        match self {
            Self::Nothing => false,
            Self::Only(material) => wanted(material),
            Self::Several => true,
        }
    }
}

/// A tile is worked out when it is first asked about, so a world that never asks pays nothing.
/// Threads that race to do that store the same answer.
pub(super) struct Tiles {
    size: Size,
    codes: OnceLock<Box<[AtomicU16]>>,
}

const UNKNOWN: u16 = 0;
const NOTHING: u16 = 1;
const SEVERAL: u16 = 2;
const FIRST_MATERIAL: u16 = 3;

impl Tiles {
    pub fn new(size: Size) -> Self {
        Self { size, codes: OnceLock::new() }
    }

    #[inline(always)]
    fn index(size: Size, at: Point) -> usize {
        let tile = TILE_ROWS as usize;
        at.y as usize / tile * (size.width as usize).div_ceil(tile) + at.x as usize / tile
    }

    #[inline(always)]
    pub fn get(&self, corner: Point, work_out: impl FnOnce() -> Contents) -> Contents {
        let last = || Self::index(self.size, Point::new(self.size.width - 1, self.size.height - 1));
        let codes = self.codes.get_or_init(|| (0..=last()).map(|_| AtomicU16::new(UNKNOWN)).collect());
        let code = &codes[Self::index(self.size, corner)];
        match code.load(Relaxed) {
            NOTHING => Contents::Nothing,
            SEVERAL => Contents::Several,
            UNKNOWN => {
                let contents = work_out();
                let known = match contents {
                    Contents::Nothing => NOTHING,
                    Contents::Several => SEVERAL,
                    Contents::Only(material) => FIRST_MATERIAL + material.0,
                };
                code.store(known, Relaxed);
                contents
            }
            known => Contents::Only(MaterialId(known - FIRST_MATERIAL)),
        }
    }

    /// Forgets the tiles of an area that is in bounds and not empty.
    pub fn forget(&mut self, area: Rect) {
        let Some(codes) = self.codes.get_mut() else { return };
        for y in (area.top & -TILE_ROWS..area.bottom).step_by(TILE_ROWS as usize) {
            let [first, last] = [area.left, area.right - 1].map(|x| Self::index(self.size, Point::new(x, y)));
            codes[first..=last].fill_with(|| AtomicU16::new(UNKNOWN));
        }
    }
}

/// A copy works its tiles out anew, which keeps a checkpoint small.
impl Clone for Tiles {
    fn clone(&self) -> Self {
        Self::new(self.size)
    }
}
