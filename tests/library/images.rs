//! The host's images: formats, viewports, layers, mips, layouts and aliasing.

use ash::vk::{ImageAspectFlags as Aspect, ImageLayout as Layout};

use crate::host::*;
use crate::shapes::*;

fn lens() -> Lens {
    Lens::new(90, 70)
}

/// The still life before the mural, and its picture in plain images.
fn stage<'a>(host: &'a Host<'a>) -> (Canvas<'a>, Shot) {
    still_life(host);
    let canvas = Canvas::new(host, lens()).scene(mural);
    let expected = canvas.shoot(|_| ());
    (canvas, expected)
}

#[test]
fn every_colour_format_takes_the_same_linear_picture_and_keeps_other_pixels() {
    on_both(|host| {
        let (mut canvas, expected) = stage(host);
        for (format, tolerance) in [
            (Format::R8G8B8A8_UNORM, 0.008),
            (Format::R8G8B8A8_SRGB, 0.015),
            (Format::B8G8R8A8_UNORM, 0.008),
            (Format::B8G8R8A8_SRGB, 0.015),
            (Format::A2B10G10R10_UNORM_PACK32, 0.004),
            (Format::B10G11R11_UFLOAT_PACK32, 0.04),
            (Format::R16G16B16A16_SFLOAT, 0.0),
        ] {
            canvas.color = Image::new(host.gpu, Spec::new(format, lens().size));
            let (blank, shot) = (canvas.blank(), canvas.shoot(|_| ()));
            for pixel in pixels(lens().size) {
                let (color, what) = (shot.color[pixel], format!("{format:?} at {pixel:?}"));
                assert_color(color.min(WHITE), expected.color[pixel].min(WHITE), tolerance, &what);
                assert!(expected.depth[pixel] > 0.0 || color == blank.color[pixel], "{what} changed");
            }
        }
    });
}

#[test]
fn every_depth_format_is_read_and_written_and_keeps_its_stencil() {
    let stencil: Vec<_> = pixels(lens().size).map(|[x, y]| (x * 7 + y * 13) as u8).collect();
    let scenery = |ray: Ray| Some((if ray.step.y < -0.1 { 2.5 } else { 5.0 }, GREEN));
    on_both(|host| {
        let [fluid, _] = still_life(host);
        host.restyle(fluid, FluidLook { write_depth: true, blend: Blend::Alpha, ..water() });
        let mut canvas = Canvas::new(host, Lens { near: 1.0, ..lens() }).scene(scenery);
        for sampled in [true, false] {
            canvas.depth = Image::new(host.gpu, Spec { sampled, ..Spec::new(Format::D32_SFLOAT, lens().size) });
            let expected = canvas.shoot(|_| ());
            for format in [Format::D16_UNORM, Format::D24_UNORM_S8_UINT, Format::D32_SFLOAT_S8_UINT] {
                canvas.depth = Image::new(host.gpu, Spec { format, ..canvas.depth.spec });
                let has_stencil = format != Format::D16_UNORM;
                if has_stencil {
                    canvas.depth.write_bytes(Aspect::STENCIL, &stencil);
                }
                let (blank, shot, what) = (canvas.blank(), canvas.shoot(|_| ()), format!("{format:?}, {sampled}"));
                shot.assert_alike(&expected, &what);
                for pixel in pixels(lens().size).filter(|&p| (shot.depth[p] - expected.depth[p]).abs() < 1e-4) {
                    assert_near(shot.depth_target[pixel], expected.depth_target[pixel], 5e-5, &what);
                    assert!(shot.depth[pixel] > 0.0 || shot.depth_target[pixel] == blank.depth_target[pixel]);
                }
                assert!(!has_stencil || canvas.depth.read_bytes(Aspect::STENCIL) == stencil, "{what}: the stencil");
            }
        }
    });
}

#[test]
fn outputs_may_be_half_floats() {
    on_both(|host| {
        let (mut canvas, expected) = stage(host);
        let formats = [Format::R16G16B16A16_SFLOAT, Format::R16G16B16A16_SFLOAT, Format::R16_SFLOAT];
        canvas.outputs =
            formats.map(|format| Image::new(host.gpu, Spec { sampled: false, ..Spec::new(format, lens().size) }));
        let shot = canvas.shoot(|_| ());
        shot.assert_alike(&expected, "half floats");
        for pixel in pixels(lens().size) {
            assert!(shot.normal[pixel].abs_diff_eq(expected.normal[pixel], 2e-3));
            assert_near(shot.thickness[pixel], expected.thickness[pixel], 2e-3, "the thickness");
        }
    });
}

#[test]
fn each_image_is_optional() {
    on_both(|host| {
        host.add(FluidLook { blend: Blend::Alpha, ..water() }, &slab(20.0), RADIUS);
        host.add(ellipsoids(), &[[1.6, 0.0, -3.0]], 0.3);
        let canvas = Canvas::new(host, lens());
        let (expected, none) = (canvas.shoot(|_| ()), HostImage::default());
        let only = |keep: fn(&mut RecordDesc) -> &mut HostImage| {
            canvas.shoot(|desc| {
                let kept = *keep(desc);
                [desc.color_target, desc.depth_target, desc.depth_output, desc.normal_output] = [none; 4];
                desc.thickness_output = none;
                *keep(desc) = kept;
            })
        };
        assert!(only(|desc| &mut desc.color_target).color == expected.color);
        assert!(only(|desc| &mut desc.depth_target).depth_target == expected.depth_target);
        assert!(only(|desc| &mut desc.depth_output).depth == expected.depth);
        assert!(only(|desc| &mut desc.normal_output).normal == expected.normal);
        assert!(only(|desc| &mut desc.thickness_output).thickness == expected.thickness);
    });
}

/// `attachment` is whether the copies have an attachment's usage too.
fn assert_reads_sources(attachment: bool) {
    let scenery = |ray: Ray| if ray.step.y < -0.1 { Some((3.0, RED)) } else { mural(ray) };
    on_both(|host| {
        host.add(water(), &jittered(&slab(25.0)), RADIUS);
        let mut canvas = Canvas::new(host, lens()).scene(scenery);
        let (blank, expected) = (canvas.blank(), canvas.shoot(|_| ()));
        let named =
            canvas.shoot(|desc| (desc.color_source, desc.depth_source) = (desc.color_target, desc.depth_target));
        named.assert_same(&expected, "sources that name their targets");

        let copy = |format| Image::new(host.gpu, Spec { attachment, ..Spec::new(format, lens().size) });
        canvas.color = Image::new(host.gpu, Spec { sampled: false, ..canvas.color.spec });
        canvas.depth = Image::new(host.gpu, Spec { sampled: false, ..canvas.depth.spec });
        let color = copy(Format::R16G16B16A16_SFLOAT);
        color.write(|pixel| blank.color[pixel]);
        for format in [Format::R32_SFLOAT, Format::D32_SFLOAT, Format::D32_SFLOAT_S8_UINT] {
            let depth = copy(format);
            depth.write(|pixel| Vec4::splat(blank.depth_target[pixel] as f32));
            for depth_target in [canvas.depth.describe(), HostImage::default()] {
                let shot = canvas.shoot(|desc| {
                    (desc.color_source, desc.depth_source) = (color.describe(), depth.describe());
                    desc.depth_target = depth_target;
                });
                shot.assert_alike(&expected, &format!("a copy in {format:?}"));
            }
            assert!(color.read() == blank.color && depth.read().map(|depth| f64::from(depth.x)) == blank.depth_target);
        }
    });
}

#[test]
fn sources_may_be_their_targets_or_copies() {
    assert_reads_sources(true);
}

#[test]
fn a_source_needs_no_usage_but_sampling() {
    assert_reads_sources(false);
}

#[test]
fn two_views_in_one_image_each_equal_their_own_picture() {
    let (size, border) = ([190, 85], vec4(50.0, 0.0, 50.0, 0.5));
    let eyes = [([3, 5], Lens::new(90, 70), -0.3), ([93, 10], Lens { y_up: true, ..Lens::new(83, 71) }, 0.6)];
    on_both(|host| {
        let [fluid, _] = still_life(host);
        let atlas = Canvas::new(host, Lens::new(size[0], size[1]));
        for factor in [1, 4] {
            let look = FluidLook { refraction: 4.0, write_depth: true, ..water() };
            host.restyle(fluid, FluidLook { surface_downsample: factor, refraction_downsample: factor, ..look });
            let parts = eyes.map(|([x, y], lens, shift)| {
                // Close enough for the fluid to pass every edge of the viewport.
                let lens = Lens { eye: dvec3(shift, 0.0, -2.0), target: dvec3(0.1, 0.0, -3.0), ..lens };
                let canvas = Canvas::new(host, lens).scene(mural);
                let viewport = Viewport { x, y, width: lens.size[0], height: lens.size[1] };
                let desc = RecordDesc { view: host.new_view(|_| ()), viewport, camera: lens.camera(), ..atlas.desc() };
                (desc, canvas.blank(), canvas.shoot(|_| ()))
            });
            let locate = |[x, y]: Pixel| {
                parts.iter().find_map(|(RecordDesc { viewport, .. }, blank, shot)| {
                    let at = [x.checked_sub(viewport.x)?, y.checked_sub(viewport.y)?];
                    (at[0] < viewport.width && at[1] < viewport.height).then_some((at, blank, shot))
                })
            };
            for outside in [0.0, 1.0] {
                atlas.paint();
                atlas.color.write(|pixel| locate(pixel).map_or(border, |(at, blank, _)| blank.color[at]));
                atlas
                    .depth
                    .write(|p| Vec4::splat(locate(p).map_or(outside, |(at, blank, _)| blank.depth_target[at]) as f32));
                host.run(&[parts[0].0, parts[1].0]);
                let both = atlas.read();
                for pixel in pixels(size) {
                    let expected = locate(pixel).map_or((border, outside, 0.0), |(at, _, own)| {
                        (own.color[at], own.depth_target[at], own.thickness[at])
                    });
                    let what = format!("{pixel:?}, downsampled by {factor}");
                    assert_color(both.color[pixel], expected.0, 0.004, &what);
                    assert_near(both.depth_target[pixel], expected.1, 1e-6, &what);
                    assert_near(both.thickness[pixel], expected.2, 1e-3, &what);
                }
            }
        }
    });
}

#[test]
fn one_layer_and_mip_is_drawn_and_the_others_are_kept() {
    let parts = [(0, 0), (1, 0), (2, 0), (0, 1), (2, 1), (1, 2)];
    on_both(|host| {
        let (mut canvas, expected) = stage(host);
        let large = |image: &Image| Image::new(host.gpu, Spec { size: [181, 141], layers: 3, mips: 3, ..image.spec });
        (canvas.color, canvas.depth) = (large(&canvas.color), large(&canvas.depth));
        canvas.outputs = canvas.outputs.each_ref().map(large);
        let images = || [&canvas.color, &canvas.depth].into_iter().chain(&canvas.outputs);
        for image in images() {
            for part in parts {
                image.part.set(part);
                image.write(|_| Vec4::splat(0.75));
            }
            image.part.set((1, 1));
        }
        canvas.shoot(|_| ()).assert_same(&expected, "layer 1, mip 1");
        for (image, part) in images().flat_map(|image| parts.map(|part| (image, part))) {
            image.part.set(part);
            assert!(image.read().values.iter().all(|value| value.x == 0.75), "{part:?} changed");
        }
    });
}

#[test]
fn a_source_may_be_another_layer_of_its_target() {
    on_both(|host| {
        host.add(water(), &slab(25.0), RADIUS);
        let mut canvas = Canvas::new(host, lens()).scene(mural);
        let expected = canvas.shoot(|_| ());
        canvas.color = Image::new(host.gpu, Spec { layers: 2, ..canvas.color.spec });
        canvas.paint();
        let source = canvas.color.describe();
        canvas.color.part.set((1, 0));
        canvas.shoot(|desc| desc.color_source = source).assert_same(&expected, "a source in layer 0");
    });
}

/// Validation fails the readback if an image is not left in its exit layout.
#[test]
fn images_go_from_their_entry_layouts_to_their_exit_layouts() {
    let layouts = [
        [Layout::GENERAL; 2],
        [Layout::SHADER_READ_ONLY_OPTIMAL; 2],
        [Layout::TRANSFER_SRC_OPTIMAL; 2],
        [Layout::TRANSFER_DST_OPTIMAL, Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL],
        [Layout::COLOR_ATTACHMENT_OPTIMAL, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL],
    ];
    on_both(|host| {
        let (canvas, expected) = stage(host);
        let (blank, nothing) = (canvas.blank(), host.new_view(|desc| desc.layer_mask = 0));
        for (index, view) in (0..layouts.len()).flat_map(|index| [(index, host.view()), (index, nothing)]) {
            for exit in [None, Some(layouts[(index + 1) % layouts.len()])] {
                canvas.color.rest_in(layouts[index][0]);
                canvas.depth.rest_in(layouts[index][1]);
                canvas.paint();
                let mut desc = RecordDesc { view, ..canvas.desc() };
                if let Some([color, depth]) = exit {
                    (desc.color_target.exit_layout, desc.depth_target.exit_layout) = (color, depth);
                    canvas.color.layout.set(color);
                    canvas.depth.layout.set(depth);
                }
                host.run(&[desc]);
                assert!(canvas.read().color == if view == nothing { &blank } else { &expected }.color);
            }
        }
    });
}

#[test]
fn the_host_needs_no_barrier_of_its_own_around_a_record_call() {
    let (entry, exit) = (Layout::TRANSFER_DST_OPTIMAL, Layout::TRANSFER_SRC_OPTIMAL);
    on_both(|host| {
        let (canvas, expected) = stage(host);
        let images = [&canvas.color, &canvas.depth];
        images.iter().for_each(|image| image.rest_in(entry));
        canvas.paint();
        let mut desc = canvas.desc();
        (desc.color_target.exit_layout, desc.depth_target.exit_layout) = (exit, exit);
        host.next_frame();
        host.gpu.run(|commands| {
            images.iter().for_each(|image| image.copy(commands, image.aspect(), entry));
            ok(host.record(commands, &desc));
            images.iter().for_each(|image| image.copy(commands, image.aspect(), exit));
        });
        images.iter().for_each(|image| image.layout.set(exit));
        canvas.read().assert_same(&expected, "between two copies");
    });
}

#[test]
fn a_view_follows_the_size_of_its_picture() {
    on_both(|host| {
        still_life(host);
        for [width, height] in [[64, 48], [1, 1], [301, 7], [7, 211], [256, 256], [2, 3], [255, 257], [64, 48]] {
            let (canvas, fresh) = (Canvas::new(host, Lens::new(width, height)).scene(mural), host.new_view(|_| ()));
            canvas.shoot(|_| ()).assert_same(&canvas.shoot(|desc| desc.view = fresh), &format!("{width}x{height}"));
        }
    });
}
