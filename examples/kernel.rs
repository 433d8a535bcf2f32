//! Writes stepping kernels as WGSL and as SPIR-V, for `scripts/kernel-stats`.
//!
//! `cargo run --example kernel -- FOLDER` makes `GATES-DEPTH.wgsl` and `GATES-DEPTH.spv` there for
//! Life's streaming kernel, and `GATES-team.wgsl` and `GATES-team.spv` for the other. With rules after the
//! folder, it makes `ruleN-4.wgsl` and `ruleN-4.spv` for the streaming kernel of each, with ternary gates.

use std::path::PathBuf;

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use toruslife::engine::gpu::{Gates, Shape, shaders};
use toruslife::gpu::Shader;
use toruslife::rule::Rule;

fn main() -> anyhow::Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or(".".into()));
    let rules =
        std::env::args().skip(2).map(|rule| rule.parse()).collect::<Result<Vec<Rule>, _>>()?;
    let shape = |gates, depth| Shape { depth, strip_rows: 112, min_tiles: 0, workgroup: 64, gates };
    let mut kernels = Vec::new();
    for (number, &rule) in rules.iter().enumerate() {
        kernels
            .push((format!("rule{number}-4"), shaders::streaming(rule, shape(Gates::Ternary, 4))));
    }
    for gates in Gates::ALL.into_iter().filter(|_| rules.is_empty()) {
        let streaming = |depth| {
            (format!("{gates:?}-{depth}"), shaders::streaming(Rule::LIFE, shape(gates, depth)))
        };
        kernels.extend([4, 6, 8].map(streaming));
        kernels.push((format!("{gates:?}-team"), shaders::team(Rule::LIFE, shape(gates, 8))));
    }
    for (name, Shader { text, .. }) in kernels {
        let module = naga::front::wgsl::parse_str(&text)?;
        let info =
            Validator::new(ValidationFlags::all(), Capabilities::IMMEDIATES).validate(&module)?;
        let words = spv::write_vec(&module, &info, &spv::Options::default(), None)?;
        let name = folder.join(name.to_lowercase());
        std::fs::write(name.with_extension("wgsl"), text)?;
        std::fs::write(name.with_extension("spv"), bytemuck::cast_slice(&words))?;
    }
    Ok(())
}
