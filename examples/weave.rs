//! Weaves a still life, and prints it as RLE: `cargo run --release --example weave`.

use toruslife::formats;
use toruslife::rule::Rule;
use toruslife::weave::{Design, Grid, StillLife};

fn main() -> anyhow::Result<()> {
    let design = Design::StillLife(StillLife { rule: Rule::LIFE, density: 0.3, mask: None });
    let mut loom = design.loom(Grid { width: 48, height: 32, wraps: false }, 1)?;
    loom.finish()?;
    print!("{}", formats::rle_of(&loom.cells()?, Rule::LIFE));
    Ok(())
}
