//! Works out where each ghost cell comes from, as tables for `gather.wgsl` and `scatter.wgsl`.

use std::collections::BTreeSet;

use bytemuck::{Pod, Zeroable};

use super::layout::{COLUMN, HALO, Layout};
use crate::geometry::{Point, Rect, div_ceil};
use crate::topology::Topology;

/// No taller than the shortest strip, so that a scrap comes from at most two tiles.
const GHOST_ROWS: i64 = 16;

/// See `shaders/shared/ghosts.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Ghost {
    texel: [u32; 2],
    rows: u32,
    slot: u32,
    first_scrap: u32,
    scraps: u32,
    first_tile: u32,
    tiles: [u32; 2],
}

/// See `shaders/gather.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Scrap {
    sheet: u32,
    texel: [u32; 2],
    tiles: [u32; 2],
    first_row: u32,
    rows: u32,
    cells: [u32; 2],
    offset: i32,
}

/// The ghosts of one sheet.
#[derive(Default)]
pub struct GhostTables {
    pub ghosts: Vec<Ghost>,
    pub scraps: Vec<Scrap>,
    /// The entries of the buffer in which ghosts wait.
    pub slots: u32,
    /// The sheets that scraps come from.
    pub sources: BTreeSet<usize>,
}

impl GhostTables {
    pub fn new(layout: &Layout, sheet: usize) -> Self {
        let mut tables = Self::default();
        for panel in layout.panels_of(sheet).map(|number| layout.cells_of(number)) {
            let frame = panel.grown(HALO);
            for column in frame.in_grid(COLUMN, 1).columns() {
                let cells =
                    (column * COLUMN).max(frame.x)..((column + 1) * COLUMN).min(frame.right());
                let mut add = |rows| tables.add(layout, panel, Rect::spanning(cells.clone(), rows));
                add(frame.y..panel.y);
                add(panel.bottom()..frame.bottom());
                if cells.start < panel.x || cells.end > panel.right() {
                    for part in 0..div_ceil(panel.height, GHOST_ROWS) {
                        let top = panel.y + part * GHOST_ROWS;
                        add(top..panel.bottom().min(top + GHOST_ROWS));
                    }
                }
            }
        }
        tables
    }

    /// Adds the ghost that shows `cells`, which lie in one column around `panel`.
    fn add(&mut self, layout: &Layout, panel: Rect, cells: Rect) {
        let anchor = layout.torus.bounds().corner();
        let column = cells.x.div_euclid(COLUMN);
        let first_scrap = self.scraps.len() as u32;
        for piece in Topology::Torus(layout.torus).pieces(cells.moved(anchor)) {
            for part in layout.by_panel(piece.board.moved(-anchor)).flat_map(by_column) {
                let top = layout.address(part.corner());
                let bottom = layout.address(Point::new(part.x, part.bottom() - 1));
                let place = part.moved(piece.offset() - Point::new(column * COLUMN, cells.y));
                self.sources.insert(top.sheet);
                self.scraps.push(Scrap {
                    sheet: top.sheet as u32,
                    texel: [top.texel.x as u32, top.texel.y as u32],
                    tiles: [top.tile as u32, bottom.tile as u32],
                    first_row: place.y as u32,
                    rows: place.height as u32,
                    cells: [place.x as u32, place.right() as u32],
                    offset: (part.x % COLUMN - place.x) as i32,
                });
            }
        }
        let texel = layout.address(panel.corner()).texel
            + Point::new(column - panel.x / COLUMN, cells.y - panel.y);
        let (first_tile, tiles) = layout.tiles_that_see(cells, panel);
        self.ghosts.push(Ghost {
            texel: [texel.x as u32, texel.y as u32],
            rows: cells.height as u32,
            slot: self.slots,
            first_scrap,
            scraps: self.scraps.len() as u32 - first_scrap,
            first_tile: first_tile as u32,
            tiles: [tiles.x as u32, tiles.y as u32],
        });
        self.slots += 1 + cells.height as u32;
    }
}

fn by_column(cells: Rect) -> impl Iterator<Item = Rect> {
    cells.in_grid(COLUMN, 1).columns().filter_map(move |column| {
        Rect::new(column * COLUMN, cells.y, COLUMN, cells.height).intersection(cells)
    })
}
