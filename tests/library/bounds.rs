//! A job works only on the part of the picture that its particles may cover, and strays do not count.

use crate::host::*;
use crate::shapes::*;

fn lens() -> Lens {
    Lens { eye: dvec3(0.5, 0.6, 0.0), target: dvec3(-0.7, 0.3, -3.0), ..Lens::new(401, 303) }
}

fn body() -> Vec<[f32; 3]> {
    jittered(&block(dvec3(0.0, 0.0, -3.0), DVec3::splat(0.5), 20.0))
}

/// The same picture as with two more particles behind the scene, which stretch the bounds over all of it.
fn assert_area_changes_nothing(host: &Host, look: impl AnyLook, what: &str) {
    host.clear();
    host.add(look, &body(), RADIUS);
    let rays = lens().rays();
    let canvas = Canvas::new(host, lens()).scene(|ray| {
        let in_the_corner = (ray.at(2.9) - rays.of([200, 151]).at(2.9)).length() > 1.8;
        mural(ray).map(|(z, color)| (if in_the_corner { 1.0 } else { z }, color))
    });
    let cropped = canvas.shoot(|_| ());
    host.add(look, &[[0, 0], [400, 302]].map(|pixel| point(rays.of(pixel).at(3.1))), RADIUS);
    cropped.assert_alike(&canvas.shoot(|_| ()), what);
}

#[test]
fn a_small_body_looks_the_same_when_its_bounds_fill_the_picture() {
    on_both(|host| {
        for surface_downsample in [1, 2] {
            assert_area_changes_nothing(host, FluidLook { surface_downsample, ..water() }, "fluid");
        }
        assert_area_changes_nothing(
            host,
            FluidLook { surface_downsample: 1, refraction_downsample: 4, ..water() },
            "coarse refraction",
        );
        assert_area_changes_nothing(host, ellipsoids(), "impostors");
        assert_area_changes_nothing(host, defaults(mizzle_simple_fluid_look_init), "simple fluid");
    });
}

#[test]
fn particles_that_have_left_the_world_change_nothing() {
    let lens = Lens { target: dvec3(0.0, 0.0, -3.0), eye: dvec3(0.3, 0.4, -1.8), ..lens() };
    on_both(|host| {
        let actor = host.add(water(), &body(), RADIUS);
        let alone = host.shoot(lens);
        let fallen = [[0.0, -900.0, -3.0], [40.0, 0.0, 0.0], [0.0, 0.0, 70.0], point(lens.rays().of([9, 9]).at(900.0))];
        let points = [body(), fallen.into()].concat();
        ok(host.push(actor, &arrays(&points, RADIUS)));
        alone.assert_alike(&host.shoot(lens), "with strays");
    });
}

#[test]
fn a_stray_is_drawn_when_its_body_is_out_of_view() {
    let stray = dvec3(30.0, 0.0, -0.5);
    let lens = Lens { eye: dvec3(30.0, 0.0, 0.0), target: stray, ..Lens::new(65, 65) };
    on_both(|host| {
        host.add(ellipsoids(), &[body(), vec![point(stray)]].concat(), RADIUS);
        assert_near(host.shoot(lens).depth.centre(), 0.5 - f64::from(RADIUS), 1e-4, "the stray's depth");
    });
}
