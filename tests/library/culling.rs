//! Culling changes the time, not the picture.

use crate::host::*;
use crate::shapes::*;

/// Gives the particles drawn with and without culling.
#[track_caller]
fn assert_unchanged(host: &Host, canvas: &Canvas, stages: Stages, what: &str) -> [u32; 2] {
    let [(culled, fewer), (whole, all)] = [true, false].map(|culling| {
        let view = host.new_view(|desc| desc.culling = culling);
        (canvas.shoot(|desc| (desc.view, desc.stages) = (view, stages)), host.stats(view).drawn)
    });
    assert!(whole.depth_target != canvas.blank().depth_target || !whole.covered().is_empty(), "{what}: no picture");
    for pixel in pixels(canvas.lens.size) {
        let what = || format!("{what}: the depth at {pixel:?}");
        assert_near(culled.depth[pixel], whole.depth[pixel], 1e-5 * whole.depth[pixel].abs(), &what());
        assert_near(culled.depth_target[pixel], whole.depth_target[pixel], 1e-6, &what());
    }
    [fewer, all]
}

fn lenses() -> Vec<(&'static str, Lens)> {
    let base = Lens { eye: dvec3(0.9, 1.0, -1.0), target: dvec3(0.0, 0.0, -3.0), ..Lens::new(161, 119) };
    let mut lenses: Vec<_> = conventions(base, 2.0).into_iter().step_by(3).collect();
    lenses.push(("cut by the near plane", Lens { near: 2.3, ..base }));
    lenses.push(("from inside", Lens { eye: dvec3(0.1, 0.2, -2.7), ..base }));
    lenses
}

fn assert_culls(look: impl AnyLook, stages: Stages) {
    let mut points = jittered(&block(dvec3(0.0, 0.0, -3.0), dvec3(1.2, 1.0, 1.2), 0.0));
    points.extend(cloud(1, 200, dvec3(0.0, 0.5, -3.0), DVec3::ONE, 1.0).iter().map(|spray| point(spray.centre)));
    fastrand::Rng::with_seed(1).shuffle(&mut points);
    on_both(|host| {
        host.add(look, &points, RADIUS);
        for (name, lens) in lenses() {
            let [fewer, all] = assert_unchanged(host, &Canvas::new(host, lens), stages, name);
            assert!(fewer > 0 && fewer <= all && all as usize <= points.len(), "{name}: {fewer} and {all}");
            assert!(name != "perspective" || fewer < all / 2, "culling leaves {fewer} of {all}");
        }
    });
}

#[test]
fn culling_changes_no_depth_of_fluid() {
    assert_culls(water(), Stages::default());
}

#[test]
fn culling_changes_no_depth_of_ellipsoids() {
    assert_culls(ImpostorLook { radius_scale: 1.7, ..ellipsoids() }, Stages::default());
}

#[test]
fn culling_changes_no_depth_of_spheres() {
    assert_culls(ImpostorLook { radius_scale: 1.7, ..spheres() }, Stages::default());
}

#[test]
fn culling_changes_no_shadow() {
    assert_culls(water(), Stages { shadow: true, opaque: false, transparent: false, screen: false });
}

#[test]
fn culling_changes_no_depth_of_mixed_shapes_behind_a_fence() {
    let shapes = [(1, 4000, 0.03), (2, 300, 0.12), (3, 4, 0.4)]
        .map(|(seed, count, radius)| cloud(seed, count, dvec3(0.0, 0.0, -3.0), DVec3::splat(0.8), radius))
        .concat();
    let fence = |ray: Ray| (ray.at(1.5).x.rem_euclid(0.3) < 0.27).then_some((2.4, WHITE));
    on_both(|host| {
        let body = add_shapes(host, ellipsoids(), &shapes);
        for fluid in [false, true] {
            if fluid {
                host.restyle(body, water());
            }
            for (name, lens) in lenses() {
                let canvas = Canvas::new(host, lens).scene(fence);
                assert_unchanged(host, &canvas, Stages::default(), &format!("{name}, fluid: {fluid}"));
            }
        }
    });
}

#[test]
fn culling_in_two_rounds_changes_no_depth() {
    let mut points = jittered(&block(dvec3(0.0, 0.0, -6.0), DVec3::splat(3.25), 30.0));
    assert!(points.len() > 1 << 18);
    fastrand::Rng::with_seed(2).shuffle(&mut points);
    on(Tier::Minimal, |host| {
        host.add(water(), &points, RADIUS);
        let [fewer, all] =
            assert_unchanged(host, &Canvas::new(host, Lens::new(321, 239)), Stages::default(), "a block");
        assert!(fewer < all / 8, "culling leaves {fewer} of {all}");
    });
}

#[test]
fn overlap_past_the_budget_is_thinned_and_counted() {
    let lens = Lens { bounds: [-0.1, 0.1, -4e-4, 4e-4], ..Lens::new(260, 1) };
    on_both(|host| {
        let (body, view) = (host.add(ellipsoids(), &[], 1.0), host.new_view(|desc| desc.culling = false));
        for (count, thinned) in [(2_500_000, true), (10_000, false)] {
            ok(host.push(body, &arrays(&vec![[0.0, 0.0, -3.0]; count], 1.0)));
            let shot = Canvas::new(host, lens).shoot(|desc| desc.view = view);
            let stats = host.stats(view);
            assert_eq!((stats.thinned > 0, (stats.drawn + stats.thinned) as usize), (thinned, count));
            assert_eq!(shot.covered().len(), 260);
            assert_near(shot.depth.centre(), 2.0, 2e-3, "the depth");
        }
    });
}
