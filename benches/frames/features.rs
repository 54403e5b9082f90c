//! What each of the fluid's features adds to its frame.

use glam::{Mat4, Vec3};
use mizzle::{Container, ContainerShape, FluidPreset, Fog, Lamp, Stages};

use crate::effect::{Effect, Role, Side};
use crate::library::{self, Setup};
use crate::options::Options;

macro_rules! side {
    ($name:literal, $title:literal, $role:ident, $edit:expr) => {
        Side {
            name: $name,
            title: $title,
            role: Role::$role,
            run: |bench, scene| {
                let (mut setup, edit): (_, fn(&mut Setup)) = (Setup::default(), $edit);
                edit(&mut setup);
                library::measure_setup(bench, scene, &setup)
            },
        }
    };
}

pub const EFFECT: Effect = Effect {
    name: "features",
    sides: &[
        side!("rust", "None", Mizzle, |_| ()),
        side!("buffers", "From a GPU buffer", Control, |setup| setup.in_buffer = true),
        side!("actors", "In 100 actors", Control, |setup| setup.actors = 100),
        side!("crowd", "In 1,000 actors", Control, |setup| setup.actors = 1000),
        side!("advance", "Advanced", Control, |setup| (setup.moving, setup.actor.advance) = (true, 0.001)),
        side!("container", "In a container", Control, |setup| {
            let axes = [0.98, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 0.49];
            setup.actor.container = Container { shape: ContainerShape::Box, axes, ..Container::default() };
        }),
        side!("foam", "Derived foam", Control, |setup| (setup.moving, setup.fluid().foam) = (true, 1.0)),
        side!("layers", "Two depth layers", Control, |setup| setup.fluid().depth_layers = 2),
        side!("mixed", "Two looks, side by side", Control, |setup| {
            (setup.actors, setup.second_look) = (2, Some(FluidPreset::Milk.into()));
        }),
        side!("lamps", "Four lamps", Control, |setup| {
            setup.lighting.lamp_count = 4;
            setup.lighting.lamps.fill(Lamp { position: [0.0, 1.5, 0.0], color: [0.2; 3], ..Lamp::default() });
        }),
        side!("fog", "Fog", Control, |setup| setup.lighting.fog =
            Fog { density: 0.1, color: [0.5; 3], ..Fog::default() }),
        side!("shadowed", "Receives shadows", Control, shadowed),
        side!("shadows", "Casts and receives shadows", Control, |setup| {
            shadowed(setup);
            setup.casting = Some(Stages { shadow: true, opaque: false, transparent: false, screen: false });
        }),
        side!("motion", "Writes depth and motion vectors", Control, |setup| {
            (setup.moving, setup.motion, setup.fluid().write_depth) = (true, true, true);
        }),
        side!("stereo", "Two eyes", Control, |setup| setup.eyes = 2),
        side!("msaa", "Four samples", Yardstick, |setup| setup.samples = 4),
        side!("underwater", "From under water", Yardstick, |setup| setup.eye = Some(Vec3::new(0.5, 0.25, 0.3))),
    ],
    scenes: Options::scenes,
    checks: |_| None,
};

fn shadowed(setup: &mut Setup) {
    let to_image = Mat4::from_translation(Vec3::new(0.5, 0.5, 0.0)) * Mat4::from_scale(Vec3::new(0.5, -0.5, 1.0));
    let [view, projection] = library::sun(&setup.lighting);
    setup.lighting.shadows.cascade_count = 1;
    setup.lighting.shadows.cascades[0].matrix = (to_image * projection * view).to_cols_array();
}
