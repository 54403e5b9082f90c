//! Puts the sprites on the picture, sorts them by depth, and lists them by cell in that order.

use glam::UVec2;

use super::Sprites;
use crate::passes::Picture;
use crate::passes::grid::folded;
use crate::plan::{Blending, Call, DepthTest, Draw, Format, Groups, Need, Plan, Step, Target, Vertices};
use crate::shaders::{self, GROUP_SIZE, Resource, SoftDetail, SoftPaint, SoftPlace, SoftState, SoftView, Switches};
use crate::shaders::{SOFT_DIGIT_BITS, SOFT_DIGITS, SOFT_LIST_BLOCK, SOFT_MEAN_CELLS};

/// Two halves of this many words are the largest storage buffer that every Vulkan device has.
const MOST_ENTRIES: u32 = 1 << 24;
/// List entries beyond two for each sprite.
const SPARE_ENTRIES: u32 = 1 << 20;

/// The sizes of the sort's buffers.
pub(super) struct Layout {
    pub capacity: u32,
    pub offsets_start: u32,
}

impl Layout {
    pub fn new(sprites: u32, tiles: UVec2) -> Self {
        let most = sprites * tiles.element_product().min(SOFT_MEAN_CELLS);
        let capacity = most.min(2 * sprites + SPARE_ENTRIES).min(MOST_ENTRIES);
        // The tallies of levels are fewer than those of digits.
        Self { capacity, offsets_start: SOFT_DIGITS * (1 + most_blocks(capacity)) }
    }
}

/// The most blocks that up to so many keys are sorted in.
fn most_blocks(keys: u32) -> u32 {
    keys.div_ceil(shaders::SOFT_SHORTEST_BLOCK)
        .min(shaders::SOFT_SPREAD)
        .max(keys.div_ceil(shaders::SOFT_LONGEST_BLOCK))
}

/// Keys in one half of the sort's buffers.
#[derive(Clone, Copy)]
struct Keys {
    half: u32,
    /// At most this many, of at most this value.
    count: u32,
    greatest: u32,
    flags: u32,
}

impl Keys {
    /// Returns the half that then holds them.
    fn sort(self, plan: &mut Plan) -> u32 {
        let passes = (self.greatest | 1).ilog2() / SOFT_DIGIT_BITS + 1;
        for pass in 0..passes {
            let argument =
                self.flags | (pass * SOFT_DIGIT_BITS) | (shaders::SOFT_FROM_SECOND_HALF * ((self.half + pass) % 2));
            let blocks = Groups::Direct([most_blocks(self.count), 1]);
            if pass > 0 {
                plan.dispatch(&shaders::SOFT_SORT_COUNT_DIGITS, Switches::default(), argument, blocks);
            }
            plan.dispatch(&shaders::SOFT_SORT_SCAN, Switches::default(), argument, Groups::Direct([SOFT_DIGITS, 1]));
            plan.dispatch(&shaders::SOFT_SORT_SCATTER, Switches::default(), argument, blocks);
        }
        (self.half + passes) % 2
    }
}

impl Sprites {
    pub(super) fn make_lists(&self, plan: &mut Plan, picture: &Picture, chunks: u32) {
        let view = self.view.get();
        let (count, cells) =
            (view.sprite_count, (((UVec2::from(view.tiles) - 1) >> view.finest_level) + 1).element_product());
        self.declare(plan, &view, cells);
        plan.pass("sort sprites");
        plan.dispatch(&shaders::SOFT_PROJECT, self.switches, 0, folded(chunks));
        let greatest = view.depths[1].to_bits().saturating_sub(view.depths[0].to_bits());
        let half = Keys { half: 0, count, greatest, flags: 0 }.sort(plan);
        if view.limits == shaders::SOFT_PROBED_LIMITS {
            self.probe(plan, picture, half * view.capacity);
        }

        plan.pass("list sprites");
        let blocks = folded(count.div_ceil(SOFT_LIST_BLOCK));
        let levels = Groups::Direct([view.level_count, 1]);
        plan.dispatch(&shaders::SOFT_LIST_MEASURE, self.switches, half, blocks);
        plan.dispatch(&shaders::SOFT_SORT_SCAN, self.switches, shaders::SOFT_OF_LEVELS, levels);
        plan.dispatch(&shaders::SOFT_LIST_EMIT, self.switches, half, blocks);
        let entries =
            Keys { half: 1 - half, count: view.capacity, greatest: cells - 1, flags: shaders::SOFT_OF_ENTRIES };
        let half = entries.sort(plan);
        plan.dispatch(&shaders::SOFT_LIST_FIND, self.switches, half, Groups::Direct([cells.div_ceil(GROUP_SIZE), 1]));
    }

    fn declare(&self, plan: &mut Plan, view: &SoftView, cells: u32) {
        plan.buffer::<SoftPlace>(Resource::SoftPlaces, view.sprite_count);
        plan.buffer::<[f32; 4]>(Resource::SoftAxes, view.sprite_count);
        plan.buffer::<SoftPaint>(Resource::SoftPaints, view.sprite_count);
        if self.switches.has(Switches::SOFT_TEXTURED | Switches::SOFT_LIT | Switches::SOFT_TINTED) {
            plan.buffer::<SoftDetail>(Resource::SoftDetails, view.sprite_count);
        }
        plan.buffer::<u32>(Resource::SoftKeys, 2 * view.capacity);
        plan.buffer::<u32>(Resource::SoftValues, 2 * view.capacity);
        plan.buffer::<[u32; 4]>(Resource::SoftLists, cells);
        let scratch = most_blocks(view.capacity) * shaders::SOFT_SORT_SCRATCH;
        plan.buffer::<u32>(Resource::SoftScratch, scratch.max(SOFT_DIGITS * shaders::SOFT_LANES));
        plan.buffer::<u32>(Resource::SoftTallies, 2 * view.offsets_start);
        plan.cleared::<u32>(Resource::SoftTallies, 0..view.offsets_start);
        plan.cleared::<SoftState>(Resource::SoftState, 0..1);
    }

    fn probe(&self, plan: &mut Plan, picture: &Picture, first: u32) {
        let size = picture.targets.images.depth_target.map_or([1, 1], |image| image.size);
        plan.pass("probe depth");
        plan.need(Resource::SoftLimits, Need::Attachment(Format::R32Float, size));
        let draw = Draw {
            vertices: Vertices::Direct(6 * self.job.particles),
            area: picture.targets.viewport,
            target: Some(Target::Own(Resource::SoftLimits)),
            blending: Blending::Replace,
            depth: Some(DepthTest { reversed: picture.lens.reversed, write: false }),
        };
        plan.push(Step::Draw(Call::new(&shaders::SOFT_PROBE, self.switches, first), draw));
    }
}
