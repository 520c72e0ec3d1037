use std::f32::consts::TAU;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

/// A position or a vector in canvas units: origin top left, y down. A call that takes one point also
/// takes `[x, y]`.
///
/// ```
/// use flowfield::Point;
///
/// let step = Point::new(3.0, 4.0);
/// assert_eq!((step * 2.0).length(), 10.0);
/// assert_eq!(Point::from([3.0, 4.0]), step);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Point {
    /// Grows to the right.
    pub x: f32,
    /// Grows downward.
    pub y: f32,
}

impl Point {
    /// The top left corner, or no movement.
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// The point at `x`, `y`.
    #[inline]
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// The unit vector at an angle in turns: 0 is right and 0.25 is down.
    /// Its parts are the cosine and the sine, the same on every platform.
    #[inline]
    pub fn from_turns(turns: f32) -> Self {
        let (sin, cos) = super::trig::sin_cos(turns);
        Self::new(cos, sin)
    }

    /// The angle of this vector in turns, from −0.5 to 0.5.
    pub fn to_turns(self) -> f32 {
        libm::atan2f(self.y, self.x) / TAU
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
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

    /// The same direction, shortened to `max` if it is longer.
    #[inline]
    pub fn limit(self, max: f32) -> Self {
        let length = self.length();
        if length > max { self * (max / length) } else { self }
    }

    /// This vector turned a quarter clockwise, as seen on the canvas.
    #[inline]
    pub fn perpendicular(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The point that lies `t` of the way to `other`.
    #[inline]
    pub fn lerp(self, other: Self, t: f32) -> Self {
        self + (other - self) * t
    }

    /// The nearest point to this one on the segment between two others.
    #[inline]
    pub(crate) fn nearest_on(self, from: Self, to: Self) -> Self {
        let along = to - from;
        from + along * ((self - from).dot(along) / along.dot(along).max(1e-12)).clamp(0.0, 1.0)
    }

    pub(crate) fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }
}

impl From<[f32; 2]> for Point {
    #[inline]
    fn from([x, y]: [f32; 2]) -> Self {
        Self::new(x, y)
    }
}

impl From<Point> for [f32; 2] {
    #[inline]
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

impl Add for Point {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Div<f32> for Point {
    type Output = Self;
    #[inline]
    fn div(self, divisor: f32) -> Self {
        Self::new(self.x / divisor, self.y / divisor)
    }
}

impl Neg for Point {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl AddAssign for Point {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Point {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl MulAssign<f32> for Point {
    #[inline]
    fn mul_assign(&mut self, factor: f32) {
        *self = *self * factor;
    }
}

pub(crate) fn widen(point: impl Into<Point>) -> kurbo::Point {
    let point = point.into();
    kurbo::Point::new(point.x.into(), point.y.into())
}

pub(crate) fn narrow(point: kurbo::Point) -> Point {
    Point::new(point.x as f32, point.y as f32)
}
