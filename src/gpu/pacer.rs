//! Sizes batches of work by measured time, so that the queue is never blocked for long. The same
//! queue draws the window, and desktops reset a GPU that is busy for two seconds.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::readback::Timing;

/// Keeps a quota of work, in any unit, that takes the device about [`Self::BATCH`].
pub struct Pacer {
    quota: u32,
    limits: Range<u32>,
    last_finished: Option<Range<Instant>>,
}

impl Pacer {
    /// The target length of a batch. Two are queued at a time, and a frame must still fit behind them.
    pub const BATCH: Duration = Duration::from_millis(5);

    pub fn new(first_quota: u32, limits: Range<u32>) -> Self {
        Self { quota: first_quota, limits, last_finished: None }
    }

    pub fn quota(&self) -> u32 {
        self.quota
    }

    /// Lowers the quota, for when the same amount of work may take much longer than it did.
    pub fn hold_to(&mut self, quota: u32) {
        self.quota = self.quota.min(quota);
    }

    /// Adjusts the quota by how long a batch of `work` took. Batches must be given in order.
    ///
    /// The host can be kept from looking for a whole frame while a window waits for the display.
    /// So the quota shrinks only if the batch was surely slow, and grows only if it was surely quick.
    pub fn learn(&mut self, work: u32, Timing { submitted, finished }: &Timing) {
        let before = self.last_finished.replace(finished.clone()).unwrap_or(*submitted..*submitted);
        let at_least = finished.start.saturating_duration_since(before.end.max(*submitted));
        let at_most = finished.end.saturating_duration_since(before.start.max(*submitted));
        let would_fit = |took| (f64::from(work) * Self::BATCH.div_duration_f64(took)) as u32;
        let quota = match at_least > Self::BATCH {
            true => would_fit(at_least),
            false => would_fit(at_most).clamp(self.quota, self.quota.saturating_mul(2)),
        };
        self.quota = quota.clamp(self.limits.start, self.limits.end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The quota after many batches on a device that does a unit in a microsecond. After each
    /// submission the host is `blind` for a while, and then it looks all the time.
    fn settled_quota(first_quota: u32, blind: impl Fn(u32) -> Duration) -> u32 {
        let (mut pacer, mut now) = (Pacer::new(first_quota, 1..u32::MAX), Instant::now());
        for batch in 0..100 {
            let (work, first_look) = (pacer.quota(), now + blind(batch));
            let done = now + Duration::from_micros(work.into());
            let finished = if first_look > done { now..first_look } else { done..done };
            pacer.learn(work, &Timing { submitted: now, finished: finished.clone() });
            now = finished.end;
        }
        pacer.quota()
    }

    #[test]
    fn the_quota_finds_the_length_of_a_batch_from_either_side() {
        for first_quota in [1, 1_000_000] {
            assert!((4990..=5000).contains(&settled_quota(first_quota, |_| Duration::ZERO)));
        }
    }

    #[test]
    fn waiting_for_the_display_does_not_shrink_batches() {
        let frame = Duration::from_millis(16);
        assert_eq!(settled_quota(5000, |_| frame), 5000);
        assert!(settled_quota(1, |batch| frame * (batch % 3).min(1)) >= 4990);
    }
}
