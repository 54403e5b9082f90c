//! Vulkan allocations that fail, and a device that is lost. Dropping the device fails a test if an object outlives it.

mod driver;

use std::ops::Range;

use crate::host::*;

const NO_MEMORY: vk::Result = vk::Result::ERROR_OUT_OF_DEVICE_MEMORY;
const ALWAYS: Range<usize> = 0..usize::MAX;

fn describe(gpu: &Gpu) -> ContextDesc {
    let vulkan = HostDevice { get_instance_proc_addr: Some(driver::get_instance_proc_addr), ..gpu.describe() };
    ContextDesc { vulkan, ..defaults(mizzle_context_desc_init) }
}

fn lens() -> Lens {
    Lens::new(24, 16)
}

fn ball(host: &Host) {
    host.add(ellipsoids(), &[[0.0, 0.0, -3.0]], 1.0);
}

/// A game that tries each call again once memory is back.
struct Game<'a> {
    gpu: &'a Gpu,
    errors: usize,
}

impl Game<'_> {
    /// Whether the call worked. If not, it must have told why.
    fn worked(&mut self, status: Status) -> bool {
        if status != Status::Ok {
            refused(status, Status::OutOfMemory, "memory");
            self.errors += 1;
            driver::mend();
        }
        status == Status::Ok
    }

    /// Starts, and draws two frames. The first is in flight while the second is recorded.
    fn play(&mut self) -> [Shot; 2] {
        let (desc, mut context) = (describe(self.gpu), Context::default());
        if !self.worked(call!(mizzle_context_create(&desc, &mut context))) {
            assert_eq!(context, Context::default());
            ok(call!(mizzle_context_create(&desc, &mut context)));
        }
        let host = &Host::of(self.gpu, context);
        ball(host);
        host.commit();
        let (view, canvases) = (host.new_view(|desc| desc.timing = true), [lens(); 2].map(|l| Canvas::new(host, l)));
        let buffers = canvases.each_ref().map(|canvas| {
            canvas.paint();
            host.next_frame();
            let (commands, none) = (self.gpu.begin(), HostImage::default());
            let desc = RecordDesc { view, normal_output: none, thickness_output: none, ..canvas.desc() };
            let desc = RecordDesc { finished_frame: 0, ..host.stamp(commands, &desc) };
            let mut status = Status::Ok;
            let calls = spy::watch(|| status = call!(mizzle_record(context, &desc)));
            if !self.worked(status) {
                assert_eq!(calls.count("vkCmd"), 0, "a failed call recorded commands");
                ok(call!(mizzle_record(context, &desc)));
            }
            commands
        });
        self.gpu.submit(&buffers);
        assert!(host.stats(view).drawn > 0);
        canvases.each_ref().map(Canvas::read)
    }
}

/// Each game compiles its pipelines anew, so the usual run fails only the first and last call of each function.
/// `MIZZLE_THOROUGH=1` fails every one, both alone and with all that follow it.
#[test]
fn a_failed_allocation_is_an_error_and_the_next_try_draws() {
    let (gpu, thorough) = (&Gpu::new(Tier::Minimal), setting("MIZZLE_THOROUGH").is_some());
    let mut expected = None;
    let names = driver::failing(0..0, NO_MEMORY, || expected = Some(Game { gpu, errors: 0 }.play()));
    let ([expected, _], mut failures) = (expected.unwrap(), 0);
    for (number, name) in names.iter().enumerate() {
        let is_outer = !names[..number].contains(name) || !names[number + 1..].contains(name);
        for (lasting, end) in [(false, number + 1), (true, usize::MAX)] {
            if thorough || is_outer && lasting == (number % 2 == 1) {
                println!("failing {name}, allocation {number} of {}; lasting: {lasting}", names.len());
                let (mut game, before) = (Game { gpu, errors: 0 }, heap::held());
                driver::failing(number..end, NO_MEMORY, || {
                    game.play().iter().for_each(|shot| shot.assert_same(&expected, name));
                });
                // One heap's refusal may be made good by another.
                assert!(game.errors == 1 || !lasting && name.ends_with("Memory"), "{} errors", game.errors);
                spy::watch(|| ());
                assert!(heap::held() <= before, "{} bytes of the heap leaked", heap::held() - before);
                failures += game.errors;
            }
        }
    }
    assert!(failures >= 15, "only {failures} allocations failed");
}

#[test]
fn memory_that_stays_short_for_many_frames_costs_nothing_but_those_frames() {
    let gpu = &Gpu::new(Tier::Minimal);
    let host = &Host::with(gpu, &describe(gpu));
    ball(host);
    let canvas = Canvas::new(host, lens());
    let (expected, desc) = (canvas.shoot(|_| ()), canvas.desc());
    let starve = || {
        let asked = driver::failing(ALWAYS, NO_MEMORY, || {
            for _ in 0..10 {
                host.next_frame();
                gpu.run(|commands| refused(host.record(commands, &desc), Status::OutOfMemory, "memory"));
            }
        });
        assert!(asked.len() >= 10);
        drop(asked);
        spy::watch(|| ());
        heap::held()
    };
    assert!(starve() >= starve(), "the heap grows");
    canvas.shoot(|_| ()).assert_same(&expected, "once memory is back");
}

#[test]
fn a_lost_device_stays_lost_and_a_new_context_starts_again() {
    let (gpu, lost) = (&Gpu::new(Tier::Minimal), vk::Result::ERROR_DEVICE_LOST);
    let expected = {
        let host = &Host::with(gpu, &describe(gpu));
        ball(host);
        let canvas = Canvas::new(host, lens());
        let (expected, commands) = (canvas.shoot(|_| ()), gpu.begin());
        // This frame never finishes.
        host.next_frame();
        ok(host.record(commands, &canvas.desc()));
        driver::failing(ALWAYS, lost, || {
            refused(host.record(commands, &canvas.desc()), Status::DeviceLost, "destroy the context");
            let status = call!(mizzle_context_create(&describe(gpu), &mut Context::default()));
            refused(status, Status::DeviceLost, "lost");
        });
        refused(host.record(commands, &canvas.desc()), Status::DeviceLost, "destroy the context");
        refused(call!(mizzle_frame_finished(host.context, 1)), Status::DeviceLost, "destroy the context");
        ball(host);
        host.commit();
        gpu.abandon(commands);
        ok(call!(mizzle_context_destroy(host.context)));
        expected
    };
    let gpu = &Gpu::new(Tier::Minimal);
    let host = &Host::new(gpu);
    ball(host);
    host.shoot(lens()).assert_same(&expected, "on a new device");
}
