//! Figures over time, thinned so that a run of any length takes the same room.

use crate::pattern::Generation;

const SAMPLES: usize = 600;

/// The samples of one or more figures, by generation.
#[derive(Clone, Debug, Default)]
pub struct Series {
    /// The samples, in order of generation and at least `gap` generations apart.
    samples: Vec<(Generation, Vec<f64>)>,
    gap: u128,
}

impl Series {
    pub fn add(&mut self, generation: Generation, values: Vec<f64>) {
        let at = self.samples.partition_point(|sample| sample.0 < generation);
        let neighbours = &self.samples[at.saturating_sub(1)..self.samples.len().min(at + 1)];
        if neighbours.iter().all(|sample| sample.0.0.abs_diff(generation.0) > self.gap) {
            self.samples.insert(at, (generation, values));
        }
        if let [first, .., last] = &self.samples[..]
            && self.samples.len() > SAMPLES
        {
            self.gap = 2 * (last.0.0 - first.0.0) / SAMPLES as u128;
            self.samples.dedup_by(|next, kept| next.0.0 - kept.0.0 <= self.gap);
        }
    }

    /// Forgets `generation` and all after it.
    pub fn cut(&mut self, generation: Generation) {
        self.samples.retain(|sample| sample.0 < generation);
        if self.samples.len() < SAMPLES / 8 {
            self.gap = 0;
        }
    }

    pub fn line(&self, which: usize) -> Vec<[f64; 2]> {
        self.samples
            .iter()
            .filter_map(|(generation, values)| Some([generation.0 as f64, *values.get(which)?]))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_is_thinned_evenly() {
        let mut series = Series::default();
        (0..100_000).for_each(|generation| series.add(Generation(generation), vec![1.0]));
        let line = series.line(0);
        assert!(
            line.len() <= SAMPLES && line.windows(2).all(|pair| pair[1][0] - pair[0][0] < 1000.0)
        );
        assert!(line[0][0] == 0.0 && line[line.len() - 1][0] > 99_000.0);
    }
}
