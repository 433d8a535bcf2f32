//! Remembers the fastest kernel shape for each adapter, in the user's configuration folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::engine::gpu::Shape;
use crate::formats::AtomicFile;
use crate::gpu::AdapterFacts;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Tuning {
    version: u32,
    shapes: BTreeMap<String, Shape>,
}

fn path() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("toruslife").join("tuning.json"))
}

fn key(facts: &AdapterFacts) -> String {
    format!("{} on {}", facts.name, facts.backend)
}

fn load(path: &Path) -> Option<Tuning> {
    serde_json::from_slice(&fs::read(path).ok()?)
        .ok()
        .filter(|tuning: &Tuning| tuning.version == VERSION)
}

/// A shape changes only speed, so a file that cannot be used is as good as none.
pub fn recall(facts: &AdapterFacts) -> Option<Shape> {
    load(&path()?)?.shapes.remove(&key(facts)).filter(Shape::is_valid)
}

/// Returns where the shape was written. A file there that cannot be read is set aside.
pub fn remember(facts: &AdapterFacts, shape: Shape) -> io::Result<PathBuf> {
    let path = path().ok_or_else(|| io::Error::other("this user has no configuration folder"))?;
    let known = load(&path);
    if known.is_none() && path.exists() {
        fs::rename(&path, path.with_extension("json.unreadable"))?;
    }
    let mut tuning = known.unwrap_or(Tuning { version: VERSION, shapes: BTreeMap::new() });
    tuning.shapes.insert(key(facts), shape);
    fs::create_dir_all(path.parent().unwrap_or(&path))?;
    AtomicFile::write(&path, &serde_json::to_vec_pretty(&tuning)?)?;
    Ok(path)
}
