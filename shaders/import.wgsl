// Copies the texels that one sheet's halo segments need from another sheet, since a step can bind only
// one sheet.

struct Job {
    first: u32,
    end: u32,
}

// The texels to copy. Each entry has an x in its low half and a y in its high half.
@group(0) @binding(0) var<storage, read> places: array<u32>;
@group(0) @binding(1) var<storage, read_write> imports: array<vec4u>;
@group(0) @binding(2) var source: texture_2d<u32>;
var<immediate> job: Job;

@compute @workgroup_size(WORKGROUP)
fn import_texels(invocation: Invocation) {
    let at = job.first + number_of(invocation);
    if at < job.end {
        imports[at] = textureLoad(source, vec2(places[at] & 0xffffu, places[at] >> 16u), 0);
    }
}
