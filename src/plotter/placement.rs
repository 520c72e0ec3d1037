//! From canvas units to millimetres on the page, and back.

use kurbo::{Point, Rect};

/// Where the canvas lies on the page.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub canvas: [f64; 2],
    pub corner: Point,
    /// Millimetres to a canvas unit.
    pub zoom: f64,
}

impl Placement {
    pub fn to_page(self, point: Point) -> Point {
        self.corner + point.to_vec2() * self.zoom
    }

    /// The same for a point as a sketch gave it.
    pub fn place(self, point: crate::math::Point) -> Point {
        self.to_page(widen(point))
    }

    pub fn to_canvas(self, point: Point) -> crate::math::Point {
        let point = (point - self.corner) / self.zoom;
        crate::math::Point::new(point.x as f32, point.y as f32)
    }

    pub fn area(self) -> Rect {
        Rect::from_points(self.corner, self.to_page(Point::new(self.canvas[0], self.canvas[1])))
    }
}

pub(super) fn widen(point: crate::math::Point) -> Point {
    Point::new(point.x.into(), point.y.into())
}
