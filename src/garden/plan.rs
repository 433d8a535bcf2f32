//! How a garden starts: a preset, or a TOML file laid out like one.

use super::Error;
use super::cell::{Kind, Stage, Thing};
use super::rules::{Knob, Rules, Value};
use crate::pattern::Cells;

macro_rules! presets {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("../../gardens/", $name, ".toml")))),+]
    };
}
const PRESETS: [(&str, &str); 7] = presets!(
    "meadow",
    "pollinator",
    "rabbit-run",
    "ecosystem",
    "food-chain",
    "no-predator",
    "glider"
);

/// Where a garden has rocks.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Terrain {
    /// Hedges on a torus; within a fence, none.
    #[default]
    Usual,
    Hedges,
    Open,
    /// These cells, from the top-left one, repeated to fill the garden.
    Rocks(Cells, [i64; 2]),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub rules: Rules,
    /// The share of cells that start with grass, and with each kind of animal.
    pub shares: [f64; 4],
    /// What is put in the middle, in rows of text. It covers what is there.
    pub picture: Vec<Vec<Thing>>,
    pub terrain: Terrain,
}

impl Plan {
    pub fn presets() -> impl Iterator<Item = &'static str> {
        PRESETS.iter().map(|&(name, _)| name)
    }

    pub fn preset(name: &str) -> Option<Self> {
        let (_, text) = PRESETS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(&name.replace([' ', '_'], "-")))?;
        Some(Self::parse(text.as_bytes()).expect("a test reads every preset"))
    }

    /// Whatever the file leaves out is as in its `preset`, or else as usual in a bare garden.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let mut file: toml::Table = encoding_rs::UTF_8.decode(bytes).0.parse()?;
        let mut plan = match file.remove("preset") {
            None => Self::default(),
            Some(name) => name
                .as_str()
                .and_then(Self::preset)
                .ok_or_else(|| Error::Preset(name.to_string()))?,
        };
        if let Some(picture) =
            file.get_mut("start").and_then(|start| start.as_table_mut()?.remove("picture"))
        {
            let expected = "rows of . (bare), g (grass), * (bloom), # (rock), b, r and f".into();
            plan.picture = picture
                .as_str()
                .and_then(read_picture)
                .ok_or(Error::Setting { name: "start.picture".into(), expected })?;
        }
        let mut knobs = plan.rules.knobs();
        let shares = ["grass", "bees", "rabbits", "foxes"].into_iter().zip(&mut plan.shares);
        knobs.extend(shares.map(|(name, share)| Knob {
            group: "start",
            name,
            value: Value::Chance(share, 0.0..=1.0),
        }));
        for (group, table) in &file {
            let unknown = |name: String, knobs: &[Knob]| {
                let known = knobs.iter().map(|knob| format!("{}.{}", knob.group, knob.name));
                let nearest = known
                    .map(|known| (strsim::damerau_levenshtein(&known, &name), known))
                    .min()
                    .and_then(|(distance, known)| (distance <= name.len() / 2).then_some(known));
                Error::UnknownSetting { name, nearest }
            };
            for (name, value) in table.as_table().ok_or_else(|| unknown(group.clone(), &knobs))? {
                match knobs.iter_mut().find(|knob| knob.group == group && knob.name == name) {
                    Some(knob) => knob.set(value)?,
                    None => return Err(unknown(format!("{group}.{name}"), &knobs)),
                }
            }
        }
        if plan.shares[1..].iter().sum::<f64>() > 1.0 + 1e-9 {
            return Err(Error::Setting {
                name: "start.bees + start.rabbits + start.foxes".into(),
                expected: "at most 1".into(),
            });
        }
        Ok(plan)
    }

    pub(super) fn picture_size(&self) -> [i64; 2] {
        [self.picture.iter().map(Vec::len).max().unwrap_or(0), self.picture.len()]
            .map(|side| side as i64)
    }
}

fn read_picture(text: &str) -> Option<Vec<Vec<Thing>>> {
    let thing = |symbol| {
        let stage = ".g*#"
            .find(symbol)
            .map(|at| [Stage::Bare, Stage::Grass, Stage::Bloom, Stage::Rock][at]);
        stage.map(Thing::Ground).or("brf".find(symbol).map(|at| Thing::Animal(Kind::ALL[at])))
    };
    text.split_whitespace().map(|row| row.chars().map(thing).collect()).collect()
}
