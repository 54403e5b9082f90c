//! Runs plans on a wgpu device. It knows nothing about particles.

mod bindings;
mod image;
mod pipelines;
mod readback;
mod resources;
mod staging;
mod textures;

use wgpu::Features;

use self::bindings::{Bindings, GroupCache};
use self::image::HostViews;
pub use self::image::Image;
pub(crate) use self::image::suits;
use self::pipelines::{Attachments, Pipelines};
use self::readback::Readback;
pub(crate) use self::readback::Report;
use self::resources::Store;
use self::staging::Staging;
use self::textures::Textures;
use crate::error::{Result, ensure};
use crate::plan::{Call, Draw, Groups, Need, Plan, Slot, Step, Target, Vertices};
use crate::shaders::Resource;
use crate::{Images, Viewport};

/// One view's memory.
#[derive(Default)]
pub(crate) struct Scratch {
    store: Store,
    groups: GroupCache,
    readback: Readback,
}

impl Scratch {
    pub fn memory_bytes(&self) -> u64 {
        self.store.memory_bytes()
    }

    pub fn report(&self) -> Report {
        self.readback.report()
    }
}

pub(crate) struct Executor {
    device: wgpu::Device,
    pipelines: Pipelines,
    shared: Store,
    textures: Textures,
    staging: Staging,
}

impl Executor {
    pub const REQUIRED_FEATURES: Features = Features::IMMEDIATES;
    pub const TIMING_FEATURES: Features = Features::TIMESTAMP_QUERY.union(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);
    pub const OPTIONAL_FEATURES: Features = Self::TIMING_FEATURES
        .union(Features::DEPTH32FLOAT_STENCIL8)
        .union(Features::RG11B10UFLOAT_RENDERABLE)
        .union(Features::TEXTURE_COMPRESSION_BC);

    pub fn new(device: &wgpu::Device) -> Result<Self> {
        const CURE: &str = "request it with Renderer::device_descriptor";
        ensure!(device.features().contains(Self::REQUIRED_FEATURES), Unsupported, "device lacks IMMEDIATES; {CURE}");
        let limits = device.limits();
        for (name, has, needs) in [
            ("max_immediate_size", limits.max_immediate_size.into(), 4),
            ("max_storage_buffers_per_shader_stage", limits.max_storage_buffers_per_shader_stage.into(), 16),
            ("max_storage_buffer_binding_size", limits.max_storage_buffer_binding_size, 128 << 20),
        ] {
            ensure!(has >= needs, Unsupported, "device has a {name} of {has}, but Mizzle needs {needs}");
        }
        Ok(Self {
            device: device.clone(),
            pipelines: Pipelines::new(device),
            shared: Store::default(),
            textures: Textures::default(),
            staging: Staging::default(),
        })
    }

    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    pub fn memory_bytes(&self) -> u64 {
        self.shared.memory_bytes() + self.textures.memory_bytes() + self.staging.memory_bytes()
    }

    /// Drops everything whose contents or state a command buffer may have changed.
    pub fn forget(&mut self) {
        self.shared = Store::default();
        self.textures = Textures::default();
        self.staging = Staging::default();
    }

    /// Drops the pipelines too, one of which may have failed to build.
    pub fn forget_pipelines(&mut self) {
        self.pipelines = Pipelines::new(&self.device);
    }

    /// Records a plan. Its report replaces those of earlier plans that share a bit of `stages`.
    pub fn run(
        &mut self,
        plan: &Plan,
        encoder: &mut wgpu::CommandEncoder,
        scratch: &mut Scratch,
        images: &Images<Image>,
        timing: bool,
        stages: u8,
    ) {
        let is_shared = |need: &Need| matches!(need, Need::Shared(_));
        self.shared.provide(&self.device, plan.needs.iter().filter(|(_, need)| is_shared(need)));
        scratch.store.provide(&self.device, plan.needs.iter().filter(|(_, need)| !is_shared(need)));
        scratch.store.fill_in(&self.device, plan);
        scratch.groups.refresh([self.shared.version(), scratch.store.version()]);

        self.pipelines.trim();
        let fresh = self.textures.provide(&self.device, plan);
        let mips = fresh.iter().flat_map(|chain| &chain.mips).map(|mip| &mip.bytes[..]);
        let buffers =
            plan.steps().filter_map(|step| if let Step::Upload(_, _, bytes) = step { Some(&**bytes) } else { None });
        let mut uploads = self.staging.stage(&self.device, &mips.chain(buffers).collect::<Vec<_>>()).into_iter();
        for chain in fresh {
            self.textures.upload(encoder, chain, &mut uploads);
        }

        let stores = [&self.shared, &scratch.store];
        let bindings = Bindings::new(&self.device, stores, &self.textures, HostViews::new(images), &mut scratch.groups);
        let mut recorder = Recorder { pipelines: &mut self.pipelines, bindings };
        let mut timer = scratch.readback.timer(&self.device, timing && !plan.passes.is_empty());
        for pass in &plan.passes {
            timer.mark(encoder, pass.name);
            for steps in pass.steps.chunk_by(|a, b| matches!((a, b), (Step::Dispatch(..), Step::Dispatch(..)))) {
                match &steps[0] {
                    Step::Upload(resource, offset, bytes) => {
                        let (staged, start) = uploads.next().expect("every upload is staged");
                        encoder.copy_buffer_to_buffer(
                            &staged,
                            start,
                            recorder.bindings.buffer(*resource),
                            *offset,
                            bytes.len() as u64,
                        );
                    }
                    Step::Clear(resource, range) => {
                        encoder.clear_buffer(
                            recorder.bindings.buffer(*resource),
                            range.start,
                            Some(range.end - range.start),
                        );
                    }
                    Step::Copy(slot, resource, area) => recorder.copy(encoder, *slot, *resource, *area),
                    Step::Bind(resource, source) => recorder.bindings.bind(*resource, source),
                    Step::Dispatch(..) => recorder.dispatch(encoder, pass.name, steps),
                    Step::Draw(call, draw) => recorder.draw(encoder, pass.name, call, draw),
                }
            }
        }
        let counts = (!plan.passes.is_empty()).then(|| recorder.bindings.buffer(Resource::Counts));
        scratch.readback.read(&self.device, encoder, counts, timer, stages);
        self.staging.recall(encoder);
    }
}

struct Recorder<'a> {
    pipelines: &'a mut Pipelines,
    bindings: Bindings<'a>,
}

impl Recorder<'_> {
    fn copy(&self, encoder: &mut wgpu::CommandEncoder, slot: Slot, resource: Resource, area: Viewport) {
        let Viewport { x, y, width, height } = area;
        let origin = wgpu::Origin3d { x, y, z: 0 };
        let target = wgpu::TexelCopyTextureInfo { origin, ..self.bindings.image(resource).texture().as_image_copy() };
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        encoder.copy_texture_to_texture(self.bindings.host.texels(slot, origin), target, size);
    }

    fn dispatch(&mut self, encoder: &mut wgpu::CommandEncoder, label: &str, steps: &[Step]) {
        let mut pass =
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), ..Default::default() });
        for step in steps {
            let Step::Dispatch(call, groups) = step else { continue };
            pass.set_pipeline(self.pipelines.compute(call));
            pass.set_bind_group(0, &self.bindings.group(call.shader, self.pipelines), &[]);
            if call.shader.takes_argument {
                pass.set_immediates(0, &call.argument.to_ne_bytes());
            }
            match *groups {
                Groups::Direct([x, y]) => pass.dispatch_workgroups(x, y, 1),
                Groups::Indirect(buffer, offset) => {
                    pass.dispatch_workgroups_indirect(self.bindings.buffer(buffer), offset as u64)
                }
            }
        }
    }

    fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, label: &str, call: &Call, draw: &Draw) {
        fn keep<T>() -> wgpu::Operations<T> {
            wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store }
        }
        let color = draw.target.map(|target| match target {
            Target::Host(slot) => (self.bindings.host.attachment(slot), keep()),
            Target::Own(resource) => (self.bindings.image(resource).clone(), wgpu::Operations::default()),
        });
        let depth = draw.depth.map(|_| self.bindings.host.attachment(Slot::DepthTarget));
        let attachments = Attachments {
            color: color.as_ref().map(|(view, _)| (view.texture().format(), draw.blending)),
            depth: depth.as_ref().map(|view| view.texture().format()).zip(draw.depth),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: color
                .as_ref()
                .map(|(view, ops)| {
                    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: *ops })
                })
                .as_slice(),
            depth_stencil_attachment: depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(keep()),
                stencil_ops: view.texture().format().has_stencil_aspect().then(keep),
            }),
            ..Default::default()
        });
        let area = draw.area;
        pass.set_viewport(area.x as f32, area.y as f32, area.width as f32, area.height as f32, 0.0, 1.0);
        pass.set_scissor_rect(area.x, area.y, area.width, area.height);
        pass.set_pipeline(self.pipelines.render(call, attachments));
        pass.set_bind_group(0, &self.bindings.group(call.shader, self.pipelines), &[]);
        if call.shader.takes_argument {
            pass.set_immediates(0, &call.argument.to_ne_bytes());
        }
        match draw.vertices {
            Vertices::Direct(count) => pass.draw(0..count, 0..1),
            Vertices::Indirect(buffer, offset) => pass.draw_indirect(self.bindings.buffer(buffer), offset as u64),
        }
    }
}
