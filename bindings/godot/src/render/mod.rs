//! The render thread's part: gives each frame's work Godot's images, and has the executor draw it.

mod lent;
mod overlay;
mod sky;
mod world;

use std::cell::RefCell;
use std::sync::mpsc;

use godot::classes::{RenderData, RenderingServer};
use godot::prelude::*;
use mizzle::shaders;
use rustc_hash::FxHashMap;

pub use self::lent::take_bad_buffers;
use self::overlay::Overlays;
use self::world::Worlds;
use crate::executor::Executor;
use crate::problem::Problem;
use crate::work::{Hook, Work};

thread_local! {
    static RENDERER: RefCell<Option<Renderer>> = const { RefCell::new(None) };
}

struct Renderer {
    executor: Executor,
    worlds: Worlds,
    overlays: Overlays,
}

/// Runs at once if this is the render thread, and otherwise after all that the server has been told so far.
fn on_render_thread(task: impl FnOnce() + Send + Sync + 'static) {
    let mut task = Some(task);
    let callable = Callable::from_sync_fn("Mizzle", move |_| task.take().map_or((), |task| task()));
    RenderingServer::singleton().call_on_render_thread(&callable);
}

/// Hands over the work of the frame that is about to be drawn.
pub fn send(mut work: Work) {
    on_render_thread(move || {
        RENDERER.with_borrow_mut(|renderer| {
            let Renderer { executor, worlds, overlays } = renderer.get_or_insert_with(|| Renderer {
                executor: Executor::new(),
                worlds: Worlds::default(),
                overlays: Overlays::default(),
            });
            overlays.draw(executor, std::mem::take(&mut work.overlays));
            worlds.begin(executor, work);
            executor.trim();
        });
    });
}

/// Godot calls this for each viewport, on the render thread.
pub fn draw(hook: Hook, data: &RenderData) {
    RENDERER.with_borrow_mut(|renderer| {
        if let Some(Renderer { executor, worlds, .. }) = renderer {
            worlds.draw(executor, hook, data);
        }
    });
}

/// Frees everything, and waits for that.
pub fn stop() {
    on_render_thread(|| drop(RENDERER.take()));
    RenderingServer::singleton().force_sync();
}

/// How many of the core's shaders Godot accepts.
pub fn check_shaders() -> u32 {
    let (sender, receiver) = mpsc::channel();
    on_render_thread(move || {
        let mut executor = Executor::new();
        let accepted = |shader: &&&'static shaders::Shader| {
            !Problem::default().update(executor.check(shader), || shader.name.into())
        };
        sender.send(shaders::ALL.iter().filter(accepted).count() as u32).expect("the main thread waits");
    });
    RenderingServer::singleton().force_sync();
    receiver.try_recv().unwrap_or(0)
}

/// Keeps the entries of these keys, makes those that are new, and drops the rest.
fn renew<K: Eq + std::hash::Hash, V>(
    map: &mut FxHashMap<K, V>,
    keys: impl Iterator<Item = K>,
    mut make: impl FnMut() -> V,
) {
    let mut last = std::mem::take(map);
    for key in keys {
        let known = last.remove(&key);
        map.entry(key).or_insert_with(|| known.unwrap_or_else(&mut make));
    }
}
