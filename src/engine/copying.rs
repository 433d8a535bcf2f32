//! Moves a board's cells to another engine or into a quadtree, a part at a time, so that the whole is
//! never held in a third form.

use super::{BranchSink, Engine, EngineError, Result, WordSink};
use crate::geometry::Rect;
use crate::memory::{Budget, Bytes};
use crate::pattern::{Cells, CellsBuilder, Tree, TreeBuilder, Word};
use crate::soup::Soup;
use crate::topology::{FiniteGrid, Topology};

/// A part is at least this many bytes of words, unless it is the last.
const PART_BYTES: u64 = 1 << 18;

/// Hands `take` all the cells that `read` streams, in parts that share no band of 64 rows.
fn in_bands(
    read: impl FnOnce(&mut WordSink) -> Result<()>,
    mut take: impl FnMut(Cells) -> Result<()>,
) -> Result<()> {
    let (mut part, mut band) = (CellsBuilder::default(), 0);
    read(&mut |words| {
        for &word in words {
            let last = std::mem::replace(&mut band, (word.y - Topology::PLANE.anchor().y) >> 6);
            if last != band && part.bytes() >= PART_BYTES {
                take(std::mem::take(&mut part).finish())?;
            }
            part.add(word);
        }
        Ok(())
    })?;
    take(part.finish())
}

/// Implements [`Engine::fill_with_soup`] for an engine that has no faster way than to be given the cells.
pub fn paint_soup(engine: &mut dyn Engine, grid: FiniteGrid, soup: &Soup) -> Result<()> {
    const BAND_CELLS: i64 = 1 << 20;
    engine.clear()?;
    let bounds = grid.bounds();
    bounds.bands(BAND_CELLS).try_for_each(|band| engine.set(&soup.cells(bounds, band.rows()), true))
}

/// Copies the board of one engine to another, which must be empty.
pub fn copy_cells(from: &mut dyn Engine, to: &mut dyn Engine) -> Result<()> {
    to.set_parity(from.parity())?;
    in_bands(|sink| from.read(Rect::EVERYWHERE, sink), |cells| to.set(&cells, true))
}

/// Streams the quadtree of the cells that `read` streams. Equal branches are shared, as far as a `cache`
/// of that size can remember them.
pub fn branches_of(
    read: impl FnOnce(&mut WordSink) -> Result<()>,
    cache: Bytes,
    sink: &mut BranchSink,
) -> Result<()> {
    let (mut builder, mut squares) = (TreeBuilder::within(cache.0), Vec::new());
    in_bands(read, |cells| {
        squares.extend(builder.word_squares(&cells, Topology::PLANE.anchor().y));
        builder.drain().try_for_each(&mut *sink)
    })?;
    builder.join_at_the_anchor(squares, 6);
    builder.drain().try_for_each(sink)
}

/// Lists the cells of a tree, unless the list would not fit in `budget`, and hands them to `take`.
pub fn with_cells_of<T>(
    tree: &Tree,
    budget: &Budget,
    take: impl FnOnce(Cells) -> Result<T>,
) -> Result<T> {
    let bytes = tree.expanded_words().saturating_mul(size_of::<Word>() as u128);
    let reservation = budget.reserve(Bytes(bytes.try_into().unwrap_or(u64::MAX)));
    let _reservation = reservation.map_err(|_| EngineError::TooManyCells(tree.population()))?;
    take(tree.expand())
}
