//! Draws a ball with Mizzle as a dependency, and fails unless it covers a disc of the right area.

use mizzle::{ActorDesc, Camera, Frame, Images, ImpostorLook, Particles, Renderer, Scene, ViewDesc, wgpu};

const SIZE: u32 = 64;
const RADIUS: f32 = 0.4;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Renderer::device_descriptor(&adapter)))?;
    let color = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE, height: SIZE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (4 * SIZE * SIZE).into(),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });

    let (scene, mut renderer) = (Scene::new(), Renderer::new(&device)?);
    let actor = scene.create_actor(&ActorDesc::new(scene.create_look(ImpostorLook::default())?))?;
    scene.push(actor, &Particles::new(&[[0.0, 0.0, 0.5]], RADIUS))?;
    let view = renderer.create_view(&ViewDesc::default())?;
    // The default camera is orthographic, and sees from -1 to 1.
    let frame = Frame::new(Camera::default(), Images { color_target: Some((&color).into()), ..Images::default() });
    let mut encoder = device.create_command_encoder(&Default::default());
    renderer.record(&mut encoder, view, &scene.commit(), &frame)?;

    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * SIZE), rows_per_image: None };
    let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(color.as_image_copy(), target, color.size());
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely())?;

    let covered = buffer.get_mapped_range(..)?.chunks(4).filter(|pixel| pixel[3] != 0).count();
    println!("Rust drew a ball of {covered} pixels");
    let area = std::f32::consts::PI * (RADIUS * SIZE as f32 / 2.0).powi(2);
    assert!((covered as f32 / area - 1.0).abs() < 0.03, "the ball should cover {area} pixels");
    Ok(())
}
