//! The canvas's other surface: a record of the lines that are still visible, for a pen to draw.

mod display_list;
mod figure;
mod polyline;
mod stroke_outline;

use std::sync::Arc;

use kurbo::{BezPath, PathEl};

use super::brush::{BrushMark, MarkForm};
use super::clip::{self, Clip};
use super::depth::Projection;
use super::fill::Mapping;
use super::path::{self, circle_points, polygon_outline};
use super::stroke::{each_move, meets};
use super::surface::Surface;
use super::{Blend, Cap, Color, Fill, Patch, Segment, Stroke};
use crate::error::{Error, Result};
use crate::flow::Particles;
use crate::math::{Point, Transform, narrow};
use crate::memory_check;
pub(crate) use display_list::{DisplayList, Gradient, PaintedPath, PathLayer};
use figure::Area;
pub(super) use figure::LayerEffect;
pub(crate) use figure::{Figure, Form, LinePoint, PaintPass};
pub(crate) use polyline::Line;
use polyline::{Polyline, Vertex};

/// A line counts as gone once fading has halved it this many times.
const HALVINGS: f64 = 5.0;
/// The width of the outline that stands for a filled shape, in canvas units.
const OUTLINE: f32 = 1.0;

/// A line has one colour, so a path with a colour for each point is cut at this many shades.
const COLOR_STEP: f32 = 24.0;
/// The pixels to a canvas unit that a tapered line is followed as finely as.
const DETAIL: f32 = 16.0;
/// The fewest vertices between two requests for memory.
const ALLOWANCE: usize = 1 << 19;
/// The bytes that a vertex and a line may yet need, to grow and to be written.
const NEEDS: [usize; 2] = [80, 256];

#[derive(Default)]
pub(super) struct Recorder {
    /// Whether it keeps what a nib needs: whole strokes, and fills as areas and not as outlines.
    for_nib: bool,
    finished: Vec<Polyline>,
    areas: Vec<Area>,
    /// How many things have been drawn.
    order: u64,
    /// The trails that may yet go on, by batch and by particle.
    growing: Vec<Vec<Polyline>>,
    /// How many times fading has halved the canvas so far.
    faded: f64,
    /// How many more vertices may come before memory is asked for again.
    allowance: usize,
    /// Why it has stopped recording.
    refusal: Option<Error>,
    clip: Option<Arc<Clip>>,
}

impl Recorder {
    pub(super) fn new(for_nib: bool) -> Self {
        Self { for_nib, allowance: ALLOWANCE, ..Self::default() }
    }

    /// Whether there is room for this many more vertices.
    fn admit(&mut self, count: usize) -> bool {
        self.order += 1;
        self.allowance = self.allowance.saturating_sub(count);
        if self.allowance == 0 && self.refusal.is_none() {
            let polylines = self.polylines();
            let corners = self.areas.iter().flat_map(|area| &area.rings).map(Vec::len);
            let vertices: usize =
                polylines.clone().map(|polyline| polyline.vertices.len()).chain(corners).sum();
            let lines = polylines.count() + self.areas.len();
            let bytes = NEEDS[0] * vertices + NEEDS[1] * lines;
            let room = memory_check::check(bytes, format_args!("a plot of {lines} lines or more"));
            let advice = "draw fewer lines or particles, or render to .png";
            self.refusal = room.err().map(|error| error.and(advice));
            self.allowance = ALLOWANCE.max(vertices / 4);
        }
        self.refusal.is_none()
    }

    fn vertex(&self, place: Point, color: Color, width: f32) -> Vertex {
        let (drawn, order) = (self.faded, self.order);
        Vertex { place, rgb: color.rgb, opacity: color.alpha, width, drawn, order }
    }

    /// Adds the parts of a trail's segment that the clip lets through.
    fn trail(&mut self, batch: usize, index: usize, segment: &Segment) {
        let Some(clip) = &self.clip else { return self.grow(batch, index, segment) };
        for span in clip.spans(segment.from, segment.to) {
            let [from, to] = span.map(|share| segment.from.lerp(segment.to, share));
            self.grow(batch, index, &Segment { from, to, ..*segment });
        }
    }

    /// Adds the parts of a whole line that the clip lets through.
    fn finish(&mut self, vertices: Vec<Vertex>, cap: Cap, blend: Blend) {
        let polyline = Polyline::new(vertices, cap, blend);
        if self.for_nib {
            return self.join(Polyline { clip: self.clip.clone(), ..polyline });
        }
        let Some(clip) = &self.clip else { return self.finished.push(polyline) };
        let parts = clip::split_line(
            &polyline.vertices,
            |from, to| clip.spans(from.place, to.place),
            |from, to, share| Vertex { place: from.place.lerp(to.place, share), ..to },
        );
        self.finished.extend(parts.into_iter().map(|part| Polyline::new(part, cap, blend)));
    }

    /// Adds a line, as more of the line before if it starts where that line ends. A stroke is often drawn
    /// in slices, and each may be too short for a pen.
    fn join(&mut self, polyline: Polyline) {
        let goes_on = |last: &&mut Polyline| {
            let Some([before, end]) = last.vertices.last_chunk() else { return false };
            let Some([start, after]) = polyline.vertices.first_chunk() else { return false };
            meets(start.place, end.place)
                && (end.place - before.place).dot(after.place - start.place) > 0.0
                && (last.cap, last.hides, last.is_trail) == (polyline.cap, polyline.hides, false)
                && clip::is_same(last.clip.as_ref(), polyline.clip.as_ref())
                && (end.width - start.width).abs() <= 0.25 * end.width
        };
        match self.finished.last_mut().filter(goes_on) {
            Some(last) => last.vertices.extend(&polyline.vertices[1..]),
            None => self.finished.push(polyline),
        }
    }

    /// Carries on the trail of one particle of one batch, or starts it again.
    fn grow(&mut self, batch: usize, index: usize, segment: &Segment) {
        let Segment { from, to, color, width, cap, blend, .. } = *segment;
        if !(color.alpha > 0.0 && from.is_finite() && to.is_finite() && self.admit(1)) {
            return;
        }
        let [from, to] = [from, to].map(|place| self.vertex(place, color, width));
        self.growing.resize_with(self.growing.len().max(batch + 1), Vec::new);
        let batch = &mut self.growing[batch];
        batch.resize_with(batch.len().max(index + 1), Polyline::default);
        let polyline = &mut batch[index];
        if !polyline.vertices.last().is_some_and(|last| meets(segment.from, last.place)) {
            let old = std::mem::replace(polyline, Polyline::new(vec![from], cap, blend));
            polyline.is_trail = true;
            self.finished.extend(Some(old).filter(|old| !old.vertices.is_empty()));
        }
        polyline.vertices.push(to);
    }

    /// Adds a line of one width.
    fn polyline(&mut self, points: &[Point], stroke: &Stroke) {
        if stroke.paint.at(0.5).alpha > 0.0 && self.admit(points.len()) {
            let vertex = |(i, &place): (usize, &Point)| {
                let color = stroke.paint.at((i as f32 + 0.5) / points.len() as f32);
                self.vertex(place, color.with_alpha(color.alpha * stroke.opacity), stroke.width)
            };
            let vertices = points.iter().enumerate().map(vertex);
            let vertices = vertices.filter(|vertex| vertex.place.is_finite()).collect();
            // A closed path has a join and no ends.
            let is_closed = points.len() > 3 && meets(points[0], points[points.len() - 1]);
            self.finish(vertices, if is_closed { Cap::Round } else { stroke.cap }, stroke.blend);
        }
    }

    fn polylines(&self) -> impl Iterator<Item = &Polyline> + Clone {
        self.finished.iter().chain(self.growing.iter().flatten())
    }

    pub fn lines(&self) -> impl Iterator<Item = Line> {
        self.polylines().flat_map(|polyline| polyline.lines(self.faded - HALVINGS))
    }

    pub fn figures(&self, layer: LayerEffect) -> impl Iterator<Item = Figure> {
        let span = [self.faded - HALVINGS, self.faded];
        let lines = self.polylines().map(move |polyline| Figure::line(polyline, layer, span));
        lines.chain(self.areas.iter().map(move |area| Figure::area(area, layer, self.faded)))
    }
}

/// An outline as closed polylines.
fn rings(outline: &BezPath) -> Vec<Vec<Point>> {
    let (mut rings, mut points) = (Vec::new(), Vec::new());
    kurbo::flatten(outline.iter().take_while(PathEl::is_finite), 0.02, |element| match element {
        PathEl::MoveTo(p) | PathEl::LineTo(p) => points.push(narrow(p)),
        _ => {
            points.extend(points.first().copied());
            rings.push(std::mem::take(&mut points));
        }
    });
    rings
}

impl Surface for Recorder {
    fn another(&self) -> Box<dyn Surface> {
        Box::new(Self::new(self.for_nib))
    }

    fn clear(&mut self) {
        *self = Self { clip: self.clip.take(), ..Self::new(self.for_nib) };
    }

    fn fade(&mut self, kept: f32, _: i64) {
        let next_halving = self.faded.floor() + 1.0;
        self.faded -= libm::log2(kept.into());
        let oldest = self.faded - HALVINGS;
        self.finished.retain(|line| line.vertices.last().is_some_and(|last| last.drawn >= oldest));
        self.areas.retain(|area| area.drawn >= oldest);
        // Readers pass over what has faded, so this only saves memory.
        if self.faded < next_halving {
            return;
        }
        for polyline in self.growing.iter_mut().flatten() {
            let gone = polyline.vertices.partition_point(|vertex| vertex.drawn < oldest);
            polyline.vertices.drain(..gone.saturating_sub(1));
        }
    }

    fn clip(&mut self, clip: Option<&Arc<Clip>>) {
        self.clip = clip.cloned();
    }

    fn trails(&mut self, batch: usize, particles: &Particles, stroke: &Stroke) {
        let mut indices = 0..;
        each_move(particles, 0..particles.iter().len(), stroke, |segment| {
            self.trail(batch, indices.next().unwrap_or(0), &segment);
        });
    }

    fn segments(&mut self, batch: usize, segments: &[Segment]) {
        let mut trail = 0;
        for (index, segment) in segments.iter().enumerate() {
            // For a nib, segments that follow on in the list are one line.
            if !(self.for_nib && index > 0 && segment.after(&segments[index - 1]).is_some()) {
                trail = index;
            }
            self.trail(batch, trail, segment);
        }
    }

    fn path(&mut self, _: usize, points: &[Point], stroke: Stroke) {
        let stroke = if stroke.opacity > 0.0 { &stroke } else { return };
        let is_graded = self.for_nib && path::varies(stroke, points.len());
        if stroke.taper == [0.0; 2] && stroke.profile.is_none() && !is_graded {
            return self.polyline(points, stroke);
        }
        let has_colors = !stroke.lists().1.is_empty() && !self.for_nib;
        let (mut runs, mut is_down) = (Vec::<Vec<Vertex>>::new(), false);
        self.order += 1;
        path::each_segment(points, None, stroke, DETAIL, |segment, _| {
            let (rgb, width) = (segment.color.rgb, (segment.widths[0] + segment.widths[1]) / 2.0);
            let widths = if self.for_nib { segment.widths } else { [width; 2] };
            let [from, to] =
                [0, 1].map(|end| self.vertex(segment.ends[end], segment.color, widths[end]));
            let was_down =
                std::mem::replace(&mut is_down, segment.color.alpha > 0.0 && width != 0.0);
            let shades = |other| path::shades(Color::linear(other), Color::linear(rgb));
            let suits = |run: &&mut Vec<Vertex>| !has_colors || shades(run[0].rgb) < COLOR_STEP;
            match runs.last_mut().filter(|_| was_down).filter(suits) {
                _ if !is_down => {}
                Some(run) => run.push(to),
                None => runs.push(vec![from, to]),
            }
        });
        // The segments have a square cap's length already.
        let cap = if stroke.cap == Cap::Square { Cap::Butt } else { stroke.cap };
        for vertices in runs {
            if self.admit(vertices.len()) {
                self.finish(vertices, cap, stroke.blend);
            }
        }
    }

    fn brush(&mut self, mark: BrushMark) {
        let stroke = mark.pen_stroke();
        match &mark.form {
            MarkForm::Line(points) => {
                let dab = path::dot_line(points);
                self.path(0, dab.as_ref().map_or(points, |dab| dab), stroke)
            }
            MarkForm::Wash(shape) => {
                let fill = Fill::from(stroke.paint.at(0.5)).opacity(stroke.opacity);
                self.fill(shape.path(), &fill.blend(stroke.blend))
            }
        }
    }

    fn dot(&mut self, center: Point, radius: f32, fill: &Fill) {
        if !self.for_nib {
            self.fill(&polygon_outline(&circle_points(center, radius, 1.0)), fill);
        } else if fill.opacity > 0.0 {
            let stroke = Stroke::new(2.0 * radius, fill.paint.clone()).opacity(fill.opacity);
            self.polyline(&[center; 2], &stroke.blend(fill.blend));
        }
    }

    fn fill(&mut self, outline: &BezPath, fill: &Fill) {
        let is_seen = fill.opacity > 0.0 && !matches!(fill.mapping, Mapping::Picture { .. });
        let rings = if is_seen { rings(outline) } else { return };
        if !self.for_nib {
            let stroke = Stroke::new(OUTLINE, fill.paint.at(0.5));
            rings.iter().for_each(|ring| self.polyline(ring, &stroke));
        } else if self.admit(rings.iter().map(Vec::len).sum()) {
            let (fill, clip) = (fill.clone(), self.clip.clone());
            self.areas.push(Area { rings, fill, clip, order: self.order, drawn: self.faded });
        }
    }

    fn projection(&mut self, projection: &Projection, transform: Transform) {
        for (mut points, mut stroke) in projection.for_pen(self.for_nib) {
            points.iter_mut().for_each(|point| *point = transform.apply(*point));
            stroke.width *= transform.zoom();
            if let [center] = points[..] {
                let fill = Fill::from(stroke.paint.at(0.0)).opacity(stroke.opacity);
                self.dot(center, stroke.width / 2.0, &fill.blend(stroke.blend));
            } else {
                self.path(0, &points, stroke);
            }
        }
    }

    fn shade(&mut self, _: Transform, _: &(dyn Fn(&mut Patch) + Sync)) {}

    fn check(&self) -> Result<()> {
        self.refusal.clone().map_or(Ok(()), Err)
    }
}
