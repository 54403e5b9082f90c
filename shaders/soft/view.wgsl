// What all passes of soft particles share. Their job is at the picture's full size.

// A tile is one workgroup's pixels. Sprites are listed in cells of 2^level tiles each way.
const SOFT_TILE: u32 = 16u;

// Whether hardware or an oblique near plane cuts sprites, beside the scene that they fade against.
override SOFT_CLIPPED: bool;
// Whether any sprite is lit.
override SOFT_LIT: bool;
// Whether any sprite has a texture.
override SOFT_TEXTURED: bool;
// Whether any sprite multiplies.
override SOFT_TINTED: bool;

struct SoftView {
    // The camera's own right and up, in view space.
    right: vec2f,
    up: vec2f,
    camera_velocity: vec3f,
    pre_exposure: f32,
    tiles: vec2u,
    // Every sprite's z lies between these.
    depths: vec2f,
    sprite_count: u32,
    // The entries in each half of the sort's buffers.
    capacity: u32,
    // Where the scanned tallies begin; see tally.wgsl.
    offsets_start: u32,
    finest_level: u32,
    level_count: u32,
    // The pixels from one sample to the next.
    spacing: i32,
    // What soft_limits holds; see window.wgsl.
    limits: u32,
    // A scene beyond this fades no sprite.
    horizon: f32,
    least_offset: f32,
    least_softness: f32,
    // The depth over which a sprite passes from before a fluid's surface to behind it.
    band: f32,
    // No fluid is beyond this.
    fluid_end: f32,
    // The raster of the fluid that is shaded next, and what turns its z into the sprites'.
    fluid_shift: f32,
    fluid_size: vec2i,
    // The viewport's first pixel in that fluid's area.
    fluid_corner: vec2i,
    fluid_downsample: i32,
}

@group(0) @binding(50) var<uniform> soft_view: SoftView;

const SOFT_HAS_COLORS: u32 = 1u;
const SOFT_HAS_VELOCITIES: u32 = 2u;
const SOFT_HAS_SPINS: u32 = 4u;
const SOFT_HAS_TEXTURE: u32 = 8u;
const SOFT_IS_LIT: u32 = 16u;
const SOFT_BLENDS_FRAMES: u32 = 32u;
const SOFT_PREMULTIPLIED: u32 = 64u;
const SOFT_ADDS: u32 = 128u;
const SOFT_MULTIPLIES: u32 = 256u;

// An actor and its look.
struct SoftActor {
    // The rows of the transform into view space.
    to_view: array<vec4f, 3>,
    color: vec4f,
    // The flipbook's columns and rows, and the texels in one frame.
    grid: vec2f,
    frame_size: vec2f,
    // The actor's particles; none if it is not in the job.
    start: u32,
    end: u32,
    first_sprite: u32,
    flags: u32,
    texture: u32,
    // From a particle's radius to its half-width.
    scale: f32,
    softness: f32,
    offset: f32,
    near_fade: f32,
    near_offset: f32,
    stretch: f32,
}

@group(0) @binding(51) var<storage> soft_actors: array<SoftActor>;

// What the passes find out.
// How many times sprites may cover the whole picture.
const SOFT_LAYERS: u32 = 1024u;
const SOFT_SHARES: u32 = 256u;

struct SoftState {
    // The bits of the brightest colour, if that is above 1.
    brightest: u32,
    // Only for the probe: the sum of `shares_of` over all sprites.
    shares: u32,
    level: u32,
    // The entries in all lists.
    entries: u32,
}

fn cells_across(level: u32) -> vec2u {
    return ((soft_view.tiles - 1u) >> vec2u(level)) + 1u;
}

fn cell_index(cell: vec2u, level: u32) -> u32 {
    return cell.y * cells_across(level).x + cell.x;
}

fn largest(values: vec4f) -> f32 {
    return max(max(values.x, values.y), max(values.z, values.w));
}

fn smallest(values: vec4f) -> f32 {
    return -largest(-values);
}
