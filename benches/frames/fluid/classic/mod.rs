//! The classic screen-space pipeline, in compute: every particle splatted for depth and, at half size, for thickness;
//! one 2D bilateral filter; one composite. Each step has its shader beside this file.

use std::num::NonZero;

use bytemuck::{Pod, Zeroable};
use wgpu::util::{DeviceExt, StagingBelt};
use wgpu::{BindingResource, BufferUsages, CommandEncoder, TextureUsages};

use crate::gpu::{self, Gpu};
use crate::measure::{self, Drawer, Measurement, Passes};
use crate::scene::Scene;
use crate::timer::Timer;
use crate::{Bench, Result};

pub const DEPTH_PASS: &str = "splat depth";

/// As in `common.wgsl`.
const APRON: u32 = 8;
const GROUP_SIZE: u32 = 64;
/// The pixels of one workgroup of the filter and of the composite.
const TILE: [u32; 2] = [32, 8];
/// Splats fold their workgroups into rows of this many.
const GROUPS_IN_ROW: u32 = 1024;
/// Threads that keep a large GPU busy. Scenes with fewer particles share each among several.
const BUSY_THREADS: u32 = 1 << 18;

/// As in `common.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Constants {
    view: [f32; 16],
    size: [u32; 2],
    stride: u32,
    count: u32,
    focal: f32,
    near: f32,
    radius: f32,
    drawn_radius: f32,
}

struct Step {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    groups: [u32; 2],
}

struct Classic<'a> {
    gpu: &'a Gpu,
    count: u32,
    belt: StagingBelt,
    positions: wgpu::Buffer,
    cleared: [wgpu::Buffer; 2],
    background: wgpu::Texture,
    steps: [(&'static str, Step); 4],
    timer: Timer,
}

pub fn measure(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    measure::time(bench, scene, &mut Classic::new(&bench.gpu, scene, bench.options.size))
}

impl Constants {
    fn new(scene: &Scene, size: [u32; 2]) -> Self {
        Self {
            view: scene.camera.view().to_cols_array(),
            size,
            stride: size[0].next_multiple_of(4) + 2 * APRON,
            count: scene.count() as u32,
            focal: scene.camera.projection().y_axis.y * size[1] as f32 / 2.0,
            near: scene.camera.near(),
            radius: scene.radius,
            drawn_radius: super::drawn_radius(scene),
        }
    }
}

/// How many threads share the rows of a particle that is typically this many pixels high.
fn threads_per_particle(gpu: &Gpu, count: u32, height: f32) -> u32 {
    let busy = if gpu.info.device_type == wgpu::DeviceType::Cpu { 1 } else { BUSY_THREADS };
    (busy / count).min(height as u32).max(height as u32 / 32).clamp(1, GROUP_SIZE).next_power_of_two()
}

impl<'a> Classic<'a> {
    fn new(gpu: &'a Gpu, scene: &Scene, size: [u32; 2]) -> Self {
        let constants = Constants::new(scene, size);
        let uniform = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::bytes_of(&constants),
            usage: BufferUsages::UNIFORM,
        });
        let words = |count: u32| gpu.buffer(4 * u64::from(count), BufferUsages::STORAGE | BufferUsages::COPY_DST);
        let pixels = constants.stride * (size[1] + 2 * APRON);
        let [positions, keys, smoothed, thickness] = [3 * constants.count, pixels, pixels, pixels / 4].map(words);
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let background = gpu::texture(&gpu.device, size, gpu.color.format(), usage);
        let views = [&background, &gpu.depth, &gpu.color].map(gpu::view);

        let height = 2.0 * constants.drawn_radius * constants.focal / scene.camera.eye.distance(scene.camera.target);
        let splat = |entry, target: &wgpu::Buffer, height| {
            let threads = threads_per_particle(gpu, constants.count, height);
            let groups = (constants.count * threads).div_ceil(GROUP_SIZE);
            let groups = [groups.min(GROUPS_IN_ROW), groups.div_ceil(GROUPS_IN_ROW)];
            let source = format!("const THREADS = {threads}u;\n{}", include_str!("splat.wgsl"));
            Step::new(gpu, &source, entry, &[&uniform, &positions, target], &[], groups)
        };
        let tiles = [size[0].div_ceil(TILE[0]), size[1].div_ceil(TILE[1])];
        let screen = |source, buffers, views| Step::new(gpu, source, "main", buffers, views, tiles);
        let steps = [
            (DEPTH_PASS, splat("depth", &keys, height)),
            ("splat thickness", splat("thickness", &thickness, height / 2.0)),
            ("bilateral", screen(include_str!("bilateral.wgsl"), &[&uniform, &keys, &smoothed], &[])),
            ("composite", screen(include_str!("composite.wgsl"), &[&uniform, &smoothed, &thickness], &views)),
        ];
        let belt = StagingBelt::new(gpu.device.clone(), positions.size());
        let (count, cleared) = (constants.count, [keys, thickness]);
        Self { gpu, count, belt, positions, cleared, background, steps, timer: Timer::new(gpu) }
    }
}

impl Drawer for Classic<'_> {
    fn record(&mut self, encoder: &mut CommandEncoder, positions: &[[f32; 3]]) -> Result<()> {
        self.timer.begin_pass(encoder, "upload");
        let size = NonZero::new(self.positions.size()).ok_or("there are no particles")?;
        self.belt.write_buffer(encoder, &self.positions, 0, size).copy_from_slice(bytemuck::cast_slice(positions));
        self.belt.finish_and_recall_on_submit(encoder);

        self.timer.begin_pass(encoder, "clear and copy");
        for buffer in &self.cleared {
            encoder.clear_buffer(buffer, 0, None);
        }
        let color = &self.gpu.color;
        encoder.copy_texture_to_texture(color.as_image_copy(), self.background.as_image_copy(), color.size());

        for (name, step) in &self.steps {
            self.timer.begin_pass(encoder, name);
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&step.pipeline);
            pass.set_bind_group(0, &step.bindings, &[]);
            pass.dispatch_workgroups(step.groups[0], step.groups[1], 1);
        }
        self.timer.end_frame(encoder);
        Ok(())
    }

    fn statistics(&mut self) -> Result<(Passes, u64)> {
        Ok((self.timer.take(self.gpu)?, self.count.into()))
    }
}

impl Step {
    /// The buffers and then the views take the bindings from 0.
    fn new(
        gpu: &Gpu,
        source: &str,
        entry: &str,
        buffers: &[&wgpu::Buffer],
        views: &[wgpu::TextureView],
        groups: [u32; 2],
    ) -> Self {
        let source = wgpu::ShaderSource::Wgsl([include_str!("common.wgsl"), source].concat().into());
        let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: None,
            module: &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: Some(entry),
            compilation_options: Default::default(),
            cache: None,
        });
        let buffers = buffers.iter().map(|buffer| buffer.as_entire_binding());
        let resources = buffers.chain(views.iter().map(BindingResource::TextureView));
        let entries: Vec<_> =
            resources.zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect();
        let layout = &pipeline.get_bind_group_layout(0);
        let bindings =
            gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
        Self { pipeline, bindings, groups }
    }
}
