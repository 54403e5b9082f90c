//! Turns a snapshot and a view of it into a plan. All rendering logic is here and in `shaders/`.

mod anisotropy;
mod container;
mod custom;
mod fluid;
mod grid;
mod impostor;
mod ingest;
mod job;
mod layout;
mod lens;
mod lighting;
mod motion;
mod multisample;
mod picture;
mod planner;
mod present;
mod rain;
mod rehearsal;
mod residency;
mod scratch;
mod simple;
mod soft;
mod targets;
mod uploads;
mod visibility;

use self::fluid::{Fluid, Foam};
use self::impostor::Impostors;
use self::job::Job;
use self::lens::Lens;
use self::picture::Picture;
pub use self::planner::Planner;
use self::rain::Rain;
pub(crate) use self::rehearsal::rehearsals;
use self::residency::Residency;
use self::simple::SimpleFluid;
use self::soft::Sprites;
use self::targets::Targets;
use self::visibility::Steps;
use crate::error::Result;
use crate::plan::{ImageInfo, Plan, Slot};
use crate::scene::{LookDesc, Snapshot};
use crate::shaders::{Counts, Resource};
use crate::{Frame, Limits, ViewDesc};

enum Liquid {
    Full(Box<Fluid>),
    /// Spray whose fluid is not in view.
    Spray(Foam),
    Simple(SimpleFluid),
}

impl Liquid {
    /// The view's fluids of both kinds, farthest first.
    fn all(picture: &Picture) -> Result<Vec<Self>> {
        let is_liquid = |look: &LookDesc| matches!(look, LookDesc::Fluid(_) | LookDesc::SimpleFluid(_));
        picture.check_shading_textures(is_liquid)?;
        let mut all = fluid::jobs(picture)?;
        all.extend(simple::jobs(picture)?.into_iter().map(Self::Simple));
        let middle = |liquid: &Self| liquid.job().extent.depth.least + liquid.job().extent.depth.greatest;
        all.sort_by(|a, b| middle(b).total_cmp(&middle(a)));
        Ok(all)
    }

    fn job(&self) -> &Job {
        match self {
            Self::Full(fluid) => &fluid.job,
            Self::Spray(foam) => &foam.job,
            Self::Simple(fluid) => &fluid.job,
        }
    }

    /// Its own job and that of its foam.
    fn jobs(&self) -> impl Iterator<Item = &Job> {
        let foam = if let Self::Full(fluid) = self { fluid.foam.as_ref() } else { None };
        [self.job()].into_iter().chain(foam.map(|foam| &foam.job))
    }
}

/// Plans one record call. Nothing has changed if it is refused.
fn plan<'a>(
    snapshot: &'a Snapshot,
    view: &ViewDesc,
    frame: &Frame<ImageInfo>,
    limits: &Limits,
    residency: &mut Residency,
) -> Result<Plan<'a>> {
    let Frame { camera, lighting, stages, .. } = *frame;
    let targets = Targets::new(frame, limits)?;
    let lens = Lens::new(&camera, targets.viewport)?;
    lighting.check()?;
    lighting::check_shadow_maps(&lighting, &targets)?;
    let mut picture =
        Picture { snapshot, view: *view, camera, lighting, targets, lens, buffers: frame.buffers.clone() };
    if stages.shadow || stages.opaque || stages.transparent {
        picture
            .chosen()
            .filter_map(|actor| actor.particles.lent.as_ref())
            .try_for_each(|lent| picture.check_buffers(lent))?;
    }

    let shadow = Job::new(&picture, |look| stages.shadow && !matches!(look, LookDesc::Soft(_)));
    let shadow = shadow.map(|job| job.cropped(0, 0));
    let opaque = if stages.opaque { Impostors::new(&picture)? } else { None };
    let fluids = if stages.transparent { Liquid::all(&picture)? } else { Vec::new() };
    if fluids.len() > 1 {
        // Each must refract those behind it, which a separate source does not hold.
        picture.targets.prefer_color_target();
    }
    let sprites = if stages.transparent { Sprites::new(&picture)? } else { None };
    let rain = if stages.screen { Rain::new(&picture)? } else { None };

    let mut plan = Plan::default();
    residency.tracks_motion |= picture.targets.has(Slot::MotionOutput);
    residency.lay_out(&mut plan, snapshot);
    let jobs = shadow.iter().chain(opaque.iter().map(|opaque| &opaque.job)).chain(fluids.iter().flat_map(Liquid::jobs));
    let actors: Vec<_> =
        jobs.map(|job| &job.members).chain(sprites.iter().map(|sprites| &sprites.members)).flatten().copied().collect();
    if actors.is_empty() && rain.is_none() {
        return Ok(plan);
    }

    plan.pass("upload");
    lighting::upload(&mut plan, &picture);
    plan.cleared::<Counts>(Resource::Counts, 0..1);
    residency.upload(&mut plan, &picture, actors.into_iter());
    picture.targets.bind_sources(&mut plan);
    if shadow.is_some() || opaque.is_some() {
        picture.targets.resolve_depth(&mut plan, lens.reversed);
    }

    if let Some(job) = &shadow {
        impostor::cast_shadows(&mut plan, &picture, job, residency);
    }
    if let Some(opaque) = &opaque {
        opaque.draw(&mut plan, &picture, residency);
    }
    if !fluids.is_empty() || sprites.is_some() {
        picture.targets.resolve_depth(&mut plan, lens.reversed);
    }
    for fluid in &fluids {
        let behind = |steps: &mut Steps<'_, 'a>| {
            if let Some(sprites) = &sprites {
                sprites.draw_behind(steps, &picture, residency);
            }
        };
        match fluid {
            Liquid::Full(fluid) => fluid.draw(&mut plan, &picture, residency, behind),
            Liquid::Spray(foam) => foam.draw(&mut plan, &picture, residency, None),
            Liquid::Simple(fluid) => fluid.draw(&mut plan, &picture, residency, behind),
        }
    }
    if let Some(sprites) = &sprites {
        sprites.draw(&mut plan, &picture, residency, fluids.iter().any(|liquid| !matches!(liquid, Liquid::Spray(_))));
    }
    if let Some(rain) = &rain {
        rain.draw(&mut plan, &picture);
    }
    Ok(plan)
}
