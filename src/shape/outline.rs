//! Scan conversion: from ellipses and polygons to spans.
//!
//! Every row is worked out on its own, with no running sum, so a shape costs only the rows that
//! show and any band of it can be drawn on any thread. The arithmetic is `f64` on `f32` inputs,
//! which makes ties exact, and uses only operations that IEEE 754 defines to the bit.

use std::hint::select_unpredictable;
use std::ops::{Add, Div, Mul, Sub};

use smallvec::SmallVec;

use super::Span;
use crate::base::Rect;
use crate::base::rounding::{ROUNDER, floor};
use crate::base::simd::*;

/// How many rows share one search for the edges that cross them.
const ROWS_AT_ONCE: usize = 32;

#[derive(Clone, Debug)]
pub(crate) struct Outline {
    pub bounds: Rect,
    curve: Curve,
}

#[derive(Clone, Debug)]
enum Curve {
    Ellipse { center: [f64; 2], radii: [f64; 2] },
    Convex(SmallVec<[f64; 2], 4>),
    Concave(Vec<[f64; 2]>),
}

/// The first pixel whose centre is at or past `coordinate`. This is the top-left rule.
#[inline(always)]
fn first_pixel(coordinate: f64) -> i32 {
    const FARTHEST: f64 = (1 << 30) as f64;
    let wanted = coordinate - 0.5;
    let wanted = if wanted > -FARTHEST { wanted } else { -FARTHEST };
    let wanted = if wanted < FARTHEST { wanted } else { FARTHEST };
    -floor(-wanted)
}

/// A side of a polygon.
#[derive(Clone, Copy)]
struct Edge {
    upper: [f64; 2],
    lower: [f64; 2],
    winding: i32,
}

impl Edge {
    #[inline(always)]
    fn around(corners: &[[f64; 2]]) -> impl Iterator<Item = Self> {
        let mut last = corners[corners.len() - 1];
        corners.iter().map(move |&to| {
            let from = std::mem::replace(&mut last, to);
            let (upper, lower, winding) = select_unpredictable(from[1] < to[1], (from, to, 1), (to, from, -1));
            Self { upper, lower, winding }
        })
    }

    #[inline(always)]
    fn x_at<T>(self, y: T) -> T
    where
        T: Add<f64, Output = T> + Sub<f64, Output = T> + Mul<f64, Output = T> + Div<f64, Output = T>,
    {
        let Self { upper, lower, .. } = self;
        (y - upper[1]) * (lower[0] - upper[0]) / (lower[1] - upper[1]) + upper[0]
    }
}

impl Outline {
    #[inline]
    fn new(least: [f64; 2], most: [f64; 2], curve: Curve) -> Self {
        let ([left, top], [right, bottom]) = (least.map(first_pixel), most.map(first_pixel));
        Self { bounds: Rect { left, top, right, bottom }, curve }
    }

    pub fn ellipse(center: [f64; 2], radii: [f64; 2]) -> Option<Self> {
        let least = [center[0] - radii[0], center[1] - radii[1]];
        let most = [center[0] + radii[0], center[1] + radii[1]];
        let sound = radii[0] > 0.0 && radii[1] > 0.0 && (most[0] + most[1]).is_finite();
        sound.then(|| Self::new(least, most, Curve::Ellipse { center, radii }))
    }

    /// A triangle, or a convex shape with four corners.
    #[inline]
    pub fn convex<const N: usize>(corners: [[f64; 2]; N]) -> Option<Self> {
        let [least, most] = extremes(&corners)?;
        Some(Self::new(least, most, Curve::Convex(corners[..].into())))
    }

    pub fn polygon(corners: Vec<[f64; 2]>) -> Option<Self> {
        let [least, most] = extremes(&corners).filter(|_| corners.len() >= 3)?;
        Some(Self::new(least, most, Curve::Concave(corners)))
    }

    /// Emits the spans that lie in `clip`. They never overlap.
    #[inline(always)]
    pub fn spans<S: Simd>(&self, simd: S, clip: Rect, mut emit: impl FnMut(Span)) {
        let clip = clip.intersection(self.bounds);
        if clip.is_empty() {
            return;
        }
        let (mut rows, mut spans) = (Rows::default(), Vec::new());
        for top in (clip.top..clip.bottom).step_by(ROWS_AT_ONCE) {
            let area = Rect { top, bottom: clip.bottom.min(top + ROWS_AT_ONCE as i32), ..clip };
            if let Curve::Concave(corners) = &self.curve {
                scan_concave(corners, area, &mut spans);
                for span in spans.drain(..) {
                    emit(span);
                }
            } else if self.scan(simd, area, &mut rows) {
                for (y, (left, right)) in (top..area.bottom).zip(rows.ends()) {
                    if left < right {
                        emit(Span { y, left, right });
                    }
                }
            }
        }
    }

    /// Finds the span in each row of an `area` of up to 32 rows. False if a row may have several.
    #[inline(never)]
    pub fn scan<S: Simd>(&self, simd: S, area: Rect, rows: &mut Rows) -> bool {
        simd.vectorize(
            #[inline(always)]
            || {
                match &self.curve {
                    Curve::Ellipse { center, radii } => rows.fill(
                        simd,
                        area,
                        #[inline(always)]
                        |y| cross_ellipse::<S>(*center, *radii, y),
                    ),
                    Curve::Convex(corners) => rows.fill(
                        simd,
                        area,
                        #[inline(always)]
                        |y| cross_convex(simd, corners, y),
                    ),
                    Curve::Concave(_) => return false,
                }
                true
            },
        )
    }
}

/// Where each of some rows begins and ends, as the low bits of a float.
#[derive(Default)]
pub(crate) struct Rows([[f64; ROWS_AT_ONCE]; 2]);

impl Rows {
    /// Does [`first_pixel`] on a vector of rows at a time, for the two places at which they `cross` an outline.
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, area: Rect, cross: impl Fn(S::f64s) -> [S::f64s; 2]) {
        let count = <S::f64s as SimdBase<S>>::LEN;
        let mut y = S::f64s::from_fn(simd, |lane| lane as f64 + 0.5) + f64::from(area.top);
        for row in (0..(area.bottom - area.top) as usize).step_by(count) {
            let [left, right] = cross(y);
            let left = (left - 0.5).ceil().max(f64::from(area.left)).min(f64::from(area.right));
            let right = (right - 0.5).ceil().min(f64::from(area.right)).max(left);
            (left + ROUNDER).store_slice(&mut self.0[0][row..row + count]);
            (right + ROUNDER).store_slice(&mut self.0[1][row..row + count]);
            y += count as f64;
        }
    }

    #[inline(always)]
    pub fn ends(&self) -> impl Iterator<Item = (i32, i32)> {
        self.0[0].iter().zip(&self.0[1]).map(|(left, right)| (left.to_bits() as i32, right.to_bits() as i32))
    }
}

/// The least and greatest coordinates, if all are finite.
#[inline]
fn extremes(corners: &[[f64; 2]]) -> Option<[[f64; 2]; 2]> {
    let (mut least, mut most, mut sum) = ([f64::MAX; 2], [f64::MIN; 2], 0.0);
    for corner in corners {
        for axis in 0..2 {
            least[axis] = if corner[axis] < least[axis] { corner[axis] } else { least[axis] };
            most[axis] = if corner[axis] > most[axis] { corner[axis] } else { most[axis] };
            sum += corner[axis];
        }
    }
    sum.is_finite().then_some([least, most])
}

#[inline(always)]
fn cross_ellipse<S: Simd>([cx, cy]: [f64; 2], [rx, ry]: [f64; 2], y: S::f64s) -> [S::f64s; 2] {
    let dy = y - cy;
    let reach = (-(dy * dy) + ry * ry).max(0.0).sqrt();
    let reach = if rx == ry { reach } else { reach * rx / ry };
    [-reach + cx, reach + cx]
}

/// A convex polygon has one span a row, from its first crossing to its last, so it needs no sorting.
#[inline(always)]
fn cross_convex<S: Simd>(simd: S, corners: &[[f64; 2]], y: S::f64s) -> [S::f64s; 2] {
    let (mut left, mut right) = (S::f64s::splat(simd, f64::MAX), S::f64s::splat(simd, f64::MIN));
    for edge in Edge::around(corners) {
        let (x, crosses) = (edge.x_at(y), y.simd_ge(edge.upper[1]) & y.simd_lt(edge.lower[1]));
        (left, right) = (crosses.select(left.min(x), left), crosses.select(right.max(x), right));
    }
    [left, right]
}

/// Any polygon, by the nonzero winding rule.
fn scan_concave(corners: &[[f64; 2]], area: Rect, spans: &mut Vec<Span>) {
    let mut crossings: [SmallVec<(i32, i32), 8>; ROWS_AT_ONCE] = Default::default();
    for edge in Edge::around(corners) {
        for y in first_pixel(edge.upper[1]).max(area.top)..first_pixel(edge.lower[1]).min(area.bottom) {
            crossings[(y - area.top) as usize].push((first_pixel(edge.x_at(f64::from(y) + 0.5)), edge.winding));
        }
    }
    for (row, y) in crossings.iter_mut().zip(area.top..area.bottom) {
        row.sort_unstable_by_key(|&(x, _)| x);
        let (mut depth, mut left) = (0, 0);
        for &(x, winding) in row.iter() {
            if depth == 0 {
                left = x.max(area.left);
            }
            depth += winding;
            if depth == 0 && left < x.min(area.right) {
                spans.push(Span { y, left, right: x.min(area.right) });
            }
        }
    }
}
