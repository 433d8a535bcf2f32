//! The immediates that each kernel gets for one dispatch. Each struct mirrors one in its shader, which
//! explains the fields.

use bytemuck::{Pod, Zeroable};

/// The immediates of `shared/step.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct StepJob {
    pub awake_plane: u32,
    pub depth: u32,
    pub dispatch: u32,
    pub first_tile: u32,
    pub tiles: u32,
    pub live_walls: u32,
}

/// The immediates of `plan.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PlanJob {
    pub awake_plane: u32,
    pub dispatch: u32,
    pub first_word: u32,
    pub words: u32,
    pub tiles_per_workgroup: u32,
    pub force_occupied: u32,
    pub force_all: u32,
}

/// The immediates of `import.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ImportJob {
    pub first: u32,
    pub end: u32,
}

/// The immediates of `count.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct CountJob {
    pub first_tile: u32,
    pub awake_plane: u32,
}

/// The immediates of `shared/soup.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct SoupJob {
    pub first: u32,
    pub chance: u32,
    pub key: [u32; 2],
}

/// The immediates of `survey.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct SurveyJob {
    pub first_tile: u32,
    pub workgroup: u32,
}

/// The immediates of `compare.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct CompareJob {
    pub first_tile: u32,
    pub band_rows: u32,
}
