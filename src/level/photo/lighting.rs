//! The colour that a sheet would have at each place if nothing were drawn on it.
//!
//! Light changes gradually and ink abruptly. So the paper is followed from cell to cell, into shadow and glare, and
//! what cannot be reached in small steps is ink, however large an area it fills.

use std::collections::VecDeque;

use imageproc::morphology::{Mask, grayscale_erode};

use crate::base::{Point, Rect, Size, parallel};
use crate::color::Color;
use crate::level::plane::{AROUND, Plane, brightness, quantile};

/// How many cells lie along the longer side, and the least pixels along one.
const CELLS: i32 = 220;
const SMALLEST_CELL: i32 = 5;
/// How much darker than its neighbour a cell of paper can be, in percent.
const STEP: i32 = 9;

pub(super) struct Lighting {
    cell: i32,
    channels: [Plane; 3],
    /// The share of the picture that is bare paper.
    pub bare: f32,
    /// How much the paper's hue differs across the picture, in percent of its strongest channel.
    pub drift: i32,
    /// The sheet's colour where the light is middling.
    pub typical: Color,
}

#[derive(Clone, Copy)]
struct Cell {
    /// The colour of its lighter half, and how much the brightness varies within that.
    color: Color,
    spread: u8,
}

impl Lighting {
    pub fn new(size: Size, pixel: impl Fn(Point) -> Color + Sync) -> Self {
        let cell = (size.width.max(size.height) / CELLS).max(SMALLEST_CELL);
        let grid = Rect::new((0, 0), ((size.width + cell - 1) / cell, (size.height + cell - 1) / cell));
        let places: Vec<Point> = grid.points().collect();
        let cells = parallel::map(&places, |&at| {
            Cell::new(Rect::new(at * cell, (cell, cell)).kept_in(Rect::new((0, 0), size)), size, &pixel)
        });
        let (paper, is_bare) = follow_paper(grid, &cells);
        let bare = || paper.iter().zip(&is_bare).filter(|&(_, &is_bare)| is_bare).map(|(&color, _)| color);
        let [r, g, b] = [0, 1, 2].map(|channel| quantile(bare().map(|color| color.channels()[channel]), 0.5));
        let drifts = [0, 1, 2].map(|channel| {
            let share = |color: Color| {
                100 * i32::from(color.channels()[channel]) / i32::from(color.r.max(color.g).max(color.b).max(32))
            };
            quantile(bare().map(share), 0.9) - quantile(bare().map(share), 0.1)
        });
        let drift = drifts.into_iter().fold(0, i32::max);
        let channels = [0, 1, 2].map(|channel| {
            let plane = Plane::from_fn(grid.size(), |at| paper[index(grid, at)].channels()[channel]);
            // At the edge of a shadow or of glare the darker side counts, or that edge would be a line.
            Plane(grayscale_erode(&plane.0, &Mask::square(1)))
        });
        Self { cell, channels, drift, bare: bare().count() as f32 / cells.len() as f32, typical: Color::rgb(r, g, b) }
    }

    /// The cell at or before a pixel along one axis, the next one, and how far the pixel is towards that.
    #[inline]
    fn between(&self, pixel: i32, cells: i32) -> (usize, usize, f32) {
        let place = ((pixel as f32 + 0.5) / self.cell as f32 - 0.5).max(0.0);
        let before = place as usize;
        (before, (before + 1).min(cells as usize - 1), place - before as f32)
    }

    /// The paper's red, green and blue in each column of cells, at the height of a row of pixels.
    fn cells_at(&self, y: i32, x: usize) -> [f32; 3] {
        let (above, below, share) = self.between(y, self.channels[0].size().height);
        self.channels.each_ref().map(|plane| {
            let [above, below] = [above, below].map(|y| f32::from(plane.row(y as i32)[x]));
            (above + (below - above) * share).max(8.0)
        })
    }

    /// The paper's colour at a pixel, as nearly as its cell has it.
    pub fn near(&self, at: Point) -> [f32; 3] {
        self.cells_at(at.y, (at.x / self.cell) as usize)
    }

    /// For each pixel of a row, the factors that would make the paper there white.
    pub fn gains(&self, y: i32) -> impl Iterator<Item = [f32; 3]> {
        let columns = self.channels[0].size().width;
        let gains: Vec<[f32; 3]> = (0..columns as usize).map(|x| self.cells_at(y, x).map(f32::recip)).collect();
        (0..).map(move |x| {
            let (left, right, share) = self.between(x, columns);
            let (left, right) = (gains[left], gains[right]);
            [0, 1, 2].map(|channel| left[channel] + (right[channel] - left[channel]) * share)
        })
    }
}

impl Cell {
    fn new(area: Rect, size: Size, pixel: impl Fn(Point) -> Color) -> Self {
        let (area, stride) = (area.intersection(Rect::new((0, 0), size)), (area.width() / 6).max(1));
        let rows = (area.top..area.bottom).step_by(stride as usize);
        let places = rows.flat_map(|y| (area.left..area.right).step_by(stride as usize).map(move |x| Point::new(x, y)));
        let mut colors: Vec<(u8, [u8; 3])> =
            places.map(&pixel).map(|color| (brightness(color), color.channels())).collect();
        colors.sort_unstable();
        let lighter = &colors[colors.len() / 2..=colors.len() * 9 / 10];
        let mean =
            |channel: usize| lighter.iter().map(|(_, own)| usize::from(own[channel])).sum::<usize>() / lighter.len();
        let [r, g, b] = [0, 1, 2].map(|channel| mean(channel) as u8);
        Self { color: Color::rgb(r, g, b), spread: lighter[lighter.len() - 1].0 - lighter[0].0 }
    }

    /// Whether it can be paper, so many cells from where the paper had the colour `known`.
    fn can_be(self, known: Color, distance: i32) -> bool {
        let allowed = STEP + (distance - 1).min(6);
        let mut channels = self.color.channels().into_iter().zip(known.channels());
        channels.all(|(own, known)| (i32::from(own) + 2) * 100 >= i32::from(known) * (100 - allowed))
    }
}

fn index(grid: Rect, at: Point) -> usize {
    (at.y * grid.width() + at.x) as usize
}

/// The paper's colour in each cell, and whether it shows there. Under ink it is that of the nearest bare cell.
fn follow_paper(grid: Rect, cells: &[Cell]) -> (Vec<Color>, Vec<bool>) {
    // A cell with an edge in it has a colour between the two sides, and would be a step from the paper into a fill.
    let noise = quantile(cells.iter().map(|cell| cell.spread), 0.4);
    let is_plain = |cell: Cell| u32::from(cell.spread) <= u32::from(brightness(cell.color)) / 16 + 2 * u32::from(noise);
    let cell_at = |at| cells[index(grid, at)];
    let plain = grid.points().filter(|&at| is_plain(cell_at(at)));
    // The very brightest may be glare.
    let (_, x, y) = quantile(plain.map(|at| (brightness(cell_at(at).color), at.x, at.y)), 0.85);
    let start = Point::new(x, y);

    let (mut paper, mut distances) = (vec![cell_at(start).color; cells.len()], vec![i32::MAX; cells.len()]);
    distances[index(grid, start)] = 0;
    let mut unread = VecDeque::from([start]);
    while let Some(at) = unread.pop_front() {
        let (known, distance) = (paper[index(grid, at)], distances[index(grid, at)] + 1);
        for next in AROUND[..4].iter().map(|&step| at + step).filter(|&next| grid.contains(next)) {
            let (cell, place) = (cell_at(next), index(grid, next));
            // A fill does not turn into paper where the light on it happens to grow.
            let is_in_fill = distance > 1 && is_plain(cell_at(at)) && cell_at(at).can_be(cell.color, 1);
            if distances[place] > 0 && is_plain(cell) && !is_in_fill && cell.can_be(known, distance) {
                (paper[place], distances[place]) = (cell.color, 0);
                unread.push_front(next);
            } else if distance < distances[place] {
                (paper[place], distances[place]) = (known, distance);
                unread.push_back(next);
            }
        }
    }
    (paper, distances.into_iter().map(|distance| distance == 0).collect())
}
