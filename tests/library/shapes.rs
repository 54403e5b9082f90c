//! Scenes that tests share, and an exact ray caster.

use glam::DQuat;

use crate::host::*;

pub const SPACING: f64 = 0.05;
pub const RADIUS: f32 = 0.025;
pub const WHITE: Vec4 = Vec4::ONE;
pub const RED: Vec4 = vec4(1.0, 0.0, 0.0, 1.0);
pub const GREEN: Vec4 = vec4(0.0, 1.0, 0.0, 1.0);
pub const BLUE: Vec4 = vec4(0.0, 0.0, 1.0, 1.0);
pub const BLACK: Vec4 = Vec4::W;

pub fn point(position: DVec3) -> [f32; 3] {
    position.as_vec3().into()
}

pub fn moved(points: &[[f32; 3]], map: impl Fn(DVec3) -> DVec3) -> Vec<[f32; 3]> {
    points.iter().map(|&position| point(map(Vec3::from(position).as_dvec3()))).collect()
}

/// A box filled with a lattice of `SPACING`, and turned about Y.
pub fn block(centre: DVec3, size: DVec3, tilt_degrees: f64) -> Vec<[f32; 3]> {
    let (counts, turn) = ((size / SPACING).round().as_uvec3(), DMat3::from_rotation_y(tilt_degrees.to_radians()));
    let cells = pixels([counts.x, counts.y]).flat_map(|[x, y]| (0..counts.z).map(move |z| glam::uvec3(x, y, z)));
    cells.map(|cell| point(centre + turn * ((cell.as_dvec3() + 0.5) * SPACING - size / 2.0))).collect()
}

/// 2 × 2 × 0.3, centred at z = -3.
pub fn slab(tilt_degrees: f64) -> Vec<[f32; 3]> {
    block(dvec3(0.0, 0.0, -3.0), dvec3(2.0, 2.0, 0.3), tilt_degrees)
}

pub fn random_vector(rng: &mut fastrand::Rng) -> DVec3 {
    dvec3(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0
}

pub fn jittered(points: &[[f32; 3]]) -> Vec<[f32; 3]> {
    let rng = std::cell::RefCell::new(fastrand::Rng::with_seed(7));
    moved(points, |position| position + 0.2 * SPACING * random_vector(&mut rng.borrow_mut()))
}

/// The plane z = -distance, for a camera at the origin that faces it.
pub fn wall(distance: f64, color: Vec4) -> impl Fn(Ray) -> Scenery {
    move |_| Some((distance, color))
}

/// A wall at a distance of 5 in smooth bands of colour.
pub fn mural(ray: Ray) -> Scenery {
    let at = ray.at(5.0).as_vec3();
    Some((5.0, (vec3((3.0 * at.x).sin(), (4.0 * at.y).sin(), (at.x + at.y).cos()) * 0.3 + 0.4).extend(1.0)))
}

pub fn still_water() -> Vec<[f32; 3]> {
    jittered(&block(dvec3(0.1, 0.0, -3.0), dvec3(1.5, 1.2, 0.3), 25.0))
}

/// Fluid, with ellipsoids before it, in it and behind it. Gives the fluid and the ellipsoids.
pub fn still_life(host: &Host) -> [Body; 2] {
    let fluid = host.add(water(), &still_water(), RADIUS);
    let solid = host.add(ellipsoids(), &[[-0.5, 0.4, -2.0], [0.5, -0.3, -3.1], [0.9, 0.7, -4.0]], 0.3);
    host.edit(solid, |desc| desc.color = [0.8, 0.3, 0.1, 1.0]);
    [fluid, solid]
}

/// No light at all.
pub fn darkness() -> Lighting {
    Lighting {
        light_color: [0.0; 3],
        ambient: [[0.0; 3]; 9],
        environment_intensity: 0.0,
        ..defaults(mizzle_record_desc_init).lighting
    }
}

/// A constant ambient of 1, under which a diffuse surface shows its own colour.
pub fn flat_light() -> Lighting {
    let mut lighting = darkness();
    lighting.ambient[0] = [1.0; 3];
    lighting
}

/// The unit sphere under `axes`, moved to `centre`.
#[derive(Clone, Copy)]
pub struct Ellipsoid {
    pub centre: DVec3,
    pub axes: DMat3,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub z: f64,
    /// Faces the eye, also where the inside shows.
    pub normal: DVec3,
    pub index: usize,
    pub inside: bool,
}

impl Ellipsoid {
    pub fn sphere(centre: DVec3, radius: f64) -> Self {
        Self { centre, axes: DMat3::IDENTITY * radius }
    }

    pub fn new(centre: DVec3, radii: DVec3, rotation: DVec3) -> Self {
        Self { centre, axes: DMat3::from_quat(DQuat::from_scaled_axis(rotation)) * DMat3::from_diagonal(radii) }
    }

    /// Where the ray's whole line enters and leaves.
    pub fn span(&self, ray: Ray) -> Option<[f64; 2]> {
        let to_unit = self.axes.inverse();
        let (origin, step) = (to_unit * (ray.origin - self.centre), to_unit * ray.step);
        let middle = -origin.dot(step) / step.length_squared();
        let squared = (1.0 - (origin + middle * step).length_squared()) / step.length_squared();
        (squared >= 0.0).then(|| [middle - squared.sqrt(), middle + squared.sqrt()])
    }

    pub fn normal(&self, at: DVec3) -> DVec3 {
        let to_unit = self.axes.inverse();
        (to_unit.transpose() * (to_unit * (at - self.centre))).normalize()
    }
}

/// The first hit at or beyond the near plane.
pub fn cast(shapes: &[Ellipsoid], ray: Ray) -> Option<Hit> {
    let hits = shapes.iter().enumerate().filter_map(|(index, shape)| {
        let [front, back] = shape.span(ray).filter(|span| span[1] >= ray.near)?;
        let inside = front < ray.near;
        let (z, side) = if inside { (back, -1.0) } else { (front, 1.0) };
        Some(Hit { z, normal: side * shape.normal(ray.at(z)), index, inside })
    });
    hits.min_by(|a, b| a.z.total_cmp(&b.z))
}

pub fn cloud(seed: u64, count: usize, centre: DVec3, spread: DVec3, radius: f64) -> Vec<Ellipsoid> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut next = || random_vector(&mut rng);
    (0..count).map(|_| Ellipsoid::new(centre + spread * next(), radius * (1.0 + 0.7 * next()), 3.0 * next())).collect()
}

/// Adds the shapes with anisotropy as three axes.
pub fn add_shapes(host: &Host, look: impl AnyLook, shapes: &[Ellipsoid]) -> Body {
    let positions: Vec<_> = shapes.iter().map(|shape| point(shape.centre)).collect();
    let axis = |axis: DVec3| axis.normalize().extend(axis.length()).as_vec4().to_array();
    let axes = [0, 1, 2].map(|index| shapes.iter().map(|shape| axis(shape.axes.col(index))).collect::<Vec<_>>());
    host.add_arrays(look, &ParticleArrays { axes: axes.each_ref().map(|axis| array(axis)), ..arrays(&positions, 0.0) })
}

/// Checks distances against an exact caster's, to one edge pixel and 0.1%. Each of its answers is a distance and a name
/// for the surface, and there is an edge where the name changes. Gives the pixels that agree outright on a surface.
#[track_caller]
pub fn assert_exact<Name: Copy + PartialEq>(
    depth: &Picture<f64>,
    exact: impl Fn(DVec2) -> Option<(f64, Name)>,
    what: &str,
) -> Vec<Pixel> {
    let (mut agreed, mut edges) = (Vec::new(), 0);
    for pixel in pixels(depth.size) {
        let (actual, expected) = (depth[pixel], exact(centre_of(pixel)));
        let z = expected.map_or(0.0, |(z, _)| z);
        if (actual - z).abs() <= 1e-3 * z.abs() {
            agreed.extend(expected.map(|_| pixel));
            continue;
        }
        let nearby: Vec<_> = pixels([9, 9]).map(|at| exact(centre_of(pixel) + (centre_of(at) - 4.5) / 4.0)).collect();
        let on_edge = nearby.iter().any(|other| other.map(|hit| hit.1) != expected.map(|hit| hit.1));
        let distances = || nearby.iter().flatten().map(|hit| hit.0);
        let plausible = match actual {
            0.0 => nearby.iter().any(Option::is_none),
            _ => distances().any(|z| z <= actual + 0.02 * z.abs()) && distances().any(|z| z >= actual - 0.02 * z.abs()),
        };
        assert!(on_edge && plausible, "{what}: the depth at {pixel:?} is {actual}, not {z}");
        edges += 1;
    }
    assert!(!agreed.is_empty(), "{what}: nothing is in view");
    assert!(edges <= 2 + agreed.len() / 20, "{what}: {edges} edge pixels differ, and {} agree", agreed.len());
    agreed
}

/// Fluid that only absorbs, by this much for each unit.
pub fn absorber(absorption: [f32; 3]) -> FluidLook {
    FluidLook {
        absorption,
        absorption_distance: 1.0,
        scattering: 0.0,
        refractive_index: 1.0,
        reflection: 0.0,
        ..water()
    }
}

/// Opaque fluid that shows its own colour under `flat_light`.
pub fn matte(color: Vec4) -> FluidLook {
    FluidLook { color: color.truncate().into(), transparency: 0.0, reflection: 0.0, ..water() }
}
