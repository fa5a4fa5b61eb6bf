//! What saved files have in common: a line that names the format, and one gzip stream, whose checksum finds any damage.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;

use super::error::{Error, Result, ensure};

pub(crate) struct Envelope {
    /// What is saved, as messages call it.
    pub kind: &'static str,
    pub format: u32,
}

impl Envelope {
    pub fn write(
        &self,
        mut file: impl Write,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        writeln!(file, "pixelprobe {} {}", self.kind, self.format)?;
        let mut stream = BufWriter::new(GzEncoder::new(file, Compression::fast()));
        contents(&mut stream)?;
        stream.into_inner()?.finish()?.flush()
    }

    pub fn read<T>(&self, mut file: impl BufRead, contents: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
        let (Self { kind, format: ours }, mut line) = (self, Vec::new());
        file.by_ref().take(40).read_until(b'\n', &mut line)?;
        let number =
            |line: &str| line.strip_prefix(&format!("pixelprobe {kind} "))?.strip_suffix('\n')?.parse::<u32>().ok();
        let format =
            str::from_utf8(&line).ok().and_then(number).ok_or_else(|| Error::Invalid(format!("not a saved {kind}")))?;
        ensure!(format == *ours, "this {kind} was saved in format {format}, and this version reads format {ours}");
        contents(&mut BufReader::new(GzDecoder::new(file)))
            .map_err(|cause| Error::Invalid(format!("the saved {kind} is damaged: {cause}")))
    }
}
