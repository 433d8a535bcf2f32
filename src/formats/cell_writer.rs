//! What every format that lists cells is written through.

use std::io;

use crate::pattern::Word;

/// Takes a board's live cells in reading order.
pub trait CellWriter {
    fn write(&mut self, words: &[Word]) -> io::Result<()>;

    fn finish(&mut self) -> io::Result<()> {
        Ok(())
    }
}
