// Lists the tiles that a splat has touched.

import package::common::job::job;
import package::common::queue::counters;

@group(0) @binding(9) var<storage, read_write> tile_list: array<u32>;
@group(0) @binding(18) var<storage> touched: array<u32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < job.tiles) && touched[id.y * job.tiles.x + id.x] != 0u {
        tile_list[atomicAdd(&counters.tiles, 1u)] = id.x | (id.y << 16u);
    }
}
