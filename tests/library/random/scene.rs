//! The calls that any thread may make at any time.

use std::ffi::CStr;
use std::mem::MaybeUninit;

use mizzle::{Container, ContainerShape, FluidPreset, LensDesc, MeshVertex, SimpleFluidLook, SoftBlend, SoftLook};

use super::caller::{Caller, Fate, Kind};
use crate::host::*;

type Create<D, H> = unsafe extern "C" fn(Context, *const D, *mut H) -> Status;
type Update<D, H> = unsafe extern "C" fn(Context, H, *const D) -> Status;

const FAULTY_SOURCES: [&CStr; 4] = [c"", c"fn shade(", c"fn shade() {}", c"\xff\xfe"];

impl Caller<'_> {
    pub fn change_scene(&mut self) {
        let context = self.context();
        let (name, status) = match self.rng.u32(..32) {
            0..=5 => ("look", self.look(context)),
            6..=11 => ("actor", self.actor(context)),
            12..=17 => {
                let actor = self.handle(Kind::Actor);
                ("push", self.arrays(|arrays| call!(mizzle_actor_push(context, actor, arrays))))
            }
            18..=19 => {
                let (actor, desc) = (self.handle(Kind::Actor), self.buffer_particles());
                ("push buffers", self.plain(desc, |_, desc| call!(mizzle_actor_push_buffers(context, actor, desc))))
            }
            20..=22 => ("lens", self.lens(context)),
            23 => ("texture", self.texture(context)),
            24 => ("shading", self.shading(context)),
            25 => ("mesh", self.mesh(context)),
            26 => {
                let (lens, culling) = (self.optional(Kind::Lens), self.rng.bool());
                let desc = ViewDesc { lens, culling, timing: self.one_in(4), ..ViewDesc::default() };
                ("view", self.set(context, Kind::View, desc, mizzle_view_create, mizzle_view_update))
            }
            27 => ("query", self.query(context)),
            28..=29 => ("destroy", self.destroy(context)),
            _ => ("commit", mizzle_commit(context)),
        };
        self.judge(name, status);
    }

    /// Creates something, or updates it.
    fn set<D, H: bytemuck::Pod>(
        &mut self,
        context: Context,
        kind: Kind,
        desc: D,
        create: Create<D, H>,
        update: Update<D, H>,
    ) -> Status {
        self.plain(desc, |caller, desc| match caller.rng.usize(..4) >= caller.handles.live(kind).len().min(3) {
            true => caller.made(kind, |made| call!(create(context, desc, made))),
            false => call!(update(context, caller.handle(kind), desc)),
        })
    }

    /// A handle where zero means none.
    fn optional<T: bytemuck::Pod>(&mut self, kind: Kind) -> T {
        let none = self.rng.bool() || self.handles.live(kind).is_empty();
        if none { T::zeroed() } else { self.handle_or(kind, Fate::Either) }
    }

    fn look(&mut self, context: Context) -> Status {
        match self.rng.u32(..6) {
            0 => {
                let desc = self.pick(&[ellipsoids(), spheres()]);
                self.set(context, Kind::Look, desc, mizzle_look_create_impostor, mizzle_look_update_impostor)
            }
            1 => {
                let desc = SimpleFluidLook::default();
                self.set(context, Kind::Look, desc, mizzle_look_create_simple_fluid, mizzle_look_update_simple_fluid)
            }
            2 => {
                let desc = SoftLook {
                    texture: self.optional(Kind::Texture),
                    blend: self.pick(&[SoftBlend::Alpha, SoftBlend::Additive, SoftBlend::Multiply]),
                    stretch: self.pick(&[0.0, 0.1]),
                    flipbook_columns: self.rng.u32(1..4),
                    lit: self.rng.bool(),
                    ..SoftLook::default()
                };
                self.set(context, Kind::Look, desc, mizzle_look_create_soft, mizzle_look_update_soft)
            }
            _ => {
                let preset = self.pick(&[FluidPreset::Water, FluidPreset::Sea, FluidPreset::Lava]);
                let desc = FluidLook {
                    auto_anisotropy: self.rng.bool(),
                    write_depth: self.rng.bool(),
                    depth_layers: self.rng.u32(..3),
                    blend: self.pick(&[Blend::Refract, Blend::Refract, Blend::Alpha, Blend::Multiply]),
                    ..preset.into()
                };
                self.set(context, Kind::Look, desc, mizzle_look_create_fluid, mizzle_look_update_fluid)
            }
        }
    }

    fn actor(&mut self, context: Context) -> Status {
        use ContainerShape::{Box, Cylinder, None, Sphere};
        let wild = self.errs(10, Fate::Either);
        let container = Container {
            shape: self.pick(&[None, None, Box, Cylinder, Sphere]),
            plane_count: self.pick(&[0, 0, 1, 8]),
            planes: self.floats(32, -1.0, wild).try_into().unwrap(),
            spills: self.rng.bool(),
            ..Container::default()
        };
        let mut desc = ActorDesc {
            translation: [0.0, 0.0, self.pick(&[-3.0, -3.0, -3.0, 0.0, -1e30])],
            advance: self.pick(&[0.0, 0.02]),
            diffuse: self.one_in(6),
            container,
            ..ActorDesc::new(self.handle_or(Kind::Look, Fate::Either))
        };
        if self.errs(4, Fate::Either) {
            let scale = self.wild_float();
            desc.basis = match self.rng.u32(..3) {
                0 => [1.0; 9],
                1 => desc.basis.map(|entry| entry * scale),
                _ => self.floats(9, -1.0, wild).try_into().unwrap(),
            };
        }
        self.set(context, Kind::Actor, desc, mizzle_actor_create, mizzle_actor_update)
    }

    fn lens(&mut self, context: Context) -> Status {
        if self.one_in(3) {
            let desc =
                LensDesc { amount: self.rng.f32(), normal_map: self.optional(Kind::Texture), ..Default::default() };
            return self.set(context, Kind::Lens, desc, mizzle_lens_create, mizzle_lens_update);
        }
        let (lens, wild) = (self.handle(Kind::Lens), self.errs(3, Fate::Either));
        let [x, y, radius] = [(); 3].map(|()| if wild { self.wild_float() } else { 0.02 + 0.1 * self.rng.f32() });
        match self.rng.u32(..3) {
            0 => mizzle_lens_advance(context, lens, x.into()),
            1 => mizzle_lens_splash(context, lens, x, y, radius),
            _ => {
                // Drops have no anisotropy.
                self.expect(Fate::Either);
                self.arrays(|drops| call!(mizzle_lens_push(context, lens, drops)))
            }
        }
    }

    fn texture(&mut self, context: Context) -> Status {
        if self.one_in(3) {
            return self.made(Kind::Texture, |texture| call!(mizzle_texture_create_lent(context, texture)));
        }
        let ([width, height], padding) = ([(); 2].map(|()| self.rng.u32(1..9)), self.rng.usize(..6));
        let row_stride = 4 * width as usize + padding;
        let bytes: Vec<_> = (padding..row_stride * height as usize).map(|_| self.rng.u8(..)).collect();
        let mut desc = TextureDesc {
            width,
            height,
            row_stride,
            pixels: bytes.as_ptr().cast(),
            ..defaults(mizzle_texture_desc_init)
        };
        if self.errs(4, Fate::Fails) {
            match self.rng.u32(..3) {
                0 => desc.height = self.pick(&[0, 4097, u32::MAX]),
                1 => desc.row_stride = self.pick(&[3, usize::MAX]),
                _ => desc.pixels = std::ptr::null(),
            }
        }
        let mut desc = MaybeUninit::new(desc);
        let desc = self.sized(&mut desc);
        self.made(Kind::Texture, |texture| call!(mizzle_texture_create(context, desc, texture)))
    }

    /// A source that compiles is rare, since each costs its own pipelines.
    fn shading(&mut self, context: Context) -> Status {
        let (look, parameters) = (self.handle(Kind::Look), self.floats(4 * 17, 0.0, false));
        let mut desc = ShadingDesc {
            parameters: parameters.as_ptr(),
            parameter_count: self.pick(&[0, 1, 16, 17]),
            textures: [(); 4].map(|()| self.optional(Kind::Texture)),
            ..defaults(mizzle_shading_desc_init)
        };
        if self.errs(2, Fate::Fails) {
            desc.source = self.pick(&FAULTY_SOURCES).as_ptr();
        } else if self.errs(15, Fate::Either) {
            desc.source = c"fn shade(surface: Surface) -> vec4f { return parameter(0u); }".as_ptr();
        }
        let mut desc = MaybeUninit::new(desc);
        call!(mizzle_look_set_shading(context, look, self.sized(&mut desc)))
    }

    /// The last commit decides which actors have a mesh.
    fn mesh(&mut self, context: Context) -> Status {
        let (actor, room) = (self.handle_or(Kind::Actor, Fate::Either), self.pick(&[0, 4, 2000]));
        self.expect(Fate::Either);
        if self.one_in(3) {
            return self.filled(|counts, _| call!(mizzle_mesh_count(context, actor, counts)));
        }
        let (mut vertices, mut indices) = (vec![MeshVertex::default(); room + 1], vec![0; room + 1]);
        let mut desc = MaybeUninit::new(MeshDesc {
            actor,
            vertices: vertices.as_mut_ptr(),
            indices: indices.as_mut_ptr(),
            vertex_capacity: room as u32,
            index_capacity: room as u32,
            ..defaults(mizzle_mesh_desc_init)
        });
        let desc = self.sized(&mut desc);
        let status = self.filled(|counts, _| call!(mizzle_mesh_write(context, desc, counts)));
        assert_eq!((vertices[room], indices[room]), Default::default(), "a mesh overran its buffers");
        status
    }

    fn query(&mut self, context: Context) -> Status {
        if self.rng.bool() {
            return self.filled(|limits, size| call!(mizzle_context_limits(context, limits, size)));
        }
        let view = self.handle(Kind::View);
        self.filled(|stats, size| call!(mizzle_view_stats(context, view, stats, size)))
    }

    fn destroy(&mut self, context: Context) -> Status {
        let kind = self.pick(&Kind::ALL);
        if matches!(kind, Kind::Look | Kind::Texture) {
            // It may be in use.
            self.expect(Fate::Either);
        }
        let id = self.handle(kind);
        let status = kind.destroy(context, id);
        if status == Status::Ok {
            self.handles.forget(kind, id);
        }
        status
    }
}
