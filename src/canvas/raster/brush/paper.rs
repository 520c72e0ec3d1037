//! The grain of the paper, worked out once for each block of a tile that a mark touches.

use super::pixels::{BLOCKS, Target};
use crate::canvas::brush::Paper;
use crate::math::Point;
use crate::math::simd::*;

pub(super) struct PaperGrain {
    /// The paper, the tile's first pixel and the size of a pixel that the heights are for.
    key: Option<(Paper, [u32; 2], Point)>,
    heights: Vec<Aligned<[f32; 16]>>,
    is_known: [bool; BLOCKS],
}

impl Default for PaperGrain {
    fn default() -> Self {
        Self { key: None, heights: vec![Aligned([0.0; 16]); BLOCKS], is_known: [false; BLOCKS] }
    }
}

impl PaperGrain {
    pub fn move_to(&mut self, paper: &Paper, target: &Target) {
        let key = Some((*paper, target.origin, target.pitch));
        if key != self.key {
            (self.key, self.is_known) = (key, [false; BLOCKS]);
        }
    }

    /// The heights of a block's pixels, with a mean of 0. With the grain that is finer than a pixel,
    /// which they leave out, their variance would be 1.
    #[inline(always)]
    pub fn heights<S: Simd>(&mut self, simd: S, index: usize, target: &Target) -> Wide<S> {
        if !std::mem::replace(&mut self.is_known[index], true) {
            let [x, y] = target.places(simd, index);
            (((x + y * 0.37).fract() + (y - x * 0.21).fract() - 1.0) * 2.4)
                .store_array(&mut self.heights[index].0);
        }
        Wide::load_array_ref(simd, &self.heights[index].0)
    }

    /// The variance of the grain that is finer than a pixel, from 0 to 1.
    pub fn hidden_variance(&self) -> f32 {
        0.0
    }
}
