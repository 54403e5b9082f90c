//! The textures and buffers of the user's that a scene borrows.

use std::sync::Mutex;

use godot::classes::RenderingServer;
use godot::prelude::*;
use mizzle::{Result, Texture};

use crate::executor::{Buffer, Image};
use crate::owned::{DeviceRid, device};
use crate::work::Frozen;

static BAD_BUFFERS: Mutex<Vec<Buffer>> = Mutex::new(Vec::new());

/// The buffers that have turned out to be unusable, or smaller than this.
pub fn take_bad_buffers() -> Vec<Buffer> {
    BAD_BUFFERS.lock().map(|mut bad| std::mem::take(&mut *bad)).unwrap_or_default()
}

pub fn textures(frozen: &Frozen) -> Vec<(Texture, Image)> {
    let server = RenderingServer::singleton();
    let lent = frozen.textures.iter();
    lent.map(|(texture, it)| (*texture, Image(server.texture_get_rd_texture_ex(it.rid).srgb(it.color).done())))
        .collect()
}

/// Godot tells neither a buffer's size nor whether it is alive, but it refuses to copy from past the end of one.
#[derive(Default)]
pub struct BufferProbe(Option<DeviceRid>);

impl BufferProbe {
    /// Whether all can be read. The main thread hears of the others.
    pub fn check(&mut self, buffers: &[Buffer]) -> Result<bool> {
        let (mut device, mut all) = (device(), true);
        for &(buffer, size) in buffers {
            let sink = match &self.0 {
                Some(sink) => sink.rid(),
                None => self.0.insert(DeviceRid::new(device.storage_buffer_create(4), "a buffer")?).rid(),
            };
            let last_word = u32::try_from(size).map(|size| size - 4);
            if !last_word.is_ok_and(|at| device.buffer_copy(buffer, sink, at, 0, 4) == godot::global::Error::OK) {
                all = false;
                BAD_BUFFERS.lock().iter_mut().for_each(|bad| bad.push((buffer, size)));
            }
        }
        Ok(all)
    }
}
