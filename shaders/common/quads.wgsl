// Rectangles of the job's area, drawn as two triangles each without a vertex buffer.

import package::common::job::job;

// 0 or 1 each way.
fn quad_corner(vertex: u32) -> vec2u {
    return (vec2u(0x32u, 0x2cu) >> vec2u(vertex % 6u)) & vec2u(1u);
}

fn to_clip(pixel: vec2f, depth: f32) -> vec4f {
    let clip = pixel / vec2f(job.area_size) * 2.0 - 1.0;
    return vec4f(clip.x, -clip.y, depth, 1.0);
}
