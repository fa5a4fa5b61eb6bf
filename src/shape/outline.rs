//! Scan conversion: from ellipses and polygons to spans.
//!
//! Every row is worked out on its own, with no running sum, so a shape costs only the rows that
//! show and any band of it can be drawn on any thread. The arithmetic is `f64` on `f32` inputs,
//! which makes ties exact, and uses only operations that IEEE 754 defines to the bit.

use std::hint::select_unpredictable;
use std::ops::Range;

use smallvec::SmallVec;

use super::Span;
use crate::Rect;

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
    Convex(SmallVec<[[f64; 2]; 4]>),
    Concave(Vec<[f64; 2]>),
}

/// The first pixel whose centre is at or past `coordinate`. This is the top-left rule.
#[inline(always)]
fn first_pixel(coordinate: f64) -> i32 {
    // Adding 1.5 × 2^52 leaves the nearest whole number in the low bits, on any CPU and without a branch.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    const FARTHEST: f64 = (1 << 30) as f64;
    let wanted = coordinate - 0.5;
    let wanted = if wanted > -FARTHEST { wanted } else { -FARTHEST };
    let wanted = if wanted < FARTHEST { wanted } else { FARTHEST };
    let nearest = wanted + ROUNDER;
    nearest.to_bits() as i32 + i32::from(nearest - ROUNDER < wanted)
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
    fn x_at(self, y: f64) -> f64 {
        let Self { upper, lower, .. } = self;
        upper[0] + (y - upper[1]) * (lower[0] - upper[0]) / (lower[1] - upper[1])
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
        Some(Self::new(least, most, Curve::Convex(SmallVec::from_slice(&corners))))
    }

    pub fn polygon(corners: Vec<[f64; 2]>) -> Option<Self> {
        let [least, most] = extremes(&corners).filter(|_| corners.len() >= 3)?;
        Some(Self::new(least, most, Curve::Concave(corners)))
    }

    /// Emits the spans that lie in `clip`. They never overlap.
    #[inline(always)]
    pub fn spans(&self, clip: Rect, mut emit: impl FnMut(Span)) {
        let clip = clip.intersection(self.bounds);
        if clip.is_empty() {
            return;
        }
        let mut many = Vec::new();
        for top in (clip.top..clip.bottom).step_by(ROWS_AT_ONCE) {
            let rows = top..clip.bottom.min(top + ROWS_AT_ONCE as i32);
            let mut few = [Span { y: top, left: 0, right: 0 }; ROWS_AT_ONCE];
            let spans = match &self.curve {
                Curve::Ellipse { center, radii } => scan_ellipse(*center, *radii, rows, &mut few),
                Curve::Convex(corners) => scan_convex(corners, rows, &mut few),
                Curve::Concave(corners) => scan_concave(corners, rows, &mut many),
            };
            for span in spans {
                let (left, right) = (span.left.max(clip.left), span.right.min(clip.right));
                if left < right {
                    emit(Span { y: span.y, left, right });
                }
            }
        }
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
fn scan_ellipse([cx, cy]: [f64; 2], [rx, ry]: [f64; 2], rows: Range<i32>, spans: &mut [Span]) -> &[Span] {
    let spans = &mut spans[..rows.len()];
    for (span, y) in spans.iter_mut().zip(rows) {
        let dy = f64::from(y) + 0.5 - cy;
        let reach = (ry * ry - dy * dy).sqrt();
        let reach = if rx == ry { reach } else { reach * rx / ry };
        *span = Span { y, left: first_pixel(cx - reach), right: first_pixel(cx + reach) };
    }
    spans
}

/// A convex polygon has one span a row, from its first crossing to its last, so it needs no
/// sorting. Rows go eight at a time without a branch, which the compiler turns into vectors.
#[inline(always)]
fn scan_convex<'a>(corners: &[[f64; 2]], rows: Range<i32>, spans: &'a mut [Span; ROWS_AT_ONCE]) -> &'a [Span] {
    for (group, top) in spans.chunks_exact_mut(8).zip(rows.clone().step_by(8)) {
        let (mut lefts, mut rights) = ([f64::MAX; 8], [f64::MIN; 8]);
        for edge in Edge::around(corners) {
            for row in 0..8 {
                let y = f64::from(top) + (row as f64 + 0.5);
                let (x, crosses) = (edge.x_at(y), (edge.upper[1] <= y) & (y < edge.lower[1]));
                lefts[row] = if crosses & (x < lefts[row]) { x } else { lefts[row] };
                rights[row] = if crosses & (x > rights[row]) { x } else { rights[row] };
            }
        }
        let (lefts, rights) = (lefts.map(first_pixel), rights.map(first_pixel));
        for (row, span) in group.iter_mut().enumerate() {
            *span = Span { y: top + row as i32, left: lefts[row], right: rights[row] };
        }
    }
    &spans[..rows.len()]
}

/// Any polygon, by the nonzero winding rule.
fn scan_concave<'a>(corners: &[[f64; 2]], rows: Range<i32>, spans: &'a mut Vec<Span>) -> &'a [Span] {
    let mut crossings: [SmallVec<[(i32, i32); 8]>; ROWS_AT_ONCE] = Default::default();
    for edge in Edge::around(corners) {
        for y in first_pixel(edge.upper[1]).max(rows.start)..first_pixel(edge.lower[1]).min(rows.end) {
            crossings[(y - rows.start) as usize].push((first_pixel(edge.x_at(f64::from(y) + 0.5)), edge.winding));
        }
    }
    spans.clear();
    for (row, y) in crossings.iter_mut().zip(rows) {
        row.sort_unstable_by_key(|&(x, _)| x);
        let (mut depth, mut left) = (0, 0);
        for &(x, winding) in row.iter() {
            if depth == 0 {
                left = x;
            }
            depth += winding;
            if depth == 0 {
                spans.push(Span { y, left, right: x });
            }
        }
    }
    spans
}
