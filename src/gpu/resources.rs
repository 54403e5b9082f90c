//! The buffers and images that plans name.

use rustc_hash::{FxHashMap, FxHashSet};
use wgpu::{BufferUsages, TextureUsages};

use crate::plan::{Format, Need, Plan, Step};
use crate::scene::unique_id;
use crate::shaders::{Access, Binding, Resource};

/// Scratch memory is given back once this many plans in a row have needed less than half of it.
const PATIENCE: u32 = 120;
/// Large enough for any shader's view of a buffer that it does not use.
const LEAST_BUFFER: u64 = 256;

pub(super) enum Allocation {
    Buffer(wgpu::Buffer),
    Image(wgpu::TextureView),
}

struct Entry {
    allocation: Allocation,
    /// What it was made for, slack included.
    capacity: Need,
    /// The plans since one needed at least half of it.
    idle: u32,
}

#[derive(Default)]
pub(super) struct Store {
    entries: FxHashMap<Resource, Entry>,
    version: u64,
    /// The shaders for whose every binding there is something.
    complete: FxHashSet<usize>,
}

pub(super) fn texture_format(format: Format) -> wgpu::TextureFormat {
    match format {
        Format::R8Unorm => wgpu::TextureFormat::R8Unorm,
        Format::Rgba8Unorm => wgpu::TextureFormat::Rgba8Unorm,
        Format::R32Float => wgpu::TextureFormat::R32Float,
        Format::Rgba16Float => wgpu::TextureFormat::Rgba16Float,
        Format::Rgba32Float => wgpu::TextureFormat::Rgba32Float,
    }
}

impl Store {
    /// Changes whenever an allocation does.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn get(&self, resource: Resource) -> Option<&Allocation> {
        self.entries.get(&resource).map(|entry| &entry.allocation)
    }

    pub fn memory_bytes(&self) -> u64 {
        self.entries.values().map(|entry| entry.capacity.bytes()).sum()
    }

    /// Makes what a plan needs, and frees what no plan has needed for a while.
    pub fn provide<'a>(&mut self, device: &wgpu::Device, needs: impl Iterator<Item = &'a (Resource, Need)>) {
        let held = self.entries.len();
        self.entries.retain(|_, entry| {
            entry.idle += 1;
            entry.idle <= PATIENCE || matches!(entry.capacity, Need::Shared(_)) || entry.capacity.bytes() < 1 << 16
        });
        if self.entries.len() != held {
            self.complete.clear();
            self.version = unique_id();
        }
        for &(resource, need) in needs {
            match self.entries.get_mut(&resource).filter(|entry| entry.capacity.meets(need)) {
                Some(entry) if 2 * need.bytes() >= entry.capacity.bytes() => entry.idle = 0,
                Some(entry) => entry.idle = entry.idle.min(PATIENCE),
                None => self.allocate(device, resource, need, false),
            }
        }
    }

    /// Makes a stand-in for each resource that a plan binds but does not declare.
    pub fn fill_in(&mut self, device: &wgpu::Device, plan: &Plan) {
        let shaders = plan.steps().filter_map(|step| match step {
            Step::Dispatch(call, _) | Step::Draw(call, _) => Some(call.shader),
            _ => None,
        });
        let unseen: Vec<_> = shaders.filter(|shader| self.complete.insert(shader.id)).collect();
        for &Binding { resource, access, .. } in unseen.iter().flat_map(|shader| shader.bindings) {
            let need = match access {
                Access::Sampler { .. } | Access::Multisampled => continue,
                Access::Uniform | Access::Read | Access::ReadWrite => Need::Buffer(0),
                Access::Store(format) => Need::Image(format, [1, 1]),
                Access::Image { .. } | Access::Cube => Need::Image(Format::Rgba16Float, [1, 1]),
            };
            if !self.entries.contains_key(&resource) && plan.needs.iter().all(|(declared, _)| *declared != resource) {
                self.allocate(device, resource, need, access == Access::Cube);
            }
        }
    }

    fn allocate(&mut self, device: &wgpu::Device, resource: Resource, need: Need, cube: bool) {
        let limits = device.limits();
        let capacity = need.with_slack(limits.max_texture_dimension_2d, limits.max_storage_buffer_binding_size);
        let label = format!("mizzle {resource:?}");
        let image = |format, [width, height]: [u32; 2], usage| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: Some(&label),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: if cube { 6 } else { 1 } },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: texture_format(format),
                usage: usage | TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
                texture_binding_view_dimension: None,
            });
            let dimension = cube.then_some(wgpu::TextureViewDimension::Cube);
            Allocation::Image(texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() }))
        };
        let allocation = match capacity {
            // wgpu clears an attachment with a render pass, and any other image from a buffer of zeros, which is lost
            // if the host drops its first command buffer. A stand-in must read as zero.
            Need::Image(format, size) if need == Need::Image(format, [1, 1]) => {
                image(format, size, TextureUsages::STORAGE_BINDING | TextureUsages::RENDER_ATTACHMENT)
            }
            Need::Image(format, size) => image(format, size, TextureUsages::STORAGE_BINDING),
            Need::Attachment(format, size) => {
                image(format, size, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_DST)
            }
            _ => Allocation::Buffer(device.create_buffer(&wgpu::BufferDescriptor {
                label: Some(&label),
                size: capacity.bytes().max(LEAST_BUFFER),
                usage: BufferUsages::STORAGE
                    | BufferUsages::UNIFORM
                    | BufferUsages::INDIRECT
                    | BufferUsages::COPY_SRC
                    | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })),
        };
        self.entries.insert(resource, Entry { allocation, capacity, idle: 0 });
        self.version = unique_id();
    }
}
