//! The rasteriser's side of [`Surface`]: it joins lines, and chooses how each call is drawn.

use std::sync::Arc;

use kurbo::BezPath;

use super::bins::Bins;
use super::brush::Brushwork;
use super::capsule::Capsule;
use super::capsule_blitter::CapsuleBlitter;
use super::fill::Area;
use super::hairline::MAX_HAIRLINE_WIDTH;
use super::outline::Outline;
use super::pending_trails::PendingTrails;
use super::queue::DrawQueue;
use super::shading::Shading;
use super::tile::Tile;
use super::{ClipMask, FADE_CYCLE, Ink, Patch};
use crate::canvas::brush::BrushMark;
use crate::canvas::clip::Clip;
use crate::canvas::depth::Projection;
use crate::canvas::path::{self, PathSegment};
use crate::canvas::stroke::{each_move, meets};
use crate::canvas::surface::Surface;
use crate::canvas::{Blend, Cap, Color, Fill, Segment, Stroke};
use crate::flow::Particles;
use crate::math::simd::vectorized;
use crate::math::{Point, Transform};

/// A path of more primitives than this is cut up at once, since it is too much for one thread to sort.
const MAX_PATH_SEGMENTS: usize = 1 << 14;

#[derive(Default)]
pub(in crate::canvas) struct Raster {
    pub(super) ink: Ink,
    capsules: Bins<Capsule>,
    /// At most one of `trails` and `queue` holds anything.
    trails: PendingTrails,
    queue: DrawQueue,
    /// Whether the ink has been cleared in this step.
    is_fresh: bool,
    /// This step's latest path in each copy, if it ends flat, for the next slice of a ribbon to join.
    /// Each has the colour that it ends on.
    slices: Vec<(Vec<Point>, Color)>,
    /// The latest segments of each batch, for the next step's to join.
    latest: Vec<Vec<Segment>>,
}

impl Raster {
    pub fn new(ink: Ink) -> Self {
        Self { ink, ..Self::default() }
    }

    /// Calls `read` with the pixels of the tile with this number, unless it is blank, and with
    /// the next tile's pixels to prefetch. `spare` is room to work the pixels out in.
    pub(super) fn read(
        &self,
        index: usize,
        spare: &mut Tile,
        read: impl FnOnce(Option<&[f32]>, &[f32]),
    ) {
        if let Some(loan) = self.trails.drawn(&self.ink, index) {
            let next = self.trails.idle(index + 1);
            let next = next.as_ref().map_or(&[][..], |next| next.tile.stored());
            return read(loan.tile.pixels(spare), next);
        }
        let next = self.ink.tiles.get(index + 1).map_or(&[][..], Tile::stored);
        if self.queue.reaches(index) {
            self.queue.draw_on(&self.ink, index, spare);
            return read(Some(spare.stored()).filter(|pixels| !pixels.is_empty()), next);
        }
        read(self.ink.tiles[index].pixels(spare), next)
    }

    /// The shading of the tile with this number, if that is all there is to it.
    pub(super) fn shading(&self, index: usize) -> Option<&Shading> {
        let is_plain = self.ink.fade_factor == 1.0 && !self.queue.reaches(index);
        self.ink.tiles[index].shading().filter(|_| is_plain)
    }

    /// The ink, with everything that was deferred drawn on it.
    fn flushed(&mut self) -> &mut Ink {
        self.trails.flush(&mut self.ink);
        self.queue.flush(&mut self.ink);
        &mut self.ink
    }

    /// The queue, ready for a line or an area with this blend.
    #[inline]
    fn queue(&mut self, for_area: bool, blend: Blend) -> &mut DrawQueue {
        self.trails.flush(&mut self.ink);
        self.queue.make_room(&mut self.ink, for_area, blend);
        &mut self.queue
    }

    #[inline]
    fn push(&mut self, segment: PathSegment) {
        self.queue(false, segment.blend).push_segment(segment);
    }
}

fn mask_of(clip: &Clip, ink: &Ink) -> Arc<ClipMask> {
    let make = || {
        let outer = clip.key.outer.as_ref().map(|outer| mask_of(outer, ink));
        Arc::new(ClipMask::new(
            &clip.outline,
            clip.key.is_hard,
            outer,
            &ink.space(),
            ink.tiles.len(),
        ))
    };
    clip.mask.get_or_init(make).clone()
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

    /// Ink that was cleared in this step will most likely be cleared in the next. So the queue is left
    /// to the readers, and drawn on a copy of each tile, which never has to leave the cache.
    fn end_step(&mut self) {
        if std::mem::take(&mut self.is_fresh) {
            self.queue.sort(&mut self.ink);
        } else {
            self.queue.flush(&mut self.ink);
        }
        self.trails.end_step(&mut self.ink);
        self.slices.clear();
    }

    fn flush(&mut self) {
        self.flushed();
    }

    fn reset(&mut self) {
        self.slices.clear();
        self.latest.clear();
        self.clear();
    }

    fn clear(&mut self) {
        self.trails.forget(&mut self.ink);
        self.queue.forget();
        self.ink.clear();
        self.is_fresh = true;
    }

    fn fade(&mut self, kept: f32, step: i64) {
        self.flushed().fade(kept, step);
    }

    fn clip(&mut self, clip: Option<&Arc<Clip>>) {
        let ink = self.flushed();
        ink.clip = clip.map(|clip| mask_of(clip, ink));
    }

    fn trails(&mut self, _: usize, particles: &Particles, stroke: &Stroke) {
        let (space, count) = (self.ink.space(), particles.iter().len());
        if stroke.blend.reads_ink() {
            self.flushed();
            each_move(particles, 0..count, stroke, |segment| self.push(PathSegment::of(&segment)));
        } else if space.length(stroke.width) <= MAX_HAIRLINE_WIDTH {
            self.queue.flush(&mut self.ink);
            self.trails.defer(&mut self.ink, stroke, particles);
        } else {
            self.flushed();
            self.capsules.sort(&mut self.ink, &CapsuleBlitter, count, |items, out| {
                each_move(particles, items, stroke, |segment| {
                    out.extend(Capsule::new(&space, &PathSegment::of(&segment)))
                });
            });
            self.capsules.draw(&mut self.ink, &CapsuleBlitter, &[]);
        }
    }

    fn segments(&mut self, batch: usize, segments: &[Segment]) {
        let space = self.flushed().space();
        self.latest.resize_with(self.latest.len().max(batch + 1), Vec::new);
        let (latest, mut reads_ink) = (&mut self.latest[batch], false);
        for (index, &segment) in segments.iter().enumerate() {
            reads_ink |= segment.blend.reads_ink();
            // A segment goes on from the last step's, or else is the next slice of a ribbon.
            let beside = || segment.after(latest.get(index.checked_sub(1)?)?);
            let joined = latest.get(index).and_then(|old| segment.after(old)).or_else(beside);
            match latest.get_mut(index) {
                Some(old) => *old = joined.unwrap_or(segment),
                None => latest.push(joined.unwrap_or(segment)),
            }
        }
        latest.truncate(segments.len());
        if reads_ink {
            return latest.clone().iter().for_each(|segment| self.push(PathSegment::of(segment)));
        }
        self.capsules.sort(&mut self.ink, &CapsuleBlitter, latest.len(), |items, out| {
            vectorized!(_ => for segment in &latest[items] {
                if let Some(capsule) = Capsule::new(&space, &PathSegment::of(segment)) {
                    out.push(capsule);
                }
            });
        });
        self.capsules.draw(&mut self.ink, &CapsuleBlitter, &[]);
    }

    fn path(&mut self, copy: usize, points: &[Point], stroke: Stroke) {
        self.slices.resize_with(self.slices.len().max(copy + 1), || (Vec::new(), Color::BLACK));
        let (slice, color) = &mut self.slices[copy];
        let (weight, zoom) = (path::max_segments(points, &stroke), self.ink.zoom.x);
        let ends = points.first().zip(slice.last()).filter(|_| stroke.cap == Cap::Butt);
        let after = ends.filter(|(start, end)| meets(**start, **end));
        let after = after.and_then(|_| Some((path::last_heading(slice, zoom)?, *color)));
        slice.clear();
        if stroke.cap == Cap::Butt {
            slice.extend_from_slice(points);
            *color = stroke.lists().1.last().copied().unwrap_or_else(|| stroke.paint.at(1.0));
        }
        // An overlap is found within one call, so a translucent path stays whole.
        if weight > MAX_PATH_SEGMENTS && !stroke.shows_through() {
            return path::each_segment(points, after, &stroke, zoom, |one, _| self.push(one));
        }
        self.queue(false, stroke.blend).push_path(points, after, stroke);
    }

    fn brush(&mut self, mark: BrushMark) {
        self.queue(false, Blend::Over).push_brush(Brushwork::new(mark));
    }

    fn dot(&mut self, center: Point, radius: f32, fill: &Fill) {
        self.push(PathSegment::dot(&self.ink.space(), center, radius, fill));
    }

    fn fill(&mut self, outline: &BezPath, fill: &Fill) {
        let space = self.ink.space();
        if let Some(outline) = Outline::new(outline, &space) {
            self.queue(true, fill.blend).push_area(&space, Area::new(&space, outline, fill));
        }
    }

    fn projection(&mut self, projection: &Projection, transform: Transform) {
        super::depth::draw(self.flushed(), projection, transform);
    }

    fn shade(&mut self, from_canvas: Transform, paint: &(dyn Fn(&mut Patch) + Sync)) {
        self.flushed().shade(from_canvas, paint);
    }
}
