//! All that planning for a real pen has to know of what was drawn, in canvas units.

use std::sync::Arc;

use super::polyline::Polyline;
use crate::canvas::clip::{Clip, overlaps};
use crate::canvas::{Blend, Cap, Color, Fill};
use crate::math::{Point, Shape};

pub(crate) struct Figure {
    pub form: Form,
    /// Whether it covers what is under it, as far as it is opaque. Only [`Blend::Over`] does.
    pub hides: bool,
    /// The position of the piece's layer that it is on.
    pub layer: usize,
    clip: Option<Arc<Clip>>,
    /// Where that layer's matte lets it show.
    matte: Option<Arc<Shape>>,
}

pub(crate) enum Form {
    /// A trail has grown step by step. If it has not moved, it is no dot.
    Line { spots: Vec<LinePoint>, cap: Cap, is_trail: bool },
    /// The rings are closed, and the inside is where they wind round a point.
    Area { rings: Vec<Vec<Point>>, fill: Fill, coat: PaintPass },
}

#[derive(Clone, Copy)]
pub(crate) struct LinePoint {
    pub place: Point,
    pub width: f32,
    pub color: Color,
    pub coat: PaintPass,
}

/// How some paint lies among the rest.
#[derive(Clone, Copy)]
pub(crate) struct PaintPass {
    /// Paint of a higher order lies on top.
    pub order: u64,
    /// The paint's opacity as it was drawn, times its layer's.
    pub opacity: f32,
    /// The share that fading has left.
    pub left: f32,
}

/// A fill as it was drawn.
pub(super) struct Area {
    pub rings: Vec<Vec<Point>>,
    pub fill: Fill,
    pub clip: Option<Arc<Clip>>,
    pub order: u64,
    /// How faded the canvas was.
    pub drawn: f64,
}

/// What a layer does to all that is on it.
#[derive(Clone, Copy)]
pub(in crate::canvas) struct LayerEffect {
    /// The position of the piece's layer that it is part of.
    pub place: usize,
    /// From the bottom up, within that.
    pub number: u64,
    pub opacity: f32,
    pub hides: bool,
}

impl LayerEffect {
    /// `age` is how many times fading has halved the paint.
    fn coat(self, order: u64, opacity: f32, age: f64) -> PaintPass {
        let opacity = opacity.min(1.0) * self.opacity;
        PaintPass {
            order: (self.place as u64) << 56 | self.number << 48 | order,
            opacity,
            left: libm::exp2f(-age as f32),
        }
    }
}

impl Figure {
    /// The part of a polyline that was drawn once the canvas had faded as far as `oldest`.
    pub(super) fn line(polyline: &Polyline, layer: LayerEffect, [oldest, now]: [f64; 2]) -> Self {
        let spots = polyline.since(oldest).iter().map(|vertex| LinePoint {
            place: vertex.place,
            width: vertex.width,
            color: Color::linear(vertex.rgb),
            coat: layer.coat(vertex.order, vertex.opacity, now - vertex.drawn),
        });
        let form =
            Form::Line { spots: spots.collect(), cap: polyline.cap, is_trail: polyline.is_trail };
        let (hides, clip) = (polyline.hides && layer.hides, polyline.clip.clone());
        Self { form, hides, layer: layer.place, clip, matte: None }
    }

    pub(super) fn area(area: &Area, layer: LayerEffect, now: f64) -> Self {
        let Area { rings, fill, clip, order, drawn } = area;
        let coat = layer.coat(*order, fill.opacity * fill.paint.at(0.5).alpha, now - drawn);
        let form = Form::Area { rings: rings.clone(), fill: fill.clone(), coat };
        let hides = fill.blend == Blend::Over && layer.hides;
        Self { form, hides, layer: layer.place, clip: clip.clone(), matte: None }
    }

    pub fn matted(self, matte: Option<&Arc<Shape>>) -> Self {
        Self { matte: matte.cloned(), ..self }
    }

    /// The shares of a segment that its clip and its matte let through, if it has either.
    pub fn spans(&self, from: Point, to: Point) -> Option<Vec<[f32; 2]>> {
        let clipped = self.clip.as_ref().map(|clip| clip.spans(from, to));
        let matted = self.matte.as_ref().map(|matte| matte.spans_inside(from, to));
        [clipped, matted].into_iter().flatten().reduce(|a, b| overlaps(&a, &b))
    }
}
