//! All that a camera sees in one call, on the canvas.

use std::ops::Range;

use super::frustum::Frustum;
use super::resample;
use super::vertex::{ProjectedVertex, StyledVertex};
use crate::canvas::stroke::meets;
use crate::canvas::{Blend, Color, Stroke};
use crate::math::Point;
use crate::sort;

/// A pen lifts where less than this shows of a line.
const FAINTEST_PLOTTED: f32 = 1.0 / 256.0;

/// An unbroken line, or with one point a dot.
pub(in crate::canvas) struct ProjectedLine {
    pub points: Range<usize>,
    /// Whether it goes on from its last point to its first.
    pub is_closed: bool,
    /// Whether it adds light, and so hides nothing.
    pub adds: bool,
}

#[derive(Default)]
pub(in crate::canvas) struct Projection {
    /// In the order of the calls.
    pub lines: Vec<ProjectedLine>,
    pub points: Vec<ProjectedVertex>,
    /// In canvas units.
    pub focal_length: f32,
}

impl Projection {
    /// Adds the parts of a line, or the dot, that the camera sees.
    pub(super) fn add(&mut self, line: &[StyledVertex], frustum: &Frustum, adds: bool) {
        if line.iter().all(|point| frustum.contains(point.seen)) {
            return self.add_inside(line, frustum, adds);
        }
        let mut run = Vec::new();
        for &[from, to] in line.array_windows() {
            let span = frustum.clip(from.seen, to.seen);
            if let Some([first, last]) = span {
                run.extend(run.is_empty().then(|| from.lerp(to, first)));
                run.push(from.lerp(to, last));
            }
            if span.is_none_or(|[_, last]| last < 1.0) {
                self.add_inside(&std::mem::take(&mut run), frustum, adds);
            }
        }
        self.add_inside(&run, frustum, adds);
    }

    fn add_inside(&mut self, line: &[StyledVertex], frustum: &Frustum, adds: bool) {
        let ([first, .., last] | [first @ last]) = line else { return };
        let start = self.points.len();
        resample::project(line, frustum, &mut self.points);
        let own = &self.points[start..];
        let is_closed = own.len() > 3
            && first.seen.distance(last.seen) <= 1e-5 * first.seen.z
            && meets(own[0].point, own[own.len() - 1].point);
        self.lines.push(ProjectedLine { points: start..self.points.len(), is_closed, adds });
    }

    pub(super) fn append(&mut self, other: Self) {
        let offset = self.points.len();
        self.points.extend(other.points);
        self.lines.extend(other.lines.into_iter().map(|line| ProjectedLine {
            points: line.points.start + offset..line.points.end + offset,
            ..line
        }));
    }

    /// The points of each line, or the one point of a dot.
    pub fn each_line(&self) -> impl Iterator<Item = &[ProjectedVertex]> {
        self.lines.iter().map(|line| &self.points[line.points.clone()])
    }

    /// [`Blend::Add`] if anything adds light.
    pub fn blend(&self) -> Blend {
        if self.lines.iter().any(|line| line.adds) { Blend::Add } else { Blend::Over }
    }

    /// Whole lines for a pen, from the farthest to the nearest. Each has its mean colour, and unless
    /// it `swells` its mean width. A dot is a line of one point.
    pub fn for_pen(&self, swells: bool) -> Vec<(Vec<Point>, Stroke)> {
        let is_faint = |own: &ProjectedVertex| own.opacity * own.color[3] < FAINTEST_PLOTTED;
        let mut runs = Vec::new();
        for (line, points) in self.lines.iter().zip(self.each_line()) {
            let parts = points.chunk_by(|a, b| !(is_faint(a) && is_faint(b)));
            let shown = parts.filter(|run| run.len() > 1 || points.len() == 1);
            let shown =
                shown.filter(|run| run.iter().any(|own| !is_faint(own) && own.radius > 0.0));
            runs.extend(shown.map(|run| (mean(run, |own| own.nearness), run, line.adds)));
        }
        sort::by(&mut runs, |a, b| a.0.total_cmp(&b.0));
        let stroked = |(_, run, adds): (f32, &[ProjectedVertex], bool)| {
            let [red, green, blue, clear] = [0, 1, 2, 3].map(|i| mean(run, |own| own.color[i]));
            let color = Color::linear([red / clear, green / clear, blue / clear]);
            let stroke = match swells && run.len() > 1 {
                true => Stroke::new(2.0, color).widths(run.iter().map(|own| own.radius)),
                false => Stroke::new(2.0 * mean(run, |own| own.radius), color),
            };
            let stroke = stroke.opacity(mean(run, |own| own.opacity));
            let blend = if adds { Blend::Add } else { Blend::Over };
            (run.iter().map(|own| own.point).collect(), stroke.blend(blend))
        };
        runs.into_iter().map(stroked).collect()
    }
}

fn mean(points: &[ProjectedVertex], of: impl Fn(&ProjectedVertex) -> f32) -> f32 {
    points.iter().map(of).sum::<f32>() / points.len() as f32
}
