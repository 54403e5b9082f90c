//! Blend modes, lighting, exposure and stretch.

use super::*;

#[test]
fn all_blend_modes_are_sorted_together() {
    use SoftBlend::*;
    let layers = [
        (Alpha, vec4(0.2, 0.9, 0.4, 0.3)),
        (Additive, vec4(2.0, 1.0, 0.5, 0.25)),
        (Multiply, vec4(0.9, 0.2, 0.5, 0.8)),
        (Premultiplied, vec4(0.5, 0.1, 0.6, 0.2)),
    ];
    let background = vec4(0.25, 0.5, 0.75, 0.5);
    on_both(|host| {
        for turn in 0..4 {
            host.clear();
            let mut expected = background;
            for (place, &(blend, color)) in layers.iter().cycle().skip(turn).take(4).enumerate() {
                add_puffs(host, SoftLook { blend, ..puffs() }, &[Puff::ahead(5.0 - place as f64, 0.5, color)]);
                let exposed = color * vec4(2.0, 2.0, 2.0, 1.0);
                expected = match blend {
                    Alpha => over(exposed.with_w(1.0) * color.w, expected),
                    Premultiplied => over(exposed, expected),
                    Additive => expected + exposed.with_w(0.0) * color.w,
                    Multiply => expected * Vec4::ONE.lerp(color.with_w(1.0), color.w),
                };
            }
            let mut canvas = Canvas::new(host, lens()).scene(wall(9.0, background));
            canvas.color = Image::new(host.gpu, Spec { storage: turn % 2 == 1, ..canvas.color.spec });
            let shot = canvas.shoot(|desc| desc.camera.pre_exposure = 2.0);
            assert_color(shot.color.centre(), expected, 0.005, &format!("with {:?} at the back", layers[turn].0));
            assert_eq!(shot.color[[1, 1]], background);
        }
    });
}

#[test]
fn lit_sprites_are_shaded_as_spheres() {
    on_both(|host| {
        let (puff, direction) = (Puff::ahead(3.0, 1.0, vec4(1.0, 0.5, 0.25, 1.0)), vec3(0.6, 0.48, 0.64));
        add_puffs(host, SoftLook { lit: true, ..puffs() }, &[puff]);
        let mut lighting = Lighting { light_direction: direction.into(), light_color: [0.4; 3], ..darkness() };
        (lighting.ambient[0], lighting.ambient[1]) = ([0.1; 3], [0.05; 3]);
        for lens in [lens(), Lens { left_handed: true, y_up: true, ..lens().ortho(3.0) }] {
            let rays = lens.rays();
            let expected = Picture::from_fn(lens.size, |pixel| {
                let across = rays.of(pixel).at(3.0).as_vec3().truncate();
                let normal = across.extend((1.0 - across.length_squared()).max(0.0).sqrt());
                let light = 2.0 * (0.1 + 0.05 * normal.y + 0.4 * normal.dot(direction).max(0.0));
                puff.at(rays.of(pixel), 99.0) * Vec3::splat(light).extend(1.0)
            });
            let shot =
                Canvas::new(host, lens).shoot(|desc| (desc.lighting, desc.camera.pre_exposure) = (lighting, 2.0));
            assert_picture(&shot.color, &expected, 0.003, "the lit puff");
        }
    });
}

#[test]
fn sprites_stretch_along_their_motion_relative_to_the_camera() {
    on_both(|host| {
        let canvas = Canvas::new(host, lens());
        for (centre, velocity, camera_velocity, streak) in [
            ([0.0, 0.0, -3.0], Some([3.0f32, 4.0, 0.0]), [0.0; 3], [1.5, 2.0]),
            ([0.0, 0.0, -3.0], Some([3.0, 4.0, 0.0]), [3.0, 4.0, 0.0], [0.0; 2]),
            ([0.0, 0.0, -3.0], None, [2.0, 0.0, 0.0], [-1.0, 0.0]),
            // Flying forward makes streaks that point away from the middle.
            ([0.0, 1.0, -3.0], None, [0.0, 0.0, -6.0], [0.0, 1.0]),
            // Only the streak reaches the picture.
            ([4.0, 0.0, -3.0], Some([12.0, 0.0, 0.0]), [0.0; 3], [6.0, 0.0]),
        ] {
            host.clear();
            let (positions, velocities) = ([centre], [velocity.unwrap_or_default()]);
            let mut particles = arrays(&positions, 0.3);
            if velocity.is_some() {
                particles.velocities = array(&velocities);
            }
            host.add_arrays(SoftLook { stretch: 0.5, ..puffs() }, &particles);

            let (rays, streak) = (lens().rays(), DVec2::from(streak).extend(0.0));
            let puff = Puff { centre: Vec3::from(centre).as_dvec3(), radius: 0.3, color: WHITE };
            let expected = Picture::from_fn(lens().size, |pixel| {
                let (ray, along) = (rays.of(pixel), streak.normalize_or_zero());
                let squeeze =
                    along * along.dot(ray.at(3.0) - puff.centre) * (0.3 / (0.3 + 0.5 * streak.length()) - 1.0);
                puff.at(Ray { origin: ray.origin + squeeze, ..ray }, 99.0)
            });
            let shot = canvas.shoot(|desc| desc.camera.velocity = camera_velocity);
            assert_picture(&shot.color, &expected, 0.002, &format!("the streak {streak}"));
        }
    });
}

#[test]
fn velocities_that_were_pushed_for_another_look_are_used() {
    on_both(|host| {
        let (positions, velocities, look) =
            ([[0.0, 0.0, -3.0]], [[4.0f32, 0.0, 0.0]], SoftLook { stretch: 0.5, ..puffs() });
        let particles = ParticleArrays { velocities: array(&velocities), ..arrays(&positions, 0.3) };
        host.add_arrays(look, &particles);
        let expected = host.shoot(lens()).color;
        let body = host.add_arrays(ellipsoids(), &particles);
        host.shoot(lens());
        host.restyle(body, look);
        assert_picture(&host.shoot(lens()).color, &expected.map(|color| over(color, color)), 0.002, "two streaks");
    });
}
