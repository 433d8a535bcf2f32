//! Reads file extensions, finds unused file names, and saves work elsewhere when a save fails.

use std::path::{Path, PathBuf};

/// Returns the extension of `path` in lower case, or an empty string if it has none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Returns the first of `name(1)`, `name(2)` and so on that no file has.
pub fn unused_name(name: impl FnMut(u64) -> PathBuf) -> PathBuf {
    (1..).map(name).find(|path| !path.exists()).expect("a folder is finite")
}

/// Returns the first free name like `ash.rescued-1.mc`, for work that was meant for `ash.rle`.
pub fn rescued_name(wanted: &Path, extension: &str) -> PathBuf {
    unused_name(|number| wanted.with_extension(format!("rescued-{number}.{extension}")))
}

/// Saves work that cannot go to the `wanted` path under a new name. It tries the same folder, then the
/// current folder, then the temporary folder. Returns the new path, or the first failure.
pub fn rescue<E>(
    wanted: Option<&Path>,
    extension: &str,
    mut save: impl FnMut(&Path) -> Result<(), E>,
) -> Result<PathBuf, E> {
    let mut save_in = |folder: &Path| {
        let path = match wanted.and_then(Path::file_name) {
            Some(name) => rescued_name(&folder.join(name), extension),
            None => unused_name(|it| folder.join(format!("toruslife-rescued-{it}.{extension}"))),
        };
        save(&path).map(|()| path)
    };
    let (current, beside) = (Path::new(""), wanted.and_then(Path::parent));
    let mut outcome = save_in(beside.unwrap_or(current));
    if beside.is_some_and(|beside| beside != current) {
        outcome = outcome.or_else(|cause| save_in(current).or(Err(cause)));
    }
    outcome.or_else(|cause| save_in(&std::env::temp_dir()).or(Err(cause)))
}
