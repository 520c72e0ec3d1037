//! The shapes that have names.

use kurbo::PathEl;

use super::Shape;
use crate::math::{Point, widen};

impl Shape {
    /// Straight lines through the points, left open.
    pub fn polyline(points: &[Point]) -> Self {
        Self::from_path(points.iter().map(|&point| PathEl::LineTo(widen(point))))
    }

    /// Straight lines through the points, and back to the first.
    pub fn polygon(points: &[Point]) -> Self {
        Self::polyline(points).close()
    }

    /// A rectangle, clockwise from its top left corner.
    pub fn rect(corner: impl Into<Point>, size: impl Into<Point>) -> Self {
        let (corner, Point { x, y }) = (corner.into(), size.into());
        Self::polygon(&[[0.0, 0.0], [x, 0.0], [x, y], [0.0, y]].map(|to| corner + to.into()))
    }

    /// A circle, clockwise from its right.
    pub fn circle(center: impl Into<Point>, radius: f32) -> Self {
        Self::ellipse(center, [radius, radius])
    }

    /// An ellipse with these half-width and half-height, clockwise from its right.
    pub fn ellipse(center: impl Into<Point>, radii: impl Into<Point>) -> Self {
        // The usual four arcs are two pixels out across a large print, so there are eight.
        const HANDLE: f64 = 0.265_216_489_839_544; // 4/3 tan(π/16)
        const D: f64 = std::f64::consts::FRAC_1_SQRT_2;
        const COSINES: [f64; 8] = [1.0, D, 0.0, -D, -1.0, -D, 0.0, D];
        let (center, radii) = (widen(center), widen(radii));
        let at = |eighth: usize, ahead: f64| {
            let (x, y) = (COSINES[eighth % 8], COSINES[(eighth + 6) % 8]);
            center + ((x - y * ahead) * radii.x, (y + x * ahead) * radii.y)
        };
        let arc = |i| PathEl::CurveTo(at(i, HANDLE), at(i + 1, -HANDLE), at(i + 1, 0.0));
        Self::from_path([PathEl::MoveTo(at(0, 0.0))].into_iter().chain((0..8).map(arc))).close()
    }

    /// A smooth curve through the points. If the last is the first, it closes with no corner.
    pub fn curve(points: &[Point]) -> Self {
        let mut points: Vec<_> =
            points.iter().copied().map(widen).filter(|p| p.is_finite()).collect();
        points.dedup();
        let Some(last) = points.len().checked_sub(1) else { return Self::new() };
        let is_closed = last > 2 && points[0].distance(points[last]) < 1e-3;
        if is_closed {
            points[last] = points[0];
        }
        // Centripetal Catmull-Rom, which makes no loops or cusps: Yuksel, Schaefer and Keyser, 2011.
        let time = |i: usize| points[i].distance(points[i + 1]).sqrt().max(f64::MIN_POSITIVE);
        let speed = |i: usize| (points[i + 1] - points[i]) / time(i);
        let velocity = |i: usize| {
            let (before, after) = match is_closed {
                true => ((i + last - 1) % last, i % last),
                false => (i.max(1) - 1, i.min(last - 1)),
            };
            speed(before).lerp(speed(after), time(before) / (time(before) + time(after)))
        };
        let side = |i: usize| {
            let [leave, arrive] = [i, i + 1].map(|end| velocity(end) * (time(i) / 3.0));
            PathEl::CurveTo(points[i] + leave, points[i + 1] - arrive, points[i + 1])
        };
        let sides = (0..last).map(side).chain(is_closed.then_some(PathEl::ClosePath));
        Self::from_path([PathEl::MoveTo(points[0])].into_iter().chain(sides))
    }
}
