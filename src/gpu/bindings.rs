//! Finds the buffers and images that a plan names, and makes bind groups of them.

use rustc_hash::FxHashMap;
use wgpu::TextureUsages;

use super::image::HostViews;
use super::pipelines::Pipelines;
use super::resources::{Allocation, Store};
use super::textures::Textures;
use crate::plan::Source;
use crate::shaders::{Access, Binding, Resource, Shader};

/// A view's bind groups that hold only Mizzle's own resources, by shader.
#[derive(Default)]
pub(super) struct GroupCache {
    versions: [u64; 2],
    groups: FxHashMap<usize, wgpu::BindGroup>,
}

impl GroupCache {
    /// Drops the groups if they no longer hold the stores' allocations.
    pub fn refresh(&mut self, versions: [u64; 2]) {
        if std::mem::replace(&mut self.versions, versions) != versions {
            self.groups.clear();
        }
    }
}

/// What names mean at one step of one plan.
pub(super) struct Bindings<'a> {
    device: &'a wgpu::Device,
    stores: [&'a Store; 2],
    textures: &'a Textures,
    pub host: HostViews<'a>,
    lasting: &'a mut GroupCache,
    bound: Vec<(Resource, &'a Source)>,
    /// Groups with something bound. Hosts destroy their images and drivers reuse the handles, so none is kept.
    passing: FxHashMap<usize, wgpu::BindGroup>,
}

impl<'a> Bindings<'a> {
    pub fn new(
        device: &'a wgpu::Device,
        stores: [&'a Store; 2],
        textures: &'a Textures,
        host: HostViews<'a>,
        lasting: &'a mut GroupCache,
    ) -> Self {
        Self { device, stores, textures, host, lasting, bound: Vec::new(), passing: FxHashMap::default() }
    }

    pub fn bind(&mut self, resource: Resource, source: &'a Source) {
        self.bound.retain(|(known, _)| *known != resource);
        if !matches!(source, Source::Own(own) if *own == resource) {
            self.bound.push((resource, source));
        }
        self.passing.clear();
    }

    fn source(&self, resource: Resource) -> Option<&'a Source> {
        self.bound.iter().find(|(known, _)| *known == resource).map(|(_, source)| *source)
    }

    fn find(&self, resource: Resource) -> &'a Allocation {
        let allocation = self.stores.iter().find_map(|store| store.get(resource));
        allocation.unwrap_or_else(|| panic!("the plan did not declare {resource:?}"))
    }

    pub fn buffer(&self, resource: Resource) -> &'a wgpu::Buffer {
        let Allocation::Buffer(buffer) = self.find(resource) else { panic!("{resource:?} is not a buffer") };
        buffer
    }

    pub fn image(&self, resource: Resource) -> &'a wgpu::TextureView {
        let Allocation::Image(view) = self.find(resource) else { panic!("{resource:?} is not an image") };
        view
    }

    pub fn group(&mut self, shader: &Shader, pipelines: &Pipelines) -> wgpu::BindGroup {
        let lasts = shader.bindings.iter().all(|binding| self.source(binding.resource).is_none());
        if let Some(group) = if lasts { &self.lasting.groups } else { &self.passing }.get(&shader.id) {
            return group.clone();
        }
        let group = self.create_group(shader, pipelines);
        if lasts { &mut self.lasting.groups } else { &mut self.passing }.insert(shader.id, group.clone());
        group
    }

    fn create_group(&mut self, shader: &Shader, pipelines: &Pipelines) -> wgpu::BindGroup {
        let host_view = |binding: &Binding| {
            let Some(Source::Host(slot)) = self.source(binding.resource) else { return None };
            let stored = matches!(binding.access, Access::Store(_));
            Some(
                self.host
                    .view(*slot, if stored { TextureUsages::STORAGE_BINDING } else { TextureUsages::TEXTURE_BINDING }),
            )
        };
        let host_views: Vec<_> = shader.bindings.iter().map(host_view).collect();
        let entries = shader.bindings.iter().zip(&host_views).map(|(binding, host_view)| {
            let source = self.source(binding.resource);
            let own = if let Some(Source::Own(other)) = source { *other } else { binding.resource };
            let resource = match (binding.access, host_view, source) {
                (_, Some(view), _) => wgpu::BindingResource::TextureView(view),
                (_, _, Some(Source::Pixels(chain))) => wgpu::BindingResource::TextureView(self.textures.view(chain)),
                (_, _, Some(Source::Buffer(index))) => self.host.buffer(*index).as_entire_binding(),
                (Access::Sampler { linear }, ..) => {
                    wgpu::BindingResource::Sampler(&pipelines.samplers[usize::from(linear)])
                }
                (Access::Uniform | Access::Read | Access::ReadWrite, ..) => self.buffer(own).as_entire_binding(),
                _ => wgpu::BindingResource::TextureView(self.image(own)),
            };
            wgpu::BindGroupEntry { binding: binding.number, resource }
        });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(shader.name),
            layout: pipelines.group_layout(shader),
            entries: &entries.collect::<Vec<_>>(),
        })
    }
}
