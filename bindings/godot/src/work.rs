//! All that the main thread tells the render thread about one frame.

use glam::Vec3;
use godot::prelude::*;
use mizzle::{Camera, Lighting, Snapshot, Texture, ViewDesc};

#[derive(Default)]
pub struct Work {
    pub batches: Vec<WorldBatch>,
    pub views: Vec<View>,
    pub overlays: Vec<Overlay>,
    /// Any effect that is enabled. Enabling it again has an idle editor draw one more frame.
    pub effect: Option<Rid>,
}

/// A snapshot of one of the core's scenes, with what it borrows from Godot.
#[derive(Default)]
pub struct Frozen {
    /// The same in each frame for the same scene.
    pub id: u64,
    pub snapshot: Snapshot,
    pub textures: Vec<(Texture, LentTexture)>,
    /// Each with the bytes that it must have.
    pub buffers: Vec<(Rid, u64)>,
}

/// A texture of the RenderingServer's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LentTexture {
    pub rid: Rid,
    /// Whether it is decoded from sRGB.
    pub color: bool,
}

/// Where fluids and soft particles come among Godot's transparent objects.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum DrawOrder {
    BeforeTransparent = 0,
    AfterTransparent = 1,
}

/// A point in Godot's frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hook {
    PostSky,
    PreTransparent,
    PostTransparent,
}

/// The particles of one world that are drawn at the same point of its frame.
pub struct WorldBatch {
    pub scenario: Rid,
    pub order: DrawOrder,
    pub writes_buffers: bool,
    pub frozen: Frozen,
}

/// A viewport that shows a world with particles.
pub struct View {
    pub viewport: Rid,
    pub scenario: Rid,
    pub cull_mask: u32,
    /// Since the last frame.
    pub seconds: f32,
    /// With positions in the world.
    pub lighting: Lighting,
    pub sky: Option<Sky>,
}

/// A sky that lights a view.
pub struct Sky {
    /// The viewports that it is drawn in, each a cube's face in a mirror.
    pub faces: [Rid; 6],
    /// Grows in each frame in which they are drawn.
    pub capture: u64,
    /// A factor on the sky's share of the ambient light, which is added to the view's.
    pub ambient: f32,
    pub reflected: bool,
}

/// The width of a face of a sky's cube.
pub const FACE: usize = 128;

/// A point of a cube from -1 to 1, by its place across and down a face.
pub fn on_cube(face: usize, u: f32, v: f32) -> Vec3 {
    [[1.0, -v, -u], [-1.0, -v, u], [u, 1.0, v], [u, -1.0, -v], [u, -v, 1.0], [-u, -v, -1.0]][face].into()
}

/// Something that a canvas item shows.
pub struct Overlay {
    pub kind: OverlayKind,
    pub item: Rid,
    pub material: Rid,
    pub size: [u32; 2],
    pub camera: Camera,
    pub lighting: Lighting,
    pub view: ViewDesc,
    pub frozen: Frozen,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum OverlayKind {
    Fluid,
    Rain,
}
