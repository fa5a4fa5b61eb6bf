//! Where a canvas's pixels live.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use rayon::iter::Either;

use crate::base::{Error, Point, Rect, Result, Size};
use crate::color::Color;
use crate::shape::TILE_ROWS;

/// One cache line of pixels. Whole-vector stores are twice as fast when they do not straddle two.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct CacheLine([Color; 16]);

pub(super) struct Storage<'a> {
    pub size: Size,
    memory: Memory<'a>,
}

enum Memory<'a> {
    Owned(Vec<CacheLine>),
    Borrowed(&'a mut [Color]),
    /// Bands that copies share until one of them is drawn on. A world's scenery is kept like this,
    /// so a checkpoint costs only the bands that change afterwards, and blank bands cost nothing.
    Shared {
        bands: Vec<Arc<[CacheLine]>>,
        /// The band that they all began as, if that was transparent.
        blank: Option<Arc<[CacheLine]>>,
    },
}

/// A band that is copied, if it is shared, only once someone writes to it.
pub(super) enum BandMut<'a> {
    Plain(&'a mut [Color]),
    Shared(&'a mut Arc<[CacheLine]>, usize),
}

impl<'a> BandMut<'a> {
    #[inline]
    pub fn pixels(self) -> &'a mut [Color] {
        match self {
            Self::Plain(pixels) => pixels,
            Self::Shared(band, length) => &mut cast_slice_mut(Arc::make_mut(band))[..length],
        }
    }
}

fn lines_for(pixels: usize) -> usize {
    pixels.div_ceil(16)
}

fn shared_band(pixels: &[Color]) -> Arc<[CacheLine]> {
    let mut band: Arc<[CacheLine]> = std::iter::repeat_n(CacheLine::zeroed(), lines_for(pixels.len())).collect();
    cast_slice_mut(Arc::make_mut(&mut band))[..pixels.len()].copy_from_slice(pixels);
    band
}

fn band_length(size: Size) -> usize {
    size.width as usize * TILE_ROWS.min(size.height) as usize
}

impl<'a> Storage<'a> {
    pub fn owned(size: Size) -> Result<Self> {
        let lines = bytemuck::allocation::try_zeroed_vec(lines_for(size.area() as usize))
            .map_err(|()| Error::Invalid(format!("not enough memory for {size} pixels")))?;
        Ok(Self { size, memory: Memory::Owned(lines) })
    }

    pub fn borrowed(size: Size, pixels: &'a mut [Color]) -> Self {
        Self { size, memory: Memory::Borrowed(pixels) }
    }

    pub fn shared_blank(size: Size, color: Color) -> Self {
        let band = shared_band(&vec![color; band_length(size)]);
        let bands = vec![band.clone(); (size.height as usize).div_ceil(TILE_ROWS as usize)];
        Self { size, memory: Memory::Shared { bands, blank: (color.a == 0).then_some(band) } }
    }

    /// Gives `bytes` back to the system as it goes, so that a huge level is never in memory twice.
    pub fn shared_from(size: Size, mut bytes: Vec<u8>) -> Self {
        let mut bands = Vec::new();
        for start in (0..bytes.len()).step_by(band_length(size) * 4).rev() {
            bands.push(shared_band(cast_slice(&bytes[start..])));
            bytes.truncate(start);
            if bytes.capacity() - start > 8 << 20 {
                bytes.shrink_to_fit();
            }
        }
        bands.reverse();
        Self { size, memory: Memory::Shared { bands, blank: None } }
    }

    pub fn to_shared(&self) -> Storage<'static> {
        let (bands, blank) = match &self.memory {
            Memory::Shared { bands, blank } => (bands.clone(), blank.clone()),
            _ => ((0..self.band_count()).map(|index| shared_band(self.band(index))).collect(), None),
        };
        Storage { size: self.size, memory: Memory::Shared { bands, blank } }
    }

    /// An area in bounds, less the bands that are known never to have been drawn on.
    pub fn drawn_parts(&self, area: Rect) -> impl Iterator<Item = Rect> {
        let is_drawn = |top: &i32| match &self.memory {
            Memory::Shared { bands, blank: Some(blank) } => !Arc::ptr_eq(&bands[(top / TILE_ROWS) as usize], blank),
            _ => true,
        };
        let rows = if area.is_empty() { 0..0 } else { area.top & -TILE_ROWS..area.bottom };
        let mut tops = rows.step_by(TILE_ROWS as usize);
        std::iter::from_fn(move || {
            let top = tops.find(is_drawn)?.max(area.top);
            Some(Rect { top, bottom: tops.find(|top| !is_drawn(top)).unwrap_or(area.bottom), ..area })
        })
    }

    pub fn band_count(&self) -> usize {
        (self.size.height as usize).div_ceil(TILE_ROWS as usize)
    }

    /// Where a band lies among all the pixels.
    #[inline]
    fn extent(size: Size, index: usize) -> Range<usize> {
        let row = |band: usize| (band * TILE_ROWS as usize).min(size.height as usize) * size.width as usize;
        row(index)..row(index + 1)
    }

    #[inline(always)]
    pub fn band(&self, index: usize) -> &[Color] {
        let extent = Self::extent(self.size, index);
        match &self.memory {
            Memory::Owned(lines) => &cast_slice(lines)[extent],
            Memory::Borrowed(pixels) => &pixels[extent],
            Memory::Shared { bands, .. } => &cast_slice(&bands[index])[..extent.len()],
        }
    }

    /// The pixels from row `top` on, as far as they lie together, and the row after their last.
    #[inline(always)]
    pub fn rows_from(&self, top: i32) -> (&[Color], i32) {
        let (pixels, first, bottom) = match &self.memory {
            Memory::Owned(lines) => (cast_slice(lines), 0, self.size.height),
            Memory::Borrowed(pixels) => (&**pixels, 0, self.size.height),
            Memory::Shared { bands, .. } => {
                let first = top & -TILE_ROWS;
                (cast_slice(&bands[top as usize / TILE_ROWS as usize]), first, self.size.height.min(first + TILE_ROWS))
            }
        };
        (&pixels[(top - first) as usize * self.size.width as usize..], bottom)
    }

    /// A pixel that is in bounds.
    #[inline(always)]
    pub fn pixel(&self, at: Point) -> Color {
        let (x, y, width) = (at.x as u32 as usize, at.y as u32 as usize, self.size.width as u32 as usize);
        match &self.memory {
            Memory::Owned(lines) => cast_slice(lines)[y * width + x],
            Memory::Borrowed(pixels) => pixels[y * width + x],
            Memory::Shared { bands, .. } => {
                cast_slice(&bands[y / TILE_ROWS as usize])[y % TILE_ROWS as usize * width + x]
            }
        }
    }

    #[inline]
    pub fn bands_mut(
        &mut self,
        indices: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = BandMut<'_>> + ExactSizeIterator + Send {
        let size = self.size;
        let extent = Self::extent(size, indices.start).start..Self::extent(size, indices.end).start;
        match &mut self.memory {
            Memory::Owned(lines) => Either::Left(plain_bands(&mut cast_slice_mut(lines)[extent], size)),
            Memory::Borrowed(pixels) => Either::Left(plain_bands(&mut pixels[extent], size)),
            Memory::Shared { bands, .. } => Either::Right(
                (bands[indices.clone()].iter_mut().zip(indices))
                    .map(move |(band, index)| BandMut::Shared(band, Self::extent(size, index).len())),
            ),
        }
    }

    pub fn pixels(&self) -> Cow<'_, [Color]> {
        match &self.memory {
            Memory::Owned(lines) => Cow::Borrowed(&cast_slice(lines)[..self.size.area() as usize]),
            Memory::Borrowed(pixels) => Cow::Borrowed(pixels),
            Memory::Shared { .. } => {
                (0..self.band_count()).map(|index| self.band(index)).collect::<Vec<_>>().concat().into()
            }
        }
    }
}

fn plain_bands(pixels: &mut [Color], size: Size) -> impl DoubleEndedIterator<Item = BandMut<'_>> + ExactSizeIterator {
    pixels.chunks_mut(band_length(size)).map(BandMut::Plain)
}

impl Clone for Storage<'_> {
    fn clone(&self) -> Self {
        match &self.memory {
            Memory::Owned(lines) => Self { size: self.size, memory: Memory::Owned(lines.clone()) },
            _ => self.to_shared(),
        }
    }
}
