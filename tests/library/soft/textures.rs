//! Textures, rotation and flipbooks.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use mizzle::{MAX_SOFT_TEXTURES, PixelKind, Texture};

use super::*;

/// In reading order.
const QUARTERS: [Vec4; 4] = [RED, GREEN, BLUE, WHITE];

fn upload(host: &Host, size: [u32; 2], kind: PixelKind, texel: impl Fn(Pixel) -> Vec4) -> Texture {
    let bytes: Vec<_> = pixels(size).map(|pixel| (texel(pixel) * 255.0).round().as_u8vec4().to_array()).collect();
    let [width, height] = size;
    let desc = TextureDesc { width, height, kind, pixels: bytes.as_ptr().cast(), ..defaults(mizzle_texture_desc_init) };
    output(|texture| call!(mizzle_texture_create(host.context, &desc, texture)))
}

fn quarters([x, y]: Pixel) -> Vec4 {
    QUARTERS[(y / 8 * 2 + x / 8) as usize]
}

fn quartered(host: &Host) -> SoftLook {
    SoftLook { texture: upload(host, [16, 16], PixelKind::Color, quarters), ..puffs() }
}

/// One sprite in the middle, 28 pixels wide at a radius of 1.
fn add_one(host: &Host, look: SoftLook, radius: f32, rotation: f32, frame: f32) -> Body {
    let (positions, rotations, frames) = ([[0.0, 0.0, -3.0]], [rotation], [frame]);
    host.clear();
    host.add_arrays(
        look,
        &ParticleArrays { rotations: array(&rotations), frames: array(&frames), ..arrays(&positions, radius) },
    )
}

fn corners(shot: &Shot) -> [Vec4; 4] {
    [[25, 17], [39, 17], [25, 31], [39, 31]].map(|pixel| shot.color[pixel])
}

#[test]
fn a_texture_is_upright_and_turns_anticlockwise() {
    on_both(|host| {
        let look = quartered(host);
        add_one(host, look, 1.0, 0.0, 0.0);
        for lens in [lens(), Lens { y_up: true, ..lens() }, Lens { left_handed: true, ..lens().ortho(3.4) }] {
            let shot = host.shoot(lens);
            assert_eq!(corners(&shot), QUARTERS);
            assert_eq!([[18, 10], [17, 10], [18, 9]].map(|pixel| shot.color[pixel]), [RED, Vec4::ZERO, Vec4::ZERO]);
        }
        let flipped = Canvas::new(host, lens()).shoot(|desc| desc.camera.clip_y_up = true);
        assert_eq!(corners(&flipped), [BLUE, WHITE, RED, GREEN]);

        for rotation in [FRAC_PI_2, FRAC_PI_2 - 1000.0 * TAU] {
            add_one(host, look, 1.0, rotation, 0.0);
            assert_eq!(corners(&host.shoot(lens())), [GREEN, WHITE, RED, BLUE]);
        }
        // Only a turned corner reaches the picture.
        host.edit(add_one(host, look, 1.0, FRAC_PI_4, 0.0), |desc| desc.translation[0] = 4.3 / 2.0 + 1.25);
        assert_eq!(host.shoot(lens().ortho(4.3 * 49.0 / 65.0)).color[[64, 24]], RED);
    });
}

#[test]
fn the_top_of_a_stretched_texture_leads() {
    on_both(|host| {
        let (positions, velocities) = ([[0.0, 0.0, -3.0]], [[1.0f32, 0.0, 0.0]]);
        let particles = ParticleArrays { velocities: array(&velocities), ..arrays(&positions, 1.0) };
        host.add_arrays(SoftLook { stretch: 1.0, ..quartered(host) }, &particles);
        assert_eq!(corners(&host.shoot(lens())), [BLUE, RED, WHITE, GREEN]);
    });
}

#[test]
fn flipbooks_wrap_blend_and_keep_their_frames_apart() {
    on_both(|host| {
        let book = SoftLook { flipbook_columns: 2, flipbook_rows: 2, ..quartered(host) };
        for (frame, flipbook_blending, expected) in [
            (0.0, true, RED),
            (1.0, true, GREEN),
            (2.0, true, BLUE),
            (7.0, true, WHITE),
            (-2.0, true, BLUE),
            (1.25, true, GREEN.lerp(BLUE, 0.25)),
            (3.5, true, WHITE.lerp(RED, 0.5)),
            (1.75, false, GREEN),
        ] {
            for radius in [1.0, 0.11] {
                add_one(host, SoftLook { flipbook_blending, ..book }, radius, 0.0, frame);
                let picture = host.shoot(lens()).color;
                assert_color(picture.centre(), expected, 0.004, &format!("frame {frame}"));
                for color in picture.values.into_iter().filter(|color| color.w > 0.0) {
                    assert_color(color, expected, 0.02, &format!("the rim of frame {frame}"));
                }
            }
        }
    });
}

#[test]
fn small_sprites_read_the_mips() {
    on_both(|host| {
        let texture = upload(host, [64, 64], PixelKind::Data, |[x, y]| if (x + y) % 2 == 0 { WHITE } else { BLACK });
        add_one(host, SoftLook { texture, ..puffs() }, 0.37, 0.3, 0.0);
        for color in host.shoot(lens()).color.around([32, 24], 3) {
            assert_color(color, vec4(0.5, 0.5, 0.5, 1.0), 0.01, "a fine chequer");
        }
    });
}

#[test]
fn straight_and_premultiplied_texels_are_told_apart_by_the_blend() {
    on_both(|host| {
        let texture = upload(host, [1, 1], PixelKind::Data, |_| vec4(0.2, 0.4, 1.0, 0.4));
        for (blend, expected) in
            [(SoftBlend::Alpha, vec4(0.08, 0.16, 0.4, 0.4)), (SoftBlend::Premultiplied, vec4(0.2, 0.4, 1.0, 0.4))]
        {
            add_one(host, SoftLook { texture, blend, ..puffs() }, 1.0, 0.0, 0.0);
            assert_color(host.shoot(lens()).color.centre(), expected, 0.002, &format!("{blend:?}"));
        }
    });
}

#[test]
fn a_lent_image_is_drawn_and_must_be_there() {
    on_both(|host| {
        let texture = output(|texture| call!(mizzle_texture_create_lent(host.context, texture)));
        add_one(host, SoftLook { texture, ..puffs() }, 1.0, 0.0, 0.0);
        let image = Image::new(host.gpu, Spec { attachment: false, ..Spec::new(Format::B8G8R8A8_SRGB, [16, 16]) });
        image.write(quarters);
        let (canvas, lent) = (Canvas::new(host, lens()), LentTexture { texture, image: image.describe() });
        assert_eq!(corners(&canvas.shoot(|desc| (desc.textures, desc.texture_count) = (&lent, 1))), QUARTERS);
        host.gpu.run(|commands| refused(host.record(commands, &canvas.desc()), Status::InvalidArgument, "textures"));
    });
}

#[test]
fn each_look_has_its_own_texture_up_to_the_limit() {
    on_both(|host| {
        let (lens, color) = (Lens::new(45, 5).ortho(1.0), |n: u32| vec4(n as f32 / 15.0, 1.0, 0.0, 1.0));
        let add = |n: u32, texture| host.add(SoftLook { texture, ..puffs() }, &[[n as f32 - 4.0, 0.0, -3.0]], 0.45);
        let textured = |n: u32| add(n, upload(host, [1, 1], PixelKind::Data, |_| color(n)));
        (0..MAX_SOFT_TEXTURES).for_each(|n| _ = textured(n));
        add(MAX_SOFT_TEXTURES, Texture::default());
        let canvas = Canvas::new(host, lens);
        let picture = canvas.shoot(|_| ()).color;
        (0..MAX_SOFT_TEXTURES).for_each(|n| assert_color(picture[[5 * n + 2, 2]], color(n), 0.002, "a texture"));
        assert_eq!((picture[[42, 2]], picture[[44, 4]]), (WHITE, Vec4::ZERO));

        textured(MAX_SOFT_TEXTURES);
        host.commit();
        host.next_frame();
        host.gpu.run(|commands| refused(host.record(commands, &canvas.desc()), Status::LimitExceeded, "textures"));
    });
}
