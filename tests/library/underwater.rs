//! A camera under the surface, and one that crosses it.

use crate::host::*;
use crate::shapes::*;

/// A lattice of spacing 0.2.
fn tank(centre: DVec3, size: DVec3) -> Vec<[f32; 3]> {
    moved(&block(DVec3::ZERO, size / 4.0, 0.0), |position| centre + 4.0 * position)
}

#[test]
fn under_water_light_fades_with_distance_and_leaving_shows_no_dry_frame() {
    on_both(|host| {
        host.add(absorber([1.0; 3]), &tank(DVec3::ZERO, DVec3::splat(6.0)), 0.1);
        let lens = Lens::new(96, 96);
        let cards = Canvas::new(host, lens).scene(|ray| Some((if ray.step.x < 0.0 { 0.5 } else { 2.0 }, WHITE)));
        let shot = cards.shoot(|desc| desc.lighting = darkness());
        for pixel in pixels(lens.size) {
            let ray = lens.rays().of(pixel);
            let expected = (-ray.step.length() * if ray.step.x < 0.0 { 0.5 } else { 2.0 }).exp();
            assert_near(shot.color[pixel].x.into(), expected, 0.01, &format!("the transmittance at {pixel:?}"));
        }

        // The card stays at z = 2, a unit inside, while the eye backs out.
        for step in 0..16 {
            let z = 2.7 + 0.055 * f64::from(step);
            let lens = Lens { eye: dvec3(0.03, 0.07, z), target: dvec3(0.03, 0.07, 0.0), ..Lens::new(48, 48) };
            let shot = Canvas::new(host, lens).scene(wall(z - 2.0, WHITE)).shoot(|desc| desc.lighting = darkness());
            for pixel in pixels(lens.size) {
                let crossed = -f64::from(shot.color[pixel].x).ln() / lens.rays().of(pixel).step.length();
                assert_near(crossed, z.min(3.0) - 2.0, 0.25, &format!("the water crossed from {z} at {pixel:?}"));
            }
        }
    });
}

#[test]
fn the_waterline_is_level_and_smooth() {
    on_both(|host| {
        // Particles are a third of the picture wide, and the eye is at the drawn surface.
        let pool = jittered(&block(dvec3(0.0, -0.27, 0.0), dvec3(1.5, 0.5, 1.5), 0.0));
        host.add(absorber([1.0; 3]), &pool, RADIUS);
        let shot = Canvas::new(host, Lens::new(128, 128)).scene(wall(5.0, WHITE)).shoot(|_| ());
        let line = |x| (0..128).rev().find(|&y| (shot.depth[[x, y]] - 0.1).abs() > 1e-4).map_or(0.0, f64::from);
        for x in 1..128 {
            assert_near(line(x), 64.0, 12.0, "the waterline's row");
            assert_near(line(x), line(x - 1), 1.0, "the waterline beside itself");
        }
    });
}

#[test]
fn from_below_the_surface_shows_the_sky_only_within_the_critical_angle() {
    on_both(|host| {
        // The surface is the plane z = -1.
        let clear = FluidLook { absorption: [0.0; 3], scattering: 0.0, ..water() };
        host.add(clear, &block(dvec3(0.0, 0.0, -0.4), dvec3(4.5, 1.0, 1.2), 0.0), RADIUS);
        let lens = Lens { bounds: [-1.8, 1.8, -0.2, 0.2], ..Lens::new(288, 32) };
        let shot = Canvas::new(host, lens).scene(wall(50.0, WHITE)).shoot(|desc| desc.lighting = darkness());
        for x in 0..288 {
            let (angle, seen) = (degrees(lens.rays().of([x, 16]).step, DVec3::NEG_Z), shot.color[[x, 16]].x);
            assert!(angle > 35.0 || seen > 0.9, "{seen} of the sky shows at {angle} degrees");
            assert!(angle < 55.0 || seen < 0.01, "{seen} of the sky shows at {angle} degrees");
        }
    });
}

#[test]
fn a_floating_object_leaves_no_ghost_on_the_surface_around_it() {
    on_both(|host| {
        let pool = block(dvec3(0.0, 0.0, -0.2), dvec3(2.0, 2.0, 1.0), 0.0);
        host.add(water(), &moved(&pool, |at| at.with_z(at.z - 0.3 * at.x * at.x)), RADIUS);
        let (lens, is_float) = (Lens::new(128, 128), |ray: Ray| ray.step.truncate().length() < 0.05);
        let bare = Canvas::new(host, lens).scene(wall(50.0, WHITE)).shoot(|_| ());
        let scenery = move |ray| Some(if is_float(ray) { (0.7, RED) } else { (50.0, WHITE) });
        let shot = Canvas::new(host, lens).scene(scenery).shoot(|_| ());
        for pixel in pixels(lens.size).filter(|&pixel| !is_float(lens.rays().of(pixel))) {
            let bend = degrees(shot.normal[pixel], bare.normal[pixel]);
            assert!(bend < 0.2, "the surface bends by {bend} degrees at {pixel:?}");
        }
    });
}
