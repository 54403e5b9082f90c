//! Runs wgpu inside the host's command buffer.
//!
//! wgpu-hal adopts the host's device through a function table of ours (`table`). Its command buffers, fences and queue
//! are virtual (`queue`): commands are captured on tapes (`tape`, `commands`), and each record call replays what wgpu
//! submitted into the host's command buffer, between barriers from and to the host's layouts (`import`).

mod adopt;
mod buffers;
mod commands;
mod host;
mod import;
mod link;
mod queue;
mod table;
mod tape;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use ash::vk;
use parking_lot::Mutex;

pub use self::host::{HostBuffer, HostDevice, HostImage};
use self::import::Imports;
use self::link::Link;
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
}

pub(crate) struct VulkanRenderer {
    adopted: Option<Adopted>,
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
        // SAFETY: the link is to the same device, and is current.
        let adopted = link.enter(|| unsafe { adopt::adopt(host, &link) })?;
        Ok(Self { adopted: Some(adopted), link, frame: 0, snapshot: Snapshot::default() })
    }

    pub fn limits(&self) -> Limits {
        self.adopted.as_ref().map(|adopted| adopted.renderer.limits()).unwrap_or_default()
    }

    /// Calls the renderer for anything but recording.
    pub fn with<T>(&mut self, body: impl FnOnce(&mut Renderer) -> Result<T>) -> Result<T> {
        self.enter(|adopted, _| body(&mut adopted.renderer))
    }

    fn enter<T>(&mut self, body: impl FnOnce(&mut Adopted, &Link) -> T) -> T {
        let adopted = self.adopted.as_mut().expect("taken only on drop");
        self.link.enter(|| body(adopted, &self.link))
    }

    /// # Safety
    /// The GPU has finished every frame up to this one.
    pub unsafe fn finish(&mut self, finished: u64) -> Result<()> {
        self.enter(|adopted, link| {
            link.finish(finished);
            adopted.poll()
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
        self.enter(|adopted, link| {
            // SAFETY: the caller vouches for the images.
            let imports = unsafe { Imports::new(&adopted.device, link, &frame.images) }?;
            // SAFETY: the caller vouches for the buffers.
            let buffers = unsafe { buffers::import_all(&adopted.device, &frame.buffers) }?;
            let frame = frame.with(imports.images()?, buffers.iter().map(|(name, buffer)| (*name, buffer)).collect());
            link.finish(timeline.finished);
            adopted.poll()?;
            let outcome = catch_unwind(AssertUnwindSafe(|| adopted.submit(view, &snapshot, &frame, &imports)));
            if !matches!(outcome, Ok(Ok(_))) && (outcome.is_err() || adopted.fault.lock().is_some()) {
                // wgpu's idea of its resources is no longer true, and any of them may have failed to be made.
                link.queue.abandon();
                adopted.renderer.discard();
                // Memory may stay short for many frames, and compiling everything again in each would stall the game.
                if !matches!(outcome, Ok(Err(Error::OutOfMemory(_)))) {
                    adopted.renderer.forget_pipelines();
                }
                adopted.take_fault()?;
            }
            let drew = outcome.unwrap_or_else(|panic| resume_unwind(panic))?;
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
        self.enter(|adopted, link| {
            // SAFETY: the caller vouches for both.
            let (imports, buffers) = unsafe {
                (
                    Imports::new(&adopted.device, link, &frame.images)?,
                    buffers::import_all(&adopted.device, &frame.buffers)?,
                )
            };
            let frame = frame.with(imports.images()?, buffers.iter().map(|(name, buffer)| (*name, buffer)).collect());
            adopted.renderer.warm_up(view, snapshot, &frame)?;
            adopted.take_fault().inspect_err(|_| adopted.renderer.forget_pipelines())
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
        self.fault.lock().clone().map_or(Ok(drew), Err)
    }

    /// Frees what finished frames held.
    fn poll(&self) -> Result<()> {
        _ = self.device.poll(wgpu::PollType::Poll);
        self.take_fault()
    }

    /// A lost device stays lost; any other fault is reported once.
    fn take_fault(&self) -> Result<()> {
        let mut fault = self.fault.lock();
        let error = fault.clone();
        fault.take_if(|error| !matches!(error, Error::DeviceLost(_)));
        error.map_or(Ok(()), Err)
    }
}

impl Drop for VulkanRenderer {
    fn drop(&mut self) {
        // By the contract, the host's frames have all finished.
        self.link.queue.abandon();
        self.link.finish(u64::MAX);
        self.link.enter(|| drop(self.adopted.take()));
    }
}
