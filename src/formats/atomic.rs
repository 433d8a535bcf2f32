//! Writes files atomically, so that each appears whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::names;

/// The error for a failed save whose file was kept under another name. It is wrapped in an [`io::Error`].
#[derive(Debug, thiserror::Error)]
#[error("{cause}; the work is kept in {}", .path.display())]
pub struct Kept {
    cause: io::Error,
    path: PathBuf,
}

impl Kept {
    pub fn is_in(error: &io::Error) -> bool {
        error.get_ref().is_some_and(|inner| inner.is::<Self>())
    }
}

/// A temporary file beside its destination. Dropping it leaves the destination as it was.
pub struct AtomicFile {
    temporary: NamedTempFile,
    destination: PathBuf,
}

impl AtomicFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        // These are links to whatever a stream has been redirected to.
        if ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
            .iter()
            .any(|name| path.starts_with(name))
        {
            return Err(io::Error::other("it is not a regular file"));
        }
        // If `path` is a symbolic link, its target is replaced and the link is kept.
        let destination = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let old = fs::metadata(&destination).ok();
        match &old {
            Some(old) if !old.is_file() => {
                return Err(io::Error::other("it is not a regular file"));
            }
            Some(old) if old.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            _ => {}
        }
        // The file gets the usual permissions, not the private ones that `tempfile` would give it. Its
        // name is not hidden, because a killed process leaves it behind.
        let temporary = tempfile::Builder::new()
            .prefix("toruslife-")
            .suffix(".part")
            .make_in(destination.parent().unwrap_or(&destination), |path| File::create_new(path))?;
        if let Some(old) = old {
            temporary.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { temporary, destination })
    }

    pub fn file(&self) -> &File {
        self.temporary.as_file()
    }

    /// Returns the temporary file's path, for an external program that writes the file itself.
    pub fn temporary_path(&self) -> &Path {
        self.temporary.path()
    }

    /// Moves the file to its destination. If that cannot be replaced, as on Windows while a video player
    /// has it open, the file is kept under another name.
    pub fn commit(self) -> io::Result<()> {
        self.file().sync_all()?;
        let Self { temporary, destination } = self;
        let Err(failure) = temporary.persist(&destination) else { return Ok(()) };
        Err(Self { temporary: failure.file, destination }.keep_aside(failure.error))
    }

    /// Keeps the file under a new name beside its destination. Returns `cause` with that name added.
    pub fn keep_aside(self, cause: io::Error) -> io::Error {
        let name = names::rescued_name(&self.destination, &names::extension(&self.destination));
        let path = match self.temporary.persist_noclobber(&name) {
            Ok(_) => Some(name),
            Err(failure) => failure.file.keep().ok().map(|(_, path)| path),
        };
        match path.filter(|path| path.exists()) {
            Some(path) => io::Error::other(Kept { cause, path }),
            None => cause,
        }
    }

    /// Saves `bytes` at `path`.
    pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
        let file = Self::create(path)?;
        io::Write::write_all(&mut file.file(), bytes)?;
        file.commit()
    }
}
