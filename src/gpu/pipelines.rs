//! Pipelines, built when they are first used.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use wgpu::{BindingType, BlendComponent, BlendFactor, BufferBindingType, CompareFunction, ShaderStages};

use super::resources::texture_format;
use crate::plan::{Blending, Call, DepthTest, Function};
use crate::shaders::{Access, Binding, Shader, Switches};

/// What a draw's pipeline must know about its targets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Attachments {
    pub color: Option<(wgpu::TextureFormat, Blending)>,
    pub depth: Option<(wgpu::TextureFormat, DepthTest)>,
    pub samples: u32,
}

struct Program {
    /// The host's function in it, if it has one.
    function: Option<Weak<Function>>,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    compute: FxHashMap<Switches, wgpu::ComputePipeline>,
    render: FxHashMap<(Switches, Attachments), wgpu::RenderPipeline>,
}

pub(super) struct Pipelines {
    device: wgpu::Device,
    /// By shader.
    group_layouts: FxHashMap<usize, wgpu::BindGroupLayout>,
    /// By shader and host's function.
    programs: FxHashMap<(usize, Option<u64>), Program>,
    /// Nearest, then linear.
    pub samplers: [wgpu::Sampler; 2],
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let linear = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        Self {
            device: device.clone(),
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

    fn program(&mut self, call: &Call) -> (&wgpu::Device, &mut Program) {
        let (device, shader) = (&self.device, call.shader);
        let program =
            self.programs.entry((shader.id, call.function.as_ref().map(|function| function.id))).or_insert_with(|| {
                Program::new(
                    device,
                    call,
                    self.group_layouts.entry(shader.id).or_insert_with(|| group_layout(device, shader)),
                )
            });
        (device, program)
    }

    pub fn compute(&mut self, call: &Call) -> &wgpu::ComputePipeline {
        let (shader, (device, program)) = (call.shader, self.program(call));
        program.compute.entry(call.switches).or_insert_with(|| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(shader.name),
                layout: Some(&program.layout),
                module: &program.module,
                entry_point: Some(shader.entry),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &constants(call),
                    ..Default::default()
                },
                cache: None,
            })
        })
    }

    pub fn render(&mut self, call: &Call, attachments: Attachments) -> &wgpu::RenderPipeline {
        let (shader, (device, program)) = (call.shader, self.program(call));
        program.render.entry((call.switches, attachments)).or_insert_with(|| {
            let options = wgpu::PipelineCompilationOptions { constants: &constants(call), ..Default::default() };
            let color = attachments.color.map(|(format, blending)| {
                Some(wgpu::ColorTargetState {
                    format,
                    blend: blend_state(blending),
                    write_mask: wgpu::ColorWrites::ALL,
                })
            });
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(shader.name),
                layout: Some(&program.layout),
                vertex: wgpu::VertexState {
                    module: &program.module,
                    entry_point: Some("vertex"),
                    compilation_options: options.clone(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &program.module,
                    entry_point: Some(shader.entry),
                    compilation_options: options,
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
                cache: None,
            })
        })
    }
}

impl Program {
    fn new(device: &wgpu::Device, call: &Call, group_layout: &wgpu::BindGroupLayout) -> Self {
        let (shader, label) = (call.shader, Some(call.shader.name));
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(group_layout)],
            immediate_size: if shader.takes_argument { 4 } else { 0 },
        });
        let text = call.function.as_ref().map_or(shader.source.into(), |function| function.link(shader).into());
        let module =
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(text) });
        let function = call.function.as_ref().map(Arc::downgrade);
        Self { function, module, layout, compute: FxHashMap::default(), render: FxHashMap::default() }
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

fn constants(call: &Call) -> Vec<(&'static str, f64)> {
    call.shader.switches.iter().map(|&(name, switch)| (name, call.switches.has(switch).into())).collect()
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
