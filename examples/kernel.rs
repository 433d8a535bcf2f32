//! Writes Life's stepping kernels as WGSL and as SPIR-V, for `scripts/kernel-stats`.
//!
//! `cargo run --example kernel -- FOLDER` makes `GATES-DEPTH.wgsl` and `GATES-DEPTH.spv` there for
//! the streaming kernel, and `GATES-team.wgsl` and `GATES-team.spv` for the other.

use std::path::PathBuf;

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use toruslife::engine::gpu::{Gates, Shape, shaders};
use toruslife::gpu::Shader;
use toruslife::rule::Rule;

fn main() -> anyhow::Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or(".".into()));
    let shape = |gates, depth| Shape { depth, strip_rows: 112, min_tiles: 0, workgroup: 64, gates };
    let kernels = Gates::ALL.into_iter().flat_map(|gates| {
        let streaming = |depth| shaders::streaming(Rule::LIFE, shape(gates, depth));
        let team = ("team", shaders::team(Rule::LIFE, shape(gates, 8)));
        [("4", streaming(4)), ("6", streaming(6)), ("8", streaming(8)), team].map(|it| (gates, it))
    });
    for (gates, (depth, Shader { text, .. })) in kernels {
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
