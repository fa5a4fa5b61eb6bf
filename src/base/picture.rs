//! Decoding picture files.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits, RgbImage, RgbaImage};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::error::{Error, Result};
use super::geometry::Size;
use super::limits;

/// A decoded picture file.
pub(crate) struct Picture {
    pub image: RgbaImage,
    /// Whether its format scatters noise over the colours that were painted.
    pub lossy: bool,
}

impl Picture {
    pub fn open(path: &Path) -> Result<Self> {
        Self::decode(BufReader::new(File::open(path).map_err(Error::file(path))?), path)
    }

    pub fn from_bytes(file: &[u8]) -> Result<Self> {
        Self::decode(std::io::Cursor::new(file), Path::new("the picture in memory"))
    }

    /// Decodes by content, whatever the name says, and turns the picture as its EXIF data asks.
    pub fn decode(mut source: impl BufRead + Seek, path: &Path) -> Result<Self> {
        let format = image::guess_format(source.fill_buf().map_err(Error::file(path))?)
            .map_err(|_| Error::content(path, "not a PNG, GIF, BMP, JPEG, WebP or PGM picture"))?;
        let mut decode = || {
            let lossy = format == ImageFormat::Jpeg || format == ImageFormat::WebP && is_lossy_webp(&mut source)?;
            let (mut image, orientation) =
                if format == ImageFormat::Jpeg { decode_jpeg(&mut source) } else { decode_other(&mut source, format) }?;
            // Viewers show a picture whose EXIF data is broken as it is stored.
            image.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
            Ok(Self { image: image.into_rgba8(), lossy })
        };
        decode().map_err(|cause: Error| Error::content(path, cause))
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("cannot read the picture: {cause}"))
}

fn check_room(size: Size, bytes: u64) -> Result<()> {
    limits::check_size(size).and_then(|()| limits::check_memory(size, bytes))
}

fn is_lossy_webp(source: &mut (impl BufRead + Seek)) -> Result<bool> {
    let lossy = image_webp::WebPDecoder::new(&mut *source).map_err(unreadable)?.is_lossy();
    source.rewind().map_err(unreadable)?;
    Ok(lossy)
}

fn decode_other(source: impl BufRead + Seek, format: ImageFormat) -> Result<(DynamicImage, Option<Orientation>)> {
    let mut reader = ImageReader::with_format(source, format);
    let mut allowance = Limits::no_limits();
    allowance.max_alloc = Some(limits::PIXELS as u64 * 8);
    reader.limits(allowance);
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    check_room(decoder.dimensions().into(), decoder.total_bytes())?;
    let orientation = decoder.orientation().ok();
    Ok((DynamicImage::from_decoder(decoder).map_err(unreadable)?, orientation))
}

/// Through `image`, a JPEG that is cut short is padded with grey, which would be a level with made-up walls.
/// Its decoder says so in incremental mode, and is as lenient about everything else.
fn decode_jpeg(mut source: impl BufRead) -> Result<(DynamicImage, Option<Orientation>)> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes).map_err(unreadable)?;
    let options = DecoderOptions::default().set_strict_mode(false).set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(&bytes), options);
    decoder.set_incremental_mode(true);
    let fault = |cause: zune_jpeg::errors::DecodeErrors| {
        if cause.is_recoverable_eof() { unreadable("the file is cut short") } else { unreadable(cause) }
    };
    decoder.decode_headers().map_err(fault)?;
    let (width, height) = decoder.dimensions().map_or((0, 0), |(width, height)| (width as u32, height as u32));
    check_room((width, height).into(), 0)?;
    let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    let image = RgbImage::from_raw(width, height, decoder.decode().map_err(fault)?);
    Ok((image.ok_or_else(|| unreadable("its pixels do not fill its size"))?.into(), orientation))
}
