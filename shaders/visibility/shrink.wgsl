// On a raster that is smaller than the picture, notes the scene's greatest z in each pixel near the particles.

import package::common::grid::BASE_LEVEL;
import package::common::job::{INFINITY, in_bounds, job, on_raster, pixel_index, q_to_z};
import package::common::scene::{scene_q, scene_quad};

@group(0) @binding(37) var<storage, read_write> scene_farthest: array<f32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if !on_raster(pixel) || !in_bounds(pixel >> vec2u(BASE_LEVEL), 1i << BASE_LEVEL) {
        return;
    }
    let first = pixel * job.downsample;
    let last = job.area_size - 1;
    var q = vec4f(-INFINITY);
    for (var y = 0; y < job.downsample; y += 2) {
        for (var x = 0; x < job.downsample; x += 2) {
            let corner = min(first + vec2i(x, y), last);
            if all(corner < last) {
                q = max(q, scene_quad(corner));
            } else {
                q = max(q, vec4f(scene_q(corner), scene_q(min(corner + 1, last)), q.zw));
            }
        }
    }
    scene_farthest[pixel_index(pixel)] = q_to_z(max(max(q.x, q.y), max(q.z, q.w)));
}
