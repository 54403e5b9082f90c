//! The host's device and images, as it describes them.

use ash::vk::{
    Buffer as VkBuffer, BufferUsageFlags as VkBufferUsageFlags, Device as VkDevice, Format as VkFormat,
    Image as VkImage, ImageLayout as VkImageLayout, ImageUsageFlags as VkImageUsageFlags, Instance as VkInstance,
    PhysicalDevice as VkPhysicalDevice, PhysicalDeviceFeatures as VkPhysicalDeviceFeatures,
    PipelineCache as VkPipelineCache,
};

/// cbindgen:ignore
pub type GetInstanceProcAddr = Option<ash::vk::PFN_vkGetInstanceProcAddr>;

/// The host's Vulkan device. Version 1.1 with no optional feature is enough.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HostDevice {
    /// Mizzle finds every Vulkan function through this, and never links the loader.
    pub get_instance_proc_addr: GetInstanceProcAddr,
    /// Required.
    pub instance: VkInstance,
    /// Required.
    pub physical_device: VkPhysicalDevice,
    /// Required.
    pub device: VkDevice,
    /// The core features that the device was created with, or null for none. Read only while the context is created.
    pub enabled_features: *const VkPhysicalDeviceFeatures,
    /// Optional: a cache that the host saves and loads, which shortens compiling at the next start. It must outlive
    /// the context.
    pub pipeline_cache: VkPipelineCache,
    /// The version that the instance was created with. Default: VK_API_VERSION_1_1.
    pub api_version: u32,
    /// The family of the queue that runs the command buffers, with graphics and compute. Default 0.
    pub queue_family_index: u32,
    /// Not 0 if the instance has VK_EXT_debug_utils enabled; passes then carry labels. Default 0.
    pub debug_utils: u32,
}

impl Default for HostDevice {
    fn default() -> Self {
        Self {
            get_instance_proc_addr: None,
            instance: VkInstance::null(),
            physical_device: VkPhysicalDevice::null(),
            device: VkDevice::null(),
            enabled_features: std::ptr::null(),
            pipeline_cache: VkPipelineCache::null(),
            api_version: ash::vk::API_VERSION_1_1,
            queue_family_index: 0,
            debug_utils: 0,
        }
    }
}

/// One layer and mip of a 2D image of the host's. Mizzle keeps nothing of it after the frame has finished.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HostImage {
    /// Null for no image.
    pub image: VkImage,
    /// The format that the image was created with.
    pub format: VkFormat,
    /// The usage that the image was created with.
    pub usage: VkImageUsageFlags,
    /// The width of mip 0.
    pub width: u32,
    /// The height of mip 0.
    pub height: u32,
    /// The array layer. Default 0.
    pub layer: u32,
    /// The mip level. Default 0.
    pub mip: u32,
    /// The number of mips to read, for the environment and textures. Default 1.
    pub mip_count: u32,
    /// Samples a pixel: 1, the default, or for a target also 2, 4, 8 or 16.
    pub samples: u32,
    /// The layout that the image has when Mizzle's commands begin.
    pub entry_layout: VkImageLayout,
    /// The layout to leave it in. The default, VK_IMAGE_LAYOUT_UNDEFINED, means the entry layout.
    pub exit_layout: VkImageLayout,
}

impl Default for HostImage {
    fn default() -> Self {
        Self {
            image: VkImage::null(),
            format: VkFormat::UNDEFINED,
            usage: VkImageUsageFlags::empty(),
            width: 0,
            height: 0,
            layer: 0,
            mip: 0,
            mip_count: 1,
            samples: 1,
            entry_layout: VkImageLayout::UNDEFINED,
            exit_layout: VkImageLayout::UNDEFINED,
        }
    }
}

impl HostImage {
    pub(crate) fn given(self) -> Option<Self> {
        (self.image != VkImage::null()).then_some(self)
    }
}

/// A storage buffer of the host's, which Mizzle only reads.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HostBuffer {
    /// Required.
    pub buffer: VkBuffer,
    /// The size that the buffer was created with.
    pub size: u64,
    /// The usage that the buffer was created with. Needs VK_BUFFER_USAGE_STORAGE_BUFFER_BIT.
    pub usage: VkBufferUsageFlags,
}

impl crate::Lends for HostImage {
    type Buffer = HostBuffer;
}
