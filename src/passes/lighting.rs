//! The host's lighting, as `shaders/common/lighting.wgsl` reads it.

use glam::{Mat4, Vec3};

use super::Picture;
use super::targets::Targets;
use crate::error::{Result, ensure};
use crate::plan::{Plan, Slot, Source, Step};
use crate::shaders::{CascadeBlock, FogBlock, LampBlock, LightBlock, Resource, Switches};
use crate::{Cascade, Lamp, Lighting, MAX_CASCADES};

const SHADOW_MAPS: [Resource; MAX_CASCADES] =
    [Resource::ShadowMap0, Resource::ShadowMap1, Resource::ShadowMap2, Resource::ShadowMap3];

pub(super) fn switches(lighting: &Lighting) -> Switches {
    Switches::SHADOWED.when(lighting.shadows.cascade_count > 0)
        | Switches::LAMPS.when(lighting.lamp_count > 0)
        | Switches::FOGGED.when(lighting.fog.is_on())
}

pub(super) fn check_shadow_maps(lighting: &Lighting, targets: &Targets) -> Result<()> {
    ensure!(
        lighting.shadows.cascade_count == 0 || targets.has(Slot::ShadowMap(0)),
        InvalidArgument,
        "lighting.shadows has cascades, but shadow_maps[0] is not given; give it, or a cascade_count of 0"
    );
    Ok(())
}

pub(super) fn upload(plan: &mut Plan, picture: &Picture) {
    let (lighting, pre_exposure) = (&picture.lighting, picture.camera.pre_exposure);
    let (fog, shadows) = (&lighting.fog, &lighting.shadows);
    let exposed = |color: [f32; 3]| Vec3::from(color) * pre_exposure;
    let mut block = LightBlock {
        to_world: picture.lens.to_world.as_mat3().to_cols_array_2d().map(|[x, y, z]| [x, y, z, 0.0]),
        direction: Vec3::from(lighting.light_direction).normalize().into(),
        color: exposed(lighting.light_color).into(),
        ambient: lighting.ambient.map(|color| exposed(color).extend(0.0).into()),
        up: Vec3::from(lighting.up).normalize().into(),
        zenith: lighting.zenith_color,
        horizon: lighting.horizon_color,
        ground: lighting.ground_color,
        environment_intensity: lighting.environment_intensity * pre_exposure,
        pre_exposure,
        lamp_count: lighting.lamp_count,
        cascade_count: shadows.cascade_count,
        shadow_strength: shadows.strength,
        shadow_sign: if shadows.reversed_z == 0 { 1.0 } else { -1.0 },
        fog: FogBlock {
            color: exposed(fog.color).into(),
            density: fog.density,
            squared_density: fog.squared_density,
            start: fog.start,
            per_unit: if fog.end > fog.start { (fog.end - fog.start).recip().min(1e30) } else { 0.0 },
            height: fog.height,
            height_density: fog.height_density,
            along_axis: fog.along_axis,
            ..FogBlock::default()
        },
        ..LightBlock::default()
    };
    for (entry, lamp) in block.lamps.iter_mut().zip(&lighting.lamps[..lighting.lamp_count as usize]) {
        *entry = lamp_block(lamp, exposed(lamp.color));
    }
    for (index, cascade) in shadows.cascades.iter().enumerate().take(shadows.cascade_count as usize) {
        let slot = Some(Slot::ShadowMap(index)).filter(|&slot| picture.targets.has(slot)).unwrap_or(Slot::ShadowMap(0));
        block.cascades[index] = cascade_block(cascade, picture.targets.texel(Some(slot)));
        plan.push(Step::Bind(SHADOW_MAPS[index], Source::Host(slot)));
    }
    plan.constants(Resource::Light, &[block]);
}

fn lamp_block(lamp: &Lamp, color: Vec3) -> LampBlock {
    // A point light is a cone with no edge.
    let (outer, width) = match lamp.outer_angle {
        0.0 => (-2.0, 1.0),
        angle => (angle.cos(), (lamp.inner_angle.cos() - angle.cos()).max(1e-4)),
    };
    LampBlock {
        position: lamp.position,
        per_range: lamp.range.recip().min(1e15),
        color: color.into(),
        falloff: lamp.falloff,
        cone: (Vec3::from(lamp.direction).normalize_or_zero().extend(outer) / -width).into(),
    }
}

fn cascade_block(cascade: &Cascade, texel: [f32; 2]) -> CascadeBlock {
    let matrix = Mat4::from_cols_array(&cascade.matrix);
    let [across, down] = [0, 1].map(|axis| texel[axis] / matrix.row(axis).truncate().length());
    CascadeBlock {
        matrix: matrix.to_cols_array_2d(),
        low: cascade.low,
        high: cascade.high,
        texel,
        texel_width: across.max(down).min(1e18),
        ..CascadeBlock::default()
    }
}
