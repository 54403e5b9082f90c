//! Ellipsoid impostors, against one rasterised quad a particle.

use mizzle::{ImpostorLook, ViewDesc};
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use crate::effect::{Effect, Role, Side};
use crate::gpu::Gpu;
use crate::measure::{self, Drawer, Measurement, Passes};
use crate::options::Options;
use crate::scene::Scene;
use crate::timer::Timer;
use crate::{Bench, Result, harness, library};

pub const EFFECT: Effect = Effect {
    name: "impostors",
    sides: &[
        Side { name: "rust", title: "Mizzle, Rust API", role: Role::Mizzle, run: rust },
        Side { name: "c", title: "Mizzle, C ABI", role: Role::Mizzle, run: c },
        Side { name: "quads", title: "One quad a particle", role: Role::Baseline, run: quads },
    ],
    scenes: Options::scenes,
    checks: |_| None,
};

fn rust(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    library::measure(bench, scene, ImpostorLook::default(), ViewDesc::default())
}

fn c(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    harness::measure(bench, scene, &["--draw", "ellipsoids"])
}

fn quads(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    measure::time(bench, scene, &mut Quads::new(&bench.gpu, scene))
}

struct Quads<'a> {
    gpu: &'a Gpu,
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
    positions: wgpu::Buffer,
    indices: wgpu::Buffer,
    count: u32,
    timer: Timer,
}

impl<'a> Quads<'a> {
    fn new(gpu: &'a Gpu, scene: &Scene) -> Self {
        let (device, count) = (&gpu.device, scene.pose(0).len() as u32);
        let module = &device.create_shader_module(wgpu::include_wgsl!("quads.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(gpu.color.format().into())],
            }),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: gpu.depth.format(),
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            primitive: Default::default(),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let filled =
            |contents, usage| device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
        let constants =
            [&scene.camera.view().to_cols_array()[..], &scene.camera.projection().to_cols_array(), &[scene.radius; 4]]
                .concat();
        let constants = filled(bytemuck::cast_slice(&constants), BufferUsages::UNIFORM);
        let corners: Vec<u32> =
            (0..count).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect();
        let indices = filled(bytemuck::cast_slice(&corners), BufferUsages::INDEX);
        let positions = gpu.buffer(12 * u64::from(count), BufferUsages::STORAGE | BufferUsages::COPY_DST);
        let entry =
            |binding, buffer| wgpu::BindGroupEntry { binding, resource: wgpu::Buffer::as_entire_binding(buffer) };
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[entry(0, &constants), entry(1, &positions)],
        });
        Self { gpu, pipeline, group, positions, indices, count, timer: Timer::new(gpu) }
    }
}

impl Drawer for Quads<'_> {
    fn record(&mut self, encoder: &mut wgpu::CommandEncoder, positions: &[[f32; 3]]) -> Result<()> {
        self.gpu.queue.write_buffer(&self.positions, 0, bytemuck::cast_slice(positions));
        self.timer.begin_pass(encoder, "quads");
        let mut pass = self.gpu.draw_over_scene(encoder);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..6 * self.count, 0, 0..1);
        drop(pass);
        self.timer.end_frame(encoder);
        Ok(())
    }

    fn statistics(&mut self) -> Result<(Passes, u64)> {
        Ok((self.timer.take(self.gpu)?, self.count.into()))
    }
}
