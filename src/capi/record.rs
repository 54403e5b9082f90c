//! Views, and recording them into the host's command buffer. These calls run one at a time, from any thread.

use std::ffi::c_char;

use ash::vk::CommandBuffer as VkCommandBuffer;

use super::boundary::{Status, c_text, init, read, read_plain, write, write_sized};
use super::context::{Context, with_context};
use crate::error::ensure;
use crate::vulkan::{HostBuffer, HostImage, Timeline};
use crate::{Camera, Frame, Images, Lighting, MAX_CASCADES, Stages, Texture, View, ViewDesc, Viewport};

/// The most passes that statistics name.
pub const MAX_PASSES: usize = 32;
/// The most textures that a record call lends.
pub const MAX_LENT_TEXTURES: usize = 256;
/// The most buffers that a record call lends.
pub const MAX_LENT_BUFFERS: usize = 1024;

/// One picture, or some stages of it, to record.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RecordDesc {
    /// The size of this struct, set with its defaults.
    pub size: u32,
    /// The stages to record.
    pub stages: Stages,
    /// Required.
    pub view: View,
    /// A primary command buffer that is recording, outside a render pass. Mizzle changes its bound pipelines,
    /// descriptor sets, push constants and dynamic state.
    pub command_buffer: VkCommandBuffer,
    /// The number of the host's frame, from 1. It never goes down.
    pub frame: u64,
    /// The newest frame whose commands the GPU has finished, or 0 for none. Mizzle frees and reuses memory by it, so
    /// a number that is too low costs memory, and one that is too high is a use after free.
    pub finished_frame: u64,
    /// The pixels to read and write.
    pub viewport: Viewport,
    /// Required.
    pub camera: Camera,
    /// Default: daylight.
    pub lighting: Lighting,
    /// Takes the picture. Needs VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT.
    pub color_target: HostImage,
    /// Tested in hardware, and written by impostors. Needs VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT.
    pub depth_target: HostImage,
    /// The scene that fluid refracts. Needs VK_IMAGE_USAGE_SAMPLED_BIT. By default the colour target, if it has that.
    pub color_source: HostImage,
    /// The scene's depth. Needs VK_IMAGE_USAGE_SAMPLED_BIT. By default the depth target, if it has that.
    pub depth_source: HostImage,
    /// A cube-compatible image for fluid to reflect: six layers from `layer`, and `mip_count` mips from `mip`. Needs
    /// VK_IMAGE_USAGE_SAMPLED_BIT.
    pub environment: HostImage,
    /// Takes the surface's distance along the view axis. Like each output, it is a float image with
    /// VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, as large as the depth target, and is written only where there is a surface.
    pub depth_output: HostImage,
    /// Takes the surface's normal in the world.
    pub normal_output: HostImage,
    /// Takes the fluid's thickness along the ray, in world units.
    pub thickness_output: HostImage,
    /// Takes the particles' smoothed or own colour and alpha, unlit.
    pub color_output: HostImage,
    /// Takes the rain's offset, right and up in picture heights, and its coverage, where there is rain.
    pub rain_output: HostImage,
    /// Takes motion vectors in its first two channels, where a surface writes depth.
    pub motion_output: HostImage,
    /// The depth of each cascade of `lighting.shadows`. One that is not given reads the first, as in an atlas. Needs
    /// VK_IMAGE_USAGE_SAMPLED_BIT.
    pub shadow_maps: [HostImage; 4],
    /// The images of the lent textures that the picture needs.
    pub textures: *const LentTexture,
    /// The number of entries in `textures`.
    pub texture_count: u32,
    /// The number of entries in `buffers`.
    pub buffer_count: u32,
    /// The buffers that the view's actors have their particles in.
    pub buffers: *const LentBuffer,
}

/// A buffer that holds particles, for one record call.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LentBuffer {
    /// The number that actors know it by. It may stand for another buffer in each frame.
    pub name: u64,
    /// What earlier commands wrote to it is visible to Mizzle without a barrier of the host's.
    pub buffer: HostBuffer,
}

/// The image of a texture from `mizzle_texture_create_lent`, for one record call.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LentTexture {
    /// The handle that looks and lenses name.
    pub texture: Texture,
    /// Needs VK_IMAGE_USAGE_SAMPLED_BIT. Start from a copy of an image in a record descriptor's defaults.
    pub image: HostImage,
}

impl Default for RecordDesc {
    fn default() -> Self {
        let none = HostImage::default();
        Self {
            size: size_of::<Self>() as u32,
            stages: Stages::default(),
            view: bytemuck::Zeroable::zeroed(),
            command_buffer: VkCommandBuffer::null(),
            frame: 0,
            finished_frame: 0,
            viewport: Viewport::default(),
            camera: Camera::default(),
            lighting: Lighting::default(),
            color_target: none,
            depth_target: none,
            color_source: none,
            depth_source: none,
            environment: none,
            depth_output: none,
            normal_output: none,
            thickness_output: none,
            color_output: none,
            rain_output: none,
            motion_output: none,
            shadow_maps: [none; MAX_CASCADES],
            textures: std::ptr::null(),
            texture_count: 0,
            buffer_count: 0,
            buffers: std::ptr::null(),
        }
    }
}

impl RecordDesc {
    /// # Safety
    /// `desc` is null or points to as many readable bytes as its first field says.
    pub(crate) unsafe fn read(desc: *const Self) -> crate::Result<Self> {
        // SAFETY: the size is checked first; the only fields with invalid bit patterns are checked before the whole is
        // taken as initialised.
        unsafe {
            let copy = read_plain("desc", desc.cast::<std::mem::MaybeUninit<Self>>())?;
            let desc = copy.as_ptr();
            read("desc.camera", "reversed_z or clip_y_up", &raw const (*desc).camera)?;
            read_plain("desc.lighting", &raw const (*desc).lighting)?;
            let stages = (&raw const (*desc).stages).cast::<[u8; size_of::<Stages>()]>().read();
            bytemuck::checked::try_from_bytes::<Stages>(&stages).map_err(|_| {
                crate::Error::InvalidArgument("desc.stages holds a value that is neither true nor false".into())
            })?;
            Ok(copy.assume_init())
        }
    }

    /// # Safety
    /// `textures` and `buffers` are null or hold as many entries as their counts say.
    pub(crate) unsafe fn picture(&self) -> crate::Result<Frame<HostImage>> {
        // SAFETY: passed on from the caller.
        let (lent, buffers) = unsafe {
            (
                entries("texture", self.textures, self.texture_count, MAX_LENT_TEXTURES)?,
                entries("buffer", self.buffers, self.buffer_count, MAX_LENT_BUFFERS)?,
            )
        };
        let images = Images {
            color_target: self.color_target.given(),
            depth_target: self.depth_target.given(),
            color_source: self.color_source.given(),
            depth_source: self.depth_source.given(),
            environment: self.environment.given(),
            depth_output: self.depth_output.given(),
            normal_output: self.normal_output.given(),
            thickness_output: self.thickness_output.given(),
            color_output: self.color_output.given(),
            rain_output: self.rain_output.given(),
            motion_output: self.motion_output.given(),
            shadow_maps: self.shadow_maps.map(HostImage::given),
            textures: lent.filter_map(|lent| Some((lent.texture, lent.image.given()?))).collect(),
        };
        let Self { camera, lighting, viewport, stages, .. } = *self;
        let buffers = buffers.map(|lent| (lent.name, lent.buffer)).collect();
        Ok(Frame { camera, lighting, viewport, stages, images, buffers })
    }
}

/// # Safety
/// `first` is null or points to `count` entries, which last as long as the result.
unsafe fn entries<T>(kind: &str, first: *const T, count: u32, limit: usize) -> crate::Result<impl Iterator<Item = T>> {
    let count = count as usize;
    ensure!(count <= limit, LimitExceeded, "desc.{kind}_count is {count}, but the limit is {limit}");
    ensure!(count == 0 || !first.is_null(), InvalidArgument, "desc.{kind}s is null, but {kind}_count is {count}");
    // SAFETY: the index is below the count.
    Ok((0..count).map(move |index| unsafe { first.add(index).read_unaligned() }))
}

/// The GPU time of one pass.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PassStats {
    /// Letters and spaces, ending with a zero.
    pub name: [c_char; 28],
    /// In milliseconds.
    pub gpu_ms: f32,
}

/// A view's statistics. `drawn`, `thinned` and the times come back from the GPU, so they describe the newest frame
/// that the host has reported as finished.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ViewStats {
    /// The particles pushed to the actors that the view's last record call chose.
    pub particles: u32,
    /// The bad ones among them.
    pub skipped: u32,
    /// The particles that culling left to draw.
    pub drawn: u32,
    /// The particles that were left out because they passed the budget of overlap.
    pub thinned: u32,
    /// The bytes of this view's scratch and of the context's particles and staging.
    pub memory_bytes: u64,
    /// How many pipelines, over all views, general ones have stood in for since the last warm-up.
    pub missed_pipelines: u32,
    /// The sum of all passes, in milliseconds; 0 unless the view has `timing`.
    pub gpu_ms: f32,
    /// The number of entries in `passes`.
    pub pass_count: u32,
    /// Each pass, in the order that they ran.
    pub passes: [PassStats; MAX_PASSES],
}

impl From<crate::Stats> for ViewStats {
    fn from(stats: crate::Stats) -> Self {
        let pass = |index: usize| {
            let (name, gpu_ms) = stats.passes.get(index).map_or(("", 0.0), |pass| (pass.name, pass.gpu_ms));
            PassStats { name: c_text(name).map(|byte| byte as c_char), gpu_ms }
        };
        Self {
            particles: stats.particles,
            skipped: stats.skipped,
            drawn: stats.drawn,
            thinned: stats.thinned,
            memory_bytes: stats.memory_bytes,
            missed_pipelines: stats.missed_pipelines,
            gpu_ms: stats.gpu_ms(),
            pass_count: stats.passes.len().min(MAX_PASSES) as u32,
            passes: std::array::from_fn(pass),
        }
    }
}

const VIEW_CHOICES: &str = "culling or timing";

/// Fills `desc` with its defaults: all layers, with culling.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_view_desc_init(desc: *mut ViewDesc, size: usize) -> Status {
    // SAFETY: the host passes its own struct and its size.
    unsafe { init(desc, size, ViewDesc::default()) }
}

/// Adds a view. Keep one for each camera: it holds scratch memory, which follows the size of the picture by itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_view_create(context: Context, desc: *const ViewDesc, view: *mut View) -> Status {
    // SAFETY: the host passes its descriptor and the address of its handle.
    with_context(context, |state| unsafe {
        let desc = read("desc", VIEW_CHOICES, desc)?;
        write("view", view, || state.with_views(|views| views.create_view(&desc)))
    })
}

/// Replaces a view's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_view_update(context: Context, view: View, desc: *const ViewDesc) -> Status {
    with_context(context, |state| {
        // SAFETY: the host passes its descriptor.
        let desc = unsafe { read("desc", VIEW_CHOICES, desc) }?;
        state.with_views(|views| views.update_view(view, &desc))
    })
}

/// Removes a view. Its memory is freed once the frames that use it have finished.
#[unsafe(no_mangle)]
pub extern "C" fn mizzle_view_destroy(context: Context, view: View) -> Status {
    with_context(context, |state| state.with_views(|views| views.destroy_view(view)))
}

/// Gives a view's statistics. `size` is `sizeof *stats`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_view_stats(context: Context, view: View, stats: *mut ViewStats, size: usize) -> Status {
    with_context(context, |state| {
        let read = || state.with_views(|views| views.stats(view)).map(ViewStats::from);
        // SAFETY: the host passes its own struct and its size.
        unsafe { write_sized("stats", stats, size, read) }
    })
}

/// Fills `desc` with its defaults: all stages but the shadow, over the whole target, in daylight, no images.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_record_desc_init(desc: *mut RecordDesc, size: usize) -> Status {
    // SAFETY: the host passes its own struct and its size.
    unsafe { init(desc, size, RecordDesc::default()) }
}

/// Records a view into the host's command buffer, with barriers against all of the host's earlier and later commands.
/// Command buffers must run once each, on one queue, in the order of these calls. A failed call records nothing, and
/// leaves each image in its entry layout.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_record(context: Context, desc: *const RecordDesc) -> Status {
    with_context(context, |state| {
        // SAFETY: the host passes its descriptor.
        let desc = unsafe { RecordDesc::read(desc) }?;
        let timeline = Timeline { frame: desc.frame, finished: desc.finished_frame };
        state.with_renderer(|vulkan| {
            let committed = state.committed.lock().clone();
            // SAFETY: the host vouches for its command buffer, images and frame numbers.
            unsafe { vulkan.record(desc.command_buffer, timeline, desc.view, committed, &desc.picture()?) }
        })
    })
}

/// Compiles all that `mizzle_record` can need for the view, with such images and these stages, whatever the looks and
/// particles are then, but for shading functions that are not in the last commit. What that commit's looks do not
/// foretell is drawn by general pipelines, which are slower, until the next warm-up. It takes seconds, and record
/// calls wait for it. The command buffer and the frame numbers are not read, and no image is touched.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_warm_up(context: Context, desc: *const RecordDesc) -> Status {
    with_context(context, |state| {
        // SAFETY: the host passes its descriptor, and vouches for its images and buffers.
        unsafe {
            let (desc, committed) = (RecordDesc::read(desc)?, state.committed.lock().clone());
            state.with_renderer(|vulkan| vulkan.warm_up(desc.view, &committed, &desc.picture()?))
        }
    })
}

/// Reports a finished frame without recording, which frees memory and brings statistics up to date. Optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_frame_finished(context: Context, finished_frame: u64) -> Status {
    // SAFETY: the host vouches that the frame has finished.
    with_context(context, |state| state.with_renderer(|vulkan| unsafe { vulkan.finish(finished_frame) }))
}

/// Says that a command buffer that Mizzle recorded into will never run. Drop those recorded after it too. The next
/// record call rebuilds what they would have uploaded, and may have the same frame number.
#[unsafe(no_mangle)]
pub extern "C" fn mizzle_discard(context: Context) -> Status {
    with_context(context, |state| {
        state.with_renderer(|vulkan| {
            vulkan.with(|renderer| {
                renderer.discard();
                Ok(())
            })
        })
    })
}
