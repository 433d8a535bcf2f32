//! Holds a still life to a density: the further it has fallen behind, the more each live cell in a
//! tile counts in that tile's favour.

use std::sync::Arc;

use crate::weave::Tiles;

/// What each missing cell adds to the logarithm of that favour, and the most that can be.
const GAIN: f64 = 0.15;
const LIMIT: f64 = 4.0;

#[derive(Clone)]
pub struct DensityControl {
    tiles: Arc<Tiles>,
    /// The live cells in each tile.
    alive: Vec<u8>,
    /// Whether each cell of the grid is within the mask.
    is_free: Vec<bool>,
    /// The live cells that are still to come, and the cells that are still to be decided.
    wanted: f64,
    open: f64,
    /// The share of those that had to be alive, when the first choice was made.
    pace: Option<f64>,
}

impl DensityControl {
    pub fn new(tiles: Arc<Tiles>, alive: Vec<u8>, is_free: Vec<bool>, density: f64) -> Self {
        let open = is_free.iter().filter(|&&is_free| is_free).count() as f64;
        Self { tiles, alive, is_free, wanted: density * open, open, pace: None }
    }

    /// A cell has become a tile if `change` is 1, and is that no longer if it is -1.
    pub fn count(&mut self, cell: u32, tile: usize, change: f64) {
        if self.is_free[cell as usize] {
            self.wanted -= change * f64::from(self.tiles.looks[tile]);
            self.open -= change;
        }
    }

    /// The weight of each tile.
    pub fn weights(&mut self) -> impl Fn(usize) -> f32 {
        let pace = *self.pace.get_or_insert(self.wanted / self.open.max(1.0));
        let logarithm = (GAIN * (self.wanted - pace * self.open)).clamp(-LIMIT, LIMIT);
        let (each, mut weights) = (logarithm.exp() as f32, [1.0; 10]);
        (1..10).for_each(|cells| weights[cells] = weights[cells - 1] * each);
        let alive = &self.alive;
        move |tile| weights[usize::from(alive[tile])]
    }
}
