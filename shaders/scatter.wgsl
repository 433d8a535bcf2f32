// Puts freshly gathered ghosts in place and wakes the tiles that can see them. Both textures get
// them: a ghost that then stays the same is not written again.

struct Job {
    awake_plane: u32,
}

@group(0) @binding(4) var first_texture: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(5) var second_texture: texture_storage_2d<rgba32uint, write>;
var<immediate> job: Job;

@compute @workgroup_size(WORKGROUP)
fn scatter(invocation: Invocation) {
    let number = number_of(invocation);
    if number >= arrayLength(&ghosts) || slots[ghosts[number].slot].x == 0u {
        return;
    }
    let ghost = ghosts[number];
    slots[ghost.slot].x = 0u;
    for (var row = 0u; row < ghost.rows; row++) {
        let cells = slots[ghost.slot + 1u + row];
        textureStore(first_texture, vec2(ghost.x, ghost.y + row), cells);
        textureStore(second_texture, vec2(ghost.x, ghost.y + row), cells);
    }
    for (var strip = 0u; strip < ghost.tile_strips; strip++) {
        for (var column = 0u; column < ghost.tile_columns; column++) {
            raise(job.awake_plane, ghost.first_tile + strip * sheet.columns + column);
        }
    }
}
