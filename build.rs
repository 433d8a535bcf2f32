//! Lists the files of `patterns/`, so that `src/library.rs` can embed them.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=patterns");
    let mut paths = fs::read_dir("patterns")?
        .map(|entry| std::path::absolute(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "rle"));
    paths.sort();
    let texts: Vec<_> = paths.iter().map(|path| format!("include_str!({path:?})")).collect();
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(folder.join("patterns.rs"), format!("&[{}]", texts.join(",\n")))
}
