// Turns each particle into a sprite on the picture, and gives it a key to be sorted by.

import package::common::job::{GROUP_SIZE, device_to_q, group_index, is_perspective, job, near_z, pixels_per_unit};
import package::common::job::{divisor, project};
import package::common::particles::{centres, chunk_actors, colors, pack_color, unpack_color, velocity_of};
import package::soft::sprite::{SoftDetail, SoftPaint, SoftPlace, pack_extent, shares_of};
import package::soft::tally::{put, tally_key};
import package::soft::view::{SOFT_ADDS, SOFT_HAS_COLORS, SOFT_HAS_SPINS, SOFT_HAS_TEXTURE, SOFT_HAS_VELOCITIES};
import package::soft::view::{SOFT_IS_LIT, SOFT_LIT, SOFT_MULTIPLIES, SOFT_PREMULTIPLIED, SOFT_TEXTURED, SOFT_TINTED};
import package::soft::view::{SoftActor, largest, soft_actors, soft_view};
import package::soft::window::SOFT_PROBED_LIMITS;

// The default near fade, in half-widths.
const SOFT_NEAR_FADE: f32 = 1.5;
// Perspective may lengthen a streak by this factor at most.
const SOFT_STREAK_LIMIT: f32 = 2.0;

@group(0) @binding(52) var<storage, read_write> soft_places: array<SoftPlace>;
@group(0) @binding(53) var<storage, read_write> soft_axes: array<vec4f>;
@group(0) @binding(54) var<storage, read_write> soft_paints: array<SoftPaint>;
@group(0) @binding(55) var<storage, read_write> soft_details: array<SoftDetail>;
// SoftState's first two fields.
@group(0) @binding(59) var<storage, read_write> soft_state: array<atomic<u32>, 2>;
// Rotation and frame.
@group(0) @binding(61) var<storage> soft_spins: array<vec2f>;

fn to_view(actor: SoftActor, point: vec4f) -> vec3f {
    return point * mat3x4f(actor.to_view[0], actor.to_view[1], actor.to_view[2]);
}

// How the sprite is seen to move in its own plane, in the look's stretch time.
fn streak_of(actor: SoftActor, index: u32, centre: vec3f) -> vec2f {
    var velocity = -soft_view.camera_velocity;
    if (actor.flags & SOFT_HAS_VELOCITIES) != 0u {
        velocity += to_view(actor, vec4f(velocity_of(index), 0.0));
    }
    let seen = velocity.xy - centre.xy * (job.unfocal.w * velocity.z / divisor(centre.z));
    return seen * (actor.stretch * min(SOFT_STREAK_LIMIT * length(velocity) / max(length(seen), 1e-30), 1.0));
}

struct Shape {
    // From the sprite's right and down to pixels.
    axes: mat2x2f,
    // Its true area over the drawn one.
    cover: f32,
}

fn shape_of(actor: SoftActor, index: u32, centre: vec3f, radius: f32, rotation: f32) -> Shape {
    var frame = mat2x2f(soft_view.right, -soft_view.up);
    var halves = vec2f(radius);
    if actor.stretch > 0.0 {
        let streak = streak_of(actor, index, centre);
        let way = length(streak);
        if way > 1e-4 * radius {
            let ahead = vec2f(dot(streak, soft_view.right), dot(streak, soft_view.up)) / way;
            frame *= mat2x2f(ahead.y, ahead.x, -ahead.x, ahead.y);
            halves.y += 0.5 * way;
        }
    }
    // A sprite that could fall between samples would flicker, so it is drawn larger and fainter.
    let drawn = max(halves, vec2f(f32(soft_view.spacing) / pixels_per_unit(centre.z)));
    let scaled = drawn / divisor(centre.z);
    var axes = mat2x2f(job.focal.x, 0.0, job.focal.y, job.focal.z) * mat2x2f(frame[0] * scaled.x, frame[1] * scaled.y);
    if rotation != 0.0 {
        axes *= mat2x2f(cos(rotation), -sin(rotation), sin(rotation), cos(rotation));
    }
    return Shape(axes, (halves.x / drawn.x) * (halves.y / drawn.y));
}

// A length that follows the sprite's size if it is negative, as the slope of a fade.
fn steepness(distance: f32, automatic: f32) -> f32 {
    return 1.0 / max(select(distance, automatic, distance < 0.0), 1e-30);
}

fn near_fade(actor: SoftActor, pixel: vec2f, z: f32, radius: f32) -> f32 {
    // An orthographic job's eye may be beyond the near plane.
    let near = select(device_to_q(pixel, job.near_depth), near_z(pixel), is_perspective());
    return saturate((z - near - actor.near_offset) * steepness(actor.near_fade, SOFT_NEAR_FADE * radius));
}

fn wrapped(frame: f32, frames: f32) -> f32 {
    return clamp(frame - frames * floor(frame / frames), 0.0, frames);
}

fn premultiplied(actor: SoftActor, index: u32) -> vec4f {
    var color = actor.color;
    if (actor.flags & SOFT_HAS_COLORS) != 0u {
        color *= unpack_color(colors[index]);
    }
    let alpha = saturate(color.a);
    // The light is already exposed, and a factor is no light.
    let exposure = select(soft_view.pre_exposure, 1.0, (actor.flags & (SOFT_IS_LIT | SOFT_MULTIPLIES)) != 0u);
    let weight = select(alpha, 1.0, (actor.flags & SOFT_PREMULTIPLIED) != 0u);
    return vec4f(color.rgb * (weight * exposure), select(alpha, 0.0, (actor.flags & SOFT_ADDS) != 0u));
}

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    if group_index(group, groups) >= job.chunk_count {
        return;
    }
    let chunk = job.first_chunk + group_index(group, groups);
    let actor = soft_actors[chunk_actors[chunk]];
    let index = chunk * GROUP_SIZE + lane;
    if index >= actor.end {
        return;
    }
    let stored = centres[index];
    let centre = to_view(actor, vec4f(stored.xyz, 1.0));
    let radius = stored.w * actor.scale;
    var spin = vec2f(0.0);
    if (actor.flags & SOFT_HAS_SPINS) != 0u {
        spin = soft_spins[index];
    }

    let pixel = project(centre);
    let shape = shape_of(actor, index, centre, radius, spin.x);
    let a = shape.axes[0];
    let b = shape.axes[1];
    let extent = select(sqrt(a * a + b * b), abs(a) + abs(b), (actor.flags & SOFT_HAS_TEXTURE) != 0u);
    let color = premultiplied(actor, index) * (shape.cover * near_fade(actor, pixel, centre.z, radius));
    let size = vec2f(job.area_size + soft_view.spacing - 1);
    let on_picture = all(abs(pixel - 0.5 * size) < extent + 0.5 * size) && all(extent < vec2f(1e15));

    // Of sprites at one depth, the first in the sort is on top; that is the last that was pushed.
    let sprite = soft_view.sprite_count - 1u - (actor.first_sprite + index - actor.start);
    var place = SoftPlace();
    if centre.z > 0.0 && on_picture && largest(color) > 0.0 {
        place = SoftPlace(pixel, centre.z, pack_extent(extent));
        soft_axes[sprite] = vec4f(b.y, -b.x, -a.y, a.x) / determinant(shape.axes);
        soft_paints[sprite] = SoftPaint(pack_color(color), centre.z + actor.offset, steepness(actor.softness, radius));
        if SOFT_TEXTURED || SOFT_LIT || SOFT_TINTED {
            soft_details[sprite] = SoftDetail(chunk_actors[chunk], wrapped(spin.y, actor.grid.x * actor.grid.y));
        }
        let bits = bitcast<u32>(largest(color));
        if largest(color) > 1.0 && bits > atomicLoad(&soft_state[0]) {
            atomicMax(&soft_state[0], bits);
        }
        if soft_view.limits == SOFT_PROBED_LIMITS {
            atomicAdd(&soft_state[1], shares_of(place));
        }
    }
    soft_places[sprite] = place;

    let range = bitcast<vec2u>(soft_view.depths);
    let key = clamp(bitcast<u32>(place.z), range.x, range.y) - range.x;
    put(0u, sprite, key, sprite);
    tally_key(sprite, soft_view.sprite_count, key, 0u);
}
