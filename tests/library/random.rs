//! Seeded sequences of good and bad calls through the whole C ABI. Each call succeeds or returns its error, and the next
//! good frame is right.
//!
//! `MIZZLE_SEED` is the first case's seed and `MIZZLE_CASES` their number. A failure prints its seed and its calls.
//!
//! Lavapipe takes seconds to compile a random scene's fluid. So after the first cases, general pipelines stand in, and
//! a frame with the transparent stage is recorded, validated and dropped. `MIZZLE_THOROUGH=1` runs them all.

mod caller;
mod frames;
mod particles;
mod scene;

use self::caller::{Caller, Handles};
use self::frames::Rig;
use crate::host::*;
use crate::shapes::*;

const CALLS: usize = 60;
const WHOLE_CASES: u64 = 6;

/// Each gives the number of frames that drew.
fn one_thread(rig: &Rig, handles: &Handles, seed: u64) -> usize {
    let (mut caller, mut drawn) = (Caller::new(rig.host.context, handles, seed, true), 0);
    for call in 1..=CALLS {
        if call == CALLS || caller.one_in(30) {
            drawn += usize::from(rig.act(&mut caller));
        } else {
            caller.change_scene();
        }
    }
    drawn
}

fn several_threads(rig: &Rig, handles: &Handles, seed: u64) -> usize {
    let context = rig.host.context;
    std::thread::scope(|scope| {
        for thread in 1..=3 {
            scope.spawn(move || {
                let mut caller = Caller::new(context, handles, seed | thread << 60, false);
                for _ in 0..2 * CALLS {
                    caller.change_scene();
                    std::thread::yield_now();
                }
            });
        }
        let mut caller = Caller::new(context, handles, seed, false);
        (0..4).filter(|_| rig.act(&mut caller)).count()
    })
}

#[test]
fn after_any_calls_the_next_good_frame_is_right() {
    let (first, count) = (setting("MIZZLE_SEED").unwrap_or(1), setting("MIZZLE_CASES").unwrap_or(200));
    let gpu = &Gpu::new(Tier::Minimal);
    let (host, stranger) = (&Host::new(gpu), &Host::new(gpu));
    let (canvas, rig) = (Canvas::new(host, Lens::new(24, 16)).scene(mural), Rig::new(host));
    let good_frame = || {
        still_life(host);
        let shot = canvas.shoot(|_| ());
        host.clear();
        shot
    };
    let (expected, mut drawn) = (good_frame(), 0);
    for seed in first..first + count {
        println!("case {seed}");
        if seed == first + WHOLE_CASES && setting("MIZZLE_THOROUGH").is_none() {
            rig.economise();
        }
        let handles = Handles::new(stranger, seed);
        drawn += if seed % 10 == 0 { several_threads } else { one_thread }(&rig, &handles, seed);
        rig.submit();
        handles.destroy_all(host.context);
        good_frame().assert_same(&expected, "the next good frame");
        rig.submit();
    }
    println!("{drawn} random frames drew");
    assert!(drawn as u64 >= count / 4, "only {drawn} random frames drew");
}
