//! Every distinct square of cells, stored once, with what is known of its future.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::index::Index;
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

/// The nodes and leaves, with indexes that keep each of them unique.
pub struct Store<L> {
    nodes: Vec<Node>,
    leaves: Vec<L>,
    node_ids: Index,
    leaf_ids: Index,
}

impl<L: Leaf> Default for Store<L> {
    fn default() -> Self {
        Self {
            nodes: vec![Node { quarters: [EMPTY; 4], full: EMPTY, partial: EMPTY, stamp: 0 }],
            leaves: vec![L::default()],
            node_ids: Index::of([].into_iter()),
            leaf_ids: Index::of([].into_iter()),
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
    /// The bytes counted for a node and for a leaf. A collection drops the indexes to make its own room.
    pub const NODE_BYTES: u64 = size_of::<Node>() as u64 + Index::BYTES_PER_ITEM;
    pub const LEAF_BYTES: u64 = size_of::<L>() as u64 + Index::BYTES_PER_ITEM;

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
        self.join_all([quarters])[0]
    }

    /// Returns the nodes with these quarters. Looking for several at once lets their cache misses overlap.
    #[inline(always)]
    pub fn join_all<const N: usize>(&mut self, squares: [[Id; 4]; N]) -> [Id; N] {
        let (mut ids, mut wrong) = ([EMPTY; N], 0u32);
        for (at, &quarters) in squares.iter().enumerate() {
            ids[at] = self.node_ids.guess(hash_quarters(quarters));
        }
        for (at, &quarters) in squares.iter().enumerate() {
            wrong |= u32::from(self.quarters(ids[at]) != quarters) << at;
        }
        while wrong != 0 {
            let at = wrong.trailing_zeros() as usize;
            (ids[at], wrong) = (self.find_or_add_node(squares[at]), wrong & (wrong - 1));
        }
        ids
    }

    #[inline(always)]
    fn find_or_add_node(&mut self, quarters: [Id; 4]) -> Id {
        if quarters == [EMPTY; 4] {
            return EMPTY;
        }
        if !self.node_ids.has_room_for(self.nodes.len()) {
            self.index_nodes();
        }
        let (is_it, new) =
            (|id| self.nodes[id as usize].quarters == quarters, self.nodes.len() as Id);
        let id = self.node_ids.find_or_add(hash_quarters(quarters), is_it, new);
        if id == new {
            self.nodes.push(Node { quarters, full: UNKNOWN, partial: UNKNOWN, stamp: 0 });
        }
        id
    }

    #[inline(always)]
    pub fn add_leaf(&mut self, leaf: L) -> Id {
        if leaf == L::default() {
            return EMPTY;
        }
        if !self.leaf_ids.has_room_for(self.leaves.len()) {
            self.index_leaves();
        }
        let (is_it, new) = (|index| self.leaves[index as usize] == leaf, self.leaves.len() as Id);
        let index = self.leaf_ids.find_or_add(hash_leaf(&leaf), is_it, new);
        if index == new {
            self.leaves.push(leaf);
        }
        index | LEAF
    }

    /// Makes the index afresh. The old one goes first, so that the two never take memory together.
    #[cold]
    fn index_nodes(&mut self) {
        self.node_ids = Index::vacated();
        self.node_ids = Index::of(self.nodes.iter().map(|node| hash_quarters(node.quarters)));
    }

    #[cold]
    fn index_leaves(&mut self) {
        self.leaf_ids = Index::vacated();
        self.leaf_ids = Index::of(self.leaves.iter().map(hash_leaf));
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
    }

    pub fn forget_futures(&mut self) {
        for node in &mut self.nodes[1..] {
            (node.full, node.stamp) = (UNKNOWN, 0);
        }
    }

    /// Drops all that cannot be reached from `root` through quarters and full futures, and returns
    /// the root's new id.
    pub fn collect(&mut self, root: Id) -> Id {
        (self.node_ids, self.leaf_ids) = (Index::vacated(), Index::vacated());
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
        for node in &mut self.nodes {
            *node = Node {
                quarters: node.quarters.map(renamed),
                full: renamed(node.full),
                partial: EMPTY,
                stamp: 0,
            };
        }
        let root = renamed(root);
        drop(new_ids);
        self.index_nodes();
        self.index_leaves();
        root
    }
}
