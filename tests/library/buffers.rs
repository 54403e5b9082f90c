//! Particles that stay in the host's GPU buffers draw as the same particles pushed from the CPU.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use mizzle::{BufferArray, BufferParticles, SoftLook};

use crate::host::buffer::Buffer;
use crate::host::*;
use crate::shapes::*;

/// A solver's own struct.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Grain {
    mass: f32,
    position: [f32; 3],
    radius: f32,
    axes: [[f32; 4]; 3],
    orientation: [f32; 4],
    lengths: [f32; 3],
    color: [f32; 4],
    bytes: [u8; 4],
    velocity: [f32; 3],
    rotation: f32,
}

fn grains() -> Vec<Grain> {
    let mut rng = fastrand::Rng::with_seed(3);
    let grain = |shape: &Ellipsoid| {
        let axes = [0, 1, 2].map(|index| shape.axes.col(index));
        let (turn, color) = (DMat3::from_cols_array_2d(&axes.map(|axis| axis.normalize().into())), rng.u32(..));
        Grain {
            mass: f32::NAN,
            position: point(shape.centre),
            radius: 0.05 + 0.05 * rng.f32(),
            axes: axes.map(|axis| axis.normalize().extend(axis.length()).as_vec4().into()),
            orientation: glam::DQuat::from_mat3(&turn).as_quat().into(),
            lengths: axes.map(|axis| axis.length() as f32),
            color: [rng.f32(), rng.f32(), rng.f32(), 1.0],
            bytes: (color | 0xff00_0000).to_le_bytes(),
            velocity: point(random_vector(&mut rng)),
            rotation: 20.0 * rng.f32(),
        }
    };
    cloud(1, 150, dvec3(0.0, 0.0, -3.0), dvec3(1.2, 0.9, 0.5), 0.1).iter().map(grain).collect()
}

fn field(offset: usize) -> BufferArray {
    BufferArray { buffer: 7, offset: offset as u32, stride: size_of::<Grain>() as u32 }
}

fn in_buffer(count: usize, radius: f32) -> BufferParticles {
    let positions = field(offset_of!(Grain, position));
    BufferParticles { count: count as u32, positions, radius, ..defaults(mizzle_buffer_particles_init) }
}

/// The same arrays, on the CPU.
fn on_cpu(grains: &[Grain], lent: &BufferParticles) -> ParticleArrays {
    let array = |array: BufferArray| Array {
        data: match array.buffer {
            0 => std::ptr::null(),
            _ => bytemuck::cast_slice::<_, u8>(grains)[array.offset as usize..].as_ptr().cast(),
        },
        stride: size_of::<Grain>(),
    };
    ParticleArrays {
        count: grains.len() as u32,
        positions: array(lent.positions),
        radii: array(lent.radii),
        colors: array(lent.colors),
        colors_srgb: array(lent.colors_srgb),
        velocities: array(lent.velocities),
        axes: lent.axes.map(array),
        orientations: array(lent.orientations),
        principal_radii: array(lent.principal_radii),
        rotations: array(lent.rotations),
        ..arrays(&[], lent.radius)
    }
}

pub fn push(host: &Host, body: Body, particles: &BufferParticles) -> Status {
    call!(mizzle_actor_push_buffers(host.context, body.actor, particles))
}

pub fn lend(buffers: &[LentBuffer]) -> impl FnOnce(&mut RecordDesc) {
    |desc| (desc.buffers, desc.buffer_count) = (buffers.as_ptr(), buffers.len() as u32)
}

#[test]
fn every_array_means_the_same_in_a_buffer() {
    on_both(|host| {
        let (grains, canvas) = (grains(), Canvas::new(host, Lens::new(96, 72)).scene(mural));
        let (buffer, plain) = (Buffer::new(host.gpu, &grains), in_buffer(grains.len(), 0.07));
        let body = host.add(ellipsoids(), &[], 1.0);
        let compare = |what, lent: BufferParticles| {
            ok(host.push(body, &on_cpu(&grains, &lent)));
            let expected = canvas.shoot(|_| ());
            ok(push(host, body, &lent));
            let actual = canvas.shoot(lend(&[buffer.lend(7)]));
            let apart = pixels(actual.color.size).filter(|&p| actual.color[p].distance(expected.color[p]) > 0.02);
            assert!(expected.color != canvas.blank().color && apart.count() < 10, "{what} differ");
        };
        let (radii, colors) = (field(offset_of!(Grain, radius)), field(offset_of!(Grain, color)));
        compare("radii and colours", BufferParticles { radii, colors, ..plain });
        let axes = [0, 16, 32].map(|offset| field(offset_of!(Grain, axes) + offset));
        compare("axes", BufferParticles { axes, colors_srgb: field(offset_of!(Grain, bytes)), ..plain });
        let (orientations, principal_radii) =
            (field(offset_of!(Grain, orientation)), field(offset_of!(Grain, lengths)));
        compare("orientations", BufferParticles { orientations, principal_radii, ..plain });
        host.restyle(body, SoftLook { stretch: 0.3, ..SoftLook::default() });
        let (velocities, rotations) = (field(offset_of!(Grain, velocity)), field(offset_of!(Grain, rotation)));
        compare("sprites", BufferParticles { velocities, rotations, radii, colors, ..plain });
    });
}

#[test]
fn fluid_is_the_same_with_bounds_and_without() {
    on_both(|host| {
        let (positions, canvas) = (still_water(), Canvas::new(host, Lens::new(128, 96)).scene(mural));
        let body = host.add(water(), &positions, RADIUS);
        let (expected, buffer) = (canvas.shoot(|_| ()), Buffer::new(host.gpu, &positions));
        let packed = BufferArray { buffer: 7, ..BufferArray::default() };
        let open = BufferParticles { positions: packed, ..in_buffer(positions.len(), RADIUS) };
        for lent in [open, BufferParticles { bounds_min: [-1.0, -1.0, -4.0], bounds_max: [1.0, 1.0, -2.0], ..open }] {
            ok(push(host, body, &lent));
            canvas.shoot(lend(&[buffer.lend(7)])).assert_alike(&expected, "fluid from a buffer");
        }
    });
}

#[test]
fn each_commit_reads_the_live_and_active_particles_and_counts_the_bad() {
    on_both(|host| {
        let (mut grains, canvas) = (grains(), Canvas::new(host, Lens::new(96, 72)));
        (grains[1].position[0], grains[2].radius, grains[3].position[1]) = (f32::NAN, -1.0, 50.0);
        let indices: Vec<u32> = [0, 1, 2, 3, 150, u32::MAX].into_iter().chain(40..100).collect();
        let buffers = [Buffer::new(host.gpu, &grains), Buffer::new(host.gpu, &indices), Buffer::new(host.gpu, &[0; 2])];
        let lent = BufferParticles {
            radii: field(offset_of!(Grain, radius)),
            active: BufferArray { buffer: 8, ..BufferArray::default() },
            live_count: BufferArray { buffer: 9, offset: 4, stride: 0 },
            bounds_min: [-9.0; 3],
            bounds_max: [9.0; 3],
            ..in_buffer(indices.len(), 0.07)
        };
        let (body, other) = (host.add(ellipsoids(), &[], 1.0), host.add(ellipsoids(), &[], 1.0));
        ok(push(host, body, &lent));
        host.edit(other, |desc| desc.layers = 2);
        let views = [1, 2].map(|mask| host.new_view(|view| view.layer_mask = mask));
        let lending = [buffers[0].lend(7), buffers[1].lend(8), buffers[2].lend(9)];
        for (live, good) in [(30, 25), (1000, 61), (10, 5)] {
            buffers[2].write(&[0, live]);
            let shown: Vec<_> = [0].into_iter().chain(40..).take(good).map(|index| grains[index]).collect();
            ok(host.push(other, &on_cpu(&shown, &lent)));
            let expected = canvas.shoot(|desc| desc.view = views[1]);
            let actual = canvas.shoot(|desc| {
                desc.view = views[0];
                lend(&lending)(desc);
            });
            actual.assert_same(&expected, "the live particles");
            assert_eq!(host.stats(views[0]).skipped, 5);
        }
    });
}

#[test]
fn faulty_descriptions_and_missing_buffers_are_refused() {
    on_both(|host| {
        let (grains, canvas) = (grains(), Canvas::new(host, Lens::new(32, 32)));
        let (buffer, good) = (Buffer::new(host.gpu, &grains), in_buffer(grains.len(), 0.07));
        let body = host.add(ellipsoids(), &[], 1.0);
        for (name, bad) in [
            ("positions", BufferParticles { positions: BufferArray::default(), ..good }),
            ("radii", BufferParticles { radii: field(2), ..good }),
            ("colors", BufferParticles { colors: BufferArray { stride: 8, ..field(0) }, ..good }),
            ("anisotropy", BufferParticles { orientations: field(0), ..good }),
            ("radius", BufferParticles { radius: f32::NAN, ..good }),
            ("max_radius", BufferParticles { max_radius: 0.01, ..good }),
            ("bounds_min", BufferParticles { bounds_min: [1.0; 3], ..good }),
        ] {
            refused(push(host, body, &bad), Status::InvalidArgument, name);
        }
        ok(push(host, body, &good));
        host.commit();
        let (lent, whole) = (buffer.lend(7), buffer.lend(7).buffer);
        let with = |buffer| LentBuffer { buffer, ..lent };
        for (status, name, bad) in [
            (Status::InvalidArgument, "not in buffers", buffer.lend(8)),
            (Status::InvalidArgument, "has room for 9 positions", with(HostBuffer { size: 9 * 128, ..whole })),
            (Status::InvalidArgument, "null", with(HostBuffer { buffer: vk::Buffer::null(), ..whole })),
            (Status::Unsupported, "STORAGE", with(HostBuffer { usage: vk::BufferUsageFlags::VERTEX_BUFFER, ..whole })),
        ] {
            let desc = RecordDesc { buffers: &bad, buffer_count: 1, ..canvas.desc() };
            host.next_frame();
            host.gpu.run(|commands| refused(host.record(commands, &desc), status, name));
        }
        assert!(!canvas.shoot(lend(&[lent])).covered().is_empty());
    });
}
