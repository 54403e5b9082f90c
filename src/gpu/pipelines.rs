//! Pipelines, built when they are first used or in a warm-up.

use std::sync::{Arc, Weak};

use rustc_hash::{FxHashMap, FxHashSet};
use wgpu::{BindingType, BlendComponent, BlendFactor, BufferBindingType, CompareFunction, ShaderStages};

use super::resources::texture_format;
use super::{Image, general};
use crate::Images;
use crate::plan::{Blending, Call, DepthTest, Draw, Function, Need, Plan, Slot, Target};
use crate::shaders::{Access, Binding, Shader, Switches};

/// What a draw's pipeline must know about its targets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Attachments {
    pub color: Option<(wgpu::TextureFormat, Blending)>,
    pub depth: Option<(wgpu::TextureFormat, DepthTest)>,
    pub samples: u32,
}

impl Attachments {
    pub fn of(draw: &Draw, plan: &Plan, images: &Images<Image>) -> Self {
        let host = |slot| images.get(slot).map(|image| (image.texture.format(), image.texture.sample_count()));
        let color = draw.target.and_then(|target| match target {
            Target::Host(slot) => host(slot),
            Target::Own(resource) => plan.needs.iter().find_map(|need| match *need {
                (name, Need::Attachment(format, _)) if name == resource => Some((texture_format(format), 1)),
                _ => None,
            }),
        });
        let depth = draw.depth.and(host(Slot::DepthTarget));
        Self {
            color: color.map(|(format, _)| (format, draw.blending)),
            depth: depth.map(|(format, _)| format).zip(draw.depth),
            samples: color.or(depth).map_or(1, |(_, samples)| samples),
        }
    }
}

#[derive(Clone)]
pub(super) enum Pipeline {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

/// The switches of a pipeline, or none for the general one, and its attachments if it draws.
type Variant = (Option<Switches>, Option<Attachments>);

/// A shader with or without a host's function.
struct Program {
    shader: &'static Shader,
    function: Option<Weak<Function>>,
    /// Specialised, then general.
    modules: [Option<(wgpu::ShaderModule, wgpu::PipelineLayout)>; 2],
    pipelines: FxHashMap<Variant, Pipeline>,
    /// Those that a general pipeline has stood in for.
    missed: FxHashSet<Variant>,
}

pub(super) struct Pipelines {
    device: wgpu::Device,
    pub cache: Option<wgpu::PipelineCache>,
    /// By shader.
    group_layouts: FxHashMap<usize, wgpu::BindGroupLayout>,
    /// By shader and host's function.
    programs: FxHashMap<(usize, Option<u64>), Program>,
    /// Nearest, then linear.
    pub samplers: [wgpu::Sampler; 2],
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, cache: Option<wgpu::PipelineCache>) -> Self {
        let linear = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        Self {
            device: device.clone(),
            cache,
            group_layouts: FxHashMap::default(),
            programs: FxHashMap::default(),
            samplers: [device.create_sampler(&Default::default()), linear],
        }
    }

    /// The layout of a shader that has a pipeline.
    pub fn group_layout(&self, shader: &Shader) -> &wgpu::BindGroupLayout {
        &self.group_layouts[&shader.id]
    }

    /// Frees the pipelines of functions that no scene holds any more.
    pub fn trim(&mut self) {
        self.programs.retain(|_, program| program.function.as_ref().is_none_or(|function| function.strong_count() > 0));
    }

    /// A call's own pipeline if that has been built, else the general one if that has, else a new one. Also gives the
    /// immediate data that it takes, and how many words of it.
    pub fn get(&mut self, call: &Call, attachments: Option<Attachments>) -> (Pipeline, [u32; 4], usize) {
        let (own, program) = ((Some(call.switches), attachments), self.program(call));
        let words = call.shader.takes_argument.into();
        if let Some(pipeline) = program.pipelines.get(&own) {
            return (pipeline.clone(), general::immediates(call), words);
        }
        if let Some(pipeline) = program.pipelines.get(&(None, attachments)) {
            program.missed.insert(own);
            return (pipeline.clone(), general::immediates(call), 4);
        }
        (self.build(call, own), general::immediates(call), words)
    }

    /// Builds the pipeline that serves a call whatever its switches, and with `own` its own too.
    pub fn prepare(&mut self, call: &Call, attachments: Option<Attachments>, own: bool) {
        let switched = !call.shader.switches.is_empty();
        if switched {
            self.build(call, (None, attachments));
        }
        if own || !switched {
            self.build(call, (Some(call.switches), attachments));
        }
    }

    /// How many pipelines a general one has stood in for.
    pub fn missed(&self) -> usize {
        self.programs.values().map(|program| program.missed.len()).sum()
    }

    pub fn build_missed(&mut self) {
        self.trim();
        let mut missed = Vec::new();
        for program in self.programs.values_mut() {
            let call = Call::new(program.shader, Switches::default(), 0);
            let call = Call { function: program.function.as_ref().and_then(Weak::upgrade), ..call };
            if call.function.is_some() == program.function.is_some() {
                missed.extend(program.missed.drain().map(|variant| (call.clone(), variant)));
            }
        }
        missed.into_iter().for_each(|(call, variant)| drop(self.build(&call, variant)));
    }

    fn program(&mut self, call: &Call) -> &mut Program {
        self.programs.entry(key(call)).or_insert_with(|| Program {
            shader: call.shader,
            function: call.function.as_ref().map(Arc::downgrade),
            modules: [None, None],
            pipelines: FxHashMap::default(),
            missed: FxHashSet::default(),
        })
    }

    fn build(&mut self, call: &Call, variant @ (switches, attachments): Variant) -> Pipeline {
        if let Some(pipeline) = self.program(call).pipelines.get(&variant) {
            return pipeline.clone();
        }
        let (device, cache, shader) = (self.device.clone(), self.cache.clone(), call.shader);
        let group = self.group_layouts.entry(shader.id).or_insert_with(|| group_layout(&device, shader)).clone();
        let program = self.program(call);
        let (module, layout) = program.modules[usize::from(switches.is_none())]
            .get_or_insert_with(|| module(&device, call, &group, switches.is_none()));
        let value = |&(name, switch): &(&'static str, Switches)| Some((name, switches?.has(switch).into()));
        let constants: Vec<_> = shader.switches.iter().filter_map(value).collect();
        let stage = Stage { shader, module, layout, constants: &constants, cache: cache.as_ref() };
        let pipeline = attachments.map_or_else(|| stage.compute(&device), |targets| stage.render(&device, targets));
        program.pipelines.insert(variant, pipeline.clone());
        pipeline
    }
}

fn key(call: &Call) -> (usize, Option<u64>) {
    (call.shader.id, call.function.as_ref().map(|function| function.id))
}

fn module(
    device: &wgpu::Device,
    call: &Call,
    group: &wgpu::BindGroupLayout,
    general: bool,
) -> (wgpu::ShaderModule, wgpu::PipelineLayout) {
    let (shader, label) = (call.shader, Some(call.shader.name));
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label,
        bind_group_layouts: &[Some(group)],
        immediate_size: if general { general::IMMEDIATE_BYTES } else { 4 * u32::from(shader.takes_argument) },
    });
    let text = if general { general::source(shader) } else { shader.source.into() };
    let text = call.function.as_ref().map(|function| function.before(&text)).unwrap_or(text);
    let source = wgpu::ShaderSource::Wgsl(text.into());
    (device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }), layout)
}

/// What both kinds of pipeline are made from.
struct Stage<'a> {
    shader: &'a Shader,
    module: &'a wgpu::ShaderModule,
    layout: &'a wgpu::PipelineLayout,
    constants: &'a [(&'a str, f64)],
    cache: Option<&'a wgpu::PipelineCache>,
}

impl Stage<'_> {
    fn options(&self) -> wgpu::PipelineCompilationOptions<'_> {
        wgpu::PipelineCompilationOptions { constants: self.constants, ..Default::default() }
    }

    fn compute(&self, device: &wgpu::Device) -> Pipeline {
        Pipeline::Compute(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(self.shader.name),
            layout: Some(self.layout),
            module: self.module,
            entry_point: Some(self.shader.entry),
            compilation_options: self.options(),
            cache: self.cache,
        }))
    }

    fn render(&self, device: &wgpu::Device, attachments: Attachments) -> Pipeline {
        let color = attachments.color.map(|(format, blending)| {
            Some(wgpu::ColorTargetState { format, blend: blend_state(blending), write_mask: wgpu::ColorWrites::ALL })
        });
        Pipeline::Render(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.shader.name),
            layout: Some(self.layout),
            vertex: wgpu::VertexState {
                module: self.module,
                entry_point: Some("vertex"),
                compilation_options: self.options(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: self.module,
                entry_point: Some(self.shader.entry),
                compilation_options: self.options(),
                targets: color.as_slice(),
            }),
            depth_stencil: attachments.depth.map(|(format, test)| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(test.write),
                depth_compare: Some(if test.reversed {
                    CompareFunction::GreaterEqual
                } else {
                    CompareFunction::LessEqual
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            primitive: Default::default(),
            multisample: wgpu::MultisampleState { count: attachments.samples, ..Default::default() },
            multiview_mask: None,
            cache: self.cache,
        }))
    }
}

fn group_layout(device: &wgpu::Device, shader: &Shader) -> wgpu::BindGroupLayout {
    let visibility = if shader.draws { ShaderStages::VERTEX_FRAGMENT } else { ShaderStages::COMPUTE };
    let entry = |binding: &Binding| wgpu::BindGroupLayoutEntry {
        binding: binding.number,
        visibility,
        ty: binding_type(binding),
        count: None,
    };
    let entries: Vec<_> = shader.bindings.iter().map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(shader.name), entries: &entries })
}

fn binding_type(binding: &Binding) -> BindingType {
    let min_binding_size = wgpu::BufferSize::new(binding.least_size);
    let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size };
    let image = |filterable, view_dimension| BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable },
        view_dimension,
        multisampled: binding.access == Access::Multisampled,
    };
    match binding.access {
        Access::Uniform => buffer(BufferBindingType::Uniform),
        Access::Read => buffer(BufferBindingType::Storage { read_only: true }),
        Access::ReadWrite => buffer(BufferBindingType::Storage { read_only: false }),
        Access::Store(format) => BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: texture_format(format),
            view_dimension: wgpu::TextureViewDimension::D2,
        },
        Access::Image { filtered } => image(filtered, wgpu::TextureViewDimension::D2),
        Access::Multisampled => image(false, wgpu::TextureViewDimension::D2),
        Access::Cube => image(true, wgpu::TextureViewDimension::Cube),
        Access::Sampler { linear: true } => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        Access::Sampler { linear: false } => BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering),
    }
}

fn blend_state(blending: Blending) -> Option<wgpu::BlendState> {
    let color = match blending {
        Blending::Replace => return None,
        Blending::Add => {
            let sum = BlendComponent { dst_factor: BlendFactor::One, ..BlendComponent::REPLACE };
            return Some(wgpu::BlendState { color: sum, alpha: sum });
        }
        Blending::Over => BlendComponent::OVER,
        Blending::Multiply => BlendComponent { src_factor: BlendFactor::Dst, ..BlendComponent::REPLACE },
    };
    Some(wgpu::BlendState { color, alpha: BlendComponent::OVER })
}
