//! Turns a snapshot and a view of it into a plan. All rendering logic is here and in `shaders/`.

mod fluid;
mod grid;
mod impostor;
mod job;
mod lens;
mod lighting;
mod present;
mod residency;
mod targets;
mod visibility;

use self::job::Job;
use self::lens::Lens;
pub(crate) use self::residency::Residency;
use self::targets::Targets;
use crate::error::Result;
use crate::plan::{ImageInfo, Plan};
use crate::scene::{LookDesc, Snapshot};
use crate::shaders::{Counts, Node, Resource};
use crate::{Frame, Limits, ViewDesc};

/// Shaders pack a cell's coordinates in 13 bits each.
pub(crate) const MAX_IMAGE_SIZE: u32 = 16384;

/// The most pixels in a viewport, for a device's largest storage buffer. The nodes are the largest buffer: two for
/// each cell, and with borders under 0.36 cells for each pixel.
pub(crate) fn max_pixels(largest_buffer: u64) -> u32 {
    (largest_buffer.min(1 << 30) as f64 / (2.0 * 0.36 * size_of::<Node>() as f64)) as u32
}

/// What all stages of one record call share.
struct Picture<'a> {
    snapshot: &'a Snapshot,
    view: &'a ViewDesc,
    targets: Targets,
    lens: Lens,
}

/// Plans one record call. Nothing has changed if it is refused.
pub(crate) fn plan<'a>(
    snapshot: &'a Snapshot,
    view: &ViewDesc,
    frame: &Frame<ImageInfo>,
    limits: &Limits,
    residency: &mut Residency,
) -> Result<Plan<'a>> {
    let targets = Targets::new(frame, limits)?;
    let lens = Lens::new(&frame.camera, targets.viewport)?;
    frame.lighting.check()?;
    let picture = Picture { snapshot, view, targets, lens };

    let stages = frame.stages;
    let shadow = Job::new(&picture, 1, |_| stages.shadow);
    let opaque = Job::new(&picture, 1, |look| stages.opaque && matches!(look, LookDesc::Impostor(_)));
    let fluids = if stages.transparent { fluid::jobs(&picture)? } else { Vec::new() };

    let mut plan = Plan { viewport: picture.targets.viewport, ..Plan::default() };
    residency.lay_out(&mut plan, snapshot);
    let jobs: Vec<_> = shadow.iter().chain(&opaque).chain(fluids.iter().map(|fluid| &fluid.job)).collect();
    if jobs.is_empty() {
        return Ok(plan);
    }

    plan.pass("upload");
    residency.upload(&mut plan, snapshot, jobs.iter().flat_map(|job| job.members.iter().copied()));
    plan.constants(Resource::Light, &[lighting::block(&frame.lighting, &picture.lens, frame.camera.pre_exposure)]);
    plan.cleared::<Counts>(Resource::Counts, 0..1);
    picture.targets.declare(&mut plan);

    if let Some(job) = &shadow {
        impostor::cast_shadows(&mut plan, &picture, job, residency);
    }
    if let Some(job) = &opaque {
        impostor::draw(&mut plan, &picture, job, residency);
    }
    for fluid in &fluids {
        fluid.draw(&mut plan, &picture, residency);
    }
    Ok(plan)
}
