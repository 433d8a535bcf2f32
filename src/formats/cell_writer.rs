//! The interface that the writers of all cell-listing formats implement.

use std::io;

use crate::pattern::Word;

/// A writer that is given a board's live cells in reading order.
pub trait CellWriter {
    fn write(&mut self, words: &[Word]) -> io::Result<()>;

    fn finish(&mut self) -> io::Result<()> {
        Ok(())
    }
}
