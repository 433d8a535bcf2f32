//! The solver. A choice that leads to a contradiction is taken back and ruled out. If that is a contradiction
//! too, the fault lies in earlier choices nearby, so those cells are reset. The patch that is reset grows
//! each time that this happens in the same place.

mod show;
mod steer;
mod wave;

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use steer::DensityControl;
use wave::Wave;

use super::{Error, Grid, MAX_BITS, MAX_CELLS, MAX_SIDE, Result, TileSet, sets};
use crate::geometry::{Point, Rect};

/// The solver gives up after undoing `BUDGET[0]` cells for each cell of the grid, plus `BUDGET[1]`.
const BUDGET: [u64; 2] = [20, 1 << 21];
/// The side of a district: a square of cells whose resets are counted together.
const RESET_SQUARE_SIDE: usize = 8;

/// A weave in progress, which decides its cells one choice at a time.
#[derive(Clone)]
pub struct Solver {
    tiles: Arc<TileSet>,
    wave: Wave,
    /// The width of the border round the grid that is woven but not shown.
    margin: usize,
    random: fastrand::Rng,
    steering: Option<DensityControl>,
    /// How often a patch has been reset in each district.
    reset_counts: Vec<u8>,
    undone: u64,
    /// Whether any choice has succeeded. Until one has, a contradiction proves that there is no solution.
    has_chosen: bool,
}

impl Solver {
    pub fn new(tiles: Arc<TileSet>, grid: Grid, seed: u64) -> Result<Self> {
        Self::with_margin(tiles, grid, 0, seed)
    }

    pub(super) fn with_margin(
        tiles: Arc<TileSet>,
        grid: Grid,
        margin: usize,
        seed: u64,
    ) -> Result<Self> {
        let [width, height] = [grid.width, grid.height].map(|side| side as u64);
        if width.max(height).saturating_mul(tiles.side() as u64) > MAX_SIDE
            || !(1..=MAX_CELLS).contains(&(width * height))
            || width * height * tiles.count() as u64 > MAX_BITS
        {
            return Err(Error::TooLarge);
        }
        let grid =
            Grid { width: grid.width + 2 * margin, height: grid.height + 2 * margin, ..grid };
        let mut random = fastrand::Rng::with_seed(seed);
        let wave = Wave::new(&tiles, grid, random.u32(..(grid.width * grid.height) as u32))
            .ok_or(Error::CannotTile { wraps: grid.wraps })?;
        let reset_counts = vec![
            0;
            grid.width.div_ceil(RESET_SQUARE_SIDE)
                * grid.height.div_ceil(RESET_SQUARE_SIDE)
        ];
        Ok(Self {
            tiles,
            wave,
            margin,
            random,
            steering: None,
            reset_counts,
            undone: 0,
            has_chosen: false,
        })
    }

    pub fn tiles(&self) -> &Arc<TileSet> {
        &self.tiles
    }

    /// Returns the grid as it is shown, without the margin.
    pub fn grid(&self) -> Grid {
        let Grid { width, height, wraps } = self.wave.grid;
        Grid { width: width - 2 * self.margin, height: height - 2 * self.margin, wraps }
    }

    /// Returns how many cells are not yet narrowed to one tile.
    pub fn undecided(&self) -> usize {
        self.wave.undecided
    }

    /// Estimates the bytes of memory that the solver takes.
    pub fn bytes(&self) -> usize {
        self.wave.bytes()
    }

    fn index(&self, cell: Point) -> u32 {
        let [x, y] = [cell.x, cell.y].map(|along| (along + self.margin as i64) as usize);
        (y * self.wave.grid.width + x) as u32
    }

    /// Restricts each of `cells` to the tiles that `allows` accepts for its key. Call it before any choice.
    pub(super) fn limit<K: Hash + Eq + Copy>(
        &mut self,
        cells: impl Iterator<Item = (Point, K)>,
        allows: impl Fn(K, usize) -> bool,
    ) -> Result<()> {
        let (mut known, count) = (HashMap::new(), self.tiles().count());
        for (cell, key) in cells {
            let (index, wave) = (self.index(cell), &mut self.wave);
            let (place, limit) = known.entry(key).or_insert_with(|| {
                let limit = wave.sets.of((0..count).filter(|&tile| allows(key, tile)));
                wave.limits.push(limit.clone());
                (wave.limits.len() as u16 - 1, limit)
            });
            wave.limit_of[index as usize] = *place;
            wave.narrow(index, limit).ok_or(Error::CannotTile { wraps: wave.grid.wraps })?;
            self.commit();
        }
        Ok(())
    }

    /// Restricts a cell permanently to a brush's tiles. Cells that must change to allow that are reset.
    pub fn pin(&mut self, cell: Point, brush: usize) -> Result<()> {
        let Grid { width, height, .. } = self.grid();
        if !(0..width as i64).contains(&cell.x) || !(0..height as i64).contains(&cell.y) {
            return Err(Error::PinOutside(cell));
        }
        let (index, tiles) = (self.index(cell), self.tiles().clone());
        let tiles = tiles
            .brushes
            .get(brush)
            .into_iter()
            .flat_map(|brush| brush.tiles.iter().map(|&tile| tile.into()));
        let old = self.wave.pins.insert(index, self.wave.sets.of(tiles));
        self.undone = 0;
        let radii = std::iter::successors(Some(0), |&radius| {
            (radius < width.max(height)).then_some(2 * radius + 1)
        });
        for radius in radii {
            if self.wave.reset_around(index, radius).is_some() {
                self.commit();
                return Ok(());
            }
            self.wave.take_back();
        }
        self.wave.pins.remove(&index);
        self.wave.pins.extend(old.map(|old| (index, old)));
        Err(Error::Pin(cell))
    }

    /// Makes up to `choices` choices. Returns whether the weave is finished.
    pub fn advance(&mut self, choices: u64) -> Result<bool> {
        for _ in 0..choices {
            let Some(cell) = self.wave.most_certain() else { break };
            self.choose(cell)?;
        }
        Ok(self.undecided() == 0)
    }

    pub fn finish(&mut self) -> Result<()> {
        self.advance(u64::MAX).map(drop)
    }

    fn choose(&mut self, cell: u32) -> Result<()> {
        let tile = self.draw(cell);
        let chosen = self.wave.sets.of([tile]);
        if self.wave.narrow(cell, &chosen).is_some() {
            self.has_chosen = true;
        } else {
            self.undone += self.wave.take_back() as u64 / 8;
            let rest: Vec<_> = chosen.iter().map(|word| !word).collect();
            if self.wave.narrow(cell, &rest).is_none() {
                self.undone += self.wave.take_back() as u64 / 8;
                self.start_again_near(cell)?;
            }
        }
        self.commit();
        let budget = BUDGET[0] * self.wave.limit_of.len() as u64 + BUDGET[1];
        if self.undone > budget { Err(Error::GaveUp(budget)) } else { Ok(()) }
    }

    fn start_again_near(&mut self, cell: u32) -> Result<()> {
        let Grid { width, wraps, .. } = self.wave.grid;
        if !self.has_chosen {
            return Err(Error::CannotTile { wraps });
        }
        let (x, y) = (cell as usize % width, cell as usize / width);
        let reset_counts = &mut self.reset_counts
            [y / RESET_SQUARE_SIDE * width.div_ceil(RESET_SQUARE_SIDE) + x / RESET_SQUARE_SIDE];
        *reset_counts = (*reset_counts + 1).min(80);
        // The cells' earlier sets still fit after the reset, so this cannot fail.
        let radius = 1.2f64.powi((*reset_counts).into()) as usize + 1;
        self.wave.reset_around(cell, radius).ok_or(Error::CannotTile { wraps })?;
        self.undone += ((2 * radius + 1).pow(2)).min(self.wave.limit_of.len()) as u64;
        Ok(())
    }

    fn draw(&mut self, cell: u32) -> usize {
        let tiles = sets::members(self.wave.cell(cell));
        let weights = self.steering.as_mut().map(DensityControl::weights);
        let weight = |tile: usize| {
            weights.as_ref().map_or(self.tiles.weights[tile], |weights| weights(tile))
        };
        let (mut left, mut last) = (self.random.f32() * tiles.clone().map(weight).sum::<f32>(), 0);
        for tile in tiles {
            (left, last) = (left - weight(tile), tile);
            if left < 0.0 {
                break;
            }
        }
        last
    }

    fn commit(&mut self) {
        let steering = &mut self.steering;
        self.wave.commit(|cell, tile, change| {
            steering.iter_mut().for_each(|steering| steering.count(cell, tile, change))
        });
    }

    /// Biases later choices so that a share `density` of the cells that `counts` accepts are alive. Some of
    /// those cells may be dead already. `alive` gives the number of live cells in each tile.
    pub(super) fn steer(&mut self, alive: Vec<u8>, density: f64, counts: impl Fn(Point) -> bool) {
        let (Grid { width, height, .. }, margin) = (self.wave.grid, self.margin as i64);
        let cells = Rect::new(-margin, -margin, width as i64, height as i64).points();
        let mut steering =
            DensityControl::new(self.tiles.clone(), alive, cells.map(counts).collect(), density);
        for cell in
            (0..(width * height) as u32).filter(|&cell| sets::is_decided(self.wave.cell(cell)))
        {
            sets::members(self.wave.cell(cell)).for_each(|tile| steering.count(cell, tile, 1.0));
        }
        self.steering = Some(steering);
    }
}
