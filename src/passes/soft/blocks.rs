//! What the shaders are told about the view, the actors and their textures.

use glam::{DVec2, Mat4, UVec2, Vec2, Vec3};

use super::order::Layout;
use crate::error::{Result, ensure};
use crate::passes::job::Job;
use crate::passes::{Picture, Residency};
use crate::plan::{Plan, Source, Step};
use crate::scene::{FrozenActor, LookDesc, MAX_SOFT_TEXTURES, SoftBlend, SoftLook};
use crate::shaders::{self, GROUP_SIZE, Resource, SOFT_STREAK_LIMIT, SOFT_TILE, SoftActor, SoftView};
use crate::{Camera, Texture};

const TEXTURE_NAMES: [Resource; MAX_SOFT_TEXTURES as usize] = [
    Resource::SoftTexture0,
    Resource::SoftTexture1,
    Resource::SoftTexture2,
    Resource::SoftTexture3,
    Resource::SoftTexture4,
    Resource::SoftTexture5,
    Resource::SoftTexture6,
    Resource::SoftTexture7,
];

pub(super) fn soft_look(look: &LookDesc) -> Option<&SoftLook> {
    if let LookDesc::Soft(look) = look { Some(look) } else { None }
}

/// The distinct textures of the view's soft looks.
pub(super) struct Textures(Vec<(Texture, Source)>);

impl Textures {
    pub fn new(picture: &Picture) -> Result<Self> {
        let mut found = Vec::new();
        for texture in picture.distinct(|look| Some(soft_look(look)?.texture)) {
            found.extend(picture.texture(texture)?.map(|source| (texture, source)));
        }
        ensure!(
            found.len() <= TEXTURE_NAMES.len(),
            LimitExceeded,
            "the view's soft looks have {} textures, but the limit is {MAX_SOFT_TEXTURES}; join some in a flipbook",
            found.len()
        );
        Ok(Self(found))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn bind(&self, plan: &mut Plan) {
        for (name, (_, source)) in TEXTURE_NAMES.into_iter().zip(&self.0) {
            plan.push(Step::Bind(name, source.clone()));
        }
    }

    /// A texture's index and size.
    fn find(&self, picture: &Picture, texture: Texture) -> Option<(u32, [u32; 2])> {
        let index = self.0.iter().position(|(known, _)| *known == texture)?;
        let size = match &self.0[index].1 {
            Source::Pixels(chain) => chain.mips[0].size,
            Source::Host(slot) => picture.targets.images.get(*slot)?.size,
            Source::Own(_) | Source::Buffer(_) => return None,
        };
        Some((index as u32, size))
    }
}

/// From a particle's radius to its sprite's half-width.
fn sprite_scale(actor: &FrozenActor) -> f64 {
    actor.scales.0 * f64::from(actor.look.radius_scale())
}

/// How much farther than their half-width an actor's sprites may reach, by their corners, stretch and offset.
pub(in crate::passes) fn overhang(actor: &FrozenActor, camera: &Camera) -> f64 {
    let Some(look) = soft_look(&actor.look) else { return 0.0 };
    let (scale, stretch) = actor.scales;
    let speed = f64::from(actor.particles.top_speed) * stretch.unwrap_or(scale)
        + Vec3::from(camera.velocity).as_dvec3().length();
    let half_width = f64::from(actor.particles.high.w) * sprite_scale(actor);
    let half_length = half_width + 0.5 * f64::from(SOFT_STREAK_LIMIT * look.stretch) * speed;
    std::f64::consts::SQRT_2 * half_length - half_width + f64::from(-look.offset).max(0.0)
}

pub(super) fn actors(picture: &Picture, job: &Job, residency: &Residency, textures: &Textures) -> Vec<SoftActor> {
    let mut table = vec![SoftActor::default(); job.members[job.members.len() - 1] + 1];
    let mut first_sprite = 0;
    for (&index, actor) in job.members.iter().zip(job.actors(picture)) {
        let Some(look) = soft_look(&actor.look) else { continue };
        let (packed, texture) = (&actor.particles, textures.find(picture, look.texture));
        let flags = [
            (shaders::SOFT_HAS_COLORS, packed.has_colors()),
            (shaders::SOFT_HAS_VELOCITIES, packed.has_velocities()),
            (shaders::SOFT_HAS_SPINS, packed.has_spins()),
            (shaders::SOFT_HAS_TEXTURE, texture.is_some()),
            (shaders::SOFT_IS_LIT, look.lit),
            (shaders::SOFT_BLENDS_FRAMES, look.flipbook_blending),
            (shaders::SOFT_PREMULTIPLIED, look.blend == SoftBlend::Premultiplied),
            (shaders::SOFT_ADDS, look.blend == SoftBlend::Additive),
            (shaders::SOFT_MULTIPLIES, look.blend == SoftBlend::Multiply),
        ];
        let (texture, size) = texture.unwrap_or((0, [1, 1]));
        let grid = UVec2::new(look.flipbook_columns, look.flipbook_rows).as_vec2();
        let (start, count) = (residency.chunks(index).start * GROUP_SIZE, packed.count());
        table[index] = SoftActor {
            to_view: job.to_view(actor),
            color: actor.desc.color,
            grid: grid.into(),
            frame_size: (UVec2::from(size).as_vec2() / grid).into(),
            start,
            end: start + count,
            first_sprite,
            flags: flags.into_iter().map(|(flag, set)| flag * u32::from(set)).sum(),
            texture,
            scale: sprite_scale(actor) as f32,
            softness: look.softness,
            offset: look.offset,
            near_fade: look.near_fade,
            near_offset: look.near_offset,
            stretch: look.stretch,
            ..SoftActor::default()
        };
        first_sprite += count;
    }
    table
}

/// The camera's own right and up along the picture's rows and columns, so that a flipped picture has flipped sprites.
fn camera_axes(picture: &Picture) -> [Vec2; 2] {
    let view = Mat4::from_cols_array(&picture.camera.view).as_dmat4();
    let [right, up] = [0, 1].map(|row| (picture.lens.to_world.transpose() * view.row(row).truncate()).truncate());
    let right = right.normalize_or(DVec2::X);
    [right, right.perp() * right.perp().dot(up).signum()].map(|axis| axis.as_vec2())
}

pub(super) fn view(picture: &Picture, job: &Job, fluids: Option<&Job>) -> SoftView {
    let (mut spacing, mut least_offset, mut least_softness, mut longest_fade) = (4, f32::MAX, f32::MAX, 0f64);
    for (actor, look) in job.actors(picture).filter_map(|actor| Some((actor, soft_look(&actor.look)?))) {
        let softness = |radius: f32| {
            if look.softness < 0.0 { f64::from(radius) * sprite_scale(actor) } else { look.softness.into() }
        };
        spacing = look.downsample.min(spacing);
        least_offset = look.offset.min(least_offset);
        least_softness = least_softness.min(softness(actor.particles.typical_radius) as f32);
        longest_fade = longest_fade.max(softness(actor.particles.high.w) + f64::from(look.offset));
    }
    let targets = &picture.targets;
    let limits = match targets.images.depth_target.filter(|target| target.samples == 1 && targets.needs_depth_test()) {
        Some(target) if target.sampled => shaders::SOFT_DEPTH_LIMITS,
        Some(_) => shaders::SOFT_PROBED_LIMITS,
        None => 0,
    };
    // The last samples lie past the picture, for its last pixels to be between them.
    let size = UVec2::new(targets.viewport.width, targets.viewport.height) + if spacing > 1 { spacing } else { 0 };
    let tiles = (size + SOFT_TILE - 1) / SOFT_TILE;
    let depths =
        [job.extent.depth.least, job.extent.depth.greatest].map(|z| (z - job.lens.z_offset).clamp(1e-30, 1e37));
    let (layout, [right, up]) = (Layout::new(job.particles, tiles), camera_axes(picture));
    SoftView {
        right: right.into(),
        up: up.into(),
        camera_velocity: (job.lens.to_world.transpose().as_mat3() * Vec3::from(picture.camera.velocity)).into(),
        pre_exposure: picture.camera.pre_exposure,
        tiles: tiles.into(),
        depths: depths.map(|z| z as f32),
        sprite_count: job.particles,
        capacity: layout.capacity,
        offsets_start: layout.offsets_start,
        finest_level: spacing.ilog2(),
        level_count: tiles.max_element().next_power_of_two().max(spacing).ilog2() + 1,
        spacing: spacing as i32,
        limits,
        horizon: (2.0 * (depths[1] + longest_fade)).min(1e38) as f32,
        least_offset,
        least_softness,
        band: 1.0,
        fluid_end: fluids.map_or(0.0, |fluids| (fluids.extent.depth.greatest - job.lens.z_offset).max(0.0) as f32),
        ..SoftView::default()
    }
}
