//! Finding the movers whose boxes meet an area. This only picks candidates; strips decide.
//!
//! Each mover is filed once, in the cell of its top left, at the first level whose cells are as
//! large as it is. Moving within a cell is one store, and a mover at rest costs nothing.

use std::sync::atomic::Ordering::Relaxed;

use super::Body;
use super::cell::{CELL, Glance, Row, Spot};
use crate::base::simd::Simd;
use crate::{Point, Rect, Size};

/// Rows of cells above the world, so that every band's section has the same shape.
const ROWS_ABOVE: usize = 2;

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

    pub fn relocate(&mut self, body: &Body, before: Rect) {
        match (self.scale.units(before), self.scale.units(body.pixel_bounds())) {
            (Some(old), Some(new)) if (old.left ^ new.left) | (old.top ^ new.top) < CELL => {
                self.row(new).set(body.cell.load(Relaxed) as usize, new);
            }
            (old, new) => self.refile(body, old, new),
        }
    }

    /// Brings the cells into cache in one sweep, if so many `movers` would fetch most of them one by one.
    pub fn fetch_for(&self, movers: usize) {
        if movers >= self.scale.cells(self.scale.frame.right) * Self::ROWS / 2 {
            self.rows.iter().for_each(Row::fetch);
        }
    }

    /// As [`Self::relocate`], for a small mover that has gone by `travel` within the area of a glance.
    #[inline(always)]
    pub fn nudge(&mut self, body: &Body, before: &Rect, travel: Point) {
        if !self.row(*before).nudge(body.cell.load(Relaxed) as usize, travel) {
            self.relocate(body, *before);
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
            body.cell.store(self.row(new).put(columns, cell(new.left), new, body.id.slot) as u32, Relaxed);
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
    /// Visits, once each, the slot of every mover whose box meets `area` within the world, and
    /// perhaps a few near it. The mover `except` is left out.
    #[inline(always)]
    pub fn each<S: Simd>(self, simd: S, area: Rect, except: Option<&Body>, mut visit: impl FnMut(usize)) {
        let mut level = self;
        loop {
            level.each_in_level(simd, area, except, &mut visit);
            let Some(next) = level.next_level() else { return };
            level = next;
        }
    }

    /// The levels of the larger movers, if there are any.
    #[inline(always)]
    pub fn next_level(self) -> Option<Self> {
        let (next, coarse) = self.coarse.split_first()?;
        Some(Self { scale: &next.scale, rows: &next.rows, first: 0, coarse })
    }

    /// Where to look for the small movers that meet an `area`, if it is in the world and four cells hold them all.
    /// It takes no branch, so a loop over many areas becomes vector code.
    #[inline(always)]
    pub fn spot(self, area: Rect) -> Spot {
        let corner = self.first_cell(area);
        let cells = Rect { left: corner.x, top: corner.y, right: corner.x + 2 * CELL, bottom: corner.y + 2 * CELL };
        if cells.intersection(self.scale.frame).encloses(area) { Spot::new(corner, area) } else { Spot::NOWHERE }
    }

    /// Whether [`Self::each`] would visit any.
    #[inline(always)]
    pub fn any<S: Simd>(self, simd: S, area: Rect) -> bool {
        let mut any = false;
        self.each(simd, area, None, |_| any = true);
        any
    }

    #[inline(always)]
    fn each_in_level<S: Simd>(self, simd: S, area: Rect, except: Option<&Body>, visit: &mut impl FnMut(usize)) {
        let Some(units) = self.scale.units(area).filter(|_| self.scale.largest.width > 0) else { return };
        let first = self.first_cell(units);
        let Point { mut x, mut y } = first;
        while y < units.bottom {
            let cells = Rect { left: x, top: y, right: x + 2 * CELL + 1, bottom: y + 2 * CELL + 1 };
            let glance = self.glance(simd, Spot::new(cells.position(), units.intersection(cells)));
            glance.expect("a band's section holds all that its movers can reach").each(simd, except, visit);
            x += 2 * CELL;
            if x >= units.right {
                (x, y) = (first.x, y + 2 * CELL);
            }
        }
    }

    /// The top left of the first cell from which a box can reach `units`.
    #[inline(always)]
    fn first_cell(self, units: Rect) -> Point {
        let Size { width, height } = self.scale.largest;
        Point::new((units.left + 1 - width).max(0) & -CELL, (units.top + 1 - height).max(0) & -CELL)
    }

    /// A look at a spot, unless it is nowhere.
    #[inline(always)]
    pub fn glance<S: Simd>(self, simd: S, spot: Spot) -> Option<Glance<'a>> {
        let index = spot.row() + ROWS_ABOVE - self.first;
        Some(Glance::new(
            simd,
            [self.rows.get(index)?, self.rows.get(index + 1).unwrap_or(const { &Row::EMPTY })],
            spot,
        ))
    }
}
