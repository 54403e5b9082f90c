//! Textures for sprites, rain and custom shading: pixels that the host uploads, or an image that it lends each frame.

use bytemuck::{CheckedBitPattern, Pod, Zeroable};
use glam::{Vec3, Vec4};

use super::srgb;
use crate::error::{Error, Result, ensure};

/// The greatest width or height of uploaded pixels.
pub const MAX_TEXTURE_SIZE: u32 = 4096;

/// A handle to a texture. Zero is no texture.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
pub struct Texture {
    pub(super) id: u64,
}

/// What a texture's four bytes a pixel mean.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub enum PixelKind {
    /// sRGB-encoded colour with straight alpha. Transparent pixels lend no colour to the mips.
    Color = 0,
    /// sRGB-encoded colour that is already multiplied by alpha.
    Premultiplied = 1,
    /// Four linear values, as in a normal map.
    Data = 2,
}

/// An image of red, green, blue and alpha bytes, with its top row first.
#[derive(Clone, Copy, Debug)]
pub struct Pixels<'a> {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// What the bytes mean.
    pub kind: PixelKind,
    /// The rows.
    pub bytes: &'a [u8],
    /// The bytes from one row to the next; 0 means tightly packed.
    pub row_stride: usize,
}

impl Pixels<'_> {
    /// The bytes from the first pixel to the end of the last.
    pub(crate) fn span(&self) -> Result<usize> {
        let (width, height, row) = (self.width, self.height, 4 * self.width as usize);
        ensure!(width > 0 && height > 0, InvalidArgument, "texture is {width}x{height}; give at least one pixel");
        ensure!(
            width.max(height) <= MAX_TEXTURE_SIZE,
            LimitExceeded,
            "texture is {width}x{height}, but the limit is {MAX_TEXTURE_SIZE} each way"
        );
        ensure!(
            (row..=i32::MAX as usize / height as usize).contains(&self.stride()),
            InvalidArgument,
            "texture.row_stride is {}, but a row takes {row} bytes; give the stride in bytes",
            self.row_stride
        );
        Ok(self.stride() * (height as usize - 1) + row)
    }

    fn stride(&self) -> usize {
        if self.row_stride == 0 { 4 * self.width as usize } else { self.row_stride }
    }
}

/// Uploaded pixels with all their mips.
#[derive(Debug)]
pub struct MipChain {
    /// Differs between any two.
    pub id: u64,
    /// Whether red, green and blue are sRGB-encoded.
    pub srgb: bool,
    /// Largest first.
    pub mips: Vec<Mip>,
}

/// One mip, in RGBA bytes.
#[derive(Debug)]
pub struct Mip {
    /// In pixels.
    pub size: [u32; 2],
    /// Rows of [`Self::pitch`] bytes.
    pub bytes: Vec<u8>,
}

impl Mip {
    fn new(size: [u32; 2]) -> Result<Self> {
        let mut mip = Self { size, bytes: Vec::new() };
        let length = mip.pitch() * size[1] as usize;
        mip.bytes
            .try_reserve_exact(length)
            .map_err(|_| Error::OutOfMemory("no memory to copy the texture; give a smaller one".into()))?;
        mip.bytes.resize(length, 0);
        Ok(mip)
    }

    /// The bytes from one row to the next: a multiple of 256, as copies to an image need it.
    pub fn pitch(&self) -> usize {
        (4 * self.size[0] as usize).next_multiple_of(256)
    }

    fn offset(&self, x: u32, y: u32) -> usize {
        y as usize * self.pitch() + 4 * x as usize
    }

    fn linear(&self, x: u32, y: u32, kind: PixelKind) -> Vec4 {
        let bytes: [u8; 4] = bytemuck::pod_read_unaligned(&self.bytes[self.offset(x, y)..][..4]);
        if kind == PixelKind::Data { Vec4::from(bytes.map(f32::from)) / 255.0 } else { srgb::decode(bytes) }
    }

    fn halved(&self, kind: PixelKind) -> Result<Self> {
        let mut half = Self::new(self.size.map(|side| (side / 2).max(1)))?;
        let sources = |at: u32, axis: usize| {
            at * self.size[axis] / half.size[axis]..((at + 1) * self.size[axis]).div_ceil(half.size[axis])
        };
        for y in 0..half.size[1] {
            for x in 0..half.size[0] {
                let (mut color, mut weights, mut alpha, mut count) = (Vec3::ZERO, 0.0, 0.0, 0.0);
                for texel in sources(y, 1).flat_map(|y| sources(x, 0).map(move |x| self.linear(x, y, kind))) {
                    let weight = if kind == PixelKind::Color { texel.w + 1e-4 } else { 1.0 };
                    (color, weights, alpha, count) =
                        (color + weight * texel.truncate(), weights + weight, alpha + texel.w, count + 1.0);
                }
                let mean = color / weights;
                let encoded = if kind == PixelKind::Data { mean } else { mean.map(srgb::encode) }.extend(alpha / count);
                let offset = half.offset(x, y);
                half.bytes[offset..][..4].copy_from_slice(&(encoded * 255.0 + 0.5).as_u8vec4().to_array());
            }
        }
        Ok(half)
    }
}

impl MipChain {
    pub(crate) fn new(pixels: &Pixels) -> Result<Self> {
        let (span, length) = (pixels.span()?, pixels.bytes.len());
        ensure!(length >= span, InvalidArgument, "texture.bytes holds {length} bytes, but its size needs {span}");
        let mut mip = Mip::new([pixels.width, pixels.height])?;
        let (pitch, row) = (mip.pitch(), 4 * pixels.width as usize);
        for (target, source) in mip.bytes.chunks_mut(pitch).zip(pixels.bytes.chunks(pixels.stride())) {
            target[..row].copy_from_slice(&source[..row]);
        }
        let mut mips = vec![mip];
        while let Some(last) = mips.last().filter(|last| last.size != [1, 1]) {
            mips.push(last.halved(pixels.kind)?);
        }
        Ok(Self { id: super::unique_id(), srgb: pixels.kind != PixelKind::Data, mips })
    }
}
