//! Bad settings and bad particles.

use super::*;

#[test]
fn a_bad_setting_is_named_and_changes_nothing() {
    on_both(|host| {
        let good = puffs();
        let body = add_puffs(host, good, &[Puff::ahead(2.0, 0.5, half(RED))]);
        let before = host.shoot(lens()).color;
        for (name, bad) in [
            ("radius_scale", SoftLook { radius_scale: 0.0, ..good }),
            ("softness", SoftLook { softness: f32::NAN, ..good }),
            ("offset", SoftLook { offset: f32::INFINITY, ..good }),
            ("near_fade", SoftLook { near_fade: f32::NEG_INFINITY, ..good }),
            ("near_offset", SoftLook { near_offset: -1.0, ..good }),
            ("stretch", SoftLook { stretch: -0.1, ..good }),
            ("flipbook_columns", SoftLook { flipbook_columns: 0, ..good }),
            ("flipbook_rows", SoftLook { flipbook_rows: 257, ..good }),
            ("downsample", SoftLook { downsample: 3, ..good }),
            ("size", SoftLook { size: 0, ..good }),
        ] {
            let mut look = body.desc.look;
            refused(bad.create(host.context, &mut look), Status::InvalidArgument, name);
            refused(bad.update(host.context, look), Status::InvalidArgument, name);
            assert_eq!(look, body.desc.look);
        }
        let stale = SoftLook { texture: bytemuck::cast(u64::MAX), ..good };
        refused(stale.update(host.context, body.desc.look), Status::InvalidHandle, "look.texture");
        for (name, offset) in
            [("blend", std::mem::offset_of!(SoftLook, blend)), ("lit", std::mem::offset_of!(SoftLook, lit))]
        {
            let mut bytes = std::mem::MaybeUninit::new(good);
            // SAFETY: the byte is within the struct, which only Mizzle reads afterwards.
            unsafe { bytes.as_mut_ptr().cast::<u8>().add(offset).write(9) };
            refused(
                call!(mizzle_look_update_soft(host.context, body.desc.look, bytes.as_ptr())),
                Status::InvalidArgument,
                name,
            );
        }
        assert!(host.shoot(lens()).color == before);
    });
}

#[test]
fn particles_with_bad_motion_are_skipped_and_counted() {
    on_both(|host| {
        let positions = [[0.0, 0.0, -2.0]; 4];
        let (mut velocities, mut rotations, mut frames) = ([[0.0; 3]; 4], [0.0; 4], [0.0; 4]);
        (velocities[0][1], rotations[1], frames[2]) = (f32::NAN, f32::INFINITY, f32::NAN);
        let (velocities, rotations, frames) = (array(&velocities), array(&rotations), array(&frames));
        let body =
            host.add_arrays(puffs(), &ParticleArrays { velocities, rotations, frames, ..arrays(&positions, 0.5) });
        host.edit(body, |desc| desc.color[3] = 0.5);
        assert_eq!(host.shoot(lens()).color.centre(), Vec4::splat(0.5));
        assert_eq!(host.stats(host.view()).skipped, 3);
    });
}

#[test]
fn extreme_particles_and_settings_leave_the_picture_finite() {
    let values = [1e-17f32, 1e-6, 1.0, 1e6, 1e17];
    let cases = || pixels([25, 25]).map(|[a, b]| [a / 5, a % 5, b / 5, b % 5].map(|index| values[index as usize]));
    let positions: Vec<_> = cases().map(|[x, z, ..]| [x, 0.0, -z]).collect();
    let radii: Vec<_> = cases().map(|[_, _, radius, _]| radius).collect();
    let velocities: Vec<_> = cases().map(|[.., speed]| [speed, -speed, speed]).collect();
    let (radii, velocities, rotations) = (array(&radii), array(&velocities), array(&radii));
    let particles = ParticleArrays { radii, velocities, rotations, ..arrays(&positions, 0.0) };
    on_both(|host| {
        for look in [
            SoftLook { stretch: 1000.0, radius_scale: 100.0, near_fade: 0.0, softness: 0.0, ..puffs() },
            SoftLook { softness: f32::MAX, offset: f32::MIN, near_fade: f32::MAX, downsample: 2, ..puffs() },
            SoftLook { blend: SoftBlend::Additive, near_fade: 0.0, ..puffs() },
        ] {
            host.clear();
            host.edit(host.add_arrays(look, &particles), |desc| desc.color = [f32::MAX, 1e30, 1.0, 1.0]);
            // Reading a picture asserts that it is finite.
            host.shoot(lens());
            host.shoot(lens().ortho(4.0));
        }
    });
}
