//! Rain on the lens: lists the tiles that hold rain, shades them in compute, and writes only their wet pixels.

mod bins;

use bytemuck::Pod;
use glam::{DVec3, UVec2, Vec2, Vec3};

use self::bins::Bins;
use super::Picture;
use crate::error::{Error, Result, ensure};
use crate::plan::{Blending, Call, Draw, Format, Groups, Need, Plan, SAMPLED_USAGE, Slot, Source, Step};
use crate::plan::{Target, Vertices};
use crate::rain::FrozenLens;
use crate::shaders::{self, RAIN_GLASS_WIDTH, RAIN_TILE, RainBlock, RainCell, RainDrop, Resource, Switches};
use crate::{DropSpace, Lens};

/// The offset at a drop's outline at an intensity of 1, in picture heights.
const REFRACTION: f32 = 0.2;
/// The rows of the small picture that drops refract and mist blurs.
const HAZE_ROWS: u32 = 180;
/// With rain in fewer than one cell in this many, drawing it costs less than the copy that direct writes need.
const SPARSE: usize = 8;

pub(super) struct Rain {
    block: RainBlock,
    bins: Bins,
    cells: Vec<RainCell>,
    /// Where the picture is read, if there is a colour target.
    source: Option<Slot>,
    normal_map: Option<Source>,
    switches: Switches,
}

impl Rain {
    /// The rain on the view's lens, unless it is dry. All checks come here.
    pub fn new(picture: &Picture) -> Result<Option<Self>> {
        let (handle, targets) = (picture.view.lens, &picture.targets);
        if handle == Lens::default() {
            return Ok(None);
        }
        let lens = picture.snapshot.lenses.get(handle).ok_or_else(|| {
            Error::InvalidHandle(
                "view.lens was destroyed, belongs to another context or is newer than the frame's commit; \
                 give the view a live lens or none"
                    .into(),
            )
        })?;
        // The target comes first, since it also holds what Mizzle has drawn.
        let source = match targets.images.color_target {
            Some(target) if target.sampled => Some(Slot::ColorTarget),
            Some(_) => {
                ensure!(
                    targets.color_source.is_some(),
                    Unsupported,
                    "view.lens needs the picture, but color_target lacks {SAMPLED_USAGE}; add it, or give a \
                     color_source"
                );
                targets.color_source
            }
            None if targets.has(Slot::RainOutput) => None,
            None => return Ok(None),
        };
        let normal_map = picture.texture(lens.desc.normal_map)?;
        let misted = lens.mist.level > 0.0;
        if lens.drops.is_empty() && lens.pushed.drops.is_empty() && !misted {
            return Ok(None);
        }

        let mut block = block(picture, lens, source);
        let bins = list_drops(picture, lens, block.pixels.into(), normal_map.is_some());
        block.cell_shift = bins.shift;
        let cells = bins.cells(misted);
        let switches = Switches::RAIN_MISTED.when(misted)
            | Switches::RAIN_MAPPED.when(normal_map.is_some())
            | Switches::RAIN_DOWNSAMPLED.when(block.downsample > 1);
        Ok((!cells.is_empty()).then_some(Self { block, bins, cells, source, normal_map, switches }))
    }

    pub fn draw<'a>(&self, plan: &mut Plan<'a>, picture: &Picture<'a>) {
        let targets = &picture.targets;
        let dense = SPARSE * self.cells.len() >= self.bins.size.element_product() as usize;
        let direct = targets
            .images
            .color_target
            .filter(|target| target.storable && (self.source != Some(Slot::ColorTarget) || target.copyable && dense));
        let drawn = [
            targets.has(Slot::RainOutput).then_some((Slot::RainOutput, Switches::RAIN_OUTPUT)),
            (self.source.is_some() && direct.is_none()).then_some((Slot::ColorTarget, Switches::default())),
        ];
        let runs = if drawn.iter().any(Option::is_some) { self.bins.runs(&self.cells) } else { Vec::new() };

        plan.pass("upload");
        plan.constants(Resource::Rain, &[self.block]);
        upload_list(plan, Resource::RainCells, &self.cells);
        if !self.bins.drops.is_empty() {
            upload_list(plan, Resource::RainDrops, &self.bins.drops);
            upload_list(plan, Resource::RainLinks, &self.bins.links);
        }
        if !runs.is_empty() {
            upload_list(plan, Resource::RainRuns, &runs);
        }
        if self.bins.thinned > 0 {
            plan.dispatch(&shaders::RAIN_COUNT, Switches::default(), self.bins.thinned, Groups::Direct([1, 1]));
        }
        let sources = [
            (Resource::RainPicture, self.source.map(|slot| targets.resolve_color(plan, slot, false))),
            (Resource::RainNormalMap, self.normal_map.clone()),
        ];
        for (resource, source) in sources {
            if let Some(source) = source {
                plan.push(Step::Bind(resource, source));
            }
        }
        self.make_haze(plan, picture.snapshot.lenses.get(picture.view.lens).map_or(&[], |lens| &lens.mist.wiped));
        if self.block.downsample > 1 {
            plan.pass("rain offsets");
            let size = (self.bins.size << self.bins.shift) * self.block.nodes;
            plan.need(Resource::RainOffsets, Need::Image(Format::Rgba16Float, size.into()));
            plan.dispatch(&shaders::RAIN_OFFSETS, self.switches, 0, self.tiles());
        }

        let area = targets.viewport;
        for (slot, switches) in drawn.into_iter().flatten() {
            plan.need(Resource::Shaded, Need::Image(Format::Rgba16Float, [area.width, area.height]));
            let tiles = area.width.div_ceil(RAIN_TILE) * area.height.div_ceil(RAIN_TILE);
            plan.buffer::<u32>(Resource::RainWet, tiles * shaders::RAIN_THREADS);
            self.shade(plan, Source::Own(Resource::Shaded), switches);
            plan.pass("rain present");
            let (vertices, target) = (Vertices::Direct(6 * runs.len() as u32), Some(Target::Host(slot)));
            let draw = Draw { vertices, area, target, blending: Blending::Replace, depth: None };
            plan.push(Step::Draw(Call::new(&shaders::RAIN_PRESENT, Switches::default(), 0), draw));
        }
        if let Some(target) = direct {
            if self.source == Some(Slot::ColorTarget) {
                plan.pass("rain copy");
                plan.need(Resource::ColorSource, Need::Attachment(Format::Rgba16Float, target.size));
                plan.push(Step::Copy(Slot::ColorTarget, Resource::ColorSource, area));
                plan.push(Step::Bind(Resource::RainPicture, Source::Own(Resource::ColorSource)));
            }
            self.shade(plan, Source::Host(Slot::ColorTarget), Switches::RAIN_DIRECT);
        }
    }

    fn tiles(&self) -> Groups {
        Groups::Direct([self.cells.len() as u32, 1 << (2 * self.bins.shift)])
    }

    fn shade(&self, plan: &mut Plan, result: Source, switches: Switches) {
        plan.pass("rain shade");
        plan.push(Step::Bind(Resource::RainResult, result));
        plan.dispatch(&shaders::RAIN_SHADE, self.switches | switches, 0, self.tiles());
    }

    fn make_haze<'a>(&self, plan: &mut Plan<'a>, wiped: &'a [u8]) {
        let mut steps = vec![(&shaders::RAIN_SHRINK, Resource::RainSmall)];
        if !wiped.is_empty() {
            plan.buffer::<u8>(Resource::RainWiped, wiped.len() as u32);
            plan.push(Step::Upload(Resource::RainWiped, 0, vec![wiped.into()]));
            steps.push((&shaders::RAIN_HAZE, Resource::RainHaze));
        }
        plan.pass("rain haze");
        let size = self.block.haze_size.map(i32::cast_unsigned);
        for (shader, result) in steps {
            plan.need(result, Need::Image(Format::Rgba16Float, size));
            plan.dispatch(shader, Switches::default(), 0, Groups::Direct(size.map(|side| side.div_ceil(8))));
        }
    }
}

/// Lists change length every frame, so their buffers get room to grow.
fn upload_list<T: Pod>(plan: &mut Plan, resource: Resource, values: &[T]) {
    plan.buffer::<T>(resource, (values.len() as u32).next_power_of_two().max(4096));
    plan.constants(resource, values);
}

fn block(picture: &Picture, lens: &FrozenLens, source: Option<Slot>) -> RainBlock {
    let (desc, area, lighting) = (&lens.desc, picture.targets.viewport, &picture.lighting);
    let up = Vec2::new(1.0, if desc.upside_down { 1.0 } else { -1.0 });
    let light = picture.lens.to_world.as_mat3().transpose() * Vec3::from(lighting.light_direction).normalize();
    let (ambient, exposure) = (Vec3::from(lighting.ambient[0]).max(Vec3::ZERO), picture.camera.pre_exposure);
    let haze_rows = area.height.min(HAZE_ROWS);
    RainBlock {
        viewport_origin: [area.x, area.y].map(u32::cast_signed),
        viewport_size: [area.width, area.height].map(u32::cast_signed),
        texel: picture.targets.texel(source),
        pixels: (up * area.height as f32).into(),
        highlight: (desc.highlight * exposure * (Vec3::from(lighting.light_color) + ambient)).into(),
        rim: desc.rim,
        sheen: (0.05 * desc.highlight * exposure * ambient).into(),
        refraction: REFRACTION * desc.intensity,
        // The bias keeps highlights from spinning as the light passes the view's axis.
        to_light: (light.truncate() * up + 0.3 * Vec2::Y).normalize_or(Vec2::Y).into(),
        haze_size: [(area.width * haze_rows).div_ceil(area.height), haze_rows].map(u32::cast_signed),
        mist: lens.mist.level,
        seed: desc.seed,
        downsample: desc.downsample,
        nodes: RAIN_TILE / desc.downsample + 1,
        ..RainBlock::default()
    }
}

fn list_drops(picture: &Picture, lens: &FrozenLens, pixels: Vec2, mapped: bool) -> Bins {
    let size = UVec2::new(picture.targets.viewport.width, picture.targets.viewport.height);
    let mut bins = Bins::new(size, pixels, lens.drops.len() / 2 + lens.pushed.drops.len());
    let (camera, translation) = (&picture.lens, DVec3::from(lens.desc.translation));
    let near = camera.near()[0];
    for drop in &lens.pushed.drops {
        let (centre, radius) = match lens.desc.space {
            DropSpace::Picture => (drop.position.truncate(), drop.radius),
            DropSpace::World => {
                let point = camera.to_view(translation + drop.position.as_dvec3());
                if point.z < near {
                    continue;
                }
                let [pixel, _] = camera.pixel_bounds(point, 0.0);
                let radius = drop.radius * camera.pixels_per_unit(point.z) as f32 / pixels.x;
                ((pixel - 0.5 * camera.size).as_vec2() / pixels, radius)
            }
        };
        let (lobes, taper) = if mapped { (drop.axis.into(), -1.0) } else { ([0.0; 2], 0.0) };
        bins.add(RainDrop {
            centre: centre.into(),
            lobes,
            radius,
            taper,
            opacity: drop.opacity,
            ..RainDrop::default()
        });
    }

    // A picture that is wider than the glass shows it again on both sides.
    let (width, half) = (RAIN_GLASS_WIDTH as f32, 0.5 * size.x as f32 / size.y as f32);
    let repeats = (half / width - 0.5).ceil().min(4.0) as i32;
    for shift in (-repeats..=repeats).map(|repeat| repeat as f32 * width) {
        // A branch on each drop would be guessed wrong half of the time.
        let (mut near, mut count) = (vec![0; lens.drops.len()], 0);
        for (index, drop) in lens.drops.iter().enumerate() {
            near[count] = index as u16;
            count += usize::from((drop.centre[0] + shift).abs() < half + drop.tail[0].abs() + 2.0 * drop.radius);
        }
        for drop in near[..count].iter().map(|&index| &lens.drops[usize::from(index)]) {
            bins.add(RainDrop { centre: [drop.centre[0] + shift, drop.centre[1]], ..*drop });
        }
    }
    bins
}
