//! Uploaded textures, which all views share.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use godot::classes::rendering_device::{DataFormat, TextureUsageBits as Usage};
use godot::prelude::*;
use mizzle::Result;
use mizzle::plan::{Mip, MipChain};
use rustc_hash::FxHashMap;

use super::image::TextureDesc;
use crate::owned::DeviceRid;

#[derive(Default)]
pub(super) struct Textures(FxHashMap<u64, (Weak<MipChain>, DeviceRid)>);

impl Textures {
    pub fn trim(&mut self) {
        self.0.retain(|_, (chain, _)| chain.strong_count() > 0);
    }

    pub fn get(&mut self, chain: &Arc<MipChain>) -> Result<Rid> {
        Ok(match self.0.entry(chain.id) {
            Entry::Occupied(known) => known.get().1.rid(),
            Entry::Vacant(new) => new.insert((Arc::downgrade(chain), upload(chain)?)).1.rid(),
        })
    }
}

fn upload(chain: &MipChain) -> Result<DeviceRid> {
    fn rows(mip: &Mip) -> impl Iterator<Item = &[u8]> {
        mip.bytes.chunks(mip.pitch()).map(|row| &row[..4 * mip.size[0] as usize])
    }
    let format = if chain.srgb { DataFormat::R8G8B8A8_SRGB } else { DataFormat::R8G8B8A8_UNORM };
    let desc = TextureDesc::new(format, chain.mips[0].size, Usage::CAN_UPDATE_BIT);
    let bytes = chain.mips.iter().flat_map(rows).collect::<Vec<_>>().concat();
    TextureDesc { mips: chain.mips.len() as u32, ..desc }.create("texture", &[bytes])
}
