//! Follows another node's `points` and `radius`. As in godot-rapier-physics, the points are in that node's own space,
//! and the radius is in the world's units whatever its scale.

use godot::meta::PackedElement;
use godot::prelude::*;
use mizzle::{Error, Result};

/// The node's points, and its radius if it has one.
pub fn read<T: PackedElement>(source: &Node, array_type: &str) -> Result<(PackedArray<T>, Option<f32>)> {
    let points = source.get("points");
    if points.get_type() != PackedArray::<T>::new().to_variant().get_type() {
        let name = source.get_name();
        let message = format!("the source, {name}, has no {array_type} called points; choose a node that has");
        return Err(Error::InvalidArgument(message));
    }
    Ok((points.to(), source.get("radius").try_to_relaxed().ok()))
}

/// None once the node has been freed.
pub fn find(source: Option<InstanceId>) -> Option<Gd<Node>> {
    Gd::try_from_instance_id(source?).ok()
}
