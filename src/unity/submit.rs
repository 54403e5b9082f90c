//! Command buffers of our own, for when Unity has no primary one to give. The render event records one, and Unity
//! calls back when it may be submitted, perhaps later and on another thread.

use std::collections::BTreeMap;

use ash::vk;
use parking_lot::Mutex;

use super::interface::vulkan_error;
use crate::error::Result;
use crate::scene::unique_id;
use crate::vulkan::Timeline;

type Submit = Box<dyn Fn() -> Result<()> + Send>;

/// The submits that wait for Unity's callback. The lock is never held while Unity is called.
static WAITING: Mutex<BTreeMap<u64, Submit>> = Mutex::new(BTreeMap::new());

/// Submits a command buffer, unless it was submitted before or has been given up.
///
/// # Safety
/// Unity has lent its queue.
pub(super) unsafe fn submit(number: u64) -> Result<()> {
    let mut waiting = WAITING.lock();
    waiting.get(&number).map_or(Ok(()), |submit| submit())?;
    waiting.remove(&number);
    Ok(())
}

#[derive(Clone, Copy)]
struct Batch {
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    fence: vk::Fence,
}

struct InFlight {
    batch: Batch,
    number: u64,
    frame: u64,
}

pub(super) struct Submitter {
    device: ash::Device,
    queue: vk::Queue,
    family: u32,
    spare: Vec<Batch>,
    in_flight: Vec<InFlight>,
}

impl Submitter {
    /// # Safety
    /// The queue is of the device and the family, and the submitter is dropped when the device is idle.
    pub unsafe fn new(device: ash::Device, queue: vk::Queue, family: u32) -> Self {
        Self { device, queue, family, spare: Vec::new(), in_flight: Vec::new() }
    }

    /// Has `body` record a command buffer, and gives the number by which to [`submit`] it.
    pub fn record(&mut self, frame: u64, body: impl FnOnce(vk::CommandBuffer) -> Result<()>) -> Result<u64> {
        if self.spare.is_empty() {
            let batch = self.create().map_err(vulkan_error)?;
            self.spare.push(batch);
        }
        // It stays among the spares until it is recorded, so that no failure loses it.
        let batch @ Batch { pool, commands, fence } = self.spare[self.spare.len() - 1];
        let (device, queue) = (self.device.clone(), self.queue);
        let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the GPU is not using a spare batch.
        unsafe {
            device.reset_fences(&[fence]).map_err(vulkan_error)?;
            device.reset_command_pool(pool, vk::CommandPoolResetFlags::empty()).map_err(vulkan_error)?;
            device.begin_command_buffer(commands, &once).map_err(vulkan_error)?;
        }
        body(commands)?;
        // SAFETY: the command buffer is recording.
        let ended = unsafe { device.end_command_buffer(commands) };
        // One that failed to end waits like any whose submit fails, until `retire` gives it up.
        let submit = move || {
            // SAFETY: only `submit` calls this, with the queue, and the batch lives for as long as it waits.
            ended.and_then(|()| unsafe {
                device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], fence)
            })
        };
        let number = unique_id();
        WAITING.lock().insert(number, Box::new(move || submit().map_err(vulkan_error)));
        self.spare.pop();
        self.in_flight.push(InFlight { batch, number, frame });
        Ok(number)
    }

    fn create(&self) -> ash::prelude::VkResult<Batch> {
        let device = &self.device;
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(self.family);
        // SAFETY: the device is live, and the pool is destroyed only if it is not given out.
        unsafe {
            let pool = device.create_command_pool(&pool, None)?;
            let one = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let batch = device.allocate_command_buffers(&one).and_then(|commands| {
                Ok(Batch { pool, commands: commands[0], fence: device.create_fence(&Default::default(), None)? })
            });
            batch.inspect_err(|_| device.destroy_command_pool(pool, None))
        }
    }

    /// Takes back the command buffers of finished frames. Unity's fences may not cover our submits, so this lowers
    /// `timeline.finished` to what ours confirm. Tells whether one was never submitted.
    pub fn retire(&mut self, timeline: &mut Timeline) -> bool {
        let (safe, mut lost) = (timeline.finished, false);
        self.in_flight.retain(|&InFlight { batch, number, frame }| {
            if frame > safe {
                return true;
            }
            let given_up = WAITING.lock().remove(&number).is_some();
            // SAFETY: the fence is live, and no other thread has it any more.
            let is_free = given_up || unsafe { self.device.get_fence_status(batch.fence) } != Ok(false);
            lost |= given_up;
            if is_free {
                self.spare.push(batch);
            } else {
                timeline.finished = timeline.finished.min(frame - 1);
            }
            !is_free
        });
        lost
    }
}

impl Drop for Submitter {
    fn drop(&mut self) {
        WAITING.lock().clear();
        for batch in self.in_flight.iter().map(|sent| &sent.batch).chain(&self.spare) {
            // SAFETY: the device is idle, and nothing can be submitted any more.
            unsafe {
                self.device.destroy_command_pool(batch.pool, None);
                self.device.destroy_fence(batch.fence, None);
            }
        }
    }
}
