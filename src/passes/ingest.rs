//! Reads an actor's particles from the buffers that a frame lends.

use super::Picture;
use super::grid::folded;
use crate::error::{Error, Result, ensure};
use crate::plan::{Plan, Source, Step};
use crate::scene::{BufferArray, BufferParticles, Packed};
use crate::shaders::{self, GROUP_SIZE, LentArray, LentBlock, Resource, Switches};

impl Picture<'_> {
    /// A buffer's index in the frame, and its size.
    fn lent(&self, array: BufferArray) -> Option<(usize, u64)> {
        let index = self.buffers.iter().position(|(name, _)| array.is_given() && *name == array.buffer)?;
        Some((index, self.buffers[index].1))
    }

    /// How many values of this size the array's buffer has room for.
    fn room(&self, array: BufferArray, size: u32) -> Option<u64> {
        let rest = self.lent(array)?.1.checked_sub(u64::from(array.offset) + u64::from(size));
        Some(rest.map_or(0, |rest| rest / u64::from(array.step(size)) + 1))
    }

    /// Checks that the frame lends all that these particles need.
    pub fn check_buffers(&self, particles: &BufferParticles) -> Result<()> {
        for (name, array, size) in particles.arrays() {
            let buffer = array.buffer;
            let room = self.room(array, size).ok_or_else(|| {
                Error::InvalidArgument(format!(
                    "an actor has its {name} in the buffer {buffer}, which is not in buffers; lend it in every record \
                     call that draws particles"
                ))
            })?;
            let needed = match name {
                "live_count" => 1,
                "active" => particles.count,
                _ if particles.active.is_given() => 0,
                _ => particles.count,
            };
            ensure!(
                room >= needed.into(),
                InvalidArgument,
                "the buffer {buffer} has room for {room} {name}, but an actor has {needed}; check the offset, the \
                 stride and the buffer's size"
            );
        }
        Ok(())
    }
}

/// Fills the slots from `first`. `moving` says whether the velocities are used, and `spinning` what sprites read.
pub(super) fn ingest(plan: &mut Plan, picture: &Picture, packed: &Packed, first: u32, [moving, spinning]: [bool; 2]) {
    let Some(particles) = packed.lent.as_deref() else { return };
    plan.pass("read buffers");
    let mut bind = |resource: Resource, choices: &[(BufferArray, u32)]| {
        let given = choices.iter().find_map(|&(array, size)| Some((picture.lent(array)?.0, array, size)));
        plan.push(Step::Bind(resource, given.map_or(Source::Own(resource), |(index, ..)| Source::Buffer(index))));
        given.map_or_else(LentArray::default, |(_, array, size)| LentArray {
            offset: array.offset / 4,
            stride: array.step(size) / 4,
        })
    };
    let when = |wanted: bool, array: BufferArray| if wanted { array } else { BufferArray::default() };
    let values = particles.arrays().filter(|(name, ..)| !matches!(*name, "active" | "live_count"));
    let length = values.filter_map(|(_, array, size)| picture.room(array, size)).min().unwrap_or(0);
    let block = LentBlock {
        low: packed.low.truncate().into(),
        radius: particles.radius,
        high: packed.high.truncate().into(),
        max_radius: packed.reach,
        first,
        count: particles.count,
        length: length.min(u32::MAX.into()) as u32,
        max_speed: packed.top_speed,
        positions: bind(Resource::LentPositions, &[(particles.positions, 12)]),
        radii: bind(Resource::LentRadii, &[(particles.radii, 4)]),
        colors: bind(Resource::LentColors, &[(particles.colors, 16), (particles.colors_srgb, 4)]),
        velocities: bind(Resource::LentVelocities, &[(when(moving, particles.velocities), 12)]),
        shape_a: bind(Resource::LentShapeA, &[(particles.axes[0], 16), (particles.orientations, 16)]),
        shape_b: bind(Resource::LentShapeB, &[(particles.axes[1], 16), (particles.principal_radii, 12)]),
        shape_c: bind(Resource::LentShapeC, &[(particles.axes[2], 16)]),
        rotations: bind(Resource::LentRotations, &[(when(spinning, particles.rotations), 4)]),
        frames: bind(Resource::LentFrames, &[(when(spinning, particles.frames), 4)]),
        indices: bind(Resource::LentIndices, &[(particles.active, 4)]),
        live_count: bind(Resource::LentLiveCount, &[(particles.live_count, 4)]),
        srgb: particles.colors_srgb.is_given().into(),
        ..LentBlock::default()
    };
    plan.constants(Resource::Lent, &[block]);
    let groups = folded(particles.count.div_ceil(GROUP_SIZE));
    plan.dispatch(&shaders::INGEST, Switches::default(), 0, groups);
    if [block.velocities, block.rotations, block.frames].iter().any(|array| array.stride != 0) {
        plan.dispatch(&shaders::INGEST_MOTION, Switches::default(), 0, groups);
    }
}
