//! What a file's name says, and names that are free.

use std::path::{Path, PathBuf};

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The first of `name(1)`, `name(2)` and so on that no file has.
pub fn unused_name(name: impl FnMut(u64) -> PathBuf) -> PathBuf {
    (1..).map(name).find(|path| !path.exists()).expect("a folder is finite")
}
