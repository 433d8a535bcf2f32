//! How many generations are due, at the speed the user chose.

use std::time::{Duration, Instant};

use crate::engine::STRIDE;

const RATES: [u32; 14] =
    [1, 2, 5, 10, 20, 30, 60, 120, 300, 1000, 3000, 10_000, 100_000, 1_000_000];

/// One of the fixed speeds, which range from one generation a second to as fast as possible.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speed(usize);

impl Speed {
    pub const FOR_PATTERNS: Self = Self(5);
    pub const FOR_SOUPS: Self = Self(8);
    pub const FOR_GARDENS: Self = Self(2);

    pub fn at_least(rate: u32) -> Self {
        Self(RATES.partition_point(|&rung| rung < rate))
    }

    pub fn faster(self) -> Self {
        Self((self.0 + 1).min(RATES.len()))
    }

    pub fn slower(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    /// Returns the generations a second, or `None` for as fast as possible.
    pub fn rate(self) -> Option<u32> {
        RATES.get(self.0).copied()
    }
}

/// A count of the generations that have fallen due at a steady rate and have not yet been stepped.
pub struct DueGenerations {
    rate: f64,
    owed: f64,
    ticked: Instant,
}

impl DueGenerations {
    /// Starts the count, with the first generation due at once.
    pub fn new(rate: u32, now: Instant) -> Self {
        Self { rate: rate.into(), owed: 1.0, ticked: now }
    }

    pub fn due(&mut self, now: Instant) -> u64 {
        self.owed += self.rate * (now - std::mem::replace(&mut self.ticked, now)).as_secs_f64();
        // A board too slow for the rate falls no further behind than this.
        self.owed = self.owed.min((self.rate / 4.0).max(self.rate.min(STRIDE as f64) + 1.0));
        let due = self.owed as u64;
        if due >= STRIDE || self.rate >= 1000.0 { due / STRIDE * STRIDE } else { due }
    }

    pub fn take(&mut self, generations: u64) {
        self.owed -= generations as f64;
    }

    pub fn until_next(&self) -> Duration {
        Duration::from_secs_f64((1.0 - self.owed).max(0.0) / self.rate)
    }
}

/// Measures generations a second.
pub struct RateMeter {
    since: Instant,
    generations: u64,
    pub rate: f64,
}

impl RateMeter {
    pub fn new(now: Instant) -> Self {
        Self { since: now, generations: 0, rate: 0.0 }
    }

    pub fn count(&mut self, generations: u64, now: Instant) {
        self.generations = self.generations.saturating_add(generations);
        let seconds = (now - self.since).as_secs_f64();
        if generations > 0 && seconds >= 0.5 {
            *self = Self { rate: self.generations as f64 / seconds, ..Self::new(now) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rate_is_kept_at_sixty_frames_a_second() {
        for rate in RATES {
            let start = Instant::now();
            let mut due_generations = DueGenerations::new(rate, start);
            let frames = (1..=600).map(|frame| {
                let due = due_generations.due(start + Duration::from_secs(frame) / 60);
                due_generations.take(due);
                due
            });
            let (taken, expected) = (frames.sum::<u64>(), 10 * u64::from(rate));
            assert!(taken.abs_diff(expected) <= 1 + expected / 400, "{taken} at {rate}");
        }
    }

    #[test]
    fn a_stall_is_not_made_up_for() {
        let start = Instant::now();
        assert_eq!(DueGenerations::new(3000, start).due(start + Duration::from_secs(60)), 744);
    }
}
