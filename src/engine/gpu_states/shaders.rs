//! The text of the shaders for a rule of many states or a long range, and the numbers that its kernel looks up.

use super::runs::RunLists;
use crate::engine::FlatTree;
use crate::engine::circuit::Wire;
use crate::engine::gpu::listing::{Listing, Symbol};
use crate::engine::gpu::rule_text::{CellOrder, RuleText};
use crate::engine::gpu::{Shape, Variant};
use crate::engine::state_circuit::StateCircuit;
use crate::geometry::Point;
use crate::gpu::{Shader, shader_text};
use crate::rule::{AnyRule, LargerThanLife};
use crate::topology::Edges;

/// The vectors that one stage of Life's streaming kernel keeps in registers.
const VECTORS_OF_LIFE: u32 = 5;

/// All that the engine runs for one rule.
pub struct Program {
    /// The shaders that fill the frame, paint, make a soup, count and shade.
    pub(super) helpers: [Shader; 5],
    pub(super) stepping: Stepping,
}

/// How a rule is stepped.
pub(super) struct Stepping {
    /// Each kernel with the generations that it takes in a pass. The deepest is first, and the last takes one.
    pub kernels: Vec<(u32, Shader)>,
    /// What the kernels look up, which may be nothing.
    pub numbers: Vec<u32>,
    /// The words across the strip that one invocation steps, and the rows in it if the device is full anyway.
    pub strip_words: u32,
    pub strip_rows: u32,
    /// About how many times as long as under a circuit a pass takes.
    pub cost: u32,
}

macro_rules! states_shader {
    ($name:literal $(, $shared:literal)*) => {
        Shader { name: $name, text: shader_text!("shared/dispatch", "shared/states", $($shared,)* $name).into() }
    };
}

impl Program {
    /// `shape` is what suits the adapter under Life.
    ///
    /// # Panics
    /// If the rule is a plain two-state one.
    pub fn of(rule: &AnyRule, edges: Edges, shape: Shape) -> Self {
        let mut stepping = match (rule, StateCircuit::of(rule)) {
            (_, Some((circuit, core))) => {
                of_circuit(circuit, Variant { rule: core, edges }, rule.digits(), shape)
            }
            (AnyRule::LargerThanLife(larger), _) => of_larger(larger, rule.digits()),
            _ => of_tree(&FlatTree::new(
                &rule.tree().expect("two-state rules have an engine of their own"),
            )),
        };
        let with_digits = |shader: Shader| shader.unrolled("DIGITS", rule.digits() as u32);
        stepping.kernels =
            stepping.kernels.into_iter().map(|(depth, it)| (depth, with_digits(it))).collect();
        let helpers = [
            states_shader!("states_frame"),
            states_shader!("states_paint"),
            states_shader!("states_soup", "shared/mix", "shared/soup"),
            states_shader!("states_count"),
            states_shader!("states_shade", "shared/span"),
        ];
        Self { helpers: helpers.map(with_digits), stepping }
    }

    pub fn shaders(self) -> Vec<Shader> {
        self.stepping.kernels.into_iter().map(|(_, shader)| shader).chain(self.helpers).collect()
    }
}

fn digits_in(listing: &Listing, digits: usize) -> Vec<Symbol<'_>> {
    (0..digits).map(|k| listing.wire(&format!("stack[{k}]"))).collect()
}

fn returning(listing: &Listing, kind: &str, wires: &[Symbol]) -> Vec<String> {
    let wires = Vec::from_iter(wires.iter().map(Symbol::to_string));
    listing.add(format!("return {kind}({});", wires.join(", ")));
    listing.statements()
}

fn of_circuit(circuit: StateCircuit, core: Variant, digits: usize, shape: Shape) -> Stepping {
    let (listing, has_boundary) = (Listing::default(), circuit == StateCircuit::History);
    let live = returning(&listing, "vec4u", &[circuit.live(&digits_in(&listing, digits))]);
    let stack = digits_in(&listing, digits);
    let boundary =
        if has_boundary { StateCircuit::boundary(&stack) } else { stack[0].constant(false) };
    let boundary = returning(&listing, "vec4u", &[boundary]);
    let mut stack = digits_in(&listing, digits);
    circuit.step(&mut stack, listing.wire("lives"), listing.wire("is_bounded"));
    let next_digits = returning(&listing, "Digits", &stack);

    let of_live = RuleText::of(&core.rule, shape.gates, CellOrder::Plain);
    let of_boundary = match has_boundary {
        true => RuleText::of(&StateCircuit::touching(&core.rule), shape.gates, CellOrder::Plain),
        false => RuleText {
            spread: vec!["return Spread();".into()],
            next: vec!["return Rows();".into()],
        },
    };
    let shader = states_shader!("states_circuit", "shared/spread", "shared/states_step").filled([
        ("constants", vec![format!("const HAS_WALLS = {};", core.edges == Edges::Walls)]),
        ("live", live),
        ("boundary", boundary),
        ("spread_of_live", of_live.spread),
        ("spread_of_boundary", of_boundary.spread),
        ("next_live", of_live.next),
        ("next_bounded", of_boundary.next),
        ("next_digits", next_digits),
    ]);
    // The chain may take as many registers as Life's does.
    let vectors = digits as u32 + if has_boundary { 8 } else { 4 };
    let deepest = (shape.depth * VECTORS_OF_LIFE / vectors).clamp(1, core.fit(shape).depth);
    let depths = [deepest].into_iter().chain((deepest > 1).then_some(1));
    Stepping {
        kernels: depths.map(|depth| (depth, shader.clone().unrolled("DEPTH", depth))).collect(),
        numbers: Vec::new(),
        strip_words: 3,
        strip_rows: shape.strip_rows,
        cost: 1,
    }
}

fn of_tree(tree: &FlatTree) -> Stepping {
    let (mut lines, mut tables) = (vec!["var found = 0u;".to_owned()], Vec::new());
    for stage in &tree.stages {
        let number = stage.cells.iter().fold("0u".to_owned(), |number, &Point { x, y }| {
            let column = ["west", "own", "east"][(x + 1) as usize];
            format!("({number} * {}u + {column}[{}])", tree.states, y + 1)
        });
        lines.push(format!("found = tables[{}u + found + {number}];", tables.len()));
        tables.extend(&stage.table);
    }
    lines.push("return found;".into());
    let shader = states_shader!("states_tree", "shared/states_step").filled([("stages", lines)]);
    Stepping {
        kernels: vec![(1, shader)],
        numbers: tables,
        strip_words: 1,
        strip_rows: 4,
        cost: 16,
    }
}

fn of_larger(rule: &LargerThanLife, digits: usize) -> Stepping {
    let source = |(number, (_, states)): (usize, (i64, Vec<u8>))| {
        let parts =
            Vec::from_iter(states.iter().map(|state| format!("cells_in(&stack, {state}u)")));
        format!("if source == {number} {{ return {}; }}", parts.join(" | "))
    };
    let sources =
        rule.factors().into_iter().enumerate().map(source).chain(["return 0u;".into()]).collect();
    let listing = Listing::of_words();
    let (mut stack, lives) = (digits_in(&listing, digits), listing.wire("lives"));
    StateCircuit::Generations { states: rule.states() }.step(&mut stack, lives, lives);
    let next_digits = returning(&listing, "Stack", &stack);

    let RunLists { numbers, gaps, constants, bits, keeps_counts, runs_to_a_row } =
        RunLists::of(rule);
    let shader = states_shader!("states_larger", "shared/numbers", "shared/states_step")
        .filled([("constants", constants), ("sources", sources), ("next_digits", next_digits)])
        .filled(gaps)
        .unrolled("BITS", bits);
    Stepping {
        kernels: vec![(1, shader)],
        numbers: bytemuck::cast_slice(&numbers).to_vec(),
        strip_words: 1,
        // A strip's first row needs every run, so it should be followed by many rows that need few.
        strip_rows: if keeps_counts { (8 * rule.range() as u32).clamp(64, 256) } else { 1 },
        cost: runs_to_a_row.clamp(1, 1 << 16) as u32,
    }
}
