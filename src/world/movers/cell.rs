//! The cells of the grid. A cell's boxes are a byte an edge and fill one cache line, so one vector
//! comparison tests them all.

use std::hint::{cold_path, select_unpredictable};
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::{i32x16, u8x64, u32x16};

use super::body::Body;
use crate::base::simd::*;
use crate::base::{Point, Rect};

/// The side of a cell, in units of its level.
pub(super) const CELL: i32 = super::form::SMALL;
/// The last lane of a bucket links to the next, so a cell with more movers than this has a chain.
const PLACES: usize = MAX_LANES - 1;
/// A box that meets nothing, and one that meets everything, which marks a link.
const VACANT: u32 = 0;
const LINKED: u32 = u32::MAX;
/// The bytes of edges that are all at a cell's corner.
const ORIGIN: u32 = 0x7F7F_7F7F;

/// Edges, from a cell's corner, as bytes in which larger means "more likely to meet".
#[inline(always)]
fn bytes(Rect { left, top, right, bottom }: Rect) -> u32 {
    ORIGIN.wrapping_sub_signed(left.wrapping_sub(right << 8).wrapping_add(top << 16).wrapping_sub(bottom << 24))
}

#[inline(always)]
fn pack(units: Rect) -> u32 {
    bytes(units.moved(-Point::new(units.left & -CELL, units.top & -CELL)))
}

/// What a move of less than two cells adds to a box.
#[derive(Clone, Copy, Default)]
pub(crate) struct Nudge(u32);

impl Nudge {
    #[inline(always)]
    pub fn new(Point { x, y }: Point) -> Self {
        Self(bytes(Rect { left: x, top: y, right: x, bottom: y }).wrapping_sub(ORIGIN))
    }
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

    /// Zero for each box that is within the `limits`.
    #[inline(always)]
    fn shortfall<S: Simd>(&self, limits: u32x16<S>) -> i32x16<S> {
        let boxes: u8x64<S> = u32x16::from_slice(limits.token(), &self.boxes).bitcast();
        limits.bitcast::<u8x64<S>>().saturating_sub(boxes).bitcast()
    }
}

/// The first of two by two cells, and an area to look for in them.
#[derive(Clone, Copy)]
pub(crate) struct QueryKey {
    /// Its column in the low 16 bits, and its row in the high.
    cell: u32,
    /// A box of that cell meets the area if none of its bytes is below the same byte of this.
    limits: u32,
}

impl QueryKey {
    /// It is in a row that no grid has.
    pub const NOWHERE: Self = Self { cell: u32::MAX, limits: 0 };

    #[inline(always)]
    pub(super) fn new(corner: Point, area: Rect) -> Self {
        let Rect { left, top, right, bottom } = area.moved(-corner);
        // A box meets the area if it starts by the area's last pixel and ends after its first.
        let limits = bytes(Rect { left: right - 1, top: bottom - 1, right: left + 1, bottom: top + 1 });
        Self { cell: (corner.x as u32 / CELL as u32) | ((corner.y as u32 / CELL as u32) << 16), limits }
    }

    #[inline(always)]
    pub fn is_nowhere(self) -> bool {
        self.cell == Self::NOWHERE.cell
    }

    #[inline(always)]
    pub(super) fn row(self) -> usize {
        (self.cell >> 16) as usize
    }
}

/// A query of two by two cells, which hold all that can meet a small area. Testing all four, needed or not,
/// saves a branch that could not be predicted. Each lane of each has a bit in a `u64`.
#[derive(Clone, Copy)]
pub(crate) struct CellQuery<'a> {
    rows: [&'a [Bucket]; 2],
    buckets: [&'a Bucket; 4],
    limits: u32,
    /// The boxes that meet the area, and the links.
    found: u64,
}

impl<'a> CellQuery<'a> {
    const LINKS: u64 = 0x8000_8000_8000_8000;

    #[inline(always)]
    pub(super) fn new<S: Simd>(simd: S, rows: [&'a Row; 2], QueryKey { cell, limits }: QueryKey) -> Self {
        let (rows, column): ([&[Bucket]; 2], _) = ([&rows[0].buckets, &rows[1].buckets], usize::from(cell as u16));
        let pair = |row: &'a [Bucket]| row.get(column..column + 2).unwrap_or(&[Bucket::EMPTY; 2]);
        let (upper, lower) = (pair(rows[0]), pair(rows[1]));
        Self { rows, buckets: [&upper[0], &upper[1], &lower[0], &lower[1]], limits, found: 0 }.tested(simd)
    }

    #[inline(always)]
    fn tested<S: Simd>(self, simd: S) -> Self {
        const ACROSS: u32 = (CELL as u32) * 0xFF;
        const DOWN: u32 = ACROSS << 16;
        let limits = u32x16::splat(simd, self.limits);
        // Narrowing with saturation leaves a lane zero only if it was, and packs all four cells into one vector.
        let upper = self.buckets[0].shortfall(limits).saturating_narrow(self.buckets[1].shortfall(limits - ACROSS));
        let lower = self.buckets[2]
            .shortfall(limits - DOWN)
            .saturating_narrow(self.buckets[3].shortfall(limits - (ACROSS + DOWN)));
        Self { found: upper.saturating_narrow(lower).simd_eq(0).to_bitmask(), ..self }
    }

    /// True promises that no box meets the area but that of the mover whose area it is.
    #[inline(always)]
    pub fn is_alone(&self) -> bool {
        self.found.is_power_of_two() & !self.has_links()
    }

    /// Visits the slot of each box that meets the area, other than that of `except`.
    #[inline(always)]
    pub fn each<S: Simd>(&self, simd: S, except: Option<&Body>, visit: impl FnMut(usize)) {
        self.any(simd, except, never_found(visit));
    }

    /// As [`Self::each`], until a slot `is_found`.
    #[inline(always)]
    pub fn any<S: Simd>(&self, simd: S, except: Option<&Body>, mut is_found: impl FnMut(usize) -> bool) -> bool {
        let (mut query, mut further) = (self, None);
        loop {
            for bit in set_bits(query.boxes()) {
                let slot = query.buckets[bit as usize / MAX_LANES % 4].slots[bit as usize % MAX_LANES];
                if except.is_none_or(|body| body.id.slot != slot) && is_found(slot as usize) {
                    return true;
                }
            }
            if !query.has_links() {
                return false;
            }
            cold_path();
            let next = query.along_links(simd);
            query = further.insert(next);
        }
    }

    /// Leaves out a mover beforehand. Passing over its slot among the others is a branch that cannot be predicted.
    #[inline(always)]
    pub fn without(self, body: &Body) -> Self {
        let lane = body.cell.load(Relaxed) as usize % MAX_LANES;
        let is_in = |corner: usize| u64::from(self.buckets[corner].slots[lane] == body.id.slot) << (corner * MAX_LANES);
        Self { found: self.found & !((is_in(0) | is_in(1) | is_in(2) | is_in(3)) << lane), ..self }
    }

    #[inline(always)]
    fn boxes(&self) -> u64 {
        self.found & !Self::LINKS
    }

    #[inline(always)]
    fn has_links(&self) -> bool {
        self.found & Self::LINKS != 0
    }

    /// The same query of the next bucket of each cell.
    #[inline(always)]
    fn along_links<S: Simd>(mut self, simd: S) -> Self {
        for (corner, bucket) in self.buckets.iter_mut().enumerate() {
            let next = self.rows[corner / 2].get(bucket.next()).unwrap_or(&Bucket::EMPTY);
            *bucket = select_unpredictable(bucket.next() == 0, &Bucket::EMPTY, next);
        }
        self.tested(simd)
    }
}

/// Makes a search visit every slot.
#[inline(always)]
pub(super) fn never_found(mut visit: impl FnMut(usize)) -> impl FnMut(usize) -> bool {
    #[inline(always)]
    move |slot| {
        visit(slot);
        false
    }
}

/// One row of cells: a bucket for each, then those that overflowed. It is empty until a mover enters it.
#[derive(Clone, Default)]
pub(super) struct Row {
    buckets: Vec<Bucket>,
    /// For each bucket that overflowed, the one before it in its chain.
    previous: Vec<u32>,
    spare: Vec<u32>,
}

impl Row {
    pub const EMPTY: Self = Self { buckets: Vec::new(), previous: Vec::new(), spare: Vec::new() };

    pub fn fetch(&self) {
        std::hint::black_box(self.buckets.iter().fold(0, |all, bucket| all ^ bucket.boxes[0] ^ bucket.slots[0]));
    }

    /// Changes a box that stays in its cell.
    #[inline(always)]
    pub fn set(&mut self, place: usize, units: Rect) {
        self.buckets[place / MAX_LANES].boxes[place % MAX_LANES] = pack(units);
    }

    /// Moves a box, unless that takes it out of its cell.
    #[inline(always)]
    pub fn nudge(&mut self, place: usize, Nudge(change): Nudge) -> bool {
        // The bits that change in the left and top bytes once those are not within a cell of `ORIGIN`.
        const OUTSIDE: u32 = 0x0001_0001 * (0x100 - CELL as u32);
        let packed = &mut self.buckets[place / MAX_LANES].boxes[place % MAX_LANES];
        let moved = packed.wrapping_add(change);
        let stays = (moved ^ ORIGIN) & OUTSIDE == 0;
        if stays {
            *packed = moved;
        }
        stays
    }

    /// Files a box in a cell, of so many `columns`, and returns its place. Only the first two buckets of a chain are
    /// tried, so this takes no longer however many movers are in one cell.
    pub fn put(&mut self, columns: usize, column: usize, units: Rect, slot: u32) -> usize {
        if self.buckets.is_empty() {
            self.buckets = vec![Bucket::EMPTY; columns];
        }
        let vacancy = |index: usize| {
            let boxes = self.buckets[index].boxes.iter().rev();
            let lane =
                boxes.fold(0_u32, |bits, &packed| bits << 1 | u32::from(packed == VACANT)).trailing_zeros() as usize;
            (lane < PLACES).then_some((index, lane))
        };
        let second = Some(self.buckets[column].next()).filter(|&next| next != 0);
        let (index, lane) = vacancy(column).or_else(|| vacancy(second?)).unwrap_or_else(|| {
            let new = self.spare.pop().map_or(self.buckets.len(), |index| index as usize);
            self.buckets.resize(self.buckets.len().max(new + 1), Bucket::EMPTY);
            self.previous.resize(self.buckets.len(), 0);
            self.link(new, second.unwrap_or(0));
            self.link(column, new);
            (new, 0)
        });
        (self.buckets[index].boxes[lane], self.buckets[index].slots[lane]) = (pack(units), slot);
        index * MAX_LANES + lane
    }

    pub fn take(&mut self, column: usize, place: usize) {
        let index = place / MAX_LANES;
        let bucket = &mut self.buckets[index];
        bucket.boxes[place % MAX_LANES] = VACANT;
        if index != column && bucket.boxes[..PLACES].iter().all(|&packed| packed == VACANT) {
            self.link(self.previous[index] as usize, self.buckets[index].next());
            self.spare.push(index as u32);
        }
    }

    /// A `next` of 0 ends the chain.
    fn link(&mut self, index: usize, next: usize) {
        let bucket = &mut self.buckets[index];
        (bucket.boxes[PLACES], bucket.slots[PLACES]) = (if next == 0 { VACANT } else { LINKED }, next as u32);
        self.previous[next] = index as u32;
    }
}
