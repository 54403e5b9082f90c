// Ray casts the queued particles, one block of pixels a thread, and keeps each pixel's nearest key. A second run
// names the particle that made the key. Both runs are the same pipeline, so that they compute the same bits.

import package::common::container::{held, passage_through};
import package::common::ellipsoid::{Footprint, advance, footprint_of, ray_at, ray_step, to_unit_sphere};
import package::common::job::{GROUP_SIZE, argument, group_index, job, near_z, pixel_index};
import package::common::keys::{RADIUS_CODES, depth_key, key_bound, radius_code};
import package::common::occlusion::may_show;
import package::common::particles::{FLUID, actor_of, load_particle};
import package::common::queue::{CLASSES, class_start};
import package::common::ray::intersect;
import package::common::tiles::{TILE_LEVEL, batch};

// Bits of the argument.
const TEST_PARTS: u32 = 1u;
const NAME_WINNERS: u32 = 2u;

@group(0) @binding(7) var<storage> queue: array<u32>;
@group(0) @binding(16) var<storage, read_write> keys: array<atomic<u32>>;
@group(0) @binding(17) var<storage, read_write> winners: array<atomic<u32>>;
@group(0) @binding(18) var<storage, read_write> touched: array<u32>;

const TEAM_BITS: u32 = 3u;

// The corners of one of 2^bits parts of a footprint, which are as square as may be.
fn part_of(footprint: Footprint, bits: u32, part: u32) -> vec4i {
    if bits == 0u {
        return vec4i(footprint.low, footprint.high);
    }
    let size = footprint.high - footprint.low;
    let magnitude = firstLeadingBit(size);
    let across = u32(clamp((i32(bits) + magnitude.x - magnitude.y) >> 1u, 0, i32(bits)));
    let part_size = ((size - 1) >> vec2u(across, bits - across)) + 1;
    let low = footprint.low + vec2i(vec2u(part & ((1u << across) - 1u), part >> across)) * part_size;
    return vec4i(low, min(low + part_size, footprint.high));
}

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let group = group_index(id, groups);
    var size_class = 0u;
    var first_group = 0u;
    while size_class < CLASSES - 1u && group >= batch.spans[size_class].groups {
        first_group = batch.spans[size_class].groups;
        size_class++;
    }
    let item = (group - first_group) * GROUP_SIZE + thread;
    let place = batch.spans[size_class].first + (item >> size_class);
    if place >= batch.spans[size_class].end {
        return;
    }
    let index = queue[class_start(size_class) + place];
    let particle = load_particle(actor_of(index), index);
    let footprint = footprint_of(particle);

    // A team's threads take turns along the rows of one part of the footprint, so that they write side by side.
    let team_bits = min(size_class, TEAM_BITS);
    let team = 1i << team_bits;
    let member = i32(item) & (team - 1);
    let part = part_of(footprint, size_class - team_bits, (item & ((1u << size_class) - 1u)) >> team_bits);
    let low = part.xy;
    let high = part.zw;
    if any(low >= high) {
        return;
    }
    let tested = (argument & TEST_PARTS) != 0u && size_class > TEAM_BITS;
    if tested && !may_show(low, high, key_bound(footprint.nearest), 3.0) {
        return;
    }
    if (argument & NAME_WINNERS) == 0u {
        let last = (high - i32(job.downsample == 1)) >> vec2u(TILE_LEVEL);
        for (var y = low.y >> TILE_LEVEL; y <= last.y; y++) {
            for (var x = (low.x >> TILE_LEVEL) + member; x <= last.x; x += team) {
                touched[u32(y) * job.tiles.x + u32(x)] = 1u;
            }
        }
    }

    let to_unit = to_unit_sphere(particle);
    let corner = ray_at(particle, to_unit, vec2f(low) + 0.5);
    let right = ray_step(particle, to_unit, vec2f(1.0, 0.0));
    let down = ray_step(particle, to_unit, vec2f(0.0, 1.0));
    let relief = select(particle.drawn_radius, 0.0, particle.circle);
    let code = radius_code(particle.drawn_radius);
    let cut = footprint.nearest < job.near.y;
    let walls = held(actor_of(index), particle);
    for (var y = low.y; y < high.y; y++) {
        let start = advance(corner, down, f32(y - low.y));
        for (var x = low.x + member; x < high.x; x += team) {
            let pixel = pixel_index(vec2i(x, y));
            let known = atomicLoad(&keys[pixel]);
            let hit = intersect(advance(start, right, f32(x - low.x)));
            var z = particle.centre.z + hit.front * relief;
            var found = hit.found;
            var back = particle.centre.z + hit.back * relief;
            if walls.cut && found {
                let passage = passage_through(walls.vessel, vec2f(vec2i(x, y)) + 0.5);
                z = max(z, passage.enter);
                back = min(back, passage.exit);
                found = z <= back;
            }
            if cut {
                // The near plane opens an impostor, and closes a fluid with a flat cut.
                let near = near_z(vec2f(vec2i(x, y)) + 0.5);
                found = found && back >= near;
                z = select(z, select(back, near, FLUID), z < near);
            }
            let key = select(depth_key(z), (depth_key(z) & ~RADIUS_CODES) | code, FLUID);
            if (argument & NAME_WINNERS) != 0u {
                if found && key == known {
                    atomicMax(&winners[pixel], index);
                }
            } else if found && key > known {
                atomicMax(&keys[pixel], key);
            }
        }
    }
}
