//! The pixels of a pygame surface or a NumPy array, read where they lie.

use std::path::PathBuf;

use pixelprobe::{ChannelOrder, Color, FrameView, Size, Sprite};
use pyo3::buffer::PyUntypedBuffer;
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::convert::{self, Result, refuse};

pub struct Frame {
    object: Py<PyAny>,
    layout: Layout,
}

enum Layout {
    /// With its `get_view` method.
    Surface(ChannelOrder, Py<PyAny>),
    Array {
        is_blue_first: bool,
    },
}

impl Frame {
    /// `order` is that of an array's channels. A surface knows its own.
    pub fn new(object: &Bound<PyAny>, order: &str) -> Result<Self> {
        let layout = match (object.getattr_opt("get_view")?, order) {
            (Some(view), _) => Layout::Surface(surface_order(object)?, view.unbind()),
            (None, "rgb" | "bgr") => Layout::Array { is_blue_first: order == "bgr" },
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
        let (buffer, rows) = match self.layout {
            Layout::Surface(order, ref get_view) => {
                let buffer = PyUntypedBuffer::get(&get_view.bind(py).call1((intern!(py, "2"),))?)?;
                let rows = Rows::of_surface(&buffer, order)?;
                (buffer, rows)
            }
            Layout::Array { is_blue_first } => {
                let object = self.object.bind(py);
                let kind = || object.get_type().name().map_or(String::new(), |name| name.to_string());
                let fault =
                    |_| PyTypeError::new_err(format!("a frame is a pygame.Surface or a NumPy array, not {}", kind()));
                let buffer = PyUntypedBuffer::get(object).map_err(fault)?;
                let rows = Rows::of_array(&buffer, is_blue_first)?;
                (buffer, rows)
            }
        };
        let Rows { size, order, stride, pixel, start } = rows;
        if size.width == 0 || size.height == 0 {
            return refuse("the frame has no pixels");
        }
        let length = stride * (size.height as usize - 1) + pixel * size.width as usize;
        #[expect(unsafe_code, reason = "a buffer with gaps between its rows has no safe slice")]
        // SAFETY: The buffer's own shape and strides say that these bytes run from its first pixel to the end of its
        // last. They stay allocated while it is held, and `job` runs no Python that could write to them.
        let bytes = unsafe { std::slice::from_raw_parts(buffer.buf_ptr().cast::<u8>().offset(start), length) };
        let result = job(&FrameView::with_stride(bytes, size, order, stride)?);
        buffer.release(py);
        Ok(result)
    }

    /// Makes a picture file of each surface or array under these `names`, and puts the file's name in its place.
    pub fn take_pictures(keys: &Bound<PyDict>, names: &[&str]) -> Result<Vec<(String, Vec<u8>)>> {
        let mut files = Vec::new();
        for name in names {
            let value = keys.get_item(name)?.filter(|value| !value.is_none() && value.extract::<PathBuf>().is_err());
            if let Some(picture) = value {
                let file = format!("{name}.png");
                keys.set_item(name, &file)?;
                files.push((file, Self::new(&picture, "rgb")?.to_png(keys.py())?));
            }
        }
        Ok(files)
    }

    fn to_png(&self, py: Python) -> Result<Vec<u8>> {
        let (sprite, mut file) = (self.to_sprite(py)?, std::io::Cursor::new(Vec::new()));
        let pixel = |x: u32, y: u32| image::Rgba(sprite.pixel((x as i32, y as i32)).into());
        let picture = image::RgbaImage::from_fn(sprite.size().width as u32, sprite.size().height as u32, pixel);
        picture.write_to(&mut file, image::ImageFormat::Png).map_err(pixelprobe::Error::from)?;
        Ok(file.into_inner())
    }

    /// A copy, in which a surface's colour key is transparent.
    pub fn to_sprite(&self, py: Python) -> Result<Sprite> {
        let key: Option<convert::Color> = match self.layout {
            Layout::Surface(..) => self.object.bind(py).call_method0("get_colorkey")?.extract()?,
            Layout::Array { .. } => None,
        };
        let is_key = |pixel: Color| key.is_some_and(|key| key.0.with_alpha(255) == pixel.with_alpha(255));
        let shown = |pixel| if is_key(pixel) { Color::TRANSPARENT } else { pixel };
        Ok(self.read(py, |view| Sprite::from_fn(view.bounds().size(), |at| shown(view.pixel(at))))??)
    }
}

/// Where the pixels are in a buffer. The lengths are in bytes.
struct Rows {
    size: Size,
    order: ChannelOrder,
    stride: usize,
    pixel: usize,
    /// From the buffer's pointer to its first byte.
    start: isize,
}

fn size(width: usize, height: usize) -> Size {
    Size::new(width.try_into().unwrap_or(i32::MAX), height.try_into().unwrap_or(i32::MAX))
}

impl Rows {
    fn of_surface(buffer: &PyUntypedBuffer, order: ChannelOrder) -> Result<Self> {
        let pixel = buffer.item_size();
        match (buffer.shape(), buffer.strides()) {
            (&[width, height], &[step, stride @ (0..)]) if step as usize == pixel => {
                Ok(Self { size: size(width, height), order, stride: stride as usize, pixel, start: 0 })
            }
            _ => refuse("the surface's pixels are not in rows"),
        }
    }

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
                Ok(Self { size: size(width, height), order, stride: stride as usize, pixel, start: channel.min(0) * 2 })
            }
            None => refuse(format!(
                "the array's pixels are not side by side in rows (its strides are {:?}); pass the whole array, or for pygame the surface",
                buffer.strides()
            )),
        }
    }
}

fn surface_order(surface: &Bound<PyAny>) -> Result<ChannelOrder> {
    use ChannelOrder::*;
    let bytes: u32 = surface.call_method0("get_bytesize")?.extract()?;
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
