// Turns the lengths of the two lists into the sizes of their indirect dispatches.

import package::anisotropy::cells::search_counts;
import package::common::job::{GROUP_SIZE, fold};

struct SearchGroups {
    exposed: vec4u,
    sparse: vec4u,
}

@group(0) @binding(7) var<storage, read_write> search_groups: SearchGroups;

@compute @workgroup_size(1)
fn main() {
    let lengths = vec2u(atomicLoad(&search_counts.exposed), atomicLoad(&search_counts.sparse));
    let groups = (lengths + GROUP_SIZE - 1u) / GROUP_SIZE;
    search_groups = SearchGroups(fold(groups.x), fold(groups.y));
}
