//! Transforms, clips and symmetry: where each drawing call lands, and how many times.

use std::borrow::Cow;
use std::sync::Arc;

use kurbo::BezPath;

use super::clip::{Clip, Cut};
use super::layer::Layer;
use super::{Canvas, Fill, Segment, Stroke, Symmetry};
use crate::flow::Particles;
use crate::math::{Point, Shape, Transform};

/// The most copies that symmetries within symmetries may come to.
const MOST_VIEWS: usize = 10_000;

/// One place where each call lands. Only a symmetry makes more than one.
#[derive(Clone, Default)]
pub(super) struct View {
    /// None where nothing has to be moved.
    transform: Option<Transform>,
    clip: Option<Arc<Clip>>,
}

impl View {
    pub fn transform(&self) -> Transform {
        self.transform.unwrap_or_default()
    }

    fn after(&self, inner: Transform) -> Self {
        let transform = Some(inner.then(self.transform()));
        Self { transform: transform.filter(|t| *t != Transform::IDENTITY), clip: self.clip.clone() }
    }

    fn cut(&self, shape: Shape, is_hard: bool) -> Cut {
        Cut { shape, transform: self.transform(), is_hard, outer: self.clip.clone() }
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
        let moved = |old: &Segment| Segment {
            from: t.apply(old.from),
            to: t.apply(old.to),
            width: old.width * zoom,
            ..*old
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
        Stroke {
            width: stroke.width * self.transform.map_or(1.0, Transform::zoom),
            ..stroke.clone()
        }
    }

    pub fn fill<'a>(&self, fill: &'a Fill) -> Cow<'a, Fill> {
        let moved = |t: Transform| Fill { from_canvas: t.inverse(), ..fill.clone() };
        self.transform.map_or(Cow::Borrowed(fill), |t| Cow::Owned(moved(t)))
    }
}

/// Transforms, clips and symmetry. Each lasts for one closure, and they nest. They act on every
/// call that draws, on any layer, and not on the ink that is already there.
impl Canvas {
    /// Moves, turns or scales what `draw` draws. Widths scale too; under a stretch, a line stays
    /// even, and its width grows by the mean of the two factors.
    ///
    /// ```
    /// # use flowfield::{drawing::*, prelude::*};
    /// # fn draw(cx: &Context, canvas: &mut Canvas) {
    /// canvas.with(Transform::rotate(0.125).about(cx.center()), |c| {
    ///     c.rect(cx.center(), Point::new(200.0, 20.0), WHITE);
    /// });
    /// # }
    /// ```
    pub fn with(&mut self, transform: Transform, draw: impl FnOnce(&mut Canvas)) {
        let views = self.views.iter().map(|view| view.after(transform)).collect();
        self.through(views, draw);
    }

    /// Keeps what `draw` draws inside a shape. A pen lifts at its edge.
    pub fn clip(&mut self, shape: &Shape, draw: impl FnOnce(&mut Canvas)) {
        let clipped = |view: &View| View {
            transform: view.transform,
            clip: Some(self.clips.get(view.cut(shape.clone(), false))),
        };
        let views = self.views.iter().map(clipped).collect();
        self.through(views, draw);
    }

    /// Repeats each call of `draw` around a centre, before the next call.
    ///
    /// # Panics
    ///
    /// If symmetries within symmetries come to more than 10,000 copies.
    pub fn symmetry(&mut self, symmetry: Symmetry, draw: impl FnOnce(&mut Canvas)) {
        let mut views = Vec::new();
        for view in &self.views {
            for replica in symmetry.replicas(self.size, view.transform()) {
                let moved = view.after(replica.transform);
                let wedge = replica.wedge.map(|wedge| self.clips.get(view.cut(wedge, true)));
                views.push(View { clip: wedge.or(moved.clip), ..moved });
            }
            assert!(views.len() <= MOST_VIEWS, "symmetries may make at most {MOST_VIEWS} copies");
        }
        self.through(views, draw);
    }

    fn through(&mut self, views: Vec<View>, draw: impl FnOnce(&mut Canvas)) {
        let outer = std::mem::replace(&mut self.views, views);
        draw(self);
        self.views = outer;
    }

    /// Calls `draw` for each view, with its number, and the layer made ready for it.
    #[inline]
    pub(super) fn each_view(&mut self, mut draw: impl FnMut(&mut Layer, usize, &View)) {
        let layer = self.layers.current();
        for (number, view) in self.views.iter().enumerate() {
            layer.clip_to(view.clip.as_ref());
            draw(layer, number, view);
        }
    }
}
