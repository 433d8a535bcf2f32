//! The garden as one would first write it: a cell at a time, and an animal at a time. It is what the
//! tuned steppers are timed against, and must agree with.

use crate::garden::table::{CellClass, GenerationKeys, Table};
use crate::garden::{Animal, Cell, Kind, LastAction, PlantStage, Tally};
use crate::geometry::{Point, Rect};
use crate::soup::mix;

/// A garden that is stepped by plain loops on one thread.
pub struct PlainGarden {
    pub table: Table,
    pub cells: Vec<Cell>,
    pub tally: Tally,
}

fn square(radius: u32) -> impl Iterator<Item = Point> {
    Rect::new(0, 0, 1, 1).grown(radius.into()).points()
}

fn squared(Point { x, y }: Point) -> i64 {
    x * x + y * y
}

impl PlainGarden {
    fn index(&self, Point { x, y }: Point) -> usize {
        let [width, height] = self.table.size.map(i64::from);
        (y.rem_euclid(height) * width + x.rem_euclid(width)) as usize
    }

    fn at(&self, place: Point) -> Cell {
        self.cells[self.index(place)]
    }

    fn put(&mut self, place: Point, cell: Cell) {
        let index = self.index(place);
        self.cells[index] = cell;
    }

    fn is(&self, class: CellClass, place: Point) -> bool {
        class.holds(bytemuck::cast(self.at(place)))
    }

    pub fn step(&mut self, day: &GenerationKeys) {
        let board = Rect::new(0, 0, self.table.size[0].into(), self.table.size[1].into());
        self.cells = board
            .points()
            .map(|place| self.at(place).with_plant(self.next_plant(place, day)))
            .collect();
        for [column, row] in day.colours() {
            for corner in board
                .in_grid(16, 16)
                .points()
                .map(|pair| pair * 16 + Point::new(column.into(), row.into()) * 8)
            {
                let in_tile =
                    |index: u32| corner + Point::new((index % 8).into(), (index / 8 % 8).into());
                (0..64).for_each(|index| self.take_turn(in_tile(index ^ day.order), day));
                let chance = mix(day.arriving ^ self.index(corner) as u32);
                self.add_arrival(in_tile(chance), chance >> 6, day);
            }
        }
        let mut tally = Tally::default();
        for cell in &self.cells {
            tally.grass += u32::from(cell.stage() == PlantStage::Grass);
            tally.blooms += u32::from(cell.stage() == PlantStage::Bloom);
            cell.animal().into_iter().for_each(|animal| tally.animals[animal.kind.index()] += 1);
        }
        self.tally = tally.with_presence(self.tally.lived);
    }

    fn next_plant(&self, place: Point, day: &GenerationKeys) -> Cell {
        let table = &self.table;
        let cell = self.at(place);
        let (mut grass, mut blooms, mut factor) = (0, 0, 1);
        for near in square(1).map(|by| self.at(place + by)) {
            grass += u32::from(near.stage() == PlantStage::Grass);
            blooms += u32::from(near.stage() == PlantStage::Bloom);
            factor = if near.animal().is_some_and(|animal| animal.kind == Kind::Bee) {
                table.pollination
            } else {
                factor
            };
        }
        let sprouts = || {
            mix(day.sprouting ^ self.index(place) as u32) >> 16
                < (grass * table.by_grass + blooms * table.by_bloom) * factor
        };
        match cell.stage() {
            PlantStage::Bare if grass + blooms == 3 || sprouts() => Cell::new(PlantStage::Grass, 0),
            PlantStage::Bare | PlantStage::Rock => cell,
            // The plant itself has been counted too.
            _ if grass + blooms > 4 => Cell::default(),
            PlantStage::Grass if cell.age() + 1 >= table.blooms_after => {
                Cell::new(PlantStage::Bloom, 0)
            }
            PlantStage::Bloom if cell.age() + 1 >= table.blooms_for => {
                Cell::new(PlantStage::Grass, 0)
            }
            stage => Cell::new(stage, cell.age() + 1),
        }
    }

    fn nearest(&self, place: Point, class: CellClass, sight: u32, chance: u32) -> Option<Point> {
        (1..=sight).find_map(|radius| {
            // No smaller square had a match, so every match in this one is on its edge.
            let found = || {
                square(radius).filter(|&by| by != Point::default() && self.is(class, place + by))
            };
            found().nth(((chance as usize & 0xffff) * found().count()) >> 16)
        })
    }

    fn best_step(&self, place: Point, goal: Point, sign: i64, chance: u32) -> Point {
        let steps = (0..)
            .zip(square(1).filter(|&by| by != Point::default()))
            .filter(|&(_, by)| self.is(CellClass::FREE, place + by));
        steps
            .min_by_key(|&(index, by)| (sign * squared(goal - by), index ^ chance >> 16 & 7))
            .unwrap_or_default()
            .1
    }

    fn take_turn(&mut self, place: Point, day: &GenerationKeys) {
        let (plant, here) = (self.at(place).with_animal(None), Point::default());
        let Some(old) = self.at(place).animal().filter(|animal| u32::from(animal.turn) == day.turn)
        else {
            return;
        };
        let mut animal = Animal {
            energy: old.energy - 1,
            digests: old.digests.saturating_sub(1),
            turn: !old.turn,
            ..old
        };
        if animal.energy == 0 {
            return self.put(place, plant);
        }
        let habits = self.table.species[animal.kind.index()];
        let chance = mix(day.moving ^ self.index(place) as u32);
        let wander = || self.nearest(place, CellClass::FREE, 1, chance).unwrap_or(here);
        let step;
        (animal.doing, step) = match self.nearest(place, habits.hunter, habits.flees, chance) {
            Some(hunter) => (
                LastAction::Fleeing,
                Some(self.best_step(place, hunter, -1, chance))
                    .filter(|&by| squared(hunter - by) >= squared(hunter))
                    .unwrap_or(here),
            ),
            None if old.digests > 0 => (LastAction::Digesting, wander()),
            None if habits.food.holds(bytemuck::cast(plant)) => (LastAction::Eating, here),
            None => match self.nearest(place, habits.food, habits.sees, chance) {
                Some(food) if squared(food) <= 2 => (LastAction::Eating, food),
                Some(food) => (LastAction::Seeking, self.best_step(place, food, 1, chance)),
                None => (LastAction::Wandering, wander()),
            },
        };
        self.put(place, plant);
        let (there, mut ground) = (place + step, self.at(place + step));
        if animal.doing == LastAction::Eating {
            animal.energy = (animal.energy + habits.meal).min(Animal::MAX_ENERGY);
            animal.digests = habits.digests;
            if habits.grazes != 0 {
                ground = Cell::new(
                    if ground.stage() == PlantStage::Bloom {
                        PlantStage::Grass
                    } else {
                        PlantStage::Bare
                    },
                    0,
                );
            }
        }
        if animal.doing != LastAction::Fleeing
            && animal.energy >= habits.splits
            && let Some(by) = self.nearest(there, CellClass::FREE, 1, chance >> 16)
        {
            let young =
                Animal { energy: animal.energy / 2, doing: LastAction::BeingBorn, ..animal };
            self.put(there + by, self.at(there + by).with_animal(Some(young)));
            animal.energy -= young.energy;
        }
        self.put(there, ground.with_animal(Some(animal)));
    }

    fn add_arrival(&mut self, place: Point, chance: u32, day: &GenerationKeys) {
        let cell = self.at(place);
        let what = self.table.arrivals.iter().position(|&below| chance < below);
        match what.filter(|&what| self.tally.admits(what, &self.table)) {
            Some(0) if cell.stage() == PlantStage::Bare => {
                self.put(place, cell.with_plant(Cell::new(PlantStage::Grass, 0)))
            }
            Some(kind @ 1..)
                if self.is(CellClass::FREE, place)
                    && self.table.is_entrance(place.x as u32, place.y as u32) =>
            {
                let (energy, kind) = (self.table.species[kind - 1].starts, Kind::ALL[kind - 1]);
                self.put(
                    place,
                    cell.with_animal(Some(Animal {
                        kind,
                        energy,
                        digests: 0,
                        doing: LastAction::Arriving,
                        turn: day.turn == 0,
                    })),
                );
            }
            _ => {}
        }
    }
}
