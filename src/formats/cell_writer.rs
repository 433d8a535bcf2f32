//! The interface that the writers of all cell-listing formats implement.

use std::io;

use crate::pattern::{StateWord, Word};

/// A writer that is given a board's live cells in reading order.
pub trait CellWriter {
    fn write(&mut self, words: &[Word]) -> io::Result<()>;

    /// Writes cells with their states. A format of two states writes all that are not empty.
    fn write_states(&mut self, words: &[StateWord]) -> io::Result<()> {
        self.write(&Vec::from_iter(words.iter().map(StateWord::occupied)))
    }

    fn finish(&mut self) -> io::Result<()> {
        Ok(())
    }
}
