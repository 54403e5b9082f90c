//! What the shaders are told about a job and its actors.

use std::ops::RangeInclusive;

use glam::{DAffine3, DVec2, DVec3, UVec2};

use super::Job;
use crate::passes::grid::{TOP_LEVEL, level_within};
use crate::passes::{Picture, Residency, lighting};
use crate::plan::Plan;
use crate::scene::FrozenActor;
use crate::shaders::{
    self, ActorBlock, BASE_LEVEL, GROUP_SIZE, HAS_COLORS, HAS_SHAPES, Resource, Switches, TILE_LEVEL, TYPICAL_CODE,
};

impl Job {
    pub fn switches(&self, picture: &Picture) -> Switches {
        Switches::ANISOTROPIC.when(self.anisotropic)
            | Switches::EVEN_OUTLINE.when(self.actors(picture).all(FrozenActor::finds_shapes))
            | Switches::SCENE_DEPTH.when(picture.targets.depth_source.is_some())
            | Switches::ONE_ACTOR.when(self.members.len() == 1)
            | Switches::DOWNSAMPLED.when(self.downsample > 1)
            | lighting::switches(&picture.lighting)
    }

    /// The block that every shader of the job reads. A fluid changes some of it before it is uploaded.
    pub fn block(&self, picture: &Picture, residency: &Residency, thickness_bias: u32) -> shaders::Job {
        let (lens, size, viewport) = (&self.lens, self.pyramid.size, picture.targets.viewport);
        let focal = lens.focal;
        let unfocal = DVec3::new(1.0 / focal.x, -focal.y / (focal.x * focal.z), 1.0 / focal.z);
        let [from, to] = self.extent.pixels;
        let [low, high] = [from - 1.0, to + 2.0].map(|at| at.clamp(DVec2::ZERO, size.as_dvec2()).as_ivec2());
        let corner = (self.corner * self.downsample).as_ivec2();
        let first_chunk = residency.chunks(self.members[0]).start;
        let typical = (self.radius_bits / f64::from(self.particles)).exp2();
        // A stray giant must not coarsen the thickness of the rest.
        let greatest_spacing = self.greatest_spacing.min(1024.0 * typical);
        let total_spacing = self.total_spacing.min(greatest_spacing * f64::from(self.particles));
        let octaves = (self.drawn_radius.greatest / typical).max(typical / self.drawn_radius.least).log2();
        shaders::Job {
            focal: focal.extend(lens.mean_focal()).as_vec4().into(),
            unfocal: unfocal.extend(lens.perspective.into()).as_vec4().into(),
            depth_plane: lens.depth_plane.as_vec4().into(),
            eye: lens.eye.extend(0.0).as_vec4().into(),
            principal: lens.principal.as_vec2().into(),
            size: size.as_ivec2().into(),
            bounds_low: low.into(),
            bounds_high: high.into(),
            area_origin: (UVec2::new(viewport.x, viewport.y).as_ivec2() + corner).into(),
            area_size: (lens.size * f64::from(self.downsample)).as_ivec2().into(),
            viewport_corner: (-corner).into(),
            viewport_size: [viewport.width as i32, viewport.height as i32],
            level_starts: bytemuck::cast(self.pyramid.starts),
            tiles: (((size - u32::from(self.downsample == 1)) >> TILE_LEVEL) + 1).into(),
            downsample: self.downsample as i32,
            near_depth: lens.reversed.into(),
            near: lens.near().map(|z| z.max(0.0) as f32),
            z_offset: lens.z_offset as f32,
            nearest: (self.extent.depth.least - lens.z_offset) as f32,
            only_actor: self.members[0] as u32,
            first_chunk,
            chunk_count: residency.chunks(self.members[self.members.len() - 1]).end - first_chunk,
            particle_count: self.particles,
            finest_level: level_within(self.size_pixels.least).clamp(1, TOP_LEVEL - 1),
            coarsest_level: self.coarsest_level(thickness_bias),
            block_budget: self.pyramid.room.element_product().next_power_of_two().clamp(1 << 18, 1 << 23),
            typical_radius: typical as f32,
            radius_step: if octaves < 1e-4 { 0.0 } else { (octaves / f64::from(TYPICAL_CODE - 1)).min(0.5) as f32 },
            // No cell's sum passes 2^31, and no particle's share passes what `floor_int` can round.
            thickness_unit: (total_spacing / 2f64.powi(31)).max(greatest_spacing / 2f64.powi(21)) as f32,
            thickness_bias,
            q_per_depth: lens.depth_plane.z.recip() as f32,
            color_source_texel: picture.targets.texel(picture.targets.color_source),
            depth_source_texel: picture.targets.texel(picture.targets.depth_source),
            ..Default::default()
        }
    }

    /// The rows of the transform from an actor's space into view space.
    pub fn to_view(&self, actor: &FrozenActor) -> [[f32; 4]; 3] {
        let DAffine3 { matrix3: linear, translation: offset } = self.lens.actor_to_view(actor.desc.transform());
        [0, 1, 2].map(|row| linear.row(row).extend(offset[row]).as_vec4().into())
    }

    /// Uploads the table of actors. `describe` adds what depends on the kind of job.
    pub fn upload_actors(
        &self,
        plan: &mut Plan,
        picture: &Picture,
        residency: &Residency,
        mut describe: impl FnMut(&FrozenActor, &mut ActorBlock),
    ) {
        let mut table = vec![ActorBlock::default(); self.members[self.members.len() - 1] + 1];
        for (&index, actor) in self.members.iter().zip(self.actors(picture)) {
            let packed = &actor.particles;
            table[index] = ActorBlock {
                to_view: self.to_view(actor),
                color: actor.desc.color,
                end: residency.chunks(index).start * GROUP_SIZE + packed.count(),
                scale: actor.scales.0 as f32,
                radius_scale: actor.look.radius_scale(),
                flags: HAS_SHAPES * u32::from(actor.has_shapes())
                    + shaders::HAS_VELOCITIES * u32::from(residency.extras(actor)[0])
                    + HAS_COLORS * u32::from(packed.has_colors()),
                ..ActorBlock::default()
            };
            describe(actor, &mut table[index]);
        }
        plan.constants(Resource::Actors, &table);
    }
}

impl shaders::Job {
    /// The levels that hold occlusion and volume.
    pub(in crate::passes) fn levels(&self) -> RangeInclusive<u32> {
        self.finest_level.max(BASE_LEVEL)..=self.coarsest_level
    }
}
