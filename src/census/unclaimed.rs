//! Reads the cells of a board that no object has claimed yet.

use super::Result;
use crate::engine::Engine;
use crate::geometry::Rect;
use crate::pattern::{Cells, Word};
use crate::topology::Topology;

/// The cells of a board, except those that the slow pass has already assigned to an object.
pub(super) struct UnclaimedCells<'a> {
    pub engine: &'a mut dyn Engine,
    pub topology: Topology,
    pub claimed: Cells,
}

impl UnclaimedCells<'_> {
    /// Fills `words` with the cells of `region`, relative to its corner. The region may cross seams.
    /// Live words come with `true`, to be set, and claimed words follow with `false`, to be cleared.
    pub fn read(&mut self, region: Rect, words: &mut Vec<(Word, bool)>) -> Result<()> {
        words.clear();
        for piece in self.topology.pieces(region) {
            let offset = piece.offset() - region.corner();
            self.engine.read(piece.board, &mut |live| {
                words.extend(live.iter().map(|word| (word.moved(offset), true)));
                Ok(())
            })?;
            let claimed = self.claimed.rows(piece.board.rows()).iter();
            words.extend(
                claimed.map(|word| (word.clipped(piece.board.columns()).moved(offset), false)),
            );
        }
        Ok(())
    }
}
