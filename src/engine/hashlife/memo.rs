//! What has been worked out about squares of the tree, in bounded memory.

use rustc_hash::FxHashMap;

use super::store::Id;
use crate::memory::Bytes;

/// A cache of one value for each square. When it is full it forgets the smaller half of its squares,
/// which are the cheapest to work out again.
pub struct Memo<T> {
    known: FxHashMap<Id, (u8, T)>,
    capacity: usize,
    /// Whether it has ever been full.
    has_overflowed: bool,
}

impl<T: Copy> Memo<T> {
    pub fn within(memory: Bytes) -> Self {
        // A table that grows holds its entries about three and a half times over.
        let capacity = memory.0 as usize / (4 * size_of::<(Id, (u8, T))>());
        Self { known: FxHashMap::default(), capacity, has_overflowed: false }
    }

    pub fn clear(&mut self) {
        (self.known, self.has_overflowed) = (FxHashMap::default(), false);
    }

    /// Returns the cache, which is first emptied if it has overflowed. One that is kept from frame to frame then
    /// cannot crowd out the tree.
    pub fn unless_overflowed(&mut self) -> &mut Self {
        if self.has_overflowed {
            self.clear();
        }
        self
    }

    pub fn get(&self, id: Id) -> Option<T> {
        self.known.get(&id).map(|&(_, value)| value)
    }

    pub fn insert(&mut self, id: Id, level: u8, value: T) {
        if self.known.len() >= self.capacity {
            let mut levels = Vec::from_iter(self.known.values().map(|&(level, _)| level));
            let median = *levels.select_nth_unstable(self.known.len() / 2).1;
            self.known.retain(|_, (level, _)| *level > median);
            self.has_overflowed = true;
        }
        self.known.insert(id, (level, value));
    }
}
