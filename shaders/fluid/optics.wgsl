// How a fluid reflects, absorbs and scatters light. Directions are in the world.

import package::common::lighting::{ambient_light, direct_light, light};
import package::common::surroundings::surroundings;

// In drawn radii.
const TRAPPED_PATH: f32 = 12.0;
const FROTH_PATH: f32 = 5.0;
// The part of the light through an edge that comes from the sky.
const LENS_SHARE: f32 = 0.8;

// FluidLook's settings, with absorption and scattering for one world unit.
struct FluidBlock {
    absorption: vec3f,
    scattering: f32,
    radius_scale: f32,
    thickness_cutoff: f32,
    roughness: f32,
    metalness: f32,
    ambient: f32,
    reflection: f32,
    transparency: f32,
    refraction: f32,
    refractive_index: f32,
}

// A point of the surface.
struct Point {
    normal: vec3f,
    to_eye: vec3f,
    color: vec3f,
    // Along the ray.
    thickness: f32,
    drawn_radius: f32,
    // From 0 inside a body of fluid to 1 at its edge.
    edge: f32,
    // Added to the look's, where the normal turns too fast for the pixels to follow.
    roughness: f32,
}

// Schlick's approximation.
fn fresnel(head_on: vec3f, grazing: f32, cosine: f32) -> vec3f {
    let away = 1.0 - saturate(cosine);
    let squared = away * away;
    return head_on + (max(vec3f(grazing), head_on) - head_on) * (squared * squared * away);
}

// GGX with Kelemen's visibility term. The light has a small width, so that a polished fluid still shows it.
fn highlight(normal: vec3f, to_eye: vec3f, roughness: f32, head_on: vec3f) -> vec3f {
    let sum = to_eye + light.direction;
    let halfway = sum * inverseSqrt(max(dot(sum, sum), 1e-8));
    let width = min(roughness * roughness + 0.035, 1.0);
    let alignment = dot(normal, halfway);
    let lobe = width / (alignment * alignment * (width * width - 1.0) + 1.0);
    let cosine = max(dot(to_eye, halfway), 0.1);
    return direct_light(normal) * fresnel(head_on, 1.0, cosine) * (lobe * lobe / (4.0 * cosine * cosine));
}

// What the fluid adds to the light that leaves it, and the part of the scene's light that it lets through.
struct Optics {
    added: vec3f,
    passed: vec3f,
}

fn optics_of(look: FluidBlock, point: Point) -> Optics {
    let normal = point.normal;
    let to_eye = point.to_eye;
    let color = point.color;
    let depth = point.thickness;
    let roughness = min(look.roughness + point.roughness, 1.0);
    let bare = (look.refractive_index - 1.0) / (look.refractive_index + 1.0);
    let head_on = mix(vec3f(bare * bare), min(color, vec3f(1.0)), look.metalness);
    let front = fresnel(head_on, 1.0 - look.roughness, dot(normal, to_eye));
    // A thin sheet mirrors on both its faces.
    let sheet = look.transparency * (1.0 - look.metalness) * saturate(1.5 - depth / (4.0 * point.drawn_radius));
    let mirrored = (front + sheet * front * (1.0 - front) / (1.0 + front)) * look.reflection;
    let reflected = mirrored * surroundings(reflect(-to_eye, normal), roughness)
        + highlight(normal, to_eye, roughness, head_on);

    // A particle's colour is reached within about its own depth, so the thinnest edges stay clear.
    let tint = mix(min(color, vec3f(1.0)), vec3f(1.0), exp(-2.0 * depth / point.drawn_radius));
    // Near an edge, light that enters at a slant is trapped by the far side, and travels much further.
    let slant = 1.0 - saturate(dot(normal, to_eye));
    let trapped = point.edge * (0.25 + slant * slant) * TRAPPED_PATH * point.drawn_radius;
    // A vivid colour overrides the absorption's own hue; red in water would else come out olive.
    let brightest = max(max(color.r, color.g), max(color.b, 1e-6));
    let vivid = saturate(1.5 - 1.5 * min(min(color.r, color.g), color.b) / brightest);
    let neutral = min(min(look.absorption.r, look.absorption.g), look.absorption.b);
    let extinction = mix(look.absorption, vec3f(neutral), vivid) + look.scattering;
    let clear = exp(-extinction * (depth + trapped));
    let ambient = ambient_light(normal) * look.ambient;
    let wrapped = light.color * (0.5 + 0.3 * dot(normal, light.direction));
    // Light scatters many times, so even thin fluid glows in the colour of deep fluid.
    let albedo = look.scattering / max(extinction, vec3f(1e-30));
    // Spray is full of air, and scatters white.
    let froth = min(look.scattering * point.edge * FROTH_PATH * point.drawn_radius, 0.4);
    let scattered = ((1.0 - max(clear.r, max(clear.g, clear.b))) * albedo + froth * clear) * (ambient + wrapped);
    let body = color * mix(ambient + direct_light(normal), scattered, look.transparency);
    let entering = (1.0 - mirrored) * (1.0 - look.metalness);
    var optics = Optics(reflected + entering * body, entering * look.transparency * clear * tint);

    // A rounded edge is a lens, which bends its rays twice: too far for the picture to hold, so they see the sky.
    let lens = point.edge * smoothstep(0.02, 0.5, slant) * min(look.refraction, 1.0) * LENS_SHARE;
    if lens > 0.0 {
        let bent = refract(-to_eye, normal, 1.0 / look.refractive_index);
        optics.added += lens * optics.passed * surroundings(reflect(to_eye, bent), roughness);
        optics.passed *= 1.0 - lens;
    }
    return optics;
}
