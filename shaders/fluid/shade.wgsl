// Lights the fluid: Fresnel reflection, a highlight, and the scene behind it, refracted, absorbed and scattered.

import package::common::convert::{floor_int, power_of_two};
import package::common::samplers::linear_sampler;
import package::fluid::point::{SurfacePoint, keys, surface_point, winners};
import package::fluid::refraction::{refracted_scene, scene_color};
import package::fluid::surface::surface;
import package::fluid::volume::PIGMENT;
import package::common::grid::{BASE_LEVEL, level_size};
import package::common::job::{group_index, job, pixel_index, view_point, view_ray};
import package::common::keys::key_depth;
import package::common::lighting::{ambient_light, direct_light, light, plain_sky};
import package::common::particles::{actor_of, actors};
import package::common::scene::{scene_z, to_raster};
import package::common::shaded::{NO_SURFACE, Shaded, store_shaded};
import package::common::tiles::listed_pixel;

// Whether the job's actors have more than one look.
override MANY_LOOKS: bool;
override CUBE_MAP: bool;

// The values of Blend in src/scene/look.rs.
const REFRACT: u32 = 0u;
const ADDITIVE: u32 = 2u;
const MULTIPLY: u32 = 3u;

// In drawn radii.
const TRAPPED_PATH: f32 = 12.0;
// How far past the fluid a bent ray is followed, in drawn radii.
const ONWARD_PATH: f32 = 12.0;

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

@group(0) @binding(22) var thickness: texture_2d<f32>;
@group(0) @binding(31) var<storage> fluids: array<FluidBlock>;
@group(0) @binding(32) var environment: texture_cube<f32>;

// The mean colour along the ray, and the thickness along z.
fn read_thickness(position: vec2f) -> vec4f {
    let level = BASE_LEVEL + job.thickness_bias;
    let texel = clamp(position * power_of_two(-i32(level)), vec2f(0.5), vec2f(level_size(level)) - 0.5);
    let value = textureSampleLevel(thickness, linear_sampler, texel / vec2f(textureDimensions(thickness)), 0.0);
    return vec4f(value.rgb, value.a * job.typical_radius);
}

fn surroundings(direction: vec3f, roughness: f32) -> vec3f {
    if CUBE_MAP {
        let mip = roughness * f32(textureNumLevels(environment) - 1u);
        return textureSampleLevel(environment, linear_sampler, direction, mip).rgb * light.environment_intensity;
    }
    return plain_sky(direction, roughness) * light.environment_intensity;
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

fn optics_of(look: FluidBlock, point: SurfacePoint, normal: vec3f, to_eye: vec3f, color: vec3f, depth: f32) -> Optics {
    let bare = (look.refractive_index - 1.0) / (look.refractive_index + 1.0);
    let head_on = mix(vec3f(bare * bare), min(color, vec3f(1.0)), look.metalness);
    let mirrored = fresnel(head_on, 1.0 - look.roughness, dot(normal, to_eye)) * look.reflection;
    let reflected = mirrored * surroundings(reflect(-to_eye, normal), look.roughness)
        + highlight(normal, to_eye, look.roughness, head_on);

    // A particle's colour is reached within about its own depth, so the thinnest edges stay clear.
    let tint = mix(min(color, vec3f(1.0)), vec3f(1.0), exp(-2.0 * depth / point.drawn_radius));
    // Near an edge, light that enters at a slant is trapped by the far side, and travels much further.
    let slant = 1.0 - saturate(dot(normal, to_eye));
    let trapped = point.edge * (0.25 + slant * slant) * TRAPPED_PATH * point.drawn_radius;
    let extinction = look.absorption + look.scattering;
    let clear = exp(-extinction * (depth + trapped));
    let ambient = ambient_light(normal) * look.ambient;
    let wrapped = light.color * (0.5 + 0.3 * dot(normal, light.direction));
    // Light scatters many times, so even thin fluid glows in the colour of deep fluid.
    let albedo = look.scattering / max(extinction, vec3f(1e-30));
    let scattered = (1.0 - max(clear.r, max(clear.g, clear.b))) * albedo * (ambient + wrapped);
    let body = color * mix(ambient + direct_light(normal), scattered, look.transparency);
    let entering = (1.0 - mirrored) * (1.0 - look.metalness);
    var optics = Optics(reflected + entering * body, entering * look.transparency * clear * tint);

    // A rounded edge is a lens, which bends its rays twice: too far for the picture to hold, so they see the sky.
    let lens = point.edge * smoothstep(0.02, 0.5, slant) * min(look.refraction, 1.0) * LENS_SHARE;
    if lens > 0.0 {
        let bent = refract(-to_eye, normal, 1.0 / look.refractive_index);
        optics.added += lens * optics.passed * surroundings(reflect(to_eye, bent), look.roughness);
        optics.passed *= 1.0 - lens;
    }
    return optics;
}

fn compose(pixel: vec2i, position: vec2f, point: SurfacePoint, look: FluidBlock, fluid: Optics, distance: f32) -> vec4f {
    let alpha = saturate(point.color.a) * point.cover;
    let opacity = 1.0 - dot(fluid.passed, vec3f(1.0 / 3.0));
    switch surface.blend {
        case REFRACT: {
            let ray = normalize(view_ray(position));
            let bent = refract(ray, point.normal, 1.0 / look.refractive_index);
            let path = (ray + (bent - ray) * look.refraction) * distance;
            let behind = refracted_scene(pixel, view_point(position, point.z), point.q_per_pixel, path);
            let whole = vec4f(fluid.added + fluid.passed * behind.rgb, mix(saturate(behind.a), 1.0, opacity));
            if alpha < 1.0 {
                return mix(max(scene_color(pixel), vec4f(0.0)), whole, alpha);
            }
            return whole;
        }
        case ADDITIVE: {
            return vec4f(fluid.added * alpha, 0.0);
        }
        case MULTIPLY: {
            return vec4f(mix(vec3f(1.0), fluid.passed, alpha), opacity * alpha);
        }
        default: {
            return vec4f(fluid.added, opacity) * alpha;
        }
    }
}

fn shade(pixel: vec2i) -> Shaded {
    let position = to_raster(pixel);
    let index = pixel_index(floor_int(position));
    let key = keys[index];
    if key == 0u {
        return NO_SURFACE;
    }
    let scene = scene_z(pixel);
    if key_depth(key) > scene + job.scene_margin {
        return NO_SURFACE;
    }
    var point = surface_point(position, key);
    var which = 0u;
    if MANY_LOOKS {
        which = actors[actor_of(winners[index])].look;
    }
    let look = fluids[which];

    let ray = view_ray(position);
    let to_eye = -normalize(ray);
    let along = read_thickness(position);
    // The grid spreads a lone droplet's volume past its outline; this puts the same volume inside.
    let scale = look.radius_scale;
    let droplet = 3.82 / (scale * scale * scale) * point.drawn_radius * saturate(dot(point.normal, to_eye));
    let stretch = length(ray);
    let depth = min(max(along.a * stretch, droplet * point.lone), (scene - point.z) * stretch);
    if point.cover == 0.0 || point.z > scene || depth < look.thickness_cutoff {
        return NO_SURFACE;
    }

    let normal = light.to_world * point.normal;
    let color = select(point.color.rgb, along.rgb, PIGMENT);
    let fluid = optics_of(look, point, normal, light.to_world * to_eye, color, depth);
    let distance = min(depth + ONWARD_PATH * point.drawn_radius, (scene - point.z) * stretch);
    return Shaded(compose(pixel, position, point, look, fluid, distance), point.z, normal, depth);
}

@compute @workgroup_size(8, 8)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_id) thread: vec3u,
) {
    let pixel = listed_pixel(group_index(group, groups), thread.xy);
    if pixel.x >= 0 {
        store_shaded(pixel, shade(pixel));
    }
}
