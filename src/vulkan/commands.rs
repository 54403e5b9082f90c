//! The `vkCmd` functions that wgpu-hal uses. Each stores itself on a tape, with copies of its arrays.

use std::ffi::CStr;

use ash::vk;

use super::table::{erase, portable};
use super::tape::Tape;

/// Declares commands whose arguments are plain values, or arrays listed in brackets with their lengths.
macro_rules! captured {
    ($($name:literal $function:ident($($argument:ident: $type:ty),*) $([$($array:ident: $count:expr),*])?;)*) => {
        $(unsafe extern "system" fn $function(handle: vk::CommandBuffer, $($argument: $type),*) {
            // SAFETY: wgpu passes our handle and valid arguments, which stay valid until its fence signals.
            unsafe {
                let tape = Tape::of(handle);
                $($(let $array = tape.save($array, $count);)*)?
                tape.push(move |_tape, link, host| {
                    $($(let $array = _tape.load($array);)*)?
                    (link.device.fp_v1_0().$function)(host, $($argument as _),*);
                });
            }
        })*

        fn plain(name: &[u8]) -> vk::PFN_vkVoidFunction {
            match name {
                $($name => erase!($function),)*
                _ => None,
            }
        }
    };
}

captured! {
    b"vkCmdBindPipeline" cmd_bind_pipeline(point: vk::PipelineBindPoint, pipeline: vk::Pipeline);
    b"vkCmdBindDescriptorSets" cmd_bind_descriptor_sets(
        point: vk::PipelineBindPoint, layout: vk::PipelineLayout, first: u32,
        set_count: u32, sets: *const vk::DescriptorSet, offset_count: u32, offsets: *const u32
    ) [sets: set_count, offsets: offset_count];
    b"vkCmdPushConstants" cmd_push_constants(
        layout: vk::PipelineLayout, stages: vk::ShaderStageFlags, offset: u32, size: u32, bytes: *const u8
    ) [bytes: size];
    b"vkCmdSetViewport" cmd_set_viewport(first: u32, count: u32, viewports: *const vk::Viewport) [viewports: count];
    b"vkCmdSetScissor" cmd_set_scissor(first: u32, count: u32, scissors: *const vk::Rect2D) [scissors: count];
    b"vkCmdSetBlendConstants" cmd_set_blend_constants(color: *const [f32; 4]) [color: 1];
    b"vkCmdSetStencilReference" cmd_set_stencil_reference(faces: vk::StencilFaceFlags, reference: u32);
    b"vkCmdEndRenderPass" cmd_end_render_pass();
    b"vkCmdDraw" cmd_draw(vertices: u32, instances: u32, first_vertex: u32, first_instance: u32);
    b"vkCmdDrawIndirect" cmd_draw_indirect(buffer: vk::Buffer, offset: u64, count: u32, stride: u32);
    b"vkCmdDispatch" cmd_dispatch(x: u32, y: u32, z: u32);
    b"vkCmdDispatchIndirect" cmd_dispatch_indirect(buffer: vk::Buffer, offset: u64);
    b"vkCmdFillBuffer" cmd_fill_buffer(buffer: vk::Buffer, offset: u64, size: u64, value: u32);
    b"vkCmdCopyBuffer" cmd_copy_buffer(
        source: vk::Buffer, target: vk::Buffer, count: u32, regions: *const vk::BufferCopy
    ) [regions: count];
    b"vkCmdCopyBufferToImage" cmd_copy_buffer_to_image(
        source: vk::Buffer, target: vk::Image, layout: vk::ImageLayout, count: u32, regions: *const vk::BufferImageCopy
    ) [regions: count];
    b"vkCmdCopyImage" cmd_copy_image(
        source: vk::Image, source_layout: vk::ImageLayout, target: vk::Image, target_layout: vk::ImageLayout,
        count: u32, regions: *const vk::ImageCopy
    ) [regions: count];
    b"vkCmdResetQueryPool" cmd_reset_query_pool(pool: vk::QueryPool, first: u32, count: u32);
    b"vkCmdWriteTimestamp" cmd_write_timestamp(stage: vk::PipelineStageFlags, pool: vk::QueryPool, query: u32);
    b"vkCmdCopyQueryPoolResults" cmd_copy_query_pool_results(
        pool: vk::QueryPool, first: u32, count: u32,
        target: vk::Buffer, offset: u64, stride: u64, flags: vk::QueryResultFlags
    );
}

unsafe extern "system" fn begin_render_pass(
    handle: vk::CommandBuffer,
    info: *const vk::RenderPassBeginInfo<'static>,
    contents: vk::SubpassContents,
) {
    // SAFETY: as for the plain commands. On Vulkan 1.1 wgpu chains nothing to the struct.
    unsafe {
        let (tape, info) = (Tape::of(handle), *info);
        let clear_values = tape.save(info.p_clear_values, info.clear_value_count);
        tape.push(move |tape, link, host| {
            let info =
                vk::RenderPassBeginInfo { p_next: std::ptr::null(), p_clear_values: tape.load(clear_values), ..info };
            link.device.cmd_begin_render_pass(host, &info, contents);
        });
    }
}

unsafe extern "system" fn pipeline_barrier(
    handle: vk::CommandBuffer,
    before: vk::PipelineStageFlags,
    after: vk::PipelineStageFlags,
    flags: vk::DependencyFlags,
    memory_count: u32,
    memory: *const vk::MemoryBarrier<'static>,
    buffer_count: u32,
    buffers: *const vk::BufferMemoryBarrier<'static>,
    image_count: u32,
    images: *const vk::ImageMemoryBarrier<'static>,
) {
    // SAFETY: as for the plain commands; only our own copies are changed.
    unsafe {
        let tape = Tape::of(handle);
        let (memory, buffers, images) =
            (tape.save(memory, memory_count), tape.save(buffers, buffer_count), tape.save(images, image_count));
        for image in std::slice::from_raw_parts_mut(tape.load_mut(images), image_count as usize) {
            (image.old_layout, image.new_layout) = (portable(image.old_layout), portable(image.new_layout));
        }
        tape.push(move |tape, link, host| {
            let (memory, buffers, images) = (tape.load(memory), tape.load(buffers), tape.load(images));
            let barrier = link.device.fp_v1_0().cmd_pipeline_barrier;
            barrier(host, before, after, flags, memory_count, memory, buffer_count, buffers, image_count, images);
        });
    }
}

unsafe extern "system" fn begin_label(handle: vk::CommandBuffer, label: *const vk::DebugUtilsLabelEXT<'static>) {
    // SAFETY: as for the plain commands; the name ends with a zero, which is saved with it.
    unsafe {
        let (tape, name) = (Tape::of(handle), (*label).p_label_name);
        let name = tape.save(name, CStr::from_ptr(name).count_bytes() as u32 + 1);
        tape.push(move |tape, link, host| {
            if let Some(labels) = &link.debug_utils {
                labels.cmd_begin_debug_utils_label(
                    host,
                    &vk::DebugUtilsLabelEXT { p_label_name: tape.load(name), ..Default::default() },
                );
            }
        });
    }
}

unsafe extern "system" fn end_label(handle: vk::CommandBuffer) {
    // SAFETY: as for the plain commands.
    unsafe {
        Tape::of(handle).push(|_, link, host| {
            if let Some(labels) = &link.debug_utils {
                labels.cmd_end_debug_utils_label(host);
            }
        });
    }
}

/// A command that is not captured has no address, so that no driver is ever given a virtual handle.
pub(super) fn find(name: &[u8]) -> vk::PFN_vkVoidFunction {
    match name {
        b"vkCmdBeginRenderPass" => erase!(begin_render_pass),
        b"vkCmdPipelineBarrier" => erase!(pipeline_barrier),
        b"vkCmdBeginDebugUtilsLabelEXT" => erase!(begin_label),
        b"vkCmdEndDebugUtilsLabelEXT" => erase!(end_label),
        _ => plain(name),
    }
}
