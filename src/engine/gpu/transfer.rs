//! Moves cells between the host and the board, a band of rows at a time.

use super::layout::{COLUMN, HALO};
use super::sheet::Board;
use crate::engine::interleave::{self, Row};
use crate::engine::{Result, WordSink};
use crate::geometry::{Point, Rect};
use crate::gpu::Readback;
use crate::pattern::{Cells, Word};

/// About 2 MiB of texels.
const BAND_CELLS: i64 = 1 << 24;

/// The texels that hold some cells of one panel.
struct Patch {
    /// Measured from the board's corner.
    cells: Rect,
    sheet: usize,
    texels: Rect,
}

impl Patch {
    fn new(board: &Board, cells: Rect) -> Self {
        let address = board.layout.address(cells.corner());
        let columns = cells.in_grid(COLUMN, 1).width;
        let texels = Rect::new(address.texel.x, address.texel.y, columns, cells.height);
        Self { cells, sheet: address.sheet, texels }
    }

    fn fetch(&self, board: &Board) -> Readback {
        let texture = &board.sheets[self.sheet].textures[board.front];
        board.gpu.read_texels(board.gpu.encoder(), texture, self.texels)
    }

    /// Where the texel of a column and row is among those fetched.
    fn index(&self, column: i64, y: i64) -> usize {
        ((y - self.cells.y) * self.texels.width + column - self.cells.x / COLUMN) as usize
    }
}

/// The cells of `column` that lie in `cells`.
fn own_cells(column: i64, cells: Rect) -> std::ops::Range<i64> {
    (column * COLUMN).max(cells.x)..((column + 1) * COLUMN).min(cells.right())
}

pub fn read(board: &Board, region: Rect, sink: &mut WordSink) -> Result<()> {
    let anchor = board.layout.torus.bounds().corner();
    let Some(region) = region.moved(-anchor).intersection(board.layout.board()) else {
        return Ok(());
    };
    let mut words = Vec::new();
    for band in region.bands(BAND_CELLS) {
        let mut patches = Vec::new();
        for patch in board.layout.by_panel(band).map(|cells| Patch::new(board, cells)) {
            patches.push((patch.fetch(board).finish::<[u32; 4]>(&board.gpu)?, patch));
        }
        for side_by_side in patches.chunk_by(|(_, a), (_, b)| a.cells.y == b.cells.y) {
            for y in side_by_side[0].1.cells.rows() {
                for (texels, patch) in side_by_side {
                    for column in patch.cells.in_grid(COLUMN, 1).columns() {
                        let row = texels[patch.index(column, y)].map(u64::from);
                        let (left, own) = (column * COLUMN - HALO, own_cells(column, patch.cells));
                        let own = own.start + anchor.x..own.end + anchor.x;
                        interleave::append_words(
                            &mut words,
                            row,
                            left + anchor.x,
                            y + anchor.y,
                            own,
                        );
                    }
                }
            }
        }
        sink(&words)?;
        words.clear();
    }
    Ok(())
}

pub fn set(board: &Board, cells: &Cells, alive: bool) -> Result<()> {
    let bounds = board.layout.torus.bounds();
    for band in bounds.bands(BAND_CELLS) {
        let words = cells.rows(band.rows()).iter().map(|word| word.moved(-bounds.corner()));
        let touched = words.clone().map(Word::bounds).reduce(Rect::union);
        let Some(touched) = touched.and_then(|rect| rect.intersection(board.layout.board())) else {
            continue;
        };
        for patch in board.layout.by_panel(touched).map(|cells| Patch::new(board, cells)) {
            let mut texels: Vec<[u32; 4]> = patch.fetch(board).finish(&board.gpu)?;
            let inside = words.clone().filter(|word| patch.cells.rows().contains(&word.y));
            let inside = inside.map(|word| word.clipped(patch.cells.columns()));
            interleave::cut_into_rows(inside, (COLUMN, HALO), |Point { x: column, y }, cells| {
                let texel = &mut texels[patch.index(column, y)];
                let mut row: Row = texel.map(u64::from);
                interleave::paint(&mut row, cells, alive);
                *texel = row.map(|bits| bits as u32);
            });
            let sheet = &board.sheets[patch.sheet];
            board.gpu.write_texels(&sheet.textures[board.front], patch.texels, &texels);
            let panel = board.layout.panel_around(patch.cells.corner());
            let (first, Point { x: columns, y: strips }) =
                board.layout.tiles_that_see(patch.cells, panel);
            for start in (0..strips).map(|strip| first + strip * board.layout.columns()) {
                sheet.wake(&board.gpu, board.front, start as u32..(start + columns) as u32);
            }
        }
    }
    Ok(())
}
