//! Ellipsoid and sphere impostors, and the shadow stage, against an exact ray caster.

use glam::DQuat;

use crate::host::*;
use crate::shapes::*;

const SHADOW: Stages = Stages { shadow: true, opaque: false, transparent: false, screen: false };

fn lens() -> Lens {
    Lens::new(120, 90)
}

fn askew() -> Lens {
    Lens { eye: dvec3(0.7, 0.9, 0.2), target: dvec3(0.0, 0.0, -3.0), ..lens() }
}

fn crowd() -> Vec<Ellipsoid> {
    cloud(1, 40, dvec3(0.0, 0.0, -3.0), dvec3(2.6, 2.0, 1.0), 0.3)
}

fn target_distances(shot: &Shot, lens: Lens) -> Picture<f64> {
    let rays = lens.rays();
    Picture::from_fn(lens.size, |pixel| rays.distance(pixel, shot.depth_target[pixel]))
}

#[track_caller]
fn assert_depth(depth: &Picture<f64>, lens: Lens, shapes: &[Ellipsoid], what: &str) -> Vec<Pixel> {
    let rays = lens.rays();
    assert_exact(depth, |at| cast(shapes, rays.through(at)).map(|hit| (hit.z, (hit.index, hit.inside))), what)
}

/// Checks the depth target, the depth output and the normals.
#[track_caller]
fn assert_draws(host: &Host, lens: Lens, shapes: &[Ellipsoid], what: &str) {
    let (shot, rays) = (host.shoot(lens), lens.rays());
    assert_depth(&target_distances(&shot, lens), lens, shapes, &format!("{what}, depth target"));
    let agreed = assert_depth(&shot.depth, lens, shapes, &format!("{what}, depth output"));
    // Where two surfaces cross, either one's normal is right.
    let wrong = agreed.iter().filter(|&&p| degrees(shot.normal[p], cast(shapes, rays.of(p)).unwrap().normal) > 1.0);
    let wrong = wrong.count();
    assert!(wrong <= agreed.len() / 200, "{what}: {wrong} of {} normals are off by over 1°", agreed.len());
    for pixel in pixels(lens.size) {
        let alpha = if shot.depth[pixel] == 0.0 { 0.0 } else { 1.0 };
        assert_eq!(shot.color[pixel].w, alpha, "{what}: alpha at {pixel:?}");
    }
}

fn assert_in_every_convention(base: Lens, ortho_height: f64, shapes: &[Ellipsoid]) {
    on_both(|host| {
        add_shapes(host, ellipsoids(), shapes);
        for (name, lens) in conventions(base, ortho_height) {
            assert_draws(host, lens, shapes, name);
        }
    });
}

#[test]
fn ellipsoids_are_exact_where_they_cross_each_other_and_the_screens_edges() {
    assert_in_every_convention(askew(), 3.0, &crowd());
}

#[test]
fn ellipsoids_are_exact_through_the_near_plane() {
    let shapes = cloud(2, 12, dvec3(0.0, 0.0, -1.0), dvec3(0.7, 0.5, 0.25), 0.2);
    assert_in_every_convention(Lens { near: 1.0, ..lens() }, 1.4, &shapes);
}

#[test]
fn ellipsoids_are_exact_through_the_eye_plane() {
    let shapes = [
        Ellipsoid::new(dvec3(0.3, 0.0, 0.0), dvec3(0.15, 0.2, 1.5), DVec3::ZERO),
        Ellipsoid::new(dvec3(-0.3, -0.2, 0.4), dvec3(0.2, 0.1, 2.0), dvec3(0.05, -0.05, 1.0)),
        Ellipsoid::new(dvec3(0.0, 0.6, -0.1), dvec3(0.6, 0.4, 1.4), DVec3::ZERO),
        Ellipsoid::sphere(dvec3(0.0, 0.0, 2.0), 0.5),
    ];
    assert_in_every_convention(lens(), 1.5, &shapes);
}

#[test]
fn the_inside_shows_of_an_ellipsoid_around_the_eye() {
    let shapes = [Ellipsoid::new(dvec3(0.2, 0.1, 0.3), dvec3(2.0, 3.0, 4.0), DVec3::ONE), crowd()[0]];
    assert_in_every_convention(lens(), 1.5, &shapes);
}

#[test]
fn ellipsoids_larger_than_the_screen_are_exact() {
    let shapes = [
        Ellipsoid::sphere(dvec3(0.0, -52.0, -10.0), 51.0),
        Ellipsoid::new(dvec3(0.0, 0.0, -30.0), dvec3(60.0, 50.0, 10.0), dvec3(0.1, 0.2, 0.0)),
    ];
    assert_in_every_convention(lens(), 4.0, &shapes);
}

#[test]
fn ellipsoids_smaller_than_a_pixel_cover_the_centres_that_they_hold() {
    let (lens, shapes) = (Lens::new(48, 36), cloud(3, 1200, dvec3(0.0, 0.0, -10.0), dvec3(7.0, 5.0, 2.0), 0.08));
    on_both(|host| {
        add_shapes(host, ellipsoids(), &shapes);
        assert_draws(host, lens, &shapes, "perspective");
        assert_draws(host, lens.ortho(11.0), &shapes, "orthographic");
    });
}

#[test]
fn needles_and_discs_are_exact() {
    let mut shapes = crowd();
    for (index, shape) in shapes.iter_mut().enumerate() {
        shape.axes *= DMat3::from_diagonal(if index % 2 == 0 { dvec3(4.0, 0.1, 0.1) } else { dvec3(1.0, 1.0, 0.01) });
    }
    on_both(|host| {
        add_shapes(host, ellipsoids(), &shapes);
        assert_draws(host, askew(), &shapes, "perspective");
        assert_draws(host, askew().ortho(4.0), &shapes, "orthographic");
    });
}

#[test]
fn near_and_far_ellipsoids_are_exact_in_one_picture() {
    let shapes = [(-0.4, 0.2), (0.0, 30.0), (0.4, 20_000.0)]
        .map(|(x, distance)| Ellipsoid::sphere(dvec3(x, 0.0, -1.0) * distance, 0.25 * distance));
    on_both(|host| {
        add_shapes(host, ellipsoids(), &shapes);
        assert_draws(host, Lens { reversed: true, far: f64::INFINITY, ..lens() }, &shapes, "reversed and infinite");
    });
}

#[test]
fn ellipsoids_intersect_the_scene() {
    let shapes = crowd();
    let plane = |ray: Ray| (-3.0 - dvec3(0.3, 0.1, 1.0).dot(ray.origin)) / dvec3(0.3, 0.1, 1.0).dot(ray.step);
    on_both(|host| {
        add_shapes(host, ellipsoids(), &shapes);
        for ((name, lens), sampled) in conventions(lens(), 3.0).into_iter().flat_map(|c| [(c, true), (c, false)]) {
            let mut canvas = Canvas::new(host, lens).scene(|ray| Some((plane(ray), GREEN)));
            canvas.depth = Image::new(host.gpu, Spec { sampled, ..canvas.depth.spec });
            let (shot, rays, what) = (canvas.shoot(|_| ()), lens.rays(), format!("{name}, sampled: {sampled}"));
            let visible = |at| {
                let ray = rays.through(at);
                cast(&shapes, ray).filter(|hit| hit.z < plane(ray)).map(|hit| (hit.z, hit.index))
            };
            let nearest = |at| visible(at).or(Some((plane(rays.through(at)), usize::MAX)));
            assert_exact(&shot.depth, visible, &what);
            assert_exact(&target_distances(&shot, lens), nearest, &what);
            assert!(pixels(lens.size).all(|p| (shot.depth[p] == 0.0) == (shot.color[p] == GREEN)), "{what}");
        }
    });
}

#[test]
fn an_orientation_with_three_radii_is_the_same_ellipsoid() {
    let shapes = crowd();
    let lengths = |shape: &Ellipsoid| DVec3::from([0, 1, 2].map(|index| shape.axes.col(index).length()));
    let turn = |shape: &Ellipsoid| DQuat::from_mat3(&(shape.axes * DMat3::from_diagonal(lengths(shape).recip())));
    let positions: Vec<_> = shapes.iter().map(|shape| point(shape.centre)).collect();
    let radii: Vec<_> = shapes.iter().map(|shape| point(lengths(shape))).collect();
    let turns: Vec<_> = shapes.iter().map(|shape| turn(shape).as_quat().to_array()).collect();
    on_both(|host| {
        for radius in [0.0, 0.01, 2.0] {
            let (orientations, principal_radii) = (array(&turns), array(&radii));
            host.clear();
            host.add_arrays(
                ellipsoids(),
                &ParticleArrays { orientations, principal_radii, ..arrays(&positions, radius) },
            );
            assert_draws(host, askew(), &shapes, &format!("with a radius of {radius}"));
        }
    });
}

#[test]
fn an_actors_transform_and_the_radius_scale_apply_to_every_shape() {
    let local = cloud(4, 15, DVec3::ZERO, DVec3::ONE, 0.2);
    let round: Vec<_> = local.iter().map(|shape| Ellipsoid::sphere(shape.centre, shape.axes.x_axis.length())).collect();
    let positions: Vec<_> = round.iter().map(|shape| point(shape.centre)).collect();
    let radii: Vec<_> = round.iter().map(|shape| shape.axes.x_axis.x as f32).collect();
    let (turn, translation) = (DMat3::from_rotation_z(0.6) * DMat3::from_rotation_x(0.4), dvec3(0.2, -0.1, -4.0));
    let bases = [
        ("turned", turn, 1.0),
        ("radius scale", DMat3::IDENTITY, 1.8),
        ("stretched", turn * DMat3::from_diagonal(dvec3(2.0, 0.5, 1.0)), 0.7),
        ("mirrored", turn * DMat3::from_diagonal(dvec3(-1.5, 1.0, 0.6)), 1.0),
        ("sheared", DMat3::from_cols(DVec3::X, dvec3(0.9, 1.0, 0.4), DVec3::Z), 1.0),
    ];
    on_both(|host| {
        for ((name, basis, scale), anisotropic) in bases.into_iter().flat_map(|case| [(case, true), (case, false)]) {
            let look = ImpostorLook { radius_scale: scale as f32, ..ellipsoids() };
            host.clear();
            let (body, shapes) = match anisotropic {
                true => (add_shapes(host, look, &local), &local),
                false => {
                    (host.add_arrays(look, &ParticleArrays { radii: array(&radii), ..arrays(&positions, 0.0) }), &round)
                }
            };
            host.edit(body, |desc| {
                (desc.basis, desc.translation) = (basis.as_mat3().to_cols_array(), translation.into())
            });
            let place =
                |s: &Ellipsoid| Ellipsoid { centre: translation + basis * s.centre, axes: basis * s.axes * scale };
            let world: Vec<_> = shapes.iter().map(place).collect();
            assert_draws(host, askew(), &world, &format!("{name}, anisotropic: {anisotropic}"));
        }
    });
}

#[test]
fn ellipsoids_are_exact_100_km_out() {
    let (origin, shapes) = (dvec3(100_000.123, -70_000.456, 99_999.789), crowd());
    on_both(|host| {
        host.edit(add_shapes(host, ellipsoids(), &shapes), |desc| desc.translation = origin.into());
        assert_draws(host, Lens { origin, ..askew() }, &shapes, "perspective");
        assert_draws(host, Lens { origin, ..askew().ortho(3.0) }, &shapes, "orthographic");
    });
}

fn probe() -> Lighting {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut ambient = [(); 9].map(|()| point(0.08 * random_vector(&mut rng)));
    ambient[0] = [0.7, 0.6, 0.65];
    Lighting { light_direction: [-3.0, 4.0, 2.0], light_color: [1.5, 0.7, 0.2], ambient, ..darkness() }
}

fn direct(lighting: &Lighting, normal: Vec3) -> Vec3 {
    Vec3::from(lighting.light_color) * normal.dot(Vec3::from(lighting.light_direction).normalize()).max(0.0)
}

#[test]
fn ellipsoids_are_lit_by_the_light_and_the_probe_in_the_world() {
    let shapes = [Ellipsoid::new(dvec3(0.0, 0.0, -3.0), dvec3(1.4, 0.9, 1.1), DVec3::ONE)];
    let (lighting, tint, exposure) = (probe(), vec3(0.9, 0.5, 0.7), 2.5);
    on_both(|host| {
        host.edit(add_shapes(host, ellipsoids(), &shapes), |desc| desc.color = tint.extend(1.0).into());
        for (name, lens) in conventions(askew(), 3.0) {
            let canvas = Canvas::new(host, lens);
            let shot = canvas.shoot(|desc| (desc.lighting, desc.camera.pre_exposure) = (lighting, exposure));
            let rays = lens.rays();
            for pixel in assert_depth(&shot.depth, lens, &shapes, name) {
                let normal @ Vec3 { x, y, z } = cast(&shapes, rays.of(pixel)).unwrap().normal.as_vec3();
                let basis = [1.0, y, z, x, x * y, y * z, 3.0 * z * z - 1.0, x * z, x * x - y * y];
                let ambient: Vec3 = basis.iter().zip(lighting.ambient).map(|(&b, color)| b * Vec3::from(color)).sum();
                let expected = exposure * tint * (ambient + direct(&lighting, normal));
                assert_color(shot.color[pixel], expected.extend(1.0), 0.02, &format!("{name}: {pixel:?}"));
            }
        }
    });
}

#[test]
fn particle_colours_multiply_the_actors() {
    let positions = [[-1.0, 0.0, -3.0], [0.0, 0.0, -3.0], [1.0, 0.0, -3.0]];
    let bytes = [[255u8, 128, 0, 255], [10, 60, 200, 255], [188, 255, 30, 255]];
    let decoded = bytes.map(|color| color.map(|byte| texel::from_srgb(f32::from(byte) / 255.0)));
    let linear = [[0.9, 0.5, 0.01, 1.0], [0.003, 0.2, 0.7, 1.0], [4.0, 1.0, 0.0, 1.0]];
    let (plain, tint) = (arrays(&positions, 0.4), vec4(1.0, 0.5, 0.8, 1.0));
    on_both(|host| {
        for (particles, expected) in [
            (plain, [[1.0; 4]; 3]),
            (ParticleArrays { colors: array(&linear), ..plain }, linear),
            (ParticleArrays { colors_srgb: array(&bytes), ..plain }, decoded),
        ] {
            for look in [ellipsoids(), spheres()] {
                host.clear();
                host.edit(host.add_arrays(look, &particles), |desc| desc.color = tint.into());
                let shot = Canvas::new(host, lens().ortho(3.0)).shoot(|desc| desc.lighting = flat_light());
                for (x, color) in [30, 60, 90].into_iter().zip(expected.map(Vec4::from)) {
                    assert_color(shot.color[[x, 45]], color * tint, 0.005 * color.max_element(), "the colour");
                }
            }
        }
    });
}

#[test]
fn spheres_are_flat_circles_even_in_a_wide_views_corner() {
    let wide = Lens { bounds: [-2.0, 2.0, -1.5, 1.5], ..lens() };
    let (centre, radius) = (dvec3(3.0, -2.0, -2.0), 0.5);
    on_both(|host| {
        host.add(ImpostorLook { radius_scale: 2.0, ..spheres() }, &[point(centre)], radius as f32 / 2.0);
        for lens in [wide, Lens { reversed: true, y_up: true, ..wide }, wide.ortho(6.0)] {
            let (shot, rays) = (host.shoot(lens), lens.rays());
            let disc = |at| (rays.through(at).at(2.0).distance(centre) <= radius).then_some((2.0, ()));
            assert_exact(&shot.depth, disc, "the depth output");
            assert_exact(&target_distances(&shot, lens), disc, "the depth target");
        }
    });
}

#[test]
fn spheres_stay_circles_with_anisotropy_and_a_stretched_actor() {
    on_both(|host| {
        let body =
            add_shapes(host, spheres(), &[Ellipsoid::new(dvec3(0.3, 0.0, -3.0), dvec3(0.9, 0.3, 0.4), DVec3::Z)]);
        host.edit(body, |desc| desc.basis[0] = 2.0);
        let covered = host.shoot(lens()).covered();
        let middle = covered.iter().map(|&pixel| centre_of(pixel)).sum::<DVec2>() / covered.len() as f64;
        let radius = (covered.len() as f64 / std::f64::consts::PI).sqrt();
        assert!(radius > 5.0 && covered.iter().all(|&pixel| centre_of(pixel).distance(middle) < radius + 0.5));
    });
}

#[test]
fn spheres_take_the_light_and_only_the_constant_ambient() {
    let (lighting, lens) = (probe(), lens().ortho(3.0));
    let shapes = [Ellipsoid::sphere(dvec3(0.0, 0.0, -3.0), 1.2)];
    on_both(|host| {
        add_shapes(host, spheres(), &shapes);
        let (shot, rays) = (Canvas::new(host, lens).shoot(|desc| desc.lighting = lighting), lens.rays());
        for (pixel, hit) in pixels(lens.size).filter_map(|pixel| Some((pixel, cast(&shapes, rays.of(pixel))?))) {
            let expected = Vec3::from(lighting.ambient[0]) + direct(&lighting, hit.normal.as_vec3());
            assert_color(shot.color[pixel], expected.extend(1.0), 0.02, &format!("{pixel:?}"));
        }
    });
}

#[test]
fn the_shadow_stage_draws_every_look_as_ellipsoids_into_depth_alone() {
    let shapes = crowd();
    on_both(|host| {
        add_shapes(host, ellipsoids(), &shapes[..15]);
        add_shapes(host, spheres(), &shapes[15..30]);
        add_shapes(host, FluidLook { radius_scale: 1.0, ..water() }, &shapes[30..]);
        for (name, lens) in conventions(askew(), 4.0) {
            let mut canvas = Canvas::new(host, lens);
            let shot = canvas.shoot(|desc| desc.stages = SHADOW);
            assert_depth(&target_distances(&shot, lens), lens, &shapes, name);
            assert!(shot.color.values.iter().all(|&color| color == Vec4::ZERO), "{name}: the colour changed");

            canvas.depth = Image::new(host.gpu, Spec { sampled: false, ..canvas.depth.spec });
            let alone = canvas.shoot(|desc| {
                let RecordDesc { view, camera, depth_target, .. } = *desc;
                *desc = RecordDesc { view, camera, depth_target, stages: SHADOW, ..defaults(mizzle_record_desc_init) };
            });
            assert_depth(&target_distances(&alone, lens), lens, &shapes, name);
        }
    });
}
