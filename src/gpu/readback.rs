//! Brings counts and pass times back from the GPU, without ever waiting for them.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use wgpu::BufferUsages;

use crate::PassTime;
use crate::shaders::Counts;

/// Passes beyond these are timed as part of the last.
const MAX_TIMESTAMPS: u32 = 128;
const COUNTS_BYTES: u64 = size_of::<Counts>() as u64;
const TIMESTAMP_BYTES: u64 = 8;
/// A host that never lets its frames finish must not make requests pile up.
const MAX_PENDING: usize = 64;

#[derive(Clone, Default)]
pub(crate) struct Report {
    pub counts: Counts,
    pub passes: Vec<PassTime>,
}

impl Report {
    fn add_pass(&mut self, pass: PassTime) {
        match self.passes.iter_mut().find(|known| known.name == pass.name) {
            Some(known) => known.gpu_ms += pass.gpu_ms,
            None => self.passes.push(pass),
        }
    }
}

#[derive(Clone)]
struct Queries {
    set: wgpu::QuerySet,
    resolved: wgpu::Buffer,
}

/// Hands out a timestamp for the start of each pass, if timing is on.
pub(super) struct Timer {
    queries: Option<Queries>,
    names: Vec<&'static str>,
}

impl Timer {
    /// The timestamp to write, if a step of this name begins a pass.
    pub fn mark(&mut self, name: &'static str) -> Option<(&wgpu::QuerySet, u32)> {
        let index = self.names.len() as u32;
        let queries =
            self.queries.as_ref().filter(|_| self.names.last() != Some(&name) && index + 1 < MAX_TIMESTAMPS)?;
        self.names.push(name);
        Some((&queries.set, index))
    }
}

struct Request {
    /// None for a plan that did nothing.
    buffer: Option<wgpu::Buffer>,
    /// Whether mapping succeeded, once it is over.
    mapped: Arc<OnceLock<bool>>,
    names: Vec<&'static str>,
    ms_per_tick: f64,
    stages: u8,
}

impl Request {
    fn report(&self) -> Report {
        let mut report = Report::default();
        let Some(bytes) = self.buffer.as_ref().and_then(|buffer| buffer.get_mapped_range(..).ok()) else {
            return report;
        };
        let (counts, stamps) = bytes.split_at(COUNTS_BYTES as usize);
        report.counts = bytemuck::pod_read_unaligned(counts);
        let stamp = |index: usize| u64::from_ne_bytes(stamps.as_chunks().0[index]);
        for (index, &name) in self.names.iter().enumerate() {
            let ticks = stamp(index + 1).saturating_sub(stamp(index));
            report.add_pass(PassTime { name, gpu_ms: (ticks as f64 * self.ms_per_tick) as f32 });
        }
        report
    }
}

#[derive(Default)]
pub(super) struct Readback {
    queries: Option<Queries>,
    pending: VecDeque<Request>,
    spare: Vec<wgpu::Buffer>,
    /// The newest report for each set of stages.
    reports: Vec<(u8, Report)>,
}

fn replace(reports: &mut Vec<(u8, Report)>, request: &Request) {
    reports.retain(|(stages, _)| stages & request.stages == 0 && *stages != 0);
    reports.push((request.stages, request.report()));
}

impl Readback {
    pub fn timer(&mut self, device: &wgpu::Device, timing: bool) -> Timer {
        let create = || Queries {
            set: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: MAX_TIMESTAMPS,
            }),
            resolved: buffer(device, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
        };
        Timer { queries: timing.then(|| self.queries.get_or_insert_with(create).clone()), names: Vec::new() }
    }

    /// Ends the timing, and asks for it and the counts.
    pub fn read(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        counts: Option<&wgpu::Buffer>,
        timer: Timer,
        stages: u8,
    ) {
        self.collect();
        let ms_per_tick = f64::from(device.queue().get_timestamp_period()) * 1e-6;
        let mut request = Request { buffer: None, mapped: Arc::default(), names: timer.names, ms_per_tick, stages };
        if let Some(counts) = counts {
            let target =
                self.spare.pop().unwrap_or_else(|| buffer(device, BufferUsages::MAP_READ | BufferUsages::COPY_DST));
            if let Some(Queries { set, resolved }) = &timer.queries {
                let last = request.names.len() as u32;
                encoder.write_timestamp(set, last);
                encoder.resolve_query_set(set, 0..last + 1, resolved, 0);
                encoder.copy_buffer_to_buffer(
                    resolved,
                    0,
                    &target,
                    COUNTS_BYTES,
                    u64::from(last + 1) * TIMESTAMP_BYTES,
                );
            }
            encoder.copy_buffer_to_buffer(counts, 0, &target, 0, COUNTS_BYTES);
            let mapped = request.mapped.clone();
            encoder
                .map_buffer_on_submit(&target, wgpu::MapMode::Read, .., move |result| _ = mapped.set(result.is_ok()));
            request.buffer = Some(target);
        } else {
            _ = request.mapped.set(false);
        }
        if self.pending.len() == MAX_PENDING {
            self.pending.pop_front();
        }
        self.pending.push_back(request);
    }

    fn collect(&mut self) {
        while let Some(request) = self.pending.pop_front_if(|request| request.mapped.get().is_some()) {
            replace(&mut self.reports, &request);
            if let Some(buffer) = request.buffer.filter(|_| request.mapped.get() == Some(&true)) {
                buffer.unmap();
                self.spare.push(buffer);
            }
        }
    }

    pub fn report(&self) -> Report {
        let mut reports = self.reports.clone();
        for request in self.pending.iter().take_while(|request| request.mapped.get().is_some()) {
            replace(&mut reports, request);
        }
        reports.sort_by_key(|(stages, _)| *stages);
        let mut sum = Report::default();
        for (_, report) in reports {
            sum.counts.drawn += report.counts.drawn;
            sum.counts.skipped += report.counts.skipped;
            sum.counts.thinned += report.counts.thinned;
            report.passes.into_iter().for_each(|pass| sum.add_pass(pass));
        }
        sum
    }
}

fn buffer(device: &wgpu::Device, usage: BufferUsages) -> wgpu::Buffer {
    let size = COUNTS_BYTES + u64::from(MAX_TIMESTAMPS) * TIMESTAMP_BYTES;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("mizzle statistics"),
        size,
        usage,
        mapped_at_creation: false,
    })
}
