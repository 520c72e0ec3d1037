//! A surface that keeps lines and fills as paths, in the order in which they are painted, for a PDF.
//!
//! Trails, brushes, shading and images are no paths. Once a surface has any, it only remembers that it needs pixels.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Circle, PathEl, Shape as _};

use super::stroke_outline::StrokeOutline;
use crate::canvas::brush::BrushMark;
use crate::canvas::clip::Clip;
use crate::canvas::depth::Projection;
use crate::canvas::fill::Mapping;
use crate::canvas::path::{self, PathSegment, polygon_outline};
use crate::canvas::stroke::meets;
use crate::canvas::surface::Surface;
use crate::canvas::{Blend, Cap, Color, Fill, Patch, Segment, Stroke};
use crate::flow::Particles;
use crate::math::{Point, Shape, Transform, widen};

/// More points than this would take a viewer minutes to draw.
const MAX_POINTS: usize = 3_000_000;
/// The pixels to a canvas unit that a line is followed as finely as.
const DETAIL: f32 = 8.0;
/// A line whose colour changes is cut wherever it has changed by this many of [`path::shades`].
const SHADE_STEP: f32 = 1.5;
const GRADIENT_SAMPLES: usize = 256;
/// How far an opaque part of a line runs on under the next, in canvas units. Viewers show a hairline
/// between shapes that only touch.
const OVERLAP: f32 = 1.0;

pub(crate) struct PaintedPath {
    pub path: BezPath,
    /// A width and a cap to stroke it with, with round joins. Otherwise it is filled by the non-zero rule.
    pub stroke: Option<(f32, Cap)>,
    /// One colour, or a gradient's from its start to its end. Their own opacities do not count.
    pub colors: Vec<Color>,
    pub gradient: Option<Box<Gradient>>,
    pub opacity: f32,
    /// It is never [`Blend::Add`].
    pub blend: Blend,
    /// It shows only inside all of these. Paths in a row with the same clips share the list.
    pub clips: Arc<[Shape]>,
}

pub(crate) struct Gradient {
    /// Where it starts, or its centre.
    pub from: Point,
    /// Where it ends, or a point of its outer circle.
    pub to: Point,
    pub is_radial: bool,
    pub to_canvas: Affine,
}

/// One of a canvas's layers.
#[derive(Clone, Copy)]
pub(crate) struct PathLayer<'a> {
    pub list: &'a DisplayList,
    pub opacity: f32,
    pub blend: Blend,
}

#[derive(Default)]
pub(crate) struct DisplayList {
    pub paths: Vec<PaintedPath>,
    /// What it has that only pixels can show. It then has no paths.
    pub needs_pixels: Option<&'static str>,
    /// Whether any of its ink is added light, which has no alpha.
    pub adds_light: bool,
    points: usize,
    clips: Arc<[Shape]>,
    /// The end of this step's latest line in each copy of a symmetry, if a slice of a ribbon may follow it.
    flat_ends: Vec<Option<PathSegment>>,
}

fn is_opaque(segment: &PathSegment) -> bool {
    segment.color.alpha >= 1.0 && segment.blend == Blend::Over
}

fn length(segment: &PathSegment) -> f32 {
    segment.ends[0].distance(segment.ends[1])
}

fn polyline(points: impl IntoIterator<Item = Point>) -> BezPath {
    let element = |(i, point)| {
        if i == 0 { PathEl::MoveTo(widen(point)) } else { PathEl::LineTo(widen(point)) }
    };
    points.into_iter().enumerate().map(element).collect()
}

impl DisplayList {
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.needs_pixels.is_none()
    }

    fn give_up(&mut self, reason: &'static str, blend: Blend) {
        self.adds_light |= blend == Blend::Add;
        self.needs_pixels.get_or_insert(reason);
        self.paths = Vec::new();
    }

    /// Whether a path with this blend can be kept.
    fn takes(&mut self, blend: Blend) -> bool {
        if blend == Blend::Add {
            self.give_up("added light", blend);
        } else if self.points > MAX_POINTS {
            self.give_up("too many points", blend);
        }
        self.needs_pixels.is_none()
    }

    fn push(&mut self, path: BezPath, stroke: Option<(f32, Cap)>, color: Color, blend: Blend) {
        let (opacity, clips) = (color.alpha.min(1.0), self.clips.clone());
        self.keep(PaintedPath {
            path,
            stroke,
            colors: vec![color],
            gradient: None,
            opacity,
            blend,
            clips,
        });
    }

    fn keep(&mut self, painted: PaintedPath) {
        if painted.opacity > 0.0 && painted.path.is_finite() && !painted.path.is_empty() {
            self.points += painted.path.elements().len();
            self.paths.push(painted);
        }
    }

    /// Fills the gap where one slice of a ribbon ends and the next begins.
    fn join_slices(&mut self, before: &PathSegment, after: &PathSegment) {
        let toward = |own: &PathSegment, end: usize| {
            after.ends[0].lerp(own.ends[end], (OVERLAP / 2.0 / length(own)).min(1.0))
        };
        let points = [toward(before, 0), after.ends[0], toward(after, 1)];
        let bends = (points[1] - points[0]).normalize().dot((points[2] - points[1]).normalize())
            > path::CORNER;
        if is_opaque(before) && is_opaque(after) && meets(after.ends[0], before.ends[1]) && bends {
            let stroke = (before.widths[1].min(after.widths[0]), Cap::Butt);
            self.push(polyline(points), Some(stroke), before.color, Blend::Over);
        }
    }

    /// Adds a line as filled outlines, one for each colour along it.
    fn outline(&mut self, segments: &[PathSegment]) {
        let (outline, mut start) = (StrokeOutline::new(segments), 0);
        while let [first, ..] = &segments[start..] {
            let is_alike = |own: &&PathSegment| path::shades(first.color, own.color) < SHADE_STEP;
            let end = start + segments[start..].iter().take_while(is_alike).count().max(1);
            let (mut under, mut overlap) = (end, 0.0);
            while let Some(next) =
                segments.get(under).filter(|next| is_opaque(next) && overlap < OVERLAP)
            {
                (under, overlap) = (under + 1, overlap + length(next));
            }
            let color = segments[(start + end) / 2].color;
            self.push(polygon_outline(&outline.part(start..under)), None, color, first.blend);
            start = end;
        }
    }
}

impl Surface for DisplayList {
    fn another(&self) -> Box<dyn Surface> {
        Box::new(Self::default())
    }

    fn end_step(&mut self) {
        self.flat_ends.clear();
    }

    fn clear(&mut self) {
        *self = Self { clips: self.clips.clone(), ..Self::default() };
    }

    fn fade(&mut self, kept: f32, _: i64) {
        if kept < 1.0 && !self.is_empty() {
            self.give_up("trails", Blend::Over);
        }
    }

    fn clip(&mut self, clip: Option<&Arc<Clip>>) {
        let all = std::iter::successors(clip, |clip| clip.key.outer.as_ref());
        self.clips = all.map(|clip| clip.outline.clone()).collect();
        self.points += self.clips.iter().map(|clip| clip.path().elements().len()).sum::<usize>();
    }

    fn trails(&mut self, _: usize, _: &Particles, stroke: &Stroke) {
        self.give_up("trails", stroke.blend);
    }

    fn segments(&mut self, _: usize, segments: &[Segment]) {
        segments.iter().for_each(|segment| self.give_up("trails", segment.blend));
    }

    fn path(&mut self, copy: usize, points: &[Point], stroke: Stroke) {
        if !(stroke.width > 0.0 && self.takes(stroke.blend)) {
            return;
        }
        let mut segments = Vec::new();
        path::each_segment(points, None, &stroke, DETAIL, |segment, _| segments.push(segment));
        segments.retain(|segment| length(segment) > 0.0);
        let (Some(first), Some(last)) = (segments.first(), segments.last()) else { return };
        self.flat_ends.resize(self.flat_ends.len().max(copy + 1), None);
        let end = Some(*last).filter(|_| stroke.cap == Cap::Butt);
        if let Some(before) =
            std::mem::replace(&mut self.flat_ends[copy], end).filter(|_| end.is_some())
        {
            self.join_slices(&before, first);
        }
        if segments.iter().any(|own| own.color != first.color || own.widths != [first.widths[0]; 2])
        {
            return self.outline(&segments);
        }
        let mut line =
            polyline([first.ends[0]].into_iter().chain(segments.iter().map(|own| own.ends[1])));
        if segments.len() > 2 && meets(first.ends[0], last.ends[1]) {
            line.close_path();
        }
        // The segments have a square cap's length already. A width of 0 would be a printer's thinnest line.
        let cap = if last.round_end { Cap::Round } else { Cap::Butt };
        if first.widths[0] > 0.0 {
            self.push(line, Some((first.widths[0], cap)), first.color, first.blend);
        }
    }

    fn brush(&mut self, _: BrushMark) {
        self.give_up("a brush", Blend::Over);
    }

    fn dot(&mut self, center: Point, radius: f32, fill: &Fill) {
        if radius > 0.0 && radius.is_finite() {
            let radius = f64::from(radius);
            self.fill(&Circle::new(widen(center), radius).to_path(radius / 1000.0), fill);
        }
    }

    fn fill(&mut self, outline: &BezPath, fill: &Fill) {
        let (from, to, is_radial) = match fill.mapping {
            Mapping::Picture { .. } => return self.give_up("an image", fill.blend),
            _ if !self.takes(fill.blend) => return,
            Mapping::Flat => (Point::ZERO, Point::ZERO, false),
            Mapping::Linear(from, to) => (from, to, false),
            Mapping::Radial(center, radius) => (center, center + Point::new(radius, 0.0), true),
        };
        let to_canvas = fill.from_canvas.inverse().to_kurbo();
        let is_graded = from != to && (to - from).is_finite() && to_canvas.is_finite();
        let colors = fill.colors(if is_graded { GRADIENT_SAMPLES } else { 1 });
        self.keep(PaintedPath {
            path: outline.clone(),
            stroke: None,
            opacity: (fill.opacity * colors[0].alpha).min(1.0),
            colors,
            gradient: is_graded.then(|| Box::new(Gradient { from, to, is_radial, to_canvas })),
            blend: fill.blend,
            clips: self.clips.clone(),
        });
    }

    fn projection(&mut self, projection: &Projection, _: Transform) {
        if !projection.lines.is_empty() {
            self.give_up("a camera", projection.blend());
        }
    }

    fn shade(&mut self, _: Transform, _: &(dyn Fn(&mut Patch) + Sync)) {
        self.give_up("shading", Blend::Over);
    }
}
