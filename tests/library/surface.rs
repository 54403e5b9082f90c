//! The fluid's surface at default settings: smooth, yet true to its shape, under any camera and in any unit.

use std::f64::consts::{PI, TAU};

use crate::host::*;
use crate::shapes::*;

/// Radius 0.5, in jittered shells 0.025 apart: 33 thousand particles.
fn ball() -> Vec<[f32; 3]> {
    let (spacing, mut rng, mut points) = (0.025, fastrand::Rng::with_seed(1), Vec::new());
    for shell in 0..20 {
        let radius = (f64::from(shell) + 0.5) * spacing;
        let count = (4.0 * PI * (radius / spacing).powi(2)).round() as u32;
        let turn = DMat3::from_axis_angle(random_vector(&mut rng).normalize(), TAU * rng.f64());
        for index in (0..count).map(f64::from) {
            let y = 1.0 - (2.0 * index + 1.0) / f64::from(count);
            let around = DVec2::from_angle(index * PI * (3.0 - 5f64.sqrt())) * (1.0 - y * y).sqrt();
            let jitter = 0.2 * spacing * random_vector(&mut rng);
            points.push(point(turn * dvec3(around.x, y, around.y) * radius + jitter));
        }
    }
    points
}

pub fn assert_ball(look: FluidLook, height: u32, most_degrees: f64) {
    let lens = Lens { eye: dvec3(0.0, 0.0, 1.6), target: DVec3::ZERO, ..Lens::new(height * 2 / 3, height) };
    let (truth, rays, points) = (Ellipsoid::sphere(DVec3::ZERO, 0.5), lens.rays(), ball());
    let facing = pixels(lens.size).filter_map(|pixel| {
        let ray = rays.of(pixel);
        let [front, back] = truth.span(ray)?;
        let normal = truth.normal(ray.at(front));
        (degrees(normal, -ray.step) <= 55.0).then(|| (pixel, normal, (back - front) * ray.step.length()))
    });
    let facing: Vec<_> = facing.collect();
    on_both(|host| {
        host.add(look, &points, 0.0125);
        let shot = host.shoot(lens);
        assert!(facing.iter().all(|&(pixel, ..)| shot.depth[pixel] > 0.0), "the surface has holes");
        let rms = mean(facing.iter().map(|&(pixel, normal, _)| degrees(shot.normal[pixel], normal).powi(2))).sqrt();
        let off = mean(facing.iter().map(|&(pixel, _, chord)| (shot.thickness[pixel] / chord - 1.0).abs()));
        println!("normals are off by {rms:.2}° RMS, and thickness by {:.1}%", 100.0 * off);
        assert!(rms <= most_degrees && off <= 0.1);
    });
}

#[test]
fn a_ball_is_smooth_and_as_thick_as_its_chord_at_height_360() {
    assert_ball(water(), 360, 2.0);
}

#[test]
fn a_ball_is_smooth_and_as_thick_as_its_chord_at_height_1080() {
    assert_ball(water(), 1080, 2.0);
}

#[test]
fn ripples_keep_most_of_their_amplitude() {
    assert_ripples(water());
}

pub fn assert_ripples(look: FluidLook) {
    on_both(|host| {
        for (lens, angle) in
            [(Lens::new(200, 200), 0.0), (Lens::new(400, 400), 0.7), (Lens::new(90, 90).ortho(3.0), 1.2)]
        {
            let phase = |at: DVec3| at.truncate().dot(DVec2::from_angle(angle)) * TAU / (12.0 * SPACING);
            let sheet = block(dvec3(0.0, 0.0, -3.0), dvec3(3.0, 3.0, 0.3), 0.0);
            host.clear();
            host.add(look, &moved(&sheet, |at| at + DVec3::Z * SPACING * phase(at).sin()), RADIUS);
            let (shot, rays) = (host.shoot(lens), lens.rays());
            let points = shot.covered().into_iter().map(|pixel| rays.of(pixel).at(shot.depth[pixel]));
            let points: Vec<_> = points.filter(|at| at.truncate().length() < 1.2).collect();
            let (level, bias) = (mean(points.iter().map(|at| at.z)), mean(points.iter().map(|&at| phase(at).sin())));
            let kept = mean(points.iter().map(|&at| (at.z - level) * (phase(at).sin() - bias)))
                / mean(points.iter().map(|&at| (phase(at).sin() - bias).powi(2)))
                / SPACING;
            println!("at {:?}, ripples keep {kept:.2}", lens.size);
            assert!((0.7..=1.1).contains(&kept));
        }
    });
}

#[test]
fn lone_droplets_keep_their_outline_depth_and_roundness() {
    let drawn = f64::from(RADIUS * water().radius_scale);
    let shapes = [(-0.3, 0.2, 0.4), (0.3, 0.2, 1.0), (-0.3, -0.3, 2.0), (0.0, 0.0, 4.0), (0.3, -0.3, 8.0)]
        .map(|(x, y, distance)| Ellipsoid::sphere(dvec3(x, y, -1.0) * distance, drawn));
    let lens = Lens::new(240, 240);
    on_both(|host| {
        host.add(water(), &shapes.map(|shape| point(shape.centre)), RADIUS);
        let (shot, rays) = (host.shoot(lens), lens.rays());
        let exact = Picture::from_fn(lens.size, |pixel| cast(&shapes, rays.of(pixel)));
        for pixel in shot.covered() {
            assert!(exact.around(pixel, 1).any(|hit| hit.is_some()), "there is fluid at {pixel:?}, beside a droplet");
        }
        for index in 0..shapes.len() {
            let own = pixels(lens.size).filter_map(|p| Some((p, exact[p].filter(|hit| hit.index == index)?)));
            let own: Vec<_> = own.collect();
            let shown: Vec<_> =
                own.iter().filter(|(p, _)| shot.thickness[*p] > 0.0 && shot.color[*p].w > 0.0).collect();
            assert!(shown.len() * 10 >= own.len() * 9, "droplet {index} has {} of {} pixels", shown.len(), own.len());
            let off = mean(shown.iter().map(|(pixel, hit)| (shot.depth[*pixel] - hit.z).abs()));
            assert!(off < 0.5 * drawn, "droplet {index} has moved by {off}");
            let bent = mean(shown.iter().map(|(pixel, hit)| degrees(shot.normal[*pixel], hit.normal)));
            // A droplet of a few pixels is too small to have a slope.
            assert!(own.len() < 9 || bent < 20.0, "the normals of droplet {index} are off by {bent}°");
        }
    });
}

#[test]
fn a_droplet_bends_no_normal_of_the_fluid_behind_it() {
    let (lens, drawn) = (Lens::new(256, 256), f64::from(RADIUS * water().radius_scale));
    let lens = Lens { bounds: lens.bounds.map(|bound| bound / 2.0), ..lens };
    on_both(|host| {
        let mut faults = Vec::new();
        for tilt in [0.0f64, 30.0, 55.0] {
            let sheet = jittered(&slab(tilt));
            host.clear();
            let body = host.add(water(), &sheet, RADIUS);
            let clean = host.shoot(lens);
            // The gap is the air between the droplet's drawn surface and the slab's, in spacings. Below two, the
            // blur begins to join them.
            for gap in [2.0, 3.0, 4.0, 20.0] {
                let height = 0.15 - 0.5 * SPACING + 2.0 * drawn + gap * SPACING;
                let centre = dvec3(0.013, 0.021, -3.0 + height / tilt.to_radians().cos());
                ok(host.push(body, &arrays(&[&sheet[..], &[point(centre)]].concat(), RADIUS)));
                let (shot, rays, droplet) = (host.shoot(lens), lens.rays(), Ellipsoid::sphere(centre, drawn));
                let outline = Picture::from_fn(lens.size, |pixel| droplet.span(rays.of(pixel)).is_some());
                let beside = clean.covered().into_iter().filter(|&pixel| !outline.around(pixel, 1).any(|on| on));
                let worst = beside.map(|pixel| degrees(shot.normal[pixel], clean.normal[pixel])).fold(0.0, f64::max);
                let own = pixels(lens.size).filter(|&pixel| outline[pixel]);
                let off = mean(own.map(|pixel| (shot.depth[pixel] + centre.z).abs()));
                if worst >= 5.0 || off > 1.5 * drawn {
                    faults.push(format!("tilt {tilt}°, gap {gap}: bent by {worst:.1}°, droplet off by {off:.3}"));
                }
            }
        }
        assert!(faults.is_empty(), "{faults:#?}");
    });
}

#[test]
fn a_flat_face_is_in_its_place_under_every_camera() {
    let (centre, normal) = (dvec3(0.0, 0.0, -3.0), DMat3::from_rotation_y(20f64.to_radians()) * DVec3::Z);
    let base = Lens { eye: dvec3(0.3, 0.6, -0.5), target: centre, ..Lens::new(128, 96) };
    on_both(|host| {
        host.add(water(), &slab(20.0), RADIUS);
        for (name, lens) in conventions(base, 2.5) {
            let (shot, rays, mut ratios) = (host.shoot(lens), lens.rays(), Vec::new());
            for pixel in pixels(lens.size) {
                let ray = rays.of(pixel);
                let z = (0.15 - normal.dot(ray.origin - centre)) / normal.dot(ray.step);
                if ray.at(z).distance(centre) < 0.7 {
                    assert_near(shot.depth[pixel], z, 0.6 * SPACING, &format!("{name}: the depth at {pixel:?}"));
                    assert_near(degrees(shot.normal[pixel], normal), 0.0, 5.0, &format!("{name}: the normal's error"));
                    ratios.push(shot.thickness[pixel] * normal.dot(-ray.step.normalize()) / 0.3);
                }
            }
            assert_near(mean(ratios.iter().map(|ratio| (ratio - 1.0).abs())), 0.0, 0.1, &format!("{name}: thickness"));
        }
    });
}

#[test]
fn smoothing_keeps_the_silhouette_and_the_step_between_two_bodies() {
    let front = jittered(&block(dvec3(-0.3, 0.0, -2.0), dvec3(0.6, 0.6, 0.2), 0.0));
    let (points, lens) = ([front, jittered(&slab(0.0))].concat(), Lens::new(160, 160));
    on_both(|host| {
        let body = host.add(water(), &points, RADIUS);
        let fluid = host.shoot(lens);
        host.restyle(body, ImpostorLook { radius_scale: water().radius_scale, ..ellipsoids() });
        let raw = host.shoot(lens);
        for pixel in pixels(lens.size) {
            let z = fluid.depth[pixel];
            let known = raw.depth.around(pixel, 1).any(|raw| (raw - z).abs() < 3.0 * SPACING);
            assert!(known, "the depth at {pixel:?} is {z}, but the particles are at {}", raw.depth[pixel]);
        }
    });
}

#[test]
fn the_surface_follows_anisotropy() {
    let shapes = [Ellipsoid::new(dvec3(0.2, 0.1, -3.0), dvec3(0.8, 0.2, 0.3), dvec3(0.2, 0.3, 0.7))];
    let (lens, scale) = (Lens::new(128, 96), f64::from(water().radius_scale));
    on_both(|host| {
        add_shapes(host, water(), &shapes);
        let (shot, rays, drawn) =
            (host.shoot(lens), lens.rays(), Ellipsoid { axes: shapes[0].axes * scale, ..shapes[0] });
        let outline = shot.depth.map(|z| f64::from(z > 0.0));
        assert_exact(&outline, |at| drawn.span(rays.through(at)).map(|_| (1.0, ())), "the outline");
    });
}

#[test]
fn the_picture_is_the_same_in_any_unit_and_100_km_out() {
    let (points, lens) = (jittered(&slab(25.0)), Lens::new(128, 128));
    on_both(|host| {
        let body = host.add(water(), &points, RADIUS);
        let metres = host.shoot(lens);
        let origin = dvec3(100_000.123, 50_000.456, -99_999.789);
        host.edit(body, |desc| desc.translation = origin.into());
        host.shoot(Lens { origin, ..lens }).assert_alike(&metres, "100 km out");

        for (unit, by_actor) in [(100.0, false), (0.001, false), (100.0, true), (0.001, true)] {
            let (own, actors) = if by_actor { (1.0, unit as f32) } else { (unit, 1.0) };
            ok(host.push(body, &arrays(&moved(&points, |at| at * own), RADIUS * own as f32)));
            host.edit(body, |desc| desc.basis = desc.basis.map(|value| value * actors));
            let mut shot = host.shoot(Lens { near: lens.near * unit, far: lens.far * unit, ..lens });
            let what = format!("{unit} units a metre, by the actor: {by_actor}");
            shot.depth = shot.depth.map(|z| z / unit);
            shot.assert_alike(&metres, &what);
            let covered = metres.covered();
            assert!(mean(covered.iter().map(|&p| degrees(shot.normal[p], metres.normal[p]))) < 0.2, "{what}");
            assert!(mean(covered.iter().map(|&p| (shot.thickness[p] / unit - metres.thickness[p]).abs())) < 3e-3);
        }
    });
}

#[test]
fn fluid_and_impostors_are_on_their_particle_in_an_off_centre_view() {
    let centre = dvec3(0.0, 0.0, -2.0);
    let centroid = |pixels: Vec<Pixel>| pixels.iter().map(|&p| centre_of(p)).sum::<DVec2>() / pixels.len() as f64;
    on_both(|host| {
        for bounds in [[-1.3, 1.0, -1.0, 1.0], [-1.0, 1.3, -1.0, 1.0]] {
            let lens = Lens { bounds, ..Lens::new(512, 512) };
            let (rays, sphere) = (lens.rays(), Ellipsoid::sphere(centre, 0.2));
            let exact = centroid(pixels(lens.size).filter(|&pixel| sphere.span(rays.of(pixel)).is_some()).collect());
            host.clear();
            let body = host.add(water(), &[point(centre)], 0.2);
            assert_near(centroid(host.shoot(lens).covered()).distance(exact), 0.0, 0.5, "the fluid's offset");
            for look in [ellipsoids(), spheres()] {
                host.restyle(body, look);
                assert_near(centroid(host.shoot(lens).covered()).distance(exact), 0.0, 0.5, "the impostor's offset");
            }
        }
    });
}

#[test]
fn the_picture_is_the_same_in_either_handedness_and_every_depth_convention() {
    let (points, lens) = (jittered(&slab(25.0)), Lens::new(128, 128));
    on_both(|host| {
        let body = host.add(water(), &points, RADIUS);
        let expected = Canvas::new(host, lens).scene(mural).shoot(|_| ());
        let (y_up, reversed) = (Lens { y_up: true, ..lens }, Lens { reversed: true, far: f64::INFINITY, ..lens });
        for (name, lens) in
            [("y up", y_up), ("reversed", reversed), ("oblique", Lens { oblique: DVec2::splat(0.2), ..lens })]
        {
            Canvas::new(host, lens).scene(mural).shoot(|_| ()).assert_alike(&expected, name);
        }
        ok(host.push(body, &arrays(&moved(&points, |at| at * dvec3(1.0, 1.0, -1.0)), RADIUS)));
        let canvas = Canvas::new(host, Lens { left_handed: true, target: DVec3::Z, ..lens }).scene(mural);
        canvas.shoot(|desc| desc.lighting.light_direction[2] *= -1.0).assert_alike(&expected, "left-handed");
    });
}
