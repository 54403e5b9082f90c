//! A Vulkan device under Khronos validation, with synchronization checks.

use std::ffi::{CStr, c_void};
use std::sync::{LazyLock, Mutex};

use ash::vk::{self, DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind};
use mizzle::capi::HostDevice;

use super::spy;

pub static ENTRY: LazyLock<ash::Entry> = LazyLock::new(|| {
    // SAFETY: the system's loader is trusted, and is never unloaded.
    unsafe { ash::Entry::load() }.expect("the Vulkan loader is missing; run `cargo xtask test`")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    /// Vulkan 1.1 with no features.
    Minimal,
    /// The highest version, with every core feature.
    Full,
}

type Errors = Mutex<Vec<String>>;

pub struct Gpu {
    pub device: ash::Device,
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub tier: Tier,
    features: vk::PhysicalDeviceFeatures,
    version: u32,
    family: u32,
    queue: vk::Queue,
    pool: vk::CommandPool,
    messenger: vk::DebugUtilsMessengerEXT,
    errors: &'static Errors,
}

unsafe extern "system" fn keep_error(
    severity: Severity,
    kind: Kind,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    errors: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes a valid message, and the list that the messenger was made with.
    let (message, errors) = unsafe { (CStr::from_ptr((*data).p_message), &*errors.cast::<Errors>()) };
    // The loader's warnings are about the machine.
    if severity == Severity::ERROR || kind != Kind::GENERAL {
        errors.lock().unwrap().push(message.to_string_lossy().into_owned());
    }
    vk::FALSE
}

impl Gpu {
    pub fn new(tier: Tier) -> Self {
        Self::open(tier, true)
    }

    /// For tests of very many frames.
    pub fn unvalidated() -> Self {
        Self::open(Tier::Minimal, false)
    }

    fn open(tier: Tier, validated: bool) -> Self {
        let errors: &Errors = Box::leak(Box::default());
        // SAFETY: each structure outlives the call that reads it, and each handle is one just made.
        unsafe {
            let version = match tier {
                Tier::Minimal => vk::API_VERSION_1_1,
                Tier::Full => ENTRY.try_enumerate_instance_version().unwrap().unwrap() & !0xfff,
            };
            let application = vk::ApplicationInfo::default().api_version(version);
            let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
            let extensions = [ash::ext::debug_utils::NAME.as_ptr(), ash::ext::validation_features::NAME.as_ptr()];
            let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
            let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
            let mut info = vk::InstanceCreateInfo::default()
                .application_info(&application)
                .enabled_extension_names(&extensions[..1]);
            if validated {
                info = info.enabled_layer_names(&layers).enabled_extension_names(&extensions).push_next(&mut checks);
            }
            let instance = ENTRY
                .create_instance(&info, None)
                .expect("a Vulkan driver or the Khronos validation layer is missing; run `cargo xtask test`");
            let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
                .message_severity(Severity::ERROR | Severity::WARNING)
                .message_type(Kind::GENERAL | Kind::VALIDATION | Kind::PERFORMANCE)
                .pfn_user_callback(Some(keep_error))
                .user_data(std::ptr::from_ref(errors).cast_mut().cast());
            let debug = ash::ext::debug_utils::Instance::new(&ENTRY, &instance);
            let messenger = debug.create_debug_utils_messenger(&info, None).unwrap();

            let physical = *instance.enumerate_physical_devices().unwrap().first().expect("no Vulkan device");
            let family = instance
                .get_physical_device_queue_family_properties(physical)
                .iter()
                .position(|family| family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE))
                .unwrap() as u32;
            let usable = version.min(instance.get_physical_device_properties(physical).api_version);
            let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
            let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
            let mut v13 = vk::PhysicalDeviceVulkan13Features::default();
            let mut all = vk::PhysicalDeviceFeatures2::default();
            if usable >= vk::API_VERSION_1_2 {
                all = all.push_next(&mut v11).push_next(&mut v12);
            }
            if usable >= vk::API_VERSION_1_3 {
                all = all.push_next(&mut v13);
            }
            if tier == Tier::Full {
                instance.get_physical_device_features2(physical, &mut all);
            }
            let features = all.features;
            let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut all);
            let device = instance.create_device(physical, &info, None).unwrap();
            let queue = device.get_device_queue(family, 0);
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            let pool = device.create_command_pool(&info, None).unwrap();
            Self { device, instance, physical, tier, features, version, family, queue, pool, messenger, errors }
        }
    }

    pub fn describe(&self) -> HostDevice {
        HostDevice {
            get_instance_proc_addr: Some(spy::get_instance_proc_addr),
            instance: self.instance.handle(),
            physical_device: self.physical,
            device: self.device.handle(),
            enabled_features: if self.tier == Tier::Full { &self.features } else { std::ptr::null() },
            pipeline_cache: vk::PipelineCache::null(),
            api_version: self.version,
            queue_family_index: self.family,
            debug_utils: (self.tier == Tier::Full).into(),
        }
    }

    pub fn begin(&self) -> vk::CommandBuffer {
        let info = vk::CommandBufferAllocateInfo::default().command_pool(self.pool).command_buffer_count(1);
        let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: one test at a time has the device and its pool.
        unsafe {
            let commands = self.device.allocate_command_buffers(&info).unwrap()[0];
            self.device.begin_command_buffer(commands, &once).unwrap();
            commands
        }
    }

    /// Runs command buffers from `begin` in order, waits for them and frees them.
    #[track_caller]
    pub fn submit(&self, buffers: &[vk::CommandBuffer]) {
        // SAFETY: the buffers are recording, and are freed only once the queue is idle.
        unsafe {
            for &commands in buffers {
                self.device.end_command_buffer(commands).unwrap();
                let info = vk::SubmitInfo::default().command_buffers(std::slice::from_ref(&commands));
                self.device.queue_submit(self.queue, &[info], vk::Fence::null()).unwrap();
            }
            self.device.queue_wait_idle(self.queue).unwrap();
            self.device.free_command_buffers(self.pool, buffers);
        }
        self.check();
    }

    pub fn abandon(&self, commands: vk::CommandBuffer) {
        // SAFETY: the buffer came from `begin` and was never submitted.
        unsafe { self.device.free_command_buffers(self.pool, &[commands]) }
    }

    #[track_caller]
    pub fn run(&self, record: impl FnOnce(vk::CommandBuffer)) {
        let commands = self.begin();
        record(commands);
        self.submit(&[commands]);
    }

    pub fn allocate(&self, needs: vk::MemoryRequirements, flags: vk::MemoryPropertyFlags) -> vk::DeviceMemory {
        // SAFETY: the handles are live.
        unsafe {
            let types = self.instance.get_physical_device_memory_properties(self.physical).memory_types;
            let suits = |&i: &usize| needs.memory_type_bits >> i & 1 == 1 && types[i].property_flags.contains(flags);
            let index = (0..types.len()).find(suits).unwrap() as u32;
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
            self.device.allocate_memory(&info, None).unwrap()
        }
    }

    pub fn take_errors(&self) -> Vec<String> {
        std::mem::take(&mut self.errors.lock().unwrap())
    }

    #[track_caller]
    pub fn check(&self) {
        let errors = self.take_errors();
        assert!(errors.is_empty(), "{} validation error(s), the first being: {}", errors.len(), errors[0]);
    }
}

impl Drop for Gpu {
    /// The layer reports every object that outlives the device.
    fn drop(&mut self) {
        // SAFETY: the queue is idle, and nothing borrows the device any more.
        unsafe {
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_device(None);
            let debug = ash::ext::debug_utils::Instance::new(&ENTRY, &self.instance);
            debug.destroy_debug_utils_messenger(self.messenger, None);
            self.instance.destroy_instance(None);
        }
        if !std::thread::panicking() {
            self.check();
        }
    }
}
