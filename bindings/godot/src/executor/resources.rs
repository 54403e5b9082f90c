//! The buffers and images that plans declare.

use std::sync::LazyLock;

use godot::classes::RenderingDevice;
use godot::classes::rendering_device::{StorageBufferUsage, TextureUsageBits as Usage};
use godot::prelude::*;
use mizzle::Result;
use mizzle::plan::Need;
use mizzle::shaders::{self, Access, Resource};
use rustc_hash::{FxHashMap, FxHashSet};

use super::image::{TextureDesc, data_format};
use super::{LARGEST_BUFFER, largest_image};
use crate::owned::DeviceRid;

/// Scratch memory is given back once this many plans in a row have needed less than half of it.
const PATIENCE: u32 = 240;
/// So many bytes are not worth giving back.
const SMALL: u64 = 1 << 16;

struct Entry {
    allocation: DeviceRid,
    capacity: Need,
    /// The plans since one needed at least half of it.
    idle: u32,
}

#[derive(Default)]
pub struct Store {
    entries: FxHashMap<Resource, Entry>,
}

impl Store {
    /// Finds or makes what a plan needs, and frees what no plan has needed for a while.
    pub(super) fn provide(
        &mut self,
        device: &mut RenderingDevice,
        needs: &[(Resource, Need)],
    ) -> Result<FxHashMap<Resource, Rid>> {
        self.entries.retain(|_, entry| {
            entry.idle += 1;
            entry.idle <= PATIENCE || matches!(entry.capacity, Need::Shared(_))
        });
        let mut provide = |resource: Resource, need: Need| {
            if self.entries.get(&resource).is_none_or(|entry| !entry.capacity.meets(need)) {
                let capacity = need.with_slack(largest_image(device), LARGEST_BUFFER);
                let allocation = allocate(device, resource, capacity)?;
                self.entries.insert(resource, Entry { allocation, capacity, idle: 0 });
            }
            let entry = self.entries.get_mut(&resource).expect("it was just made");
            if 2 * need.bytes() + SMALL >= entry.capacity.bytes() {
                entry.idle = 0;
            }
            Ok((resource, entry.allocation.rid()))
        };
        needs.iter().map(|&(resource, need)| provide(resource, need)).collect()
    }
}

/// Godot's buffers are uniform or storage, never both. One that any shader binds as storage is storage in all.
pub(super) fn is_uniform(resource: Resource) -> bool {
    static UNIFORM: LazyLock<FxHashSet<Resource>> = LazyLock::new(|| {
        let bindings = || shaders::ALL.iter().flat_map(|shader| shader.bindings);
        let only_uniform = |resource: &Resource| {
            bindings().all(|other| other.resource != *resource || other.access == Access::Uniform)
        };
        bindings().map(|binding| binding.resource).filter(only_uniform).collect()
    });
    UNIFORM.contains(&resource)
}

/// A buffer comes cleared.
pub(super) fn allocate(device: &mut RenderingDevice, resource: Resource, need: Need) -> Result<DeviceRid> {
    let name = format!("{resource:?}");
    let image = |format, size, usage| TextureDesc::new(data_format(format), size, usage).create(&name, &[]);
    match need {
        Need::Image(format, size) => image(format, size, Usage::STORAGE_BIT),
        Need::Attachment(format, size) => image(format, size, Usage::COLOR_ATTACHMENT_BIT),
        Need::Shared(size) | Need::Buffer(size) => {
            let views = shaders::ALL.iter().flat_map(|shader| shader.bindings).filter(|it| it.resource == resource);
            let size = views.map(|binding| binding.least_size).fold(size.max(1), u64::max).next_multiple_of(32) as u32;
            let rid = if is_uniform(resource) {
                device.uniform_buffer_create(size)
            } else {
                device.storage_buffer_create_ex(size).usage(StorageBufferUsage::DISPATCH_INDIRECT).done()
            };
            let name = format!("Mizzle {name}");
            let buffer = DeviceRid::new(rid, &name)?;
            device.set_resource_name(rid, &name);
            device.buffer_clear(rid, 0, size);
            Ok(buffer)
        }
    }
}
