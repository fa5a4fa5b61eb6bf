//! Reading text files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::error::{Error, Result};
use super::limits;

pub(crate) fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limits::TEXT_FILE + 1).read_to_end(&mut bytes))
        .map_err(Error::file(path))?;
    decode_text(bytes, path)
}

pub(crate) fn decode_text(bytes: Vec<u8>, path: &Path) -> Result<String> {
    if bytes.len() as u64 > limits::TEXT_FILE {
        return Err(Error::content(path, format_args!("too long: the limit is {} bytes", limits::TEXT_FILE)));
    }
    String::from_utf8(bytes).map_err(|_| Error::content(path, "not UTF-8 text; save it as UTF-8"))
}
