//! The safe Rust API on an ordinary wgpu device.

use mizzle::{Error, Frame, Images, Particles, Renderer, Scene, wgpu::TextureFormat};

use crate::host::wgpu_host::WgpuHost;
use crate::host::*;
use crate::shapes::*;

const SIZE: [u32; 2] = [96, 72];
const BALLS: &[[f32; 3]] = &[[-0.5, 0.4, -2.0], [0.5, -0.3, -3.1], [0.9, 0.7, -4.0]];

/// Draws over a background, after a refused call and a dropped encoder.
fn draw(lens: Lens, background: &Picture<Vec4>) -> Picture<Vec4> {
    let host = WgpuHost::new(SIZE);
    let (device, color) = (host.device.clone(), host.texture(TextureFormat::Rgba16Float, 1));
    // A new texture holds zeros, which is the far plane of a reversed depth.
    let depth = host.texture(TextureFormat::Depth32Float, 1);
    host.write(&color, background);

    let (scene, mut renderer) = (Scene::new(), Renderer::new(&device).unwrap());
    let looks = [scene.create_look(FluidLook::default()), scene.create_look(ImpostorLook::default())];
    let [fluid, solid] = looks.map(|look| scene.create_actor(&ActorDesc::new(look.unwrap())).unwrap());
    scene.push(fluid, &Particles::new(&still_water(), RADIUS)).unwrap();
    scene.push(solid, &Particles::new(BALLS, 0.3)).unwrap();
    let short = Particles { count: 4, ..Particles::new(BALLS, 0.3) };
    assert!(matches!(scene.push(solid, &short), Err(Error::InvalidArgument(message)) if message.contains("positions")));

    let (view, snapshot) = (renderer.create_view(&ViewDesc::default()).unwrap(), scene.commit());
    let images =
        Images { color_target: Some((&color).into()), depth_target: Some((&depth).into()), ..Images::default() };
    let frame = Frame::new(lens.camera(), images.clone());
    renderer.record(&mut device.create_command_encoder(&Default::default()), view, &snapshot, &frame).unwrap();
    renderer.discard();
    let mut encoder = device.create_command_encoder(&Default::default());
    let swapped = Frame::new(lens.camera(), Images { color_target: images.depth_target, ..Images::default() });
    assert!(matches!(renderer.record(&mut encoder, view, &snapshot, &swapped), Err(Error::Unsupported(_))));
    renderer.record(&mut encoder, view, &snapshot, &frame).unwrap();
    let picture = host.finish(encoder, &color);
    let stats = renderer.stats(view).unwrap();
    assert!(stats.particles as usize == still_water().len() + BALLS.len() && stats.drawn > 0, "{stats:?}");
    picture
}

#[test]
fn a_wgpu_host_gets_the_same_picture_as_a_c_host() {
    let lens = Lens { y_up: true, reversed: true, far: f64::INFINITY, ..Lens::new(SIZE[0], SIZE[1]) };
    let rays = lens.rays();
    let color = draw(lens, &Picture::from_fn(lens.size, |pixel| mural(rays.of(pixel)).unwrap().1));
    on_both(|host| {
        host.add(water(), &still_water(), RADIUS);
        host.add(ellipsoids(), BALLS, 0.3);
        let canvas = Canvas::new(host, lens).scene(mural);
        canvas.paint();
        canvas.depth.write(|_| Vec4::ZERO);
        host.commit();
        host.run(&[canvas.desc()]);
        let expected = canvas.read();
        Shot { color: color.clone(), ..expected.clone() }.assert_alike(&expected, "through wgpu");
    });
}
