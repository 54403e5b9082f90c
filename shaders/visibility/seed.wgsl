// Finds the nearest particle in each cell. Two threads may race to name a cell's particle; either is a good seed,
// and the picture does not depend on which.

import package::common::job::{GROUP_SIZE, group_index, job, pixels_per_unit, project};
import package::common::keys::depth_key;
import package::common::particles::{listed_particle, load_particle};
import package::common::seeds::{seed_cell, seed_depth};

// For each cell, a key and one more than its particle's index.
@group(0) @binding(17) var<storage, read_write> seeds: array<array<atomic<u32>, 2>>;

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let listed = listed_particle(group_index(group, groups), thread);
    if !listed.found {
        return;
    }
    let index = listed.index;
    let particle = load_particle(listed.actor, index);
    let z = seed_depth(particle);
    let half_size = 0.5 * vec2f(job.size);
    let outside = abs(project(vec3f(particle.centre.xy, z)) - half_size) - half_size;
    let reach = 0.5 * particle.drawn_radius;
    if particle.centre.z + reach > job.near.x && max(outside.x, outside.y) < reach * pixels_per_unit(z) {
        let cell = seed_cell(particle);
        let key = depth_key(z);
        if key > atomicLoad(&seeds[cell][0]) && key > atomicMax(&seeds[cell][0], key) {
            atomicStore(&seeds[cell][1], index + 1u);
        }
    }
}
