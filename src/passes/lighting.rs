//! The host's lighting, as `shaders/common/lighting.wgsl` reads it.

use glam::Vec3;

use super::lens::Lens;
use crate::Lighting;
use crate::shaders::LightBlock;

pub(super) fn block(lighting: &Lighting, lens: &Lens, pre_exposure: f32) -> LightBlock {
    let exposed = |color: [f32; 3]| Vec3::from(color) * pre_exposure;
    LightBlock {
        to_world: lens.to_world.as_mat3().to_cols_array_2d().map(|[x, y, z]| [x, y, z, 0.0]),
        direction: Vec3::from(lighting.light_direction).normalize().into(),
        color: exposed(lighting.light_color).into(),
        ambient: lighting.ambient.map(|color| exposed(color).extend(0.0).into()),
        up: Vec3::from(lighting.up).normalize().into(),
        zenith: lighting.zenith_color,
        horizon: lighting.horizon_color,
        ground: lighting.ground_color,
        environment_intensity: lighting.environment_intensity * pre_exposure,
        pre_exposure,
        ..LightBlock::default()
    }
}
