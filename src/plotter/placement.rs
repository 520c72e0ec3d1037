//! From canvas units to millimetres on the page, and back.

use kurbo::{Point, Rect, Vec2};

use crate::error::{Error, Result};
use crate::math::{Wrap, narrow};

/// A line is followed over at most this many tiles.
const MAX_SHIFTS: usize = 10_000;

/// Where the canvas lies on the page.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub canvas: [f64; 2],
    pub corner: Point,
    /// Millimetres to a canvas unit.
    pub zoom: f64,
    pub wrap: Wrap,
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

    /// The moves that bring the parts of something onto the canvas, if it lies within `reach` of these
    /// points of the page. Unless the canvas is a tile there is one, which is no move.
    pub fn shifts(self, points: impl IntoIterator<Item = Point>, reach: f64) -> Result<Vec<Vec2>> {
        if self.wrap.tile().is_none() {
            return Ok(vec![Vec2::ZERO]);
        }
        let Some(bounds) = bounds(points) else { return Ok(Vec::new()) };
        let Rect { x0, y0, x1, y1 } = bounds.inflate(reach, reach);
        let [least, most] = [(x0, y0), (x1, y1)].map(|corner| self.to_canvas(corner.into()));
        let shift = |(count, laps)| match count < MAX_SHIFTS {
            true => Ok(widen(self.wrap.shift(laps)).to_vec2() * self.zoom),
            false => Err(Error::failure(format!(
                "a mark reaches over more than {MAX_SHIFTS} tiles; make it smaller"
            ))),
        };
        self.wrap.laps(least, most).enumerate().map(shift).collect()
    }

    /// A move on the page, in canvas units.
    pub fn in_units(self, shift: Vec2) -> crate::math::Point {
        narrow((shift / self.zoom).to_point())
    }

    pub fn area(self) -> Rect {
        Rect::from_points(self.corner, self.to_page(Point::new(self.canvas[0], self.canvas[1])))
    }
}

/// The box around those of some points that are finite.
pub(super) fn bounds(points: impl IntoIterator<Item = Point>) -> Option<Rect> {
    let boxes =
        points.into_iter().filter(|point| point.is_finite()).map(|at| Rect::from_points(at, at));
    boxes.reduce(|all, more| all.union(more))
}

pub(super) fn widen(point: crate::math::Point) -> Point {
    Point::new(point.x.into(), point.y.into())
}
