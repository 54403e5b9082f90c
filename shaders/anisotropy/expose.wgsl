// Lists the particles that are near the air. The rest stay spheres, which is what a search would make of them.
//
// Each cell has eight octants, a little wider than the spacing. A particle is exposed if more than a few of the 27
// octants around its own are empty. Clumped particles leave more gaps than that, so a whole cell is also inside the
// fluid if none of the cells around it is nearly empty.

import package::anisotropy::cells::{
    Neighbour, TAG_BITS, Thread, row_tag, search, search_counts, slot_step, thread_index, wrap_slot,
};
import package::common::job::GROUP_SIZE;

// Chance leaves this many empty inside a fluid.
const INNER_GAPS: u32 = 2u;
// A cell with fewer octants filled is nearly empty.
const INNER_OCTANTS: u32 = 3u;
// Sixteen times what a cell holds at rest. The particles of a fuller slot stay spheres.
const FULLEST_SLOT: u32 = 256u;

@group(0) @binding(8) var<storage> slot_starts: array<u32>;
@group(0) @binding(10) var<storage> neighbours: array<Neighbour>;
// For the slot's cells of least and greatest tag: that tag, and a bit for each octant that holds a particle.
@group(0) @binding(11) var<storage, read_write> slot_octants: array<vec2u>;
// A place among the sorted particles, and its slot.
@group(0) @binding(12) var<storage, read_write> exposed: array<vec2u>;

fn octant_bit(across: u32) -> u32 {
    return 1u << (((across >> 16u) & 1u) | ((across >> 14u) & 2u) | ((across >> 5u) & 4u));
}

// The first place and one past the last, or nothing if the slot is too full.
fn places_in(slot: u32) -> vec2u {
    let first = slot_starts[slot];
    let end = slot_starts[slot + 1u];
    return vec2u(first, select(end, first, end - first > FULLEST_SLOT));
}

@compute @workgroup_size(GROUP_SIZE)
fn mark(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= search.slots {
        return;
    }
    let places = places_in(slot);
    var cells = vec2u(TAG_BITS, 0u);
    for (var place = places.x; place < places.y; place++) {
        let across = neighbours[place].across;
        let tag = vec2u(across & TAG_BITS);
        let kept = cells & vec2u(TAG_BITS);
        cells = select(cells, tag, vec2((tag.x < kept.x), (tag.y > kept.y)));
        cells |= select(vec2u(0u), vec2u(octant_bit(across)), (cells & vec2u(TAG_BITS)) == tag);
    }
    slot_octants[slot] = cells;
}

// The octants that `cells` has for this tag.
fn octants_of(cells: vec2u, tag: u32) -> u32 {
    let found = select(vec2u(0u), cells, (cells & vec2u(TAG_BITS)) == vec2u(tag));
    return (found.x | found.y) & 0xffu;
}

// The octants of a cell that touch its neighbour at this offset.
fn octants_toward(offset: vec3i) -> u32 {
    let low = vec3u(0x55u, 0x33u, 0x0fu);
    let sides = select(select(vec3u(0xffu), low, offset < vec3i(0)), ~low, offset > vec3i(0));
    return sides.x & sides.y & sides.z & 0xffu;
}

// A cell's tag, and its octants that are inside the fluid.
fn inner_octants(slot: u32, tag: u32) -> u32 {
    // A byte for each octant.
    var filled = vec2u(0u);
    var fewest = 8u;
    for (var z = -1; z <= 1; z++) {
        for (var y = -1; y <= 1; y++) {
            for (var x = -1; x <= 1; x++) {
                let offset = vec3i(x, y, z);
                let step = bitcast<vec3u>(offset);
                let held = octants_of(slot_octants[wrap_slot(slot + slot_step(step))], tag + row_tag(step.yz));
                let own = octants_toward(offset);
                let ones = (vec2u(own & 0xfu, own >> 4u) * 0x00204081u) & vec2u(0x01010101u);
                filled += ones * countOneBits(held & octants_toward(-offset));
                fewest = min(fewest, countOneBits(held));
            }
        }
    }
    let enough = ((filled + (128u - 27u + INNER_GAPS) * 0x01010101u) >> vec2u(7u)) & vec2u(0x01010101u);
    let bits = (enough * 0x01020408u) >> vec2u(24u);
    return tag | select(bits.x | (bits.y << 4u), 0xffu, fewest >= INNER_OCTANTS);
}

fn is_exposed(place: u32, inner: vec2u) -> bool {
    let across = neighbours[place].across;
    return (octants_of(inner, across & TAG_BITS) & octant_bit(across)) == 0u;
}

@compute @workgroup_size(GROUP_SIZE)
fn list(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= search.slots {
        return;
    }
    let places = places_in(slot);
    if places.x == places.y {
        return;
    }
    let tags = slot_octants[slot] & vec2u(TAG_BITS);
    var inner = vec2u(inner_octants(slot, tags.x));
    if tags.x != tags.y {
        inner.y = inner_octants(slot, tags.y);
    } else if (inner.x & 0xffu) == 0xffu {
        return;
    }
    // A cell's particles stay together in the list, since they will read the same neighbours.
    var count = 0u;
    for (var place = places.x; place < places.y; place++) {
        count += u32(is_exposed(place, inner));
    }
    var next = atomicAdd(&search_counts.exposed, count);
    for (var place = places.x; place < places.y; place++) {
        if is_exposed(place, inner) {
            exposed[next] = vec2u(place, slot);
            next++;
        }
    }
}
