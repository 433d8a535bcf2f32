//! The text of the engine's shaders: files from `shaders/`, with the few generated lines filled in.

use super::rule_text::{CellOrder, RuleText};
use super::{Gates, Shape, Variant};
use crate::engine::texels::HALO;
use crate::gpu::{Shader, shader_text};
use crate::pattern::digest::{PRIMES, ROW_FACTOR};
use crate::topology::Edges;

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
    board_shader!("soup", "shared/mix", "shared/soup")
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
    board_shader!("survey").filled([("constants", constants.to_vec())])
}

macro_rules! step_shader {
    ($name:literal) => {
        board_shader!(
            $name,
            "shared/flags",
            "shared/spread",
            "shared/rule",
            "shared/window",
            "shared/turns",
            "shared/walls",
            "shared/step"
        )
    };
}

/// Returns the streaming kernel, in which each invocation steps one tile.
pub fn streaming(variant: impl Into<Variant>, shape: Shape) -> Shader {
    let variant = variant.into();
    let Shape { depth, workgroup, gates, .. } = variant.fit(shape);
    let constants =
        vec![format!("const DEPTH = {depth}u;"), format!("const STEP_WORKGROUP = {workgroup}u;")];
    let stages = (0..depth).map(|n| format!("stage{n}: Stage,")).collect();
    let link =
        |n| format!("chain.stage{n} = advance(chain.stage{n}, &rows, walls, y - {n}u, {n}u);");
    let shader = for_variant(step_shader!("step_streaming"), variant, gates);
    shader.filled([
        ("constants", constants),
        ("stages", stages),
        ("chain", (0..depth).map(link).collect()),
    ])
}

/// Returns the team kernel, in which each workgroup steps one tile.
pub fn team(variant: impl Into<Variant>, Shape { strip_rows, gates, .. }: Shape) -> Shader {
    let constants = vec![format!("const TEAM = {}u;", (strip_rows + 2 * HALO as u32) / 4)];
    for_variant(step_shader!("step_team"), variant.into(), gates).filled([("constants", constants)])
}

fn for_variant(shader: Shader, Variant { rule, edges }: Variant, gates: Gates) -> Shader {
    let RuleText { spread, next } = RuleText::of(&rule, gates, CellOrder::Interleaved);
    let has_walls = edges == Edges::Walls;
    let flags = |flags: &[(&str, bool)]| {
        flags.iter().map(|(name, is_set)| format!("const {name} = {is_set};")).collect()
    };
    let walls = flags(&[("HAS_WALLS", has_walls), ("HAS_LIVE_WALLS", has_walls && rule.has_b0())]);
    let turns = flags(&[("HAS_TURNS", edges.has_turns())]);
    shader.filled([("spread", spread), ("next", next), ("walls", walls), ("turns", turns)])
}

/// Returns every shader that an engine with these settings may compile, in the order that it needs them.
pub fn all(variant: impl Into<Variant>, shape: Shape) -> Vec<Shader> {
    let variant = variant.into();
    let (team, streaming) = (team(variant, shape), streaming(variant, shape));
    vec![team, plan(), import(), soup(), count(), shade(), survey(), compare(), streaming]
}
