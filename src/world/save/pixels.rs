//! A canvas in a saved world: bands of 32 rows, each either a 0 for "all transparent" or a 1 and its RGBA bytes.

use std::io::{self, Read, Write};

use crate::base::error::ensure;
use crate::base::{Rect, Result, Size};
use crate::color::Color;
use crate::raster::Canvas;

const BAND: i32 = 32;

fn bands(size: Size) -> impl Iterator<Item = Rect> {
    (0..size.height)
        .step_by(BAND as usize)
        .map(move |top| Rect::new((0, top), (size.width, BAND)).intersection(size.into()))
}

pub(super) fn write(canvas: &Canvas, out: &mut impl Write) -> io::Result<()> {
    for band in bands(canvas.size()) {
        let mut rows = (band.top..band.bottom).map(|y| canvas.row(y));
        let is_drawn = rows.clone().any(|row| row.iter().fold(0, |all, pixel| all | pixel.word()) != 0);
        out.write_all(&[is_drawn.into()])?;
        if is_drawn {
            rows.try_for_each(|row| out.write_all(bytemuck::cast_slice(row)))?;
        }
    }
    Ok(())
}

pub(super) fn read(size: Size, stream: &mut impl Read) -> Result<Canvas<'static>> {
    let mut canvas = Canvas::shared_blank(size, Color::TRANSPARENT)?;
    for band in bands(size) {
        let mut is_drawn = [0];
        stream.read_exact(&mut is_drawn)?;
        ensure!(is_drawn[0] <= 1, "its pixels are out of step");
        if is_drawn == [1] {
            canvas.edit(band, |rows| {
                rows.iter_mut().try_for_each(|row| stream.read_exact(bytemuck::cast_slice_mut(row)))
            })?;
        }
    }
    canvas.take_damage();
    Ok(canvas)
}
