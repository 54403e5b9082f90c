// Draws every particle as a round sprite with a sphere's depth. THREADS threads share a particle's rows, and each row
// visits only the pixels inside the circle.

@group(0) @binding(1) var<storage> positions: array<f32>;
@group(0) @binding(2) var<storage, read_write> image: array<atomic<u32>>;

struct Sprite {
    // In the image's pixels, whose centres are whole numbers.
    centre: vec2f,
    radius: f32,
    depth: f32,
    // This thread's first row and the sprite's last. There are none if the first is greater.
    rows: vec2i,
    last_column: f32,
    stride: i32,
    apron: i32,
}

// The image is the picture's size, halved `level` times.
fn sprite_of(id: vec3u, groups: vec3u, level: u32) -> Sprite {
    let thread = id.y * groups.x * 64u + id.x;
    let index = min(thread / THREADS, constants.count - 1u);
    let world = vec4f(positions[3u * index], positions[3u * index + 1u], positions[3u * index + 2u], 1.0);
    let position = (constants.view * world).xyz;
    let size = vec2f(constants.size) / f32(1u << level);
    let scale = constants.focal / (f32(1u << level) * max(-position.z, constants.near));
    let centre = vec2f(position.x, -position.y) * scale + 0.5 * size - 0.5;
    let radius = constants.drawn_radius * scale;

    let first = i32(clamp(ceil(centre.y - radius), 0.0, size.y)) + i32(thread % THREADS);
    let shown = thread / THREADS < constants.count && -position.z - constants.drawn_radius > constants.near;
    let last = select(-1, i32(min(floor(centre.y + radius), ceil(size.y) - 1.0)), shown);
    let rows = vec2i(first, last);
    return Sprite(centre, radius, -position.z, rows, ceil(size.x) - 1.0, constants.stride >> level, APRON >> level);
}

// The pixels of one row that a sprite covers.
struct Span {
    // Indices into the image.
    first: i32,
    last: i32,
    // The first pixel's offset from the centre, and the square of half the span's width.
    offset: f32,
    squared: f32,
}

fn span_of(sprite: Sprite, y: i32) -> Span {
    let rise = f32(y) - sprite.centre.y;
    let squared = max(sprite.radius * sprite.radius - rise * rise, 0.0);
    let first = clamp(ceil(sprite.centre.x - sqrt(squared)), 0.0, sprite.last_column + 1.0);
    let last = clamp(floor(sprite.centre.x + sqrt(squared)), -1.0, sprite.last_column);
    let start = (y + sprite.apron) * sprite.stride + sprite.apron;
    return Span(start + i32(first), start + i32(last), first - sprite.centre.x, squared);
}

@compute @workgroup_size(64)
fn depth(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let sprite = sprite_of(id, groups, 0u);
    let relief = constants.drawn_radius / sprite.radius;
    for (var y = sprite.rows.x; y <= sprite.rows.y; y += i32(THREADS)) {
        let span = span_of(sprite, y);
        for (var pixel = span.first; pixel <= span.last; pixel++) {
            let x = span.offset + f32(pixel - span.first);
            let key = FAR_BITS - bitcast<u32>(sprite.depth - relief * sqrt(max(span.squared - x * x, 0.0)));
            if key > atomicLoad(&image[pixel]) {
                atomicMax(&image[pixel], key);
            }
        }
    }
}

@compute @workgroup_size(64)
fn thickness(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let sprite = sprite_of(id, groups, 1u);
    // A paraboloid that holds the particle's volume, (2r)³, needs no square root.
    let shrink = constants.radius / constants.drawn_radius;
    let weight = THICKNESS_STEPS * 16.0 / 3.14159265 * shrink * shrink / (sprite.radius * sprite.radius);
    for (var y = sprite.rows.x; y <= sprite.rows.y; y += i32(THREADS)) {
        let span = span_of(sprite, y);
        for (var pixel = span.first; pixel <= span.last; pixel++) {
            let x = span.offset + f32(pixel - span.first);
            atomicAdd(&image[pixel], u32(i32(weight * (span.squared - x * x) + 0.5)));
        }
    }
}
