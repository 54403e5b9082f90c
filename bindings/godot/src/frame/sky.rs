//! Draws a sky on the six faces of a cube, when it first shows and after it has changed enough to notice. Godot lends no
//! image of its own, and its way to bake one waits for the GPU.

use godot::classes::light_3d::Param;
use godot::classes::rendering_server::{EnvironmentAmbientSource, EnvironmentBg, EnvironmentReflectionSource};
use godot::classes::rendering_server::{LightParam, ViewportUpdateMode};
use godot::classes::{DirectionalLight3D, Material, RenderingServer};
use godot::prelude::*;

use super::fingerprint::Fingerprint;
use super::lighting::Units;
use crate::owned::ServerRid;
use crate::work::{FACE, Sky, on_cube};

/// A sky as one camera sees it.
pub struct SeenSky {
    /// Its environment and itself.
    pub key: (Rid, Rid),
    pub material: Option<Gd<Material>>,
    pub orientation: Basis,
    pub energy: f32,
    pub suns: Vec<Gd<DirectionalLight3D>>,
    pub units: Units,
    pub eye: Vector3,
    /// As in [`Sky`].
    pub ambient: f32,
    pub reflected: bool,
}

/// A world of its own, with a copy of the sky and its suns. The fields are freed in this order.
pub struct SkyCapture {
    faces: [(ServerRid, ServerRid); 6],
    /// Each with its light.
    suns: Vec<(ServerRid, ServerRid)>,
    scenario: ServerRid,
    environment: ServerRid,
    sky: ServerRid,
    fingerprint: Option<Fingerprint>,
    captures: u64,
}

impl SkyCapture {
    pub fn new() -> Self {
        let mut server = RenderingServer::singleton();
        let [scenario, environment, sky] = [server.scenario_create(), server.environment_create(), server.sky_create()];
        server.sky_set_radiance_size(sky, 32);
        server.environment_set_background(environment, EnvironmentBg::SKY);
        server.environment_set_sky(environment, sky);
        (server.environment_set_ambient_light_ex(environment, Color::BLACK))
            .ambient(EnvironmentAmbientSource::DISABLED)
            .reflection_source(EnvironmentReflectionSource::DISABLED)
            .done();
        server.scenario_set_environment(scenario, environment);
        let faces = [(); 6].map(|()| {
            let (viewport, camera) = (server.viewport_create(), server.camera_create());
            server.camera_set_perspective(camera, 90.0, 0.1, 10.0);
            server.viewport_set_size(viewport, FACE as i32, FACE as i32);
            server.viewport_set_use_hdr_2d(viewport, true);
            server.viewport_set_disable_2d(viewport, true);
            server.viewport_set_positional_shadow_atlas_size(viewport, 0);
            server.viewport_set_scenario(viewport, scenario);
            server.viewport_attach_camera(viewport, camera);
            server.viewport_set_active(viewport, true);
            (ServerRid(viewport), ServerRid(camera))
        });
        let [scenario, environment, sky] = [scenario, environment, sky].map(ServerRid);
        Self { faces, suns: Vec::new(), scenario, environment, sky, fingerprint: None, captures: 0 }
    }

    /// Has the faces drawn in this frame, if the sky has changed.
    pub fn follow(&mut self, seen: &SeenSky) {
        let fingerprint = Fingerprint::of(seen);
        if self.fingerprint.as_ref().is_some_and(|known| known.is_close(&fingerprint)) {
            return;
        }
        (self.fingerprint, self.captures) = (Some(fingerprint), self.captures + 1);
        let mut server = RenderingServer::singleton();
        server.sky_set_material(self.sky.0, seen.material.as_ref().map_or(Rid::Invalid, |it| it.get_rid()));
        server.environment_set_sky_orientation(self.environment.0, seen.orientation);
        server.environment_set_bg_energy(self.environment.0, seen.energy, 1.0);
        self.suns = seen.suns.iter().map(|sun| self.copy(sun, seen.units)).collect();
        for (face, (viewport, camera)) in self.faces.iter().enumerate() {
            let [ahead, top] = [0.0, -1.0].map(|v| Vector3::from_array(on_cube(face, 0.0, v).into()));
            let basis = Basis::from_cols(ahead.cross(top - ahead), top - ahead, -ahead);
            server.camera_set_transform(camera.0, Transform3D::new(basis, seen.eye));
            server.viewport_set_update_mode(viewport.0, ViewportUpdateMode::ONCE);
        }
    }

    pub fn for_view(&self, seen: &SeenSky) -> Sky {
        let faces = self.faces.each_ref().map(|(viewport, _)| viewport.0);
        Sky { faces, capture: self.captures, ambient: seen.ambient, reflected: seen.reflected }
    }

    fn copy(&self, sun: &DirectionalLight3D, units: Units) -> (ServerRid, ServerRid) {
        let mut server = RenderingServer::singleton();
        let light = server.directional_light_create();
        server.light_set_color(light, units.tint(sun));
        server.light_set_negative(light, sun.is_negative());
        server.light_set_param(light, LightParam::ENERGY, sun.get_param(Param::ENERGY) * units.exposure);
        server.light_set_param(light, LightParam::INTENSITY, sun.get_param(Param::INTENSITY));
        server.light_set_param(light, LightParam::SIZE, sun.get_param(Param::SIZE));
        let instance = server.instance_create2(light, self.scenario.0);
        server.instance_set_transform(instance, sun.get_global_transform());
        (ServerRid(instance), ServerRid(light))
    }
}
