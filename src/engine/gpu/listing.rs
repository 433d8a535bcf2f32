//! Wires that write down each gate that is applied to them, as WGSL.

use std::cell::RefCell;
use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::LazyLock;

use crate::engine::circuit::Wire;
use crate::engine::compiler::Gate;

/// WGSL statements, one for each gate.
#[derive(Default)]
pub struct Listing {
    statements: RefCell<Vec<String>>,
    /// Whether a wire is one word, and not a vector of four.
    has_words: bool,
}

impl Listing {
    pub fn of_words() -> Self {
        Self { has_words: true, ..Self::default() }
    }

    pub fn add(&self, statement: String) {
        self.statements.borrow_mut().push(statement);
    }

    pub fn statements(&self) -> Vec<String> {
        self.statements.take()
    }

    pub fn wire(&self, expression: &str) -> Symbol<'_> {
        let mut lines = self.statements.borrow_mut();
        let symbol = Symbol { listing: self, number: lines.len() };
        lines.push(format!("let {symbol} = {expression};"));
        symbol
    }
}

/// A wire that records each operation on it as a WGSL statement.
#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    listing: &'a Listing,
    number: usize,
}

impl std::fmt::Display for Symbol<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "w{}", self.number)
    }
}

macro_rules! print_operator {
    ($($operator:ident $method:ident $sign:literal),+) => {$(
        impl $operator for Symbol<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.listing.wire(&format!("{self} {} {other}", $sign))
            }
        }
    )+};
}
print_operator!(BitAnd bitand "&", BitOr bitor "|", BitXor bitxor "^");

impl Not for Symbol<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.listing.wire(&format!("~{self}"))
    }
}

impl Wire for Symbol<'_> {
    fn constant(self, bit: bool) -> Self {
        let word = if bit { "~0u" } else { "0u" };
        self.listing.wire(&if self.listing.has_words {
            word.into()
        } else {
            format!("vec4({word})")
        })
    }

    /// WGSL has no three-input gate, and a compiler finds one only if its optimiser has not first
    /// merged the expression with its neighbours. NVIDIA's leaves these spellings whole.
    fn lookup<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        match TABLE {
            0x96 => c ^ (!b ^ !a),
            0xe8 => (b | (c ^ !a)) ^ (!a & !c),
            0x43 => (!a | (!c ^ !b)) & (a ^ !b),
            0x93 => (b ^ (c | !a)) ^ a,
            0xa9 => (b ^ a) ^ ((!a | !b) ^ c),
            0xe5 => (!a | b) ^ ((!a | !b) & c),
            0x1c => a ^ (b | (a & c)),
            0x98 => (c | b) ^ ((a & !c) | (!b ^ !c)),
            _ => Self::gate(TABLE as u8, [a, b, c]),
        }
    }
}

/// One way to compute a three-input gate.
#[derive(Clone, Copy)]
enum Formula {
    Input(usize),
    Constant(bool),
    /// The operands of these are the tables of simpler gates.
    Not(u8),
    And(u8, u8),
    Or(u8, u8),
    Xor(u8, u8),
}

/// For each table, a formula with the fewest operators.
static FORMULAS: LazyLock<[Formula; 256]> = LazyLock::new(|| {
    let mut best: [Option<(u32, Formula)>; 256] = [None; 256];
    (best[0], best[0xff]) =
        (Some((0, Formula::Constant(false))), Some((0, Formula::Constant(true))));
    for (input, table) in Gate::INPUTS.into_iter().enumerate() {
        best[usize::from(table)] = Some((0, Formula::Input(input)));
    }
    for cost in 1.. {
        let known =
            Vec::from_iter((0..=0xff).zip(best).filter_map(|(table, it)| Some((table, it?.0))));
        if known.len() == best.len() {
            break;
        }
        for &(a, cost_of_a) in known.iter() {
            let partners =
                known.iter().filter(|&&(_, cost_of_b)| cost_of_a + cost_of_b + 1 == cost);
            let binary = partners.flat_map(|&(b, _)| {
                [
                    (a & b, Formula::And(a, b)),
                    (a | b, Formula::Or(a, b)),
                    (a ^ b, Formula::Xor(a, b)),
                ]
            });
            for (table, formula) in
                binary.chain((cost_of_a + 1 == cost).then_some((!a, Formula::Not(a))))
            {
                best[usize::from(table)].get_or_insert((cost, formula));
            }
        }
    }
    best.map(|found| found.expect("the loop ends when every table has one").1)
});

impl Symbol<'_> {
    /// Applies the gate with any `table`.
    pub fn gate(table: u8, inputs: [Self; 3]) -> Self {
        let of = |table| Self::gate(table, inputs);
        match FORMULAS[usize::from(table)] {
            Formula::Input(input) => inputs[input],
            Formula::Constant(bit) => inputs[0].constant(bit),
            Formula::Not(a) => !of(a),
            Formula::And(a, b) => of(a) & of(b),
            Formula::Or(a, b) => of(a) | of(b),
            Formula::Xor(a, b) => of(a) ^ of(b),
        }
    }
}
