//! Where each cell of a board lies on the GPU.
//!
//! A board is cut into *panels* that fit a texture, and panels are laid side by side, or one above
//! the other, in *sheets*: pairs of textures. Most boards are one panel on one sheet.
//!
//! ```text
//!  . . . . . .     A panel is columns of 112 cells, one texel wide, inside a margin (.) that is
//!  . # # # + .     always empty. The last column (+) may be cut short. A *tile* is one column of
//!  . # # # + .     one strip of rows. Tiles are numbered in reading order, panel by panel, and each
//!  . . . . . .     sheet's first has a multiple of 32.
//! ```
//!
//! Cells are measured here from the board's top-left corner.

use std::ops::Range;

use crate::engine::texels::{COLUMN, HALO};
use crate::geometry::{Point, Rect, div_ceil};
use crate::gpu::Region;
use crate::memory::Bytes;
use crate::topology::{Edges, FiniteGrid};

const TEXEL_BYTES: i64 = 16;
/// Panels start at multiples of 64 cells, so that no block of up to that size straddles two.
const PANEL_GRAIN: Point = Point::new(4, 64);
/// The margin, and spare rows for the kernel, which loads four at a time.
const MARGIN: Point = Point::new(2, 2 * HALO + 3);
/// The most bytes that the tables of `seams.rs` take in one buffer for each imported texel.
const IMPORT_BYTES: i64 = 48;

/// The limits that decide how a board is folded and split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub texture_side: i64,
    pub texture_bytes: i64,
    pub binding_bytes: i64,
}

impl Limits {
    /// The lowest limits within which a panel still fits.
    pub const LOWEST: Self = Self {
        texture_side: PANEL_GRAIN.y + MARGIN.y,
        texture_bytes: (PANEL_GRAIN.x + MARGIN.x) * (PANEL_GRAIN.y + MARGIN.y) * TEXEL_BYTES,
        binding_bytes: 1 << 20,
    };

    pub fn of(device: &wgpu::Device) -> Self {
        let limits = device.limits();
        // At 1 GiB a sheet's block counts fit the smallest binding that any device allows. The place
        // of an import has 16 bits for each coordinate.
        Self {
            texture_side: limits.max_texture_dimension_2d.min(1 << 15).into(),
            texture_bytes: limits.max_buffer_size.min(1 << 30) as i64,
            binding_bytes: limits.max_storage_buffer_binding_size.min(1 << 30) as i64,
        }
    }
}

/// The division of a board into sheets, panels and tiles.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub grid: FiniteGrid,
    pub strip_rows: i64,
    /// The columns and rows in a full panel.
    panel: Point,
    /// The panels across and down the board.
    panels: Point,
    panels_per_sheet: i64,
    /// The offset from the first texel of one panel to the first of the next.
    pitch: Point,
}

/// The sheet, texel and tile that hold one cell.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub sheet: usize,
    pub texel: Point,
    pub tile: i64,
}

impl Layout {
    pub fn new(grid: FiniteGrid, strip_rows: i64, limits: Limits) -> Self {
        let texels = limits.texture_bytes / TEXEL_BYTES;
        let widest = limits.texture_side.min(texels / (PANEL_GRAIN.y + MARGIN.y)) - MARGIN.x;
        let (columns, across) = share(div_ceil(grid.width(), COLUMN), widest, PANEL_GRAIN.x);
        let tallest = limits.texture_side.min(texels / (columns + MARGIN.x)) - MARGIN.y;
        let (rows, down) = share(grid.height(), tallest, PANEL_GRAIN.y);

        let panel = Point::new(columns, rows);
        let slot = panel + MARGIN;
        let (pitch, fold) = match slot.x <= slot.y {
            true => (Point::new(slot.x, 0), limits.texture_side / slot.x),
            false => (Point::new(0, slot.y), limits.texture_side / slot.y),
        };
        let panels_per_sheet = fold
            .min(texels / (slot.x * slot.y))
            .min(limits.binding_bytes / (most_imports(grid, panel) * IMPORT_BYTES))
            .max(1);
        Self { grid, strip_rows, panel, panels: Point::new(across, down), panels_per_sheet, pitch }
    }

    pub fn board(&self) -> Rect {
        Rect::new(0, 0, self.grid.width(), self.grid.height())
    }

    pub fn sheets(&self) -> usize {
        div_ceil(self.panels.x * self.panels.y, self.panels_per_sheet) as usize
    }

    /// The numbers of a sheet's panels. Panels are numbered in reading order.
    pub fn panels_of(&self, sheet: usize) -> Range<i64> {
        let first = sheet as i64 * self.panels_per_sheet;
        first..(first + self.panels_per_sheet).min(self.panels.x * self.panels.y)
    }

    pub fn cells_of(&self, panel: i64) -> Rect {
        let (width, height) = (self.panel.x * COLUMN, self.panel.y);
        let (x, y) = (panel % self.panels.x * width, panel / self.panels.x * height);
        Rect::new(x, y, width.min(self.grid.width() - x), height.min(self.grid.height() - y))
    }

    /// Cuts cells of the board at the edges of panels.
    pub fn by_panel(&self, cells: Rect) -> impl Iterator<Item = Rect> + use<> {
        let layout = *self;
        cells.in_grid(self.panel.x * COLUMN, self.panel.y).points().filter_map(move |place| {
            layout.cells_of(place.y * layout.panels.x + place.x).intersection(cells)
        })
    }

    pub fn address(&self, cell: Point) -> Address {
        let (column, row) = (cell.x / COLUMN, cell.y);
        let number = row / self.panel.y * self.panels.x + column / self.panel.x;
        let (column, row) = (column % self.panel.x, row % self.panel.y);
        let slot = number % self.panels_per_sheet;
        Address {
            sheet: (number / self.panels_per_sheet) as usize,
            texel: Point::new(slot * self.pitch.x + 1 + column, slot * self.pitch.y + HALO + row),
            tile: (slot * self.strips() + row / self.strip_rows) * self.panel.x + column,
        }
    }

    /// The number of a cell's tile among those of the whole board.
    pub fn number_of(&self, address: Address) -> u32 {
        self.first_tile(address.sheet) + address.tile as u32
    }

    fn first_tile(&self, sheet: usize) -> u32 {
        32 * self.flag_words(0) * sheet as u32
    }

    /// The numbers of the tiles that hold some cells of one panel, a strip at a time.
    pub fn rows_of_tiles(&self, cells: Rect) -> impl Iterator<Item = Range<u32>> + use<> {
        let last = Point::new(cells.right() - 1, cells.bottom() - 1);
        let [first, last] = [cells.corner(), last].map(|cell| self.number_of(self.address(cell)));
        let across = cells.in_grid(COLUMN, 1).width as u32;
        (first..=last).step_by(self.panel.x as usize).map(move |start| start..start + across)
    }

    /// The cells of each tile of `panel` that can see beyond it.
    pub fn tiles_at_the_edge(&self, panel: Rect) -> impl Iterator<Item = Rect> + use<> {
        let rows = self.strip_rows;
        let tiles = Rect::new(0, 0, panel.width, panel.height).in_grid(COLUMN, rows);
        // The last column and the last strip may be thinner than a halo.
        let is_near = |at: i64, count: i64| at == 0 || at >= count - 2;
        let places = tiles.points();
        let near =
            places.filter(move |it| is_near(it.x, tiles.width) || is_near(it.y, tiles.height));
        let tiles = near.filter_map(move |Point { x, y }| {
            Rect::new(x * COLUMN, y * rows, COLUMN, rows).moved(panel.corner()).intersection(panel)
        });
        tiles.filter(move |tile| !panel.contains(tile.grown(HALO)))
    }

    /// The texels that hold some cells of one panel.
    pub fn region_of(&self, cells: Rect) -> Region {
        let Address { sheet, texel, .. } = self.address(cells.corner());
        let columns = cells.in_grid(COLUMN, 1).width;
        Region { texture: sheet, texels: Rect::new(texel.x, texel.y, columns, cells.height) }
    }

    /// Whether each cell has the same texel in both layouts.
    pub fn has_the_texels_of(&self, other: &Self) -> bool {
        let texels = |it: &Self| (it.grid, it.panel, it.panels_per_sheet);
        texels(self) == texels(other)
    }

    pub fn columns(&self) -> i64 {
        self.panel.x
    }

    fn strips(&self) -> i64 {
        div_ceil(self.panel.y, self.strip_rows)
    }

    fn panel_count(&self, sheet: usize) -> i64 {
        let panels = self.panels_of(sheet);
        panels.end - panels.start
    }

    pub fn texture_size(&self, sheet: usize) -> [u32; 2] {
        let (slot, more) = (self.panel + MARGIN, self.panel_count(sheet) - 1);
        [slot.x + more * self.pitch.x, slot.y + more * self.pitch.y].map(|side| side as u32)
    }

    pub fn tiles(&self, sheet: usize) -> u32 {
        (self.panel_count(sheet) * self.panel.x * self.strips()) as u32
    }

    /// A sheet's share of one plane of flags, 32 tiles to a word.
    pub fn flag_words(&self, sheet: usize) -> u32 {
        self.tiles(sheet).div_ceil(32)
    }

    /// The length of one plane of flags.
    pub fn all_flag_words(&self) -> u32 {
        let last = self.sheets() - 1;
        self.first_tile(last) / 32 + self.flag_words(last)
    }

    /// The size of a sheet's counts of blocks of 16 by 16 cells.
    pub fn fine_bytes(&self, sheet: usize) -> u64 {
        16 * (self.panel_count(sheet) * self.panel.x * div_ceil(self.panel.y, 16)) as u64
    }

    /// Returns the number of blocks of 128 by 128 cells in the board.
    pub fn coarse_blocks(&self) -> u64 {
        self.board().in_grid(128, 128).area() as u64
    }

    /// The `Sheet` of `shaders/shared/board.wgsl`.
    pub fn uniform(&self, sheet: usize) -> [u32; 16] {
        let fields = [
            self.grid.width(),
            self.grid.height(),
            self.panel.x * COLUMN,
            self.panel.y,
            self.pitch.x,
            self.pitch.y,
            self.panels.x,
            self.panels_of(sheet).start,
            self.panel_count(sheet),
            self.panel.x,
            self.strips(),
            self.strip_rows,
            self.all_flag_words().into(),
            self.first_tile(sheet).into(),
        ];
        std::array::from_fn(|field| fields.get(field).map_or(0, |&value| value as u32))
    }

    /// Returns the device memory that the board takes, or a little more.
    pub fn memory(&self) -> Bytes {
        let of_sheet = |sheet| {
            let [width, height] = self.texture_size(sheet).map(u64::from);
            let importers = if self.sheets() > 1 { self.panel_count(sheet) } else { 0 };
            let imports = importers * most_imports(self.grid, self.panel) * (TEXEL_BYTES + 4);
            2 * width * height * TEXEL_BYTES as u64
                + self.fine_bytes(sheet)
                + 13 * u64::from(self.tiles(sheet))
                + imports as u64
        };
        let last = self.sheets() - 1;
        Bytes(last as u64 * of_sheet(0) + of_sheet(last) + 4 * self.coarse_blocks())
    }
}

/// Divides `total` evenly into parts of at most `most`. Returns the size of a part, and their number.
fn share(total: i64, most: i64, grain: i64) -> (i64, i64) {
    if total <= most {
        return (total, 1);
    }
    let parts = div_ceil(total, most / grain * grain);
    let size = div_ceil(total, parts * grain) * grain;
    (size, div_ceil(total, size))
}

/// The most texels that the tiles of a panel can see beyond its edge.
fn most_imports(grid: FiniteGrid, panel: Point) -> i64 {
    // Beside a tile are up to two columns on each side, and more copies of a very narrow board.
    let beside = 4 + 2 * HALO / grid.width();
    // The windows of the shortest strips are twice as tall as they are.
    let joined = beside * 2 * (panel.y + HALO) + 2 * HALO * (4 * panel.x + beside);
    // Above and below a sphere, each cell along the edge comes from a row of its own, in up to two columns.
    joined + if grid.edges() == Edges::Sphere { 4 * (COLUMN + 2 * HALO) * panel.x } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::topology::Topology;

    const TYPICAL: Limits =
        Limits { texture_side: 16384, texture_bytes: 1 << 30, binding_bytes: 128 << 20 };

    #[test]
    fn giant_boards_take_under_two_and_a_half_bits_a_cell() {
        for side in [16384, 65536, 100_003, 131_072, 1 << 20] {
            let layout = Layout::new(FiniteGrid::torus(side, side).unwrap(), 128, TYPICAL);
            let bits = layout.memory().0 as f64 * 8.0 / (side * side) as f64;
            assert!((2.28..2.5).contains(&bits), "{side}: {bits}");
        }
    }

    #[test]
    fn no_sheet_breaks_a_limit() {
        let sides = [1, 3, 59, 16_367, 16_368, 65_537, 2_000_000, Topology::MAX_SIDE];
        for (width, height) in sides.into_iter().flat_map(|w| sides.map(|h| (w, h))) {
            let layout = Layout::new(FiniteGrid::torus(width, height).unwrap(), 16, TYPICAL);
            let [x, y] = layout.texture_size(0).map(i64::from);
            assert!(
                x.max(y) <= TYPICAL.texture_side && x * y * TEXEL_BYTES <= TYPICAL.texture_bytes
            );
            assert!(layout.fine_bytes(0) <= TYPICAL.binding_bytes as u64, "{width}x{height}");
        }
    }
}
