//! How lines are drawn.

use std::ops::Range;
use std::sync::Arc;

use super::color::is_alike;
use super::paint::PaintKind;
use super::{Blend, Color, Paint};
use crate::flow::{Block, Particles};
use crate::math::Point;

/// How a path ends.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cap {
    /// In a half circle.
    #[default]
    Round,
    /// Flat, at the end point.
    Butt,
    /// Flat, half the width past the end point.
    Square,
}

/// How a line is drawn. A palette colours trails by their field's value, and a path from its
/// start to its end.
#[derive(Debug, Clone)]
#[must_use]
pub struct Stroke {
    pub(super) width: f32,
    pub(super) paint: Paint,
    pub(super) opacity: f32,
    pub(super) blend: Blend,
    pub(super) cap: Cap,
    pub(super) taper: [f32; 2],
    pub(super) profile: Option<Arc<Profile>>,
}

/// How a path's width and colour change along it. An empty list changes nothing.
#[derive(Debug, Clone, Default)]
pub(super) struct Profile {
    /// Each is finite, and not negative.
    pub widths: Vec<f32>,
    pub colors: Vec<Color>,
}

impl Stroke {
    /// An opaque line of this width in canvas units, in a [`Color`] or a
    /// `&`[`Palette`](super::Palette).
    pub fn new(width: f32, paint: impl Into<Paint>) -> Self {
        let (paint, blend, cap) = (paint.into(), Blend::Over, Cap::Round);
        Self { width, paint, opacity: 1.0, blend, cap, taper: [0.0; 2], profile: None }
    }

    /// Multiplies the paint's opacity.
    pub fn opacity(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }

    /// Sets how the line meets the ink below.
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// Sets how a path ends. Trails always end flat.
    pub fn cap(self, cap: Cap) -> Self {
        Self { cap, ..self }
    }

    /// Narrows a path to a point over these shares of its length, from 0 to 1, at each end.
    pub fn taper(self, start: f32, end: f32) -> Self {
        Self { taper: [start, end], ..self }
    }

    /// Multiplies a path's width by one of these at each of its points. Any other number of them is
    /// spread evenly along its length. Trails do not use them.
    ///
    /// ```
    /// # use flowfield::prelude::*;
    /// # fn draw(points: &[Point], canvas: &mut Canvas) {
    /// let swelling = points.iter().map(|point| point.y / 100.0);
    /// canvas.path(points, Stroke::new(4.0, WHITE).widths(swelling).colors([WHITE, BLACK]));
    /// # }
    /// ```
    pub fn widths(mut self, factors: impl IntoIterator<Item = f32>) -> Self {
        let tame = |factor: f32| if factor.is_finite() { factor.max(0.0) } else { 0.0 };
        Arc::make_mut(self.profile.get_or_insert_default()).widths =
            factors.into_iter().map(tame).collect();
        self
    }

    /// Gives a path one of these colours, with its opacity, at each of its points. Any other number
    /// of them is spread evenly along its length. Trails do not use them.
    pub fn colors(mut self, colors: impl IntoIterator<Item = Color>) -> Self {
        Arc::make_mut(self.profile.get_or_insert_default()).colors = colors.into_iter().collect();
        self
    }

    /// The factors of [`Self::widths`] and the [`Self::colors`].
    pub(super) fn lists(&self) -> (&[f32], &[Color]) {
        self.profile.as_ref().map_or((&[], &[]), |profile| (&profile.widths, &profile.colors))
    }

    /// Whether drawing the line twice would show.
    pub(super) fn shows_through(&self) -> bool {
        let alpha = match (self.lists().1, &self.paint.0) {
            ([], PaintKind::Solid(color)) => color.alpha,
            ([], PaintKind::Gradient(_)) => 1.0,
            (colors, _) => colors.iter().map(|color| color.alpha).fold(1.0, f32::min),
        };
        alpha * self.opacity < 1.0 || self.blend != Blend::Over
    }
}

/// One step of a trail, for [`Canvas::segments`](super::Canvas::segments).
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Segment {
    pub(super) from: Point,
    pub(super) to: Point,
    pub(super) width: f32,
    pub(super) color: Color,
    pub(super) blend: Blend,
    pub(super) cap: Cap,
    /// The move that ended at `from`, or zero where a trail begins.
    pub(super) before: Point,
    /// Whether the move before had quite another colour.
    pub(super) is_recolored: bool,
}

impl Segment {
    /// A move from one point to another, with a width in canvas units.
    #[inline]
    pub fn new(from: impl Into<Point>, to: impl Into<Point>, width: f32, color: Color) -> Self {
        let (from, to) = (from.into(), to.into());
        let (blend, cap) = (Blend::Over, Cap::Butt);
        Self { from, to, width, color, blend, cap, before: Point::ZERO, is_recolored: false }
    }

    /// Sets how it meets the ink below.
    #[inline]
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// Sets how it ends. It starts as [`Cap::Butt`], which joins the next segment cleanly, but
    /// vanishes when it stops moving. With any other, a segment of no length is a dot.
    #[inline]
    pub fn cap(self, cap: Cap) -> Self {
        Self { cap, ..self }
    }

    /// This segment joined to another, if it starts where the other ended.
    #[inline(always)]
    pub(super) fn after(self, other: &Self) -> Option<Self> {
        meets(self.from, other.to).then(|| Self {
            before: other.to - other.from,
            is_recolored: !is_alike(other.color, self.color),
            ..self
        })
    }
}

/// Whether something starts where another ended, give or take rounding.
#[inline(always)]
pub(super) fn meets(start: Point, end: Point) -> bool {
    let (gap, most) = (end - start, 1e-3 + 1e-6 * (end.x.abs() + end.y.abs()));
    gap.dot(gap) <= most * most
}

/// The runs of these particles that lie in one block each.
pub(super) fn runs(
    particles: &Particles,
    items: Range<usize>,
) -> impl Iterator<Item = (&Block, Range<usize>)> {
    (items.start / Block::LEN..items.end.div_ceil(Block::LEN)).map(move |index| {
        let first = index * Block::LEN;
        let run = items.start.max(first) - first..(items.end - first).min(Block::LEN);
        (&particles.blocks[index], run)
    })
}

/// Calls `visit` with the last move of each of these particles.
pub(super) fn each_move(
    particles: &Particles,
    items: Range<usize>,
    stroke: &Stroke,
    mut visit: impl FnMut(Segment),
) {
    let mut light = [[0.0; Block::LEN]; 3];
    for (block, run) in runs(particles, items) {
        let planes = light.each_mut().map(|plane| &mut plane[run.clone()]);
        let alpha = stroke.opacity * stroke.paint.fill(&block.value[run.clone()], planes);
        for i in run {
            let to = Point::new(block.x[i], block.y[i]);
            let color = Color { rgb: [light[0][i], light[1][i], light[2][i]], alpha };
            let from = to - Point::new(block.vx[i], block.vy[i]);
            let before = Point::new(block.before_x[i], block.before_y[i]);
            let segment = Segment::new(from, to, stroke.width, color).blend(stroke.blend);
            visit(Segment { before, ..segment });
        }
    }
}
