// Where the host's depth is only an attachment, the hardware's test finds the farthest sprite that shows at each pixel:
// their bounds are drawn nearest first. The argument is where the sorted sprites begin.

import package::common::job::{argument, flip_depth, job};
import package::common::quads::{quad_corner, to_clip};
import package::soft::cells::{soft_state, soft_values};
import package::soft::sprite::{extent_of, shares_of, soft_places};
import package::soft::view::{SOFT_LAYERS, SOFT_SHARES};

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) limit: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let place = soft_places[soft_values[argument + index / 6u]];
    // Past the budget of overlap, only some of the large sprites are drawn.
    let step = soft_state.shares / (SOFT_SHARES * SOFT_LAYERS) + 1u;
    if place.extent == 0u || (shares_of(place) > 0u && (index / 6u) % step != 0u) {
        return Corner(vec4f(0.0, 0.0, 0.0, 1.0), 0.0);
    }
    let reach = (extent_of(place) + 0.5) * (2.0 * vec2f(quad_corner(index)) - 1.0);
    let pixel = clamp(place.centre + reach, vec2f(0.0), vec2f(job.area_size));
    return Corner(to_clip(pixel, dot(job.depth_plane, vec4f(pixel, flip_depth(place.z), 1.0))), place.z);
}

@fragment
fn main(corner: Corner) -> @location(0) vec4f {
    return vec4f(corner.limit);
}
