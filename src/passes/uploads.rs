//! Joins the uploads of neighbouring actors. Each upload is a copy with a barrier of its own.

use std::borrow::Cow;

use crate::plan::{Plan, Step, bytes};
use crate::shaders::Resource;

/// A gap between two actors is filled if it is no longer than this.
static PADDING: [u8; 1 << 14] = [0; 1 << 14];

struct Run<'a> {
    resource: Resource,
    start: u64,
    end: u64,
    last_actor: usize,
    parts: Vec<Cow<'a, [u8]>>,
}

#[derive(Default)]
pub(super) struct Uploads<'a> {
    runs: Vec<Run<'a>>,
}

impl<'a> Uploads<'a> {
    /// An actor's values, from its first slot. Actors lie in the buffers in their order.
    pub fn add<T: bytemuck::Pod>(&mut self, resource: Resource, actor: usize, first: u32, values: &'a [T]) {
        if values.is_empty() {
            return;
        }
        let (start, part) = (bytes::<T>(first), Cow::from(bytemuck::cast_slice(values)));
        let end = start + part.len() as u64;
        match self.runs.iter_mut().rfind(|run| run.resource == resource).filter(|run| run.last_actor + 1 == actor) {
            Some(run) if start - run.end <= PADDING.len() as u64 => {
                run.parts.extend([PADDING[..(start - run.end) as usize].into(), part]);
                (run.end, run.last_actor) = (end, actor);
            }
            _ => self.runs.push(Run { resource, start, end, last_actor: actor, parts: vec![part] }),
        }
    }

    pub fn finish(self, plan: &mut Plan<'a>) {
        self.runs.into_iter().for_each(|run| plan.push(Step::Upload(run.resource, run.start, run.parts)));
    }
}
