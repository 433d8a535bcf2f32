//! Writes Life's stepping kernel as WGSL and as SPIR-V, for `scripts/kernel-stats`.
//!
//! `cargo run --example kernel -- FOLDER` makes `GATES-DEPTH.wgsl` and `GATES-DEPTH.spv` there.

use std::path::PathBuf;

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use toruslife::engine::gpu::{Gates, Shape, shaders};
use toruslife::rule::Rule;

fn main() -> anyhow::Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or(".".into()));
    for (gates, depth) in Gates::ALL.into_iter().flat_map(|gates| [4, 6, 8].map(|n| (gates, n))) {
        let shape = Shape { depth, strip_rows: 128, min_tiles: 0, workgroup: 64, gates };
        let text = shaders::step(Rule::LIFE, shape, true).text;
        let module = naga::front::wgsl::parse_str(&text)?;
        let info =
            Validator::new(ValidationFlags::all(), Capabilities::IMMEDIATES).validate(&module)?;
        let words = spv::write_vec(&module, &info, &spv::Options::default(), None)?;
        let name = folder.join(format!("{gates:?}-{depth}").to_lowercase());
        std::fs::write(name.with_extension("wgsl"), text)?;
        std::fs::write(name.with_extension("spv"), bytemuck::cast_slice(&words))?;
    }
    Ok(())
}
