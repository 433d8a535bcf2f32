//! Every shader is valid, and translates for Vulkan, Metal and DirectX. No adapter is needed.

use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use toruslife::engine::gpu::{Gates, Shape, Variant, shaders};
use toruslife::engine::gpu_states::Program;
use toruslife::gpu::Shader;
use toruslife::rule::Rule;
use toruslife::topology::Edges;

pub fn every_shader() -> Vec<Shader> {
    let shape =
        |depth, strip_rows, gates| Shape { depth, strip_rows, min_tiles: 0, workgroup: 256, gates };
    let mut all =
        shaders::all(Rule::totalistic(0b100_1011, 0b1_0000_1100), shape(8, 112, Gates::Binary));
    for (rule, edges) in [("B02-a/S12", Edges::Walls), ("B2o/S2m34H", Edges::Sphere)] {
        let (variant, shape) =
            (Variant { rule: rule.parse().unwrap(), edges }, shape(8, 112, Gates::Ternary));
        all.extend([shaders::streaming(variant, shape), shaders::team(variant, shape)]);
    }
    for ((depth, rows), gates) in
        [(1, 16), (4, 112), (6, 240), (8, 512)].into_iter().zip(Gates::ALL)
    {
        let shape = shape(depth, rows, gates);
        all.extend([shaders::streaming(Rule::LIFE, shape), shaders::team(Rule::LIFE, shape)]);
    }
    for rule in ["345/2/4", "LifeHistory", "JvN29", "Bosco", "R2,C4,S3-6,B4-7,NL"] {
        let shape = shape(8, 112, Gates::Ternary);
        all.extend(Program::of(&rule.parse().unwrap(), Edges::Walls, shape).shaders());
    }
    all.push(toruslife::gpu::receipt_shader());
    all.extend(toruslife::render::shaders());
    all.extend(toruslife::garden::shaders());
    all
}

/// A valid shader, as Metal and DirectX are given it.
pub struct Translations {
    pub module: naga::Module,
    pub metal: String,
    pub directx: String,
}

impl Translations {
    pub fn of(Shader { name, text }: &Shader) -> Self {
        let module = naga::front::wgsl::parse_str(text)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string_with_path(text, name)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::IMMEDIATES)
            .validate(&module)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string_with_path(text, name)));

        spv::write_vec(&module, &info, &spv::Options::default(), None).expect(name);

        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (metal, outcome) =
            msl::write_string(&module, &info, &options, &Default::default()).expect(name);
        assert!(outcome.entry_point_names.iter().all(Result::is_ok), "{name}");

        let options = hlsl::Options {
            immediates_target: Some(Default::default()),
            special_constants_binding: Some(Default::default()),
            ..Default::default()
        };
        let (mut directx, pipeline) = (String::new(), Default::default());
        let outcome =
            hlsl::Writer::new(&mut directx, &options, &pipeline).write(&module, &info, None);
        assert!(outcome.expect(name).entry_point_names.iter().all(Result::is_ok), "{name}");
        Self { module, metal, directx }
    }
}

#[test]
fn every_shader_validates_and_translates() {
    for shader in every_shader() {
        let Translations { module, metal, directx } = Translations::of(&shader);
        for name in module.entry_points.iter().map(|entry| &entry.name) {
            assert!(metal.contains(name) && directx.contains(name), "{name}");
        }
    }
}

#[test]
fn no_shader_file_is_left_out() {
    let all = every_shader();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders")).unwrap() {
        let path = entry.unwrap().path();
        let stem = path.file_stem().unwrap();
        assert!(path.is_dir() || all.iter().any(|shader| shader.name == stem), "{path:?}");
    }
}
