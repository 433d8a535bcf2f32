//! Checks the shaders, as a driver has compiled them, against the CPU.

use super::{GpuEngine, GpuOptions, Limits, Shape, Variant};
use crate::engine::cpu::{CpuEngine, CpuOptions, Workers};
use crate::engine::texels::COLUMN;
use crate::engine::{Engine, Result};
use crate::geometry::{Point, Rect};
use crate::gpu::Gpu;
use crate::memory::{Budget, Bytes};
use crate::pattern::Cells;
use crate::soup::Soup;
use crate::topology::{Edges, FiniteGrid};
use crate::view::View;

/// Whether every shader of an engine gives the CPU's results on a small board with awkward seams.
pub fn passes_check(gpu: &Gpu, Variant { rule, edges }: Variant, shape: Shape) -> Result<bool> {
    let height = i64::from(shape.strip_rows) + 201;
    let grid = match edges {
        Edges::Sphere => FiniteGrid::new(677, 677, edges),
        _ if edges.only_wrap() => FiniteGrid::shifted_torus(1013, height, Point::new(77, 0)),
        _ => FiniteGrid::new(1013, height, edges),
    };
    let (grid, memory) = (grid.expect("a valid grid"), Budget::new(Bytes(64 << 20)));
    let usual = GpuOptions::within(gpu, memory.clone());
    let options = GpuOptions {
        // Each kernel takes some of the passes: the streaming one those of its own depth.
        shape: Shape { min_tiles: 0, ..shape },
        limits: Limits { texture_bytes: 32_000, ..usual.limits },
        ..usual
    };
    let on_cpu = CpuOptions { workers: Workers::new(Some(1)), memory, sleep: true };
    let mut engine = GpuEngine::new(gpu, rule, grid, options.clone())?;
    let mut twin = CpuEngine::new(rule, grid.topology(), on_cpu)?;
    if !agree(&mut engine, &mut twin, grid, [19, 24, 1, 29])? {
        return Ok(false);
    }

    // A copy in which one cell has been flipped must differ there, and only there.
    let mut copy = GpuEngine::new(gpu, rule, grid, options)?;
    copy.restore(&engine.checkpoint()?)?;
    let cell = Rect::of_cell(Point::new(300, 77));
    copy.set(&cell.points().collect(), twin.cells(cell)?.is_empty())?;
    let boxes = engine.boxes_of_differences(&copy)?.unwrap_or_default();
    Ok(matches!(boxes[..], [only] if only.contains(cell) && only.width <= COLUMN))
}

/// Whether two engines report the same after each of some `steps`. The first is taken on a busy
/// soup, and the others on a thin one into which gliders are sent across the seams.
pub fn agree(
    first: &mut dyn Engine,
    second: &mut dyn Engine,
    grid: FiniteGrid,
    steps: [u64; 4],
) -> Result<bool> {
    let bounds = grid.bounds();
    let turns = [(Some(0.37), 0), (Some(0.02), 3), (None, 5), (None, 8)];
    for ((density, level), generations) in turns.into_iter().zip(steps) {
        let corner = Point::new(bounds.right() - 3, bounds.bottom() - 3 + 9 * i64::from(level));
        let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Point::new(x, y));
        let glider: Cells = Cells::from_iter(glider).wrapped(corner, grid.topology());
        let report = |engine: &mut dyn Engine| -> Result<_> {
            density
                .map_or(Ok(()), |density| engine.fill_with_soup(&Soup::new("check", density)))?;
            engine.set(&glider, true)?;
            engine.step(generations)?;
            let shades = engine.densities(&View { level, blocks: Rect::new(-20, -20, 64, 64) })?;
            let lit: Vec<bool> = shades.into_iter().map(|density| density > 0.0).collect();
            Ok((engine.survey()?, engine.population()?, engine.cells(bounds)?, lit))
        };
        if report(first)? != report(second)? {
            return Ok(false);
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::Rule;

    #[test]
    fn an_engine_that_is_wrong_in_one_rare_case_does_not_agree() {
        let grid = FiniteGrid::torus(300, 200).unwrap();
        let agrees_under = |rule: &str| {
            let [mut life, mut other] = [Rule::LIFE, rule.parse().unwrap()]
                .map(|rule| CpuEngine::new(rule, grid.topology(), CpuOptions::default()).unwrap());
            agree(&mut life, &mut other, grid, [19, 24, 1, 29]).unwrap()
        };
        assert_eq!(["B3/S23", "B38/S23", "B3/S238"].map(agrees_under), [true, false, false]);
    }
}
