//! Reduces any host's camera to one form: an eye, a frame that lines up with the picture, and a pinhole or parallel
//! projection in pixels. `shaders/common/job.wgsl` describes that form; no shader sees the host's conventions.

use glam::{DAffine3, DMat3, DVec2, DVec3, DVec4, Mat4};

use crate::error::{Result, check_finite, ensure};
use crate::{Camera, Viewport};

#[derive(Clone, Copy, Debug)]
pub(super) struct Lens {
    pub perspective: bool,
    pub reversed: bool,
    /// The host's origin, kept apart from `eye` so that their sum does not round.
    pub origin: DVec3,
    pub eye: DVec3,
    /// Orthonormal columns: right, down and forward.
    pub to_world: DMat3,
    /// Pixels for a unit of X, the skew, and pixels for a unit of Y.
    pub focal: DVec3,
    pub principal: DVec2,
    /// The depth buffer's value is this times (x, y, q, 1).
    pub depth_plane: DVec4,
    pub size: DVec2,
    /// The distance from the host's camera to `eye`.
    pub z_offset: f64,
}

impl Lens {
    pub fn new(camera: &Camera, viewport: Viewport) -> Result<Self> {
        let (view, projection) = checked_matrices(camera)?;
        let size = DVec2::new(viewport.width.into(), viewport.height.into());
        let clip = projection * view;
        let perspective = clip.row(3).truncate() != DVec3::ZERO;
        let clip = clip / if perspective { clip.row(3).truncate().length() } else { clip.row(3).w };
        let (depth, w) = (clip.row(2), clip.row(3));
        let x = (clip.row(0) + w) * (0.5 * size.x);
        let y = (clip.row(1) * if camera.clip_y_up { -1.0 } else { 1.0 } + w) * (0.5 * size.y);

        let forward = if perspective {
            w.truncate()
        } else {
            let normal = x.truncate().cross(y.truncate()).normalize();
            if (normal.dot(depth.truncate()) < 0.0) == camera.reversed_z { normal } else { -normal }
        };
        let down = y.truncate().reject_from_normalized(forward).normalize();
        let right = x.truncate().reject_from_normalized(forward).reject_from_normalized(down).normalize();
        let to_world = DMat3::from_cols(right, down, forward);
        let focal = DVec3::new(x.truncate().dot(right), x.truncate().dot(down), y.truncate().dot(down));

        // The eye is where three planes meet. An orthographic one is level with the host's, in the picture's middle.
        let (principal, planes) = if perspective {
            (DVec2::new(x.truncate().dot(forward), y.truncate().dot(forward)), [x, y, w])
        } else {
            let level = forward.extend(-forward.dot(view.inverse().w_axis.truncate()));
            (0.5 * size, [clip.row(0), clip.row(1), level])
        };
        let normals = DMat3::from_cols(planes[0].truncate(), planes[1].truncate(), planes[2].truncate());
        let eye = normals.transpose().inverse() * -DVec3::from(planes.map(|plane| plane.w));

        let slope = to_world.transpose() * depth.truncate();
        let at_eye = depth.dot(eye.extend(1.0));
        let (per_q, constant) = if perspective { (-at_eye, slope.z) } else { (slope.z, at_eye) };
        let per_x = slope.x / focal.x;
        let per_pixel = DVec2::new(per_x, (slope.y - per_x * focal.y) / focal.z);
        let depth_plane = per_pixel.extend(per_q).extend(constant - per_pixel.dot(principal));
        ensure!(
            eye.is_finite() && to_world.is_finite() && depth_plane.is_finite() && per_q != 0.0,
            InvalidArgument,
            "camera.projection is neither perspective nor orthographic; give it column by column"
        );
        ensure!(
            focal.x > 0.0 && focal.z > 0.0 && to_world.determinant().abs() > 0.99,
            InvalidArgument,
            "camera.projection times camera.view is nearly singular; give matrices that can be inverted"
        );
        ensure!(
            (per_q < 0.0) == camera.reversed_z,
            InvalidArgument,
            "camera.reversed_z is {}, but in camera.projection depth {} with distance; make them agree",
            camera.reversed_z,
            if per_q < 0.0 { "falls" } else { "grows" }
        );
        let (reversed, origin) = (camera.reversed_z, camera.origin.into());
        Ok(Self { perspective, reversed, origin, eye, to_world, focal, principal, depth_plane, size, z_offset: 0.0 })
    }

    /// The same camera over a raster with `factor` times fewer pixels each way.
    pub fn downsampled(mut self, factor: u32) -> Self {
        let factor = f64::from(factor);
        self.focal /= factor;
        self.principal /= factor;
        self.size /= factor;
        self.depth_plane *= DVec4::new(factor, factor, 1.0, 1.0);
        self
    }

    /// The same camera over a part of its raster.
    pub fn cropped(mut self, low: DVec2, high: DVec2) -> Self {
        self.principal -= low;
        self.size = high - low;
        self.depth_plane.w += self.depth_plane.truncate().truncate().dot(low);
        self
    }

    /// An orthographic camera with its eye moved forward to `z`; a perspective one as it is.
    pub fn advanced(mut self, z: f64) -> Self {
        if !self.perspective {
            self.eye += z * self.to_world.z_axis;
            self.depth_plane.w += z * self.depth_plane.z;
            self.z_offset += z;
        }
        self
    }

    /// A point of the world in view space.
    pub fn to_view(self, point: DVec3) -> DVec3 {
        self.to_world.transpose() * (point - self.origin - self.eye)
    }

    /// From an actor's space to view space.
    pub fn actor_to_view(self, transform: DAffine3) -> DAffine3 {
        DAffine3::from_mat3_translation(
            self.to_world.transpose() * transform.matrix3,
            self.to_view(transform.translation),
        )
    }

    pub fn mean_focal(&self) -> f64 {
        (self.focal.x * self.focal.z).sqrt()
    }

    pub fn pixels_per_unit(&self, z: f64) -> f64 {
        self.mean_focal() / if self.perspective { z } else { 1.0 }
    }

    /// The least and greatest z of the near plane within the picture.
    pub fn near(&self) -> [f64; 2] {
        let plane = self.depth_plane;
        let at_corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|corner| {
            let q =
                (f64::from(self.reversed) - plane.w - plane.truncate().truncate().dot(corner * self.size)) / plane.z;
            if self.perspective { -1.0 / q.min(-1e-30) } else { q }
        });
        [at_corners.into_iter().fold(f64::INFINITY, f64::min), at_corners.into_iter().fold(f64::NEG_INFINITY, f64::max)]
    }

    /// Bounds the pixels of a ball in view space.
    pub fn pixel_bounds(&self, centre: DVec3, radius: f64) -> [DVec2; 2] {
        let divisors = if self.perspective { [centre.z - radius, centre.z + radius] } else { [1.0; 2] };
        if divisors[0] <= 0.0 {
            return [DVec2::NEG_INFINITY, DVec2::INFINITY];
        }
        let lateral = DVec2::new(self.focal.truncate().dot(centre.truncate()), self.focal.z * centre.y);
        let reach = radius * self.focal.truncate().length().max(self.focal.z);
        let ([low_a, low_b], [high_a, high_b]) =
            (divisors.map(|w| (lateral - reach) / w), divisors.map(|w| (lateral + reach) / w));
        [low_a.min(low_b) + self.principal, high_a.max(high_b) + self.principal]
    }
}

fn checked_matrices(camera: &Camera) -> Result<(glam::DMat4, glam::DMat4)> {
    check_finite("camera.origin", &camera.origin)?;
    check_finite("camera.velocity", &camera.velocity)?;
    check_finite("camera.previous_view_projection", &camera.previous_view_projection)?;
    check_finite("camera.jitter", &camera.jitter)?;
    check_finite("camera.frame_seconds", &[camera.frame_seconds])?;
    check_finite("camera.motion_scale", &camera.motion_scale)?;
    let exposure = camera.pre_exposure;
    ensure!(
        exposure.is_finite() && exposure > 0.0,
        InvalidArgument,
        "camera.pre_exposure is {exposure}; give a finite value above 0"
    );
    let checked = |name: &str, values: &[f32; 16]| {
        check_finite(name, values)?;
        let matrix = Mat4::from_cols_array(values).as_dmat4();
        ensure!(matrix.determinant() != 0.0, InvalidArgument, "{name} is singular; give a matrix that can be inverted");
        Ok(matrix)
    };
    let (view, projection) = (checked("camera.view", &camera.view)?, checked("camera.projection", &camera.projection)?);
    ensure!(
        view.row(3).abs_diff_eq(DVec4::W, 1e-4),
        InvalidArgument,
        "camera.view has the last row {}, not (0, 0, 0, 1); give it column by column",
        view.row(3)
    );
    // A view matrix that the host got by inversion may have rounding in its last row.
    Ok((DAffine3::from_mat4(view).into(), projection))
}
