//! The mist on a lens: one level for the whole glass, less what drops have wiped away.

use glam::Vec2;

use super::LensDesc;
use super::model::WIDTH;
use crate::shaders::{RAIN_GLASS_WIDTH, RAIN_MIST_ROWS};

const ROWS: i32 = RAIN_MIST_ROWS as i32;
const COLUMNS: i32 = RAIN_GLASS_WIDTH as i32 * ROWS;
/// The share of its way that the level rises in a second.
const MISTING: f32 = 0.7;
/// How far the level falls in a second.
const CLEARING: f32 = 0.14;

#[derive(Clone, Debug, Default)]
pub(crate) struct Mist {
    /// From 0 to 1.
    pub level: f32,
    /// As `rain_wiped` in `shaders/rain/haze.wgsl`, or empty while there is no mist.
    pub wiped: Vec<u8>,
    /// The fraction of a byte's step by which wiped squares have misted again.
    regrown: f32,
}

impl Mist {
    pub fn pass(&mut self, desc: &LensDesc, seconds: f32) {
        let goal = (desc.mist * desc.amount).sqrt();
        self.level = if self.level < goal {
            goal + (self.level - goal) * (-MISTING * seconds).exp()
        } else {
            goal.max(self.level - CLEARING * desc.evaporation * seconds)
        };
        if self.level == 0.0 {
            *self = Self::default();
            return;
        }
        self.wiped.resize((ROWS * COLUMNS) as usize, 0);
        self.regrown = (self.regrown + 255.0 * 0.45 * goal * seconds).min(255.0);
        let whole = self.regrown as u8;
        self.regrown -= f32::from(whole);
        self.wiped.iter_mut().for_each(|wiped| *wiped = wiped.saturating_sub(whole));
    }

    /// Clears a disc.
    pub fn wipe(&mut self, centre: Vec2, radius: f32) {
        if self.wiped.is_empty() {
            return;
        }
        let centre = (centre + Vec2::new(0.5 * WIDTH, 0.5)) * ROWS as f32 - 0.5;
        let reach = radius * ROWS as f32 + 0.5;
        let (first, last) = ((centre - reach + 1.0).as_ivec2(), (centre + reach).as_ivec2());
        for row in first.y.max(0)..=last.y.min(ROWS - 1) {
            for column in first.x..=last.x {
                let inside = reach - centre.distance(Vec2::new(column as f32, row as f32));
                let square = &mut self.wiped[(row * COLUMNS + column.rem_euclid(COLUMNS)) as usize];
                *square = (*square).max((255.0 * inside) as u8);
            }
        }
    }
}
