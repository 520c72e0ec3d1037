//! The canvas's pixel target: it turns lines into marks and hands them to the bins in batches.

use super::bins::Bins;
use super::ink::Ink;
use super::span::{Span, Spans, Stretch};
use super::stamp::Lens;
use super::trails::{Dash, Dashes, THIN};
use super::{Fill, Segment, Stroke, path, trails};
use crate::flow::Particles;
use crate::math::Point;

/// How many marks may wait before they are drawn.
const MOST_WAITING: usize = 1 << 17;

pub(super) struct Raster {
    pub ink: Ink,
    dashes: Bins<Dash>,
    spans: Bins<Span>,
    /// Paths and dots wait here, so that many small calls are still drawn in parallel.
    waiting: Vec<Stretch>,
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
            latest: Vec::new(),
        }
    }

    /// The ink, with everything that was waiting drawn on it.
    pub fn flushed(&mut self) -> &mut Ink {
        let lens = Lens::of(&self.ink);
        self.spans.draw(&mut self.ink, &Spans, self.waiting.len(), |items, out| {
            out.extend(self.waiting[items].iter().filter_map(|stretch| Span::new(&lens, stretch)));
        });
        self.waiting.clear();
        &mut self.ink
    }

    pub fn forget(&mut self) {
        self.waiting.clear();
        self.latest.clear();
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

    pub fn path(&mut self, points: &[Point], stroke: &Stroke) {
        path::each_stretch(points, stroke, self.ink.zoom.x, |stretch| self.queue(stretch));
    }

    pub fn dot(&mut self, center: Point, radius: f32, fill: &Fill) {
        let color = fill.paint.at(0.0);
        let color = color.with_alpha(color.alpha * fill.opacity);
        self.queue(Stretch::dot(&Lens::of(&self.ink), center, radius, color, fill.blend));
    }

    #[inline]
    fn queue(&mut self, stretch: Stretch) {
        self.waiting.push(stretch);
        if self.waiting.len() == MOST_WAITING {
            self.flushed();
        }
    }
}
