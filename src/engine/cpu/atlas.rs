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

pub type Slot = u32;
/// The slot of a tile that is always empty. It stands for every tile that the plane lacks.
pub const VOID: Slot = 0;
/// A tile and those around it, in reading order.
pub type Neighbourhood = [Slot; 9];

/// The part of a rectangle that lies in one tile.
pub struct Scrap {
    pub place: Point,
    /// Measured from the tile's corner.
    pub cells: Rect,
    /// Where those cells start, measured from the rectangle's corner.
    pub at: Point,
}

pub struct Atlas {
    pub topology: Topology,
    /// Every cell of the board.
    board: Rect,
    /// The column and band of the tile in each slot.
    places: Vec<Point>,
    /// `None` where a seam cuts a tile or its halo off the grid.
    neighbourhoods: Vec<Option<Neighbourhood>>,
    plane: FxHashMap<Point, Slot>,
    vacant: Vec<Slot>,
}

impl Atlas {
    pub fn new(topology: Topology) -> Self {
        let mut atlas = Self {
            topology,
            board: topology.bounds().moved(-topology.anchor()),
            places: vec![Point::default()],
            neighbourhoods: vec![None],
            plane: FxHashMap::default(),
            vacant: Vec::new(),
        };
        if topology.torus().is_some() {
            for place in atlas.board.in_grid(WIDTH, HEIGHT).points() {
                atlas.neighbourhoods.push(atlas.find_neighbourhood(place));
                atlas.places.push(place);
            }
        }
        atlas
    }

    /// One more than the highest slot that has been used.
    pub fn slots(&self) -> usize {
        self.places.len()
    }

    /// The rows that a slot holds.
    pub fn tile_rows(&self) -> usize {
        self.board.height.min(HEIGHT) as usize
    }

    #[inline]
    pub fn place(&self, slot: Slot) -> Point {
        self.places[slot as usize]
    }

    #[inline]
    pub fn neighbourhood(&self, slot: Slot) -> Option<&Neighbourhood> {
        self.neighbourhoods[slot as usize].as_ref()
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
    pub fn slot_at(&self, place: Point) -> Slot {
        match self.topology {
            Topology::Plane => self.plane.get(&place).copied().unwrap_or(VOID),
            Topology::Torus(torus) => {
                (1 + place.y * div_ceil(torus.width(), WIDTH) + place.x) as Slot
            }
        }
    }

    /// The tiles that `cells` touches, which do not wrap, in reading order.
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

    /// Cuts `cells` at seams and at the edges of tiles.
    #[inline]
    pub fn scraps(&self, cells: Rect) -> impl Iterator<Item = Scrap> + use<> {
        let anchor = self.topology.anchor();
        self.topology.pieces(cells.moved(anchor)).flat_map(move |piece| {
            let board = piece.board.moved(-anchor);
            board.in_grid(WIDTH, HEIGHT).points().filter_map(move |place| {
                let tile = Rect::new(place.x * WIDTH, place.y * HEIGHT, WIDTH, HEIGHT);
                let part = tile.intersection(board)?;
                let at = part.corner() + piece.offset() - cells.corner();
                Some(Scrap { place, cells: part.moved(-tile.corner()), at })
            })
        })
    }

    fn find_neighbourhood(&self, place: Point) -> Option<Neighbourhood> {
        let window = Rect::new(place.x * WIDTH, place.y * HEIGHT, WIDTH, HEIGHT).grown(HALO);
        let mut neighbourhood = [VOID; 9];
        for scrap in self.scraps(window) {
            let corner = scrap.at - scrap.cells.corner() - Point::new(HALO, HALO);
            if corner.x % WIDTH != 0 || corner.y % HEIGHT != 0 {
                return None;
            }
            neighbourhood[(4 + corner.y / HEIGHT * 3 + corner.x / WIDTH) as usize] =
                self.slot_at(scrap.place);
        }
        Some(neighbourhood)
    }

    /// The tile at `place`, which the plane adds if it has none.
    pub fn claim(&mut self, place: Point) -> Slot {
        let found = self.slot_at(place);
        if found != VOID {
            return found;
        }
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.places.push(place);
            self.neighbourhoods.push(None);
            (self.places.len() - 1) as Slot
        });
        self.plane.insert(place, slot);
        self.places[slot as usize] = place;
        self.neighbourhoods[slot as usize] =
            Some(std::array::from_fn(|index| self.slot_at(place + direction(index))));
        self.introduce(slot, slot);
        slot
    }

    /// Gives up an empty tile of the plane.
    pub fn release(&mut self, slot: Slot) {
        self.plane.remove(&self.place(slot));
        self.introduce(slot, VOID);
        self.vacant.push(slot);
    }

    /// Tells the neighbours of `slot` to know it as `name`.
    fn introduce(&mut self, slot: Slot, name: Slot) {
        for (index, neighbour) in
            self.neighbourhood(slot).copied().into_iter().flatten().enumerate()
        {
            if let Some(theirs) = &mut self.neighbourhoods[neighbour as usize] {
                theirs[8 - index] = name;
            }
        }
    }
}

/// The way to a member of a [`Neighbourhood`].
#[inline]
pub fn direction(index: usize) -> Point {
    Point::new(index as i64 % 3 - 1, index as i64 / 3 - 1)
}
