//! Reading whole files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::error::{Error, Result};
use super::limits;

pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(limit.saturating_add(1)).read_to_end(&mut bytes));
    if read.map_err(Error::file(path))? as u64 > limit {
        return Err(Error::content(path, format_args!("too long: the limit is {limit} bytes")));
    }
    Ok(bytes)
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    decode_text(read_bytes(path, limits::TEXT_FILE)?, path)
}

pub(crate) fn decode_text(bytes: Vec<u8>, path: &Path) -> Result<String> {
    if bytes.len() as u64 > limits::TEXT_FILE {
        return Err(Error::content(path, format_args!("too long: the limit is {} bytes", limits::TEXT_FILE)));
    }
    String::from_utf8(bytes).map_err(|_| Error::content(path, "not UTF-8 text; save it as UTF-8"))
}
