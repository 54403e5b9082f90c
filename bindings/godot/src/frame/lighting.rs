//! A camera's sun, ambient light and sky, as Godot's own materials get them.

use std::cell::RefCell;
use std::f32::consts::PI;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::directional_light_3d::SkyMode;
use godot::classes::environment::{AmbientSource, BgMode, ReflectionSource};
use godot::classes::light_3d::Param;
use godot::classes::{Camera3D, CameraAttributes, CameraAttributesPhysical, DirectionalLight3D, Environment};
use godot::classes::{Light3D, Material, ProjectSettings, RenderingServer, World3D};
use godot::prelude::*;
use mizzle::Lighting;
use rustc_hash::FxHashMap;

use super::lamps::{add_lamps, fog};
use super::scenery::{Scenery, scenario_of};
use crate::convert::{linear, mat3, vec3};
use crate::work::{Fingerprint, Sky};

/// A direction counts for this much in a fingerprint, beside a colour.
const DIRECTION_WEIGHT: f32 = 0.25;

/// The light on particles of these layers. Positions are in the world.
///
/// The ambient light lacks the share of the sky, which only the render thread can know.
pub fn light(world: &World3D, camera: &Camera3D, layers: u32, scenery: &Scenery) -> (Lighting, Option<Sky>) {
    let units = Units::new(world, camera);
    let shines = |light: &Light3D| {
        light.is_visible_in_tree()
            && light.get_layer_mask() & camera.get_cull_mask() != 0
            && light.get_cull_mask() & layers != 0
            && scenario_of(light) == Some(world.get_scenario())
    };
    let suns: Vec<_> = scenery.suns.iter().filter(|sun| shines(sun)).map(|sun| Sun::new(sun, units)).collect();
    let lights = suns.iter().filter(|sun| sun.mode != SkyMode::SKY_ONLY);
    let brightest = lights.max_by(|a, b| a.color.element_sum().total_cmp(&b.color.element_sum()));
    let mut lighting = Lighting { light_color: [0.0; 3], ambient: [[0.0; 3]; 9], ..Lighting::default() };
    if let Some(sun) = brightest {
        (lighting.light_direction, lighting.light_color) = (sun.direction.into(), sun.color.into());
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
    let sky = environment.get_sky().filter(|_| reflected || share > 0.0).map(|sky| {
        let rotation = mat3(Basis::from_euler(EulerOrder::YXZ, environment.get_sky_rotation()));
        let mut fingerprint = fingerprint(&environment, &suns, units.exposure);
        fingerprint.numbers.extend((rotation * DIRECTION_WEIGHT).to_cols_array());
        sky.get_material().inspect(|material| add_material(&mut fingerprint, material));
        Sky {
            environment: environment.get_rid(),
            rid: sky.get_rid(),
            fingerprint,
            rotation,
            ambient: share * energy,
            reflected,
        }
    });
    (lighting, sky)
}

struct Sun {
    direction: Vec3,
    color: Vec3,
    mode: SkyMode,
}

impl Sun {
    fn new(light: &DirectionalLight3D, units: Units) -> Self {
        Self {
            direction: vec3(light.get_global_basis().col_c()).normalize_or(Vec3::Y),
            color: units.color(light, 1.0),
            mode: light.get_sky_mode(),
        }
    }
}

/// How a camera sees the strength of lights.
#[derive(Clone, Copy)]
pub struct Units {
    physical: bool,
    exposure: f32,
}

impl Units {
    fn new(world: &World3D, camera: &Camera3D) -> Self {
        let setting = ProjectSettings::singleton().get_setting("rendering/lights_and_shadows/use_physical_light_units");
        let (physical, attributes) =
            (setting.booleanize(), camera.get_attributes().or_else(|| world.get_camera_attributes()));
        Self { physical, exposure: attributes.map_or(1.0, |attributes| exposure(attributes, physical)) }
    }

    /// The colour of a white surface that faces a light. In physical units, its intensity is spread over `steradians`.
    pub fn color(self, light: &Light3D, steradians: f32) -> Vec3 {
        let mut color = rgb(light.get_color()) * light.get_param(Param::ENERGY) * self.exposure;
        if self.physical {
            color *= rgb(light.get_correlated_color()) * light.get_param(Param::INTENSITY) / (steradians * PI);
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

fn fingerprint(environment: &Environment, suns: &[Sun], exposure: f32) -> Fingerprint {
    let mut numbers = vec![environment.get_bg_energy_multiplier() * environment.get_bg_intensity() * exposure];
    for sun in suns.iter().filter(|sun| sun.mode != SkyMode::LIGHT_ONLY) {
        numbers.extend([sun.direction * DIRECTION_WEIGHT, sun.color].iter().flat_map(Vec3::to_array));
    }
    Fingerprint { numbers, hashes: Vec::new() }
}

/// Sky materials do not signal their changes.
fn add_material(fingerprint: &mut Fingerprint, material: &Gd<Material>) {
    let code = material.get("shader").try_to::<Gd<Object>>().map_or(0, |shader| shader.get("code").hash_u32());
    fingerprint.hashes.push(code);
    for name in property_names(material, code).iter() {
        let value = material.get(name);
        match value.get_type() {
            VariantType::FLOAT => fingerprint.numbers.push(value.to()),
            VariantType::COLOR => fingerprint.numbers.extend(linear(value.to()).to_array()),
            VariantType::VECTOR2 => fingerprint.numbers.extend(value.to::<Vector2>().to_array()),
            VariantType::VECTOR3 => fingerprint.numbers.extend(value.to::<Vector3>().to_array()),
            _ => fingerprint.hashes.push(value.hash_u32()),
        }
    }
}

/// Listing a shader's parameters waits for the render thread, so it is done once for each text of the shader.
fn property_names(material: &Gd<Material>, code: u32) -> Rc<[String]> {
    type Names = FxHashMap<InstanceId, (u32, Rc<[String]>)>;
    thread_local!(static KNOWN: RefCell<Names> = RefCell::default());
    KNOWN.with_borrow_mut(|known| {
        known.retain(|id, (listed, _)| id.lookup_validity() && (*id != material.instance_id() || *listed == code));
        let list = || material.get_property_list().iter_shared().map(|it| it.at("name").to_string()).collect();
        known.entry(material.instance_id()).or_insert_with(|| (code, list())).1.clone()
    })
}
