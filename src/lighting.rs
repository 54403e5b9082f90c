//! The host's light, shadows and fog. Positions are in the world, less the camera's `origin`.

use bytemuck::{AnyBitPattern, Pod, Zeroable};
use glam::{Mat4, Vec3};

use crate::error::{Result, check_finite, check_not_negative, check_range, ensure};

// Public fields spell these lengths out: rustc 1.95 fails on a closure that captures an array of a named length.

/// The most point and spot lights in a picture.
pub const MAX_LAMPS: usize = 16;
/// The most cascades of the directional light's shadows.
pub const MAX_CASCADES: usize = 4;

/// The light of a picture: one directional light with its shadows, lamps, ambient light, a plain sky and fog.
/// Colours are linear and directions are in the world.
/// The defaults are a clear day with +Y up.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, AnyBitPattern)]
pub struct Lighting {
    /// The size of this struct, set with its defaults.
    pub size: u32,
    /// Points toward the light. Any length but zero.
    pub light_direction: [f32; 3],
    /// The colour of a white diffuse surface that faces the light.
    pub light_color: [f32; 3],
    /// Second-order spherical harmonics: the colour of a white diffuse surface with the normal (x, y, z) is the sum of
    /// these nine colours times 1, y, z, x, xy, yz, 3zz - 1, xz and xx - yy.
    pub ambient: [[f32; 3]; 9],
    /// Points to the plain sky's zenith. Fluid reflects that sky where the host gives no cube map.
    pub up: [f32; 3],
    /// The plain sky, straight up.
    pub zenith_color: [f32; 3],
    /// The plain sky, at the horizon.
    pub horizon_color: [f32; 3],
    /// The plain sky, below the horizon.
    pub ground_color: [f32; 3],
    /// A factor on the cube map or the plain sky. Default 1.
    pub environment_intensity: f32,
    /// Default: none.
    pub fog: Fog,
    /// The shadows of the directional light. Default: none.
    pub shadows: Shadows,
    /// How many of `lamps` shine. Default 0.
    pub lamp_count: u32,
    /// Point and spot lights, which cast no shadows.
    pub lamps: [Lamp; 16],
}

impl Default for Lighting {
    fn default() -> Self {
        let mut ambient = [[0.0; 3]; 9];
        ambient[0] = [0.30, 0.34, 0.40];
        ambient[1] = [0.06, 0.11, 0.20];
        Self {
            size: size_of::<Self>() as u32,
            light_direction: [0.4, 0.8, 0.45],
            light_color: [0.85, 0.8, 0.72],
            ambient,
            up: [0.0, 1.0, 0.0],
            zenith_color: [0.25, 0.45, 0.9],
            horizon_color: [0.9, 0.95, 1.0],
            ground_color: [0.22, 0.21, 0.2],
            environment_intensity: 1.0,
            fog: Fog::default(),
            shadows: Shadows::default(),
            lamp_count: 0,
            lamps: [Lamp::default(); MAX_LAMPS],
        }
    }
}

impl Lighting {
    pub(crate) fn check(&self) -> Result<()> {
        for (name, direction) in [("light_direction", self.light_direction), ("up", self.up)] {
            let usable = Vec3::from(direction).try_normalize().is_some();
            ensure!(usable, InvalidArgument, "lighting.{name} is {direction:?}; give a finite direction, not zero");
        }
        check_finite("lighting.ambient", self.ambient.as_flattened())?;
        check_not_negative("lighting.light_color", &self.light_color)?;
        check_not_negative("lighting.zenith_color", &self.zenith_color)?;
        check_not_negative("lighting.horizon_color", &self.horizon_color)?;
        check_not_negative("lighting.ground_color", &self.ground_color)?;
        check_not_negative("lighting.environment_intensity", &[self.environment_intensity])?;
        self.fog.check()?;
        self.shadows.check()?;
        let count = self.lamp_count as usize;
        ensure!(
            count <= MAX_LAMPS,
            LimitExceeded,
            "lighting.lamp_count is {count}, but the limit is {MAX_LAMPS}; give the brightest"
        );
        self.lamps[..count].iter().try_for_each(Lamp::check)
    }
}

/// A point or spot light. At a distance d it gives `color` times d to the power of `-falloff`, times the square of
/// 1 - (d / `range`) to the fourth, as in Godot and Unity.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Lamp {
    /// In the world, less the camera's `origin`.
    pub position: [f32; 3],
    /// The distance at which it has faded to nothing. Default 10.
    pub range: f32,
    /// The colour of a white diffuse surface that faces it from one unit away. Default white.
    pub color: [f32; 3],
    /// 0 to 8; the default, 2, is physical.
    pub falloff: f32,
    /// Where a spot light shines.
    pub direction: [f32; 3],
    /// The angle from `direction`, in radians, within which a spot light is whole.
    pub inner_angle: f32,
    /// The angle from `direction` at which it has faded to nothing. The default, 0, makes a point light.
    pub outer_angle: f32,
}

impl Default for Lamp {
    fn default() -> Self {
        Self {
            position: [0.0; 3],
            range: 10.0,
            color: [1.0; 3],
            falloff: 2.0,
            direction: [0.0, -1.0, 0.0],
            inner_angle: 0.0,
            outer_angle: 0.0,
        }
    }
}

impl Lamp {
    fn check(&self) -> Result<()> {
        check_finite("lighting.lamps.position", &self.position)?;
        check_not_negative("lighting.lamps.range", &[self.range])?;
        check_not_negative("lighting.lamps.color", &self.color)?;
        check_range("lighting.lamps.falloff", &[self.falloff], 0.0..=8.0)?;
        check_range("lighting.lamps.outer_angle", &[self.outer_angle], 0.0..=std::f32::consts::PI)?;
        check_range("lighting.lamps.inner_angle", &[self.inner_angle], 0.0..=self.outer_angle)?;
        ensure!(
            self.outer_angle == 0.0 || Vec3::from(self.direction).try_normalize().is_some(),
            InvalidArgument,
            "lighting.lamps.direction is {:?}; give a finite direction, not zero",
            self.direction
        );
        Ok(())
    }
}

/// Fog of one colour. Of its four kinds, the thickest counts at each point. All are off by default.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, AnyBitPattern)]
pub struct Fog {
    /// Linear, before the pre-exposure.
    pub color: [f32; 3],
    /// `exp(-density * distance)` of a surface shows.
    pub density: f32,
    /// `exp(-pow(squared_density * distance, 2))` of a surface shows.
    pub squared_density: f32,
    /// The distance at which linear fog begins.
    pub start: f32,
    /// The distance at which linear fog hides everything. There is none unless this is past `start`.
    pub end: f32,
    /// The level along the lighting's `up`, from the camera's `origin`, below which there is height fog.
    pub height: f32,
    /// `exp(-height_density * depth)` of a surface shows at a depth below `height`. A negative value fogs upward.
    pub height_density: f32,
    /// Not 0 if distance is measured along the view axis, as in Unity, and not from the eye.
    pub along_axis: u32,
}

impl Fog {
    pub(crate) fn is_on(&self) -> bool {
        self.density > 0.0 || self.squared_density > 0.0 || self.end > self.start || self.height_density != 0.0
    }

    fn check(&self) -> Result<()> {
        check_not_negative("lighting.fog.color", &self.color)?;
        check_not_negative("lighting.fog.density", &[self.density])?;
        check_not_negative("lighting.fog.squared_density", &[self.squared_density])?;
        check_finite("lighting.fog", &[self.start, self.end, self.height, self.height_density])
    }
}

/// How to read the frame's `shadow_maps`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, AnyBitPattern)]
pub struct Shadows {
    /// How many of `cascades` there are. The default, 0, means no shadows.
    pub cascade_count: u32,
    /// Not 0 if a greater depth is nearer to the light.
    pub reversed_z: u32,
    /// The share of the light that a shadow takes. Default 1.
    pub strength: f32,
    /// Finest first. A point takes the first that holds it, and is lit if none does.
    pub cascades: [Cascade; 4],
}

/// One shadow map, or one tile of an atlas.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Cascade {
    /// From the world, less the camera's `origin`, to the image's two coordinates and the depth, each from 0 to 1.
    /// Column-major. The second coordinate is 0 at the image's first row.
    pub matrix: [f32; 16],
    /// The least coordinates of its tile. Default 0.
    pub low: [f32; 2],
    /// The greatest coordinates of its tile. Default 1.
    pub high: [f32; 2],
}

impl Default for Shadows {
    fn default() -> Self {
        let whole = Cascade { matrix: Mat4::IDENTITY.to_cols_array(), low: [0.0; 2], high: [1.0; 2] };
        Self { cascade_count: 0, reversed_z: 0, strength: 1.0, cascades: [whole; MAX_CASCADES] }
    }
}

impl Shadows {
    fn check(&self) -> Result<()> {
        let count = self.cascade_count as usize;
        ensure!(
            count <= MAX_CASCADES,
            LimitExceeded,
            "lighting.shadows.cascade_count is {count}, but the limit is {MAX_CASCADES}"
        );
        check_range("lighting.shadows.strength", &[self.strength], 0.0..=1.0)?;
        for Cascade { matrix, low, high } in &self.cascades[..count] {
            check_finite("lighting.shadows.cascades.matrix", matrix)?;
            ensure!(
                Mat4::from_cols_array(matrix).as_dmat4().determinant() != 0.0,
                InvalidArgument,
                "lighting.shadows.cascades.matrix is singular; give a matrix that can be inverted"
            );
            check_range("lighting.shadows.cascades.low", low, 0.0..=1.0)?;
            check_range("lighting.shadows.cascades.high", high, 0.0..=1.0)?;
        }
        Ok(())
    }
}
