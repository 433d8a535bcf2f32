//! Checks the shaders of a rule, as a driver has compiled them, against the CPU.

use super::GpuStatesEngine;
use crate::engine::cpu::{CpuOptions, Workers};
use crate::engine::gpu::check::agree;
use crate::engine::gpu::{GpuOptions, Shape};
use crate::engine::{Result, on_the_cpu};
use crate::gpu::Gpu;
use crate::memory::{Budget, Bytes};
use crate::rule::AnyRule;
use crate::topology::{Edges, FiniteGrid};

/// Whether the engine gives the CPU's results on a small board with these kinds of `edges`.
pub fn passes_check(gpu: &Gpu, rule: &AnyRule, edges: Edges, shape: Shape) -> Result<bool> {
    let (grid, memory) = (
        FiniteGrid::new(166, 166, edges).expect("a square suits any edges"),
        Budget::new(Bytes(256 << 20)),
    );
    let mut engine = GpuStatesEngine::new(
        gpu,
        rule.clone(),
        grid,
        GpuOptions { shape, ..GpuOptions::within(gpu, memory.clone()) },
    )?;
    let options = CpuOptions { workers: Workers::new(Some(1)), memory, sleep: true };
    agree(&mut engine, &mut *on_the_cpu(rule, grid.topology(), options)?, grid, [9, 2, 1, 8])
}
