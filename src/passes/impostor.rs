//! Opaque impostors: find each pixel's nearest particle, then light that one alone.

use super::job::Job;
use super::present::Presentation;
use super::visibility::Steps;
use super::{Picture, Residency};
use crate::plan::{Blending, Plan};
use crate::scene::{FrozenActor, ImpostorShape, LookDesc};
use crate::shaders::{self, Switches};

pub(super) fn draw(plan: &mut Plan, picture: &Picture, job: &Job, residency: &Residency) {
    let is_circle =
        |actor: &FrozenActor| matches!(actor.look, LookDesc::Impostor(look) if look.shape == ImpostorShape::Sphere);
    plan.pass("upload");
    job.upload_actors(plan, picture, residency, |actor, block| {
        block.flags |= shaders::IS_CIRCLE * u32::from(is_circle(actor))
    });
    let mut steps =
        find_nearest(plan, picture, job, residency, Switches::CIRCLES.when(job.actors(picture).any(is_circle)));
    steps.name_winners(picture.view.culling);
    let how = Presentation { blending: Blending::Replace, write_depth: true, has_thickness: false };
    steps.shade_and_present(&shaders::IMPOSTOR_SHADE, &picture.targets, &how);
}

/// Draws actors of any look as exact ellipsoids, into the depth target alone.
pub(super) fn cast_shadows(plan: &mut Plan, picture: &Picture, job: &Job, residency: &Residency) {
    plan.pass("upload");
    job.upload_actors(plan, picture, residency, |_, _| ());
    let mut steps = find_nearest(plan, picture, job, residency, Switches::default());
    steps.plan.pass("shadow");
    steps.present_raw(None, true);
}

fn find_nearest<'p, 'a>(
    plan: &'p mut Plan<'a>,
    picture: &Picture,
    job: &Job,
    residency: &Residency,
    switches: Switches,
) -> Steps<'p, 'a> {
    let switches = switches | job.switches(picture);
    let mut steps = Steps { plan, job: job.block(picture, residency, 0), pyramid: job.pyramid, switches };
    steps.find_nearest(job.particles, picture.view.culling);
    steps
}
