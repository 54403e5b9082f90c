//! The built-in rain.

use super::*;

const SIZE: [u32; 2] = [192, 144];

fn clear(amount: f32) -> LensDesc {
    LensDesc { mist: 0.0, ..raining(amount) }
}

/// The separate patches of water, by their pixel counts.
fn patches(wet: &Wet) -> Vec<usize> {
    let mut left: std::collections::BTreeSet<_> = wet.covered(0.5).collect();
    let mut sizes = Vec::new();
    while let Some(first) = left.pop_first() {
        let (mut patch, mut visited) = (vec![first], 0);
        while let Some(&[x, y]) = patch.get(visited) {
            let neighbours = [[x + 1, y], [x.wrapping_sub(1), y], [x, y + 1], [x, y.wrapping_sub(1)]];
            patch.extend(neighbours.into_iter().filter(|pixel| left.remove(pixel)));
            visited += 1;
        }
        sizes.push(patch.len());
    }
    sizes
}

/// The Vulkan commands of a frame, but for the barriers that change the host's layouts.
fn commands(glass: &Glass) -> i64 {
    let target = image(glass.host, [32, 32]);
    glass.host.commit();
    let calls = spy::watch(|| glass.host.run(&[glass.record_desc(&target)]));
    calls.count("vkCmd") - calls.count("vkCmdPipelineBarrier")
}

#[test]
fn more_rain_lands_more_drops() {
    on_both(|host| {
        let areas = [0.0, 0.1, 0.4, 1.0].map(|amount| Glass::soaked(host, clear(amount)).shoot(SIZE).area());
        assert!(areas[0] == 0.0 && areas.is_sorted_by(|less, more| 1.5 * less < *more) && areas[3] < 0.5, "{areas:?}");
    });
}

#[test]
fn a_seed_gives_the_same_rain_at_every_frame_rate() {
    on_both(|host| {
        let after = |seed, hertz: u32| {
            let glass = Glass::new(host, LensDesc { seed, ..raining(1.0) });
            (0..2 * hertz).for_each(|_| glass.advance((1.0 / hertz as f32).into()));
            glass.shoot(SIZE)
        };
        let slow = after(5, 30);
        assert!([1, 144, 240].iter().all(|&hertz| after(5, hertz).equals(&slow)));
        assert!(!after(6, 30).equals(&slow));
    });
}

#[test]
fn drops_move_between_steps_and_only_when_the_lens_advances() {
    on_both(|host| {
        let glass = Glass::soaked(host, raining(1.0));
        let first = glass.shoot(SIZE);
        assert!(glass.shoot(SIZE).equals(&first));
        glass.advance(1.0 / 240.0);
        assert!(!glass.shoot(SIZE).equals(&first));
    });
}

#[test]
fn a_lens_is_the_same_at_every_size_and_aspect() {
    on_both(|host| {
        let glass = Glass::soaked(host, raining(1.0));
        let [narrow, wide, fine] = [[80, 144], [720, 144], [160, 288]].map(|size| glass.shoot(size));
        assert!(
            mean(pixels([80, 144]).map(|[x, y]| (narrow.rain[[x, y]].z - wide.rain[[x + 320, y]].z).abs().into()))
                < 0.002
        );
        let halved =
            |[x, y]: Pixel| pixels([2, 2]).map(|[u, v]| fine.rain[[2 * x + u, 2 * y + v]].z).sum::<f32>() / 4.0;
        assert!(mean(pixels([80, 144]).map(|pixel| (narrow.rain[pixel].z - halved(pixel)).abs().into())) < 0.06);
        let [low, high] = wide.bounds();
        assert!(low.x < -2.4 && high.x > 2.4, "the sides are dry");
    });
}

#[test]
fn a_splash_lands_at_its_point_and_its_drops_merge() {
    on_both(|host| {
        let glass = Glass::new(host, LensDesc { gravity: [0.0; 2], evaporation: 0.1, ..dry() });
        ok(glass.splash(0.3, -0.2, 0.15));
        let thrown = glass.shoot([384, 288]);
        assert!(thrown.centroid().abs_diff_eq(Vec2::new(0.3, -0.2), 0.03) && thrown.area() > 0.015);
        assert!(thrown.covered(0.01).all(|p| place([384, 288], p).distance(Vec2::new(0.3, -0.2)) < 0.16));
        glass.advance(1.0);
        // The same volume in fewer drops covers less.
        let merged = glass.shoot([384, 288]);
        assert!(merged.area() < 0.9 * thrown.area() && merged.area() > 0.2 * thrown.area());
    });
}

#[test]
fn small_drops_cling() {
    on_both(|host| {
        let glass = Glass::new(host, LensDesc { evaporation: 0.1, ..dry() });
        ok(glass.splash(0.0, 0.0, 0.025));
        glass.advance(0.5);
        let before = glass.shoot(SIZE).centroid();
        glass.advance(2.0);
        assert!(glass.shoot(SIZE).centroid().abs_diff_eq(before, 0.002));
    });
}

#[test]
fn large_drops_slide_with_gravity_and_the_air_and_leave_trails_of_beads() {
    on_both(|host| {
        let weightless = LensDesc { gravity: [0.0; 2], evaporation: 0.1, ..dry() };
        for (desc, heading) in [
            (LensDesc { gravity: [0.0, -1.0], ..weightless }, Vec2::NEG_Y),
            (LensDesc { wind: [-1.0, 0.0], ..weightless }, Vec2::NEG_X),
            (LensDesc { headwind: 1.5, ..weightless }, Vec2::X),
        ] {
            let (glass, start) = (Glass::new(host, desc), Vec2::new(0.3, 0.0));
            ok(glass.splash(start.x, start.y, 0.1));
            glass.advance(0.6);
            assert!((glass.shoot(SIZE).centroid() - start).normalize().dot(heading) > 0.9, "toward {heading}");
            glass.advance(2.5);
            let trail = glass.shoot([384, 288]);
            let reach = trail.bounds().map(|corner| (corner - start).dot(heading));
            assert!(reach[0].max(reach[1]) > 0.25 && patches(&trail).len() > 10, "{reach:?}, {:?}", patches(&trail));
        }
    });
}

#[test]
fn the_glass_mists_and_drops_wipe_it_clear() {
    on_both(|host| {
        let (desc, size) = (LensDesc { mist: 1.0, gravity: [0.0; 2], ..raining(0.8) }, [360, 360]);
        let (glass, target) = (Glass::soaked(host, desc), image(host, size));
        glass.advance(1.0);
        ok(glass.update(LensDesc { amount: 0.0, gravity: [0.0, -2.0], evaporation: 0.1, ..desc }));
        let stripes = |[x, _]: Pixel| Vec3::splat((x % 2) as f32).extend(1.0);
        let contrast = || {
            target.write(stripes);
            let wet = glass.draw(&target, |_| ());
            let below = pixels([20, 60]).map(|[x, y]| [314 + x, 130 + y]);
            mean(below.map(|[x, y]| (wet.color[[x, y]].x - wet.color[[x + 1, y]].x).abs().into()))
        };
        let misted = contrast();
        ok(glass.splash(0.4, 0.4, 0.1));
        glass.advance(1.5);
        let wiped = contrast();
        assert!(misted < 0.45 && wiped > misted + 0.3, "the contrast goes from {misted} to {wiped}");
    });
}

#[test]
fn a_lens_dries_and_then_records_nothing() {
    on_both(|host| {
        let wettest = LensDesc { mist: 1.0, drop_size: 2.0, gravity: [0.0; 2], ..raining(1.0) };
        let glass = Glass::new(host, wettest);
        assert_eq!(commands(&glass), 0);
        glass.advance(5.0);
        assert!(commands(&glass) > 0);
        ok(glass.update(LensDesc { amount: 0.0, ..wettest }));
        let areas = [0.0, 2.0, 3.0].map(|seconds| {
            glass.advance(seconds);
            glass.shoot(SIZE).area()
        });
        assert!(areas[0] > areas[1] && areas[1] > areas[2] && areas[2] > 0.0, "{areas:?}");
        (0..15).for_each(|_| glass.advance(1.0));
        assert_eq!(commands(&glass), 0);
        ok(glass.push(&arrays(&[[3.0, 0.0, 0.0]], 0.1)));
        assert_eq!(commands(&glass), 0, "a drop outside the picture");
    });
}

#[test]
fn huge_steps_and_extreme_settings_stay_bounded() {
    on_both(|host| {
        let storm = LensDesc { drop_size: 0.5, wind: [10.0; 2], headwind: 10.0, evaporation: 0.1, ..raining(1.0) };
        let glass = Glass::new(host, storm);
        glass.advance(f64::MAX);
        (0..20).for_each(|_| ok(glass.splash(-2.0, 0.0, 1.0)));
        glass.advance(0.1);
        assert!(glass.shoot(SIZE).area() > 0.0);
        glass.shoot([1, 1]);
        ok(glass.update(dry()));
        glass.advance(1e9);
        assert_eq!(commands(&glass), 0);
    });
}

#[test]
fn a_frame_draws_the_commit_and_survives_a_dropped_command_buffer() {
    on_both(|host| {
        let (glass, target) = (Glass::soaked(host, raining(1.0)), image(host, SIZE));
        let first = glass.shoot(SIZE);
        glass.advance(1.0);
        host.next_frame();
        let commands = host.gpu.begin();
        ok(host.record(commands, &glass.record_desc(&target)));
        host.gpu.abandon(commands);
        ok(mizzle_discard(host.context));
        target.write(|pixel| first.before[pixel]);
        host.run(&[glass.record_desc(&target)]);
        assert!(target.read() == first.color);
    });
}
