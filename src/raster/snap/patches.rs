//! The colours that a soft edge can be a blend of: the paints, and whatever lies in a flat patch.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use smallvec::SmallVec;

use super::blend::Slack;
use crate::base::{Point, Rect};
use crate::color::Color;
use crate::raster::Canvas;

/// A patch is flat when it holds a square that reaches this far from its middle.
const FLAT_RADIUS: i32 = 2;
/// How far a pixel of a fringe can be from the middle of such a square.
const REACH: i32 = 2 + FLAT_RADIUS;

pub(super) type Colors = SmallVec<Color, 8>;

/// For each pixel near some rows: its paint, or its own colour if it is flat there, or else nothing.
pub(super) struct Patches {
    bounds: Rect,
    colors: Vec<Color>,
}

impl Patches {
    pub fn near(rows: Range<i32>, canvas: &Canvas, paints: &[Color], slack: &Slack) -> Self {
        let bounds =
            Rect { top: rows.start - REACH, bottom: rows.end + REACH, ..canvas.bounds() }.intersection(canvas.bounds());
        let mut colors = Vec::with_capacity(bounds.size().area() as usize);
        let mut last = (Color::TRANSPARENT, None);
        for y in bounds.top..bounds.bottom {
            let (least, most) = (extremes(canvas, y, u8::min), extremes(canvas, y, u8::max));
            colors.extend(canvas.row(y).iter().zip(least).zip(most).map(|((&pixel, least), most)| {
                if pixel.word() != last.0.word() {
                    last = (
                        pixel,
                        paints.iter().copied().find(|paint| pixel.is_solid() && paint.gap(pixel) <= slack.noise),
                    );
                }
                let is_flat = least.is_solid() && pixel.gap(least).max(pixel.gap(most)) <= slack.flatness;
                last.1.unwrap_or(if is_flat { pixel } else { Color::TRANSPARENT })
            }));
        }
        Self { bounds, colors }
    }

    fn row(&self, y: i32) -> &[Color] {
        let width = self.bounds.right as usize;
        &self.colors[(y - self.bounds.top) as usize * width..][..width]
    }

    pub fn contains(&self, at: Point) -> bool {
        self.row(at.y)[at.x as usize].is_solid()
    }

    /// Adds the colours that are within reach of a pixel, unless they are within `noise` of one that is `known`.
    pub fn gather(&self, at: Point, noise: u8, known: &mut Colors) {
        let (area, mut last) = (Rect::pixel(at).grown(REACH).intersection(self.bounds), 0);
        for y in area.top..area.bottom {
            let row = &self.row(y)[area.left as usize..area.right as usize];
            if row.iter().fold(false, |any, color| any | (color.word() != 0) & (color.word() != last)) {
                for &color in row {
                    if color.is_solid()
                        && std::mem::replace(&mut last, color.word()) != color.word()
                        && !known.iter().any(|known| known.gap(color) <= noise)
                    {
                        known.push(color);
                    }
                }
            }
        }
    }
}

/// The least or greatest of each channel, in the square round each pixel of a row.
fn extremes(canvas: &Canvas, y: i32, pick: impl Fn(u8, u8) -> u8) -> Vec<Color> {
    let merge = |into: &mut [Color], other: &[Color]| {
        for (own, &other) in cast_slice_mut::<_, u8>(into).iter_mut().zip(cast_slice::<_, u8>(other)) {
            *own = pick(*own, other);
        }
    };
    let mut columns = canvas.row(y).to_vec();
    for y in (y - FLAT_RADIUS).max(0)..(y + FLAT_RADIUS + 1).min(canvas.size().height) {
        merge(&mut columns, canvas.row(y));
    }
    let mut squares = columns.clone();
    for offset in 1..=(FLAT_RADIUS as usize).min(columns.len()) {
        merge(&mut squares, &columns[offset..]);
        merge(&mut squares[offset..], &columns);
    }
    squares
}
