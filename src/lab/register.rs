//! A register that stores a number as the position of a block, which gliders from a fixed place push
//! and pull.
//!
//! Both operations move the block along the gliders' own diagonal. So it is on the same lanes at any
//! distance, and the same four gliders always work.

use super::salvo::block;
use super::{Error, Glider, Lab, Move, Result};
use crate::engine::Engine;
use crate::geometry::{Point, Rect};
use crate::pattern::Cells;

/// A change to a register: a push adds 1 to its value, and a pull subtracts 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Push,
    Pull,
}

/// The moves that push and pull a register's block.
#[derive(Clone, Debug)]
pub struct Register {
    /// The two moves (legs) that make up a push, and then the two that make up a pull.
    pub legs: [[Move; 2]; 2],
}

impl Register {
    /// The distance in cells along the diagonal from one value to the next. No two legs push a block
    /// less far.
    pub const PITCH: i64 = 2;

    /// Builds the register from the quickest push and the quickest pull that pairs of `moves` allow.
    pub fn of(moves: &[Move]) -> Result<Self> {
        let quickest = |cells: i64| {
            let pairs =
                moves.iter().flat_map(|&first| moves.iter().map(move |&second| [first, second]));
            let pairs = pairs.filter(|[first, second]| {
                first.shift() + second.shift() == Point::new(cells, cells)
            });
            pairs.min_by_key(|[first, second]| first.generations + second.generations)
        };
        let (push, pull) = quickest(Self::PITCH)
            .zip(quickest(-Self::PITCH))
            .ok_or(Error::NotFound("push or pull"))?;
        Ok(Self { legs: [push, pull] })
    }

    /// Returns the cells of a register that holds `value`.
    pub fn holding(value: u64) -> Cells {
        block(Point::new(1, 1) * (Self::PITCH * value as i64))
    }

    /// Returns the value that `cells` hold, if they are just the block at a valid position.
    pub fn read(cells: &Cells) -> Option<u64> {
        let value = u64::try_from(cells.bounds()?.x / Self::PITCH).ok()?;
        (*cells == Self::holding(value)).then_some(value)
    }

    /// Returns the four gliders of an operation. They are the same for every `value`, but a pull on 0 fails.
    pub fn salvo(&self, operation: Operation, value: u64) -> Result<Cells> {
        if operation == Operation::Pull && value == 0 {
            return Err(Error::Empty);
        }
        let [first, second] = self.legs[operation as usize];
        // The second leg aims at where the first leaves the block, and arrives once that is done.
        let wait = first.generations as i64;
        let later = second.gliders().map(|glider| Glider {
            place: glider.place + first.shift(),
            delay: glider.delay + wait,
            ..glider
        });
        Ok(Glider::all_at(&[first.gliders(), later].concat(), 0))
    }

    /// Carries out an operation on a board that holds a value, and reads the new one from it.
    pub fn operate(&self, operation: Operation, engine: &mut dyn Engine) -> Result<u64> {
        let read = |engine: &mut dyn Engine| {
            Self::read(&engine.cells(Rect::EVERYWHERE)?).ok_or(Error::Broken)
        };
        let value = read(engine)?;
        engine.set(&self.salvo(operation, value)?, true)?;
        engine.step(self.generations(operation, value))?;
        read(engine)
    }

    /// How long an operation on `value` takes, at most.
    pub fn generations(&self, operation: Operation, value: u64) -> u64 {
        let legs: u64 = self.legs[operation as usize].iter().map(|leg| leg.generations).sum();
        legs + 4 * Self::PITCH as u64 * value
    }
}

impl Lab {
    pub fn register(&self) -> Result<Register> {
        Register::of(&self.salvo()?)
    }
}
