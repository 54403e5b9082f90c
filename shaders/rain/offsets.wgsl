// Draws the drops into a downsampled offset buffer. Each tile has its own square of nodes, both borders included, so
// that filtering reads nothing from a tile without rain.

import package::rain::glass::rain;
import package::rain::water::{rain_tile, water_at, water_point};
import package::rain::wet::RAIN_TILE;

@group(0) @binding(86) var rain_offsets: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(32)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    if 4u * thread >= rain.nodes * rain.nodes {
        return;
    }
    let tile = rain_tile(group.xy);
    let node = 4u * thread + vec4u(0u, 1u, 2u, 3u);
    let row = (node * (1024u / rain.nodes + 1u)) >> vec4u(10u);
    let column = node - row * rain.nodes;
    let x = vec4f(vec4i(tile.x * RAIN_TILE + column * rain.downsample));
    let y = vec4f(vec4i(tile.y * RAIN_TILE + row * rain.downsample));
    let water = water_at(group.x, x, y);
    for (var index = 0u; index < 4u; index++) {
        if row[index] < rain.nodes {
            textureStore(rain_offsets, tile * rain.nodes + vec2u(column[index], row[index]), water_point(water, index));
        }
    }
}
