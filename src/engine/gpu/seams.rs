//! Works out what each tile sees beyond the edge of its panel, as tables for
//! `shaders/shared/window.wgsl` and `shaders/import.wgsl`.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

use super::layout::Layout;
use crate::engine::interleave;
use crate::engine::texels::{COLUMN, HALO};
use crate::geometry::{Isometry, Point, Rect};

/// See `shaders/shared/window.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq, Hash, Pod, Zeroable)]
pub struct HaloSegment {
    cells: [u32; 4],
    first_row: u32,
    rows: u32,
    offset: i32,
    flags: u32,
    place: [u32; 2],
    first_tile: u32,
    tiles_and_zone: u32,
}

/// The flags of a [`HaloSegment`].
const REVERSES_CELLS: u32 = 1;
const REVERSES_ROWS: u32 = 2;
const TRANSPOSES: u32 = 4;
const IS_IMPORTED: u32 = 8;

/// The seams of one sheet.
#[derive(Default)]
pub struct Seams {
    /// The start and the end of each tile's halo segments. Places and tiles in a segment are measured
    /// from its own tile, so all the tiles along a straight seam can share one list.
    pub segments_of_tiles: Vec<[u32; 2]>,
    pub segments: Vec<HaloSegment>,
    /// The place of each texel that is imported from another sheet.
    pub imports: Vec<u32>,
    /// The sheets that texels are imported from, each with its range of `imports`.
    pub sources: Vec<(usize, Range<u32>)>,
}

/// A halo segment whose place among the imports is not yet known.
struct Import {
    segment: usize,
    sheet: usize,
    texel: Point,
    rows: u32,
}

impl Seams {
    pub fn new(layout: &Layout, sheet: usize) -> Self {
        let segments_of_tiles = vec![[0; 2]; 32 * layout.flag_words(sheet) as usize];
        let mut seams = Self { segments_of_tiles, ..Self::default() };
        let (mut lists, mut list, mut imports) = (FxHashMap::default(), Vec::new(), Vec::new());
        for panel in layout.panels_of(sheet).map(|number| layout.cells_of(number)) {
            for tile in layout.tiles_at_the_edge(panel) {
                let start = seams.segments.len();
                list.clear();
                for (part, to_unrolled) in parts_beyond(layout, panel, tile) {
                    let (segment, from) =
                        (HaloSegment::new(layout, tile, part, to_unrolled), part.corner());
                    if segment.flags & IS_IMPORTED != 0 {
                        let from = layout.address(from);
                        let segment = start + list.len();
                        imports.push(Import {
                            segment,
                            sheet: from.sheet,
                            texel: from.texel,
                            rows: part.height as u32,
                        });
                    }
                    list.push(segment);
                }
                let is_shared = list.iter().all(|segment| segment.flags & IS_IMPORTED == 0);
                let range = lists.get(&list).copied().unwrap_or_else(|| {
                    seams.segments.extend(&list);
                    let range = [start as u32, seams.segments.len() as u32];
                    lists.extend(is_shared.then(|| (list.clone(), range)));
                    range
                });
                seams.segments_of_tiles[layout.address(tile.corner()).tile as usize] = range;
            }
        }
        seams.place_imports(imports);
        seams
    }

    fn place_imports(&mut self, mut imports: Vec<Import>) {
        imports.sort_by_key(|import| import.sheet);
        for from_one_sheet in imports.chunk_by(|a, b| a.sheet == b.sheet) {
            let first = self.imports.len() as u32;
            for &Import { segment, texel, rows, .. } in from_one_sheet {
                let segment = &mut self.segments[segment];
                segment.place = [self.imports.len() as u32, 0];
                let rows = (0..rows).map(|row| texel.y as u32 + row);
                self.imports.extend(rows.map(|y| y << 16 | texel.x as u32));
            }
            self.sources.push((from_one_sheet[0].sheet, first..self.imports.len() as u32));
        }
    }
}

/// The cells beyond `panel` that `tile` can see, a column of a panel at a time. Each part comes with
/// the motion that takes it to where it is seen.
fn parts_beyond(
    layout: &Layout,
    panel: Rect,
    tile: Rect,
) -> impl Iterator<Item = (Rect, Isometry)> {
    let anchor = layout.grid.bounds().corner();
    layout.grid.topology().pieces(tile.grown(HALO).moved(anchor)).flat_map(move |piece| {
        let way = piece.to_unrolled();
        let way = Isometry::taking(Point::default(), way.of(anchor) - anchor, way.orientation);
        let parts = layout.by_panel(piece.board().moved(-anchor));
        let beyond = parts.filter(move |part| !panel.contains(part.placed(way)));
        beyond.flat_map(by_column).map(move |part| (part, way))
    })
}

fn by_column(cells: Rect) -> impl Iterator<Item = Rect> {
    cells.in_grid(COLUMN, 1).columns().filter_map(move |column| {
        Rect::new(column * COLUMN, cells.y, COLUMN, cells.height).intersection(cells)
    })
}

impl HaloSegment {
    fn new(layout: &Layout, tile: Rect, part: Rect, to_unrolled: Isometry) -> Self {
        let seen_at = part.placed(to_unrolled);
        let (own, top) = (layout.address(tile.corner()), layout.address(part.corner()));
        let bottom = layout.address(Point::new(part.x, part.bottom() - 1));
        let in_window = seen_at.moved(-tile.grown(HALO).corner());
        let side = |seen: Range<i64>, own: Range<i64>| {
            1 + u32::from(seen.start >= own.end) - u32::from(seen.end <= own.start)
        };
        let zone = 3 * side(seen_at.rows(), tile.rows()) + side(seen_at.columns(), tile.columns());
        let tiles = 1 + (bottom.tile - top.tile) / layout.columns();
        let place = top.texel - own.texel;

        let (east, south) = (to_unrolled.orientation.east(), to_unrolled.orientation.south());
        let (reverses_cells, transposes) = (east.x + east.y < 0, east.x == 0);
        let flags = [
            (reverses_cells, REVERSES_CELLS),
            (south.x + south.y < 0, REVERSES_ROWS),
            (transposes, TRANSPOSES),
            (top.sheet != own.sheet, IS_IMPORTED),
        ];
        let flags: u32 =
            flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).sum();
        let in_column = part.x % COLUMN;
        let first_cell =
            HALO + if reverses_cells { COLUMN - in_column - part.width } else { in_column };
        Self {
            cells: interleave::mask(in_window.columns()).map(|bits| bits as u32),
            first_row: in_window.y as u32,
            rows: in_window.height as u32,
            offset: (first_cell - if transposes { in_window.y } else { in_window.x }) as i32,
            flags: flags | (in_window.x as u32) << 8,
            place: [place.x as u32, place.y as u32],
            first_tile: layout.number_of(top).wrapping_sub(layout.number_of(own)),
            tiles_and_zone: zone << 16 | tiles as u32,
        }
    }
}
