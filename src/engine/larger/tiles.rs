//! The cells of a Larger than Life board, in large square tiles that exist only where something is.

use rustc_hash::FxHashMap;

use super::kernel::Neighbours;
use crate::engine::circuit::Wire;
use crate::engine::state_circuit::StateCircuit;
use crate::engine::{Result, StateSink};
use crate::geometry::{Orientation, Point, Rect};
use crate::memory::Bytes;
use crate::pattern::{StateWord, Word};
use crate::topology::Topology;

/// A board's tiles, by column and row. Cells are measured from the topology's anchor.
pub struct Tiles {
    pub shape: TileShape,
    pub tiles: FxHashMap<Point, Tile>,
}

#[derive(Clone, Copy)]
pub struct TileShape {
    pub topology: Topology,
    /// The width is a multiple of 64.
    width: i64,
    height: i64,
    /// The corner of the first tile. Small patterns are centred on the origin, so on the plane that tile is too.
    corner: Point,
    pub digits: usize,
}

pub struct Tile {
    /// The rows of each digit of the states, one digit after another.
    words: Vec<u64>,
    /// A box that holds all the tile's cells.
    used: Option<Rect>,
    /// The count of each state, if that is known. `used` is then the tight box.
    counts: Option<Vec<u32>>,
}

/// The cells that changed in a generation.
#[derive(Clone, Copy)]
pub struct Change {
    pub cells: u64,
    pub bounds: Rect,
}

impl Change {
    pub fn join(self, other: Self) -> Self {
        Self { cells: self.cells + other.cells, bounds: self.bounds.union(other.bounds) }
    }
}

impl TileShape {
    /// Tiles are several times as wide as the range, so that their halos are a small part of the work.
    pub fn new(topology: Topology, range: i64, digits: usize) -> Self {
        let side = ((16 * range as u64).next_power_of_two() as i64).clamp(512, 4096);
        let [width, height] = topology.sides().map(|board| board.unwrap_or(side).min(side));
        let [x, y] = topology.sides().map(|board| if board.is_some() { 0 } else { -side / 2 });
        Self { topology, width: (width + 63) & !63, height, corner: Point::new(x, y), digits }
    }

    /// The memory of some tiles, with room for a plane of results beside each.
    pub fn memory(self, tiles: u64) -> Bytes {
        Bytes(tiles.saturating_mul((self.digits as u64 + 1) * self.plane_words() as u64 * 8 + 256))
    }

    fn plane_words(self) -> usize {
        (self.width / 64 * self.height) as usize
    }

    pub fn places_under(self, cells: Rect) -> Rect {
        cells.moved(-self.corner).in_grid(self.width, self.height)
    }

    pub fn cells_at(self, place: Point) -> Rect {
        Rect::new(place.x * self.width, place.y * self.height, self.width, self.height)
            .moved(self.corner)
    }

    /// Returns the index in a tile of the word that holds `cell`, which must be in that tile.
    #[inline]
    fn index(self, tile: Rect, cell: Point) -> usize {
        (((cell.y - tile.y) * self.width + cell.x - tile.x) >> 6) as usize
    }

    pub fn empty_tile(self) -> Tile {
        Tile { words: vec![0; self.digits * self.plane_words()], used: None, counts: None }
    }
}

/// Widens a rectangle to whole words.
pub fn in_words(cells: Rect) -> Rect {
    Rect::spanning(cells.x & !63..(cells.right() + 63) & !63, cells.rows())
}

impl Tile {
    #[inline]
    fn stack(&self, shape: TileShape, index: usize) -> [u64; 8] {
        let mut digits = [0; 8];
        for (digit, plane) in digits.iter_mut().zip(self.words.chunks_exact(shape.plane_words())) {
            *digit = plane[index];
        }
        digits
    }

    fn note_change(&mut self, cells: Rect) {
        (self.used, self.counts) = (Some(self.used.map_or(cells, |used| used.union(cells))), None);
    }

    /// Fills `row` with the cells that are in any of `states`, from the word at `index` on.
    #[inline(always)]
    fn select(&self, shape: TileShape, states: &[u8], index: usize, row: &mut [u64]) {
        let len = row.len();
        let mut planes =
            (0..shape.digits).map(|k| &self.words[k * shape.plane_words() + index..][..len]);
        if states == [1] {
            row.copy_from_slice(planes.next().expect("a lowest digit"));
            return planes.for_each(|plane| {
                row.iter_mut().zip(plane).for_each(|(word, higher)| *word &= !higher)
            });
        }
        for (at, word) in (index..).zip(row) {
            let parts = StateWord { x: 0, y: 0, digits: self.stack(shape, at) }.by_state();
            *word = parts
                .filter(|(state, _)| states.contains(state))
                .fold(0, |all, (_, it)| all | it.bits);
        }
    }

    /// Steps the cells of `region`, given which of them would live. If `all_count`, every cell that is not
    /// empty counts as having changed.
    #[inline(always)]
    pub fn step<const DIGITS: usize>(
        &mut self,
        (shape, states): (TileShape, usize),
        place: Point,
        (region, lives): (Rect, &[u64]),
        all_count: bool,
    ) -> Option<Change> {
        let (tile, words) = (shape.cells_at(place), region.width as usize / 64);
        let (mut columns, mut rows, mut cells) = (vec![0; words], None, 0);
        let mut planes = self.words.chunks_exact_mut(shape.plane_words());
        let mut planes: [_; DIGITS] =
            std::array::from_fn(|_| planes.next().expect("a plane for each digit"));
        for (y, lives) in region.rows().zip(lives.chunks_exact(words)) {
            let first = shape.index(tile, Point::new(region.x, y));
            let (mut row, before) =
                (planes.each_mut().map(|plane| &mut plane[first..first + words]), cells);
            for (at, (column, &lives)) in columns.iter_mut().zip(lives).enumerate() {
                let mut digits: [u64; DIGITS] = std::array::from_fn(|k| row[k][at]);
                StateCircuit::Generations { states }.step(&mut digits, lives, 0);
                let mut changed = 0;
                for (plane, digit) in row.iter_mut().zip(digits) {
                    changed |= std::mem::replace(&mut plane[at], digit) ^ digit
                        | digit & digit.constant(all_count);
                }
                (*column, cells) = (*column | changed, cells + u64::from(changed.count_ones()));
            }
            if cells > before {
                rows = Some((rows.map_or(y, |(top, _)| top), y + 1));
            }
        }
        let columns = (region.x..).step_by(64).zip(columns).filter(|&(_, bits)| bits != 0);
        let across =
            columns.map(|(x, bits)| Word { x, y: 0, bits }.bounds()).reduce(Rect::union)?;
        let bounds = rows.map(|(top, bottom)| Rect::spanning(across.columns(), top..bottom))?;
        self.note_change(bounds);
        Some(Change { cells, bounds })
    }

    /// Returns the count of each state but 0, and the tight box.
    pub fn measure(&mut self, shape: TileShape, place: Point) -> (&[u32], Option<Rect>) {
        if self.counts.is_none() {
            let (tile, region) =
                (shape.cells_at(place), in_words(self.used.take().unwrap_or_default()));
            let mut counts = vec![0; 1 << shape.digits];
            for y in region.rows() {
                for x in region.columns().step_by(64) {
                    let word = StateWord {
                        x,
                        y,
                        digits: self.stack(shape, shape.index(tile, Point::new(x, y))),
                    };
                    word.by_state()
                        .for_each(|(state, it)| counts[usize::from(state)] += it.bits.count_ones());
                    let bounds = Some(word.occupied()).filter(|it| it.bits != 0).map(Word::bounds);
                    self.used = self.used.into_iter().chain(bounds).reduce(Rect::union);
                }
            }
            self.counts = Some(counts);
        }
        (self.counts.as_deref().unwrap_or_default(), self.used)
    }
}

impl Tiles {
    /// Returns the tight box, in the board's coordinates.
    pub fn bounds(&mut self) -> Option<Rect> {
        let shape = self.shape;
        let parts = self.tiles.iter_mut().filter_map(|(&place, tile)| tile.measure(shape, place).1);
        parts.reduce(Rect::union).map(|bounds| bounds.moved(shape.topology.anchor()))
    }

    /// Yields the tiles that have cells in `region`, in reading order, each with the part of it that they may fill.
    fn under(&self, region: Rect) -> impl Iterator<Item = (Rect, &Tile, Rect)> {
        let places = self.shape.places_under(region);
        let mut found = match places.area() <= self.tiles.len() as u128 {
            true => {
                Vec::from_iter(places.points().filter_map(|place| self.tiles.get_key_value(&place)))
            }
            false => Vec::from_iter(&self.tiles),
        };
        found.sort_unstable_by_key(|(place, _)| (place.y, place.x));
        found.into_iter().filter_map(move |(&place, tile)| {
            Some((self.shape.cells_at(place), tile, tile.used?.intersection(region)?))
        })
    }

    /// Gives `cells`, which start at a multiple of 64, the states with these `digits`.
    pub fn paint(&mut self, cells: Word, digits: [u64; 8]) {
        let (shape, start) = (self.shape, Point::new(cells.x, cells.y));
        let place = shape.places_under(Rect::of_cell(start)).corner();
        if digits == [0; 8] && !self.tiles.contains_key(&place) {
            return;
        }
        let tile = self.tiles.entry(place).or_insert_with(|| shape.empty_tile());
        for (plane, digit) in tile.words.chunks_exact_mut(shape.plane_words()).zip(digits) {
            let word = &mut plane[shape.index(shape.cells_at(place), start)];
            *word = *word & !cells.bits | digit;
        }
        tile.note_change(cells.bounds());
    }

    /// Implements [`Engine::read_states`](crate::engine::Engine::read_states).
    pub fn read(&self, region: Rect, sink: &mut StateSink) -> Result<()> {
        let (anchor, mut words) = (self.shape.topology.anchor(), Vec::new());
        for band in
            Vec::from_iter(self.under(region.moved(-anchor))).chunk_by(|a, b| a.0.y == b.0.y)
        {
            for y in band.iter().map(|it| it.2).reduce(Rect::union).unwrap_or_default().rows() {
                for &(cells, tile, part) in band.iter().filter(|it| it.2.rows().contains(&y)) {
                    let row = in_words(part).columns().step_by(64).map(|x| StateWord {
                        x,
                        y,
                        digits: tile.stack(self.shape, self.shape.index(cells, Point::new(x, y))),
                    });
                    words.extend(
                        row.map(|it| it.clipped(part.columns()).moved(anchor))
                            .filter(|it| it.occupied().bits != 0),
                    );
                }
                if words.len() >= 1 << 10 {
                    sink(&words)?;
                    words.clear();
                }
            }
        }
        sink(&words)
    }

    /// Returns the rows of the cells in any of `states`, for a `window` of the unrolled grid that is whole words wide.
    #[inline(always)]
    pub fn gather(&self, window: Rect, states: &[u8]) -> Vec<u64> {
        let (topology, words) = (self.shape.topology, window.width as usize / 64);
        let (anchor, mut rows, mut row) =
            (topology.anchor(), vec![0; words * window.height as usize], Vec::new());
        for piece in topology.pieces(window.moved(anchor)) {
            let mut to_window = piece.to_unrolled().moved(-anchor - window.corner());
            to_window.offset = to_window.of(anchor);
            for (cells, tile, part) in self.under(piece.board().moved(-anchor)) {
                let whole = in_words(part);
                row.resize(whole.width as usize / 64, 0);
                for y in part.rows() {
                    tile.select(
                        self.shape,
                        states,
                        self.shape.index(cells, Point::new(whole.x, y)),
                        &mut row,
                    );
                    for end in [0, row.len() - 1] {
                        row[end] = Word { x: whole.x + 64 * end as i64, y, bits: row[end] }
                            .clipped(part.columns())
                            .bits;
                    }
                    let start = to_window.of(Point::new(whole.x, y));
                    if to_window.orientation == Orientation::IDENTITY && start.x % 64 == 0 {
                        let target = &mut rows[start.y as usize * words + start.x as usize / 64..];
                        target.iter_mut().zip(&row).for_each(|(word, bits)| *word |= bits);
                        continue;
                    }
                    let placed = (whole.x..)
                        .step_by(64)
                        .zip(&row)
                        .flat_map(|(x, &bits)| Word { x, y, bits }.placed(to_window));
                    for Word { x, y, bits } in
                        placed.flat_map(Word::aligned).filter(|word| word.bits != 0)
                    {
                        rows[y as usize * words + x as usize / 64] |= bits;
                    }
                }
            }
        }
        rows
    }

    /// Gathers the cells that count, for a window that holds `cells`.
    #[inline(always)]
    pub fn neighbours(&self, cells: Rect, factors: &[(i64, Vec<u8>)]) -> Neighbours {
        let cells = in_words(cells);
        let mut planes = Vec::new();
        for (factor, states) in factors {
            planes.push((*factor, self.gather(cells, states)));
        }
        Neighbours { cells, planes }
    }
}
