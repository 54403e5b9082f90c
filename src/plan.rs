//! A plan: named uploads, dispatches and draws over named buffers and images, in the order that they run.
//!
//! Passes write plans and call no graphics API; executors run them and know nothing about particles. A plan uses only
//! what Godot's RenderingDevice also has: whole-buffer bindings in one set, four bytes of push constants, clears to
//! zero, and indirect dispatches and draws.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;

use crate::Viewport;
pub use crate::passes::Planner;
pub use crate::scene::{Function, Mip, MipChain};
use crate::shaders::{Resource, Shader, Switches};

/// The role of one of the host's images.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)] // Each is a field of `Images`.
pub enum Slot {
    ColorTarget,
    DepthTarget,
    ColorSource,
    DepthSource,
    Environment,
    DepthOutput,
    NormalOutput,
    ThicknessOutput,
    ColorOutput,
    RainOutput,
    MotionOutput,
    /// An index into `shadow_maps`.
    ShadowMap(usize),
    /// An index into `textures`.
    Texture(usize),
}

impl Slot {
    /// Every slot but the textures.
    ///
    /// cbindgen:ignore
    pub const FIXED: [Self; 15] = [
        Self::ColorTarget,
        Self::DepthTarget,
        Self::ColorSource,
        Self::DepthSource,
        Self::Environment,
        Self::DepthOutput,
        Self::NormalOutput,
        Self::ThicknessOutput,
        Self::ColorOutput,
        Self::RainOutput,
        Self::MotionOutput,
        Self::ShadowMap(0),
        Self::ShadowMap(1),
        Self::ShadowMap(2),
        Self::ShadowMap(3),
    ];

    /// The field's name, for messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::ColorTarget => "color_target",
            Self::DepthTarget => "depth_target",
            Self::ColorSource => "color_source",
            Self::DepthSource => "depth_source",
            Self::Environment => "environment",
            Self::DepthOutput => "depth_output",
            Self::NormalOutput => "normal_output",
            Self::ThicknessOutput => "thickness_output",
            Self::ColorOutput => "color_output",
            Self::RainOutput => "rain_output",
            Self::MotionOutput => "motion_output",
            Self::ShadowMap(_) => "shadow_maps",
            Self::Texture(_) => "textures",
        }
    }

    /// Whether the image is only read.
    pub fn is_source(self) -> bool {
        matches!(self, Self::ColorSource | Self::DepthSource) || !self.holds_viewport()
    }

    /// Whether the image holds the picture's pixels.
    pub fn holds_viewport(self) -> bool {
        !self.has_mips() && !matches!(self, Self::ShadowMap(_))
    }

    /// Whether the image is sampled with all its mips.
    pub fn has_mips(self) -> bool {
        matches!(self, Self::Environment | Self::Texture(_))
    }
}

/// What passes know about one of the host's images.
#[derive(Clone, Copy, Debug)]
pub struct ImageInfo {
    /// The size of the mip that is used.
    pub size: [u32; 2],
    /// Samples a pixel.
    pub samples: u32,
    /// Whether shaders can read it.
    pub sampled: bool,
    /// Whether it is RGBA16F and shaders can write it.
    pub storable: bool,
    /// Whether it can be copied from.
    pub copyable: bool,
    /// The first slot that holds this same image, layer and mip.
    pub same_as: Slot,
}

impl crate::Lends for ImageInfo {
    /// Its size in bytes.
    type Buffer = u64;
}

/// The formats of a plan's own images.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)] // The names are WGSL's.
pub enum Format {
    R8Unorm,
    Rgba8Unorm,
    R32Float,
    Rgba16Float,
    Rgba32Float,
}

/// What a plan needs a resource to be. One that it binds but does not declare is never read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// A buffer of exactly this many bytes, which all views share. It keeps its contents while the size stays the same.
    Shared(u64),
    /// A buffer of at least this many bytes, with any contents.
    Buffer(u64),
    /// An image of at least this size, with any contents.
    Image(Format, [u32; 2]),
    /// An image of exactly this size, to draw or copy into.
    Attachment(Format, [u32; 2]),
}

impl Need {
    /// The memory that it takes.
    pub fn bytes(self) -> u64 {
        match self {
            Self::Shared(size) | Self::Buffer(size) => size,
            Self::Image(format, [width, height]) | Self::Attachment(format, [width, height]) => {
                let pixel = match format {
                    Format::R8Unorm => 1,
                    Format::Rgba8Unorm | Format::R32Float => 4,
                    Format::Rgba16Float => 8,
                    Format::Rgba32Float => 16,
                };
                u64::from(width) * u64::from(height) * pixel
            }
        }
    }

    /// Whether what was made for this serves another need.
    pub fn meets(self, need: Self) -> bool {
        match (self, need) {
            (Self::Buffer(held), Self::Buffer(size)) => held >= size,
            (Self::Image(kind, held), Self::Image(format, size)) => {
                kind == format && held[0] >= size[0] && held[1] >= size[1]
            }
            _ => self == need,
        }
    }

    /// What to make for it on a device with these limits, with room to grow where it may have that.
    pub fn with_slack(self, max_image_size: u32, largest_buffer: u64) -> Self {
        match self {
            Self::Buffer(size) => Self::Buffer(with_slack(size).min(largest_buffer & !3).max(size)),
            Self::Image(format, size) => {
                Self::Image(format, size.map(|side| (with_slack(side.into()) as u32).min(max_image_size)))
            }
            exact => exact,
        }
    }
}

/// Rounds up by at most a sixteenth, so that a size that creeps upward is not allocated anew each frame.
pub(crate) fn with_slack(size: u64) -> u64 {
    size.next_multiple_of((size.next_power_of_two() / 32).max(4))
}

/// What a name can be bound to in place of its own resource.
#[derive(Clone, Debug)]
pub enum Source {
    /// One of the host's images.
    Host(Slot),
    /// One of the host's storage buffers, whole: an index into the frame's `buffers`. Shaders only read it.
    Buffer(usize),
    /// Uploaded pixels, which the executor keeps for as long as the scene does.
    Pixels(Arc<MipChain>),
    /// The resource of another name.
    Own(Resource),
}

/// The workgroups of a dispatch.
#[derive(Clone, Copy, Debug)]
pub enum Groups {
    /// Along X and Y.
    Direct([u32; 2]),
    /// At an offset in a buffer.
    Indirect(Resource, usize),
}

/// The vertices of a draw.
#[derive(Clone, Copy, Debug)]
pub enum Vertices {
    /// This many.
    Direct(u32),
    /// At an offset in a buffer.
    Indirect(Resource, usize),
}

/// How a draw's colour joins its target's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blending {
    /// The source.
    Replace,
    /// The source, and the target times one less the source's alpha.
    Over,
    /// The product of the colours; alpha as in `Over`.
    Multiply,
    /// The sum.
    Add,
}

/// A draw's use of the host's depth target. Equal depths pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DepthTest {
    /// Whether nearer is greater.
    pub reversed: bool,
    /// Whether depth is written.
    pub write: bool,
}

/// Where a draw's colour goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// One of the host's images, whose other pixels are kept.
    Host(Slot),
    /// An attachment of the plan's, which is first cleared to zero.
    Own(Resource),
}

/// Triangles without vertex buffers or culling.
#[derive(Clone, Copy, Debug)]
pub struct Draw {
    /// Three for each triangle.
    pub vertices: Vertices,
    /// The viewport and scissor.
    pub area: Viewport,
    /// The colour attachment.
    pub target: Option<Target>,
    /// How colour is written.
    pub blending: Blending,
    /// The depth attachment.
    pub depth: Option<DepthTest>,
}

/// A shader with its switches and its argument.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Call {
    pub shader: &'static Shader,
    pub switches: Switches,
    pub argument: u32,
    /// The host's function that completes the shader, if that is a template.
    pub function: Option<Arc<Function>>,
}

impl Call {
    fn uses(&self, resource: Resource) -> bool {
        self.shader.bindings.iter().any(|binding| binding.resource == resource)
    }

    /// Keeps those of the switches that the shader has.
    pub(crate) fn new(shader: &'static Shader, switches: Switches, argument: u32) -> Self {
        Self { shader, switches: switches.of(shader), argument, function: None }
    }
}

/// One command. Each sees the results of all before it.
#[derive(Clone, Debug)]
pub enum Step<'a> {
    /// Writes runs of bytes, one after another, from an offset in a buffer. All are multiples of four.
    Upload(Resource, u64, Vec<Cow<'a, [u8]>>),
    /// Sets bytes of a buffer to zero.
    Clear(Resource, Range<u64>),
    /// Copies part of one of the host's images to the same place in an attachment of its format.
    Copy(Slot, Resource, Viewport),
    /// Makes a name stand for another in the shaders of all later steps.
    Bind(Resource, Source),
    /// Runs a compute shader.
    Dispatch(Call, Groups),
    /// Draws triangles.
    Draw(Call, Draw),
}

/// Steps that are labelled and timed together.
#[derive(Clone, Debug)]
pub struct Pass<'a> {
    /// Passes of the same name count as one in statistics.
    pub name: &'static str,
    /// In order.
    pub steps: Vec<Step<'a>>,
}

/// All that one record call does. Afterwards [`Resource::Counts`], if declared, is read back for statistics.
#[derive(Clone, Debug, Default)]
pub struct Plan<'a> {
    /// Each resource appears once.
    pub needs: Vec<(Resource, Need)>,
    /// In order.
    pub passes: Vec<Pass<'a>>,
}

impl<'a> Plan<'a> {
    /// Declares a resource. If it is declared twice, it must meet both needs.
    pub(crate) fn need(&mut self, resource: Resource, need: Need) {
        let Some((_, known)) = self.needs.iter_mut().find(|(known, _)| *known == resource) else {
            return self.needs.push((resource, need));
        };
        *known = match (*known, need) {
            (Need::Buffer(a), Need::Buffer(b)) => Need::Buffer(a.max(b)),
            (Need::Image(format, a), Need::Image(_, b)) => Need::Image(format, [a[0].max(b[0]), a[1].max(b[1])]),
            _ => need,
        };
    }

    /// Declares a scratch buffer of `count` values.
    pub(crate) fn buffer<T>(&mut self, resource: Resource, count: u32) {
        self.need(resource, Need::Buffer(bytes::<T>(count)));
    }

    /// Declares a scratch buffer that ends with these values, and clears them.
    pub(crate) fn cleared<T>(&mut self, resource: Resource, values: Range<u32>) {
        self.buffer::<T>(resource, values.end);
        self.push(Step::Clear(resource, bytes::<T>(values.start)..bytes::<T>(values.end)));
    }

    /// Declares a scratch buffer and fills it.
    pub(crate) fn constants<T: Pod>(&mut self, resource: Resource, values: &[T]) {
        self.buffer::<T>(resource, values.len() as u32);
        self.push(Step::Upload(resource, 0, vec![bytemuck::cast_slice(values).to_vec().into()]));
    }

    /// Begins the pass that the next steps belong to.
    pub(crate) fn pass(&mut self, name: &'static str) {
        if self.passes.last().is_none_or(|pass| pass.name != name) {
            self.passes.push(Pass { name, steps: Vec::new() });
        }
    }

    /// Runs a compute shader with those of the switches that it has.
    pub(crate) fn dispatch(&mut self, shader: &'static Shader, switches: Switches, argument: u32, groups: Groups) {
        self.push(Step::Dispatch(Call::new(shader, switches, argument), groups));
    }

    /// Adds a step. A write to a buffer goes before the latest dispatches if none of them uses it: an executor records
    /// an unbroken run of dispatches much faster.
    pub(crate) fn push(&mut self, step: Step<'a>) {
        let last = self.passes.len().checked_sub(1).expect("a step belongs to a pass");
        let mut place = (last, self.passes[last].steps.len());
        if let Step::Upload(written, ..) | Step::Clear(written, _) = step {
            let passes = self.passes.iter().enumerate().rev();
            let earlier = passes.flat_map(|(pass, Pass { steps, .. })| {
                steps.iter().enumerate().rev().map(move |(index, step)| (pass, index, step))
            });
            for (pass, index, step) in earlier {
                match step {
                    Step::Dispatch(call, groups)
                        if !call.uses(written)
                            && !matches!(groups, Groups::Indirect(buffer, _) if *buffer == written) => {}
                    Step::Bind(..) => {}
                    Step::Upload(..) | Step::Clear(..) => {
                        place = (pass, index + 1);
                        break;
                    }
                    _ => break,
                }
            }
        }
        self.passes[place.0].steps.insert(place.1, step);
    }

    /// Every step, in order.
    pub fn steps(&self) -> impl Iterator<Item = &Step<'a>> {
        self.passes.iter().flat_map(|pass| &pass.steps)
    }
}

pub(crate) fn bytes<T>(count: u32) -> u64 {
    size_of::<T>() as u64 * u64::from(count)
}

/// How messages name the usage that lets shaders read an image.
pub(crate) const SAMPLED_USAGE: &str = "VK_IMAGE_USAGE_SAMPLED_BIT (wgpu's TEXTURE_BINDING)";
