//! After a warm-up, no record call builds a pipeline.

use ash::vk::Handle;
use mizzle::{SimpleFluidLook, SoftBlend, SoftLook};

use crate::host::*;
use crate::shapes::*;

#[test]
fn after_a_warm_up_any_scene_draws_the_same_without_a_new_pipeline() {
    let gpu = Gpu::new(Tier::Minimal);
    // SAFETY: the device is live, and the cache is destroyed after the context.
    let cache = unsafe { gpu.device.create_pipeline_cache(&Default::default(), None) }.unwrap();
    let vulkan = HostDevice { pipeline_cache: cache, ..gpu.describe() };
    let host = Host::with(&gpu, &ContextDesc { vulkan, ..defaults(mizzle_context_desc_init) });
    let canvas = Canvas::new(&host, Lens::new(96, 72)).scene(mural);
    let warm_up = || spy::watch(|| ok(call!(mizzle_warm_up(host.context, &canvas.desc())))).caches;
    let frame = || {
        let mut shot = None;
        assert_eq!(spy::watch(|| shot = Some(canvas.shoot(|_| ()))).caches.len(), 0, "a record call built pipelines");
        (shot.unwrap(), host.stats(host.view()).missed_pipelines)
    };

    let fluid = host.add(water(), &[], RADIUS);
    host.commit();
    let caches = warm_up();
    assert!(caches.len() > 40 && caches.iter().all(|&used| used == cache.as_raw()));
    ok(host.push(fluid, &arrays(&still_water(), RADIUS)));
    assert_eq!(frame().1, 0, "the look of an empty actor was not foreseen");

    host.add(ellipsoids(), &[[-0.5, 0.4, -2.0]], 0.3);
    host.add(
        FluidLook { write_depth: true, auto_anisotropy: true, ..matte(RED) },
        &block(dvec3(0.8, 0.5, -2.5), DVec3::splat(0.3), 0.0),
        RADIUS,
    );
    host.add(SimpleFluidLook { blend: Blend::Multiply, ..SimpleFluidLook::default() }, &[[-0.9, -0.6, -2.0]], 0.2);
    host.add(SoftLook { blend: SoftBlend::Additive, lit: true, ..SoftLook::default() }, &[[0.5, -0.5, -2.0]], 0.4);
    let (general, missed) = frame();
    assert!(missed > 0 && !warm_up().is_empty());
    let (specialised, missed) = frame();
    assert_eq!(missed, 0);
    general.assert_alike(&specialised, "general pipelines");

    drop(canvas);
    drop(host);
    // SAFETY: nothing uses the cache any more.
    unsafe { gpu.device.destroy_pipeline_cache(cache, None) };
}
