//! Finds the viewports, lights and environments in the tree, without walking it in each frame.

use std::collections::BTreeSet;

use godot::classes::{DirectionalLight3D, Light3D, RenderingServer, Viewport, WorldEnvironment};
use godot::prelude::*;

/// Hears of each node that enters the tree, and of each frame. It is an object so that its connections end with it.
#[derive(GodotClass)]
#[class(tool, no_init, internal, rename = MizzleTracker)]
pub struct Tracker {
    known: BTreeSet<InstanceId>,
}

#[derive(Default)]
pub struct Scenery {
    pub viewports: Vec<Gd<Viewport>>,
    pub suns: Vec<Gd<DirectionalLight3D>>,
    pub lamps: Vec<Gd<Light3D>>,
    pub environments: Vec<Gd<WorldEnvironment>>,
}

#[godot_api]
impl Tracker {
    #[func]
    fn hear(&mut self, node: Gd<Node>) {
        let wanted = match_class! { node.clone(),
            _ @ Viewport => true,
            _ @ Light3D => true,
            _ @ WorldEnvironment => true,
            _ => false,
        };
        self.known.extend(wanted.then(|| node.instance_id()));
    }

    #[func(gd_self)]
    fn before_drawing(_this: Gd<Self>) {
        super::run();
    }
}

impl Tracker {
    pub fn new(mut tree: Gd<SceneTree>) -> Gd<Self> {
        let mut this = Self { known: BTreeSet::new() };
        let mut unseen = Vec::from_iter(tree.get_root().map(Gd::upcast::<Node>));
        while let Some(node) = unseen.pop() {
            unseen.extend(node.get_children_ex().include_internal(true).done().iter_shared());
            this.hear(node);
        }
        let this = Gd::from_object(this);
        tree.connect("node_added", &this.callable("hear"));
        RenderingServer::singleton().connect("frame_pre_draw", &this.callable("before_drawing"));
        this
    }

    pub fn survey(&mut self) -> Scenery {
        let mut scenery = Scenery::default();
        self.known.retain(|&id| {
            let Some(node) = Gd::<Node>::try_from_instance_id(id).ok().filter(|node| node.is_inside_tree()) else {
                return false;
            };
            match_class! { node,
                it @ Viewport => scenery.viewports.push(it),
                it @ DirectionalLight3D => scenery.suns.push(it),
                it @ Light3D => scenery.lamps.push(it),
                it @ WorldEnvironment => scenery.environments.push(it),
            }
            true
        });
        scenery
    }
}

/// The scenario of the 3D world that a node is in.
pub fn scenario_of(node: &Node) -> Option<Rid> {
    Some(node.get_viewport()?.find_world_3d()?.get_scenario())
}
