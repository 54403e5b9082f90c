//! The vessel that clips a node's fluid.

use godot::classes::{BoxMesh, BoxShape3D, CollisionShape3D, CylinderMesh, CylinderShape3D};
use godot::classes::{MeshInstance3D, SphereMesh, SphereShape3D};
use godot::prelude::*;
use mizzle::{Container, ContainerShape, Error, Result};

use crate::convert::mat3;

/// A node's shape or mesh, in the space that `to_world` leads out of.
pub fn read(mut node: Gd<Node3D>, to_world: Transform3D, spills: bool) -> Result<Container> {
    let collider = node.clone().try_cast::<CollisionShape3D>().ok().and_then(|it| it.get_shape()).map(Gd::upcast);
    let mesh = node.clone().try_cast::<MeshInstance3D>().ok().and_then(|it| it.get_mesh()).map(Gd::upcast);
    let (shape, size) = collider.or(mesh).and_then(measure).ok_or_else(|| {
        Error::InvalidArgument(format!(
            "the container, {}, has no box, cylinder or sphere; choose a CollisionShape3D or a MeshInstance3D that has",
            node.get_name()
        ))
    })?;
    if !node.is_inside_tree() || to_world.basis.determinant() == 0.0 {
        return Ok(Container::default());
    }
    let place = to_world.affine_inverse() * node.get_global_transform_interpolated().scaled_local(size / 2.0);
    let (centre, axes) = (place.origin.to_array(), mat3(place.basis).to_cols_array());
    Ok(Container { shape, centre, axes, spills, ..Container::default() })
}

/// A tapered cylinder counts as wide as its wider end.
fn measure(resource: Gd<Resource>) -> Option<(ContainerShape, Vector3)> {
    let round = |shape, radius: f32, height| Some((shape, Vector3::new(2.0 * radius, height, 2.0 * radius)));
    match_class! { resource,
        it @ BoxShape3D => Some((ContainerShape::Box, it.get_size())),
        it @ BoxMesh => Some((ContainerShape::Box, it.get_size())),
        it @ CylinderShape3D => round(ContainerShape::Cylinder, it.get_radius(), it.get_height()),
        it @ CylinderMesh => {
            round(ContainerShape::Cylinder, it.get_top_radius().max(it.get_bottom_radius()), it.get_height())
        },
        it @ SphereShape3D => round(ContainerShape::Sphere, it.get_radius(), 2.0 * it.get_radius()),
        it @ SphereMesh => round(ContainerShape::Sphere, it.get_radius(), it.get_height()),
        _ => None,
    }
}
