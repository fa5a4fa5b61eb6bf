//! The pixels of a pygame surface or a NumPy array, read where they lie.

use pixelprobe::{ChannelOrder, Color, FrameView, Size};
use pyo3::buffer::PyUntypedBuffer;
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::convert::{self, Result, refuse};
use crate::surface::Surface;

pub struct Frame {
    object: Py<PyAny>,
    layout: Layout,
}

enum Layout {
    Surface(Surface),
    Array { is_blue_first: bool },
}

impl Frame {
    /// `order` is that of an array's channels. A surface knows its own.
    pub fn new(object: &Bound<PyAny>, order: &str) -> Result<Self> {
        let layout = match (object.hasattr("get_view")?, order) {
            (true, _) => Layout::Surface(Surface::new(object)?),
            (false, "rgb" | "bgr") => Layout::Array { is_blue_first: order == "bgr" },
            _ => return refuse(format!("the order of channels is \"rgb\" or \"bgr\", not {order:?}")),
        };
        let frame = Self { object: object.clone().unbind(), layout };
        frame.read(object.py(), |_| ())?;
        Ok(frame)
    }

    /// A colour as the frame's own library means it: pygame's green, grey and purple are not those of CSS.
    pub fn own_color<'py>(&self, color: &Bound<'py, PyAny>) -> Bound<'py, PyAny> {
        let is_named = matches!(self.layout, Layout::Surface(..)) && color.is_instance_of::<PyString>();
        let from_pygame = || color.py().import("pygame")?.call_method1("Color", (color,));
        is_named.then(|| from_pygame().ok()).flatten().unwrap_or_else(|| color.clone())
    }

    pub fn object(&self) -> &Py<PyAny> {
        &self.object
    }

    /// Lends the pixels as they are now. pygame cannot blit a surface while its buffer is held, so it is held no longer.
    pub fn read<R>(&self, py: Python, job: impl FnOnce(&FrameView) -> R) -> Result<R> {
        let (object, mut buffer) = (self.object.bind(py), None);
        let rows = match &self.layout {
            Layout::Surface(surface) => match surface.unlocked_rows(object)? {
                Some(rows) => rows,
                None => {
                    let view = object.call_method1(intern!(py, "get_view"), (intern!(py, "2"),))?;
                    surface.rows_of(buffer.insert(PyUntypedBuffer::get(&view)?))?
                }
            },
            &Layout::Array { is_blue_first } => {
                let kind = || object.get_type().name().map_or(String::new(), |name| name.to_string());
                let fault =
                    |_| PyTypeError::new_err(format!("a frame is a pygame.Surface or a NumPy array, not {}", kind()));
                Rows::of_array(buffer.insert(PyUntypedBuffer::get(object).map_err(fault)?), is_blue_first)?
            }
        };
        let Rows { first, size, order, stride, pixel } = rows;
        if size.width == 0 || size.height == 0 {
            return refuse("the frame has no pixels");
        }
        let length = stride * (size.height as usize - 1) + stride.min(pixel * size.width as usize);
        #[expect(unsafe_code, reason = "a buffer with gaps between its rows has no safe slice")]
        // SAFETY: The frame's own shape and strides say that these bytes run from its first pixel to the end of its
        // last. This thread has held the GIL since and `job` runs no Python, so they stay allocated.
        let bytes = unsafe { std::slice::from_raw_parts(first, length) };
        let result = job(&FrameView::with_stride(bytes, size, order, stride)?);
        buffer.into_iter().for_each(|buffer| buffer.release(py));
        Ok(result)
    }

    /// A surface's colour key.
    pub fn key(&self, py: Python) -> Result<Option<Color>> {
        let Layout::Surface(..) = self.layout else { return Ok(None) };
        let key: Option<convert::Color> = self.object.bind(py).call_method0("get_colorkey")?.extract()?;
        Ok(key.map(|key| key.0.with_alpha(255)))
    }
}

/// Where the pixels are, as their owner has just said. The lengths are in bytes.
pub struct Rows {
    pub first: *const u8,
    pub size: Size,
    pub order: ChannelOrder,
    pub stride: usize,
    pub pixel: usize,
}

pub fn size(width: usize, height: usize) -> Size {
    Size::new(width.try_into().unwrap_or(i32::MAX), height.try_into().unwrap_or(i32::MAX))
}

impl Rows {
    fn of_array(buffer: &PyUntypedBuffer, is_blue_first: bool) -> Result<Self> {
        if buffer.format() != c"B" {
            return refuse(format!(
                "a frame is a surface or an array of uint8, and this has items of format {:?}",
                buffer.format()
            ));
        }
        let (&[height, width, pixel @ (3 | 4)], &[stride, step, channel]) = (buffer.shape(), buffer.strides()) else {
            return refuse(format!("a frame's shape must be (height, width, 3 or 4), not {:?}", buffer.shape()));
        };
        let order = match (pixel, channel, is_blue_first) {
            (3, 1, false) | (3, -1, true) => Some(ChannelOrder::Rgb),
            (3, 1, true) | (3, -1, false) => Some(ChannelOrder::Bgr),
            (4, 1, false) => Some(ChannelOrder::Rgba),
            (4, 1, true) => Some(ChannelOrder::Bgra),
            _ => None,
        };
        // NumPy may give any stride for an axis of length 1.
        let row = (width * pixel) as isize;
        let (stride, is_packed) = (if height == 1 { row } else { stride }, width == 1 || step == pixel as isize);
        match order.filter(|_| is_packed && stride >= row) {
            Some(order) => {
                // With the channels reversed, the buffer's pointer is at the last byte of the first pixel.
                let first = buffer.buf_ptr().cast::<u8>().wrapping_offset(channel.min(0) * 2);
                Ok(Self { first, size: size(width, height), order, stride: stride as usize, pixel })
            }
            None => refuse(format!(
                "the array's pixels are not side by side in rows (its strides are {:?}); pass the whole array, or for pygame the surface",
                buffer.strides()
            )),
        }
    }
}
