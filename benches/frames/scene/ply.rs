//! PLY files of binary little-endian floats.

use std::fs;
use std::path::Path;

use glam::Vec3;

use crate::Result;
use crate::measure::median;

const FORMAT: &str = "format binary_little_endian 1.0";
const END: &str = "end_header\n";

/// The good particles of a file, and their median radius.
pub fn read(path: &Path) -> Result<(Vec<Vec3>, f32)> {
    let bytes = fs::read(path)?;
    let end = bytes.windows(END.len()).position(|window| window == END.as_bytes());
    let end = end.filter(|_| bytes.starts_with(b"ply\n")).ok_or("no PLY header with Unix line ends")?;
    let header = String::from_utf8_lossy(&bytes[..end]);
    let (count, properties) = vertices(&header)?;
    let offset = |name| properties.iter().position(|property| *property == name).ok_or(format!("no property {name}"));
    let offsets = [offset("x")?, offset("y")?, offset("z")?, offset("radius")?];

    let records = bytes[end + END.len()..].chunks_exact(4 * properties.len());
    if records.len() < count {
        return Err(format!("cut off after {} of {count} vertices", records.len()).into());
    }
    let (positions, radii): (Vec<_>, Vec<_>) = records
        .take(count)
        .map(|record| offsets.map(|offset| f32::from_le_bytes(record.as_chunks().0[offset])))
        .filter(|values| values.iter().all(|value| value.is_finite()) && values[3] > 0.0)
        .map(|[x, y, z, radius]| (Vec3::new(x, y, z), f64::from(radius)))
        .unzip();
    if positions.is_empty() {
        return Err("no particle has a finite position and a positive radius".into());
    }
    Ok((positions, median(radii) as f32))
}

/// The number of vertices, and the names of their properties.
fn vertices(header: &str) -> Result<(usize, Vec<&str>)> {
    if !header.lines().any(|line| line == FORMAT) {
        return Err(format!("the bench reads only '{FORMAT}'").into());
    }
    let mut lines = header.lines().skip_while(|line| !line.starts_with("element"));
    let count = lines.next().and_then(|line| line.strip_prefix("element vertex ")?.trim().parse().ok());
    let count = count.ok_or("the first element is not 'vertex', with a count")?;
    let properties = lines.take_while(|line| !line.starts_with("element")).filter(|line| line.starts_with("property"));
    let names = properties.map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_, "float" | "float32", name] => Ok(name),
        _ => Err(format!("the bench reads only floats, but the header has '{line}'").into()),
    });
    Ok((count, names.collect::<Result<_>>()?))
}

pub fn write(path: &Path, positions: &[[f32; 3]]) -> Result<()> {
    let properties = "property float x\nproperty float y\nproperty float z";
    let mut bytes = format!("ply\n{FORMAT}\nelement vertex {}\n{properties}\n{END}", positions.len()).into_bytes();
    bytes.extend(positions.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
    Ok(fs::write(path, bytes)?)
}
