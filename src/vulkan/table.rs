//! The function table that wgpu-hal is given.
//!
//! wgpu-hal takes whatever a GPU supports to be enabled. The table therefore shows it a Vulkan 1.1 device with only the
//! core features that the host did enable, whatever the host's own version.

use std::ffi::{CStr, c_char};
use std::ptr;

use ash::vk;

use super::link::Link;
use super::{commands, failure, queue};

/// A function's address, as `vkGet*ProcAddr` returns it.
macro_rules! erase {
    ($function:ident) => {
        // SAFETY: the caller casts it back to the type that Vulkan gives its name, which has the function's ABI.
        Some(unsafe { std::mem::transmute::<*const (), unsafe extern "system" fn()>($function as *const ()) })
    };
}
pub(super) use erase;

// wgpu calls the functions below as Vulkan specifies, while the link is current.

pub(super) unsafe extern "system" fn get_instance_proc_addr(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: the name ends with a zero.
    let name = match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"vkGetDeviceProcAddr" => return erase!(get_device_proc_addr),
        b"vkGetPhysicalDeviceProperties" => return erase!(properties),
        b"vkGetPhysicalDeviceMemoryProperties" => return erase!(memory_properties),
        b"vkEnumerateDeviceExtensionProperties" => return erase!(extensions),
        b"vkGetPhysicalDeviceFeatures" => return erase!(features),
        b"vkGetPhysicalDeviceFeatures2KHR" => return erase!(features2),
        b"vkGetPhysicalDeviceProperties2KHR" => c"vkGetPhysicalDeviceProperties2".as_ptr(),
        _ => name,
    };
    // SAFETY: the link is current, and the host's function takes the same arguments.
    unsafe { (Link::current().get_instance_proc_addr)(instance, name) }
}

unsafe extern "system" fn get_device_proc_addr(device: vk::Device, name: *const c_char) -> vk::PFN_vkVoidFunction {
    // SAFETY: the name ends with a zero.
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"vkCreateDescriptorSetLayout" => erase!(create_set_layout),
        b"vkCreateComputePipelines" => erase!(create_compute_pipelines),
        b"vkCreateGraphicsPipelines" => erase!(create_graphics_pipelines),
        b"vkUpdateDescriptorSets" => erase!(update_sets),
        b"vkSetDebugUtilsObjectNameEXT" => erase!(name_object),
        command if command.starts_with(b"vkCmd") => commands::find(command),
        other => queue::find(other).or_else(|| failure::find(other)).or_else(|| {
            // SAFETY: the link is current, and the device is the host's.
            unsafe { Link::current().instance.get_device_proc_addr(device, name) }
        }),
    }
}

unsafe extern "system" fn properties(device: vk::PhysicalDevice, output: *mut vk::PhysicalDeviceProperties) {
    // SAFETY: the link is current, and the output is writable.
    unsafe {
        let real = Link::current().instance.get_physical_device_properties(device);
        output.write(vk::PhysicalDeviceProperties { api_version: vk::API_VERSION_1_1, ..real });
    }
}

/// wgpu stages uploads in device memory that the CPU can map, if there is any. Without a resizable BAR that is one
/// small heap, which the host needs too, so it is shown as not mappable.
unsafe extern "system" fn memory_properties(
    device: vk::PhysicalDevice,
    output: *mut vk::PhysicalDeviceMemoryProperties,
) {
    use vk::MemoryPropertyFlags as Flags;
    const SMALL_HEAP: u64 = 512 << 20;
    // SAFETY: the link is current.
    let mut memory = unsafe { Link::current().instance.get_physical_device_memory_properties(device) };
    let mappable = Flags::HOST_VISIBLE | Flags::HOST_COHERENT;
    let is_local = |kind: &vk::MemoryType| kind.property_flags.contains(Flags::DEVICE_LOCAL);
    if memory.memory_types_as_slice().iter().any(|kind| !is_local(kind) && kind.property_flags.contains(mappable)) {
        for kind in memory.memory_types.iter_mut().filter(|kind| is_local(kind)) {
            if memory.memory_heaps[kind.heap_index as usize].size <= SMALL_HEAP {
                kind.property_flags &= !mappable;
            }
        }
    }
    // SAFETY: the output is writable.
    unsafe { output.write(memory) };
}

/// Shows only the extension that identifies the driver, which needs no enabling and which wgpu's workarounds rely on.
unsafe extern "system" fn extensions(
    device: vk::PhysicalDevice,
    _: *const c_char,
    count: *mut u32,
    output: *mut vk::ExtensionProperties,
) -> vk::Result {
    // SAFETY: the link is current, the count is writable, and the output is null or has room for the count.
    unsafe {
        let all = Link::current().instance.enumerate_device_extension_properties(device).unwrap_or_default();
        let shown =
            all.iter().find(|extension| extension.extension_name_as_c_str() == Ok(ash::khr::driver_properties::NAME));
        let shown = shown.filter(|_| output.is_null() || *count > 0);
        count.write(shown.is_some().into());
        if let Some(&shown) = shown.filter(|_| !output.is_null()) {
            output.write(shown);
        }
    }
    vk::Result::SUCCESS
}

unsafe extern "system" fn features(_: vk::PhysicalDevice, output: *mut vk::PhysicalDeviceFeatures) {
    // SAFETY: the link is current, and the output is writable.
    unsafe { output.write(Link::current().features) };
}

/// The chained structs arrive zeroed, and stay so.
unsafe extern "system" fn features2(device: vk::PhysicalDevice, output: *mut vk::PhysicalDeviceFeatures2) {
    // SAFETY: the output is writable.
    unsafe { features(device, &raw mut (*output).features) };
}

/// wgpu always chains binding flags, which need Vulkan 1.2. Without binding arrays they are all zero.
unsafe extern "system" fn create_set_layout(
    device: vk::Device,
    info: *const vk::DescriptorSetLayoutCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    layout: *mut vk::DescriptorSetLayout,
) -> vk::Result {
    // SAFETY: the link is current, and the arguments are wgpu's but for the chain.
    unsafe {
        let info = vk::DescriptorSetLayoutCreateInfo { p_next: ptr::null(), ..*info };
        let link = Link::current();
        let result = (link.device.fp_v1_0().create_descriptor_set_layout)(device, &info, allocator, layout);
        link.failures.note("vkCreateDescriptorSetLayout", result)
    }
}

/// Has pipelines built through the host's cache.
macro_rules! cached {
    ($name:literal, $create:ident, $info:ty) => {
        unsafe extern "system" fn $create(
            device: vk::Device,
            _: vk::PipelineCache,
            count: u32,
            infos: *const $info,
            allocator: *const vk::AllocationCallbacks,
            made: *mut vk::Pipeline,
        ) -> vk::Result {
            // SAFETY: the link is current, the cache is null or the host's, and the rest is wgpu's, for one pipeline.
            unsafe {
                let link = Link::current();
                let create = link.device.fp_v1_0().$create;
                let create = || create(device, link.pipeline_cache, count, infos, allocator, made);
                failure::hiding(&link.failures, made.cast(), || link.failures.note($name, create()))
            }
        }
    };
}
cached!("vkCreateComputePipelines", create_compute_pipelines, vk::ComputePipelineCreateInfo);
cached!("vkCreateGraphicsPipelines", create_graphics_pipelines, vk::GraphicsPipelineCreateInfo);

/// wgpu samples depth in a layout that only an image with attachment usage may have, and a host's copy of its depth
/// has none. Mizzle never attaches depth read-only, so the general layout for sampling serves everywhere.
pub(super) fn portable(layout: vk::ImageLayout) -> vk::ImageLayout {
    match layout {
        vk::ImageLayout::DEPTH_STENCIL_READ_ONLY_OPTIMAL => vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        other => other,
    }
}

unsafe extern "system" fn update_sets(
    device: vk::Device,
    count: u32,
    writes: *const vk::WriteDescriptorSet,
    copy_count: u32,
    copies: *const vk::CopyDescriptorSet,
) {
    // SAFETY: the link is current, and the arrays are as long as their counts. Mizzle has no arrays of images, so a
    // sampled image's write points to one.
    unsafe {
        if Link::current().failures.has_hidden() {
            return;
        }
        let update = Link::current().device.fp_v1_0().update_descriptor_sets;
        for write in queue::slice(writes, count) {
            if write.descriptor_type == vk::DescriptorType::SAMPLED_IMAGE {
                let image = vk::DescriptorImageInfo {
                    image_layout: portable((*write.p_image_info).image_layout),
                    ..*write.p_image_info
                };
                update(device, 1, &vk::WriteDescriptorSet { p_image_info: &image, ..*write }, 0, ptr::null());
            } else {
                update(device, 1, write, 0, ptr::null());
            }
        }
        if copy_count > 0 {
            update(device, 0, ptr::null(), copy_count, copies);
        }
    }
}

/// Names Mizzle's real objects for debuggers, and keeps virtual ones from the driver.
unsafe extern "system" fn name_object(device: vk::Device, info: *const vk::DebugUtilsObjectNameInfoEXT) -> vk::Result {
    use vk::ObjectType as Type;
    // SAFETY: the link is current, and the struct is valid.
    unsafe {
        let is_real = matches!((*info).object_type, Type::BUFFER | Type::IMAGE | Type::PIPELINE | Type::SHADER_MODULE);
        let names = Link::current().debug_utils.as_ref().filter(|_| is_real && (*info).object_handle != 0);
        names.map_or(vk::Result::SUCCESS, |names| (names.fp().set_debug_utils_object_name_ext)(device, info))
    }
}
