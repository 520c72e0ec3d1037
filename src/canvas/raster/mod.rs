//! The canvas's pixel surface: it turns lines into marks and hands them to the bins in batches.

mod bins;
mod encoding;
mod fill;
mod finish;
mod ink;
pub(super) mod knot;
mod levels;
mod patch;
mod resolve;
pub(super) mod span;
mod stack;
pub(super) mod stamp;
mod stencil;
mod swatch;
mod tile;
pub(super) mod trails;

use std::ops::Range;
use std::sync::Arc;

use kurbo::BezPath;

use crate::canvas::clip::Clip;
use crate::canvas::stroke::meets;
use crate::canvas::surface::Surface;
use crate::canvas::{Blend, Cap, Fill, Segment, Stroke, path};
use crate::flow::Particles;
use crate::math::{Point, Transform};
use bins::Bins;
pub(crate) use encoding::{Alpha, Encoding, dither_at};
pub(crate) use finish::{Finish, Finisher};
pub(crate) use ink::{FADE_CYCLE, Ink};
use knot::{Fold, Knot, Knots};
pub use patch::Patch;
use span::{Span, Spans, Stretch};
pub(crate) use stack::{Mean, Sheet, Stack};
use stamp::Lens;
pub(super) use stencil::Stencil;
use stencil::Stenciled;
pub(crate) use tile::TILE;
use trails::{Dash, Dashes, THIN};

/// About how many marks may wait before they are drawn.
const MOST_WAITING: usize = 1 << 19;
/// A path of more marks than this is cut up at once, since it is too much for one thread to sort.
const LONGEST: usize = 1 << 14;

enum Figure {
    Stretch(Stretch),
    Path { points: Range<usize>, after: Option<Point>, stroke: Stroke },
}

pub(super) struct Raster {
    pub ink: Ink,
    dashes: Bins<Dash>,
    spans: Bins<Span>,
    knots: Bins<Knot>,
    /// Paths and dots wait here, so that many small calls are still drawn in parallel. Each has
    /// the weight of those before it.
    waiting: Vec<(usize, Figure)>,
    /// The points of the paths that wait.
    points: Vec<Point>,
    /// About how many marks all that waits will make.
    weight: usize,
    /// Whether a path that waits is translucent.
    may_fold: bool,
    /// This step's latest path in each copy, if it ends flat, for the next slice of a ribbon to join.
    slices: Vec<Vec<Point>>,
    /// The latest segments of each batch, for the next ones to join.
    latest: Vec<Vec<Segment>>,
}

/// The figures that wait, for the threads that cut them up.
struct Waiting<'a> {
    figures: &'a [(usize, Figure)],
    points: &'a [Point],
    lens: Lens,
}

impl Waiting<'_> {
    /// Calls `visit` for the figures that start within these weights.
    #[inline(always)]
    fn each_span(&self, weights: Range<usize>, mut visit: impl FnMut(Span, Option<(u32, Fold)>)) {
        let [first, end] = [weights.start, weights.end]
            .map(|weight| self.figures.partition_point(|(before, _)| *before < weight));
        for (number, (_, figure)) in (first as u32..).zip(&self.figures[first..end]) {
            let mut mark = |stretch: Stretch, fold: Option<Fold>| {
                if let Some(span) = Span::new(&self.lens, &stretch) {
                    visit(span, fold.map(|fold| (number, fold)));
                }
            };
            match figure {
                Figure::Stretch(stretch) => mark(*stretch, None),
                Figure::Path { points, after, stroke } => {
                    let points = &self.points[points.clone()];
                    path::each_stretch(points, *after, stroke, self.lens.zoom.x, mark);
                }
            }
        }
    }
}

impl Raster {
    pub fn new(ink: Ink) -> Self {
        Self {
            ink,
            dashes: Bins::default(),
            spans: Bins::default(),
            knots: Bins::default(),
            may_fold: false,
            slices: Vec::new(),
            waiting: Vec::new(),
            points: Vec::new(),
            weight: 0,
            latest: Vec::new(),
        }
    }

    /// The ink, with everything that was waiting drawn on it.
    fn flushed(&mut self) -> &mut Ink {
        let lens = Lens::of(&self.ink);
        let waiting = Waiting { figures: &self.waiting, points: &self.points, lens };
        if self.may_fold {
            let knots = Knots { pitch: 1.0 / lens.length(1.0) };
            self.knots.draw(&mut self.ink, &knots, self.weight, |weights, out| {
                waiting.each_span(weights, |span, fold| out.push(Knot { span, fold }))
            });
        } else {
            self.spans.draw(&mut self.ink, &Spans, self.weight, |weights, out| {
                waiting.each_span(weights, |span, _| out.push(span))
            });
        }
        self.stop_waiting();
        &mut self.ink
    }

    fn stop_waiting(&mut self) {
        self.waiting.clear();
        self.points.clear();
        (self.weight, self.may_fold) = (0, false);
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

    #[inline]
    fn queue(&mut self, figure: Figure, weight: usize) {
        self.waiting.push((self.weight, figure));
        self.weight += weight;
        if self.weight >= MOST_WAITING {
            self.flushed();
        }
    }
}

impl Surface for Raster {
    fn another(&self) -> Box<dyn Surface> {
        Box::new(Self::new(self.ink.another()))
    }

    fn begin_step(&mut self, step: i64) {
        if step % FADE_CYCLE == 0 {
            self.ink.settle();
        }
    }

    fn end_step(&mut self) {
        self.flushed();
        self.slices.clear();
    }

    fn reset(&mut self) {
        self.slices.clear();
        self.stop_waiting();
        self.latest.clear();
        self.ink.clear();
    }

    fn clear(&mut self) {
        self.flushed().clear();
    }

    fn fade(&mut self, kept: f32, step: i64) {
        self.flushed().fade(kept, step);
    }

    fn clip(&mut self, clip: Option<&Arc<Clip>>) {
        let ink = self.flushed();
        ink.clip = clip.map(|clip| Stenciled::new(clip, ink));
    }

    fn trails(&mut self, _: usize, particles: &Particles, stroke: &Stroke) {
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

    fn segments(&mut self, batch: usize, segments: &[Segment]) {
        self.latest.resize_with(self.latest.len().max(batch + 1), Vec::new);
        let latest = &mut self.latest[batch];
        let mut count = 0;
        for &segment in segments {
            // It goes on from the last step's, or else is the next slice of a ribbon.
            let beside = || segment.after(latest.get(usize::checked_sub(count, 1)?)?);
            let joined = latest.get(count).and_then(|old| segment.after(old)).or_else(beside);
            match latest.get_mut(count) {
                Some(old) => *old = joined.unwrap_or(segment),
                None => latest.push(joined.unwrap_or(segment)),
            }
            count += 1;
        }
        latest.truncate(count);
        self.draw_latest(batch);
    }

    fn path(&mut self, copy: usize, points: &[Point], stroke: Stroke) {
        self.slices.resize_with(self.slices.len().max(copy + 1), Vec::new);
        let slice = &mut self.slices[copy];
        let (weight, zoom) = (path::most_stretches(points, &stroke), self.ink.zoom.x);
        let ends = points.first().zip(slice.last()).filter(|_| stroke.cap == Cap::Butt);
        let after = ends.filter(|(start, end)| meets(**start, **end));
        let after = after.and_then(|_| path::last_heading(slice, zoom));
        slice.clear();
        if stroke.cap == Cap::Butt {
            slice.extend_from_slice(points);
        }
        // A fold is found within one figure, so a translucent path stays whole.
        if weight > LONGEST && !stroke.shows_through() {
            let queue = |stretch, _| self.queue(Figure::Stretch(stretch), 1);
            return path::each_stretch(points, after, &stroke, zoom, queue);
        }
        let first = self.points.len();
        self.points.extend_from_slice(points);
        self.may_fold |= stroke.shows_through();
        self.queue(Figure::Path { points: first..self.points.len(), after, stroke }, weight);
    }

    fn dot(&mut self, center: Point, radius: f32, fill: &Fill) {
        let color = fill.paint.at(0.0);
        let color = color.with_alpha(color.alpha * fill.opacity);
        let stretch = Stretch::dot(&Lens::of(&self.ink), center, radius, color, fill.blend);
        self.queue(Figure::Stretch(stretch), 1);
    }

    fn fill(&mut self, outline: &BezPath, fill: &Fill) {
        self.flushed().fill(outline, fill);
    }

    fn shade(&mut self, from_canvas: Transform, paint: &(dyn Fn(&mut Patch) + Sync)) {
        self.flushed().shade([0.0, 0.0, f32::MAX, f32::MAX], Blend::Over, &|patch, _| {
            patch.look_through(from_canvas);
            paint(patch);
        });
    }
}
