//! The part of a finish that goes pixel by pixel.

use fearless_simd::u32x16;

use super::super::planes::{Planes, TILE};
use super::weights::Enlarged;
use crate::math::simd::*;

/// Adds the glow to a tile's light, and multiplies that by the exposure, the vignette and the grain.
pub(in crate::canvas::raster) struct Grade<'a> {
    pub(super) glow: Option<Enlarged<'a>>,
    /// From -1 to 1.
    pub(super) specks: Option<Enlarged<'a>>,
    pub(super) grain: f32,
    pub(super) vignette: f32,
    /// The [`squares`](Self::squares) across and down.
    pub(super) squares: [[f32; TILE]; 2],
    pub(super) exposure: f32,
    /// The share of the light, and of the alpha, that a blackout leaves.
    pub kept: f32,
}

impl Grade<'_> {
    /// Along a side of the tile with this number: that axis's part of the squared distance from the
    /// middle of the picture, which is 1 in a corner.
    pub(super) fn squares(tile: usize, side: usize) -> [f32; TILE] {
        let off = |i| (((tile * TILE) as i32 + i as i32) as f32 + 0.5) / side as f32 - 0.5;
        std::array::from_fn(|i| 2.0 * off(i) * off(i))
    }

    /// Grades the rows of the tile from `first` on.
    pub fn apply(&self, first: usize, rows: &mut [Planes]) {
        let Aligned([glow @ .., specks]) = &mut Aligned([[0.0; TILE]; 4]);
        vectorized!(simd => for (y, planes) in (first..).zip(rows) {
            if let Some(enlarged) = &self.glow {
                enlarged.row(simd, y, glow.as_flattened_mut());
            }
            if let Some(enlarged) = &self.specks {
                enlarged.row(simd, y, specks);
            }
            self.row(simd, self.squares[1][y], glow, specks, planes);
        });
    }

    #[inline(always)]
    fn row<S: Simd>(
        &self,
        simd: S,
        square: f32,
        glow: &[[f32; TILE]; 3],
        specks: &[f32; TILE],
        planes: &mut Planes,
    ) {
        let exposure = Wide::splat(simd, self.kept * self.exposure);
        for index in 0..TILE / 16 {
            let (mut light, mut factor) = ([exposure; 3], exposure);
            for channel in 0..3 {
                light[channel] = wide(simd, &planes[channel], index);
                if self.glow.is_some() {
                    light[channel] += wide(simd, &glow[channel], index);
                }
            }
            if self.vignette > 0.0 {
                let far = wide(simd, &self.squares[0], index) + square;
                let fall = far * (far + 0.35) * self.vignette + 1.0;
                factor /= fall * fall;
            }
            if self.grain > 0.0 {
                // As with photons, the noise grows with the root of the light. So it looks
                // about as strong in the shadows as in the lights, and leaves the mean alone.
                let level = (light[0] * 0.3 + light[1] * 0.5 + light[2] * 0.2) * factor + 0.03;
                let speck = wide(simd, specks, index) * self.grain;
                factor *= (speck * inverse_root(simd, level) + 1.0).at_least(0.0);
            }
            for channel in 0..3 {
                (light[channel] * factor).store_slice(&mut planes[channel][16 * index..][..16]);
            }
        }
        if self.kept < 1.0 {
            planes[3].iter_mut().for_each(|alpha| *alpha *= self.kept);
        }
    }
}

/// Within 0.07%, by a guess from the bits and one of Newton's steps, with Jan Kadlec's constants.
/// Unlike the processor's own estimate, it is the same everywhere.
#[inline(always)]
fn inverse_root<S: Simd>(simd: S, value: Wide<S>) -> Wide<S> {
    let guess = Wide::from_bits(u32x16::splat(simd, 0x5f1f_fff9) - (value.to_bits() >> 1));
    guess * 0.703_952_25 * (-(value * guess * guess) + 2.389_244_6)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_inverse_root_is_close() {
        for value in (0..2000).map(|step| 0.03 * 1.01_f32.powi(step)) {
            let inverse = vectorized!(simd => inverse_root(simd, Wide::splat(simd, value))[0]);
            assert!((inverse * value.sqrt() - 1.0).abs() < 7e-4, "{value}");
        }
    }
}
