//! Particles as a host stores them, good and bad.

use crate::host::*;
use crate::shapes::*;

fn lens() -> Lens {
    Lens::new(80, 60)
}

/// Every attribute of some particles, each in its own array.
#[derive(Clone)]
struct Columns {
    positions: Vec<[f32; 3]>,
    radii: Vec<f32>,
    colors: Vec<[f32; 4]>,
    axes: [Vec<[f32; 4]>; 3],
}

impl Columns {
    fn new(indices: impl Iterator<Item = usize> + Clone) -> Self {
        let all = cloud(1, 300, dvec3(0.0, 0.0, -3.0), dvec3(1.8, 1.3, 0.5), 0.09);
        let shapes = indices.map(|index| all[index]);
        let axis = |axis: DVec3| axis.normalize().extend(axis.length()).as_vec4().to_array();
        Self {
            positions: shapes.clone().map(|shape| point(shape.centre)).collect(),
            radii: shapes.clone().map(|shape| shape.axes.x_axis.length() as f32).collect(),
            colors: shapes.clone().map(|shape| axis(shape.axes.y_axis.abs()).map(f32::sqrt)).collect(),
            axes: [0, 1, 2].map(|index| shapes.clone().map(|shape| axis(shape.axes.col(index))).collect()),
        }
    }

    fn arrays(&self) -> ParticleArrays {
        let axes = self.axes.each_ref().map(|axis| array(axis));
        ParticleArrays { radii: array(&self.radii), colors: array(&self.colors), axes, ..arrays(&self.positions, 0.0) }
    }
}

/// Runs a test with an empty actor of impostors, and with one of fluid.
fn with_each_look(test: impl Fn(&Host, &dyn Fn(&ParticleArrays) -> Shot)) {
    on_both(|host| {
        let body = host.add(ellipsoids(), &[], 1.0);
        let draw = |particles: &ParticleArrays| {
            ok(host.push(body, particles));
            host.shoot(lens())
        };
        test(host, &draw);
        host.restyle(body, water());
        test(host, &draw);
    });
}

#[test]
fn interleaved_unaligned_particles_equal_packed_ones() {
    let (columns, mut bytes) = (Columns::new(0..300), Vec::<u8>::new());
    for index in 0..300 {
        bytes.push(0xff);
        bytes.extend(bytemuck::bytes_of(&columns.colors[index]));
        bytes.extend(bytemuck::bytes_of(&columns.radii[index]));
        columns.axes.iter().for_each(|axis| bytes.extend(bytemuck::bytes_of(&axis[index])));
        bytes.extend(bytemuck::bytes_of(&columns.positions[index]));
    }
    with_each_look(|_, draw| {
        let at = |offset: usize| Array { data: bytes[offset..].as_ptr().cast(), stride: 81 };
        let (colors, radii, axes, positions) = (at(1), at(17), [21, 37, 53].map(at), at(69));
        let (velocities, rotations, frames) = (at(21), at(17), at(17));
        let interleaved =
            ParticleArrays { colors, radii, axes, positions, velocities, rotations, frames, ..columns.arrays() };
        draw(&interleaved).assert_same(&draw(&columns.arrays()), "interleaved");
    });
}

#[test]
fn an_active_list_draws_only_its_particles() {
    let chosen = (0..300).rev().step_by(3);
    let (mut all, active) = (Columns::new(0..300), chosen.clone().map(|index| index as u32).collect::<Vec<_>>());
    all.positions[0] = [f32::NAN; 3];
    with_each_look(|host, draw| {
        let listed = ParticleArrays { active: active.as_ptr(), active_count: 100, ..all.arrays() };
        let shot = draw(&listed);
        let stats = host.stats(host.view());
        assert_eq!((stats.particles, stats.skipped), (100, 0));
        shot.assert_same(&draw(&Columns::new(chosen.clone()).arrays()), "an active list");
        assert!(draw(&ParticleArrays { active: std::ptr::null(), active_count: 0, ..listed }).covered().is_empty());
        assert!(draw(&defaults(mizzle_particles_init)).covered().is_empty());
    });
}

#[test]
fn bad_particles_are_skipped_and_counted() {
    let mut columns = Columns::new(0..300);
    columns.positions[0][0] = f32::NAN;
    columns.positions[10][2] = f32::NEG_INFINITY;
    for (index, radius) in [(20, 0.0), (30, -1.0), (40, f32::NAN), (50, f32::INFINITY)] {
        columns.radii[index] = radius;
    }
    columns.colors[60][1] = f32::NAN;
    columns.colors[70][3] = f32::INFINITY;
    columns.axes[0][80][1] = f32::NAN;
    for (index, length) in [(90, 0.0), (100, -0.1), (110, f32::INFINITY)] {
        columns.axes[2][index][3] = length;
    }
    let good = Columns::new((0..300).filter(|index| index % 10 != 0 || *index > 110));
    with_each_look(|host, draw| {
        let shot = draw(&columns.arrays());
        let stats = host.stats(host.view());
        assert_eq!((stats.particles, stats.skipped), (300, 12));
        shot.assert_same(&draw(&good.arrays()), "without the bad particles");
        assert!(draw(&arrays(&[[f32::NAN; 3]; 5], 1.0)).covered().is_empty());
        assert_eq!(host.stats(host.view()).skipped, 5);
    });
}

#[test]
fn bad_orientations_are_skipped_and_counted() {
    let turns = [[0.0, 0.0, 0.0, 1.0], [f32::NAN, 0.0, 0.0, 1.0], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
    let radii = [[0.2f32; 3], [0.5; 3], [0.5; 3], [0.5, 0.0, 0.5]];
    with_each_look(|host, draw| {
        let (orientations, principal_radii) = (array(&turns), array(&radii));
        let particles = ParticleArrays { orientations, principal_radii, ..arrays(&[[0.0, 0.0, -3.0]; 4], 0.0) };
        let shot = draw(&particles);
        assert_eq!(host.stats(host.view()).skipped, 3);
        shot.assert_same(&draw(&ParticleArrays { count: 1, ..particles }), "without the bad particles");
    });
}

/// A solver that blows up throws single particles to any finite place and size.
#[test]
fn a_stray_particle_out_of_sight_changes_nothing() {
    let points = still_water();
    let strays = [
        ([1e6, 0.0, 0.0], RADIUS),
        ([0.0, -1e20, -3.0], RADIUS),
        ([f32::MAX, f32::MIN, f32::MAX], RADIUS),
        ([0.0, 0.0, 50.0], 1e-6),
        ([0.0, 0.0, 50.0], 1e-30),
        ([0.0, 0.0, 500.0], 50.0),
    ];
    with_each_look(|_, draw| {
        let expected = draw(&arrays(&points, RADIUS));
        let faults = strays.map(|(position, radius)| {
            let (points, radii) =
                ([&points[..], &[position]].concat(), [vec![RADIUS; points.len()], vec![radius]].concat());
            let shot = draw(&ParticleArrays { radii: array(&radii), ..arrays(&points, 0.0) });
            (position, radius, shot.difference(&expected, 0.02, 1e-3))
        });
        assert!(faults.iter().all(|fault| fault.2 <= 0.01), "strays, and the share of pixels changed: {faults:?}");
    });
}

#[test]
fn arrays_are_copied_before_a_push_returns() {
    on_both(|host| {
        let mut positions = vec![[0.0, 0.0, -3.0]];
        host.add(spheres(), &positions, 1.0);
        positions[0][2] = -9.0;
        assert_near(host.shoot(lens()).depth.centre(), 3.0, 3e-3, "the depth");
        std::hint::black_box(positions);
    });
}

#[test]
fn fluid_split_among_actors_is_one_surface() {
    let points = still_water();
    on_both(|host| {
        let body = host.add(water(), &points, RADIUS);
        let expected = host.shoot(lens());
        ok(host.push(body, &arrays(&[], RADIUS)));
        for (index, part) in points.chunks(97).enumerate() {
            let (actor, offset) = (host.new_actor(body.desc.look), DVec3::splat(index as f64 / 8.0));
            ok(host.push(actor, &arrays(&moved(part, |at| at - offset), RADIUS)));
            host.edit(actor, |desc| desc.translation = offset.into());
        }
        host.shoot(lens()).assert_alike(&expected, "in many actors");
    });
}

#[test]
fn the_most_actors_draw_and_one_more_is_refused() {
    on_both(|host| {
        let (first, most) = (host.add(spheres(), &[], 1.0), host.limits().max_actors);
        for index in 1..most {
            let position = [(index % 64) as f32 - 31.5, 31.5 - (index / 64) as f32, -2.0 - (index % 7) as f32];
            ok(host.push(host.new_actor(first.desc.look), &arrays(&[position], 0.4)));
        }
        let mut actor = first.actor;
        refused(call!(mizzle_actor_create(host.context, &first.desc, &mut actor)), Status::LimitExceeded, "actors");
        let shot = host.shoot(Lens::new(64, 64).ortho(64.0));
        for index in 1..most.min(64 * 64) {
            assert_near(shot.depth.values[index as usize], f64::from(2 + index % 7), 0.01, "an actor's depth");
        }
    });
}

#[test]
fn the_most_particles_draw_and_one_more_is_refused() {
    on_both(|shared| {
        let host = &Host::new(shared.gpu);
        let most = host.limits().max_particles as usize;
        assert!(most >= 8_000_000);
        let mut positions = vec![[0.0, 0.0, 5.0]; most + 1];
        positions[most - 1] = [0.0, 0.0, -3.0];
        let (body, other) = (host.add(spheres(), &positions[..most], 0.5), host.add(spheres(), &[], 0.5));
        refused(host.push(body, &arrays(&positions, 0.5)), Status::LimitExceeded, "particles");
        refused(host.push(other, &arrays(&positions[..1], 0.5)), Status::LimitExceeded, "particles");
        assert_near(host.shoot(lens()).depth.centre(), 3.0, 3e-3, "the last particle's depth");
        assert_eq!(host.stats(host.view()).particles as usize, most);
        ok(mizzle_actor_destroy(host.context, body.actor));
        ok(host.push(other, &arrays(&positions[..1], 0.5)));
    });
}

#[test]
fn an_unchanged_actor_uploads_nothing_while_those_before_it_shrink_and_go() {
    on_both(|host| {
        let (crowd, canvas) = (slab(0.0), Canvas::new(host, Lens::new(64, 48)));
        let [first, second] = [0, 1].map(|_| host.add(ellipsoids(), &crowd[..3000], 0.001));
        [first, second].into_iter().for_each(|body| host.edit(body, |desc| desc.layers = 0));
        host.add(water(), &still_water(), RADIUS);
        let frame = || {
            let mut shot = None;
            let copies = spy::watch(|| shot = Some(canvas.shoot(|_| ()))).count("vkCmdCopyBuffer");
            (shot.unwrap(), copies)
        };
        let ((expected, _), (_, steady)) = (frame(), frame());
        for count in [2000, 2900, 0] {
            ok(if count > 0 {
                host.push(first, &arrays(&crowd[..count], 0.001))
            } else {
                mizzle_actor_destroy(host.context, second.actor)
            });
            let (shot, copies) = frame();
            shot.assert_same(&expected, "the fluid");
            assert_eq!(copies, steady + 1, "more than the table of chunks was uploaded");
        }
        ok(host.push(first, &arrays(&crowd, 0.001)));
        frame().0.assert_same(&expected, "the fluid that had to move");
    });
}
