// On a raster that is smaller than the picture, stores each pixel's spot for upsample.wgsl.

import package::common::job::{group_index, job, on_raster, pixel_index};
import package::common::keys::{SUBMERGED, key_depth};
import package::common::scene::farthest_scene_z;
import package::common::tiles::listed_pixel;
import package::fluid::look::{PackedPaint, pack_paint};
import package::fluid::point::{keys, spot_at};
import package::fluid::spot::{HIDDEN, pack_spot};
import package::fluid::surface::COLORED;

@group(0) @binding(35) var<storage, read_write> spots: array<vec4u>;
@group(0) @binding(36) var<storage, read_write> spot_colors: array<PackedPaint>;

@compute @workgroup_size(8, 8)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_id) thread: vec3u,
) {
    let pixel = listed_pixel(group_index(group, groups), thread.xy);
    if !on_raster(pixel) {
        return;
    }
    let index = pixel_index(pixel);
    let key = keys[index];
    if key == 0u {
        return;
    }
    var bits = HIDDEN;
    if key != SUBMERGED && key_depth(key) <= farthest_scene_z(pixel) + job.scene_margin {
        let spot = spot_at(pixel, key);
        bits = pack_spot(spot, job.typical_radius);
        if COLORED {
            spot_colors[index] = pack_paint(spot.paint);
        }
    }
    spots[index] = bits;
}
