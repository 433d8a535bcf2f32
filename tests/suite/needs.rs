//! What some tests need and a machine may lack. Such a test says that it was skipped, and why; with
//! `TORUSLIFE_REQUIRE_ALL` set, as `scripts/test` does, it fails instead.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use toruslife::gpu::{Gpu, GpuError};

fn skip<T>(reason: &str) -> Option<T> {
    assert!(std::env::var_os("TORUSLIFE_REQUIRE_ALL").is_none(), "this test cannot run: {reason}");
    say_skipped(reason)
}

fn say_skipped<T>(reason: &str) -> Option<T> {
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    // The test harness captures `eprintln!`, but not this.
    std::io::stderr().write_all(format!("SKIPPED {test}: {reason}\n").as_bytes()).unwrap();
    None
}

/// A folder of other people's pattern files. They are not ours to ship, so it is never required.
pub fn collection(name: &str) -> Option<PathBuf> {
    let folder =
        std::env::var_os("TORUSLIFE_COLLECTIONS").map(|folder| Path::new(&folder).join(name));
    folder.or_else(|| say_skipped("TORUSLIFE_COLLECTIONS names no folder of pattern collections"))
}

pub fn gpu() -> Option<&'static Gpu> {
    static GPU: LazyLock<Result<Gpu, GpuError>> = LazyLock::new(|| Gpu::open(None));
    GPU.as_ref().map_or_else(|error| skip(&error.to_string()), Some)
}

pub fn program(name: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let found =
        std::env::split_paths(&folders).map(|folder| folder.join(name)).find(|p| p.is_file());
    found.or_else(|| skip(&format!("{name} is not installed")))
}

/// A file or folder of Debian's `golly` package.
pub fn golly_file(path: &str) -> Option<PathBuf> {
    let path = Path::new("/usr/share/golly").join(path);
    if path.exists() { Some(path) } else { skip(&format!("{} is not installed", path.display())) }
}
