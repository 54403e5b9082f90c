//! One drop of the built-in model: how it clings, slides, merges and dries. Lengths are in picture heights.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::Vec2;

use super::LensDesc;
use super::model::STEP;
use crate::shaders::RainDrop;

/// At 1 g, a drop of this radius starts to slide on average glass.
pub(super) const SLIDING_RADIUS: f32 = 0.0165;
pub(super) const LARGEST_RADIUS: f32 = 0.03;
/// A sliding drop stops once its pull is this share of what would start it.
const SLIDING_GRIP: f32 = 0.6;
/// The side of the patches of glass that each hold drops with a grip of their own.
const PATCH: f32 = 0.03;

#[derive(Clone, Copy, Debug)]
pub(super) struct Drop {
    pub centre: Vec2,
    /// Zero or less once it is gone.
    pub radius: f32,
    pub velocity: Vec2,
    pub tail: Vec2,
    /// Whether it has landed, moved or grown, and so may touch another.
    pub stirred: bool,
    /// Where its wet track was last laid.
    pub anchor: Vec2,
    /// The radii that it slides before it leaves the next bead.
    pub until_bead: f32,
    /// The drawn radius over the true one, which it soon reaches.
    pub swell: f32,
    /// The tail at rest, in radii.
    sag: Vec2,
    lobes: Vec2,
}

/// A point of the unit disc, more likely near the middle.
pub(super) fn scatter(random: &mut Rng) -> Vec2 {
    Vec2::from_angle(TAU * random.f32()) * random.f32()
}

impl Drop {
    pub fn new(centre: Vec2, radius: f32, desc: &LensDesc, random: &mut Rng) -> Self {
        // Surface tension keeps small drops round.
        let slack = (0.35 + radius / (SLIDING_RADIUS * desc.drop_size)).min(1.0);
        let sag = slack * (0.45 * scatter(random) - 0.45 * random.f32() * pull(desc, centre).clamp_length_max(1.0));
        Self {
            centre,
            radius,
            velocity: Vec2::ZERO,
            tail: sag * radius,
            stirred: true,
            anchor: centre,
            until_bead: 1.0 + random.f32(),
            swell: 0.5,
            sag,
            lobes: 0.085 * slack * scatter(random),
        }
    }

    pub fn slides(&self) -> bool {
        self.velocity != Vec2::ZERO
    }

    /// One step under gravity and the air.
    pub fn slide(&mut self, desc: &LensDesc) {
        let pull = pull(desc, self.centre);
        // Weight grows with the volume, and the grip with the outline.
        let load = pull.length() * (self.radius / (SLIDING_RADIUS * desc.drop_size)).powi(2);
        if self.slides() || load > SLIDING_GRIP {
            let patch = (self.centre / PATCH + 1024.0).as_uvec2();
            let place = u64::from(patch.x) << 48 | u64::from(patch.y) << 32 | u64::from(desc.seed);
            let mut glass = Rng::with_seed(place.wrapping_mul(0x9e37_79b9_7f4a_7c15));
            let drive = load / (0.65 + 0.9 * glass.f32().powi(2));
            let holds = drive <= if self.slides() { SLIDING_GRIP } else { 1.0 };
            let speed = if holds { 0.0 } else { (0.3 * (drive - SLIDING_GRIP)).min(0.8 * pull.length().sqrt()) };
            let heading = pull.normalize_or_zero();
            let goal = speed * (heading + heading.perp() * (glass.f32() - 0.5) * 1.3);
            self.velocity = self.velocity.lerp(goal, 9.0 * STEP);
            if holds && self.velocity.length() < 0.01 {
                self.velocity = Vec2::ZERO;
            }
            self.centre += self.velocity * STEP;
            self.stirred |= self.slides();
        }
        let streamed = (-0.14 * self.velocity).clamp_length_max(1.8 * self.radius);
        // A tiny remainder would turn denormal, and slow.
        let change = self.sag * self.radius + streamed - self.tail;
        if change.length_squared() > 1e-12 {
            self.tail += change * 7.0 * STEP;
        }
        self.swell += (1.0 - self.swell) * 0.35;
    }

    /// Takes in another drop, with its volume and momentum.
    pub fn absorb(&mut self, other: &Self, desc: &LensDesc) {
        let volume = self.radius.powi(3) + other.radius.powi(3);
        let share = other.radius.powi(3) / volume;
        let (radius, toward) = (volume.cbrt().min(LARGEST_RADIUS * desc.drop_size), other.centre - self.centre);
        self.swell *= self.radius / radius;
        self.radius = radius;
        self.centre += share * toward;
        self.velocity = self.velocity.lerp(other.velocity, share);
        if !self.slides() {
            // The outline stays pinned where the other drop was.
            self.tail = self.tail.lerp(toward, (3.0 * share).min(1.0));
            self.sag = (self.sag + 1.5 * share * toward / radius).clamp_length_max(0.9);
        }
        self.stirred = true;
    }

    pub fn evaporate(&mut self, seconds: f32) {
        self.radius -= (0.00035 + 0.03 * self.radius) * seconds;
    }

    /// As it is drawn some time after the last step.
    pub fn shape(&self, seconds: f32) -> RainDrop {
        let radius = self.radius * self.swell;
        let tail = self.tail.clamp_length_max(3.0 * radius);
        RainDrop {
            centre: (self.centre + self.velocity * seconds).into(),
            tail: tail.into(),
            lobes: self.lobes.into(),
            radius,
            taper: (0.33 * tail.length() / radius).clamp(0.01, 0.62),
            opacity: 1.0,
            ..RainDrop::default()
        }
    }
}

/// The force on a drop at a point, in g.
fn pull(desc: &LensDesc, point: Vec2) -> Vec2 {
    Vec2::from(desc.gravity) + Vec2::from(desc.wind) + 2.0 * desc.headwind * point
}
