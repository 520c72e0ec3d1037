//! A tile that a patch has painted through a palette. It keeps the values in place of the colours,
//! which would be four times the size: moving pixels to and from memory costs more than the palette.

use super::planes::{Planes, TILE, to_pixels};
use crate::canvas::Palette;
use crate::math::simd::*;

/// The most light that a pixel may have, so that the ink stays finite whatever a sketch worked out.
pub(super) const BRIGHTEST: f32 = 1e6;

#[derive(Debug, Default)]
pub(super) struct Shading {
    /// `None` while the buffers only wait to be used again.
    pub palette: Option<Palette>,
    pub values: Vec<f32>,
    /// What each pixel's light is multiplied by. It is empty if that is 1 for all.
    pub factors: Vec<f32>,
}

impl Shading {
    /// Sets `out` to the rows from `first` on.
    pub fn read(&self, first: usize, out: &mut [Planes]) {
        let Some(palette) = &self.palette else { return };
        for (y, [red, green, blue, alpha]) in (first..).zip(out) {
            palette.fill(&self.values[y * TILE..][..TILE], [red, green, blue]);
            *alpha = [1.0; TILE];
            if let Some(factors) = self.factors.get(y * TILE..(y + 1) * TILE) {
                vectorized!(simd => sweep_wide(simd, [factors], [red, green, blue], #[inline(always)] |[factor], [red, green, blue]| {
                    let factor = factor.clamped(BRIGHTEST);
                    [red * factor, green * factor, blue * factor]
                }));
            }
        }
    }

    /// Sets every pixel of a tile.
    pub fn expand(&self, pixels: &mut [f32]) {
        let Aligned(row) = &mut Aligned([[[0.0; TILE]; 4]]);
        for (y, pixels) in pixels.as_chunks_mut().0.iter_mut().enumerate() {
            self.read(y, row);
            vectorized!(simd => to_pixels(simd, &row[0], pixels));
        }
    }
}
