//! What the shaders are told about a fluid job's actors and their looks.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::passes::container::Containers;
use crate::passes::job::Job;
use crate::passes::{Picture, Residency};
use crate::plan::Plan;
use crate::scene::{FluidLook, FrozenActor, LookDesc};
use crate::shaders::{self, FluidBlock, Resource, Switches};

/// The default distance for absorption, in particle radii.
const ABSORPTION_RADII: f64 = 60.0;
/// The default speed of foaming, in particle radii a second.
const FOAM_RADII: f64 = 60.0;

pub(super) struct Looks {
    pub switches: Switches,
    /// How many pairs of a look and a colour there are.
    pub kinds: usize,
}

impl Looks {
    pub fn upload(
        plan: &mut Plan,
        picture: &Picture,
        residency: &Residency,
        job: &Job,
        shading: impl Fn(&FrozenActor) -> u32,
    ) -> Self {
        // A look's defaults follow the largest typical radius among all its actors, seen or not; its foam's if it has
        // nothing else.
        let mut radii = FxHashMap::default();
        for actor in picture.snapshot.actors.iter().filter(|actor| actor.particles.count() > 0) {
            let (known, own) = (radii.entry(actor.desc.look).or_insert((false, 0.0)), typical_radius(actor));
            if (!actor.is_diffuse(), own) > *known {
                *known = (!actor.is_diffuse(), own);
            }
        }
        let (mut blocks, mut containers) = (Vec::new(), Containers::default());
        let (mut indices, mut kinds) = (FxHashMap::default(), FxHashMap::default());
        job.upload_actors(plan, picture, residency, |actor, entry| {
            let LookDesc::Fluid(look) = &actor.look else { return };
            entry.look = *indices.entry(actor.desc.look).or_insert_with(|| {
                let own = block(look, radii[&actor.desc.look].1);
                blocks.iter().position(|known| *known == own).unwrap_or_else(|| {
                    blocks.push(own);
                    blocks.len() - 1
                }) as u32
            });
            let next = kinds.len() as u32;
            entry.kind = *kinds.entry((entry.look, entry.color.map(f32::to_bits))).or_insert(next);
            (entry.shading, entry.container) = (shading(actor), containers.add(job, actor));
            entry.flags |= shaders::IS_DIFFUSE * u32::from(actor.is_diffuse());
            entry.typical_radius = actor.particles.typical_radius;
        });
        plan.constants(Resource::Fluids, &blocks);
        Self { switches: Switches::MANY_LOOKS.when(blocks.len() > 1) | containers.upload(plan), kinds: kinds.len() }
    }
}

fn typical_radius(actor: &FrozenActor) -> f64 {
    f64::from(actor.particles.typical_radius) * actor.scales.0
}

fn block(look: &FluidLook, radius: f64) -> FluidBlock {
    let or_radii = |value: f32, radii: f64| if value > 0.0 { value } else { (radii * radius) as f32 };
    let distance = or_radii(look.absorption_distance, ABSORPTION_RADII);
    FluidBlock {
        absorption: (Vec3::from(look.absorption) / distance).min(Vec3::splat(1e30)).into(),
        scattering: (look.scattering / distance).min(1e30),
        color: look.color,
        radius_scale: look.radius_scale,
        emission: look.emission,
        thickness_cutoff: look.thickness_cutoff,
        roughness: 1.0 - look.smoothness,
        metalness: look.metalness,
        ambient: look.ambient,
        reflection: look.reflection,
        transparency: look.transparency,
        refraction: look.refraction,
        refractive_index: look.refractive_index,
        foam: look.foam,
        foam_color: look.foam_color,
        foam_speed: or_radii(look.foam_speed, FOAM_RADII),
    }
}
