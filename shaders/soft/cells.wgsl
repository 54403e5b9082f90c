// The lists that list.wgsl leaves, nearest sprite first.

import package::soft::view::{SoftState, cell_index};

@group(0) @binding(58) var<storage> soft_values: array<u32>;
@group(0) @binding(59) var<storage> soft_state: SoftState;
@group(0) @binding(62) var<storage> soft_lists: array<vec4u>;

// The start, end and step in soft_values of the sprites that may touch a tile.
fn list_at(tile: vec2u) -> vec3u {
    return soft_lists[cell_index(tile >> vec2u(soft_state.level), soft_state.level)].xyz;
}

fn is_empty(list: vec3u) -> bool {
    return list.x == list.y;
}
