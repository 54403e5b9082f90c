//! Point and spot lights, and fog.

use mizzle::{Fog, Lamp, SimpleFluidLook, SoftLook};

use crate::host::*;
use crate::shapes::*;

/// Each kind of look, with a white surface that faces the eye at a distance of 3.
pub fn for_each_surface(host: &Host, test: impl Fn(&str)) {
    host.add(ellipsoids(), &[[0.0, 0.0, -4.0]], 1.0);
    test("an impostor");
    host.clear();
    host.add(
        FluidLook { refractive_index: 1.0, ..matte(WHITE) },
        &block(dvec3(0.0, 0.0, -3.16), dvec3(2.0, 2.0, 0.3), 0.0),
        RADIUS,
    );
    test("fluid");
    host.clear();
    host.add(SoftLook { lit: true, ..SoftLook::default() }, &[[0.0, 0.0, -3.0]], 1.0);
    test("a sprite");
    host.clear();
}

fn centre_in(host: &Host, lighting: Lighting, scene: Vec4) -> Vec4 {
    Canvas::new(host, Lens::new(129, 129)).scene(wall(9.0, scene)).shoot(|desc| desc.lighting = lighting).color.centre()
}

#[test]
fn lamps_fall_off_with_distance_and_outside_their_cones() {
    on_both(|host| {
        for_each_surface(host, |what| {
            let lit_by = |lamps: &[Lamp]| {
                let mut lighting = Lighting { lamp_count: lamps.len() as u32, ..darkness() };
                lighting.lamps[..lamps.len()].copy_from_slice(lamps);
                centre_in(host, lighting, BLACK)
            };
            // Two units away, 60 degrees from the normal.
            let red =
                Lamp { position: [3f32.sqrt(), 0.0, -2.0], color: [4.0, 0.0, 0.0], range: 4.0, ..Lamp::default() };
            let spot = Lamp {
                position: [0.0, 0.0, -2.0],
                color: [0.0, 0.8, 0.0],
                range: 1e3,
                inner_angle: 0.2,
                outer_angle: 0.4,
                ..red
            };
            let expected = vec4(0.5 * (1.0f32 - 1.0 / 16.0).powi(2), 0.8, 0.0, 1.0);
            assert_color(lit_by(&[red, Lamp { direction: [0.1, 0.0, -1.0], ..spot }]), expected, 0.03, what);
            assert_eq!(
                lit_by(&[Lamp { range: 1.9, ..red }, Lamp { direction: [0.5, 0.0, -1.0], ..spot }]),
                BLACK,
                "{what}"
            );
        });
        let (canvas, lighting) = (Canvas::new(host, Lens::new(8, 8)), Lighting { lamp_count: 17, ..darkness() });
        host.next_frame();
        let desc = RecordDesc { lighting, ..canvas.desc() };
        host.gpu.run(|commands| refused(host.record(commands, &desc), Status::LimitExceeded, "lamp_count"));
    });
}

#[test]
fn each_kind_of_fog_hides_each_kind_of_surface() {
    on_both(|host| {
        let blue = Fog { color: [0.0, 0.0, 1.0], ..Fog::default() };
        let fogs = [
            (Fog { density: 0.2, ..blue }, (-0.6f32).exp()),
            (Fog { squared_density: 0.3, ..blue }, (-0.81f32).exp()),
            (Fog { start: 2.0, end: 6.0, ..blue }, 0.75),
            (Fog { height: 2.0, height_density: 0.5, density: 0.1, ..blue }, (-1.0f32).exp()),
        ];
        let check = |what: &str| {
            for (fog, clear) in fogs {
                assert_color(
                    centre_in(host, Lighting { fog, ..flat_light() }, BLACK),
                    BLUE.lerp(WHITE, clear),
                    0.015,
                    what,
                );
            }
        };
        for_each_surface(host, check);
        host.add(
            SimpleFluidLook { opacity: 1.0, tint: [1.0; 3], ..SimpleFluidLook::default() },
            &block(dvec3(0.0, 0.0, -3.025), dvec3(2.0, 2.0, 0.05), 0.0),
            RADIUS,
        );
        check("the simple fluid");

        // What the fog before a fluid adds is not absorbed by it.
        host.clear();
        host.add(absorber([5.0; 3]), &slab(0.0), RADIUS);
        let (fog, passed, clear) = (fogs[0].0, (-1.5f32).exp(), (-0.2f32 * 2.84).exp());
        let expected = vec4(0.0, 0.0, 1.0 - clear + clear * passed, 1.0);
        assert_color(centre_in(host, Lighting { fog, ..darkness() }, BLUE), expected, 0.015, "clear fluid");
    });
}
