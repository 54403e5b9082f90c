//! Particles in the user's storage buffers.

use godot::prelude::*;
use mizzle::{BufferArray, BufferParticles, Error, Result};

/// The stride of an array of `vec3` or `vec4` in GLSL.
const DEFAULT_STRIDE: u32 = 16;

#[derive(Clone)]
pub struct BufferInput {
    pub particles: BufferParticles,
    /// Each buffer, with the bytes that one of its arrays reaches.
    pub reaches: Vec<(Rid, u64)>,
}

impl BufferInput {
    /// Reads the arguments of `MizzleParticles3D.set_buffer`.
    pub fn new(buffer: Rid, count: u32, layout: &VarDictionary) -> Result<Self> {
        let mut input = Self { particles: BufferParticles { count, ..Default::default() }, reaches: Vec::new() };
        let stride = value(layout, "stride")?.unwrap_or(DEFAULT_STRIDE);
        if !layout.contains_key("positions") {
            input.add("positions", Place { buffer, offset: 0, stride })?;
        }
        for (key, entry) in layout.iter_shared() {
            let name = key.to_string();
            match name.as_str() {
                "stride" => {}
                "bounds" => {
                    let bounds = convert::<Aabb>(&name, &entry)?.abs();
                    input.particles.bounds_min = bounds.position.to_array();
                    input.particles.bounds_max = bounds.end().to_array();
                }
                "max_radius" => input.particles.max_radius = convert(&name, &entry)?,
                "max_speed" => input.particles.max_speed = convert(&name, &entry)?,
                _ => {
                    let place = match entry.try_to::<VarDictionary>() {
                        Ok(own) => Place {
                            buffer: value(&own, "buffer")?.unwrap_or(buffer),
                            offset: value(&own, "offset")?.unwrap_or(0),
                            stride: value(&own, "stride")?.unwrap_or(stride),
                        },
                        Err(_) => Place { buffer, offset: convert(&name, &entry)?, stride },
                    };
                    input.add(&name, place)?;
                }
            }
        }
        Ok(input)
    }

    fn add(&mut self, name: &str, Place { buffer, offset, stride }: Place) -> Result<()> {
        let all = &mut self.particles;
        let count = if name == "live_count" { 1 } else { all.count };
        let [axis_x, axis_y, axis_z] = &mut all.axes;
        let arrays = [
            ("positions", &mut all.positions, 12),
            ("radii", &mut all.radii, 4),
            ("colors", &mut all.colors, 16),
            ("colors_srgb", &mut all.colors_srgb, 4),
            ("velocities", &mut all.velocities, 12),
            ("orientations", &mut all.orientations, 16),
            ("principal_radii", &mut all.principal_radii, 12),
            ("axis_x", axis_x, 16),
            ("axis_y", axis_y, 16),
            ("axis_z", axis_z, 16),
            ("rotations", &mut all.rotations, 4),
            ("frames", &mut all.frames, 4),
            ("live_count", &mut all.live_count, 4),
        ];
        let names = arrays.each_ref().map(|(name, ..)| *name).join(", ");
        let Some((_, array, size)) = arrays.into_iter().find(|(known, ..)| *known == name) else {
            return Err(Error::InvalidArgument(format!(
                "layout has the key \"{name}\"; choose from stride, bounds, max_radius, max_speed, {names}"
            )));
        };
        if !buffer.is_valid() {
            return Err(Error::InvalidArgument(format!("the buffer of {name} is an empty RID; give a storage buffer")));
        }
        *array = BufferArray { buffer: buffer.to_u64(), offset, stride };
        let step = if stride == 0 { size } else { u64::from(stride) };
        self.reaches.push((buffer, u64::from(offset) + u64::from(count.saturating_sub(1)) * step + size));
        Ok(())
    }
}

struct Place {
    buffer: Rid,
    offset: u32,
    stride: u32,
}

fn convert<T: FromGodot>(name: &str, entry: &Variant) -> Result<T> {
    entry.try_to_relaxed().map_err(|error| Error::InvalidArgument(format!("layout's {name} is not usable: {error}")))
}

fn value<T: FromGodot>(dictionary: &VarDictionary, name: &str) -> Result<Option<T>> {
    dictionary.get(name).map(|entry| convert(name, &entry)).transpose()
}
