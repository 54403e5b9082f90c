//! Runs plans on a wgpu device. It knows nothing about particles.

mod bindings;
mod general;
mod image;
mod pipelines;
mod readback;
mod recorder;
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
use self::recorder::Recorder;
use self::resources::Store;
use self::staging::Staging;
use self::textures::Textures;
use crate::error::{Result, ensure};
use crate::plan::{Call, Need, Plan, Step};
use crate::shaders::{self, Resource, Switches};
use crate::{Frame, Images};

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
    pub const TIMING_FEATURES: Features = Features::TIMESTAMP_QUERY
        .union(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS)
        .union(Features::TIMESTAMP_QUERY_INSIDE_PASSES);
    pub const OPTIONAL_FEATURES: Features = Self::TIMING_FEATURES
        .union(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
        .union(Features::DEPTH32FLOAT_STENCIL8)
        .union(Features::RG11B10UFLOAT_RENDERABLE)
        .union(Features::TEXTURE_COMPRESSION_BC);

    pub fn new(device: &wgpu::Device, cache: Option<wgpu::PipelineCache>) -> Result<Self> {
        const CURE: &str = "request it with Renderer::device_descriptor";
        ensure!(device.features().contains(Self::REQUIRED_FEATURES), Unsupported, "device lacks IMMEDIATES; {CURE}");
        let limits = device.limits();
        for (name, has, needs) in [
            ("max_immediate_size", limits.max_immediate_size.into(), general::IMMEDIATE_BYTES.into()),
            ("max_storage_buffers_per_shader_stage", limits.max_storage_buffers_per_shader_stage.into(), 16),
            ("max_storage_buffer_binding_size", limits.max_storage_buffer_binding_size, 128 << 20),
        ] {
            ensure!(has >= needs, Unsupported, "device has a {name} of {has}, but Mizzle needs {needs}");
        }
        Ok(Self {
            device: device.clone(),
            pipelines: Pipelines::new(device, cache),
            shared: Store::default(),
            textures: Textures::default(),
            staging: Staging::default(),
        })
    }

    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    pub fn largest_buffer(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
    }

    /// Checks a lent buffer, and gives the bytes of it that shaders see.
    pub fn describe(&self, name: u64, buffer: &wgpu::Buffer) -> Result<u64> {
        ensure!(
            buffer.usage().contains(wgpu::BufferUsages::STORAGE),
            Unsupported,
            "the buffer {name} in buffers lacks the STORAGE usage; create it with that"
        );
        let (size, largest) = (buffer.size(), self.largest_buffer());
        ensure!(
            size >= 4 && size % 4 == 0,
            InvalidArgument,
            "the buffer {name} in buffers has a size of {size}; give its size in bytes, a multiple of 4"
        );
        ensure!(
            size <= largest,
            LimitExceeded,
            "the buffer {name} in buffers has {size} bytes, but this device binds at most {largest}; split it"
        );
        Ok(size)
    }

    pub fn memory_bytes(&self) -> u64 {
        self.shared.memory_bytes() + self.textures.memory_bytes() + self.staging.memory_bytes()
    }

    /// Has a view let go of shared buffers that have been replaced.
    pub fn release(&self, scratch: &mut Scratch) {
        scratch.groups.refresh([self.shared.version(), scratch.store.version()]);
    }

    /// Drops everything whose contents or state a command buffer may have changed.
    pub fn forget(&mut self) {
        self.shared = Store::default();
        self.textures = Textures::default();
        self.staging = Staging::default();
    }

    /// Builds a general pipeline for every compute shader, and the pipelines that general ones have stood in for.
    pub fn prepare_all(&mut self) {
        for shader in shaders::ALL.iter().filter(|shader| !shader.draws && !shader.is_template()) {
            self.pipelines.prepare(&Call::new(shader, Switches::default(), 0), None, false);
        }
        self.pipelines.build_missed();
    }

    /// Builds general pipelines for a plan's steps. With `own`, it also builds their own, as they are and with
    /// those switches turned over.
    pub fn prepare(&mut self, plan: &Plan, images: &Images<Image>, own: Option<Switches>) {
        for step in plan.steps() {
            let (call, attachments) = match step {
                Step::Dispatch(call, _) => (call, None),
                Step::Draw(call, draw) => (call, Some(Attachments::of(draw, plan, images))),
                _ => continue,
            };
            self.pipelines.prepare(call, attachments, own.is_some());
            if let Some(toggled) = own {
                let other = Call { switches: call.switches.toggled(toggled).of(call.shader), ..call.clone() };
                self.pipelines.prepare(&other, attachments, true);
            }
        }
    }

    pub fn missed_pipelines(&self) -> u32 {
        self.pipelines.missed() as u32
    }

    /// Records a plan. Its report replaces those of earlier plans that share a stage.
    pub fn run(
        &mut self,
        plan: &Plan,
        encoder: &mut wgpu::CommandEncoder,
        scratch: &mut Scratch,
        frame: &Frame<Image>,
        timing: bool,
    ) {
        let is_shared = |need: &Need| matches!(need, Need::Shared(_));
        self.shared.provide(&self.device, plan.needs.iter().filter(|(_, need)| is_shared(need)));
        scratch.store.provide(&self.device, plan.needs.iter().filter(|(_, need)| !is_shared(need)));
        scratch.store.fill_in(&self.device, plan);
        self.release(scratch);

        self.pipelines.trim();
        let fresh = self.textures.provide(&self.device, plan);
        let mips: Vec<_> = fresh.iter().flat_map(|chain| &chain.mips).map(|mip| [mip.bytes[..].into()]).collect();
        let buffers =
            plan.steps().filter_map(|step| if let Step::Upload(_, _, parts) = step { Some(&parts[..]) } else { None });
        let all: Vec<_> = mips.iter().map(|mip| &mip[..]).chain(buffers).collect();
        let mut uploads = self.staging.stage(&self.device, &all).into_iter();
        for chain in fresh {
            self.textures.upload(encoder, chain, &mut uploads);
        }

        let stores = [&self.shared, &scratch.store];
        let bindings = Bindings::new(&self.device, stores, &self.textures, HostViews::new(frame), &mut scratch.groups);
        let timer = scratch.readback.timer(&self.device, timing && !plan.passes.is_empty());
        let mut recorder = Recorder { pipelines: &mut self.pipelines, bindings, timer };
        recorder.record(encoder, plan, uploads);
        let counts = (!plan.passes.is_empty()).then(|| recorder.bindings.buffer(Resource::Counts));
        scratch.readback.read(&self.device, encoder, counts, recorder.timer, frame.stages.bits());
        self.staging.recall(encoder);
    }
}
