//! Writing files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::error::{Error, Result};

/// As many symbolic links as Linux follows.
const MOST_LINKS: usize = 40;

/// A file that takes its name only when it is finished. Making one early proves that the place is writable.
pub(crate) struct Draft {
    path: PathBuf,
    /// Until then it has no name at all, so a process that is killed leaves nothing behind.
    file: File,
    /// Where it will go, with links followed. A device, a pipe or an open descriptor has none, and is written at once.
    target: Option<PathBuf>,
}

impl Draft {
    pub fn create(path: &Path) -> Result<Self> {
        let (file, target) = open(path).map_err(Error::file(path))?;
        Ok(Self { path: path.into(), file, target })
    }

    /// As [`Self::create`], unless that would replace one of `others`.
    pub fn create_apart(path: &Path, others: &[PathBuf]) -> Result<Self> {
        let draft = Self::create(path)?;
        if !draft.is_stream() && others.iter().any(|other| follow_links(other).ok().flatten() == draft.target) {
            let cause = "this run already reads or writes that file, so it will not be overwritten";
            return Err(Error::content(path, cause));
        }
        Ok(draft)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_stream(&self) -> bool {
        self.target.is_none()
    }

    pub fn with_bytes(mut self, bytes: impl AsRef<[u8]>) -> Result<Self> {
        self.write_all(bytes.as_ref()).map_err(Error::file(&self.path))?;
        Ok(self)
    }

    /// Puts the file in place. One that it replaces passes on its permissions.
    pub fn finish(mut self) -> Result<()> {
        let Some(target) = &self.target else { return Ok(()) };
        let mut replace = || {
            let named = named_copy(&mut self.file, target)?;
            if let Ok(old) = fs::metadata(target) {
                #[cfg(unix)]
                unix::copy_owner(&old, named.as_file());
                named.as_file().set_permissions(old.permissions())?;
            }
            named.persist(target).map(drop).map_err(|failure| failure.error)
        };
        replace().map_err(Error::file(&self.path))
    }

    /// Puts the file in place unless one has its name.
    pub fn finish_new(self) -> Result<()> {
        let path = self.path.clone();
        self.finish_as_first_free([path]).map(drop)
    }

    /// Puts the file beside its place as `NAME.partial.EXT`, with a number if that is taken, and returns its path.
    pub fn finish_partial(self) -> Result<PathBuf> {
        let path = self.path.clone();
        self.finish_as_first_free((1_u32..).map(|number| {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(if number == 1 { ".partial".into() } else { format!(".partial-{number}") });
            if let Some(extension) = path.extension() {
                name.extend([".".as_ref(), extension]);
            }
            path.with_file_name(name)
        }))
    }

    fn finish_as_first_free(mut self, paths: impl IntoIterator<Item = PathBuf>) -> Result<PathBuf> {
        let free = paths.into_iter().find(|path| path.symlink_metadata().is_err());
        let path = free.ok_or_else(|| Error::file(&self.path)(io::ErrorKind::AlreadyExists.into()))?;
        let named = named_copy(&mut self.file, &path).map_err(Error::file(&path))?;
        named.persist_noclobber(&path).map_err(|failure| Error::file(&path)(failure.error))?;
        Ok(path)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

fn open(path: &Path) -> io::Result<(File, Option<PathBuf>)> {
    let existing = fs::metadata(path).ok();
    #[cfg(unix)]
    if let Some(stream) = existing.as_ref().and_then(unix::standard_stream) {
        return Ok((stream, None));
    }
    // Opening changes nothing, and refuses a file that is write-protected, as renaming over it would not.
    let opened = existing.as_ref().map(|_| File::options().append(true).open(path)).transpose()?;
    let target = if existing.is_none_or(|existing| existing.is_file()) { follow_links(path)? } else { None };
    match target {
        Some(target) => Ok((tempfile::tempfile_in(folder_of(&target)?)?, Some(target))),
        None => Ok((opened.ok_or(io::ErrorKind::NotFound)?, None)),
    }
}

fn folder_of(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(std::path::absolute(path)?.parent().ok_or(io::ErrorKind::IsADirectory)?)
}

/// The file that a path leads to, whether or not it exists. A path that leads through an open descriptor has none.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let folder = folder_of(&path)?;
        if folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev")) {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(next) => path = folder.join(next),
            Err(_) if path.exists() => return fs::canonicalize(path).map(Some),
            Err(_) => return Ok(Some(folder.join(path.file_name().ok_or(io::ErrorKind::IsADirectory)?))),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// A copy of `file` under a temporary name beside `path`, from where one rename puts it in place.
fn named_copy(file: &mut File, path: &Path) -> io::Result<NamedTempFile> {
    // Unlike `tempfile`'s own, this file gets the permissions of any other that the user makes.
    let create = |name: &Path| File::options().write(true).create_new(true).open(name);
    let mut named = tempfile::Builder::new().prefix(".pixelprobe").make_in(folder_of(path)?, create)?;
    file.rewind()?;
    io::copy(file, named.as_file_mut())?;
    Ok(named)
}

#[cfg(unix)]
mod unix {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::fd::AsFd;
    use std::os::unix::fs::{MetadataExt, fchown};

    /// Stdout or stderr, if that is this file. Sharing its offset keeps the two writers from overwriting each other.
    pub fn standard_stream(file: &Metadata) -> Option<File> {
        let streams = [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
        let is_same =
            |stream: &File| stream.metadata().is_ok_and(|it| (it.dev(), it.ino()) == (file.dev(), file.ino()));
        streams.into_iter().flatten().map(File::from).find(is_same)
    }

    /// Only root may give a file away, so the owner and the group are each kept if they can be.
    pub fn copy_owner(old: &Metadata, new: &File) {
        fchown(new, None, Some(old.gid())).ok();
        fchown(new, Some(old.uid()), None).ok();
    }
}
