use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use super::{Point, Random};

/// A position or a vector in space: x to the right, y up, and z toward a [`Camera`](crate::Camera) at
/// the start of its orbit. The units are your own. A call that takes one point also takes `[x, y, z]`.
///
/// ```
/// use flowfield::Point3;
///
/// let step = Point3::new(2.0, 3.0, 6.0);
/// assert_eq!((step * 2.0).length(), 14.0);
/// assert_eq!(Point3::X.cross(Point3::Y), Point3::Z);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Point3 {
    /// Grows to the right.
    pub x: f32,
    /// Grows upward, unlike the canvas's y.
    pub y: f32,
    /// Grows toward the viewer.
    pub z: f32,
}

impl Point3 {
    /// The origin, or no movement.
    pub const ZERO: Self = Self::new(0.0, 0.0, 0.0);
    /// One unit to the right.
    pub const X: Self = Self::new(1.0, 0.0, 0.0);
    /// One unit up.
    pub const Y: Self = Self::new(0.0, 1.0, 0.0);
    /// One unit toward the viewer.
    pub const Z: Self = Self::new(0.0, 0.0, 1.0);

    /// The point at `x`, `y`, `z`.
    #[inline]
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z }
    }

    /// The unit vector at a longitude and a latitude in turns. Longitude 0 is [`Z`](Self::Z) and 0.25
    /// is [`X`](Self::X); latitude 0.25 is [`Y`](Self::Y). It is the same on every platform.
    #[inline]
    pub fn from_turns(longitude: f32, latitude: f32) -> Self {
        let (around, up) = (Point::from_turns(longitude), Point::from_turns(latitude));
        Self::new(around.y * up.x, up.y, around.x * up.x)
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The cross product, which is at right angles to both.
    #[inline]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The distance from the origin.
    #[inline]
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The distance to another point.
    #[inline]
    pub fn distance(self, other: Self) -> f32 {
        (self - other).length()
    }

    /// The same direction with length 1. Zero stays zero.
    #[inline]
    pub fn normalize(self) -> Self {
        let length = self.length();
        if length > 0.0 { self / length } else { Self::ZERO }
    }

    /// The point that lies `t` of the way to `other`.
    #[inline]
    pub fn lerp(self, other: Self, t: f32) -> Self {
        self + (other - self) * t
    }
}

impl Random {
    /// A point anywhere on the sphere of radius 1, which is also a direction in space.
    pub fn on_sphere(&mut self) -> Point3 {
        // Archimedes: bands of equal height have equal areas.
        let y = self.range(-1.0..1.0);
        let around = Point::from_turns(self.unit()) * (1.0 - y * y).sqrt();
        Point3::new(around.x, y, around.y)
    }
}

impl From<[f32; 3]> for Point3 {
    #[inline]
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self::new(x, y, z)
    }
}

impl From<Point3> for [f32; 3] {
    #[inline]
    fn from(point: Point3) -> Self {
        [point.x, point.y, point.z]
    }
}

impl Add for Point3 {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Point3 {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Mul<f32> for Point3 {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl Div<f32> for Point3 {
    type Output = Self;
    #[inline]
    fn div(self, divisor: f32) -> Self {
        Self::new(self.x / divisor, self.y / divisor, self.z / divisor)
    }
}

impl Neg for Point3 {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl AddAssign for Point3 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
