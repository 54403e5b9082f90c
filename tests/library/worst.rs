//! The worst inputs, in every kind of look: each frame ends, with finite pixels and with counts that add up.
//!
//! `MIZZLE_THOROUGH=1` draws a million particles at 640x360. With `--nocapture`, each frame's time is printed.

use std::ffi::CStr;

use mizzle::{Container, ContainerShape, SimpleFluidLook, SoftBlend, SoftLook};

use crate::host::*;
use crate::shapes::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Input {
    /// All at one point, each this many pixels in radius at a height of 360.
    Heap(f64),
    /// All around one point, each as near to its neighbours as a search still looks at.
    Crowd,
    /// Each larger than the picture.
    Giants,
    /// Each around the eye.
    Engulfing,
    /// At coordinates of 1e30, which are bad, and of 1e17, which are not.
    Far,
}

const INPUTS: [Input; 7] = {
    use Input::*;
    [Heap(4.0), Heap(7.0), Heap(40.0), Crowd, Giants, Engulfing, Far]
};

impl Input {
    /// The positions, the radius, and how many are bad.
    fn particles(self, count: usize, rng: &mut fastrand::Rng) -> (Vec<[f32; 3]>, f32, usize) {
        let ahead = dvec3(0.0, 0.0, -3.0);
        let mut around =
            |centre, spread: f64| (0..count).map(|_| point(centre + spread * random_vector(rng))).collect();
        match self {
            Self::Heap(pixels) => (around(ahead, 0.0), (pixels / 104.0) as f32, 0),
            Self::Crowd => (around(ahead, 0.012 * (count as f64).cbrt()), 0.025, 0),
            Self::Giants => (around(4.0 * ahead, 1.0), 6.5, 0),
            Self::Engulfing => (around(DVec3::ZERO, 1.0), 5.0, 0),
            Self::Far => {
                let place = |index: usize| [1e30, 1e17, -1e30, 1e17][index % 4];
                let positions = (0..count).map(|index| point(ahead + place(index) * random_vector(rng)));
                (positions.collect(), 1e15, count / 2)
            }
        }
    }
}

/// `add` makes an actor for the particles, and `edit` changes the frame.
fn endure(name: &str, add: impl Fn(&Host, &ParticleArrays), edit: impl Fn(&mut RecordDesc)) {
    let thorough = setting("MIZZLE_THOROUGH").is_some();
    let (count, lens) = if thorough { (1_000_000, Lens::new(640, 360)) } else { (600, Lens::new(32, 18)) };
    on(Tier::Minimal, |host| {
        let (canvas, view) = (Canvas::new(host, lens).scene(wall(50.0, WHITE)), host.new_view(|v| v.timing = true));
        let mut rng = fastrand::Rng::with_seed(1);
        for input in INPUTS {
            let (positions, radius, bad) = input.particles(count, &mut rng);
            let speed = 300.0 * f64::from(radius);
            let velocities: Vec<_> = (0..count).map(|_| point(speed * random_vector(&mut rng))).collect();
            host.clear();
            add(host, &ParticleArrays { velocities: array(&velocities), ..arrays(&positions, radius) });
            canvas.shoot(|desc| {
                desc.view = view;
                edit(desc);
            });
            let ViewStats { particles, skipped, drawn, thinned, gpu_ms, passes, .. } = host.stats(view);
            let name_of =
                |pass: &PassStats| CStr::from_bytes_until_nul(bytemuck::cast_slice(&pass.name)).unwrap().to_owned();
            let long = passes
                .iter()
                .filter(|pass| pass.gpu_ms > 0.15 * gpu_ms)
                .map(|pass| (name_of(pass), pass.gpu_ms as u32));
            println!(
                "{name}, {input:?}: {drawn} drawn, {thinned} thinned, {gpu_ms:.0} ms, {:?}",
                long.collect::<Vec<_>>()
            );
            assert_eq!((particles as usize, skipped as usize), (count, bad), "{name}, {input:?}");
            assert!(thorough || thinned == 0, "{name}, {input:?}: {thinned} are thinned within the budget");
        }
    });
}

fn plain(name: &str, look: impl AnyLook) {
    endure(name, |host, particles| _ = host.add_arrays(look, particles), |_| ());
}

/// So faint that no sprite hides another.
fn add_haze(host: &Host, particles: &ParticleArrays) {
    let look = SoftLook { blend: SoftBlend::Additive, near_fade: 0.0, lit: true, ..SoftLook::default() };
    host.edit(host.add_arrays(look, particles), |desc| desc.color[3] = 1e-4);
}

#[test]
fn impostors_and_their_shadows() {
    plain("ellipsoids", ellipsoids());
    plain("spheres", spheres());
    endure(
        "shadows",
        |host, particles| _ = host.add_arrays(water(), particles),
        |desc| {
            desc.stages = Stages { shadow: true, opaque: false, transparent: false, screen: false };
        },
    );
}

#[test]
fn fluids() {
    plain("water", water());
    plain("simple fluid", SimpleFluidLook::default());
}

#[test]
fn fluid_with_every_feature() {
    let look = FluidLook { foam: 4.0, depth_layers: 2, auto_anisotropy: true, surface_downsample: 1, ..water() };
    let container = Container { shape: ContainerShape::Sphere, spills: true, ..Container::default() };
    let container = Container { centre: [0.0, 0.0, -3.0], axes: container.axes.map(|axis| 12.0 * axis), ..container };
    endure(
        "every feature",
        |host, particles| host.edit(host.add_arrays(look, particles), |desc| desc.container = container),
        |_| (),
    );
}

#[test]
fn diffuse_particles() {
    endure("diffuse", |host, all| host.edit(host.add_arrays(water(), all), |desc| desc.diffuse = true), |_| ());
}

#[test]
fn soft_particles() {
    plain("smoke", SoftLook::default());
    endure("haze", add_haze, |_| ());
    endure("haze, depth not sampled", add_haze, |desc| desc.depth_target.usage &= !vk::ImageUsageFlags::SAMPLED);
}

#[test]
fn foam_past_the_budget_of_overlap_is_thinned_and_counted() {
    on(Tier::Minimal, |host| {
        // Each covers the whole picture, but behind the wall it is cheap.
        let (count, canvas) = (100_000, Canvas::new(host, Lens::new(4, 4)).scene(wall(2.0, BLACK)));
        host.edit(host.add(water(), &vec![[0.0, 0.0, -3.0]; count], 20.0), |desc| desc.diffuse = true);
        canvas.shoot(|_| ());
        let thinned = host.stats(host.view()).thinned as usize;
        assert!((1..count - 50_000).contains(&thinned), "{thinned} are thinned");
    });
}
