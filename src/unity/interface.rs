//! Unity's native interfaces, in Vulkan's and Mizzle's types.

use std::ffi::c_void;
use std::ptr;

use ash::vk::{self, Handle};
use unity_native_plugin_sys::{
    IUnityGraphics, IUnityGraphicsDeviceEventCallback, IUnityGraphicsVulkan, IUnityInterfaces,
    UnityGfxRenderer_kUnityGfxRendererNull as NO_RENDERER, UnityGfxRenderer_kUnityGfxRendererVulkan as VULKAN,
    UnityRenderingEventAndData, UnityVulkanBuffer,
    UnityVulkanEventConfigFlagBits_kUnityVulkanEventConfigFlag_EnsurePreviousFrameSubmission as AFTER_PREVIOUS_FRAME,
    UnityVulkanEventConfigFlagBits_kUnityVulkanEventConfigFlag_ModifiesCommandBuffersState as CHANGES_BINDINGS,
    UnityVulkanEventRenderPassPreCondition_kUnityVulkanRenderPass_EnsureOutside as OUTSIDE_RENDER_PASS,
    UnityVulkanGraphicsQueueAccess_kUnityVulkanGraphicsQueueAccess_DontCare as WITHOUT_QUEUE, UnityVulkanImage,
    UnityVulkanPluginEventConfig, UnityVulkanRecordingState,
    UnityVulkanResourceAccessMode_kUnityVulkanResourceAccess_ObserveOnly as OBSERVE,
    UnityVulkanResourceAccessMode_kUnityVulkanResourceAccess_PipelineBarrier as BARRIER,
};

use super::UnityImageKind;
use crate::error::{Error, Result, ensure};
use crate::vulkan::{HostBuffer, HostDevice, Timeline};

const GRAPHICS_GUID: [u64; 2] = [0x7CBA0A9CA4DDB544, 0x8C5AD4926EB17B11];
const VULKAN_GUID: [u64; 2] = [0x95355348D4EF4E11, 0x9789313DFCFFCC87];

/// Calls a member of an interface. Unity fills them all.
macro_rules! call {
    ($interface:expr, $member:ident $(, $argument:expr)*) => {
        $interface.$member.expect(stringify!($member))($($argument),*)
    };
}

fn handle<H: Handle, T>(pointer: *mut T) -> H {
    H::from_raw(pointer.expose_provenance() as u64)
}

/// The registry and the graphics interface, which last from the plugin's load to its unload.
#[derive(Clone, Copy)]
pub(super) struct Unity {
    registry: &'static IUnityInterfaces,
    graphics: &'static IUnityGraphics,
}

impl Unity {
    /// # Safety
    /// `registry` is null or Unity's.
    pub unsafe fn new(registry: *const IUnityInterfaces) -> Option<Self> {
        // SAFETY: passed on from the caller; the GUID is that of the type.
        unsafe {
            let registry = registry.as_ref()?;
            Some(Self { registry, graphics: find(registry, GRAPHICS_GUID)? })
        }
    }

    pub fn register(self, callback: IUnityGraphicsDeviceEventCallback) {
        // SAFETY: the callback is unregistered before the plugin is unloaded.
        unsafe { call!(self.graphics, RegisterDeviceEventCallback, callback) }
    }

    pub fn unregister(self, callback: IUnityGraphicsDeviceEventCallback) {
        // SAFETY: the interface is live.
        unsafe { call!(self.graphics, UnregisterDeviceEventCallback, callback) }
    }

    /// Refuses any graphics API but Vulkan. Any thread may ask.
    pub fn check_renderer(self) -> Result<()> {
        // SAFETY: the interface is live.
        let renderer = unsafe { call!(self.graphics, GetRenderer) };
        ensure!(
            renderer != NO_RENDERER,
            Unsupported,
            "Unity has no graphics device, so Mizzle draws nothing; run without -nographics, on Vulkan"
        );
        ensure!(
            renderer == VULKAN,
            Unsupported,
            "Mizzle needs Vulkan, but Unity runs on another graphics API, so it draws nothing; in Project Settings > \
             Player > Other Settings, turn off Auto Graphics API, put Vulkan first in the list and restart the editor, \
             or start Unity with -force-vulkan"
        );
        Ok(())
    }

    /// Reserves and configures the render events, if Unity runs on Vulkan.
    pub fn start_vulkan(self) -> Option<Vulkan> {
        self.check_renderer().ok()?;
        let config = UnityVulkanPluginEventConfig {
            renderPassPrecondition: OUTSIDE_RENDER_PASS,
            graphicsQueueAccess: WITHOUT_QUEUE,
            flags: AFTER_PREVIOUS_FRAME | CHANGES_BINDINGS,
        };
        // SAFETY: the interfaces are live, and the GUID is that of the type.
        unsafe {
            let interface: &IUnityGraphicsVulkan = find(self.registry, VULKAN_GUID)?;
            let event_id = call!(self.graphics, ReserveEventIDRange, 2);
            let vulkan = Vulkan { interface, draw_event: event_id, cleanup_event: event_id + 1 };
            call!(interface, ConfigureEvent, vulkan.draw_event, &config);
            // The clean-up records nothing, so it need not end a render pass.
            call!(interface, ConfigureEvent, vulkan.cleanup_event, &UnityVulkanPluginEventConfig::default());
            Some(vulkan)
        }
    }
}

/// # Safety
/// The GUID is that of `T`.
unsafe fn find<T>(registry: &IUnityInterfaces, [high, low]: [u64; 2]) -> Option<&'static T> {
    // SAFETY: Unity gives null or the interface. `GetInterface` would take its C++ argument by a hidden pointer.
    unsafe { call!(registry, GetInterfaceSplit, high, low).cast::<T>().as_ref() }
}

/// Unity's Vulkan interface, from a device's start to its shutdown. Its methods belong in the render event.
#[derive(Clone, Copy)]
pub(super) struct Vulkan {
    interface: &'static IUnityGraphicsVulkan,
    pub draw_event: i32,
    pub cleanup_event: i32,
}

/// What Unity is recording into. Any access to a resource outdates it.
pub(super) struct Recording {
    /// None where Unity has no primary command buffer to give.
    pub commands: Option<vk::CommandBuffer>,
    pub in_render_pass: bool,
    pub timeline: Timeline,
}

impl Vulkan {
    /// The device, taken to have Vulkan 1.1 and no feature, and its queue.
    pub fn device(self) -> (HostDevice, vk::Queue) {
        // SAFETY: the device has started, and both types of the function are Vulkan's own.
        let (unity, get_instance_proc_addr) = unsafe {
            let unity = call!(self.interface, Instance);
            let function = unity.getInstanceProcAddr.map(|function| function as *const ());
            (unity, function.map(|function| std::mem::transmute::<*const (), vk::PFN_vkGetInstanceProcAddr>(function)))
        };
        let device = HostDevice {
            get_instance_proc_addr,
            instance: handle(unity.instance),
            physical_device: handle(unity.physicalDevice),
            device: handle(unity.device),
            pipeline_cache: handle(unity.pipelineCache),
            queue_family_index: unity.queueFamilyIndex,
            ..HostDevice::default()
        };
        (device, handle(unity.graphicsQueue))
    }

    pub fn recording(self) -> Result<Recording> {
        let mut state = UnityVulkanRecordingState::default();
        ensure!(
            // SAFETY: the output is writable, and the event was configured without the queue.
            unsafe { call!(self.interface, CommandRecordingState, &mut state, WITHOUT_QUEUE) },
            Unsupported,
            "Unity is not recording commands; issue the event while a frame is rendered"
        );
        let is_primary = state.commandBufferLevel == vk::CommandBufferLevel::PRIMARY.as_raw() as u32;
        // Unity may start at 0, and may call the frame safe that it is still recording.
        let frame = state.currentFrameNumber.max(1);
        Ok(Recording {
            commands: (is_primary && !state.commandBuffer.is_null()).then(|| handle(state.commandBuffer)),
            in_render_pass: state.subPassIndex >= 0,
            timeline: Timeline { frame, finished: state.safeFrameNumber.min(frame - 1) },
        })
    }

    /// Describes a whole image. With a layout, Unity also brings the image to it, and keeps it for this frame.
    ///
    /// # Safety
    /// The pointer is live and of its kind.
    pub unsafe fn image(
        self,
        kind: UnityImageKind,
        native: *mut c_void,
        layout: Option<vk::ImageLayout>,
    ) -> Option<UnityVulkanImage> {
        let mut image = UnityVulkanImage::default();
        let (mode, layout) = layout.map_or((OBSERVE, 0), |layout| (BARRIER, layout.as_raw() as u32));
        let stages = vk::PipelineStageFlags::ALL_COMMANDS.as_raw();
        let access = (vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE).as_raw();
        macro_rules! access {
            ($member:ident) => {
                call!(self.interface, $member, native.cast(), ptr::null(), layout, stages, access, mode, &mut image)
            };
        }
        // SAFETY: passed on from the caller.
        let found = unsafe {
            match kind {
                UnityImageKind::Texture => access!(AccessTexture),
                UnityImageKind::RenderBuffer => access!(AccessRenderBufferTexture),
                UnityImageKind::ResolvedRenderBuffer => access!(AccessRenderBufferResolveTexture),
            }
        };
        (found && !image.image.is_null()).then_some(image)
    }

    /// Describes a buffer, which Unity keeps for this frame.
    ///
    /// # Safety
    /// The pointer is a live buffer's.
    pub unsafe fn buffer(self, native: *mut c_void) -> Option<HostBuffer> {
        let mut unity = UnityVulkanBuffer::default();
        let (stages, access) = (vk::PipelineStageFlags::COMPUTE_SHADER.as_raw(), vk::AccessFlags::SHADER_READ.as_raw());
        // SAFETY: passed on from the caller.
        let found = unsafe { call!(self.interface, AccessBuffer, native, stages, access, BARRIER, &mut unity) };
        found.then(|| HostBuffer {
            buffer: handle(unity.buffer),
            size: unity.sizeInBytes as u64,
            usage: vk::BufferUsageFlags::from_raw(unity.usage),
        })
    }

    /// Has Unity submit what it has recorded, and then call back, now or later, when the queue is ours.
    pub fn access_queue(self, callback: UnityRenderingEventAndData, number: u64) {
        let data = ptr::without_provenance_mut(number as usize);
        // SAFETY: the data is a number, so it cannot dangle.
        unsafe { call!(self.interface, AccessQueue, callback, self.draw_event, data, true) }
    }
}

/// Any failure of a Vulkan call that the plugin makes itself.
pub(super) fn vulkan_error(result: vk::Result) -> Error {
    match result {
        vk::Result::ERROR_DEVICE_LOST => Error::DeviceLost("the device was lost".into()),
        _ => Error::OutOfMemory(format!("Vulkan gave {result:?} for a command buffer; free some memory")),
    }
}
