//! Checks the host's images against each other, and settles what is read from which.

use crate::error::{Result, ensure};
use crate::plan::{ImageInfo, Plan, SAMPLED_USAGE, Slot, Source, Step};
use crate::shaders::Resource;
use crate::{Blend, Frame, Images, Limits, Viewport};

pub(super) struct Targets {
    pub viewport: Viewport,
    pub images: Images<ImageInfo>,
    /// Where the scene's colour can be read.
    pub color_source: Option<Slot>,
    /// Where the scene's depth can be read.
    pub depth_source: Option<Slot>,
}

impl Targets {
    pub fn new(frame: &Frame<ImageInfo>, limits: &Limits) -> Result<Self> {
        let images = frame.images.clone();
        let written = || images.iter().filter(|(slot, _)| !slot.is_source());
        let Some((_, first)) = written().next() else {
            return Err(crate::Error::InvalidArgument("there is nothing to draw into; give a color_target".into()));
        };
        ensure!(
            !frame.stages.shadow || images.depth_target.is_some(),
            InvalidArgument,
            "stages.shadow is set, but there is no depth_target; give the shadow map"
        );
        let whole = Viewport { x: 0, y: 0, width: first.size[0], height: first.size[1] };
        let viewport = if frame.viewport == Viewport::default() { whole } else { frame.viewport };
        let Viewport { x, y, width, height } = viewport;
        ensure!(
            width > 0 && height > 0,
            InvalidArgument,
            "viewport is {width}x{height}; give at least one pixel, or all zeros"
        );
        for (slot, image) in images.iter().filter(|(slot, _)| slot.holds_viewport()) {
            let (name, [columns, rows], largest) = (slot.name(), image.size, limits.max_image_size);
            ensure!(
                columns.max(rows) <= largest,
                LimitExceeded,
                "{name} is {columns}x{rows}, but the limit is {largest} each way"
            );
            ensure!(
                x.saturating_add(width) <= columns && y.saturating_add(height) <= rows,
                InvalidArgument,
                "viewport is {width}x{height} at ({x}, {y}), but {name} is {columns}x{rows}; keep it inside every image"
            );
        }
        ensure!(
            width * height <= limits.max_viewport_pixels,
            LimitExceeded,
            "viewport is {width}x{height}, but the limit is {} pixels; draw it as several views",
            limits.max_viewport_pixels
        );
        for (slot, image) in written() {
            let name = slot.name();
            ensure!(
                images.depth_target.is_none_or(|depth| depth.size == image.size),
                InvalidArgument,
                "{name} and depth_target differ in size; they are attached together, so make them equal"
            );
            ensure!(
                slot == Slot::ColorTarget || slot == Slot::DepthTarget || image.same_as == slot,
                InvalidArgument,
                "{name} is the same image as {}; give each output its own",
                image.same_as.name()
            );
        }

        let readable =
            |slots: [Slot; 2]| slots.into_iter().find(|&slot| images.get(slot).is_some_and(|image| image.sampled));
        let color_source = readable([Slot::ColorSource, Slot::ColorTarget]);
        // A copy has lost the samples that show beside an edge.
        let many = images.depth_target.is_some_and(|image| image.samples > 1);
        let depth_source = readable(if many {
            [Slot::DepthTarget, Slot::DepthSource]
        } else {
            [Slot::DepthSource, Slot::DepthTarget]
        });
        let targets = Self { viewport, images, color_source, depth_source };
        targets.check_samples()?;
        Ok(targets)
    }

    fn check_samples(&self) -> Result<()> {
        let depth_samples = self.images.depth_target.map(|image| image.samples);
        for (slot, image) in self.images.iter() {
            let (name, samples) = (slot.name(), image.samples);
            let suits = match slot {
                Slot::ColorTarget => depth_samples.is_none_or(|depth| depth == samples),
                Slot::DepthTarget | Slot::DepthSource => true,
                _ if slot.is_source() => samples == 1 || image.same_as == Slot::ColorTarget,
                _ => self.depth_source.is_some() || depth_samples.is_none_or(|depth| depth == samples),
            };
            ensure!(
                suits || slot.is_source(),
                InvalidArgument,
                "{name} and depth_target differ in samples; they are attached together, so make them equal"
            );
            ensure!(suits, Unsupported, "{name} has {samples} samples a pixel; give a resolved image");
        }
        Ok(())
    }

    /// Refuses an effect that would have to learn of a multisampled depth from the hardware's test.
    pub fn check_depth_samples(&self, effect: &str) -> Result<()> {
        ensure!(
            self.depth_source.is_some() || self.samples(Slot::DepthTarget) == 1,
            Unsupported,
            "{effect} must read a multisampled scene's depth; give a depth_source, or a depth_target with \
             {SAMPLED_USAGE}"
        );
        Ok(())
    }

    /// Reads the scene's colour from the target, if that can be sampled.
    pub fn prefer_color_target(&mut self) {
        if self.images.color_target.is_some_and(|image| image.sampled) {
            self.color_source = Some(Slot::ColorTarget);
        }
    }

    pub fn has(&self, slot: Slot) -> bool {
        self.images.get(slot).is_some()
    }

    /// One over an image's size.
    pub fn texel(&self, slot: Option<Slot>) -> [f32; 2] {
        slot.and_then(|slot| self.images.get(slot)).map_or([1; 2], |image| image.size).map(|side| 1.0 / side as f32)
    }

    /// Whether shaders see the depth target as it is, so that a hardware test would add nothing.
    fn reads_depth_target(&self) -> bool {
        let source = self.depth_source.and_then(|slot| self.images.get(slot));
        source.is_some_and(|image| image.same_as == Slot::DepthTarget && image.samples == 1)
    }

    pub fn has_outputs(&self) -> bool {
        [Slot::DepthOutput, Slot::NormalOutput, Slot::ThicknessOutput, Slot::ColorOutput]
            .into_iter()
            .any(|slot| self.has(slot))
    }

    /// Whether a draw that writes no depth needs the hardware's test.
    pub fn needs_depth_test(&self) -> bool {
        self.has(Slot::DepthTarget) && !self.reads_depth_target()
    }

    pub fn reads_color_target(&self) -> bool {
        self.color_source.and_then(|slot| self.images.get(slot)).is_some_and(|image| image.same_as == Slot::ColorTarget)
    }

    /// Whether a shader that reads the scene's colour can write the target itself, which saves drawing its results.
    pub fn allows_direct_writes(&self) -> bool {
        let writable = |target: ImageInfo| target.storable && (target.copyable || !self.reads_color_target());
        self.images.color_target.is_some_and(writable) && !self.has_outputs() && !self.needs_depth_test()
    }

    /// Refuses a fluid that must read the scene's colour if it cannot.
    pub fn check_blend(&self, blend: Blend) -> Result<()> {
        ensure!(
            blend != Blend::Refract || self.color_source.is_some() || !self.has(Slot::ColorTarget),
            Unsupported,
            "a refracting fluid must read the scene's colour; give a color_source, or a color_target with \
             {SAMPLED_USAGE}, or choose another blend"
        );
        if blend == Blend::Refract { self.check_depth_samples("a refracting fluid") } else { Ok(()) }
    }

    /// Binds the host's own sources, or the copies of multisampled ones.
    pub fn bind_sources(&self, plan: &mut Plan) {
        let environment = self.has(Slot::Environment).then_some(Slot::Environment);
        let sources = [
            (Resource::ColorSource, self.color_source),
            (Resource::DepthSource, self.depth_source),
            (Resource::Environment, environment),
        ];
        for (resource, slot) in sources {
            if let Some(slot) = slot {
                let source = if self.samples(slot) == 1 { Source::Host(slot) } else { Source::Own(resource) };
                plan.push(Step::Bind(resource, source));
            }
        }
    }
}
