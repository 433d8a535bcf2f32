//! The square that holds the whole pattern, centred on the plane's anchor: resizing it, editing it,
//! and turning it to and from a [`Tree`].

use super::leaf::Leaf;
use super::store::{EMPTY, Id, Store, place};
use crate::engine::{BranchSink, Result};
use crate::geometry::{Point, Rect};
use crate::pattern::{Branch, Tree, TreeBuilder};
use crate::topology::Topology;

/// The square that holds the whole pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Root {
    pub id: Id,
    /// The square's level, which is at least [`Self::LEAST_LEVEL`].
    pub level: u8,
}

impl Root {
    /// This is above the level of any leaf, so a root always has quarters that meet at the anchor.
    const LEAST_LEVEL: u8 = 5;
    pub const EMPTY: Self = Self { id: EMPTY, level: Self::LEAST_LEVEL };

    pub fn corner(self) -> Point {
        Topology::PLANE.anchor() - Point::new(1 << (self.level - 1), 1 << (self.level - 1))
    }

    /// The same cells in a square of at least `level`.
    pub fn grown_to(mut self, level: u8, store: &mut Store<impl Leaf>) -> Self {
        while self.level < level {
            let quarters = store.quarters(self.id);
            let quarters = std::array::from_fn(|at| store.join(alone_in(3 - at, quarters[at])));
            self = Self { id: store.join(quarters), level: self.level + 1 };
        }
        self
    }

    /// The same cells in the smallest square that holds them.
    pub fn trimmed(mut self, store: &mut Store<impl Leaf>) -> Self {
        while self.level > Self::LEAST_LEVEL {
            let parts = store.quarters(self.id).map(|id| store.quarters(id));
            let inner: [Id; 4] = std::array::from_fn(|at| parts[at][3 - at]);
            if (0..4).any(|at| parts[at] != alone_in(3 - at, inner[at])) {
                break;
            }
            self = Self { id: store.join(inner), level: self.level - 1 };
        }
        self
    }

    /// Returns this square with the cells of `other` laid over it or, unless it `lays` them, emptied.
    pub fn edited(self, other: Self, lays: bool, store: &mut Store<impl Leaf>) -> Self {
        let level = self.level.max(other.level);
        let [ours, theirs] = [self, other].map(|root| root.grown_to(level, store).id);
        Self { id: merge(store, [ours, theirs], level, lays), level }.trimmed(store)
    }

    /// Returns only the cells within `region`.
    pub fn clipped(self, region: Rect, store: &mut Store<impl Leaf>) -> Self {
        let id = clip(store, self.id, self.level, region.moved(-self.corner()));
        Self { id, ..self }.trimmed(store)
    }

    pub fn of_tree<L: Leaf>(tree: &Tree, store: &mut Store<L>) -> Self {
        let tree = &*tree.in_form(L::HAS_STATES);
        match tree.branches().last() {
            None => Self::EMPTY,
            Some(root) if root.level() < Self::LEAST_LEVEL => {
                Self::of_tree(&Tree::from(&tree.expand_states()), store)
            }
            Some(root) => {
                let mut ids = vec![EMPTY];
                for branch in tree.branches() {
                    ids.push(match *branch {
                        Branch::Fork { level, quarters } if level == L::LEVEL => {
                            store.add_leaf(L::of_fork(tree, quarters))
                        }
                        Branch::Fork { level, quarters } if level > L::LEVEL => {
                            store.join(quarters.map(|number| ids[number as usize]))
                        }
                        _ => EMPTY,
                    });
                }
                Self { id: ids[ids.len() - 1], level: root.level() }.trimmed(store)
            }
        }
    }

    pub fn branches(
        self,
        store: &Store<impl Leaf>,
        builder: TreeBuilder,
        sink: &mut BranchSink,
    ) -> Result<()> {
        Exporter { store, builder, numbers: store.zeroed_tables(), sink }
            .number(self.id, self.level)
            .map(drop)
    }
}

/// Four quarters of which only the one at `corner` is not empty.
fn alone_in(corner: usize, quarter: Id) -> [Id; 4] {
    std::array::from_fn(|at| if at == corner { quarter } else { EMPTY })
}

fn merge<L: Leaf>(store: &mut Store<L>, [ours, theirs]: [Id; 2], level: u8, lays: bool) -> Id {
    if theirs == EMPTY || ours == EMPTY {
        return if lays { ours | theirs } else { ours };
    }
    if level == L::LEVEL {
        return store.add_leaf(store.leaf(ours).edited(store.leaf(theirs), lays));
    }
    let [ours, theirs] = [store.quarters(ours), store.quarters(theirs)];
    let quarters = std::array::from_fn(|at| merge(store, [ours[at], theirs[at]], level - 1, lays));
    store.join(quarters)
}

/// Returns the cells of a square that are within `region`, which is measured from the square's corner.
fn clip<L: Leaf>(store: &mut Store<L>, id: Id, level: u8, region: Rect) -> Id {
    let square = Rect::new(0, 0, 1 << level, 1 << level);
    match square.intersection(region).filter(|_| id != EMPTY) {
        None => EMPTY,
        Some(part) if part == square => id,
        Some(part) if level == L::LEVEL => store.add_leaf(store.leaf(id).clipped(part)),
        Some(part) => {
            let mut quarters = store.quarters(id);
            for (quarter, corner) in quarters.iter_mut().zip(Rect::new(0, 0, 2, 2).points()) {
                *quarter =
                    clip(store, *quarter, level - 1, part.moved(-corner * (square.width / 2)));
            }
            store.join(quarters)
        }
    }
}

struct Exporter<'a, 'sink, L> {
    store: &'a Store<L>,
    builder: TreeBuilder,
    /// The branch numbers of the squares that have been exported.
    numbers: [Vec<u32>; 2],
    sink: &'a mut BranchSink<'sink>,
}

impl<L: Leaf> Exporter<'_, '_, L> {
    fn number(&mut self, id: Id, level: u8) -> Result<u32> {
        let (kind, index) = place(id);
        if id == EMPTY || self.numbers[kind][index] != 0 {
            return Ok(self.numbers[kind][index]);
        }
        self.numbers[kind][index] = if level == L::LEVEL {
            self.store.leaf(id).number_in(&mut self.builder)
        } else {
            let mut quarters = self.store.quarters(id);
            for quarter in &mut quarters {
                *quarter = self.number(*quarter, level - 1)?;
            }
            self.builder.number(Branch::Fork { level, quarters })
        };
        self.builder.drain().try_for_each(&mut *self.sink)?;
        Ok(self.numbers[kind][index])
    }
}
