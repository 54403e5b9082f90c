//! The state that the function table needs for one device. Vulkan passes no user data to its functions, so the link is
//! made current on the thread for as long as Mizzle calls into wgpu.

use std::cell::Cell;
use std::ptr;

use ash::vk::{self, Handle};

use super::HostDevice;
use super::failure::Failures;
use super::queue::Queue;
use crate::error::{Error, Result, ensure};

pub(super) struct Link {
    pub get_instance_proc_addr: vk::PFN_vkGetInstanceProcAddr,
    /// The host's own functions.
    pub instance: ash::Instance,
    pub device: ash::Device,
    pub debug_utils: Option<ash::ext::debug_utils::Device>,
    pub physical_device: vk::PhysicalDevice,
    pub features: vk::PhysicalDeviceFeatures,
    pub pipeline_cache: vk::PipelineCache,
    pub queue_family_index: u32,
    pub queue: Queue,
    pub failures: Failures,
    finished: Cell<u64>,
}

thread_local! {
    static CURRENT: Cell<*const Link> = const { Cell::new(ptr::null()) };
}

impl Link {
    /// # Safety
    /// The handles are null or live, belong together, and outlive the link.
    pub unsafe fn new(host: &HostDevice) -> Result<Self> {
        let Some(get_instance_proc_addr) = host.get_instance_proc_addr else {
            return Err(Error::InvalidArgument(
                "vulkan.get_instance_proc_addr is null; give vkGetInstanceProcAddr".into(),
            ));
        };
        let handles = [
            ("instance", host.instance.as_raw()),
            ("physical_device", host.physical_device.as_raw()),
            ("device", host.device.as_raw()),
        ];
        for (name, handle) in handles {
            ensure!(handle != 0, InvalidArgument, "vulkan.{name} is null; give the host's handle");
        }
        ensure!(
            host.api_version >= vk::API_VERSION_1_1,
            Unsupported,
            "vulkan.api_version is below 1.1; create the instance with VK_API_VERSION_1_1 or later"
        );
        // SAFETY: the handles are not null, so they are live; these calls only load functions and read properties.
        let (instance, device, version, families, features) = unsafe {
            let instance = ash::Instance::load(&ash::StaticFn { get_instance_proc_addr }, host.instance);
            let device = ash::Device::load(instance.fp_v1_0(), host.device);
            let version = instance.get_physical_device_properties(host.physical_device).api_version;
            let families = instance.get_physical_device_queue_family_properties(host.physical_device);
            (instance, device, version, families, host.enabled_features.as_ref().copied().unwrap_or_default())
        };
        ensure!(
            version >= vk::API_VERSION_1_1,
            Unsupported,
            "vulkan.physical_device has only Vulkan 1.0; Mizzle needs 1.1"
        );
        let family = families.get(host.queue_family_index as usize);
        ensure!(
            family
                .is_some_and(|family| family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)),
            InvalidArgument,
            "vulkan.queue_family_index is {}; give a family with graphics and compute",
            host.queue_family_index
        );
        let has_labels = || {
            // SAFETY: the name ends with a zero, and the device is live.
            unsafe { instance.get_device_proc_addr(host.device, c"vkCmdBeginDebugUtilsLabelEXT".as_ptr()) }.is_some()
        };
        ensure!(
            host.debug_utils == 0 || has_labels(),
            InvalidArgument,
            "vulkan.debug_utils is set, but the instance lacks VK_EXT_debug_utils; enable it, or clear the field"
        );
        let debug_utils = (host.debug_utils != 0).then(|| ash::ext::debug_utils::Device::new(&instance, &device));
        let (physical_device, queue, finished) = (host.physical_device, Queue::default(), Cell::new(0));
        Ok(Self {
            get_instance_proc_addr,
            instance,
            device,
            debug_utils,
            physical_device,
            features,
            pipeline_cache: host.pipeline_cache,
            queue_family_index: host.queue_family_index,
            queue,
            failures: Failures::default(),
            finished,
        })
    }

    /// Runs `body` with this link current.
    pub fn enter<T>(&self, body: impl FnOnce() -> T) -> T {
        struct Restore(*const Link);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0);
            }
        }
        let _restore = Restore(CURRENT.replace(self));
        body()
    }

    /// # Safety
    /// The caller is a function of the table, which only wgpu calls, and only within [`Self::enter`].
    pub unsafe fn current<'a>() -> &'a Self {
        // SAFETY: `enter` borrows the link for as long as the pointer is set.
        unsafe { &*CURRENT.get() }
    }

    /// The newest frame that the host has reported as finished.
    pub fn finished(&self) -> u64 {
        self.finished.get()
    }

    pub fn finish(&self, frame: u64) {
        self.finished.set(self.finished().max(frame));
    }

    /// Takes back the report of a call that was then refused.
    pub fn reset_finished(&self, frame: u64) {
        self.finished.set(frame);
    }

    /// Groups what `body` records under Mizzle's name, if the host has labels on.
    ///
    /// # Safety
    /// The command buffer is recording.
    pub unsafe fn labelled(&self, commands: vk::CommandBuffer, body: impl FnOnce()) {
        let Some(labels) = &self.debug_utils else { return body() };
        // SAFETY: the command buffer is recording, and the label is ended below.
        unsafe {
            labels.cmd_begin_debug_utils_label(commands, &vk::DebugUtilsLabelEXT::default().label_name(c"Mizzle"))
        };
        body();
        // SAFETY: as above.
        unsafe { labels.cmd_end_debug_utils_label(commands) };
    }
}
