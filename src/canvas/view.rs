//! Transforms, clips and symmetry: where each drawing call lands, and how many times.

use std::borrow::Cow;
use std::sync::Arc;

use kurbo::BezPath;

use super::clip::{Clip, ClipKey};
use super::{Fill, Segment, Stroke};
use crate::flow::Particles;
use crate::math::{Point, Shape, Transform};

/// One place where each call lands. Only a symmetry makes more than one.
#[derive(Clone, Default)]
pub(super) struct View {
    /// None where nothing has to be moved.
    pub transform: Option<Transform>,
    pub clip: Option<Arc<Clip>>,
}

impl View {
    pub fn transform(&self) -> Transform {
        self.transform.unwrap_or_default()
    }

    pub fn after(&self, inner: Transform) -> Self {
        let transform = Some(inner.then(self.transform()));
        Self { transform: transform.filter(|t| *t != Transform::IDENTITY), clip: self.clip.clone() }
    }

    pub fn clip_key(&self, shape: Shape, is_hard: bool) -> ClipKey {
        ClipKey { shape, transform: self.transform(), is_hard, outer: self.clip.clone() }
    }

    /// A disc's centre and radius on the canvas, unless it is no disc there.
    #[inline]
    pub fn disc(&self, center: Point, radius: f32) -> Option<(Point, f32)> {
        match self.transform {
            None => Some((center, radius)),
            Some(t) => t.keeps_circles().then(|| (t.apply(center), radius * t.zoom())),
        }
    }

    pub fn points<'a>(&self, points: &'a [Point]) -> Cow<'a, [Point]> {
        self.transform
            .map_or(points.into(), |t| points.iter().map(|&point| t.apply(point)).collect())
    }

    pub fn outline<'a>(&self, outline: &'a BezPath) -> Cow<'a, BezPath> {
        self.transform.map_or(Cow::Borrowed(outline), |t| Cow::Owned(t.to_kurbo() * outline))
    }

    pub fn segments<'a>(&self, segments: &'a [Segment]) -> Cow<'a, [Segment]> {
        let Some(t) = self.transform else { return segments.into() };
        let zoom = t.zoom();
        let moved = |old: &Segment| {
            let (from, to) = (t.apply(old.from), t.apply(old.to));
            Segment { from, to, width: old.width * zoom, ..*old }
        };
        segments.iter().map(moved).collect()
    }

    pub fn particles<'a>(&self, particles: &'a Particles) -> Cow<'a, Particles> {
        let Some(t) = self.transform else { return Cow::Borrowed(particles) };
        let mut moved = particles.clone();
        for block in &mut moved.blocks {
            for (xs, ys, offset) in [
                (&mut block.x, &mut block.y, t.apply(Point::ZERO)),
                (&mut block.vx, &mut block.vy, Point::ZERO),
                (&mut block.before_x, &mut block.before_y, Point::ZERO),
            ] {
                for (x, y) in xs.iter_mut().zip(ys) {
                    [*x, *y] = (t.vector(Point::new(*x, *y)) + offset).into();
                }
            }
        }
        Cow::Owned(moved)
    }

    pub fn stroke(&self, stroke: &Stroke) -> Stroke {
        let zoom = self.transform.map_or(1.0, Transform::zoom);
        Stroke { width: stroke.width * zoom, ..stroke.clone() }
    }

    pub fn fill<'a>(&self, fill: &'a Fill) -> Cow<'a, Fill> {
        let moved = |t: Transform| Fill { from_canvas: t.inverse(), ..fill.clone() };
        self.transform.map_or(Cow::Borrowed(fill), |t| Cow::Owned(moved(t)))
    }
}
