//! Pictures on the CPU, and ways to compare them.

use std::ops::Index;

use glam::{DVec3, Vec4};

pub type Pixel = [u32; 2];

/// Every pixel, row by row from the top.
pub fn pixels([width, height]: [u32; 2]) -> impl Iterator<Item = Pixel> {
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}

#[derive(Clone, PartialEq)]
pub struct Picture<T> {
    pub size: [u32; 2],
    pub values: Vec<T>,
}

impl<T: Copy> Picture<T> {
    pub fn from_fn(size: [u32; 2], value: impl FnMut(Pixel) -> T) -> Self {
        Self { size, values: pixels(size).map(value).collect() }
    }

    pub fn map<U>(&self, convert: impl Fn(T) -> U) -> Picture<U> {
        Picture { size: self.size, values: self.values.iter().copied().map(convert).collect() }
    }

    pub fn centre(&self) -> T {
        self[self.size.map(|side| side / 2)]
    }

    /// The values within `reach` pixels each way.
    pub fn around(&self, [x, y]: Pixel, reach: u32) -> impl Iterator<Item = T> {
        let span = move |at: u32, size: u32| at.saturating_sub(reach)..(at + reach + 1).min(size);
        span(y, self.size[1]).flat_map(move |y| span(x, self.size[0]).map(move |x| self[[x, y]]))
    }
}

impl<T> Index<Pixel> for Picture<T> {
    type Output = T;

    fn index(&self, [x, y]: Pixel) -> &T {
        &self.values[(y * self.size[0] + x) as usize]
    }
}

/// All the images of one picture. The last three are zero where there is no surface.
#[derive(Clone)]
pub struct Shot {
    pub color: Picture<Vec4>,
    pub depth_target: Picture<f64>,
    pub depth: Picture<f64>,
    pub normal: Picture<DVec3>,
    pub thickness: Picture<f64>,
}

impl Shot {
    pub fn covered(&self) -> Vec<Pixel> {
        pixels(self.depth.size).filter(|&pixel| self.depth[pixel] != 0.0).collect()
    }

    /// The share of the covered pixels that differ in coverage, or by more than these in colour or relative depth.
    pub fn difference(&self, other: &Self, color: f32, depth: f64) -> f64 {
        let covered = self.covered().len().max(other.covered().len());
        assert!(covered > 0, "both pictures are empty");
        let same = |&p: &Pixel| {
            self.color[p].abs_diff_eq(other.color[p], color * self.color[p].max_element().max(1.0))
                && (self.depth[p] - other.depth[p]).abs() <= depth * self.depth[p].abs()
        };
        pixels(self.color.size).filter(|pixel| !same(pixel)).count() as f64 / covered as f64
    }

    /// For pictures of the same input, which differ at most by rounding.
    #[track_caller]
    pub fn assert_same(&self, other: &Self, what: &str) {
        let share = self.difference(other, 0.004, 1e-5);
        assert!(share == 0.0, "{what}: {:.2}% of the covered pixels differ", 100.0 * share);
    }

    /// For pictures of the same scene put another way, where rounding may tip a few pixels.
    #[track_caller]
    pub fn assert_alike(&self, other: &Self, what: &str) {
        let share = self.difference(other, 0.02, 1e-3);
        assert!(share <= 0.01, "{what}: {:.2}% of the covered pixels differ", 100.0 * share);
    }
}

#[track_caller]
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    assert!(count > 0, "there are no pixels to measure");
    sum / f64::from(count)
}

pub fn degrees(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64, what: &str) {
    assert!((actual - expected).abs() <= tolerance, "{what} is {actual}, not {expected} within {tolerance}");
}

#[track_caller]
pub fn assert_color(actual: Vec4, expected: Vec4, tolerance: f32, what: &str) {
    assert!(actual.abs_diff_eq(expected, tolerance), "{what} is {actual}, not {expected} within {tolerance}");
}
