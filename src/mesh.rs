//! The quad mesh for a host's own shaders. `docs/own-shaders.md` is its manual.

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DVec3, Vec3, Vec4};
use half::f16;

use crate::error::{Error, Result, check_finite, ensure};
use crate::scene::{Actor, FrozenActor, Snapshot};

const CORNERS: [[f32; 3]; 4] = [[1.0, 1.0, 0.0], [-1.0, 1.0, 0.0], [-1.0, -1.0, 0.0], [1.0, -1.0, 0.0]];
const TRIANGLES: [u32; 6] = [0, 1, 2, 0, 2, 3];

/// One of a particle's four vertices, which differ only in `corner`. The actor's transform and colour and its look's
/// radius scale are already applied.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct MeshVertex {
    /// The particle's centre in the world, less the mesh's origin.
    pub position: [f32; 3],
    /// The drawn radius, whatever the anisotropy: that of a sphere impostor.
    pub radius: f32,
    /// In turn (1, 1, 0), (-1, 1, 0), (-1, -1, 0) and (1, -1, 0).
    pub corner: [f32; 3],
    /// Linear red, green, blue and alpha.
    pub color: [f32; 4],
    /// The ellipsoid's first axis: a unit vector in the world, then the drawn semi-axis length.
    pub t0: [f32; 4],
    /// The second, perpendicular to the first.
    pub t1: [f32; 4],
    /// The third, perpendicular to both.
    pub t2: [f32; 4],
}

/// The size of a mesh.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MeshCounts {
    /// Four for each particle that is not bad.
    pub vertices: u32,
    /// Six for each: a list of two triangles.
    pub indices: u32,
}

/// An actor's particles as quads that are collapsed at their centres. Vertices are made as they are read.
#[derive(Clone, Copy, Debug)]
pub struct Mesh<'a> {
    actor: &'a FrozenActor,
    origin: DVec3,
}

impl Snapshot {
    /// The mesh of an actor, whatever its look and layers, with positions relative to `origin`.
    pub fn mesh(&self, actor: Actor, origin: [f64; 3]) -> Result<Mesh<'_>> {
        check_finite("mesh.origin", &origin)?;
        let actor = self.actors.iter().find(|frozen| frozen.handle == actor).ok_or_else(|| {
            Error::InvalidHandle("actor is not in the commit; pass a live one, and commit after creating it".into())
        })?;
        ensure!(
            actor.particles.lent.is_none(),
            Unsupported,
            "actor has its particles in GPU buffers; push them from the CPU to get a mesh"
        );
        Ok(Mesh { actor, origin: origin.into() })
    }
}

impl Mesh<'_> {
    /// How many vertices and indices it has.
    pub fn counts(&self) -> MeshCounts {
        let particles = self.actor.particles.centres.len() as u32;
        MeshCounts { vertices: 4 * particles, indices: 6 * particles }
    }

    /// The vertices, in the order in which the particles were pushed.
    pub fn vertices(&self) -> impl Iterator<Item = MeshVertex> {
        let FrozenActor { desc, look, particles, .. } = self.actor;
        let (basis, offset) = (desc.basis(), DVec3::from(desc.translation) - self.origin);
        let drawn_basis = basis * f64::from(look.radius_scale());
        let drawn_scale = drawn_basis.determinant().abs().cbrt();
        let sphere_axes = principal_axes(drawn_basis);
        particles.centres.iter().enumerate().flat_map(move |(index, &[x, y, z, radius])| {
            let [t0, t1, t2] = match particles.shape(index) {
                Some((orientation, lengths)) => principal_axes(
                    drawn_basis * DMat3::from_quat(orientation.as_dquat()) * DMat3::from_diagonal(lengths.as_dvec3()),
                ),
                None => sphere_axes.map(|axis| axis.with_w(axis.w * radius)),
            };
            let color = particles.colors.get(index).map_or(Vec4::ONE, |color| color.map(f16::to_f32).into());
            let way =
                particles.velocities.get(index).map_or(Vec3::ZERO, |&velocity| desc.advance * Vec3::from(velocity));
            let vertex = MeshVertex {
                position: (basis * (Vec3::new(x, y, z) + way).as_dvec3() + offset).as_vec3().into(),
                radius: (f64::from(radius) * drawn_scale) as f32,
                corner: [0.0; 3],
                color: (color * Vec4::from(desc.color)).into(),
                t0: t0.into(),
                t1: t1.into(),
                t2: t2.into(),
            };
            CORNERS.map(|corner| MeshVertex { corner, ..vertex })
        })
    }

    /// The indices. Those of a larger mesh begin with those of a smaller one.
    pub fn indices(&self) -> impl Iterator<Item = u32> {
        (0..self.counts().vertices).step_by(4).flat_map(|first| TRIANGLES.map(|corner| first + corner))
    }

    /// Fills the start of each buffer that is given. If either is too short, neither is written.
    pub fn write(&self, vertices: Option<&mut [MeshVertex]>, indices: Option<&mut [u32]>) -> Result<MeshCounts> {
        let counts = self.check_room(vertices.as_deref().map(<[_]>::len), indices.as_deref().map(<[_]>::len))?;
        vertices.into_iter().flatten().zip(self.vertices()).for_each(|(slot, vertex)| *slot = vertex);
        indices.into_iter().flatten().zip(self.indices()).for_each(|(slot, index)| *slot = index);
        Ok(counts)
    }

    pub(crate) fn check_room(&self, vertices: Option<usize>, indices: Option<usize>) -> Result<MeshCounts> {
        let counts = self.counts();
        for (name, room, needed) in [("vertices", vertices, counts.vertices), ("indices", indices, counts.indices)] {
            let room = room.unwrap_or(usize::MAX);
            ensure!(
                room >= needed as usize,
                InvalidArgument,
                "mesh.{name} has room for {room}, but the mesh has {needed}; give a larger buffer"
            );
        }
        Ok(counts)
    }
}

/// The perpendicular unit axes and semi-axis lengths of the unit sphere under `shape`, by Hestenes's one-sided Jacobi
/// method. Columns that are perpendicular already keep their order and direction.
fn principal_axes(shape: DMat3) -> [Vec4; 3] {
    const MOST_SWEEPS: usize = 12;
    let mut axes = [shape.x_axis, shape.y_axis, shape.z_axis];
    for _ in 0..MOST_SWEEPS {
        let mut settled = true;
        for (i, j) in [(0, 1), (0, 2), (1, 2)] {
            let (a, b) = (axes[i], axes[j]);
            if a.dot(b).powi(2) > 1e-11 * a.length_squared() * b.length_squared() {
                let (sin, cos) = (0.5 * (2.0 * a.dot(b) / (a.length_squared() - b.length_squared())).atan()).sin_cos();
                (axes[i], axes[j], settled) = (cos * a + sin * b, cos * b - sin * a, false);
            }
        }
        if settled {
            break;
        }
    }
    axes.map(|axis| axis.normalize().extend(axis.length()).as_vec4())
}
