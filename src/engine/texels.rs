//! Cells as the GPU keeps them, seen from the host.
//!
//! Both tiled engines interleave cells across four words, and the widths of their tiles are multiples of
//! four. So a board passes between them by shifting words, without being taken apart.

use super::interleave::{self, Row};
use crate::geometry::{Point, Rect};
use crate::pattern::Word;

/// How far a GPU tile sees beyond itself, which is the most generations that one pass can take.
pub const HALO: i64 = 8;
/// The number of cells that a texel owns. Its other bits are clear.
pub const COLUMN: i64 = 128 - 2 * HALO;

/// One texel of a board's texture: 128 interleaved cells.
pub type Texel = [u32; 4];

/// The texels that hold a rectangle of cells, in reading order.
pub struct Patch {
    /// The rectangle of cells, measured from the board's corner.
    pub cells: Rect,
    pub texels: Vec<Texel>,
    /// The columns of the board that the texels are in.
    grid: Rect,
}

impl Patch {
    pub fn new(cells: Rect, texels: Vec<Texel>) -> Self {
        Self { cells, texels, grid: cells.in_grid(COLUMN, 1) }
    }

    pub fn blank(cells: Rect) -> Self {
        Self::new(cells, vec![[0; 4]; cells.in_grid(COLUMN, 1).area() as usize])
    }

    #[inline]
    fn index(&self, column: i64, y: i64) -> usize {
        ((y - self.grid.y) * self.grid.width + column - self.grid.x) as usize
    }

    /// Adds the patch's cells within `tile` to that tile's `rows`, each of which starts with `halo`
    /// other cells.
    pub fn copy_to(&self, tile: Rect, halo: i64, rows: &mut [Row]) {
        let Some(part) = tile.intersection(self.cells) else { return };
        let own = interleave::mask(halo..halo + tile.width);
        for column in part.in_grid(COLUMN, 1).columns() {
            let by = column * COLUMN - HALO - (tile.x - halo);
            for y in part.rows() {
                // Empty space is not written, so it takes no memory.
                let texel = self.texels[self.index(column, y)];
                if texel != [0; 4] {
                    let (row, cells) = (&mut rows[(y - tile.y) as usize], moved(widen(texel), by));
                    *row = std::array::from_fn(|k| row[k] | cells[k] & own[k]);
                }
            }
        }
    }

    /// Adds the cells of a tile's `rows` to the patch, the reverse of [`Self::copy_to`].
    pub fn copy_from(&mut self, tile: Rect, halo: i64, rows: &[Row]) {
        let Some(part) = tile.intersection(self.cells) else { return };
        let own = interleave::mask(HALO..HALO + COLUMN);
        for column in part.in_grid(COLUMN, 1).columns() {
            let by = tile.x - halo - (column * COLUMN - HALO);
            for y in part.rows() {
                let (at, cells) = (self.index(column, y), moved(rows[(y - tile.y) as usize], by));
                let texel = &mut self.texels[at];
                *texel = std::array::from_fn(|k| texel[k] | (cells[k] & own[k]) as u32);
            }
        }
    }

    /// Sets or clears the cells of `words` that are within the patch.
    pub fn paint(&mut self, words: impl Iterator<Item = Word>, alive: bool) {
        let cells = self.cells;
        let inside = words.filter(|word| cells.rows().contains(&word.y));
        let inside = inside.map(|word| word.clipped(cells.columns()));
        interleave::cut_into_rows(inside, (COLUMN, HALO), |Point { x: column, y }, cells| {
            let at = self.index(column, y);
            let mut row = widen(self.texels[at]);
            interleave::paint(&mut row, cells, alive);
            self.texels[at] = row.map(|bits| bits as u32);
        });
    }
}

/// Appends the live cells of a band, whose patches are in reading order. `anchor` is the board's corner.
pub fn append_words(words: &mut Vec<Word>, band: &[Patch], anchor: Point) {
    for side_by_side in band.chunk_by(|a, b| a.cells.y == b.cells.y) {
        for y in side_by_side[0].cells.rows() {
            for patch in side_by_side {
                let wanted = patch.cells.moved(anchor).columns();
                for column in patch.grid.columns() {
                    let row = widen(patch.texels[patch.index(column, y)]);
                    let left = column * COLUMN - HALO + anchor.x;
                    interleave::append_words(words, row, left, y + anchor.y, wanted.clone());
                }
            }
        }
    }
}

#[inline(always)]
fn widen(texel: Texel) -> Row {
    texel.map(u64::from)
}

/// Moves cells east by a multiple of four, which may be negative.
#[inline(always)]
fn moved(row: Row, by: i64) -> Row {
    let (east, west) = (by.max(0) / 4, -by.min(0) / 4);
    row.map(|bits| bits << east >> west)
}
