//! The canvas's pixel target: it turns lines into marks and hands them to the bins in batches.

use std::ops::Range;

use super::bins::Bins;
use super::ink::Ink;
use super::span::{Span, Spans, Stretch};
use super::stamp::Lens;
use super::trails::{Dash, Dashes, THIN};
use super::{Fill, Segment, Stroke, path, trails};
use crate::flow::Particles;
use crate::math::Point;

/// About how many marks may wait before they are drawn.
const MOST_WAITING: usize = 1 << 19;
/// A path of more marks than this is cut up at once, since it is too much for one thread to sort.
const LONGEST: usize = 1 << 14;

enum Figure {
    Stretch(Stretch),
    Path(Range<usize>, Stroke),
}

pub(super) struct Raster {
    pub ink: Ink,
    dashes: Bins<Dash>,
    spans: Bins<Span>,
    /// Paths and dots wait here, so that many small calls are still drawn in parallel. Each has
    /// the weight of those before it.
    waiting: Vec<(usize, Figure)>,
    /// The points of the paths that wait.
    points: Vec<Point>,
    /// About how many marks all that waits will make.
    weight: usize,
    /// The latest segments of each batch, for the next ones to join.
    latest: Vec<Vec<Segment>>,
}

impl Raster {
    pub fn new(ink: Ink) -> Self {
        Self {
            ink,
            dashes: Bins::default(),
            spans: Bins::default(),
            waiting: Vec::new(),
            points: Vec::new(),
            weight: 0,
            latest: Vec::new(),
        }
    }

    /// The ink, with everything that was waiting drawn on it.
    pub fn flushed(&mut self) -> &mut Ink {
        let lens = Lens::of(&self.ink);
        self.spans.draw(&mut self.ink, &Spans, self.weight, |weights, out| {
            let [first, end] = [weights.start, weights.end]
                .map(|weight| self.waiting.partition_point(|(before, _)| *before < weight));
            let mut mark = |stretch: Stretch| out.extend(Span::new(&lens, &stretch));
            for (_, figure) in &self.waiting[first..end] {
                match figure {
                    Figure::Stretch(stretch) => mark(*stretch),
                    Figure::Path(points, stroke) => path::each_stretch(
                        &self.points[points.clone()],
                        stroke,
                        lens.zoom.x,
                        &mut mark,
                    ),
                }
            }
        });
        self.stop_waiting();
        &mut self.ink
    }

    pub fn forget(&mut self) {
        self.stop_waiting();
        self.latest.clear();
    }

    fn stop_waiting(&mut self) {
        self.waiting.clear();
        self.points.clear();
        self.weight = 0;
    }

    pub fn trails(&mut self, particles: &Particles, stroke: &Stroke) {
        let (lens, count) = (Lens::of(self.flushed()), particles.iter().len());
        if lens.length(stroke.width) <= THIN {
            let dashes = Dashes::new(lens, stroke);
            self.dashes.draw(&mut self.ink, &dashes, count, |items, out| {
                dashes.make(particles, items, out)
            });
        } else {
            self.spans.draw(&mut self.ink, &Spans, count, |items, out| {
                trails::each_segment(particles, items, stroke, |segment| {
                    out.extend(Span::of_segment(&lens, &segment))
                });
            });
        }
    }

    pub fn segments(&mut self, batch: usize, segments: impl Iterator<Item = Segment>) {
        self.latest.resize_with(self.latest.len().max(batch + 1), Vec::new);
        let latest = &mut self.latest[batch];
        let mut count = 0;
        for segment in segments {
            match latest.get_mut(count) {
                Some(old) if segment.starts_at(old.to) => {
                    *old = Segment { before: old.to - old.from, ..segment }
                }
                Some(old) => *old = segment,
                None => latest.push(segment),
            }
            count += 1;
        }
        latest.truncate(count);
        self.draw_latest(batch);
    }

    fn draw_latest(&mut self, batch: usize) {
        let lens = Lens::of(self.flushed());
        let segments = &self.latest[batch];
        self.spans.draw(&mut self.ink, &Spans, segments.len(), |items, out| {
            out.extend(
                segments[items].iter().filter_map(|segment| Span::of_segment(&lens, segment)),
            );
        });
    }

    pub fn path(&mut self, points: &[Point], stroke: Stroke) {
        let (weight, zoom) = (path::most_stretches(points, &stroke), self.ink.zoom.x);
        if weight > LONGEST {
            let queue = |stretch| self.queue(Figure::Stretch(stretch), 1);
            return path::each_stretch(points, &stroke, zoom, queue);
        }
        let first = self.points.len();
        self.points.extend_from_slice(points);
        self.queue(Figure::Path(first..self.points.len(), stroke), weight);
    }

    pub fn dot(&mut self, center: Point, radius: f32, fill: &Fill) {
        let color = fill.paint.at(0.0);
        let color = color.with_alpha(color.alpha * fill.opacity);
        let stretch = Stretch::dot(&Lens::of(&self.ink), center, radius, color, fill.blend);
        self.queue(Figure::Stretch(stretch), 1);
    }

    #[inline]
    fn queue(&mut self, figure: Figure, weight: usize) {
        self.waiting.push((self.weight, figure));
        self.weight += weight;
        if self.weight >= MOST_WAITING {
            self.flushed();
        }
    }
}
