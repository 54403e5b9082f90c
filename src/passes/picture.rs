//! What all stages of one record call share.

use super::lens::Lens;
use super::targets::Targets;
use crate::error::{Result, ensure};
use crate::plan::{Slot, Source};
use crate::scene::{FrozenActor, LookDesc, Snapshot};
use crate::{Camera, Lighting, Texture, ViewDesc};

/// The most full fluids, and the most simple ones, that a view draws one after another. Each costs a frame's work.
const MAX_FLUIDS: usize = 16;

pub(super) struct Picture<'a> {
    pub snapshot: &'a Snapshot,
    pub view: ViewDesc,
    pub camera: Camera,
    pub lighting: Lighting,
    pub targets: Targets,
    pub lens: Lens,
    /// The name and size of each lent buffer.
    pub buffers: Vec<(u64, u64)>,
}

impl Picture<'_> {
    /// Where a texture's pixels are, or none for no texture.
    pub fn texture(&self, texture: Texture) -> Result<Option<Source>> {
        let Some(pixels) = self.snapshot.textures.get(&texture) else { return Ok(None) };
        let lent = self.targets.images.textures.iter().position(|(lent, _)| *lent == texture);
        let source = pixels.clone().map(Source::Pixels).or(lent.map(|index| Source::Host(Slot::Texture(index))));
        ensure!(
            source.is_some(),
            InvalidArgument,
            "a look or lens has a lent texture that is not in textures; lend its image in every record call"
        );
        Ok(source)
    }

    /// The view's actors. Empty and unseen ones count too, so that what they need is checked on the first frame.
    pub fn chosen(&self) -> impl Iterator<Item = &FrozenActor> {
        self.snapshot.actors.iter().filter(|actor| actor.desc.layers & self.view.layer_mask != 0)
    }

    pub fn shows(&self, actor: &FrozenActor) -> bool {
        actor.desc.layers & self.view.layer_mask != 0 && actor.particles.count() > 0
    }

    pub fn check_shading_textures(&self, drawn: impl Fn(&LookDesc) -> bool) -> Result<()> {
        let shadings = self.chosen().filter(|actor| drawn(&actor.look)).filter_map(|actor| actor.custom.as_ref());
        shadings.flat_map(|custom| custom.textures).try_for_each(|texture| self.texture(texture).map(drop))
    }

    /// The distinct values that the looks of the view's actors give.
    pub fn distinct<T: PartialEq>(&self, value: impl Fn(&LookDesc) -> Option<T>) -> Vec<T> {
        let mut values = Vec::new();
        for value in self.chosen().filter_map(|actor| value(&actor.look)) {
            if !values.contains(&value) {
                values.push(value);
            }
        }
        values
    }

    /// The distinct settings among the view's fluids of one kind.
    pub fn distinct_fluids<T: PartialEq>(&self, settings: impl Fn(&LookDesc) -> Option<T>) -> Result<Vec<T>> {
        let found = self.distinct(settings);
        ensure!(
            found.len() <= MAX_FLUIDS,
            LimitExceeded,
            "the view has more than {MAX_FLUIDS} fluid looks that cannot share a surface; give them the same settings, \
             and vary actor.color instead"
        );
        Ok(found)
    }
}
