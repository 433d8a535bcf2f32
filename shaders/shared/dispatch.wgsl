// Numbers the workgroups and the invocations of a dispatch, which is laid out in rows because one row
// cannot hold a large one. `src/gpu/kernel.rs` has the same two constants.
//
// A row has a fixed length, so that no shader needs the size of its dispatch. DirectX has no built-in
// for that, and naga's stand-in for one is right only in the body of an entry point.

const WORKGROUP = 64u;
const ROW_OF_WORKGROUPS = 1024u;

struct Invocation {
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(local_invocation_index) member: u32,
}

fn workgroup_of(invocation: Invocation) -> u32 {
    return invocation.workgroup.y * ROW_OF_WORKGROUPS + invocation.workgroup.x;
}

fn number_of(invocation: Invocation) -> u32 {
    return workgroup_of(invocation) * WORKGROUP + invocation.member;
}
