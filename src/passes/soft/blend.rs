//! Blends the listed sprites into a layer, and joins that to the host's target.

use glam::UVec2;

use super::Sprites;
use crate::passes::Picture;
use crate::plan::{Blending, Call, Draw, Format, Groups, Need, Plan, Slot, Source, Step, Target, Vertices};
use crate::shaders::{self, Resource, SOFT_TILE, Shader, SoftSample, Switches};

/// Where a draw of sprites comes among the view's fluids.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub after_fluid: bool,
    pub before_fluid: bool,
}

impl Sprites {
    pub(super) fn blend(&self, plan: &mut Plan, picture: &Picture, part: Part) {
        let (view, viewport) = (self.view.get(), picture.targets.viewport);
        let (tiles, spacing) = (UVec2::from(view.tiles), view.spacing.cast_unsigned());
        plan.pass("blend sprites");
        let image =
            Need::Image(Format::Rgba16Float, [viewport.width, viewport.height].map(|side| side.next_multiple_of(2)));
        plan.need(Resource::SoftLayer, image);
        if self.switches.has(Switches::SOFT_TINTED) {
            plan.need(Resource::SoftTint, image);
        }
        if part.before_fluid {
            plan.buffer::<f32>(Resource::SoftPartings, viewport.width * viewport.height);
        }
        if view.limits == shaders::SOFT_DEPTH_LIMITS {
            plan.push(Step::Bind(Resource::SoftLimits, Source::Host(Slot::DepthTarget)));
        }

        let argument = shaders::SOFT_AFTER_FLUID * u32::from(part.after_fluid)
            + shaders::SOFT_BEFORE_FLUID * u32::from(part.before_fluid);
        if spacing > 1 {
            let groups = (tiles + spacing - 1) / spacing;
            plan.buffer::<SoftSample>(Resource::SoftSamples, (groups * SOFT_TILE).element_product());
            plan.dispatch(&shaders::SOFT_BLEND_SPARSE, self.switches, argument, Groups::Direct(groups.into()));
        }
        let shader = if spacing > 1 { &shaders::SOFT_BLEND_BETWEEN } else { &shaders::SOFT_BLEND_FULL };
        plan.dispatch(shader, self.switches, argument, Groups::Direct(view.tiles));
    }

    pub(super) fn present(&self, plan: &mut Plan, picture: &Picture) {
        plan.pass("present sprites");
        let (quads, target) = (UVec2::from(self.view.get().tiles).element_product(), Target::Host(Slot::ColorTarget));
        if self.switches.has(Switches::SOFT_TINTED) {
            plan.push(self.quads(picture, &shaders::SOFT_PRESENT_TINT, quads, target, Blending::Multiply));
        }
        plan.push(self.quads(picture, &shaders::SOFT_PRESENT_LAYER, quads, target, Blending::Over));
    }

    /// Gives the next fluid a copy of the host's own colour source with the sprites so far. After `earlier` fluids it
    /// starts from the last such copy.
    pub(super) fn draw_backdrop(&self, plan: &mut Plan, picture: &Picture, earlier: u32) {
        let Some(source) = picture.targets.images.color_source else { return };
        let copy = |n: u32| [Resource::SoftBackdrop, Resource::ColorSource][n as usize % 2];
        let before = earlier.checked_sub(1).map_or(Source::Host(Slot::ColorSource), |last| Source::Own(copy(last)));
        plan.need(copy(earlier), Need::Attachment(Format::Rgba16Float, source.size));
        plan.push(Step::Bind(Resource::SoftBackdrop, before));
        plan.push(self.quads(picture, &shaders::SOFT_BACKDROP, 1, Target::Own(copy(earlier)), Blending::Replace));
        plan.push(Step::Bind(Resource::ColorSource, Source::Own(copy(earlier))));
    }

    fn quads(
        &self,
        picture: &Picture,
        shader: &'static Shader,
        count: u32,
        target: Target,
        blending: Blending,
    ) -> Step<'static> {
        let (vertices, area) = (Vertices::Direct(6 * count), picture.targets.viewport);
        Step::Draw(
            Call::new(shader, self.switches, 0),
            Draw { vertices, area, target: Some(target), blending, depth: None },
        )
    }
}
