//! Scenes that make a view's plans use every pipeline that it may need, for a warm-up.

use std::sync::Arc;

use glam::DVec3;

use super::lens::Lens;
use super::targets::Targets;
use crate::error::Result;
use crate::plan::ImageInfo;
use crate::scene::*;
use crate::{Frame, LensDesc, Limits, ViewDesc};

/// So many particles at one point are deep enough to be culled.
const STAND_INS: usize = 64;

/// A scene to plan for a warm-up.
pub(crate) struct Rehearsal {
    pub snapshot: Snapshot,
    pub view: ViewDesc,
    /// Whether it has the host's own looks, so that its pipelines are worth specialising.
    pub likely: bool,
}

/// The host's actors with stand-ins for their particles, from afar and from close by; and every other kind of look.
pub(crate) fn rehearsals(
    snapshot: &Snapshot,
    view: &ViewDesc,
    frame: &Frame<ImageInfo>,
    limits: &Limits,
) -> Result<Vec<Rehearsal>> {
    let lens = Lens::new(&frame.camera, Targets::new(frame, limits)?.viewport)?;
    let near = lens.near()[1];
    let z = near + 3.0 * near.abs().max(1e-3);
    let pixel = lens.pixels_per_unit(z).recip();
    let aside = (0.5 * lens.size - lens.principal) * pixel;
    let centre = lens.origin + lens.eye + lens.to_world * aside.extend(z);

    let mut all = Vec::new();
    for radius in [0.5 * pixel, (z - near).max(16.0 * pixel)] {
        let actors = snapshot.actors.iter().map(|actor| stand_in(actor, centre, radius)).collect::<Result<_>>()?;
        all.push(Rehearsal { snapshot: Snapshot { actors, ..snapshot.clone() }, view: *view, likely: true });
    }
    let mut add = |looks: &[LookDesc]| -> Result<()> {
        let (scene, points) = (Scene::new(), [[0.0; 3]]);
        for &look in looks {
            let desc = ActorDesc { translation: centre.into(), ..ActorDesc::new(scene.create_look(look)?) };
            let particles = Particles { velocities: Some(points[..].into()), ..Particles::new(&points, pixel as f32) };
            scene.push(scene.create_actor(&desc)?, &particles)?;
        }
        let mut view = ViewDesc::default();
        if looks.is_empty() {
            view.lens = scene.create_lens(&LensDesc::default())?;
            scene.splash_lens(view.lens, 0.0, 0.0, 0.01)?;
        }
        all.push(Rehearsal { snapshot: scene.commit(), view, likely: false });
        Ok(())
    };
    let sprites = SoftLook { blend: SoftBlend::Multiply, ..SoftLook::default() }.into();
    add(&[])?;
    add(&[ImpostorLook::default().into()])?;
    add(&[sprites])?;
    add(&[FluidLook { blend: Blend::Alpha, foam: 1.0, ..FluidLook::default() }.into()])?;
    for blend in [Blend::Refract, Blend::Alpha, Blend::Multiply] {
        for write_depth in [false, true] {
            add(&[FluidLook { blend, write_depth, ..FluidLook::default() }.into(), sprites])?;
        }
    }
    Ok(all)
}

/// The actor at a point of the world, with particles that have the same arrays as its own.
fn stand_in(actor: &FrozenActor, centre: DVec3, radius: f64) -> Result<FrozenActor> {
    let own = &actor.particles;
    let radius = (radius / actor.scales.0 / f64::from(actor.look.radius_scale())).clamp(1e-17, 1e17) as f32;
    let (points, ones, radii) = ([[0.0; 3]; STAND_INS], [[1.0; 4]; STAND_INS], [[radius; 3]; STAND_INS]);
    let particles = Particles {
        colors: own.has_colors().then(|| Colors::Linear(ones[..].into())),
        anisotropy: own
            .has_shapes()
            .then(|| Anisotropy::Oriented { orientations: ones[..].into(), radii: radii[..].into() }),
        velocities: Some(points[..].into()),
        ..Particles::new(&points, radius)
    };
    let mut packed = Packed::default();
    packed.fill(&particles)?;
    let desc = ActorDesc { translation: centre.into(), ..actor.desc };
    Ok(FrozenActor { desc, custom: actor.custom.clone(), particles: Arc::new(packed), ..*actor })
}
