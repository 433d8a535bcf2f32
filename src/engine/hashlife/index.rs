//! Finds an item of a list by its hash. HashLife spends most of its time here.
//!
//! A general hash table branches on each load from memory before it starts the next, so its cache misses queue up.
//! [`Index::guess`] has no branch, so the misses of several lookups overlap. It is nearly always right if the item
//! is there, and only a wrong guess needs [`Index::find_or_add`].

/// The slots that are looked at together.
const BUCKET: usize = 4;

/// A slot is 0, or has an item's number in its low bits and a *tag* from the item's hash in the rest. At most half of
/// the slots are used. An item whose bucket is full goes in the next. Item 0 is never held.
pub struct Index {
    buckets: Vec<[u32; BUCKET]>,
    /// The bits of a slot that hold a number.
    numbers: u32,
}

impl Index {
    /// The most bytes that an index takes for an item, which is just after it has grown.
    pub const BYTES_PER_ITEM: u64 = 16;

    /// Makes an index of items that are all different, with room for at least one more.
    pub fn of(hashes: impl ExactSizeIterator<Item = u64>) -> Self {
        let capacity = (hashes.len() + 1).next_power_of_two().max(256);
        let buckets = vec![[0; BUCKET]; 2 * capacity / BUCKET];
        let mut index = Self { buckets, numbers: (capacity - 1) as u32 };
        // These counts stay in the cache, so that no item waits for its bucket to be read.
        let mut counts = vec![0u8; index.buckets.len()];
        for (number, hash) in hashes.enumerate().skip(1) {
            let (mut at, tag) = index.place(hash);
            while usize::from(counts[at]) == BUCKET {
                at = index.after(at);
            }
            index.buckets[at][usize::from(counts[at])] = tag | number as u32;
            counts[at] += 1;
        }
        index
    }

    /// Makes an index that takes no memory, and must be replaced before it is used.
    pub fn vacated() -> Self {
        Self { buckets: Vec::new(), numbers: 0 }
    }

    #[inline(always)]
    pub fn has_room_for(&self, number: usize) -> bool {
        number <= self.numbers as usize
    }

    /// Returns a hash's bucket and its tag, which is never 0.
    #[inline(always)]
    fn place(&self, hash: u64) -> (usize, u32) {
        (hash as usize & (self.buckets.len() - 1), (hash >> 32) as u32 & !self.numbers | 1 << 31)
    }

    #[inline(always)]
    fn after(&self, bucket: usize) -> usize {
        (bucket + 1) & (self.buckets.len() - 1)
    }

    /// Returns the number of an item that may have this hash, or 0.
    #[inline(always)]
    pub fn guess(&self, hash: u64) -> u32 {
        let (at, tag) = self.place(hash);
        // Only a slot with this tag is left with no high bits.
        let [a, b, c, d] = self.buckets[at];
        let least = (a ^ tag).min(b ^ tag).min((c ^ tag).min(d ^ tag));
        std::hint::select_unpredictable(least <= self.numbers, least, 0)
    }

    /// Returns the number of the item with this hash that `is_it` or, if there is none, adds and returns `new`.
    #[inline(always)]
    pub fn find_or_add(&mut self, hash: u64, is_it: impl Fn(u32) -> bool, new: u32) -> u32 {
        let (mut at, tag) = self.place(hash);
        loop {
            let bucket = &mut self.buckets[at];
            for number in bucket.map(|slot| slot ^ tag) {
                if number <= self.numbers && is_it(number) {
                    return number;
                }
            }
            let used: usize = bucket.iter().map(|slot| (slot >> 31) as usize).sum();
            if let Some(slot) = bucket.get_mut(used) {
                *slot = tag | new;
                return new;
            }
            at = self.after(at);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_whose_hashes_collide_are_told_apart() {
        // These all start in the last bucket, with one tag, so they spill round the end of the table.
        let mut index = Index::of([0].into_iter());
        for number in 1..200 {
            assert_eq!(index.find_or_add(u64::MAX, |_| false, number), number);
        }
        for number in 1..200 {
            assert_eq!(index.find_or_add(u64::MAX, |it| it == number, 200), number);
        }
        assert_eq!([index.guess(u64::MAX), index.guess(0)], [1, 0]);
    }
}
