//! The cells of the grid. A cell's boxes are a byte an edge and fill one cache line, so one vector
//! comparison tests them all.

use crate::base::simd::*;
use crate::{Point, Rect};

/// The side of a cell, in units of its level.
pub(super) const CELL: i32 = 32;
/// The last lane of a bucket links to the next, so a cell with more movers than this has a chain.
const PLACES: usize = MAX_LANES - 1;
/// A box that meets nothing, and one that meets everything, which marks a link.
const VACANT: u32 = u32::MAX;
const LINKED: u32 = 0;

/// Edges, from a cell's corner, as bytes in which smaller means "more likely to meet".
#[inline(always)]
fn bytes(Rect { left, top, right, bottom }: Rect) -> u32 {
    0x8080_8080_u32.wrapping_add_signed(left - (right << 8) + (top << 16)).wrapping_sub((bottom as u32) << 24)
}

#[inline(always)]
fn pack(units: Rect) -> u32 {
    bytes(units.moved(-Point::new(units.left & -CELL, units.top & -CELL)))
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Bucket {
    boxes: [u32; MAX_LANES],
    slots: [u32; MAX_LANES],
}

impl Bucket {
    const EMPTY: Self = Self { boxes: [VACANT; MAX_LANES], slots: [0; MAX_LANES] };

    #[inline(always)]
    fn next(&self) -> usize {
        self.slots[PLACES] as usize
    }

    fn link(&mut self, next: usize) {
        (self.boxes[PLACES], self.slots[PLACES]) = (if next == 0 { VACANT } else { LINKED }, next as u32);
    }
}

/// Two by two cells, which hold all that can meet a small area. Testing all four, needed or not,
/// saves a branch that could not be predicted. Each lane of each has a bit in a `u64`.
pub(super) struct Quad<'a> {
    rows: [&'a [Bucket]; 2],
    buckets: [&'a Bucket; 4],
    /// A box of the first cell meets the area if none of its bytes is above the same byte of this.
    limits: u32,
}

impl<'a> Quad<'a> {
    const LINKS: u64 = 0x8000_8000_8000_8000;

    /// The cells from `column` on in two rows, for an `area` that is measured from the corner of the first.
    #[inline(always)]
    pub fn new(rows: [&'a Row; 2], column: usize, area: Rect) -> Self {
        let rows: [&[Bucket]; 2] = [&rows[0].buckets, &rows[1].buckets];
        let pair = |row: &'a [Bucket]| row.get(column..column + 2).unwrap_or(&[Bucket::EMPTY; 2]);
        let (upper, lower) = (pair(rows[0]), pair(rows[1]));
        let buckets = [&upper[0], &upper[1], &lower[0], &lower[1]];
        // A box meets the area if it starts by the area's last pixel and ends after its first.
        let limits = bytes(Rect {
            left: (area.right - 1).min(2 * CELL),
            top: (area.bottom - 1).min(2 * CELL),
            right: (area.left + 1).max(0),
            bottom: (area.top + 1).max(0),
        });
        Self { rows, buckets, limits }
    }

    /// The boxes that meet the area, unless one of the cells has a chain.
    #[inline(always)]
    pub fn glance<S: Simd>(self, simd: S) -> Option<Glance<'a>> {
        let found = self.meeting(simd);
        (found & Self::LINKS == 0).then_some(Glance { buckets: self.buckets, found })
    }

    #[inline(always)]
    fn meeting<S: Simd>(&self, simd: S) -> u64 {
        const ACROSS: u32 = (CELL as u32) * 0xFF;
        const DOWN: u32 = ACROSS << 16;
        let mut found = 0;
        for (corner, offset) in [0, ACROSS, DOWN, ACROSS + DOWN].into_iter().enumerate() {
            let limits = splat(simd, self.limits) + offset;
            for lane in (0..MAX_LANES).step_by(lanes::<S>() as usize) {
                let boxes: S::u8s = load_words(simd, &self.buckets[corner].boxes, lane).bitcast();
                let highest: Lanes<S> = boxes.max(limits.bitcast::<S::u8s>()).bitcast();
                found |= highest.simd_eq(limits).to_bitmask() << (corner * MAX_LANES + lane);
            }
        }
        found
    }

    #[inline(always)]
    pub fn each<S: Simd>(mut self, simd: S, except: u32, visit: &mut impl FnMut(usize)) {
        loop {
            let found = self.meeting(simd);
            Glance { buckets: self.buckets, found: found & !Self::LINKS }.each(simd, except as usize, &mut *visit);
            if found & Self::LINKS == 0 {
                return;
            }
            for (corner, bucket) in self.buckets.iter_mut().enumerate() {
                *bucket = if bucket.next() == 0 { &Bucket::EMPTY } else { &self.rows[corner / 2][bucket.next()] };
            }
        }
    }
}

/// The boxes of four buckets that meet an area.
#[derive(Clone, Copy)]
pub(crate) struct Glance<'a> {
    buckets: [&'a Bucket; 4],
    found: u64,
}

impl Glance<'_> {
    /// Whether there is no box but that of the mover whose area it is.
    #[inline(always)]
    pub fn is_alone(self) -> bool {
        self.found & self.found.wrapping_sub(1) == 0
    }

    #[inline(always)]
    pub fn each<S: Simd>(self, simd: S, except: usize, mut visit: impl FnMut(usize)) {
        let mut others = self.found;
        for corner in 0..4 {
            for lane in (0..MAX_LANES).step_by(lanes::<S>() as usize) {
                let slots = load_words(simd, &self.buckets[corner].slots, lane);
                others &= !(slots.simd_eq(except as u32).to_bitmask() << (corner * MAX_LANES + lane));
            }
        }
        for bit in set_bits(others) {
            visit(self.buckets[bit as usize / MAX_LANES].slots[bit as usize % MAX_LANES] as usize);
        }
    }
}

/// One row of cells: a bucket for each, then those that overflowed. It is empty until a mover enters it.
#[derive(Clone, Default)]
pub(super) struct Row {
    buckets: Vec<Bucket>,
    spare: Vec<u32>,
}

impl Row {
    pub const EMPTY: Self = Self { buckets: Vec::new(), spare: Vec::new() };

    /// Changes a box that stays in its cell.
    #[inline(always)]
    pub fn set(&mut self, place: usize, units: Rect) {
        self.buckets[place / MAX_LANES].boxes[place % MAX_LANES] = pack(units);
    }

    /// Files a box in the cell with this `index`, of so many `columns`, and returns its place.
    pub fn put(&mut self, columns: usize, mut index: usize, units: Rect, slot: u32) -> usize {
        if self.buckets.is_empty() {
            self.buckets = vec![Bucket::EMPTY; columns];
        }
        loop {
            let bucket = &mut self.buckets[index];
            let vacancies =
                bucket.boxes.iter().rev().fold(0_u32, |bits, &packed| bits << 1 | u32::from(packed == VACANT));
            if let lane @ ..PLACES = vacancies.trailing_zeros() as usize {
                (bucket.boxes[lane], bucket.slots[lane]) = (pack(units), slot);
                return index * MAX_LANES + lane;
            }
            if bucket.next() == 0 {
                let next = self.spare.pop().unwrap_or_else(|| {
                    self.buckets.push(Bucket::EMPTY);
                    self.buckets.len() as u32 - 1
                });
                self.buckets[index].link(next as usize);
            }
            index = self.buckets[index].next();
        }
    }

    pub fn take(&mut self, column: usize, place: usize) {
        let index = place / MAX_LANES;
        let bucket = &mut self.buckets[index];
        bucket.boxes[place % MAX_LANES] = VACANT;
        if index != column && bucket.boxes[..PLACES].iter().all(|&packed| packed == VACANT) {
            let (after, mut before) = (bucket.next(), column);
            bucket.link(0);
            while self.buckets[before].next() != index {
                before = self.buckets[before].next();
            }
            self.buckets[before].link(after);
            self.spare.push(index as u32);
        }
    }
}
