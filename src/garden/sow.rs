//! Fills a new garden in layers: random plants and animals, then rocks, then the plan's picture, then the
//! fence.

use super::cell::{Cell, Kind, Placeable, PlantStage};
use super::{GardenShape, Plan, Plants, Terrain};
use crate::geometry::Point;
use crate::soup::mix;

/// Hedges are this far apart, with a gate two cells wide in the middle of each.
const FIELD: i64 = 16;
const ROCK: Cell = Cell::new(PlantStage::Rock, 0);

impl Plan {
    /// Fills row `y` of the stored cells of a garden whose shape is `shape`.
    #[inline(always)]
    pub(super) fn sow(&self, shape: GardenShape, seed: [u32; 2], y: i64, row: &mut [Cell]) {
        self.scatter(seed, y, row);
        if shape != GardenShape::Fenced || self.terrain != Terrain::Usual {
            self.terrain.lay(y, row);
        }

        let (plot, [width, height]) = (shape.plot(), self.picture_size());
        let corner = plot.centre() - Point::new(width / 2, height / 2);
        let drawn = self.picture.get((y - corner.y) as usize).into_iter().flatten();
        for (cell, &thing) in row[corner.x as usize..].iter_mut().zip(drawn) {
            *cell = self.rules.put(thing, Cell::default(), false);
        }
        let inside = if plot.rows().contains(&y) { plot.columns() } else { 0..0 };
        row[..inside.start as usize].fill(ROCK);
        row[inside.end as usize..].fill(ROCK);
    }

    /// Fills a row with random plants and animals. The loop has no branches, so that compilers vectorise it.
    #[inline(always)]
    fn scatter(&self, seed: [u32; 2], y: i64, row: &mut [Cell]) {
        let below = |share: f64| (share * 32f64.exp2()) as u64;
        let (grass, mut sum) = (below(self.shares[0]), 0.0);
        let animals = Kind::ALL.map(|kind| {
            sum += self.shares[kind as usize];
            (self.rules.put(Placeable::Animal(kind), Cell::default(), false), below(sum))
        });
        let Plants { blooms_after, blooms_for, .. } = self.rules.plants;
        for (x, cell) in row.iter_mut().enumerate() {
            let first = mix(mix(x as u32 ^ seed[0]).wrapping_add(y as u32 ^ seed[1]));
            let draw = |purpose| u64::from(mix(first.wrapping_add(purpose)));
            let plant = match ((draw(2) * u64::from(blooms_after + blooms_for)) >> 32) as u32 {
                age if age < blooms_after => Cell::new(PlantStage::Grass, age),
                age => Cell::new(PlantStage::Bloom, age - blooms_after),
            };
            let animal =
                animals.iter().rfold(
                    Cell::default(),
                    |later, &(animal, below)| {
                        if draw(3) < below { animal } else { later }
                    },
                );
            *cell = animal.with_plant(if draw(1) < grass { plant } else { Cell::default() });
        }
    }
}

impl Terrain {
    fn lay(&self, y: i64, row: &mut [Cell]) {
        let mut repeat = |x: i64, every: i64| {
            row.iter_mut().skip(x as usize).step_by(every as usize).for_each(|cell| *cell = ROCK)
        };
        match self {
            Self::Open => {}
            Self::Usual | Self::Hedges => {
                let is_hedge = |along: i64, across: i64| {
                    across % FIELD == 0 && !(FIELD / 2..FIELD / 2 + 2).contains(&(along % FIELD))
                };
                let hedges = (0..FIELD).filter(|&x| is_hedge(x, y) || is_hedge(y, x));
                hedges.for_each(|x| repeat(x, FIELD));
            }
            Self::Rocks(rocks, [width, height]) => {
                let words = rocks.rows(y % height..y % height + 1).iter();
                let rocks = words.flat_map(|word| word.clipped(0..*width).points());
                rocks.for_each(|rock| repeat(rock.x, *width));
            }
        }
    }
}
