// Moves each exposed particle toward the mean of its neighbours, and gives it the shape of their spread. After Yu and
// Turk, "Reconstructing Surfaces of Particle-Based Fluids Using Anisotropic Kernels", 2013.
//
// Their ellipsoids all have one volume. These are as large as the spread, so they reach the fluid's edge from wherever
// the mean has drawn them: bodies do not shrink, and a film stays closed as it is stretched. Every rule fades into the
// next, so shapes are continuous in the positions.
//
// Lengths are in the particle's own rest spacings, as they are drawn at the default radius scale.

import package::anisotropy::cells::{
    CELL_SPACINGS, Neighbour, Thread, relative_size, search_counts, searched_actors, thread_index,
};
import package::anisotropy::spread::{Spread, neighbours, principal_of, spread_around};
import package::common::job::GROUP_SIZE;
import package::common::particles::{chunk_actors, pack_shape, quaternion_of};

const NEAR_REACH: f32 = 2.5;
// The deviation of the near kernel inside a fluid, and its weight there.
const INNER_DEVIATION: f32 = 0.754;
const INNER_WEIGHT: f32 = 10.0;
// A particle whose near weight is less than this may be part of a stretched film, and looks farther.
const SPARSE_WEIGHT: f32 = 4.5;
const FAR_REACH: f32 = 5.0;

// The part of the way to the mean that a centre moves.
const CENTRE_SMOOTHING: f32 = 0.6;
// Semi-axes for each deviation of the spread.
const AXIS_PER_DEVIATION: f32 = 1.85;
// The semi-axes where there is no spread: of a lone sphere, across a film or thread, and across a body's surface.
const SPHERE_AXIS: f32 = 0.85;
const FILM_AXIS: f32 = 0.48;
const BODY_AXIS: f32 = 0.62;
// The longest semi-axes from each search.
const NEAR_AXIS: f32 = 1.45;
const FAR_AXIS: f32 = LONGEST_AUTO_AXIS * SPHERE_AXIS;

// What the CPU's bounds allow for, in radii.
const LONGEST_AUTO_AXIS: f32 = 3.18;
const FARTHEST_AUTO_SHIFT: f32 = 2.0;

// Particles of more than these typical radii fade to spheres, which bounds the cells that a search covers.
const LARGE_SIZE: f32 = 2.0;
const LARGEST_SIZE: f32 = 3.0;

@group(0) @binding(3) var<storage, read_write> centres: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> shapes: array<vec4u>;
@group(0) @binding(12) var<storage> exposed: array<vec2u>;
// Indices into `exposed`.
@group(0) @binding(13) var<storage, read_write> sparse: array<u32>;

struct Subject {
    own: Neighbour,
    slot: u32,
    actor: u32,
    centre: vec4f,
    size: f32,
}

fn subject_at(n: u32) -> Subject {
    let own = neighbours[exposed[n].x];
    let actor = chunk_actors[own.index / GROUP_SIZE];
    let centre = centres[own.index];
    return Subject(own, exposed[n].y, actor, centre, relative_size(actor, centre.w));
}

fn spread_within(subject: Subject, reach: f32) -> Spread {
    let size = clamp(subject.size, 0.01, LARGEST_SIZE);
    let spread = spread_around(subject.own, subject.slot, size * reach / CELL_SPACINGS);
    let area = reach * reach;
    return Spread(spread.weight, spread.mean * reach, spread.variance * area, spread.covariance * area);
}

fn store_shape(subject: Subject, spread: Spread, longest: f32) {
    let principal = principal_of(spread);
    let least = principal.ordered.x;
    let inner = smoothstep(0.72, 0.88, least / INNER_DEVIATION) * smoothstep(0.5, 0.8, spread.weight / INNER_WEIGHT);
    // A heap fades out before its search gives up.
    let heaped = smoothstep(4.0, 7.0, spread.weight / INNER_WEIGHT);
    let effect = (1.0 - inner) * (1.0 - heaped) * (1.0 - smoothstep(LARGE_SIZE, LARGEST_SIZE, subject.size));
    if effect == 0.0 || spread.weight <= 1.0 {
        return;
    }
    let joined = mix(FILM_AXIS, BODY_AXIS, smoothstep(0.15, 0.45, least));
    let base = mix(SPHERE_AXIS, joined, smoothstep(0.2, 0.8, principal.ordered.z));
    let reach = AXIS_PER_DEVIATION * principal.deviations;
    let lengths = mix(vec3f(1.0), min(sqrt(reach * reach + base * base), vec3f(longest)) / SPHERE_AXIS, effect);
    var shift = spread.mean * (2.0 * CENTRE_SMOOTHING * effect);
    shift *= FARTHEST_AUTO_SHIFT / max(length(shift), FARTHEST_AUTO_SHIFT);

    let rows = searched_actors[subject.actor].to_cells;
    let to_actor = mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz) * (1.0 / searched_actors[subject.actor].scale);
    let x = to_actor * principal.axes[0];
    let y = to_actor * principal.axes[1];
    let radius = subject.centre.w;
    centres[subject.own.index] = vec4f(subject.centre.xyz + to_actor * shift * radius, radius);
    shapes[subject.own.index] = pack_shape(normalize(quaternion_of(x, y, cross(x, y))), lengths * radius);
}

@compute @workgroup_size(GROUP_SIZE)
fn near(thread: Thread) {
    let n = thread_index(thread);
    if n >= atomicLoad(&search_counts.exposed) {
        return;
    }
    let subject = subject_at(n);
    let spread = spread_within(subject, NEAR_REACH);
    if spread.weight >= SPARSE_WEIGHT {
        store_shape(subject, spread, NEAR_AXIS);
    } else if spread.weight > 0.0 {
        sparse[atomicAdd(&search_counts.sparse, 1u)] = n;
    }
}

// The far search counts only where it finds a flat sheet, so spray is not drawn to the fluid beside it.
@compute @workgroup_size(GROUP_SIZE)
fn far(thread: Thread) {
    let n = thread_index(thread);
    if n >= atomicLoad(&search_counts.sparse) {
        return;
    }
    let subject = subject_at(sparse[n]);
    let close = spread_within(subject, NEAR_REACH);
    let wide = spread_within(subject, FAR_REACH);
    let deviations = principal_of(wide).ordered;
    let flatness = 1.0 - smoothstep(0.1, 0.5, deviations.x / (deviations.y + 1e-3));
    let sheet = flatness * smoothstep(0.3, 1.0, deviations.y);
    let film = sheet * smoothstep(1.3, 2.8, wide.weight) * (1.0 - smoothstep(2.5, SPARSE_WEIGHT, close.weight));
    let spread = Spread(
        mix(close.weight, min(wide.weight, SPARSE_WEIGHT), film),
        mix(close.mean, wide.mean, film),
        mix(close.variance, wide.variance, film),
        mix(close.covariance, wide.covariance, film),
    );
    store_shape(subject, spread, mix(NEAR_AXIS, FAR_AXIS, film));
}
