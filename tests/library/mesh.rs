//! The quad mesh, and the WGSL functions that draw it.

use std::ptr::null_mut;

use bytemuck::cast_slice;
use mizzle::wgpu::util::{BufferInitDescriptor, DeviceExt};
use mizzle::{Error, MeshCounts, MeshVertex, Particles, Scene, wgpu};

use crate::host::*;
use crate::shapes::*;

fn mesh_of(host: &Host, actor: Actor, origin: [f64; 3]) -> (Vec<MeshVertex>, Vec<u32>) {
    let counts = output(|counts| call!(mizzle_mesh_count(host.context, actor, counts)));
    let (mut vertices, mut indices) =
        (vec![MeshVertex::default(); counts.vertices as usize], vec![0; counts.indices as usize]);
    let desc = MeshDesc { actor, origin, ..room(&mut vertices, &mut indices) };
    assert_eq!(output(|counts| call!(mizzle_mesh_write(host.context, &desc, counts))), counts);
    (vertices, indices)
}

fn room(vertices: &mut [MeshVertex], indices: &mut [u32]) -> MeshDesc {
    MeshDesc {
        vertices: vertices.as_mut_ptr(),
        vertex_capacity: vertices.len() as u32,
        indices: indices.as_mut_ptr(),
        index_capacity: indices.len() as u32,
        ..defaults(mizzle_mesh_desc_init)
    }
}

#[test]
fn each_good_particle_of_the_last_commit_is_a_collapsed_quad() {
    on_both(|host| {
        let positions = [[1.0, 2.0, 3.0], [f32::NAN, 0.0, 0.0], [4.0, 5.0, 6.0]];
        let colors = [[1.0_f32, 0.5, 0.25, 1.0]; 3];
        let particles = ParticleArrays { colors: array(&colors), ..arrays(&positions, 0.5) };
        let body = host.add_arrays(ImpostorLook { radius_scale: 3.0, ..ellipsoids() }, &particles);
        host.edit(body, |desc| (desc.layers, desc.translation[0], desc.color[3]) = (0, 1e9 + 0.5, 0.5));
        host.commit();
        ok(host.push(body, &arrays(&[], 1.0)));

        let (vertices, indices) = mesh_of(host, body.actor, [1e9, 0.0, 0.0]);
        let quad = |position| {
            [[1.0, 1.0, 0.0], [-1.0, 1.0, 0.0], [-1.0, -1.0, 0.0], [1.0, -1.0, 0.0]].map(|corner| MeshVertex {
                position,
                radius: 1.5,
                corner,
                color: [1.0, 0.5, 0.25, 0.5],
                t0: [1.0, 0.0, 0.0, 1.5],
                t1: [0.0, 1.0, 0.0, 1.5],
                t2: [0.0, 0.0, 1.0, 1.5],
            })
        };
        assert_eq!(vertices, [quad([1.5, 2.0, 3.0]), quad([4.5, 5.0, 6.0])].concat());
        assert_eq!(indices, [0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7]);
        host.commit();
        assert_eq!(mesh_of(host, body.actor, [0.0; 3]), (vec![], vec![]));
    });
}

#[test]
fn axes_stay_perpendicular_under_any_transform() {
    let shapes = cloud(1, 50, DVec3::ZERO, DVec3::ONE, 0.2);
    let sheared = DMat3::from_cols(dvec3(-2.0, 0.5, 0.0), dvec3(1.0, 1.0, 0.25), dvec3(0.0, 3.0, 0.5));
    on_both(|host| {
        let body = add_shapes(host, ellipsoids(), &shapes);
        for basis in [DMat3::IDENTITY, sheared] {
            host.edit(body, |desc| desc.basis = basis.as_mat3().to_cols_array());
            host.commit();
            for (quad, shape) in mesh_of(host, body.actor, [0.0; 3]).0.chunks(4).zip(&shapes) {
                let [a, b, c] = [quad[0].t0, quad[0].t1, quad[0].t2].map(|axis| Vec4::from(axis).as_dvec4());
                let frame = DMat3::from_cols(a.truncate(), b.truncate(), c.truncate());
                assert!((frame.transpose() * frame).abs_diff_eq(DMat3::IDENTITY, 1e-5), "{frame}");
                // Two matrices make the same ellipsoid if one undoes the other but for a rotation.
                let rest = (basis * shape.axes).inverse() * frame * DMat3::from_diagonal(dvec3(a.w, b.w, c.w));
                assert!((rest.transpose() * rest).abs_diff_eq(DMat3::IDENTITY, 2e-3), "{rest}");
                assert!(Vec3::from(quad[0].position).as_dvec3().abs_diff_eq(basis * shape.centre, 1e-5));
            }
        }
    });
}

#[test]
fn a_refused_mesh_writes_nothing() {
    on_both(|host| {
        let actor = host.add(water(), &[[0.0; 3]; 2], 1.0).actor;
        let (mut vertices, mut indices) = ([MeshVertex::default(); 8], [9; 12]);
        let good = MeshDesc { actor, ..room(&mut vertices, &mut indices) };
        let write = |desc: MeshDesc| call!(mizzle_mesh_write(host.context, &desc, &mut MeshCounts::default()));
        refused(write(good), Status::InvalidHandle, "commit");
        host.commit();
        for (desc, cause) in [
            (MeshDesc { vertex_capacity: 7, ..good }, "mesh.vertices has room for 7, but the mesh has 8"),
            (MeshDesc { index_capacity: 11, ..good }, "mesh.indices has room for 11, but the mesh has 12"),
            (MeshDesc { origin: [f64::NAN; 3], ..good }, "mesh.origin"),
            (MeshDesc { size: 4, ..good }, "mesh.size"),
        ] {
            refused(write(desc), Status::InvalidArgument, cause);
        }
        refused(call!(mizzle_mesh_write(host.context, &good, null_mut())), Status::InvalidArgument, "counts");
        assert_eq!((vertices, indices), ([MeshVertex::default(); 8], [9; 12]));

        ok(write(MeshDesc { indices: null_mut(), index_capacity: 0, ..good }));
        assert_eq!((vertices[7].radius, indices), (1.7, [9; 12]));
    });
}

#[test]
fn rust_hosts_write_into_slices() {
    let scene = Scene::new();
    let actor = scene.create_actor(&ActorDesc::new(scene.create_look(ellipsoids()).unwrap())).unwrap();
    scene.push(actor, &Particles::new(&[[1.0, 2.0, 3.0]], 0.5)).unwrap();
    let snapshot = scene.commit();
    let mesh = snapshot.mesh(actor, [1.0; 3]).unwrap();
    let (mut vertices, mut indices) = ([MeshVertex::default(); 5], [9; 7]);
    assert!(matches!(mesh.write(Some(&mut vertices), Some(&mut indices[..5])), Err(Error::InvalidArgument(_))));
    assert_eq!(vertices[0], MeshVertex::default());
    assert_eq!(mesh.write(Some(&mut vertices), Some(&mut indices)), Ok(MeshCounts { vertices: 4, indices: 6 }));
    assert_eq!((vertices[3].position, vertices[4].radius, indices), ([0.0, 1.0, 2.0], 0.0, [0, 1, 2, 0, 2, 3, 9]));
}

/// For each pixel, the normal and distance of the nearest ellipsoid whose quad covers it.
const CASTER: &str = "
    struct Input { view: mat4x4f, projection: mat4x4f, reversed_z: f32, y_down: f32, shapes: array<mat4x3f> }
    @group(0) @binding(0) var<storage> input: Input;
    @group(0) @binding(1) var<storage, read_write> hits: array<vec4f>;

    @compute @workgroup_size(1)
    fn main(@builtin(workgroup_id) pixel: vec3u, @builtin(num_workgroups) size: vec3u) {
        let camera = mizzle_camera(input.view, input.projection, input.reversed_z != 0.0);
        let screen = ((vec2f(pixel.xy) + 0.5) / vec2f(size.xy) * 2.0 - 1.0) * vec2f(1.0, input.y_down);
        var nearest = vec4f(0.0);
        for (var index = 0u; index < arrayLength(&input.shapes); index++) {
            let shape = input.shapes[index];
            let ellipsoid = MizzleEllipsoid(shape[3], mat3x3f(shape[0], shape[1], shape[2]));
            let covered = all(screen >= mizzle_ellipsoid_corner(camera, ellipsoid, vec2f(-1.0)).xy)
                && all(screen <= mizzle_ellipsoid_corner(camera, ellipsoid, vec2f(1.0)).xy);
            let surface = mizzle_ellipsoid_surface(camera, ellipsoid, screen);
            if covered && surface.found && (nearest.w == 0.0 || surface.view_distance < nearest.w) {
                nearest = vec4f(surface.normal, surface.view_distance);
            }
        }
        hits[pixel.y * size.x + pixel.x] = nearest;
    }";

struct Caster {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::ComputePipeline,
}

impl Caster {
    fn new() -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).expect("no wgpu adapter");
        let required_features = wgpu::Features::MAPPABLE_PRIMARY_BUFFERS;
        let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        let source =
            wgpu::ShaderSource::Wgsl([include_str!("../../include/mizzle_impostors.wgsl"), CASTER].concat().into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Self { device, queue, pipeline }
    }

    fn cast(&self, lens: Lens, shapes: &[Ellipsoid]) -> Picture<Vec4> {
        let (device, camera, [width, height]) = (&self.device, lens.camera(), lens.size);
        let flags = [f32::from(lens.reversed), if lens.y_up { -1.0 } else { 1.0 }, 0.0, 0.0];
        let mut input = [&camera.view[..], &camera.projection, &flags].concat();
        let columns =
            shapes.iter().flat_map(|&Ellipsoid { centre, axes }| [axes.x_axis, axes.y_axis, axes.z_axis, centre]);
        input.extend(columns.flat_map(|column| column.as_vec3().extend(0.0).to_array()));
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::MAP_READ;
        let [input, hits] = [input, vec![0.0; (4 * width * height) as usize]].map(|values| {
            device.create_buffer_init(&BufferInitDescriptor { label: None, contents: cast_slice(&values), usage })
        });
        let entries = [(0, &input), (1, &hits)]
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        let layout = self.pipeline.get_bind_group_layout(0);
        let group =
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries });

        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(width, height, 1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        hits.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let values = cast_slice(&hits.get_mapped_range(..).unwrap()).chunks(4).map(Vec4::from_slice).collect();
        Picture { size: lens.size, values }
    }
}

#[test]
fn the_wgsl_bounds_and_hits_ellipsoids_through_any_camera() {
    let base = Lens { eye: dvec3(0.5, 0.6, 2.0), target: DVec3::ZERO, near: 0.5, ..Lens::new(64, 48) };
    let mut shapes = cloud(2, 12, DVec3::ZERO, DVec3::ONE, 0.25);
    // One reaches from behind the eye through the near plane, and one is wholly behind.
    shapes.push(Ellipsoid::new(base.eye + dvec3(0.1, -0.2, -0.4), dvec3(0.15, 0.1, 0.9), dvec3(0.0, 0.1, 0.0)));
    shapes.push(Ellipsoid::sphere(1.5 * base.eye, 0.4));
    let caster = Caster::new();
    for (name, lens) in conventions(base, 2.5) {
        let (hits, rays) = (caster.cast(lens, &shapes), lens.rays());
        let exact = |position| cast(&shapes, rays.through(position)).map(|hit| (hit.z, (hit.index, hit.inside)));
        for pixel in assert_exact(&hits.map(|hit| hit.w.into()), exact, name) {
            let error = degrees(hits[pixel].truncate().as_dvec3(), cast(&shapes, rays.of(pixel)).unwrap().normal);
            assert!(error < 0.5, "{name}: the normal at {pixel:?} is {error} degrees off");
        }
    }
}
