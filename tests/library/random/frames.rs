//! Random record calls, and the images that they draw into.

use std::cell::{Cell, RefCell};
use std::mem::MaybeUninit;

use ash::vk::ImageUsageFlags as Usage;

use super::caller::{Caller, Fate, Kind};
use super::particles::BUFFER;
use crate::host::buffer::Buffer;
use crate::host::*;

const COLOR: Format = Format::R16G16B16A16_SFLOAT;

/// Colour, depth and motion.
type Targets<'a> = [Image<'a>; 3];

pub struct Rig<'a> {
    pub host: &'a Host<'a>,
    targets: Vec<Targets<'a>>,
    shadow_map: Image<'a>,
    sky: Image<'a>,
    picture: Image<'a>,
    buffer: Buffer<'a>,
    in_flight: RefCell<Vec<vk::CommandBuffer>>,
    finished: Cell<u64>,
    runs_transparent: Cell<bool>,
}

impl<'a> Rig<'a> {
    pub fn new(host: &'a Host<'a>) -> Self {
        let image = |spec| Image::new(host.gpu, spec);
        let targets = |(size, samples)| {
            let spec = |format| Spec::new(format, size);
            [Spec { samples, ..spec(COLOR) }, Spec { samples, ..spec(Format::D32_SFLOAT) }, spec(COLOR)].map(image)
        };
        let mut rng = fastrand::Rng::with_seed(1);
        let word = |index| match index % 11 {
            0 => rng.u32(..300),
            1 if rng.u32(..4) == 0 => rng.u32(..),
            _ => (2.0 * rng.f32() - 0.5).to_bits(),
        };
        Self {
            host,
            targets: [([33, 20], 1), ([33, 20], 1), ([1, 1], 1), ([2, 37], 1), ([17, 17], 4)].map(targets).into(),
            shadow_map: image(Spec::new(Format::D32_SFLOAT, [4, 4])),
            sky: image(Spec { layers: 6, ..Spec::new(COLOR, [2, 2]) }),
            picture: image(Spec::new(Format::R8G8B8A8_UNORM, [3, 5])),
            buffer: Buffer::new(host.gpu, &(0..BUFFER.1).map(word).collect::<Vec<_>>()),
            in_flight: RefCell::default(),
            finished: Cell::default(),
            runs_transparent: Cell::new(true),
        }
    }

    pub fn economise(&self) {
        self.runs_transparent.set(false);
        self.host.commit();
        for targets in [&self.targets[0], &self.targets[4]] {
            let mut desc = self.describe(targets);
            desc.stages.shadow = true;
            ok(call!(mizzle_warm_up(self.host.context, &desc)));
        }
    }

    /// Runs the frames in flight.
    pub fn submit(&self) {
        let buffers = self.in_flight.take();
        if !buffers.is_empty() {
            self.host.gpu.submit(&buffers);
        }
        self.finished.set(self.host.frame.get());
    }

    /// Records a frame, and then keeps it in flight, runs it or drops it. Tells whether it drew.
    pub fn act(&self, caller: &mut Caller) -> bool {
        let (host, targets) = (self.host, &self.targets[caller.rng.usize(..self.targets.len())]);
        if self.in_flight.borrow().is_empty() {
            targets[1].clear(Vec4::ONE);
        }
        if !caller.one_in(5) {
            host.commit();
        }
        host.next_frame();
        let (commands, buffers) = (host.gpu.begin(), [self.buffer.lend(BUFFER.0)]);
        let lend = |id| LentTexture { texture: bytemuck::cast(id), image: self.picture.describe() };
        let textures: Vec<_> = caller.handles.live(Kind::Texture).into_iter().map(lend).collect();
        let mut desc = RecordDesc {
            finished_frame: self.finished.get(),
            buffers: buffers.as_ptr(),
            buffer_count: 1,
            textures: textures.as_ptr(),
            texture_count: textures.len() as u32,
            ..host.stamp(commands, &self.describe(targets))
        };
        if caller.rng.bool() {
            (desc.lighting, desc.environment, desc.motion_output) = Default::default();
        }
        if caller.errs(12, Fate::Fails) {
            // A good warm-up takes seconds.
            let mut desc = desc;
            misdescribe(caller, &mut desc);
            let status = call!(mizzle_warm_up(host.context, spoilt(caller, desc).as_ptr()));
            caller.judge("warm up", status);
        }
        if caller.one_in(3) && !caller.handles.live(Kind::View).is_empty() {
            desc.view = caller.handle(Kind::View);
        }
        // The scene may need what this frame does not lend.
        caller.expect(Fate::Either);
        desc.stages.transparent = !caller.one_in(3);
        mistake(caller, &mut desc);

        let (mut desc, mut status) = (spoilt(caller, desc), Status::Ok);
        // SAFETY: the byte is initialised, though it may be neither true nor false.
        let transparent = unsafe { (&raw const (*desc.as_ptr()).stages.transparent).cast::<u8>().read() } != 0;
        let (context, desc) = (caller.context(), caller.sized(&mut desc));
        let recorded = spy::watch(|| status = call!(mizzle_record(context, desc))).count("vkCmd");
        caller.judge("record", status);
        assert!(status == Status::Ok || recorded == 0, "a refused call recorded commands");
        if caller.one_in(6) || recorded > 0 && transparent && !self.runs_transparent.get() {
            host.gpu.abandon(commands);
            ok(mizzle_discard(host.context));
        } else {
            self.in_flight.borrow_mut().push(commands);
        }
        if caller.rng.bool() {
            self.submit();
            ok(call!(mizzle_frame_finished(host.context, self.finished.get())));
        }
        recorded > 0
    }

    fn describe(&self, [color, depth, motion]: &Targets) -> RecordDesc {
        let mut desc = RecordDesc {
            view: self.host.view(),
            camera: Lens::new(33, 20).camera(),
            color_target: color.describe(),
            depth_target: depth.describe(),
            motion_output: motion.describe(),
            environment: self.sky.describe(),
            ..defaults(mizzle_record_desc_init)
        };
        desc.shadow_maps[0] = self.shadow_map.describe();
        (desc.camera.frame_seconds, desc.lighting.fog.density) = (0.02, 0.1);
        (desc.lighting.lamp_count, desc.lighting.shadows.cascade_count) = (16, 4);
        desc
    }
}

fn misdescribe(caller: &mut Caller, desc: &mut RecordDesc) {
    match caller.rng.u32(..9) {
        0 => desc.color_target.width = caller.pick(&[0, u32::MAX]),
        1 => desc.depth_target.height = 0,
        2 => desc.color_target.format = caller.pick(&[Format::UNDEFINED, Format::from_raw(-1), Format::D16_UNORM]),
        3 => desc.color_target.samples = caller.pick(&[0, 3, 64]),
        4 => desc.depth_target.mip = caller.pick(&[9, u32::MAX]),
        5 => desc.depth_target.layer = u32::MAX,
        6 => desc.color_target.entry_layout = vk::ImageLayout::UNDEFINED,
        7 => desc.color_target.usage = Usage::empty(),
        _ => desc.normal_output = desc.color_target,
    }
}

/// Only such as Mizzle can find out, or as leave the images truly described.
fn mistake(caller: &mut Caller, desc: &mut RecordDesc) {
    if caller.errs(6, Fate::Fails) {
        match caller.rng.u32(..12) {
            0..=8 => misdescribe(caller, desc),
            9 => desc.command_buffer = vk::CommandBuffer::null(),
            10 => desc.finished_frame = desc.frame,
            _ => desc.buffers = std::ptr::null(),
        }
    } else if caller.one_in(4) {
        match caller.rng.u32(..8) {
            0 => desc.camera.view = [caller.pick(&[0.0, 1.0]); 16],
            1 => desc.camera.projection = [caller.pick(&[0.0, 1.0]); 16],
            2 => desc.camera = caller.pick(&conventions(Lens::new(33, 20), 4.0)).1.camera(),
            3 => desc.viewport = Viewport { x: 1, y: 1, width: caller.rng.u32(..3), height: caller.rng.u32(..9) },
            4 => desc.stages = Stages { shadow: true, opaque: caller.rng.bool(), transparent: false, screen: true },
            5 => desc.depth_target.usage &= !Usage::SAMPLED,
            6 => desc.color_target = HostImage::default(),
            _ => (desc.buffer_count, desc.texture_count) = (0, 0),
        }
    }
}

fn spoilt(caller: &mut Caller, desc: RecordDesc) -> MaybeUninit<RecordDesc> {
    let mut spoilt = MaybeUninit::new(desc);
    let desc = spoilt.as_mut_ptr();
    while caller.one_in(3) {
        // SAFETY: these fields hold no pointer, and the descriptor is lent only as bytes.
        unsafe {
            match caller.rng.u32(..8) {
                0 => caller.spoil(&raw mut (*desc).viewport),
                1 => caller.spoil(&raw mut (*desc).stages),
                2..=4 => caller.spoil(&raw mut (*desc).camera),
                _ => caller.spoil(&raw mut (*desc).lighting),
            }
        }
    }
    spoilt
}
