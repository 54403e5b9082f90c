//! Bad arguments get a clear error and change nothing.

use std::mem::offset_of;
use std::ptr::{null, null_mut};

use mizzle::MAX_DROPS;

use super::*;

const SIZE: [u32; 2] = [64, 48];

#[test]
fn bad_settings_and_arguments_change_nothing() {
    on_both(|host| {
        let (glass, context) = (Glass::soaked(host, raining(0.5)), host.context);
        ok(glass.push(&arrays(&[[0.0; 3]], 0.2)));
        let (before, mut created) = (glass.shoot(SIZE), mizzle::Lens::default());
        for (name, desc) in [
            ("amount", raining(1.5)),
            ("amount", raining(f32::NAN)),
            ("drop_size", LensDesc { drop_size: 0.0, ..dry() }),
            ("gravity", LensDesc { gravity: [0.0, f32::INFINITY], ..dry() }),
            ("wind", LensDesc { wind: [11.0, 0.0], ..dry() }),
            ("headwind", LensDesc { headwind: -1.0, ..dry() }),
            ("mist", LensDesc { mist: 2.0, ..dry() }),
            ("evaporation", LensDesc { evaporation: 0.0, ..dry() }),
            ("intensity", LensDesc { intensity: -1.0, ..dry() }),
            ("rim", LensDesc { rim: 2.0, ..dry() }),
            ("highlight", LensDesc { highlight: 5.0, ..dry() }),
            ("downsample", LensDesc { downsample: 3, ..dry() }),
            ("translation", LensDesc { translation: [f64::NAN; 3], ..dry() }),
            ("size", LensDesc { size: 4, ..dry() }),
        ] {
            refused(glass.update(desc), Status::InvalidArgument, name);
            refused(call!(mizzle_lens_create(context, &desc, &mut created)), Status::InvalidArgument, name);
        }
        assert_eq!(created, mizzle::Lens::default());

        let mut unlisted = std::mem::MaybeUninit::new(dry());
        // SAFETY: the field lies within the struct, which is never taken as initialised.
        unsafe { unlisted.as_mut_ptr().byte_add(offset_of!(LensDesc, space)).cast::<u32>().write(7) };
        refused(call!(mizzle_lens_update(context, glass.lens, unlisted.as_ptr())), Status::InvalidArgument, "space");
        refused(call!(mizzle_lens_update(context, glass.lens, null())), Status::InvalidArgument, "desc");
        refused(call!(mizzle_lens_create(context, &dry(), null_mut())), Status::InvalidArgument, "lens");
        let normal_map = output(|texture| call!(mizzle_texture_create_lent(context, texture)));
        ok(mizzle_texture_destroy(context, normal_map));
        refused(glass.update(LensDesc { normal_map, ..dry() }), Status::InvalidHandle, "normal_map");

        for seconds in [-1.0, f64::NAN, f64::INFINITY] {
            refused(mizzle_lens_advance(context, glass.lens, seconds), Status::InvalidArgument, "seconds");
        }
        refused(glass.splash(f32::NAN, 0.0, 0.1), Status::InvalidArgument, "x is");
        refused(glass.splash(0.0, 540.0, 0.1), Status::InvalidArgument, "y is");
        refused(glass.splash(0.0, 0.0, 0.0), Status::InvalidArgument, "radius");
        refused(call!(mizzle_lens_push(context, glass.lens, null())), Status::InvalidArgument, "drops");
        refused(glass.push(&arrays(&[[0.0; 3]], 0.0)), Status::InvalidArgument, "radius");
        refused(glass.push(&arrays(&vec![[0.0; 3]; MAX_DROPS as usize + 1], 0.1)), Status::LimitExceeded, "drops");
        assert!(glass.shoot(SIZE).equals(&before));
    });
}

#[test]
fn a_record_call_that_cannot_draw_the_rain_is_refused() {
    on_both(|host| {
        let (glass, context, target) = (Glass::soaked(host, raining(0.5)), host.context, image(host, SIZE));
        let assert_refused = |target: &Image, status, name| {
            host.commit();
            host.next_frame();
            host.gpu.run(|commands| {
                let calls = spy::watch(|| refused(host.record(commands, &glass.record_desc(target)), status, name));
                assert_eq!(calls.count("vkCmd"), 0);
            });
        };
        let unreadable = Image::new(host.gpu, Spec { sampled: false, ..target.spec });
        assert_refused(&unreadable, Status::Unsupported, "VK_IMAGE_USAGE_SAMPLED_BIT");

        let normal_map = output(|texture| call!(mizzle_texture_create_lent(context, texture)));
        ok(glass.update(LensDesc { normal_map, ..glass.desc }));
        assert_refused(&target, Status::InvalidArgument, "textures");

        ok(mizzle_lens_destroy(context, glass.lens));
        ok(mizzle_texture_destroy(context, normal_map));
        assert_refused(&target, Status::InvalidHandle, "view.lens");
        let advanced = mizzle_lens_advance(context, glass.lens, 1.0);
        let destroyed = mizzle_lens_destroy(context, glass.lens);
        for status in
            [advanced, destroyed, glass.update(dry()), glass.splash(0.0, 0.0, 0.1), glass.push(&arrays(&[], 0.1))]
        {
            refused(status, Status::InvalidHandle, "lens");
        }
    });
}
