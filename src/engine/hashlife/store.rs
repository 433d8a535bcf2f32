//! Every distinct square of cells, stored once, with what is known of its future.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use super::leaf::Leaf;

/// The id of a leaf or a node. Its kind and its level are known from where it was found.
pub type Id = u32;
/// Empty space, at every level.
pub const EMPTY: Id = 0;
pub const UNKNOWN: Id = Id::MAX;
/// The bit that is set in the ids of leaves, so that no two levels share a list of quarters.
const LEAF: Id = 1 << 31;

/// A square larger than a leaf, with its known futures.
#[derive(Clone, Copy)]
pub struct Node {
    /// The quarters, in the order NW, NE, SW, SE.
    pub quarters: [Id; 4],
    /// The node's middle after the most generations that it can be known for: a quarter of the node's side.
    pub full: Id,
    /// The node's middle after fewer generations, whose number `stamp` identifies.
    pub partial: Id,
    pub stamp: u32,
}

/// The nodes and leaves, with hash tables that keep each of them unique.
pub struct Store<L> {
    nodes: Vec<Node>,
    leaves: Vec<L>,
    node_ids: HashTable<Id>,
    leaf_ids: HashTable<Id>,
}

impl<L: Leaf> Default for Store<L> {
    fn default() -> Self {
        Self {
            nodes: vec![Node { quarters: [EMPTY; 4], full: EMPTY, partial: EMPTY, stamp: 0 }],
            leaves: vec![L::default()],
            node_ids: HashTable::new(),
            leaf_ids: HashTable::new(),
        }
    }
}

#[inline(always)]
fn hash_quarters([nw, ne, sw, se]: [Id; 4]) -> u64 {
    FxBuildHasher
        .hash_one((u64::from(nw) << 32 | u64::from(ne), u64::from(sw) << 32 | u64::from(se)))
}

#[inline(always)]
fn hash_leaf(leaf: &impl Leaf) -> u64 {
    FxBuildHasher.hash_one(leaf.as_bytes())
}

/// Returns 1 for a leaf's id or 0 for a node's, and its index among its kind.
#[inline(always)]
pub fn place(id: Id) -> (usize, usize) {
    (usize::from(id & LEAF != 0), (id & !LEAF) as usize)
}

impl<L: Leaf> Store<L> {
    /// The largest size of a store. A larger one would run out of ids.
    pub const MAX_BYTES: u64 = 60 << 30;
    /// The bytes counted for a node and for a leaf, with room for the tables at their emptiest and for
    /// a collection.
    pub const NODE_BYTES: u64 = size_of::<Node>() as u64 + 16;
    pub const LEAF_BYTES: u64 = size_of::<L>() as u64 + 16;

    #[inline(always)]
    pub fn node(&mut self, id: Id) -> &mut Node {
        &mut self.nodes[id as usize]
    }

    #[inline(always)]
    pub fn quarters(&self, id: Id) -> [Id; 4] {
        self.nodes[id as usize].quarters
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> &L {
        &self.leaves[(id & !LEAF) as usize]
    }

    #[inline(always)]
    pub fn join(&mut self, quarters: [Id; 4]) -> Id {
        if quarters == [EMPTY; 4] {
            return EMPTY;
        }
        let of = |id: &Id| self.nodes[*id as usize].quarters;
        match self.node_ids.entry(
            hash_quarters(quarters),
            |id| of(id) == quarters,
            |id| hash_quarters(of(id)),
        ) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                self.nodes.push(Node { quarters, full: UNKNOWN, partial: UNKNOWN, stamp: 0 });
                *entry.insert(self.nodes.len() as Id - 1).get()
            }
        }
    }

    #[inline(always)]
    pub fn add_leaf(&mut self, leaf: L) -> Id {
        if leaf == L::default() {
            return EMPTY;
        }
        let of = |id: &Id| &self.leaves[(id & !LEAF) as usize];
        match self.leaf_ids.entry(hash_leaf(&leaf), |id| *of(id) == leaf, |id| hash_leaf(of(id))) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                self.leaves.push(leaf);
                *entry.insert((self.leaves.len() as Id - 1) | LEAF).get()
            }
        }
    }

    pub fn bytes(&self) -> u64 {
        self.nodes.len() as u64 * Self::NODE_BYTES + self.leaves.len() as u64 * Self::LEAF_BYTES
    }

    /// A zero for each node and each leaf, to be found by [`place`].
    pub fn zeroed_tables(&self) -> [Vec<u32>; 2] {
        [vec![0; self.nodes.len()], vec![0; self.leaves.len()]]
    }

    /// Gives back the memory that a collection has freed.
    pub fn shrink(&mut self) {
        self.nodes.shrink_to_fit();
        self.leaves.shrink_to_fit();
        self.node_ids.shrink_to_fit(|&id| hash_quarters(self.nodes[id as usize].quarters));
        self.leaf_ids.shrink_to_fit(|&id| hash_leaf(&self.leaves[place(id).1]));
    }

    pub fn forget_futures(&mut self) {
        for node in &mut self.nodes[1..] {
            (node.full, node.stamp) = (UNKNOWN, 0);
        }
    }

    /// Drops all that cannot be reached from `root` through quarters and full futures, and returns
    /// the root's new id.
    pub fn collect(&mut self, root: Id) -> Id {
        let mut new_ids = [vec![UNKNOWN; self.nodes.len()], vec![UNKNOWN; self.leaves.len()]];
        new_ids[1][0] = EMPTY;
        let mut reached = vec![EMPTY, root];
        while let Some(id) = reached.pop() {
            let (kind, index) = place(id);
            if std::mem::replace(&mut new_ids[kind][index], EMPTY) == UNKNOWN && kind == 0 {
                let Node { quarters, full, .. } = self.nodes[index];
                reached.extend(quarters.into_iter().chain((full != UNKNOWN).then_some(full)));
            }
        }
        for (ids, first) in new_ids.iter_mut().zip([0, LEAF]) {
            ids.iter_mut()
                .filter(|id| **id != UNKNOWN)
                .zip(first..)
                .for_each(|(id, new)| *id = new);
        }
        let renamed = |id: Id| if id == UNKNOWN { id } else { new_ids[place(id).0][place(id).1] };

        let [mut node_fates, mut leaf_fates] = new_ids.each_ref().map(|ids| ids.iter());
        self.leaves.retain(|_| leaf_fates.next() != Some(&UNKNOWN));
        self.nodes.retain(|_| node_fates.next() != Some(&UNKNOWN));
        self.node_ids.clear();
        self.leaf_ids.clear();
        for node in &mut self.nodes {
            *node = Node {
                quarters: node.quarters.map(renamed),
                full: renamed(node.full),
                partial: EMPTY,
                stamp: 0,
            };
        }
        let node_hash = |id: &Id| hash_quarters(self.nodes[*id as usize].quarters);
        for id in 1..self.nodes.len() as Id {
            self.node_ids.insert_unique(node_hash(&id), id, node_hash);
        }
        let leaf_hash = |id: &Id| hash_leaf(&self.leaves[place(*id).1]);
        for id in (1..self.leaves.len() as Id).map(|index| index | LEAF) {
            self.leaf_ids.insert_unique(leaf_hash(&id), id, leaf_hash);
        }
        renamed(root)
    }
}
