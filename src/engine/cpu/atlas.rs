//! Which tile holds which cells, and which tiles are neighbours.
//!
//! A torus has a fixed grid of tiles. The plane has a hash map of the tiles in use. Either way a
//! tile is known by its *slot*, and cells are measured from the topology's anchor.

use rustc_hash::FxHashMap;

use crate::geometry::{Point, Rect, div_ceil};
use crate::topology::Topology;

/// How far a tile sees beyond itself, and the generations in a full pass. Still lifes and
/// oscillators of period 2, 3, 4 and 6 all come out of such a pass unchanged.
pub const HALO: i64 = 12;
pub const WIDTH: i64 = 256 - 2 * HALO;
/// Eight tiles of this height with their halos fill most of a level-1 cache.
pub const HEIGHT: i64 = 128;

/// The index of a tile in the atlas and in the buffers of rows.
pub type Slot = u32;
/// The slot of a tile that is always empty. It stands for every tile that the plane lacks.
pub const VOID: Slot = 0;
/// A tile and those around it, in reading order.
pub type Neighbourhood = [Slot; 9];

/// Where the cells of a tile's window, the tile and its halo, are kept.
pub enum HaloMap {
    Grid(Neighbourhood),
    /// The parts of a window that a seam puts out of line with the grid. Each row's westmost segment
    /// comes before its others.
    Segments(Box<[HaloSegment]>),
}

/// The part of a window that lies in one tile.
#[derive(Clone, Copy)]
pub struct HaloSegment {
    pub slot: Slot,
    /// The segment's x, y, width and height, from the corner of the tile whose window this is.
    cells: [i16; 4],
    /// The offset from those coordinates to the cells' place in `slot`.
    offset: [i16; 2],
}

impl HaloSegment {
    #[inline]
    pub fn cells(self) -> Rect {
        let [x, y, width, height] = self.cells.map(i64::from);
        Rect { x, y, width, height }
    }

    #[inline]
    pub fn offset(self) -> Point {
        Point::new(self.offset[0].into(), self.offset[1].into())
    }
}

const NOWHERE: HaloMap = HaloMap::Grid([VOID; 9]);

/// The place of each tile on the board, and its neighbours.
pub struct Atlas {
    pub topology: Topology,
    /// The rectangle of the whole board, measured from the anchor.
    board: Rect,
    /// The column and band of the tile in each slot.
    places: Vec<Point>,
    halo_map: Vec<HaloMap>,
    plane: FxHashMap<Point, Slot>,
    vacant: Vec<Slot>,
}

impl Atlas {
    pub fn new(topology: Topology) -> Self {
        let mut atlas = Self {
            topology,
            board: topology.bounds().moved(-topology.anchor()),
            places: vec![Point::default()],
            halo_map: vec![NOWHERE],
            plane: FxHashMap::default(),
            vacant: Vec::new(),
        };
        if topology.torus().is_some() {
            for place in atlas.board.in_grid(WIDTH, HEIGHT).points() {
                atlas.halo_map.push(atlas.find_halo_map(place));
                atlas.places.push(place);
            }
        }
        atlas
    }

    /// One more than the highest slot that has been used.
    pub fn slots(&self) -> usize {
        self.places.len()
    }

    /// What [`Self::slots`] would be with `more` tiles in use.
    pub fn slots_with(&self, more: usize) -> usize {
        self.slots() + more.saturating_sub(self.vacant.len())
    }

    pub fn has_tile_at(&self, place: Point) -> bool {
        self.slot_at(place) != VOID
    }

    /// Returns the number of rows that a slot holds.
    pub fn tile_rows(&self) -> usize {
        self.board.height.min(HEIGHT) as usize
    }

    #[inline]
    pub fn place(&self, slot: Slot) -> Point {
        self.places[slot as usize]
    }

    #[inline]
    pub fn halo_map(&self, slot: Slot) -> &HaloMap {
        &self.halo_map[slot as usize]
    }

    /// The cells of a tile. On a torus the last column and band are cut short.
    #[inline]
    pub fn cells_at(&self, place: Point) -> Rect {
        let (x, y) = (place.x * WIDTH, place.y * HEIGHT);
        match self.topology {
            Topology::Plane => Rect::new(x, y, WIDTH, HEIGHT),
            Topology::Torus(torus) => {
                Rect::new(x, y, WIDTH.min(torus.width() - x), HEIGHT.min(torus.height() - y))
            }
        }
    }

    #[inline]
    fn slot_at(&self, place: Point) -> Slot {
        match self.topology {
            Topology::Plane => self.plane.get(&place).copied().unwrap_or(VOID),
            Topology::Torus(torus) => {
                (1 + place.y * div_ceil(torus.width(), WIDTH) + place.x) as Slot
            }
        }
    }

    /// Returns the tiles that `cells` touches, in reading order. The rectangle does not wrap.
    pub fn slots_under(&self, cells: Rect) -> Vec<Slot> {
        let Some(cells) = cells.intersection(self.board) else { return Vec::new() };
        let grid = cells.in_grid(WIDTH, HEIGHT);
        if self.topology != Topology::Plane || grid.area() <= self.plane.len() as u128 {
            return grid
                .points()
                .map(|place| self.slot_at(place))
                .filter(|&slot| slot != VOID)
                .collect();
        }
        let inside =
            |place: &Point| grid.columns().contains(&place.x) && grid.rows().contains(&place.y);
        let mut found: Vec<_> =
            self.plane.iter().filter(|(place, _)| inside(place)).map(|(_, &slot)| slot).collect();
        found.sort_unstable_by_key(|&slot| (self.place(slot).y, self.place(slot).x));
        found
    }

    fn find_halo_map(&self, place: Point) -> HaloMap {
        let (tile, anchor) = (self.cells_at(place), self.topology.anchor());
        let is_whole = (tile.width, tile.height) == (WIDTH, HEIGHT);
        let around = |segments: &[HaloSegment]| {
            segments.iter().try_fold([VOID; 9], |mut neighbourhood, segment| {
                let index = (0..9).find(|&index| {
                    -segment.offset()
                        == Point::new(direction(index).x * WIDTH, direction(index).y * HEIGHT)
                });
                neighbourhood[index?] = segment.slot;
                is_whole.then_some(neighbourhood)
            })
        };
        if is_whole && self.board.contains(tile.grown(HALO)) {
            return HaloMap::Grid(std::array::from_fn(|index| {
                self.slot_at(place + direction(index))
            }));
        }
        let mut segments = Vec::new();
        for piece in self.topology.pieces(tile.grown(HALO).moved(anchor)) {
            let board = piece.board.moved(-anchor);
            for holder in board.in_grid(WIDTH, HEIGHT).points() {
                let held = self.cells_at(holder);
                let part = held.intersection(board).expect("a tile under the piece");
                let Rect { x, y, width, height } = part.moved(piece.offset() - tile.corner());
                let offset = tile.corner() - piece.offset() - held.corner();
                segments.push(HaloSegment {
                    slot: self.slot_at(holder),
                    cells: [x, y, width, height].map(|n| n as i16),
                    offset: [offset.x, offset.y].map(|n| n as i16),
                });
            }
        }
        around(&segments).map_or_else(|| HaloMap::Segments(segments.into()), HaloMap::Grid)
    }

    /// The tile at `place`, which the plane adds if it has none.
    pub fn claim(&mut self, place: Point) -> Slot {
        let found = self.slot_at(place);
        if found != VOID {
            return found;
        }
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.places.push(place);
            self.halo_map.push(NOWHERE);
            (self.places.len() - 1) as Slot
        });
        self.plane.insert(place, slot);
        self.places[slot as usize] = place;
        self.halo_map[slot as usize] =
            HaloMap::Grid(std::array::from_fn(|index| self.slot_at(place + direction(index))));
        self.link_neighbours(slot, slot);
        slot
    }

    /// Gives up an empty tile of the plane.
    pub fn release(&mut self, slot: Slot) {
        self.plane.remove(&self.place(slot));
        self.link_neighbours(slot, VOID);
        self.vacant.push(slot);
    }

    /// Makes the neighbours of `slot` refer to its place as `name`.
    fn link_neighbours(&mut self, slot: Slot, name: Slot) {
        let HaloMap::Grid(neighbourhood) = *self.halo_map(slot) else { return };
        for (index, neighbour) in
            neighbourhood.into_iter().enumerate().filter(|&(_, slot)| slot != VOID)
        {
            if let HaloMap::Grid(theirs) = &mut self.halo_map[neighbour as usize] {
                theirs[8 - index] = name;
            }
        }
    }
}

/// Returns the offset, in tiles, of a member of a [`Neighbourhood`] from its centre.
#[inline]
pub fn direction(index: usize) -> Point {
    Point::new(index as i64 % 3 - 1, index as i64 / 3 - 1)
}
