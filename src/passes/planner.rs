//! What an executor keeps in order to get plans.

use super::Residency;
use crate::error::Result;
use crate::plan::{ImageInfo, Plan};
use crate::scene::{MAX_ACTORS, MAX_PARTICLES, Snapshot};
use crate::shaders::Node;
use crate::{Frame, Limits, ViewDesc};

/// Shaders pack a cell's coordinates in 13 bits each.
const MAX_IMAGE_SIZE: u32 = 16384;

/// Makes the plans for one device, and remembers which particles they have uploaded. All its plans must run, in order;
/// an executor that has dropped one, or its shared buffers, calls [`Self::forget`].
#[derive(Debug)]
pub struct Planner {
    limits: Limits,
    residency: Residency,
}

impl Planner {
    /// For a device with this greatest width of an image, and this many bytes in its largest storage buffer.
    pub fn new(max_image_size: u32, largest_buffer: u64) -> Self {
        // The nodes are the largest buffer: two for each cell, and with borders under 0.36 cells for each pixel.
        let pixels = largest_buffer.min(1 << 30) as f64 / (2.0 * 0.36 * size_of::<Node>() as f64);
        let limits = Limits {
            max_particles: MAX_PARTICLES,
            max_actors: MAX_ACTORS,
            max_image_size: max_image_size.min(MAX_IMAGE_SIZE),
            max_viewport_pixels: pixels as u32,
        };
        Self { limits, residency: Residency::default() }
    }

    /// The limits on this device.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Plans one picture, or some stages of it. Nothing has changed if it is refused.
    pub fn plan<'a>(&mut self, snapshot: &'a Snapshot, view: &ViewDesc, frame: &Frame<ImageInfo>) -> Result<Plan<'a>> {
        super::plan(snapshot, view, frame, &self.limits, &mut self.residency)
    }

    /// A planner for the same device that has uploaded nothing.
    pub(crate) fn apart(&self) -> Self {
        Self { limits: self.limits, residency: Residency::default() }
    }

    /// Has the next plan upload everything again.
    pub fn forget(&mut self) {
        self.residency = Residency::default();
    }
}
