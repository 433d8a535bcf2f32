//! The simple tiled model, from a TOML file. `docs/weave.md` describes it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Deserialize;

use super::tiles::{Side, opposite};
use super::{Colour, Error, Picture, Result, TileSet};

const VERSION: u32 = 1;
const LARGEST_TILE: usize = 256;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<u32>,
    #[serde(default)]
    colours: BTreeMap<char, String>,
    /// Pairs of labels that fit each other instead of themselves.
    #[serde(default)]
    joins: BTreeMap<String, String>,
    #[serde(default)]
    tile: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: String,
    weight: Option<f32>,
    picture: Option<String>,
    image: Option<String>,
    #[serde(default)]
    turns: bool,
    sides: Option<[String; 4]>,
    #[serde(default)]
    north: Vec<String>,
    #[serde(default)]
    east: Vec<String>,
    #[serde(default)]
    south: Vec<String>,
    #[serde(default)]
    west: Vec<String>,
}

fn fault(cause: impl ToString) -> Error {
    Error::TileFile(cause.to_string())
}

fn colour(text: &str) -> Option<Colour> {
    let digits = text
        .strip_prefix('#')
        .filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
    let number = u32::from_str_radix(digits, 16).ok()?;
    [(6, number << 8 | 0xff), (8, number)]
        .into_iter()
        .find(|&(length, _)| length == digits.len())
        .map(|(_, number)| number.to_be_bytes())
}

impl Entry {
    fn picture(&self, colours: &BTreeMap<char, String>, folder: &Path) -> Result<Picture, String> {
        let picture = match (&self.picture, &self.image) {
            (Some(text), None) => {
                let paint = |symbol| {
                    colours
                        .get(&symbol)
                        .and_then(|text| colour(text))
                        .ok_or(format!("{symbol:?} is not given a colour such as \"#6aa84f\""))
                };
                let rows = text
                    .split_whitespace()
                    .map(|row| row.chars().map(paint).collect())
                    .collect::<Result<Vec<Vec<_>>, _>>()?;
                let width =
                    if rows.iter().all(|row| row.len() == rows.len()) { rows.len() } else { 0 };
                Picture { width, height: rows.len(), pixels: rows.concat() }
            }
            (None, Some(name)) => {
                let bytes = std::fs::read(folder.join(name))
                    .map_err(|cause| format!("cannot open {name}: {cause}"))?;
                Picture::read(&bytes).map_err(|cause| cause.to_string())?
            }
            _ => return Err("give it either a picture or an image".into()),
        };
        let is_square =
            picture.width == picture.height && (1..=LARGEST_TILE).contains(&picture.width);
        is_square
            .then_some(picture)
            .ok_or(format!("its picture must be a square, of 1 to {LARGEST_TILE} pixels a side"))
    }
}

impl TileSet {
    /// Reads a tile file. Its images are in `folder`.
    pub fn parse(bytes: &[u8], folder: &Path) -> Result<Self> {
        let file: File = toml::from_str(&encoding_rs::UTF_8.decode(bytes).0).map_err(fault)?;
        if let Some(version) = file.version.filter(|&version| version != VERSION) {
            return Err(fault(format!(
                "this is a version {version} tile file, and this toruslife reads version {VERSION}"
            )));
        }
        let count: usize = file.tile.iter().map(|entry| if entry.turns { 4 } else { 1 }).sum();
        if !(1..=Self::MAX).contains(&count) {
            return Err(fault(format!(
                "there must be from 1 to {} of [[tile]], turns included",
                Self::MAX
            )));
        }
        let mut tiles = Vec::<(String, Picture, f32)>::new();
        let mut labels = Vec::new();
        let mut numbers = BTreeMap::new();
        for entry in &file.tile {
            let about = |cause: String| fault(format!("tile {:?}: {cause}", entry.name));
            let mut picture = entry.picture(&file.colours, folder).map_err(about)?;
            let mut sides = entry.sides.clone();
            let weight =
                Some(entry.weight.unwrap_or(1.0)).filter(|weight| (1e-6..=1e6).contains(weight));
            let weight = weight
                .ok_or_else(|| about("its weight must be from 0.000001 to 1,000,000".into()))?;
            if tiles.first().is_some_and(|(_, first, _)| first.width != picture.width) {
                return Err(about("it is not the size of the first tile".into()));
            }
            let turns = if entry.turns { &["", "@90", "@180", "@270"][..] } else { &[""] };
            for name in turns.iter().map(|turn| [&entry.name, *turn].concat()) {
                if numbers.insert(name.clone(), tiles.len()).is_some() {
                    return Err(about("there are two of that name".into()));
                }
                tiles.push((name, picture.clone(), weight / turns.len() as f32));
                labels.push(sides.clone());
                picture = picture.turned();
                sides.iter_mut().for_each(|sides| sides.rotate_right(1));
            }
        }

        let joins: BTreeMap<_, _> = file.joins.iter().flat_map(|(a, b)| [(a, b), (b, a)]).collect();
        let mut allowed = [0, 1, 2, 3].map(|side| {
            let ours = |tile: usize| {
                labels[tile]
                    .as_ref()
                    .map(|labels| joins.get(&labels[side]).copied().unwrap_or(&labels[side]))
                    .ok_or(0)
            };
            let Side { labels, partners } = Side::matching(count, ours, |tile| {
                labels[tile].as_ref().map(|labels| &labels[opposite(side)]).ok_or(1)
            });
            Vec::from_iter(
                labels
                    .into_iter()
                    .map(|label| BTreeSet::from_iter(partners[usize::from(label)].iter().copied())),
            )
        });
        for entry in &file.tile {
            let lists =
                [&entry.north, &entry.east, &entry.south, &entry.west].into_iter().enumerate();
            for (side, name) in
                lists.flat_map(|(side, names)| names.iter().map(move |name| (side, name)))
            {
                let missing = || {
                    fault(format!(
                        "tile {:?} names a neighbour {name:?}, and there is no such tile",
                        entry.name
                    ))
                };
                let (tile, other) = (numbers[&entry.name], *numbers.get(name).ok_or_else(missing)?);
                allowed[side][tile].insert(other as u16);
                allowed[opposite(side)][other].insert(tile as u16);
            }
        }
        let side = |lists: Vec<BTreeSet<u16>>| Side {
            labels: (0..count as u16).collect(),
            partners: lists.into_iter().map(Vec::from_iter).collect(),
        };
        Ok(Self::new(tiles, allowed.map(side)))
    }
}
