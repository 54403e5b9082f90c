//! Runs wgpu inside the host's command buffer.
//!
//! wgpu-hal adopts the host's device through a function table of ours (`table`). Its command buffers, fences and queue
//! are virtual (`queue`): commands are captured on tapes (`tape`, `commands`), and each record call replays what wgpu
//! submitted into the host's command buffer, between barriers from and to the host's layouts (`import`).

mod adopt;
mod buffers;
mod commands;
mod failure;
mod host;
mod import;
mod link;
mod queue;
mod table;
mod tape;

use std::sync::Arc;

use ash::vk;
use parking_lot::Mutex;

pub use self::host::{HostBuffer, HostDevice, HostImage};
use self::import::Imports;
use self::link::Link;
use crate::capi::catch;
use crate::error::{Error, Result, ensure};
use crate::{Frame, Image, Limits, Renderer, Snapshot, View};

/// The host's frame numbers at a record call.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timeline {
    pub frame: u64,
    pub finished: u64,
}

/// The first error that wgpu has reported since it was last taken.
type Fault = Arc<Mutex<Option<Error>>>;

/// Everything that calls into wgpu, even when it is dropped.
struct Adopted {
    renderer: Renderer,
    device: wgpu::Device,
    queue: wgpu::Queue,
    fault: Fault,
    /// Whether wgpu's device is of no more use, though the host's may be.
    broken: bool,
}

pub(crate) struct VulkanRenderer {
    adopted: Option<Adopted>,
    /// Broken ones, each until the frame that last used it has finished.
    retired: Vec<(u64, Adopted)>,
    link: Link,
    /// The last frame that was recorded, and the snapshot that all of it draws.
    frame: u64,
    snapshot: Snapshot,
}

impl VulkanRenderer {
    /// # Safety
    /// The handles are null or live, belong together, and outlive the renderer.
    pub unsafe fn new(host: &HostDevice) -> Result<Self> {
        // SAFETY: passed on from the caller.
        let link = unsafe { Link::new(host) }?;
        // SAFETY: the link is current.
        let adopted = link.enter(|| unsafe { adopt::adopt(&link) })?;
        Ok(Self { adopted: Some(adopted), retired: Vec::new(), link, frame: 0, snapshot: Snapshot::default() })
    }

    pub fn limits(&self) -> Limits {
        self.adopted.as_ref().map(|adopted| adopted.renderer.limits()).unwrap_or_default()
    }

    /// Calls the renderer for anything but recording.
    pub fn with<T>(&mut self, body: impl FnOnce(&mut Renderer) -> Result<T>) -> Result<T> {
        let adopted = self.adopted.as_mut().expect("taken only on drop");
        self.link.enter(|| body(&mut adopted.renderer))
    }

    /// Runs work that makes Vulkan objects. After a failure, the next call starts afresh.
    fn attempt(&mut self, body: impl FnOnce(&mut Adopted, &Link) -> Result<()>) -> Result<()> {
        let Self { adopted, retired, link, frame, .. } = self;
        let adopted = adopted.as_mut().expect("taken only on drop");
        link.failures.loss().map_or(Ok(()), Err)?;
        link.enter(|| {
            retired.retain(|(last, _)| *last > link.finished());
            if adopted.broken {
                // SAFETY: the link is current.
                let mut fresh = unsafe { adopt::adopt(link) }?;
                fresh.renderer.take_views(&mut adopted.renderer);
                retired.push((*frame, std::mem::replace(adopted, fresh)));
            }
            let outcome = catch(|| body(adopted, link));
            let (cause, fault) = (link.failures.take(), adopted.fault.lock().take());
            adopted.broken = link.failures.take_hidden()
                || matches!(outcome, Err(Error::Internal(_)))
                || !matches!(fault, None | Some(Error::OutOfMemory(_)));
            if fault.is_none() && !adopted.broken {
                return outcome;
            }
            // wgpu's idea of its resources is no longer true, and any of them may have failed to be made.
            link.queue.abandon();
            adopted.renderer.discard();
            cause.or(fault).map_or(outcome, Err)
        })
    }

    /// # Safety
    /// The GPU has finished every frame up to this one.
    pub unsafe fn finish(&mut self, finished: u64) -> Result<()> {
        self.link.finish(finished);
        self.attempt(|adopted, _| {
            adopted.poll();
            Ok(())
        })
    }

    /// # Safety
    /// The command buffer and the images are null or as their descriptions say, and the finished frame has finished.
    pub unsafe fn record(
        &mut self,
        commands: vk::CommandBuffer,
        timeline: Timeline,
        view: View,
        committed: Snapshot,
        frame: &Frame<HostImage>,
    ) -> Result<()> {
        let snapshot = if timeline.frame == self.frame { self.snapshot.clone() } else { committed };
        // SAFETY: passed on from the caller.
        unsafe { self.record_snapshot(commands, timeline, view, snapshot.clone(), frame) }?;
        self.snapshot = snapshot;
        Ok(())
    }

    /// Records this very snapshot, whichever the frame began with.
    ///
    /// # Safety
    /// As for [`Self::record`].
    pub unsafe fn record_snapshot(
        &mut self,
        commands: vk::CommandBuffer,
        timeline: Timeline,
        view: View,
        snapshot: Snapshot,
        frame: &Frame<HostImage>,
    ) -> Result<()> {
        self.check(commands, timeline)?;
        let finished = self.link.finished();
        self.attempt(|adopted, link| {
            // SAFETY: the caller vouches for the images.
            let imports = unsafe { Imports::new(&adopted.device, link, &frame.images) }?;
            // SAFETY: the caller vouches for the buffers.
            let buffers = unsafe { buffers::import_all(&adopted.device, &frame.buffers) }?;
            let frame = frame.with(imports.images()?, buffers.iter().map(|(name, buffer)| (*name, buffer)).collect());
            link.finish(timeline.finished);
            adopted.poll();
            let drew = adopted.submit(view, &snapshot, &frame, &imports)?;
            if adopted.fault.lock().is_some() || link.failures.has_hidden() {
                // `attempt` tells why.
                return Ok(());
            }
            // wgpu reports no error that it takes for a lost device, even if it does not then lose it.
            ensure!(!drew || !link.queue.is_empty(), Internal, "a fault in Mizzle, please report it: wgpu gave up");
            // SAFETY: the caller vouches for the command buffer, and the tapes hold what wgpu has just submitted.
            unsafe {
                if drew {
                    link.labelled(commands, || {
                        imports.enter(link, commands);
                        link.queue.replay(link, commands, timeline.frame);
                        imports.leave(link, commands);
                    });
                } else {
                    imports.pass_through(link, commands);
                }
            }
            Ok(())
        })
        .inspect_err(|_| self.link.reset_finished(finished))?;
        self.frame = timeline.frame;
        Ok(())
    }

    /// # Safety
    /// The images and buffers are null or as their descriptions say.
    pub unsafe fn warm_up(&mut self, view: View, snapshot: &Snapshot, frame: &Frame<HostImage>) -> Result<()> {
        self.attempt(|adopted, link| {
            // SAFETY: the caller vouches for both.
            let (imports, buffers) = unsafe {
                (
                    Imports::new(&adopted.device, link, &frame.images)?,
                    buffers::import_all(&adopted.device, &frame.buffers)?,
                )
            };
            let frame = frame.with(imports.images()?, buffers.iter().map(|(name, buffer)| (*name, buffer)).collect());
            adopted.renderer.warm_up(view, snapshot, &frame)
        })
    }

    fn check(&self, commands: vk::CommandBuffer, Timeline { frame, finished }: Timeline) -> Result<()> {
        ensure!(
            commands != vk::CommandBuffer::null(),
            InvalidArgument,
            "command_buffer is null; give one that is recording"
        );
        let finished = finished.max(self.link.finished());
        ensure!(
            finished < frame,
            InvalidArgument,
            "frame is {frame}, but finished_frame has reached {finished}; number frames from 1, and report one as \
             finished only after its fence"
        );
        ensure!(
            frame >= self.frame,
            InvalidArgument,
            "frame is {frame}, after {}; frame numbers never go down",
            self.frame
        );
        Ok(())
    }
}

impl Adopted {
    /// Has wgpu record and submit one picture, and tells whether there was anything to draw.
    fn submit(&mut self, view: View, snapshot: &Snapshot, frame: &Frame<Image>, imports: &Imports) -> Result<bool> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let drew = self.renderer.encode(&mut encoder, view, snapshot, frame)?;
        if drew {
            imports.settle(&mut encoder);
            self.queue.submit([encoder.finish()]);
        }
        Ok(drew)
    }

    /// Frees what finished frames held.
    fn poll(&self) {
        _ = self.device.poll(wgpu::PollType::Poll);
    }
}

impl Drop for VulkanRenderer {
    fn drop(&mut self) {
        // By the contract, the host's frames have all finished.
        self.link.queue.abandon();
        self.link.finish(u64::MAX);
        self.link.enter(|| drop((self.adopted.take(), std::mem::take(&mut self.retired))));
    }
}
