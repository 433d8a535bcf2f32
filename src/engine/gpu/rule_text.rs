//! A rule's gates as the lines of WGSL that `shaders/shared/rule.wgsl` lacks.

use super::Gates;
use super::listing::{Listing, Symbol};
use crate::engine::circuit::{AndOrLife, BinaryLife, LifeCircuit, SelectLife, Sum, TernaryLife};
use crate::engine::compiler::{Circuit, Inputs};
use crate::rule::Rule;

const ROWS: [&str; 4] = ["above", "upper", "lower", "below"];

/// The bodies of the shader's two functions.
pub struct RuleText {
    pub spread: Vec<String>,
    pub next: Vec<String>,
}

impl RuleText {
    pub fn of(rule: &Rule, gates: Gates) -> Self {
        match gates {
            Gates::Binary => Self::with_sums_of(BinaryLife, rule),
            Gates::Ternary => Self::with_sums_of(TernaryLife, rule),
            Gates::AndOr => Self::with_sums_of(AndOrLife, rule),
            Gates::Select => Self::with_sums_of(SelectLife, rule),
        }
    }

    /// Life is played by `life`. Any other rule is compiled, and takes only the rows' sums from it.
    fn with_sums_of(life: impl LifeCircuit, rule: &Rule) -> Self {
        let next = Listing::default();
        let circuit = (!rule.plays_as(&Rule::LIFE)).then(|| Circuit::of(rule));
        let (spread, [upper, lower]) = match circuit.as_deref() {
            None => (sums(life), life.next_pair(sums_of_rows(&next), cells_of_rows(&next))),
            Some(circuit @ Circuit { inputs: Inputs::Sums, .. }) => {
                let ([above, a, b, below], cells) = (sums_of_rows(&next), cells_of_rows(&next));
                let answer = |outer: Sum<_>, cell| {
                    apply(
                        circuit,
                        vec![a.ones, a.twos, b.ones, b.twos, outer.ones, outer.twos, cell],
                    )
                };
                (sums(life), [answer(above, cells[0]), answer(below, cells[1])])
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

fn sums(circuit: impl LifeCircuit) -> Vec<String> {
    let listing = Listing::default();
    let cells = ["vec2(row.w << 1u, row.y)", "row.xz", "row.yw", "vec2(row.z, row.x >> 1u)"];
    let [left, right] = circuit.sums(cells.map(|cells| listing.wire(cells)));
    let [ones, twos] = [(left.ones, right.ones), (left.twos, right.twos)]
        .map(|(left, right)| format!("vec4({left}, {right}).xzyw"));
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

/// Applies any rule to the words of a cell and its eight neighbours, in reading order.
pub fn next_of_nine<'a>(rule: &Rule, cells: [[Symbol<'a>; 3]; 3]) -> Symbol<'a> {
    let circuit = Circuit::of(rule);
    let sum = |row: usize| [0x96, 0xe8].map(|table| Symbol::gate(table, cells[row]));
    apply(
        &circuit,
        match circuit.inputs {
            Inputs::Cells => cells.concat(),
            Inputs::Sums => [1, 2, 0].into_iter().flat_map(sum).chain([cells[1][1]]).collect(),
        },
    )
}

fn apply<'a>(circuit: &Circuit, mut wires: Vec<Symbol<'a>>) -> Symbol<'a> {
    for gate in &circuit.gates {
        wires.push(Symbol::gate(gate.table, gate.inputs.map(|wire| wires[wire])));
    }
    wires[wires.len() - 1]
}
