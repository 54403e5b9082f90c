//! Opaque impostors: find each pixel's nearest particle, then light that one alone.

use super::container::Containers;
use super::custom::Shadings;
use super::job::Job;
use super::present::Presentation;
use super::visibility::Steps;
use super::{Picture, Residency};
use crate::error::Result;
use crate::plan::{Blending, Call, Plan};
use crate::scene::{FrozenActor, ImpostorShape, LookDesc};
use crate::shaders::{self, Switches};

pub(super) struct Impostors {
    pub job: Job,
    shadings: Shadings,
}

impl Impostors {
    pub fn new(picture: &Picture) -> Result<Option<Self>> {
        let is_impostor = |look: &LookDesc| matches!(look, LookDesc::Impostor(_));
        picture.check_shading_textures(is_impostor)?;
        let Some(job) = Job::new(picture, is_impostor) else { return Ok(None) };
        let job = job.cropped(0, 0);
        let shadings = Shadings::new(picture, &job, [&shaders::IMPOSTOR_SHADE, &shaders::IMPOSTOR_SHADE_CUSTOM])?;
        Ok(Some(Self { job, shadings }))
    }

    pub fn draw(&self, plan: &mut Plan, picture: &Picture, residency: &Residency) {
        let is_circle =
            |actor: &FrozenActor| matches!(actor.look, LookDesc::Impostor(look) if look.shape == ImpostorShape::Sphere);
        plan.pass("upload");
        self.job.upload_actors(plan, picture, residency, |actor, block| {
            block.flags |= shaders::IS_CIRCLE * u32::from(is_circle(actor));
            block.shading = self.shadings.index(actor);
        });
        let circles = Switches::CIRCLES.when(self.job.actors(picture).any(is_circle));
        let mut steps = find_nearest(plan, picture, &self.job, residency, circles);
        steps.name_winners(picture.view.culling && self.job.is_deep());
        steps.shade_and_present(&self.shadings, &picture.targets, Presentation { blend: None, write_depth: true });
        steps.draw_motion(picture, &self.job);
    }
}

/// Draws actors as exact ellipsoids, whatever their look, into the depth target alone.
pub(super) fn cast_shadows(plan: &mut Plan, picture: &Picture, job: &Job, residency: &Residency) {
    plan.pass("upload");
    let mut containers = Containers::default();
    job.upload_actors(plan, picture, residency, |actor, block| block.container = containers.add(job, actor));
    let switches = containers.upload(plan);
    let mut steps = find_nearest(plan, picture, job, residency, switches);
    steps.plan.pass("shadow");
    steps.draw_tiles(Call::new(&shaders::PRESENT_SHADOW, Switches::default(), 0), None, Blending::Replace, Some(true));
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
    steps.begin();
    steps.find_nearest(job.particles, picture.view.culling && job.is_deep());
    steps
}
