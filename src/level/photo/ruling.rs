//! Finding the printed lines of ruled or squared paper: they are faint, straight, unbroken, and all over the sheet.

use crate::base::{Point, Rect, parallel};
use crate::level::plane::{Plane, quantile};

/// The picture is searched at about this many pixels along its longer side, in so many windows each way.
const SIDE: i32 = 1000;
const WINDOWS: i32 = 4;
/// How many places along a line are looked at.
const PROBES: i32 = 24;
/// No printed line is stronger than this.
const STRONGEST: u8 = 130;

/// How dark the ruling is, if there is any. `faintest` is the least darkness that is not noise.
pub(crate) fn find(darkness: &Plane, faintest: u8) -> Option<u8> {
    let longest = |plane: &Plane| plane.size().width.max(plane.size().height);
    let small = darkness.shrunk(((longest(darkness) + SIDE / 2) / SIDE).max(1));
    let (size, side) = (small.size(), (longest(&small) / 4).min(small.size().width.min(small.size().height) / 2));
    if side < 2 * PROBES {
        return None;
    }
    let middles = Rect::new((0, 0), (WINDOWS, WINDOWS)).points().map(|at| {
        let along = |index: i32, length: i32| side / 2 + (length - side) * index / (WINDOWS - 1);
        Point::new(along(at.x, size.width), along(at.y, size.height))
    });
    let mut windows: Vec<(Point, Vec<u8>)> = middles.map(|middle| (middle, Vec::new())).collect();
    parallel::for_each(windows.iter_mut(), true, |(middle, lines)| *lines = lines_in(&small, *middle, side, faintest));
    windows.retain(|(_, lines)| lines.len() >= 3);
    // Every fifth line is often bolder. A few more may have been drawn over.
    let ruling = quantile(windows.iter().flat_map(|(_, lines)| lines.iter().copied()), 0.88);
    // If nothing is darker than the lines, they are the drawing.
    let darker = small.find(|darkness| u32::from(darkness) * 10 > u32::from(ruling) * 13).count();
    (2 * windows.len() as i32 >= WINDOWS * WINDOWS && ruling <= STRONGEST && darker as i32 >= side).then_some(ruling)
}

/// The darkness of each line that crosses a window, in the direction in which most do.
fn lines_in(plane: &Plane, middle: Point, side: i32, faintest: u8) -> Vec<u8> {
    let length = side * 3 / 4;
    let directions = (-length..length).step_by(2).flat_map(|drift| [(drift, false), (drift, true)]);
    let families = directions.map(|(drift, is_upright)| {
        let probes: [Point; PROBES as usize] = std::array::from_fn(|probe| {
            // Uneven gaps keep the probes from falling in step with the lines that cross.
            let along = (probe as i32 * length + (probe * probe % 7) as i32 * length / 7) / PROBES - length / 2;
            Point::new(along, (along * drift + length / 2).div_euclid(length))
        });
        let darkness_at = |offset: i32| {
            let line = probes.iter().map(|&Point { x, y }| {
                plane.get(middle + if is_upright { Point::new(y + offset, x) } else { Point::new(x, y + offset) })
            });
            let is_unbroken = line.clone().filter(|&darkness| darkness < faintest).nth(1).is_none();
            if is_unbroken { quantile(line, 0.6) } else { 0 }
        };
        let across: Vec<u8> = (-side / 2..side / 2).map(darkness_at).collect();
        let lines = across.split(|&darkness| darkness == 0).filter(|line| line.len() <= 5);
        lines.filter_map(|line| line.iter().copied().max()).collect::<Vec<u8>>()
    });
    families.max_by_key(Vec::len).unwrap_or_default()
}
