//! Joins Mizzle's effects to the user's compositors. Only the RenderingServer is told, so no resource changes, and
//! nothing of this is saved with a scene.

use godot::classes::rendering_server::CompositorEffectCallbackType as Callback;
use godot::classes::{Camera3D, Compositor, RenderData, RenderingServer};
use godot::prelude::*;

use super::scenery::{Scenery, scenario_of};
use crate::owned::ServerRid;
use crate::render;
use crate::work::{DrawOrder, Hook};

/// Freeing an effect takes it out of every compositor.
pub struct Effects {
    effects: [(DrawOrder, ServerRid); 3],
    /// For worlds that have none.
    compositor: ServerRid,
}

impl Effects {
    pub fn new() -> Self {
        let mut server = RenderingServer::singleton();
        let hooks = [
            (DrawOrder::BeforeTransparent, Hook::PostSky, Callback::POST_SKY),
            (DrawOrder::BeforeTransparent, Hook::PreTransparent, Callback::PRE_TRANSPARENT),
            (DrawOrder::AfterTransparent, Hook::PostTransparent, Callback::POST_TRANSPARENT),
        ];
        let effects = hooks.map(|(order, hook, callback)| {
            let effect = server.compositor_effect_create();
            let draw = move |arguments: &[&Variant]| render::draw(hook, &arguments[1].to::<Gd<RenderData>>());
            server.compositor_effect_set_callback(effect, callback, &Callable::from_sync_fn("Mizzle", draw));
            (order, ServerRid(effect))
        });
        let this = Self { effects, compositor: ServerRid(server.compositor_create()) };
        server.compositor_set_compositor_effects(this.compositor.0, &this.rids().collect());
        this
    }

    fn rids(&self) -> impl Iterator<Item = Rid> {
        self.effects.iter().map(|(_, effect)| effect.0)
    }

    /// An enabled effect splits Mobile's render pass, even if it draws nothing. Returns one of those.
    pub fn enable(&self, needed: impl Fn(DrawOrder) -> bool) -> Option<Rid> {
        for (order, effect) in &self.effects {
            RenderingServer::singleton().compositor_effect_set_enabled(effect.0, needed(*order));
        }
        self.effects.iter().find(|(order, _)| needed(*order)).map(|(_, effect)| effect.0)
    }

    /// Godot does not tell when the user's compositors change, so this is done in each frame.
    pub fn attach(&self, scenario: Rid, camera: &Camera3D, scenery: &Scenery) {
        let of_world = scenery.environments.iter().filter(|node| scenario_of(node) == Some(scenario));
        let of_world: Vec<_> = of_world.filter_map(|node| node.get_compositor()).collect();
        if of_world.is_empty() {
            RenderingServer::singleton().scenario_set_compositor(scenario, self.compositor.0);
        }
        of_world.iter().chain(&camera.get_compositor()).for_each(|compositor| self.join(compositor));
    }

    /// Mizzle's come first, so that the user's effects see the particles.
    fn join(&self, compositor: &Gd<Compositor>) {
        // The list has a null for each slot that the user has left empty.
        let own = compositor.get("compositor_effects").to::<AnyArray>();
        let own = own.iter_shared().filter_map(|effect| effect.try_to::<Gd<Resource>>().ok()).map(|it| it.get_rid());
        let all = self.rids().chain(own).collect();
        RenderingServer::singleton().compositor_set_compositor_effects(compositor.get_rid(), &all);
    }
}
