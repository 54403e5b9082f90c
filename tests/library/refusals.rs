//! A refused call names its argument, and changes and records nothing.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};
use std::sync::Mutex;

use Status::{InvalidArgument, InvalidHandle, LimitExceeded, Unsupported};
use ash::vk::{ImageLayout as Layout, ImageUsageFlags as Usage};

use crate::host::*;
use crate::shapes::*;

type Edit<T> = fn(&mut T);

fn lens() -> Lens {
    Lens::new(64, 48)
}

fn edited<T>(mut value: T, edit: Edit<T>) -> T {
    edit(&mut value);
    value
}

const BAD_RECORDS: &[(Status, &str, Edit<RecordDesc>)] = &[
    (InvalidArgument, "desc.size", |d| d.size -= 8),
    (InvalidArgument, "camera.size", |d| d.camera.size = 0),
    (InvalidArgument, "lighting.size", |d| d.lighting.size += 4),
    (InvalidHandle, "view", |d| d.view = bytemuck::Zeroable::zeroed()),
    (InvalidArgument, "command_buffer", |d| d.command_buffer = vk::CommandBuffer::null()),
    (InvalidArgument, "frame", |d| (d.frame, d.finished_frame) = (0, 0)),
    (InvalidArgument, "frame", |d| (d.frame, d.finished_frame) = (d.frame - 2, 0)),
    (InvalidArgument, "finished_frame", |d| d.finished_frame = d.frame),
    (InvalidArgument, "viewport", |d| d.viewport = Viewport { x: 1, y: 0, width: 64, height: 48 }),
    (InvalidArgument, "viewport", |d| d.viewport = Viewport { x: 0, y: u32::MAX, width: 4, height: 4 }),
    (InvalidArgument, "viewport", |d| d.viewport.width = 4),
    (InvalidArgument, "camera.view", |d| d.camera.view[5] = f32::NAN),
    (InvalidArgument, "camera.view", |d| d.camera.view = [0.0; 16]),
    (InvalidArgument, "camera.projection", |d| d.camera.projection = [0.0; 16]),
    (InvalidArgument, "camera.projection", |d| d.camera.projection[0] = f32::INFINITY),
    (InvalidArgument, "camera.origin", |d| d.camera.origin[1] = f64::NAN),
    (InvalidArgument, "camera.pre_exposure", |d| d.camera.pre_exposure = -1.0),
    (InvalidArgument, "camera.reversed_z", |d| d.camera.reversed_z = true),
    (InvalidArgument, "lighting.light_direction", |d| d.lighting.light_direction = [0.0; 3]),
    (InvalidArgument, "lighting.up", |d| d.lighting.up[0] = f32::NAN),
    (InvalidArgument, "lighting.ambient", |d| d.lighting.ambient[8][2] = f32::NAN),
    (InvalidArgument, "lighting.light_color", |d| d.lighting.light_color[0] = -1.0),
    (InvalidArgument, "lighting.environment_intensity", |d| d.lighting.environment_intensity = f32::NAN),
    (Unsupported, "color_target.format", |d| d.color_target.format = Format::R5G6B5_UNORM_PACK16),
    (Unsupported, "color_target", |d| d.color_target.format = Format::D32_SFLOAT),
    (Unsupported, "depth_target", |d| d.depth_target.format = Format::R32_SFLOAT),
    (Unsupported, "normal_output", |d| d.normal_output.format = Format::R8G8B8A8_UNORM),
    (Unsupported, "color_target.samples", |d| d.color_target.samples = 3),
    (InvalidArgument, "differ in samples", |d| d.color_target.samples = 4),
    (Unsupported, "COLOR_ATTACHMENT_BIT", |d| d.color_target.usage = Usage::SAMPLED),
    (Unsupported, "COLOR_ATTACHMENT_BIT", |d| d.depth_output.usage = Usage::empty()),
    (Unsupported, "DEPTH_STENCIL_ATTACHMENT_BIT", |d| d.depth_target.usage = Usage::SAMPLED),
    (Unsupported, "SAMPLED_BIT", |d| d.color_target.usage = Usage::COLOR_ATTACHMENT),
    (Unsupported, "SAMPLED_BIT", |d| {
        d.depth_target.usage = Usage::DEPTH_STENCIL_ATTACHMENT;
        d.depth_source = d.depth_target;
    }),
    (InvalidArgument, "color_target", |d| d.color_target.width = 0),
    (LimitExceeded, "color_target", |d| d.color_target.width = 1 << 20),
    (InvalidArgument, "color_target", |d| d.color_target.mip = 7),
    (InvalidArgument, "color_target", |d| d.color_target.mip = u32::MAX),
    (InvalidArgument, "depth_target.layer", |d| d.depth_target.layer = u32::MAX),
    (InvalidArgument, "depth_target", |d| d.depth_target.height += 1),
    (InvalidArgument, "depth_target.entry_layout", |d| d.depth_target.entry_layout = Layout::UNDEFINED),
    (InvalidArgument, "depth_target.exit_layout", |d| d.depth_target.exit_layout = Layout::PREINITIALIZED),
    (InvalidArgument, "color_source", |d| {
        d.color_source = HostImage { entry_layout: Layout::GENERAL, ..d.color_target }
    }),
    (InvalidArgument, "thickness_output", |d| d.thickness_output = d.depth_output),
    (InvalidArgument, "environment", |d| d.environment = d.color_target),
    (InvalidArgument, "depth_target", |d| (d.stages.shadow, d.depth_target) = (true, HostImage::default())),
    (InvalidArgument, "color_target", |d| {
        [d.color_target, d.depth_target, d.depth_output, d.normal_output, d.thickness_output] = Default::default();
    }),
];

#[test]
fn a_refused_record_call_records_nothing_and_the_next_one_draws() {
    on_both(|host| {
        still_life(host);
        let canvas = Canvas::new(host, lens()).scene(mural);
        let expected = canvas.shoot(|_| ());
        host.run(&[canvas.desc()]);
        // New actors, whose upload no refused call may count as done.
        host.clear();
        still_life(host);
        host.commit();
        canvas.paint();
        host.next_frame();
        host.gpu.run(|commands| {
            let good = host.stamp(commands, &canvas.desc());
            let calls = spy::watch(|| {
                refused(call!(mizzle_record(host.context, null())), InvalidArgument, "desc");
                for &(status, argument, edit) in BAD_RECORDS {
                    refused(call!(mizzle_record(host.context, &edited(good, edit))), status, argument);
                }
            });
            assert_eq!(calls.count("vkCmd"), 0, "{calls:?}");
            assert!(spy::watch(|| ok(host.record(commands, &good))).count("vkCmd") > 0);
        });
        canvas.read().assert_same(&expected, "after the refusals");
    });
}

#[test]
fn a_refused_record_call_does_not_begin_or_finish_a_frame() {
    on_both(|shared| {
        let host = &Host::new(shared.gpu);
        let canvas = Canvas::new(host, lens());
        host.next_frame();
        host.gpu.run(|commands| {
            let mut desc = RecordDesc { frame: 100, finished_frame: 99, ..host.stamp(commands, &canvas.desc()) };
            desc.camera.view[0] = f32::NAN;
            refused(call!(mizzle_record(host.context, &desc)), InvalidArgument, "camera.view");
            ok(host.record(commands, &canvas.desc()));
        });
    });
}

#[test]
fn a_viewport_past_the_limit_is_refused() {
    on_both(|host| {
        let (canvas, limits) = (Canvas::new(host, lens()), host.limits());
        assert!(limits.max_image_size >= 4096 && limits.max_viewport_pixels >= 3840 * 2160);
        let side = limits.max_image_size;
        let side = if side * side > limits.max_viewport_pixels { side } else { side + 1 };
        let color_target = HostImage { width: side, height: side, ..canvas.color.describe() };
        let desc = RecordDesc { view: host.view(), camera: lens().camera(), color_target, ..Default::default() };
        host.next_frame();
        host.gpu.run(|commands| refused(host.record(commands, &desc), LimitExceeded, "limit"));
    });
}

const BAD_FLUIDS: &[(&str, Edit<FluidLook>)] = &[
    ("size", |look| look.size = 4),
    ("radius_scale", |look| look.radius_scale = 0.0),
    ("smoothing", |look| look.smoothing = 8.1),
    ("thickness_cutoff", |look| look.thickness_cutoff = -1.0),
    ("smoothness", |look| look.smoothness = f32::NAN),
    ("metalness", |look| look.metalness = 1.1),
    ("ambient", |look| look.ambient = f32::INFINITY),
    ("reflection", |look| look.reflection = -0.1),
    ("transparency", |look| look.transparency = 2.0),
    ("absorption", |look| look.absorption[2] = -1.0),
    ("scattering", |look| look.scattering = f32::NAN),
    ("absorption_distance", |look| look.absorption_distance = -1.0),
    ("refraction", |look| look.refraction = 4.1),
    ("refractive_index", |look| look.refractive_index = 0.9),
    ("surface_downsample", |look| look.surface_downsample = 3),
    ("thickness_downsample", |look| look.thickness_downsample = 3),
    ("refraction_downsample", |look| look.refraction_downsample = 8),
];

const BAD_ACTORS: &[(Status, &str, Edit<ActorDesc>)] = &[
    (InvalidArgument, "size", |desc| desc.size += 8),
    (InvalidHandle, "look", |desc| desc.look = bytemuck::Zeroable::zeroed()),
    (InvalidArgument, "translation", |desc| desc.translation[0] = f64::INFINITY),
    (InvalidArgument, "basis", |desc| desc.basis[4] = f32::NAN),
    (InvalidArgument, "basis", |desc| desc.basis[4] = 0.0),
    (InvalidArgument, "color", |desc| desc.color[3] = -1.0),
];

const BAD_PUSHES: &[(&str, Edit<ParticleArrays>)] = &[
    ("particles.size", |p| p.size = 0),
    ("particles.positions", |p| p.positions.data = null()),
    ("particles.positions", |p| p.positions.stride = 3),
    ("particles.positions", |p| p.positions.stride = usize::MAX),
    ("particles.radius", |p| p.radius = 0.0),
    ("particles.radius", |p| p.radius = f32::NAN),
    ("particles.radii", |p| p.radii = Array { stride: 1, ..p.positions }),
    ("colors_srgb", |p| (p.count, p.colors, p.colors_srgb) = (1, p.positions, p.positions)),
    ("axes", |p| (p.count, p.axes[1]) = (1, p.positions)),
    ("principal_radii", |p| (p.count, p.orientations) = (1, p.positions)),
    ("particles.active", |p| p.active_count = 1),
    ("active_count", |p| p.active = [0].as_ptr()),
    ("particles.active", |p| (p.active, p.active_count) = ([0, 2].as_ptr(), 2)),
];

#[test]
fn a_refused_change_leaves_the_scene_as_it_was() {
    on_both(|host| {
        let ([fluid, solid], context) = (still_life(host), host.context);
        let (expected, mut look, mut actor) = (host.shoot(lens()), fluid.desc.look, fluid.actor);
        for &(argument, edit) in BAD_FLUIDS {
            let bad = edited(FluidLook { transparency: 0.0, ..water() }, edit);
            refused(bad.create(context, &mut look), InvalidArgument, argument);
            refused(bad.update(context, look), InvalidArgument, argument);
        }
        let bad = ImpostorLook { radius_scale: 101.0, ..spheres() };
        refused(bad.create(context, &mut look), InvalidArgument, "radius_scale");
        refused(bad.update(context, solid.desc.look), InvalidArgument, "radius_scale");
        refused(mizzle_look_destroy(context, look), InvalidArgument, "look");
        for &(status, argument, edit) in BAD_ACTORS {
            let bad = edited(ActorDesc { layers: 0, ..fluid.desc }, edit);
            refused(call!(mizzle_actor_create(context, &bad, &mut actor)), status, argument);
            refused(call!(mizzle_actor_update(context, actor, &bad)), status, argument);
        }
        for &(argument, edit) in BAD_PUSHES {
            refused(host.push(fluid, &edited(arrays(&[[0.0, 0.0, -1.0]; 2], 0.3), edit)), InvalidArgument, argument);
        }
        assert_eq!((look, actor), (fluid.desc.look, fluid.actor), "a refused call wrote its output");
        host.shoot(lens()).assert_same(&expected, "after the refusals");
    });
}

/// A copy of a descriptor with one byte set to a value that no enum or `bool` has.
fn spoiled<T>(desc: T, offset: usize) -> std::mem::MaybeUninit<T> {
    assert!(offset < size_of::<T>());
    let mut copy = std::mem::MaybeUninit::new(desc);
    // SAFETY: the byte is inside the copy, which is never taken as a `T` again.
    unsafe { copy.as_mut_ptr().cast::<u8>().add(offset).write(9) };
    copy
}

#[test]
fn values_that_the_header_does_not_list_are_refused() {
    use std::mem::offset_of;
    on_both(|host| {
        let (context, look, view) = (host.context, host.add(water(), &[], 1.0).desc.look, host.view());
        for (argument, offset) in [
            ("blend", offset_of!(FluidLook, blend)),
            ("color_mixing", offset_of!(FluidLook, color_mixing)),
            ("write_depth", offset_of!(FluidLook, write_depth)),
        ] {
            let bad = spoiled(water(), offset);
            refused(call!(mizzle_look_update_fluid(context, look, bad.as_ptr())), InvalidArgument, argument);
        }
        let bad = spoiled(spheres(), offset_of!(ImpostorLook, shape));
        refused(call!(mizzle_look_update_impostor(context, look, bad.as_ptr())), InvalidArgument, "shape");
        let bad = spoiled(ViewDesc::default(), offset_of!(ViewDesc, culling));
        refused(call!(mizzle_view_update(context, view, bad.as_ptr())), InvalidArgument, "culling");
        for (argument, offset) in
            [("stages", offset_of!(RecordDesc, stages.opaque)), ("clip_y_up", offset_of!(RecordDesc, camera.clip_y_up))]
        {
            let bad = spoiled(RecordDesc::default(), offset);
            refused(call!(mizzle_record(context, bad.as_ptr())), InvalidArgument, argument);
        }
    });
}

fn assert_checks_size<T>(fill: impl Fn(*mut T, usize) -> Status) {
    let mut room = [u64::MAX; 512];
    for size in [0, size_of::<T>() - 4, size_of::<T>() + 8] {
        refused(fill(room.as_mut_ptr().cast(), size), InvalidArgument, "size");
        assert_eq!(room, [u64::MAX; 512]);
    }
    refused(fill(null_mut(), size_of::<T>()), InvalidArgument, "null");
    ok(fill(room.as_mut_ptr().cast(), size_of::<T>()));
    assert!(room[size_of::<T>().div_ceil(8)..].iter().all(|&word| word == u64::MAX));
}

#[test]
fn wrong_sizes_and_null_pointers_are_refused() {
    assert_eq!(mizzle_abi_version(), ABI_VERSION);
    assert_checks_size(|desc, size| call!(mizzle_context_desc_init(desc, size)));
    assert_checks_size(|desc, size| call!(mizzle_particles_init(desc, size)));
    assert_checks_size(|desc, size| call!(mizzle_view_desc_init(desc, size)));
    assert_checks_size(|desc, size| call!(mizzle_record_desc_init(desc, size)));
    assert_checks_size(|desc, size| call!(mizzle_fluid_look_init(desc, size)));
    assert_checks_size(|desc, size| call!(mizzle_impostor_look_init(desc, size)));
    assert_checks_size(|desc, size| call!(mizzle_actor_desc_init(desc, size)));
    on_both(|host| {
        let (context, body, view) = (host.context, host.add(water(), &[], 1.0), host.view());
        assert_checks_size(|limits, size| call!(mizzle_context_limits(context, limits, size)));
        assert_checks_size(|stats, size| call!(mizzle_view_stats(context, view, stats, size)));
        refused(water().create(context, null_mut()), InvalidArgument, "look");
        refused(call!(mizzle_actor_create(context, &body.desc, null_mut())), InvalidArgument, "actor");
        refused(call!(mizzle_view_create(context, &ViewDesc::default(), null_mut())), InvalidArgument, "view");
        refused(call!(mizzle_actor_push(context, body.actor, null())), InvalidArgument, "particles");
        refused(call!(mizzle_actor_update(context, body.actor, null())), InvalidArgument, "desc");
        refused(call!(mizzle_view_update(context, view, null())), InvalidArgument, "desc");
        refused(call!(mizzle_look_update_fluid(context, body.desc.look, null())), InvalidArgument, "desc");
    });
}

#[test]
fn a_context_needs_a_whole_description_of_the_device() {
    let cases: [(Status, &str, Edit<ContextDesc>); 7] = [
        (InvalidArgument, "size", |desc| desc.size = 8),
        (InvalidArgument, "get_instance_proc_addr", |desc| desc.vulkan.get_instance_proc_addr = None),
        (InvalidArgument, "vulkan.instance", |desc| desc.vulkan.instance = vk::Instance::null()),
        (InvalidArgument, "vulkan.physical_device", |desc| desc.vulkan.physical_device = vk::PhysicalDevice::null()),
        (InvalidArgument, "vulkan.device", |desc| desc.vulkan.device = vk::Device::null()),
        (Unsupported, "api_version", |desc| desc.vulkan.api_version = vk::API_VERSION_1_0),
        (InvalidArgument, "queue_family_index", |desc| desc.vulkan.queue_family_index = 99),
    ];
    on_both(|host| {
        let (good, mut context) =
            (ContextDesc { vulkan: host.gpu.describe(), ..defaults(mizzle_context_desc_init) }, Context::default());
        for (status, argument, edit) in cases {
            refused(call!(mizzle_context_create(&edited(good, edit), &mut context)), status, argument);
        }
        refused(call!(mizzle_context_create(null(), &mut context)), InvalidArgument, "desc");
        refused(call!(mizzle_context_create(&good, null_mut())), InvalidArgument, "context");
        assert_eq!(context, Context::default());
    });
}

#[test]
fn stale_and_foreign_handles_are_refused() {
    on_both(|host| {
        let (context, other) = (host.context, Host::new(host.gpu));
        let foreign = (other.add(water(), &[], 1.0), other.view());
        let stale = (host.add(water(), &[], 1.0), host.new_view(|_| ()));
        host.clear();
        ok(mizzle_view_destroy(context, stale.1));
        // Newer handles, which must not take the place of the stale ones.
        let (live, canvas) = (host.add(water(), &[], 1.0), Canvas::new(host, lens()));
        let (desc, mut stats) = (canvas.desc(), host.stats(host.view()));
        let mixed = (
            Body { actor: bytemuck::cast(desc.view), desc: ActorDesc::new(bytemuck::cast(live.actor)) },
            bytemuck::cast(live.desc.look),
        );
        host.next_frame();
        for (body, view) in [foreign, stale, mixed] {
            refused(host.push(body, &arrays(&[], 1.0)), InvalidHandle, "actor");
            refused(call!(mizzle_actor_update(context, body.actor, &live.desc)), InvalidHandle, "actor");
            refused(call!(mizzle_actor_update(context, live.actor, &body.desc)), InvalidHandle, "look");
            refused(mizzle_actor_destroy(context, body.actor), InvalidHandle, "actor");
            refused(water().update(context, body.desc.look), InvalidHandle, "look");
            refused(mizzle_look_destroy(context, body.desc.look), InvalidHandle, "look");
            refused(call!(mizzle_view_update(context, view, &ViewDesc::default())), InvalidHandle, "view");
            refused(call!(mizzle_view_stats(context, view, &mut stats, size_of_val(&stats))), InvalidHandle, "view");
            refused(mizzle_view_destroy(context, view), InvalidHandle, "view");
            host.gpu
                .run(|commands| refused(host.record(commands, &RecordDesc { view, ..desc }), InvalidHandle, "view"));
        }
        let destroyed = other.context;
        drop(other);
        for context in [destroyed, Context::default()] {
            refused(mizzle_commit(context), InvalidHandle, "context");
            refused(mizzle_discard(context), InvalidHandle, "context");
            refused(call!(mizzle_record(context, &desc)), InvalidHandle, "context");
            refused(call!(mizzle_frame_finished(context, 1)), InvalidHandle, "context");
            refused(call!(mizzle_context_destroy(context)), InvalidHandle, "context");
        }
    });
}

#[derive(Default)]
struct Log {
    context: Context,
    /// Each failure, and the result of a call made from inside the callback.
    lines: Vec<(Status, String, Status)>,
}

unsafe extern "C" fn keep_line(log: *mut c_void, status: Status, message: *const c_char) {
    // SAFETY: the user data is the test's log, and the message ends with a zero.
    let (mut log, message) = unsafe { ((*log.cast::<Mutex<Log>>()).lock().unwrap(), CStr::from_ptr(message)) };
    let line = (status, message.to_string_lossy().into_owned(), mizzle_discard(log.context));
    log.lines.push(line);
}

#[test]
fn the_log_takes_each_failure_and_may_call_back() {
    on_both(|shared| {
        let log = Mutex::new(Log::default());
        let desc = ContextDesc {
            vulkan: shared.gpu.describe(),
            log: Some(keep_line),
            log_user_data: std::ptr::from_ref(&log).cast_mut().cast(),
            ..defaults(mizzle_context_desc_init)
        };
        let (host, view) = (Host::with(shared.gpu, &desc), bytemuck::Zeroable::zeroed());
        log.lock().unwrap().context = host.context;
        host.commit();
        refused(mizzle_view_destroy(host.context, view), InvalidHandle, "view");
        let message = last_error();
        std::thread::spawn(|| refused(mizzle_commit(Context::default()), InvalidHandle, "context")).join().unwrap();
        host.commit();
        assert_eq!(last_error(), message, "a success or another thread changed the message");
        assert_eq!(mizzle_view_destroy(shared.context, view), InvalidHandle);
        assert_eq!(log.lock().unwrap().lines, [(InvalidHandle, message, Status::Ok)]);
    });
}
