//! The outcome of a soup search, and how several are added up.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Classifier;
use super::names::names_suit;
use super::tally::Count;
use crate::rule::Rule;

/// The outcome of a search, or of several put together. As JSON it is a file that can be merged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Haul {
    /// The version of the file's layout.
    pub version: u32,
    pub rule: String,
    pub seed: String,
    /// The limit on the number of generations for each soup.
    pub generations: u64,
    /// The longest period that was looked for. A file without this field used the default.
    #[serde(default = "usual_max_period")]
    pub max_period: u64,
    /// The numbers of the soups that were run, in order.
    pub ranges: Vec<Range<u64>>,
    /// The count of each kind of object, commonest first, with the numbers of some soups that leave it.
    pub objects: Vec<Count<u64>>,
}

fn usual_max_period() -> u64 {
    Classifier::MAX_PERIOD
}

/// Why a haul could not be read or merged.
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
    pub(super) const VERSION: u32 = 1;

    pub fn read(bytes: &[u8]) -> Result<Self, HaulError> {
        #[derive(Deserialize)]
        struct VersionStamp {
            version: u32,
        }
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        match serde_json::from_str::<VersionStamp>(&text)?.version {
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

    /// Returns a haul with the same settings and no soups.
    pub fn emptied(&self) -> Self {
        Self { ranges: Vec::new(), objects: Vec::new(), ..self.clone() }
    }

    /// Describes the settings of the search in words. Two hauls can be merged only if these match.
    pub fn search(&self) -> String {
        let Self { seed, rule, generations, max_period, .. } = self;
        format!(
            "seed {seed:?} under {rule} for {generations} generations, with periods to {max_period}"
        )
    }

    /// Returns the ranges within `numbers` that this haul has not counted.
    pub fn gaps_in(&self, numbers: Range<u64>) -> Vec<Range<u64>> {
        let starts = [numbers.start].into_iter().chain(self.ranges.iter().map(|range| range.end));
        let ends = self.ranges.iter().map(|range| range.start).chain([numbers.end]);
        let gaps =
            starts.zip(ends).map(|(start, end)| start.max(numbers.start)..end.min(numbers.end));
        gaps.filter(|gap| !gap.is_empty()).collect()
    }

    /// Adds up two hauls. They must come from the same search, and have no soup in common.
    pub fn merge(self, other: Self) -> Result<Self, HaulError> {
        let (ours, theirs) = (self.search(), other.search());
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
        let has_names = self.rule.parse().is_ok_and(|rule: Rule| names_suit(&rule.into()));
        let objects = Count::merged(self.objects.into_iter().chain(other.objects), has_names);
        Ok(Self { ranges, objects, ..self })
    }
}
