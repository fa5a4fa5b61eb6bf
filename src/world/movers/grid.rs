//! Finding the movers whose boxes meet an area. This only picks candidates; strips decide.
//!
//! Each mover is filed once, in the cell of its top left, at the first level whose cells are as
//! large as it is. Moving within a cell is one store, and a mover at rest costs nothing. Movers that ignore
//! their own kind get levels to themselves, which they never search, so a burst of sparks costs only its number.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::body::Body;
use super::cell::{CELL, CellQuery, Nudge, QueryKey, Row, never_found};
use super::kind::Kind;
use crate::base::simd::Simd;
use crate::base::{Point, Rect, Size};
use crate::world::response::Group;

/// Rows of cells above the world, so that every stripe's section has the same shape.
const ROWS_ABOVE: usize = 2;

/// The most levels. Past that, movers that ignore their own kind are filed with the rest.
const MOST_LEVELS: usize = 16;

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
    reserved_for: Option<Reservation>,
}

/// What all the movers of a level have in common.
#[derive(Clone)]
struct Reservation {
    /// They respond to movers as this one does.
    kind: Arc<Kind>,
    /// Every group that has been filed here. Sparks that each have a name are each a group.
    groups: BTreeSet<Option<Group>>,
}

impl Reservation {
    /// A group that their responses name keeps a level to itself, or they could not skip their own.
    fn admits(&self, kind: &Kind) -> bool {
        let is_either = |group| [self.kind.group, kind.group].contains(&Some(group));
        self.kind.responds_to_movers_like(kind)
            && (self.kind.group == kind.group || !kind.responses.named_groups().any(is_either))
    }

    /// True promises that they all ignore a `seeker`, and that it ignores them.
    #[inline(always)]
    fn is_ignored_by(&self, seeker: &Kind) -> bool {
        let is_absent = |group| !self.groups.contains(&Some(group));
        self.kind.is_mutually_ignored(seeker)
            && (self.groups.len() == 1 || seeker.responses.named_groups().all(is_absent))
    }
}

impl Scale {
    /// The part of `area` that is in the world, rounded outwards to units.
    #[inline(always)]
    fn units(&self, area: Rect) -> Option<Rect> {
        let area = area.intersection(self.frame);
        if self.shift == 0 {
            return (!area.is_empty()).then_some(area);
        }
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
    fn new(frame: Rect, shift: u32, kind: Option<Arc<Kind>>) -> Self {
        let reserved_for = kind.map(|kind| Reservation { groups: [kind.group].into(), kind });
        let scale = Scale { frame, shift, largest: Size::default() };
        Self { rows: vec![Row::default(); scale.cells(frame.bottom) + ROWS_ABOVE + Section::ROWS], scale, reserved_for }
    }

    #[inline]
    fn whole(&mut self) -> Section<'_> {
        Section { scale: self.scale, rows: &mut self.rows, first: 0, others: &[] }
    }
}

#[derive(Clone)]
pub(crate) struct Grid {
    fine: Level,
    others: Vec<Level>,
}

impl Grid {
    pub fn new(frame: Rect) -> Self {
        Self { fine: Level::new(frame, 0, None), others: Vec::new() }
    }

    #[inline]
    fn level_for(&mut self, body: &Body) -> &mut Level {
        if body.is_in_finest_level() {
            return &mut self.fine;
        }
        let (bounds, frame) = (body.pixel_bounds(), self.fine.scale.frame);
        let shift = (0..).step_by(2).find(|shift| bounds.width().max(bounds.height()) <= CELL << shift).unwrap_or(0);
        let find = |kind: Option<&Arc<Kind>>| {
            self.others.iter().position(|level| {
                level.scale.shift == shift
                    && match (&level.reserved_for, kind) {
                        (Some(theirs), Some(own)) => theirs.admits(own),
                        (theirs, own) => theirs.is_none() && own.is_none(),
                    }
            })
        };
        let kind = Some(&body.kind).filter(|&kind| kind.traits.ignores_own_kind);
        let kind = kind.filter(|_| self.others.len() < MOST_LEVELS || find(kind).is_some());
        let index = find(kind).unwrap_or(self.others.len());
        if index == self.others.len() {
            self.others.push(Level::new(frame, shift, kind.cloned()));
        }
        &mut self.others[index]
    }

    pub fn insert(&mut self, body: &Body) {
        let bounds = body.pixel_bounds();
        let level = self.level_for(body);
        if let Some(reservation) = &mut level.reserved_for {
            reservation.groups.insert(body.kind.group);
        }
        // Rounding outwards can add a unit at each end.
        let (scale, slack) = (level.scale, 2 * i32::from(level.scale.shift > 0));
        let most = |largest: i32, side: i32| largest.max((side >> scale.shift) + slack);
        level.scale.largest =
            Size::new(most(scale.largest.width, bounds.width()), most(scale.largest.height, bounds.height()));
        level.whole().refile(body, None, scale.units(bounds));
    }

    pub fn remove(&mut self, body: &Body) {
        let level = self.level_for(body);
        let units = level.scale.units(body.pixel_bounds());
        level.whole().refile(body, units, None);
    }

    #[inline]
    pub fn relocate(&mut self, body: &Body, before: Rect) {
        self.level_for(body).whole().relocate(body, before);
    }

    #[inline]
    pub fn lookup(&self) -> Lookup<'_> {
        Lookup { scale: &self.fine.scale, rows: &self.fine.rows, first: 0, others: &self.others }
    }

    /// The sections of every second stripe from `first_stripe` on. They do not overlap.
    pub fn sections(
        &mut self,
        first_stripe: usize,
    ) -> impl DoubleEndedIterator<Item = Section<'_>> + ExactSizeIterator {
        let (scale, others, start) = (self.fine.scale, &self.others, first_stripe * Section::ROWS / 2);
        let sections = self.fine.rows[start..].chunks_mut(Section::ROWS).enumerate();
        sections.map(move |(index, rows)| Section { scale, rows, first: start + index * Section::ROWS, others })
    }
}

/// Some rows of one level, which one thread may change: a stripe and half a stripe on either side.
pub(crate) struct Section<'a> {
    scale: Scale,
    rows: &'a mut [Row],
    first: usize,
    others: &'a [Level],
}

impl Section<'_> {
    const ROWS: usize = 4 * ROWS_ABOVE;
    /// The height of a stripe of movers, in pixels.
    pub const STRIPE: i32 = Self::ROWS as i32 / 2 * CELL;
    /// How far up or down a small mover can travel and still see only its stripe's section.
    pub const REACH: i32 = Self::STRIPE / 2 - CELL - 2;

    #[inline(always)]
    pub fn lookup(&self) -> Lookup<'_> {
        Lookup { scale: &self.scale, rows: self.rows, first: self.first, others: self.others }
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

    /// As [`Self::relocate`], for a small mover that has moved within the area of a query.
    #[inline(always)]
    pub fn nudge(&mut self, body: &Body, before: &Rect, nudge: Nudge) {
        if !self.row(*before).nudge(body.cell.load(Relaxed) as usize, nudge) {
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
    others: &'a [Level],
}

impl<'a> Lookup<'a> {
    /// Visits, once each, the slot of every mover whose box meets `area` within the world, and perhaps a few
    /// near it. A `seeker` is left out, and so may those be that it ignores and that ignore it.
    #[inline(always)]
    pub fn each<S: Simd>(self, simd: S, area: Rect, seeker: Option<&Body>, visit: impl FnMut(usize)) {
        self.any(simd, area, seeker, never_found(visit));
    }

    /// As [`Self::each`], until a slot `is_found`.
    #[inline(always)]
    pub fn any<S: Simd>(
        self,
        simd: S,
        area: Rect,
        seeker: Option<&Body>,
        mut is_found: impl FnMut(usize) -> bool,
    ) -> bool {
        self.any_in_level(simd, area, seeker, &mut is_found)
            || self.has_other_levels() && self.any_in_other_levels(simd, area, seeker, &mut is_found)
    }

    #[inline(always)]
    pub fn has_other_levels(self) -> bool {
        !self.others.is_empty()
    }

    /// As [`Self::any`], without the finest level.
    #[inline(always)]
    pub fn any_in_other_levels<S: Simd>(
        self,
        simd: S,
        area: Rect,
        seeker: Option<&Body>,
        is_found: &mut impl FnMut(usize) -> bool,
    ) -> bool {
        for Level { scale, rows, reserved_for } in self.others {
            let is_ignored =
                reserved_for.as_ref().zip(seeker).is_some_and(|(theirs, seeker)| theirs.is_ignored_by(&seeker.kind));
            if !is_ignored && (Self { scale, rows, first: 0, others: &[] }).any_in_level(simd, area, seeker, is_found) {
                return true;
            }
        }
        false
    }

    /// Where to look for the small movers that meet an `area`, if it is in the world and four cells hold them all.
    /// It takes no branch, so a loop over many areas becomes vector code.
    #[inline(always)]
    pub fn key(self, area: Rect) -> QueryKey {
        let corner = self.first_cell(area);
        let cells = Rect { left: corner.x, top: corner.y, right: corner.x + 2 * CELL, bottom: corner.y + 2 * CELL };
        if cells.intersection(self.scale.frame).encloses(area) {
            QueryKey::new(corner, area)
        } else {
            QueryKey::NOWHERE
        }
    }

    #[inline(always)]
    fn any_in_level<S: Simd>(
        self,
        simd: S,
        area: Rect,
        except: Option<&Body>,
        is_found: &mut impl FnMut(usize) -> bool,
    ) -> bool {
        let Some(units) = self.scale.units(area).filter(|_| self.scale.largest.width > 0) else { return false };
        let first = self.first_cell(units);
        let Point { mut x, mut y } = first;
        while y < units.bottom {
            let cells = Rect { left: x, top: y, right: x + 2 * CELL + 1, bottom: y + 2 * CELL + 1 };
            let query = self.query(simd, QueryKey::new(cells.position(), units.intersection(cells)));
            let query = query.expect("a stripe's section holds all that its movers can reach");
            let has_found = except.map_or(query, |body| query.without(body)).any(
                simd,
                except,
                #[inline(always)]
                #[expect(clippy::redundant_closure, reason = "a reference to it is not inlined")]
                |slot| is_found(slot),
            );
            if has_found {
                return true;
            }
            x += 2 * CELL;
            if x >= units.right {
                (x, y) = (first.x, y + 2 * CELL);
            }
        }
        false
    }

    /// The top left of the first cell from which a box can reach `units`.
    #[inline(always)]
    fn first_cell(self, units: Rect) -> Point {
        let Size { width, height } = self.scale.largest;
        Point::new((units.left + 1 - width).max(0) & -CELL, (units.top + 1 - height).max(0) & -CELL)
    }

    /// A query by a key, unless it is nowhere.
    #[inline(always)]
    pub fn query<S: Simd>(self, simd: S, key: QueryKey) -> Option<CellQuery<'a>> {
        let index = key.row() + ROWS_ABOVE - self.first;
        let rows = match self.rows.get(index..)? {
            [upper, lower, ..] => [upper, lower],
            last => {
                std::hint::cold_path();
                [last.first()?, const { &Row::EMPTY }]
            }
        };
        Some(CellQuery::new(simd, rows, key))
    }
}
