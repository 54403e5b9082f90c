//! Cameras in every convention, and their exact rays.

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, dvec2, dvec4};
use mizzle::Camera;

use super::picture::Pixel;

#[derive(Clone, Copy, Debug)]
pub struct Lens {
    pub size: [u32; 2],
    /// What `eye` and `target` are relative to. Rays are relative to it too.
    pub origin: DVec3,
    pub eye: DVec3,
    pub target: DVec3,
    /// Left, right, bottom and top: tangents, or distances if orthographic.
    pub bounds: [f64; 4],
    pub orthographic: bool,
    pub near: f64,
    pub far: f64,
    /// The near plane's slope along X and Y.
    pub oblique: DVec2,
    pub left_handed: bool,
    /// The view matrix has a negative determinant, as for a planar reflection.
    pub mirrored: bool,
    pub y_up: bool,
    pub reversed: bool,
}

/// The points `origin + z * step`, where `z` is the distance along the view axis.
#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: DVec3,
    pub step: DVec3,
    pub near: f64,
}

impl Ray {
    pub fn at(&self, z: f64) -> DVec3 {
        self.origin + z * self.step
    }
}

impl Lens {
    /// 60° from top to bottom, at the origin and facing -Z.
    pub fn new(width: u32, height: u32) -> Self {
        let top = 30f64.to_radians().tan();
        let right = top * f64::from(width) / f64::from(height);
        Self {
            size: [width, height],
            origin: DVec3::ZERO,
            eye: DVec3::ZERO,
            target: DVec3::NEG_Z,
            bounds: [-right, right, -top, top],
            orthographic: false,
            near: 0.1,
            far: 100.0,
            oblique: DVec2::ZERO,
            left_handed: false,
            mirrored: false,
            y_up: false,
            reversed: false,
        }
    }

    pub fn ortho(self, height: f64) -> Self {
        let scale = height / (self.bounds[3] - self.bounds[2]);
        Self { bounds: self.bounds.map(|bound| bound * scale), orthographic: true, ..self }
    }

    fn forward(&self) -> f64 {
        if self.left_handed { 1.0 } else { -1.0 }
    }

    fn view(&self) -> DMat4 {
        let z = (self.target - self.eye).normalize() * self.forward();
        let x = DVec3::Y.cross(z).normalize();
        let rotation = DMat3::from_cols(if self.mirrored { -x } else { x }, z.cross(x), z).transpose();
        DMat4::from_mat3(rotation) * DMat4::from_translation(-self.eye)
    }

    fn projection(&self) -> DMat4 {
        let ([left, right, bottom, top], ahead) = (self.bounds, DVec4::Z * self.forward());
        let w = if self.orthographic { DVec4::W } else { ahead };
        let x = (2.0 * DVec4::X - (right + left) * w) / (right - left);
        let y = (2.0 * DVec4::Y - (top + bottom) * w) / (top - bottom);
        let near_plane = ahead - dvec4(self.oblique.x, self.oblique.y, 0.0, self.near);
        let z = near_plane / if self.orthographic { self.far - self.near } else { 1.0 - self.near / self.far };
        // An oblique near plane tilts the far plane too; this keeps it out of the picture.
        let z = z / (1.0 + 2.0 * self.oblique.abs().element_sum());
        DMat4::from_cols(x, if self.y_up { y } else { -y }, if self.reversed { w - z } else { z }, w).transpose()
    }

    pub fn camera(&self) -> Camera {
        Camera {
            origin: self.origin.into(),
            view: self.view().as_mat4().to_cols_array(),
            projection: self.projection().as_mat4().to_cols_array(),
            reversed_z: self.reversed,
            clip_y_up: self.y_up,
            ..Camera::default()
        }
    }

    pub fn cleared_depth(&self) -> f64 {
        if self.reversed { 0.0 } else { 1.0 }
    }

    pub fn rays(&self) -> Rays {
        Rays { lens: *self, to_world: self.view().inverse(), to_clip: self.projection() * self.view() }
    }
}

pub struct Rays {
    lens: Lens,
    to_world: DMat4,
    to_clip: DMat4,
}

impl Rays {
    pub fn through(&self, position: DVec2) -> Ray {
        let Lens { bounds: [left, right, bottom, top], size: [width, height], near, oblique, .. } = self.lens;
        let share = position / dvec2(width.into(), height.into());
        let across = dvec2(left + share.x * (right - left), top + share.y * (bottom - top));
        let (start, slope) = if self.lens.orthographic { (across, DVec2::ZERO) } else { (DVec2::ZERO, across) };
        Ray {
            origin: self.to_world.transform_point3(start.extend(0.0)),
            step: self.to_world.transform_vector3(slope.extend(self.lens.forward())),
            near: (near + oblique.dot(start)) / (1.0 - oblique.dot(slope)),
        }
    }

    pub fn of(&self, pixel: Pixel) -> Ray {
        self.through(centre_of(pixel))
    }

    /// The depth buffer's value at a distance along the view axis.
    pub fn device_depth(&self, pixel: Pixel, z: f64) -> f64 {
        let clip = self.to_clip * self.of(pixel).at(z).extend(1.0);
        clip.z / clip.w
    }

    /// The inverse of `device_depth`, or 0 for a cleared pixel.
    pub fn distance(&self, pixel: Pixel, depth: f64) -> f64 {
        let (ray, plane) = (self.of(pixel), self.to_clip.row(2) - depth * self.to_clip.row(3));
        let z = -plane.dot(ray.origin.extend(1.0)) / plane.dot(ray.step.extend(0.0));
        if depth == self.lens.cleared_depth() { 0.0 } else { z }
    }
}

pub fn centre_of([x, y]: Pixel) -> DVec2 {
    dvec2(x.into(), y.into()) + 0.5
}

/// Each convention of camera, looking where `base` does.
pub fn conventions(base: Lens, ortho_height: f64) -> Vec<(&'static str, Lens)> {
    let (ortho, [left, right, bottom, top]) = (base.ortho(ortho_height), base.bounds);
    let shifted = [1.4 * left, 0.7 * right, 0.6 * bottom, 1.2 * top];
    let oblique = dvec2(0.3, -0.2);
    vec![
        ("perspective", base),
        ("y up", Lens { y_up: true, ..base }),
        ("left-handed", Lens { left_handed: true, ..base }),
        ("left-handed, y up, reversed", Lens { left_handed: true, y_up: true, reversed: true, ..base }),
        ("mirrored view", Lens { mirrored: true, ..base }),
        ("reversed", Lens { reversed: true, ..base }),
        ("infinite", Lens { far: f64::INFINITY, ..base }),
        ("reversed and infinite", Lens { reversed: true, far: f64::INFINITY, ..base }),
        ("off-centre", Lens { bounds: shifted, ..base }),
        ("oblique", Lens { oblique, ..base }),
        ("oblique and reversed", Lens { oblique, reversed: true, ..base }),
        ("orthographic", ortho),
        ("orthographic, reversed, y up", Lens { reversed: true, y_up: true, ..ortho }),
        ("orthographic, left-handed", Lens { left_handed: true, ..ortho }),
        ("orthographic, off-centre", Lens { bounds: shifted, ..base }.ortho(ortho_height)),
        ("orthographic, oblique", Lens { oblique, ..ortho }),
    ]
}
