//! The canvas's other surface: a record of the lines that are still visible, for a pen to draw.

mod trace;

use std::sync::Arc;

use kurbo::{BezPath, PathEl};

use super::clip::Clip;
use super::fill::Spread;
use super::raster::trails;
use super::stroke::meets;
use super::surface::Surface;
use super::{Cap, Color, Fill, Patch, Segment, Stroke, circle_points, path, polygon_outline};
use crate::error::{Error, Result};
use crate::flow::Particles;
use crate::math::{Point, Transform};
use crate::room;
pub(crate) use trace::Line;
use trace::{Trace, Vertex};

/// A line counts as gone once fading has halved it this many times.
const HALVINGS: f64 = 5.0;
/// The width of the outline that stands for a filled shape, in canvas units.
const OUTLINE: f32 = 1.0;

/// A line has one colour, so one with a colour for each point is cut at this many shades.
const COLOR_STEP: f32 = 24.0;
/// The pixels to a canvas unit that a tapered line is followed as finely as.
const DETAIL: f32 = 16.0;
/// The fewest vertices between two requests for memory.
const ALLOWANCE: usize = 1 << 19;
/// The bytes that a vertex and a line may yet need, to grow and to be written.
const NEEDS: [usize; 2] = [64, 256];

pub(super) struct Plot {
    finished: Vec<Trace>,
    /// The trails that may yet go on, by batch and by particle.
    growing: Vec<Vec<Trace>>,
    /// How many times fading has halved the canvas so far.
    faded: f64,
    /// How many more vertices may come before memory is asked for again.
    allowance: usize,
    /// Why it has stopped recording.
    refusal: Option<Error>,
    clip: Option<Arc<Clip>>,
}

impl Plot {
    pub(super) fn new() -> Self {
        Self {
            finished: Vec::new(),
            growing: Vec::new(),
            faded: 0.0,
            allowance: ALLOWANCE,
            refusal: None,
            clip: None,
        }
    }

    /// Whether there is room for this many more vertices.
    fn admit(&mut self, count: usize) -> bool {
        self.allowance = self.allowance.saturating_sub(count);
        if self.allowance == 0 && self.refusal.is_none() {
            let traces = self.finished.iter().chain(self.growing.iter().flatten());
            let vertices: usize = traces.clone().map(|trace| trace.vertices.len()).sum();
            let lines = traces.count();
            let room = room::check(
                NEEDS[0] * vertices + NEEDS[1] * lines,
                format_args!("a plot of {lines} lines or more"),
            );
            self.refusal = room
                .err()
                .map(|error| error.and("draw fewer lines or particles, or render to .png"));
            self.allowance = ALLOWANCE.max(vertices / 4);
        }
        self.refusal.is_none()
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
    fn finish(&mut self, trace: Trace) {
        let Some(clip) = &self.clip else { return self.finished.push(trace) };
        let mut is_down = false;
        for &[from, to] in trace.vertices.array_windows() {
            let was_down = std::mem::take(&mut is_down);
            for span in clip.spans(from.place, to.place) {
                let [start, end] =
                    span.map(|share| Vertex { place: from.place.lerp(to.place, share), ..to });
                match self.finished.last_mut().filter(|_| was_down && span[0] == 0.0) {
                    Some(part) => part.vertices.push(end),
                    None => self.finished.push(Trace { vertices: vec![start, end], ..trace }),
                }
                is_down = span[1] == 1.0;
            }
        }
    }

    /// Carries on the trail of one particle of one batch, or starts it again.
    fn grow(&mut self, batch: usize, index: usize, segment: &Segment) {
        if !(segment.color.alpha > 0.0
            && segment.from.is_finite()
            && segment.to.is_finite()
            && self.admit(1))
        {
            return;
        }
        self.growing.resize_with(self.growing.len().max(batch + 1), Vec::new);
        let batch = &mut self.growing[batch];
        batch.resize_with(batch.len().max(index + 1), Trace::default);
        let trace = &mut batch[index];
        let vertex = |place| Vertex {
            place,
            rgb: segment.color.rgb,
            width: segment.width,
            drawn: self.faded,
        };
        if !trace.vertices.last().is_some_and(|last| meets(segment.from, last.place)) {
            let fresh = Trace {
                vertices: vec![vertex(segment.from)],
                cap: segment.cap,
                dots: segment.cap != Cap::Butt,
            };
            self.finished.extend(
                Some(std::mem::replace(trace, fresh)).filter(|old| !old.vertices.is_empty()),
            );
        }
        trace.vertices.push(vertex(segment.to));
    }

    fn stroke(&mut self, points: &[Point], stroke: &Stroke) {
        if stroke.taper == [0.0; 2] && stroke.profile.is_none() {
            return self.trace(points, stroke.width, stroke.cap, |t| stroke.paint.at(t));
        }
        let (mut runs, has_colors) = (Vec::<Vec<Vertex>>::new(), !stroke.lists().1.is_empty());
        let mut is_down = false;
        path::each_stretch(points, None, stroke, DETAIL, |stretch, _| {
            let (rgb, width) = (stretch.color.rgb, (stretch.widths[0] + stretch.widths[1]) / 2.0);
            let [from, to] =
                stretch.ends.map(|place| Vertex { place, rgb, width, drawn: self.faded });
            let was_down =
                std::mem::replace(&mut is_down, stretch.color.alpha > 0.0 && width != 0.0);
            let suits = |run: &&mut Vec<Vertex>| {
                !has_colors
                    || path::shades(Color::linear(run[0].rgb), Color::linear(rgb)) < COLOR_STEP
            };
            match runs.last_mut().filter(|_| was_down).filter(suits) {
                _ if !is_down => {}
                Some(run) => run.push(to),
                None => runs.push(vec![from, to]),
            }
        });
        // The stretches have a square cap's length already.
        let cap = if stroke.cap == Cap::Square { Cap::Butt } else { stroke.cap };
        for vertices in runs {
            if self.admit(vertices.len()) {
                self.finish(Trace { vertices, cap, dots: false });
            }
        }
    }

    fn trace(&mut self, points: &[Point], width: f32, cap: Cap, color: impl Fn(f32) -> Color) {
        if color(0.5).alpha > 0.0 && self.admit(points.len()) {
            let vertex = |(i, &place): (usize, &Point)| Vertex {
                place,
                rgb: color((i as f32 + 0.5) / points.len() as f32).rgb,
                width,
                drawn: self.faded,
            };
            let vertices = points
                .iter()
                .enumerate()
                .map(vertex)
                .filter(|vertex| vertex.place.is_finite())
                .collect();
            // A closed path has a join and no ends.
            let is_closed = points.len() > 3 && meets(points[0], points[points.len() - 1]);
            self.finish(Trace {
                vertices,
                cap: if is_closed { Cap::Round } else { cap },
                dots: false,
            });
        }
    }

    /// A pen cannot fill, so it goes round the outline.
    fn outline(&mut self, outline: &BezPath, color: Color) {
        let mut points = Vec::new();
        kurbo::flatten(
            outline.iter().take_while(PathEl::is_finite),
            0.02,
            |element| match element {
                PathEl::MoveTo(p) | PathEl::LineTo(p) => {
                    points.push(Point::new(p.x as f32, p.y as f32))
                }
                _ => {
                    points.extend(points.first().copied());
                    self.trace(&std::mem::take(&mut points), OUTLINE, Cap::Round, |_| color);
                }
            },
        );
    }

    pub fn lines(&self) -> impl Iterator<Item = Line> {
        let traces = self.finished.iter().chain(self.growing.iter().flatten());
        traces.flat_map(|trace| trace.lines(self.faded - HALVINGS))
    }
}

impl Surface for Plot {
    fn another(&self) -> Box<dyn Surface> {
        Box::new(Self::new())
    }

    fn reset(&mut self) {
        self.clear();
    }

    fn clear(&mut self) {
        *self = Self { clip: self.clip.take(), ..Self::new() };
    }

    fn fade(&mut self, kept: f32, _: i64) {
        self.faded -= libm::log2(kept.into());
        let oldest = self.faded - HALVINGS;
        self.finished
            .retain(|trace| trace.vertices.last().is_some_and(|last| last.drawn >= oldest));
        for trace in self.growing.iter_mut().flatten() {
            let gone = trace.vertices.partition_point(|vertex| vertex.drawn < oldest);
            trace.vertices.drain(..gone.saturating_sub(1));
        }
    }

    fn clip(&mut self, clip: Option<&Arc<Clip>>) {
        self.clip = clip.cloned();
    }

    fn trails(&mut self, batch: usize, particles: &Particles, stroke: &Stroke) {
        let mut indices = 0..;
        trails::each_segment(particles, 0..particles.iter().len(), stroke, |segment| {
            self.trail(batch, indices.next().unwrap_or(0), &segment);
        });
    }

    fn segments(&mut self, batch: usize, segments: &[Segment]) {
        segments.iter().enumerate().for_each(|(index, segment)| self.trail(batch, index, segment));
    }

    fn path(&mut self, _: usize, points: &[Point], stroke: Stroke) {
        if stroke.opacity > 0.0 {
            self.stroke(points, &stroke);
        }
    }

    fn dot(&mut self, center: Point, radius: f32, fill: &Fill) {
        self.fill(&polygon_outline(&circle_points(center, radius, 1.0)), fill);
    }

    fn fill(&mut self, outline: &BezPath, fill: &Fill) {
        if fill.opacity > 0.0 && !matches!(fill.spread, Spread::Picture { .. }) {
            self.outline(outline, fill.paint.at(0.5));
        }
    }

    fn shade(&mut self, _: Transform, _: &(dyn Fn(&mut Patch) + Sync)) {}

    fn check(&self) -> Result<()> {
        self.refusal.clone().map_or(Ok(()), Err)
    }
}
