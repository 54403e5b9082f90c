//! Rain on the lens.

mod drops;
mod images;
mod model;
mod refusals;

use glam::Vec2;
use mizzle::LensDesc;

use crate::host::*;

/// A lens, and a view that names it.
struct Glass<'a> {
    host: &'a Host<'a>,
    lens: mizzle::Lens,
    view: View,
    desc: LensDesc,
}

/// A picture before and after the rain, and the rain's output.
struct Wet {
    before: Picture<Vec4>,
    color: Picture<Vec4>,
    rain: Picture<Vec4>,
}

fn dry() -> LensDesc {
    defaults(mizzle_lens_desc_init)
}

/// Drops only displace the picture.
fn unlit() -> LensDesc {
    LensDesc { rim: 0.0, highlight: 0.0, ..dry() }
}

fn raining(amount: f32) -> LensDesc {
    LensDesc { amount, ..dry() }
}

/// A pixel's centre, right and up from the middle in picture heights.
fn place(size: [u32; 2], [x, y]: Pixel) -> Vec2 {
    Vec2::new(x as f32 + 0.5 - 0.5 * size[0] as f32, 0.5 * size[1] as f32 - y as f32 - 0.5) / size[1] as f32
}

/// A colour that tells its place.
fn ramp(place: Vec2) -> Vec4 {
    vec4(0.5 + 0.25 * place.x, 0.5 + 0.5 * place.y, 0.25, 1.0)
}

fn image<'a>(host: &'a Host, size: [u32; 2]) -> Image<'a> {
    Image::new(host.gpu, Spec::new(Format::R16G16B16A16_SFLOAT, size))
}

impl<'a> Glass<'a> {
    fn new(host: &'a Host<'a>, desc: LensDesc) -> Self {
        let lens = output(|lens| call!(mizzle_lens_create(host.context, &desc, lens)));
        Self { host, lens, view: host.new_view(|view| view.lens = lens), desc }
    }

    fn with_drops(host: &'a Host<'a>, desc: LensDesc, centres: &[[f32; 3]], radius: f32) -> Self {
        let glass = Self::new(host, desc);
        ok(glass.push(&arrays(centres, radius)));
        glass
    }

    /// After two seconds.
    fn soaked(host: &'a Host<'a>, desc: LensDesc) -> Self {
        let glass = Self::new(host, desc);
        glass.advance(2.0);
        glass
    }

    fn update(&self, desc: LensDesc) -> Status {
        call!(mizzle_lens_update(self.host.context, self.lens, &desc))
    }

    fn push(&self, drops: &ParticleArrays) -> Status {
        call!(mizzle_lens_push(self.host.context, self.lens, drops))
    }

    fn advance(&self, seconds: f64) {
        ok(mizzle_lens_advance(self.host.context, self.lens, seconds));
    }

    fn splash(&self, x: f32, y: f32, radius: f32) -> Status {
        mizzle_lens_splash(self.host.context, self.lens, x, y, radius)
    }

    fn record_desc(&self, target: &Image) -> RecordDesc {
        let camera = Lens::new(target.size()[0], target.size()[1]).camera();
        RecordDesc { view: self.view, camera, color_target: target.describe(), ..defaults(mizzle_record_desc_init) }
    }

    /// Commits, and draws a frame over what the target holds.
    fn draw(&self, target: &Image, edit: impl FnOnce(&mut RecordDesc)) -> Wet {
        let output = image(self.host, target.size());
        output.write(|_| Vec4::ZERO);
        let before = target.read();
        let mut desc = RecordDesc { rain_output: output.describe(), ..self.record_desc(target) };
        edit(&mut desc);
        self.host.commit();
        self.host.run(&[desc]);
        let wet = Wet { before, color: target.read(), rain: output.read() };
        assert!(
            wet.color.values.iter().chain(&wet.rain.values).all(|value| value.is_finite()),
            "a pixel is not finite"
        );
        wet
    }

    /// Over the ramp. Every pixel without rain must stay as it was.
    fn shoot_with(&self, size: [u32; 2], edit: impl FnOnce(&mut RecordDesc)) -> Wet {
        let target = image(self.host, size);
        target.write(|pixel| ramp(place(size, pixel)));
        let wet = self.draw(&target, edit);
        wet.assert_dry_pixels_kept();
        wet
    }

    fn shoot(&self, size: [u32; 2]) -> Wet {
        self.shoot_with(size, |_| ())
    }
}

impl Drop for Glass<'_> {
    fn drop(&mut self) {
        _ = mizzle_lens_destroy(self.host.context, self.lens);
    }
}

impl Wet {
    #[track_caller]
    fn assert_dry_pixels_kept(&self) {
        let changed = pixels(self.rain.size).find(|&p| self.rain[p].z == 0.0 && self.color[p] != self.before[p]);
        assert_eq!(changed, None, "a pixel without rain has changed");
    }

    fn offset(&self, pixel: Pixel) -> Vec2 {
        self.rain[pixel].truncate().truncate()
    }

    /// The pixels whose coverage is at least this.
    fn covered(&self, least: f32) -> impl Iterator<Item = Pixel> {
        pixels(self.rain.size).filter(move |&pixel| self.rain[pixel].z >= least)
    }

    /// In square picture heights.
    fn area(&self) -> f64 {
        self.rain.values.iter().map(|value| f64::from(value.z)).sum::<f64>() / f64::from(self.rain.size[1]).powi(2)
    }

    fn centroid(&self) -> Vec2 {
        let weighted = pixels(self.rain.size).map(|p| place(self.rain.size, p).extend(1.0) * self.rain[p].z);
        let sum: Vec3 = weighted.sum();
        sum.truncate() / sum.z
    }

    /// The least and greatest places that are at least half covered.
    fn bounds(&self) -> [Vec2; 2] {
        let places = self.covered(0.5).map(|pixel| place(self.rain.size, pixel));
        places.fold([Vec2::MAX, Vec2::MIN], |[low, high], place| [low.min(place), high.max(place)])
    }

    fn equals(&self, other: &Self) -> bool {
        self.color == other.color && self.rain == other.rain
    }
}
