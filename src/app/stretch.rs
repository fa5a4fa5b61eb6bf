//! Scaling a picture on the CPU. All shrinking is done here, so it looks the same with a GPU and without.

use std::cmp::Ordering;
use std::ops::Range;

use super::screen::Projection;
use crate::base::{Point, Rect, Size, parallel};
use crate::color::Color;
use crate::raster::Canvas;

/// The rows of the screen that one thread takes at a time.
const ROWS_AT_ONCE: usize = 32;
/// The fewest pixels that are worth scaling on several threads.
const PIXELS_FOR_THREADS: i64 = 500_000;

/// The largest area of a window that has the shape of `picture`.
pub(super) fn fit(picture: Size, window: Size) -> Rect {
    let scaled = |side: i32, to: i32, from: i32| {
        (i64::from(side) * i64::from(to) / i64::from(from)).clamp(1, i32::MAX.into()) as i32
    };
    let height = scaled(picture.height, window.width, picture.width);
    let size = if height <= window.height {
        Size::new(window.width, height)
    } else {
        Size::new(scaled(picture.width, window.height, picture.height), window.height)
    };
    Rect::new(((window.width - size.width) / 2, (window.height - size.height) / 2), size)
}

/// Fills a screen of `size` with the picture as projected, and black around it.
pub(super) fn stretch<T: Copy + Send + Sync>(
    picture: &Canvas,
    projection: Projection,
    size: Size,
    screen: &mut [T],
    pack: impl Fn(Color) -> T + Sync,
) {
    let shown = projection.screen.intersection(size.into());
    let source = |x, y| projection.to_world(Point::new(x, y)) - projection.world.position();
    let at_least_one = |first: i32, end: i32| first..end.max(first + 1);
    let columns: Vec<Range<i32>> =
        (shown.left..shown.right).map(|x| at_least_one(source(x, 0).x, source(x + 1, 0).x)).collect();
    let (width, black) = (size.width as usize, pack(Color::BLACK));
    let parts = screen.chunks_mut(width * ROWS_AT_ONCE).enumerate();
    parallel::for_each(parts, picture.size().area().max(size.area()) >= PIXELS_FOR_THREADS, |(index, part)| {
        let (mut above, mut lines) = (0..0, Vec::new());
        for (start, y) in (0..part.len()).step_by(width).zip((index * ROWS_AT_ONCE) as i32..) {
            let rows = at_least_one(source(0, y).y, source(0, y + 1).y);
            if shown.is_empty() || !(shown.top..shown.bottom).contains(&y) {
                part[start..start + width].fill(black);
            } else if std::mem::replace(&mut above, rows.clone()) == rows {
                part.copy_within(start - width..start, start);
            } else {
                lines.splice(.., rows.map(|y| picture.row(y)));
                part[start..start + width].fill(black);
                for (pixel, columns) in part[start + shown.left as usize..].iter_mut().zip(&columns) {
                    let columns = columns.start as usize..columns.end as usize;
                    let is_one = columns.len() + lines.len() == 2;
                    *pixel = pack(if is_one { lines[0][columns.start] } else { summary(&lines, columns) });
                }
            }
        }
    });
}

/// One colour for a block of pixels: halfway from their mean to the extreme that stands out most. In a
/// plain mean, a one-pixel wall would fade as the picture shrinks. Here it keeps half its contrast.
fn summary(lines: &[&[Color]], columns: Range<usize>) -> Color {
    let (mut sum, mut least, mut most) = ([0_u64; 4], [u8::MAX; 4], [0_u8; 4]);
    for &pixel in lines.iter().flat_map(|line| &line[columns.clone()]) {
        for (channel, value) in <[u8; 4]>::from(pixel).into_iter().enumerate() {
            sum[channel] += u64::from(value);
            (least[channel], most[channel]) = (least[channel].min(value), most[channel].max(value));
        }
    }
    let count = (lines.len() * columns.len()) as u64;
    let [r, g, b] = [0, 1, 2].map(|channel| {
        let (sum, least, most) = (sum[channel], u64::from(least[channel]) * count, u64::from(most[channel]) * count);
        let extreme = match (most - sum).cmp(&(sum - least)) {
            Ordering::Greater => most,
            Ordering::Less => least,
            Ordering::Equal => sum,
        };
        ((sum + extreme + count) / (2 * count)) as u8
    });
    Color::rgb(r, g, b)
}
