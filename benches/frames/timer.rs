//! GPU times of a baseline's passes, taken as Mizzle takes its own: with a timestamp between each pass and the next.

use wgpu::BufferUsages;

use crate::Result;
use crate::gpu::Gpu;
use crate::measure::Passes;

const MAX_TIMESTAMPS: u32 = 32;
const BYTES: u64 = 8 * MAX_TIMESTAMPS as u64;

pub struct Timer {
    /// None on a device without timestamps.
    queries: Option<wgpu::QuerySet>,
    resolved: wgpu::Buffer,
    names: Vec<&'static str>,
}

impl Timer {
    pub fn new(gpu: &Gpu) -> Self {
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: MAX_TIMESTAMPS };
        Self {
            queries: gpu.has_timestamps().then(|| gpu.device.create_query_set(&descriptor)),
            resolved: gpu.buffer(BYTES, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            names: Vec::new(),
        }
    }

    pub fn begin_pass(&mut self, encoder: &mut wgpu::CommandEncoder, name: &'static str) {
        if let Some(queries) = &self.queries {
            encoder.write_timestamp(queries, self.names.len() as u32);
            self.names.push(name);
        }
    }

    pub fn end_frame(&self, encoder: &mut wgpu::CommandEncoder) {
        if let Some(queries) = &self.queries {
            let last = self.names.len() as u32;
            encoder.write_timestamp(queries, last);
            encoder.resolve_query_set(queries, 0..last + 1, &self.resolved, 0);
        }
    }

    /// Reads the finished frame's times, and makes ready for the next.
    pub fn take(&mut self, gpu: &Gpu) -> Result<Passes> {
        let bytes = gpu.read(BYTES, |encoder, to| encoder.copy_buffer_to_buffer(&self.resolved, 0, to, 0, BYTES))?;
        let ticks: Vec<u64> = bytes.chunks(8).map(bytemuck::pod_read_unaligned).collect();
        let ms_per_tick = f64::from(gpu.queue.get_timestamp_period()) * 1e-6;
        let times = ticks.windows(2).map(|pair| pair[1].saturating_sub(pair[0]) as f64 * ms_per_tick);
        Ok(self.names.drain(..).map(String::from).zip(times).collect())
    }
}
