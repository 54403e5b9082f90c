//! The scene's point and spot lights, and its fog. Positions are in the world.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use glam::Vec3;
use godot::classes::environment::FogMode;
use godot::classes::light_3d::Param;
use godot::classes::{Camera3D, Environment, Light3D};
use mizzle::{Fog, Lamp, Lighting, MAX_LAMPS};

use super::lighting::{Units, rgb};
use crate::convert::vec3;

/// Keeps the lamps whose light comes nearest to the camera.
pub fn add_lamps<'a>(
    lighting: &mut Lighting,
    lights: impl Iterator<Item = &'a Light3D>,
    camera: &Camera3D,
    units: Units,
) {
    let eye = vec3(camera.get_global_position());
    let gap = |lamp: &Lamp| eye.distance(lamp.position.into()) - lamp.range;
    let mut lamps: Vec<_> = lights.map(|light| lamp(light, units)).filter(|lamp| lamp.color != [0.0; 3]).collect();
    lamps.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
    lamps.truncate(MAX_LAMPS);
    lighting.lamps[..lamps.len()].copy_from_slice(&lamps);
    lighting.lamp_count = lamps.len() as u32;
}

fn lamp(light: &Light3D, units: Units) -> Lamp {
    let (is_spot, transform) = (light.is_class("SpotLight3D"), light.get_global_transform());
    let mut lamp = Lamp {
        position: transform.origin.to_array(),
        range: light.get_param(Param::RANGE).max(0.0),
        color: units.color(light, if is_spot { PI } else { 4.0 * PI }).into(),
        falloff: light.get_param(Param::ATTENUATION).clamp(0.0, 8.0),
        ..Lamp::default()
    };
    if is_spot {
        // Godot's cone fades by another curve. The two are half as bright at the same angle.
        let outer = light.get_param(Param::SPOT_ANGLE).to_radians().clamp(1e-3, PI);
        let half_bright = 0.5f32.powf(light.get_param(Param::SPOT_ATTENUATION));
        let whole = (1.0 - (1.0 - half_bright) / FRAC_1_SQRT_2).max(0.0);
        lamp.direction = (-vec3(transform.basis.col_c())).normalize_or(Vec3::NEG_Y).into();
        (lamp.inner_angle, lamp.outer_angle) = ((1.0 - whole * (1.0 - outer.cos())).acos().min(outer), outer);
    }
    lamp
}

pub fn fog(environment: &Environment, camera: &Camera3D) -> Fog {
    if !environment.is_fog_enabled() {
        return Fog::default();
    }
    let density = environment.get_fog_density().max(0.0);
    let mut fog = Fog {
        color: (rgb(environment.get_fog_light_color()) * environment.get_fog_light_energy().max(0.0)).into(),
        height: environment.get_fog_height(),
        height_density: environment.get_fog_height_density(),
        ..Fog::default()
    };
    if environment.get_fog_mode() == FogMode::EXPONENTIAL {
        fog.density = density;
    } else if density > 0.0 {
        // A straight line stands for Godot's curve, and reaches the same density at its end.
        let end = Some(environment.get_fog_depth_end()).filter(|&end| end > 0.0).unwrap_or(camera.get_far());
        fog.start = environment.get_fog_depth_begin();
        fog.end = fog.start + (end - fog.start).max(0.001) / density;
    }
    fog
}
