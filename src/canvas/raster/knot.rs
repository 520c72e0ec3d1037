//! Translucent paths that fold over themselves at a corner or in a tight bend. Each tile notes how
//! much of every pixel the path has covered, and how far along it was, so that the fold gets one
//! coat. Where the path comes back later and crosses itself, it gets two.

use fearless_simd::f32x16;

use super::span::{Reach, Span, Spans};
use super::stamp::{Brush, each_block, hides, lay};
use super::tile::TILE;
use crate::canvas::path::Fold;
use crate::math::Point;
use crate::math::simd::*;

/// A span, with its path's number and its place in that if it folds.
#[derive(Clone, Copy)]
pub(super) struct Knot {
    pub span: Span,
    pub fold: Option<(u32, Fold)>,
}

pub(super) struct Knots {
    /// Canvas units to a pixel.
    pub pitch: f32,
}

/// The latest path's passes over a tile, column by column as a block's lanes are.
#[derive(Default)]
pub(super) struct Passes {
    path: u32,
    covered: Vec<f32>,
    distance: Vec<f32>,
    /// The part of `covered` that is not all 0.
    used: std::ops::Range<usize>,
}

impl Passes {
    #[inline(always)]
    fn open(&mut self, path: u32, first: usize) {
        if self.covered.is_empty() {
            (self.covered, self.distance) = (vec![0.0; TILE * TILE], vec![0.0; TILE * TILE]);
        }
        if std::mem::replace(&mut self.path, path) != path || self.used.is_empty() {
            self.covered[std::mem::replace(&mut self.used, first..first)].fill(0.0);
        }
        self.used = self.used.start.min(first)..self.used.end.max(first + 3 * TILE + 4);
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, plane: &[f32]) -> f32x16<S> {
    let mut block = [0.0; 16];
    for column in 0..4 {
        block[4 * column..][..4].copy_from_slice(&plane[TILE * column..][..4]);
    }
    f32x16::load_array(simd, block)
}

#[inline(always)]
fn store<S: Simd>(block: f32x16<S>, plane: &mut [f32]) {
    for column in 0..4 {
        plane[TILE * column..][..4].copy_from_slice(&block.as_slice()[4 * column..][..4]);
    }
}

impl Knots {
    /// Draws on the tile whose first pixel is `origin`.
    #[inline(always)]
    pub fn draw<S: Simd>(
        &self,
        simd: S,
        Knot { span, fold }: &Knot,
        origin: [u32; 2],
        pixels: &mut [f32],
        passes: &mut Passes,
    ) {
        let Some(fold) = fold else { return Spans.draw(simd, span, origin, pixels, &mut ()) };
        each_block(
            Spans::bounds(span),
            origin,
            pixels,
            #[inline(always)]
            |corner, pixels| self.stamp(simd, (span, fold), corner, pixels, passes),
        );
    }

    #[inline(always)]
    fn stamp<S: Simd>(
        &self,
        simd: S,
        (span, (path, fold)): (&Span, &(u32, Fold)),
        corner: Point,
        pixels: &mut [f32],
        passes: &mut Passes,
    ) {
        let Some(Reach { across, before, until, along }) = span.reach(simd, corner) else { return };
        let first = corner.x as usize % TILE * TILE + corner.y as usize % TILE;
        passes.open(*path, first);
        let (covered, distance) = (&mut passes.covered[first..], &mut passes.distance[first..]);
        let (earlier, then) = (load(simd, covered), load(simd, distance));
        let here = along * self.pitch + fold.start;
        let is_same_pass = then.simd_ge((here - fold.reach).min(fold.neighbour))
            | then.simd_le((here + (fold.reach - fold.round)).max(fold.first));
        let old = is_same_pass.select(earlier, f32x16::splat(simd, 0.0));
        let share = across * (until - before);
        let new = (old + share).min(across).max(old);
        let is_touched = share.simd_gt(0.0);
        store(is_touched.select(new, earlier), covered);
        store(is_touched.select(here, then), distance);
        let hidden = if hides(&span.color) { span.opacity } else { 0.0 };
        let cover = (new - old) * span.opacity / (-(old * hidden) + 1.000_000_1);
        lay(simd, cover, &span.color, pixels);
    }
}
