//! Gates, and what each wire among them carries for each of the 512 configurations.

use std::ops::{BitAnd, BitOr, Not};

use super::Circuit;
use crate::rule::Configuration;

/// The wires that a circuit starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inputs {
    /// The nine cells, in reading order.
    Cells,
    /// The two binary digits of the sum of each of three rows, and then the cell itself. The cell's own row is
    /// the first or the second.
    Sums,
}

/// A gate whose output is bit `4a + 2b + c` of `table`, where a, b and c are on the wires of `inputs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gate {
    pub table: u8,
    pub inputs: [usize; 3],
}

impl Gate {
    /// The tables of the gates that just pass on their first, second and third input. Logic on these gives the
    /// table of any other gate.
    pub const INPUTS: [u8; 3] = [0xf0, 0xcc, 0xaa];

    /// Applies the gate to every bit of three words.
    #[inline]
    pub fn apply<W>(table: u8, inputs: [W; 3]) -> W
    where
        W: Copy + Default + BitAnd<Output = W> + BitOr<Output = W> + Not<Output = W>,
    {
        let rows = (0..8).filter(|row| table >> row & 1 == 1);
        rows.fold(W::default(), |output, row| output | Self::matching(row, inputs))
    }

    /// Returns the bits at which three words are as in `row` of a table.
    #[inline]
    pub fn matching<W: Copy + BitAnd<Output = W> + Not<Output = W>>(
        row: u8,
        [a, b, c]: [W; 3],
    ) -> W {
        let as_in = |bit: u8, word: W| if row & bit != 0 { word } else { !word };
        as_in(4, a) & as_in(2, b) & as_in(1, c)
    }
}

/// A bit for each configuration.
pub type Truth = [u128; 4];

pub fn truth_of(holds: impl Fn(Configuration) -> bool) -> Truth {
    let mut truth = [0; 4];
    for cells in Configuration::all() {
        truth[usize::from(cells.0 / 128)] |= u128::from(holds(cells)) << (cells.0 % 128);
    }
    truth
}

/// A circuit that is being built.
#[derive(Clone)]
pub struct Network {
    inputs: Inputs,
    gates: Vec<Gate>,
    truths: Vec<Truth>,
}

impl Network {
    pub fn new(inputs: Inputs) -> Self {
        let cell = |bit: u16| truth_of(|cells| cells.0 >> bit & 1 == 1);
        let digit = |row: u16, digit: u32| {
            truth_of(|cells| (cells.0 >> (3 * row) & 7).count_ones() & digit != 0)
        };
        let truths = match inputs {
            Inputs::Cells => (0..9).map(cell).collect(),
            Inputs::Sums => [1, 2, 0]
                .into_iter()
                .flat_map(|row| [digit(row, 1), digit(row, 2)])
                .chain([cell(4)])
                .collect(),
        };
        Self { inputs, gates: Vec::new(), truths }
    }

    /// Adds a gate, and returns its wire.
    pub fn add(&mut self, gate: Gate) -> usize {
        let part =
            |part: usize| Gate::apply(gate.table, gate.inputs.map(|wire| self.truths[wire][part]));
        self.truths.push(std::array::from_fn(part));
        self.gates.push(gate);
        self.truths.len() - 1
    }

    /// Adds the gate that does `logic` to `inputs`, and returns its wire.
    pub fn gate(&mut self, inputs: [usize; 3], logic: impl Fn(u8, u8, u8) -> u8) -> usize {
        let [a, b, c] = Gate::INPUTS;
        self.add(Gate { table: logic(a, b, c), inputs })
    }

    pub fn truth(&self, wire: usize) -> Truth {
        self.truths[wire]
    }

    pub fn carries(&self, wire: usize, cells: Configuration) -> bool {
        self.truths[wire][usize::from(cells.0 / 128)] >> (cells.0 % 128) & 1 == 1
    }

    /// The gate that drives a wire, unless that is an input.
    pub fn gate_of(&self, wire: usize) -> Option<Gate> {
        Some(self.gates[(wire + self.gates.len()).checked_sub(self.truths.len())?])
    }

    pub fn gates(&self) -> usize {
        self.gates.len()
    }

    /// Returns the circuit of the last gate, without the gates that it does not need.
    pub fn into_circuit(self) -> Circuit {
        let inputs = self.truths.len() - self.gates.len();
        let mut is_needed = vec![true; inputs];
        is_needed.extend((1..=self.gates.len()).map(|count| count == self.gates.len()));
        for (index, gate) in self.gates.iter().enumerate().rev() {
            let is_in_use = is_needed[inputs + index];
            gate.inputs.into_iter().for_each(|wire| is_needed[wire] |= is_in_use);
        }
        let renumbered = |wire: usize| is_needed[..wire].iter().filter(|&&it| it).count();
        let needed = self.gates.iter().zip(&is_needed[inputs..]).filter(|&(_, &it)| it);
        let gates = needed.map(|(gate, _)| Gate { inputs: gate.inputs.map(renumbered), ..*gate });
        Circuit { inputs: self.inputs, gates: gates.collect() }
    }
}
