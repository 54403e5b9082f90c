//! The last steps of a job: shade the listed tiles in compute, then draw them into the host's images.

use std::mem::offset_of;

use super::targets::Targets;
use super::visibility::Steps;
use crate::Viewport;
use crate::plan::{Blending, Call, DepthTest, Draw, Format, Groups, Need, Slot, Step, Target, Vertices};
use crate::shaders::{self, Indirect, Resource, Shader, Switches};

/// How a shaded surface joins the host's images.
pub(super) struct Presentation {
    pub blending: Blending,
    pub write_depth: bool,
    pub has_thickness: bool,
}

impl Steps<'_, '_> {
    pub fn shade(&mut self, shader: &'static Shader) {
        self.plan.pass("shade");
        self.run(shader, 0, Groups::Indirect(Resource::Indirect, offset_of!(Indirect, pixels)));
    }

    pub fn shade_and_present(&mut self, shade: &'static Shader, targets: &Targets, how: &Presentation) {
        let tested = targets.needs_depth_test() || how.write_depth && targets.has(Slot::DepthTarget);
        let outputs = [
            (Slot::DepthOutput, shaders::SHOW_DEPTH, true),
            (Slot::NormalOutput, shaders::SHOW_NORMAL, true),
            (Slot::ThicknessOutput, shaders::SHOW_THICKNESS, how.has_thickness),
        ]
        .map(|(slot, channel, exists)| (exists && targets.has(slot)).then_some((slot, channel)));
        let has_outputs = outputs.iter().any(Option::is_some);

        let size = [targets.viewport.width, targets.viewport.height];
        self.plan.need(Resource::Shaded, Need::Image(Format::Rgba16Float, size));
        for (resource, format, switch, kept) in [
            (Resource::ShadedDepth, Format::R32Float, Switches::KEEP_DEPTH, tested || has_outputs),
            (Resource::ShadedSurface, Format::Rgba32Float, Switches::KEEP_SURFACE, has_outputs),
        ] {
            self.plan.need(resource, Need::Image(format, if kept { size } else { [1, 1] }));
            self.switches |= switch.when(kept);
        }
        self.shade(shade);

        self.plan.pass("present");
        let shader = if tested { &shaders::PRESENT_TESTED } else { &shaders::PRESENT_UNTESTED };
        let color = targets.has(Slot::ColorTarget).then_some(Target::Host(Slot::ColorTarget));
        if color.is_some() || tested && how.write_depth {
            let call = Call::new(shader, Switches::default(), 0);
            self.draw_tiles(call, color, how.blending, tested.then_some(how.write_depth));
        }
        for (slot, channel) in outputs.into_iter().flatten() {
            let call = Call::new(shader, Switches::OUTPUT, channel);
            self.draw_tiles(call, Some(Target::Host(slot)), Blending::Replace, tested.then_some(false));
        }
    }

    /// Draws the particles' own depth, tested against the host's.
    pub fn present_raw(&mut self, target: Option<Target>, write_depth: bool) {
        let call = Call::new(&shaders::PRESENT_RAW, Switches::default(), 0);
        self.draw_tiles(call, target, Blending::Replace, Some(write_depth));
    }

    /// `write_depth` is `None` for a draw that is not tested.
    fn draw_tiles(&mut self, call: Call, target: Option<Target>, blending: Blending, write_depth: Option<bool>) {
        let depth = write_depth.map(|write| DepthTest { reversed: self.job.near_depth == 1.0, write });
        let vertices = Vertices::Indirect(Resource::Indirect, offset_of!(Indirect, quads));
        let ([x, y], [width, height]) =
            (self.job.viewport_origin.map(i32::cast_unsigned), self.job.viewport_size.map(i32::cast_unsigned));
        let area = Viewport { x, y, width, height };
        self.plan.push(Step::Draw(call, Draw { vertices, area, target, blending, depth }));
    }
}
