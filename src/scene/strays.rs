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
    // The two least and the two greatest samples along each axis. A prime step keeps them off any one row of a lattice.
    let (mut least, mut greatest) = ([Vec4::INFINITY; 2], [Vec4::NEG_INFINITY; 2]);
    for n in 0..SAMPLES as u64 {
        let sample = Vec4::from(centres[(n * 2_654_435_761 % centres.len() as u64) as usize]);
        least = [least[0].min(sample), least[1].min(least[0].max(sample))];
        greatest = [greatest[0].max(sample), greatest[1].max(greatest[0].min(sample))];
    }
    let (low, high) = (least[1].truncate(), greatest[1].truncate());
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
