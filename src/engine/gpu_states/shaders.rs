//! The text of the shaders for a rule of many states or a long range, and the numbers that its kernel looks up.

use super::runs::RunLists;
use crate::engine::FlatTree;
use crate::engine::circuit::Wire;
use crate::engine::gpu::listing::{Listing, Symbol};
use crate::engine::gpu::rule_text::next_of_nine;
use crate::engine::gpu::shaders::fill;
use crate::engine::state_circuit::StateCircuit;
use crate::geometry::Point;
use crate::gpu::{Shader, shader_text};
use crate::rule::{AnyRule, LargerThanLife, Rule};

/// All that the engine runs for one rule.
pub struct Program {
    /// The shaders that step, fill the frame, paint, count and shade.
    pub shaders: [Shader; 5],
    /// What the stepping kernel looks up, if it needs anything.
    pub numbers: Option<Vec<u32>>,
    /// The rows that one invocation steps.
    pub strip_rows: u32,
    /// About how many times as long as a circuit the kernel takes.
    pub cost: u32,
}

macro_rules! states_shader {
    ($name:literal $(, $shared:literal)*) => {
        Shader { name: $name, text: shader_text!("shared/dispatch", "shared/states", $($shared,)* $name).into() }
    };
}

impl Program {
    /// # Panics
    /// If the rule is a plain two-state one.
    pub fn of(rule: &AnyRule) -> Self {
        let constants = vec![format!("const DIGITS = {}u;", rule.digits())];
        let (step, numbers, strip_rows, cost) = match (rule, StateCircuit::of(rule)) {
            (_, Some((circuit, core))) => (of_circuit(circuit, &core, rule.digits()), None, 16, 1),
            (AnyRule::LargerThanLife(larger), _) => {
                let RunLists { mut numbers, constants: own, keeps_counts, runs_to_a_row } =
                    RunLists::of(larger);
                let step = fill(
                    of_larger(larger, rule.digits()),
                    [("constants", [&constants[..], &own].concat())],
                );
                // A strip's first row needs every run, so it should be followed by as many rows that need few.
                let strip_rows =
                    if keeps_counts { (4 * larger.range() as u32).clamp(32, 256) } else { 1 };
                // A buffer cannot be empty.
                numbers.push(0);
                (
                    step,
                    Some(bytemuck::cast_slice(&numbers).to_vec()),
                    strip_rows,
                    8 * runs_to_a_row.clamp(1, 1 << 16) as u32,
                )
            }
            _ => {
                let tree = rule.tree().expect("two-state rules have an engine of their own");
                let (step, tables) = of_tree(&FlatTree::new(&tree));
                (step, Some(tables), 4, 32)
            }
        };
        let others = [
            states_shader!("states_frame"),
            states_shader!("states_paint"),
            states_shader!("states_count"),
            states_shader!("states_shade", "shared/span"),
        ];
        let [frame, paint, count, shade] = others;
        let shaders = [step, frame, paint, count, shade]
            .map(|it| fill(it, [("constants", constants.clone())]));
        Self { shaders, numbers, strip_rows, cost }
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

fn of_circuit(circuit: StateCircuit, core: &Rule, digits: usize) -> Shader {
    let (listing, has_boundary) = (Listing::of_words(), circuit == StateCircuit::History);
    let stack = digits_in(&listing, digits);
    let boundary =
        if has_boundary { StateCircuit::boundary(&stack) } else { stack[0].constant(false) };
    let neighbours = returning(&listing, "vec2", &[circuit.live(&stack), boundary]);

    let nine = |kind: char| {
        ["above", "middle", "below"].map(|row| {
            ["west", "own", "east"].map(|side| listing.wire(&format!("{row}.{side}.{kind}")))
        })
    };
    let (mut stack, lives) = (digits_in(&listing, digits), next_of_nine(core, nine('x')));
    let is_bounded =
        if has_boundary { next_of_nine(&StateCircuit::touching(core), nine('y')) } else { lives };
    circuit.step(&mut stack, lives, is_bounded);
    let next = returning(&listing, "Stack", &stack);
    fill(
        states_shader!("states_circuit", "shared/states_step"),
        [("neighbours", neighbours), ("next", next)],
    )
}

fn of_tree(tree: &FlatTree) -> (Shader, Vec<u32>) {
    let (mut lines, mut tables) = (vec!["var found = 0u;".to_owned()], Vec::new());
    for stage in &tree.stages {
        let number = stage.cells.iter().fold("0u".to_owned(), |number, &Point { x, y }| {
            format!(
                "({number} * {}u + {}[{}])",
                tree.states,
                ["west", "own", "east"][(x + 1) as usize],
                y + 1
            )
        });
        lines.push(format!("found = tables[{}u + found + {number}];", tables.len()));
        tables.extend(&stage.table);
    }
    lines.push("return found;".into());
    (fill(states_shader!("states_tree", "shared/states_step"), [("stages", lines)]), tables)
}

fn of_larger(rule: &LargerThanLife, digits: usize) -> Shader {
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
    let next = returning(&listing, "Stack", &stack);
    fill(
        states_shader!("states_larger", "shared/states_step"),
        [("sources", sources), ("next", next)],
    )
}
