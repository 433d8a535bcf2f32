//! Turns tiles back into words in reading order.

use super::atlas::HALO;
use crate::engine::Result;
use crate::engine::interleave::{self, Row};
use crate::geometry::Rect;
use crate::pattern::Word;
use crate::topology::Topology;

/// Streams the live cells in `region`, about `batch` words at a time. A band is tiles side by side:
/// the cells of each, measured from the anchor, and its rows.
pub fn words<R: AsRef<[Row]>>(
    bands: impl Iterator<Item = Vec<(Rect, R)>>,
    topology: Topology,
    region: Rect,
    batch: usize,
    mut sink: impl FnMut(&[Word]) -> Result<()>,
) -> Result<()> {
    let (anchor, mut words) = (topology.anchor(), Vec::new());
    for band in bands {
        let cells = band[0].0.moved(anchor);
        for y in cells.y.max(region.y)..cells.bottom().min(region.bottom()) {
            for (tile, rows) in &band {
                let (row, left) = (rows.as_ref()[(y - cells.y) as usize], tile.x + anchor.x - HALO);
                interleave::append_words(&mut words, row, left, y, region.columns());
            }
            if words.len() >= batch {
                sink(&words)?;
                words.clear();
            }
        }
    }
    sink(&words)
}
