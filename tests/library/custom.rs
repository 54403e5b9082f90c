//! A host's own shading function, and the outputs from which a host composites by itself.

use std::ffi::CString;

use mizzle::{SimpleFluidLook, Texture};

use crate::host::*;
use crate::shapes::*;

fn lens() -> Lens {
    Lens::new(96, 96)
}

pub fn set(host: &Host, body: Body, source: &str, parameters: &[[f32; 4]], textures: [Texture; 4]) -> Status {
    let source = CString::new(source).unwrap();
    let (parameter_count, parameters) = (parameters.len() as u32, parameters.as_ptr().cast());
    let desc = ShadingDesc {
        source: source.as_ptr(),
        parameters,
        parameter_count,
        textures,
        ..defaults(mizzle_shading_desc_init)
    };
    call!(mizzle_look_set_shading(host.context, body.desc.look, &desc))
}

pub fn returning(value: &str) -> String {
    format!("fn shade(s: Surface) -> vec4f {{ return {value}; }}")
}

fn bodies(host: &Host) -> [Body; 2] {
    let fluid = host.add(water(), &block(dvec3(-0.7, 0.0, -3.0), dvec3(1.0, 1.5, 0.3), 20.0), RADIUS);
    [fluid, host.add(ellipsoids(), &[[0.8, 0.0, -3.0]], 0.5)]
}

#[test]
fn the_function_gets_the_surface() {
    // One field for each value of the first parameter, moved so that none is negative.
    let source = "fn shade(s: Surface) -> vec4f {
        let fields = array(s.position + 4.0, s.normal + 1.0, s.to_eye + 1.0, vec3f(s.depth, s.uv), vec3f(s.thickness),
            s.color.rgb, s.behind.rgb, scene_at(s.uv).rgb, s.lit.rgb,
            light_color() + light_direction() * pre_exposure());
        return vec4f(fields[u32(parameter(0).x)], 1.0);
    }";
    on_both(|host| {
        let bodies = bodies(host);
        bodies.iter().for_each(|&body| host.edit(body, |desc| desc.color = [0.9, 0.5, 0.25, 1.0]));
        for lens in [lens(), lens().ortho(3.0)] {
            let scene = vec4(0.2, 0.4, 0.6, 1.0);
            let canvas = Canvas::new(host, lens).scene(wall(5.0, scene));
            bodies.iter().for_each(|body| {
                ok(call!(mizzle_look_set_shading(host.context, body.desc.look, &defaults(mizzle_shading_desc_init))))
            });
            let (own, rays, light) = (canvas.shoot(|_| ()), lens.rays(), Lighting::default());
            for field in 0..10 {
                bodies.iter().for_each(|&body| ok(set(host, body, source, &[[field as f32; 4]], Default::default())));
                let shot = canvas.shoot(|_| ());
                for pixel in [[27, 40], [69, 44]] {
                    let (ray, depth, uv) = (rays.of(pixel), own.depth[pixel], centre_of(pixel) / 96.0);
                    let sphere = Ellipsoid::sphere(dvec3(0.8, 0.0, -3.0), 0.5).span(ray);
                    let chord = sphere.map_or(own.thickness[pixel], |[near, far]| (far - near) * ray.step.length());
                    let expected = [
                        (ray.at(depth) + 4.0).as_vec3(),
                        (own.normal[pixel] + 1.0).as_vec3(),
                        (1.0 - ray.step.normalize()).as_vec3(),
                        dvec3(depth, uv.x, uv.y).as_vec3(),
                        Vec3::splat(chord as f32),
                        vec3(0.9, 0.5, 0.25),
                        scene.truncate(),
                        scene.truncate(),
                        own.color[pixel].truncate(),
                        Vec3::from(light.light_color) + Vec3::from(light.light_direction).normalize(),
                    ];
                    assert_color(
                        shot.color[pixel],
                        expected[field].extend(1.0),
                        0.01,
                        &format!("field {field} at {pixel:?}"),
                    );
                }
            }
        }
    });
}

#[test]
fn each_look_keeps_its_own_function_and_parameters() {
    on_both(|host| {
        let places = [-1.2, -0.4, 0.4, 1.2];
        let solids = places.map(|x| host.add(ellipsoids(), &[[x, 0.6, -3.0]], 0.3));
        let fluids =
            places.map(|x| host.add(water(), &block(dvec3(x.into(), -0.6, -3.0), DVec3::splat(0.5), 0.0), RADIUS));
        let plain = host.shoot(lens());
        for bodies in [solids, fluids] {
            ok(set(host, bodies[0], &returning("parameter(0)"), &[RED.into()], Default::default()));
            ok(set(host, bodies[2], &returning("parameter(0)"), &[GREEN.into()], Default::default()));
            ok(set(
                host,
                bodies[3],
                &returning("parameter(1) + parameter(15)"),
                &[RED.into(), BLUE.into()],
                Default::default(),
            ));
        }
        let shot = host.shoot(lens());
        assert_eq!(shot.covered(), plain.covered());
        for y in [31, 65] {
            for (x, color) in [(14, RED), (37, plain.color[[37, y]]), (59, GREEN), (82, BLUE)] {
                assert_color(shot.color[[x, y]], color, 0.004, &format!("({x}, {y})"));
            }
        }
    });
}

#[test]
fn the_hosts_names_do_not_clash_with_mizzles() {
    let source = "\u{feff}// Saved on Windows.\r\nstruct Job { light: f32 }\r\nconst job = 0.5;\r\n\
        var<private> keys = 0.25;\r\n\
        fn fresnel(x: f32) -> f32 { return x; }\r\nfn unused() -> vec3f { return sky_at(vec3f(1.0), 0.0); }\r\n\
        fn shade(s: Surface) -> vec4f { return vec4f(fresnel(Job(job).light), keys, 0.0, 1.0); } // no newline";
    on_both(|host| {
        bodies(host).iter().for_each(|&body| ok(set(host, body, source, &[], Default::default())));
        let shot = host.shoot(lens());
        assert_eq!([shot.color[[27, 40]], shot.color[[69, 44]]], [vec4(0.5, 0.25, 0.0, 1.0); 2]);
    });
}

#[test]
fn a_result_that_is_not_a_number_stays_out_of_the_picture() {
    on_both(|host| {
        let source = returning("vec4f(parameter(0).x / parameter(0).y, 1.0 / parameter(0).x, -1.0, -1.0)");
        bodies(host).iter().for_each(|&body| ok(set(host, body, &source, &[], Default::default())));
        // Reading a shot fails on any pixel that is not finite.
        assert!(host.shoot(lens()).depth[[69, 44]] > 0.0);
    });
}

#[test]
fn a_faulty_function_gets_the_compilers_message_and_the_old_look_stays() {
    on_both(|host| {
        let [body, _] = bodies(host);
        ok(set(host, body, &returning("parameter(0)"), &[RED.into()], Default::default()));
        let before = host.shoot(lens());
        let good = returning("s.lit");
        for (source, message) in [
            ("fn shade(s: Surface) -> vec4f {\n\n    return s.colour;\n}".into(), "shading.source:3:"),
            ("fn shade(s: Surface) -> vec4f {\n    return s.normal;\n}".into(), "shading.source:2:"),
            ("fn shade(s: Surface) -> vec4f {\n    return s.lit\n}".into(), "shading.source:3:"),
            ("fn shade(s: Surface) -> vec4f { return s.lit;".into(), "bracket"),
            (String::new(), "fn shade(surface: Surface) -> vec4f"),
            ("fn shade(s: f32) -> vec4f { return vec4f(s); }".into(), "shade"),
            (format!("@group(0) @binding(99) var<uniform> mine: vec4f;\n{good}"), "binding"),
            (format!("@compute @workgroup_size(1) fn other() {{}}\n{good}"), "entry point"),
            (returning("vec4f(f32(mizzle_keys[0]))"), "mizzle_"),
        ] {
            refused(set(host, body, &source, &[], Default::default()), Status::InvalidArgument, message);
        }
        refused(set(host, body, &" ".repeat(70_000), &[], Default::default()), Status::LimitExceeded, "shading.source");
        refused(
            set(host, body, &good, &[[0.0; 4]; 17], Default::default()),
            Status::LimitExceeded,
            "shading.parameters",
        );
        refused(
            set(host, body, &good, &[[f32::NAN; 4]], Default::default()),
            Status::InvalidArgument,
            "shading.parameters",
        );
        host.shoot(lens()).assert_same(&before, "after the refusals");

        let simple = host.add(SimpleFluidLook::default(), &[], RADIUS);
        refused(set(host, simple, &good, &[], Default::default()), Status::InvalidArgument, "look");
    });
}

#[test]
fn a_host_can_take_the_fluids_buffers_and_no_picture() {
    on_both(|host| {
        let points = slab(0.0);
        let colors: Vec<_> = points.iter().map(|at| if at[0] < 0.0 { RED } else { BLUE }.to_array()).collect();
        host.add_arrays(water(), &ParticleArrays { colors: array(&colors), ..arrays(&points, RADIUS) });
        let canvas = Canvas::new(host, lens());
        let tint = Image::new(host.gpu, canvas.color.spec);
        tint.write(|_| Vec4::ZERO);
        let whole = canvas.shoot(|_| ());
        let parts =
            canvas.shoot(|desc| (desc.color_target, desc.color_output) = (HostImage::default(), tint.describe()));
        assert!(parts.color.values.iter().all(|&color| color == Vec4::ZERO), "the target was drawn into");
        assert!(parts.depth == whole.depth && parts.normal == whole.normal && parts.thickness == whole.thickness);
        let tint = tint.read();
        for (x, color) in [(2, Vec4::ZERO), (35, RED), (61, BLUE)] {
            assert_color(tint[[x, 48]], color, 0.004, "the colour output");
        }
    });
}
