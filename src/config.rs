//! Small JSON files in the user's configuration folder. Each has a version, and none is ever lost:
//! one that cannot be read is set aside before another is written.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::formats::{AtomicFile, unused_name};

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    contents: T,
}

pub fn folder() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("toruslife"))
}

pub fn path(name: &str) -> Option<PathBuf> {
    Some(folder()?.join(name))
}

/// Reads a file. Returns `None` if it is absent, damaged or of another version.
pub fn load<T: DeserializeOwned>(path: &Path, version: u32) -> Option<T> {
    let file: Versioned<T> =
        serde_json::from_str(&encoding_rs::UTF_8.decode(&fs::read(path).ok()?).0).ok()?;
    (file.version == version).then_some(file.contents)
}

/// Renames a file that is there but cannot be loaded. Returns its new name.
pub fn set_aside<T: DeserializeOwned>(path: &Path, version: u32) -> io::Result<Option<PathBuf>> {
    if !path.exists() || load::<T>(path, version).is_some() {
        return Ok(None);
    }
    let name = unused_name(|number| path.with_extension(format!("unreadable-{number}.json")));
    fs::rename(path, &name).map(|()| Some(name))
}

pub fn store<T: Serialize + DeserializeOwned>(
    path: &Path,
    version: u32,
    contents: &T,
) -> io::Result<()> {
    set_aside::<T>(path, version)?;
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    AtomicFile::write(path, &serde_json::to_vec_pretty(&Versioned { version, contents })?)
}
