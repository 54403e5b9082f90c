//! Sorting, long lists, and where sprites may write.

use super::*;

#[test]
fn the_order_of_particles_and_actors_does_not_matter() {
    on_both(|host| {
        let (red, blue) = (Puff::ahead(2.0, 0.4, half(RED)), Puff::ahead(3.0, 0.4, half(BLUE)));
        for actors in
            [vec![vec![red, blue]], vec![vec![blue, red]], vec![vec![red], vec![blue]], vec![vec![blue], vec![red]]]
        {
            host.clear();
            for cloud in actors {
                add_puffs(host, puffs(), &cloud);
                // Actors of other looks lie between them in the buffers.
                host.add(ellipsoids(), &[[0.0, 0.0, 9.0]; 100], 0.1);
            }
            assert_eq!(host.shoot(lens()).color.centre(), vec4(0.5, 0.0, 0.25, 0.75));
        }
    });
}

#[test]
fn thousands_of_sprites_with_ties_match_the_model() {
    let lens = Lens::new(150, 100);
    let mut cloud = [smoke(2, 2500, [0.06, 0.15], 0.8), smoke(3, 30, [0.5, 1.3], 0.3)].concat();
    cloud.iter_mut().step_by(2).for_each(|puff| puff.centre.z = (4.0 * puff.centre.z).round() / 4.0);
    let expected = model(lens, &cloud, hillside);
    on_both(|host| {
        cloud.chunks(777).for_each(|part| _ = add_puffs(host, puffs(), part));
        let canvas = Canvas::new(host, lens).scene(hillside);
        let shot = canvas.shoot(|_| ());
        assert_picture(&shot.color, &expected, 0.005, "the cloud");
        assert!(canvas.shoot(|_| ()).color == shot.color, "two frames differ");
        let stats = host.stats(host.view());
        assert!(stats.drawn > 1500 && stats.drawn < 2530 && stats.thinned == 0, "{} were drawn", stats.drawn);
    });
}

#[test]
fn lists_of_more_cells_than_one_digit_and_of_coarse_cells_match_the_model() {
    let lens = Lens::new(450, 330);
    for cloud in [smoke(4, 40, [0.05, 0.3], 0.8), smoke(5, 12, [1.0, 1.2], 0.5)] {
        let expected = model(lens, &cloud, |_| None);
        on_both(|host| {
            add_puffs(host, puffs(), &cloud);
            assert_picture(&host.shoot(lens).color, &expected, 0.003, "the cloud");
        });
    }
}

#[test]
fn depths_from_millimetres_to_kilometres_are_sorted() {
    let lens = Lens { near: 1e-4, far: f64::INFINITY, reversed: true, ..lens() };
    let scaled = |(puff, step): (Puff, i32)| {
        Puff::ahead(1e-3 * 3f64.powi(step * 7 % 16), 2e-4 * 3f64.powi(step * 7 % 16), puff.color)
    };
    let cloud: Vec<_> = smoke(6, 16, [1.0; 2], 0.3).into_iter().zip(0..).map(scaled).collect();
    on_both(|host| {
        add_puffs(host, puffs(), &cloud);
        assert_picture(&host.shoot(lens).color, &model(lens, &cloud, |_| None), 0.003, "the row");
    });
}

#[test]
fn nothing_is_dropped_within_the_budget_of_overlap_and_the_rest_is_counted() {
    on_both(|host| {
        for (count, thinned) in [(60_000, 0), (90_000, 45_000)] {
            host.clear();
            let body =
                host.add(SoftLook { blend: SoftBlend::Additive, ..puffs() }, &vec![[0.0, 0.0, -2.0]; count], 0.3);
            host.edit(body, |desc| desc.color = [1.0, 1.0, 1.0, 1.0 / 1024.0]);
            let sum = host.shoot(Lens::new(9, 9)).color.centre().x;
            assert_near(sum.into(), count as f64 / 1024.0, 0.1, "the sum of all sprites");
            assert_eq!(host.stats(host.view()).thinned, thinned);
        }
    });
}

#[test]
fn dense_smoke_hides_a_bright_scene_but_not_a_brighter_sprite_by_more_than_it_should() {
    on_both(|host| {
        let mut cloud: Vec<_> = (0..12).map(|i| Puff::ahead(2.0 + 0.01 * f64::from(i), 1.0, half(BLACK))).collect();
        cloud.push(Puff::ahead(3.0, 1.0, vec4(2048.0, 0.0, 0.0, 1.0)));
        add_puffs(host, puffs(), &cloud);
        assert_color(host.shoot(lens()).color.centre(), vec4(0.5, 0.0, 0.0, 1.0), 0.002, "fire behind smoke");
    });
}

#[test]
fn a_viewport_is_drawn_like_a_whole_image_and_nothing_else_is_touched() {
    on_both(|host| {
        let (cloud, inner) = (smoke(7, 80, [0.2, 0.8], 0.6), Lens::new(37, 29));
        let body = add_puffs(host, puffs(), &cloud);
        let (mut canvas, rays) = (Canvas::new(host, lens()), inner.rays());
        let within = |[x, y]: Pixel| Some([x.checked_sub(11)?, y.checked_sub(7)?]).filter(|&[x, y]| x < 37 && y < 29);
        for (downsample, storage) in [(1, false), (2, false), (1, true), (2, true)] {
            canvas.color = Image::new(host.gpu, Spec { storage, ..canvas.color.spec });
            host.restyle(body, SoftLook { downsample, ..puffs() });
            let whole = Canvas::new(host, inner).scene(hillside).shoot(|_| ()).color;
            let scene = |pixel| within(pixel).and_then(|pixel| Some((pixel, hillside(rays.of(pixel))?)));
            canvas.color.write(|pixel| scene(pixel).map_or(BLUE, |(_, (_, color))| color));
            canvas
                .depth
                .write(|pixel| Vec4::splat(scene(pixel).map_or(0.0, |(at, (z, _))| rays.device_depth(at, z) as f32)));
            let viewport = Viewport { x: 11, y: 7, width: 37, height: 29 };
            host.run(&[RecordDesc { viewport, camera: inner.camera(), ..canvas.desc() }]);
            let expected = Picture::from_fn(lens().size, |pixel| within(pixel).map_or(BLUE, |pixel| whole[pixel]));
            let drawn = canvas.color.read();
            assert_picture(&drawn, &expected, 0.002, "the viewport");
            assert!(pixels(lens().size).all(|pixel| within(pixel).is_some() || drawn[pixel] == BLUE));
        }
    });
}

#[test]
fn transforms_layers_and_stages_apply() {
    on_both(|host| {
        let body =
            add_puffs(host, puffs(), &[Puff { centre: dvec3(0.25, 0.0, 0.0), radius: 0.25, color: half(WHITE) }]);
        host.edit(body, |desc| {
            (desc.translation, desc.color, desc.layers) = ([1e5, 0.0, -3.0], RED.into(), 2);
            desc.basis = [0.0, 2.0, 0.0, -2.0, 0.0, 0.0, 0.0, 0.0, 2.0];
        });
        let canvas = Canvas::new(host, Lens { origin: dvec3(1e5, 0.0, 0.0), ..lens() });
        let expected =
            model(lens(), &[Puff { centre: dvec3(0.0, 0.5, -3.0), radius: 0.5, color: half(RED) }], |_| None);
        assert_picture(&canvas.shoot(|_| ()).color, &expected, 0.002, "the moved puff");
        let (blank, other) = (canvas.blank(), host.new_view(|desc| desc.layer_mask = 1));
        assert!(canvas.shoot(|desc| desc.view = other).color == blank.color);
        let shot = canvas.shoot(|desc| (desc.stages.transparent, desc.stages.shadow) = (false, true));
        assert!(shot.color == blank.color && shot.depth_target == blank.depth_target);
    });
}
