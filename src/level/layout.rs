//! Whether a level is seen from above or from the side, and where a player can start in it.

use std::ops::Range;

use imageproc::distance_transform::{Norm, distance_transform};

use super::plane::{Corners, Plane, SOLID, quantile};
use crate::base::{Point, Rect, Size};

/// From where a level is seen, and so how its player moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// From above, as a map or a maze is. The player goes in any direction, and nothing falls.
    TopDown,
    /// From the side, as a landscape is. The player walks and jumps.
    SideOn,
}

/// About how many cells a level is shrunk to.
const CELLS: f64 = 1e6;
/// The values in the plane of walls. What surrounds a photographed sheet blocks, but is no part of the drawing.
const FREE: u8 = 0;
const WALL: u8 = 1;
const SURROUND: u8 = 2;

/// A level in square cells, of which each is a wall if any of its pixels is.
pub(crate) struct Layout {
    size: Size,
    cell: i32,
    walls: Plane,
    /// How many cells each is from the nearest that blocks.
    clearance: Plane,
    /// From the first to the last cell of the drawing, in each row and in each column.
    rows: Vec<Range<i32>>,
    columns: Vec<Range<i32>>,
    drawing: Rect,
    rooms: Vec<Room>,
}

/// Free cells that are connected.
#[derive(Clone, Copy, Default)]
struct Room {
    first: Point,
    bounds: Rect,
    area: usize,
    /// How many have the drawing on all four sides, and how many have it below them.
    indoors: usize,
    over_ground: usize,
}

impl Layout {
    pub(super) fn new(ink: &Plane, is_photograph: bool) -> Self {
        let cell = (ink.size().area() as f64 / CELLS).sqrt().ceil() as i32;
        let layout = Self::with_cell(ink, cell, is_photograph);
        // Corridors that are narrower than a cell leave no room.
        if layout.rooms.is_empty() && cell > 1 { Self::with_cell(ink, 1, is_photograph) } else { layout }
    }

    fn with_cell(ink: &Plane, cell: i32, is_photograph: bool) -> Self {
        let mut walls = ink.shrunk(cell);
        walls.0.iter_mut().for_each(|ink| *ink = if *ink >= SOLID { WALL } else { FREE });
        let (clearance, grid) = (Plane(distance_transform(&walls.0, Norm::LInf)), walls.bounds());
        let border: Vec<Point> = grid.border(1).into_iter().flat_map(Rect::points).collect();
        if is_photograph && border.iter().filter(|&&at| walls.get(at) == WALL).count() * 5 > border.len() * 3 {
            for at in border {
                if walls.get(at) == WALL {
                    walls.flood(at, SURROUND, Corners::Join, drop);
                }
            }
        }
        let (mut rows, mut columns) = (vec![0..0; grid.height() as usize], vec![0..0; grid.width() as usize]);
        let mut drawing = Rect::default();
        for at in walls.find(|value| value == WALL) {
            for (range, place) in [(&mut rows[at.y as usize], at.x), (&mut columns[at.x as usize], at.y)] {
                *range = if range.end == 0 { place } else { range.start }..place + 1;
            }
            drawing = drawing.union(Rect::pixel(at));
        }
        let mut layout = Self { size: ink.size(), cell, walls, clearance, rows, columns, drawing, rooms: Vec::new() };
        let mut unseen = layout.walls.clone();
        for first in grid.points() {
            if unseen.get(first) == FREE {
                let mut room = Room { first, ..Room::default() };
                unseen.flood(first, WALL, Corners::Part, |at| {
                    (room.bounds, room.area) = (room.bounds.union(Rect::pixel(at)), room.area + 1);
                    room.indoors += usize::from(layout.is_indoors(at));
                    room.over_ground += usize::from(layout.is_over_ground(at));
                });
                layout.rooms.push(room);
            }
        }
        layout
    }

    fn is_indoors(&self, at: Point) -> bool {
        self.rows[at.y as usize].contains(&at.x) && self.columns[at.x as usize].contains(&at.y)
    }

    fn is_over_ground(&self, at: Point) -> bool {
        at.y < self.columns[at.x as usize].end
    }

    /// The longer side of what is drawn, in pixels.
    pub fn extent(&self) -> i32 {
        let drawing = if self.drawing.is_empty() { self.walls.bounds() } else { self.drawing };
        drawing.width().max(drawing.height()) * self.cell
    }

    /// The room between two lines that each close on themselves.
    fn track(&self) -> Option<Room> {
        let fills =
            |inner: Rect, outer: Rect| 2 * inner.width() >= outer.width() && 2 * inner.height() >= outer.height();
        let large = || self.rooms.iter().filter(|room| room.indoors == room.area && fills(room.bounds, self.drawing));
        let goes_round = |room: &&Room| {
            let is_wide = room.area as i32 >= 8 * (room.bounds.width() + room.bounds.height());
            is_wide && large().any(|infield| room.bounds.grown(-1).encloses(infield.bounds))
        };
        large().filter(goes_round).max_by_key(|room| room.bounds.size().area()).copied()
    }

    /// Whether most of the drawing's free space has walls all round it.
    fn is_enclosed(&self) -> bool {
        let free = self.drawing.points().filter(|&at| self.walls.get(at) == FREE).count();
        free > 0 && self.rooms.iter().map(|room| room.indoors).sum::<usize>() * 10 >= free * 6
    }

    /// Mazes, rooms and tracks are closed in and have as many walls as floors. A cave is closed in too, but what lies
    /// inside it is mostly floors, or else it is much thicker below than above.
    pub fn view(&self) -> View {
        if self.track().is_some() {
            return View::TopDown;
        } else if !self.is_enclosed() {
            return View::SideOn;
        }
        let runs = |start: Point, step: Point, range: &Range<i32>| {
            let line: Vec<bool> = range.clone().map(|along| self.walls.get(start + step * along) == WALL).collect();
            line.split(|&is_wall| !is_wall).map(<[bool]>::len).filter(|&length| length > 0).collect::<Vec<_>>()
        };
        let (mut walls, mut floors, mut above, mut below) = (0, 0, 0, 0);
        for (y, range) in (0..).zip(&self.rows) {
            walls += runs(Point::new(0, y), Point::new(1, 0), range).len().saturating_sub(2);
        }
        for (x, range) in (0..).zip(&self.columns) {
            if let [first, ref inner @ .., last] = runs(Point::new(x, 0), Point::new(0, 1), range)[..] {
                (floors, above, below) = (floors + inner.len(), above + first, below + last);
            }
        }
        let has_floors = floors > 2 * walls && floors as i32 > self.drawing.width() / 10;
        if has_floors || below > 2 * above && floors >= walls { View::SideOn } else { View::TopDown }
    }

    /// The cells where a level is played: on its track, in its largest room, or in the air over its ground.
    fn playground(&self, view: View) -> Vec<Point> {
        let is_inside = view == View::TopDown || self.is_enclosed();
        let largest =
            self.rooms.iter().max_by_key(|room| (if is_inside { room.indoors } else { room.over_ground }, room.area));
        let Some(room) = self.track().filter(|_| view == View::TopDown).or(largest.copied()) else { return Vec::new() };
        let mut cells = self.cells_of(room);
        if is_inside && room.indoors > 0 {
            cells.retain(|&at| self.is_indoors(at));
        } else if room.over_ground > 0 {
            cells.retain(|&at| self.is_over_ground(at));
        }
        cells
    }

    fn cells_of(&self, room: Room) -> Vec<Point> {
        let mut cells = Vec::with_capacity(room.area);
        self.walls.clone().flood(room.first, WALL, Corners::Part, |at| cells.push(at));
        cells
    }

    /// The side of a player that passes easily through the level's usual corridor, in pixels.
    pub fn corridor_fit(&self) -> i32 {
        let clearances = self.playground(View::TopDown).into_iter().map(|at| self.clearance.get(at));
        (2 * i32::from(quantile(clearances, 0.5)) - 1).max(1) * self.cell
    }

    /// A free box in the playground, near the middle of the level.
    pub fn start(&self, view: View, size: Size) -> Option<Rect> {
        self.nearest(Rect::new((0, 0), self.size).center(), size, &self.playground(view))
    }

    /// The free box that is nearest to `target`, in any room that is no mere pocket.
    pub fn start_near(&self, target: Point, size: Size) -> Option<Rect> {
        let largest = self.rooms.iter().map(|room| room.area).max()?;
        let rooms = self.rooms.iter().filter(|room| room.area * 20 >= largest);
        self.nearest(target, size, &rooms.flat_map(|&room| self.cells_of(room)).collect::<Vec<_>>())
    }

    /// A box of `size` near one of the `cells`, or else of the largest size that fits there.
    fn nearest(&self, target: Point, size: Size, cells: &[Point]) -> Option<Rect> {
        let frame = Rect::new((0, 0), self.size);
        halvings(size).find_map(|size| {
            let spots = cells.iter().filter_map(|&at| {
                let margin = (i32::from(self.clearance.get(at)) - 1) * self.cell;
                let free = Rect::new(at * self.cell, (self.cell, self.cell)).grown(margin).intersection(frame);
                // It stays over its cell, since the free square may reach out of the playground.
                let middle = Rect::pixel(target).kept_in(Rect::new(at * self.cell, (self.cell, self.cell))).position();
                Some(Rect::centered(middle, size)).filter(|&spot| free.encloses(spot))
            });
            spots.min_by_key(|spot| (spot.center() - target).length_squared())
        })
    }
}

/// A size, its half, and so on down to one pixel.
pub(super) fn halvings(size: Size) -> impl Iterator<Item = Size> {
    let half = |size: &Size| Size::new((size.width / 2).max(1), (size.height / 2).max(1));
    std::iter::successors(Some(size), move |size| (size.area() > 1).then(|| half(size)))
}
