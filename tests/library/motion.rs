//! Motion vectors, and particles that are advanced between a solver's steps.

use glam::{Mat4, Vec2, vec2};
use mizzle::SoftLook;

use crate::host::*;
use crate::shapes::*;

const BACKGROUND: Vec2 = vec2(0.25, -0.125);

/// A pixel is a sixteenth of a unit.
fn lens() -> Lens {
    Lens::new(64, 64).ortho(4.0)
}

/// In pixels, through a camera that is jittered by a fraction of one.
fn motion_of(host: &Host, lens: Lens, edit: impl FnOnce(&mut RecordDesc)) -> Picture<Vec2> {
    let output = Image::new(host.gpu, Spec::new(Format::R32G32B32A32_SFLOAT, lens.size));
    output.write(|_| BACKGROUND.extend(0.0).extend(0.0));
    Canvas::new(host, lens).shoot(|desc| {
        let (camera, jitter) = (&mut desc.camera, vec2(0.011, -0.007));
        camera.projection =
            (Mat4::from_translation(jitter.extend(0.0)) * Mat4::from_cols_array(&camera.projection)).to_cols_array();
        (camera.jitter, camera.frame_seconds, camera.motion_scale) =
            (jitter.into(), 0.02, lens.size.map(|side| side as f32));
        desc.motion_output = output.describe();
        edit(desc);
    });
    output.read().map(|value| vec2(value.x, value.y))
}

#[track_caller]
fn assert_moves(actual: Vec2, expected: Vec2, what: &str) {
    assert!(actual.abs_diff_eq(expected, 0.02), "{what} moves by {actual}, not {expected}");
}

#[test]
fn an_opaque_sphere_has_its_motion_without_the_jitter_and_smoke_leaves_the_backgrounds() {
    on_both(|host| {
        let velocities = [[12.5, 0.0, 0.0f32]];
        let moving = |position: &[[f32; 3]]| ParticleArrays { velocities: array(&velocities), ..arrays(position, 0.5) };
        let ball = host.add_arrays(ellipsoids(), &moving(&[[0.0, 0.0, -3.0]]));
        host.add_arrays(SoftLook::default(), &moving(&[[1.25, 0.0, -3.0]]));
        host.add_arrays(water(), &moving(&[[-1.25, 1.25, -3.0]]));
        host.add_arrays(FluidLook { write_depth: true, ..water() }, &moving(&[[-1.25, -1.25, -3.0]]));
        for lens in [lens(), Lens { y_up: true, reversed: true, ..lens() }] {
            let motion = motion_of(host, lens, |_| ());
            motion.around([32, 32], 4).for_each(|value| assert_moves(value, vec2(4.0, 0.0), "the sphere"));
            assert_moves(motion[[12, 52]], vec2(4.0, 0.0), "fluid that writes depth");
            assert_eq!([motion[[52, 32]], motion[[12, 12]], motion[[60, 2]]], [BACKGROUND; 3]);
        }

        ok(host.push(ball, &arrays(&[[0.0, 0.0, -3.0]], 0.5)));
        host.edit(ball, |desc| desc.translation = [0.0, 0.125, 0.0]);
        assert_moves(motion_of(host, lens(), |_| ()).centre(), vec2(0.0, -2.0), "an actor that was moved");
        assert_moves(motion_of(host, lens(), |_| ()).centre(), Vec2::ZERO, "an actor at rest");
    });
}

#[test]
fn a_moving_camera_moves_each_point_by_its_depth() {
    on_both(|host| {
        let (lens, ball) = (Lens::new(64, 64), Ellipsoid::sphere(dvec3(0.0, 0.0, -3.0), 1.0));
        add_shapes(host, ellipsoids(), &[ball]);
        let before = Lens { eye: dvec3(0.1, 0.0, 0.0), target: dvec3(0.1, 0.0, -1.0), ..lens }.camera();
        let previous = Mat4::from_cols_array(&before.projection) * Mat4::from_cols_array(&before.view);
        let motion = motion_of(host, lens, |desc| desc.camera.previous_view_projection = previous.to_cols_array());
        for pixel in [[32, 32], [24, 30], [36, 40]] {
            let z = cast(&[ball], lens.rays().of(pixel)).unwrap().z;
            assert_moves(motion[pixel], vec2((0.1 / z * 32.0 / lens.bounds[3]) as f32, 0.0), "the ball");
        }
    });
}

#[test]
fn advanced_particles_are_where_their_velocities_take_them() {
    on_both(|host| {
        let (start, mut rng) = (still_water(), fastrand::Rng::with_seed(2));
        let velocities: Vec<_> = start.iter().map(|_| point(dvec3(20.0, 5.0, 0.0) + random_vector(&mut rng))).collect();
        let [advanced, pushed] = [1, 2].map(|layers| {
            let body = host.add(water(), &[], RADIUS);
            (Body { desc: ActorDesc { layers, ..body.desc }, ..body }, host.new_view(|view| view.layer_mask = layers))
        });
        host.edit(pushed.0, |_| ());
        ok(host.push(advanced.0, &ParticleArrays { velocities: array(&velocities), ..arrays(&start, RADIUS) }));
        let canvas = Canvas::new(host, Lens::new(96, 72)).scene(mural);
        for seconds in [0.0, 0.007, 0.014, 0.014, -0.02, 0.0] {
            host.edit(advanced.0, |desc| desc.advance = seconds);
            let there: Vec<[f32; 3]> = start
                .iter()
                .zip(&velocities)
                .map(|(&at, &v)| (Vec3::from(at) + seconds * Vec3::from(v)).into())
                .collect();
            ok(host.push(pushed.0, &arrays(&there, RADIUS)));
            let [actual, expected] = [advanced.1, pushed.1].map(|view| canvas.shoot(|desc| desc.view = view));
            actual.assert_alike(&expected, &format!("after {seconds} s"));
        }
    });
}
