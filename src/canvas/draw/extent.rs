//! Where a mark lies, and so which edges of a tile it reaches past.

use crate::canvas::Stroke;
use crate::canvas::view::View;
use crate::math::{Bounds, Point, Wrap};

/// The most tiles that one mark may reach over.
const MAX_COPIES: usize = 10_000;
/// A mark's soft edge is a pixel or two wide. This share of the tile holds that in a thumbnail too.
const FRINGE: f32 = 1.0 / 32.0;
/// A long line is boxed in runs of this many points, so that it is copied only to the tiles that it visits.
const RUN: usize = 16;

/// A box around a mark, or around a part of it.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    least: Point,
    most: Point,
    /// How far the ink reaches past the box.
    reach: f32,
}

impl Extent {
    pub fn of(points: impl IntoIterator<Item = Point>, reach: f32) -> Option<Self> {
        let mut points = points.into_iter().filter(|point| point.is_finite());
        let first = points.next().filter(|_| reach.is_finite())?;
        let (least, most) = points.fold((first, first), |(least, most), Point { x, y }| {
            (Point::new(least.x.min(x), least.y.min(y)), Point::new(most.x.max(x), most.y.max(y)))
        });
        Some(Self { least, most, reach: reach.abs() })
    }

    pub fn around(Bounds { corner, size, .. }: Bounds, reach: f32) -> Option<Self> {
        Self::of([corner, corner + size], reach)
    }

    /// Boxes that cover a stroked line between them.
    pub fn along(points: &[Point], stroke: &Stroke) -> Vec<Self> {
        // A whole width holds the corner of a square cap.
        Self::near(points, stroke.width * stroke.lists().0.iter().copied().fold(1.0, f32::max))
    }

    /// Boxes that cover all that is within `reach` of a line.
    pub fn near(points: &[Point], reach: f32) -> Vec<Self> {
        let points: Vec<_> = points.iter().copied().filter(|point| point.is_finite()).collect();
        let run = |first: usize| points[first..].iter().take(RUN + 1).copied();
        (0..points.len()).step_by(RUN).filter_map(|first| Self::of(run(first), reach)).collect()
    }

    pub fn through(self, view: &View) -> Option<Self> {
        let (Some(transform), Self { least, most, reach }) = (view.transform, self) else {
            return Some(self);
        };
        let corners = [least, Point::new(most.x, least.y), most, Point::new(least.x, most.y)];
        let sides = [[reach, 0.0], [0.0, reach]].map(|side| transform.vector(side.into()).length());
        Self::of(corners.map(|corner| transform.apply(corner)), Point::from(sides).length())
    }

    /// The moves by whole tiles that bring some of it into sight.
    pub fn laps(self, wrap: Wrap) -> impl Iterator<Item = [i32; 2]> {
        let reach = self.reach + wrap.tile().map_or(0.0, |size| FRINGE * size.x.max(size.y));
        let reach = Point::new(reach, reach);
        let laps = wrap.laps(self.least - reach, self.most + reach).enumerate();
        laps.map(|(count, laps)| {
            assert!(
                count < MAX_COPIES,
                "a mark reaches over more than {MAX_COPIES} tiles; make it smaller"
            );
            laps
        })
    }
}

/// A quick test for a point so far inside the tile that ink of this reach needs no copy.
pub(super) fn inner_box(wrap: Wrap, reach: f32) -> impl Fn(Point) -> bool {
    let size = wrap.tile().unwrap_or_default();
    let edge = reach.abs() + FRINGE * size.x.max(size.y);
    move |at| (at.x > edge) & (at.y > edge) & (at.x < size.x - edge) & (at.y < size.y - edge)
}
