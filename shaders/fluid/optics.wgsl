// How a fluid reflects, absorbs and scatters light. Directions are in the world.

import package::common::diffuse::lambert;
import package::common::lamps::{Beam, lamp_beam, lamp_count};
import package::common::lighting::{ambient_light, light};
import package::common::shadows::sunlit;
import package::common::surroundings::surroundings;
import package::fluid::look::FluidBlock;

// In drawn radii.
const TRAPPED_PATH: f32 = 12.0;
const HOT_DEPTH: f32 = 7.0;
const FROTH_PATH: f32 = 5.0;
// The part of the light through an edge that comes from the sky.
const LENS_SHARE: f32 = 0.8;

// A point of the surface.
struct Point {
    position: vec3f,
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

// What the surface mirrors of light that meets it squarely.
fn head_on(look: FluidBlock, point: Point) -> vec3f {
    let bare = (look.refractive_index - 1.0) / (look.refractive_index + 1.0);
    return mix(vec3f(bare * bare), min(point.color * look.color, vec3f(1.0)), look.metalness);
}

// Sums over the lights.
struct Incoming {
    // On a diffuse surface, and inside a cloudy fluid.
    diffuse: vec3f,
    wrapped: vec3f,
    highlights: vec3f,
}

// The highlight is GGX with Kelemen's visibility term. A light has a small width, so that a polished fluid shows it.
fn with_beam(sums: Incoming, beam: Beam, look: FluidBlock, point: Point) -> Incoming {
    let sum = point.to_eye + beam.direction;
    let halfway = sum * inverseSqrt(max(dot(sum, sum), 1e-8));
    let roughness = min(look.roughness + point.roughness, 1.0);
    let width = min(roughness * roughness + 0.035, 1.0);
    let alignment = dot(point.normal, halfway);
    let lobe = width / (alignment * alignment * (width * width - 1.0) + 1.0);
    let cosine = max(dot(point.to_eye, halfway), 0.1);
    let direct = lambert(beam.direction, beam.color, point.normal);
    return Incoming(
        sums.diffuse + direct,
        sums.wrapped + beam.color * (0.5 + 0.3 * dot(point.normal, beam.direction)),
        sums.highlights + direct * fresnel(head_on(look, point), 1.0, cosine) * (lobe * lobe / (4.0 * cosine * cosine)),
    );
}

fn incoming(look: FluidBlock, point: Point) -> Incoming {
    let ambient = ambient_light(point.normal) * look.ambient;
    let sun = Beam(light.direction, light.color * sunlit(point.position, point.normal, point.drawn_radius));
    var sums = with_beam(Incoming(ambient, ambient, vec3f(0.0)), sun, look, point);
    for (var index = 0u; index < lamp_count(); index++) {
        sums = with_beam(sums, lamp_beam(index, point.position), look, point);
    }
    return sums;
}

// What the fluid adds to the light that leaves it, and the part of the scene's light that it lets through.
struct Optics {
    added: vec3f,
    passed: vec3f,
}

// The inside of the fluid, without its surface.
fn body_of(look: FluidBlock, point: Point, lit: Incoming) -> Optics {
    let color = point.color * look.color;
    let depth = point.thickness;
    // A particle's colour is reached within about its own depth, so the thinnest edges stay clear.
    let tint = mix(min(color, vec3f(1.0)), vec3f(1.0), exp(-2.0 * depth / point.drawn_radius));
    // Near an edge, light that enters at a slant is trapped by the far side, and travels much further.
    let slant = 1.0 - saturate(dot(point.normal, point.to_eye));
    let trapped = point.edge * (0.25 + slant * slant) * TRAPPED_PATH * point.drawn_radius;
    // A vivid colour overrides the absorption's own hue; red in water would else come out olive.
    let brightest = max(max(color.r, color.g), max(color.b, 1e-6));
    let vivid = saturate(1.5 - 1.5 * min(min(color.r, color.g), color.b) / brightest);
    let neutral = min(min(look.absorption.r, look.absorption.g), look.absorption.b);
    let extinction = mix(look.absorption, vec3f(neutral), vivid) + look.scattering;
    let clear = exp(-extinction * (depth + trapped));
    // Light scatters many times, so even thin fluid glows in the colour of deep fluid.
    let albedo = look.scattering / max(extinction, vec3f(1e-30));
    // Spray is full of air, and scatters white.
    let froth = min(look.scattering * point.edge * FROTH_PATH * point.drawn_radius, 0.4);
    let filled = 1.0 - max(clear.r, max(clear.g, clear.b));
    let scattered = (filled * albedo + froth * clear) * lit.wrapped;
    // Thin fluid, and the skin that a slanting ray sees, are cooler and so redder.
    let heat = (1.0 - 0.7 * slant) * mix(0.45, 1.0, smoothstep(0.0, HOT_DEPTH * point.drawn_radius, depth));
    let skin = heat * heat * vec3f(1.0, heat * heat, heat * heat * heat);
    let glow = look.emission * point.color * skin * (light.pre_exposure * mix(1.0, filled, look.transparency));
    return Optics(color * mix(lit.diffuse, scattered, look.transparency) + glow, look.transparency * clear * tint);
}

fn optics_of(look: FluidBlock, point: Point) -> Optics {
    let normal = point.normal;
    let to_eye = point.to_eye;
    let roughness = min(look.roughness + point.roughness, 1.0);
    let front = fresnel(head_on(look, point), 1.0 - look.roughness, dot(normal, to_eye));
    // A thin sheet mirrors on both its faces.
    let thin = saturate(1.5 - point.thickness / (4.0 * point.drawn_radius));
    let sheet = look.transparency * (1.0 - look.metalness) * thin;
    let mirrored = (front + sheet * front * (1.0 - front) / (1.0 + front)) * look.reflection;
    let lit = incoming(look, point);
    let reflected = mirrored * surroundings(reflect(-to_eye, normal), roughness) + lit.highlights;
    let body = body_of(look, point, lit);
    let entering = (1.0 - mirrored) * (1.0 - look.metalness);
    var optics = Optics(reflected + entering * body.added, entering * body.passed);

    let slant = 1.0 - saturate(dot(normal, to_eye));
    // A rounded edge is a lens, which bends its rays twice: too far for the picture to hold, so they see the sky.
    let lens = point.edge * smoothstep(0.02, 0.5, slant) * min(look.refraction, 1.0) * LENS_SHARE;
    if lens > 0.0 {
        let bent = refract(-to_eye, normal, 1.0 / look.refractive_index);
        optics.added += lens * optics.passed * surroundings(reflect(to_eye, bent), roughness);
        optics.passed *= 1.0 - lens;
    }
    return optics;
}
