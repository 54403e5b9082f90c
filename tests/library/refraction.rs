//! How the fluid bends the scene behind it.

use crate::host::*;
use crate::optics::{clear, lens, middle};
use crate::shapes::*;

#[test]
fn refraction_shifts_a_sunken_wall_as_snell_says() {
    let (lens, tilt) = (lens().ortho(2.0), 40f64.to_radians());
    let (ramp, depth) = (|ray: Ray| Some((3.0, (ray.origin * 0.5 + 0.5).extend(1.0).as_vec4())), 0.4 / tilt.cos());
    on_both(|host| {
        let body = host.add(water(), &block(dvec3(0.0, 0.0, -3.0), dvec3(2.0, 2.0, 0.8), 40.0), RADIUS);
        let canvas = Canvas::new(host, lens).scene(ramp);
        let still = middle(&canvas.blank());
        for (index, refraction) in [(1.333, 1.0), (1.333, 2.0), (1.333, 0.0), (2.0, 1.0), (1.0, 1.0)] {
            host.restyle(body, FluidLook { refractive_index: index as f32, refraction: refraction as f32, ..clear() });
            let shift = 2.0 * (middle(&canvas.shoot(|desc| desc.lighting = darkness())) - still).as_dvec4();
            let expected = -refraction * depth * (tilt - (tilt.sin() / index).asin()).tan();
            assert_near(
                shift.x,
                expected,
                0.15 * expected.abs() + 0.002,
                &format!("the shift for {index} × {refraction}"),
            );
            assert_near(shift.y, 0.0, 0.005, "the shift across the tilt");
        }
    });
}

#[test]
fn refraction_past_the_pictures_edge_does_not_smear_that_edge() {
    let (lens, ramp) = (Lens::new(96, 32).ortho(0.4), |ray: Ray| Some((9.0, WHITE * (ray.origin.x + 1.0) as f32)));
    on_both(|host| {
        host.add(FluidLook { refraction: 2.0, ..clear() }, &slab(40.0), RADIUS);
        let canvas = Canvas::new(host, lens).scene(ramp);
        let (blank, shot) = (canvas.blank(), canvas.shoot(|desc| desc.lighting = darkness()));
        assert!(blank.color[[48, 16]].x - shot.color[[48, 16]].x > 0.05, "the ramp is not refracted");
        for x in (0..88).step_by(4) {
            let rise = |shot: &Shot| shot.color[[x + 8, 16]].x - shot.color[[x, 16]].x;
            assert!(rise(&shot) > 0.3 * rise(&blank), "the ramp is stretched flat at column {x}");
        }
    });
}

#[test]
fn no_foreground_leaks_into_refraction() {
    let scenery = |ray: Ray| Some(if (ray.step.x - 0.1 * ray.step.y).abs() < 0.04 { (1.0, RED) } else { (5.0, GREEN) });
    on_both(|host| {
        for (tilt, refraction, refraction_downsample, surface_downsample) in
            [(40.0, 1.0, 1, 1), (-40.0, 4.0, 1, 1), (40.0, 1.0, 2, 2), (-40.0, 2.0, 4, 1), (40.0, 2.0, 1, 4)]
        {
            host.clear();
            host.add(
                FluidLook { refraction, refraction_downsample, surface_downsample, ..water() },
                &slab(tilt),
                RADIUS,
            );
            let canvas = Canvas::new(host, Lens::new(201, 199)).scene(scenery);
            let (blank, shot) = (canvas.blank(), canvas.shoot(|desc| desc.lighting = darkness()));
            assert!(shot.covered().len() > 5000);
            for pixel in pixels(canvas.lens.size) {
                let color = shot.color[pixel];
                let right = if blank.color[pixel] == RED { color == RED } else { color.x == 0.0 && color.y > 0.0 };
                assert!(right, "{color} at {pixel:?}, downsampled {refraction_downsample} and {surface_downsample}");
            }
        }
    });
}

#[test]
fn no_impostor_before_the_fluid_leaks_into_refraction() {
    on_both(|host| {
        host.add(FluidLook { refraction: 3.0, ..clear() }, &slab(40.0), RADIUS);
        host.edit(host.add(ellipsoids(), &[[0.0, 0.0, -1.0]], 0.1), |desc| desc.color = RED.into());
        let shot = Canvas::new(host, lens()).scene(wall(5.0, GREEN)).shoot(|desc| desc.lighting = flat_light());
        assert_eq!(shot.color.centre(), RED);
        for pixel in shot.covered() {
            let color = shot.color[pixel];
            assert!(
                if shot.depth[pixel] < 1.1 { color == RED } else { color.x == 0.0 && color.y > 0.0 },
                "{color} at {pixel:?}"
            );
        }
    });
}
