//! What Unity's scripts call, beside the rest of the C ABI. Any thread may, and none of it waits for the render thread.

use std::ffi::c_void;
use std::sync::Arc;

use ash::vk::{self, Handle};
use parking_lot::Mutex;

use super::outbox::{self, Outbox};
use super::plugin;
use crate::capi::{Context, HostImage, RecordDesc, Status, guard, mizzle_context_destroy, with_context, write};
use crate::error::{Error, Result};
use crate::scene::unique_id;

/// What a native pointer of Unity's points to.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnityImageKind {
    /// From `Texture.GetNativeTexturePtr` or `RenderTexture.GetNativeDepthBufferPtr`.
    Texture = 1,
    /// From `RenderBuffer.GetNativeRenderBufferPtr`.
    RenderBuffer = 2,
    /// The same pointer, for the image that a multisampled render buffer resolves to.
    ResolvedRenderBuffer = 3,
}

impl UnityImageKind {
    /// The kind that `mizzle_unity_image` left in an image.
    pub(super) fn of(image: &HostImage) -> Option<Self> {
        [Self::Texture, Self::RenderBuffer, Self::ResolvedRenderBuffer]
            .into_iter()
            .find(|&kind| image.format == vk::Format::UNDEFINED && image.usage.as_raw() == kind as u32)
    }
}

/// The three arguments of `CommandBuffer.IssuePluginEventAndData`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct UnityEvent {
    /// The native function that Unity calls on its render thread.
    pub callback: *mut c_void,
    /// Reserved from Unity.
    pub event_id: i32,
    /// The number of a ticket, not an address.
    pub data: *mut c_void,
}

impl UnityEvent {
    fn new(event_id: i32, ticket: u64) -> Self {
        let data = std::ptr::without_provenance_mut(ticket as usize);
        Self { callback: plugin::render_event as *mut c_void, event_id, data }
    }
}

fn outbox_of(context: Context) -> Result<Arc<Mutex<Outbox>>> {
    let current = outbox::current().filter(|(owner, _)| *owner == context);
    current.map(|(_, outbox)| outbox).ok_or_else(|| {
        Error::InvalidHandle("context has a device of its own; pass the one from mizzle_unity_context_create".into())
    })
}

/// Tells whether Mizzle can draw now: Unity has loaded the plugin, and runs on Vulkan. If not, the message tells the
/// user what to change.
#[unsafe(no_mangle)]
pub extern "C" fn mizzle_unity_check() -> Status {
    guard(|| plugin::vulkan().map(drop))
}

/// Makes the context that draws in Unity. Its looks, actors, textures, lenses and views work with the usual calls, on
/// any graphics API, and before and across Unity's devices. `mizzle_unity_prepare` takes the place of `mizzle_record`,
/// `mizzle_frame_finished` and `mizzle_discard`. The context and its views may be destroyed at any time: their GPU
/// memory is freed in later events. A process has one, so this destroys the one before it, and a domain reload that
/// skipped its clean-up leaks nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_unity_context_create(context: *mut Context) -> Status {
    let create = || {
        let (created, replaced) = outbox::open();
        // SAFETY: a context of Unity's owns nothing on the GPU. Scripts may have destroyed it already.
        _ = replaced.map(|context| unsafe { mizzle_context_destroy(context) });
        Ok(created)
    };
    // SAFETY: the host passes the address of its handle.
    guard(|| unsafe { write("context", context, create) })
}

/// Fills any image of a record descriptor, lent textures too, from a native pointer of Unity's; null gives no image.
/// `kind` is a MizzleUnityImageKind. Afterwards only `layer`, `mip` and `mip_count` may be changed, and a `mip_count`
/// of 0, as this leaves it, means all mips. The render event asks Unity for the rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_unity_image(kind: u32, native: *mut c_void, image: *mut HostImage) -> Status {
    let described = HostImage {
        image: vk::Image::from_raw(native.expose_provenance() as u64),
        usage: vk::ImageUsageFlags::from_raw(kind),
        mip_count: 0,
        ..HostImage::default()
    };
    let unlisted = || Error::InvalidArgument(format!("kind is {kind}, which the header does not list"));
    // SAFETY: the host passes the address of its image.
    guard(|| unsafe {
        write("image", image, || UnityImageKind::of(&described).map(|_| described).ok_or_else(unlisted))
    })
}

/// Keeps a picture for the render thread, and gives the event that draws it. The picture is `desc`, the view's settings
/// and the last commit, as they are now. `command_buffer`, `frame` and `finished_frame` are not read, and each image is
/// from `mizzle_unity_image`. Each of `buffers` has the result of `GraphicsBuffer.GetNativeBufferPtr` in place of its
/// VkBuffer, and needs no size or usage. Issue the event outside a render pass of the scriptable pipeline, before the
/// images and buffers are released.
///
/// Prepare anew for each frame: in the built-in pipeline, clear and refill the camera's command buffer in
/// `OnPreRender`. An event may run never, or again, which draws the same picture. Its ticket expires once the view has
/// drawn a newer one in a later frame, after 8 frames of later events, behind 1,024 newer tickets or 16 newer commits,
/// and with the context or the device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_unity_prepare(
    context: Context,
    desc: *const RecordDesc,
    event: *mut UnityEvent,
) -> Status {
    // SAFETY: the host passes its descriptor and the address of its event.
    with_context(context, |state| unsafe {
        write("event", event, || {
            let desc = RecordDesc::read(desc)?;
            let (outbox, event_id, frame) = (outbox_of(context)?, plugin::vulkan()?.draw_event, desc.picture()?);
            super::resources::check(&frame)?;
            let snapshot = state.committed.lock().clone();
            let ticket = outbox.lock().add(desc.view, snapshot, frame)?;
            Ok(UnityEvent::new(event_id, ticket))
        })
    })
}

/// Gives an event that draws nothing, but frees what finished frames held and brings statistics up to date, as every
/// other event does too. Issue it in frames that draw nothing, also for some after the context is destroyed. It
/// records nothing, so it may be inside a render pass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_unity_prepare_cleanup(event: *mut UnityEvent) -> Status {
    // SAFETY: the host passes the address of its event.
    guard(|| unsafe { write("event", event, || Ok(UnityEvent::new(plugin::vulkan()?.cleanup_event, unique_id()))) })
}

/// Has the next event of each view and set of stages first do what `mizzle_warm_up` does. Call it while a loading
/// screen hides the cameras, once the scene's looks are committed.
#[unsafe(no_mangle)]
pub extern "C" fn mizzle_unity_warm_up(context: Context) -> Status {
    with_context(context, |_| outbox_of(context).map(|outbox| outbox.lock().warmed = Some(Default::default())))
}

/// Returns the first failure of a render event since the last call, with its message in `mizzle_last_error`. A failed
/// event draws nothing. Call it once a frame.
#[unsafe(no_mangle)]
pub extern "C" fn mizzle_unity_take_error(context: Context) -> Status {
    with_context(context, |_| outbox_of(context)?.lock().take_error())
}
