//! Texels of each format, to and from linear values.

use ash::vk::{Format as F, ImageAspectFlags as Aspect};
use glam::{Vec4, Vec4Swizzles, vec4};
use half::f16;

const D24: f64 = 16_777_215.0;

pub fn aspects(format: F) -> Aspect {
    match format {
        F::D16_UNORM | F::D32_SFLOAT => Aspect::DEPTH,
        F::D24_UNORM_S8_UINT | F::D32_SFLOAT_S8_UINT => Aspect::DEPTH | Aspect::STENCIL,
        _ => Aspect::COLOR,
    }
}

pub fn size(format: F) -> usize {
    match format {
        F::D16_UNORM | F::R16_SFLOAT => 2,
        F::R16G16B16A16_SFLOAT => 8,
        F::R32G32B32A32_SFLOAT => 16,
        _ => 4,
    }
}

pub fn from_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

fn to_srgb(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}

pub fn encode(format: F, v: Vec4, bytes: &mut Vec<u8>) {
    let half = |value: f32| u32::from(f16::from_f32(value).to_bits());
    let word = match format {
        F::R32G32B32A32_SFLOAT => return bytes.extend(bytemuck::bytes_of(&v.to_array())),
        F::R16G16B16A16_SFLOAT => return bytes.extend(bytemuck::bytes_of(&v.to_array().map(f16::from_f32))),
        F::B8G8R8A8_UNORM => return encode(F::R8G8B8A8_UNORM, v.zyxw(), bytes),
        F::B8G8R8A8_SRGB => return encode(F::R8G8B8A8_SRGB, v.zyxw(), bytes),
        F::R8G8B8A8_SRGB => return encode(F::R8G8B8A8_UNORM, v.xyz().map(to_srgb).extend(v.w), bytes),
        F::R8G8B8A8_UNORM => u32::from_le_bytes(v.to_array().map(|value| (value * 255.0).round() as u8)),
        F::A2B10G10R10_UNORM_PACK32 => {
            let v = (v * vec4(1023.0, 1023.0, 1023.0, 3.0)).round().as_uvec4();
            v.x | (v.y << 10) | (v.z << 20) | (v.w << 30)
        }
        F::B10G11R11_UFLOAT_PACK32 => (half(v.x) >> 4) | (half(v.y) >> 4 << 11) | (half(v.z) >> 5 << 22),
        F::R16_SFLOAT => half(v.x),
        F::D16_UNORM => (v.x * 65535.0).round() as u32,
        F::D24_UNORM_S8_UINT => (f64::from(v.x) * D24).round() as u32,
        F::R32_SFLOAT | F::D32_SFLOAT | F::D32_SFLOAT_S8_UINT => v.x.to_bits(),
        _ => panic!("the host has no {format:?}"),
    };
    bytes.extend(&word.to_le_bytes()[..size(format)]);
}

pub fn decode(format: F, bytes: &[u8]) -> Vec4 {
    let word = bytes.iter().take(4).rev().fold(0, |word, &byte| (word << 8) | u32::from(byte));
    let half = |bits: u32| f16::from_bits(bits as u16).to_f32();
    match format {
        F::R32G32B32A32_SFLOAT => Vec4::from_array(bytemuck::pod_read_unaligned(bytes)),
        F::R16G16B16A16_SFLOAT => Vec4::from_array(bytemuck::pod_read_unaligned::<[f16; 4]>(bytes).map(f16::to_f32)),
        F::B8G8R8A8_UNORM => decode(F::R8G8B8A8_UNORM, bytes).zyxw(),
        F::B8G8R8A8_SRGB => decode(F::R8G8B8A8_SRGB, bytes).zyxw(),
        F::R8G8B8A8_SRGB => {
            let encoded = decode(F::R8G8B8A8_UNORM, bytes);
            encoded.xyz().map(from_srgb).extend(encoded.w)
        }
        F::R8G8B8A8_UNORM => Vec4::from_array(word.to_le_bytes().map(f32::from)) / 255.0,
        F::A2B10G10R10_UNORM_PACK32 => {
            Vec4::from_array([0, 10, 20, 30].map(|shift| ((word >> shift) & 1023) as f32))
                / vec4(1023.0, 1023.0, 1023.0, 3.0)
        }
        F::B10G11R11_UFLOAT_PACK32 => {
            vec4(half((word & 2047) << 4), half(((word >> 11) & 2047) << 4), half(word >> 22 << 5), 1.0)
        }
        F::R16_SFLOAT => Vec4::splat(half(word)),
        F::D16_UNORM => Vec4::splat(word as f32 / 65535.0),
        F::D24_UNORM_S8_UINT => Vec4::splat((f64::from(word & 0xff_ffff) / D24) as f32),
        F::R32_SFLOAT | F::D32_SFLOAT | F::D32_SFLOAT_S8_UINT => Vec4::splat(f32::from_bits(word)),
        _ => panic!("the host has no {format:?}"),
    }
}
