//! A camera's sun, ambient light and sky, as Godot's own materials get them.

use std::f32::consts::PI;

use glam::Vec3;
use godot::classes::directional_light_3d::SkyMode;
use godot::classes::environment::{AmbientSource, BgMode, ReflectionSource};
use godot::classes::light_3d::Param;
use godot::classes::{Camera3D, CameraAttributes, CameraAttributesPhysical, DirectionalLight3D};
use godot::classes::{Light3D, ProjectSettings, RenderingServer, World3D};
use godot::prelude::*;
use mizzle::Lighting;

use super::lamps::{add_lamps, fog};
use super::scenery::{Scenery, scenario_of};
use super::sky::SeenSky;
use crate::convert::{linear, vec3};

/// The light on particles of these layers. Positions are in the world.
///
/// The ambient light lacks the share of the sky, which only the render thread can know.
pub fn light(world: &World3D, camera: &Camera3D, layers: u32, scenery: &Scenery) -> (Lighting, Option<SeenSky>) {
    let units = Units::new(world, camera);
    let shines = |light: &Light3D| {
        light.is_visible_in_tree()
            && light.get_layer_mask() & camera.get_cull_mask() != 0
            && light.get_cull_mask() & layers != 0
            && scenario_of(light) == Some(world.get_scenario())
    };
    let suns = |unless: SkyMode| scenery.suns.iter().filter(move |sun| shines(sun) && sun.get_sky_mode() != unless);
    let lights = suns(SkyMode::SKY_ONLY).map(|sun| (toward(sun), units.color(sun, 1.0)));
    let brightest = lights.max_by(|(_, a), (_, b)| a.element_sum().total_cmp(&b.element_sum()));
    let mut lighting = Lighting { light_color: [0.0; 3], ambient: [[0.0; 3]; 9], ..Lighting::default() };
    if let Some((direction, color)) = brightest {
        (lighting.light_direction, lighting.light_color) = (direction.into(), color.into());
    }
    add_lamps(&mut lighting, scenery.lamps.iter().map(|lamp| &**lamp).filter(|lamp| shines(lamp)), camera, units);

    let clear_color = rgb(RenderingServer::singleton().get_default_clear_color());
    let environment = camera.get_environment().or_else(|| world.get_environment());
    let Some(environment) = environment.or_else(|| world.get_fallback_environment()) else {
        lighting.ambient[0] = clear_color.into();
        surround(&mut lighting, clear_color);
        return (lighting, None);
    };
    lighting.fog = fog(&environment, camera);
    let (mode, energy) = (environment.get_background(), environment.get_bg_energy_multiplier().max(0.0));
    let background = energy * if mode == BgMode::COLOR { rgb(environment.get_bg_color()) } else { clear_color };
    let own_ambient = rgb(environment.get_ambient_light_color()) * environment.get_ambient_light_energy();
    let (ambient, share) = match (environment.get_ambient_source(), mode) {
        (AmbientSource::BG, BgMode::COLOR | BgMode::CLEAR_COLOR) => (background, 0.0),
        (AmbientSource::BG, BgMode::SKY) | (AmbientSource::SKY, _) => {
            (own_ambient, environment.get_ambient_light_sky_contribution())
        }
        (AmbientSource::COLOR, _) => (own_ambient, 0.0),
        _ => (Vec3::ZERO, 0.0),
    };
    lighting.ambient[0] = (ambient * (1.0 - share)).into();
    let reflection = environment.get_reflection_source();
    surround(&mut lighting, if reflection == ReflectionSource::DISABLED { Vec3::ZERO } else { background });

    let reflected = reflection == ReflectionSource::SKY || reflection == ReflectionSource::BG && mode == BgMode::SKY;
    let sky = environment.get_sky().filter(|_| reflected || share > 0.0).map(|sky| SeenSky {
        key: (environment.get_rid(), sky.get_rid()),
        material: sky.get_material(),
        orientation: Basis::from_euler(EulerOrder::YXZ, environment.get_sky_rotation()),
        energy: energy * units.exposure * if units.physical { environment.get_bg_intensity() } else { 1.0 },
        suns: suns(SkyMode::LIGHT_ONLY).cloned().collect(),
        units,
        eye: camera.get_global_position(),
        ambient: share * energy,
        reflected,
    });
    (lighting, sky)
}

pub fn toward(sun: &DirectionalLight3D) -> Vec3 {
    vec3(sun.get_global_basis().col_c()).normalize_or(Vec3::Y)
}

/// How a camera sees the strength of lights.
#[derive(Clone, Copy)]
pub struct Units {
    physical: bool,
    pub exposure: f32,
}

impl Units {
    fn new(world: &World3D, camera: &Camera3D) -> Self {
        let setting = ProjectSettings::singleton().get_setting("rendering/lights_and_shadows/use_physical_light_units");
        let (physical, attributes) =
            (setting.booleanize(), camera.get_attributes().or_else(|| world.get_camera_attributes()));
        Self { physical, exposure: attributes.map_or(1.0, |attributes| exposure(attributes, physical)) }
    }

    /// A light's colour with that of its temperature, in sRGB.
    pub fn tint(self, light: &Light3D) -> Color {
        let color = light.get_color();
        if self.physical {
            (color.srgb_to_linear() * light.get_correlated_color().srgb_to_linear()).linear_to_srgb()
        } else {
            color
        }
    }

    /// The colour of a white surface that faces a light. In physical units, its intensity is spread over `steradians`.
    pub fn color(self, light: &Light3D, steradians: f32) -> Vec3 {
        let mut color = rgb(self.tint(light)) * light.get_param(Param::ENERGY) * self.exposure;
        if self.physical {
            color *= light.get_param(Param::INTENSITY) / (steradians * PI);
        }
        if light.is_negative() { Vec3::ZERO } else { color.max(Vec3::ZERO) }
    }
}

pub fn rgb(color: Color) -> Vec3 {
    linear(color).truncate().max(Vec3::ZERO)
}

/// Gives fluid one colour to reflect.
fn surround(lighting: &mut Lighting, color: Vec3) {
    [lighting.zenith_color, lighting.horizon_color, lighting.ground_color] = [color.into(); 3];
}

/// The factor that Godot puts on lights, which it does not tell.
fn exposure(attributes: Gd<CameraAttributes>, physical: bool) -> f32 {
    let (factor, iso) = (attributes.get_exposure_multiplier(), attributes.get_exposure_sensitivity());
    match attributes.try_cast::<CameraAttributesPhysical>() {
        _ if !physical => factor,
        Ok(camera) => factor * iso / (120.0 * camera.get_aperture().powi(2) * camera.get_shutter_speed()),
        Err(_) => factor * iso / 3_072_007.0,
    }
}
