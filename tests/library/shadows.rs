//! Particles draw into the host's shadow maps, and receive them.

use glam::{DMat4, Mat4};
use mizzle::{Cascade, Shadows};

use crate::host::*;
use crate::lights::for_each_surface;
use crate::shapes::*;

const CAST: Stages = Stages { shadow: true, opaque: false, transparent: false, screen: false };

/// The matrix that reads what a camera has drawn.
fn cascade_of(lens: Lens) -> Cascade {
    let camera = lens.camera();
    let to_image = DMat4::from_translation(dvec3(0.5, 0.5, 0.0)) * DMat4::from_scale(dvec3(0.5, 0.5, 1.0));
    let matrix = to_image.as_mat4() * Mat4::from_cols_array(&camera.projection) * Mat4::from_cols_array(&camera.view);
    Cascade { matrix: matrix.to_cols_array(), ..Shadows::default().cascades[0] }
}

fn sunlight(direction: DVec3, cascades: &[Cascade], reversed: bool) -> Lighting {
    let mut shadows =
        Shadows { cascade_count: cascades.len() as u32, reversed_z: reversed.into(), ..Shadows::default() };
    shadows.cascades[..cascades.len()].copy_from_slice(cascades);
    Lighting { light_direction: point(direction), light_color: [1.0; 3], shadows, ..darkness() }
}

#[test]
fn a_sphere_casts_a_steady_round_shadow_on_another_while_the_camera_orbits() {
    on_both(|host| {
        let (towards, balls) = (dvec3(0.0, 1.0, 0.2).normalize(), [(dvec3(0.0, 2.5, 0.5), 0.5), (DVec3::ZERO, 1.5)]);
        let shapes = balls.map(|(centre, radius)| Ellipsoid::sphere(centre, radius));
        add_shapes(host, ellipsoids(), &shapes);
        let sun = Lens { eye: 6.0 * towards, target: DVec3::ZERO, ..Lens::new(128, 128) }.ortho(4.0);
        let (map, light_view) = (Canvas::new(host, sun), host.new_view(|_| ()));
        let mut first = None;
        for angle in [0.0, 2.0, 4.0f64] {
            let lens = Lens {
                eye: dvec3(3.0 * angle.sin(), 3.0, 3.0 * angle.cos()),
                target: DVec3::ZERO,
                ..Lens::new(96, 96)
            };
            let canvas = Canvas::new(host, lens);
            let mut desc = RecordDesc { lighting: sunlight(towards, &[cascade_of(sun)], false), ..canvas.desc() };
            desc.shadow_maps[0] = map.depth.describe();
            map.paint();
            canvas.paint();
            host.commit();
            host.run(&[RecordDesc { view: light_view, stages: CAST, ..map.desc() }, desc]);

            let (drawn, rays) = (map.read().depth_target, sun.rays());
            let distances = Picture::from_fn(sun.size, |pixel| rays.distance(pixel, drawn[pixel]));
            assert_exact(&distances, |at| cast(&shapes, rays.through(at)).map(|hit| (hit.z, hit.index)), "the map");
            assert!(*first.get_or_insert_with(|| drawn.clone()) == drawn, "the shadow moves with the camera");

            let (shot, mut shaded) = (canvas.read(), 0);
            for pixel in shot.covered() {
                let at = lens.rays().of(pixel).at(shot.depth[pixel]);
                let (off_axis, open) = (at.reject_from(towards).length(), shot.normal[pixel].dot(towards).max(0.0));
                if at.length() < 1.6 && (off_axis - 0.5).abs() > 0.1 && open > 0.2 {
                    shaded += usize::from(off_axis < 0.5);
                    assert_near(shot.color[pixel].x.into(), open * f64::from(off_axis > 0.5), 0.01, "the light");
                }
            }
            assert!(shaded > 100, "only {shaded} pixels are in shadow");
        }
    });
}

#[test]
fn every_surface_takes_the_first_cascade_that_holds_it_from_layers_or_an_atlas() {
    on_both(|host| {
        for_each_surface(host, |what| {
            for reversed in [false, true] {
                // The first layer has something between the light and the surface; the second has nothing.
                let sun = Lens { reversed, ..Lens::new(32, 32) }.ortho(2.0);
                let maps = Image::new(host.gpu, Spec { layers: 2, ..Spec::new(Format::D16_UNORM, sun.size) });
                let described = [(0, 1.0), (1, 50.0)].map(|(layer, z)| {
                    maps.part.set((layer, 0));
                    maps.write(|pixel| Vec4::splat(sun.rays().device_depth(pixel, z) as f32));
                    maps.describe()
                });
                let lit = |cascades: &[Cascade], images: &[HostImage], strength| {
                    let canvas = Canvas::new(host, Lens::new(65, 65)).scene(wall(9.0, BLACK));
                    let shot = canvas.shoot(|desc| {
                        desc.lighting = sunlight(DVec3::Z, cascades, reversed);
                        desc.lighting.shadows.strength = strength;
                        desc.shadow_maps[..images.len()].copy_from_slice(images);
                    });
                    f64::from(shot.color.centre().x)
                };
                let (whole, aside) = (cascade_of(sun), Cascade { high: [0.25, 1.0], ..cascade_of(sun) });
                assert_near(lit(&[whole, whole], &described, 0.75), 0.25, 0.02, what);
                assert_near(lit(&[aside, whole], &described, 1.0), 1.0, 0.02, what);
                assert_near(lit(&[aside, aside, aside, whole], &described[..1], 1.0), 0.0, 0.02, what);
                assert_near(lit(&[aside], &described[..1], 1.0), 1.0, 0.02, what);
            }
        });
    });
}

#[test]
fn fluid_does_not_speckle_itself_with_the_shadows_of_its_own_particles() {
    on_both(|host| {
        host.add(matte(WHITE), &jittered(&slab(0.0)), RADIUS);
        let (towards, centre) = (dvec3(1.0, 0.3, 1.0).normalize(), dvec3(0.0, 0.0, -3.0));
        let sun = Lens { eye: centre + 4.0 * towards, target: centre, ..Lens::new(256, 256) }.ortho(3.0);
        let (map, canvas) = (Canvas::new(host, sun), Canvas::new(host, Lens::new(96, 96)));
        assert!(map.shoot(|desc| desc.stages = CAST).depth_target.centre() < 0.05);
        let open = canvas.shoot(|desc| desc.lighting = sunlight(towards, &[], false));
        let shadowed = canvas.shoot(|desc| {
            (desc.lighting, desc.shadow_maps[0]) = (sunlight(towards, &[cascade_of(sun)], false), map.depth.describe());
        });
        shadowed.assert_alike(&open, "a lit slab");
    });
}
