//! The 2D node.

use godot::classes::Engine;
use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;
use mizzle::Result;

use super::steps::Stamp;
use super::{Arrays, Cloud, Input, is_scripted, sample, source, warnings};
use crate::convert::{flat, lifted};
use crate::frame;
use crate::problem::Problem;
use crate::resources::MizzleSimpleFluidLook;

/// Draws 2D particles as a liquid that refracts the canvas behind it.
///
/// Set `positions` whenever they move, or choose a `source` to follow. The other arrays are optional, and each
/// that is not empty must be as long as `positions`.
#[derive(GodotClass)]
#[class(tool, init, base = Node2D)]
pub struct MizzleFluid2D {
    /// How the liquid is drawn. Without a look, it is water.
    #[export]
    look: Option<Gd<MizzleSimpleFluidLook>>,
    /// Half the distance between particles at rest, as solvers give it.
    #[export(range = (0.1, 100.0, 0.1, or_greater, or_less, suffix = "px"))]
    #[init(val = 8.0)]
    radius: f32,
    /// Multiplied by the look's tint and by each particle's colour.
    #[export]
    #[init(val = Color::WHITE)]
    color: Color,
    /// A node with `points`, such as godot-rapier-physics' Fluid2D. Those are drawn in place of `positions`, in that
    /// node's space, and with its `radius` if it has one.
    #[export]
    #[var(get = get_source, set = set_source)]
    source: PhantomVar<Option<Gd<Node>>>,
    /// Whether particles that are set in physics steps, and have velocities, move smoothly between those steps.
    #[export]
    #[init(val = true)]
    smooth_steps: bool,

    #[export_group(name = "Particles")]
    /// The centres, in this node's space.
    #[export]
    #[var(set = set_positions)]
    positions: PackedVector2Array,
    /// A radius for each particle, in place of `radius`.
    #[export]
    radii: PackedFloat32Array,
    /// A colour for each particle. Alpha fades the liquid.
    #[export]
    colors: PackedColorArray,
    /// In units a second, for `smooth_steps`.
    #[export]
    velocities: PackedVector2Array,

    followed: Option<InstanceId>,
    stamp: Stamp,
    pub(crate) problem: Problem,
    base: Base<Node2D>,
}

#[godot_api]
impl MizzleFluid2D {
    #[func]
    fn set_positions(&mut self, positions: PackedVector2Array) {
        (self.positions, self.stamp) = (positions, Stamp::now());
        if Engine::singleton().is_editor_hint() {
            self.base_mut().queue_redraw();
            self.base_mut().update_configuration_warnings();
        }
    }

    #[func]
    fn get_source(&self) -> Option<Gd<Node>> {
        source::find(self.followed)
    }

    #[func]
    fn set_source(&mut self, source: Option<Gd<Node>>) {
        self.followed = source.map(|node| node.instance_id());
        self.base_mut().update_configuration_warnings();
    }
}

#[godot_api]
impl INode2D for MizzleFluid2D {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        if what == CanvasItemNotification::ENTER_TREE {
            frame::enlist(&mut self.base_mut());
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(&self.problem, self.lacks_particles())
    }
}

impl MizzleFluid2D {
    fn lacks_particles(&self) -> bool {
        self.positions.is_empty() && self.get_source().is_none() && !is_scripted(&self.base())
    }

    /// The particles in the canvas, at a depth of zero. The node is not bound while its source is read, since that
    /// may run a script.
    pub fn cloud(node: &Gd<Self>) -> Result<Cloud> {
        let source = node.bind().get_source();
        let followed = source.clone().map(|it| source::read::<Vector2>(it, "PackedVector2Array")).transpose()?;
        let spatial = source.and_then(|source| source.try_cast::<Node2D>().ok()).filter(|it| it.is_inside_tree());
        let mut transform = spatial.unwrap_or_else(|| node.clone().upcast()).get_global_transform();

        let this = node.bind();
        let lift = |values: &PackedVector2Array| values.as_slice().iter().copied().map(flat).collect();
        let (positions, radius, velocities, stamp) = match followed {
            Some(it) => {
                let points = it.points.as_slice().iter().map(|&point| flat(transform.basis_xform(point))).collect();
                transform = Transform2D::IDENTITY.translated(transform.origin);
                (points, it.radius.unwrap_or(this.radius), lift(&it.velocities), it.stamp)
            }
            None if Engine::singleton().is_editor_hint() && this.lacks_particles() => {
                (sample(this.radius, 0), this.radius, PackedVector3Array::new(), this.stamp)
            }
            None => (lift(&this.positions), this.radius, lift(&this.velocities), this.stamp),
        };
        let (radii, colors) = (this.radii.clone(), this.colors.clone());
        Ok(Cloud {
            input: Input::Arrays(Arrays { positions, radius, radii, colors, velocities, ..Arrays::default() }),
            transform: lifted(transform),
            color: this.color,
            look: this.look.clone().map(|look| look.into_dyn().upcast()),
            advance: if this.smooth_steps { stamp.advance() } else { 0.0 },
            container: Default::default(),
            diffuse: false,
        })
    }
}
