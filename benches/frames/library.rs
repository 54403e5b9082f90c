//! Mizzle through its safe Rust API.

use glam::camera::rh::{proj, view};
use glam::{Mat4, Vec3};
use mizzle::{Actor, ActorDesc, BufferArray, BufferParticles, Camera, Colors, FluidLook, Frame, Image, Images};
use mizzle::{Lighting, LookDesc, Particles, Renderer, Shading, Stages, View, ViewDesc};
use wgpu::util::DeviceExt;
use wgpu::{TextureFormat, TextureUsages};

use crate::measure::{self, Drawer, Measurement, Passes};
use crate::scene::Scene;
use crate::{Bench, Result, gpu};

const SHADOW_MAP: [u32; 2] = [1024; 2];

/// How a scene's particles are drawn. The default is one actor of water.
pub struct Setup<'a> {
    pub look: LookDesc,
    /// For the second half of the actors.
    pub second_look: Option<FluidLook>,
    pub shading: Option<&'a Shading<'a>>,
    pub actor: ActorDesc,
    /// They share the particles, in slices along X.
    pub actors: usize,
    pub view: ViewDesc,
    pub lighting: Lighting,
    /// Whether the particles have velocities: a swirl, with a random part where X is positive.
    pub moving: bool,
    pub in_buffer: bool,
    /// The stages to draw into the shadow map.
    pub casting: Option<Stages>,
    pub motion: bool,
    pub eyes: usize,
    /// With more than one, the picture goes to targets of its own, and is not saved.
    pub samples: u32,
    pub eye: Option<Vec3>,
}

impl Default for Setup<'_> {
    fn default() -> Self {
        Self {
            look: FluidLook::default().into(),
            second_look: None,
            shading: None,
            actor: ActorDesc::new(bytemuck::Zeroable::zeroed()),
            actors: 1,
            view: ViewDesc::default(),
            lighting: Lighting::default(),
            moving: false,
            in_buffer: false,
            casting: None,
            motion: false,
            eyes: 1,
            samples: 1,
            eye: None,
        }
    }
}

impl Setup<'_> {
    pub fn fluid(&mut self) -> &mut FluidLook {
        let LookDesc::Fluid(look) = &mut self.look else { panic!("the look is no fluid") };
        look
    }
}

/// The light's view and projection.
pub fn sun(lighting: &Lighting) -> [Mat4; 2] {
    let eye = 3.0 * Vec3::from(lighting.light_direction).normalize();
    [view::look_at_mat4(eye, Vec3::ZERO, Vec3::Y), proj::directx::orthographic(-1.3, 1.3, -1.3, 1.3, 0.0, 6.0)]
}

struct Library<'a> {
    scene: mizzle::Scene,
    actors: Vec<Actor>,
    radius: f32,
    colors: Option<Colors<'a>>,
    velocities: Vec<[f32; 3]>,
    /// A buffer for each pose, if the particles are not pushed.
    buffers: &'a [wgpu::Buffer],
    renderer: Renderer,
    pictures: Vec<(View, Frame<Image<'a>>)>,
    frames: usize,
}

pub fn measure(bench: &Bench, scene: &Scene, look: impl Into<LookDesc>, view: ViewDesc) -> Result<Measurement> {
    measure_setup(bench, scene, &Setup { look: look.into(), view, ..Setup::default() })
}

pub fn measure_setup(bench: &Bench, scene: &Scene, setup: &Setup) -> Result<Measurement> {
    let (gpu, own_scene) = (&bench.gpu, mizzle::Scene::new());
    let sorted = (setup.actors > 1).then(|| scene.sorted());
    let scene = sorted.as_ref().unwrap_or(scene);
    let look = own_scene.create_look(setup.look)?;
    own_scene.set_shading(look, setup.shading)?;
    let looks = [look, setup.second_look.map_or(Ok(look), |second| own_scene.create_look(second))?];
    let actor = |n| own_scene.create_actor(&ActorDesc { look: looks[2 * n / setup.actors], ..setup.actor });
    let actors = (0..setup.actors).map(actor).collect::<mizzle::Result<Vec<_>>>()?;
    let buffers = if setup.in_buffer { lend(bench, scene, &own_scene, actors[0])? } else { Vec::new() };

    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    let [shadow_map, motion] =
        [(SHADOW_MAP, TextureFormat::Depth32Float), (bench.options.size, TextureFormat::Rg16Float)]
            .map(|(size, format)| gpu::texture(&gpu.device, size, format, usage));
    gpu.clear_depth(&shadow_map);
    let many = (setup.samples > 1).then(|| gpu.multisampled(setup.samples));
    let [color, depth] = many.as_ref().map_or([&gpu.color, &gpu.depth], |many| many.each_ref());
    let mut images = Images { color_target: Some(color.into()), depth_target: Some(depth.into()), ..Images::default() };
    images.motion_output = setup.motion.then(|| (&motion).into());
    images.shadow_maps[0] = (setup.lighting.shadows.cascade_count > 0).then(|| (&shadow_map).into());

    let camera = |[view, projection]: [Mat4; 2]| Camera::wgpu(view.to_cols_array(), projection.to_cols_array());
    let seen = crate::scene::Camera { eye: setup.eye.unwrap_or(scene.camera.eye), ..scene.camera };
    let mut frames =
        vec![
            Frame { lighting: setup.lighting, ..Frame::new(camera([seen.view(), seen.projection()]), images) };
            setup.eyes
        ];
    if let Some(stages) = setup.casting {
        let images = Images { depth_target: Some((&shadow_map).into()), ..Images::default() };
        frames.insert(0, Frame { stages, ..Frame::new(camera(sun(&setup.lighting)), images) });
    }
    let mut renderer = Renderer::new(&gpu.device)?;
    let desc = ViewDesc { timing: gpu.has_timestamps(), ..setup.view };
    let pictures = frames.into_iter().map(|frame| Ok((renderer.create_view(&desc)?, frame))).collect::<Result<_>>()?;

    let mut library = Library {
        scene: own_scene,
        actors,
        radius: scene.radius,
        colors: (!scene.colors.is_empty()).then(|| Colors::Linear(scene.colors[..].into())),
        velocities: if setup.moving { velocities(scene) } else { Vec::new() },
        buffers: &buffers,
        renderer,
        pictures,
        frames: 0,
    };
    measure::time(bench, scene, &mut library)
}

fn velocities(scene: &Scene) -> Vec<[f32; 3]> {
    let mut random = fastrand::Rng::with_seed(2);
    let velocity = |&[x, y, _]: &[f32; 3]| {
        let churn = Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5;
        (120.0 * scene.radius * (Vec3::new(-y, x, 0.0) + churn * x.max(0.0))).to_array()
    };
    scene.pose(0).iter().map(velocity).collect()
}

fn lend(bench: &Bench, scene: &Scene, own_scene: &mizzle::Scene, actor: Actor) -> Result<Vec<wgpu::Buffer>> {
    let points = || scene.pose(0).iter().map(|&position| Vec3::from(position));
    let particles = BufferParticles {
        count: scene.count() as u32,
        positions: BufferArray { buffer: 1, ..BufferArray::default() },
        radius: scene.radius,
        bounds_min: (points().fold(Vec3::INFINITY, Vec3::min) - scene.radius).into(),
        bounds_max: (points().fold(Vec3::NEG_INFINITY, Vec3::max) + scene.radius).into(),
        ..BufferParticles::default()
    };
    own_scene.push_buffers(actor, &particles)?;
    let buffer = |pose| {
        let (contents, usage) = (bytemuck::cast_slice(scene.pose(pose)), wgpu::BufferUsages::STORAGE);
        bench.gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    };
    Ok((0..scene.poses()).map(buffer).collect())
}

impl Drawer for Library<'_> {
    fn record(&mut self, encoder: &mut wgpu::CommandEncoder, positions: &[[f32; 3]]) -> Result<()> {
        self.frames += 1;
        for (n, &actor) in self.actors.iter().enumerate().filter(|_| self.buffers.is_empty()) {
            let part = n * positions.len() / self.actors.len()..(n + 1) * positions.len() / self.actors.len();
            let velocities = self.velocities.get(part.clone()).filter(|_| !self.velocities.is_empty()).map(Into::into);
            self.scene.push(
                actor,
                &Particles { colors: self.colors, velocities, ..Particles::new(&positions[part], self.radius) },
            )?;
        }
        let snapshot = self.scene.commit();
        for (view, frame) in &mut self.pictures {
            frame.buffers = self.buffers.iter().cycle().skip(self.frames).take(1).map(|buffer| (1, buffer)).collect();
            self.renderer.record(encoder, *view, &snapshot, frame)?;
        }
        Ok(())
    }

    fn statistics(&mut self) -> Result<(Passes, u64)> {
        let stats = self.renderer.stats(self.pictures[self.pictures.len() - 1].0)?;
        Ok((stats.passes.iter().map(|pass| (pass.name.into(), pass.gpu_ms.into())).collect(), stats.drawn.into()))
    }
}
