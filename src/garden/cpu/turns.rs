//! The animals' turns in one band of rows. `shaders/garden_turns.wgsl` does the same on the GPU.
//!
//! The cells of one class that an animal sees form a mask with 16 bits a row. The nearest of them are found
//! by testing the mask against square rings of growing radius.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::{BAND, MARGIN};
use crate::garden::cell::{Animal, Cell, Kind, LastAction, PlantStage};
use crate::garden::rules::Rules;
use crate::garden::table::{CellClass, GenerationKeys, TILE, Table, Tally};
use crate::soup::mix;

const SIGHT: usize = Rules::MAX_SIGHT as usize;

/// Bit `16 * y + x` is the cell at (x, y) from a corner that is [`SIGHT`] cells north and west.
type VisibleCells = [u64; 3];
/// A displacement, in cells east and south.
type Offset = [i32; 2];

const RINGS: [VisibleCells; SIGHT + 1] = {
    let (mut rings, mut bit) = ([[0; 3]; SIGHT + 1], 0usize);
    while bit < 16 * (2 * SIGHT + 1) {
        let (x, y) = ((bit % 16).abs_diff(SIGHT), (bit / 16).abs_diff(SIGHT));
        let radius = if x > y { x } else { y };
        if radius <= SIGHT {
            rings[radius][bit / 64] |= 1 << (bit % 64);
        }
        bit += 1;
    }
    rings
};

const STEPS: [Offset; 8] = [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

/// For each set of [`STEPS`], its members in order.
static MEMBERS: [[u8; 8]; 256] = {
    let (mut members, mut at) = ([[0; 8]; 256], 0usize);
    while at < 8 * 256 {
        let (set, step) = (at / 8, at % 8);
        if set >> step & 1 == 1 {
            members[set][(set & ((1 << step) - 1)).count_ones() as usize] = step as u8;
        }
        at += 1;
    }
    members
};

#[inline(always)]
pub fn whole(low: u8, rest: u32) -> Cell {
    Cell(u32::from(low) | if low & 12 != 0 { rest & !0xff } else { 0 })
}

/// Picks an index below `count`, using the low half of `chance`.
#[inline(always)]
fn pick(count: u32, chance: u32) -> u32 {
    ((chance & 0xffff) * count) >> 16
}

/// Picks a random member of a set of [`STEPS`], unless the set is empty.
#[inline(always)]
fn any_of(steps: u8, chance: u32) -> Option<Offset> {
    (steps != 0).then(|| {
        STEPS[usize::from(
            MEMBERS[usize::from(steps)][pick(steps.count_ones(), chance) as usize & 7] & 7,
        )]
    })
}

/// Picks from a set of [`STEPS`] the one that ends nearest to `goal` or, if `sign` is -1, furthest from it.
#[inline(always)]
fn best_of(steps: u8, goal: Offset, sign: i32, chance: u32) -> Offset {
    let shuffle = (chance >> 16 & 7) as i32;
    let mut lowest = i32::MAX;
    for (index, step) in (0..).zip(STEPS) {
        let score = 8 * sign * distance(goal, step) + (index ^ shuffle);
        lowest = lowest.min(if steps >> index & 1 == 1 { score } else { i32::MAX });
    }
    if steps == 0 { [0, 0] } else { STEPS[((lowest ^ shuffle) & 7) as usize] }
}

/// Returns the squared distance between two offsets.
#[inline(always)]
fn distance(a: Offset, b: Offset) -> i32 {
    (a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2)
}

/// A cell's column, which may be in a margin, and its row in [`Band::ground`].
#[derive(Clone, Copy)]
struct BandCell {
    x: usize,
    y: usize,
}

impl BandCell {
    #[inline(always)]
    fn after(self, [x, y]: Offset) -> Self {
        Self {
            x: self.x.wrapping_add_signed(x as isize),
            y: self.y.wrapping_add_signed(y as isize),
        }
    }
}

/// The rows in which one thread runs the animals' turns.
pub struct Band<'a> {
    /// The board's row at the top of its tiles, which is row [`SIGHT`] here.
    top: u32,
    width: usize,
    ground: [&'a mut [u8]; BAND + 2],
    animals: [&'a mut [u32]; BAND],
    pub events: Tally,
}

impl<'a> Band<'a> {
    pub fn new(
        top: u32,
        ground: &'a mut [&mut [u8]],
        animals: &'a mut [&mut [u32]],
        [above, below]: &'a mut [Vec<u8>; 2],
    ) -> Self {
        let width = animals[0].len();
        let mut ground = [&mut **above]
            .into_iter()
            .chain(ground.iter_mut().map(|row| &mut **row))
            .chain([&mut **below]);
        let mut animals = animals.iter_mut().map(|row| &mut **row);
        let ground = std::array::from_fn(|_| ground.next().expect("a whole band"));
        let animals = std::array::from_fn(|_| animals.next().expect("a whole band"));
        Self { top, width, ground, animals, events: Tally::default() }
    }

    /// Returns the board's column for `place`, wrapping it if it is in a margin.
    #[inline(always)]
    fn column(&self, place: BandCell) -> usize {
        match place.x.checked_sub(MARGIN) {
            None => place.x + self.width - MARGIN,
            Some(x) if x >= self.width => x - self.width,
            Some(x) => x,
        }
    }

    #[inline(always)]
    fn plant_at(&self, place: BandCell) -> Cell {
        Cell(u32::from(self.ground[place.y][place.x]) & Cell::PLANT)
    }

    #[inline(always)]
    fn put(&mut self, place: BandCell, cell: Cell) {
        let (x, width) = (self.column(place), self.width);
        let row = &mut *self.ground[place.y];
        row[MARGIN + x] = cell.0 as u8;
        if x < MARGIN {
            row[MARGIN + x + width] = cell.0 as u8;
        }
        if x + MARGIN >= width {
            row[MARGIN + x - width] = cell.0 as u8;
        }
        self.animals[place.y - 1][x] = cell.0;
    }

    /// Returns a mask of which of the 16 cells from (x, y) eastwards are of `class`.
    #[inline(always)]
    fn row_of<S: Simd>(&self, simd: S, class: CellClass, x: usize, y: usize) -> u64 {
        let cells = u8x16::from_slice(simd, &self.ground[y][x..x + 16]);
        ((cells & 15) - class.first as u8).simd_lt(class.count as u8).to_bitmask()
    }

    /// The [`STEPS`] that end on a cell of `class`.
    #[inline(always)]
    fn steps_to<S: Simd>(&self, simd: S, class: CellClass, BandCell { x, y }: BandCell) -> u8 {
        let above = self.row_of(simd, class, x - 1, y - 1);
        let level = self.row_of(simd, class, x - 1, y);
        let below = self.row_of(simd, class, x - 1, y + 1);
        (above & 7 | (level & 1) << 3 | (level & 4) << 2 | (below & 7) << 5) as u8
    }

    /// Returns the offset to one of the nearest cells of `class` within `sight`.
    #[inline(always)]
    fn nearest<S: Simd>(
        &self,
        simd: S,
        class: CellClass,
        place: BandCell,
        sight: u32,
        chance: u32,
    ) -> Option<Offset> {
        let (mut seen, sight): (VisibleCells, _) = ([0; 3], SIGHT.min(sight as usize));
        for row in 0..=2 * SIGHT {
            seen[row / 4] |= self.row_of(simd, class, place.x - SIGHT, place.y + row - SIGHT)
                << (16 * (row % 4));
        }
        let mut radii = 0u32;
        for (radius, ring) in RINGS.iter().enumerate().skip(1) {
            radii |=
                u32::from(seen[0] & ring[0] | seen[1] & ring[1] | seen[2] & ring[2] != 0) << radius;
        }
        let ring = RINGS[..=sight].get(radii.trailing_zeros() as usize)?;
        let found = [seen[0] & ring[0], seen[1] & ring[1], seen[2] & ring[2]];
        let counts = found.map(u64::count_ones);
        let skipped = pick(counts[0] + counts[1] + counts[2], chance);
        let word =
            usize::from(skipped >= counts[0]) + usize::from(skipped >= counts[0] + counts[1]);
        let skipped = skipped - [0, counts[0], counts[0] + counts[1]][word];
        let bit = 64 * word as i32
            + (0..skipped).fold(found[word], |bits, _| bits & (bits - 1)).trailing_zeros() as i32;
        Some([bit % 16 - SIGHT as i32, bit / 16 - SIGHT as i32])
    }

    /// Runs the turns in the tiles of even columns if `column` is 0, or of odd ones if it is 1.
    #[inline(always)]
    pub fn round<S: Simd>(
        &mut self,
        simd: S,
        table: &Table,
        before: &Tally,
        day: &GenerationKeys,
        column: u32,
    ) {
        const ANIMALS: CellClass = CellClass { first: 4, count: 12 };
        for left in (column * TILE..table.size[0]).step_by(BAND) {
            let corner = BandCell { x: MARGIN + left as usize, y: SIGHT };
            let mut animals = 0;
            for row in 0..8 {
                animals |=
                    (self.row_of(simd, ANIMALS, corner.x, corner.y + row) & 0xff) << (8 * row);
            }
            // Bit i changes places with bit `i ^ order`.
            for digit in 0..6 {
                let (low, by) = (u64::MAX / ((1 << (1 << digit)) + 1), (day.order & 1 << digit));
                animals = (animals & low) << by | (animals & !low) >> by;
            }
            while animals != 0 {
                let index = (animals.trailing_zeros() ^ day.order) & 63;
                animals &= animals - 1;
                let (x, y) = (left + index % 8, self.top + index / 8);
                let place = corner.after([(index % 8) as i32, (index / 8) as i32]);
                let cell =
                    whole(self.ground[place.y][place.x], self.animals[place.y - 1][x as usize]);
                if let Some(animal) =
                    cell.animal().filter(|animal| u32::from(animal.turn) == day.turn)
                {
                    self.take_turn(
                        simd,
                        table,
                        place,
                        animal,
                        mix(day.moving ^ (y * table.size[0] + x)),
                    );
                }
            }
            self.add_arrival(table, before, day, left);
        }
    }

    #[inline(always)]
    fn take_turn<S: Simd>(
        &mut self,
        simd: S,
        table: &Table,
        place: BandCell,
        mut animal: Animal,
        chance: u32,
    ) {
        let (kind, habits) = (animal.kind.index(), &table.species[animal.kind.index()]);
        let (plant, is_hungry) = (self.plant_at(place), animal.digests == 0);
        animal.energy -= 1;
        animal.digests = animal.digests.saturating_sub(1);
        animal.turn = !animal.turn;
        if animal.energy == 0 {
            self.events.deaths[kind] += 1;
            return self.put(place, plant);
        }

        let free = self.steps_to(simd, CellClass::FREE, place);
        let hunter = if habits.flees > 0 {
            self.nearest(simd, habits.hunter, place, habits.flees, chance)
        } else {
            None
        };
        let food = match () {
            () if hunter.is_some() || !is_hungry => None,
            () if habits.food.holds(plant.0) => Some([0, 0]),
            () => self.nearest(simd, habits.food, place, habits.sees, chance),
        };
        let step;
        (animal.doing, step) = match (hunter, food) {
            (Some(hunter), _) => {
                let step = best_of(free, hunter, -1, chance);
                (
                    LastAction::Fleeing,
                    if distance(hunter, step) >= distance(hunter, [0, 0]) { step } else { [0, 0] },
                )
            }
            (_, Some(food)) if distance(food, [0, 0]) <= 2 => (LastAction::Eating, food),
            (_, Some(food)) => (LastAction::Seeking, best_of(free, food, 1, chance)),
            _ => (
                if is_hungry { LastAction::Wandering } else { LastAction::Digesting },
                any_of(free, chance).unwrap_or([0, 0]),
            ),
        };

        self.put(place, plant);
        let there = place.after(step);
        let mut ground = self.plant_at(there);
        if animal.doing == LastAction::Eating {
            if let Some(prey) = Cell(self.ground[there.y][there.x].into()).animal() {
                self.events.deaths[prey.kind.index()] += 1;
            }
            if habits.grazes != 0 {
                ground = Cell((ground.0 & 3) - 1);
            }
            animal.energy = (animal.energy + habits.meal).min(Animal::MAX_ENERGY);
            animal.digests = habits.digests;
        }
        if hunter.is_none()
            && animal.energy >= habits.splits
            && let Some(nest) = any_of(self.steps_to(simd, CellClass::FREE, there), chance >> 16)
        {
            let nest = there.after(nest);
            let young =
                Animal { energy: animal.energy / 2, doing: LastAction::BeingBorn, ..animal };
            self.put(nest, self.plant_at(nest).with_animal(Some(young)));
            animal.energy -= young.energy;
            self.events.births[kind] += 1;
        }
        self.put(there, ground.with_animal(Some(animal)));
    }

    /// Adds a seed or an animal to a tile, if the tile's random draw calls for one.
    #[inline(always)]
    fn add_arrival(&mut self, table: &Table, before: &Tally, day: &GenerationKeys, left: u32) {
        let chance = mix(day.arriving ^ (self.top * table.size[0] + left));
        let what = table.arrivals.iter().filter(|&&below| chance >> 6 >= below).count();
        if what == 4 || !before.admits(what, table) {
            return;
        }
        let (x, y) = (left + chance % 8, chance / 8 % 8);
        let place = BandCell { x: MARGIN + x as usize, y: SIGHT + y as usize };
        let cell = whole(self.ground[place.y][place.x], self.animals[place.y - 1][x as usize]);
        match what.checked_sub(1) {
            None if cell.stage() == PlantStage::Bare => {
                self.put(place, cell.with_plant(Cell::new(PlantStage::Grass, 0)))
            }
            Some(kind) if table.is_entrance(x, self.top + y) && CellClass::FREE.holds(cell.0) => {
                let (energy, turn) = (table.species[kind].starts, day.turn == 0);
                let animal = Animal {
                    kind: Kind::ALL[kind],
                    energy,
                    digests: 0,
                    doing: LastAction::Arriving,
                    turn,
                };
                self.put(place, cell.with_animal(Some(animal)));
                self.events.arrivals[kind] += 1;
            }
            _ => {}
        }
    }
}
