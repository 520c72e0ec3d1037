//! Translucent paths that overlap themselves at a corner or in a tight bend. Each tile notes how
//! much of every pixel the path has covered, and how far along the path that was, so that the
//! overlap is blended once. Where a path comes back later and crosses itself, it is blended twice.

use fearless_simd::f32x16;

use super::blit::{Blitter, blend_block, each_block, has_alpha};
use super::capsule::{BlockCoverage, Capsule};
use super::capsule_blitter::CapsuleBlitter;
use super::spans::Spans;
use super::tile::TILE;
use crate::canvas::path::Overlap;
use crate::math::Point;
use crate::math::simd::*;

/// A capsule, with its path's number and its place in the path if the path overlaps itself.
#[derive(Clone, Copy)]
pub(super) struct PathCapsule {
    pub capsule: Capsule,
    pub overlap: Option<(u32, Overlap)>,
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
    /// Notes what a capsule covers of the block at `corner`. It returns how much this pass of the path
    /// had covered before, and how much it covers now.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        BlockCoverage { across, before, until, along }: BlockCoverage<S>,
        &(path, ref overlap): &(u32, Overlap),
        pitch: f32,
        corner: Point,
    ) -> [f32x16<S>; 2] {
        let (simd, first) =
            (along.simd, corner.x as usize % TILE * TILE + corner.y as usize % TILE);
        if self.covered.is_empty() {
            (self.covered, self.distance) = (vec![0.0; TILE * TILE], vec![0.0; TILE * TILE]);
        }
        if std::mem::replace(&mut self.path, path) != path || self.used.is_empty() {
            self.covered[std::mem::replace(&mut self.used, first..first)].fill(0.0);
        }
        self.used = self.used.start.min(first)..self.used.end.max(first + 3 * TILE + 4);
        let (covered, distance) = (&mut self.covered[first..], &mut self.distance[first..]);
        let (earlier, then) = (load(simd, covered), load(simd, distance));
        let here = along * pitch + overlap.start;
        let is_same_pass = then.simd_ge((here - overlap.reach).min(overlap.neighbour))
            | then.simd_le((here + (overlap.reach - overlap.round)).max(overlap.first));
        let old = is_same_pass.select(earlier, f32x16::splat(simd, 0.0));
        let share = across * (until - before);
        let new = (old + share).min(across).max(old);
        let is_touched = share.simd_gt(0.0);
        store(is_touched.select(new, earlier), covered);
        store(is_touched.select(here, then), distance);
        [old, new]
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

impl PathCapsule {
    /// Draws on the tile whose first pixel is `origin`. `pitch` is the canvas units to a pixel.
    #[inline(always)]
    pub fn draw<S: Simd>(
        &self,
        simd: S,
        pitch: f32,
        origin: [u32; 2],
        pixels: &mut [f32],
        (passes, spans): &mut (Passes, Spans),
    ) {
        let Self { capsule, overlap } = self;
        let Some(overlap) = overlap else {
            return CapsuleBlitter.draw(simd, capsule, origin, pixels, spans);
        };
        each_block(
            CapsuleBlitter::bounds(capsule),
            origin,
            pixels,
            #[inline(always)]
            |corner, pixels| {
                let Some(block) = capsule.coverage(simd, corner) else { return };
                let [old, new] = passes.add(block, overlap, pitch, corner);
                let hidden = if has_alpha(&capsule.color) { capsule.opacity } else { 0.0 };
                let coverage = (new - old) * capsule.opacity / (-(old * hidden) + 1.000_000_1);
                blend_block(simd, coverage, &capsule.color, pixels);
            },
        );
    }
}
