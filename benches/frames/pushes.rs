//! What a push costs, beside a copy of the same bytes.

use std::hint::black_box;
use std::time::Instant;

use mizzle::{ActorDesc, Anisotropy, Colors, FluidLook, Particles, Scene};

use crate::Result;
use crate::measure::median;

const ROUNDS: usize = 21;

/// Each push is committed, as in a frame, and so takes the next of the actor's copies. The plain copy has as many.
pub fn table() -> Result<String> {
    let mut text = "\n| A push, over a copy of its bytes | 10,000 | 1 million |\n| --- | --: | --: |\n".to_owned();
    for (name, floats) in [
        ("Positions", 3),
        ("Positions and radii", 4),
        ("With velocities", 7),
        ("With colours", 11),
        ("With ellipsoids, oriented", 18),
        ("With ellipsoids, as axes", 23),
    ] {
        text += &format!("| {name} | {} | {} |\n", compare(10_000, floats)?, compare(1_000_000, floats)?);
    }
    Ok(text)
}

fn compare(count: usize, floats: usize) -> Result<String> {
    let mut random = fastrand::Rng::with_seed(3);
    let values: Vec<f32> = (0..count * floats).map(|_| 0.1 + random.f32()).collect();
    fn column<T: bytemuck::Pod>(values: &[f32], count: usize, first: usize) -> Option<&[T]> {
        values.get(first * count..(first + size_of::<T>() / 4) * count).map(bytemuck::cast_slice)
    }
    let shapes = column(&values, count, 11).zip(column(&values, count, 15));
    let axes = [11, 15, 19].map(|first| column(&values, count, first));
    let particles = Particles {
        radii: column(&values, count, 3).map(Into::into),
        velocities: column(&values, count, 4).map(Into::into),
        colors: column(&values, count, 7).map(|colors| Colors::Linear(colors.into())),
        anisotropy: match axes {
            [Some(a), Some(b), Some(c)] => Some(Anisotropy::Axes([a, b, c].map(Into::into))),
            _ => shapes.map(|(turns, radii)| Anisotropy::Oriented { orientations: turns.into(), radii: radii.into() }),
        },
        ..Particles::new(column(&values, count, 0).unwrap_or_default(), 0.01)
    };
    let scene = Scene::new();
    let actor = scene.create_actor(&ActorDesc::new(scene.create_look(FluidLook::default())?))?;
    let (mut copies, mut times, mut snapshot) =
        ([values.clone(), values.clone()], [Vec::new(), Vec::new()], scene.commit());
    for round in 0..ROUNDS {
        let start = Instant::now();
        scene.push(actor, &particles)?;
        times[0].push(1e3 * start.elapsed().as_secs_f64());
        snapshot = scene.commit();
        let start = Instant::now();
        black_box(&mut copies[round % 2]).copy_from_slice(&values);
        times[1].push(1e3 * start.elapsed().as_secs_f64());
    }
    drop(snapshot);
    let [push, copy] = times.map(median);
    Ok(format!("{push:.3} ms, {:.1}×", push / copy))
}
