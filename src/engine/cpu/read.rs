//! Turns tiles back into words in reading order.

use super::atlas::{Atlas, HALO, Slot};
use crate::engine::Result;
use crate::engine::interleave::{self, Row};
use crate::geometry::Rect;
use crate::pattern::Word;

/// Streams the live cells in `region`, about `batch` words at a time. `rows_of` gives the number of
/// a tile's first row that may have any, and the rows from there on.
pub fn words<'a>(
    atlas: &Atlas,
    region: Rect,
    rows_of: impl Fn(Slot) -> (i64, &'a [Row]),
    batch: usize,
    mut sink: impl FnMut(&[Word]) -> Result<()>,
) -> Result<()> {
    let anchor = atlas.topology.anchor();
    let cells_of = |slot| atlas.cells_at(atlas.place(slot)).moved(anchor);
    let (slots, mut words) = (atlas.slots_under(region.moved(-anchor)), Vec::new());
    for band in slots.chunk_by(|&a, &b| atlas.place(a).y == atlas.place(b).y) {
        let tiles = Vec::from_iter(band.iter().map(|&slot| (cells_of(slot).x, rows_of(slot))));
        let cells = cells_of(band[0]);
        for y in cells.y.max(region.y)..cells.bottom().min(region.bottom()) {
            for &(left, (first, rows)) in &tiles {
                if let Some(&row) = rows.get((y - cells.y - first) as usize) {
                    interleave::append_words(&mut words, row, left - HALO, y, region.columns());
                }
            }
            if words.len() >= batch {
                sink(&words)?;
                words.clear();
            }
        }
    }
    sink(&words)
}
