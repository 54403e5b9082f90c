//! Shaders read a multisampled image through a single-sample copy, which takes the name of the source.

use super::targets::Targets;
use crate::plan::{Blending, Call, Draw, Format, Need, Plan, Slot, Source, Step, Target, Vertices};
use crate::shaders::{self, Resource, Shader, Switches};

impl Targets {
    /// Brings the copy of the scene's depth up to date, if there is one.
    pub fn resolve_depth(&self, plan: &mut Plan, reversed: bool) {
        if let Some(slot) = self.multisampled(self.depth_source) {
            plan.pass("resolve samples");
            plan.push(Step::Bind(Resource::DepthSamples, Source::Host(slot)));
            let copy = (Resource::DepthSource, Format::R32Float);
            self.resolve(plan, &shaders::MULTISAMPLE_DEPTH, reversed.into(), slot, copy);
        }
    }

    /// Where shaders can read the colour of a slot, as it is now. With `behind`, that is the colour behind the keys
    /// of the present job, if the depth of each sample is known.
    pub fn resolve_color(&self, plan: &mut Plan, slot: Slot, behind: bool) -> Source {
        if self.samples(slot) == 1 {
            return Source::Host(slot);
        }
        let behind = behind && self.depth_source.is_some_and(|depth| self.samples(depth) == self.samples(slot));
        let shader = if behind { &shaders::MULTISAMPLE_COLOR_BEHIND } else { &shaders::MULTISAMPLE_COLOR };
        plan.pass("resolve samples");
        plan.push(Step::Bind(Resource::ColorSamples, Source::Host(slot)));
        self.resolve(plan, shader, 0, slot, (Resource::ColorSource, Format::Rgba16Float));
        Source::Own(Resource::ColorSource)
    }

    /// The slot, if its image has several samples a pixel.
    pub fn multisampled(&self, slot: Option<Slot>) -> Option<Slot> {
        slot.filter(|&slot| self.samples(slot) > 1)
    }

    pub fn samples(&self, slot: Slot) -> u32 {
        self.images.get(slot).map_or(1, |image| image.samples)
    }

    fn resolve(&self, plan: &mut Plan, shader: &'static Shader, argument: u32, from: Slot, to: (Resource, Format)) {
        plan.need(to.0, Need::Attachment(to.1, self.images.get(from).map_or([1; 2], |image| image.size)));
        let (vertices, target) = (Vertices::Direct(6), Some(Target::Own(to.0)));
        let draw = Draw { vertices, area: self.viewport, target, blending: Blending::Replace, depth: None };
        plan.push(Step::Draw(Call::new(shader, Switches::default(), argument), draw));
    }
}
