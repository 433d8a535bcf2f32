//! How a garden starts: a preset, or a TOML file laid out like one.

use super::Error;
use super::cell::{Kind, Placeable, PlantStage};
use super::rules::{Parameter, Rules, Value};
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
    /// Hedges on a torus, and no rocks in the fenced plot.
    #[default]
    Usual,
    Hedges,
    Open,
    /// A pattern of rocks and its size. It is repeated from the top-left cell to fill the garden.
    Rocks(Cells, [i64; 2]),
}

/// A garden's rules and starting contents.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub rules: Rules,
    /// The share of cells that start with grass, and with each kind of animal.
    pub shares: [f64; 4],
    /// Rows of things to put in the middle of the garden. They replace what is there.
    pub picture: Vec<Vec<Placeable>>,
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

    /// Parses a TOML plan. Settings that it leaves out come from its `preset`, or else from the default,
    /// which is a bare garden.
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
        let mut parameters = plan.rules.parameters();
        let shares = ["grass", "bees", "rabbits", "foxes"].into_iter().zip(&mut plan.shares);
        parameters.extend(shares.map(|(name, share)| Parameter {
            group: "start",
            name,
            value: Value::Chance(share, 0.0..=1.0),
        }));
        for (group, table) in &file {
            let unknown = |name: String, parameters: &[Parameter]| {
                let known = parameters
                    .iter()
                    .map(|parameter| format!("{}.{}", parameter.group, parameter.name));
                let nearest = known
                    .map(|known| (strsim::damerau_levenshtein(&known, &name), known))
                    .min()
                    .and_then(|(distance, known)| (distance <= name.len() / 2).then_some(known));
                Error::UnknownSetting { name, nearest }
            };
            for (name, value) in
                table.as_table().ok_or_else(|| unknown(group.clone(), &parameters))?
            {
                match parameters
                    .iter_mut()
                    .find(|parameter| parameter.group == group && parameter.name == name)
                {
                    Some(parameter) => parameter.set(value)?,
                    None => return Err(unknown(format!("{group}.{name}"), &parameters)),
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

fn read_picture(text: &str) -> Option<Vec<Vec<Placeable>>> {
    let thing = |symbol| {
        let stage = ".g*#".find(symbol).map(|at| {
            [PlantStage::Bare, PlantStage::Grass, PlantStage::Bloom, PlantStage::Rock][at]
        });
        stage
            .map(Placeable::Ground)
            .or("brf".find(symbol).map(|at| Placeable::Animal(Kind::ALL[at])))
    };
    text.split_whitespace().map(|row| row.chars().map(thing).collect()).collect()
}
