//! How fluid is shaded: absorption, reflection, colour, and each setting of its look.

use crate::host::*;
use crate::shapes::*;

pub fn lens() -> Lens {
    Lens::new(96, 96)
}

/// Absorbs, scatters, reflects and bends nothing.
pub fn clear() -> FluidLook {
    FluidLook { absorption: [0.0; 3], scattering: 0.0, reflection: 0.0, refraction: 0.0, smoothness: 1.0, ..water() }
}

fn paint() -> FluidLook {
    FluidLook { transparency: 0.0, reflection: 0.0, ..water() }
}

fn mirror() -> FluidLook {
    FluidLook { metalness: 1.0, smoothness: 1.0, ..water() }
}

fn sky(color: [f32; 3]) -> Lighting {
    Lighting {
        zenith_color: color,
        horizon_color: color,
        ground_color: color,
        environment_intensity: 1.0,
        ..darkness()
    }
}

/// The slab with one look, before a wall.
fn picture(host: &Host, look: FluidLook, lighting: Lighting, behind: Vec4) -> Shot {
    host.clear();
    host.add(look, &slab(0.0), RADIUS);
    Canvas::new(host, lens()).scene(wall(5.0, behind)).shoot(|desc| desc.lighting = lighting)
}

/// The mean colour in the middle of the picture.
pub fn middle(shot: &Shot) -> Vec4 {
    shot.color.around(shot.color.size.map(|side| side / 2), 3).sum::<Vec4>() / 49.0
}

#[test]
fn absorption_follows_beer_and_lambert() {
    let absorption = vec3(3.0, 1.0, 0.0);
    on_both(|host| {
        for (absorption_distance, distance) in [(1.0, 1.0), (0.4, 0.4), (0.0, 60.0 * RADIUS)] {
            let look = FluidLook { absorption: absorption.into(), absorption_distance, ..clear() };
            let shot = picture(host, look, darkness(), WHITE);
            let left = |thickness: f32| (-absorption * thickness / distance).exp().extend(1.0);
            assert_color(middle(&shot), left(0.3), 0.02, "the light behind 0.3 of fluid");
            // On the flat face. Light that enters a rounded edge takes a longer way.
            for pixel in pixels([40, 40]).map(|[x, y]| [x + 28, y + 28]) {
                assert_color(shot.color[pixel], left(shot.thickness[pixel] as f32), 0.005, &format!("{pixel:?}"));
            }
        }
    });
}

/// The exact reflectance of unpolarised light.
fn fresnel(index: f64, degrees: f64) -> f64 {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    let inner = (1.0 - (sine / index).powi(2)).sqrt();
    let ratio = |a: f64, b: f64| ((a - b) / (a + b)).powi(2);
    0.5 * (ratio(cosine, index * inner) + ratio(index * cosine, inner))
}

#[test]
fn reflection_is_as_strong_as_fresnel_says() {
    on_both(|host| {
        for (index, tilt, reflection) in
            [(1.333, 0.0, 1.0), (1.333, 0.0, 0.5), (2.4, 0.0, 1.0), (1.333, 30.0, 1.0), (1.333, 70.0, 1.0)]
        {
            let look = FluidLook { refractive_index: index as f32, reflection: reflection as f32, ..clear() };
            host.clear();
            host.add(look, &slab(tilt), RADIUS);
            let canvas = Canvas::new(host, lens().ortho(2.0)).scene(wall(5.0, GREEN));
            let color = middle(&canvas.shoot(|desc| desc.lighting = sky([1.0, 0.0, 0.0]))).as_dvec4();
            let (expected, what) = (reflection * fresnel(index, tilt), format!("index {index} at {tilt}°"));
            assert_near(color.x, expected, 0.2 * expected, &format!("{what}: the reflected light"));
            assert_near(color.x + color.y, 1.0, 0.01, &format!("{what}: the reflected and passed light together"));
        }
    });
}

/// The direction of a texel of a cube map, from the Vulkan specification's table of faces.
fn cube_direction(face: u32, DVec2 { x: s, y: t }: DVec2) -> DVec3 {
    let faces = [[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]];
    DVec3::from(faces[face as usize]).normalize()
}

#[test]
fn a_mirror_shows_the_cube_map_the_right_way_round() {
    let base = Lens { eye: dvec3(1.0, 1.5, -0.5), target: dvec3(0.0, 0.0, -3.0), ..lens() };
    on_both(|host| {
        let cube = Image::new(
            host.gpu,
            Spec { layers: 8, mips: 2, attachment: false, ..Spec::new(Format::R16G16B16A16_SFLOAT, [64, 64]) },
        );
        for face in 0..6 {
            cube.part.set((face + 2, 1));
            cube.write(|texel| (cube_direction(face, centre_of(texel) / 16.0 - 1.0) + 1.0).extend(1.0).as_vec4());
        }
        cube.part.set((2, 1));
        host.add(mirror(), &[[0.0, 0.0, -3.0]], 0.7);
        for (name, lens) in conventions(base, 3.0) {
            let shot = Canvas::new(host, lens).shoot(|desc| {
                (desc.environment, desc.camera.pre_exposure) = (cube.describe(), 2.0);
                desc.lighting = Lighting { environment_intensity: 0.25, ..darkness() };
            });
            let rays = lens.rays();
            assert!(shot.covered().len() > 500);
            for pixel in shot.covered() {
                let reflected = rays.of(pixel).step.normalize().reflect(shot.normal[pixel]);
                assert_color(
                    shot.color[pixel] / shot.color[pixel].w,
                    (0.5 * (reflected + 1.0)).extend(1.0).as_vec4(),
                    0.03,
                    name,
                );
            }
        }
    });
}

#[test]
fn rough_fluid_reads_the_cube_maps_small_mips() {
    on_both(|host| {
        let spec = Spec { layers: 6, mips: 3, attachment: false, ..Spec::new(Format::R8G8B8A8_SRGB, [4, 4]) };
        let cube = Image::new(host.gpu, spec);
        for [face, mip] in pixels([6, 3]) {
            cube.part.set((face, mip));
            cube.write(|_| [RED, GREEN, BLUE][mip as usize]);
        }
        cube.part.set((0, 0));
        let body = host.add(mirror(), &slab(0.0), RADIUS);
        for (smoothness, mip_count, expected) in [(1.0, 3, RED), (0.0, 3, BLUE), (0.0, 2, GREEN), (0.0, 1, RED)] {
            host.restyle(body, FluidLook { smoothness, ..mirror() });
            let environment = HostImage { mip_count, ..cube.describe() };
            let shot = Canvas::new(host, lens())
                .shoot(|desc| (desc.environment, desc.lighting) = (environment, sky([0.0; 3])));
            assert_color(middle(&shot), expected, 0.05, &format!("smoothness {smoothness} with {mip_count} mips"));
        }
    });
}

#[test]
fn a_mirror_shows_the_plain_sky_in_its_own_colour() {
    let colors = Lighting { zenith_color: [1.0, 0.0, 0.0], ground_color: [0.0, 0.0, 1.0], ..sky([0.0, 1.0, 0.0]) };
    on_both(|host| {
        for (z, expected) in [(2.0, RED), (-2.0, BLUE)] {
            let shot = picture(host, mirror(), Lighting { up: [0.0, 0.0, z], ..colors }, WHITE);
            assert_color(middle(&shot), expected, 0.02, "the sky behind the eye");
        }
        host.clear();
        let gold = vec4(1.0, 0.7, 0.3, 1.0);
        host.edit(host.add(mirror(), &slab(0.0), RADIUS), |desc| desc.color = gold.into());
        assert_color(
            middle(&Canvas::new(host, lens()).shoot(|desc| desc.lighting = sky([1.0; 3]))),
            gold,
            0.02,
            "gold",
        );
    });
}

#[test]
fn the_highlight_is_where_the_light_is_mirrored_and_roughness_spreads_it() {
    let lighting = Lighting { light_direction: [0.15, -0.1, 1.0], light_color: [1.0; 3], ..darkness() };
    on_both(|host| {
        let [polished, rough] = [0.9, 0.4].map(|smoothness| {
            let shot = picture(host, FluidLook { smoothness, reflection: 1.0, ..clear() }, lighting, BLACK);
            let inner = pixels([40, 40]).map(|[x, y]| [x + 28, y + 28]);
            let brightest = inner.max_by(|&a, &b| shot.color[a].x.total_cmp(&shot.color[b].x)).unwrap();
            let peak = shot.color[brightest].x;
            (brightest, peak, shot.color.values.iter().filter(|color| color.x > 0.5 * peak).count())
        });
        let mirrored = lens().rays().of(polished.0).step.reflect(DVec3::Z);
        assert_near(degrees(mirrored, dvec3(0.15, -0.1, 1.0)), 0.0, 3.0, "the highlight's offset");
        assert!(polished.1 > 3.0 * rough.1 && rough.2 > 3 * polished.2, "{polished:?} against {rough:?}");
    });
}

#[test]
fn transparency_ambient_and_scattering_set_the_bodys_light() {
    let grey = |value: f32| Vec3::splat(value).extend(1.0);
    on_both(|host| {
        assert_color(middle(&picture(host, paint(), flat_light(), RED)), WHITE, 0.01, "opaque fluid");
        let dim = FluidLook { ambient: 0.4, ..paint() };
        assert_color(middle(&picture(host, dim, flat_light(), RED)), grey(0.4), 0.01, "less ambient");
        let half = FluidLook { transparency: 0.5, ..clear() };
        assert_color(middle(&picture(host, half, flat_light(), RED)), (RED + WHITE) / 2.0, 0.01, "half clear");
        assert_color(middle(&picture(host, clear(), flat_light(), RED)), RED, 0.01, "crystal clear");
        let (milk, left) = (FluidLook { scattering: 3.0, absorption_distance: 1.0, ..clear() }, (-0.9f32).exp());
        assert_color(middle(&picture(host, milk, darkness(), WHITE)), grey(left), 0.03, "light through milk");
        assert_color(middle(&picture(host, milk, flat_light(), BLACK)), grey(1.0 - left), 0.03, "light from milk");
    });
}

#[test]
fn pre_exposure_scales_what_the_fluid_adds_and_not_the_scene() {
    on_both(|host| {
        host.add(water(), &slab(20.0), RADIUS);
        let shoot = |exposure: f32| {
            let canvas = Canvas::new(host, lens()).scene(wall(5.0, Vec3::splat(0.3 * exposure).extend(1.0)));
            canvas.shoot(|desc| desc.camera.pre_exposure = exposure)
        };
        let mut bright = shoot(8.0);
        bright.color = bright.color.map(|color| color / vec4(8.0, 8.0, 8.0, 1.0));
        bright.assert_same(&shoot(1.0), "eight times the exposure");
    });
}

#[test]
fn each_blend_mode_joins_the_target_in_its_own_way() {
    let look = FluidLook { absorption: [2.0; 3], absorption_distance: 1.0, reflection: 1.0, ..clear() };
    let (mirrored, behind) = (fresnel(1.333, 0.0) as f32, vec3(0.8, 0.4, 0.2));
    let (added, passed) = (vec3(0.0, 0.0, 10.0) * mirrored, (1.0 - mirrored) * (-0.6f32).exp());
    on_both(|host| {
        for (blend, expected) in [
            (Blend::Refract, added + passed * behind),
            (Blend::Alpha, added + passed * behind),
            (Blend::Additive, added + behind),
            (Blend::Multiply, passed * behind),
        ] {
            let shot = picture(host, FluidLook { blend, ..look }, sky([0.0, 0.0, 10.0]), behind.extend(1.0));
            assert_color(middle(&shot), expected.extend(1.0), 0.02, &format!("{blend:?}"));
        }
    });
}

#[test]
fn only_refraction_needs_a_readable_colour() {
    on_both(|host| {
        let body = host.add(water(), &slab(20.0), RADIUS);
        let mut canvas = Canvas::new(host, lens()).scene(mural);
        for blend in [Blend::Alpha, Blend::Additive, Blend::Multiply] {
            host.restyle(body, FluidLook { blend, ..water() });
            let [readable, attached] = [true, false].map(|sampled| {
                canvas.color = Image::new(host.gpu, Spec { sampled, ..canvas.color.spec });
                canvas.shoot(|_| ())
            });
            attached.assert_same(&readable, &format!("{blend:?}"));
        }
    });
}

#[test]
fn fluid_has_alpha_over_a_transparent_background() {
    on_both(|host| {
        let body = host.add(water(), &slab(0.0), RADIUS);
        for blend in [Blend::Refract, Blend::Alpha] {
            host.restyle(body, FluidLook { blend, ..water() });
            let shot = host.shoot(lens());
            assert!((0.05..0.95).contains(&middle(&shot).w), "{blend:?}: water has an alpha of {}", middle(&shot).w);
            for pixel in pixels(lens().size) {
                let color = shot.color[pixel];
                assert!(if shot.depth[pixel] == 0.0 { color == Vec4::ZERO } else { color.w > 0.0 && color.w <= 1.0 });
            }
            host.restyle(body, FluidLook { blend, ..paint() });
            assert_eq!(host.shoot(lens()).color.centre().w, 1.0, "{blend:?}: the alpha of opaque fluid");
        }
    });
}

fn painted(host: &Host, look: FluidLook, color: impl Fn(Vec3) -> Vec4) -> Body {
    let points = slab(0.0);
    let colors: Vec<_> = points.iter().map(|&at| color(at.into()).to_array()).collect();
    host.clear();
    host.add_arrays(look, &ParticleArrays { colors: array(&colors), ..arrays(&points, RADIUS) })
}

#[test]
fn particles_colour_the_fluid_where_they_are() {
    let (left, right, tint) = (vec4(0.9, 0.2, 0.1, 1.0), vec4(0.1, 0.4, 0.8, 1.0), vec4(1.0, 0.5, 1.0, 1.0));
    on_both(|host| {
        for (look, lighting) in [(paint(), flat_light()), (clear(), darkness())] {
            host.edit(painted(host, look, |at| if at.x < 0.0 { left } else { right }), |desc| desc.color = tint.into());
            let shot = Canvas::new(host, lens()).scene(wall(5.0, WHITE)).shoot(|desc| desc.lighting = lighting);
            assert_color(shot.color[[38, 48]], left * tint, 0.02, "the left half");
            assert_color(shot.color[[58, 48]], right * tint, 0.02, "the right half");
        }
    });
}

#[test]
fn colour_comes_from_the_surface_or_from_the_whole_ray() {
    let (yellow, cyan) = (vec4(1.0, 1.0, 0.05, 1.0), vec4(0.05, 1.0, 1.0, 1.0));
    on_both(|host| {
        let [surface, dyed] = [ColorMixing::Surface, ColorMixing::Multiply].map(|color_mixing| {
            painted(host, FluidLook { color_mixing, ..clear() }, |at| if at.z > -3.0 { yellow } else { cyan });
            middle(&Canvas::new(host, lens()).scene(wall(5.0, WHITE)).shoot(|desc| desc.lighting = darkness()))
        });
        assert_color(surface, yellow, 0.02, "the surface's colour");
        assert!(dyed.y > 0.95 && dyed.x < 0.35 && dyed.z < 0.35, "yellow and cyan make {dyed}, not green");
    });
}

#[test]
fn particle_alpha_fades_the_fluid() {
    on_both(|host| {
        for blend in [Blend::Refract, Blend::Alpha] {
            painted(host, FluidLook { blend, ..paint() }, |_| RED.with_w(0.25));
            let shot = Canvas::new(host, lens()).scene(wall(5.0, BLUE)).shoot(|desc| desc.lighting = flat_light());
            assert_color(middle(&shot), BLUE.lerp(RED, 0.25), 0.01, &format!("{blend:?}"));
        }
    });
}

#[test]
fn more_smoothing_gives_smoother_normals() {
    on_both(|host| {
        let body = host.add(water(), &jittered(&slab(0.0)), RADIUS);
        let errors = [0.0, 0.5, 1.5, 4.0].map(|smoothing| {
            host.restyle(body, FluidLook { smoothing, ..water() });
            mean(host.shoot(Lens::new(200, 200)).normal.around([100, 100], 30).map(|normal| degrees(normal, DVec3::Z)))
        });
        assert!(errors[0] > 10.0 && errors.is_sorted_by(|a, b| a > b) && errors[3] < 1.0, "{errors:?}");
    });
}

#[test]
fn the_cutoff_removes_thin_fluid_alone() {
    let steps = [(-0.5, 0.1), (0.5, 0.4)].map(|(x, depth)| block(dvec3(x, 0.0, -3.0), dvec3(0.9, 1.0, depth), 0.0));
    on_both(|host| {
        let body = host.add(water(), &steps.concat(), RADIUS);
        for (thickness_cutoff, expected) in [(0.0, [true, true]), (0.25, [false, true]), (0.6, [false, false])] {
            host.restyle(body, FluidLook { thickness_cutoff, ..water() });
            let shot = host.shoot(lens());
            assert_eq!([34, 62].map(|x| shot.color[[x, 48]] != Vec4::ZERO), expected, "at {thickness_cutoff}");
            assert!(shot.covered().iter().all(|&pixel| shot.thickness[pixel] >= 0.999 * f64::from(thickness_cutoff)));
        }
    });
}

#[test]
fn downsampling_changes_the_picture_only_a_little() {
    on_both(|host| {
        let body = host.add(FluidLook { surface_downsample: 1, ..water() }, &jittered(&slab(20.0)), RADIUS);
        let canvas = Canvas::new(host, Lens::new(255, 253)).scene(mural);
        let full = canvas.shoot(|_| ());
        for factors in [[0, 1, 1], [2, 1, 1], [4, 1, 1], [1, 2, 1], [1, 4, 1], [1, 1, 2], [1, 1, 4], [4, 4, 4]] {
            let [surface_downsample, thickness_downsample, refraction_downsample] = factors;
            host.restyle(
                body,
                FluidLook { surface_downsample, thickness_downsample, refraction_downsample, ..water() },
            );
            let (shot, what) = (canvas.shoot(|_| ()), format!("downsampled by {factors:?}"));
            assert!(shot.color != full.color, "{what}: nothing changed");
            let area = shot.covered().len() as f64 / full.covered().len() as f64;
            assert_near(area, 1.0, 0.06, &format!("{what}: the area"));
            let inner = || pixels([60, 60]).map(|[x, y]| [x + 97, y + 96]);
            let assert_close = |name, limit, error: &dyn Fn(Pixel) -> f64| {
                assert_near(mean(inner().map(error)), 0.0, limit, &format!("{what}: the error of {name}"));
            };
            assert_close("normals", 3.0, &|p| degrees(shot.normal[p], full.normal[p]));
            assert_close("depth", 0.3 * SPACING, &|p| (shot.depth[p] - full.depth[p]).abs());
            assert_close("thickness", 0.03, &|p| (shot.thickness[p] - full.thickness[p]).abs());
            assert_close("colour", 0.04, &|p| shot.color[p].distance(full.color[p]).into());
        }
    });
}

#[test]
fn fluid_writes_depth_only_when_asked() {
    on_both(|host| {
        let body = host.add(water(), &jittered(&slab(30.0)), RADIUS);
        for (name, lens) in conventions(lens(), 3.0) {
            let (canvas, rays) = (Canvas::new(host, lens).scene(wall(3.1, GREEN)), lens.rays());
            host.restyle(body, water());
            let plain = canvas.shoot(|_| ());
            assert!(plain.depth_target == canvas.blank().depth_target, "{name}: the depth changed");
            host.restyle(body, FluidLook { write_depth: true, ..water() });
            let shot = canvas.shoot(|_| ());
            shot.assert_alike(&plain, name);
            for pixel in pixels(lens.size) {
                let expected = if shot.depth[pixel] == 0.0 { 3.1 } else { shot.depth[pixel] };
                assert_near(rays.distance(pixel, shot.depth_target[pixel]), expected, 3e-3, name);
            }
        }
    });
}

#[test]
fn two_looks_keep_their_own_settings_and_the_nearer_wins() {
    let near = block(dvec3(-0.4, 0.0, -2.0), dvec3(0.9, 1.0, 0.2), 0.0);
    let far = block(dvec3(0.0, 0.0, -4.0), dvec3(2.5, 2.0, 0.3), 0.0);
    on_both(|host| {
        for (blend, near_first) in
            [(Blend::Refract, true), (Blend::Refract, false), (Blend::Alpha, true), (Blend::Alpha, false)]
        {
            let ink = FluidLook { absorption: [50.0, 50.0, 0.0], blend, ..clear() };
            let mut actors = [(paint(), &near, RED), (ink, &far, WHITE)];
            actors.rotate_left(near_first.into());
            host.clear();
            for (look, points, color) in actors {
                host.edit(host.add(look, points, RADIUS), |desc| desc.color = color.into());
            }
            let shot = Canvas::new(host, lens()).scene(wall(6.0, WHITE)).shoot(|desc| desc.lighting = flat_light());
            assert_color(shot.color[[36, 48]], RED, 0.02, &format!("{blend:?}: the overlap"));
            let expected = if blend == Blend::Refract { BLUE } else { Vec3::splat(1.0 / 3.0).extend(1.0) };
            assert_color(shot.color[[64, 48]], expected, 0.02, &format!("{blend:?}: the far fluid"));
        }
    });
}

#[test]
fn depth_that_is_only_an_attachment_hides_fluid() {
    let look = FluidLook { blend: Blend::Alpha, ..water() };
    on_both(|host| {
        let body = host.add(look, &slab(20.0), RADIUS);
        for (reversed, write_depth) in [(false, false), (true, false), (true, true)] {
            host.restyle(body, FluidLook { write_depth, ..look });
            let scenery = |ray: Ray| Some(if ray.step.x > 0.1 { (1.0, RED) } else { (5.0, GREEN) });
            let mut canvas = Canvas::new(host, Lens { reversed, ..lens() }).scene(scenery);
            let readable = canvas.shoot(|_| ());
            canvas.depth = Image::new(host.gpu, Spec { sampled: false, ..canvas.depth.spec });
            let shot = canvas.shoot(|_| ());
            assert!(shot.covered() == readable.covered() && shot.color[[60, 48]] == RED);
            assert_color(shot.color[[40, 48]], readable.color[[40, 48]], 0.01, "the fluid");
            assert_eq!(shot.depth_target != canvas.blank().depth_target, write_depth);
        }
    });
}
