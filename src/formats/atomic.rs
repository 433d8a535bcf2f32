//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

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
        // A link stays a link: what it points to is replaced.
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
        // Made like any other new file, where `tempfile` would keep it private. A kill leaves it
        // behind, so it is not hidden either.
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

    /// For a program that writes the file itself.
    pub fn temporary_path(&self) -> &Path {
        self.temporary.path()
    }

    pub fn commit(self) -> io::Result<()> {
        self.file().sync_all()?;
        self.temporary.persist(&self.destination).map(drop).map_err(|failure| failure.error)
    }

    /// Saves `bytes` at `path`.
    pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
        let file = Self::create(path)?;
        io::Write::write_all(&mut file.file(), bytes)?;
        file.commit()
    }
}
