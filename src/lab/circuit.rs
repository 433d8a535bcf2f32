//! Circuits made of guns, eaters and a lamp (the output), and the trial run that reads the lamp.

use serde::Serialize;

use super::Result;
use crate::engine::Engine;
use crate::geometry::Rect;
use crate::pattern::Cells;

/// The period of a Gosper gun, and so of a circuit that works.
pub(super) const PERIOD: u64 = 30;

/// What a part does in a circuit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A gun whose stream is an input, with the number of that input, counted from 0.
    Input(usize),
    /// A gun that always fires.
    Gun,
    /// The eater that switches an input. It holds `true` if the input is on, with the eater off its stream.
    Switch(bool),
    Eater,
}

/// One gun or eater of a circuit.
#[derive(Clone, Debug)]
pub struct Part {
    pub role: Role,
    pub cells: Cells,
}

impl Part {
    /// Returns the box that the part occupies while it runs.
    pub fn bounds(&self) -> Rect {
        let bounds = self.cells.bounds().unwrap_or_default();
        if self.is_gun() { bounds.grown(2) } else { bounds }
    }

    pub fn is_gun(&self) -> bool {
        matches!(self.role, Role::Input(_) | Role::Gun)
    }
}

/// An arrangement of guns and eaters, with a lamp that shows its output.
#[derive(Clone, Debug)]
pub struct Circuit {
    pub parts: Vec<Part>,
    /// The output region, which is lit while a glider is in it. A passing stream always has a glider there.
    pub lamp: Rect,
}

/// The way in which a circuit failed its trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("it never settles into a period of {PERIOD}")]
    NotPeriodic,
    #[error("it leaves debris")]
    Debris,
    #[error("a part is destroyed")]
    Wrecked,
    #[error("its lamp flickers")]
    Flickers,
}

/// The result of a circuit's successful trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Reading {
    pub lamp: bool,
    /// The first generation from which the whole board repeats.
    pub warm_up: u64,
}

impl Circuit {
    /// The longest warm-up that is waited for.
    pub const DEFAULT_LIMIT: u64 = 900;

    pub fn cells(&self) -> Cells {
        self.parts.iter().flat_map(|part| part.cells.words()).copied().collect()
    }

    pub fn bounds(&self) -> Rect {
        self.parts.iter().map(Part::bounds).fold(self.lamp, Rect::union)
    }

    /// Runs `engine`, which holds [`Self::cells`], through the warm-up and at least `generations`
    /// more. All through those the board must repeat, with no debris and a steady lamp.
    pub fn trial(&self, engine: &mut dyn Engine, generations: u64) -> Result<Reading> {
        let (mut boards, period) = (Vec::new(), PERIOD as usize);
        // Anything that leaves this region is caught by the check on the population below.
        let region = self.bounds().grown(8);
        while boards.len() <= period
            || boards[boards.len() - 1 - period] != boards[boards.len() - 1]
        {
            if boards.len() as u64 > Self::DEFAULT_LIMIT + PERIOD {
                return Err(Fault::NotPeriodic.into());
            }
            engine.step(u64::from(!boards.is_empty()))?;
            boards.push(engine.cells(region)?);
        }
        let warm_up = boards.len() - 1 - period;
        let cycle = &boards[warm_up..];

        let is_intact =
            |part: &Part| cycle.iter().any(|board| part.cells.without(board).is_empty());
        let lasting = cycle
            .iter()
            .fold(cycle[0].clone(), |lasting, board| lasting.without(&lasting.without(board)));
        let is_a_part =
            |cell| self.parts.iter().any(|part| part.bounds().contains(Rect::of_cell(cell)));
        let is_lit =
            |board: &Cells| board.points().any(|cell| self.lamp.contains(Rect::of_cell(cell)));
        let lamp = is_lit(&cycle[0]);
        let faults = [
            (!self.parts.iter().all(is_intact), Fault::Wrecked),
            (!lasting.points().all(is_a_part), Fault::Debris),
            (cycle.iter().any(|board| is_lit(board) != lamp), Fault::Flickers),
        ];
        if let Some((_, fault)) = faults.into_iter().find(|&(is_so, _)| is_so) {
            return Err(fault.into());
        }
        for _ in 0..generations.div_ceil(PERIOD).max(1) {
            engine.step(PERIOD)?;
            if engine.population()? != cycle[0].population() || engine.cells(region)? != cycle[0] {
                return Err(Fault::NotPeriodic.into());
            }
        }
        Ok(Reading { lamp, warm_up: warm_up as u64 })
    }
}
