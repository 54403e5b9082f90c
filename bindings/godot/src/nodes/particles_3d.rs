//! The 3D node.

use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, IVisualInstance3D, RenderingServer, VisualInstance3D};
use godot::global::push_error;
use godot::prelude::*;
use mizzle::{Error, LookDesc, Result};

use super::steps::Stamp;
use super::{Arrays, BufferInput, Cloud, Input, LookResource, container, is_scripted, sample, source, warnings};
use crate::frame;
use crate::problem::Problem;
use crate::work::DrawOrder;

/// Draws particles as a fluid, as impostors or as soft sprites.
///
/// Set `positions` whenever they move, or choose a `source` to follow, or call `set_buffer`. The other arrays are
/// optional, and each that is not empty must be as long as `positions`. They are read once a frame, just before it is
/// drawn, so they can be set in any order.
#[derive(GodotClass)]
#[class(tool, init, base = VisualInstance3D)]
pub struct MizzleParticles3D {
    /// How the particles are drawn. Without a look, they are water.
    #[export]
    look: Option<LookResource>,
    /// Half the distance between particles at rest, as solvers give it.
    #[export(range = (0.001, 1.0, 0.001, or_greater, or_less, suffix = "m"))]
    #[init(val = 0.05)]
    radius: f32,
    /// Multiplied by each particle's colour.
    #[export]
    #[init(val = Color::WHITE)]
    color: Color,
    /// A node with `points`, such as godot-rapier-physics' Fluid3D. Those are drawn in place of `positions`, in that
    /// node's space, and with its `radius` if it has one.
    #[export]
    #[var(get = get_source, set = set_source)]
    source: PhantomVar<Option<Gd<Node>>>,
    /// Whether particles that are set in physics steps, and have velocities, move smoothly between those steps.
    #[export]
    #[init(val = true)]
    smooth_steps: bool,
    /// A [CollisionShape3D] or a [MeshInstance3D] with a box, a cylinder or a sphere. Fluid is smooth against the
    /// inside of it, and nothing bulges through.
    #[export]
    #[var(get = get_container, set = set_container)]
    container: PhantomVar<Option<Gd<Node3D>>>,
    /// Whether particles outside the container are drawn, as when a glass is poured.
    #[export]
    container_spills: bool,
    /// Whether these particles are the foam, spray and bubbles of the fluid that has the same look resource.
    #[export]
    diffuse: bool,
    /// Whether fluids and soft particles are drawn under or over Godot's transparent objects. Liquid in a glass comes
    /// before the glass. Impostors are opaque, and always come before.
    #[export]
    #[var(hint = ENUM, hint_string = "Before Transparent,After Transparent")]
    draw_order: u32,
    /// Also writes the surface into the textures depth, normal, thickness and color of the context "mizzle" in the
    /// viewport's [RenderSceneBuffersRD], for a [CompositorEffect] of your own. It applies to all nodes of this world
    /// and draw order.
    #[export]
    write_buffers: bool,

    #[export_group(name = "Particles")]
    /// The centres, in this node's space.
    #[export]
    #[var(set = set_positions)]
    positions: PackedVector3Array,
    /// A radius for each particle, in place of `radius`.
    #[export]
    radii: PackedFloat32Array,
    /// A colour for each particle. Alpha fades fluid and sprites.
    #[export]
    colors: PackedColorArray,
    /// In units a second. Sprites stretch along them, fluid foams by them, and TAA follows them.
    #[export]
    velocities: PackedVector3Array,
    /// With `principal_radii`, makes each particle an ellipsoid: its rotation, as a quaternion's x, y, z and w.
    #[export]
    orientations: PackedVector4Array,
    /// Each ellipsoid's radii along its own X, Y and Z.
    #[export]
    principal_radii: PackedVector3Array,
    /// Each sprite's rotation, anticlockwise in radians.
    #[export]
    rotations: PackedFloat32Array,
    /// Each sprite's frame in the flipbook, from 0.
    #[export]
    frames: PackedFloat32Array,

    followed: Option<InstanceId>,
    vessel: Option<InstanceId>,
    stamp: Stamp,
    buffer: Option<BufferInput>,
    pub(crate) problem: Problem,
    base: Base<VisualInstance3D>,
}

#[godot_api]
impl MizzleParticles3D {
    /// Transparent objects are drawn over the particles, and materials that read the screen see them.
    #[constant]
    const DRAW_ORDER_BEFORE_TRANSPARENT: u32 = DrawOrder::BeforeTransparent as u32;
    /// The particles are drawn over transparent objects, and fluid refracts them.
    #[constant]
    const DRAW_ORDER_AFTER_TRANSPARENT: u32 = DrawOrder::AfterTransparent as u32;

    /// Draws `count` particles from a storage buffer of the main [RenderingDevice], in place of the arrays. The GPU
    /// reads it anew in each frame, and nothing is copied to the CPU.
    ///
    /// With an empty `layout`, the buffer is an array of `vec4` with the positions. Otherwise `"stride"` gives the
    /// bytes from one particle to the next, and each of `"positions"`, `"radii"`, `"colors"` (linear),
    /// `"colors_srgb"`, `"velocities"`, `"orientations"`, `"principal_radii"`, `"axis_x"`, `"axis_y"`, `"axis_z"`,
    /// `"rotations"`, `"frames"` and `"live_count"` gives an offset in bytes, or a dictionary with any of `"buffer"`,
    /// `"offset"` and `"stride"`. `"bounds"` is an [AABB] around the centres, which makes drawing faster.
    #[func]
    fn set_buffer(&mut self, buffer: Rid, count: u32, layout: VarDictionary) {
        match BufferInput::new(buffer, count, &layout) {
            Ok(input) => (self.buffer, self.stamp) = (Some(input), Stamp::now()),
            Err(error) => push_error(&[format!("{}.set_buffer: {error}", self.base().get_name()).to_variant()]),
        }
    }

    /// Goes back to the arrays. Call it before you free the buffer.
    #[func]
    pub fn clear_buffer(&mut self) {
        self.buffer = None;
    }

    #[func]
    fn set_positions(&mut self, positions: PackedVector3Array) {
        (self.positions, self.stamp) = (positions, Stamp::now());
        if Engine::singleton().is_editor_hint() {
            // The editor draws a frame only if the server has been told something.
            let (instance, layers) = (self.base().get_instance(), self.base().get_layer_mask());
            RenderingServer::singleton().instance_set_layer_mask(instance, layers);
            self.base_mut().update_configuration_warnings();
        }
    }

    #[func]
    fn get_container(&self) -> Option<Gd<Node3D>> {
        source::find(self.vessel)
    }

    #[func]
    fn set_container(&mut self, container: Option<Gd<Node3D>>) {
        self.vessel = container.map(|node| node.instance_id());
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
impl IVisualInstance3D for MizzleParticles3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            frame::enlist(&mut self.base_mut());
        }
    }

    fn get_aabb(&self) -> Aabb {
        let positions = self.own_positions();
        let mut centres = positions.as_slice().iter().filter(|centre| centre.is_finite());
        let first = Aabb::new(centres.next().copied().unwrap_or_default(), Vector3::ZERO);
        centres.fold(first, |bounds, &centre| bounds.expand(centre)).grow(self.radius)
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(&self.problem, self.is_empty() && !is_scripted(&self.base()))
    }
}

impl MizzleParticles3D {
    fn is_empty(&self) -> bool {
        self.positions.is_empty() && self.buffer.is_none() && self.get_source().is_none()
    }

    fn own_positions(&self) -> PackedVector3Array {
        let shows_sample = Engine::singleton().is_editor_hint() && self.is_empty() && !is_scripted(&self.base());
        if shows_sample { sample(self.radius, 1) } else { self.positions.clone() }
    }

    pub fn order(&self) -> Result<DrawOrder> {
        let opaque =
            self.look.as_ref().is_some_and(|look| matches!(look.dyn_bind().default_desc(), LookDesc::Impostor(_)));
        match self.draw_order {
            Self::DRAW_ORDER_AFTER_TRANSPARENT if !opaque => Ok(DrawOrder::AfterTransparent),
            Self::DRAW_ORDER_BEFORE_TRANSPARENT | Self::DRAW_ORDER_AFTER_TRANSPARENT => {
                Ok(DrawOrder::BeforeTransparent)
            }
            _ => Err(Error::InvalidArgument("draw_order is not one of its constants".into())),
        }
    }

    pub fn writes_buffers(&self) -> bool {
        self.write_buffers
    }

    pub fn buffers(&self) -> impl Iterator<Item = (Rid, u64)> {
        self.buffer.iter().flat_map(|buffer| buffer.reaches.iter().copied())
    }

    /// The node is not bound while its source is read, since that may run a script.
    pub fn cloud(node: &mut Gd<Self>) -> Result<Cloud> {
        let source = node.bind().get_source().filter(|_| node.bind().buffer.is_none());
        let followed = source.clone().map(|it| source::read::<Vector3>(it, "PackedVector3Array")).transpose()?;
        let spatial = source.and_then(|source| source.try_cast::<Node3D>().ok()).filter(|it| it.is_inside_tree());
        let mut transform = spatial.unwrap_or_else(|| node.clone().upcast()).get_global_transform_interpolated();

        let this = node.bind();
        let (positions, radius, velocities, stamp) = match followed {
            Some(mut it) => {
                let basis = std::mem::replace(&mut transform.basis, Basis::IDENTITY);
                if basis != Basis::IDENTITY {
                    it.points.as_mut_slice().iter_mut().for_each(|point| *point = basis * *point);
                }
                (it.points, it.radius.unwrap_or(this.radius), it.velocities, it.stamp)
            }
            None => (this.own_positions(), this.radius, this.velocities.clone(), this.stamp),
        };
        let input = match this.buffer.clone() {
            Some(mut buffer) => {
                buffer.particles.radius = radius;
                Input::Buffers(buffer)
            }
            None => Input::Arrays(Arrays {
                positions,
                radius,
                radii: this.radii.clone(),
                colors: this.colors.clone(),
                velocities,
                orientations: this.orientations.clone(),
                principal_radii: this.principal_radii.clone(),
                rotations: this.rotations.clone(),
                frames: this.frames.clone(),
            }),
        };
        let container = this.get_container().map(|it| container::read(it, transform, this.container_spills));
        Ok(Cloud {
            input,
            transform,
            color: this.color,
            look: this.look.clone(),
            advance: if this.smooth_steps { stamp.advance() } else { 0.0 },
            container: container.transpose()?.unwrap_or_default(),
            diffuse: this.diffuse,
        })
    }
}
