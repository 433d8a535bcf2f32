//! The shape of the stepping kernels, and what suits each vendor's hardware.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::texels::HALO;
use crate::gpu::{AdapterClass, AdapterFacts};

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
    /// Generations in a pass of the streaming kernel, from 1 to 8. Each costs 20 registers.
    pub depth: u32,
    /// Rows in a tile, a multiple of 16 up to 512. Each tile steps 16 rows more than it keeps.
    pub strip_rows: u32,
    /// The fewest busy tiles that fill the GPU under the streaming kernel, which gives each tile one
    /// invocation. With fewer, the team kernel gives each tile a workgroup.
    pub min_tiles: u32,
    /// Invocations in a workgroup of the streaming kernel, from 1 to 256.
    pub workgroup: u32,
    pub gates: Gates,
}

impl Shape {
    /// The default for an adapter. `docs/performance.md` has the evidence.
    pub fn for_adapter(facts: &AdapterFacts) -> Self {
        const NVIDIA: u32 = 0x10de;
        const AMD: u32 = 0x1002;
        let min_tiles = match facts.class {
            AdapterClass::Discrete => 1 << 15,
            AdapterClass::Integrated => 1 << 12,
            AdapterClass::Software => 0,
        };
        let (depth, gates) = match (facts.class, facts.vendor) {
            (AdapterClass::Software, _) => (8, Gates::Binary),
            (_, NVIDIA) => (8, Gates::Ternary),
            (_, AMD) => (6, Gates::AndOr),
            // Apple and Intel give a thread about 128 registers.
            _ => (4, Gates::Binary),
        };
        let workgroup = if facts.class == AdapterClass::Software { 32 } else { 64 };
        // With its halo, a strip of 112 rows gives four rows to each of a team's 32 invocations.
        Self { depth, strip_rows: 112, min_tiles, workgroup, gates }
    }

    pub fn is_valid(&self) -> bool {
        (1..=HALO as u32).contains(&self.depth)
            && (16..=512).contains(&self.strip_rows)
            && self.strip_rows.is_multiple_of(16)
            && (1..=256).contains(&self.workgroup)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { depth, strip_rows, min_tiles, workgroup, gates } = self;
        let gates = format!("{gates:?}").to_lowercase();
        write!(
            f,
            "depth {depth}, strips of {strip_rows}, workgroups of {workgroup}, {gates} gates"
        )?;
        match *min_tiles {
            0 => Ok(()),
            u32::MAX => write!(f, ", always in teams"),
            tiles => write!(f, ", in teams below {tiles} tiles"),
        }
    }
}
