//! From curves to straight lines. kurbo's way calls the platform's `powf`, and has no limit.

use kurbo::{ParamCurve, PathEl, PathSeg};

use super::{MAX_POINTS, Shape};
use crate::math::{Point, narrow};

impl Shape {
    /// Each outline as straight lines, too short to show in the largest print. A closed one ends on
    /// its first point.
    pub fn outlines(&self) -> &[Vec<Point>] {
        &self.course().lines
    }

    /// How far [`Self::outlines`] may stray: a sixth of a pixel if the shape is 16000 across. It
    /// goes by the shape's own size, since a small one may be enlarged afterwards.
    pub(crate) fn tolerance(&self) -> f32 {
        let extent = self.path().control_box().size().max_side() as f32;
        (extent * 1e-5).min(0.01).max(extent * 1e-7)
    }

    /// The tolerance at which its curves make about this many points.
    pub(crate) fn tolerance_for(&self, points: usize) -> f32 {
        let root = self.path().segments().map(bend).sum::<f64>() / points as f64;
        (root * root) as f32
    }

    /// Each outline as lines that stray from it by at most `tolerance`, unless that would take
    /// millions. A closed one ends on its first point. Each has two points or more, and none repeats
    /// the one before.
    pub(crate) fn lines(&self, tolerance: f32) -> Vec<Vec<Point>> {
        let tolerance = tolerance.max(self.tolerance_for(MAX_POINTS)).max(f32::MIN_POSITIVE);
        let fineness = 1.0 / f64::from(tolerance).sqrt();
        let mut lines: Vec<Vec<Point>> = Vec::new();
        let mut here = kurbo::Point::ZERO;
        for element in self.path() {
            if matches!(element, PathEl::MoveTo(_)) {
                lines.push(Vec::new());
            }
            let Some(line) = lines.last_mut() else { continue };
            let curve = match element {
                PathEl::QuadTo(a, b) => Some(PathSeg::Quad(kurbo::QuadBez::new(here, a, b))),
                PathEl::CurveTo(a, b, c) => Some(kurbo::CubicBez::new(here, a, b, c).into()),
                _ => None,
            };
            if let Some(curve) = curve {
                let parts = (bend(curve) * fineness).ceil() as u32;
                line.extend((1..parts).map(|i| narrow(curve.eval(i as f64 / parts as f64))));
            }
            here = element.end_point().unwrap_or(here);
            line.push(element.end_point().map_or_else(|| line[0], narrow));
        }
        lines.iter_mut().for_each(Vec::dedup);
        lines.retain(|line| line.len() > 1);
        lines
    }
}

/// How many equal parts keep a curve within one unit of its chords, by Wang's formula.
fn bend(segment: PathSeg) -> f64 {
    let kink = |a: kurbo::Point, b: kurbo::Point, c: kurbo::Point| ((a - b) + (c - b)).hypot();
    match segment {
        PathSeg::Line(_) => 0.0,
        PathSeg::Quad(q) => (0.25 * kink(q.p0, q.p1, q.p2)).sqrt(),
        PathSeg::Cubic(c) => (0.75 * kink(c.p0, c.p1, c.p2).max(kink(c.p1, c.p2, c.p3))).sqrt(),
    }
}
