//! What the stepping kernels are compiled for.

use super::Shape;
use crate::engine::halo_lifetime;
use crate::engine::texels::HALO;
use crate::rule::Rule;
use crate::topology::Edges;

/// The most generations in a streaming pass of a rule that does more than count. Its circuit is so long that
/// memory keeps up at this depth, and a deeper chain would outgrow the registers and the instruction cache.
const LONG_CIRCUIT_DEPTH: u32 = 4;

/// A rule and a kind of edges. Kernels hold the code for walls and for twisted seams only if they need it.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    pub rule: Rule,
    pub edges: Edges,
}

/// The variant for a torus.
impl From<Rule> for Variant {
    fn from(rule: Rule) -> Self {
        Self { rule, edges: Edges::TORUS }
    }
}

impl Variant {
    /// The most generations that any pass may take.
    pub(super) fn deepest(&self) -> u32 {
        halo_lifetime(&self.rule.into(), self.edges, HALO as u64) as u32
    }

    /// Adapts a shape that was chosen for Life on a torus.
    pub(crate) fn fit(&self, shape: Shape) -> Shape {
        let most = if self.rule.counts().is_some() { shape.depth } else { LONG_CIRCUIT_DEPTH };
        Shape { depth: shape.depth.min(most).min(self.deepest()), ..shape }
    }
}
