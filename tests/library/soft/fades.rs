//! Fading at the scene and at the camera, under every kind of depth.

use super::*;

#[test]
fn alpha_is_right_over_a_transparent_background() {
    on_both(|host| {
        add_puffs(host, puffs(), &[Puff::ahead(2.0, 0.5, half(WHITE))]);
        let shot = host.shoot(lens());
        assert_eq!(shot.color.centre(), Vec4::splat(0.5));
        assert!(shot.color.around([0, 24], 15).all(|color| color == Vec4::ZERO));
        assert!(shot.depth_target.values.iter().all(|&depth| depth == 1.0) && shot.covered().is_empty());
    });
}

#[test]
fn the_fade_is_linear_and_clamped_under_every_convention() {
    on_both(|host| {
        for (name, lens) in conventions(Lens::new(32, 32), 4.0) {
            let canvas = Canvas::new(host, lens).scene(|ray| (ray.at(5.0).y > 0.0).then_some((5.0, Vec4::ZERO)));
            for (gap, fade) in [(0.25, 0.25), (0.5, 0.5), (2.0, 1.0), (-0.5, 0.0)] {
                host.clear();
                let puff = Puff::ahead(5.0 - gap, 1.2, WHITE);
                add_puffs(host, SoftLook { softness: 1.0, near_fade: 0.0, ..puffs() }, &[puff]);
                let rays = lens.rays();
                let expected = Picture::from_fn(lens.size, |pixel| {
                    let ray = rays.of(pixel);
                    puff.at(Ray { near: -9.0, ..ray }, 99.0) * if ray.at(5.0).y > 0.0 { fade } else { 1.0 }
                });
                assert_picture(&canvas.shoot(|_| ()).color, &expected, 0.002, &format!("{name}, {gap} from the wall"));
            }
        }
    });
}

fn alpha_before_a_wall(host: &Host, lens: Lens, look: SoftLook, distance: f64, radius: f64) -> f64 {
    host.clear();
    add_puffs(host, look, &[Puff::ahead(distance, radius, WHITE)]);
    Canvas::new(host, lens).scene(wall(5.0, Vec4::ZERO)).shoot(|_| ()).color.centre().w.into()
}

#[test]
fn softness_and_offset_place_the_fade() {
    on_both(|host| {
        for lens in [lens(), lens().ortho(4.0)] {
            for (softness, offset, radius_scale, gap, alpha) in [
                (0.0, 0.0, 1.0, 0.02, 1.0),
                (0.0, 0.0, 1.0, -0.02, 0.0),
                (-1.0, 0.0, 1.0, 0.05, 0.25),
                (-1.0, 0.0, 2.0, 0.05, 0.125),
                (1.0, 0.5, 1.0, 0.75, 0.25),
                (1.0, 0.5, 1.0, 0.4, 0.0),
                (1.0, -2.0, 1.0, -1.5, 0.5),
            ] {
                let look = SoftLook { softness, offset, radius_scale, ..puffs() };
                assert_near(alpha_before_a_wall(host, lens, look, 5.0 - gap, 0.2), alpha, 0.002, &format!("{look:?}"));
            }
        }
    });
}

#[test]
fn a_sprite_that_passes_the_eye_fades_out_before_it_clips() {
    on_both(|host| {
        for lens in [lens(), lens().ortho(4.0)] {
            for distance in [2.0f64, 1.6, 0.85, 0.25, 0.101, 0.1, 0.05, 0.0, -0.5] {
                let expected = ((distance - 0.1) / 1.5).clamp(0.0, 1.0);
                assert_near(alpha_before_a_wall(host, lens, puffs(), distance, 1.0), expected, 0.002, "the near fade");
            }
            for (near_fade, near_offset, alpha) in [(0.0, 0.0, 1.0), (4.0, 0.0, 0.25), (1.0, 0.5, 0.5), (0.0, 1.1, 0.0)]
            {
                let look = SoftLook { near_fade, near_offset, ..puffs() };
                assert_near(alpha_before_a_wall(host, lens, look, 1.1, 0.2), alpha, 0.002, &format!("{look:?}"));
            }
        }
    });
}

#[test]
fn an_oblique_near_plane_cuts_sprites() {
    on_both(|host| {
        let lens = Lens { oblique: glam::dvec2(0.8, 0.0), near: 1.5, ..lens() };
        let (puff, rays) = (Puff::ahead(2.0, 1.5, WHITE), lens.rays());
        add_puffs(host, SoftLook { near_fade: 0.0, ..puffs() }, &[puff]);
        let expected = Picture::from_fn(lens.size, |pixel| {
            let ray = rays.of(pixel);
            if ray.near < 2.0 { puff.at(Ray { near: -9.0, ..ray }, 99.0) } else { Vec4::ZERO }
        });
        assert_picture(&host.shoot(lens).color, &expected, 0.002, "the cut puff");
    });
}

#[test]
fn without_a_depth_image_sprites_draw_unfaded() {
    on_both(|host| {
        let cloud = [Puff::ahead(3.0, 1.0, half(RED)), Puff::ahead(99.0, 50.0, half(BLUE))];
        add_puffs(host, puffs(), &cloud);
        let shot = Canvas::new(host, lens()).shoot(|desc| desc.depth_target = HostImage::default());
        assert_picture(&shot.color, &model(lens(), &cloud, |_| None), 0.002, "no depth");
    });
}

#[test]
fn a_depth_target_that_is_not_the_source_hides_sprites() {
    on_both(|host| {
        let cloud = smoke(1, 60, [0.3, 0.8], 0.6);
        add_puffs(host, SoftLook { softness: 0.0, ..puffs() }, &cloud);
        for lens in [lens(), Lens { reversed: true, ..lens().ortho(4.0) }] {
            let mut canvas = Canvas::new(host, lens).scene(hillside);
            let expected = canvas.shoot(|_| ()).color;
            let empty = Image::new(host.gpu, Spec::new(Format::D32_SFLOAT, lens.size));
            empty.write(|_| Vec4::splat(lens.cleared_depth() as f32));
            let shot = canvas.shoot(|desc| desc.depth_source = empty.describe());
            assert_picture(&shot.color, &expected, 0.002, "a source that lacks the scene");
            canvas.depth = Image::new(host.gpu, Spec { sampled: false, ..canvas.depth.spec });
            assert_picture(&canvas.shoot(|_| ()).color, &expected, 0.002, "only an attachment");
        }
    });
}
