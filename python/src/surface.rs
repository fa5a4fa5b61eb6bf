//! Where a pygame surface keeps its pixels.

use pixelprobe::{ChannelOrder, Size};
use pyo3::buffer::PyUntypedBuffer;
use pyo3::intern;
use pyo3::prelude::*;

use crate::convert::{Result, refuse};
use crate::frame::{Rows, size};

pub struct Surface {
    order: ChannelOrder,
    /// The bytes of a pixel.
    pixel: usize,
    /// Its methods for its width, height and pitch, if its address can be trusted. A subclass could change what they
    /// say, and a sub-surface's address is brought up to date only as it is locked.
    getters: Option<[Py<PyAny>; 3]>,
}

impl Surface {
    pub fn new(object: &Bound<PyAny>) -> Result<Self> {
        let is_plain = object.get_type().is(object.py().import("pygame")?.getattr("Surface")?)
            && object.call_method0("get_parent")?.is_none();
        let method = |name| object.getattr(name).map(Bound::unbind);
        let bytes = object.call_method0("get_bytesize")?.extract()?;
        Ok(Self {
            order: channel_order(object, bytes)?,
            pixel: bytes as usize,
            getters: is_plain.then_some([method("get_width")?, method("get_height")?, method("get_pitch")?]),
        })
    }

    /// The rows, if they can be read without a lock, which would take as long as a short sweep does.
    /// SDL takes the address from a surface that it has run-length encoded.
    pub fn unlocked_rows(&self, object: &Bound<PyAny>) -> Result<Option<Rows>> {
        let (Some([width, height, pitch]), py) = (&self.getters, object.py()) else { return Ok(None) };
        // The tuple of `get_size` could start the garbage collector, and so code that resizes the screen.
        let ask = |method: &Py<PyAny>| method.bind(py).call0()?.extract::<i32>();
        let (size, stride) = (Size::new(ask(width)?, ask(height)?), ask(pitch)? as usize);
        let first = std::ptr::with_exposed_provenance(object.getattr(intern!(py, "_pixels_address"))?.extract()?);
        let rows = Rows { first, size, order: self.order, stride, pixel: self.pixel };
        Ok((!first.is_null()).then_some(rows))
    }

    /// The rows of the buffer that `get_view` lends.
    pub fn rows_of(&self, buffer: &PyUntypedBuffer) -> Result<Rows> {
        let (first, order, pixel) = (buffer.buf_ptr().cast(), self.order, buffer.item_size());
        match (buffer.shape(), buffer.strides()) {
            (&[width, height], &[step, stride @ (0..)]) if step as usize == pixel => {
                Ok(Rows { first, size: size(width, height), order, stride: stride as usize, pixel })
            }
            _ => refuse("the surface's pixels are not in rows"),
        }
    }
}

fn channel_order(surface: &Bound<PyAny>, bytes: u32) -> Result<ChannelOrder> {
    use ChannelOrder::*;
    let masks: [i64; 4] = surface.call_method0("get_masks")?.extract()?;
    let place = |mask: i64| {
        let index = (0..bytes).find(|index| mask as u32 == 255 << (8 * index))?;
        Some(if cfg!(target_endian = "little") { index } else { bytes - 1 - index })
    };
    let (orders, has_alpha) = (masks.map(place), masks[3] != 0);
    let (opaque, translucent) = match (bytes, orders) {
        (3, [Some(0), Some(1), Some(2), _]) => (Rgb, Rgb),
        (3, [Some(2), Some(1), Some(0), _]) => (Bgr, Bgr),
        (4, [Some(0), Some(1), Some(2), _]) => (Rgbx, Rgba),
        (4, [Some(2), Some(1), Some(0), _]) => (Bgrx, Bgra),
        (4, [Some(1), Some(2), Some(3), _]) => (Xrgb, Argb),
        (4, [Some(3), Some(2), Some(1), _]) => (Xbgr, Abgr),
        _ => {
            return refuse(format!(
                "a surface of {} bits a pixel with these masks cannot be read; convert it to 32",
                8 * bytes
            ));
        }
    };
    Ok(if has_alpha { translucent } else { opaque })
}
