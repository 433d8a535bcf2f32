//! Moves cells between the host and the board, a band of rows at a time.

use super::layout::Layout;
use super::sheet::GpuBoard;
use crate::engine::checkpoint::{NativeCells, TexelBands};
use crate::engine::texels::{self, Patch, Texel};
use crate::engine::{Result, WordSink};
use crate::geometry::Rect;
use crate::gpu::{Backup, Region};
use crate::memory::{Budget, Bytes};
use crate::pattern::{Cells, Word};
use crate::topology::FiniteGrid;

/// The cells in a band, which take about 2 MiB of texels.
const BAND_CELLS: i64 = 1 << 24;

/// Cuts cells of the board into bands, and each band into the parts that lie in one panel.
fn bands(layout: &Layout, cells: Rect) -> impl Iterator<Item = impl Iterator<Item = Rect>> {
    cells.bands(BAND_CELLS).map(|band| layout.by_panel(band))
}

fn fetch(board: &GpuBoard, cells: Rect) -> Result<Patch> {
    let Region { texture, texels } = board.layout.region_of(cells);
    let texture = &board.sheets[texture].textures[board.front];
    Ok(Patch::new(cells, board.gpu.read_texels(board.gpu.encoder(), texture, texels).wait()?))
}

fn upload(board: &GpuBoard, patch: &Patch) {
    let Region { texture, texels } = board.layout.region_of(patch.cells);
    board.gpu.write_texels(&board.sheets[texture].textures[board.front], texels, &patch.texels);
}

/// Hands `sink` the live cells of each band.
fn stream(
    bands: impl Iterator<Item = Result<Vec<Patch>>>,
    grid: FiniteGrid,
    mut sink: impl FnMut(&[Word]) -> Result<()>,
) -> Result<()> {
    let mut words = Vec::new();
    for band in bands {
        words.clear();
        texels::append_words(&mut words, &band?, grid.bounds().corner());
        sink(&words)?;
    }
    Ok(())
}

pub fn read(board: &GpuBoard, region: Rect, sink: &mut WordSink) -> Result<()> {
    let layout = &board.layout;
    let region = region.moved(-layout.grid.bounds().corner()).intersection(layout.board());
    let bands = region.into_iter().flat_map(|region| bands(layout, region));
    let patches = bands.map(|parts| parts.map(|cells| fetch(board, cells)).collect());
    stream(patches, layout.grid, sink)
}

pub fn set(board: &GpuBoard, cells: &Cells, alive: bool) -> Result<()> {
    let bounds = board.layout.grid.bounds();
    for band in bounds.bands(BAND_CELLS) {
        let words = cells.rows(band.rows()).iter().map(|word| word.moved(-bounds.corner()));
        let touched = words.clone().map(Word::bounds).reduce(Rect::union);
        let Some(touched) = touched.and_then(|rect| rect.intersection(board.layout.board())) else {
            continue;
        };
        for part in board.layout.by_panel(touched) {
            let mut patch = fetch(board, part)?;
            patch.paint(words.clone(), alive);
            upload(board, &patch);
        }
        board.wake_around(touched);
    }
    Ok(())
}

pub fn fill(board: &GpuBoard, patch_of: impl Fn(Rect) -> Patch) -> Result<()> {
    for parts in bands(&board.layout, board.layout.board()) {
        let patches: Vec<_> = parts.map(&patch_of).collect();
        // Uploads hold memory until they are done, so wait for the previous band's first.
        board.gpu.run(board.gpu.encoder())?;
        patches.iter().for_each(|patch| upload(board, patch));
    }
    Ok(())
}

/// A saved copy of a board's raw texels.
pub struct TexelCopy {
    layout: Layout,
    backup: Backup,
}

impl TexelCopy {
    pub(super) fn new(board: &GpuBoard, budget: &Budget) -> Result<Self> {
        let layout = board.layout;
        let regions = bands(&layout, layout.board()).flatten().map(|cells| layout.region_of(cells));
        let backup = Backup::new(&board.gpu, &board.cells(), regions.collect(), budget)?;
        Ok(Self { layout, backup })
    }

    pub(super) fn fits(&self, board: &GpuBoard) -> bool {
        self.layout.has_the_texels_of(&board.layout)
    }

    /// Copies the texels back to `board`, which must be one that this copy [fits](Self::fits).
    pub(super) fn restore(&self, board: &GpuBoard) -> Result<()> {
        Ok(self.backup.restore::<Texel>(&board.gpu, &board.cells())?)
    }

    /// Reads the whole board in bands, from top to bottom.
    fn bands(&self) -> impl Iterator<Item = Result<Vec<Patch>>> {
        let mut regions = 0..;
        bands(&self.layout, self.layout.board()).map(move |parts| {
            let patch = |(cells, region)| Ok(Patch::new(cells, self.backup.read(region)?));
            parts.zip(&mut regions).map(patch).collect()
        })
    }
}

impl NativeCells for TexelCopy {
    fn size(&self) -> Bytes {
        self.backup.size()
    }

    fn stream(&self, take: &mut dyn FnMut(Cells) -> Result<()>) -> Result<()> {
        stream(self.bands(), self.layout.grid, |words| take(words.iter().copied().collect()))
    }

    fn backup(&self) -> Option<&Backup> {
        Some(&self.backup)
    }

    fn texels(&self, grid: FiniteGrid) -> Option<TexelBands<'_>> {
        (grid == self.layout.grid).then(|| Box::new(self.bands()) as _)
    }
}
