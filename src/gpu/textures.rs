//! Uploaded textures, which all views share.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use crate::plan::{MipChain, Plan, Source, Step};

#[derive(Default)]
pub(super) struct Textures {
    views: FxHashMap<u64, (Weak<MipChain>, wgpu::TextureView, u64)>,
}

impl Textures {
    pub fn memory_bytes(&self) -> u64 {
        self.views.values().map(|(.., bytes)| bytes).sum()
    }

    pub fn view(&self, chain: &MipChain) -> &wgpu::TextureView {
        &self.views[&chain.id].1
    }

    /// Frees what no scene holds any more, makes what a plan binds for the first time, and lists that for upload.
    pub fn provide<'a>(&mut self, device: &wgpu::Device, plan: &'a Plan) -> Vec<&'a MipChain> {
        self.views.retain(|_, (chain, ..)| chain.strong_count() > 0);
        let mut fresh = Vec::new();
        for step in plan.steps() {
            let Step::Bind(_, Source::Pixels(chain)) = step else { continue };
            self.views.entry(chain.id).or_insert_with(|| {
                fresh.push(&**chain);
                let [width, height] = chain.mips[0].size;
                let texture = device.create_texture(&wgpu::TextureDescriptor {
                    label: Some("mizzle texture"),
                    size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                    mip_level_count: chain.mips.len() as u32,
                    sample_count: 1,
                    dimension: wgpu::TextureDimension::D2,
                    format: if chain.srgb {
                        wgpu::TextureFormat::Rgba8UnormSrgb
                    } else {
                        wgpu::TextureFormat::Rgba8Unorm
                    },
                    usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
                    view_formats: &[],
                    texture_binding_view_dimension: None,
                });
                let bytes = chain.mips.iter().map(|mip| 4 * u64::from(mip.size[0] * mip.size[1])).sum();
                (Arc::downgrade(chain), texture.create_view(&Default::default()), bytes)
            });
        }
        fresh
    }

    /// Copies a chain's mips from their places in staging.
    pub fn upload(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        chain: &MipChain,
        staged: impl Iterator<Item = (wgpu::Buffer, u64)>,
    ) {
        for ((mip, mip_level), (buffer, offset)) in chain.mips.iter().zip(0..).zip(staged) {
            let layout =
                wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(mip.pitch() as u32), rows_per_image: None };
            encoder.copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                wgpu::TexelCopyTextureInfo { mip_level, ..self.view(chain).texture().as_image_copy() },
                wgpu::Extent3d { width: mip.size[0], height: mip.size[1], depth_or_array_layers: 1 },
            );
        }
    }
}
