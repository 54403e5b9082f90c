// The depths between which sprites are drawn at four pixels, in two rows of two.
//
// Sprites are drawn before each fluid and once after the last, each time those behind that fluid which are not yet
// drawn. A pixel's parting is the depth that this has reached. At a fluid's surface a sprite is shared between the two
// sides over a narrow band; a negative parting is one without a surface, and is sharp.

import package::common::job::{INFINITY, argument, device_to_q, job, near_z, pixel_index, q_to_z};
import package::common::keys::key_depth;
import package::common::scene::{SCENE_DEPTH, scene_quad, scene_z};
import package::soft::view::{SOFT_CLIPPED, soft_view};

// Whether the view has a fluid.
override SOFT_PARTED: bool;
// The argument tells where the fluids are in the order of drawing.
const SOFT_AFTER_FLUID: u32 = 1u;
const SOFT_BEFORE_FLUID: u32 = 2u;

// soft_limits is what probe.wgsl drew, or else a depth target that is not the depth source.
const SOFT_PROBED_LIMITS: u32 = 1u;
const SOFT_DEPTH_LIMITS: u32 = 2u;

@group(0) @binding(16) var<storage> keys: array<u32>;
@group(0) @binding(63) var soft_limits: texture_2d<f32>;
@group(0) @binding(64) var<storage, read_write> soft_partings: array<f32>;

struct Depths {
    scene: f32,
    // Sprites are cut off outside these.
    near: f32,
    far: f32,
    // The parting before this draw, and after it.
    drawn: f32,
    parting: f32,
}

struct Window {
    scene: vec4f,
    near: vec4f,
    far: vec4f,
    drawn: vec4f,
    parting: vec4f,
}

fn fluid_key(cell: vec2i) -> u32 {
    let inside = clamp(cell, vec2i(0), soft_view.fluid_size - 1);
    return keys[inside.y * soft_view.fluid_size.x + inside.x];
}

// On a smaller raster, the fluid may reach a pixel from any of four cells.
fn fluid_parting(in_viewport: vec2i) -> f32 {
    let pixel = in_viewport + soft_view.fluid_corner;
    let factor = soft_view.fluid_downsample;
    let shift = vec2u(firstLeadingBit(u32(factor)));
    var key = fluid_key(pixel >> shift);
    if key == 0u && factor > 1 {
        let last = (pixel + (factor >> 1u)) >> shift;
        let diagonal = max(fluid_key(last), fluid_key(last - 1));
        key = max(diagonal, max(fluid_key(last - vec2i(1, 0)), fluid_key(last - vec2i(0, 1))));
    }
    return select(max(key_depth(key) + soft_view.fluid_shift, 1e-30), -soft_view.fluid_end, key == 0u);
}

fn depths_at(pixel: vec2i, scene: f32) -> Depths {
    var depths = Depths(min(scene, soft_view.horizon), 0.0, soft_view.horizon, -INFINITY, 0.0);
    let centre = vec2f(pixel) + 0.5;
    if SOFT_CLIPPED {
        depths.near = near_z(centre);
        if soft_view.limits == SOFT_PROBED_LIMITS || soft_view.limits == SOFT_DEPTH_LIMITS {
            let limit = textureLoad(soft_limits, job.area_origin + pixel, 0).x;
            let z = select(q_to_z(device_to_q(centre, limit)), limit, soft_view.limits == SOFT_PROBED_LIMITS);
            depths.far = min(z, depths.far);
        }
    }
    if SOFT_PARTED {
        if (argument & SOFT_AFTER_FLUID) != 0u {
            depths.drawn = soft_partings[pixel_index(pixel)];
        }
        if (argument & SOFT_BEFORE_FLUID) != 0u {
            let parting = fluid_parting(pixel);
            depths.parting = select(depths.drawn, parting, abs(parting) < abs(depths.drawn));
        }
    }
    return depths;
}

// A pixel past the viewport takes the depths of the last one in it.
fn window_at(corner: vec2i, spacing: i32) -> Window {
    let at = min(vec4i(corner, corner + spacing), job.area_size.xyxy - 1);
    var scene = vec4f(INFINITY);
    if SCENE_DEPTH {
        if spacing == 1 && all(corner + 1 < job.area_size) {
            let q = scene_quad(corner);
            scene = vec4f(q_to_z(q.x), q_to_z(q.y), q_to_z(q.z), q_to_z(q.w));
        } else {
            scene = vec4f(scene_z(at.xy), scene_z(at.zy), scene_z(at.xw), scene_z(at.zw));
        }
    }
    let a = depths_at(at.xy, scene.x);
    let b = depths_at(at.zy, scene.y);
    let c = depths_at(at.xw, scene.z);
    let d = depths_at(at.zw, scene.w);
    return Window(
        vec4f(a.scene, b.scene, c.scene, d.scene),
        vec4f(a.near, b.near, c.near, d.near),
        vec4f(a.far, b.far, c.far, d.far),
        vec4f(a.drawn, b.drawn, c.drawn, d.drawn),
        vec4f(a.parting, b.parting, c.parting, d.parting),
    );
}

// For the next draw.
fn keep_partings(corner: vec2i, window: Window) {
    if SOFT_PARTED && (argument & SOFT_BEFORE_FLUID) != 0u && all(corner < job.area_size) {
        let last = min(corner + 1, job.area_size - 1);
        soft_partings[pixel_index(corner)] = window.parting.x;
        soft_partings[pixel_index(vec2i(last.x, corner.y))] = window.parting.y;
        soft_partings[pixel_index(vec2i(corner.x, last.y))] = window.parting.z;
        soft_partings[pixel_index(last)] = window.parting.w;
    }
}

// How much of a sprite is before a parting.
fn share_before(parting: vec4f, z: f32) -> vec4f {
    let gradual = saturate(1.0 - (z - parting) / soft_view.band);
    return select(step(vec4f(z), -parting), gradual, parting > vec4f(0.0));
}

// The factor on a sprite of this alpha for this draw, such that all draws together make the whole sprite.
fn share_within(window: Window, z: f32, alpha: vec4f) -> vec4f {
    var share = vec4f(1.0);
    if SOFT_PARTED {
        let later = share_before(window.parting, z);
        share = saturate((share_before(window.drawn, z) - later) / max(1.0 - later * alpha, vec4f(1e-6)));
    }
    if SOFT_CLIPPED {
        share *= step(window.near, vec4f(z)) * step(vec4f(z), window.far);
    }
    return share;
}

// No sprite beyond these shows.
fn last_depths(window: Window) -> vec4f {
    var last = window.scene - soft_view.least_offset;
    if SOFT_PARTED {
        last = min(last, max(window.drawn + soft_view.band, -window.drawn));
    }
    if SOFT_CLIPPED {
        last = min(last, window.far);
    }
    return last;
}
