//! Blending at half and quarter size.

use super::*;

#[test]
fn a_thin_post_before_dense_smoke_has_no_halo() {
    on_both(|host| {
        let lens = Lens::new(511, 509);
        let rays = lens.rays();
        let body = add_puffs(host, puffs(), &smoke(8, 150, [0.7, 1.2], 0.7));
        // Each post has another place among the samples.
        let columns = [100, 201, 302, 403];
        let posts = columns.map(|x| rays.of([x, 0]).step.x);
        let canvas = Canvas::new(host, lens)
            .scene(|ray| Some(if posts.contains(&ray.step.x) { (1.0, RED) } else { (6.0, BLACK) }));
        let full = canvas.shoot(|_| ()).color;
        for downsample in [2, 4] {
            host.restyle(body, SoftLook { downsample, ..puffs() });
            let reduced = canvas.shoot(|_| ()).color;
            assert!(columns.iter().all(|&x| (0..509).all(|y| reduced[[x, y]] == RED)), "a post has changed");
            assert_picture(&reduced, &full, 2.0 / 255.0, &format!("1/{downsample} size"));
            assert!(reduced != full, "1/{downsample} size was not used");
        }
    });
}

#[test]
fn soft_and_hard_edges_on_a_slope_stay_where_they_are() {
    on_both(|host| {
        let body = add_puffs(host, puffs(), &smoke(9, 40, [0.9, 1.3], 0.6));
        let canvas = Canvas::new(host, Lens::new(256, 192)).scene(hillside);
        for softness in [-1.0, 0.0] {
            let [full, half] = [1, 2].map(|downsample| {
                host.restyle(body, SoftLook { downsample, softness, ..puffs() });
                canvas.shoot(|_| ()).color
            });
            assert_picture(&half, &full, 2.0 / 255.0, &format!("softness {softness}"));
        }
    });
}

#[test]
fn a_fluid_in_smoke_has_no_halo() {
    on_both(|host| {
        let body = add_puffs(host, puffs(), &smoke(10, 40, [0.9, 1.3], 0.5));
        host.add(water(), &still_water(), RADIUS);
        let canvas = Canvas::new(host, Lens::new(192, 192)).scene(wall(6.0, BLACK));
        let [full, half] = [1, 2].map(|downsample| {
            host.restyle(body, SoftLook { downsample, ..puffs() });
            canvas.shoot(|_| ()).color
        });
        assert_picture(&half, &full, 2.0 / 255.0, "half size");
    });
}

#[test]
fn a_sprite_smaller_than_a_sample_keeps_its_light_wherever_it_is() {
    on_both(|host| {
        // A unit is ten pixels, and the puff's mean over its disc is a half.
        let (lens, expected) = (Lens::new(40, 40).ortho(4.0), 0.5 * std::f64::consts::PI * 0.5 * 0.5);
        for (downsample, step) in [1, 4].into_iter().flat_map(|factor| (0..4).map(move |step| (factor, step))) {
            host.clear();
            let centre = dvec3(0.017, 0.013, 0.0) * f64::from(step * downsample) + dvec3(0.0, 0.0, -3.0);
            add_puffs(host, SoftLook { downsample, ..puffs() }, &[Puff { centre, radius: 0.05, color: WHITE }]);
            let sum: f32 = host.shoot(lens).color.values.iter().map(|color| color.x).sum();
            assert_near(sum.into(), expected, 0.4 * expected, "the light of the speck");
        }
    });
}
