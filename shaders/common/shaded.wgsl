// What shading leaves for present.wgsl, for each pixel of the listed tiles.

// Whether present.wgsl needs the depth: to test it, write it or hand it to the host.
override KEEP_DEPTH: bool;
// Whether the host takes the normal or the thickness.
override KEEP_SURFACE: bool;

@group(0) @binding(13) var shaded: texture_storage_2d<rgba16float, write>;
@group(0) @binding(14) var shaded_depth: texture_storage_2d<r32float, write>;
@group(0) @binding(15) var shaded_surface: texture_storage_2d<rgba32float, write>;

struct Shaded {
    // A negative alpha means no surface.
    color: vec4f,
    z: f32,
    normal: vec3f,
    thickness: f32,
}

const NO_SURFACE: Shaded = Shaded(vec4f(0.0, 0.0, 0.0, -1.0), 0.0, vec3f(0.0), 0.0);

fn store_shaded(pixel: vec2i, result: Shaded) {
    textureStore(shaded, pixel, min(result.color, vec4f(65000.0)));
    if KEEP_DEPTH {
        textureStore(shaded_depth, pixel, vec4f(result.z));
    }
    if KEEP_SURFACE {
        textureStore(shaded_surface, pixel, vec4f(result.normal, result.thickness));
    }
}
