//! Still lifes by construction: the tiles are the 3 by 3 neighbourhoods whose middle cell does not
//! change, and they fit where they overlap.

use font8x8::UnicodeFonts;
use rustc_hash::FxHashSet;

use super::{Error, Grid, Picture, Result, Solver, TileSet, overlap};
use crate::geometry::{Point, Rect};
use crate::pattern::Cells;
use crate::rule::{Configuration, Rule};

const MIDDLE: u16 = Configuration::CENTRE.0;
/// A chain of live cells seldom ends by chance, so a sparser still life is made with clearings.
const NATURAL_DENSITY: f64 = 0.26;
const CLEARING: i64 = 7;
/// A stroke of a letter is at least this many cells wide.
const STROKE: usize = 3;

/// A description of a still life to weave.
#[derive(Clone, Debug)]
pub struct StillLife {
    pub rule: Rule,
    /// The share of the cells within the mask that are to be alive.
    pub density: f64,
    /// A picture whose dark pixels mark where cells may live. It is scaled to fit the grid, and centred.
    pub mask: Option<Picture>,
}

impl StillLife {
    /// Returns the 3 by 3 neighbourhoods whose middle cell is stable. Bit `3y + x` is the cell at (x, y).
    pub fn neighbourhoods(rule: Rule) -> Vec<u16> {
        Configuration::all()
            .filter(|&cells| rule.next(cells) == cells.is_alive())
            .map(|it| it.0)
            .collect()
    }

    /// Draws lines of text as a mask. Fails if `grid` is too small for them, or a letter is not in the font.
    pub fn lettering(text: &str, grid: Grid) -> Result<Picture> {
        let glyph = |letter| {
            font8x8::BASIC_FONTS
                .get(letter)
                .or(font8x8::LATIN_FONTS.get(letter))
                .ok_or(Error::NoLetter(letter))
        };
        let lines = text
            .lines()
            .map(|line| line.chars().map(glyph).collect())
            .collect::<Result<Vec<Vec<_>>>>()?;
        let size = [lines.iter().map(Vec::len).max().unwrap_or(0), lines.len()]
            .map(|letters| 8 * letters.max(1));
        if size[0] * STROKE > grid.width || size[1] * STROKE > grid.height {
            return Err(Error::NoRoomForText(size.map(|pixels| pixels * STROKE)));
        }
        let is_ink = |x: usize, y: usize| {
            lines
                .get(y / 8)
                .and_then(|line| line.get(x / 8))
                .is_some_and(|glyph| glyph[y % 8] >> (x % 8) & 1 == 1)
        };
        Ok(Picture::from_fn(size[0], size[1], |x, y| {
            [0, 0, 0, if is_ink(x, y) { 0xff } else { 0 }]
        }))
    }

    fn may_live(&self, cell: Point, grid: Grid) -> bool {
        let Some(mask) = &self.mask else { return true };
        let scale =
            (mask.width as f64 / grid.width as f64).max(mask.height as f64 / grid.height as f64);
        let pixel = |cell: i64, cells: usize, pixels: usize| {
            let pixel = (cell as f64 + 0.5 - cells as f64 / 2.0) * scale + pixels as f64 / 2.0;
            (0.0..pixels as f64).contains(&pixel).then_some(pixel as usize)
        };
        pixel(cell.x, grid.width, mask.width)
            .zip(pixel(cell.y, grid.height, mask.height))
            .is_some_and(|(x, y)| Picture::is_dark(mask.at(x, y)))
    }

    /// Picks the squares to leave empty, so that the rest can be woven at `NATURAL_DENSITY`.
    fn clearings(&self, shown: Rect, seed: u64) -> FxHashSet<Point> {
        let mut squares: Vec<_> = shown.in_grid(CLEARING, CLEARING).points().collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut squares);
        squares.truncate(((1.0 - self.density / NATURAL_DENSITY) * squares.len() as f64) as usize);
        squares.into_iter().collect()
    }

    pub(super) fn solver(&self, grid: Grid, seed: u64) -> Result<Solver> {
        let (all, rule) = (Self::neighbourhoods(self.rule), self.rule);
        if rule.has_b0() {
            return Err(Error::NoStillLifes(rule));
        }
        let tiles = all.iter().map(|cells| usize::from(cells & MIDDLE != 0));
        let tiles = tiles.map(|state| {
            (
                ["dead", "alive"][state].to_owned(),
                Picture::from_fn(1, 1, |_, _| Picture::LIFE[state]),
                1.0,
            )
        });
        let tiles = TileSet::new(
            tiles.collect(),
            overlap::sides(all.len(), 3, |tile, x, y| all[tile] >> (3 * y + x) & 1),
        );
        if tiles.brushes.len() < 2 {
            return Err(Error::NoStillLifes(rule));
        }

        // On the plane the cells just outside must stay dead too, so they are woven and not shown.
        let margin = usize::from(!grid.wraps);
        let shown = Rect::new(0, 0, grid.width as i64, grid.height as i64);
        let mut solver = Solver::with_margin(tiles.into(), grid, margin, seed)?;
        let is_wanted =
            |cell: Point| shown.contains(Rect::of_cell(cell)) && self.may_live(cell, grid);
        let clearings = self.clearings(shown, seed);
        let is_cleared =
            |cell: Point| clearings.contains(&Point::new(cell.x / CLEARING, cell.y / CLEARING));
        let dead_around = |cell: Point| {
            let around = Rect::of_cell(cell).grown(1).points().enumerate();
            let outside =
                around.filter(|&(_, cell)| !grid.wraps && !shown.contains(Rect::of_cell(cell)));
            outside.fold(
                if is_wanted(cell) && !is_cleared(cell) { 0 } else { MIDDLE },
                |dead, (bit, _)| dead | 1 << bit,
            )
        };
        let limits = shown.grown(margin as i64).points().map(|cell| (cell, dead_around(cell)));
        solver.limit(limits.filter(|&(_, dead)| dead != 0), |dead, tile| all[tile] & dead == 0)?;
        solver.steer(
            all.iter().map(|cells| cells.count_ones() as u8).collect(),
            self.density,
            is_wanted,
        );
        Ok(solver)
    }
}

impl Solver {
    /// The live cells of a finished still life, or of a weave from a Life pattern.
    pub fn cells(&self) -> Result<Cells> {
        Ok(self.picture()?.cells(|colour| colour == Picture::LIFE[1]))
    }

    /// Returns whether the weave is made of live and dead cells.
    pub fn is_life(&self) -> bool {
        self.tiles().is_life()
    }
}

impl TileSet {
    /// Returns whether every tile is a live or a dead cell.
    pub fn is_life(&self) -> bool {
        self.brushes.iter().all(|brush| {
            brush.picture.pixels.len() == 1 && Picture::LIFE.contains(&brush.picture.pixels[0])
        })
    }
}
