//! Thickness is the length of the ray in fluid, between the near plane and the scene.

use crate::host::*;
use crate::shapes::*;

fn lens() -> Lens {
    Lens::new(128, 128)
}

/// From z = -2.5 to z = -3.5.
fn deep() -> Vec<[f32; 3]> {
    jittered(&block(dvec3(0.0, 0.0, -3.0), dvec3(2.0, 2.0, 1.0), 0.0))
}

/// The mean thickness in the middle of the picture, where rays are nearly along the view axis.
fn middle(shot: &Shot) -> f64 {
    mean(shot.thickness.around(shot.thickness.size.map(|side| side / 2), 8))
}

#[test]
fn thickness_is_independent_of_the_radius_scale_and_of_anisotropy() {
    let points = deep();
    let (turns, radii) = (vec![[0.0f32, 0.0, 0.0, 1.0]; points.len()], vec![[0.05f32, 0.04, 0.02]; points.len()]);
    on_both(|host| {
        let body = host.add(water(), &points, RADIUS);
        for radius_scale in [1.2, 1.7, 2.5, 4.0] {
            host.restyle(body, FluidLook { radius_scale, ..water() });
            assert_near(middle(&host.shoot(lens())), 1.0, 0.05, &format!("the thickness at a scale of {radius_scale}"));
        }
        host.restyle(body, water());
        let (orientations, principal_radii) = (array(&turns), array(&radii));
        ok(host.push(body, &ParticleArrays { orientations, principal_radii, ..arrays(&points, RADIUS) }));
        assert_near(middle(&host.shoot(lens())), 1.0, 0.05, "the thickness with anisotropy");
    });
}

#[test]
fn thickness_is_the_same_at_every_distance() {
    on_both(|host| {
        host.add(water(), &deep(), RADIUS);
        for z in [-2.1, -1.5, 0.0, 6.0] {
            let shot = host.shoot(Lens { eye: dvec3(0.0, 0.0, z), target: dvec3(0.0, 0.0, -3.0), ..lens() });
            assert_near(mean(shot.thickness.around([64, 64], 3)), 1.0, 0.1, &format!("the thickness from z = {z}"));
        }
    });
}

#[test]
fn thickness_follows_a_stretched_actor_and_leaves_out_air() {
    let two = [-0.5, 0.5].map(|z| block(dvec3(0.0, 0.0, z), dvec3(2.0, 2.0, 0.2), 0.0)).concat();
    on_both(|host| {
        let body = host.add(water(), &jittered(&two), RADIUS);
        for stretch in [1.0, 2.0, -0.5] {
            host.edit(body, |desc| (desc.basis[8], desc.translation[2]) = (stretch, -3.5));
            let expected = 0.4 * f64::from(stretch).abs();
            assert_near(middle(&host.shoot(lens())), expected, 0.1 * expected, "the thickness");
        }
    });
}

#[test]
fn thickness_ends_at_a_wall_inside_the_fluid() {
    on_both(|host| {
        host.add(water(), &deep(), RADIUS);
        for lens in [lens(), Lens { reversed: true, ..lens() }, lens().ortho(3.0)] {
            for depth in [0.2, 0.43, 0.8] {
                let shot = Canvas::new(host, lens).scene(wall(2.5 + depth, WHITE)).shoot(|_| ());
                assert_near(middle(&shot), depth, 0.1 * depth, "the thickness before the wall");
            }
        }
    });
}

#[test]
fn thickness_ends_at_a_sloping_wall() {
    let slope = |ray: Ray| 3.0 / (1.0 - 0.5 * ray.step.x);
    on_both(|host| {
        host.add(water(), &deep(), RADIUS);
        let (shot, rays) =
            (Canvas::new(host, lens()).scene(|ray| Some((slope(ray), WHITE))).shoot(|_| ()), lens().rays());
        for pixel in (44..84).map(|x| [x, 64]) {
            let ray = rays.of(pixel);
            assert_near(shot.thickness[pixel], (slope(ray) - 2.5) * ray.step.length(), SPACING, "the thickness");
        }
    });
}

#[test]
fn thickness_ends_at_an_impostor_inside_the_fluid() {
    on_both(|host| {
        host.add(water(), &deep(), RADIUS);
        add_shapes(host, ellipsoids(), &[Ellipsoid::new(dvec3(0.0, 0.0, -3.0), dvec3(3.0, 3.0, 0.1), DVec3::ZERO)]);
        assert_near(middle(&host.shoot(lens())), 0.4, 0.04, "the thickness before the impostor");
    });
}

#[test]
fn thickness_begins_at_the_near_plane() {
    on_both(|host| {
        host.add(water(), &deep(), RADIUS);
        for (near, lens) in [2.75, 3.02, 3.2].into_iter().flat_map(|near| [(near, lens()), (near, lens().ortho(3.0))]) {
            let shot = host.shoot(Lens { near, ..lens });
            assert!(shot.depth.around([64, 64], 20).all(|z| z >= near * 0.999), "a hole, or fluid before {near}");
            assert_near(middle(&shot), 3.5 - near, 0.1 * (3.5 - near), "the thickness past the near plane");
        }
    });
}

#[test]
fn fluid_does_not_thin_beside_a_post_before_it() {
    on_both(|host| {
        host.add(water(), &deep(), RADIUS);
        let open = host.shoot(lens());
        for span in [0.0..0.01, -0.03..0.05, -0.13..0.11] {
            let canvas = Canvas::new(host, lens()).scene(|ray| span.contains(&ray.step.x).then_some((1.0, RED)));
            let (blank, shot) = (canvas.blank(), canvas.shoot(|_| ()));
            for pixel in (36..92).flat_map(|x| [[x, 50], [x, 64]]) {
                let expected = if blank.color[pixel] == RED { 0.0 } else { open.thickness[pixel] };
                assert_near(
                    shot.thickness[pixel],
                    expected,
                    0.1 * expected,
                    &format!("{span:?}: thickness at {pixel:?}"),
                );
            }
        }
    });
}

#[test]
fn a_wall_before_the_fluid_hides_it() {
    on_both(|host| {
        host.add(water(), &deep(), RADIUS);
        let canvas = Canvas::new(host, lens()).scene(wall(2.4, RED));
        let shot = canvas.shoot(|_| ());
        assert!(shot.covered().is_empty() && shot.color == canvas.blank().color);
    });
}

#[test]
fn a_heap_in_one_place_does_not_overflow() {
    on_both(|host| {
        let body = host.add(water(), &[], RADIUS);
        let [few, many, most] = [100, 10_000, 200_000].map(|count| {
            ok(host.push(body, &arrays(&vec![[0.0, 0.0, -3.0]; count], RADIUS)));
            host.shoot(lens()).thickness.centre()
        });
        assert!(few > 0.0 && most > 4.0 * many, "thickness may saturate, but not wrap");
        assert_near(many / few, 100.0, 10.0, "the ratio of the thicknesses");
    });
}
