//! Frames and their lifetimes: commits, stages, dropped command buffers, threads, memory and contexts.

use std::ffi::CStr;

use crate::host::*;
use crate::shapes::*;

const OPAQUE: Stages = Stages { shadow: false, opaque: true, transparent: false, screen: false };
const TRANSPARENT: Stages = Stages { shadow: false, opaque: false, transparent: true, screen: false };

fn lens() -> Lens {
    Lens::new(64, 48)
}

/// One ball, whose front is at this distance.
fn put(host: &Host, body: Body, distance: f32) {
    ok(host.push(body, &arrays(&[[0.0, 0.0, -distance - 1.0]], 1.0)));
}

#[track_caller]
fn assert_ball_at(canvas: &Canvas, distance: f64) {
    assert_near(canvas.read().depth.centre(), distance, 0.03, "the ball's distance");
}

#[test]
fn the_host_catches_a_missing_barrier() {
    on_both(|host| {
        let (image, layout) =
            (Image::new(host.gpu, Spec::new(Format::R32_SFLOAT, [4, 4])), vk::ImageLayout::TRANSFER_DST_OPTIMAL);
        image.rest_in(layout);
        let commands = host.gpu.begin();
        (0..2).for_each(|_| image.copy(commands, image.aspect(), layout));
        host.gpu.abandon(commands);
        assert!(host.gpu.take_errors().iter().any(|error| error.contains("WRITE_AFTER_WRITE")));
    });
}

#[test]
fn stages_apart_equal_stages_together() {
    on_both(|host| {
        still_life(host);
        let canvas = Canvas::new(host, lens()).scene(mural);
        let together = canvas.shoot(|_| ());
        let drawn = host.stats(host.view()).drawn;
        let opaque = canvas.shoot(|desc| desc.stages = OPAQUE);
        assert!(!opaque.covered().is_empty() && opaque.thickness.values.iter().all(|&value| value == 0.0));
        host.gpu.run(|commands| ok(host.record(commands, &RecordDesc { stages: TRANSPARENT, ..canvas.desc() })));
        canvas.read().assert_same(&together, "in two command buffers");

        canvas.paint();
        host.run(&[OPAQUE, TRANSPARENT].map(|stages| RecordDesc { stages, ..canvas.desc() }));
        canvas.read().assert_same(&together, "in one command buffer");
        assert_eq!(host.stats(host.view()).drawn, drawn);
        let none = canvas.shoot(|desc| desc.stages = Stages { opaque: false, ..OPAQUE });
        assert!(none.color == canvas.blank().color);
    });
}

#[test]
fn a_layer_mask_chooses_actors() {
    on_both(|host| {
        let (canvas, view) = (Canvas::new(host, lens().ortho(3.0)), host.new_view(|_| ()));
        host.add(ellipsoids(), &[[-1.0, 0.0, -3.0]], 0.2);
        host.edit(host.add(water(), &[[0.0, 0.0, -3.0]], 0.2), |desc| desc.layers = 0b110);
        host.edit(host.add(spheres(), &[[1.0, 0.0, -3.0]], 0.2), |desc| desc.layers = 1 << 31);
        host.edit(host.add(spheres(), &[[0.0, 0.0, -2.0]], 1.5), |desc| desc.layers = 0);
        for (layer_mask, expected) in
            [(u32::MAX, [1, 1, 1]), (1, [1, 0, 0]), (4, [0, 1, 0]), ((1 << 31) | 2, [0, 1, 1]), (8, [0, 0, 0])]
        {
            ok(call!(mizzle_view_update(
                host.context,
                view,
                &ViewDesc { layer_mask, ..defaults(mizzle_view_desc_init) }
            )));
            let (shot, count) = (canvas.shoot(|desc| desc.view = view), expected.iter().sum());
            assert_eq!([16, 32, 48].map(|x| u32::from(shot.depth[[x, 24]] > 0.0)), expected, "mask {layer_mask:#x}");
            let stats = host.stats(view);
            assert_eq!((stats.particles, stats.drawn), (count, count), "mask {layer_mask:#x}");
        }
    });
}

#[test]
fn nothing_shows_until_it_is_committed() {
    on_both(|host| {
        let (canvas, body) = (Canvas::new(host, lens()), host.add(ellipsoids(), &[], 1.0));
        let mut shown = 0.0;
        let changes: [(&dyn Fn(), f64); 5] = [
            (&|| put(host, body, 2.0), 2.0),
            (&|| (3..7).for_each(|distance| put(host, body, distance as f32)), 6.0),
            (&|| host.edit(body, |desc| desc.translation[2] = 3.0), 3.0),
            (&|| host.restyle(body, ImpostorLook { radius_scale: 2.0, ..ellipsoids() }), 2.0),
            (&|| host.clear(), 0.0),
        ];
        for (change, distance) in changes {
            change();
            canvas.paint();
            host.run(&[canvas.desc()]);
            assert_ball_at(&canvas, shown);
            canvas.shoot(|_| ());
            assert_ball_at(&canvas, distance);
            shown = distance;
        }
    });
}

#[test]
fn every_view_of_a_frame_draws_one_snapshot() {
    on_both(|host| {
        let ([first, second], body) = ([(); 2].map(|()| Canvas::new(host, lens())), host.add(ellipsoids(), &[], 1.0));
        put(host, body, 2.0);
        first.shoot(|_| ());
        put(host, body, 3.0);
        host.commit();
        second.paint();
        host.gpu
            .run(|commands| ok(host.record(commands, &RecordDesc { view: host.new_view(|_| ()), ..second.desc() })));
        assert_ball_at(&second, 2.0);
        second.paint();
        host.run(&[second.desc()]);
        assert_ball_at(&second, 3.0);
    });
}

#[test]
fn frames_in_flight_keep_their_own_particles_and_scratch() {
    on_both(|host| {
        let (body, finished_frame, view) = (host.add(ellipsoids(), &[], 1.0), host.frame.get(), host.new_view(|_| ()));
        let canvases = [48, 96, 48, 200, 64].map(|size| Canvas::new(host, Lens::new(size, size)));
        let mut buffers = Vec::new();
        for (index, canvas) in canvases.iter().enumerate() {
            canvas.paint();
            ok(host.push(body, &arrays(&vec![[0.0, 0.0, -2.0 - index as f32]; 1 + 300 * index], 1.0)));
            host.commit();
            host.next_frame();
            buffers.push(host.gpu.begin());
            let desc = RecordDesc { finished_frame, view, ..host.stamp(buffers[index], &canvas.desc()) };
            ok(call!(mizzle_record(host.context, &desc)));
        }
        host.clear();
        host.commit();
        ok(mizzle_view_destroy(host.context, view));
        ok(call!(mizzle_frame_finished(host.context, finished_frame)));
        host.gpu.submit(&buffers);
        for (index, canvas) in canvases.iter().enumerate() {
            assert_ball_at(canvas, 1.0 + index as f64);
        }
    });
}

#[test]
fn a_dropped_command_buffer_does_no_harm() {
    on_both(|shared| {
        still_life(shared);
        let expected = Canvas::new(shared, lens()).scene(mural).shoot(|_| ());
        let host = &Host::new(shared.gpu);
        let ([fluid, _], canvas) = (still_life(host), Canvas::new(host, lens()).scene(mural));
        // The first that is dropped is the context's very first.
        for (dropped, same_frame) in [(1, true), (1, false), (3, false), (1, true)] {
            canvas.paint();
            let finished_frame = host.frame.get();
            for _ in 0..dropped {
                host.commit();
                host.next_frame();
                let commands = host.gpu.begin();
                ok(call!(mizzle_record(
                    host.context,
                    &RecordDesc { finished_frame, ..host.stamp(commands, &canvas.desc()) }
                )));
                host.gpu.abandon(commands);
            }
            ok(mizzle_discard(host.context));
            if !same_frame {
                host.next_frame();
            }
            host.gpu.run(|commands| ok(host.record(commands, &canvas.desc())));
            canvas.read().assert_same(&expected, &format!("after {dropped} dropped"));
            assert!(host.stats(host.view()).drawn > 0);

            // Another picture in between, so that the next drop loses an upload.
            ok(host.push(fluid, &arrays(&slab(0.0), RADIUS)));
            assert!(canvas.shoot(|_| ()).color != expected.color);
            ok(host.push(fluid, &arrays(&still_water(), RADIUS)));
        }
    });
}

#[test]
fn a_drop_spares_the_frame_in_flight_before_it() {
    on_both(|host| {
        let (body, finished_frame) = (host.add(ellipsoids(), &[], 1.0), host.frame.get());
        let frames = [2.0, 3.0, 4.0].map(|distance| {
            let (canvas, commands) = (Canvas::new(host, lens()), host.gpu.begin());
            canvas.paint();
            put(host, body, distance);
            host.commit();
            host.next_frame();
            ok(call!(mizzle_record(
                host.context,
                &RecordDesc { finished_frame, ..host.stamp(commands, &canvas.desc()) }
            )));
            if distance == 3.0 {
                host.gpu.abandon(commands);
                ok(mizzle_discard(host.context));
            }
            (canvas, commands)
        });
        host.gpu.submit(&[frames[0].1, frames[2].1]);
        for ((canvas, _), distance) in frames.iter().zip([2.0, 0.0, 4.0]) {
            assert_ball_at(canvas, distance);
        }
    });
}

#[test]
fn pushes_from_several_threads_are_whole_in_every_frame() {
    on_both(|host| {
        let (canvas, context) = (Canvas::new(host, lens().ortho(3.0)), host.context);
        let actors = [(); 3].map(|()| host.add(spheres(), &[], 1.0).actor);
        // Each push is a column at one distance, so a torn one would show two.
        let push = |index: usize, round: u32| {
            let column: Vec<_> = (0..2000)
                .map(|row| [index as f32 - 1.0, row as f32 / 500.0 - 2.0, -2.0 - round as f32 / 8.0])
                .collect();
            ok(call!(mizzle_actor_push(context, actors[index], &arrays(&column, 0.1))));
        };
        let columns = || {
            let shot = canvas.shoot(|_| ());
            [16, 32, 48].map(|x| {
                assert!((0..48).all(|y| (shot.depth[[x, y]] - shot.depth[[x, 0]]).abs() < 0.01), "a torn push");
                shot.depth[[x, 0]]
            })
        };
        std::thread::scope(|scope| {
            let threads = [0, 1, 2].map(|index| {
                scope.spawn(move || {
                    for round in 0..=200 {
                        push(index, round);
                        ok(mizzle_commit(context));
                        std::thread::sleep(std::time::Duration::from_millis(1));
                    }
                })
            });
            while threads.iter().any(|thread| !thread.is_finished()) {
                columns();
            }
        });
        columns().into_iter().for_each(|distance| assert_near(distance, 27.0, 0.01, "the last push"));
    });
}

#[test]
fn any_thread_may_record() {
    on_both(|host| {
        still_life(host);
        let (canvas, context) = (Canvas::new(host, lens()).scene(mural), host.context);
        let expected = canvas.shoot(|_| ());
        canvas.paint();
        host.next_frame();
        host.gpu.run(|commands| {
            for stages in [OPAQUE, TRANSPARENT] {
                let desc = host.stamp(commands, &RecordDesc { stages, ..canvas.desc() });
                let address = (&raw const desc).expose_provenance();
                let record = move || ok(call!(mizzle_record(context, std::ptr::with_exposed_provenance(address))));
                std::thread::spawn(record).join().unwrap();
            }
        });
        canvas.read().assert_same(&expected, "recorded on two other threads");
    });
}

#[test]
fn memory_is_flat_over_many_frames_and_mizzle_never_submits_or_waits() {
    on_both(|host| {
        let ([fluid, _], points) = (still_life(host), still_water());
        let frames = |count: usize| {
            for frame in 0..count {
                let canvas = Canvas::new(host, lens());
                canvas.paint();
                ok(host.push(fluid, &arrays(&points[..points.len() - frame % 5 * 100], RADIUS)));
                host.commit();
                let view = host.new_view(|_| ());
                host.run(&[canvas.desc(), RecordDesc { view, ..canvas.desc() }]);
                ok(mizzle_view_destroy(host.context, view));
            }
            host.stats(host.view()).memory_bytes
        };
        let (before, mut after) = (frames(10), 0);
        let calls = spy::watch(|| after = frames(40));
        assert!(before > 0 && after <= before, "memory went from {before} to {after}");
        assert!(calls.count("vkCreate") > 0 && calls.count("vkCreate") <= calls.count("vkDestroy"), "{calls:?}");
        assert!(calls.count("vkAllocateMemory") <= calls.count("vkFreeMemory"), "{calls:?}");
        assert_eq!(calls.count("vkQueue") + calls.count("vkDeviceWait") + calls.count("vkWait"), 0, "{calls:?}");
    });
}

#[test]
fn passes_are_labelled_only_where_the_host_has_labels_on() {
    on_both(|host| {
        still_life(host);
        let calls = spy::watch(|| drop(host.shoot(lens())));
        assert_eq!(calls.count("vkCmdBeginDebug"), calls.count("vkCmdEndDebug"));
        match host.gpu.describe().debug_utils {
            0 => assert_eq!(calls.labels, [""; 0]),
            _ => assert!(calls.labels.len() > 4 && calls.labels.iter().all(|label| !label.is_empty())),
        }
    });
}

#[test]
fn a_timed_view_reports_its_passes() {
    on_both(|host| {
        still_life(host);
        let (canvas, view) = (Canvas::new(host, lens()), host.new_view(|desc| desc.timing = true));
        canvas.shoot(|desc| desc.view = view).assert_same(&canvas.shoot(|_| ()), "with timing");
        let (timed, plain) = (host.stats(view), host.stats(host.view()));
        assert_eq!((plain.pass_count, plain.gpu_ms), (0, 0.0));
        let passes = &timed.passes[..timed.pass_count as usize];
        assert!(passes.len() > 2 && timed.gpu_ms > 0.0);
        assert_near(passes.iter().map(|pass| f64::from(pass.gpu_ms)).sum(), timed.gpu_ms.into(), 0.01, "the sum");
        for pass in passes {
            let name = CStr::from_bytes_until_nul(bytemuck::cast_slice(&pass.name)).unwrap().to_str().unwrap();
            assert!(!name.is_empty() && name.chars().all(|c| c == ' ' || c.is_ascii_alphabetic()), "{name}");
        }
    });
}

#[test]
fn two_contexts_share_a_command_buffer() {
    on_both(|first| {
        let second = Host::new(first.gpu);
        let canvases = [(first, 2.0), (&second, 3.0)].map(|(host, distance)| {
            put(host, host.add(ellipsoids(), &[], 1.0), distance);
            host.commit();
            host.next_frame();
            let canvas = Canvas::new(host, lens());
            canvas.paint();
            canvas
        });
        first.gpu.run(|commands| {
            ok(first.record(commands, &canvases[0].desc()));
            ok(second.record(commands, &canvases[1].desc()));
        });
        assert_ball_at(&canvases[0], 2.0);
        assert_ball_at(&canvases[1], 3.0);
        ok(call!(mizzle_context_destroy(second.context)));
        canvases[0].shoot(|_| ());
        assert_ball_at(&canvases[0], 2.0);
    });
}

/// Dropping the device fails the test if validation finds an object alive.
#[test]
fn a_context_leaves_no_vulkan_object_behind() {
    for tier in [Tier::Minimal, Tier::Full] {
        let gpu = Gpu::new(tier);
        drop(Host::new(&gpu));
        let host = Host::new(&gpu);
        still_life(&host);
        let (canvas, view) = (Canvas::new(&host, lens()), host.new_view(|desc| desc.timing = true));
        assert!(!canvas.shoot(|desc| desc.view = view).covered().is_empty());
        // The last frame is dropped unannounced, and the one before it is never reported as finished.
        let commands = gpu.begin();
        ok(host.record(commands, &canvas.desc()));
        gpu.abandon(commands);
    }
}
