//! A line as it was drawn, and the lines of one width and colour that a pen makes of it.

use std::sync::Arc;

use crate::canvas::clip::Clip;
use crate::canvas::{Blend, Cap, Color, path};
use crate::math::Point;

/// A line's width is even, so a stroke is cut where its width has changed by this share of its widest.
const WIDTH_STEP: f32 = 1.0 / 16.0;

/// One unbroken line, in canvas units.
#[derive(Debug, Clone)]
pub(crate) struct Line {
    pub points: Vec<Point>,
    pub width: f32,
    pub cap: Cap,
    /// Its mean colour.
    pub color: Color,
}

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub place: Point,
    pub rgb: [f32; 3],
    pub opacity: f32,
    /// The width of the line on its way here.
    pub width: f32,
    /// How faded the canvas was when the line arrived here.
    pub drawn: f64,
    /// How many things had been drawn before.
    pub order: u64,
}

#[derive(Default)]
pub(super) struct Polyline {
    pub vertices: Vec<Vertex>,
    pub cap: Cap,
    pub is_trail: bool,
    pub hides: bool,
    /// A clip that is not yet applied, since a nib may make many lines of one stroke.
    pub clip: Option<Arc<Clip>>,
}

impl Polyline {
    pub fn new(vertices: Vec<Vertex>, cap: Cap, blend: Blend) -> Self {
        Self { vertices, cap, hides: blend == Blend::Over, ..Self::default() }
    }

    /// What was drawn once the canvas had faded this far.
    pub fn since(&self, oldest: f64) -> &[Vertex] {
        let gone = self.vertices.partition_point(|vertex| vertex.drawn < oldest);
        &self.vertices[gone.saturating_sub(1)..]
    }

    /// What [`Self::since`] gives, as lines of one width each.
    pub fn lines(&self, oldest: f64) -> impl Iterator<Item = Line> {
        even_lines(self.since(oldest), self.cap).map(|mut line| {
            let is_dot = self.is_trail && self.cap != Cap::Butt;
            if let Some(dot_line) = path::dot_line(&line.points).filter(|_| is_dot) {
                line.points = dot_line.into();
            }
            line
        })
    }
}

/// Lines of one width each, which follow on from each other through these vertices.
fn even_lines(vertices: &[Vertex], cap: Cap) -> impl Iterator<Item = Line> {
    let mean = |run: &[Vertex], of: &dyn Fn(&Vertex) -> f32| {
        (run.iter().map(|vertex| f64::from(of(vertex))).sum::<f64>() / run.len() as f64) as f32
    };
    let color = Color::linear([0, 1, 2].map(|i| mean(vertices, &|vertex| vertex.rgb[i])));
    let slack = WIDTH_STEP * vertices.iter().map(|vertex| vertex.width).fold(0.0, f32::max);
    let mut first = 0;
    std::iter::from_fn(move || {
        let rest = vertices.get(first + 1..)?;
        let width = rest.first()?.width;
        let other = rest.iter().position(|vertex| (vertex.width - width).abs() > slack);
        let run = &vertices[first..=first + other.unwrap_or(rest.len())];
        // Round ends fill the gaps between the parts.
        let cap = if first == 0 || other.is_none() { cap } else { Cap::Round };
        first += run.len() - 1;
        let points = run.iter().map(|vertex| vertex.place).collect();
        Some(Line { points, width: mean(&run[1..], &|vertex| vertex.width), cap, color })
    })
}
