//! The calls that a sketch draws with in space.

use std::ops::Range;

use super::Camera;
use super::projection::Projection;
use super::vertex::{StyledVertex, style};
use crate::canvas::{Blend, Color, Fill, Stroke};
use crate::math::{Point, Point3};
use crate::parallel::InParallel;

/// The marks that are projected together.
const BATCH: usize = 64;

/// Space to draw in, inside [`Canvas::camera`](crate::Canvas::camera). Near things cover far ones,
/// whatever the order of the calls, and things that touch blend into each other.
///
/// Widths and radii are in canvas units at the depth of the camera's target, and grow as things come
/// nearer. A mark covers, or with [`Blend::Add`] adds light. The other blends cover too; to have
/// them, draw on a [layer](crate::Canvas::layer) that blends.
#[derive(Debug)]
pub struct Canvas3 {
    marks: Vec<Mark3>,
    points: Vec<Point3>,
}

#[derive(Debug)]
enum Mark3 {
    Path(Range<usize>, Stroke),
    Dot { center: Point3, radius: f32, color: Color, opacity: f32, blend: Blend },
}

impl Canvas3 {
    pub(in crate::canvas) fn new() -> Self {
        Self { marks: Vec::new(), points: Vec::new() }
    }

    /// Draws a line through points, with round joins and ends. It is closed if the last point is the
    /// first. A taper, a palette and lists of widths or colours go by its length in space.
    pub fn path(&mut self, points: &[Point3], stroke: Stroke) {
        let first = self.points.len();
        self.points.extend_from_slice(points);
        self.marks.push(Mark3::Path(first..self.points.len(), stroke));
    }

    /// Draws a straight line.
    pub fn line(&mut self, from: impl Into<Point3>, to: impl Into<Point3>, stroke: Stroke) {
        self.path(&[from.into(), to.into()], stroke);
    }

    /// Draws a disc that faces the camera. Out of focus, a small one spreads into an even disc of
    /// the same light. A gradient gives it the colour in its middle.
    pub fn dot(&mut self, center: impl Into<Point3>, radius: f32, fill: impl Into<Fill>) {
        let Fill { paint, opacity, blend, .. } = fill.into();
        let (center, color) = (center.into(), paint.at(0.5));
        self.marks.push(Mark3::Dot { center, radius, color, opacity, blend });
    }

    /// What a camera sees of the marks, on a canvas of this size.
    pub(in crate::canvas) fn project(&self, camera: &Camera, size: Point) -> Projection {
        let Some(frustum) = &camera.frustum(size) else { return Projection::default() };
        let project = |marks: &[Mark3]| {
            let mut part = Projection::default();
            for mark in marks {
                match *mark {
                    Mark3::Path(ref own, ref stroke) => {
                        let line = style(&self.points[own.clone()], stroke, frustum);
                        part.add(&line, frustum, stroke.blend == Blend::Add);
                    }
                    Mark3::Dot { center, radius, color, opacity, blend } => {
                        let dot = StyledVertex::new(frustum.seen(center), radius, color, opacity);
                        part.add(&[dot], frustum, blend == Blend::Add);
                    }
                }
            }
            part
        };
        let parts = self.marks.chunks(BATCH).in_parallel().map(project);
        let mut all = Projection { focal_length: frustum.focal_length, ..Projection::default() };
        all.points.reserve(parts.iter().map(|part| part.points.len()).sum());
        parts.into_iter().for_each(|part| all.append(part));
        all
    }
}
