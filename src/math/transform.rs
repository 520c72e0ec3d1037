use super::Point;

/// A way to move, turn, scale and mirror the plane. Angles are in turns, clockwise on the canvas.
///
/// ```
/// use flowfield::prelude::*;
///
/// let center = Point::new(400.0, 300.0);
/// let double = Transform::scale(2.0).about(center);
/// assert_eq!(double.apply(Point::new(410.0, 300.0)), Point::new(420.0, 300.0));
/// assert_eq!(double.then(Transform::translate(-center)).apply(center), Point::ZERO);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Transform {
    /// Where a step to the right goes.
    across: Point,
    /// Where a step down goes.
    down: Point,
    origin: Point,
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    /// Leaves everything where it is.
    pub const IDENTITY: Self = Self::scale(1.0);

    /// Moves by an offset.
    pub fn translate(offset: impl Into<Point>) -> Self {
        Self { origin: offset.into(), ..Self::IDENTITY }
    }

    /// Turns about the origin.
    pub fn rotate(turns: f32) -> Self {
        // The sine's polynomial falls a little short of 1.
        let across = Point::from_turns(turns).normalize();
        Self { across, down: across.perpendicular(), origin: Point::ZERO }
    }

    /// Scales from the origin.
    pub const fn scale(factor: f32) -> Self {
        Self { across: Point::new(factor, 0.0), down: Point::new(0.0, factor), origin: Point::ZERO }
    }

    /// Scales by one factor across and another down. A negative one mirrors.
    pub fn stretch(factors: impl Into<Point>) -> Self {
        let Point { x, y } = factors.into();
        Self { across: Point::new(x, 0.0), down: Point::new(0.0, y), origin: Point::ZERO }
    }

    /// The same, with this point in place of the origin.
    pub fn about(self, center: impl Into<Point>) -> Self {
        let center = center.into();
        Self { origin: self.origin + (center - self.vector(center)), ..self }
    }

    /// This one first, and then `next`.
    pub fn then(self, next: Self) -> Self {
        Self {
            across: next.vector(self.across),
            down: next.vector(self.down),
            origin: next.apply(self.origin),
        }
    }

    /// Where a point goes.
    #[inline]
    pub fn apply(self, point: impl Into<Point>) -> Point {
        self.vector(point.into()) + self.origin
    }

    /// The way back. If this one flattens the plane, the points that it gives are not finite.
    pub fn inverse(self) -> Self {
        let Self { across, down, origin } = self;
        let back = Self {
            across: Point::new(down.y, -across.y) / self.area(),
            down: Point::new(-down.x, across.x) / self.area(),
            origin: Point::ZERO,
        };
        Self { origin: -back.vector(origin), ..back }
    }

    /// What becomes of a move, wherever it starts.
    #[inline]
    pub(crate) fn vector(self, vector: Point) -> Point {
        self.across * vector.x + self.down * vector.y
    }

    /// What a unit square's area becomes. It is negative in a mirror.
    fn area(self) -> f32 {
        self.across.perpendicular().dot(self.down)
    }

    /// How much lengths grow, on the whole.
    pub(crate) fn zoom(self) -> f32 {
        self.area().abs().sqrt()
    }

    /// Whether circles stay circles, give or take rounding.
    pub(crate) fn keeps_circles(self) -> bool {
        let square = self.across.dot(self.across) + self.down.dot(self.down);
        square <= 2.000_001 * self.area().abs()
    }

    /// Whether right stays right, and down stays down.
    pub(crate) fn is_upright(self) -> bool {
        (self.across.y, self.down.x) == (0.0, 0.0) && self.across.x > 0.0 && self.down.y > 0.0
    }

    /// From where a step to the right goes, a step down, and the origin.
    pub(crate) fn from_columns(columns: [[f32; 2]; 3]) -> Self {
        let [across, down, origin] = columns.map(Point::from);
        Self { across, down, origin }
    }

    pub(crate) fn to_kurbo(self) -> kurbo::Affine {
        let Self { across, down, origin } = self;
        kurbo::Affine::new([across.x, across.y, down.x, down.y, origin.x, origin.y].map(f64::from))
    }
}

impl Point {
    /// This vector turned clockwise by an angle in turns, as seen on the canvas.
    #[must_use]
    pub fn rotate(self, turns: f32) -> Self {
        Transform::rotate(turns).vector(self)
    }
}
