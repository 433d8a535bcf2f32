//! The threads and the vector instructions that an engine may use.

use std::sync::{Arc, OnceLock};

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::kernel;
use crate::engine::Result;
use crate::figures::counted;
use crate::memory::{Budget, Bytes};

/// `TORUSLIFE_SIMD=avx2` holds a processor that has AVX-512 to AVX2, to measure that path.
fn best_level() -> Level {
    let level = Level::new();
    #[cfg(target_arch = "x86_64")]
    if std::env::var_os("TORUSLIFE_SIMD").is_some_and(|name| name == "avx2") {
        return level.as_avx2().map_or(level, Level::Avx2);
    }
    level
}

/// The threads and vector instructions of an engine. Clones share one pool of threads, which starts
/// only when there is enough work for it.
#[derive(Clone, Debug)]
pub struct Workers {
    pub level: Level,
    threads: usize,
    pool: Arc<OnceLock<ThreadPool>>,
}

impl std::fmt::Display for Workers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, {}", self.instructions(), counted(self.threads as u64, "thread"))
    }
}

impl Workers {
    /// Uses the best vector instructions, on `threads` threads or one for each core.
    pub fn new(threads: Option<usize>) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            level: best_level(),
            threads: threads.unwrap_or_else(cores).max(1),
            pool: Arc::default(),
        }
    }

    /// The same workers with each set of vector instructions that this processor has, best first.
    pub fn at_every_level(&self) -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let narrower =
            [self.level.as_avx2().map(Level::Avx2), self.level.as_sse2().map(Level::Sse2)];
        #[cfg(not(target_arch = "x86_64"))]
        let narrower = [None];
        let levels = std::iter::once(self.level).chain(narrower.into_iter().flatten());
        let mut all: Vec<_> = levels.map(|level| Self { level, ..self.clone() }).collect();
        all.dedup_by_key(|workers| workers.instructions());
        all
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    pub(super) fn lanes(&self) -> usize {
        dispatch!(self.level, simd => kernel::lanes(simd))
    }

    pub fn instructions(&self) -> &'static str {
        match self.lanes() {
            8 => "AVX-512",
            4 => "AVX2",
            _ if cfg!(target_arch = "aarch64") => "NEON",
            _ if cfg!(target_arch = "x86_64") => "SSE",
            _ => "no SIMD",
        }
    }

    /// Runs `work` on the pool if it is `worthwhile`, and otherwise on this thread.
    pub(crate) fn enter<T: Send>(
        &self,
        worthwhile: bool,
        work: impl FnOnce() -> T + Send,
    ) -> Result<T> {
        if !worthwhile || self.threads == 1 {
            return Ok(work());
        }
        if self.pool.get().is_none() {
            // Losing a race to set it only drops a spare pool.
            _ = self.pool.set(ThreadPoolBuilder::new().num_threads(self.threads).build()?);
        }
        Ok(self.pool.wait().install(work))
    }

    /// Runs `work` once on each thread if that is `worthwhile`, and otherwise once. All threads but the
    /// first reserve `size` each, and only so many take part as fit in half of what `budget` leaves.
    pub(crate) fn on_each_thread<T: Send>(
        &self,
        worthwhile: bool,
        (budget, size): (&Budget, Bytes),
        work: impl Fn() -> T + Sync,
    ) -> Result<Vec<T>> {
        let others = (self.threads() as u64 - 1).min(budget.available().0 / 2 / size.0);
        let others = if worthwhile { others } else { 0 };
        let _reservation = budget.reserve(Bytes(others * size.0))?;
        self.enter(others > 0, || match others > 0 && self.is_on_pool() {
            true => {
                let shares = rayon::broadcast(|it| (it.index() as u64 <= others).then(&work));
                shares.into_iter().flatten().collect()
            }
            false => vec![work()],
        })
    }

    /// Whether the caller is inside [`Self::enter`], on the pool.
    pub(super) fn is_on_pool(&self) -> bool {
        self.pool.get().is_some_and(|pool| pool.current_thread_index().is_some())
    }

    /// Calls `work` on each chunk of `items`, on the pool if there are many.
    pub(crate) fn for_chunks<T: Send>(
        &self,
        items: &mut [T],
        size: usize,
        work: impl Fn(usize, &mut [T]) + Sync,
    ) -> Result<()> {
        let work = |(index, chunk): (usize, &mut [T])| work(index, chunk);
        self.enter(items.len() / size >= 64, || match self.is_on_pool() {
            true => items.par_chunks_mut(size).enumerate().for_each(work),
            false => items.chunks_mut(size).enumerate().for_each(work),
        })
    }

    /// Maps `items`, on the pool if there are at least `many`.
    pub(crate) fn map<T: Sync, U: Send>(
        &self,
        items: &[T],
        many: usize,
        work: impl Fn(&T) -> U + Sync,
    ) -> Result<Vec<U>> {
        self.enter(items.len() >= many, || match self.is_on_pool() {
            true => items.par_iter().map(&work).collect(),
            false => items.iter().map(&work).collect(),
        })
    }
}
