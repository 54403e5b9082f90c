//! Sprites before, between and behind fluids.

use super::*;

/// Passes all red and half of all else, and bends nothing.
fn filter() -> FluidLook {
    let absorption = [0.0, 2f32.ln(), 2f32.ln()];
    FluidLook { absorption, absorption_distance: 0.3, scattering: 0.0, reflection: 0.0, refraction: 0.0, ..water() }
}

fn sheet(distance: f64) -> Vec<[f32; 3]> {
    block(dvec3(0.0, 0.0, -distance), dvec3(1.2, 1.2, 0.3), 0.0)
}

/// The picture for each way that a fluid can read the scene's colour and write the target.
fn each_way(host: &Host, scenery: impl Fn(Ray) -> Scenery + Copy, judge: impl Fn(&Picture<Vec4>, &str)) {
    for (storage, sampled) in [(false, true), (true, true), (false, false)] {
        let mut canvas = Canvas::new(host, lens()).scene(scenery);
        canvas.color = Image::new(host.gpu, Spec { storage, sampled, ..canvas.color.spec });
        let (blank, source) =
            (canvas.blank().color, Image::new(host.gpu, Spec::new(Format::R16G16B16A16_SFLOAT, [80, 60])));
        source.write(|[x, y]| blank[[x.min(64), y.min(48)]]);
        for separate in [false, true].into_iter().filter(|&separate| separate || sampled) {
            let shot = canvas.shoot(|desc| {
                let none = HostImage::default();
                (desc.depth_output, desc.normal_output, desc.thickness_output) = (none, none, none);
                desc.color_source = if separate { source.describe() } else { none };
                desc.lighting = darkness();
            });
            judge(&shot.color, &format!("storage {storage}, separate source {separate}, sampled target {sampled}"));
        }
    }
}

#[test]
fn only_sprites_behind_a_fluid_are_absorbed() {
    on_both(|host| {
        let cloud = [Puff::ahead(2.0, 1.0, half(GREEN)), Puff::ahead(3.0, 1.6, half(BLUE))];
        add_puffs(host, puffs(), &cloud);
        let (fluid, dry) = (host.add(filter(), &sheet(2.5), RADIUS), model(lens(), &cloud, wall(9.0, BLACK)));
        for surface_downsample in [1, 2] {
            host.restyle(fluid, FluidLook { surface_downsample, ..filter() });
            each_way(
                host,
                |_| Some((9.0, BLACK)),
                |picture, way| {
                    assert_color(picture.centre(), vec4(0.0, 0.5, 0.125, 1.0), 0.015 * surface_downsample as f32, way);
                    assert_color(picture[[47, 24]], dry[[47, 24]], 0.002, way);
                },
            );
        }
    });
}

#[test]
fn only_sprites_behind_a_fluid_are_refracted() {
    on_both(|host| {
        let red = Puff { centre: dvec3(0.1, 0.0, -2.0), radius: 0.3, color: half(RED) };
        let blue = Puff::ahead(4.5, 0.5, half(BLUE));
        add_puffs(host, puffs(), &[red, blue]);
        host.add(FluidLook { absorption: [0.0; 3], refraction: 3.0, ..filter() }, &slab(35.0), RADIUS);
        let dry = model(lens(), &[red, blue], wall(9.0, BLACK));
        each_way(
            host,
            |_| Some((9.0, BLACK)),
            |picture, way| {
                let only_red = |picture: &Picture<Vec4>| picture.map(|color| Vec4::splat(color.x));
                assert_picture(&only_red(picture), &only_red(&dry), 0.002, way);
                let blue_at = |picture: &Picture<Vec4>| {
                    let blue = |pixel: Pixel| f64::from(picture[pixel].z);
                    mean(pixels(picture.size).map(|p| blue(p) * f64::from(p[0]))) / mean(pixels(picture.size).map(blue))
                };
                assert!((blue_at(picture) - blue_at(&dry)).abs() > 1.0, "{way}: blue is at {}", blue_at(picture));
            },
        );
    });
}

#[test]
fn sprites_are_parted_by_every_fluid() {
    on_both(|host| {
        let cloud =
            [Puff::ahead(1.5, 0.3, half(RED)), Puff::ahead(3.0, 0.3, half(GREEN)), Puff::ahead(5.0, 0.3, half(BLUE))];
        add_puffs(host, puffs(), &cloud);
        host.add(filter(), &sheet(2.2), RADIUS);
        host.add(FluidLook { smoothing: 1.0, ..filter() }, &sheet(4.0), RADIUS);
        each_way(
            host,
            |_| Some((9.0, BLACK)),
            |picture, way| {
                // Only the target holds the farther fluid.
                let blue = if way.ends_with("sampled target true") { 0.03125 } else { 0.0625 };
                assert_color(picture.centre(), vec4(0.5, 0.125, blue, 1.0), 0.01, way);
            },
        );
    });
}

#[test]
fn a_sprite_stays_whole_as_it_sinks_into_clear_fluid() {
    on_both(|host| {
        for lens in [lens(), lens().ortho(3.0)] {
            for distance in [2.3, 2.34, 2.36, 2.38, 2.6, 2.72] {
                host.clear();
                let cloud = [Puff::ahead(distance, 1.0, half(BLUE))];
                add_puffs(host, puffs(), &cloud);
                host.add(FluidLook { absorption: [0.0; 3], ..filter() }, &sheet(2.5), RADIUS);
                let shot = Canvas::new(host, lens).scene(wall(9.0, RED)).shoot(|desc| desc.lighting = darkness());
                assert_picture(&shot.color, &model(lens, &cloud, wall(9.0, RED)), 0.004, &format!("at {distance}"));
            }
        }
    });
}

#[test]
fn the_simple_fluid_parts_sprites_too() {
    on_both(|host| {
        add_puffs(host, puffs(), &[Puff::ahead(2.0, 0.4, half(GREEN)), Puff::ahead(3.0, 0.4, half(BLUE))]);
        let look = mizzle::SimpleFluidLook { opacity: 1.0, tint: [1.0; 3], ..defaults(mizzle_simple_fluid_look_init) };
        host.edit(host.add(look, &sheet(2.5), RADIUS), |desc| desc.color = RED.into());
        let centre = Canvas::new(host, lens()).scene(wall(9.0, BLACK)).shoot(|_| ()).color.centre();
        assert_color(centre, vec4(0.5, 0.5, 0.0, 1.0), 0.01, "green over opaque red");
    });
}
