//! A small Vulkan host that knows Mizzle only through its C ABI.

pub mod buffer;
pub mod gpu;
pub mod heap;
pub mod image;
pub mod lens;
pub mod picture;
pub mod spy;
pub mod texel;
pub mod wgpu_host;

use std::cell::{Cell, RefCell};
use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::sync::{LazyLock, Mutex, TryLockError};

pub use ash::vk::{self, Format};
pub use glam::{DMat3, DVec2, DVec3, Vec3, Vec4, dvec3, vec3, vec4};
pub use mizzle::capi::*;
pub use mizzle::{
    Actor, ActorDesc, Blend, ColorMixing, FluidLook, ImpostorLook, ImpostorShape, Lighting, Limits, Look, Stages, View,
    ViewDesc, Viewport,
};

pub use self::gpu::{Gpu, Tier};
pub use self::image::{Image, Spec};
pub use self::lens::{Lens, Ray, centre_of, conventions};
pub use self::picture::*;

/// Calls an export that takes pointers.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        // SAFETY: tests pass null or pointers to live values, and Vulkan handles of their own.
        unsafe { $function($($argument),*) }
    };
}
pub(crate) use call;

pub fn last_error() -> String {
    // SAFETY: the message is never null and ends with a zero.
    unsafe { CStr::from_ptr(mizzle_last_error()) }.to_str().expect("messages are UTF-8").into()
}

#[track_caller]
pub fn ok(status: Status) {
    assert_eq!(status, Status::Ok, "{}", last_error());
}

/// The message must name the argument.
#[track_caller]
pub fn refused(status: Status, expected: Status, argument: &str) {
    let message = last_error();
    assert_eq!(status, expected, "for {argument}; the last message is: {message}");
    assert!(message.contains(argument), "the message does not name {argument}: {message}");
}

#[track_caller]
pub fn output<T>(fill: impl FnOnce(*mut T) -> Status) -> T {
    let mut value = MaybeUninit::uninit();
    ok(fill(value.as_mut_ptr()));
    // SAFETY: a call that succeeds fills its output.
    unsafe { value.assume_init() }
}

pub fn defaults<T>(init: unsafe extern "C" fn(*mut T, usize) -> Status) -> T {
    output(|desc| call!(init(desc, size_of::<T>())))
}

pub fn water() -> FluidLook {
    defaults(mizzle_fluid_look_init)
}

pub fn ellipsoids() -> ImpostorLook {
    defaults(mizzle_impostor_look_init)
}

pub fn spheres() -> ImpostorLook {
    ImpostorLook { shape: ImpostorShape::Sphere, ..ellipsoids() }
}

pub fn array<T>(values: &[T]) -> Array {
    Array { data: values.as_ptr().cast(), stride: 0 }
}

/// The arrays point into `positions`, which must outlive the push.
pub fn arrays(positions: &[[f32; 3]], radius: f32) -> ParticleArrays {
    ParticleArrays {
        count: positions.len() as u32,
        positions: array(positions),
        radius,
        ..defaults(mizzle_particles_init)
    }
}

pub trait AnyLook: Copy {
    fn create(&self, context: Context, look: *mut Look) -> Status;
    fn update(&self, context: Context, look: Look) -> Status;
}

impl AnyLook for FluidLook {
    fn create(&self, context: Context, look: *mut Look) -> Status {
        call!(mizzle_look_create_fluid(context, self, look))
    }

    fn update(&self, context: Context, look: Look) -> Status {
        call!(mizzle_look_update_fluid(context, look, self))
    }
}

impl AnyLook for ImpostorLook {
    fn create(&self, context: Context, look: *mut Look) -> Status {
        call!(mizzle_look_create_impostor(context, self, look))
    }

    fn update(&self, context: Context, look: Look) -> Status {
        call!(mizzle_look_update_impostor(context, look, self))
    }
}

impl AnyLook for mizzle::SimpleFluidLook {
    fn create(&self, context: Context, look: *mut Look) -> Status {
        call!(mizzle_look_create_simple_fluid(context, self, look))
    }

    fn update(&self, context: Context, look: Look) -> Status {
        call!(mizzle_look_update_simple_fluid(context, look, self))
    }
}

/// An actor, and its settings.
#[derive(Clone, Copy)]
pub struct Body {
    pub actor: Actor,
    pub desc: ActorDesc,
}

pub struct Host<'a> {
    pub gpu: &'a Gpu,
    pub context: Context,
    /// The newest frame that has begun.
    pub frame: Cell<u64>,
    view: Cell<Option<View>>,
    bodies: RefCell<Vec<Body>>,
    views: RefCell<Vec<View>>,
}

/// Pipelines compile once in each context, so tests take turns on one context for each tier.
static SHARED: [LazyLock<Mutex<Shared>>; 2] =
    [LazyLock::new(|| Shared::new(Tier::Minimal)), LazyLock::new(|| Shared::new(Tier::Full))];

struct Shared(Host<'static>);

// SAFETY: the mutex lends the host, and the device that only it borrows, to one thread at a time.
unsafe impl Send for Shared {}

impl Shared {
    fn new(tier: Tier) -> Mutex<Self> {
        Mutex::new(Self(Host::new(Box::leak(Box::new(Gpu::new(tier))))))
    }

    fn lend(&self, test: &impl Fn(&Host)) {
        let host = &self.0;
        println!("on the {:?} device", host.gpu.tier);
        host.gpu.take_errors();
        host.reset();
        test(host);
        host.gpu.check();
    }
}

/// Runs a test on each tier of device, with an empty scene.
pub fn on_both(test: impl Fn(&Host)) {
    let minimal_is_busy = matches!(SHARED[0].try_lock(), Err(TryLockError::WouldBlock));
    for tier in if minimal_is_busy { [Tier::Full, Tier::Minimal] } else { [Tier::Minimal, Tier::Full] } {
        on(tier, &test);
    }
}

/// Runs a test on one tier of device, with an empty scene.
pub fn on(tier: Tier, test: impl Fn(&Host)) {
    let turn = &SHARED[tier as usize];
    let shared = turn.lock().unwrap_or_else(|poisoned| {
        // The test that failed may have left a command buffer unsubmitted.
        turn.clear_poison();
        ok(mizzle_discard(poisoned.get_ref().0.context));
        poisoned.into_inner()
    });
    shared.lend(&test);
}

/// A number from the environment, for a longer run than the usual one.
pub fn setting(variable: &str) -> Option<u64> {
    std::env::var(variable).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{variable} is not a number")))
}

impl<'a> Host<'a> {
    pub fn new(gpu: &'a Gpu) -> Self {
        Self::with(gpu, &ContextDesc { vulkan: gpu.describe(), ..defaults(mizzle_context_desc_init) })
    }

    pub fn with(gpu: &'a Gpu, desc: &ContextDesc) -> Self {
        Self::of(gpu, output(|context| call!(mizzle_context_create(desc, context))))
    }

    pub fn of(gpu: &'a Gpu, context: Context) -> Self {
        let (frame, view, bodies, views) = Default::default();
        Self { gpu, context, frame, view, bodies, views }
    }

    /// Removes every actor and look that the test has not removed itself.
    pub fn clear(&self) {
        let bodies = self.bodies.take();
        bodies.iter().for_each(|body| _ = mizzle_actor_destroy(self.context, body.actor));
        bodies.iter().for_each(|body| _ = mizzle_look_destroy(self.context, body.desc.look));
    }

    fn reset(&self) {
        self.clear();
        self.commit();
        self.view.take();
        self.views.take().into_iter().for_each(|view| _ = mizzle_view_destroy(self.context, view));
    }

    pub fn new_view(&self, edit: impl FnOnce(&mut ViewDesc)) -> View {
        let mut desc = defaults(mizzle_view_desc_init);
        edit(&mut desc);
        let view = output(|view| call!(mizzle_view_create(self.context, &desc, view)));
        self.views.borrow_mut().push(view);
        view
    }

    /// The view that canvases use unless told otherwise.
    pub fn view(&self) -> View {
        let view = self.view.get().unwrap_or_else(|| self.new_view(|_| ()));
        self.view.set(Some(view));
        view
    }

    pub fn new_actor(&self, look: Look) -> Body {
        let desc = ActorDesc { look, ..defaults(mizzle_actor_desc_init) };
        let body = Body { actor: output(|actor| call!(mizzle_actor_create(self.context, &desc, actor))), desc };
        self.bodies.borrow_mut().push(body);
        body
    }

    #[track_caller]
    pub fn add_arrays(&self, look: impl AnyLook, particles: &ParticleArrays) -> Body {
        let body = self.new_actor(output(|handle| look.create(self.context, handle)));
        ok(self.push(body, particles));
        body
    }

    #[track_caller]
    pub fn add(&self, look: impl AnyLook, positions: &[[f32; 3]], radius: f32) -> Body {
        self.add_arrays(look, &arrays(positions, radius))
    }

    pub fn push(&self, body: Body, particles: &ParticleArrays) -> Status {
        call!(mizzle_actor_push(self.context, body.actor, particles))
    }

    /// Gives an actor its first settings, edited.
    #[track_caller]
    pub fn edit(&self, mut body: Body, edit: impl FnOnce(&mut ActorDesc)) {
        edit(&mut body.desc);
        ok(call!(mizzle_actor_update(self.context, body.actor, &body.desc)));
    }

    #[track_caller]
    pub fn restyle(&self, body: Body, look: impl AnyLook) {
        ok(look.update(self.context, body.desc.look));
    }

    pub fn commit(&self) {
        ok(mizzle_commit(self.context));
    }

    pub fn limits(&self) -> Limits {
        output(|limits| call!(mizzle_context_limits(self.context, limits, size_of::<Limits>())))
    }

    pub fn stats(&self, view: View) -> ViewStats {
        ok(call!(mizzle_frame_finished(self.context, self.frame.get())));
        output(|stats| call!(mizzle_view_stats(self.context, view, stats, size_of::<ViewStats>())))
    }

    pub fn next_frame(&self) {
        self.frame.set(self.frame.get() + 1);
    }

    /// Fills in the command buffer, and the numbers of a frame whose forerunners have all finished.
    pub fn stamp(&self, command_buffer: vk::CommandBuffer, desc: &RecordDesc) -> RecordDesc {
        RecordDesc { command_buffer, frame: self.frame.get(), finished_frame: self.frame.get() - 1, ..*desc }
    }

    pub fn record(&self, commands: vk::CommandBuffer, desc: &RecordDesc) -> Status {
        call!(mizzle_record(self.context, &self.stamp(commands, desc)))
    }

    /// Runs one frame of the last commit.
    #[track_caller]
    pub fn run(&self, descs: &[RecordDesc]) {
        self.next_frame();
        let commands = self.gpu.begin();
        for desc in descs {
            ok(self.record(commands, desc));
        }
        self.gpu.submit(&[commands]);
    }

    #[track_caller]
    pub fn shoot(&self, lens: Lens) -> Shot {
        Canvas::new(self, lens).shoot(|_| ())
    }
}

impl Drop for Host<'_> {
    fn drop(&mut self) {
        _ = call!(mizzle_context_destroy(self.context));
    }
}

/// The host's own scene at a ray: its distance along the view axis, and its colour.
pub type Scenery = Option<(f64, Vec4)>;

/// A camera, and images for it to draw into.
pub struct Canvas<'a> {
    host: &'a Host<'a>,
    pub lens: Lens,
    pub color: Image<'a>,
    pub depth: Image<'a>,
    pub outputs: [Image<'a>; 3],
    scene: Picture<(f32, Vec4)>,
}

impl<'a> Canvas<'a> {
    pub fn new(host: &'a Host<'a>, lens: Lens) -> Self {
        let image = |format| Image::new(host.gpu, Spec::new(format, lens.size));
        Self {
            host,
            lens,
            color: image(Format::R16G16B16A16_SFLOAT),
            depth: image(Format::D32_SFLOAT),
            outputs: [Format::R32_SFLOAT, Format::R32G32B32A32_SFLOAT, Format::R32_SFLOAT].map(image),
            scene: Picture::from_fn(lens.size, |_| (lens.cleared_depth() as f32, Vec4::ZERO)),
        }
    }

    pub fn scene(mut self, scenery: impl Fn(Ray) -> Scenery) -> Self {
        let (rays, empty) = (self.lens.rays(), (self.lens.cleared_depth() as f32, Vec4::ZERO));
        self.scene = Picture::from_fn(self.lens.size, |pixel| {
            scenery(rays.of(pixel)).map_or(empty, |(z, color)| (rays.device_depth(pixel, z) as f32, color))
        });
        self
    }

    /// Puts the host's scene in the images, and zero in the outputs.
    pub fn paint(&self) {
        self.color.write(|pixel| self.scene[pixel].1);
        self.depth.write(|pixel| Vec4::splat(self.scene[pixel].0));
        for output in &self.outputs {
            let length = self.scene.values.len() * texel::size(output.spec.format);
            output.write_bytes(output.aspect(), &vec![0; length]);
        }
    }

    pub fn desc(&self) -> RecordDesc {
        RecordDesc {
            view: self.host.view(),
            camera: self.lens.camera(),
            color_target: self.color.describe(),
            depth_target: self.depth.describe(),
            depth_output: self.outputs[0].describe(),
            normal_output: self.outputs[1].describe(),
            thickness_output: self.outputs[2].describe(),
            ..defaults(mizzle_record_desc_init)
        }
    }

    pub fn read(&self) -> Shot {
        let first = |image: &Image| image.read().map(|value| f64::from(value.x));
        let shot = Shot {
            color: self.color.read(),
            depth_target: first(&self.depth),
            depth: first(&self.outputs[0]),
            normal: self.outputs[1].read().map(|value| value.truncate().as_dvec3()),
            thickness: first(&self.outputs[2]),
        };
        let finite =
            |&p: &Pixel| shot.color[p].is_finite() && (shot.normal[p] + shot.depth[p] + shot.thickness[p]).is_finite();
        assert_eq!(pixels(shot.color.size).find(|pixel| !finite(pixel)), None, "a pixel is not finite");
        shot
    }

    /// The images with nothing but the host's scene.
    pub fn blank(&self) -> Shot {
        self.paint();
        self.read()
    }

    /// Commits, and draws a frame over the host's scene.
    #[track_caller]
    pub fn shoot(&self, edit: impl FnOnce(&mut RecordDesc)) -> Shot {
        let mut desc = self.desc();
        edit(&mut desc);
        self.paint();
        self.host.commit();
        self.host.run(&[desc]);
        self.read()
    }
}
