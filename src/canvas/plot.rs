//! The canvas's other target: a record of the lines that are still visible, for a pen to draw.

use kurbo::{BezPath, PathEl};

use super::{Cap, Color, Segment};
use crate::error::Error;
use crate::math::Point;
use crate::room;

/// A line counts as gone once fading has halved it this many times.
const HALVINGS: f64 = 5.0;
/// The width of the outline that stands for a filled shape, in canvas units.
const OUTLINE: f32 = 1.0;

/// The fewest vertices between two requests for memory.
const ALLOWANCE: usize = 1 << 19;
/// The bytes that a vertex and a line may yet need, to grow and to be written.
const NEEDS: [usize; 2] = [64, 256];

/// One unbroken line, in canvas units.
#[derive(Debug, Clone)]
pub(crate) struct Line {
    pub points: Vec<Point>,
    pub width: f32,
    pub round_ends: bool,
    /// Its mean colour.
    pub color: Color,
}

#[derive(Clone, Copy)]
struct Vertex {
    place: Point,
    rgb: [f32; 3],
    /// How faded the canvas was when the line arrived here.
    drawn: f64,
}

#[derive(Default)]
struct Trace {
    vertices: Vec<Vertex>,
    width: f32,
    round_ends: bool,
}

pub(crate) struct Plot {
    finished: Vec<Trace>,
    /// The trails that may yet go on, by batch and by particle.
    growing: Vec<Vec<Trace>>,
    /// How many times fading has halved the canvas so far.
    faded: f64,
    /// How many more vertices may come before memory is asked for again.
    allowance: usize,
    /// Why it has stopped recording.
    pub(super) refusal: Option<Error>,
    pub background: Color,
}

impl Plot {
    pub(super) fn new() -> Self {
        Self {
            finished: Vec::new(),
            growing: Vec::new(),
            faded: 0.0,
            allowance: ALLOWANCE,
            refusal: None,
            background: Color::BLACK,
        }
    }

    pub(super) fn clear(&mut self) {
        *self = Self { background: self.background, ..Self::new() };
    }

    pub(super) fn fade(&mut self, kept: f32) {
        self.faded -= libm::log2(kept.into());
        let oldest = self.faded - HALVINGS;
        self.finished
            .retain(|trace| trace.vertices.last().is_some_and(|last| last.drawn >= oldest));
        for trace in self.growing.iter_mut().flatten() {
            let gone = trace.vertices.partition_point(|vertex| vertex.drawn < oldest);
            trace.vertices.drain(..gone.saturating_sub(1));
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

    /// Carries on the trail of one particle of one batch, or starts it again.
    pub(super) fn trail(&mut self, batch: usize, index: usize, segment: &Segment) {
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
        let vertex = |place| Vertex { place, rgb: segment.color.rgb, drawn: self.faded };
        if !trace.vertices.last().is_some_and(|last| segment.starts_at(last.place)) {
            let fresh = Trace {
                vertices: vec![vertex(segment.from)],
                width: segment.width,
                round_ends: false,
            };
            self.finished.extend(
                Some(std::mem::replace(trace, fresh)).filter(|old| !old.vertices.is_empty()),
            );
        }
        trace.vertices.push(vertex(segment.to));
    }

    pub(super) fn path(
        &mut self,
        points: &[Point],
        width: f32,
        cap: Cap,
        color: impl Fn(f32) -> Color,
    ) {
        if color(0.5).alpha > 0.0 && self.admit(points.len()) {
            let vertex = |(i, &place): (usize, &Point)| Vertex {
                place,
                rgb: color((i as f32 + 0.5) / points.len() as f32).rgb,
                drawn: self.faded,
            };
            let vertices = points
                .iter()
                .enumerate()
                .map(vertex)
                .filter(|vertex| vertex.place.is_finite())
                .collect();
            self.finished.push(Trace { vertices, width, round_ends: cap == Cap::Round });
        }
    }

    /// A pen cannot fill, so it goes round the outline.
    pub(super) fn outline(&mut self, outline: &BezPath, color: Color) {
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
                    self.path(&std::mem::take(&mut points), OUTLINE, Cap::Round, |_| color);
                }
            },
        );
    }

    pub fn lines(&self) -> impl Iterator<Item = Line> {
        self.finished.iter().chain(self.growing.iter().flatten()).filter_map(|trace| {
            let gone =
                trace.vertices.partition_point(|vertex| vertex.drawn < self.faded - HALVINGS);
            let seen =
                Some(&trace.vertices[gone.saturating_sub(1)..]).filter(|seen| seen.len() > 1)?;
            let mean = [0, 1, 2].map(|i| {
                (seen.iter().map(|vertex| f64::from(vertex.rgb[i])).sum::<f64>()
                    / seen.len() as f64) as f32
            });
            Some(Line {
                points: seen.iter().map(|vertex| vertex.place).collect(),
                width: trace.width,
                round_ends: trace.round_ends,
                color: Color::linear(mean),
            })
        })
    }
}
