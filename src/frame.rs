//! What a host says about each picture: its camera, images and stages.

use bytemuck::{AnyBitPattern, CheckedBitPattern};
use glam::Mat4;

use crate::error::Result;
use crate::plan::Slot;
use crate::{Lens, Lighting, Texture};

/// A view's lasting settings.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub struct ViewDesc {
    /// The size of this struct, set with its defaults.
    pub size: u32,
    /// The view draws the actors whose layers share a bit with this. Default: all bits.
    pub layer_mask: u32,
    /// The lens whose rain the screen stage draws. Default: none.
    pub lens: Lens,
    /// Whether hidden particles are left out. It changes the time, not the picture. Default true.
    pub culling: bool,
    /// Whether each pass is timed on the GPU, for the view's statistics. Default false.
    pub timing: bool,
}

impl Default for ViewDesc {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            layer_mask: u32::MAX,
            lens: Lens::default(),
            culling: true,
            timing: false,
        }
    }
}

/// A camera, as the host has it: either handedness; perspective, orthographic, off-centre or oblique; with finite or
/// infinite depth. Matrices are column-major and multiply column vectors.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, CheckedBitPattern)]
pub struct Camera {
    /// The size of this struct, set with its defaults.
    pub size: u32,
    /// A factor on all light that Mizzle adds to the picture. Default 1.
    pub pre_exposure: f32,
    /// The point of the world that `view` takes as zero. Keep it near the eye in large worlds. Default 0.
    pub origin: [f64; 3],
    /// From the world, less `origin`, to the camera's space.
    pub view: [f32; 16],
    /// From the camera's space to clip space, with depth from 0 to 1.
    pub projection: [f32; 16],
    /// How the eye moves through the world, in units a second. Sprites stretch along their motion relative to it.
    pub velocity: [f32; 3],
    /// For motion vectors: last frame's projection times its view, without jitter, from the world less this frame's
    /// `origin`. The default, all zeros, means that the camera has not moved.
    pub previous_view_projection: [f32; 16],
    /// For motion vectors: how far `projection` shifts the picture for temporal antialiasing, in clip space's X and Y.
    pub jitter: [f32; 2],
    /// For motion vectors: the time since the last frame, over which particles have moved at their velocities.
    pub frame_seconds: f32,
    /// Motion vectors are this times the motion since the last frame, in viewports along the rows and down the
    /// columns. Default 1.
    pub motion_scale: [f32; 2],
    /// Whether the near plane has depth 1. An orthographic matrix does not tell. Default false.
    pub reversed_z: bool,
    /// Whether +Y in clip space is the image's first row, as in wgpu or under a Vulkan viewport of negative height.
    /// Default false, as in plain Vulkan.
    pub clip_y_up: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            pre_exposure: 1.0,
            origin: [0.0; 3],
            view: Mat4::IDENTITY.to_cols_array(),
            projection: Mat4::IDENTITY.to_cols_array(),
            velocity: [0.0; 3],
            previous_view_projection: [0.0; 16],
            jitter: [0.0; 2],
            frame_seconds: 0.0,
            motion_scale: [1.0; 2],
            reversed_z: false,
            clip_y_up: false,
        }
    }
}

impl Camera {
    /// A camera whose matrices are made for wgpu, where +Y in clip space is the image's first row.
    pub fn wgpu(view: [f32; 16], projection: [f32; 16]) -> Self {
        Self { view, projection, clip_y_up: true, ..Self::default() }
    }
}

/// The pixels that a view reads and writes, the same in each of its images. All zeros means the whole target.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, AnyBitPattern)]
pub struct Viewport {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
}

/// The stages to record. They run in the order of these fields. Default: all but the shadow.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub struct Stages {
    /// Every actor as exact ellipsoids, into the depth target alone: for a light's view.
    pub shadow: bool,
    /// Impostors.
    pub opaque: bool,
    /// Fluid and soft particles.
    pub transparent: bool,
    /// Rain on the view's lens.
    pub screen: bool,
}

impl Default for Stages {
    fn default() -> Self {
        Self { shadow: false, opaque: true, transparent: true, screen: true }
    }
}

impl Stages {
    pub(crate) fn bits(self) -> u8 {
        u8::from(self.shadow)
            | u8::from(self.opaque) << 1
            | u8::from(self.transparent) << 2
            | u8::from(self.screen) << 3
    }
}

/// The host's images for one picture. Each is optional, and a source may be the same image as its target.
#[derive(Clone, Debug)]
pub struct Images<T> {
    /// Takes the picture.
    pub color_target: Option<T>,
    /// Tested in hardware, and written by impostors.
    pub depth_target: Option<T>,
    /// The scene that fluid refracts. By default the colour target, if that can be sampled.
    pub color_source: Option<T>,
    /// The scene's depth. By default the depth target, if that can be sampled.
    pub depth_source: Option<T>,
    /// A cube map for fluid to reflect, with mips for rough fluid.
    pub environment: Option<T>,
    /// Takes the surface's distance along the view axis, where there is a surface.
    pub depth_output: Option<T>,
    /// Takes the surface's normal in the world, where there is a surface.
    pub normal_output: Option<T>,
    /// Takes the fluid's thickness along the ray, in world units, where there is a surface.
    pub thickness_output: Option<T>,
    /// Takes the particles' smoothed or own colour and alpha, unlit, where there is a surface.
    pub color_output: Option<T>,
    /// Takes the rain's offset, right and up in picture heights, and its coverage, where there is rain.
    pub rain_output: Option<T>,
    /// Takes motion vectors, where a surface writes depth.
    pub motion_output: Option<T>,
    /// The depth of each cascade of the lighting's shadows. One that is not given reads the first, as in an atlas.
    pub shadow_maps: [Option<T>; 4],
    /// The images of the lent textures that the picture needs, each with all its mips from `mip`.
    pub textures: Vec<(Texture, T)>,
}

impl<T> Default for Images<T> {
    fn default() -> Self {
        Self::from_fn(|_| None)
    }
}

impl<T> Images<T> {
    fn from_fn(mut image: impl FnMut(Slot) -> Option<T>) -> Self {
        Self {
            color_target: image(Slot::ColorTarget),
            depth_target: image(Slot::DepthTarget),
            color_source: image(Slot::ColorSource),
            depth_source: image(Slot::DepthSource),
            environment: image(Slot::Environment),
            depth_output: image(Slot::DepthOutput),
            normal_output: image(Slot::NormalOutput),
            thickness_output: image(Slot::ThicknessOutput),
            color_output: image(Slot::ColorOutput),
            rain_output: image(Slot::RainOutput),
            motion_output: image(Slot::MotionOutput),
            shadow_maps: std::array::from_fn(|cascade| image(Slot::ShadowMap(cascade))),
            textures: Vec::new(),
        }
    }

    /// The image in a slot.
    pub fn get(&self, slot: Slot) -> Option<&T> {
        match slot {
            Slot::ColorTarget => self.color_target.as_ref(),
            Slot::DepthTarget => self.depth_target.as_ref(),
            Slot::ColorSource => self.color_source.as_ref(),
            Slot::DepthSource => self.depth_source.as_ref(),
            Slot::Environment => self.environment.as_ref(),
            Slot::DepthOutput => self.depth_output.as_ref(),
            Slot::NormalOutput => self.normal_output.as_ref(),
            Slot::ThicknessOutput => self.thickness_output.as_ref(),
            Slot::ColorOutput => self.color_output.as_ref(),
            Slot::RainOutput => self.rain_output.as_ref(),
            Slot::MotionOutput => self.motion_output.as_ref(),
            Slot::ShadowMap(cascade) => self.shadow_maps.get(cascade)?.as_ref(),
            Slot::Texture(index) => self.textures.get(index).map(|(_, image)| image),
        }
    }

    /// Each image that is given.
    pub fn iter(&self) -> impl Iterator<Item = (Slot, &T)> {
        Slot::FIXED
            .into_iter()
            .chain((0..self.textures.len()).map(Slot::Texture))
            .filter_map(|slot| Some((slot, self.get(slot)?)))
    }

    /// The same slots with other images, or the first error.
    pub fn try_map<'a, U>(&'a self, mut convert: impl FnMut(Slot, &'a T) -> Result<U>) -> Result<Images<U>> {
        let mut status = Ok(());
        let images = Images::from_fn(|slot| {
            let image = self.get(slot).filter(|_| status.is_ok())?;
            convert(slot, image).map_err(|error| status = Err(error)).ok()
        });
        status?;
        let lent = self
            .textures
            .iter()
            .enumerate()
            .map(|(index, (texture, image))| Ok((*texture, convert(Slot::Texture(index), image)?)));
        Ok(Images { textures: lent.collect::<Result<_>>()?, ..images })
    }
}

/// A kind of image, and the kind of buffer that the same hosts lend.
pub trait Lends {
    /// A storage buffer.
    type Buffer: Clone + std::fmt::Debug;
}

/// One picture to record.
#[derive(Clone, Debug)]
pub struct Frame<T: Lends> {
    /// Where the picture is seen from.
    pub camera: Camera,
    /// How it is lit.
    pub lighting: Lighting,
    /// The pixels that it covers.
    pub viewport: Viewport,
    /// The parts of it to record.
    pub stages: Stages,
    /// The host's images.
    pub images: Images<T>,
    /// The buffers that the view's actors have their particles in, each after the number that they know it by.
    pub buffers: Vec<(u64, T::Buffer)>,
}

impl<T: Lends> Frame<T> {
    /// All stages but the shadow, over the whole target, in daylight.
    pub fn new(camera: Camera, images: Images<T>) -> Self {
        let (lighting, viewport, stages) = Default::default();
        Self { camera, lighting, viewport, stages, images, buffers: Vec::new() }
    }

    /// The same picture with other images and buffers.
    pub fn with<U: Lends>(&self, images: Images<U>, buffers: Vec<(u64, U::Buffer)>) -> Frame<U> {
        let Self { camera, lighting, viewport, stages, .. } = *self;
        Frame { camera, lighting, viewport, stages, images, buffers }
    }
}
