//! The text of the engine's shaders: files from `shaders/`, with the few generated lines filled in.

use std::cell::RefCell;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::{Gates, Shape};
use crate::engine::circuit::{
    AndOrLife, BinaryLife, RuleCircuit, SelectLife, Sum, TernaryLife, Wire,
};
use crate::engine::texels::HALO;
use crate::gpu::{Shader, shader_text};
use crate::pattern::digest::{PRIMES, ROW_FACTOR};
use crate::rule::Rule;

/// A shader that starts with the declarations of a board, and then any other shared ones.
macro_rules! board_shader {
    ($name:literal $(, $shared:literal)*) => {
        Shader {
            name: $name,
            text: shader_text!("shared/dispatch", "shared/board", $($shared,)* $name).into(),
        }
    };
}

pub(super) fn import() -> Shader {
    Shader { name: "import", text: shader_text!("shared/dispatch", "import").into() }
}

pub(super) fn plan() -> Shader {
    board_shader!("plan", "shared/flags")
}

pub(super) fn count() -> Shader {
    board_shader!("count", "shared/flags")
}

pub(super) fn shade() -> Shader {
    board_shader!("shade", "shared/span")
}

pub(super) fn compare() -> Shader {
    board_shader!("compare")
}

pub(super) fn soup() -> Shader {
    board_shader!("soup", "shared/mix")
}

pub(super) fn survey() -> Shader {
    let constant = |name: &str, value: &dyn Fn(u32) -> u32| {
        let [first, second] = PRIMES.map(value);
        format!("const {name} = vec2({first}u, {second}u);")
    };
    let factor = |name, n: u32| constant(name, &|p| ((u64::from(n) << 32) % u64::from(p)) as u32);
    let constants = [
        constant("PRIMES", &|p| p),
        // The odd numbers modulo 2^32 are a group of 2^31 members.
        constant("INVERSES", &|p| p.wrapping_pow((1 << 31) - 1)),
        factor("ONE", 1),
        factor("TWO", 2),
        factor("QUARTER_FACTOR", 1 << 28),
        factor("ROW_FACTOR", ROW_FACTOR),
    ];
    fill(board_shader!("survey"), [("constants", constants.to_vec())])
}

macro_rules! step_shader {
    ($name:literal) => {
        board_shader!($name, "shared/flags", "shared/rule", "shared/window", "shared/step")
    };
}

/// Returns the streaming kernel, in which each invocation steps one tile.
pub fn streaming(rule: Rule, Shape { depth, workgroup, gates, .. }: Shape) -> Shader {
    let constants =
        vec![format!("const DEPTH = {depth}u;"), format!("const STEP_WORKGROUP = {workgroup}u;")];
    let stages = (0..depth).map(|n| format!("stage{n}: Stage,")).collect();
    let chain =
        (0..depth).map(|n| format!("chain.stage{n} = advance(chain.stage{n}, &rows);")).collect();
    let shader = with_gates(step_shader!("step_streaming"), rule, gates);
    fill(shader, [("constants", constants), ("stages", stages), ("chain", chain)])
}

/// Returns the team kernel, in which each workgroup steps one tile.
pub fn team(rule: Rule, Shape { strip_rows, gates, .. }: Shape) -> Shader {
    let constants = vec![format!("const TEAM = {}u;", (strip_rows + 2 * HALO as u32) / 4)];
    fill(with_gates(step_shader!("step_team"), rule, gates), [("constants", constants)])
}

fn with_gates(shader: Shader, rule: Rule, gates: Gates) -> Shader {
    let (sums, next) = match (rule, gates) {
        (Rule::LIFE, Gates::Binary) => print(BinaryLife),
        (Rule::LIFE, Gates::Ternary) => print(TernaryLife),
        (Rule::LIFE, Gates::AndOr) => print(AndOrLife),
        (Rule::LIFE, Gates::Select) => print(SelectLife),
        _ => print(rule),
    };
    fill(shader, [("sums", sums), ("next", next)])
}

/// Returns every shader that an engine with these settings may compile, in the order that it needs them.
pub fn all(rule: Rule, shape: Shape) -> Vec<Shader> {
    let (team, streaming) = (team(rule, shape), streaming(rule, shape));
    vec![team, plan(), import(), soup(), count(), shade(), survey(), compare(), streaming]
}

fn fill<const N: usize>(mut shader: Shader, gaps: [(&str, Vec<String>); N]) -> Shader {
    for (name, lines) in gaps {
        shader.text = shader.text.replace(&format!("//#{name}"), &lines.join("\n    "));
    }
    shader
}

/// Returns the WGSL statements of a circuit's two steps.
fn print(circuit: impl RuleCircuit) -> (Vec<String>, Vec<String>) {
    let (sums, next) = (Listing::default(), Listing::default());
    let [left, right] = circuit.sums(["west", "left", "right", "east"].map(|name| sums.wire(name)));
    for (side, Sum { ones, twos }) in [("left", left), ("right", right)] {
        sums.0.borrow_mut().push(format!("let {side}_ones = {ones}; let {side}_twos = {twos};"));
    }
    let rows = ["above", "upper", "lower", "below"].map(|name| Sum {
        ones: next.wire(&format!("{name}.ones")),
        twos: next.wire(&format!("{name}.twos")),
    });
    let [upper, lower] =
        circuit.next_pair(rows, [next.wire("rows.upper"), next.wire("rows.lower")]);
    next.0.borrow_mut().push(format!("return Rows({upper}, {lower});"));
    (sums.0.take(), next.0.take())
}

/// WGSL statements, one for each gate.
#[derive(Default)]
struct Listing(RefCell<Vec<String>>);

impl Listing {
    fn wire(&self, expression: &str) -> Symbol<'_> {
        let mut lines = self.0.borrow_mut();
        let symbol = Symbol { listing: self, number: lines.len() };
        lines.push(format!("let {symbol} = {expression};"));
        symbol
    }
}

/// A wire that records each operation on it as a WGSL statement.
#[derive(Clone, Copy)]
struct Symbol<'a> {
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
        self.listing.wire(if bit { "vec4(~0u)" } else { "vec4(0u)" })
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
            _ => unreachable!("no circuit uses the gate {TABLE:#x}"),
        }
    }
}
