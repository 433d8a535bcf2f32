//! The soup search: runs Catagolue's numbered soups, and adds up what they leave.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};

use super::culture::Culture;
use super::identify::Fate;
use super::tally::{Count, Tally};
use super::watch::{Progress, Run};
use super::{Naturalist, Result};
use crate::engine::Engine;
use crate::engine::cpu::{CpuEngine, CpuOptions, Workers};
use crate::soup;
use crate::topology::Topology;

/// The soups that a thread takes at a time.
const BATCH: u64 = 16;
/// The generations after which a soup is handed to an engine, which can tell steady growth.
const IN_A_DISH: u64 = 48_000;
/// What a soup that neither settles nor grows steadily is counted as.
const UNSETTLED: &str = "zz_UNSETTLED";

/// The outcome of a search, or of several put together. As JSON it is a file that can be merged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Haul {
    /// The version of the file's layout.
    pub version: u32,
    pub rule: String,
    pub seed: String,
    /// The most that each soup was given.
    pub generations: u64,
    /// The numbers of the soups that were run, in order.
    pub ranges: Vec<Range<u64>>,
    /// The commonest first, with the numbers of soups that leave them.
    pub objects: Vec<Count<u64>>,
}

#[derive(Debug, thiserror::Error)]
pub enum HaulError {
    #[error("it is not the result of a soup search")]
    Unreadable(#[from] serde_json::Error),
    #[error("it is a version {0} result, and this toruslife reads version {VERSION}; upgrade it", VERSION = Haul::VERSION)]
    Version(u32),
    #[error("it is of {theirs}, and the others are of {ours}")]
    Mismatch { ours: String, theirs: String },
    #[error("soup {0} has been counted already")]
    Overlap(u64),
}

impl Haul {
    const VERSION: u32 = 1;

    pub fn read(bytes: &[u8]) -> Result<Self, HaulError> {
        #[derive(Deserialize)]
        struct Stamp {
            version: u32,
        }
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        match serde_json::from_str::<Stamp>(&text)?.version {
            Self::VERSION => Ok(serde_json::from_str(&text)?),
            version => Err(HaulError::Version(version)),
        }
    }

    pub fn soups(&self) -> u64 {
        self.ranges
            .iter()
            .fold(0, |sum, range| sum.saturating_add(range.end.saturating_sub(range.start)))
    }

    /// The number of objects.
    pub fn total(&self) -> u64 {
        self.objects.iter().fold(0, |sum, kind| sum.saturating_add(kind.count))
    }

    /// The same search, before any soup.
    pub fn emptied(&self) -> Self {
        Self { ranges: Vec::new(), objects: Vec::new(), ..self.clone() }
    }

    /// Both together, if they are of other soups of the same search.
    pub fn merge(self, other: Self) -> Result<Self, HaulError> {
        let [ours, theirs] = [&self, &other].map(|haul| {
            format!("seed {:?} under {} for {} generations", haul.seed, haul.rule, haul.generations)
        });
        if ours != theirs {
            return Err(HaulError::Mismatch { ours, theirs });
        }
        let mut all = [self.ranges, other.ranges].concat();
        all.sort_by_key(|range| range.start);
        let mut ranges: Vec<Range<u64>> = Vec::new();
        for range in all.into_iter().filter(|range| !range.is_empty()) {
            match ranges.last_mut() {
                Some(last) if range.start < last.end => {
                    return Err(HaulError::Overlap(range.start));
                }
                Some(last) if range.start == last.end => last.end = range.end,
                _ => ranges.push(range),
            }
        }
        let objects = Count::merged(self.objects.into_iter().chain(other.objects));
        Ok(Self { ranges, objects, ..self })
    }
}

impl Naturalist {
    /// Runs the soups of `seed` with these `numbers`, each for at most about `limit` generations.
    /// `progress` is told how many have been begun; if it stops the search, those are finished.
    pub fn search(
        &self,
        seed: &str,
        numbers: Range<u64>,
        limit: u64,
        progress: Progress,
    ) -> Result<Haul> {
        self.check_rule()?;
        let next = AtomicU64::new(numbers.start);
        let claim = || {
            let advance = |first: u64| {
                (first < numbers.end).then(|| first.saturating_add(BATCH).min(numbers.end))
            };
            let first = next.try_update(Ordering::Relaxed, Ordering::Relaxed, advance).ok()?;
            Some(first..advance(first)?)
        };
        let work = || -> Result<Vec<Count<u64>>> {
            let mut culture = Culture::new(self.rule, self.workers.level);
            let (mut tally, mut others) = (Tally(Vec::new()), Vec::new());
            while progress(next.load(Ordering::Relaxed) - numbers.start)
                && let Some(batch) = claim()
            {
                for number in batch {
                    match culture.ash(soup::numbered(seed, number), limit.min(IN_A_DISH)) {
                        Some(ash) => ash.for_each(|specimen| tally.add(specimen, number)),
                        None => {
                            others = Count::merged(
                                others.into_iter().chain(self.on_an_engine(seed, number, limit)?),
                            )
                        }
                    }
                }
            }
            Ok([tally.0, others].concat())
        };
        let shares = self.workers.on_each_thread(numbers.end - numbers.start > BATCH, work)?;
        let shares = shares.into_iter().collect::<Result<Vec<_>>>()?;
        Ok(Haul {
            version: Haul::VERSION,
            rule: self.rule.to_string(),
            seed: seed.to_owned(),
            generations: limit,
            ranges: std::iter::once(numbers.start..next.into_inner()).collect(),
            objects: Count::merged(shares.into_iter().flatten()),
        })
    }

    /// The rare soup that outgrows a dish. Of an endless one, what it has laid so far is counted too.
    fn on_an_engine(&self, seed: &str, number: u64, limit: u64) -> Result<Vec<Count<u64>>> {
        let workers = Workers::new(Some(1));
        let alone = Self { workers: workers.clone(), topology: Topology::Plane, ..self.clone() };
        let mut engine = CpuEngine::new(
            self.rule,
            Topology::Plane,
            CpuOptions { workers, memory: self.memory, sleep: true },
        )?;
        engine.set(&soup::numbered(seed, number).collect(), true)?;
        let mut run = Run { engine: &mut engine, generation: 0, progress: &|_| true };
        let (census, endless) = match alone.fate(&mut run, limit, |_| Ok(()))? {
            Fate::Calm(calm) => (calm.census, None),
            Fate::Grows(growth) => {
                (Some(alone.census(&mut engine, &|| true)?), Some(growth.apgcode()))
            }
            Fate::Unknown => (None, Some(UNSETTLED.to_owned())),
        };
        let endless = endless.map(|apgcode| Count {
            count: 1,
            examples: vec![number],
            ..Count::none(&apgcode)
        });
        let objects = census.into_iter().flat_map(|census| census.objects);
        let objects = objects.map(|Count { apgcode, name, count, cells, .. }| Count {
            apgcode,
            name,
            count,
            cells,
            examples: vec![number],
        });
        Ok(objects.chain(endless).collect())
    }
}
