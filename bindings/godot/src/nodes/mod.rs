//! The nodes. They are plain data, which `frame` reads just before Godot draws.

mod arrays;
mod buffer;
mod container;
mod fluid_2d;
mod lens_rain;
mod particles_3d;
mod source;
mod steps;
mod support;

use godot::prelude::*;
use mizzle::Container;

pub use self::arrays::Arrays;
pub use self::buffer::BufferInput;
pub use self::fluid_2d::MizzleFluid2D;
pub use self::lens_rain::MizzleLensRain;
pub use self::particles_3d::MizzleParticles3D;
pub use self::support::obstacle;
use crate::problem::Problem;
use crate::resources::AnyLook;

pub type LookResource = DynGd<Resource, dyn AnyLook>;

/// Where a node's particles are.
pub enum Input {
    Arrays(Arrays),
    Buffers(BufferInput),
}

/// A node's particles as they are in this frame.
pub struct Cloud {
    pub input: Input,
    /// From the particles' space to the world, or to the canvas.
    pub transform: Transform3D,
    pub color: Color,
    pub look: Option<LookResource>,
    /// In seconds, along the velocities.
    pub advance: f32,
    pub container: Container,
    pub diffuse: bool,
}

/// What the editor shows beside a node.
fn warnings(problem: &Problem, lacks_particles: bool) -> PackedStringArray {
    const EMPTY: &str = "This node has no particles, so the editor shows a sample. Set its positions, here or from a \
                         script, or choose a source to follow.";
    [obstacle(), problem.message(), lacks_particles.then_some(EMPTY)].into_iter().flatten().map(GString::from).collect()
}

/// Whether a script on the node, or above it in its scene, may fill it once the game runs.
fn is_scripted(node: &Node) -> bool {
    let mut above = std::iter::successors(node.get_parent(), |parent| parent.get_parent());
    let in_scene = |other: &Gd<Node>| node.get_owner().is_some_and(|root| root == *other || root.is_ancestor_of(other));
    node.get_script().is_some() || above.any(|other| in_scene(&other) && other.get_script().is_some())
}

/// A disc or a ball of particles for the editor to show, on a lattice.
fn sample(radius: f32, depth: i32) -> PackedVector3Array {
    const REACH: i32 = 5;
    let (side, depth) = (-REACH..=REACH, -REACH * depth..=REACH * depth);
    let rows = side.clone().flat_map(|x| side.clone().map(move |y| (x, y)));
    let cells = rows.flat_map(|(x, y)| depth.clone().map(move |z| Vector3i::new(x, y, z)));
    cells.filter(|cell| cell.length_squared() < REACH * REACH).map(|cell| cell.to_vector3() * 2.0 * radius).collect()
}
