//! Finds the viewports, suns and environments in the tree, without walking it in each frame.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use godot::classes::{DirectionalLight3D, Viewport, WorldEnvironment};
use godot::prelude::*;

const CLASSES: [&str; 3] = ["Viewport", "DirectionalLight3D", "WorldEnvironment"];

/// Hears of each node that enters the tree.
pub struct Tracker(Rc<RefCell<BTreeSet<InstanceId>>>);

#[derive(Default)]
pub struct Scenery {
    pub viewports: Vec<Gd<Viewport>>,
    pub suns: Vec<Gd<DirectionalLight3D>>,
    pub environments: Vec<Gd<WorldEnvironment>>,
}

impl Tracker {
    pub fn new(mut tree: Gd<SceneTree>) -> Self {
        let root = tree.get_root().expect("a tree that holds a node has a root");
        let below = CLASSES.map(|class| root.find_children_ex("*").type_(class).owned(false).done());
        let found = below.iter().flat_map(Array::iter_shared).map(|node| node.instance_id());
        let known = Rc::new(RefCell::new(found.chain([root.instance_id()]).collect::<BTreeSet<_>>()));

        let (heard, classes) = (known.clone(), CLASSES.map(GString::from));
        let hear = move |arguments: &[&Variant]| {
            let node = arguments[0].to::<Gd<Node>>();
            if classes.iter().any(|class| node.is_class(class)) {
                heard.borrow_mut().insert(node.instance_id());
            }
        };
        tree.connect("node_added", &Callable::from_fn("Mizzle", hear));
        Self(known)
    }

    pub fn survey(&mut self) -> Scenery {
        let mut scenery = Scenery::default();
        self.0.borrow_mut().retain(|&id| {
            let Some(node) = Gd::<Node>::try_from_instance_id(id).ok().filter(|node| node.is_inside_tree()) else {
                return false;
            };
            scenery.viewports.extend(node.clone().try_cast().ok());
            scenery.suns.extend(node.clone().try_cast().ok());
            scenery.environments.extend(node.try_cast().ok());
            true
        });
        scenery
    }
}

/// The scenario of the 3D world that a node is in.
pub fn scenario_of(node: &Node) -> Option<Rid> {
    Some(node.get_viewport()?.find_world_3d()?.get_scenario())
}
