//! What Metal and DirectX need of a shader, and Vulkan does not. No adapter is needed. Each rule is
//! also shown a shader that breaks it.

use naga::{
    AddressSpace, Block, Expression, Function, Module, Statement, StorageAccess, TypeInner,
};
use toruslife::gpu::Shader;

use crate::shaders::{Translations, every_shader};

fn assert_only_the_example_breaks(rule: impl Fn(&Translations) -> bool, example: &str) {
    for shader in every_shader() {
        assert!(rule(&Translations::of(&shader)), "{}", shader.name);
    }
    assert!(!rule(&Translations::of(&Shader { name: "the example", text: example.into() })));
}

/// What a shader does that matters here.
#[derive(Clone, Copy, PartialEq)]
enum Event {
    ReadsWritableTexture,
    WritesTexture,
    Barrier,
    ReturnsEarly,
}

/// The events of each entry point, in an order in which they may happen.
fn events(module: &Module) -> impl Iterator<Item = Vec<Event>> {
    module.entry_points.iter().map(|entry| events_in(module, &entry.function, &entry.function.body))
}

fn events_in(module: &Module, function: &Function, block: &Block) -> Vec<Event> {
    let inner = |block: &Block| events_in(module, function, block);
    let is_writable = |image| match function.expressions[image] {
        Expression::GlobalVariable(global) => matches!(
            module.types[module.global_variables[global].ty].inner,
            TypeInner::Image { class: naga::ImageClass::Storage { access, .. }, .. }
                if access.contains(StorageAccess::STORE)
        ),
        _ => true,
    };
    let of_statement = |statement: &Statement| match statement {
        Statement::Emit(range) => Vec::from_iter(range.clone().filter_map(|handle| {
            let Expression::ImageLoad { image, .. } = function.expressions[handle] else {
                return None;
            };
            is_writable(image).then_some(Event::ReadsWritableTexture)
        })),
        Statement::ImageStore { .. } => vec![Event::WritesTexture],
        Statement::ControlBarrier(_) | Statement::WorkGroupUniformLoad { .. } => {
            vec![Event::Barrier]
        }
        Statement::Return { .. } => vec![Event::ReturnsEarly],
        Statement::Block(block) => inner(block),
        Statement::If { accept, reject, .. } => [inner(accept), inner(reject)].concat(),
        Statement::Switch { cases, .. } => {
            cases.iter().flat_map(|case| inner(&case.body)).collect()
        }
        // The second turn of a loop comes after all of the first.
        Statement::Loop { body, continuing, .. } => {
            [inner(body), inner(continuing)].concat().repeat(2)
        }
        Statement::Call { function, .. } => {
            let called = &module.functions[*function];
            let mut events = events_in(module, called, &called.body);
            events.retain(|&event| event != Event::ReturnsEarly);
            events
        }
        _ => Vec::new(),
    };
    block.iter().flat_map(of_statement).collect()
}

fn never_follows(later: Event, earlier: Event) -> impl Fn(&Translations) -> bool {
    move |shader| {
        events(&shader.module)
            .all(|events| !events.iter().skip_while(|&&it| it != earlier).any(|&it| it == later))
    }
}

/// Metal needs a fence between the two, and naga writes none.
#[test]
fn no_texture_is_read_after_it_has_been_written() {
    let rule = never_follows(Event::ReadsWritableTexture, Event::WritesTexture);
    assert_only_the_example_breaks(
        |shader| rule(shader) || shader.metal.contains(".fence()"),
        "@group(0) @binding(0) var cells: texture_storage_2d<r32uint, read_write>;
        fn raise() { textureStore(cells, vec2(0), textureLoad(cells, vec2(0)) + 1u); }
        @compute @workgroup_size(1) fn main() { for (var n = 0; n < 2; n++) { raise(); } }",
    );
}

/// naga's stand-in for it in HLSL is right only in the body of an entry point.
#[test]
fn no_shader_asks_for_the_size_of_its_dispatch() {
    assert_only_the_example_breaks(
        |shader| {
            let is_compute = shader.module.entry_points[0].stage == naga::ShaderStage::Compute;
            !is_compute || shader.directx.matches("SV_GroupID").count() <= 1
                && !shader.directx.contains("_NagaConstants.")
        },
        "@group(0) @binding(0) var<storage, read_write> out: u32;
        @compute @workgroup_size(1) fn main(@builtin(num_workgroups) size: vec3u) { out = size.x; }",
    );
}

/// DirectX's older compiler refuses one, even if all of a workgroup would return together.
#[test]
fn no_barrier_follows_an_early_return() {
    assert_only_the_example_breaks(
        never_follows(Event::Barrier, Event::ReturnsEarly),
        "@group(0) @binding(0) var<storage, read> count: u32;
        @compute @workgroup_size(8) fn main() { if count == 0u { return; } workgroupBarrier(); }",
    );
}

/// Drivers disagree on what they give for negative numbers.
#[test]
fn no_signed_number_is_divided() {
    assert_only_the_example_breaks(
        |shader| !["naga_mod(int", "naga_div(int"].iter().any(|it| shader.directx.contains(it)),
        "@group(0) @binding(0) var<storage, read_write> number: i32;
        @compute @workgroup_size(1) fn main() { number = number % 3; }",
    );
}

/// In HLSL immediates become a constant buffer, in which each item of an array takes 16 bytes.
#[test]
fn immediates_are_few_and_hold_no_arrays() {
    assert_only_the_example_breaks(
        |Translations { module, .. }| {
            let mut globals = module.global_variables.iter().map(|(_, global)| global);
            globals.all(|global| match &module.types[global.ty].inner {
                _ if global.space != AddressSpace::Immediate => true,
                TypeInner::Struct { members, span } => {
                    let is_plain = |ty| module.types[ty].inner.vector_size_and_scalar().is_some();
                    *span <= 128 && members.iter().all(|member| is_plain(member.ty))
                }
                _ => false,
            })
        },
        "struct Job { words: array<vec4u, 2> } var<immediate> job: Job;
        @group(0) @binding(0) var<storage, read_write> out: u32;
        @compute @workgroup_size(1) fn main() { out = job.words[1].x; }",
    );
}

#[test]
fn every_shader_is_within_the_limits_that_all_devices_have() {
    let limits = wgpu::Limits::default();
    assert_only_the_example_breaks(
        |Translations { module, .. }| {
            let globals = || module.global_variables.iter().map(|(_, global)| global);
            let shared = globals().filter(|global| global.space == AddressSpace::WorkGroup);
            let bytes: u32 = shared.map(|it| module.types[it.ty].inner.size(module.to_ctx())).sum();
            let buffers = globals().filter(|it| matches!(it.space, AddressSpace::Storage { .. }));
            let invocations: u32 = module.entry_points[0].workgroup_size.iter().product();
            bytes <= limits.max_compute_workgroup_storage_size
                && buffers.count() as u32 <= limits.max_storage_buffers_per_shader_stage
                && invocations <= limits.max_compute_invocations_per_workgroup
        },
        "var<workgroup> rows: array<vec4u, 1025>;
        @compute @workgroup_size(1) fn main() { rows[0] = vec4(1u); }",
    );
}
