//! Finding the movers whose boxes meet an area. This only picks candidates; strips decide.
//!
//! Each mover is filed once, in the cell of its top left, at the first level whose cells are as
//! large as it is. A cell's boxes are a byte an edge and fill one cache line, so one vector
//! comparison tests them all. Moving within a cell is one store, and a mover at rest costs nothing.

use std::sync::atomic::Ordering::Relaxed;

use super::Body;
use crate::base::simd::*;
use crate::{Point, Rect, Size};

/// The side of a cell, in units of its level.
const CELL: i32 = 32;
/// The last lane of a bucket links to the next, so a cell with more movers than this has a chain.
const PLACES: usize = MAX_LANES - 1;
/// A box that meets nothing, and one that meets everything, which marks a link.
const VACANT: u32 = u32::MAX;
const LINKED: u32 = 0;
/// Rows of cells above the world, so that every band's section has the same shape.
const ROWS_ABOVE: usize = 2;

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
struct Quad<'a> {
    rows: [&'a [Bucket]; 2],
    buckets: [&'a Bucket; 4],
    /// A box of the first cell meets the area if none of its bytes is above the same byte of this.
    limits: u32,
}

impl Quad<'_> {
    const LINKS: u64 = 0x8000_8000_8000_8000;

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
    fn each<S: Simd>(mut self, simd: S, except: u32, visit: &mut impl FnMut(usize)) {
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
struct Row {
    buckets: Vec<Bucket>,
    spare: Vec<u32>,
}

/// How one level's coordinates map to the world's.
#[derive(Clone, Copy)]
struct Scale {
    frame: Rect,
    /// A unit is 2 to this power pixels.
    shift: u32,
    /// The largest box filed so far, in units.
    largest: Size,
}

#[derive(Clone)]
struct Level {
    scale: Scale,
    rows: Vec<Row>,
}

impl Scale {
    /// The part of `area` that is in the world, rounded outwards to units.
    #[inline(always)]
    fn units(&self, area: Rect) -> Option<Rect> {
        let area = area.intersection(self.frame);
        let up = |edge: i32| ((edge - 1) >> self.shift) + 1;
        (!area.is_empty()).then(|| Rect {
            left: area.left >> self.shift,
            top: area.top >> self.shift,
            right: up(area.right),
            bottom: up(area.bottom),
        })
    }

    fn cells(&self, pixels: i32) -> usize {
        cell(pixels >> self.shift) + 2
    }
}

#[inline(always)]
fn cell(unit: i32) -> usize {
    unit as u32 as usize / CELL as usize
}

/// Edges, from a cell's corner, as bytes in which smaller means "more likely to meet".
#[inline(always)]
fn bytes(Rect { left, top, right, bottom }: Rect) -> u32 {
    0x8080_8080_u32.wrapping_add_signed(left - (right << 8) + (top << 16)).wrapping_sub((bottom as u32) << 24)
}

#[inline(always)]
fn pack(units: Rect) -> u32 {
    bytes(units.moved(-Point::new(units.left & -CELL, units.top & -CELL)))
}

impl Level {
    fn new(frame: Rect, shift: u32) -> Self {
        let scale = Scale { frame, shift, largest: Size::default() };
        Self { rows: vec![Row::default(); scale.cells(frame.bottom) + ROWS_ABOVE + Section::ROWS], scale }
    }

    #[inline]
    fn whole(&mut self) -> Section<'_> {
        Section { scale: self.scale, rows: &mut self.rows, first: 0, coarse: &[] }
    }
}

#[derive(Clone)]
pub(crate) struct Grid {
    fine: Level,
    coarse: Vec<Level>,
}

impl Grid {
    /// The longest side of a mover in the finest level.
    pub const SMALL: i32 = CELL;

    pub fn new(frame: Rect) -> Self {
        Self { fine: Level::new(frame, 0), coarse: Vec::new() }
    }

    #[inline]
    fn level_for(&mut self, bounds: Rect) -> &mut Level {
        let (side, frame) = (bounds.width().max(bounds.height()), self.fine.scale.frame);
        if side <= Self::SMALL {
            return &mut self.fine;
        }
        let shift = (1..).map(|level| level * 2).find(|shift| side <= CELL << shift).unwrap_or_default();
        let index = self.coarse.iter().position(|level| level.scale.shift == shift).unwrap_or_else(|| {
            self.coarse.push(Level::new(frame, shift));
            self.coarse.len() - 1
        });
        &mut self.coarse[index]
    }

    pub fn insert(&mut self, body: &Body) {
        let bounds = body.pixel_bounds();
        let level = self.level_for(bounds);
        // Rounding outwards can add a unit at each end.
        let (scale, slack) = (level.scale, 2 * i32::from(level.scale.shift > 0));
        let most = |largest: i32, side: i32| largest.max((side >> scale.shift) + slack);
        level.scale.largest =
            Size::new(most(scale.largest.width, bounds.width()), most(scale.largest.height, bounds.height()));
        level.whole().refile(body, None, scale.units(bounds));
    }

    pub fn remove(&mut self, body: &Body) {
        let level = self.level_for(body.pixel_bounds());
        let units = level.scale.units(body.pixel_bounds());
        level.whole().refile(body, units, None);
    }

    #[inline]
    pub fn relocate(&mut self, body: &Body, before: Rect) {
        self.level_for(before).whole().relocate(body, before);
    }

    #[inline]
    pub fn lookup(&self) -> Lookup<'_> {
        Lookup { scale: &self.fine.scale, rows: &self.fine.rows, first: 0, coarse: &self.coarse }
    }

    /// The sections of every second band from `first_band` on. They do not overlap.
    pub fn sections(&mut self, first_band: usize) -> impl DoubleEndedIterator<Item = Section<'_>> + ExactSizeIterator {
        let (scale, coarse, start) = (self.fine.scale, &self.coarse, first_band * Section::ROWS / 2);
        let sections = self.fine.rows[start..].chunks_mut(Section::ROWS).enumerate();
        sections.map(move |(index, rows)| Section { scale, rows, first: start + index * Section::ROWS, coarse })
    }
}

/// Some rows of one level, which one thread may change: a band and half a band on either side.
pub(crate) struct Section<'a> {
    scale: Scale,
    rows: &'a mut [Row],
    first: usize,
    coarse: &'a [Level],
}

impl Section<'_> {
    const ROWS: usize = 4 * ROWS_ABOVE;
    /// The height of a band of movers, in pixels.
    pub const BAND: i32 = Self::ROWS as i32 / 2 * CELL;
    /// How far up or down a small mover can travel and still see only its band's section.
    pub const REACH: i32 = Self::BAND / 2 - Grid::SMALL - 2;

    #[inline(always)]
    pub fn lookup(&self) -> Lookup<'_> {
        Lookup { scale: &self.scale, rows: self.rows, first: self.first, coarse: self.coarse }
    }

    #[inline(always)]
    pub fn relocate(&mut self, body: &Body, before: Rect) {
        match (self.scale.units(before), self.scale.units(body.pixel_bounds())) {
            (Some(old), Some(new)) => self.shift(body, old, new),
            (old, new) => self.refile(body, old, new),
        }
    }

    /// As [`Self::relocate`], between two boxes that are in units and in the world.
    #[inline(always)]
    pub fn shift(&mut self, body: &Body, old: Rect, new: Rect) {
        if (old.left ^ new.left) | (old.top ^ new.top) < CELL {
            let place = body.cell.load(Relaxed) as usize;
            self.row(new).buckets[place / MAX_LANES].boxes[place % MAX_LANES] = pack(new);
        } else {
            self.refile(body, Some(old), Some(new));
        }
    }

    #[inline(always)]
    fn row(&mut self, units: Rect) -> &mut Row {
        &mut self.rows[cell(units.top) + ROWS_ABOVE - self.first]
    }

    fn refile(&mut self, body: &Body, old: Option<Rect>, new: Option<Rect>) {
        if let Some(old) = old {
            self.row(old).take(cell(old.left), body.cell.load(Relaxed) as usize);
        }
        if let Some(new) = new {
            let columns = self.scale.cells(self.scale.frame.right);
            body.cell.store(self.row(new).put(columns, cell(new.left), pack(new), body.id.slot) as u32, Relaxed);
        }
    }
}

impl Row {
    fn put(&mut self, columns: usize, mut index: usize, packed: u32, slot: u32) -> usize {
        if self.buckets.is_empty() {
            self.buckets = vec![Bucket::EMPTY; columns];
        }
        loop {
            let bucket = &mut self.buckets[index];
            let vacancies =
                bucket.boxes.iter().rev().fold(0_u32, |bits, &packed| bits << 1 | u32::from(packed == VACANT));
            if let lane @ ..PLACES = vacancies.trailing_zeros() as usize {
                (bucket.boxes[lane], bucket.slots[lane]) = (packed, slot);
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

    fn take(&mut self, column: usize, place: usize) {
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

/// The grid, or a section of it, for reading.
#[derive(Clone, Copy)]
pub(crate) struct Lookup<'a> {
    scale: &'a Scale,
    rows: &'a [Row],
    first: usize,
    coarse: &'a [Level],
}

impl<'a> Lookup<'a> {
    /// A slot that no mover has.
    pub const NOBODY: usize = u32::MAX as usize;

    /// Visits, once each, the slot of every mover whose box meets `area` within the world, and
    /// perhaps a few near it. The slot `except` is left out.
    #[inline(always)]
    pub fn each<S: Simd>(self, simd: S, area: Rect, except: usize, mut visit: impl FnMut(usize)) {
        let mut level = self;
        loop {
            level.each_in_level(simd, area, except as u32, &mut visit);
            let [next, coarse @ ..] = level.coarse else { return };
            level = Self { scale: &next.scale, rows: &next.rows, first: 0, coarse };
        }
    }

    /// What one look at four cells says of an `area` that is in the world, if that says everything.
    #[inline(always)]
    pub fn glance<S: Simd>(self, simd: S, area: Rect) -> Option<Glance<'a>> {
        let (column, row) = self.first_cell(area);
        let mut is_all = (cell(area.right - 1) < column + 2) & (cell(area.bottom - 1) < row + 2);
        if let [next, coarse @ ..] = self.coarse {
            let larger = Self { scale: &next.scale, rows: &next.rows, first: 0, coarse };
            larger.each(simd, area, Self::NOBODY, |_| is_all = false);
        }
        let quad = self.quad(area, column, row);
        let found = quad.meeting(simd);
        (is_all & (found & Quad::LINKS == 0)).then_some(Glance { buckets: quad.buckets, found })
    }

    #[inline(always)]
    fn each_in_level<S: Simd>(self, simd: S, area: Rect, except: u32, visit: &mut impl FnMut(usize)) {
        let Some(units) = self.scale.units(area).filter(|_| self.scale.largest.width > 0) else { return };
        let (first_column, mut row) = self.first_cell(units);
        let mut column = first_column;
        while row <= cell(units.bottom - 1) {
            self.quad(units, column, row).each(simd, except, visit);
            column += 2;
            if column > cell(units.right - 1) {
                (column, row) = (first_column, row + 2);
            }
        }
    }

    /// The first column and row from which a box can reach `units`.
    #[inline(always)]
    fn first_cell(self, units: Rect) -> (usize, usize) {
        let Size { width, height } = self.scale.largest;
        (cell((units.left + 1 - width).max(0)), cell((units.top + 1 - height).max(0)))
    }

    #[inline(always)]
    fn quad(self, units: Rect, column: usize, row: usize) -> Quad<'a> {
        let index = row + ROWS_ABOVE - self.first;
        let rows: [&[Bucket]; 2] =
            [&self.rows[index].buckets, self.rows.get(index + 1).map_or(&[], |row| &row.buckets)];
        let pair = |row: &'a [Bucket]| row.get(column..column + 2).unwrap_or(&[Bucket::EMPTY; 2]);
        let (upper, lower) = (pair(rows[0]), pair(rows[1]));
        let buckets = [&upper[0], &upper[1], &lower[0], &lower[1]];
        let from_corner = units.moved(Point::new(column as i32, row as i32) * -CELL);
        // A box meets the area if it starts by the area's last pixel and ends after its first.
        let limits = bytes(Rect {
            left: (from_corner.right - 1).min(2 * CELL),
            top: (from_corner.bottom - 1).min(2 * CELL),
            right: (from_corner.left + 1).max(0),
            bottom: (from_corner.top + 1).max(0),
        });
        Quad { rows, buckets, limits }
    }
}
