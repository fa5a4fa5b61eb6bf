//! How far a ray can leap from each pixel. With this, a ray crosses a room in a few steps.
//!
//! For each of the four quadrants that a ray can point into, a pixel holds the side of the largest empty square that
//! has it as its near corner. Unlike the distance to the nearest wall, that is not cut short by a wall that the ray is
//! leaving or running along.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};

use crate::base::rounding::nearest_small;
use crate::base::{Point, Rect, Size, Vec2, limits};
use crate::probe::{Progress, Ray};
use crate::shape::{Bits, SharedMask, TILE_ROWS};

/// The side of the tiles that are worked out together, and of the largest square.
const TILE: i32 = Progress::<1>::LONGEST_LEAP;
/// A tile is worked out once so many rays have had to do without it, which has by then cost about as much. So scenery
/// that changes in every tick, or that few rays see, pays little.
const PATIENCE: u32 = 100;

/// A pixel holds one of these, or else one more than the side of its square. What is beyond the edge stays unknown.
const UNKNOWN: u8 = 0;
const SOLID: u8 = 1;

/// It takes no memory until a ray is cast, and then only where rays go. Threads that race store the same values.
pub(in crate::world) struct Clearance {
    size: Size,
    tables: OnceLock<Option<Tables>>,
}

struct Tables {
    /// One plane for each quadrant, with a border of one pixel.
    sides: Box<[AtomicU8]>,
    /// For each tile and quadrant, how many rays have asked for it since it last changed.
    requests: Box<[AtomicU32]>,
}

/// Some rays from one pixel, on their way.
#[derive(Clone, Copy)]
pub(in crate::world) struct Beams<const N: usize> {
    pub progress: Progress<N>,
    /// Where each is in the tables, and how that changes with a major and a minor step.
    places: [u32; N],
    strides: [[i32; N]; 2],
    /// After this many major steps it is surely beyond its reach.
    most_steps: [i32; N],
    /// What the tables hold where it is.
    found: [u8; N],
}

impl<const N: usize> Beams<N> {
    pub const UNSTARTED: Self =
        Self { progress: Progress::UNSTARTED, places: [0; N], strides: [[0; N]; 2], most_steps: [0; N], found: [0; N] };

    /// Takes each out of the empty square that it is in. False if all have halted.
    #[inline(always)]
    pub fn leap(&mut self) -> bool {
        let mut sides = 0;
        for lane in 0..N {
            // An `if` here would keep the loop from becoming vector code, which is three times as fast.
            let side = i32::from(self.found[lane].saturating_sub(1)).wrapping_mul((!self.is_spent(lane)).into());
            let [major, minor] = self.progress.leave_square(lane, side);
            let moved =
                major.wrapping_mul(self.strides[0][lane]).wrapping_add(minor.wrapping_mul(self.strides[1][lane]));
            self.places[lane] = self.places[lane].wrapping_add_signed(moved);
            sides |= side;
        }
        sides != 0
    }

    #[inline(always)]
    fn is_spent(&self, lane: usize) -> bool {
        self.progress.major[lane] > self.most_steps[lane]
    }
}

/// Where a beam has come to a halt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::world) enum Halt {
    /// On the first pixel of any material.
    Solid,
    /// On the first pixel beyond the edge.
    Edge,
    /// Beyond its reach.
    Spent,
    /// Nothing is known of the way ahead.
    Unknown,
}

/// The tables, ready for use.
#[derive(Clone, Copy)]
pub(in crate::world) struct Field<'a> {
    size: Size,
    sides: &'a [AtomicU8],
    requests: &'a [AtomicU32],
    solid: &'a SharedMask,
}

fn tiles(size: Size) -> Size {
    Size::new((size.width + TILE - 1) / TILE, (size.height + TILE - 1) / TILE)
}

/// The signs of the steps in a quadrant, as a number from 0 to 3.
#[inline(always)]
fn quadrant(signs: Point) -> i64 {
    i64::from(signs.x < 0) + 2 * i64::from(signs.y < 0)
}

impl Clearance {
    pub fn new(size: Size) -> Self {
        Self { size, tables: OnceLock::new() }
    }

    /// The field of a scenery that has these `solid` pixels, unless there is no memory for it.
    #[inline]
    pub fn field<'a>(&'a self, solid: &'a SharedMask) -> Option<Field<'a>> {
        let tables = self.tables.get_or_init(|| {
            let pixels = usize::try_from(4 * Size::new(self.size.width + 2, self.size.height + 2).area()).ok()?;
            let requests = bytemuck::try_zeroed_slice_box(4 * tiles(self.size).area() as usize).ok()?;
            Some(Tables { sides: bytemuck::try_zeroed_slice_box(pixels).ok()?, requests })
        });
        tables.as_ref().map(|Tables { sides, requests }| Field { size: self.size, sides, requests, solid })
    }

    /// Forgets each tile whose squares may reach into an `area` that has changed.
    pub fn forget(&self, area: Rect, solid: &SharedMask) {
        let Some(field) = self.tables.get().and_then(|_| self.field(solid)) else { return };
        for signs in [(1, 1), (-1, 1), (1, -1), (-1, -1)].map(Point::from) {
            let reached = area.swept(signs * (1 - TILE)).intersection(self.size.into());
            for y in (reached.top & -TILE..reached.bottom).step_by(TILE as usize) {
                for corner in (reached.left & -TILE..reached.right).step_by(TILE as usize).map(|x| Point::new(x, y)) {
                    if field.requests(corner, signs).swap(0, Relaxed) >= PATIENCE {
                        let tile = field.tile_of(corner);
                        let rows = (tile.top..tile.bottom).flat_map(|y| field.row(tile, y, signs));
                        rows.for_each(|side| side.store(UNKNOWN, Relaxed));
                    }
                }
            }
        }
    }
}

/// A copy works its tiles out anew, which keeps a checkpoint small.
impl Clone for Clearance {
    fn clone(&self) -> Self {
        Self::new(self.size)
    }
}

impl Field<'_> {
    #[inline(always)]
    fn place(self, at: Point, signs: Point) -> i64 {
        let [width, height] = [self.size.width, self.size.height].map(|side| i64::from(side) + 2);
        (quadrant(signs) * height + i64::from(at.y) + 1) * width + i64::from(at.x) + 1
    }

    fn requests(&self, at: Point, signs: Point) -> &AtomicU32 {
        let tile = at.y / TILE * tiles(self.size).width + at.x / TILE;
        &self.requests[4 * tile as usize + quadrant(signs) as usize]
    }

    fn tile_of(self, at: Point) -> Rect {
        Rect::new((at.x & -TILE, at.y & -TILE), (TILE, TILE)).intersection(self.size.into())
    }

    fn row(&self, tile: Rect, y: i32, signs: Point) -> &[AtomicU8] {
        &self.sides[self.place(Point::new(tile.left, y), signs) as usize..][..tile.width() as usize]
    }

    /// Starts a beam in each of the `directions`, from where a ray starts that is in bounds.
    #[inline(always)]
    pub fn launch<const N: usize>(self, beams: &mut Beams<N>, ray: Ray, directions: impl Fn(usize) -> Vec2) {
        let (width, reach) = (self.size.width + 2, ray.reach.min(2.0 * limits::SIDE as f32) + 2.0);
        let [first, left, up] = [(1, 1), (-1, 1), (1, -1)].map(|signs| self.place(ray.from, signs.into()) as u32);
        let [left, up] = [left - first, up - first];
        for lane in 0..N {
            let direction = directions(lane).normalized();
            beams.progress.start(lane, direction);
            let signs = beams.progress.signs(lane);
            [beams.strides[0][lane], beams.strides[1][lane]] =
                beams.progress.reorder(lane, [signs.x, signs.y.wrapping_mul(width)]);
            beams.places[lane] =
                first.wrapping_add(if signs.x < 0 { left } else { 0 }).wrapping_add(if signs.y < 0 { up } else { 0 });
            beams.most_steps[lane] = nearest_small(direction.x.abs().max(direction.y.abs()) * reach + 2.0);
        }
    }

    /// Reads the tables where each beam is.
    #[inline(always)]
    pub fn look<const N: usize>(self, beams: &mut Beams<N>) {
        for lane in 0..N {
            beams.found[lane] = self.sides[beams.places[lane] as usize].load(Relaxed);
        }
    }

    /// Why a beam that began `from` a pixel has halted.
    #[inline(always)]
    pub fn halt<const N: usize>(self, beams: &Beams<N>, lane: usize, from: Point) -> Halt {
        if beams.is_spent(lane) | (beams.found[lane] == SOLID) {
            if beams.is_spent(lane) { Halt::Spent } else { Halt::Solid }
        } else if Rect::from(self.size).contains(from + beams.progress.motion(lane)) {
            Halt::Unknown
        } else {
            Halt::Edge
        }
    }

    /// Takes one ray as far as it goes, and works out the tiles on its way that are due.
    pub fn follow(self, ray: Ray) -> (Progress<1>, Halt) {
        let mut beam = Beams::UNSTARTED;
        self.launch(&mut beam, ray, |_| ray.direction);
        loop {
            self.look(&mut beam);
            if beam.leap() {
                continue;
            }
            let (halt, at, signs) =
                (self.halt(&beam, 0, ray.from), ray.from + beam.progress.motion(0), beam.progress.signs(0));
            if halt != Halt::Unknown || self.requests(at, signs).fetch_add(1, Relaxed) + 1 != PATIENCE {
                return (beam.progress, halt);
            }
            self.work_out(self.tile_of(at), signs);
        }
    }

    /// Fills a tile from its far corner. A pixel's square is one larger than that of the pixel diagonally ahead, unless
    /// its own row or column ends sooner.
    fn work_out(self, tile: Rect, signs: Point) {
        let area = tile.swept(signs * (TILE - 1)).intersection(self.size.into());
        let width = area.width() as usize;
        // These run from the far side to the near one, and `squares` has a zero before its first.
        let (mut words, mut columns, mut squares) = (vec![0; width], vec![0_u8; width], vec![0_u8; width + 1]);
        let (mut rows, mut next) = (vec![0_u8; width], squares.clone());
        let backwards =
            |from: i32, to: i32, sign: i32| (0..to - from).map(move |i| if sign > 0 { to - 1 - i } else { from + i });
        let mut band = -1;
        for y in backwards(area.top, area.bottom, signs.y) {
            if std::mem::replace(&mut band, y & -TILE_ROWS) != y & -TILE_ROWS {
                let row = self.solid.tile_row(band);
                words
                    .iter_mut()
                    .zip(backwards(area.left, area.right, signs.x))
                    .for_each(|(word, x)| *word = row.word(x));
            }
            let bit = 1 << (y % TILE_ROWS);
            let mut last_solid = -1;
            for ((run, word), x) in rows.iter_mut().zip(&words).zip(0..) {
                last_solid = if word & bit == 0 { last_solid } else { x };
                *run = (x - last_solid) as u8;
            }
            for (((square, ahead), column), &row) in next[1..].iter_mut().zip(&squares).zip(&mut columns).zip(&rows) {
                *column = if row == 0 { 0 } else { (*column + 1).min(TILE as u8) };
                *square = (ahead + 1).min(*column).min(row);
            }
            std::mem::swap(&mut squares, &mut next);
            if (tile.top..tile.bottom).contains(&y) {
                let (own, row) = (&squares[1 + width - tile.width() as usize..], self.row(tile, y, signs));
                let store = |(side, square): (&AtomicU8, &u8)| side.store(square + 1, Relaxed);
                if signs.x > 0 {
                    row.iter().rev().zip(own).for_each(store)
                } else {
                    row.iter().zip(own).for_each(store)
                }
            }
        }
    }
}
