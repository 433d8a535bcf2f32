//! The shape of the stepping kernel, and what suits each vendor's hardware.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::layout::{COLUMN, HALO};
use crate::geometry::div_ceil;
use crate::gpu::{AdapterFacts, Class};
use crate::topology::Torus;

/// The gates that Life is built from, each a circuit of `engine/circuit.rs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gates {
    Binary,
    Ternary,
    AndOr,
    Select,
}

impl Gates {
    pub const ALL: [Self; 4] = [Self::Binary, Self::Ternary, Self::AndOr, Self::Select];
}

/// Choices that change how fast the GPU steps, and never what it computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// Generations in a pass, from 1 to 8. Each costs 20 registers.
    pub depth: u32,
    /// Rows in a tile, a multiple of 16 up to 512. Each tile steps 16 rows more than it keeps.
    pub strip_rows: u32,
    /// Strips are shortened until a board has this many tiles, to keep a large GPU busy.
    pub min_tiles: u32,
    /// Invocations in a workgroup, from 1 to 256.
    pub workgroup: u32,
    pub gates: Gates,
}

impl Shape {
    /// The default for an adapter. `docs/performance.md` has the evidence.
    pub fn for_adapter(facts: &AdapterFacts) -> Self {
        const NVIDIA: u32 = 0x10de;
        const AMD: u32 = 0x1002;
        let min_tiles = match facts.class {
            Class::Discrete => 1 << 16,
            Class::Integrated => 1 << 13,
            Class::Software => 0,
        };
        let (depth, gates) = match (facts.class, facts.vendor) {
            (Class::Software, _) => (8, Gates::Binary),
            (_, NVIDIA) => (8, Gates::Ternary),
            (_, AMD) => (6, Gates::AndOr),
            // Apple and Intel give a thread about 128 registers.
            _ => (4, Gates::Binary),
        };
        let (strip_rows, workgroup) =
            if facts.class == Class::Software { (96, 32) } else { (128, 64) };
        Self { depth, strip_rows, min_tiles, workgroup, gates }
    }

    pub fn is_valid(&self) -> bool {
        (1..=HALO as u32).contains(&self.depth)
            && (16..=512).contains(&self.strip_rows)
            && self.strip_rows.is_multiple_of(16)
            && (1..=256).contains(&self.workgroup)
    }

    pub(super) fn strip_rows_on(&self, torus: Torus) -> i64 {
        let texels = div_ceil(torus.width(), COLUMN) * torus.height();
        let rows = texels / i64::from(self.min_tiles.max(1));
        (rows / 16 * 16).clamp(16, self.strip_rows.into())
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { depth, strip_rows, workgroup, gates, .. } = self;
        let gates = format!("{gates:?}").to_lowercase();
        write!(f, "depth {depth}, strips of {strip_rows}, workgroups of {workgroup}, {gates} gates")
    }
}
