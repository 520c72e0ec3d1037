//! A guide as the window draws it, in canvas units.

use crate::live::Status;
use crate::math::{Point, Shape};
use crate::sketch::{GuideEntry, GuideKind, GuideSettings};

/// How far the lines may stray from the curves.
const TOLERANCE: f32 = 0.2;

pub(super) struct Figure {
    pub kind: GuideKind,
    pub is_enabled: bool,
    pub strength: f32,
    /// Its curve or its outlines.
    pub lines: Vec<Vec<Point>>,
    /// The points of its list.
    pub points: Vec<Point>,
    /// Its middle, if that is one of its values.
    pub at: Option<Point>,
    pub reach: f32,
    /// Where the reach is measured from, and which way. An obstacle that is a layer has no such place.
    pub ruler: Option<(Point, Point)>,
}

/// What of a guide can be dragged.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grip {
    /// By its place in the list.
    Point(usize),
    At,
    Reach,
    /// All the points together.
    Line,
}

impl Figure {
    pub fn of(status: &Status, guide: &GuideEntry) -> Self {
        let shown = |index: usize| match status.plan.drives.contains_key(&index) {
            true => status.driven[index].clone(),
            false => status.settings[index].clone(),
        };
        let values: Vec<_> = guide.params.clone().map(shown).collect();
        let (kind, own) = (guide.kind, GuideSettings::of(guide.kind, &values, status.canvas));
        let (points, right) = (own.points.on(status.canvas), Point::new(1.0, 0.0));
        let (lines, ruler) = match kind {
            GuideKind::Curve => {
                let curve = Shape::curve(&points);
                let aside = Point::from_turns(curve.heading_at(0.5) - 0.25);
                (curve.lines(TOLERANCE), Some((curve.point_at(0.5), aside)))
            }
            GuideKind::Obstacle => {
                let lines = own.outline(status.canvas).lines(TOLERANCE);
                let last = lines.iter().flatten().max_by(|a, b| a.x.total_cmp(&b.x));
                let ruler = last.map(|&last| (last + right * own.margin, right));
                (lines, ruler)
            }
            GuideKind::Vortex | GuideKind::Attractor => (Vec::new(), Some((own.at, right))),
        };
        let has_at = matches!(kind, GuideKind::Vortex | GuideKind::Attractor) || own.file.is_some();
        let GuideSettings { enabled: is_enabled, strength, reach, .. } = own;
        Self {
            kind,
            is_enabled,
            strength,
            lines,
            points,
            at: has_at.then_some(own.at),
            reach,
            ruler,
        }
    }

    /// The handles that it has while it is selected, or at other times.
    pub fn handles(&self, is_selected: bool) -> Vec<(Grip, Point)> {
        let points = self.points.iter().enumerate().map(|(i, &point)| (Grip::Point(i), point));
        let reach = self.ruler.map(|(from, way)| (Grip::Reach, from + way * self.reach));
        let more = points.chain(reach).filter(|_| is_selected);
        self.at.map(|at| (Grip::At, at)).into_iter().chain(more).collect()
    }

    /// The place in the list for a new point that lies on its line.
    pub fn place_for(&self, point: Point) -> usize {
        let count = self.points.len();
        let detour = |i: usize| {
            let (from, to) = (self.points[i], self.points[(i + 1) % count]);
            from.distance(point) + point.distance(to) - from.distance(to)
        };
        let gaps = 0..count.saturating_sub((self.kind == GuideKind::Curve).into());
        gaps.min_by(|&a, &b| detour(a).total_cmp(&detour(b))).map_or(0, |gap| gap + 1)
    }
}

/// From a point to the nearest part of a line.
pub(super) fn distance_to(line: &[Point], point: Point) -> f32 {
    let to_part = |&[from, to]: &[Point; 2]| point.distance(point.nearest_on(from, to));
    line.array_windows().map(to_part).fold(f32::MAX, f32::min)
}
