//! A target with storage usage is shaded into directly. The picture must not tell.

use mizzle::SimpleFluidLook;

use crate::host::*;
use crate::shapes::*;

/// Draws without outputs, which would rule the direct way out.
fn shoot(host: &Host, storage: bool, separate_source: bool, viewport: Viewport) -> Picture<Vec4> {
    let post = |ray: Ray| if ray.at(1.0).x.abs() < 0.03 { Some((1.0, RED)) } else { mural(ray) };
    let mut canvas = Canvas::new(host, Lens::new(150, 130)).scene(post);
    canvas.color = Image::new(host.gpu, Spec { storage, ..canvas.color.spec });
    let (source, blank) = (Image::new(host.gpu, canvas.color.spec), canvas.blank().color);
    source.write(|pixel| blank[pixel]);
    let shot = canvas.shoot(|desc| {
        [desc.depth_output, desc.normal_output, desc.thickness_output] = [HostImage::default(); 3];
        desc.viewport = viewport;
        if separate_source {
            desc.color_source = source.describe();
        }
    });
    assert!(pixels(blank.size).filter(|&pixel| shot.color[pixel] != blank[pixel]).count() > 1000, "little was drawn");
    shot.color
}

fn assert_direct_equals_drawn(host: &Host) {
    for viewport in [Viewport::default(), Viewport { x: 21, y: 7, width: 101, height: 111 }] {
        for separate_source in [false, true] {
            let [drawn, direct] = [false, true].map(|storage| shoot(host, storage, separate_source, viewport));
            for pixel in pixels(drawn.size) {
                assert_color(direct[pixel], drawn[pixel], 0.004, &format!("{pixel:?} in {viewport:?}"));
            }
        }
    }
}

#[test]
fn fluid_is_the_same_in_a_storage_target() {
    on_both(|host| {
        let body = host.add(water(), &jittered(&slab(25.0)), RADIUS);
        host.add(ellipsoids(), &[[0.4, 0.2, -3.6]], 0.2);
        for surface_downsample in [1, 2] {
            host.restyle(body, FluidLook { surface_downsample, ..water() });
            assert_direct_equals_drawn(host);
        }
    });
}

#[test]
fn a_direct_fluid_and_a_drawn_one_share_a_picture() {
    on_both(|host| {
        host.add(SimpleFluidLook::default(), &block(dvec3(-0.5, 0.0, -4.0), dvec3(1.5, 1.5, 0.1), 0.0), RADIUS);
        host.add(FluidLook { blend: Blend::Alpha, ..water() }, &slab(0.0), RADIUS);
        host.add(water(), &block(dvec3(0.4, 0.0, -2.0), DVec3::splat(0.4), 0.0), RADIUS);
        assert_direct_equals_drawn(host);
    });
}
