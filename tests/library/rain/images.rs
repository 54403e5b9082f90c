//! Rain and the host's images.

use super::*;

const SIZE: [u32; 2] = [96, 72];

#[track_caller]
fn assert_close(a: &Picture<Vec4>, b: &Picture<Vec4>, tolerance: f32, what: &str) {
    pixels(a.size).for_each(|pixel| assert_color(a[pixel], b[pixel], tolerance, what));
}

#[test]
fn every_way_to_read_and_write_the_picture_gives_the_same_rain() {
    on_both(|host| {
        let glass = Glass::soaked(host, raining(1.0));
        let expected = glass.shoot(SIZE);
        let source = image(host, SIZE);
        source.write(|pixel| expected.before[pixel]);
        for (sampled, storage) in [(true, true), (false, true), (false, false)] {
            let target = Image::new(host.gpu, Spec { sampled, storage, ..source.spec });
            target.write(|pixel| expected.before[pixel]);
            let wet = glass.draw(&target, |desc| desc.color_source = source.describe());
            wet.assert_dry_pixels_kept();
            assert_close(&wet.color, &expected.color, 0.002, &format!("sampled {sampled}, storage {storage}"));
        }
        let alone = glass.shoot_with(SIZE, |desc| desc.color_target = desc.color_source);
        assert!(alone.rain == expected.rain && alone.color == alone.before);
    });
}

#[test]
fn other_formats_keep_their_dry_pixels() {
    on_both(|host| {
        let glass = Glass::soaked(host, raining(0.7));
        let expected = glass.shoot(SIZE).color.map(|color| color.min(Vec4::ONE));
        for format in [Format::R8G8B8A8_UNORM, Format::B8G8R8A8_SRGB, Format::A2B10G10R10_UNORM_PACK32] {
            let target = Image::new(host.gpu, Spec::new(format, SIZE));
            target.write(|pixel| ramp(place(SIZE, pixel)));
            let wet = glass.draw(&target, |_| ());
            wet.assert_dry_pixels_kept();
            assert_close(&wet.color, &expected, 0.015, &format!("{format:?}"));
        }
    });
}

#[test]
fn split_screen_views_each_show_their_own_lens_and_viewport() {
    on_both(|host| {
        let windy = LensDesc { seed: 9, wind: [1.0, 0.0], downsample: 2, ..raining(0.6) };
        let players = [(Glass::soaked(host, raining(1.0)), 3), (Glass::soaked(host, windy), 3 + SIZE[0])];
        let alone = players.each_ref().map(|(glass, _)| glass.shoot(SIZE));
        let within = |[x, y]: Pixel| {
            let (x, y) = (x.checked_sub(3)?, y.checked_sub(5).filter(|&y| y < SIZE[1])?);
            Some((alone.get((x / SIZE[0]) as usize)?, [x % SIZE[0], y]))
        };
        let border = vec4(0.0, 0.0, 900.0, 1.0);
        for storage in [false, true] {
            let target = Image::new(host.gpu, Spec { storage, ..Spec::new(Format::R16G16B16A16_SFLOAT, [200, 80]) });
            target.write(|pixel| within(pixel).map_or(border, |(wet, pixel)| wet.before[pixel]));
            host.run(&players.each_ref().map(|&(ref glass, x)| RecordDesc {
                viewport: Viewport { x, y: 5, width: SIZE[0], height: SIZE[1] },
                camera: Lens::new(SIZE[0], SIZE[1]).camera(),
                ..glass.record_desc(&target)
            }));
            let expected = Picture::from_fn([200, 80], |pixel| within(pixel).map_or(border, |(wet, p)| wet.color[p]));
            assert_close(&target.read(), &expected, 0.003, "the shared image");
        }
    });
}

#[test]
fn a_lens_can_be_upside_down() {
    on_both(|host| {
        let glass = Glass::soaked(host, raining(1.0));
        let (upright, target) = (glass.shoot(SIZE), image(host, SIZE));
        let flipped = |picture: &Picture<Vec4>| Picture::from_fn(SIZE, |[x, y]| picture[[x, SIZE[1] - 1 - y]]);
        let before = flipped(&upright.before);
        target.write(|pixel| before[pixel]);
        ok(glass.update(LensDesc { upside_down: true, ..glass.desc }));
        let wet = glass.draw(&target, |desc| desc.camera.clip_y_up ^= true);
        assert_close(&flipped(&wet.rain), &upright.rain, 0.01, "the offset");
        assert_close(&flipped(&wet.color), &upright.color, 0.01, "the colour");
    });
}

#[test]
fn rain_displaces_what_the_same_call_drew() {
    on_both(|host| {
        host.add(water(), &[[0.0, 0.0, -2.0]], 0.2);
        let (glass, source) = (Glass::with_drops(host, unlit(), &[[0.15, 0.0, 0.0]], 0.1), image(host, SIZE));
        source.write(|pixel| ramp(place(SIZE, pixel)));
        for storage in [false, true] {
            let target = Image::new(host.gpu, Spec { storage, ..source.spec });
            let draw = |transparent, screen| {
                let stages = Stages { shadow: false, opaque: false, transparent, screen };
                glass.draw(&target, |desc| (desc.stages, desc.color_source) = (stages, source.describe()))
            };
            let paint = || target.write(|pixel| ramp(place(SIZE, pixel)));
            paint();
            let together = draw(true, true);
            paint();
            assert_eq!(draw(true, false).area(), 0.0);
            assert!(draw(false, true).equals(&together));
            paint();
            let rain_alone = draw(false, true);
            assert!(together.covered(1.0).any(|p| !together.color[p].abs_diff_eq(rain_alone.color[p], 0.02)));
        }
    });
}

#[test]
fn an_empty_transparent_picture_stays_empty() {
    on_both(|host| {
        let (glass, target) = (Glass::soaked(host, raining(1.0)), image(host, SIZE));
        target.write(|_| Vec4::ZERO);
        let wet = glass.draw(&target, |_| ());
        assert!(wet.area() > 0.0 && wet.color == wet.before);
    });
}

#[test]
fn a_large_picture_has_the_same_drop() {
    on_both(|host| {
        let (glass, size) = (Glass::with_drops(host, dry(), &[[0.45, -0.45, 0.0]], 0.02), [1800, 1800]);
        let target = Image::new(host.gpu, Spec::new(Format::R8G8B8A8_UNORM, size));
        target.write_bytes(target.aspect(), &vec![128; 4 * 1800 * 1800]);
        host.commit();
        host.run(&[glass.record_desc(&target)]);
        let bytes = target.read_bytes(target.aspect());
        let changed = pixels(size).zip(bytes.chunks(4)).filter(|(_, texel)| texel[0] != 128);
        let distances: Vec<_> = changed.map(|(pixel, _)| place(size, pixel).distance(Vec2::new(0.45, -0.45))).collect();
        assert!(distances.len() > 3200 && distances.iter().all(|&distance| distance < 0.0205), "{}", distances.len());
    });
}
