//! Pictures that can be drawn and can collide.

use std::fmt;
#[cfg(feature = "pictures")]
use std::path::Path;
use std::sync::Arc;

#[cfg(feature = "pictures")]
use image::RgbaImage;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::{Mask, Silhouette, Stencil};
use crate::base::error::ensure;
use crate::base::simd::MAX_LANES;
use crate::base::{Point, Rect, Result, Size, limits};
#[cfg(feature = "pictures")]
use crate::base::{error::Error, picture::Picture};
use crate::color::Color;

/// A picture that does not change. Its silhouette is its pixels with alpha of 128 or more.
/// Copies share their pixels.
#[derive(Clone)]
pub struct Sprite(pub(crate) Arc<Pixels>);

pub(crate) struct Pixels {
    /// The rows, with a vector's worth of padding before the first and after the last.
    pub padded: Vec<Color>,
    pub stencil: Arc<Stencil>,
    pub opacity: Opacity,
    /// Equal for equal pictures.
    pub digest: u128,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Opacity {
    /// Every alpha is 0 or 255, so drawing is a copy through the silhouette.
    Hard,
    Soft,
}

impl Sprite {
    /// Reads a PNG, GIF, BMP, JPEG, WebP or PGM file.
    #[cfg(feature = "pictures")]
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_image(&Picture::open(path)?.image).map_err(|cause| Error::content(path, cause))
    }

    /// Reads such a file from memory, as `include_bytes!` gives it.
    #[cfg(feature = "pictures")]
    pub fn from_bytes(file: &[u8]) -> Result<Self> {
        Self::from_image(&Picture::from_bytes(file)?.image)
    }

    /// Copies a picture.
    #[cfg(feature = "pictures")]
    pub fn from_image(image: &RgbaImage) -> Result<Self> {
        Self::from_fn(image.dimensions(), |at| image[(at.x as u32, at.y as u32)].0.into())
    }

    /// The sprite whose pixel at each point is `color(point)`.
    pub fn from_fn(size: impl Into<Size>, mut color: impl FnMut(Point) -> Color) -> Result<Self> {
        let size = size.into();
        limits::check_size(size)?;
        limits::check_silhouette(size)?;
        let mut padded = Vec::with_capacity(size.area() as usize + 2 * MAX_LANES);
        padded.extend([Color::TRANSPARENT; MAX_LANES]);
        (0..size.height).for_each(|y| padded.extend((0..size.width).map(|x| color(Point::new(x, y)))));
        padded.extend([Color::TRANSPARENT; MAX_LANES]);

        let body = Mask::from_fn(size.into(), |at| padded[index(size, at)].is_solid()).trimmed(Point::ZERO);
        let hard = padded.iter().all(|pixel| pixel.a == 0 || pixel.a == 255);
        Ok(Self(Arc::new(Pixels {
            stencil: Stencil::new(body, size),
            opacity: if hard { Opacity::Hard } else { Opacity::Soft },
            digest: xxh3_128_with_seed(bytemuck::cast_slice(&padded), size.width as u64),
            padded,
        })))
    }

    /// Cuts a sheet into `count` frames that lie side by side.
    ///
    /// # Errors
    /// If its width is not a multiple of `count`.
    pub fn frames(&self, count: usize) -> Result<Vec<Self>> {
        let Size { width, height } = self.size();
        ensure!(
            count > 0 && (width as usize).is_multiple_of(count),
            "a sheet {width} pixels wide cannot be cut into {count} equal frames"
        );
        let step = width / count as i32;
        let frame = |left| Self::from_fn((step, height), |at| self.pixel(at + Point::new(left, 0)));
        (0..width).step_by(step as usize).map(frame).collect()
    }

    /// The size of the picture.
    #[inline]
    pub fn size(&self) -> Size {
        self.0.stencil.size
    }

    /// The colour at `point`; transparent outside the picture.
    #[inline]
    pub fn pixel(&self, point: impl Into<Point>) -> Color {
        let (point, size) = (point.into(), self.size());
        if Rect::from(size).contains(point) { self.0.padded[index(size, point)] } else { Color::TRANSPARENT }
    }

    /// Its silhouette, with the top left of the picture at `position`.
    #[inline]
    pub fn at(&self, position: impl Into<Point>) -> Silhouette {
        Silhouette { stencil: self.0.stencil.clone(), position: position.into().clamped() }
    }
}

#[inline]
fn index(size: Size, at: Point) -> usize {
    MAX_LANES + (at.y * size.width + at.x) as usize
}

impl fmt::Debug for Sprite {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Sprite({})", self.size())
    }
}
