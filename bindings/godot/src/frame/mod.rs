//! Just before Godot draws, reads Mizzle's nodes and the scene around them, and sends the render thread its work.

mod batch;
mod canvas;
mod compositor;
mod fingerprint;
mod fluids_2d;
mod lamps;
mod lenses;
mod lighting;
mod scenery;
mod sky;
mod worlds;

use std::cell::RefCell;
use std::sync::Once;

use godot::classes::Engine;
use godot::global::push_warning;
use godot::prelude::*;
use mizzle::Result;

use self::fluids_2d::Fluids2D;
use self::lenses::Lenses;
use self::scenery::Tracker;
use self::worlds::Worlds;
use crate::nodes::obstacle;
use crate::problem::Problem;
use crate::render;
use crate::work::Work;

/// Holds every node of Mizzle's that is in the tree. The editor hides groups that are not saved and begin so.
const GROUP: &str = "_mizzle";

thread_local! {
    static DIRECTOR: RefCell<Option<Director>> = const { RefCell::new(None) };
}

struct Director {
    tree: Gd<SceneTree>,
    tracker: Gd<Tracker>,
    worlds: Worlds,
    fluids: Fluids2D,
    lenses: Lenses,
    was_busy: bool,
}

/// Has a node that enters the tree drawn from now on.
pub fn enlist(node: &mut Node) {
    static WARNED: Once = Once::new();
    if let Some(obstacle) = obstacle() {
        return WARNED.call_once(|| push_warning(&[obstacle.to_variant()]));
    }
    node.add_to_group(GROUP);
    DIRECTOR.with(|director| {
        // It is borrowed only while it runs.
        if let Ok(mut director) = director.try_borrow_mut() {
            director.get_or_insert_with(|| Director::new(node.get_tree()));
        }
    });
}

/// Frees everything, on both threads.
pub fn stop() {
    drop(DIRECTOR.take());
    if obstacle().is_none() {
        render::stop();
    }
}

fn run() {
    DIRECTOR.with_borrow_mut(|director| director.iter_mut().for_each(Director::run));
}

impl Director {
    fn new(tree: Gd<SceneTree>) -> Self {
        let (worlds, fluids, lenses) = Default::default();
        Self { tracker: Tracker::new(tree.clone()), tree, worlds, fluids, lenses, was_busy: false }
    }

    fn run(&mut self) {
        let nodes = self.tree.get_nodes_in_group(GROUP);
        if !std::mem::replace(&mut self.was_busy, !nodes.is_empty()) && nodes.is_empty() {
            return;
        }
        let (scenery, mut work) = (self.tracker.bind_mut().survey(), Work::default());
        self.worlds.prepare(of_class(&nodes), &scenery, &mut work);
        self.fluids.prepare(of_class(&nodes), &scenery, &mut work);
        self.lenses.prepare(of_class(&nodes), &scenery, &mut work);
        render::send(work);
    }
}

fn of_class<T: Inherits<Node>>(nodes: &Array<Gd<Node>>) -> Vec<Gd<T>> {
    nodes.iter_shared().filter_map(|node| node.try_cast().ok()).collect()
}

/// Prints a node's problem when it begins, and has the editor show it while it lasts.
fn report<T>(node: &mut Gd<T>, problem: fn(&mut T) -> &mut Problem, result: Result<()>)
where
    T: Inherits<Node> + godot::obj::Bounds<Declarer = godot::obj::bounds::DeclUser>,
{
    let mut base = node.clone().upcast::<Node>();
    if problem(&mut node.bind_mut()).update(result, || name(&base)) {
        base.update_configuration_warnings();
    }
}

/// In the editor, a path would lead through its own interface.
fn name(node: &Node) -> String {
    if Engine::singleton().is_editor_hint() { node.get_name().to_string() } else { node.get_path().to_string() }
}
