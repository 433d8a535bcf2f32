//! Steers a still life towards a density. The further its live cells fall short of the target, the more each
//! live cell in a tile adds to that tile's weight.

use std::sync::Arc;

use crate::weave::TileSet;

/// Each live cell in a tile multiplies its weight by one factor. `GAIN` is what each missing live cell adds
/// to the logarithm of that factor, and `LIMIT` bounds the logarithm either way.
const GAIN: f64 = 0.15;
const LIMIT: f64 = 4.0;

/// Counts the live cells decided so far, and weights the tiles to reach the target density.
#[derive(Clone)]
pub struct DensityControl {
    tiles: Arc<TileSet>,
    /// The live cells in each tile.
    alive: Vec<u8>,
    /// Whether each cell of the grid is within the mask.
    is_free: Vec<bool>,
    /// The live cells that are still to come, and the cells that are still to be decided.
    wanted: f64,
    open: f64,
    /// The ratio of `wanted` to `open` when the first choice was made.
    pace: Option<f64>,
}

impl DensityControl {
    pub fn new(tiles: Arc<TileSet>, alive: Vec<u8>, is_free: Vec<bool>, density: f64) -> Self {
        let open = is_free.iter().filter(|&&is_free| is_free).count() as f64;
        Self { tiles, alive, is_free, wanted: density * open, open, pace: None }
    }

    /// Records that `cell` has been decided as `tile` if `change` is 1, or is no longer so if it is -1.
    pub fn count(&mut self, cell: u32, tile: usize, change: f64) {
        if self.is_free[cell as usize] {
            self.wanted -= change * f64::from(self.tiles.looks[tile]);
            self.open -= change;
        }
    }

    /// Returns a function that gives the current weight of each tile.
    pub fn weights(&mut self) -> impl Fn(usize) -> f32 {
        let pace = *self.pace.get_or_insert(self.wanted / self.open.max(1.0));
        let logarithm = (GAIN * (self.wanted - pace * self.open)).clamp(-LIMIT, LIMIT);
        let (each, mut weights) = (logarithm.exp() as f32, [1.0; 10]);
        (1..10).for_each(|cells| weights[cells] = weights[cells - 1] * each);
        let alive = &self.alive;
        move |tile| weights[usize::from(alive[tile])]
    }
}
