//! Follows another node's `points` and `radius`. As in godot-rapier-physics, the points are in that node's own space,
//! and the radius and the velocities are in the world's units whatever its scale.

use godot::classes::Engine;
use godot::meta::PackedElement;
use godot::prelude::*;
use mizzle::{Error, Result};

use super::steps::Stamp;

pub struct Followed<T: PackedElement> {
    pub points: PackedArray<T>,
    pub radius: Option<f32>,
    /// In the world. Empty unless the node has `get_velocities`.
    pub velocities: PackedArray<T>,
    pub stamp: Stamp,
}

pub fn read<T: PackedElement>(mut source: Gd<Node>, array_type: &str) -> Result<Followed<T>> {
    let array = |value: Variant| {
        let is_array = value.get_type() == PackedArray::<T>::new().to_variant().get_type();
        is_array.then(|| value.to::<PackedArray<T>>())
    };
    let points = array(source.get("points")).ok_or_else(|| {
        let name = source.get_name();
        Error::InvalidArgument(format!("the source, {name}, has no {array_type} called points; choose a node that has"))
    })?;
    // In the editor, a script that is not a tool has its methods, but they cannot be called.
    let moves = !Engine::singleton().is_editor_hint() && source.has_method("get_velocities");
    let velocities = moves.then(|| source.call("get_velocities", &[])).and_then(array);
    Ok(Followed {
        velocities: velocities.filter(|velocities| velocities.len() == points.len()).unwrap_or_default(),
        points,
        radius: source.get("radius").try_to_relaxed().ok(),
        stamp: Stamp::of_source(&source),
    })
}

/// None once the node has been freed.
pub fn find<T: Inherits<Node>>(node: Option<InstanceId>) -> Option<Gd<T>> {
    Gd::try_from_instance_id(node?).ok()
}
