//! The usual soft particles: sorted on the CPU, and drawn from back to front as one batch of indexed quads.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3};
use half::f16;
use wgpu::util::{DeviceExt, StagingBelt};
use wgpu::{BufferUsages, CommandEncoder};

use crate::gpu::{self, Gpu};
use crate::measure::{self, Drawer, Measurement, Passes};
use crate::scene::Scene;
use crate::timer::Timer;
use crate::{Bench, Result};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Vertex {
    centre: [f32; 3],
    color: [f16; 4],
}

struct Quads<'a> {
    gpu: &'a Gpu,
    /// To view space, with the distance as z.
    view: Mat4,
    colors: Vec<[f16; 4]>,
    /// Each sprite's distance above its index.
    order: Vec<u64>,
    belt: StagingBelt,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    target: wgpu::TextureView,
    timer: Timer,
}

pub fn measure(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    measure::time(bench, scene, &mut Quads::new(&bench.gpu, scene))
}

fn pipeline(gpu: &Gpu) -> wgpu::RenderPipeline {
    let module = gpu.device.create_shader_module(wgpu::include_wgsl!("quads.wgsl"));
    let layout = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float16x4],
    };
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(layout)],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { blend, ..gpu.color.format().into() })],
        }),
        depth_stencil: None,
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

impl<'a> Quads<'a> {
    fn new(gpu: &'a Gpu, scene: &Scene) -> Self {
        let filled = |contents: &[u8], usage| {
            gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let projection = scene.camera.projection();
        let constants = [projection.x_axis.x, projection.y_axis.y, scene.camera.near(), scene.radius];
        let uniform = filled(bytemuck::bytes_of(&constants), BufferUsages::UNIFORM);
        let indices: Vec<_> = (0..scene.count() as u32).map(|quad| [0, 1, 2, 2, 1, 3].map(|i| 4 * quad + i)).collect();
        let (pipeline, depth) = (pipeline(gpu), gpu::view(&gpu.depth));
        let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: uniform.as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&depth) },
            ],
        });
        let bytes = (scene.count() * size_of::<[Vertex; 4]>()) as u64;
        Self {
            gpu,
            view: Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0)) * scene.camera.view(),
            colors: scene.colors.iter().map(|color| color.map(f16::from_f32)).collect(),
            order: Vec::new(),
            belt: StagingBelt::new(gpu.device.clone(), bytes),
            vertices: gpu.buffer(bytes, BufferUsages::VERTEX | BufferUsages::COPY_DST),
            indices: filled(bytemuck::cast_slice(&indices), BufferUsages::INDEX),
            pipeline,
            bindings,
            target: gpu::view(&gpu.color),
            timer: Timer::new(gpu),
        }
    }

    fn upload(&mut self, encoder: &mut CommandEncoder, positions: &[[f32; 3]]) -> Result<()> {
        let centre = |index: usize| self.view.transform_point3(positions[index].into());
        self.order.clear();
        self.order.extend((0..positions.len()).map(|index| u64::from(!centre(index).z.to_bits()) << 32 | index as u64));
        self.order.sort_unstable();
        let quad = |&key: &u64| {
            let index = key as u32 as usize;
            [Vertex { centre: centre(index).into(), color: self.colors[index] }; 4]
        };
        let quads: Vec<_> = self.order.iter().map(quad).collect();
        let size = self.vertices.size().try_into()?;
        self.belt.write_buffer(encoder, &self.vertices, 0, size).copy_from_slice(bytemuck::cast_slice(&quads));
        self.belt.finish_and_recall_on_submit(encoder);
        Ok(())
    }
}

impl Drawer for Quads<'_> {
    fn record(&mut self, encoder: &mut CommandEncoder, positions: &[[f32; 3]]) -> Result<()> {
        self.timer.begin_pass(encoder, "upload");
        self.upload(encoder, positions)?;
        self.timer.begin_pass(encoder, "draw");
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..6 * positions.len() as u32, 0, 0..1);
        drop(pass);
        self.timer.end_frame(encoder);
        Ok(())
    }

    fn statistics(&mut self) -> Result<(Passes, u64)> {
        Ok((self.timer.take(self.gpu)?, self.order.len() as u64))
    }
}
