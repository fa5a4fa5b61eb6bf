//! Somebody else's frame, read where it lies.

use std::fmt;

use super::Canvas;
use crate::base::error::ensure;
use crate::base::{InstructionSet, Point, Rect, Result, Size, limits};
use crate::color::Color;

/// The bytes of a pixel, as they lie in memory. An `x` is a byte that means nothing. Without alpha, all is opaque.
///
/// The `u32` pixels of softbuffer and minifb are `Bgrx` on a little-endian machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum ChannelOrder {
    Rgba,
    Bgra,
    Argb,
    Abgr,
    Rgbx,
    Bgrx,
    Xrgb,
    Xbgr,
    Rgb,
    Bgr,
}

impl ChannelOrder {
    #[inline(always)]
    pub(super) fn bytes(self) -> usize {
        if matches!(self, Self::Rgb | Self::Bgr) { 3 } else { 4 }
    }

    /// Where red, green, blue and alpha are in a little-endian word, and the alpha of an order that has none.
    #[inline(always)]
    fn layout(self) -> ([u32; 4], u32) {
        match self {
            Self::Rgba => ([0, 8, 16, 24], 0),
            Self::Bgra => ([16, 8, 0, 24], 0),
            Self::Argb => ([8, 16, 24, 0], 0),
            Self::Abgr => ([24, 16, 8, 0], 0),
            Self::Rgbx | Self::Rgb => ([0, 8, 16, 24], 255),
            Self::Bgrx | Self::Bgr => ([16, 8, 0, 24], 255),
            Self::Xrgb => ([8, 16, 24, 0], 255),
            Self::Xbgr => ([24, 16, 8, 0], 255),
        }
    }

    pub(super) fn has_alpha(self) -> bool {
        self.layout().1 == 0
    }

    /// The word that a pixel of this colour is in memory.
    #[inline(always)]
    pub(super) fn encode(self, color: Color) -> u32 {
        let channels = <[u8; 4]>::from(color).into_iter().zip(self.layout().0);
        channels.fold(0, |word, (value, shift)| word | u32::from(value) << shift).to_le()
    }

    #[inline(always)]
    fn decode(self, bytes: [u8; 4]) -> Color {
        let ([red, green, blue, alpha], opaque) = self.layout();
        let channel = |shift: u32| u32::from_le_bytes(bytes) >> shift & 255;
        (channel(red) | channel(green) << 8 | channel(blue) << 16 | (channel(alpha) | opaque) << 24)
            .to_le_bytes()
            .into()
    }
}

/// A frame that some other library draws, in any channel order and with any stride. It can be
/// [probed](Self::probe) as a canvas can, with no copy.
///
/// ```
/// use pixelprobe::{ChannelOrder, Color, FrameView, Ray};
///
/// let mut frame = vec![0_u32; 64 * 48];
/// frame[10 * 64 + 40] = 0x00FF_0000_u32.to_le();
/// let view = FrameView::new(bytemuck::cast_slice(&frame), (64, 48), ChannelOrder::Bgrx)?;
/// assert_eq!(view.probe(Color::RED).cast(Ray::new((0, 10), (1, 0))).unwrap().distance, 40.0);
/// # Ok::<(), pixelprobe::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct FrameView<'a> {
    bytes: &'a [u8],
    size: Size,
    stride: usize,
    order: ChannelOrder,
    instructions: InstructionSet,
}

impl fmt::Debug for FrameView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { size, stride, order, .. } = self;
        f.debug_struct("FrameView")
            .field("size", size)
            .field("stride", stride)
            .field("order", order)
            .finish_non_exhaustive()
    }
}

impl<'a> FrameView<'a> {
    /// A frame whose rows follow each other without a gap.
    ///
    /// # Errors
    /// If there are too few bytes.
    pub fn new(bytes: &'a [u8], size: impl Into<Size>, order: ChannelOrder) -> Result<Self> {
        let size = size.into();
        limits::check_size(size)?;
        Self::with_stride(bytes, size, order, size.width as usize * order.bytes())
    }

    /// A frame each of whose rows begins `stride` bytes after the one above, as SDL's pitch says.
    ///
    /// # Errors
    /// If the rows overlap, or there are too few bytes.
    pub fn with_stride(bytes: &'a [u8], size: impl Into<Size>, order: ChannelOrder, stride: usize) -> Result<Self> {
        let size = size.into();
        limits::check_size(size)?;
        let row = size.width as usize * order.bytes();
        ensure!(stride >= row, "a row of {} pixels needs a stride of {row} bytes, not {stride}", size.width);
        let needed = stride as u128 * (size.height as u128 - 1) + row as u128;
        ensure!(bytes.len() as u128 >= needed, "{size} pixels need {needed} bytes, not {}", bytes.len());
        // A frame of one row may claim any stride, and stepping past that row must not overflow.
        Ok(Self { bytes, size, stride: stride.min(bytes.len()), order, instructions: InstructionSet::default() })
    }

    /// The rectangle of all its pixels.
    pub fn bounds(&self) -> Rect {
        self.size.into()
    }

    /// The colour at `point`; transparent black beyond the edge.
    #[inline]
    pub fn pixel(&self, point: impl Into<Point>) -> Color {
        let point = point.into();
        if !self.bounds().contains(point) {
            return Color::TRANSPARENT;
        }
        let start = point.y as usize * self.stride + point.x as usize * self.order.bytes();
        let bytes = &self.bytes[start..start + self.order.bytes()];
        self.order.decode([bytes[0], bytes[1], bytes[2], bytes[bytes.len() - 1]])
    }
}

/// The pixels that a probe reads.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Source<'a> {
    Canvas(&'a Canvas<'a>),
    View(&'a FrameView<'a>),
}

impl<'a> Source<'a> {
    /// The pixels from row `top` on, as far as they lie together: their bytes, their stride and the row after their last.
    #[inline(always)]
    pub(super) fn rows_from(self, top: i32) -> (&'a [u8], usize, i32) {
        match self {
            Self::Canvas(canvas) => {
                let (pixels, bottom) = canvas.storage.rows_from(top);
                (bytemuck::cast_slice(pixels), canvas.size().width as usize * size_of::<Color>(), bottom)
            }
            Self::View(view) => (&view.bytes[top as usize * view.stride..], view.stride, view.size.height),
        }
    }

    #[inline(always)]
    pub fn order(self) -> ChannelOrder {
        match self {
            Self::Canvas(_) => ChannelOrder::Rgba,
            Self::View(view) => view.order,
        }
    }

    #[inline(always)]
    pub fn bounds(self) -> Rect {
        match self {
            Self::Canvas(canvas) => canvas.bounds(),
            Self::View(view) => view.bounds(),
        }
    }

    #[inline(always)]
    pub fn pixel(self, at: Point) -> Color {
        match self {
            Self::Canvas(canvas) => canvas.pixel(at),
            Self::View(view) => view.pixel(at),
        }
    }

    #[inline(always)]
    pub fn instructions(self) -> InstructionSet {
        match self {
            Self::Canvas(canvas) => canvas.instructions,
            Self::View(view) => view.instructions,
        }
    }
}
