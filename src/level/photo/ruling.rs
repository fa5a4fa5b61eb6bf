//! Finding the printed lines of ruled or squared paper: they are faint, straight, unbroken, and all over the sheet.

use crate::base::{Point, Rect, parallel};
use crate::level::plane::{AROUND, Plane, quantile};

/// The picture is searched at about this many pixels along its longer side, in so many windows each way.
const SIDE: i32 = 1000;
const WINDOWS: i32 = 4;
/// How many places along a line are looked at.
const PROBES: i32 = 24;
/// How much darker than the paper beside it a line is at least, and how dark at most.
const FAINTEST: u8 = 8;
const STRONGEST: u8 = 130;

/// How dark the ruling is, if there is any, above the darkness of the `paper`.
pub(crate) fn find(darkness: &Plane, paper: u8) -> Option<u8> {
    let longest = |plane: &Plane| plane.size().width.max(plane.size().height);
    let small = darkness.shrunk(((longest(darkness) + SIDE / 2) / SIDE).max(1));
    let (size, side) = (small.size(), (longest(&small) / 4).min(small.size().width.min(small.size().height) / 2));
    if side < 4 * PROBES {
        return None;
    }
    // How much darker each pixel is than the paper to one side of it. The middle of a fill has none.
    let ridges = Plane::from_fn(size, |at| {
        let beside = AROUND[4..].iter().map(|&step| small.get(at + step * 3));
        small.get(at).saturating_sub(beside.fold(u8::MAX, u8::min))
    });
    let middles = Rect::new((0, 0), (WINDOWS, WINDOWS)).points().map(|at| {
        let along = |index: i32, length: i32| side / 2 + (length - side) * index / (WINDOWS - 1);
        Point::new(along(at.x, size.width), along(at.y, size.height))
    });
    let mut windows: Vec<(Point, Vec<u8>)> = middles.map(|middle| (middle, Vec::new())).collect();
    parallel::for_each(windows.iter_mut(), true, |(middle, lines)| *lines = lines_in(&small, &ridges, *middle, side));
    windows.retain(|(_, lines)| lines.len() >= 3);
    // Every fifth line is often bolder. A few more may have been drawn over.
    let ruling = quantile(windows.iter().flat_map(|(_, lines)| lines.iter().copied()), 0.88).saturating_sub(paper);
    // If nothing is darker than the lines, they are the drawing.
    let darker = small.find(|darkness| u32::from(darkness.saturating_sub(paper)) * 10 > u32::from(ruling) * 13).count();
    (2 * windows.len() as i32 >= WINDOWS * WINDOWS && ruling <= STRONGEST && darker as i32 >= side).then_some(ruling)
}

/// The darkness of each line that crosses a window, in the direction in which most do.
fn lines_in(plane: &Plane, ridges: &Plane, middle: Point, side: i32) -> Vec<u8> {
    let length = side * 3 / 4;
    let directions = (-length..length).step_by(2).flat_map(|drift| [(drift, false), (drift, true)]);
    let families = directions.map(|(drift, is_upright)| {
        let probes: [Point; PROBES as usize] = std::array::from_fn(|probe| {
            // Uneven gaps keep the probes from falling in step with the lines that cross.
            let along = (probe as i32 * length + (probe * probe % 7) as i32 * length / 7) / PROBES - length / 2;
            Point::new(along, (along * drift + length / 2).div_euclid(length))
        });
        let place = |Point { x, y }, offset| {
            middle + if is_upright { Point::new(y + offset, x) } else { Point::new(x, y + offset) }
        };
        let darkness_at = |offset: i32| {
            let line = || probes.iter().map(|&probe| place(probe, offset));
            if line().filter(|&at| ridges.get(at) < FAINTEST).nth(3).is_some() {
                return 0;
            }
            // A row of writing is as straight as a printed line, but far less even.
            let [least, usual] = [0.15, 0.5].map(|share| quantile(line().map(|at| ridges.get(at)), share));
            if least >= usual / 2 { quantile(line().map(|at| plane.get(at)), 0.6) } else { 0 }
        };
        let across: Vec<u8> = (-side / 2..side / 2).map(darkness_at).collect();
        let lines = across.split(|&darkness| darkness == 0).filter(|line| line.len() <= 5);
        lines.filter_map(|line| line.iter().copied().max()).collect::<Vec<u8>>()
    });
    families.max_by_key(Vec::len).unwrap_or_default()
}
