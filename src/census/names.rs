//! Looks up names in the pattern library. A pattern is looked up only after running it has shown what it is.

use std::sync::{LazyLock, OnceLock};

use fearless_simd::Level;
use num_integer::gcd;

use super::object::Object;
use super::scratch_grid::ScratchGrid;
use crate::formats::apgcode::canonical_strips;
use crate::library::{self, Entry};
use crate::pattern::Cells;
use crate::rule::{AnyRule, Rule, Symmetries};

/// The codes and names of the growing patterns that arise naturally in soups.
const ENGINES: [(&str, &str); 2] = [
    ("yl144_1_16", "block-laying switch engine"),
    ("yl384_1_59", "glider-producing switch engine"),
];

struct Known {
    entry: Entry,
    apgcode: OnceLock<Option<String>>,
}

static LIBRARY: LazyLock<Vec<Known>> = LazyLock::new(|| {
    library::entries()
        .filter(Entry::is_of_life)
        .map(|entry| Known { entry, apgcode: OnceLock::new() })
        .collect()
});

impl Known {
    /// Returns whether this entry has `apgcode`. The entry is run only if its kind and period fit the prefix.
    fn is(&self, apgcode: &str, scratch: &mut ScratchGrid) -> bool {
        let period = self.entry.period.unwrap_or(1);
        let prefix = match self.entry.kind {
            "still life" | "eater" => "xs".to_owned(),
            "oscillator" => format!("xp{period}_"),
            "spaceship" => format!("xq{period}_"),
            _ => return false,
        };
        let own = || Some(Object::of(&self.entry.cells(), period.into(), scratch)?.apgcode());
        apgcode.starts_with(&prefix) && self.apgcode.get_or_init(own).as_deref() == Some(apgcode)
    }
}

/// Returns the library's entry for the still life, oscillator or spaceship with this apgcode.
pub fn entry_of(apgcode: &str) -> Option<&'static Entry> {
    let mut scratch = ScratchGrid::new(Rule::LIFE, Level::new());
    LIBRARY.iter().find(|known| known.is(apgcode, &mut scratch)).map(|known| &known.entry)
}

/// Whether the library's names can be those of objects under `rule`. They are Life's. With other symmetries the same
/// apgcode is another shape, and under a rule that strobes a code tells of only every other phase.
pub fn names_suit(rule: &AnyRule) -> bool {
    rule.two_state().is_some_and(|rule| suit(rule.symmetries(), rule.strobes()))
}

impl Object {
    /// Whether the library's names suit this object's rule.
    pub fn may_have_a_name(&self) -> bool {
        !self.has_states() && suit(self.symmetries, self.strobe.is_some())
    }
}

fn suit(symmetries: Symmetries, strobes: bool) -> bool {
    symmetries == Symmetries::OF_A_SQUARE && !strobes
}

pub fn name_of(apgcode: &str) -> Option<&'static str> {
    let engine = ENGINES.iter().find(|(code, _)| *code == apgcode).map(|&(_, name)| name);
    engine.or_else(|| Some(entry_of(apgcode)?.name))
}

/// Finds the library's entry for a pattern that does not repeat, in any orientation. An entry that has
/// a period, such as a gun, is recognised in every generation of its first two periods.
pub(super) fn entry_like(cells: &Cells, period: Option<u64>) -> Option<&'static Entry> {
    let mut scratch = ScratchGrid::new(Rule::LIFE, Level::new());
    let strips =
        |cells: &Cells| canonical_strips([std::slice::from_ref(cells)], Symmetries::OF_A_SQUARE);
    let is_alike =
        |other: &Cells| other.population() == cells.population() && strips(other) == strips(cells);
    let mut entries = LIBRARY.iter().map(|known| &known.entry);
    entries.find(|entry| {
        let first = entry.cells();
        let phases = entry
            .period
            .map(u64::from)
            .filter(|&own| period.is_some_and(|period| gcd(own, period) > 1));
        is_alike(&first)
            || phases.is_some_and(|period| {
                scratch.load(&first).is_some()
                    && (0..2 * period).any(|_| {
                        scratch.pass(1);
                        u128::from(scratch.population()) == cells.population()
                            && is_alike(&scratch.cells())
                    })
            })
    })
}
