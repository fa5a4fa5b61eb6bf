//! Scaling a picture on the CPU, as `shaders/present.wgsl` does on a GPU.

use std::ops::Range;

use crate::app::screen::Projection;
use crate::{Canvas, Color, Point, Rect, Size};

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
pub(super) fn stretch<T: Copy>(
    picture: &Canvas,
    projection: Projection,
    size: Size,
    screen: &mut [T],
    pack: impl Fn(Color) -> T,
) {
    let shown = projection.screen.intersection(size.into());
    let source = |x, y| projection.to_world(Point::new(x, y)) - projection.world.position();
    let at_least_one = |first: i32, end: i32| first..end.max(first + 1);
    let columns: Vec<Range<i32>> =
        (shown.left..shown.right).map(|x| at_least_one(source(x, 0).x, source(x + 1, 0).x)).collect();
    let (width, mut above) = (size.width as usize, 0..0);
    for y in 0..size.height {
        let (start, rows) = (y as usize * width, at_least_one(source(0, y).y, source(0, y + 1).y));
        if shown.is_empty() || !(shown.top..shown.bottom).contains(&y) {
            screen[start..start + width].fill(pack(Color::BLACK));
        } else if std::mem::replace(&mut above, rows.clone()) == rows {
            screen.copy_within(start - width..start, start);
        } else {
            let (row, first) = (&mut screen[start..start + width], picture.row(rows.start));
            row.fill(pack(Color::BLACK));
            for (pixel, columns) in row[shown.left as usize..].iter_mut().zip(&columns) {
                let area = Rect { left: columns.start, top: rows.start, right: columns.end, bottom: rows.end };
                *pixel = pack(if columns.len() + rows.len() == 2 {
                    first[area.left as usize]
                } else {
                    average(picture, area)
                });
            }
        }
    }
}

fn average(picture: &Canvas, area: Rect) -> Color {
    let sum = picture
        .read(area)
        .fold([0; 3], |sum, color| [0, 1, 2].map(|channel| sum[channel] + i64::from(color.channels()[channel])));
    let [r, g, b] = sum.map(|channel| (channel / area.size().area()) as u8);
    Color::rgb(r, g, b)
}
