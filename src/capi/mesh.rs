//! The quad mesh for a host's own shaders.

use bytemuck::Zeroable;

use super::boundary::{Status, init, read_plain, write};
use super::context::{Context, with_context};
use crate::{Actor, MeshCounts, MeshVertex};

/// Whose quad mesh to write, and where. The buffers are only written, in order, so they may be mapped device memory.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct MeshDesc {
    /// The size of this struct, set with its defaults.
    pub size: u32,
    /// Required. Give it no layers, and Mizzle will not draw it as well.
    pub actor: Actor,
    /// The point of the world that positions are relative to, as a camera's `origin`. Default 0.
    pub origin: [f64; 3],
    /// Takes the vertices, unless it is null.
    pub vertices: *mut MeshVertex,
    /// Takes the indices, unless it is null. They depend only on the count, so the longest list serves every mesh.
    pub indices: *mut u32,
    /// The vertices that `vertices` has room for.
    pub vertex_capacity: u32,
    /// The indices that `indices` has room for.
    pub index_capacity: u32,
}

// SAFETY: all zeros is no actor, null pointers and no room.
unsafe impl Zeroable for MeshDesc {}

/// Fills `desc` with its defaults: no actor and no buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_mesh_desc_init(desc: *mut MeshDesc, size: usize) -> Status {
    let defaults = MeshDesc { size: size_of::<MeshDesc>() as u32, ..Zeroable::zeroed() };
    // SAFETY: the host passes its own struct and its size.
    unsafe { init(desc, size, defaults) }
}

/// Gives the size of an actor's quad mesh as of the last commit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_mesh_count(context: Context, actor: Actor, counts: *mut MeshCounts) -> Status {
    with_context(context, |state| {
        // SAFETY: the host passes the address of its struct.
        unsafe { write("counts", counts, || Ok(state.committed.lock().mesh(actor, [0.0; 3])?.counts())) }
    })
}

/// Writes an actor's quad mesh as of the last commit, for the host's own shaders, and gives its size. Bad particles are
/// left out. If either buffer is too small, neither is written. docs/own-shaders.md is the manual.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_mesh_write(context: Context, desc: *const MeshDesc, counts: *mut MeshCounts) -> Status {
    with_context(context, |state| {
        // SAFETY: the descriptor holds only numbers and pointers.
        let desc = unsafe { read_plain("mesh", desc) }?;
        let snapshot = state.committed.lock().clone();
        let mesh = snapshot.mesh(desc.actor, desc.origin)?;
        let fill_both = || {
            let counts = mesh.check_room(
                (!desc.vertices.is_null()).then_some(desc.vertex_capacity as usize),
                (!desc.indices.is_null()).then_some(desc.index_capacity as usize),
            )?;
            // SAFETY: the host vouches for its capacities, which were just found to be enough.
            unsafe {
                fill(desc.vertices, mesh.vertices());
                fill(desc.indices, mesh.indices());
            }
            Ok(counts)
        };
        // SAFETY: the host passes the address of its struct.
        unsafe { write("counts", counts, fill_both) }
    })
}

/// # Safety
/// `buffer` is null or has room for all the values. It need not be aligned or initialised.
unsafe fn fill<T>(buffer: *mut T, values: impl Iterator<Item = T>) {
    if !buffer.is_null() {
        // SAFETY: within the buffer, by the contract.
        values.enumerate().for_each(|(index, value)| unsafe { buffer.add(index).write_unaligned(value) });
    }
}
