//! Paths, dots and fills are queued, so that many small calls are still drawn in parallel and each
//! tile is fetched once for all of them. If a step cleared the ink, its last batch stays queued.
//! Each reader then draws that batch on a copy of a tile, and the ink is never written.

use super::batch::{Batch, Call, Primitive};
use super::bins::Bins;
use super::blended::Blended;
use super::blit::{PixelSpace, between};
use super::brush::Brushwork;
use super::capsule::Capsule;
use super::capsule_blitter::CapsuleBlitter;
use super::fill::Area;
use super::ink::Ink;
use super::tile::{TILE, Tile};
use crate::canvas::path::{self, PathSegment};
use crate::canvas::{Blend, Color, Stroke};
use crate::math::Point;

/// About how many primitives may be queued before they are drawn.
const MAX_QUEUED_PRIMITIVES: usize = 1 << 19;
/// The pixels that queued images may have, for a sketch that makes a new image for each call.
const MAX_QUEUED_PIXELS: usize = 1 << 24;
/// This many of an outline's points take about the memory of a primitive.
const POINTS_PER_PRIMITIVE: usize = 8;

#[derive(Default)]
pub(super) struct DrawQueue {
    batch: Batch,
    /// The blend of every call in the batch, if that is Multiply or Screen.
    slow_blend: Option<Blend>,
    /// About how many primitives the batch will make.
    weight: usize,
    image_pixels: usize,
    /// Whether the batch has a fill, a brush or a translucent path.
    is_mixed: bool,
    /// Whether the batch is in the bins, where no more calls can join it.
    is_sorted: bool,
    capsules: Bins<Capsule>,
    mixed: Bins<Primitive>,
}

impl DrawQueue {
    #[inline]
    pub fn push_segment(&mut self, segment: PathSegment) {
        self.push(Call::Segment(segment), 1);
    }

    pub fn push_path(&mut self, points: &[Point], after: Option<(Point, Color)>, stroke: Stroke) {
        let (first, weight) = (self.batch.points.len(), path::max_segments(points, &stroke));
        self.batch.points.extend_from_slice(points);
        self.is_mixed |= stroke.shows_through();
        self.push(Call::Path { points: first..self.batch.points.len(), after, stroke }, weight);
    }

    pub fn push_brush(&mut self, work: Brushwork) {
        let weight = work.weight();
        self.is_mixed = true;
        self.push(Call::Brush(Box::new(work)), weight);
    }

    pub fn push_area(&mut self, space: &PixelSpace, area: Area) {
        let ([left, top, right, bottom], own) = (space.clip, area.outline.extent);
        let column = |x| between(x, left, right - 1.0) as u16;
        let row = |y| between(y, top, bottom - 1.0) as u16;
        if own[0] < right && own[1] < bottom && own[2] > left && own[3] > top {
            let bounds = [column(own[0]), row(own[1]), column(own[2]), row(own[3])];
            let [left, top, right, bottom] = bounds.map(|edge| usize::from(edge) / TILE);
            let tiles = (right + 1 - left) * (bottom + 1 - top);
            let weight = tiles + area.outline.len() / POINTS_PER_PRIMITIVE;
            self.is_mixed = true;
            self.image_pixels += area.image_pixels();
            self.push(Call::Area(area, bounds), weight);
        }
    }

    /// Draws the batch, unless the next call can join it. Lines go through the soft edge of a clip
    /// together, and fills singly, so inside a clip the two cannot share a batch.
    #[inline]
    pub fn make_room(&mut self, ink: &mut Ink, for_area: bool, blend: Blend) {
        let slow_blend = blend.reads_ink().then_some(blend);
        let is_other_kind = slow_blend != self.slow_blend
            || ink.clip.is_some() && self.batch.ends_in_area() != for_area;
        let is_full =
            self.weight >= MAX_QUEUED_PRIMITIVES || self.image_pixels >= MAX_QUEUED_PIXELS;
        if self.is_sorted || is_full || is_other_kind {
            self.flush(ink);
            self.slow_blend = slow_blend;
        }
    }

    #[inline]
    fn push(&mut self, call: Call, weight: usize) {
        self.batch.calls.push((self.weight, call));
        self.weight += weight;
    }

    /// Cuts the calls into primitives, and leaves them in the bins as far as there is room.
    /// A batch that multiplies or screens is drawn at once.
    pub fn sort(&mut self, ink: &mut Ink) {
        if std::mem::replace(&mut self.is_sorted, true) {
            return;
        }
        self.batch.space = ink.space();
        let batch = &self.batch;
        if let Some(blend) = self.slow_blend {
            let make =
                |weights, out: &mut Vec<_>| batch.each_primitive(weights, |one| out.push(one));
            self.mixed.sort(ink, &Blended(batch, blend), self.weight, make);
            self.mixed.draw(ink, &Blended(batch, blend), &[]);
        } else if self.is_mixed {
            self.mixed.sort(ink, batch, self.weight, |weights, out| {
                batch.each_primitive(
                    weights,
                    #[inline(always)]
                    |primitive| out.push(primitive),
                )
            });
        } else {
            self.capsules.sort(ink, &CapsuleBlitter, self.weight, |weights, out| {
                batch.each_primitive(
                    weights,
                    #[inline(always)]
                    |primitive| {
                        if let Primitive::Line(line) = primitive {
                            out.push(line.capsule);
                        }
                    },
                )
            });
        }
    }

    pub fn flush(&mut self, ink: &mut Ink) {
        if !self.batch.calls.is_empty() {
            self.sort(ink);
            self.mixed.draw(ink, &self.batch, &[]);
            self.capsules.draw(ink, &CapsuleBlitter, &[]);
        }
        self.forget();
    }

    pub fn forget(&mut self) {
        self.batch.calls.clear();
        self.batch.points.clear();
        self.capsules.forget();
        self.mixed.forget();
        (self.weight, self.image_pixels, self.is_mixed, self.is_sorted) = (0, 0, false, false);
    }

    /// Whether primitives in the bins are still to be drawn on the tile with this number.
    pub fn reaches(&self, index: usize) -> bool {
        self.capsules.reaches(index) || self.mixed.reaches(index)
    }

    /// Sets `copy` to the tile with this number, with the sorted primitives drawn on it.
    pub fn draw_on(&self, ink: &Ink, index: usize, copy: &mut Tile) {
        let (clip, at) = (ink.clip.as_deref(), ink.position(index));
        copy.copy(&ink.tiles[index]);
        self.mixed.draw_on(&self.batch, clip, at, copy, &[]);
        self.capsules.draw_on(&CapsuleBlitter, clip, at, copy, &[]);
    }
}
