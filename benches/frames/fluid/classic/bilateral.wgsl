// One 2D bilateral filter of the depth. A thread filters four neighbouring pixels, which share their loads, and a
// polynomial stands in for the Gaussian of distance and depth.

@group(0) @binding(1) var<storage> keys: array<vec4u>;
// Zero where there is no fluid.
@group(0) @binding(2) var<storage, read_write> smoothed: array<vec4f>;

// The filter's reach across the picture and in depth, in drawn radii.
const REACH = 2.0;
const DEPTH_REACH = 3.0;

struct Sums {
    weights: vec4f,
    offsets: vec4f,
}

// What is the same along one row of taps.
struct Row {
    centres: vec4f,
    // What the row's distance leaves of the kernel, and what a column's squared distance takes from it.
    room: vec4f,
    falloff: vec4f,
    depth_falloff: f32,
}

fn tap(sums: Sums, row: Row, depths: vec4f, column: f32) -> Sums {
    let offsets = depths - row.centres;
    let left = max(row.room - column * column * row.falloff - offsets * offsets * row.depth_falloff, vec4f(0.0));
    let weights = left * left;
    return Sums(sums.weights + weights, sums.offsets + weights * offsets);
}

// The taps at `column` and the three after it, from the eight depths that they span.
fn four_taps(before: Sums, row: Row, low: vec4f, high: vec4f, column: f32) -> Sums {
    var sums = tap(before, row, low, column);
    sums = tap(sums, row, vec4f(low.yzw, high.x), column + 1.0);
    sums = tap(sums, row, vec4f(low.zw, high.xy), column + 2.0);
    return tap(sums, row, vec4f(low.w, high.xyz), column + 3.0);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy) * vec2i(4, 1);
    if any(pixel >= constants.size) {
        return;
    }
    let quad = quad_index(pixel);
    let own = keys[quad];
    let filled = own != vec4u(0u);
    var result = vec4f(0.0);
    if any(filled) {
        let centres = key_depths(own);
        let radii = clamp(REACH * constants.drawn_radius * constants.focal / centres, vec4f(1.0), vec4f(APRON));
        let falloff = 1.0 / (radii * radii);
        let depth_reach = DEPTH_REACH * constants.drawn_radius;
        let depth_falloff = 1.0 / (depth_reach * depth_reach);
        // Taps at the radius itself weigh nothing.
        let reach = i32(ceil(max(max(radii.x, radii.y), max(radii.z, radii.w)))) - 1;
        let quads_in_row = constants.stride >> 2u;

        var sums = Sums();
        for (var y = -reach; y <= reach; y++) {
            let row = Row(centres, 1.0 - f32(y * y) * falloff, falloff, depth_falloff);
            let middle = quad + y * quads_in_row;
            let left = key_depths(keys[middle - 1]);
            let centre = key_depths(keys[middle]);
            let right = key_depths(keys[middle + 1]);
            sums = four_taps(four_taps(sums, row, left, centre, -4.0), row, centre, right, 0.0);
            if reach >= 4 {
                sums = four_taps(sums, row, key_depths(keys[middle - 2]), left, -8.0);
                sums = four_taps(sums, row, right, key_depths(keys[middle + 2]), 4.0);
            }
        }
        result = select(result, centres + sums.offsets / sums.weights, filled);
    }
    smoothed[quad] = result;
}
