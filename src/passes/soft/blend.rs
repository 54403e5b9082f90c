//! Blends the listed sprites into the host's target if shaders can write it, and otherwise into a layer that is
//! then drawn over it.

use glam::{IVec2, UVec2};

use super::Sprites;
use crate::Viewport;
use crate::passes::Picture;
use crate::plan::{Blending, Call, DepthTest, Draw, Format, Groups, Need, Plan, Slot, Source, Step, Target, Vertices};
use crate::shaders::{self, Resource, SOFT_TILE, Shader, SoftSample, Switches};

/// Where a draw of sprites comes among the view's fluids.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub after_fluid: bool,
    pub before_fluid: bool,
}

impl Sprites {
    pub(super) fn declare_layer(&self, plan: &mut Plan, picture: &Picture) {
        let viewport = picture.targets.viewport;
        let image = Need::Image(Format::Rgba16Float, [viewport.width, viewport.height]);
        plan.need(Resource::SoftLayer, image);
        if self.switches.has(Switches::SOFT_TINTED) {
            plan.need(Resource::SoftTint, image);
        }
    }

    /// Makes the target itself the layer, with a copy to read of the part that sprites may cover.
    pub(super) fn open_target(&self, plan: &mut Plan, picture: &Picture, job: &shaders::Job) {
        let Some(target) = picture.targets.images.color_target else { return };
        // A speck is drawn a sample wide, perhaps turned, and is interpolated one sample farther.
        let margin = 3 * self.view.get().spacing;
        let low = (IVec2::from(job.bounds_low) - margin).max(IVec2::ZERO);
        let size = ((IVec2::from(job.bounds_high) + margin).min(job.area_size.into()) - low).as_uvec2();
        let corner = (low + IVec2::from(job.area_origin)).as_uvec2();
        let area = Viewport { x: corner.x, y: corner.y, width: size.x, height: size.y };
        plan.pass("copy");
        plan.need(Resource::ColorSource, Need::Attachment(Format::Rgba16Float, target.size));
        plan.push(Step::Copy(Slot::ColorTarget, Resource::ColorSource, area));
        plan.push(Step::Bind(Resource::SoftBackdrop, Source::Own(Resource::ColorSource)));
        plan.push(Step::Bind(Resource::SoftLayer, Source::Host(Slot::ColorTarget)));
    }

    pub(super) fn blend(&self, plan: &mut Plan, picture: &Picture, part: Part) {
        let (view, viewport) = (self.view.get(), picture.targets.viewport);
        let (tiles, spacing) = (UVec2::from(view.tiles), view.spacing.cast_unsigned());
        plan.pass("blend sprites");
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
        // Sprites are cut at each pixel's farthest sample, and the hardware keeps them off the nearer ones.
        let tested = target == Target::Host(Slot::ColorTarget) && picture.targets.samples(Slot::DepthTarget) > 1;
        let depth = tested.then_some(DepthTest { reversed: picture.lens.reversed, write: false });
        Step::Draw(Call::new(shader, self.switches, 0), Draw { vertices, area, target: Some(target), blending, depth })
    }
}
