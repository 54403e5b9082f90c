//! RIDs that are freed when they are dropped.

use godot::classes::{RenderingDevice, RenderingServer};
use godot::prelude::*;
use mizzle::{Error, Result};

/// The main RenderingDevice. Only the render thread may use it, and that runs nothing of Mizzle's without one.
pub fn device() -> Gd<RenderingDevice> {
    RenderingServer::singleton().get_rendering_device().expect("Mizzle starts only where there is a RenderingDevice")
}

/// Something of the RenderingDevice's. What depends on it, such as a pipeline or a uniform set, goes with it.
pub struct DeviceRid(Rid);

impl DeviceRid {
    pub fn new(rid: Rid, what: &str) -> Result<Self> {
        created(rid, what).map(Self)
    }

    pub fn rid(&self) -> Rid {
        self.0
    }
}

impl Drop for DeviceRid {
    fn drop(&mut self) {
        device().free_rid(self.0);
    }
}

/// Something of the RenderingServer's.
pub struct ServerRid(pub Rid);

impl Drop for ServerRid {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.0);
    }
}

/// Godot prints why it made nothing, and returns an invalid RID.
pub fn created(rid: Rid, what: &str) -> Result<Rid> {
    if rid.is_valid() { Ok(rid) } else { Err(Error::Internal(format!("Godot could not create {what}"))) }
}
