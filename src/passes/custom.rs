//! Hosts' own shading functions. A job finds one surface for all its looks, and shades it once for each function.

use std::sync::Arc;

use super::Picture;
use super::job::Job;
use super::visibility::Steps;
use crate::error::Result;
use crate::plan::{Call, Groups, Slot, Source, Step};
use crate::scene::{Custom, FrozenActor, SHADING_TEXTURES};
use crate::shaders::{self, Indirect, Resource, Shader, Switches};

const TEXTURES: [Resource; SHADING_TEXTURES] =
    [Resource::CustomTexture0, Resource::CustomTexture1, Resource::CustomTexture2, Resource::CustomTexture3];

/// A host's function with the sources of its textures, or none for Mizzle's own shading.
type Way = Option<(Arc<Custom>, Vec<Option<Source>>)>;

/// The ways in which a job's actors are shaded.
pub(super) struct Shadings {
    ways: Vec<Way>,
    /// Mizzle's own shader, and its template for hosts' functions.
    shaders: [&'static Shader; 2],
    switches: Switches,
}

impl Shadings {
    pub fn new(picture: &Picture, job: &Job, shaders: [&'static Shader; 2]) -> Result<Self> {
        let mut shadings = Self { ways: Vec::new(), shaders, switches: Switches::default() };
        for actor in job.actors(picture) {
            if shadings.index(actor) as usize == shadings.ways.len() {
                let sources = |custom: &Arc<Custom>| {
                    custom.textures.iter().map(|&texture| picture.texture(texture)).collect::<Result<_>>()
                };
                let way = actor.custom.as_ref().map(|custom| Ok((custom.clone(), sources(custom)?)));
                shadings.ways.push(way.transpose()?);
            }
        }
        shadings.switches = Switches::MANY_SHADINGS.when(shadings.ways.len() > 1)
            | Switches::SCENE_COLOR.when(picture.targets.color_source.is_some())
            | Switches::CUBE_MAP.when(picture.targets.has(Slot::Environment));
        Ok(shadings)
    }

    /// Mizzle's own shading alone.
    pub fn only(shader: &'static Shader) -> Self {
        Self { ways: vec![None], shaders: [shader; 2], switches: Switches::default() }
    }

    pub fn any_custom(&self) -> bool {
        self.ways.iter().any(Option::is_some)
    }

    pub fn are_many(&self) -> bool {
        self.ways.len() > 1
    }

    /// The argument of the dispatch that shades this actor.
    pub fn index(&self, actor: &FrozenActor) -> u32 {
        let same =
            |way: &Way| way.as_ref().map(|(custom, _)| Arc::as_ptr(custom)) == actor.custom.as_ref().map(Arc::as_ptr);
        self.ways.iter().position(same).unwrap_or(self.ways.len()) as u32
    }

    /// Shades the listed tiles, and then what of them is under water.
    pub fn run(&self, steps: &mut Steps) {
        steps.plan.pass("shade");
        for (way, index) in self.ways.iter().zip(0..) {
            let mut call = Call::new(self.shaders[usize::from(way.is_some())], steps.switches | self.switches, index);
            if let Some((custom, sources)) = way {
                call.function = Some(custom.function.clone());
                steps.plan.constants(Resource::CustomParameters, &custom.parameters);
                for (resource, source) in TEXTURES.into_iter().zip(sources) {
                    steps.plan.push(Step::Bind(resource, source.clone().unwrap_or(Source::Own(resource))));
                }
            }
            let groups = Groups::Indirect(Resource::Indirect, std::mem::offset_of!(Indirect, pixels));
            steps.plan.push(Step::Dispatch(call, groups));
        }
        if steps.job.submerged != 0 {
            steps.plan.pass("underwater");
            steps.plan.dispatch(&shaders::FLUID_SUBMERGED, steps.switches | self.switches, 0, steps.over_area());
        }
    }
}
