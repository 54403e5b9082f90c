//! Uploaded and lent textures, as a shading function sees them.

use mizzle::{PixelKind, Texture};

use crate::custom::{returning, set};
use crate::host::*;
use crate::shapes::*;

fn lens() -> Lens {
    Lens::new(32, 32)
}

fn describe(bytes: &[u8], [width, height]: [u32; 2], kind: PixelKind) -> TextureDesc {
    TextureDesc { width, height, kind, pixels: bytes.as_ptr().cast(), ..defaults(mizzle_texture_desc_init) }
}

fn create(host: &Host, desc: &TextureDesc) -> Texture {
    output(|texture| call!(mizzle_texture_create(host.context, desc, texture)))
}

/// A particle that fills the picture with the texture's mip, as the last of its four.
fn show(host: &Host, body: Body, texture: Texture, mip: f32) -> Status {
    let none = Texture::default();
    set(
        host,
        body,
        &returning("sample_texture(3, s.uv, parameter(0).x) + sample_texture(0, s.uv, 0.0)"),
        &[[mip; 4]],
        [none, none, none, texture],
    )
}

fn screen(host: &Host) -> Body {
    host.add(ellipsoids(), &[[0.0, 0.0, -3.0]], 2.8)
}

#[test]
fn pixels_keep_their_place_and_encoding_and_get_mips() {
    // Two rows of two pixels, with four bytes between the rows.
    let bytes = [255, 0, 0, 255, 0, 255, 0, 0, 9, 9, 9, 9, 0, 0, 188, 255, 0, 255, 0, 0];
    on_both(|host| {
        let body = screen(host);
        for (kind, blue, mean) in [
            (PixelKind::Color, 0.503, vec4(0.5, 0.0, 0.251, 0.5)),
            (PixelKind::Premultiplied, 0.503, vec4(0.25, 0.5, 0.126, 0.5)),
            (PixelKind::Data, 0.737, vec4(0.25, 0.5, 0.184, 0.5)),
        ] {
            let texture = create(host, &TextureDesc { row_stride: 12, ..describe(&bytes, [2, 2], kind) });
            ok(show(host, body, texture, 0.0));
            let shot = host.shoot(lens());
            assert_color(shot.color[[2, 2]], RED, 0.01, "the first pixel");
            assert_color(shot.color[[2, 29]], vec4(0.0, 0.0, blue, 1.0), 0.01, "the second row");
            ok(show(host, body, texture, 1.0));
            assert_color(host.shoot(lens()).color.centre(), mean, 0.01, &format!("the mip of {kind:?}"));
        }
    });
}

#[test]
fn a_texture_survives_a_dropped_command_buffer() {
    on_both(|host| {
        ok(show(host, screen(host), create(host, &describe(&[0, 255, 0, 255], [1, 1], PixelKind::Color)), 0.0));
        host.commit();
        host.next_frame();
        let (canvas, commands) = (Canvas::new(host, lens()), host.gpu.begin());
        ok(host.record(commands, &canvas.desc()));
        host.gpu.abandon(commands);
        ok(mizzle_discard(host.context));
        assert_eq!(canvas.shoot(|_| ()).color.centre(), GREEN);
    });
}

#[test]
fn a_lent_image_is_read_anew_in_each_call_and_must_be_there() {
    on_both(|host| {
        let texture = output(|texture| call!(mizzle_texture_create_lent(host.context, texture)));
        ok(show(host, screen(host), texture, 0.0));
        let canvas = Canvas::new(host, lens());
        for color in [RED, BLUE] {
            let image = Image::new(host.gpu, Spec { attachment: false, ..Spec::new(Format::R8G8B8A8_SRGB, [3, 5]) });
            image.write(|_| color);
            let lent = LentTexture { texture, image: image.describe() };
            assert_eq!(canvas.shoot(|desc| (desc.textures, desc.texture_count) = (&lent, 1)).color.centre(), color);
        }
        let target = LentTexture { texture, image: canvas.color.describe() };
        host.gpu.run(|commands| {
            refused(host.record(commands, &canvas.desc()), Status::InvalidArgument, "textures");
            let desc = RecordDesc { textures: &target, texture_count: 1, ..canvas.desc() };
            refused(host.record(commands, &desc), Status::InvalidArgument, "color_target");
        });
    });
}

#[test]
fn bad_textures_are_refused_and_used_ones_stay() {
    on_both(|host| {
        let good = describe(&[255; 16], [2, 2], PixelKind::Color);
        let mut texture = Texture::default();
        for (desc, status, message) in [
            (TextureDesc { width: 0, ..good }, Status::InvalidArgument, "0x2"),
            (TextureDesc { height: 5000, ..good }, Status::LimitExceeded, "4096"),
            (TextureDesc { row_stride: 7, ..good }, Status::InvalidArgument, "row_stride"),
            (TextureDesc { pixels: std::ptr::null(), ..good }, Status::InvalidArgument, "pixels"),
        ] {
            refused(call!(mizzle_texture_create(host.context, &desc, &mut texture)), status, message);
        }
        let (body, texture) = (screen(host), create(host, &good));
        ok(show(host, body, texture, 0.0));
        refused(mizzle_texture_destroy(host.context, texture), Status::InvalidArgument, "used");
        ok(show(host, body, Texture::default(), 0.0));
        ok(mizzle_texture_destroy(host.context, texture));
        refused(show(host, body, texture, 0.0), Status::InvalidHandle, "shading.textures");
        refused(mizzle_texture_destroy(host.context, texture), Status::InvalidHandle, "texture");
    });
}
