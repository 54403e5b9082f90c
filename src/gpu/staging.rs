//! Mapped buffers that carry uploads to the GPU. Unlike wgpu's own belt, the pool shrinks again after a peak.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::plan::with_slack;

const SMALLEST: u64 = 1 << 14;
/// A buffer takes no further upload past this size.
const LARGEST: u64 = 64 << 20;
/// A buffer is freed once this many plans in a row have not used it.
const PATIENCE: u32 = 120;

struct Chunk {
    buffer: wgpu::Buffer,
    /// Set once the GPU has read it and it is mapped again.
    mapped: Arc<AtomicBool>,
    idle: u32,
}

#[derive(Default)]
pub(super) struct Staging {
    chunks: Vec<Chunk>,
}

pub(super) fn length(parts: &[Cow<[u8]>]) -> u64 {
    parts.iter().map(|bytes| bytes.len() as u64).sum()
}

impl Staging {
    pub fn memory_bytes(&self) -> u64 {
        self.chunks.iter().map(|chunk| chunk.buffer.size()).sum()
    }

    /// Copies a plan's uploads into mapped memory, and gives the buffer and offset of each.
    pub fn stage(&mut self, device: &wgpu::Device, uploads: &[&[Cow<[u8]>]]) -> Vec<(wgpu::Buffer, u64)> {
        self.chunks.retain_mut(|chunk| {
            chunk.idle += 1;
            chunk.idle <= PATIENCE
        });
        let mut places = Vec::with_capacity(uploads.len());
        while places.len() < uploads.len() {
            let (mut size, mut count) = (0, 0);
            for length in uploads[places.len()..].iter().map(|parts| length(parts)) {
                if size > 0 && size + length > LARGEST {
                    break;
                }
                (size, count) = (size + length, count + 1);
            }
            let buffer = self.acquire(device, size);
            // Mapping fails only on a buffer that could not be made, which the device has already reported.
            let mut memory = buffer.get_mapped_range_mut(..size).ok();
            let mut offset = 0;
            for parts in &uploads[places.len()..][..count] {
                places.push((buffer.clone(), offset as u64));
                for bytes in parts.iter().filter(|bytes| !bytes.is_empty()) {
                    if let Some(memory) = &mut memory {
                        memory.slice(offset..offset + bytes.len()).copy_from_slice(bytes);
                    }
                    offset += bytes.len();
                }
            }
            drop(memory);
            buffer.unmap();
        }
        places
    }

    fn acquire(&mut self, device: &wgpu::Device, size: u64) -> wgpu::Buffer {
        let size = size.max(SMALLEST);
        let fits = |chunk: &&mut Chunk| {
            (size..2 * size).contains(&chunk.buffer.size()) && chunk.mapped.load(Ordering::Acquire)
        };
        if let Some(chunk) = self.chunks.iter_mut().find(fits) {
            chunk.mapped.store(false, Ordering::Relaxed);
            chunk.idle = 0;
            return chunk.buffer.clone();
        }
        // A scene that has grown has no more use for the sizes just below.
        self.chunks.retain(|chunk| !(size / 2..size).contains(&chunk.buffer.size()) || chunk.idle == 0);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("mizzle staging"),
            size: with_slack(size),
            usage: wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: true,
        });
        self.chunks.push(Chunk { buffer: buffer.clone(), mapped: Arc::default(), idle: 0 });
        buffer
    }

    /// Has the buffers of the last plan mapped again once the GPU has read them.
    pub fn recall(&self, encoder: &wgpu::CommandEncoder) {
        for chunk in self.chunks.iter().filter(|chunk| chunk.idle == 0) {
            let mapped = chunk.mapped.clone();
            encoder.map_buffer_on_submit(&chunk.buffer, wgpu::MapMode::Write, .., move |result| {
                mapped.store(result.is_ok(), Ordering::Release);
            });
        }
    }
}
