//! Shape arithmetic, by i_overlay. Its results are straight lines, and never overlap themselves.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::float::single::SingleFloatOverlay;
use i_overlay::mesh::float::stroke::offset::StrokeOffset;
use i_overlay::mesh::float::style::{LineCap, LineJoin, StrokeStyle};
use kurbo::{PathEl, Shape as _};

use super::{FAR, Shape};
use crate::math::Point;

type Ring = Vec<[f64; 2]>;

/// About the most bytes that each point takes on the way.
const COMBINING: usize = 170;
const WIDENING: usize = 1000;

impl Shape {
    /// What is inside either shape.
    #[must_use]
    pub fn join(&self, other: &Self) -> Self {
        self.overlay(other, OverlayRule::Union)
    }

    /// What is inside this shape and not inside the other.
    #[must_use]
    pub fn cut(&self, other: &Self) -> Self {
        self.overlay(other, OverlayRule::Difference)
    }

    /// What is inside both shapes.
    #[must_use]
    pub fn intersect(&self, other: &Self) -> Self {
        self.overlay(other, OverlayRule::Intersect)
    }

    /// What a round pen of this width covers as it follows the outlines. Joined to the shape it
    /// makes that bolder, and cut from it thinner.
    #[must_use]
    pub fn widen(&self, width: f32) -> Self {
        if !(width > 0.0 && f64::from(width) < FAR) {
            return Self::new();
        }
        // The angle of each side of a round corner, in radians.
        let step = f64::from(8.0 * self.tolerance() / width).sqrt();
        let style = StrokeStyle::new(width.into())
            .line_join(LineJoin::Round(step))
            .start_cap(LineCap::Round(step))
            .end_cap(LineCap::Round(step));
        // Round ends that meet make a round corner, so closed outlines need no care.
        make_room(&[self.outlines()], WIDENING);
        Self::from_rings(rings(self.outlines()).stroke(style, false))
    }

    /// The area of its inside, in square units.
    pub fn area(&self) -> f32 {
        self.untangle(self.tolerance(), false).path().area().abs() as f32
    }

    /// The edge of its inside, by the non-zero or the even-odd rule. It runs clockwise, and round
    /// holes the other way, so such shapes can be collected into one without cancelling out.
    pub(crate) fn untangle(&self, tolerance: f32, is_even_odd: bool) -> Self {
        let rule = if is_even_odd { FillRule::EvenOdd } else { FillRule::NonZero };
        let lines = self.lines(tolerance);
        make_room(&[&lines], COMBINING);
        Self::from_rings(rings(&lines).simplify_shape(rule))
    }

    fn overlay(&self, other: &Self, rule: OverlayRule) -> Self {
        make_room(&[self.outlines(), other.outlines()], COMBINING);
        let [own, other] = [self, other].map(|shape| rings(shape.outlines()));
        Self::from_rings(own.overlay(&other, rule, FillRule::NonZero))
    }

    fn from_rings(islands: Vec<Vec<Ring>>) -> Self {
        Self::from_path(islands.into_iter().flatten().flat_map(|ring| {
            let mut points = ring.into_iter().map(|[x, y]| kurbo::Point::new(x, y));
            let start = points.next().map(PathEl::MoveTo);
            start.into_iter().chain(points.map(PathEl::LineTo)).chain([PathEl::ClosePath])
        }))
    }
}

/// Fails the step that asks for too much. A failed allocation would end the process.
fn make_room(shapes: &[&[Vec<Point>]], bytes: usize) {
    let points: usize = shapes.iter().copied().flatten().map(Vec::len).sum();
    let room = crate::memory_check::check(
        points.saturating_mul(bytes),
        format_args!("a shape of {points} points"),
    );
    room.unwrap_or_else(|error| panic!("{error}; use a shorter text or a simpler shape"));
}

fn rings(lines: &[Vec<Point>]) -> Vec<Ring> {
    let pair = |point: &Point| [point.x.into(), point.y.into()];
    lines.iter().map(|line| line.iter().map(pair).collect()).collect()
}
