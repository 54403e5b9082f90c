//! The built-in rain on one lens. It runs in fixed steps on a glass of its own size, so that neither the frame rate nor
//! the picture's size and shape change it. Lengths are in picture heights.

use fastrand::Rng;
use glam::{IVec2, Vec2};

use super::LensDesc;
use super::drop::{Drop, LARGEST_RADIUS, SLIDING_RADIUS, scatter};
use super::mist::Mist;
use crate::shaders::{RAIN_GLASS_WIDTH, RainDrop};

/// In seconds.
pub(super) const STEP: f32 = 1.0 / STEPS_A_SECOND as f32;
pub(super) const WIDTH: f32 = RAIN_GLASS_WIDTH as f32;
/// More than the picture, so that drops slide in and out of it.
const HEIGHT: f32 = 1.25;
const STEPS_A_SECOND: f64 = 60.0;
/// Time is rounded to this many parts of a step, which hides the rounding of the host's frame times.
const TICKS: f64 = 256.0;
/// The most steps of one advance. In any time before them, water only dries.
const MOST_STEPS: f64 = 300.0;
const MOST_DROPS: usize = 6144;
const MOST_TRACKS: usize = 2048;
/// A drop or track that shrinks below this radius is gone.
const SMALLEST_RADIUS: f32 = 0.0007;
/// The side of the squares in which drops look for each other.
const SQUARE: f32 = 1.0 / 24.0;
const SQUARES: IVec2 = IVec2::new((WIDTH / SQUARE) as i32 + 1, (HEIGHT / SQUARE) as i32 + 1);

/// A piece of the wet line behind a sliding drop.
#[derive(Clone, Copy, Debug)]
struct Track {
    start: Vec2,
    end: Vec2,
    radius: f32,
}

#[derive(Debug)]
pub(super) struct Model {
    pub random: Rng,
    pub mist: Mist,
    /// The oldest come first.
    drops: Vec<Drop>,
    tracks: Vec<Track>,
    /// The time since the last step, in steps.
    behind: f64,
}

impl Model {
    pub fn new(seed: u32) -> Self {
        let random = Rng::with_seed(seed.into());
        Self { random, mist: Mist::default(), drops: Vec::new(), tracks: Vec::new(), behind: 0.0 }
    }

    pub fn advance(&mut self, desc: &LensDesc, seconds: f64) {
        self.behind += seconds.min(1e6) * STEPS_A_SECOND;
        let steps = (self.behind + 0.5 / TICKS).floor().max(0.0);
        self.behind -= steps;
        if steps > MOST_STEPS {
            self.dry(desc, (steps - MOST_STEPS) as f32 * STEP);
        }
        for _ in 0..steps.min(MOST_STEPS) as u32 {
            self.land(desc);
            self.slide(desc);
            self.merge(desc);
            self.dry(desc, STEP);
        }
    }

    pub fn splash(&mut self, desc: &LensDesc, centre: Vec2, radius: f32) {
        let largest = (0.25 * radius).min(LARGEST_RADIUS * desc.drop_size);
        let count = (4.0 * (radius / largest).powi(2)).min(1000.0) as usize;
        self.drops.drain(..(self.drops.len() + count).saturating_sub(MOST_DROPS));
        self.mist.wipe(centre, 0.6 * radius);
        for index in 0..count {
            let out = if index == 0 { Vec2::ZERO } else { scatter(&mut self.random) };
            let size = largest * (1.0 - 0.8 * out.length()) * (1.0 - 0.75 * self.random.f32() * out.length().sqrt());
            let mut drop = Drop::new(centre + 0.8 * radius * out, size, desc, &mut self.random);
            (drop.velocity, drop.tail, drop.swell) = (1.5 * radius * out, -2.5 * size * out, 1.0);
            self.drops.push(drop);
        }
    }

    /// All that is drawn, as it is now.
    pub fn shapes(&self) -> Vec<RainDrop> {
        let seconds = ((self.behind * TICKS).round().max(0.0) / TICKS) as f32 * STEP;
        let tracks = self.tracks.iter().map(|track| RainDrop {
            centre: track.end.into(),
            tail: (track.start - track.end).into(),
            radius: track.radius,
            taper: 0.15,
            opacity: (track.radius / 0.005).min(0.85),
            ..RainDrop::default()
        });
        self.drops.iter().map(|drop| drop.shape(seconds)).chain(tracks).collect()
    }

    fn land(&mut self, desc: &LensDesc) {
        if desc.amount == 0.0 {
            return;
        }
        let (random, area) = (&mut self.random, WIDTH * HEIGHT / desc.drop_size.max(1.0).powi(2));
        let expected = (260.0 + 220.0 * desc.amount) * desc.amount * area * STEP;
        // On crowded glass, fewer of the small drops find a dry spot.
        let crowding = self.drops.len() as f32 / (850.0 * desc.amount.sqrt() * area);
        for _ in 0..(expected + random.f32()) as u32 {
            let (size, centre) = (random.f32().powi(4), Vec2::new(random.f32(), random.f32()) - 0.5);
            if self.drops.len() < MOST_DROPS && (size > 0.3 || random.f32() > crowding) {
                let large = SLIDING_RADIUS * (0.62 + 0.08 * desc.amount + 0.5 * random.f32().powi(6));
                let radius = desc.drop_size * (0.0028 + 0.0015 * random.f32() + size * large);
                self.drops.push(Drop::new(centre * Vec2::new(WIDTH, HEIGHT), radius, desc, random));
            }
        }
    }

    fn slide(&mut self, desc: &LensDesc) {
        for index in 0..self.drops.len() {
            let drop = &mut self.drops[index];
            drop.slide(desc);
            if drop.stirred {
                self.mist.wipe(drop.centre, drop.radius);
            }
            if drop.slides() && drop.radius > 0.004 * desc.drop_size {
                self.leave_trail(desc, index);
            }
        }
    }

    fn leave_trail(&mut self, desc: &LensDesc, index: usize) {
        let has_room = self.drops.len() < MOST_DROPS;
        let (drop, random) = (&mut self.drops[index], &mut self.random);
        if drop.anchor.distance(drop.centre) > 1.4 * drop.radius {
            if self.tracks.len() < MOST_TRACKS {
                let radius = drop.radius * (0.27 + 0.08 * random.f32());
                self.tracks.push(Track { start: drop.anchor, end: drop.centre, radius });
            }
            drop.anchor = drop.centre;
        }
        drop.until_bead -= drop.velocity.length() * STEP / drop.radius;
        if drop.until_bead < 0.0 && has_room {
            drop.until_bead = 0.8 + 3.0 * random.f32().powi(2);
            let radius = drop.radius * (0.19 + 0.23 * random.f32().powi(2));
            let behind = -1.5 * drop.velocity.normalize_or_zero() + 0.15 * scatter(random);
            let bead = Drop::new(drop.centre + drop.radius * behind, radius, desc, random);
            drop.radius = (drop.radius.powi(3) - radius.powi(3)).cbrt();
            self.drops.push(bead);
        }
    }

    /// Joins each drop that has stirred with those that it touches.
    fn merge(&mut self, desc: &LensDesc) {
        if !self.drops.iter().any(|drop| drop.stirred) {
            return;
        }
        let square = |point: Vec2| {
            ((point + 0.5 * Vec2::new(WIDTH, HEIGHT)) * (1.0 / SQUARE)).as_ivec2().clamp(IVec2::ZERO, SQUARES - 1)
        };
        let mut heads = [u16::MAX; (SQUARES.x * SQUARES.y) as usize];
        let link = |(drop, index): (&Drop, u16)| {
            let place = square(drop.centre);
            std::mem::replace(&mut heads[(place.y * SQUARES.x + place.x) as usize], index)
        };
        let links: Vec<u16> = self.drops.iter().zip(0..).map(link).collect();
        for index in 0..self.drops.len() {
            if !std::mem::take(&mut self.drops[index].stirred) {
                continue;
            }
            let Drop { centre, radius, .. } = self.drops[index];
            let reach = radius + LARGEST_RADIUS * desc.drop_size;
            let (first, last) = (square(centre - reach), square(centre + reach));
            for place in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| y * SQUARES.x + x)) {
                let mut other = heads[place as usize];
                while let Some(&next) = links.get(usize::from(other)) {
                    self.join(desc, index, other.into());
                    other = next;
                }
            }
        }
    }

    fn join(&mut self, desc: &LensDesc, one: usize, other: usize) {
        let Ok([a, b]) = self.drops.get_disjoint_mut([one, other]) else { return };
        let touches = a.centre.distance_squared(b.centre) < (0.95 * (a.radius + b.radius)).powi(2);
        if touches && a.radius.min(b.radius) > 0.0 {
            let (large, small) = if a.radius >= b.radius { (a, b) } else { (b, a) };
            large.absorb(small, desc);
            small.radius = 0.0;
        }
    }

    fn dry(&mut self, desc: &LensDesc, seconds: f32) {
        self.mist.pass(desc, seconds);
        // Rain keeps the air damp.
        let drying = seconds * desc.evaporation * desc.drop_size.max(1.0) * (5.0 - 4.0 * (10.0 * desc.amount).min(1.0));
        self.drops.retain_mut(|drop| {
            drop.evaporate(drying);
            drop.radius > SMALLEST_RADIUS && drop.centre.abs().cmple(0.5 * Vec2::new(WIDTH + 0.1, HEIGHT)).all()
        });
        self.tracks.retain_mut(|track| {
            track.radius -= (0.002 + 1.1 * track.radius) * seconds * desc.evaporation.max(1.0);
            track.radius > SMALLEST_RADIUS
        });
    }
}
