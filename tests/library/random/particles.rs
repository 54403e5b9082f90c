//! Random particles, in arrays with odd strides and in a GPU buffer.

use std::mem::MaybeUninit;

use mizzle::{BufferArray, BufferParticles};

use super::caller::{Caller, Fate};
use crate::host::*;

/// The name of the buffer that frames lend, and its length in floats.
pub const BUFFER: (u64, usize) = (7, 2048);

impl Caller<'_> {
    /// From `low` to 1. In a `wild` array, some are anything.
    pub fn floats(&mut self, count: usize, low: f32, wild: bool) -> Vec<f32> {
        let float = |_| if wild && self.one_in(8) { self.wild_float() } else { low + (1.0 - low) * self.rng.f32() };
        (0..count).map(float).collect()
    }

    /// An array that ends with its last value. `store` keeps its bytes.
    fn array(&mut self, store: &mut Vec<Vec<u8>>, count: usize, width: usize, low: f32) -> Array {
        let (size, start, wild) = (4 * width, self.rng.usize(..4), self.one_in(6));
        let step = size + self.pick(&[0, 0, 1, 4, 13]);
        let mut bytes = vec![0xff; start + count.saturating_sub(1) * step + size];
        for (index, value) in self.floats(count * width, low, wild).chunks(width).enumerate() {
            bytes[start + index * step..][..size].copy_from_slice(bytemuck::cast_slice(value));
        }
        let stride = match step == size {
            _ if self.errs(80, Fate::Either) => self.pick(&[1, size - 1, usize::MAX]),
            true => 0,
            false => step,
        };
        let data = bytes[start..].as_ptr().cast();
        store.push(bytes);
        Array { data, stride }
    }

    pub fn arrays(&mut self, call: impl FnOnce(*const ParticleArrays) -> Status) -> Status {
        let (count, mut store) = (self.pick(&[0, 1, 2, 30, 64, 65, 200]), Vec::new());
        let shape = self.rng.u32(..5);
        let mut array = |caller: &mut Self, given: Option<bool>, width, low| match given.unwrap_or(caller.one_in(3)) {
            true => caller.array(&mut store, count, width, low),
            false => Array { data: std::ptr::null(), stride: 0 },
        };
        let mut desc = ParticleArrays {
            count: count as u32,
            positions: array(self, Some(true), 3, -1.0),
            radii: array(self, None, 1, 0.0),
            velocities: array(self, None, 3, -9.0),
            axes: [(); 3].map(|()| array(self, Some(shape == 0), 4, 0.0)),
            orientations: array(self, Some(shape == 1), 4, -1.0),
            principal_radii: array(self, Some(shape == 1), 3, 0.0),
            rotations: array(self, None, 1, -9.0),
            frames: array(self, None, 1, -9.0),
            radius: if self.errs(8, Fate::Either) { self.wild_float() } else { 0.1 },
            ..defaults(mizzle_particles_init)
        };
        match self.rng.bool() {
            true => desc.colors = array(self, None, 4, 0.0),
            false => desc.colors_srgb = array(self, None, 1, 0.0),
        }
        let mut active: Vec<_> = (0..count).map(|_| self.rng.u32(..desc.count)).collect();
        if self.one_in(4) {
            if self.errs(5, Fate::Fails) {
                active.push(self.pick(&[desc.count, u32::MAX]));
            }
            (desc.active, desc.active_count) = (active.as_ptr(), active.len() as u32);
        }
        if self.errs(15, Fate::Either) {
            let fields = [&mut desc.positions, &mut desc.axes[1], &mut desc.orientations];
            self.rng.choice(fields).unwrap().data = std::ptr::null();
        }
        let mut desc = MaybeUninit::new(desc);
        call(self.sized(&mut desc))
    }

    pub fn buffer_particles(&mut self) -> BufferParticles {
        let shape = self.rng.u32(..5);
        let array = |caller: &mut Self, given: Option<bool>| match given.unwrap_or(caller.one_in(4)) {
            true => {
                BufferArray { buffer: BUFFER.0, offset: 4 * caller.rng.u32(..200), stride: caller.pick(&[0, 16, 28]) }
            }
            false => BufferArray::default(),
        };
        BufferParticles {
            count: self.pick(&[0, 1, 64, 200]),
            positions: array(self, Some(true)),
            radii: array(self, None),
            colors: array(self, None),
            velocities: array(self, None),
            axes: [(); 3].map(|()| array(self, Some(shape == 0))),
            orientations: array(self, Some(shape == 1)),
            principal_radii: array(self, Some(shape == 1)),
            rotations: array(self, None),
            frames: array(self, None),
            active: array(self, None),
            live_count: array(self, None),
            radius: 0.1,
            max_speed: self.pick(&[0.0, 5.0]),
            bounds_max: [self.pick(&[0.0, 1.0]); 3],
            ..defaults(mizzle_buffer_particles_init)
        }
    }
}
