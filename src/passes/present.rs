//! The last steps of a job: shade the listed tiles in compute, then draw them into the host's images.

use std::mem::offset_of;

use super::custom::Shadings;
use super::targets::Targets;
use super::visibility::Steps;
use crate::plan::{Blending, Call, DepthTest, Draw, Format, Need, Slot, Source, Step, Target, Vertices};
use crate::shaders::{self, Indirect, Resource, Switches};
use crate::{Blend, Viewport};

/// How a shaded surface joins the host's images.
#[derive(Clone, Copy)]
pub(super) struct Presentation {
    /// None for an opaque surface, which has no thickness.
    pub blend: Option<Blend>,
    pub write_depth: bool,
}

impl Steps<'_, '_> {
    pub fn shade_and_present(&mut self, shadings: &Shadings, targets: &Targets, how: Presentation) {
        if how.blend == Some(Blend::Refract) && !how.write_depth && targets.allows_direct_writes() {
            return self.shade_directly(shadings, targets);
        }
        let tested = targets.needs_depth_test() || how.write_depth && targets.has(Slot::DepthTarget);
        let size = [targets.viewport.width, targets.viewport.height];
        self.plan.need(Resource::Shaded, Need::Image(Format::Rgba16Float, size));
        for (resource, format, switch, kept) in [
            (
                Resource::ShadedDepth,
                Format::R32Float,
                Switches::KEEP_DEPTH,
                tested || targets.has_outputs() || targets.has(Slot::MotionOutput),
            ),
            (Resource::ShadedSurface, Format::Rgba32Float, Switches::KEEP_SURFACE, targets.has_outputs()),
            (Resource::ShadedTint, Format::Rgba16Float, Switches::KEEP_TINT, targets.has(Slot::ColorOutput)),
        ] {
            self.plan.need(resource, Need::Image(format, if kept { size } else { [1, 1] }));
            self.switches |= switch.when(kept);
        }
        if let Some(slot) = targets.multisampled(targets.color_source)
            && (how.blend == Some(Blend::Refract) || shadings.any_custom())
        {
            targets.resolve_color(self.plan, slot, how.blend.is_some());
        }
        shadings.run(self);

        self.plan.pass("present");
        let shader = if tested { &shaders::PRESENT_TESTED } else { &shaders::PRESENT_UNTESTED };
        let color = targets.has(Slot::ColorTarget).then_some(Target::Host(Slot::ColorTarget));
        if color.is_some() || tested && how.write_depth {
            let blending = match how.blend {
                None | Some(Blend::Refract) => Blending::Replace,
                Some(Blend::Alpha | Blend::Additive) => Blending::Over,
                Some(Blend::Multiply) => Blending::Multiply,
            };
            self.draw_tiles(
                Call::new(if color.is_some() { shader } else { &shaders::PRESENT_DEPTH_ALONE }, Switches::default(), 0),
                color,
                blending,
                tested.then_some(how.write_depth),
            );
        }
        for (slot, channel) in [
            (Slot::DepthOutput, shaders::SHOW_DEPTH),
            (Slot::NormalOutput, shaders::SHOW_NORMAL),
            (Slot::ThicknessOutput, shaders::SHOW_THICKNESS),
            (Slot::ColorOutput, shaders::SHOW_TINT),
        ] {
            if targets.has(slot) && (slot != Slot::ThicknessOutput || how.blend.is_some()) {
                let tested = tested && targets.samples(slot) == targets.samples(Slot::DepthTarget);
                let shader = if tested { shader } else { &shaders::PRESENT_UNTESTED };
                let call = Call::new(shader, Switches::OUTPUT, channel);
                self.draw_tiles(call, Some(Target::Host(slot)), Blending::Replace, tested.then_some(false));
            }
        }
    }

    /// Shades into the colour target itself, from a copy of the scene if that is the same image.
    fn shade_directly(&mut self, shadings: &Shadings, targets: &Targets) {
        let copied = targets.images.color_target.filter(|_| targets.reads_color_target());
        if let Some(target) = copied {
            self.plan.pass("copy");
            self.plan.need(Resource::ColorSource, Need::Attachment(Format::Rgba16Float, target.size));
            self.plan.push(Step::Copy(Slot::ColorTarget, Resource::ColorSource, targets.viewport));
            self.plan.push(Step::Bind(Resource::ColorSource, Source::Own(Resource::ColorSource)));
        }
        self.plan.push(Step::Bind(Resource::Shaded, Source::Host(Slot::ColorTarget)));
        self.switches |= Switches::DIRECT;
        shadings.run(self);
        self.plan.push(Step::Bind(Resource::Shaded, Source::Own(Resource::Shaded)));
        targets.bind_sources(self.plan);
    }

    /// Where the scene's depth cannot be read, a hardware test tells refraction which pixels are foreground.
    pub fn mark_unhidden(&mut self, targets: &Targets, blend: Blend) {
        let blind = targets.depth_source.is_none() && blend == Blend::Refract;
        if let Some(depth) = targets.images.depth_target.filter(|_| blind) {
            self.switches |= Switches::MASKED;
            self.plan.pass("mask");
            self.plan.need(Resource::Unhidden, Need::Attachment(Format::R8Unorm, depth.size));
            let call = Call::new(&shaders::PRESENT_MASK, Switches::default(), 0);
            self.draw_tiles(call, Some(Target::Own(Resource::Unhidden)), Blending::Replace, Some(false));
        }
    }

    /// `write_depth` is `None` for a draw that is not tested.
    pub fn draw_tiles(&mut self, call: Call, target: Option<Target>, blending: Blending, write_depth: Option<bool>) {
        let depth = write_depth.map(|write| DepthTest { reversed: self.job.near_depth == 1.0, write });
        let vertices = Vertices::Indirect(Resource::Indirect, offset_of!(Indirect, quads));
        let ([x, y], [width, height]) =
            (self.job.area_origin.map(i32::cast_unsigned), self.job.area_size.map(i32::cast_unsigned));
        let area = Viewport { x, y, width, height };
        self.plan.push(Step::Draw(call, Draw { vertices, area, target, blending, depth }));
    }
}
