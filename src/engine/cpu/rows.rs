//! A buffer of rows that starts on a cache line and takes no memory until it is written.

use std::ops::{Deref, DerefMut};

use crate::engine::interleave::Row;

const LINE_WORDS: usize = 8;

#[derive(Default)]
pub struct Rows {
    /// Plain words, because only those get their zeros from the system a page at a time.
    words: Vec<u64>,
    start: usize,
    len: usize,
}

impl Rows {
    pub fn zeroed(len: usize) -> Self {
        let words = vec![0u64; 4 * len + LINE_WORDS];
        let start = words.as_ptr().addr().wrapping_neg() / 8 % LINE_WORDS;
        Self { words, start, len }
    }

    /// Makes room for at least `len` rows, keeping those there are.
    pub fn grow_to(&mut self, len: usize) {
        if len > self.len {
            let mut larger = Self::zeroed(len.max(2 * self.len));
            larger[..self.len].copy_from_slice(self);
            *self = larger;
        }
    }
}

impl Deref for Rows {
    type Target = [Row];

    #[inline]
    fn deref(&self) -> &[Row] {
        self.words[self.start..self.start + 4 * self.len].as_chunks().0
    }
}

impl DerefMut for Rows {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Row] {
        self.words[self.start..self.start + 4 * self.len].as_chunks_mut().0
    }
}
