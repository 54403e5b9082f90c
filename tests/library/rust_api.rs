//! The safe Rust API on an ordinary wgpu device.

use mizzle::{Error, Frame, Images, Particles, Renderer, Scene, wgpu};

use crate::host::*;
use crate::shapes::*;

const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 96, height: 72, depth_or_array_layers: 1 };
const LAYOUT: wgpu::TexelCopyBufferLayout =
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(8 * SIZE.width), rows_per_image: None };
const COLOR: Format = Format::R16G16B16A16_SFLOAT;
const BALLS: &[[f32; 3]] = &[[-0.5, 0.4, -2.0], [0.5, -0.3, -3.1], [0.9, 0.7, -4.0]];

fn texture(device: &wgpu::Device, format: wgpu::TextureFormat, copies: wgpu::TextureUsages) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING | copies,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

/// Draws over a background, after a refused call and a dropped encoder.
fn draw(lens: Lens, background: &Picture<Vec4>) -> Picture<Vec4> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).expect("no wgpu adapter");
    let (device, queue) = pollster::block_on(adapter.request_device(&Renderer::device_descriptor(&adapter))).unwrap();
    let copies = wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::COPY_DST;
    let color = texture(&device, wgpu::TextureFormat::Rgba16Float, copies);
    // A new texture holds zeros, which is the far plane of a reversed depth.
    let depth = texture(&device, wgpu::TextureFormat::Depth32Float, wgpu::TextureUsages::empty());
    let mut bytes = Vec::new();
    background.values.iter().for_each(|&value| texel::encode(COLOR, value, &mut bytes));
    queue.write_texture(color.as_image_copy(), &bytes, LAYOUT, SIZE);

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

    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: bytes.len() as u64,
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    encoder.copy_texture_to_buffer(
        color.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: LAYOUT },
        SIZE,
    );
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    let stats = renderer.stats(view).unwrap();
    assert!(stats.particles as usize == still_water().len() + BALLS.len() && stats.drawn > 0, "{stats:?}");
    let values = buffer.get_mapped_range(..).unwrap().chunks(8).map(|bytes| texel::decode(COLOR, bytes)).collect();
    Picture { size: lens.size, values }
}

#[test]
fn a_wgpu_host_gets_the_same_picture_as_a_c_host() {
    let lens = Lens { y_up: true, reversed: true, far: f64::INFINITY, ..Lens::new(SIZE.width, SIZE.height) };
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
