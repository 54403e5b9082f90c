// Fits each node's plane to the samples around it, and measures the open air beside it, which rounds the edges.
// Lengths are in the node's drawn radii, from its cell's centre and its sample's depth.

import package::common::convert::floor_int;
import package::fluid::surface::{
    COLORED, FARTHEST_OUTWARD, Node, belonging, pack_edge, q_per_unit, surface, task_cell, tolerance,
    unpack_sample,
};
import package::common::grid::{Grid, cell_index, grid_at};
import package::common::job::{GROUP_SIZE, INFINITY, flip_depth, group_index, job, pixels_per_unit};
import package::common::keys::size_radius;
import package::fluid::look::{PackedPaint, pack_paint, unpack_paint};
import package::common::scene::{SCENE_DEPTH, farthest_scene_z};
import package::common::tiles::batch;

@group(0) @binding(24) var<storage> samples: array<vec2u>;
@group(0) @binding(25) var<storage> sample_colors: array<PackedPaint>;
@group(0) @binding(26) var<storage> tasks: array<u32>;
@group(0) @binding(27) var<storage, read_write> nodes: array<Node>;
@group(0) @binding(28) var<storage, read_write> node_colors: array<PackedPaint>;

// Whether the particles' own outline has no beads, so that trimming could only roughen it.
override EVEN_OUTLINE: bool;

// The kernel is (1 - d²)² out to this many deviations.
const REACH: f32 = 3.05;
const WIDEST_REACH: f32 = 5.5;
// A slope that needs no other evidence of being one surface.
const GENTLE_SLOPE: f32 = 1.1;
// Of nine cells.
const LEAST_SUPPORT: f32 = 6.3;
const ATTEMPTS: i32 = 2;
// In drawn radii.
const SETTLED: f32 = 0.7;

// Weighted sums for a least-squares plane.
struct Moments {
    weight: f32,
    first: vec3f,
    // xx, xy and yy.
    spread: vec3f,
    // xz and yz.
    rise: vec2f,
}

fn with_point(moments: Moments, point: vec3f, weight: f32) -> Moments {
    let weighted = point * weight;
    let spread = moments.spread + weighted.xxy * point.xyy;
    return Moments(moments.weight + weight, moments.first + weighted, spread, moments.rise + weighted.xy * point.z);
}

// The slope in x and y, and the depth at the origin. `stiffness` steadies the slope of a narrow set of points.
fn solve(moments: Moments, stiffness: f32) -> vec3f {
    let inverse = 1.0 / moments.weight;
    let mean = moments.first * inverse;
    let spread = moments.spread * inverse - mean.xxy * mean.xyy + vec3f(stiffness, 0.0, stiffness);
    let rise = moments.rise * inverse - mean.xy * mean.z;
    let slope = (spread.zx * rise - spread.y * rise.yx) / (spread.x * spread.z - spread.y * spread.y);
    return vec3f(slope, mean.z - dot(slope, mean.xy));
}

struct Site {
    grid: Grid,
    cell: vec2i,
    q: f32,
    // A cell's width, and a unit of q, in drawn radii.
    per_cell: f32,
    per_q: f32,
}

// A sample's place, and its cover in w.
fn load_point(site: Site, offset: vec2i, index: u32) -> vec4f {
    let sample = unpack_sample(samples[index]);
    let across = (vec2f(offset) + sample.position - 0.5) * site.per_cell;
    return vec4f(across, clamp((sample.q - site.q) * site.per_q, -1e3, 1e3), sample.cover);
}

// The slope toward the sample of a neighbouring cell that is closest in depth, or INFINITY if the cell is empty.
fn slope_toward(site: Site, anchor: vec2f, offset: vec2i) -> f32 {
    let first = 2u * cell_index(site.grid, site.cell + offset);
    var closest = vec3f(0.0, 0.0, INFINITY);
    for (var index = first; index < first + 2u && samples[index].y != 0u; index++) {
        let point = load_point(site, offset, index).xyz;
        closest = select(closest, point, abs(point.z) < abs(closest.z));
    }
    return closest.z / max(dot(closest.xy - anchor, vec2f(offset)), max(site.per_cell, 1.0));
}

// A steep surface rises on one side and falls on the other. A droplet has the fluid behind it on both.
fn limited_slope(before: f32, after: f32) -> f32 {
    let least = select(before, after, abs(after) < abs(before));
    let continuous = sign(after) == sign(before) && abs(after + before) < 6.0 * abs(least) && abs(least) < 20.0;
    return select(select(0.0, 0.4 * least, abs(least) < GENTLE_SLOPE), least, continuous);
}

fn neighbour(n: i32) -> vec2i {
    let row = (n * 11) >> 5u;
    return vec2i(n - 3 * row, row) - 1;
}

// A first slope. Where the two sides disagree, one may be a droplet: the side that most neighbours bear out wins.
fn rough_slope(site: Site, anchor: vec2f) -> vec2f {
    let after = vec2f(slope_toward(site, anchor, vec2i(1, 0)), slope_toward(site, anchor, vec2i(0, 1)));
    let before = -vec2f(slope_toward(site, anchor, vec2i(-1, 0)), slope_toward(site, anchor, vec2i(0, -1)));
    let limited = vec2f(limited_slope(before.x, after.x), limited_slope(before.y, after.y));
    let own = 2u * cell_index(site.grid, site.cell) + 1u;
    let in_front = samples[own].y != 0u && unpack_sample(samples[own]).q > site.q;
    if in_front || all(abs(after - before) < vec2f(0.7)) {
        return limited;
    }
    let x = clamp(vec4f(before.x, after.x, before.x, after.x), vec4f(-50.0), vec4f(50.0));
    let y = clamp(vec4f(before.yy, after.yy), vec4f(-50.0), vec4f(50.0));
    let across = max(inverseSqrt(1.0 + x * x + y * y), vec4f(0.55));
    var support = vec4f(0.0);
    for (var n = 0; n < 9; n++) {
        let first = 2u * cell_index(site.grid, site.cell + neighbour(n));
        var best = vec4f(0.0);
        for (var index = first; index < first + 2u && samples[index].y != 0u; index++) {
            let point = load_point(site, neighbour(n), index).xyz - vec3f(anchor, 0.0);
            let away = (point.z - x * point.x - y * point.y) * across;
            best = max(best, 1.0 - away * away);
        }
        support += best;
    }
    let most = max(max(support.x, support.y), max(support.z, support.w));
    let chosen = vec4f(support == vec4f(most));
    return select(limited, vec2f(dot(x, chosen), dot(y, chosen)) / dot(chosen, chosen), most > LEAST_SUPPORT);
}

// A first plane, from the nearest cells alone. It decides which samples are the node's own surface.
fn rough_plane(site: Site, anchor: vec2f) -> vec3f {
    let slope = rough_slope(site, anchor);
    let across = tolerance(slope, site.per_cell);
    var moments = Moments();
    for (var n = 0; n < 9; n++) {
        let offset = neighbour(n);
        let first = 2u * cell_index(site.grid, site.cell + offset);
        for (var index = first; index < first + 2u && samples[index].y != 0u; index++) {
            let point = load_point(site, offset, index);
            let behind = point.z - dot(slope, point.xy - anchor);
            moments = with_point(moments, vec3f(point.xy, behind), point.w * belonging(behind * across));
        }
    }
    return solve(moments, 0.1) + vec3f(slope, -dot(slope, anchor));
}

// Whether the scene hides the place where the plane would go on, so that nothing is known about it.
fn is_hidden(site: Site, at: vec2f, plane: vec3f, open: f32) -> bool {
    let pixel = (vec2f(site.cell) + 0.5 + at / site.per_cell) * site.grid.cell;
    if open < 0.99 && any(pixel >= vec2f(job.size)) {
        return true;
    }
    if !SCENE_DEPTH {
        return false;
    }
    let z = farthest_scene_z(clamp(floor_int(pixel), job.bounds_low, job.bounds_high - 1));
    return (flip_depth(z) - site.q) * site.per_q < dot(plane, vec3f(at, 1.0));
}

fn kernel(at: vec2f, inverse_reach: f32) -> f32 {
    let falloff = saturate(1.0 - dot(at, at) * inverse_reach * inverse_reach);
    return falloff * falloff;
}

// How far the node is from the middle of what is not open, in deviations.
fn outward(open: vec3f, whole: f32) -> vec2f {
    return open.xy * REACH / max(whole - open.z, 0.05 * whole);
}

struct Survey {
    moments: Moments,
    // The first moment and weight of the air, and of the part of it with no fluid behind.
    air: vec3f,
    background: vec3f,
    paint: mat2x4f,
    paint_weight: f32,
}

// Sums the samples within `reach` cells that belong to a plane, and what they leave open.
fn survey(site: Site, plane: vec3f, reach: f32) -> Survey {
    let across = tolerance(plane.xy, site.per_cell);
    let inverse_reach = 1.0 / (reach * site.per_cell);
    let rows = floor_int(vec2f(reach)).x;
    var sums = Survey();
    for (var y = -rows; y <= rows; y++) {
        let columns = floor_int(vec2f(sqrt(max(reach * reach - f32(y * y), 0.0)))).x;
        for (var x = -columns; x <= columns; x++) {
            // Past the raster's edge, the air is taken to go on wherever it reaches that edge.
            let offset = clamp(vec2i(x, y), -site.cell, site.grid.size - 1 - site.cell);
            let inside = all(offset == vec2i(x, y));
            let first = 2u * cell_index(site.grid, site.cell + offset);
            // What neither this layer nor a nearer one covers: its first moment and its area.
            var open = vec3f(vec2f(offset) * site.per_cell, 1.0);
            var empty = 1.0;
            // A cell that is full has no further layer.
            for (var index = first; index < first + 2u && empty > 0.003; index++) {
                let point = load_point(site, offset, index);
                let behind = (point.z - dot(plane, vec3f(point.xy, 1.0))) * across;
                let member = belonging(behind) * point.w;
                let weight = select(0.0, member * kernel(point.xy, inverse_reach), inside);
                sums.moments = with_point(sums.moments, point.xyz, weight);
                empty -= point.w;
                open -= vec3f(point.xy, 1.0) * select(member, point.w, behind < 0.0);
                if COLORED && weight > 0.0 {
                    let sharp = weight * (kernel(point.xy, 1.5 * inverse_reach) + 1e-3);
                    sums.paint += sharp * unpack_paint(sample_colors[index]);
                    sums.paint_weight += sharp;
                }
            }
            if open.z > select(0.99, 0.03, inside) {
                let middle = open.xy / (open.z * site.per_cell);
                let at = clamp(middle, vec2f(offset) - 0.5, vec2f(offset) + 0.5) * site.per_cell;
                if !is_hidden(site, at, plane, open.z) {
                    let place = select(vec2f(vec2i(x, y)) * site.per_cell, at, inside);
                    let weighted = vec3f(place * inverse_reach, 1.0) * kernel(place, inverse_reach);
                    sums.air += weighted * open.z;
                    sums.background += weighted * max(empty, 0.0);
                }
            }
        }
    }
    return sums;
}

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let n = group_index(group, groups) * GROUP_SIZE + thread;
    if n >= batch.task_count {
        return;
    }
    let packed = tasks[batch.first_task + n];
    let grid = grid_at(packed >> 28u);
    let cell = task_cell(packed);
    let slot = 2u * cell_index(grid, cell) + ((packed >> 26u) & 1u);
    let own = unpack_sample(samples[slot]);
    let z = flip_depth(own.q);
    let radius = size_radius(own.size);
    let site = Site(grid, cell, own.q, grid.cell / (radius * pixels_per_unit(z)), 1.0 / (radius * q_per_unit(z)));

    // The cells have blurred by their own width already.
    let deviation = surface.smoothing / site.per_cell;
    let reach = clamp(REACH * sqrt(max(deviation * deviation - 1.0 / 12.0, 0.0)), 1.8, WIDEST_REACH);
    let anchor = (own.position - 0.5) * site.per_cell;

    var plane = rough_plane(site, anchor);
    var sums = Survey();
    var share = 0.0;
    // A plane that moves far from its guess has chosen its samples badly, and chooses again.
    for (var attempt = 0; attempt < ATTEMPTS; attempt++) {
        sums = survey(site, plane, reach);
        sums.moments = with_point(sums.moments, vec3f(anchor, 0.0), 1e-4);
        // In the air's share, what is hidden counts for nothing, unless nearly all is.
        share = sums.air.z / (sums.air.z + sums.moments.weight + 0.01 * reach * reach);
        let guess = plane;
        plane = solve(sums.moments, 0.004 + 0.4 * share * share);
        let moved = (plane - guess) * vec3f(vec2f(0.6 * reach * site.per_cell), 1.0);
        if length(moved) * tolerance(plane.xy, site.per_cell) < SETTLED {
            break;
        }
    }

    // The kernel's integral is pi/3.
    let whole = 1.047 * reach * reach;
    // Only a body's edge is trimmed: threads and droplets, with the background on all sides, stay whole.
    let trim = length(outward(sums.background, whole)) * (1.0 - smoothstep(0.6, 0.85, sums.background.z / whole));
    let trimmed = select(trim, 0.0, EVEN_OUTLINE);
    let edge = vec4f(outward(sums.air, whole), share * FARTHEST_OUTWARD, trimmed) / FARTHEST_OUTWARD;
    let slope = pack2x16float(clamp(plane.xy, vec2f(-50.0), vec2f(50.0)));
    nodes[slot] = Node(own.q + plane.z / site.per_q, slope, pack_edge(edge, samples[slot | 1u].y != 0u));
    if COLORED {
        let paint = sums.paint + 1e-9 * unpack_paint(sample_colors[slot]);
        node_colors[slot] = pack_paint(paint * (1.0 / (sums.paint_weight + 1e-9)));
    }
}
