//! The simple fluid: a threshold of blurred discs, tinted, outlined and refracting.

use mizzle::SimpleFluidLook;

use crate::host::*;
use crate::shapes::*;

fn simple() -> SimpleFluidLook {
    defaults(mizzle_simple_fluid_look_init)
}

/// A hundred pixels to a unit.
fn flat() -> Lens {
    Lens::new(200, 200).ortho(2.0)
}

fn sheet() -> Vec<[f32; 3]> {
    block(dvec3(0.0, 0.0, -3.0), dvec3(1.2, 1.2, SPACING), 0.0)
}

#[test]
fn a_lone_particle_is_a_disc_of_its_drawn_radius_at_any_size_and_place() {
    on_both(|host| {
        let body = host.add(simple(), &[], RADIUS);
        for (index, drawn) in [5.0f64, 7.0, 8.5, 9.0, 13.0, 17.5, 25.0, 40.0].into_iter().enumerate() {
            let centre = dvec3(0.013, -0.029, 0.0) * index as f64 - 3.0 * DVec3::Z;
            ok(host.push(body, &arrays(&[point(centre)], drawn as f32 / 100.0 / simple().radius_scale)));
            let covered = host.shoot(flat()).covered();
            let places: Vec<_> = covered.iter().map(|&pixel| flat().rays().of(pixel).at(3.0)).collect();
            let middle = places.iter().sum::<DVec3>() / places.len() as f64;
            assert!(middle.distance(centre) < 0.005 + 0.0003 * drawn, "at {drawn} px its middle is {middle}");
            let radius = (covered.len() as f64 / std::f64::consts::PI).sqrt() - 0.5;
            assert_near(radius / drawn, 0.95, 0.12, &format!("the radius at {drawn} px"));
            let farthest = places.iter().map(|place| 100.0 * place.distance(centre)).fold(0.0, f64::max);
            assert!(farthest < 1.08 * radius + 1.0, "at {drawn} px it is not round: {farthest} against {radius}");
        }
    });
}

#[test]
fn near_particles_merge_and_a_high_threshold_removes_lone_ones() {
    on_both(|host| {
        let pair = |gap: f32| [[-gap / 2.0, 0.0, -3.0], [gap / 2.0, 0.0, -3.0]];
        let body = host.add(simple(), &pair(0.32), 0.1);
        assert!(host.shoot(flat()).depth.centre() > 0.0, "drops that nearly touch have no bridge");
        assert_eq!(host.stats(host.view()).drawn, 2);
        ok(host.push(body, &arrays(&pair(0.6), 0.1)));
        assert_eq!(host.shoot(flat()).depth.centre(), 0.0, "distant drops are joined");
        host.restyle(body, SimpleFluidLook { threshold: 8.0, ..simple() });
        assert!(host.shoot(flat()).covered().is_empty());
    });
}

#[test]
fn the_body_is_tinted_and_the_rim_is_outlined() {
    on_both(|host| {
        let look = SimpleFluidLook {
            tint: [0.2, 0.4, 0.8],
            opacity: 0.25,
            outline_width: 0.5,
            outline_color: RED.into(),
            ..simple()
        };
        let body = host.add(look, &block(dvec3(0.0, 0.0, -3.0), dvec3(0.6, 0.6, SPACING), 0.0), RADIUS);
        let canvas = Canvas::new(host, flat().ortho(1.0)).scene(wall(5.0, vec4(0.5, 0.5, 0.5, 1.0)));
        let shot = canvas.shoot(|_| ());
        assert_color(shot.color.centre(), (vec3(0.2, 0.4, 0.8) * (0.25 + 0.75 * 0.5)).extend(1.0), 0.005, "the body");
        let middle = pixels([40, 40]).map(|[x, y]| shot.thickness[[x + 80, y + 80]]);
        assert_near(mean(middle), SPACING, 0.1 * SPACING, "the thickness of one layer");
        assert_near(shot.depth.centre(), 3.0, 2.0 * f64::from(RADIUS), "the depth");
        let outline: f32 = (100..200).map(|x| (1.0 - shot.color[[x, 100]].z / 0.5).max(0.0)).sum();
        assert_near(outline.into(), 0.5 * 1.5 * 0.025 * 200.0, 1.2, "the outline's width in pixels");

        host.restyle(body, SimpleFluidLook { outline_width: 0.0, ..look });
        let plain = canvas.shoot(|_| ());
        assert!(plain.color.values.iter().all(|color| color.z > 0.49), "an outline is left");
    });
}

#[test]
fn particles_keep_their_colours() {
    on_both(|host| {
        let points = sheet();
        let colors: Vec<_> = points.iter().map(|at| if at[0] < 0.0 { RED } else { GREEN }.to_array()).collect();
        let look = SimpleFluidLook { tint: [1.0; 3], opacity: 1.0, ..simple() };
        host.add_arrays(look, &ParticleArrays { colors: array(&colors), ..arrays(&points, RADIUS) });
        let shot = host.shoot(flat());
        assert_color(shot.color[[70, 100]], RED, 0.01, "the left half");
        assert_color(shot.color[[130, 100]], GREEN, 0.01, "the right half");
        assert_eq!(shot.color[[5, 5]], Vec4::ZERO);
    });
}

#[test]
fn the_rim_refracts_but_takes_in_no_foreground() {
    on_both(|host| {
        let look = SimpleFluidLook { tint: [1.0; 3], opacity: 0.0, outline_width: 0.0, refraction: 2.0, ..simple() };
        let body = host.add(look, &[[0.0, 0.0, -3.0]], 0.3);
        let on_post = |ray: Ray| (ray.at(1.0).x - 0.12).abs() < 0.05;
        let ramp = |ray: Ray| vec4(0.0, 0.5 + 0.4 * ray.at(5.0).x as f32, 0.0, 1.0);
        let canvas =
            Canvas::new(host, flat()).scene(|ray| Some(if on_post(ray) { (1.0, RED) } else { (5.0, ramp(ray)) }));
        let (blank, shot) = (canvas.blank(), canvas.shoot(|_| ()));
        assert!((shot.color[[75, 100]].y - blank.color[[75, 100]].y).abs() > 0.05, "nothing is refracted");
        for pixel in pixels(flat().size) {
            assert_eq!(shot.color[pixel].x, blank.color[pixel].x, "the red at {pixel:?}");
        }
        host.restyle(body, SimpleFluidLook { refraction: 0.0, ..look });
        let still = canvas.shoot(|_| ());
        assert!(pixels(flat().size).all(|pixel| still.color[pixel].abs_diff_eq(blank.color[pixel], 0.002)));
    });
}

#[test]
fn a_wall_hides_it_whether_or_not_depth_can_be_read() {
    on_both(|host| {
        host.add(simple(), &sheet(), RADIUS);
        for sampled in [true, false] {
            let mut canvas = Canvas::new(host, flat()).scene(|ray| (ray.at(2.0).x < 0.0).then_some((2.0, RED)));
            canvas.depth = Image::new(host.gpu, Spec { sampled, ..canvas.depth.spec });
            let shot = canvas.shoot(|_| ());
            assert!(pixels([100, 200]).all(|pixel| shot.color[pixel] == RED), "the wall has changed");
            assert!((100..150).all(|x| shot.depth[[x, 100]] > 0.0), "there is a gap beside the wall");
        }
    });
}

#[test]
fn every_camera_convention_gives_the_same_area() {
    on_both(|host| {
        host.add(simple(), &sheet(), RADIUS);
        for (name, lens) in conventions(Lens::new(160, 160), 3.0) {
            let (shot, rays) = (host.shoot(lens), lens.rays());
            for pixel in pixels(lens.size) {
                let ray = rays.of(pixel);
                let reach = ray.at((-3.0 - ray.origin.z) / ray.step.z).truncate().abs().max_element();
                assert!(
                    if shot.depth[pixel] > 0.0 { reach < 0.8 } else { reach > 0.55 },
                    "{name}: {pixel:?} at {reach}"
                );
            }
        }
    });
}

#[test]
fn a_bad_setting_is_named_and_changes_nothing() {
    on_both(|host| {
        let body = host.add(simple(), &sheet(), RADIUS);
        let before = host.shoot(flat());
        for (name, look) in [
            ("threshold", SimpleFluidLook { threshold: 0.0, ..simple() }),
            ("tint", SimpleFluidLook { tint: [f32::NAN; 3], ..simple() }),
            ("opacity", SimpleFluidLook { opacity: 2.0, ..simple() }),
            ("refraction", SimpleFluidLook { refraction: -1.0, ..simple() }),
            ("outline_width", SimpleFluidLook { outline_width: 3.0, ..simple() }),
            ("outline_color", SimpleFluidLook { outline_color: [2.0; 4], ..simple() }),
        ] {
            refused(look.update(host.context, body.desc.look), Status::InvalidArgument, name);
        }
        host.shoot(flat()).assert_same(&before, "after the refusals");
    });
}

#[test]
fn water_before_it_refracts_it_from_a_separate_source_too() {
    on_both(|host| {
        host.add(SimpleFluidLook { tint: [1.0, 0.0, 0.0], opacity: 1.0, ..simple() }, &sheet(), RADIUS);
        host.add(water(), &block(dvec3(0.0, 0.0, -2.0), dvec3(0.8, 0.8, 0.1), 0.0), RADIUS);
        let canvas = Canvas::new(host, flat());
        let source = Image::new(host.gpu, canvas.color.spec);
        source.write(|_| Vec4::ZERO);
        assert!(canvas.shoot(|desc| desc.color_source = source.describe()).color.centre().x > 0.5);
    });
}

#[test]
fn too_many_distinct_looks_are_refused() {
    on_both(|host| {
        for index in 0..17 {
            host.add(SimpleFluidLook { opacity: index as f32 / 17.0, ..simple() }, &[], RADIUS);
        }
        host.commit();
        host.next_frame();
        let canvas = Canvas::new(host, flat());
        host.gpu
            .run(|commands| refused(host.record(commands, &canvas.desc()), Status::LimitExceeded, "16 fluid looks"));
    });
}
