// Particles as src/scene/pack.rs stores them. Each actor owns a run of whole chunks, so a workgroup has one actor.
// A slot with a radius of zero is empty, and one with a shape of zero is a sphere.

import package::common::job::{GROUP_SIZE, job};

// Whether any particle of the job is not a sphere.
override ANISOTROPIC: bool;
// Whether any actor is drawn as flat circles.
override CIRCLES: bool;
// Whether the job has one actor, which every thread then shares.
override ONE_ACTOR: bool;
// Whether the job is a fluid.
override FLUID: bool;

const HAS_SHAPES: u32 = 1u;
const HAS_COLORS: u32 = 2u;
const IS_CIRCLE: u32 = 4u;
const HAS_VELOCITIES: u32 = 8u;
const IS_DIFFUSE: u32 = 16u;

struct ActorBlock {
    // The rows of the transform into view space.
    to_view: array<vec4f, 3>,
    color: vec4f,
    // One past the actor's last particle; 0 if it is not in the job.
    end: u32,
    // The transform's mean scale.
    scale: f32,
    radius_scale: f32,
    flags: u32,
    look: u32,
    // The argument of the dispatch that shades it.
    shading: u32,
    // One more than its container's index; 0 for none.
    container: u32,
    // The same for fluids of one look and colour.
    kind: u32,
    // In its own space.
    typical_radius: f32,
}

@group(0) @binding(1) var<storage> actors: array<ActorBlock>;
@group(0) @binding(2) var<storage> chunk_actors: array<u32>;
@group(0) @binding(3) var<storage> centres: array<vec4f>;
@group(0) @binding(4) var<storage> shapes: array<vec4u>;
@group(0) @binding(5) var<storage> colors: array<vec2u>;
@group(0) @binding(60) var<storage> velocities: array<f32>;

// A particle in view space.
struct Particle {
    centre: vec3f,
    // Half the rest spacing.
    radius: f32,
    // The radius times the look's scale.
    drawn_radius: f32,
    // The drawn semi-axes over drawn_radius, as columns.
    axes: mat3x3f,
    circle: bool,
}

fn actor_of(index: u32) -> u32 {
    if ONE_ACTOR {
        return job.only_actor;
    }
    return chunk_actors[index / GROUP_SIZE];
}

struct Listed {
    found: bool,
    actor: u32,
    index: u32,
}

// The particle of a thread in a dispatch over the job's chunks.
fn listed_particle(group: u32, thread: u32) -> Listed {
    let chunk = job.first_chunk + min(group, job.chunk_count - 1u);
    let actor = chunk_actors[chunk];
    let index = chunk * GROUP_SIZE + thread;
    return Listed(group < job.chunk_count && index < actors[actor].end && centres[index].w > 0.0, actor, index);
}

fn load_particle(actor: u32, index: u32) -> Particle {
    let stored = centres[index];
    let rows = actors[actor].to_view;
    let scale = actors[actor].scale;
    var particle: Particle;
    particle.centre = vec4f(stored.xyz, 1.0) * mat3x4f(rows[0], rows[1], rows[2]);
    particle.radius = stored.w * scale;
    particle.drawn_radius = particle.radius * actors[actor].radius_scale;
    particle.circle = CIRCLES && (actors[actor].flags & IS_CIRCLE) != 0u;
    if ANISOTROPIC {
        particle.axes = transpose(mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz)) * (1.0 / scale);
        if (actors[actor].flags & HAS_SHAPES) != 0u && shapes[index].z != 0u {
            particle.axes *= unpack_shape(shapes[index], stored.w);
        }
    }
    return particle;
}

fn unpack_shape(shape: vec4u, radius: f32) -> mat3x3f {
    let q = normalize(vec4f(unpack2x16snorm(shape.x), unpack2x16snorm(shape.y)));
    let bits = vec3u(shape.z >> 11u, shape.w >> 11u, ((shape.z & 0x7ffu) << 10u) | (shape.w & 0x3ffu));
    let lengths = bitcast<vec3f>(bits << vec3u(10u)) / radius;
    let twice = 2.0 * q.xyz;
    let x = vec3f(1.0 - twice.y * q.y - twice.z * q.z, twice.x * q.y + twice.z * q.w, twice.x * q.z - twice.y * q.w);
    let y = vec3f(twice.x * q.y - twice.z * q.w, 1.0 - twice.x * q.x - twice.z * q.z, twice.y * q.z + twice.x * q.w);
    return mat3x3f(x * lengths.x, y * lengths.y, cross(x, y) * lengths.z);
}

// Of a right-handed frame, and not yet of unit length.
fn quaternion_of(x: vec3f, y: vec3f, z: vec3f) -> vec4f {
    // Each column is the quaternion times one of its own components; the largest is the most exact.
    let diagonal = 1.0 + vec4f(x.x - y.y - z.z, y.y - x.x - z.z, z.z - x.x - y.y, x.x + y.y + z.z);
    var q = vec4f(y.z - z.y, z.x - x.z, x.y - y.x, diagonal.w);
    let largest = max(max(diagonal.x, diagonal.y), max(diagonal.z, diagonal.w));
    q = select(q, vec4f(diagonal.x, x.y + y.x, x.z + z.x, y.z - z.y), largest == diagonal.x);
    q = select(q, vec4f(x.y + y.x, diagonal.y, y.z + z.y, z.x - x.z), largest == diagonal.y);
    return select(q, vec4f(x.z + z.x, y.z + z.y, diagonal.z, x.y - y.x), largest == diagonal.z);
}

// The orientation is a unit quaternion.
fn pack_shape(orientation: vec4f, lengths: vec3f) -> vec4u {
    let bits = (bitcast<vec3u>(lengths) + 0x200u) >> vec3u(10u);
    let rest = (bits.xy << vec2u(11u)) | vec2u(bits.z >> 10u, bits.z & 0x3ffu);
    return vec4u(pack2x16snorm(orientation.xy), pack2x16snorm(orientation.zw), rest);
}

fn unpack_color(color: vec2u) -> vec4f {
    return vec4f(unpack2x16float(color.x), unpack2x16float(color.y));
}

fn pack_color(color: vec4f) -> vec2u {
    let finite = min(color, vec4f(65000.0));
    return vec2u(pack2x16float(finite.xy), pack2x16float(finite.zw));
}

fn particle_color(actor: u32, index: u32) -> vec4f {
    var color = actors[actor].color;
    if (actors[actor].flags & HAS_COLORS) != 0u {
        color *= unpack_color(colors[index]);
    }
    return color;
}

// In the actor's own space, if it has velocities.
fn velocity_of(index: u32) -> vec3f {
    return vec3f(velocities[3u * index], velocities[3u * index + 1u], velocities[3u * index + 2u]);
}

fn view_velocity(actor: u32, index: u32) -> vec3f {
    if (actors[actor].flags & HAS_VELOCITIES) == 0u {
        return vec3f(0.0);
    }
    let rows = actors[actor].to_view;
    return vec4f(velocity_of(index), 0.0) * mat3x4f(rows[0], rows[1], rows[2]);
}
