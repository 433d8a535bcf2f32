// Numbers the invocations of a dispatch, which is laid out in rows when one row cannot hold it.

const WORKGROUP = 64u;

struct Invocation {
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
}

fn number_of(invocation: Invocation) -> u32 {
    return invocation.id.y * invocation.workgroups.x * WORKGROUP + invocation.id.x;
}
