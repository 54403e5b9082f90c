//! Several fluids at once: they hide each other, blend where they mix, and show through each other.

use mizzle::FluidPreset;

use crate::host::*;
use crate::shapes::*;

fn sheet(centre: DVec3, width: f64) -> Vec<[f32; 3]> {
    block(centre, dvec3(width, 2.0, 0.3), 0.0)
}

fn in_flat_light(host: &Host, scene: Vec4) -> Shot {
    Canvas::new(host, Lens::new(128, 128)).scene(wall(9.0, scene)).shoot(|desc| desc.lighting = flat_light())
}

#[test]
fn an_opaque_fluid_hides_another_in_any_order() {
    on_both(|host| {
        let fluids = [(RED, sheet(dvec3(-0.5, 0.0, -2.0), 1.0)), (BLUE, sheet(dvec3(0.0, 0.0, -4.0), 2.0))];
        for order in [[0, 1], [1, 0]] {
            host.clear();
            for (color, positions) in order.map(|index| &fluids[index]) {
                host.add(matte(*color), positions, RADIUS);
            }
            let shot = in_flat_light(host, GREEN);
            for x in 40..61 {
                assert_color(shot.color[[x, 64]], RED, 0.01, "the overlap");
            }
            for x in 71..86 {
                assert_color(shot.color[[x, 64]], BLUE, 0.01, "the far fluid");
            }
        }
    });
}

#[test]
fn interleaved_fluids_blend_their_looks() {
    on_both(|host| {
        let mut parts = [Vec::new(), Vec::new()];
        for position in slab(0.0) {
            let cell = (Vec3::from(position) / SPACING as f32 + 0.25).floor().element_sum();
            parts[cell.rem_euclid(2.0) as usize].push(position);
        }
        host.add(matte(RED), &parts[0], RADIUS);
        host.add(FluidLook { emission: [0.0, 1.0, 0.0], ..matte(BLUE) }, &parts[1], RADIUS);
        let shot = in_flat_light(host, BLACK);
        for color in shot.color.around([64, 64], 12) {
            assert_color(color, vec4(0.5, 0.5, 0.5, 1.0), 0.08, "the mixture");
        }
    });
}

#[test]
fn a_slab_shows_through_a_droplet_and_the_air_between_absorbs_nothing() {
    on_both(|host| {
        let mut droplet = block(dvec3(0.0, 0.0, -1.5), DVec3::splat(0.4), 0.0);
        droplet.retain(|&position| Vec3::from(position).distance(vec3(0.0, 0.0, -1.5)) < 0.2);
        for look in [matte(BLUE), absorber([4.0, 2.0, 0.0])] {
            host.clear();
            host.add(look, &slab(0.0), RADIUS);
            let expected = in_flat_light(host, WHITE).color.centre();
            assert!(expected.z > 0.99 && expected.x < 0.35, "the slab alone is {expected}");
            for absorption in [0.0, 1.0] {
                host.clear();
                host.add(absorber([absorption; 3]), &droplet, RADIUS);
                let alone = in_flat_light(host, WHITE).color.centre();
                assert_near(alone.x.into(), (-0.35 * f64::from(absorption)).exp(), 0.05, "the droplet alone");
                host.add(look, &slab(0.0), RADIUS);
                let shot = in_flat_light(host, WHITE);
                assert!(shot.depth.centre() < 1.4, "the droplet is not in front");
                for color in shot.color.around([64, 64], 3) {
                    assert_color(color, expected * alone, 0.06, "the slab through the droplet");
                }
            }
        }
    });
}

#[test]
fn an_opaque_fluid_shows_under_a_clear_one_that_lies_on_it() {
    on_both(|host| {
        host.add(absorber([0.0, 2.0, 0.0]), &sheet(dvec3(0.0, 0.0, -2.7), 2.0), RADIUS);
        host.add(matte(WHITE), &slab(0.0), RADIUS);
        for color in in_flat_light(host, BLACK).color.around([64, 64], 15) {
            assert_color(color, vec4(1.0, (-0.6f32).exp(), 1.0, 1.0), 0.04, "milk under oil");
        }
    });
}

#[test]
fn a_second_layer_of_one_fluid_adds_its_reflection_and_leaves_a_single_body_alone() {
    on_both(|host| {
        let glass = |depth_layers| FluidLook { depth_layers, absorption: [0.0; 3], scattering: 0.0, ..water() };
        let sky = Lighting {
            zenith_color: [1.0; 3],
            horizon_color: [1.0; 3],
            ground_color: [1.0; 3],
            environment_intensity: 1.0,
            ..darkness()
        };
        let canvas = Canvas::new(host, Lens::new(128, 128)).scene(wall(9.0, BLACK));
        let body = host.add(water(), &[], RADIUS);
        let with_layers = |positions: &[[f32; 3]]| {
            ok(host.push(body, &arrays(positions, RADIUS)));
            [1, 2].map(|layers| {
                host.restyle(body, glass(layers));
                canvas.shoot(|desc| desc.lighting = sky)
            })
        };
        let [one, two] = with_layers(&[slab(0.0), sheet(dvec3(0.0, 0.0, -4.0), 2.0)].concat());
        // Each face of water mirrors a fiftieth.
        assert_near(one.color.centre().x.into(), 0.0204, 0.002, "one face");
        assert_near(two.color.centre().x.into(), 0.0404, 0.004, "two faces");
        let [one, two] = with_layers(&still_water());
        one.assert_alike(&two, "one body");
    });
}

#[test]
fn presets_are_opaque_cloudy_or_glowing_as_their_liquids_are() {
    on_both(|host| {
        let preset = |preset| output(|look| call!(mizzle_fluid_look_preset(look, size_of::<FluidLook>(), preset)));
        let body = host.add(water(), &slab(0.0), RADIUS);
        let seen = |kind: FluidPreset, lighting, scene| {
            host.restyle(body, preset(kind as u32));
            let canvas = Canvas::new(host, Lens::new(64, 64)).scene(wall(5.0, scene));
            canvas.shoot(|desc| desc.lighting = lighting).color.centre().truncate()
        };
        assert_eq!(preset(0), water());
        for opaque in [FluidPreset::Milk, FluidPreset::Paint, FluidPreset::Mercury] {
            assert!(seen(opaque, darkness(), WHITE).max_element() < 0.01, "{opaque:?} lets light through");
        }
        assert!(seen(FluidPreset::Milk, flat_light(), BLACK).min_element() > 0.6);
        let (lava, honey) = (seen(FluidPreset::Lava, darkness(), BLACK), seen(FluidPreset::Honey, darkness(), WHITE));
        assert!(lava.x > 1.0 && lava.x > 3.0 * lava.y && honey.x > 0.5 && honey.z < 0.05, "{lava}, {honey}");
        let mut look = water();
        refused(
            call!(mizzle_fluid_look_preset(&mut look, size_of::<FluidLook>(), 99)),
            Status::InvalidArgument,
            "preset",
        );
    });
}
