//! Turns the native pointers of a picture into Vulkan's handles, in layouts that Unity and Mizzle agree on.

use std::ptr;

use ash::vk::{self, Handle, ImageLayout as Layout, ImageUsageFlags as Usage};
use unity_native_plugin_sys::UnityVulkanImage;

use super::UnityImageKind;
use super::interface::Vulkan;
use crate::Frame;
use crate::error::{Error, Result, ensure};
use crate::plan::Slot;
use crate::vulkan::{HostBuffer, HostImage};

/// What can be refused before the render event.
pub(super) fn check(frame: &Frame<HostImage>) -> Result<()> {
    for (name, HostBuffer { buffer, .. }) in &frame.buffers {
        ensure!(!buffer.is_null(), InvalidArgument, "buffers holds null as {name}; give GetNativeBufferPtr's result");
    }
    frame.images.iter().try_for_each(|(slot, image)| kind(slot, image).map(drop))
}

fn kind(slot: Slot, image: &HostImage) -> Result<UnityImageKind> {
    UnityImageKind::of(image).ok_or_else(|| {
        Error::InvalidArgument(format!("{} is not one of Unity's; fill it with mizzle_unity_image", slot.name()))
    })
}

/// # Safety
/// This is the render event, and the native pointers are live.
pub(super) unsafe fn resolve(vulkan: Vulkan, frame: &Frame<HostImage>) -> Result<Frame<HostImage>> {
    let access = |slot: Slot, image: &HostImage, layout| {
        let native = ptr::with_exposed_provenance_mut(image.image.as_raw() as usize);
        // SAFETY: passed on from the caller.
        unsafe { vulkan.image(kind(slot, image)?, native, layout) }.ok_or_else(|| {
            Error::InvalidArgument(format!(
                "Unity has no image for {}; create the texture first, and ask for its native pointer again when it \
                 changes",
                slot.name()
            ))
        })
    };
    // Two pointers may name one image, and it can have only one layout.
    let seen = frame.images.try_map(|slot, image| access(slot, image, None))?;
    let images = frame.images.try_map(|slot, image| {
        let unity = seen.get(slot).expect("mapped from the same slots");
        let is_drawn = seen.iter().any(|(slot, other)| other.image == unity.image && !slot.is_source());
        let layout = layout(slot, unity, is_drawn)?;
        describe(slot, image, &access(slot, image, Some(layout))?, layout)
    })?;
    let lend = |&(name, HostBuffer { buffer, .. }): &(u64, HostBuffer)| {
        // SAFETY: passed on from the caller.
        let buffer = unsafe { vulkan.buffer(ptr::with_exposed_provenance_mut(buffer.as_raw() as usize)) };
        buffer.map(|buffer| (name, buffer)).ok_or_else(|| {
            Error::InvalidArgument(format!("Unity has no buffer for {name} in buffers; give a live GraphicsBuffer's"))
        })
    };
    Ok(frame.with(images, frame.buffers.iter().map(lend).collect::<Result<_>>()?))
}

/// The layout in which Unity is likely to have the image already.
fn layout(slot: Slot, unity: &UnityVulkanImage, is_drawn: bool) -> Result<Layout> {
    let layouts = [
        (Usage::COLOR_ATTACHMENT, Layout::COLOR_ATTACHMENT_OPTIMAL),
        (Usage::DEPTH_STENCIL_ATTACHMENT, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL),
        (Usage::SAMPLED, Layout::SHADER_READ_ONLY_OPTIMAL),
    ];
    let mut usable = layouts.into_iter().filter(|(usage, _)| Usage::from_raw(unity.usage).contains(*usage));
    let chosen = if is_drawn { usable.next() } else { usable.next_back() };
    chosen.map(|(_, layout)| layout).ok_or_else(|| {
        Error::Unsupported(format!("{} can be neither sampled nor drawn into; give a texture that can", slot.name()))
    })
}

fn describe(slot: Slot, asked: &HostImage, unity: &UnityVulkanImage, layout: Layout) -> Result<HostImage> {
    let (name, layers, mips) = (slot.name(), unity.layers as u32, unity.mipCount as u32);
    ensure!(unity.type_ == vk::ImageType::TYPE_2D.as_raw() as u32, Unsupported, "{name} is not 2D; give one that is");
    let layer_count = if slot == Slot::Environment { 6 } else { 1 };
    ensure!(
        asked.layer.saturating_add(layer_count) <= layers,
        InvalidArgument,
        "{name} has {layers} layer(s), but needs {layer_count} from layer {}; give a texture that has them",
        asked.layer
    );
    let mip_count = if asked.mip_count == 0 { mips.saturating_sub(asked.mip).max(1) } else { asked.mip_count };
    ensure!(
        asked.mip.saturating_add(mip_count) <= mips,
        InvalidArgument,
        "{name} has {mips} mip(s), so not {mip_count} from mip {}; name ones that it has",
        asked.mip
    );
    Ok(HostImage {
        image: vk::Image::from_raw(unity.image.expose_provenance() as u64),
        format: vk::Format::from_raw(unity.format as i32),
        usage: Usage::from_raw(unity.usage),
        width: unity.extent.width,
        height: unity.extent.height,
        mip_count,
        samples: unity.samples,
        // The layout that Unity reports has been seen to be wrong.
        entry_layout: layout,
        exit_layout: layout,
        ..*asked
    })
}
