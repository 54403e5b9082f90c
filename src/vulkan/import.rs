//! Lends the host's images to wgpu for one record call, and brings them from and to the host's layouts.

use ash::vk::{self, Format as Vk, ImageLayout as Layout, ImageUsageFlags as Usage};
use wgpu::{TextureFormat as Format, TextureUsages, TextureUses};
use wgpu_hal::vulkan as hal;

use super::HostImage;
use super::adopt::borrowed;
use super::link::Link;
use crate::error::{Error, Result, ensure};
use crate::plan::Slot;
use crate::{Image, Images};

const FORMATS: &[(Vk, Format)] = &[
    (Vk::R8G8B8A8_UNORM, Format::Rgba8Unorm),
    (Vk::R8G8B8A8_SRGB, Format::Rgba8UnormSrgb),
    (Vk::B8G8R8A8_UNORM, Format::Bgra8Unorm),
    (Vk::B8G8R8A8_SRGB, Format::Bgra8UnormSrgb),
    (Vk::A2B10G10R10_UNORM_PACK32, Format::Rgb10a2Unorm),
    (Vk::B10G11R11_UFLOAT_PACK32, Format::Rg11b10Ufloat),
    (Vk::R16G16B16A16_SFLOAT, Format::Rgba16Float),
    (Vk::R32G32B32A32_SFLOAT, Format::Rgba32Float),
    (Vk::R16G16_SFLOAT, Format::Rg16Float),
    (Vk::R32G32_SFLOAT, Format::Rg32Float),
    (Vk::R16_SFLOAT, Format::R16Float),
    (Vk::R32_SFLOAT, Format::R32Float),
    (Vk::E5B9G9R9_UFLOAT_PACK32, Format::Rgb9e5Ufloat),
    (Vk::R8_UNORM, Format::R8Unorm),
    (Vk::R8G8_UNORM, Format::Rg8Unorm),
    (Vk::BC1_RGBA_UNORM_BLOCK, Format::Bc1RgbaUnorm),
    (Vk::BC1_RGBA_SRGB_BLOCK, Format::Bc1RgbaUnormSrgb),
    (Vk::BC3_UNORM_BLOCK, Format::Bc3RgbaUnorm),
    (Vk::BC3_SRGB_BLOCK, Format::Bc3RgbaUnormSrgb),
    (Vk::BC5_UNORM_BLOCK, Format::Bc5RgUnorm),
    (Vk::BC7_UNORM_BLOCK, Format::Bc7RgbaUnorm),
    (Vk::BC7_SRGB_BLOCK, Format::Bc7RgbaUnormSrgb),
    (Vk::BC6H_UFLOAT_BLOCK, Format::Bc6hRgbUfloat),
    (Vk::D16_UNORM, Format::Depth16Unorm),
    (Vk::X8_D24_UNORM_PACK32, Format::Depth24Plus),
    (Vk::D24_UNORM_S8_UINT, Format::Depth24PlusStencil8),
    (Vk::D32_SFLOAT, Format::Depth32Float),
    (Vk::D32_SFLOAT_S8_UINT, Format::Depth32FloatStencil8),
];

/// A use as wgpu tracks it, and its layout.
type State = (TextureUses, Layout);

struct Import {
    host: HostImage,
    range: vk::ImageSubresourceRange,
    texture: wgpu::Texture,
    /// Shaders read an image before any draw writes it, so it starts readable if it can and ends as an attachment.
    first: State,
    last: State,
}

pub(super) struct Imports {
    /// One for each distinct image, layer and mip.
    imports: Vec<Import>,
    indices: Images<usize>,
}

impl Imports {
    /// # Safety
    /// The images are as their descriptions say, and are of the link's device.
    pub unsafe fn new(device: &wgpu::Device, link: &Link, images: &Images<HostImage>) -> Result<Self> {
        let mut imports: Vec<Import> = Vec::new();
        let indices = images.try_map(|slot, host| {
            let format = check(device, link, slot, host)?;
            let range = range(slot, host, format);
            let Some(index) =
                imports.iter().position(|known| known.host.image == host.image && overlap(&known.range, &range))
            else {
                // SAFETY: passed on from the caller.
                imports.push(unsafe { Import::new(device, slot, host, format, range) }?);
                return Ok(imports.len() - 1);
            };
            let settled = |image: &HostImage| HostImage { exit_layout: exit_layout(image), mip_count: 1, ..*image };
            ensure!(
                settled(&imports[index].host) == settled(host)
                    && imports[index].range.level_count == range.level_count
                    && slot != Slot::Environment,
                InvalidArgument,
                "{} is the same image as another, but is described differently; give both the same fields",
                slot.name()
            );
            Ok(index)
        })?;
        Ok(Self { imports, indices })
    }

    pub fn images(&self) -> Result<Images<Image<'_>>> {
        self.indices.try_map(|_, &index| {
            let Import { host, texture, .. } = &self.imports[index];
            Ok(Image { texture, layer: host.layer, mip: host.mip })
        })
    }

    /// Has wgpu leave each image in its `last` state.
    pub fn settle(&self, encoder: &mut wgpu::CommandEncoder) {
        let transitions = self.imports.iter().map(|Import { texture, range, last, .. }| wgpu::TextureTransition {
            texture,
            selector: Some(wgpu::wgt::TextureSelector {
                mips: range.base_mip_level..range.base_mip_level + range.level_count,
                layers: range.base_array_layer..range.base_array_layer + range.layer_count,
            }),
            state: last.0,
        });
        encoder.transition_resources(std::iter::empty(), transitions);
    }

    /// # Safety
    /// The command buffer is recording, outside a render pass; so too for `leave` and `pass_through`.
    pub unsafe fn enter(&self, link: &Link, commands: vk::CommandBuffer) {
        // SAFETY: passed on from the caller.
        unsafe { self.barrier(link, commands, |import| (import.host.entry_layout, import.first.1)) }
    }

    pub unsafe fn leave(&self, link: &Link, commands: vk::CommandBuffer) {
        // SAFETY: passed on from the caller.
        unsafe { self.barrier(link, commands, |import| (import.last.1, exit_layout(&import.host))) }
    }

    /// All that a call with nothing to draw records: the changes of layout that the host asked for, if any.
    pub unsafe fn pass_through(&self, link: &Link, commands: vk::CommandBuffer) {
        if self.imports.iter().any(|import| import.host.entry_layout != exit_layout(&import.host)) {
            // SAFETY: passed on from the caller.
            unsafe { self.barrier(link, commands, |import| (import.host.entry_layout, exit_layout(&import.host))) }
        }
    }

    /// A barrier between all commands, which also orders Mizzle's own buffers from one record call to the next,
    /// and makes statistics visible to the CPU.
    unsafe fn barrier(&self, link: &Link, commands: vk::CommandBuffer, layouts: impl Fn(&Import) -> (Layout, Layout)) {
        let (written, any) =
            (vk::AccessFlags::MEMORY_WRITE, vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        let change = |import: &Import| {
            let (old, new) = layouts(import);
            let barrier = vk::ImageMemoryBarrier::default().image(import.host.image).subresource_range(import.range);
            let barrier = barrier
                .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED);
            (old != new).then(|| barrier.old_layout(old).new_layout(new).src_access_mask(written).dst_access_mask(any))
        };
        let images: Vec<_> = self.imports.iter().filter_map(change).collect();
        let memory =
            vk::MemoryBarrier::default().src_access_mask(written).dst_access_mask(any | vk::AccessFlags::HOST_READ);
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        // SAFETY: the command buffer is recording, and the images are live.
        unsafe {
            link.device.cmd_pipeline_barrier(
                commands,
                all,
                all | vk::PipelineStageFlags::HOST,
                vk::DependencyFlags::empty(),
                &[memory],
                &[],
                &images,
            )
        };
    }
}

impl Import {
    /// # Safety
    /// The image is as its description says.
    unsafe fn new(
        device: &wgpu::Device,
        slot: Slot,
        host: &HostImage,
        format: Format,
        range: vk::ImageSubresourceRange,
    ) -> Result<Self> {
        let read = (TextureUses::RESOURCE, Layout::SHADER_READ_ONLY_OPTIMAL);
        let (attachment_usage, attached) = if format.has_depth_aspect() {
            let attached =
                (TextureUses::DEPTH_WRITE | TextureUses::STENCIL_WRITE, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
            (Usage::DEPTH_STENCIL_ATTACHMENT, attached)
        } else {
            let attached = (TextureUses::COLOR_TARGET, Layout::COLOR_ATTACHMENT_OPTIMAL);
            (Usage::COLOR_ATTACHMENT, attached)
        };
        let (sampled, drawn) =
            (host.usage.contains(Usage::SAMPLED), !slot.is_source() && host.usage.contains(attachment_usage));
        let (mut usage, mut uses) = (TextureUsages::empty(), TextureUses::empty());
        if sampled {
            (usage, uses) = (TextureUsages::TEXTURE_BINDING, read.0);
        }
        if drawn {
            (usage, uses) = (usage | TextureUsages::RENDER_ATTACHMENT, uses | attached.0);
        }
        if drawn && format == Format::Rgba16Float && host.samples == 1 {
            for (flag, more_usage, more_uses) in [
                (Usage::STORAGE, TextureUsages::STORAGE_BINDING, TextureUses::STORAGE_WRITE_ONLY),
                (Usage::TRANSFER_SRC, TextureUsages::COPY_SRC, TextureUses::COPY_SRC),
            ] {
                if host.usage.contains(flag) {
                    (usage, uses) = (usage | more_usage, uses | more_uses);
                }
            }
        }
        let (first, last) = (if sampled { read } else { attached }, if drawn { attached } else { read });

        let size = wgpu::Extent3d {
            width: host.width,
            height: host.height,
            depth_or_array_layers: host.layer + range.layer_count,
        };
        let (mip_level_count, sample_count, dimension) =
            (host.mip + range.level_count, host.samples, wgpu::TextureDimension::D2);
        let raw_desc = wgpu_hal::TextureDescriptor {
            label: None,
            size,
            mip_level_count,
            sample_count,
            dimension,
            format,
            usage: uses,
            memory_flags: wgpu_hal::MemoryFlags::empty(),
            view_formats: Vec::new(),
            texture_binding_view_dimension: None,
        };
        let desc = wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count,
            sample_count,
            dimension,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        // SAFETY: the descriptors are true of the part of the image that is used, wgpu does not own it, and `enter`
        // puts it in its first state.
        let texture = unsafe {
            let raw_device = device
                .as_hal::<hal::Api>()
                .ok_or_else(|| Error::DeviceLost("the device was lost; destroy the context".into()))?;
            let raw = raw_device.texture_from_raw(host.image, &raw_desc, borrowed(), hal::TextureMemory::External);
            device.create_texture_from_hal::<hal::Api>(raw, &desc, first.0, true)
        };
        Ok(Self { host: *host, range, texture, first, last })
    }
}

fn exit_layout(host: &HostImage) -> Layout {
    if host.exit_layout == Layout::UNDEFINED { host.entry_layout } else { host.exit_layout }
}

/// What must hold before wgpu may see an image. The renderer checks that it suits its slot.
fn check(device: &wgpu::Device, link: &Link, slot: Slot, host: &HostImage) -> Result<Format> {
    let (name, limits) = (slot.name(), device.limits());
    let HostImage { width, height, layer, mip, samples, .. } = *host;
    let Some(&(_, format)) = FORMATS.iter().find(|(known, _)| *known == host.format) else {
        let known: Vec<_> =
            FORMATS.iter().filter(|(_, format)| crate::gpu::suits(slot, *format)).map(|(known, _)| known).collect();
        return Err(Error::Unsupported(format!("{name}.format is {:?}; give one of {known:?}", host.format)));
    };
    // wgpu takes a 32-bit depth format in place of a 24-bit one that the device cannot both sample and attach.
    // SAFETY: the link's handles are live.
    let features = unsafe { link.instance.get_physical_device_format_properties(link.physical_device, host.format) }
        .optimal_tiling_features;
    let needed = match format.has_depth_aspect() {
        true => vk::FormatFeatureFlags::SAMPLED_IMAGE | vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT,
        false if slot.is_source() => vk::FormatFeatureFlags::SAMPLED_IMAGE,
        false => vk::FormatFeatureFlags::COLOR_ATTACHMENT,
    };
    ensure!(
        features.contains(needed) && device.features().contains(format.required_features()),
        Unsupported,
        "{name}.format is {:?}, which this device or its enabled_features cannot use there; give another",
        host.format
    );
    // SAFETY: the link's handles are live.
    let offered = unsafe { link.instance.get_physical_device_properties(link.physical_device) }.limits;
    let offered = offered.framebuffer_color_sample_counts & offered.framebuffer_depth_sample_counts;
    ensure!(
        samples.is_power_of_two() && samples <= 16 && offered.as_raw() & samples != 0,
        Unsupported,
        "{name}.samples is {samples}, which this device cannot draw with; give the image's own count, 1 for most"
    );
    ensure!(samples == 1 || mip == 0, InvalidArgument, "{name} is multisampled, so it has no mip {mip}; give 0");
    ensure!(width > 0 && height > 0, InvalidArgument, "{name} is {width}x{height}; give the size of its mip 0");
    let largest = limits.max_texture_dimension_2d;
    ensure!(
        width.max(height) <= largest,
        LimitExceeded,
        "{name} is {width}x{height}, but the limit is {largest} each way"
    );
    let range = range(slot, host, format);
    ensure!(
        layer.saturating_add(range.layer_count) <= limits.max_texture_array_layers,
        InvalidArgument,
        "{name}.layer is {layer}; give a layer that the image has"
    );
    ensure!(
        range.level_count > 0 && mip.saturating_add(range.level_count) <= width.max(height).ilog2() + 1,
        InvalidArgument,
        "{name} is {width}x{height}, so it has no {} mip(s) from mip {mip}; name ones that it has",
        range.level_count
    );
    for (field, layout) in [("entry_layout", host.entry_layout), ("exit_layout", exit_layout(host))] {
        ensure!(
            layout != Layout::UNDEFINED && layout != Layout::PREINITIALIZED,
            InvalidArgument,
            "{name}.{field} is {layout:?}; Mizzle keeps the pixels that it does not draw, so give a real layout"
        );
    }
    Ok(format)
}

fn range(slot: Slot, host: &HostImage, format: Format) -> vk::ImageSubresourceRange {
    let aspect_mask = match (format.has_depth_aspect(), format.has_stencil_aspect()) {
        (true, true) => vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL,
        (true, false) => vk::ImageAspectFlags::DEPTH,
        _ => vk::ImageAspectFlags::COLOR,
    };
    let (level_count, layer_count) =
        (if slot.has_mips() { host.mip_count } else { 1 }, if slot == Slot::Environment { 6 } else { 1 });
    vk::ImageSubresourceRange {
        aspect_mask,
        base_mip_level: host.mip,
        level_count,
        base_array_layer: host.layer,
        layer_count,
    }
}

fn overlap(a: &vk::ImageSubresourceRange, b: &vk::ImageSubresourceRange) -> bool {
    let mips =
        a.base_mip_level < b.base_mip_level + b.level_count && b.base_mip_level < a.base_mip_level + a.level_count;
    mips && a.base_array_layer < b.base_array_layer + b.layer_count
        && b.base_array_layer < a.base_array_layer + a.layer_count
}
