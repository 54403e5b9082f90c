// Ray casts the queued particles, one block of pixels a thread, and keeps each pixel's nearest key. A second run
// names the particle that made the key. Both runs are the same pipeline, so that they compute the same bits.

import package::common::ellipsoid::{advance, footprint_of, intersect, ray_at, ray_step, to_unit_sphere};
import package::common::job::{GROUP_SIZE, argument, group_index, job, near_z, pixel_index};
import package::common::keys::{RADIUS_CODES, depth_key, key_bound, radius_code};
import package::common::occlusion::may_show;
import package::common::particles::{FLUID, actor_of, load_particle};
import package::common::queue::{CLASSES, blocks_of, class_start};
import package::common::tiles::{batch, tile_index};

// Bits of the argument.
const TEST_BLOCKS: u32 = 1u;
const NAME_WINNERS: u32 = 2u;

@group(0) @binding(7) var<storage> queue: array<u32>;
@group(0) @binding(16) var<storage, read_write> keys: array<atomic<u32>>;
@group(0) @binding(17) var<storage, read_write> winners: array<atomic<u32>>;
@group(0) @binding(18) var<storage, read_write> touched: array<atomic<u32>>;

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

    // Equal blocks keep neighbouring threads in step.
    let blocks = vec2f(max(blocks_of(footprint), vec2u(1u)));
    let part = f32(item & ((1u << size_class) - 1u));
    let row = floor((part + 0.5) / blocks.x);
    let block_size = vec2i((vec2f(footprint.high - footprint.low) + blocks - 0.5) / blocks);
    let low = footprint.low + vec2i(vec2f(part - row * blocks.x, row)) * block_size;
    let high = min(low + block_size, footprint.high);
    if any(low >= high) {
        return;
    }
    if (argument & TEST_BLOCKS) != 0u && size_class > 0u && !may_show(low, high, key_bound(footprint.nearest), 4.0) {
        return;
    }

    let to_unit = to_unit_sphere(particle);
    let corner = ray_at(particle, to_unit, vec2f(low) + 0.5);
    let right = ray_step(particle, to_unit, vec2f(1.0, 0.0));
    let down = ray_step(particle, to_unit, vec2f(0.0, 1.0));
    let relief = select(particle.drawn_radius, 0.0, particle.circle);
    let code = radius_code(particle.drawn_radius);
    let cut = footprint.nearest < job.near.y;
    var wrote = false;
    for (var y = low.y; y < high.y; y++) {
        let start = advance(corner, down, f32(y - low.y));
        for (var x = low.x; x < high.x; x++) {
            let hit = intersect(advance(start, right, f32(x - low.x)));
            var z = particle.centre.z + hit.front * relief;
            var found = hit.found;
            if cut {
                // The near plane opens an impostor, and closes a fluid with a flat cut.
                let near = near_z(vec2f(vec2i(x, y)) + 0.5);
                let back = particle.centre.z + hit.back * relief;
                found = found && back >= near;
                z = select(z, select(back, near, FLUID), z < near);
            }
            if found {
                let key = select(depth_key(z), (depth_key(z) & ~RADIUS_CODES) | code, FLUID);
                let pixel = pixel_index(vec2i(x, y));
                let known = atomicLoad(&keys[pixel]);
                if key > known {
                    atomicMax(&keys[pixel], key);
                    wrote = true;
                } else if (argument & NAME_WINNERS) != 0u && key == known {
                    atomicMax(&winners[pixel], index);
                }
            }
        }
    }
    if wrote {
        // A block is no wider than a tile, so its corners name every tile that it touches.
        atomicStore(&touched[tile_index(low)], 1u);
        atomicStore(&touched[tile_index(vec2i(high.x - 1, low.y))], 1u);
        atomicStore(&touched[tile_index(vec2i(low.x, high.y - 1))], 1u);
        atomicStore(&touched[tile_index(high - 1)], 1u);
    }
}
