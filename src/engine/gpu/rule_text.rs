//! A rule's gates as the lines of WGSL that `shaders/shared/rule.wgsl` and `shaders/states_circuit.wgsl` lack.

use super::Gates;
use super::listing::{Listing, Symbol};
use crate::engine::circuit::{AndOrLife, BinaryLife, LifeCircuit, SelectLife, Sum, TernaryLife};
use crate::engine::compiler::{Circuit, Inputs};
use crate::rule::Rule;

const ROWS: [&str; 4] = ["above", "upper", "lower", "below"];

/// How the 128 cells of a row lie in the four words of a vector.
#[derive(Clone, Copy)]
pub enum CellOrder {
    /// Cell x is bit x / 4 of word x % 4.
    Interleaved,
    /// Cell x is bit x % 32 of word x / 32.
    Plain,
}

/// The bodies of the shader's two functions.
pub struct RuleText {
    pub spread: Vec<String>,
    pub next: Vec<String>,
}

impl RuleText {
    pub fn of(rule: &Rule, gates: Gates, order: CellOrder) -> Self {
        match gates {
            Gates::Binary => Self::with_sums_of(BinaryLife, rule, order),
            Gates::Ternary => Self::with_sums_of(TernaryLife, rule, order),
            Gates::AndOr => Self::with_sums_of(AndOrLife, rule, order),
            Gates::Select => Self::with_sums_of(SelectLife, rule, order),
        }
    }

    /// Life is played by `life`. Any other rule is compiled, and takes only the rows' sums from it.
    fn with_sums_of(life: impl LifeCircuit, rule: &Rule, order: CellOrder) -> Self {
        let next = Listing::default();
        let circuit = (!rule.plays_as(&Rule::LIFE)).then(|| Circuit::of(rule));
        let (spread, [upper, lower]) = match circuit.as_deref() {
            None => (sums(life, order), life.next_pair(sums_of_rows(&next), cells_of_rows(&next))),
            Some(circuit @ Circuit { inputs: Inputs::Sums, .. }) => {
                let ([above, a, b, below], cells) = (sums_of_rows(&next), cells_of_rows(&next));
                let answer = |outer: Sum<_>, cell| {
                    apply(
                        circuit,
                        vec![a.ones, a.twos, b.ones, b.twos, outer.ones, outer.twos, cell],
                    )
                };
                (sums(life, order), [answer(above, cells[0]), answer(below, cells[1])])
            }
            Some(circuit) => {
                let cells = ROWS.map(|row| {
                    let beside = [
                        format!("west_of({row})"),
                        format!("{row}.first"),
                        format!("east_of({row})"),
                    ];
                    beside.map(|cells| next.wire(&cells))
                });
                let answers = [0, 1].map(|top| apply(circuit, cells[top..top + 3].concat()));
                (vec!["return whole(row);".into()], answers)
            }
        };
        next.add(format!("return Rows({upper}, {lower});"));
        Self { spread, next: next.statements() }
    }
}

fn sums(circuit: impl LifeCircuit, order: CellOrder) -> Vec<String> {
    let listing = Listing::default();
    let sums = |cells: [&str; 4]| circuit.sums(cells.map(|cells| listing.wire(cells)));
    let [ones, twos] = match order {
        CellOrder::Interleaved => {
            let [left, right] =
                sums(["vec2(row.w << 1u, row.y)", "row.xz", "row.yw", "vec2(row.z, row.x >> 1u)"]);
            [(left.ones, right.ones), (left.twos, right.twos)]
                .map(|(left, right)| format!("vec4({left}, {right}).xzyw"))
        }
        CellOrder::Plain => {
            let [sum, _] = sums(["west_of(whole(row))", "row", "east_of(whole(row))", "row"]);
            [sum.ones, sum.twos].map(|digit| digit.to_string())
        }
    };
    listing.add(format!("return Spread({ones}, {twos});"));
    listing.statements()
}

fn sums_of_rows(listing: &Listing) -> [Sum<Symbol<'_>>; 4] {
    ROWS.map(|row| Sum {
        ones: listing.wire(&format!("{row}.first")),
        twos: listing.wire(&format!("{row}.second")),
    })
}

fn cells_of_rows(listing: &Listing) -> [Symbol<'_>; 2] {
    [listing.wire("rows.upper"), listing.wire("rows.lower")]
}

fn apply<'a>(circuit: &Circuit, mut wires: Vec<Symbol<'a>>) -> Symbol<'a> {
    for gate in &circuit.gates {
        wires.push(Symbol::gate(gate.table, gate.inputs.map(|wire| wires[wire])));
    }
    wires[wires.len() - 1]
}
