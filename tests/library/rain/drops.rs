//! The drops that a host pushes.

use std::f32::consts::FRAC_PI_2;
use std::f64::consts::PI;

use mizzle::{DropSpace, MAX_DROPS, PixelKind, Texture};

use super::*;

const SIZE: [u32; 2] = [128, 96];
const MIDDLE: [[f32; 3]; 1] = [[0.0; 3]];

/// Case 10.
#[test]
fn a_drop_is_round_and_refracts_alike_on_both_axes_at_every_aspect() {
    on_both(|host| {
        let glass = Glass::with_drops(host, dry(), &MIDDLE, 0.125);
        let offsets = [[192, 144], [256, 144], [512, 144], [82, 144]].map(|size| {
            let wet = glass.shoot(size);
            for pixel in pixels(size) {
                let outside = 144.0 * (place(size, pixel).length() - 0.125);
                assert_near(wet.rain[pixel].z.into(), (0.5 - outside).clamp(0.0, 1.0).into(), 0.05, "the coverage");
            }
            let [x, y] = size.map(|side| side / 2);
            let (right, above) = (wet.offset([x + 10, y - 1]), wet.offset([x, y - 11]));
            assert!(right.x < -0.05 && right.abs_diff_eq(Vec2::new(above.y, above.x), 2e-4), "{right} and {above}");
            right
        });
        assert!(offsets.iter().all(|offset| offset.abs_diff_eq(offsets[0], 2e-4)), "{offsets:?}");
    });
}

#[test]
fn the_picture_is_displaced_by_the_offset_and_turned_over() {
    on_both(|host| {
        let centre = Vec2::new(0.2, -0.1);
        let glass = Glass::with_drops(host, unlit(), &[[centre.x, centre.y, 7.0]], 0.08);
        let wet = glass.shoot(SIZE);
        assert!(wet.centroid().abs_diff_eq(centre, 1e-3));
        for pixel in wet.covered(1.0) {
            let (own, seen) = (place(SIZE, pixel), place(SIZE, pixel) + wet.offset(pixel));
            assert_color(wet.color[pixel], ramp(seen), 0.002, "the displaced picture");
            assert!((own - centre).dot(seen - centre) < 0.0, "{pixel:?} is not turned over");
        }
        for intensity in [0.0, 2.0] {
            ok(glass.update(LensDesc { intensity, ..unlit() }));
            let scaled = glass.shoot(SIZE);
            assert!(wet.covered(1.0).all(|p| scaled.offset(p).abs_diff_eq(intensity * wet.offset(p), 1e-3)));
        }
    });
}

#[test]
fn overlapping_drops_merge() {
    on_both(|host| {
        let pair = |gap: f32| Glass::with_drops(host, dry(), &[[-gap, 0.0, 0.0], [gap, 0.0, 0.0]], 0.2).shoot(SIZE);
        let wet = pair(0.19);
        // The neck is wider than that of two discs, and has no crease.
        assert_eq!(wet.rain[[64, 48 - 8]].z, 1.0);
        let step = |x: u32| wet.offset([x, 48]).distance(wet.offset([x + 1, 48]));
        assert!((32..96).all(|x| step(x) < 0.05));
        assert_eq!(pair(0.3).rain.centre().z, 0.0);
        // Two in one place bend the light no more than one.
        let doubled = pair(0.0);
        assert!(doubled.covered(1.0).all(|pixel| doubled.offset(pixel).length() < 0.23));
    });
}

#[test]
fn drops_have_dark_rims_and_a_highlight_toward_the_light() {
    on_both(|host| {
        let (glass, target) = (Glass::with_drops(host, dry(), &MIDDLE, 0.3), image(host, SIZE));
        for side in [-1.0, 1.0] {
            target.write(|_| vec4(0.3, 0.3, 0.3, 1.0));
            let wet = glass.draw(&target, |desc| desc.lighting.light_direction = [side, 0.0, 0.0]);
            let brightest = pixels(SIZE).max_by(|&a, &b| wet.color[a].x.total_cmp(&wet.color[b].x)).unwrap();
            assert!(wet.color[brightest].x > 1.0 && side * place(SIZE, brightest).x > 0.1);
            let rim = wet.covered(1.0).filter(|&pixel| place(SIZE, pixel).length() > 0.28);
            assert!(mean(rim.map(|pixel| wet.color[pixel].x.into())) < 0.25);
            assert_near(wet.color.centre().x.into(), 0.3, 0.01, "the middle");
        }
    });
}

#[test]
fn drops_in_the_world_follow_every_camera() {
    on_both(|host| {
        let far = dvec3(1e5, 0.0, 0.0);
        let desc = LensDesc { space: DropSpace::World, translation: far.into(), ..dry() };
        let glass = Glass::with_drops(host, desc, &[[0.4, 0.3, -2.0], [0.0, 0.0, 2.0]], 0.25);
        let base = Lens { origin: far, ..Lens::new(SIZE[0], SIZE[1]) };
        for (lens, height) in [(base, 4.0 * 30f64.to_radians().tan()), (base.ortho(2.0), 2.0)] {
            for (y_up, reversed) in [(false, false), (true, true)] {
                let wet = glass.shoot_with(SIZE, |desc| desc.camera = Lens { y_up, reversed, ..lens }.camera());
                assert!(wet.centroid().abs_diff_eq(Vec2::new(0.4, 0.3) / height as f32, 0.003), "{}", wet.centroid());
                assert_near(wet.area(), PI * (0.25 / height).powi(2), 0.001, "the area");
            }
        }
    });
}

#[test]
fn the_offset_buffer_can_be_downsampled() {
    on_both(|host| {
        let glass = Glass::with_drops(host, dry(), &[[-0.3, 0.1, 0.0], [0.55, -0.4, 0.0]], 0.25);
        let full = glass.shoot([125, 93]);
        for downsample in [2, 4] {
            ok(glass.update(LensDesc { downsample, ..dry() }));
            let wet = glass.shoot([125, 93]);
            assert!(!wet.equals(&full));
            assert_near(wet.area(), full.area(), 0.03 * full.area(), "the area");
            assert!(mean(full.covered(1.0).map(|p| wet.offset(p).distance(full.offset(p)).into())) < 0.005);
        }
    });
}

/// The top half leans right; the bottom left is flat; the bottom right is not part of the drop.
fn normal_map([x, y]: Pixel) -> [u8; 4] {
    match (x < 8, y < 8) {
        (_, true) => [192, 128, 255, 255],
        (true, false) => [128, 128, 255, 255],
        (false, false) => [128, 128, 255, 0],
    }
}

#[test]
fn a_normal_map_gives_drops_their_shape() {
    on_both(|host| {
        let bytes: Vec<_> = pixels([16; 2]).map(normal_map).collect();
        let (kind, pixels) = (PixelKind::Data, bytes.as_ptr().cast());
        let desc = TextureDesc { kind, width: 16, height: 16, pixels, ..defaults(mizzle_texture_desc_init) };
        let uploaded: Texture = output(|texture| call!(mizzle_texture_create(host.context, &desc, texture)));
        let lent: Texture = output(|texture| call!(mizzle_texture_create_lent(host.context, texture)));
        let own = Image::new(host.gpu, Spec::new(Format::R8G8B8A8_UNORM, [16; 2]));
        own.write_bytes(own.aspect(), bytes.as_flattened());
        let loan = LentTexture { texture: lent, image: own.describe() };
        let [top_left, top_right, bottom_left, bottom_right] = [[50, 34], [78, 34], [50, 62], [78, 62]];

        for normal_map in [uploaded, lent] {
            let glass = Glass::with_drops(host, LensDesc { normal_map, ..unlit() }, &MIDDLE, 0.3);
            let shoot = || glass.shoot_with(SIZE, |desc| (desc.textures, desc.texture_count) = (&loan, 1));
            let wet = shoot();
            assert_near(wet.area(), 0.27, 0.01, "the area");
            assert!(wet.offset(top_right).x < -0.05 && wet.offset(top_right).y.abs() < 1e-4);
            assert!(wet.rain[bottom_left].z == 1.0 && wet.offset(bottom_left).length() < 1e-4, "a flat part shifts");
            assert_eq!(wet.rain[bottom_right].z, 0.0);

            ok(glass.push(&ParticleArrays { rotations: array(&[FRAC_PI_2]), ..arrays(&MIDDLE, 0.3) }));
            let turned = shoot();
            assert!(turned.offset(top_left).abs_diff_eq(wet.offset(top_right).perp(), 1e-3));
            assert_eq!(turned.rain[top_right].z, 0.0);

            refused(mizzle_texture_destroy(host.context, normal_map), Status::InvalidArgument, "lens");
            drop(glass);
            ok(mizzle_texture_destroy(host.context, normal_map));
        }
    });
}

#[test]
fn bad_drops_are_skipped_and_alpha_fades_the_rest() {
    on_both(|host| {
        let glass = Glass::new(host, dry());
        let centres = [[0.0; 3], [f32::NAN; 3], [0.3; 3], [0.3; 3], [0.3; 3], [3e38; 3], [-0.3; 3]];
        let (radii, colors) = ([0.1, 0.1, 0.0, -1.0, f32::INFINITY, 3e38, 0.1f32], [[1.0, 1.0, 1.0, 0.5f32]; 7]);
        let active = [0, 1, 2, 3, 4, 5u32];
        let drops = ParticleArrays { radii: array(&radii), colors: array(&colors), ..arrays(&centres, 0.0) };
        ok(glass.push(&ParticleArrays { active: active.as_ptr(), active_count: 6, ..drops }));
        assert_near(glass.shoot(SIZE).area(), 0.5 * PI * 0.01, 3e-4, "the area");
        let stats = host.stats(glass.view);
        assert_eq!((stats.particles, stats.skipped), (6, 4));
    });
}

#[test]
fn only_drops_past_the_budget_of_overlap_are_thinned() {
    on_both(|host| {
        let heap = vec![[0.1, 0.1, 0.0]; MAX_DROPS as usize];
        let glass = Glass::with_drops(host, dry(), &heap, 0.02);
        assert!(glass.shoot(SIZE).centroid().abs_diff_eq(Vec2::splat(0.1), 0.005));
        assert_eq!(host.stats(glass.view).thinned, 0);
        ok(glass.push(&arrays(&heap, 5.0)));
        assert_eq!(glass.shoot([64, 48]).covered(0.99).count(), 64 * 48);
        assert!((1..MAX_DROPS).contains(&host.stats(glass.view).thinned));
    });
}
