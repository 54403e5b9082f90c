// Sums the particles and their velocities in the cells of a hashed grid, in their actors' own spaces.

import package::common::job::{GROUP_SIZE, group_index};
import package::common::particles::{IS_DIFFUSE, actors, centres, listed_particle, velocity_of};
import package::fluid::look::fluids;
import package::foam::common::{FLOW_STEPS, flow_cell, flow_position};

@group(0) @binding(19) var<storage, read_write> flow: array<array<atomic<i32>, 4>>;

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let listed = listed_particle(group_index(group, groups), thread);
    let actor = listed.actor;
    if !listed.found || (actors[actor].flags & IS_DIFFUSE) != 0u {
        return;
    }
    let cell = flow_cell(actor, vec3i(floor(flow_position(actor, centres[listed.index].xyz))));
    let velocity = velocity_of(listed.index) * (actors[actor].scale / fluids[actors[actor].look].foam_speed);
    let steps = vec3i(round(clamp(velocity, vec3f(-1e3), vec3f(1e3)) * FLOW_STEPS));
    atomicAdd(&flow[cell][0], steps.x);
    atomicAdd(&flow[cell][1], steps.y);
    atomicAdd(&flow[cell][2], steps.z);
    atomicAdd(&flow[cell][3], 1);
}
