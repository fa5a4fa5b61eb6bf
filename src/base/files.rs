//! Reading pictures and text, and writing files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits, RgbaImage};
use tempfile::NamedTempFile;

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

    /// Decodes by content, whatever the name says, and turns the picture as its EXIF data asks.
    pub fn decode(mut source: impl BufRead + Seek, path: &Path) -> Result<Self> {
        let fault = |cause| Error::content(path, format_args!("cannot read the picture: {cause}"));
        let head = source.fill_buf().map_err(Error::file(path))?;
        let format = image::guess_format(head)
            .map_err(|_| Error::content(path, "not a PNG, GIF, BMP, JPEG, WebP or PGM picture"))?;
        // A lossy WebP keeps its pixels in a chunk named "VP8 ", a lossless one in "VP8L".
        let lossy = format == ImageFormat::Jpeg
            || format == ImageFormat::WebP && head.windows(4).any(|name| name == b"VP8 " || name == b"ALPH");
        if format == ImageFormat::Jpeg {
            check_jpeg_is_whole(&mut source, path)?;
        }

        let mut reader = ImageReader::with_format(source, format);
        let mut allowance = Limits::no_limits();
        allowance.max_alloc = Some(limits::PIXELS as u64 * 8);
        reader.limits(allowance);
        let mut decoder = reader.into_decoder().map_err(fault)?;
        let size = Size::from(decoder.dimensions());
        limits::check_size(size).map_err(|cause| Error::content(path, cause))?;
        limits::check_memory(size, decoder.total_bytes()).map_err(|cause| Error::content(path, cause))?;
        let orientation = decoder.orientation().map_err(fault)?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(fault)?;
        image.apply_orientation(orientation);
        Ok(Self { image: image.into_rgba8(), lossy })
    }
}

/// The JPEG decoder pads a file that is cut short with grey, which would be a level with made-up walls.
fn check_jpeg_is_whole(source: &mut (impl Read + Seek), path: &Path) -> Result<()> {
    const START_OF_SCAN: [u8; 2] = [0xFF, 0xDA];
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes).and_then(|_| source.rewind()).map_err(Error::file(path))?;
    // Whole segments are skipped up to the scan, since they may hold a thumbnail with its own end.
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let [0xFF, _, high, low, ..] = *rest
        && !rest.starts_with(&START_OF_SCAN)
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    let whole = rest.windows(2).any(|marker| marker == END_OF_IMAGE);
    whole.then_some(()).ok_or_else(|| Error::content(path, "cannot read the picture: the file is cut short"))
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limits::TEXT_FILE + 1).read_to_end(&mut bytes))
        .map_err(Error::file(path))?;
    if bytes.len() as u64 > limits::TEXT_FILE {
        return Err(Error::content(path, format_args!("too long: the limit is {} bytes", limits::TEXT_FILE)));
    }
    String::from_utf8(bytes).map_err(|_| Error::content(path, "not UTF-8 text; save it as UTF-8"))
}

/// A file that is written under a temporary name and takes its own only when finished.
/// Making one early proves that the place is writable.
pub(crate) struct Draft {
    path: PathBuf,
    file: Destination,
}

enum Destination {
    Temporary {
        file: NamedTempFile,
        target: PathBuf,
    },
    /// A device or a pipe, which renaming would replace.
    Stream(File),
}

impl Draft {
    pub fn create(path: &Path) -> Result<Self> {
        let file = Self::destination(path).map_err(Error::file(path))?;
        Ok(Self { path: path.into(), file })
    }

    /// As [`Self::create`], unless that would replace one of `others`.
    pub fn create_apart(path: &Path, others: &[PathBuf]) -> Result<Self> {
        let resolved = |path: &Path| {
            let in_folder =
                || Some(fs::canonicalize(std::path::absolute(path).ok()?.parent()?).ok()?.join(path.file_name()?));
            fs::canonicalize(path).ok().or_else(in_folder)
        };
        let draft = Self::create(path)?;
        if matches!(draft.file, Destination::Temporary { .. })
            && others.iter().any(|other| resolved(other) == resolved(path))
        {
            return Err(Error::content(
                path,
                "this run already reads or writes that file, so it will not be overwritten",
            ));
        }
        Ok(draft)
    }

    fn destination(path: &Path) -> io::Result<Destination> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return File::options().write(true).open(path).map(Destination::Stream);
        }
        let target = if existing.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
        let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
        fs::metadata(folder)?;
        let create = |name: &Path| File::options().write(true).create_new(true).open(name);
        let file = tempfile::Builder::new().prefix(".pixelprobe").make_in(folder, create)?;
        Ok(Destination::Temporary { file, target })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts the file in place, over any that has its name.
    pub fn finish(self) -> Result<()> {
        let Destination::Temporary { file, target } = self.file else { return Ok(()) };
        file.persist(target).map(drop).map_err(|failure| Error::file(&self.path)(failure.error))
    }

    /// Puts the file in place unless one has its name.
    pub fn finish_new(self) -> Result<()> {
        let Destination::Temporary { file, target } = self.file else {
            return Err(Error::file(&self.path)(io::ErrorKind::AlreadyExists.into()));
        };
        file.persist_noclobber(target).map(drop).map_err(|failure| Error::file(&self.path)(failure.error))
    }

    pub fn with_text(mut self, text: &str) -> Result<Self> {
        self.write_all(text.as_bytes()).map_err(Error::file(&self.path))?;
        Ok(self)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.file {
            Destination::Temporary { file, .. } => file.as_file_mut().write(bytes),
            Destination::Stream(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
