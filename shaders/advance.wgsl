// Moves particles along their velocities, in place.

import package::common::job::{GROUP_SIZE, group_index};
import package::common::particles::{chunk_actors, velocity_of};

@group(0) @binding(3) var<storage, read_write> centres: array<vec4f>;
// The first chunk, and one past the last.
@group(0) @binding(16) var<storage> advance_chunks: vec2u;
// For each actor.
@group(0) @binding(17) var<storage> advance_seconds: array<f32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let chunk = advance_chunks.x + group_index(group, groups);
    if chunk < advance_chunks.y && advance_seconds[chunk_actors[chunk]] != 0.0 {
        let index = chunk * GROUP_SIZE + thread;
        if centres[index].w > 0.0 {
            centres[index] += vec4f(advance_seconds[chunk_actors[chunk]] * velocity_of(index), 0.0);
        }
    }
}
