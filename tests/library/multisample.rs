//! Multisampled targets: each sample of an edge keeps its own surface.

use mizzle::wgpu::{self, TextureFormat};
use mizzle::{Frame, Images, LookDesc, Particles, Renderer, Scene, SimpleFluidLook, SoftLook};

use crate::host::wgpu_host::WgpuHost;
use crate::host::*;
use crate::shapes::*;

/// A green wall at a distance of 5, and with instance 1 a red post at 1. The post has columns 44 to 51, and half the
/// samples of the two beside them.
const SCENE: &str = "
struct Corner { @builtin(position) at: vec4f, @location(0) @interpolate(flat) post: u32 }
struct Sample { @location(0) color: vec4f, @builtin(sample_mask) mask: u32 }
@vertex fn vertex(@builtin(vertex_index) n: u32, @builtin(instance_index) post: u32) -> Corner {
    return Corner(vec4f(vec2f(vec2u(n & 1u, n >> 1u)) * 4.0 - 1.0, select(0.02, 0.1, post == 1u), 1.0), post);
}
@fragment fn fragment(corner: Corner) -> Sample {
    let away = abs(corner.at.x - 48.0);
    let mask = select(select(0u, 5u, away < 5.0), 15u, away < 4.0 || corner.post == 0u);
    return Sample(vec4f(f32(corner.post), f32(1u - corner.post), 0.0, 1.0), mask);
}";

fn draw(host: &WgpuHost, renderer: &mut Renderer, scene: &Scene, post: bool) -> Picture<Vec4> {
    let (device, formats) = (&host.device, [TextureFormat::Rgba16Float, TextureFormat::Depth32Float]);
    let ([color, depth], resolved) = (formats.map(|format| host.texture(format, 4)), host.texture(formats[0], 1));
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(SCENE.into()),
    });
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(formats[0].into())],
        }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: formats[1],
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: wgpu::MultisampleState { count: 4, ..Default::default() },
        multiview_mask: None,
        cache: None,
    });
    let views = [&color, &depth, &resolved].map(|texture| texture.create_view(&Default::default()));
    let attached = |resolve_target| {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        [Some(wgpu::RenderPassColorAttachment { view: &views[0], depth_slice: None, resolve_target, ops })]
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &attached(None),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &views[1],
            depth_ops: Some(Default::default()),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.draw(0..3, 0..1 + u32::from(post));
    drop(pass);

    let lens = Lens { y_up: true, reversed: true, far: f64::INFINITY, ..Lens::new(96, 72) };
    let images =
        Images { color_target: Some((&color).into()), depth_target: Some((&depth).into()), ..Images::default() };
    let view = renderer.create_view(&ViewDesc::default()).unwrap();
    renderer.record(&mut encoder, view, &scene.commit(), &Frame::new(lens.camera(), images)).unwrap();
    let resolve = attached(Some(&views[2]));
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &resolve, ..Default::default() });
    host.finish(encoder, &resolved)
}

#[test]
fn the_edge_of_a_post_keeps_its_samples_before_every_effect() {
    let host = WgpuHost::new([96, 72]);
    let mut renderer = Renderer::new(&host.device).unwrap();
    let (slab, ball) = (slab(25.0), vec![[0.0, 0.0, -3.0]]);
    let effects: [(LookDesc, _, _); 4] = [
        (FluidLook::default().into(), &slab, RADIUS),
        (SimpleFluidLook::default().into(), &slab, RADIUS),
        (ImpostorLook::default().into(), &ball, 1.0),
        (SoftLook::default().into(), &ball, 1.0),
    ];
    for (look, positions, radius) in effects {
        let scene = Scene::new();
        let desc = ActorDesc { color: [0.1, 0.6, 1.0, 1.0], ..ActorDesc::new(scene.create_look(look).unwrap()) };
        scene.push(scene.create_actor(&desc).unwrap(), &Particles::new(positions, radius)).unwrap();
        let [open, hidden] = [false, true].map(|post| draw(&host, &mut renderer, &scene, post));
        assert!(open.centre().distance(GREEN) > 0.1, "{look:?} drew nothing");
        // A post changes how a fluid's own outline is smoothed beside it, so the rows are those well inside.
        for pixel @ [x, _] in pixels(open.size).filter(|[_, y]| (22..50).contains(y)) {
            let share = (5.0 - (x as f32 + 0.5 - 48.0).abs()).clamp(0.0, 1.0);
            assert_color(hidden[pixel], open[pixel].lerp(RED, share), 0.03, &format!("{pixel:?} of {look:?}"));
        }
    }
}

#[test]
fn a_c_host_gets_the_same_picture_with_four_samples_as_with_one() {
    on_both(|host| {
        still_life(host);
        host.add(SoftLook::default(), &[[-0.6, -0.3, -2.0], [0.3, 0.4, -4.0]], 0.5);
        let mut desc = defaults(mizzle_lens_desc_init);
        desc.amount = 1.0;
        let rain = output(|lens| call!(mizzle_lens_create(host.context, &desc, lens)));
        ok(mizzle_lens_advance(host.context, rain, 1.0));
        let (lens, view) = (Lens::new(96, 72), host.new_view(|view| view.lens = rain));
        let canvas = Canvas::new(host, lens).scene(|_| Some((lens.far, GREEN)));
        let expected = canvas.shoot(|desc| desc.view = view);

        for sampled in [true, false] {
            let many = |image: &Image, sampled| Image::new(host.gpu, Spec { samples: 4, sampled, ..image.spec });
            let (color, depth) = (many(&canvas.color, true), many(&canvas.depth, sampled));
            color.clear(GREEN);
            depth.clear(Vec4::ONE);
            let desc =
                RecordDesc { view, color_target: color.describe(), depth_target: depth.describe(), ..canvas.desc() };
            canvas.paint();
            if sampled {
                host.run(&[desc]);
                color.resolve(&canvas.color);
                canvas.read().assert_alike(&expected, "four samples");
            } else {
                let none = HostImage::default();
                let blind = RecordDesc { depth_output: none, normal_output: none, thickness_output: none, ..desc };
                host.next_frame();
                host.gpu.run(|commands| refused(host.record(commands, &blind), Status::Unsupported, "SAMPLED_BIT"));
                host.run(&[RecordDesc { depth_source: canvas.depth.describe(), ..desc }]);
                color.resolve(&canvas.color);
                let (actual, ball) = (canvas.color.read(), [32, 23]);
                assert_color(actual[ball], expected.color[ball], 0.02, "the ball before the fluid");
            }
        }
        ok(mizzle_lens_destroy(host.context, rain));
    });
}
