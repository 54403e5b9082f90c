//! Runs plans on Godot's RenderingDevice. It knows nothing about particles.

mod bindings;
mod check;
mod image;
mod patches;
mod pipelines;
mod recorder;
mod resources;
mod spirv;
mod textures;

use godot::classes::RenderingDevice;
use godot::classes::rendering_device::Limit;
use godot::prelude::*;
use mizzle::plan::{Need, Plan, Planner};
use mizzle::{Frame, Result, Snapshot, ViewDesc};

use self::bindings::{Bindings, Constants, Sets};
pub use self::image::{Image, TextureDesc};
use self::pipelines::Pipelines;
use self::recorder::{PARCEL_BYTES, Recorder};
pub use self::resources::Store;
use self::textures::Textures;
use crate::owned::device;

/// Godot does not tell the device's own limit. Vulkan promises 128 MiB, but that is reached only by a viewport that
/// is far larger than the devices with so low a limit can fill.
const LARGEST_BUFFER: u64 = 1 << 30;

fn largest_image(device: &RenderingDevice) -> u32 {
    device.limit_get(Limit::MAX_TEXTURE_SIZE_2D) as u32
}

/// A storage buffer of the user's, and how many bytes it is known to have.
pub type Buffer = (Rid, u64);

/// What the device holds of one scene.
pub struct Resident {
    planner: Planner,
    shared: Store,
}

pub struct Executor {
    device: Gd<RenderingDevice>,
    pipelines: Pipelines,
    constants: Constants,
    sets: Sets,
    textures: Textures,
    parcel: PackedByteArray,
}

impl Executor {
    pub fn new() -> Self {
        let (pipelines, constants, sets, textures) = Default::default();
        Self { device: device(), pipelines, constants, sets, textures, parcel: vec![0; PARCEL_BYTES].into() }
    }

    pub fn resident(&self) -> Resident {
        Resident { planner: Planner::new(largest_image(&self.device), LARGEST_BUFFER), shared: Store::default() }
    }

    /// Lets go of what no scene holds any more.
    pub fn trim(&mut self) {
        self.pipelines.trim();
        self.textures.trim();
        self.sets.trim(&mut self.device);
    }

    /// Records one picture, and tells whether there was anything to draw.
    pub fn draw(
        &mut self,
        resident: &mut Resident,
        scratch: &mut Store,
        snapshot: &Snapshot,
        view: &ViewDesc,
        frame: &Frame<Image>,
    ) -> Result<bool> {
        let images = frame.images.try_map(|slot, image| image.describe(slot, &frame.images))?;
        let sizes = frame.buffers.iter().map(|&(name, (_, size))| (name, size)).collect();
        let plan = resident.planner.plan(snapshot, view, &frame.with(images, sizes))?;
        self.run(&plan, &mut resident.shared, scratch, frame).inspect_err(|_| resident.planner.forget())?;
        Ok(!plan.passes.is_empty())
    }

    fn run(&mut self, plan: &Plan, shared: &mut Store, scratch: &mut Store, frame: &Frame<Image>) -> Result<()> {
        let (lasting, passing): (Vec<_>, Vec<_>) =
            plan.needs.iter().partition(|(_, need)| matches!(need, Need::Shared(_)));
        let mut own = shared.provide(&mut self.device, &lasting)?;
        own.extend(scratch.provide(&mut self.device, &passing)?);
        let bindings = Bindings::new(own, frame, &mut self.constants, &mut self.textures, &mut self.sets);
        Recorder { device: &mut self.device, pipelines: &mut self.pipelines, bindings, parcel: &mut self.parcel }
            .record(plan)
    }
}
