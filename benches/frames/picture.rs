//! A side's last frame, and which of its pixels show particles.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::path::Path;

use crate::Result;

pub struct Picture {
    size: [u32; 2],
    pixels: Vec<[u8; 3]>,
    covered: Vec<bool>,
}

impl Picture {
    /// The pixels come top row first. The commonest colour along that row is taken as the background.
    pub fn new(size: [u32; 2], pixels: Vec<[u8; 3]>) -> Self {
        let mut counts = HashMap::new();
        for pixel in &pixels[..size[0] as usize] {
            *counts.entry(*pixel).or_insert(0) += 1;
        }
        let background = counts.into_iter().max_by_key(|(_, count)| *count).map(|(color, _)| color);
        let covered = pixels.iter().map(|pixel| Some(*pixel) != background).collect();
        Self { size, pixels, covered }
    }

    /// From 8-bit RGB or RGBA.
    pub fn from_bytes(size: [u32; 2], bytes: &[u8], channels: usize) -> Result<Self> {
        if channels < 3 || bytes.len() != size[0] as usize * size[1] as usize * channels {
            return Err("the picture has the wrong size or format".into());
        }
        Ok(Self::new(size, bytes.chunks(channels).map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect()))
    }

    pub fn load(path: &Path, size: [u32; 2]) -> Result<Self> {
        let mut reader = png::Decoder::new(BufReader::new(File::open(path)?)).read_info()?;
        let mut bytes = vec![0; reader.output_buffer_size().ok_or("the picture is too large")?];
        let frame = reader.next_frame(&mut bytes)?;
        Self::from_bytes(size, &bytes, frame.color_type.samples())
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut encoder = png::Encoder::new(BufWriter::new(File::create(path)?), self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }

    /// The share of all pixels that are covered.
    pub fn coverage(&self) -> f64 {
        self.covered.iter().filter(|covered| **covered).count() as f64 / self.covered.len() as f64
    }

    /// The root mean square difference over all channels of the pixels that either covers, in 255ths.
    pub fn rms_difference(&self, other: &Self) -> f64 {
        let covered = (0..self.pixels.len()).filter(|&index| self.covered[index] || other.covered[index]);
        let channels = covered.flat_map(|index| self.pixels[index].into_iter().zip(other.pixels[index]));
        let (sum, count) =
            channels.fold((0.0, 0.0), |(sum, count), (a, b)| (sum + f64::from(a.abs_diff(b)).powi(2), count + 1.0));
        (sum / f64::max(count, 1.0)).sqrt()
    }

    /// How far a pixel is from the mean of itself a frame before and a frame after, in 255ths: the root mean square
    /// over the channels of the covered pixels. Steady change counts for nothing.
    pub fn flicker(frames: &[Self]) -> f64 {
        let (mut sum, mut count) = (0.0, 0.0);
        for ((before, now), after) in frames.iter().zip(&frames[1..]).zip(&frames[2..]) {
            for index in
                (0..now.pixels.len()).filter(|&index| [before, now, after].iter().any(|frame| frame.covered[index]))
            {
                for channel in 0..3 {
                    let [a, b, c] = [before, now, after].map(|frame| f64::from(frame.pixels[index][channel]));
                    (sum, count) = (sum + (b - 0.5 * (a + c)).powi(2), count + 1.0);
                }
            }
        }
        (sum / f64::max(count, 1.0)).sqrt()
    }

    /// The pixels that both cover, over those that either does.
    pub fn overlap(&self, other: &Self) -> f64 {
        let pairs = || self.covered.iter().zip(&other.covered);
        let both = pairs().filter(|(one, other)| **one && **other).count();
        let either = pairs().filter(|(one, other)| **one || **other).count();
        both as f64 / either.max(1) as f64
    }
}

pub fn encode_srgb(linear: f64) -> u8 {
    let encoded = if linear < 0.0031308 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    (255.0 * encoded).round() as u8
}
