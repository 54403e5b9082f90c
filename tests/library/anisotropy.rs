//! Anisotropy from positions alone: films close, outlines are even, droplets stay round, and nothing pops.

use mizzle::{BufferArray, BufferParticles};

use crate::host::buffer::Buffer;
use crate::host::*;
use crate::shapes::*;
use crate::{buffers, surface};

const CENTRE: DVec3 = dvec3(0.0, 0.0, -3.0);

fn shaped() -> FluidLook {
    FluidLook { auto_anisotropy: true, ..water() }
}

/// The ellipsoids themselves, at full size.
fn unsmoothed(look: FluidLook) -> FluidLook {
    FluidLook { smoothing: 0.0, surface_downsample: 1, ..look }
}

fn lens() -> Lens {
    Lens { target: CENTRE, ..Lens::new(160, 160).ortho(2.6) }
}

/// 2 × 2 and one particle thick, with its particles this many spacings apart.
fn film(stretch: f64) -> Vec<[f32; 3]> {
    let tight = block(DVec3::ZERO, dvec3(2.0 / stretch, 2.0 / stretch, SPACING), 0.0);
    moved(&jittered(&tight), |at| CENTRE + at * dvec3(stretch, stretch, 0.5))
}

/// A body, a film that rises from it and spray, so that every rule has its part.
fn splash() -> Vec<[f32; 3]> {
    let mut rng = fastrand::Rng::with_seed(2);
    let body = jittered(&block(dvec3(0.0, -0.7, -3.0), dvec3(1.6, 0.5, 0.4), 20.0));
    let spray = (0..150).map(|_| point(CENTRE + random_vector(&mut rng) * dvec3(1.0, 1.0, 0.5)));
    body.into_iter().chain(film(2.0)).chain(spray).collect()
}

/// The share of the pixels that are empty, among those whose place on the film is chosen.
fn holes(shot: &Shot, chosen: impl Fn(DVec2) -> bool) -> f64 {
    let rays = lens().rays();
    let within = pixels(shot.depth.size).filter(|&pixel| chosen(rays.of(pixel).origin.truncate()));
    mean(within.map(|pixel| f64::from(shot.depth[pixel] == 0.0)))
}

fn is_inner(at: DVec2) -> bool {
    at.abs().max_element() < 0.85
}

/// Fails if more than this share of the covered pixels have moved by a tenth of a spacing.
#[track_caller]
fn assert_surface(actual: &Shot, expected: &Shot, share: f64, what: &str) {
    let moved = pixels(actual.depth.size).filter(|&p| (actual.depth[p] - expected.depth[p]).abs() > 0.1 * SPACING);
    let moved = moved.count() as f64 / expected.covered().len() as f64;
    println!("{what}: {:.2}% of the surface has moved", 100.0 * moved);
    assert!(moved <= share, "{what}");
}

#[test]
fn a_ball_is_within_1_2_degrees_and_as_thick_as_its_chord() {
    surface::assert_ball(shaped(), 360, 1.2);
    surface::assert_ball(shaped(), 1080, 1.2);
}

#[test]
fn ripples_keep_most_of_their_amplitude() {
    surface::assert_ripples(shaped());
}

#[test]
fn a_stretched_film_is_closed_and_keeps_its_volume() {
    on_both(|host| {
        for stretch in [1.4, 2.0, 2.6] {
            host.clear();
            let body = host.add(water(), &film(stretch), RADIUS);
            assert!(holes(&host.shoot(lens()), is_inner) > 0.01, "spheres close a film stretched by {stretch}");
            host.restyle(body, shaped());
            let shot = host.shoot(lens());
            assert_eq!(holes(&shot, is_inner), 0.0, "the holes at a stretch of {stretch}");
            let expected = SPACING / (stretch * stretch);
            assert_near(mean(shot.thickness.around([80, 80], 40)), expected, 0.1 * expected, "the thickness");
            assert!(mean(shot.normal.around([80, 80], 40).map(|normal| degrees(normal, DVec3::Z))) < 3.0);
        }
    });
}

#[test]
fn a_film_is_thin_and_a_tear_in_it_stays_open() {
    let torn: Vec<_> = film(1.0).into_iter().filter(|at| at[0].hypot(at[1]) > 0.2).collect();
    on_both(|host| {
        let body = host.add(water(), &torn, RADIUS);
        let side = Lens { eye: CENTRE + 3.0 * DVec3::Y + 1e-3 * DVec3::Z, ..Lens::new(160, 160).ortho(0.5) };
        let edge_on = || host.shoot(Lens { target: CENTRE, ..side }).covered().len() as f64;
        let thick = edge_on();
        host.restyle(body, shaped());
        assert!(edge_on() < 0.7 * thick);
        assert_eq!(holes(&host.shoot(lens()), |at| at.length() < 0.14), 1.0);
    });
}

#[test]
fn a_clumped_film_is_a_liquid_and_not_grains() {
    let mut rng = fastrand::Rng::with_seed(5);
    let points: Vec<_> = (0..800).map(|_| point(CENTRE + random_vector(&mut rng) * dvec3(1.0, 1.0, 0.01))).collect();
    on_both(|host| {
        let body = host.add(water(), &points, RADIUS);
        let grains = holes(&host.shoot(lens()), is_inner);
        host.restyle(body, shaped());
        let liquid = holes(&host.shoot(lens()), is_inner);
        println!("{:.1}% is holes, and {:.1}% with spheres", 100.0 * liquid, 100.0 * grains);
        assert!(grains > 0.25 && liquid < 0.02);
    });
}

#[test]
fn a_pool_is_flat_in_its_place_and_has_an_even_outline() {
    let lens = Lens { eye: dvec3(0.0, 0.95, 0.0), target: dvec3(0.0, 0.95, -3.0), ..Lens::new(800, 160).ortho(0.25) };
    // The mean, and how far values stray from the line between those half a spacing to either side.
    let bumps = |values: Vec<f64>| {
        let bends = values.windows(33).map(|near| (near[16] - 0.5 * (near[0] + near[32])).powi(2));
        (mean(values.iter().copied()), mean(bends).sqrt())
    };
    on_both(|host| {
        let body = host.add(water(), &jittered(&slab(0.0)), RADIUS);
        let measure = |look| {
            host.restyle(body, look);
            let (shot, rays) = (host.shoot(lens), lens.rays());
            let top = |x| (0..160).map(|y| [x, y]).find(|&pixel| shot.depth[pixel] > 0.0).expect("the slab is in view");
            let face = (0..800).map(|x| shot.depth[[x, 150]]);
            [bumps(face.collect()), bumps((0..800).map(|x| rays.of(top(x)).origin.y).collect())]
        };
        let [(_, grains), (_, beads)] = measure(unsmoothed(water()));
        let [(depth, relief), _] = measure(unsmoothed(shaped()));
        let [_, (top, outline)] = measure(FluidLook { surface_downsample: 1, ..shaped() });
        println!("bumps fall from {grains:.4} to {relief:.4}, and the outline's from {beads:.4} to {outline:.4}");
        assert!(relief < 0.6 * grains && outline < 0.6 * beads);
        assert_near(depth, 2.85, 0.6 * SPACING, "the face's depth");
        assert_near(top, 1.0, 0.6 * SPACING, "the outline's height");
    });
}

#[test]
fn droplets_stay_round_alone_and_above_a_pool() {
    let centres = [dvec3(-0.2, 1.0 + 3.0 * SPACING, -3.0), dvec3(0.2, 1.25, -3.0), dvec3(0.0, 1.4, -3.0)];
    let drops = centres.map(|centre| Ellipsoid::sphere(centre, f64::from(RADIUS * water().radius_scale)));
    let lens = Lens { eye: dvec3(0.0, 1.28, 0.0), target: dvec3(0.0, 1.28, -3.0), ..Lens::new(160, 100).ortho(0.4) };
    on_both(|host| {
        host.add(unsmoothed(shaped()), &[&jittered(&slab(0.0))[..], &centres.map(point)].concat(), RADIUS);
        let rays = lens.rays();
        let exact = |at| cast(&drops, rays.through(at)).map(|hit| (hit.z, hit.index));
        assert_exact(&host.shoot(lens).depth, exact, "the droplets");
    });
}

#[test]
fn shapes_depend_on_neither_the_order_nor_the_grid() {
    let mut points = splash();
    on_both(|host| {
        let body = host.add(unsmoothed(shaped()), &points, RADIUS);
        let expected = host.shoot(lens());
        for shift in [dvec3(0.031, 0.052, 0.07), dvec3(-40.3, 7.77, 12.1)] {
            ok(host.push(body, &arrays(&moved(&points, |at| at + shift), RADIUS)));
            host.edit(body, |desc| desc.translation = (-shift).into());
            assert_surface(&host.shoot(lens()), &expected, 0.01, "other cells");
        }
    });
    let first = points.clone();
    fastrand::Rng::with_seed(1).shuffle(&mut points);
    on_both(|host| {
        let body = host.add(unsmoothed(shaped()), &first, RADIUS);
        let expected = host.shoot(lens());
        ok(host.push(body, &arrays(&points, RADIUS)));
        assert_surface(&host.shoot(lens()), &expected, 0.001, "another order");
    });
}

#[test]
fn a_film_breaks_into_droplets_without_a_jump() {
    let patch = jittered(&block(DVec3::ZERO, dvec3(5.0, 5.0, 1.0) * SPACING, 0.0));
    let lens = Lens::new(128, 128).ortho(1.4);
    on_both(|host| {
        let body = host.add(unsmoothed(shaped()), &[], RADIUS);
        let area = |step: u32| {
            let stretch = 1.0 + 0.05 * f64::from(step);
            ok(host.push(body, &arrays(&moved(&patch, |at| CENTRE + at * dvec3(stretch, stretch, 1.0)), RADIUS)));
            host.shoot(lens).covered().len() as f64
        };
        let areas: Vec<_> = (0..80).map(area).collect();
        let jump = areas.windows(2).map(|pair| (pair[1] / pair[0]).ln().abs()).fold(0.0, f64::max);
        println!("the area changes by at most {:.0}% for a twentieth of a spacing", 100.0 * jump);
        assert!(jump < 0.15 && areas[30] > 2.0 * areas[79], "{areas:?}");
    });
}

#[test]
fn actors_that_share_a_surface_are_each_others_neighbours() {
    let (points, look) = (splash(), unsmoothed(shaped()));
    let [even, odd] = [0, 1].map(|first| points.iter().copied().skip(first).step_by(2).collect::<Vec<_>>());
    let (basis, origin) = (DMat3::from_rotation_z(0.7) * DMat3::from_diagonal(dvec3(4.0, -4.0, 4.0)), DVec3::X);
    let local = moved(&odd, |at| basis.inverse() * (at - origin));
    on_both(|host| {
        let first = host.add(look, &even, RADIUS);
        let alone = host.shoot(lens());
        ok(host.push(first, &arrays(&points, RADIUS)));
        let whole = host.shoot(lens());

        ok(host.push(first, &arrays(&even, RADIUS)));
        host.add(ellipsoids(), &[[0.0, 0.0, 5.0]], RADIUS);
        let mut second = host.add(FluidLook { scattering: 2.0, ..look }, &local, RADIUS / 4.0);
        (second.desc.basis, second.desc.translation) = (basis.as_mat3().to_cols_array(), origin.into());
        host.edit(second, |_| ());
        assert_surface(&host.shoot(lens()), &whole, 0.002, "two actors");
        ok(host.push(first, &arrays(&even, RADIUS)));
        assert_surface(&host.shoot(lens()), &whole, 0.002, "one pushed again");
        host.edit(second, |desc| desc.translation[2] = 4.0);
        assert_surface(&host.shoot(lens()), &alone, 0.001, "one moved away");
        host.edit(second, |desc| desc.layers = 2);
        let view = host.new_view(|view| view.layer_mask = 1);
        assert_surface(
            &Canvas::new(host, lens()).shoot(|desc| desc.view = view),
            &alone,
            0.001,
            "one on another layer",
        );
    });
}

#[test]
fn shapes_are_found_once_for_each_push_and_only_while_wanted() {
    let points = splash();
    on_both(|host| {
        let (body, view) = (host.add(water(), &points, RADIUS), host.new_view(|view| view.timing = true));
        let shoot = || {
            let shot = Canvas::new(host, lens()).shoot(|desc| desc.view = view);
            let is_search = |pass: &PassStats| pass.name.map(|letter| letter as u8).starts_with(b"shape\0");
            (shot, host.stats(view).passes.iter().any(is_search))
        };
        let (spheres, searched) = shoot();
        assert!(!searched);
        host.restyle(body, shaped());
        let [(first, at_first), (again, later)] = [shoot(), shoot()];
        assert!(at_first && !later && first.difference(&spheres, 0.02, 1e-3) > 0.3);
        again.assert_same(&first, "the next frame");
        host.restyle(body, water());
        shoot().0.assert_same(&spheres, "spheres again");
    });
}

#[test]
fn pushed_anisotropy_is_kept() {
    let shapes = cloud(3, 200, CENTRE, DVec3::splat(0.5), 0.05);
    on_both(|host| {
        let body = add_shapes(host, water(), &shapes);
        let expected = host.shoot(lens());
        host.restyle(body, shaped());
        host.shoot(lens()).assert_same(&expected, "the host's own shapes");
    });
}

#[test]
fn unbounded_buffers_with_dead_and_bad_particles_get_the_same_shapes() {
    let points = splash();
    let held = [&[[f32::NAN; 3]; 70][..], &points, &film(1.0)].concat();
    on_both(|host| {
        let body = host.add(unsmoothed(shaped()), &points, RADIUS);
        let expected = host.shoot(lens());
        let (positions, live) = (Buffer::new(host.gpu, &held), Buffer::new(host.gpu, &[70 + points.len() as u32]));
        let lent = BufferParticles {
            count: held.len() as u32,
            positions: BufferArray { buffer: 1, ..BufferArray::default() },
            live_count: BufferArray { buffer: 2, ..BufferArray::default() },
            radius: RADIUS,
            ..defaults(mizzle_buffer_particles_init)
        };
        ok(buffers::push(host, body, &lent));
        for frame in ["the first frame", "the next"] {
            let shot = Canvas::new(host, lens()).shoot(buffers::lend(&[positions.lend(1), live.lend(2)]));
            assert_surface(&shot, &expected, 0.001, frame);
        }
    });
}

#[test]
fn shapes_are_the_same_in_any_unit() {
    let points = splash();
    on_both(|host| {
        let body = host.add(unsmoothed(shaped()), &points, RADIUS);
        let expected = host.shoot(lens());
        for unit in [1e-9, 1e9] {
            ok(host.push(body, &arrays(&moved(&points, |at| at * unit), RADIUS * unit as f32)));
            host.edit(body, |desc| desc.basis = desc.basis.map(|value| value / unit as f32));
            assert_surface(&host.shoot(lens()), &expected, 0.002, "another unit");
        }
    });
}

#[test]
fn radii_that_differ_still_close_a_film() {
    let (points, mut rng) = (film(1.6), fastrand::Rng::with_seed(4));
    let radii: Vec<_> = points.iter().map(|_| RADIUS * (0.75 + 0.5 * rng.f32())).collect();
    on_both(|host| {
        host.add_arrays(shaped(), &ParticleArrays { radii: array(&radii), ..arrays(&points, RADIUS) });
        assert_eq!(holes(&host.shoot(lens()), is_inner), 0.0);
    });
}

#[test]
fn heaps_giants_specks_and_far_strays_leave_the_rest_alone() {
    let (good, mut rng) = (film(2.0), fastrand::Rng::with_seed(6));
    let heap = dvec3(5.0, 0.0, -3.0);
    let around: Vec<_> = (0..20_000).map(|_| point(heap + 0.2 * random_vector(&mut rng))).collect();
    let strays = [[1e18, -1e18, 1e18], [1e18, -1e18, 1e18], [3e5, 0.0, -3.0], [0.0, 900.0, -3.0], [0.01, 0.0, -3.0]];
    let points = [&good[..], &vec![point(heap); 1_000_000], &around, &strays].concat();
    let mut radii = vec![RADIUS; points.len() - 2];
    radii.extend([100.0, 1e-18]);
    on_both(|host| {
        let body = host.add(unsmoothed(shaped()), &good, RADIUS);
        let expected = host.shoot(lens());
        ok(host.push(body, &ParticleArrays { radii: array(&radii), ..arrays(&points, RADIUS) }));
        assert_surface(&host.shoot(lens()), &expected, 0.01, "the film");
    });
}
