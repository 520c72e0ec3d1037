//! The surface of pixels: it turns lines and fills into marks, and hands them to the bins in batches.

use std::sync::Arc;

use kurbo::BezPath;

use super::bins::Bins;
use super::fill::Area;
use super::ink::{FADE_CYCLE, Ink};
use super::outline::Outline;
use super::patch::Patch;
use super::span::{Span, Spans};
use super::stencil::Stencil;
use super::tile::Tile;
use super::trailing::Trailing;
use super::trails::{Dashes, THIN};
use super::waiting::Waiting;
use crate::canvas::clip::Clip;
use crate::canvas::path::{self, Stretch};
use crate::canvas::stroke::{each_segment, meets};
use crate::canvas::surface::Surface;
use crate::canvas::{Cap, Color, Fill, Palette, Segment, Stroke};
use crate::flow::Particles;
use crate::math::{Point, Transform};

/// A path of more marks than this is cut up at once, since it is too much for one thread to sort.
const LONGEST: usize = 1 << 14;

#[derive(Default)]
pub(in crate::canvas) struct Raster {
    pub(super) ink: Ink,
    spans: Bins<Span>,
    /// At most one of these two has anything in it.
    trailing: Trailing,
    waiting: Waiting,
    /// Whether the ink has been cleared in this step.
    is_fresh: bool,
    /// This step's latest path in each copy, if it ends flat, for the next slice of a ribbon to join.
    /// Each has the colour that it ends on.
    slices: Vec<(Vec<Point>, Color)>,
    /// The latest segments of each batch, for the next ones to join.
    latest: Vec<Vec<Segment>>,
}

impl Raster {
    pub fn new(ink: Ink) -> Self {
        Self { ink, ..Self::default() }
    }

    /// Calls `read` with the pixels of the tile with this number, unless it is blank. They may be
    /// worked out in `spare`. It also gets the next tile's, if they are worth fetching ahead.
    pub(super) fn read(
        &self,
        index: usize,
        spare: &mut Tile,
        read: impl FnOnce(Option<&[f32]>, &[f32]),
    ) {
        if let Some(loan) = self.trailing.drawn(&self.ink, index) {
            let next = self.trailing.idle(index + 1);
            return read(
                loan.tile.pixels(spare),
                next.as_ref().map_or(&[], |next| next.tile.stored()),
            );
        }
        let next = self.ink.tiles.get(index + 1).map_or(&[][..], Tile::stored);
        if self.waiting.reaches(index) {
            self.waiting.draw_on(&self.ink, index, spare);
            return read(Some(spare.stored()).filter(|pixels| !pixels.is_empty()), next);
        }
        read(self.ink.tiles[index].pixels(spare), next)
    }

    /// That tile's palette and values, if it is nothing but a wash.
    pub(super) fn wash(&self, index: usize) -> Option<(&Palette, &[f32])> {
        self.ink.tiles[index].as_wash().filter(|_| !self.waiting.reaches(index))
    }

    /// The ink, with everything that was waiting drawn on it.
    fn flushed(&mut self) -> &mut Ink {
        self.trailing.draw(&mut self.ink);
        self.waiting.draw(&mut self.ink);
        &mut self.ink
    }
}

fn stencil_of(clip: &Clip, ink: &Ink) -> Arc<Stencil> {
    let make = || {
        let outer = clip.cut.outer.as_ref().map(|outer| stencil_of(outer, ink));
        Arc::new(Stencil::new(&clip.outline, clip.cut.is_hard, outer, ink.zoom, ink.tiles.len()))
    };
    clip.stencil.get_or_init(make).clone()
}

impl Surface for Raster {
    fn another(&self) -> Box<dyn Surface> {
        Box::new(Self::new(self.ink.another()))
    }

    fn begin_step(&mut self, step: i64) {
        if step % FADE_CYCLE == 0 {
            self.flushed().settle();
        }
    }

    /// Ink that was cleared in this step will most likely be cleared in the next. So what waits is left
    /// to whoever reads it, and drawn on a copy of each tile, which never has to leave the cache.
    fn end_step(&mut self) {
        if std::mem::take(&mut self.is_fresh) {
            self.waiting.sort(&mut self.ink);
        } else {
            self.waiting.draw(&mut self.ink);
        }
        self.trailing.end_step(&mut self.ink);
        self.slices.clear();
    }

    fn catch_up(&mut self) {
        self.flushed();
    }

    fn reset(&mut self) {
        self.slices.clear();
        self.latest.clear();
        self.clear();
    }

    fn clear(&mut self) {
        self.trailing.forget(&mut self.ink);
        self.waiting.forget();
        self.ink.clear();
        self.is_fresh = true;
    }

    fn fade(&mut self, kept: f32, step: i64) {
        self.flushed().fade(kept, step);
    }

    fn clip(&mut self, clip: Option<&Arc<Clip>>) {
        let ink = self.flushed();
        ink.clip = clip.map(|clip| stencil_of(clip, ink));
    }

    fn trails(&mut self, _: usize, particles: &Particles, stroke: &Stroke) {
        let (lens, count) = (self.flushed().lens(), particles.iter().len());
        if lens.length(stroke.width) <= THIN {
            self.trailing.keep(&mut self.ink, Dashes::new(lens, stroke), particles);
        } else {
            self.spans.hold(&mut self.ink, &Spans, count, |items, out| {
                each_segment(particles, items, stroke, |segment| {
                    out.extend(Span::of_segment(&lens, &segment))
                });
            });
            self.spans.lay(&mut self.ink, &Spans, &[]);
        }
    }

    fn segments(&mut self, batch: usize, segments: &[Segment]) {
        let lens = self.flushed().lens();
        self.latest.resize_with(self.latest.len().max(batch + 1), Vec::new);
        let latest = &mut self.latest[batch];
        for (index, &segment) in segments.iter().enumerate() {
            // It goes on from the last step's, or else is the next slice of a ribbon.
            let beside = || segment.after(latest.get(index.checked_sub(1)?)?);
            let joined = latest.get(index).and_then(|old| segment.after(old)).or_else(beside);
            match latest.get_mut(index) {
                Some(old) => *old = joined.unwrap_or(segment),
                None => latest.push(joined.unwrap_or(segment)),
            }
        }
        latest.truncate(segments.len());
        self.spans.hold(&mut self.ink, &Spans, latest.len(), |items, out| {
            out.extend(latest[items].iter().filter_map(|one| Span::of_segment(&lens, one)));
        });
        self.spans.lay(&mut self.ink, &Spans, &[]);
    }

    fn path(&mut self, copy: usize, points: &[Point], stroke: Stroke) {
        self.trailing.draw(&mut self.ink);
        self.slices.resize_with(self.slices.len().max(copy + 1), || (Vec::new(), Color::BLACK));
        let (slice, color) = &mut self.slices[copy];
        let (weight, zoom) = (path::most_stretches(points, &stroke), self.ink.zoom.x);
        let ends = points.first().zip(slice.last()).filter(|_| stroke.cap == Cap::Butt);
        let after = ends.filter(|(start, end)| meets(**start, **end));
        let after = after.and_then(|_| Some((path::last_heading(slice, zoom)?, *color)));
        slice.clear();
        if stroke.cap == Cap::Butt {
            slice.extend_from_slice(points);
            *color = stroke.lists().1.last().copied().unwrap_or_else(|| stroke.paint.at(1.0));
        }
        // A fold is found within one figure, so a translucent path stays whole.
        if weight > LONGEST && !stroke.shows_through() {
            let queue = |stretch, _| self.waiting.stretch(&mut self.ink, stretch);
            return path::each_stretch(points, after, &stroke, zoom, queue);
        }
        self.waiting.path(&mut self.ink, points, after, stroke);
    }

    fn dot(&mut self, center: Point, radius: f32, fill: &Fill) {
        self.trailing.draw(&mut self.ink);
        let color = fill.paint.at(0.0);
        let color = color.with_alpha(color.alpha * fill.opacity);
        let stretch = Stretch::dot(&self.ink.lens(), center, radius, color, fill.blend);
        self.waiting.stretch(&mut self.ink, stretch);
    }

    fn fill(&mut self, outline: &BezPath, fill: &Fill) {
        self.trailing.draw(&mut self.ink);
        if let Some(outline) = Outline::new(outline, self.ink.zoom) {
            let area = Area::new(&self.ink.lens(), outline, fill);
            self.waiting.area(&mut self.ink, area);
        }
    }

    fn shade(&mut self, from_canvas: Transform, paint: &(dyn Fn(&mut Patch) + Sync)) {
        self.flushed().shade(from_canvas, paint);
    }
}
