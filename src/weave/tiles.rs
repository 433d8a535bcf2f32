//! Tiles: what each looks like, how common it is, and which may touch.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Error, Picture, Result};

/// Returns the opposite side. North, east, south and west are numbered 0 to 3.
pub(super) const fn opposite(side: usize) -> usize {
    side ^ 2
}

/// One side of every tile. Tiles that are alike there have one label, and share a list.
#[derive(Clone, Debug)]
pub(super) struct Side {
    pub labels: Vec<u16>,
    /// For each label, the tiles that may be on that side.
    pub partners: Vec<Vec<u16>>,
}

impl Side {
    /// Builds a side on which tile `a` accepts tile `b` as its neighbour if `ours(a) == theirs(b)`.
    pub fn matching<K: Hash + Eq>(
        count: usize,
        ours: impl Fn(usize) -> K,
        theirs: impl Fn(usize) -> K,
    ) -> Self {
        let mut known = FxHashMap::default();
        let label = |tile| {
            let next = known.len() as u16;
            *known.entry(ours(tile)).or_insert(next)
        };
        let labels = (0..count).map(label).collect();
        let mut partners = vec![Vec::new(); known.len()];
        for (tile, label) in (0..count).filter_map(|tile| Some((tile, known.get(&theirs(tile))?))) {
            partners[usize::from(*label)].push(tile as u16);
        }
        Self { labels, partners }
    }
}

/// Something that can be pinned in a cell: all the tiles that look one way, or have one name.
#[derive(Clone, Debug)]
pub struct Brush {
    pub name: String,
    pub picture: Picture,
    pub(super) tiles: Vec<u16>,
}

/// The tiles to weave with: their pictures, their weights and which may be neighbours.
#[derive(Clone, Debug)]
pub struct TileSet {
    pub(super) weights: Vec<f32>,
    pub(super) sides: [Side; 4],
    pub brushes: Vec<Brush>,
    /// Whether the tiles are windows cut from a sample.
    pub are_windows: bool,
    /// Each tile's index in `brushes`.
    pub(super) looks: Vec<u16>,
}

impl TileSet {
    pub const MAX: usize = 4096;

    /// Tiles of the same name have the same picture, and all pictures are squares of one size.
    pub(super) fn new(tiles: Vec<(String, Picture, f32)>, sides: [Side; 4]) -> Self {
        let (mut brushes, mut places) = (Vec::<Brush>::new(), FxHashMap::default());
        let (mut weights, mut looks) = (Vec::new(), Vec::new());
        for (tile, (name, picture, weight)) in (0..).zip(tiles) {
            let place = *places.entry(name).or_insert_with_key(|name: &String| {
                brushes.push(Brush { name: name.clone(), picture, tiles: Vec::new() });
                brushes.len() - 1
            });
            brushes[place].tiles.push(tile);
            weights.push(weight);
            looks.push(place as u16);
        }
        Self { weights, sides, brushes, looks, are_windows: false }
    }

    pub fn count(&self) -> usize {
        self.weights.len()
    }

    /// The pixels along a tile's side.
    pub fn side(&self) -> usize {
        self.brushes.first().map_or(1, |brush| brush.picture.width)
    }

    /// Returns the index of the brush called `name`, ignoring ASCII case.
    pub fn brush(&self, name: &str) -> Result<usize> {
        self.brushes.iter().position(|brush| brush.name.eq_ignore_ascii_case(name)).ok_or_else(
            || {
                let known: Vec<_> =
                    self.brushes.iter().take(40).map(|brush| &*brush.name).collect();
                Error::NoSuchBrush { name: name.to_owned(), known: known.join(", ") }
            },
        )
    }
}
