//! The soup search: runs Catagolue's numbered soups, and adds up what they leave.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::identify::RunOutcome;
use super::soup_runner::SoupRunner;
use super::tally::{Count, ObjectCounts};
use super::watch::CountedRun;
use super::{Classifier, Error, Haul, MEMORY_PER_THREAD, Result};
use crate::engine::Engine;
use crate::engine::cpu::{CpuEngine, CpuOptions, Workers};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::soup;
use crate::topology::Topology;

/// The number of soups that a thread takes at a time.
const BATCH: u64 = 16;
/// A thread adds its counts to the haul this often.
const HAND_IN_EVERY: Duration = Duration::from_millis(500);
/// The number of generations after which a soup moves to an engine, where steady growth can be detected.
const ON_SCRATCH_GRID: u64 = 48_000;
/// The code under which a soup is counted if it neither settles nor grows steadily.
const UNSETTLED: &str = "zz_UNSETTLED";

impl Classifier {
    /// Returns an empty haul for a search that runs each soup of `seed` for at most about `limit`
    /// generations.
    pub fn empty_haul(&self, seed: &str, limit: u64) -> Haul {
        Haul {
            version: Haul::VERSION,
            rule: self.rule.to_string(),
            seed: seed.to_owned(),
            generations: limit,
            max_period: self.max_period,
            ranges: Vec::new(),
            objects: Vec::new(),
        }
    }

    /// Runs the soups of `seed` with these `numbers`, each for at most about `limit` generations.
    /// `progress` is told how many have been begun. If it stops the search, the haul says which were
    /// finished.
    pub fn search(
        &self,
        seed: &str,
        numbers: Range<u64>,
        limit: u64,
        progress: Progress,
    ) -> Result<Haul> {
        let mut haul = self.empty_haul(seed, limit);
        self.search_on(&mut haul, numbers, progress, &mut |_| {}).map(|()| haul)
    }

    /// Runs the soups of `numbers` that `haul` lacks, and adds them to it. `at_update` is called with
    /// the haul as it grows. After a failure the haul holds all the soups that were finished.
    pub fn search_on(
        &self,
        haul: &mut Haul,
        numbers: Range<u64>,
        progress: Progress,
        at_update: &mut (dyn FnMut(&Haul) + Send),
    ) -> Result<()> {
        let rule =
            Rule::try_from(&self.rule).map_err(|_| Error::NoSoupSearch(self.rule.to_string()))?;
        let (blank, gaps) = (haul.emptied(), haul.gaps_in(numbers.clone()));
        let to_do: u64 = gaps.iter().map(|gap| gap.end - gap.start).sum();
        let (begun, has_failed) = (AtomicU64::new(haul.soups()), AtomicBool::new(false));
        let keep_going =
            |_| !has_failed.load(Relaxed) && progress.at(begun.load(Relaxed)).keep_going();
        let progress = Progress::new(&keep_going);
        let batches = Mutex::new(gaps.into_iter().flat_map(|gap| {
            let end = gap.end;
            gap.step_by(BATCH as usize)
                .map(move |first| first..first.saturating_add(BATCH).min(end))
        }));
        let claim = || batches.lock().unwrap_or_else(PoisonError::into_inner).next();
        let shared = Mutex::new((haul, at_update));
        let hand_in = |share: &mut Haul, tally: &mut ObjectCounts<u64>| {
            share.objects.append(&mut tally.0);
            let (haul, at_update) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            let sum = std::mem::replace(&mut **haul, blank.clone());
            **haul =
                sum.merge(std::mem::replace(share, blank.clone())).expect("soups that it lacked");
            at_update(haul);
        };
        let work = || {
            let mut runner = SoupRunner::new(rule, self.workers.level);
            let (mut share, mut tally, mut since) =
                (blank.clone(), ObjectCounts(Vec::new()), Instant::now());
            let mut outcome = Ok(());
            while progress.keep_going()
                && let Some(batch) = claim()
            {
                begun.fetch_add(batch.end - batch.start, Relaxed);
                let mut finished = batch.start..batch.start;
                outcome = batch.into_iter().try_for_each(|number| {
                    let soup = soup::numbered(&blank.seed, number);
                    match runner.ash(soup, blank.generations.min(ON_SCRATCH_GRID)) {
                        Some(ash) => ash.for_each(|specimen| tally.add(specimen, number)),
                        None => share.objects.extend(self.on_an_engine(&blank, number, progress)?),
                    }
                    finished.end += 1;
                    Ok(())
                });
                share.ranges.push(finished);
                if outcome.is_err() {
                    has_failed.store(true, Relaxed);
                } else if since.elapsed() >= HAND_IN_EVERY {
                    hand_in(&mut share, &mut tally);
                    since = Instant::now();
                }
            }
            hand_in(&mut share, &mut tally);
            outcome
        };
        let memory = (&self.memory, MEMORY_PER_THREAD);
        let outcomes = self.workers.on_each_thread(to_do > BATCH, memory, work)?;
        outcomes.into_iter().filter(|outcome| !matches!(outcome, Err(Error::Stopped(_)))).collect()
    }

    /// Counts the ash of one of the rare soups that a scratch grid cannot finish, using a full engine.
    /// If the soup grows for ever, the objects that it has made so far are counted too.
    fn on_an_engine(
        &self,
        search: &Haul,
        number: u64,
        progress: Progress,
    ) -> Result<Vec<Count<u64>>> {
        let (seed, limit) = (&search.seed, search.generations);
        let workers = Workers::new(Some(1));
        let alone = Self { workers: workers.clone(), topology: Topology::PLANE, ..self.clone() };
        let mut engine = CpuEngine::new(
            self.rule.clone(),
            Topology::PLANE,
            CpuOptions { workers, memory: self.memory.clone(), sleep: true },
        )?;
        engine.set(&soup::numbered(seed, number).collect(), true)?;
        let mut run = CountedRun { engine: &mut engine, generation: 0, progress };
        let (census, endless) = match alone.run_outcome(&mut run, limit, |_| Ok(()))? {
            RunOutcome::SteadyState(steady) => (steady.census, None),
            RunOutcome::Grows(growth) => {
                (Some(alone.census(&mut engine, progress)?), Some(growth.apgcode()))
            }
            RunOutcome::Unknown => (None, Some(UNSETTLED.to_owned())),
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
