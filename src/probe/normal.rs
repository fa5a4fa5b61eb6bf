//! Estimating the normal of a contact from the two silhouettes.
//!
//! A blocked step only says left, right, up or down. The slope that the pixels stand for shows in
//! the few pixels around the contact: a surface faces away from where its mass is. But a corner has
//! mass on one side and no slope, so each surface is first asked whether it is a level face.

use crate::base::simd::bit_range;
use crate::shape::Placed;
use crate::{Point, Rect, Side, Vec2};

/// How far around a contact the surfaces are examined.
const RADIUS: i32 = 8;
const ROWS: usize = 2 * RADIUS as usize;
/// The side of a square that holds that disc.
pub(crate) const PATCH: usize = ROWS + 1;
/// The rows of that disc, round the middle of a run of even and of odd length.
const DISCS: [[u32; ROWS]; 2] = {
    let (mut discs, mut index) = ([[0; ROWS]; 2], 0);
    while index < 2 * ROWS * 32 {
        let (odd, row, column) = (index / 32 / ROWS, index / 32 % ROWS, index % 32);
        let (x, y) = (2 * (column as i32 - RADIUS) + 1 - odd as i32, 2 * (row as i32 - RADIUS) + 1);
        discs[odd][row] |= ((x * x + y * y <= 4 * RADIUS * RADIUS) as u32) << column;
        index += 1;
    }
    discs
};
/// The least rise or drop that is the end of a face rather than part of a slope.
const SHEER: i32 = 4;

/// The pixels of something that is in a contact.
pub(crate) trait Solid {
    fn contains(&self, point: Point) -> bool;

    /// The columns of an area of up to [`PATCH`] pixels each way, as [`Mask`](crate::shape::Mask) words.
    fn columns(&self, area: Rect) -> [u32; PATCH];
}

impl Solid for Placed<'_> {
    #[inline(always)]
    fn contains(&self, point: Point) -> bool {
        Placed::contains(*self, point)
    }

    fn columns(&self, area: Rect) -> [u32; PATCH] {
        std::array::from_fn(|column| self.word(area.left + column as i32, area.top) & bit_range(0, area.height()))
    }
}

/// One pixel.
impl Solid for Point {
    fn contains(&self, point: Point) -> bool {
        *self == point
    }

    fn columns(&self, area: Rect) -> [u32; PATCH] {
        let Point { x, y } = *self - area.position();
        std::array::from_fn(|column| if area.contains(*self) && column as i32 == x { 1 << y } else { 0 })
    }
}

/// The unit normal out of `other`, over the whole contact. `contact` is the pixels of the mover's
/// strip on `side` that belong to `other`; they are sorted in passing.
pub(crate) fn estimate_normal(contact: &mut [Point], side: Side, mover: &impl Solid, other: &impl Solid) -> Vec2 {
    let sideways = side.sideways();
    if side.is_horizontal() {
        contact.sort_unstable_by_key(|point| (point.x, point.y));
    }
    let mut sum = Vec2::ZERO;
    for run in contact.chunk_by(|&a, &b| b == a + sideways) {
        let length = run.len() as i32;
        let near = Surface { solid: mover, start: run[0] - side.step(), length, inward: side.opposite() };
        let far = Surface { solid: other, start: run[0], length, inward: side };
        sum += between(&near, &far).normalized() * length as f32;
    }
    in_world(sum, side)
}

/// The unit normal of the surface that a ray going in `direction` met at `at`.
pub(crate) fn ray_normal(at: Point, side: Side, direction: Vec2, solid: &impl Solid) -> Vec2 {
    let normal = estimate_normal(&mut [at], side, &(at - side.step()), solid);
    if normal.dot(direction) < 0.0 { normal } else { (-side.step()).into() }
}

/// From a contact's own axes (x along it, y into the obstacle) to a unit normal in the world's.
fn in_world(inward: Vec2, side: Side) -> Vec2 {
    let inward = if inward.y > 0.0 { inward.normalized() } else { Vec2::new(0.0, 1.0) };
    -(Vec2::from(side.sideways()) * inward.x + Vec2::from(side.step()) * inward.y)
}

/// The direction into `far`, for one straight run of contact.
fn between(near: &Surface<impl Solid>, far: &Surface<impl Solid>) -> Vec2 {
    let mirrored = |mass: Vec2| Vec2::new(-mass.x, mass.y);
    match (near.face(), far.face()) {
        (Face::Wide, _) | (_, Face::Wide) | (Face::Cornered, Face::Cornered) => Vec2::new(0.0, 1.0),
        (Face::Cornered, Face::Sloped) => far.mass().moment,
        (Face::Sloped, Face::Cornered) => mirrored(near.mass().moment),
        (Face::Sloped, Face::Sloped) => {
            let (near, far) = (near.mass(), far.mass());
            // Two small things part along the line between their centres. Otherwise the one that
            // is more like a half-plane is the better witness.
            let weight =
                |mass: &Mass| if near.whole && far.whole { 1.0 / mass.pixels } else { mass.moment.dot(mass.moment) };
            mirrored(near.moment) * weight(&near) + far.moment * weight(&far)
        }
    }
}

/// One side of a run of contact. The run is `0..length` at depth 0, and depth goes into the solid.
struct Surface<'a, T> {
    solid: &'a T,
    start: Point,
    length: i32,
    inward: Side,
}

enum Face {
    /// Level, and reaching past both ends of the contact.
    Wide,
    /// Level, and ending with the contact.
    Cornered,
    Sloped,
}

struct Mass {
    moment: Vec2,
    pixels: f32,
    /// Whether all of the solid was in view.
    whole: bool,
}

impl<T: Solid> Surface<'_, T> {
    #[inline(always)]
    fn pixel(&self, along: i32, depth: i32) -> Point {
        self.start + self.inward.sideways() * along + self.inward.step() * depth
    }

    /// The solid from `first` on along the run: a word for each depth from `-RADIUS`.
    fn rows(&self, first: i32) -> [u32; ROWS] {
        let [near, far] =
            [self.pixel(first, -RADIUS), self.pixel(first + PATCH as i32 - 1, RADIUS - 1)].map(Rect::pixel);
        let columns = self.solid.columns(near.union(far));
        std::array::from_fn(|row| {
            let place = if self.inward.sign() > 0 { row } else { ROWS - 1 - row };
            if self.inward.is_horizontal() {
                columns[place]
            } else {
                columns.iter().zip(0..).fold(0, |bits, (column, along)| bits | (column >> place & 1) << along)
            }
        })
    }

    fn face(&self) -> Face {
        let mut face = Face::Wide;
        for (start, step) in [(-1, -1), (self.length, 1)] {
            for along in (0..RADIUS).map(|offset| start + offset * step) {
                let solid = |depth| self.solid.contains(self.pixel(along, depth));
                if solid(-1) {
                    if !(-SHEER..-1).all(solid) {
                        return Face::Sloped;
                    }
                    break;
                } else if !solid(0) {
                    if (1..SHEER).any(solid) {
                        return Face::Sloped;
                    }
                    if along == start {
                        face = Face::Cornered;
                    }
                    break;
                }
            }
        }
        face
    }

    /// The solid in a disc around the middle of the run. Whatever cannot be reached from the open
    /// side counts as solid, so that a thin line has the same slope as the edge of a filled shape.
    fn mass(&self) -> Mass {
        // Coordinates are doubled here, since the middle may lie between two pixels.
        let first = self.length / 2 - RADIUS;
        let doubled_x = |column: i32| 2 * (first + column) + 1 - self.length;
        let doubled_y = |row: usize| 2 * (row as i32 - RADIUS) + 1;
        let (disc, rows) = (DISCS[self.length as usize % 2], self.rows(first));
        let open: [u32; ROWS] = std::array::from_fn(|row| disc[row] & !rows[row]);
        let mut reached = [0_u32; ROWS + 2];
        reached[RADIUS as usize] = open[RADIUS as usize - 1] & 1 << RADIUS;
        loop {
            let before = reached;
            for row in 0..ROWS {
                let here = before[row + 1];
                reached[row + 1] = open[row] & (before[row] | before[row + 2] | here | here << 1 | here >> 1);
            }
            if before.iter().zip(reached).fold(0, |changed, (old, new)| changed | old ^ new) == 0 {
                break;
            }
        }

        let (mut moment, mut pixels, mut whole) = (Point::ZERO, 0, true);
        for row in 0..ROWS {
            let solid = disc[row] & !reached[row + 1];
            let count = solid.count_ones() as i32;
            let columns: u32 = [0xAAAA, 0xCCCC, 0xF0F0, 0xFF00, 0x10000]
                .iter()
                .zip(0..)
                .map(|(bits, power)| (solid & bits).count_ones() << power)
                .sum();
            moment += Point::new(doubled_x(0) * count + 2 * columns as i32, doubled_y(row) * count);
            pixels += count;
            whole &= solid & !(disc[row] << 1 & disc[row] >> 1) == 0;
        }
        Mass { moment: moment.into(), pixels: pixels.max(1) as f32, whole }
    }
}
