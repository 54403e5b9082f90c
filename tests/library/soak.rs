//! Ten thousand frames with resizing and churn, after which nothing has grown.

use std::collections::VecDeque;

use mizzle::{LensDesc, SimpleFluidLook, SoftLook};

use crate::host::*;
use crate::shapes::*;

/// The game repeats itself after this many frames, which is long enough for unused memory to be given back.
const LAP: u64 = 500;

/// The library's own count of bytes, Vulkan's objects, Vulkan's allocations, and the bytes of the heap.
type Usage = [i64; 4];

struct Game<'a> {
    host: &'a Host<'a>,
    targets: [Canvas<'a>; 2],
    look: Look,
    actors: VecDeque<Actor>,
    /// What comes and goes in each lap: looks with their actors, a texture, and a lens with its view.
    guests: Option<(mizzle::Texture, mizzle::Lens, View)>,
}

impl Game<'_> {
    fn churn(&mut self, rng: &mut fastrand::Rng, crowded: bool) {
        let context = self.host.context;
        if self.actors.len() > rng.usize(2..6) {
            ok(mizzle_actor_destroy(context, self.actors.pop_front().unwrap()));
        } else {
            let desc = ActorDesc::new(self.look);
            self.actors.push_back(output(|actor| call!(mizzle_actor_create(context, &desc, actor))));
        }
        let count = rng.usize(1..if crowded { 5000 } else { 20 });
        let points: Vec<_> = (0..count).map(|_| point(dvec3(0.0, 0.0, -3.0) + 0.5 * random_vector(rng))).collect();
        ok(call!(mizzle_actor_push(context, *self.actors.back().unwrap(), &arrays(&points, 0.05))));
    }

    fn welcome(&mut self) {
        let (host, pixels) = (self.host, [[200u8; 4]; 16]);
        let image =
            TextureDesc { width: 4, height: 4, pixels: pixels.as_ptr().cast(), ..defaults(mizzle_texture_desc_init) };
        let texture = output(|texture| call!(mizzle_texture_create(host.context, &image, texture)));
        let rain = LensDesc { amount: 1.0, ..LensDesc::default() };
        let lens = output(|lens| call!(mizzle_lens_create(host.context, &rain, lens)));
        ok(mizzle_lens_advance(host.context, lens, 0.2));
        let desc = ViewDesc { lens, timing: true, ..ViewDesc::default() };
        self.guests = Some((texture, lens, output(|view| call!(mizzle_view_create(host.context, &desc, view)))));
        let points = block(dvec3(0.0, 0.0, -2.0), DVec3::splat(0.2), 0.0);
        host.add(water(), &points, RADIUS);
        host.add(SimpleFluidLook::default(), &points, RADIUS);
        host.add(SoftLook { texture, ..SoftLook::default() }, &points, RADIUS);
    }

    fn dismiss(&mut self) {
        let (context, (texture, lens, view)) = (self.host.context, self.guests.take().unwrap());
        self.host.clear();
        ok(mizzle_view_destroy(context, view));
        ok(mizzle_lens_destroy(context, lens));
        ok(mizzle_texture_destroy(context, texture));
    }

    /// Mizzle is told of each frame's end two frames late, as with a real swapchain.
    fn frame(&mut self, step: u64, rng: &mut fastrand::Rng) {
        let host = self.host;
        match step {
            100 => self.welcome(),
            110 => self.dismiss(),
            _ => self.churn(rng, (200..205).contains(&step)),
        }
        host.commit();
        host.next_frame();
        let canvas = &self.targets[usize::from((300..310).contains(&step))];
        let [width, height] = canvas.lens.size.map(|side| rng.u32(side / 2..=side));
        let desc = RecordDesc {
            view: self.guests.map_or(host.view(), |(.., view)| view),
            viewport: Viewport { x: 0, y: 0, width, height },
            camera: canvas.lens.camera(),
            color_target: canvas.color.describe(),
            depth_target: canvas.depth.describe(),
            ..defaults(mizzle_record_desc_init)
        };
        host.gpu.run(|commands| {
            let finished_frame = host.frame.get().saturating_sub(3);
            ok(call!(mizzle_record(host.context, &RecordDesc { finished_frame, ..host.stamp(commands, &desc) })));
        });
    }
}

/// `MIZZLE_FRAMES` makes it longer.
#[test]
fn memory_is_flat_over_ten_thousand_frames() {
    let gpu = &Gpu::unvalidated();
    let host = &Host::new(gpu);
    let targets = [Lens::new(16, 12), Lens::new(200, 120)].map(|lens| Canvas::new(host, lens));
    targets.iter().for_each(Canvas::paint);
    let look = output(|look| ellipsoids().create(host.context, look));
    let mut game = Game { host, targets, look, actors: VecDeque::new(), guests: None };

    let laps = setting("MIZZLE_FRAMES").unwrap_or(10_000) / LAP;
    let (mut usages, mut objects, mut allocations) = (Vec::<Usage>::with_capacity(laps as usize), 0, 0);
    for _ in 0..laps {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut bytes = 0;
        let calls = spy::watch(|| {
            (0..LAP).for_each(|step| game.frame(step, &mut rng));
            let stats = host.stats(host.view());
            assert!(stats.drawn > 0);
            bytes = stats.memory_bytes as i64;
        });
        objects += calls.count("vkCreate") - calls.count("vkDestroy");
        allocations += calls.count("vkAllocateMemory") - calls.count("vkFreeMemory");
        drop(calls);
        usages.push([bytes, objects, allocations, heap::held() as i64]);
    }
    println!("after each lap: {usages:?}");
    let (early, late) = usages.split_at(usages.len() / 2);
    let peak = |usages: &[Usage], kind: usize| usages.iter().map(|usage| usage[kind]).max().unwrap();
    for (kind, (name, slack)) in
        [("bytes", 0), ("objects", 0), ("allocations", 0), ("heap", 1 << 17)].iter().enumerate()
    {
        assert!(peak(late, kind) <= peak(early, kind) + slack, "the count of {name} grows: {usages:?}");
    }
    // A hash table may double now and then, but a leak grows in every lap.
    let growing = usages.windows(2).skip(early.len()).filter(|pair| pair[1][3] > pair[0][3]).count();
    assert!(growing <= late.len() / 2, "the heap grows in {growing} laps: {usages:?}");
}
