//! Finding the movers whose boxes meet an area. This only picks candidates; strips decide.
//!
//! Each mover is filed once, in the cell of its top left, at the first level whose cells are as
//! large as it is. A cell's boxes are a byte an edge and fill one cache line, so one vector
//! subtraction tests them all. Moving within a cell is one store, and a mover at rest costs nothing.

use std::sync::atomic::Ordering::Relaxed;

use super::Body;
use crate::base::simd::*;
use crate::{Point, Rect, Size};

/// The side of a cell, in units of its level.
const CELL: i32 = 32;
/// The last lane of a bucket links to the next, so a cell with more movers than this has a chain.
const PLACES: usize = MAX_LANES - 1;
const VACANT: u32 = 0x7F7F_7F7F;
const TOP_BITS: u32 = 0x8080_8080;
/// Rows of cells above the world, so that every band's section has the same shape.
const ROWS_ABOVE: usize = 2;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Bucket {
    boxes: [u32; MAX_LANES],
    slots: [u32; MAX_LANES],
}

impl Bucket {
    const EMPTY: Self = {
        let mut boxes = [VACANT; MAX_LANES];
        boxes[PLACES] = 0;
        Self { boxes, slots: [0; MAX_LANES] }
    };

    #[inline(always)]
    fn next(&self) -> usize {
        self.boxes[PLACES] as usize
    }

    /// A bit for each box of which no byte is above the same byte of `limits`.
    #[inline(always)]
    fn within<S: Simd>(&self, simd: S, limits: u32, except: u32) -> u64 {
        let mut found = 0;
        for lane in (0..MAX_LANES).step_by(lanes::<S>() as usize) {
            let margins = splat(simd, limits | TOP_BITS) - load_words(simd, &self.boxes, lane);
            let others = !load_words(simd, &self.slots, lane).simd_eq(except);
            found |= ((margins & TOP_BITS).simd_eq(TOP_BITS) & others).to_bitmask() << lane;
        }
        found & ((1 << PLACES) - 1)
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

/// A box's bytes. Each is stored so that smaller means "more likely to meet".
#[inline(always)]
fn pack(units: Rect) -> u32 {
    let corner = Point::new(units.left & -CELL, units.top & -CELL);
    let Rect { left, top, right, bottom } = units.moved(-corner);
    ((left + 1) | (127 - right) << 8 | (top + 1) << 16 | (127 - bottom) << 24) as u32
}

/// The two bytes that a box's must not exceed, along one axis, to meet `start..end` from a cell.
#[inline(always)]
fn limits(start: i32, end: i32, cell: usize) -> u32 {
    let corner = cell as i32 * CELL;
    ((end - corner).clamp(0, 126) | (126 - (start - corner)).clamp(0, 126) << 8) as u32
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
            (Some(old), Some(new)) if (old.left ^ new.left) | (old.top ^ new.top) < CELL => {
                let place = body.cell.load(Relaxed) as usize;
                self.row(new).buckets[place / MAX_LANES].boxes[place % MAX_LANES] = pack(new);
            }
            (old, new) => self.refile(body, old, new),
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
            if vacancies != 0 {
                let lane = vacancies.trailing_zeros() as usize;
                (bucket.boxes[lane], bucket.slots[lane]) = (packed, slot);
                return index * MAX_LANES + lane;
            }
            if bucket.next() == 0 {
                self.buckets[index].boxes[PLACES] = self.spare.pop().unwrap_or_else(|| {
                    self.buckets.push(Bucket::EMPTY);
                    self.buckets.len() as u32 - 1
                });
            }
            index = self.buckets[index].next();
        }
    }

    fn take(&mut self, column: usize, place: usize) {
        let index = place / MAX_LANES;
        let bucket = &mut self.buckets[index];
        bucket.boxes[place % MAX_LANES] = VACANT;
        if index != column && bucket.boxes[..PLACES].iter().all(|&packed| packed == VACANT) {
            let (after, mut before) = (std::mem::take(&mut bucket.boxes[PLACES]), column);
            while self.buckets[before].next() != index {
                before = self.buckets[before].next();
            }
            self.buckets[before].boxes[PLACES] = after;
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

impl Lookup<'_> {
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

    /// Cells go two by two, which for a small mover is always one round and so never a mispredicted branch.
    #[inline(always)]
    fn each_in_level<S: Simd>(self, simd: S, area: Rect, except: u32, visit: &mut impl FnMut(usize)) {
        let Some(units) = self.scale.units(area).filter(|_| self.scale.largest.width > 0) else { return };
        let first_column = cell((units.left + 1 - self.scale.largest.width).max(0));
        let (mut column, mut row) = (first_column, cell((units.top + 1 - self.scale.largest.height).max(0)));
        while row <= cell(units.bottom - 1) {
            let across = [column, column + 1].map(|column| limits(units.left, units.right, column));
            let down = [row, row + 1].map(|row| limits(units.top, units.bottom, row) << 16);
            let rows = [row, row + 1]
                .map(|row| self.rows.get(row + ROWS_ABOVE - self.first).map_or(&[][..], |row| &row.buckets));
            let mut buckets =
                [0, 1, 2, 3].map(|corner| rows[corner / 2].get(column + corner % 2).unwrap_or(&Bucket::EMPTY));
            loop {
                let (mut found, mut more) = (0, 0);
                for (corner, bucket) in buckets.iter().enumerate() {
                    found |= bucket.within(simd, across[corner % 2] | down[corner / 2], except) << (corner * MAX_LANES);
                    more |= bucket.next();
                }
                while found != 0 {
                    let bit = found.trailing_zeros() as usize;
                    visit(buckets[bit / MAX_LANES].slots[bit % MAX_LANES] as usize);
                    found &= found - 1;
                }
                if more == 0 {
                    break;
                }
                for (corner, bucket) in buckets.iter_mut().enumerate() {
                    *bucket = if bucket.next() == 0 { &Bucket::EMPTY } else { &rows[corner / 2][bucket.next()] };
                }
            }
            column += 2;
            if column > cell(units.right - 1) {
                (column, row) = (first_column, row + 2);
            }
        }
    }
}
