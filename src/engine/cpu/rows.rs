//! A buffer of rows that starts on a page and takes no memory until it is written.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

use crate::engine::interleave::Row;

/// A buffer of rows in anonymous mapped memory.
#[derive(Default)]
pub struct Rows(Option<MmapMut>);

impl Rows {
    /// Allocates `len` empty rows. Like any allocation, it ends the process if it fails, so check the
    /// budget first.
    pub fn zeroed(len: usize) -> Self {
        let layout = std::alloc::Layout::array::<Row>(len).expect("a size within the budget");
        let pages = MmapMut::map_anon(layout.size())
            .unwrap_or_else(|_| std::alloc::handle_alloc_error(layout));
        // This is only a hint, but it saves most page faults and TLB misses.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Self(Some(pages))
    }

    /// Allocates `len` rows, of which the first are a copy of `rows`.
    pub fn starting_with(rows: &[Row], len: usize) -> Self {
        let mut all = Self::zeroed(len);
        all[..rows.len()].copy_from_slice(rows);
        all
    }
}

impl Deref for Rows {
    type Target = [Row];

    #[inline]
    fn deref(&self) -> &[Row] {
        self.0.as_deref().map_or(&[], bytemuck::cast_slice)
    }
}

impl DerefMut for Rows {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Row] {
        self.0.as_deref_mut().map_or(&mut [], bytemuck::cast_slice_mut)
    }
}
