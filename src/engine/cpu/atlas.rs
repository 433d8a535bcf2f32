//! Which tile holds which cells, and which tiles are neighbours.
//!
//! A finite board has a fixed grid of tiles. An infinite one has a hash map of the tiles in use. Either way a
//! tile is known by its *slot*, and cells are measured from the topology's anchor.

use rustc_hash::FxHashMap;

use crate::geometry::{Isometry, Orientation, Point, Rect, div_ceil};
use crate::topology::Topology;

/// How far a tile sees beyond itself, and the generations in a full pass. Still lifes and
/// oscillators of period 2, 3, 4 and 6 all come out of such a pass unchanged.
pub const HALO: i64 = 12;
pub const WIDTH: i64 = 256 - 2 * HALO;
/// Eight tiles of this height with their halos fill most of a level-1 cache.
pub const HEIGHT: i64 = 128;

/// The index of a tile in the atlas and in the buffers of rows.
pub type Slot = u32;
/// The slot of a tile that is always empty. It stands for every tile that an infinite board lacks.
pub const VOID: Slot = 0;
/// A tile and those around it, in reading order.
pub type TilesAround = [Slot; 9];

/// Where the cells of a tile's window, the tile and its halo, are kept.
pub enum HaloMap {
    Grid(TilesAround),
    /// The parts of a window that a seam or a wall puts out of line with the grid. Each row's westmost segment
    /// comes before its others.
    Segments(Box<[HaloSegment]>),
}

/// The part of a window that lies in one tile.
#[derive(Clone, Copy)]
pub struct HaloSegment {
    /// The slot of the tile that holds the cells, and that tile's place from the window's.
    pub slot: Slot,
    holder: [i32; 2],
    /// The segment's x, y, width and height, from the corner of the tile whose window this is.
    cells: [i16; 4],
    /// The motion from those coordinates to the cells' place in `slot`.
    offset: [i16; 2],
    east_and_south: [i8; 4],
}

impl HaloSegment {
    #[inline]
    pub fn cells(self) -> Rect {
        let [x, y, width, height] = self.cells.map(i64::from);
        Rect { x, y, width, height }
    }

    /// The offset, in tiles, from the window's tile to the one that holds the cells.
    pub fn holder(self) -> Point {
        Point::new(self.holder[0].into(), self.holder[1].into())
    }

    #[inline]
    pub fn to_holder(self) -> Isometry {
        let [a, b, c, d] = self.east_and_south.map(i64::from);
        Isometry {
            orientation: Orientation::pointing(Point::new(a, b), Point::new(c, d)),
            offset: Point::new(self.offset[0].into(), self.offset[1].into()),
        }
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
    /// The slot at each place, if the board is infinite.
    in_use: FxHashMap<Point, Slot>,
    vacant: Vec<Slot>,
}

impl Atlas {
    pub fn new(topology: Topology) -> Self {
        let mut atlas = Self {
            topology,
            board: topology.bounds().moved(-topology.anchor()),
            places: vec![Point::default()],
            halo_map: vec![NOWHERE],
            in_use: FxHashMap::default(),
            vacant: Vec::new(),
        };
        if topology.is_finite() {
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

    /// Whether `place` is on the board, and has no tile yet.
    pub fn lacks_a_tile_at(&self, place: Point) -> bool {
        self.board.in_grid(WIDTH, HEIGHT).contains(Rect::of_cell(place))
            && self.slot_at(place) == VOID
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

    /// The cells of a tile. The last column and band before an edge are cut short.
    #[inline]
    pub fn cells_at(&self, place: Point) -> Rect {
        let (x, y, [width, height]) = (place.x * WIDTH, place.y * HEIGHT, self.topology.sides());
        let cut = |full: i64, from: i64, side: Option<i64>| {
            side.map_or(full, |side| full.min(side - from))
        };
        Rect::new(x, y, cut(WIDTH, x, width), cut(HEIGHT, y, height))
    }

    #[inline]
    fn slot_at(&self, place: Point) -> Slot {
        match self.topology.sides() {
            [Some(width), Some(_)] => (1 + place.y * div_ceil(width, WIDTH) + place.x) as Slot,
            _ => self.in_use.get(&place).copied().unwrap_or(VOID),
        }
    }

    /// Yields the lines of cells just beyond the board's walls, if it has any.
    pub fn walls(&self) -> impl Iterator<Item = Rect> {
        let frame = self.board.grown(1);
        let sides = [frame.x, frame.right() - 1].map(|x| Rect { x, width: 1, ..frame });
        let ends = [frame.y, frame.bottom() - 1].map(|y| Rect { y, height: 1, ..frame });
        let walled = self.topology.sides().map(|side| side.is_some() && self.topology.has_walls());
        [sides, ends]
            .into_iter()
            .zip(walled)
            .filter(|&(_, is_walled)| is_walled)
            .flat_map(|it| it.0)
    }

    /// Returns the tiles that `cells` touches, in reading order. The rectangle does not wrap.
    pub fn slots_under(&self, cells: Rect) -> Vec<Slot> {
        let Some(cells) = cells.intersection(self.board) else { return Vec::new() };
        let grid = cells.in_grid(WIDTH, HEIGHT);
        if self.topology.is_finite() || grid.area() <= self.in_use.len() as u128 {
            return grid
                .points()
                .map(|place| self.slot_at(place))
                .filter(|&slot| slot != VOID)
                .collect();
        }
        let inside =
            |place: &Point| grid.columns().contains(&place.x) && grid.rows().contains(&place.y);
        let mut found: Vec<_> =
            self.in_use.iter().filter(|(place, _)| inside(place)).map(|(_, &slot)| slot).collect();
        found.sort_unstable_by_key(|&slot| (self.place(slot).y, self.place(slot).x));
        found
    }

    fn find_halo_map(&self, place: Point) -> HaloMap {
        let (tile, anchor) = (self.cells_at(place), self.topology.anchor());
        if !self.topology.has_edges() || self.board.contains(tile.grown(HALO)) {
            return HaloMap::Grid(std::array::from_fn(|index| {
                self.slot_at(place + direction(index))
            }));
        }
        let mut segments = Vec::new();
        for piece in self.topology.pieces(tile.grown(HALO).moved(anchor)) {
            let (board, way) = (piece.board().moved(-anchor), piece.to_board.orientation);
            let corner = piece.to_board.of(tile.corner() + anchor) - anchor;
            for holder in board.in_grid(WIDTH, HEIGHT).points() {
                let held = self.cells_at(holder);
                let part = held.intersection(board).expect("a tile under the piece");
                let to_holder = Isometry { orientation: way, offset: corner - held.corner() };
                let Rect { x, y, width, height } =
                    part.moved(-held.corner()).placed(to_holder.inverse());
                segments.push(HaloSegment {
                    slot: self.slot_at(holder),
                    holder: [holder.x - place.x, holder.y - place.y].map(|n| n as i32),
                    cells: [x, y, width, height].map(|n| n as i16),
                    offset: [to_holder.offset.x, to_holder.offset.y].map(|n| n as i16),
                    east_and_south: [way.east().x, way.east().y, way.south().x, way.south().y]
                        .map(|n| n as i8),
                });
            }
        }
        self.as_a_grid(tile, &segments)
            .map_or_else(|| HaloMap::Segments(segments.into()), HaloMap::Grid)
    }

    /// Returns the tiles around one at a seam, if the seam leaves them in line with it.
    fn as_a_grid(&self, tile: Rect, segments: &[HaloSegment]) -> Option<TilesAround> {
        let is_plain = self.topology.is_finite() && self.topology.edges().only_wrap();
        (is_plain && (tile.width, tile.height) == (WIDTH, HEIGHT)).then_some(())?;
        segments.iter().try_fold([VOID; 9], |mut around, segment| {
            let Point { x, y } = -segment.to_holder().offset;
            let is_there = |index: &usize| {
                (x, y) == (direction(*index).x * WIDTH, direction(*index).y * HEIGHT)
            };
            around[(0..9).find(is_there)?] = segment.slot;
            Some(around)
        })
    }

    /// The tile at `place`, which an infinite board adds if it has none.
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
        self.in_use.insert(place, slot);
        self.places[slot as usize] = place;
        self.halo_map[slot as usize] = self.find_halo_map(place);
        self.link_neighbours(slot, slot);
        slot
    }

    /// Gives up an empty tile of an infinite board.
    pub fn release(&mut self, slot: Slot) {
        self.in_use.remove(&self.place(slot));
        self.link_neighbours(slot, VOID);
        self.vacant.push(slot);
    }

    /// Makes the neighbours of `slot` refer to its place as `name`.
    fn link_neighbours(&mut self, slot: Slot, name: Slot) {
        // A tile is seen by exactly the tiles that it sees.
        match *self.halo_map(slot) {
            HaloMap::Grid(around) => around.into_iter().for_each(|it| self.link(it, slot, name)),
            HaloMap::Segments(ref segments) => {
                segments.clone().into_iter().for_each(|it| self.link(it.slot, slot, name));
            }
        }
    }

    /// Makes the tile in slot `from` refer to the place of the tile in slot `to` as `name`.
    fn link(&mut self, from: Slot, to: Slot, name: Slot) {
        let way = self.place(to) - self.place(from);
        match &mut self.halo_map[from as usize] {
            _ if from == VOID => {}
            HaloMap::Grid(around) => around[(3 * way.y + way.x + 4) as usize] = name,
            HaloMap::Segments(segments) => {
                segments.iter_mut().filter(|it| it.holder() == way).for_each(|it| it.slot = name);
            }
        }
    }
}

/// Returns the offset, in tiles, of a member of a [`TilesAround`] from its centre.
#[inline]
pub fn direction(index: usize) -> Point {
    Point::new(index as i64 % 3 - 1, index as i64 / 3 - 1)
}
