//! One tile of a camera's picture.
//!
//! Splats come in the order of their far ends, which is not their order at every pixel: two lines
//! that run side by side would take turns to be on top. So each pixel also remembers its front layer
//! and how near that is, and a fragment that is farther goes under it. This is multi-layer alpha
//! blending (Salvi and Vaidyanathan, 2014) with two layers and a soft test.

use super::coverage::{Fragment, along};
use super::splat::{BLOCKS, Splat};
use crate::canvas::raster::blit::unit;
use crate::canvas::raster::tile::ROW;
use crate::math::simd::*;

/// A front layer that no later splat can be behind gives way this many times faster than it is covered.
const GIVING_WAY: f32 = 16.0;

/// The pixels of a block, in the order of [`block`](crate::canvas::raster::blit::block).
#[derive(Clone, Copy, Default)]
struct DepthBlock {
    /// Premultiplied light and alpha.
    color: [[f32; 16]; 4],
    /// The part of `color` that is the front layer's.
    front: [[f32; 16]; 4],
    /// How much the front layer hides.
    coverage: [f32; 16],
    /// The front layer's nearness, times its coverage.
    nearness: [f32; 16],
}

#[derive(Default)]
pub(super) struct DepthBuffer(Vec<Aligned<DepthBlock>>);

impl DepthBuffer {
    pub fn clear(&mut self) {
        self.0.clear();
        self.0.resize(BLOCKS * BLOCKS, Aligned(DepthBlock::default()));
    }

    #[inline(always)]
    pub fn blend<S: Simd>(&mut self, simd: S, block: usize, splat: &Splat, fragment: &Fragment<S>) {
        let (block, &Fragment { coverage, t }) = (&mut self.0[block].0, fragment);
        let hidden = Wide::load_array_ref(simd, &block.coverage);
        let weighted = Wide::load_array_ref(simd, &block.nearness);
        let (front, own) = (weighted / (hidden + 1e-20), along(splat.nearness, t));
        let per_thickness = 0.5 / splat.thickness;
        let behind = unit((front - own) * per_thickness + 0.5);
        let shown = coverage * (-behind * hidden + 1.0);
        if splat.adds {
            for (plane, &light) in block.color.iter_mut().zip(&splat.color).take(3) {
                (Wide::load_array_ref(simd, plane) + along(light, t) * shown).store_array(plane);
            }
            return;
        }
        let is_passed = unit((-front + splat.farthest()) * per_thickness - 0.5);
        let replaced = (coverage * (is_passed * (GIVING_WAY - 1.0) + 1.0)).at_most(1.0);
        let ahead = -behind + 1.0;
        let (kept, joined) = (-ahead * replaced + 1.0, ahead * coverage);
        let (through, spared) = (-coverage + 1.0, behind * coverage);
        for channel in 0..4 {
            let light = along(splat.color[channel], t);
            let color = Wide::load_array_ref(simd, &block.color[channel]);
            let front = Wide::load_array_ref(simd, &block.front[channel]);
            (color * through + front * spared + light * shown)
                .store_array(&mut block.color[channel]);
            (front * kept + light * joined).store_array(&mut block.front[channel]);
        }
        (hidden * kept + joined).store_array(&mut block.coverage);
        (weighted * kept + own * joined).store_array(&mut block.nearness);
    }

    /// Lays the picture over a tile's pixels.
    pub fn lay_over(&self, pixels: &mut [f32], unfade: f32) {
        for (number, Aligned(DepthBlock { color, .. })) in self.0.iter().enumerate() {
            let first = 4 * (number / BLOCKS * ROW + number % BLOCKS * 4);
            for lane in 0..16 {
                let pixel = &mut pixels[first + lane % 4 * ROW + lane / 4 * 4..][..4];
                let through = (1.0 - color[3][lane]).max(0.0);
                for (value, plane) in pixel.iter_mut().zip(color) {
                    *value = *value * through + plane[lane] * unfade;
                }
            }
        }
    }
}
