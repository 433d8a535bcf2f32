//! Reads the cells of a board that no object has claimed yet.

use super::Result;
use crate::engine::Engine;
use crate::geometry::{Point, Rect};
use crate::pattern::{Cells, Word};
use crate::rule::AnyRule;
use crate::topology::Topology;

/// The cells of a board, except those that the slow pass has already assigned to an object.
pub(super) struct UnclaimedCells<'a> {
    pub engine: &'a mut dyn Engine,
    pub topology: Topology,
    pub claimed: Cells,
    /// The region in which a pattern does what it would do on the plane. It ends at walls, and at twisted seams
    /// if the rule lacks their symmetry.
    pub open_space: Option<Rect>,
    /// Whether objects are made of the board's dead cells, as on a finite board whose background is alive.
    is_inverted: bool,
}

impl<'a> UnclaimedCells<'a> {
    pub fn new(engine: &'a mut dyn Engine, rule: &AnyRule, topology: Topology) -> Self {
        let has_bounds = topology.has_walls() || !rule.looks_the_same_across(topology.edges());
        Self {
            is_inverted: topology.is_finite() && rule.is_background_alive(engine.parity()),
            engine,
            topology,
            claimed: Cells::default(),
            open_space: has_bounds.then(|| topology.bounds()),
        }
    }

    /// Whether an object whose phases have this `reach` would be one on this board.
    pub fn has_room_for(&self, reach: Rect) -> bool {
        self.open_space.is_none_or(|space| space.contains(reach))
    }

    /// Fills `words` with the cells of `region`, relative to its corner. The region may cross seams.
    /// Live words come with `true`, to be set, and claimed words follow with `false`, to be cleared.
    pub fn read(&mut self, region: Rect, words: &mut Vec<(Word, bool)>) -> Result<()> {
        words.clear();
        for piece in self.topology.pieces(region) {
            let (board, to_region) = (piece.board(), piece.to_unrolled().moved(-region.corner()));
            let mut add =
                |word: Word, is_live| words.extend(word.placed(to_region).map(|it| (it, is_live)));
            let mut add_live = |live: &[Word]| {
                live.iter().for_each(|&word| add(word, true));
                Ok(())
            };
            match self.is_inverted {
                true => add_live(self.engine.cells(board)?.complement(board).words())?,
                false => self.engine.read(board, &mut add_live)?,
            }
            self.claimed
                .rows(board.rows())
                .iter()
                .for_each(|word| add(word.clipped(board.columns()), false));
        }
        Ok(())
    }
}

/// Counts those of some unrolled `cells` that are only another image of one of the rest. There are such cells around
/// the corners of a sphere or a cross-surface, where the board meets itself.
pub(super) fn repeated_cells(cells: &Cells, topology: Topology) -> u64 {
    (cells.population() - cells.wrapped(Point::default(), topology).population()) as u64
}
