// One quad a particle. The fragment shader casts a ray at the sphere, writes its depth and lights it.

struct Constants {
    view: mat4x4f,
    projection: mat4x4f,
    radius: f32,
}

@group(0) @binding(0) var<uniform> constants: Constants;
@group(0) @binding(1) var<storage> positions: array<f32>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(flat) centre: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let first = 3u * (index >> 2u);
    let centre = (constants.view * vec4f(positions[first], positions[first + 1u], positions[first + 2u], 1.0)).xyz;
    // The quad faces the eye, and just holds the cone that touches the sphere.
    let squared = dot(centre, centre);
    let forward = centre * inverseSqrt(squared);
    let right = normalize(cross(forward, vec3f(0.0, 1.0, 0.0)));
    let size = constants.radius * inverseSqrt(1.0 - constants.radius * constants.radius / squared);
    let corner = (vec2f(vec2u(index, index >> 1u) & vec2u(1u)) * 2.0 - 1.0) * size;
    let position = centre + corner.x * right + corner.y * cross(right, forward);
    return Corner(constants.projection * vec4f(position, 1.0), position, centre);
}

struct Fragment {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn fragment(corner: Corner) -> Fragment {
    let ray = normalize(corner.position);
    let along = dot(ray, corner.centre);
    let aside = corner.centre - along * ray;
    let squared = constants.radius * constants.radius - dot(aside, aside);
    if squared < 0.0 {
        discard;
    }
    let hit = ray * (along - sqrt(squared));
    let normal = (vec4f((hit - corner.centre) / constants.radius, 0.0) * constants.view).xyz;
    let sun = vec3f(0.85, 0.8, 0.72) * max(dot(normal, vec3f(0.4, 0.8, 0.45)), 0.0);
    let clip = constants.projection * vec4f(hit, 1.0);
    return Fragment(vec4f(vec3f(0.3, 0.34, 0.4) + vec3f(0.06, 0.11, 0.2) * normal.y + sun, 1.0), clip.z / clip.w);
}
