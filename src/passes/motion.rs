//! Motion vectors for a job's shaded surface.

use glam::{DMat4, DVec2, DVec3, Mat4};

use super::Picture;
use super::job::Job;
use super::visibility::Steps;
use crate::plan::{Blending, Call, Slot, Target};
use crate::shaders::{self, MotionBlock, Resource};

impl Steps<'_, '_> {
    /// It needs `Winners`, and the depth that shading kept.
    pub fn draw_motion(&mut self, picture: &Picture, job: &Job) {
        let (camera, targets) = (&picture.camera, &picture.targets);
        if !targets.has(Slot::MotionOutput) {
            return;
        }
        let matrix = |values| Mat4::from_cols_array(values).as_dmat4();
        let jitter = DVec2::from(camera.jitter.map(f64::from));
        let previous = match camera.previous_view_projection == [0.0; 16] {
            true => DMat4::from_translation(-jitter.extend(0.0)) * matrix(&camera.projection) * matrix(&camera.view),
            false => matrix(&camera.previous_view_projection),
        };
        let down = if camera.clip_y_up { -0.5 } else { 0.5 };
        let to_picture =
            DMat4::from_translation(DVec3::new(0.5, 0.5, 0.0)) * DMat4::from_scale(DVec3::new(0.5, down, 1.0));

        let mut table = vec![[[0f32; 4]; 3]; job.members[job.members.len() - 1] + 1];
        for (&index, actor) in job.members.iter().zip(job.actors(picture)) {
            let mut before = actor.previous;
            before.translation -= job.lens.origin;
            let from_view = job.lens.actor_to_view(actor.desc.transform()).inverse();
            let whole = to_picture * previous * DMat4::from(before * from_view);
            table[index] = [0, 1, 3].map(|row| whole.row(row).as_vec4().into());
        }
        let block = MotionBlock {
            jitter: (jitter * DVec2::new(0.5, down)).as_vec2().into(),
            scale: camera.motion_scale,
            seconds: camera.frame_seconds,
            ..MotionBlock::default()
        };
        self.plan.pass("motion");
        self.plan.constants(Resource::Motion, &[block]);
        self.plan.constants(Resource::PreviousPlaces, &table);
        let tested =
            targets.has(Slot::DepthTarget) && targets.samples(Slot::DepthTarget) == targets.samples(Slot::MotionOutput);
        let shader = if tested { &shaders::MOTION_TESTED } else { &shaders::MOTION_UNTESTED };
        let target = Some(Target::Host(Slot::MotionOutput));
        self.draw_tiles(Call::new(shader, self.switches, 0), target, Blending::Replace, tested.then_some(false));
    }
}
