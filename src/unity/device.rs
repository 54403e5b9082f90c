//! The renderer on Unity's device, and the work of one render event.

use std::collections::BTreeMap;

use ash::vk;
use parking_lot::Mutex;

use super::interface::{Recording, Vulkan};
use super::outbox::{Outbox, Picture};
use super::resources;
use super::submit::Submitter;
use crate::View;
use crate::error::{Error, Result, ensure};
use crate::vulkan::{HostDevice, Timeline, VulkanRenderer};

pub(super) struct Device {
    vulkan: Vulkan,
    renderer: VulkanRenderer,
    submitter: Submitter,
    /// The renderer's view for each of the outbox's that has been drawn.
    views: BTreeMap<View, View>,
    timeline: Timeline,
}

impl Device {
    /// # Safety
    /// The result is dropped before Unity's device, when that is idle.
    pub unsafe fn new(vulkan: Vulkan) -> Result<Self> {
        let (host, queue) = vulkan.device();
        let get_instance_proc_addr =
            host.get_instance_proc_addr.ok_or_else(|| Error::Unsupported("Unity gave no Vulkan device".into()))?;
        // SAFETY: the handles are Unity's live ones.
        unsafe {
            let instance = ash::Instance::load(&ash::StaticFn { get_instance_proc_addr }, host.instance);
            // Unity tells neither the version nor the features that it asked for.
            ensure!(
                instance.get_device_proc_addr(host.device, c"vkBindBufferMemory2".as_ptr()).is_some(),
                Unsupported,
                "Unity runs on Vulkan 1.0, but Mizzle needs 1.1; update the graphics driver"
            );
            // This feature only promises formats, which need no enabling. Reflection probes have them.
            let supported = instance.get_physical_device_features(host.physical_device);
            let features =
                vk::PhysicalDeviceFeatures::default().texture_compression_bc(supported.texture_compression_bc != 0);
            let renderer = VulkanRenderer::new(&HostDevice { enabled_features: &features, ..host })?;
            let device = ash::Device::load(instance.fp_v1_0(), host.device);
            let submitter = Submitter::new(device, queue, host.queue_family_index);
            Ok(Self { vulkan, renderer, submitter, views: BTreeMap::new(), timeline: Timeline::default() })
        }
    }

    /// Follows Unity's frame numbers, and frees what is no longer needed.
    pub fn tidy(&mut self, outbox: &Mutex<Outbox>, ticket: u64) -> Result<()> {
        let Ok(Recording { mut timeline, .. }) = self.vulkan.recording() else { return Ok(()) };
        let lost_commands = self.submitter.retire(&mut timeline);
        let unneeded: Vec<_> = {
            let mut outbox = outbox.lock();
            if timeline.frame != self.timeline.frame {
                outbox.next_frame(ticket);
            }
            self.views.extract_if(.., |&view, _| !outbox.needs(view)).map(|(_, own)| own).collect()
        };
        self.timeline = timeline;
        if lost_commands || !unneeded.is_empty() {
            self.renderer.with(|renderer| {
                // With the last view go the particles and textures, but not the pipelines.
                if lost_commands || self.views.is_empty() {
                    renderer.discard();
                }
                unneeded.into_iter().try_for_each(|view| renderer.destroy_view(view))
            })?;
        }
        // SAFETY: Unity and our own fences vouch for the frame.
        unsafe { self.renderer.finish(timeline.finished) }
    }

    /// Records a picture. If that went into a command buffer of our own, gives its number.
    ///
    /// # Safety
    /// This is the render event, after [`Self::tidy`], and the picture's native pointers are live.
    pub unsafe fn draw(&mut self, picture: &Picture) -> Result<Option<u64>> {
        // A barrier inside a render pass would be a fault, so this comes before any access.
        let recording = self.vulkan.recording()?;
        ensure!(
            recording.commands.is_none() || !recording.in_render_pass,
            Unsupported,
            "the event ran inside a render pass that Unity cannot end; issue it from an unsafe pass of the render graph"
        );
        let known = self.views.get(&picture.view).copied();
        let view = self.renderer.with(|renderer| match known {
            Some(view) => renderer.update_view(view, &picture.desc).map(|()| view),
            None => renderer.create_view(&picture.desc),
        })?;
        self.views.insert(picture.view, view);

        // SAFETY: passed on from the caller.
        let frame = unsafe { resources::resolve(self.vulkan, &picture.frame) }?;
        if picture.warms_up {
            // SAFETY: Unity vouches for the images.
            unsafe { self.renderer.warm_up(view, &picture.snapshot, &frame) }?;
        }
        let mut record = |commands| {
            // SAFETY: the command buffer is recording, and Unity vouches for the images and the frame numbers.
            unsafe { self.renderer.record_snapshot(commands, self.timeline, view, picture.snapshot.clone(), &frame) }
        };
        match self.vulkan.recording()?.commands {
            Some(commands) => record(commands).map(|()| None),
            None => self.submitter.record(self.timeline.frame, record).map(Some),
        }
    }

    /// Tells scripts the statistics and the limits.
    pub fn publish(&mut self, outbox: &Mutex<Outbox>) -> Result<()> {
        self.renderer.with(|renderer| {
            outbox.lock().limits = renderer.limits();
            self.views
                .iter()
                .try_for_each(|(&view, &own)| renderer.stats(own).map(|stats| outbox.lock().set_stats(view, stats)))
        })
    }
}
