//! One byte for each pixel of a picture, and the walks that the steps of reading it share.

use std::iter::StepBy;
use std::ops::Range;

use image::GrayImage;

use crate::base::{Point, Rect, Size, parallel};
use crate::color::Color;

/// What a plane of ink holds: nothing, the faint edge of a stroke, or something that blocks.
pub(super) const EMPTY: u8 = 0;
pub(super) const FRINGE: u8 = 1;
pub(super) const SOLID: u8 = 2;

#[derive(Clone)]
pub(super) struct Plane(pub GrayImage);

impl Plane {
    /// Has `fill` write each row, which starts as zeros.
    pub fn from_rows(size: Size, fill: impl Fn(i32, &mut [u8]) + Sync) -> Self {
        const ROWS: usize = 32;
        let (mut image, width) = (GrayImage::new(size.width as u32, size.height as u32), size.width as usize);
        parallel::for_each(image.chunks_mut(ROWS * width).enumerate(), size.area() > 1 << 16, |(band, rows)| {
            rows.chunks_mut(width).zip(band * ROWS..).for_each(|(row, y)| fill(y as i32, row));
        });
        Self(image)
    }

    pub fn from_fn(size: Size, value: impl Fn(Point) -> u8 + Sync) -> Self {
        Self::from_rows(size, |y, row| row.iter_mut().zip(0..).for_each(|(own, x)| *own = value(Point::new(x, y))))
    }

    /// The greatest value in each square of `side` pixels.
    pub fn shrunk(&self, side: i32) -> Self {
        let size = Size::new((self.size().width + side - 1) / side, (self.size().height + side - 1) / side);
        Self::from_rows(size, |y, row| {
            for y in y * side..((y + 1) * side).min(self.size().height) {
                for (most, values) in row.iter_mut().zip(self.row(y).chunks(side as usize)) {
                    *most = values.iter().copied().fold(*most, u8::max);
                }
            }
        })
    }

    #[inline]
    pub fn size(&self) -> Size {
        Size::new(self.0.width() as i32, self.0.height() as i32)
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        Rect { left: 0, top: 0, right: self.size().width, bottom: self.size().height }
    }

    #[inline]
    pub fn row(&self, y: i32) -> &[u8] {
        let width = self.0.width() as usize;
        &self.0.as_raw()[y as usize * width..][..width]
    }

    /// The value of a pixel, or 0 beyond the edge.
    #[inline]
    pub fn get(&self, at: Point) -> u8 {
        if self.bounds().contains(at) { self.row(at.y)[at.x as usize] } else { 0 }
    }

    #[inline]
    pub fn set(&mut self, at: Point, value: u8) {
        self.0[(at.x as u32, at.y as u32)].0 = [value];
    }

    /// The pixels whose value is `wanted`, row by row.
    pub fn find(&self, wanted: impl Fn(u8) -> bool + Copy) -> impl Iterator<Item = Point> {
        (0..self.size().height).flat_map(move |y| {
            self.row(y).iter().zip(0..).filter(move |&(&value, _)| wanted(value)).map(move |(_, x)| Point::new(x, y))
        })
    }

    /// Turns each solid patch that `is_faint` into fringe. That is told its longer side and its greatest `strength`.
    pub fn drop_patches(&mut self, strength: &Self, is_faint: impl Fn(i32, u8) -> bool) {
        const SEEN: u8 = SOLID + 1;
        for at in self.bounds().points() {
            if self.row(at.y)[at.x as usize] == SOLID {
                let (mut bounds, mut strongest) = (Rect::default(), 0);
                self.flood(at, SEEN, Corners::Join, |at| {
                    (bounds, strongest) = (bounds.union(Rect::pixel(at)), strongest.max(strength.get(at)));
                });
                if is_faint(bounds.width().max(bounds.height()), strongest) {
                    self.flood(at, FRINGE, Corners::Join, drop);
                }
            }
        }
        self.0.iter_mut().for_each(|ink| *ink = SOLID.min(*ink));
    }

    /// Changes the patch of equal values round `start` to another `value`, and tells `visit` each of its pixels.
    pub fn flood(&mut self, start: Point, value: u8, corners: Corners, mut visit: impl FnMut(Point)) {
        let (old, width, reach) = (self.get(start), self.size().width, corners as i32);
        let mut seeds = vec![start];
        while let Some(Point { x, y }) = seeds.pop() {
            let row = self.row(y);
            if row[x as usize] != old {
                continue;
            }
            let left = (0..x).rev().find(|&x| row[x as usize] != old).map_or(0, |gap| gap + 1);
            let right = (x..width).find(|&x| row[x as usize] != old).unwrap_or(width);
            for at in (left..right).map(|x| Point::new(x, y)) {
                self.set(at, value);
                visit(at);
            }
            let columns = (left - reach).max(0)..(right + reach).min(width);
            for y in [y - 1, y + 1].into_iter().filter(|y| (0..self.size().height).contains(y)) {
                let row = self.row(y);
                let starts_run =
                    |&x: &i32| row[x as usize] == old && (x == columns.start || row[x as usize - 1] != old);
                seeds.extend(columns.clone().filter(starts_run).map(|x| Point::new(x, y)));
            }
        }
    }
}

/// Whether pixels that touch only at a corner are one patch. Those of a wall are, and those of a room are not.
#[derive(Clone, Copy)]
pub(super) enum Corners {
    Part = 0,
    Join = 1,
}

/// The steps to the eight neighbours of a pixel. The first four are along the axes.
pub(super) const AROUND: [Point; 8] = [
    Point::new(1, 0),
    Point::new(-1, 0),
    Point::new(0, 1),
    Point::new(0, -1),
    Point::new(1, 1),
    Point::new(-1, 1),
    Point::new(1, -1),
    Point::new(-1, -1),
];

/// Goes from `at` to ever higher neighbours, for at most so many `steps`.
#[inline]
pub(super) fn climb<H: Ord + Copy>(mut at: Point, steps: i32, height: impl Fn(Point) -> H) -> Point {
    for _ in 0..steps {
        match AROUND[..4].iter().map(|&step| (height(at + step), at + step)).max_by_key(|&(height, _)| height) {
            Some((higher, next)) if higher > height(at) => at = next,
            _ => break,
        }
    }
    at
}

/// Up to about half a million pixels that stand for all of a picture.
pub(super) fn samples(size: Size) -> impl Iterator<Item = Point> + Clone {
    sample_rows(size).flat_map(|(y, columns)| columns.map(move |x| Point::new(x, y)))
}

/// The same, as each row and its columns.
pub(super) fn sample_rows(size: Size) -> impl DoubleEndedIterator<Item = (i32, StepBy<Range<i32>>)> + Clone {
    let width = i64::from(size.width);
    // A stride that shares no factor with the width does not fall in step with tiles, dithering or columns.
    let is_apart = |stride: &i64| (2..=*stride).all(|factor| stride % factor != 0 || width % factor != 0);
    let stride = ((size.area() >> 18) | 1..).step_by(2).find(is_apart).unwrap_or(1);
    let first = move |y: i32| (-i64::from(y) * width).rem_euclid(stride) as i32;
    (0..size.height).map(move |y| (y, (first(y)..size.width).step_by(stride as usize)))
}

/// The value that `share` of the values do not exceed.
pub(super) fn quantile<T: Ord + Copy + Default>(values: impl IntoIterator<Item = T>, share: f32) -> T {
    let mut values: Vec<T> = values.into_iter().collect();
    let Some(last) = values.len().checked_sub(1) else { return T::default() };
    *values.select_nth_unstable((last as f32 * share) as usize).1
}

/// How bright a colour looks, from 0 to 255.
#[inline]
pub(super) fn brightness(color: Color) -> u8 {
    ((77 * u32::from(color.r) + 150 * u32::from(color.g) + 29 * u32::from(color.b)) >> 8) as u8
}
