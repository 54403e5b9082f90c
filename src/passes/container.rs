//! A job's containers, as `shaders/common/container.wgsl` reads them.

use glam::{DAffine3, DMat4, DVec4, Mat3, Vec3};

use super::job::Job;
use crate::plan::Plan;
use crate::scene::{ContainerShape, FrozenActor, LookDesc};
use crate::shaders::{ContainerBlock, Resource, Switches};

#[derive(Default)]
pub(super) struct Containers(Vec<ContainerBlock>);

impl Containers {
    /// One more than the index of the actor's container, or 0 if it has none.
    pub fn add(&mut self, job: &Job, actor: &FrozenActor) -> u32 {
        let container = &actor.desc.container;
        if !container.clips() || !matches!(actor.look, LookDesc::Fluid(_)) {
            return 0;
        }
        let to_view = DMat4::from(job.lens.actor_to_view(actor.desc.transform()));
        let axes = if container.shape == ContainerShape::None {
            Mat3::IDENTITY
        } else {
            Mat3::from_cols_array(&container.axes)
        };
        let pose = DAffine3::from_mat3_translation(axes.as_dmat3(), Vec3::from(container.centre).as_dvec3());
        let to_unit = (to_view * pose).inverse();
        let rows = [0, 1, 2].map(|row| to_unit.row(row));
        let mut block = ContainerBlock {
            to_unit: rows.map(|row| row.as_vec4().into()),
            least_axis: rows.iter().map(|row| row.truncate().length_squared()).sum::<f64>().sqrt().recip() as f32,
            shape: container.shape as u32,
            plane_count: container.plane_count,
            spills: container.spills.into(),
            ..ContainerBlock::default()
        };
        for (entry, plane) in block.planes.iter_mut().zip(container.planes()) {
            let seen: DVec4 = to_view.inverse().transpose() * plane.as_dvec4();
            *entry = (seen / seen.truncate().length()).as_vec4().into();
        }
        self.0.push(block);
        self.0.len() as u32
    }

    pub fn upload(self, plan: &mut Plan) -> Switches {
        if !self.0.is_empty() {
            plan.constants(Resource::Containers, &self.0);
        }
        Switches::CONTAINED.when(!self.0.is_empty())
    }
}
