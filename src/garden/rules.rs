//! The parameters of a garden's rules, and their names in files and on sliders.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Error;
use super::cell::{Animal, Cell, Kind};

/// The rules for plants.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plants {
    /// The chance that bare ground sprouts, for each neighbour of grass and for each in bloom.
    pub sprouts_by_grass: f64,
    pub sprouts_by_bloom: f64,
    /// The factor by which a bee on or beside the cell multiplies that chance.
    pub pollination: u32,
    pub blooms_after: u32,
    pub blooms_for: u32,
    /// The chance, in each generation, that a seed arrives in an area of 400 cells.
    pub arrives: f64,
}

/// The rules for one kind of animal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Species {
    /// How many cells away the animal sees food (`sees`) and a hunter (`flees`).
    pub sees: u32,
    pub flees: u32,
    pub meal: u32,
    pub digests: u32,
    pub splits: u32,
    pub starts: u32,
    /// Whether its meal sets a plant back a stage.
    pub grazes: bool,
    /// The chance, in each generation, that one such animal arrives in an area of 400 cells.
    pub arrives: f64,
}

/// The rules for a garden's plants and animals.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub plants: Plants,
    /// The rules for each kind of animal, in the order of [`Kind::ALL`].
    pub species: [Species; 3],
}

impl Default for Rules {
    fn default() -> Self {
        let species = |[sees, flees, meal, digests, splits, starts]: [u32; 6], arrives| Species {
            sees,
            flees,
            meal,
            digests,
            splits,
            starts,
            grazes: true,
            arrives,
        };
        Self {
            plants: Plants {
                sprouts_by_grass: 0.008,
                sprouts_by_bloom: 0.032,
                pollination: 6,
                blooms_after: 8,
                blooms_for: 6,
                arrives: 0.08,
            },
            species: [
                species([5, 0, 12, 4, 26, 13], 0.03),
                species([4, 3, 16, 9, 88, 44], 0.02),
                species([4, 0, 40, 14, 80, 40], 0.01),
            ],
        }
    }
}

/// One number of the rules.
pub struct Parameter<'a> {
    /// The parameter's table in a file: `plants`, or an animal's name.
    pub group: &'static str,
    pub name: &'static str,
    pub value: Value<'a>,
}

/// A reference to a parameter's value, with its allowed range if it is a number.
pub enum Value<'a> {
    Whole(&'a mut u32, RangeInclusive<u32>),
    Chance(&'a mut f64, RangeInclusive<f64>),
    Switch(&'a mut bool),
}

impl Rules {
    /// The furthest that an animal may see. Animals in tiles that take their turns at once must not see each
    /// other's moves.
    pub const MAX_SIGHT: u32 = 5;
    /// The range of each chance of arrival. It keeps the sum of all four below 1 in a tile at the fence.
    const ARRIVES: RangeInclusive<f64> = 0.0..=0.25;

    pub fn parameters(&mut self) -> Vec<Parameter<'_>> {
        use Value::{Chance, Switch, Whole};
        let Plants {
            sprouts_by_grass,
            sprouts_by_bloom,
            pollination,
            blooms_after,
            blooms_for,
            arrives,
        } = &mut self.plants;
        let plants = [
            ("sprouts_by_grass", Chance(sprouts_by_grass, 0.0..=1.0)),
            ("sprouts_by_bloom", Chance(sprouts_by_bloom, 0.0..=1.0)),
            ("pollination", Whole(pollination, 1..=32)),
            ("blooms_after", Whole(blooms_after, 1..=Cell::MAX_STAGE)),
            ("blooms_for", Whole(blooms_for, 1..=Cell::MAX_STAGE)),
            ("arrives", Chance(arrives, Self::ARRIVES)),
        ];
        let mut parameters =
            Vec::from(plants.map(|(name, value)| Parameter { group: "plants", name, value }));
        for (kind, species) in Kind::ALL.into_iter().zip(&mut self.species) {
            let Species { sees, flees, meal, digests, splits, starts, grazes, arrives } = species;
            let values = [
                Some(("sees", Whole(sees, 0..=Self::MAX_SIGHT))),
                (kind == Kind::Rabbit).then_some(("flees", Whole(flees, 0..=Self::MAX_SIGHT))),
                Some(("meal", Whole(meal, 0..=1000))),
                Some(("digests", Whole(digests, 0..=Animal::MAX_DIGESTS))),
                Some(("splits", Whole(splits, 2..=1000))),
                Some(("starts", Whole(starts, 1..=1000))),
                (kind != Kind::Fox).then_some(("grazes", Switch(grazes))),
                Some(("arrives", Chance(arrives, Self::ARRIVES))),
            ];
            parameters.extend(values.into_iter().flatten().map(|(name, value)| Parameter {
                group: kind.name(),
                name,
                value,
            }));
        }
        parameters
    }

    /// Returns the rules, or an error for the first number that is out of range.
    pub fn check(mut self) -> Result<Self, Error> {
        self.parameters().iter().try_for_each(Parameter::check)?;
        Ok(self)
    }
}

impl Parameter<'_> {
    fn refusal(&self) -> Error {
        let expected = match &self.value {
            Value::Whole(_, range) => {
                format!("a whole number from {} to {}", range.start(), range.end())
            }
            Value::Chance(_, range) => {
                format!("a number from {} to {}", range.start(), range.end())
            }
            Value::Switch(_) => "true or false".into(),
        };
        Error::Setting { name: format!("{}.{}", self.group, self.name), expected }
    }

    fn check(&self) -> Result<(), Error> {
        let is_fine = match &self.value {
            Value::Whole(value, range) => range.contains(value),
            Value::Chance(value, range) => range.contains(value),
            Value::Switch(_) => true,
        };
        if is_fine { Ok(()) } else { Err(self.refusal()) }
    }

    pub(super) fn set(&mut self, to: &toml::Value) -> Result<(), Error> {
        let was_set = match &mut self.value {
            Value::Whole(value, _) => {
                to.as_integer().and_then(|to| to.try_into().ok()).map(|to| **value = to)
            }
            Value::Chance(value, _) => {
                to.as_float().or(to.as_integer().map(|to| to as f64)).map(|to| **value = to)
            }
            Value::Switch(value) => to.as_bool().map(|to| **value = to),
        };
        was_set.ok_or_else(|| self.refusal())?;
        self.check()
    }
}
