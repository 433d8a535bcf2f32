//! What has been found out about each graphics adapter, kept in the user's configuration folder.
//!
//! `tuning.json` has the shapes that `bench --tune` chose, and `adapters.json` has what the first use
//! of an adapter showed. All of it can be found out again, so a file that cannot be used is as good
//! as none.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::engine::auto::CardSpeed;
use crate::engine::gpu::{Gates, Shape, shaders};
use crate::gpu::{AdapterFacts, Shader};
use crate::rule::Rule;
use crate::{config, garden};

/// The name and the format version of each file.
const TUNING: (&str, u32) = ("tuning.json", 1);
const RECORDS: (&str, u32) = ("adapters.json", 1);

/// The stored checks, speeds and kernel shapes of adapters. Clones share them. The default uses the user's
/// configuration folder.
#[derive(Clone)]
pub struct KnownAdapters {
    folder: Option<PathBuf>,
    /// Records that are kept in memory because the file could not be written.
    unsaved: Arc<Mutex<AdapterRecords>>,
    /// This lock is held during an adapter's trial, so that trials are not repeated and do not overlap.
    trial: Arc<Mutex<()>>,
}

#[derive(Default, Serialize, Deserialize)]
struct StoredTuning {
    shapes: BTreeMap<String, Shape>,
}

#[derive(Default, Serialize, Deserialize)]
struct AdapterRecords {
    adapters: BTreeMap<String, AdapterRecord>,
}

/// The results for one adapter with one driver.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct AdapterRecord {
    /// The fingerprint of the shaders that the other fields were measured with.
    shaders: String,
    /// Whether each set of shaders gave the CPU's results, keyed by its fingerprint.
    pub checks: BTreeMap<String, bool>,
    pub shape: Option<Shape>,
    pub life: Option<CardSpeed>,
    pub garden: Option<CardSpeed>,
}

/// A short name for the text of some shaders.
pub(super) fn fingerprint(shaders: &[Shader]) -> String {
    let hash = shaders.iter().fold(Sha256::new(), |hash, shader| hash.chain_update(&shader.text));
    hash.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

static OUR_SHADERS: LazyLock<String> = LazyLock::new(|| {
    let shape =
        Shape { depth: 1, strip_rows: 16, min_tiles: 0, workgroup: 1, gates: Gates::Binary };
    fingerprint(&[shaders::all(Rule::LIFE, shape), garden::shaders().into()].concat())
});

impl Default for KnownAdapters {
    fn default() -> Self {
        Self::in_folder(config::folder())
    }
}

impl KnownAdapters {
    /// With no folder, nothing is remembered beyond this value and its clones.
    pub fn in_folder(folder: Option<PathBuf>) -> Self {
        Self { folder, unsaved: Arc::default(), trial: Arc::default() }
    }

    /// The shape that `bench --tune` found, or else the one from the adapter's first use, or else
    /// its vendor's.
    pub fn shape(&self, facts: &AdapterFacts) -> Shape {
        let found = self.tuned_shape(facts).or_else(|| self.recall(facts).shape);
        found.filter(Shape::is_valid).unwrap_or(Shape::for_adapter(facts))
    }

    /// Whether the adapter has passed every check, if it has had any with its present driver.
    pub fn has_passed(&self, facts: &AdapterFacts) -> Option<bool> {
        self.recall(facts).checks.into_values().reduce(|all, passed| all && passed)
    }

    pub(super) fn tuned_shape(&self, facts: &AdapterFacts) -> Option<Shape> {
        self.load::<StoredTuning>(TUNING).shapes.remove(&adapter_key(facts)).filter(Shape::is_valid)
    }

    /// Stores the shape that `bench --tune` found, and returns the path of the file.
    pub(crate) fn remember_tuned(&self, facts: &AdapterFacts, shape: Shape) -> io::Result<PathBuf> {
        let mut tuning: StoredTuning = self.load(TUNING);
        tuning.shapes.insert(adapter_key(facts), shape);
        self.store(TUNING, &tuning)
    }

    pub(super) fn recall(&self, facts: &AdapterFacts) -> AdapterRecord {
        let key = driver_key(facts);
        let unsaved = lock(&self.unsaved).adapters.get(&key).cloned();
        let record = unsaved.or_else(|| self.load::<AdapterRecords>(RECORDS).adapters.remove(&key));
        record.filter(|record| record.shaders == *OUR_SHADERS).unwrap_or_default()
    }

    pub(crate) fn revise(&self, facts: &AdapterFacts, change: impl FnOnce(&mut AdapterRecord)) {
        let mut record = self.recall(facts);
        change(&mut record);
        record.shaders.clone_from(&OUR_SHADERS);
        let mut records: AdapterRecords = self.load(RECORDS);
        records.adapters.insert(driver_key(facts), record);
        let is_saved = self.store(RECORDS, &records).is_ok();
        let unsaved = &mut lock(&self.unsaved).adapters;
        unsaved.remove(&driver_key(facts));
        unsaved.extend(records.adapters.remove_entry(&driver_key(facts)).filter(|_| !is_saved));
    }

    pub(super) fn lock_trials(&self) -> MutexGuard<'_, ()> {
        lock(&self.trial)
    }

    fn load<T: Default + serde::de::DeserializeOwned>(&self, (name, version): (&str, u32)) -> T {
        let path = self.folder.as_ref().map(|folder| folder.join(name));
        path.and_then(|path| config::load(&path, version)).unwrap_or_default()
    }

    fn store<T: Serialize + serde::de::DeserializeOwned>(
        &self,
        (name, version): (&str, u32),
        contents: &T,
    ) -> io::Result<PathBuf> {
        let no_folder = || io::Error::other("this user has no configuration folder");
        let path = self.folder.as_ref().ok_or_else(no_folder)?.join(name);
        config::store(&path, version, contents).map(|()| path)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn adapter_key(facts: &AdapterFacts) -> String {
    format!("{} on {}", facts.name, facts.backend)
}

fn driver_key(facts: &AdapterFacts) -> String {
    format!("{}, {}", adapter_key(facts), facts.driver)
}
