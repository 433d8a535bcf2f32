//! The overlapping model: the tiles are the windows of a sample, and fit where they overlap. A cell
//! shows the top-left pixel of its window.

use rustc_hash::FxHashMap;

use super::tiles::{Side, opposite};
use super::{Error, Picture, Result, TileSet};

/// The settings for cutting a sample into overlapping windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overlap {
    /// The pixels along a window's side.
    pub window: usize,
    /// How many orientations of the sample are used: as it is (1), mirrored too (2), turned (4), or both (8).
    pub symmetry: usize,
    /// Whether windows run on round the sample's edges.
    pub wraps: bool,
}

impl Default for Overlap {
    fn default() -> Self {
        Self { window: 3, symmetry: 1, wraps: false }
    }
}

/// Works out which square windows fit together on each side. There are `windows` of them, `size` wide, and
/// `cell(window, x, y)` gives their contents.
pub(super) fn sides<T: std::hash::Hash + Eq>(
    windows: usize,
    size: usize,
    cell: impl Fn(usize, usize, usize) -> T,
) -> [Side; 4] {
    // What a window shares with its neighbour on one side is all but its far row or column.
    let shared = |window: usize, side: usize| {
        let far = if side == 0 || side == 3 { size - 1 } else { 0 };
        let places = (0..size * size)
            .map(|at| [at / size, at % size])
            .filter(|place| place[side % 2] != far);
        places.map(|[y, x]| cell(window, x, y)).collect::<Vec<_>>()
    };
    [0, 1, 2, 3].map(|side| {
        Side::matching(
            windows,
            |window| shared(window, side),
            |window| shared(window, opposite(side)),
        )
    })
}

impl Overlap {
    pub fn tiles(self, sample: &Picture) -> Result<TileSet> {
        let size = self.window;
        if !self.wraps && sample.width.min(sample.height) < size {
            return Err(Error::SmallSample([sample.width, sample.height]));
        }
        let turns = std::iter::successors(Some(sample.clone()), |last| Some(last.turned()))
            .take(if self.symmetry >= 4 { 4 } else { 1 });
        let views = turns
            .flat_map(|view| [matches!(self.symmetry, 2 | 8).then(|| view.mirrored()), Some(view)])
            .flatten();
        let (mut places, mut windows, mut window) = (FxHashMap::default(), Vec::new(), Vec::new());
        for view in views {
            let [across, down] = [view.width, view.height]
                .map(|side| if self.wraps { side } else { side + 1 - size });
            for (x, y) in (0..down).flat_map(|y| (0..across).map(move |x| (x, y))) {
                window.clear();
                window.extend((0..size * size).map(|at| {
                    view.at((x + at % size) % view.width, (y + at / size) % view.height)
                }));
                if !places.contains_key(&window) {
                    places.insert(window.clone(), windows.len());
                    windows.push((window.clone(), 0u32));
                }
                windows[places[&window]].1 += 1;
                if windows.len() > TileSet::MAX {
                    return Err(Error::TooManyWindows);
                }
            }
        }
        let sides = sides(windows.len(), size, |window, x, y| windows[window].0[y * size + x]);
        let tiles = windows.iter().map(|(window, count)| {
            let digits = window[0]
                .iter()
                .take(if window[0][3] == 0xff { 3 } else { 4 })
                .map(|byte| format!("{byte:02x}"));
            (
                format!("#{}", String::from_iter(digits)),
                Picture::from_fn(1, 1, |_, _| window[0]),
                *count as f32,
            )
        });
        Ok(TileSet { are_windows: true, ..TileSet::new(tiles.collect(), sides) })
    }
}
