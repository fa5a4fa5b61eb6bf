//! From picture files to a canvas, and back.

use std::io::BufWriter;
use std::path::Path;

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, RgbaImage};

use super::Canvas;
use super::storage::Storage;
use crate::base::draft::Draft;
use crate::base::picture::Picture;
use crate::base::{Error, Result, Size, limits};

impl Canvas<'static> {
    /// Reads a PNG, GIF, BMP, JPEG, WebP or PGM file. Samples are taken as stored, without gamma conversion.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_image(Picture::open(path.as_ref())?.image)
    }

    /// Reads such a file from memory, as `include_bytes!` gives it.
    pub fn from_bytes(file: &[u8]) -> Result<Self> {
        Self::from_image(Picture::from_bytes(file)?.image)
    }

    /// Takes over a picture.
    pub fn from_image(image: RgbaImage) -> Result<Self> {
        let size = image.dimensions().into();
        limits::check_size(size)?;
        let mut bytes = image.into_raw();
        bytes.truncate(size.area() as usize * 4);
        Ok(Self::over(Storage::shared_from(size, bytes)))
    }
}

impl Canvas<'_> {
    /// A copy as an `image` picture.
    pub fn to_image(&self) -> RgbaImage {
        let Size { width, height } = self.size();
        RgbaImage::from_raw(width as u32, height as u32, self.bytes().into_owned()).expect("four bytes a pixel")
    }

    /// Writes a PNG file, whole or not at all.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write_png(Draft::create(path.as_ref())?)?.finish()
    }

    pub(crate) fn write_png(&self, mut draft: Draft) -> Result<Draft> {
        let (path, Size { width, height }) = (draft.path().to_owned(), self.size());
        let mut writer = BufWriter::new(&mut draft);
        PngEncoder::new(&mut writer)
            .write_image(&self.bytes(), width as u32, height as u32, ExtendedColorType::Rgba8)
            .map_err(|cause| Error::content(&path, cause))?;
        writer.into_inner().map_err(|failure| Error::file(&path)(failure.into_error()))?;
        Ok(draft)
    }
}
