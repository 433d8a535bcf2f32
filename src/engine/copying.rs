//! Moves a board's cells to another engine or into a quadtree, a part at a time, so that the whole is
//! never held in a third form.

use super::{BranchSink, Engine, EngineError, EngineKind, Result, WordSink};
use crate::geometry::Rect;
use crate::memory::{Budget, Bytes, Reservation};
use crate::pattern::{Cells, CellsBuilder, States, StatesBuilder, Tree, TreeBuilder, Word};
use crate::soup::Soup;
use crate::topology::Topology;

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
            let last = std::mem::replace(&mut band, band_of(word.y));
            if last != band && part.bytes() >= PART_BYTES {
                take(std::mem::take(&mut part).finish())?;
            }
            part.add(word);
        }
        Ok(())
    })?;
    take(part.finish())
}

/// Works like [`in_bands`], for all the states of a board.
fn states_in_bands(
    engine: &mut (impl Engine + ?Sized),
    mut take: impl FnMut(States) -> Result<()>,
) -> Result<()> {
    let (mut part, mut band) = (StatesBuilder::default(), 0);
    engine.read_states(Rect::EVERYWHERE, &mut |words| {
        for word in words {
            let last = std::mem::replace(&mut band, band_of(word.y));
            if last != band && part.bytes() >= PART_BYTES {
                take(std::mem::take(&mut part).finish())?;
            }
            part.add(word);
        }
        Ok(())
    })?;
    take(part.finish())
}

fn band_of(y: i64) -> i64 {
    (y - Topology::PLANE.anchor().y) >> 6
}

/// Implements [`Engine::fill_with_soup`] for an engine that has no faster way than to be given the cells.
pub fn paint_soup(engine: &mut dyn Engine, soup: &Soup) -> Result<()> {
    const BAND_CELLS: i64 = 1 << 20;
    let grid = engine.topology().finite().ok_or(EngineError::NeedsFiniteGrid("a soup"))?;
    engine.clear()?;
    let (bounds, soup) = (grid.bounds(), soup.suited_to(engine.rule()));
    let at_origin = bounds.moved(-bounds.corner());
    at_origin.bands(BAND_CELLS).try_for_each(|band| {
        let states = soup.with_states(soup.cells(at_origin, band.rows()), engine.rule());
        engine.set_states(&states.moved(bounds.corner()))
    })
}

/// Copies the board of one engine to another, which must be empty.
pub fn copy_cells(from: &mut dyn Engine, to: &mut dyn Engine) -> Result<()> {
    to.set_parity(from.parity())?;
    match from.rule().two_state() {
        Some(_) => in_bands(|sink| from.read(Rect::EVERYWHERE, sink), |cells| to.set(&cells, true)),
        None => states_in_bands(from, |cells| to.set_states(&cells)),
    }
}

/// Works like [`copy_cells`] between engines of different rules, whose states may differ too.
pub fn convert_cells(from: &mut dyn Engine, to: &mut dyn Engine) -> Result<()> {
    let map = from.rule().states_under(to.rule());
    to.set_parity(from.parity())?;
    if from.kind() != EngineKind::HashLife || from.topology().has_edges() {
        return states_in_bands(from, |cells| to.set_states(&cells.mapped(&map)));
    }
    let (tree, _reservation) = tree_of(from)?;
    to.load_tree(&tree.converted(to.rule().two_state().is_none(), &map))
}

/// Returns a board as a quadtree, with the memory that is reserved for it.
pub fn tree_of(engine: &mut (impl Engine + ?Sized)) -> Result<(Tree, Reservation)> {
    let (mut tree, mut reservation) = (Tree::default(), engine.budget().empty_reservation());
    engine.branches(&mut |branch| {
        tree.push(branch).expect("quarters come first");
        Ok(reservation.resize(Bytes(tree.bytes()))?)
    })?;
    Ok((tree, reservation))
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

/// Works like [`branches_of`], for all the states of a board.
pub fn branches_of_states(
    engine: &mut (impl Engine + ?Sized),
    cache: Bytes,
    sink: &mut BranchSink,
) -> Result<()> {
    let (mut builder, mut squares) = (TreeBuilder::within(cache.0), Vec::new());
    states_in_bands(engine, |cells| {
        squares.extend(builder.state_squares(&cells, Topology::PLANE.anchor().y));
        builder.drain().try_for_each(&mut *sink)
    })?;
    builder.join_at_the_anchor(squares, 6);
    builder.drain().try_for_each(sink)
}

/// Lists the cells of a tree, unless the list would not fit in `budget`, and hands them to `take`.
pub fn with_cells_of<T>(
    tree: &Tree,
    budget: &Budget,
    take: impl FnOnce(States) -> Result<T>,
) -> Result<T> {
    let bytes = tree.expanded_words().saturating_mul(size_of::<Word>() as u128);
    let reservation = budget.reserve(Bytes(bytes.try_into().unwrap_or(u64::MAX)));
    let _reservation = reservation.map_err(|_| EngineError::TooManyCells(tree.population()))?;
    take(tree.expand_states())
}
