//! Tells the few particles that have left a body from the rest. Bounds choose how a view is drawn, and one particle that
//! falls out of the world must not slow it.

use glam::{Vec3, Vec4};

const SAMPLES: usize = 32;
/// More strays than this are a body of their own.
const MOST_STRAYS: usize = 256;

/// A box around the body, and the places of the particles outside it. `bounds` holds all of them.
pub(super) fn part(centres: &[[f32; 4]], bounds: [Vec3; 2], strays: &mut Vec<Vec3>) -> [Vec3; 2] {
    strays.clear();
    if centres.len() < 4 * SAMPLES {
        return bounds;
    }
    // A prime step keeps the samples off any one row of a lattice.
    let samples: [_; SAMPLES] =
        std::array::from_fn(|n| centres[(n as u64 * 2_654_435_761 % centres.len() as u64) as usize]);
    let [x, y, z] = [0, 1, 2].map(|axis| {
        let mut values = samples.map(|centre| centre[axis]);
        values.sort_unstable_by(f32::total_cmp);
        [values[1], values[SAMPLES - 2]]
    });
    let [low, high] = [0, 1].map(|end| Vec3::new(x[end], y[end], z[end]));
    let margin = (high - low).max_element();
    let is_near = |place: Vec3| (place.cmpge(low - margin) & place.cmple(high + margin)).all();
    if bounds.into_iter().all(is_near) {
        return bounds;
    }

    let [near_low, near_high] = [(low - margin).extend(0.0), (high + margin).extend(f32::INFINITY)];
    let mut body = [Vec4::INFINITY, Vec4::NEG_INFINITY];
    for centre in centres.iter().map(|&centre| Vec4::from(centre)) {
        if (centre.cmpge(near_low) & centre.cmple(near_high)).all() {
            body = [body[0].min(centre), body[1].max(centre)];
        } else if strays.len() < MOST_STRAYS {
            strays.push(centre.truncate());
        } else {
            strays.clear();
            return bounds;
        }
    }
    body.map(Vec4::truncate)
}
