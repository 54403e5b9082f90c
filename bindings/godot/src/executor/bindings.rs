//! Finds the buffers and images that a plan names, and makes uniform sets of them.

use std::collections::hash_map::Entry;

use godot::classes::rendering_device::{DataFormat, SamplerFilter, TextureSamples};
use godot::classes::rendering_device::{TextureUsageBits as Usage, UniformType};
use godot::classes::{RdSamplerState, RdUniform, RenderingDevice};
use godot::prelude::*;
use mizzle::plan::{Need, Slot, Source};
use mizzle::shaders::{Access, Binding, Resource, Shader};
use mizzle::{Error, Frame, Result};
use rustc_hash::FxHashMap;

use super::image::{Image, TextureDesc, data_format};
use super::resources::{allocate, is_uniform};
use super::textures::Textures;
use crate::owned::{DeviceRid, created};

/// Samplers, and a stand-in that reads as zero for each resource that a plan binds but does not declare.
#[derive(Default)]
pub(super) struct Constants(FxHashMap<(Resource, UniformType), DeviceRid>);

/// Uniform sets, by shader and contents. Godot frees a set with any of those, and never gives out an RID twice.
#[derive(Default)]
pub(super) struct Sets {
    known: FxHashMap<(Rid, Vec<Rid>), Rid>,
    has_grown: bool,
}

/// What names mean at one step of one plan.
pub(super) struct Bindings<'a> {
    own: FxHashMap<Resource, Rid>,
    bound: FxHashMap<Resource, &'a Source>,
    frame: &'a Frame<Image>,
    constants: &'a mut Constants,
    textures: &'a mut Textures,
    sets: &'a mut Sets,
}

impl<'a> Bindings<'a> {
    pub fn new(
        own: FxHashMap<Resource, Rid>,
        frame: &'a Frame<Image>,
        constants: &'a mut Constants,
        textures: &'a mut Textures,
        sets: &'a mut Sets,
    ) -> Self {
        Self { own, bound: FxHashMap::default(), frame, constants, textures, sets }
    }

    pub fn bind(&mut self, resource: Resource, source: &'a Source) {
        self.bound.insert(resource, source);
    }

    pub fn own(&self, resource: Resource) -> Result<Rid> {
        self.own
            .get(&resource)
            .copied()
            .ok_or_else(|| Error::Internal(format!("the plan did not declare {resource:?}")))
    }

    pub fn host(&self, slot: Slot) -> Image {
        *self.frame.images.get(slot).expect("a plan names only images that it was given")
    }

    /// What each of a shader's bindings stands for.
    pub fn resolve(&mut self, device: &mut RenderingDevice, shader: &Shader) -> Result<Vec<Rid>> {
        let resolve = |binding: &Binding| {
            let name = match self.bound.get(&binding.resource).copied() {
                Some(Source::Host(slot)) => return Ok(self.host(*slot).0),
                Some(Source::Buffer(index)) => return Ok(self.frame.buffers[*index].1.0),
                Some(Source::Pixels(chain)) => return self.textures.get(chain),
                Some(Source::Own(other)) => other,
                None => &binding.resource,
            };
            self.own.get(name).map_or_else(|| self.constants.get(device, binding), |&rid| Ok(rid))
        };
        shader.bindings.iter().map(resolve).collect()
    }

    /// None for a shader without bindings.
    pub fn set(&mut self, device: &mut RenderingDevice, of: (&Shader, Rid), contents: Vec<Rid>) -> Result<Option<Rid>> {
        (!contents.is_empty()).then(|| self.sets.get(device, of, contents)).transpose()
    }
}

impl Sets {
    /// Forgets the sets that Godot has freed.
    pub fn trim(&mut self, device: &mut RenderingDevice) {
        if std::mem::take(&mut self.has_grown) {
            self.known.retain(|_, set| device.uniform_set_is_valid(*set));
        }
    }

    fn get(&mut self, device: &mut RenderingDevice, (shader, rid): (&Shader, Rid), contents: Vec<Rid>) -> Result<Rid> {
        let new = match self.known.entry((rid, contents)) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(new) => new,
        };
        let uniform = |(binding, &content): (&Binding, &Rid)| {
            let mut uniform = RdUniform::new_gd();
            uniform.set_uniform_type(uniform_type(binding));
            uniform.set_binding(binding.number.cast_signed());
            uniform.add_id(content);
            uniform
        };
        let uniforms = shader.bindings.iter().zip(&new.key().1).map(uniform).collect();
        self.has_grown = true;
        Ok(*new.insert(created(device.uniform_set_create(&uniforms, rid, 0), "a uniform set")?))
    }
}

impl Constants {
    fn get(&mut self, device: &mut RenderingDevice, binding: &Binding) -> Result<Rid> {
        Ok(match self.0.entry((binding.resource, uniform_type(binding))) {
            Entry::Occupied(known) => known.get().rid(),
            Entry::Vacant(new) => new.insert(constant(device, binding)?).rid(),
        })
    }
}

fn constant(device: &mut RenderingDevice, binding: &Binding) -> Result<DeviceRid> {
    let pixel = |format, usage| TextureDesc::new(format, [1, 1], usage);
    let sampled = pixel(DataFormat::R16G16B16A16_SFLOAT, Usage::COLOR_ATTACHMENT_BIT);
    let desc = match binding.access {
        Access::Uniform | Access::Read | Access::ReadWrite => {
            return allocate(device, binding.resource, Need::Buffer(0));
        }
        Access::Sampler { linear } => {
            let (mut state, filter) =
                (RdSamplerState::new_gd(), if linear { SamplerFilter::LINEAR } else { SamplerFilter::NEAREST });
            state.set_mag_filter(filter);
            state.set_min_filter(filter);
            state.set_mip_filter(filter);
            return DeviceRid::new(device.sampler_create(&state), "a sampler");
        }
        Access::Store(format) => pixel(data_format(format), Usage::STORAGE_BIT),
        Access::Image { .. } => sampled,
        Access::Multisampled => TextureDesc { samples: TextureSamples::SAMPLES_4, ..sampled },
        Access::Cube => TextureDesc { cube: true, ..sampled },
    };
    desc.create("stand-in", &[])
}

fn uniform_type(binding: &Binding) -> UniformType {
    match binding.access {
        Access::Uniform if is_uniform(binding.resource) => UniformType::UNIFORM_BUFFER,
        Access::Uniform | Access::Read | Access::ReadWrite => UniformType::STORAGE_BUFFER,
        Access::Store(_) => UniformType::IMAGE,
        Access::Image { .. } | Access::Multisampled | Access::Cube => UniformType::TEXTURE,
        Access::Sampler { .. } => UniformType::SAMPLER,
    }
}
