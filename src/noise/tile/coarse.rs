//! What changes slowly is sampled at every second pixel each way, with cubics between. That is a
//! warp's pushes, and the broad octaves of a warp or of simplex noise. The samples lie on one grid
//! for the whole picture. The settings decide what is worth trying, and a tile whose samples turn out
//! too far apart is worked out in full.

use super::corners::SIDE;
use crate::math::simd::*;
use crate::noise::{Basis, Fractal, Noise};

/// The columns and the rows of samples. A cubic needs one before the tile and two after it.
pub(super) const SIZE: [usize; 2] = [SIDE / 2 + 4, SIDE / 2 + 3];
/// The most of a Perlin cell that may lie between two samples.
const MAX_STRIDE: f32 = 0.25;
/// The error grows with an octave's weight, times the fourth power of that stride.
const MAX_WEIGHTED_STRIDE: f32 = 6e-5;
/// How far the cubics may be from the noise, by the estimate of [`is_close`].
pub(super) const TOLERANCE: f32 = 2e-3;

impl Noise {
    /// How many of the first octaves can be coarse, for pixels that are `pitch` cells apart. `None`
    /// if the pushes cannot, or if nothing would be gained.
    pub(super) fn coarse_octaves(&self, pitch: f32) -> Option<usize> {
        let (amount, levels) = self.warp;
        // Simplex noise is about twice as busy.
        let mut stride = 2.0 * pitch * if self.shape.basis == Basis::Simplex { 2.0 } else { 1.0 };
        let count = |stride: f32| {
            let is_broad = |&(frequency, weight): &(f32, f32)| {
                let square = (stride * frequency) * (stride * frequency);
                square <= MAX_STRIDE * MAX_STRIDE
                    && weight.abs() * square * square <= MAX_WEIGHTED_STRIDE
            };
            self.shape.series().take_while(is_broad).count()
        };
        let unpushed = stride;
        for _ in 0..levels {
            if count(stride) < self.shape.octaves as usize {
                return None;
            }
            // A push draws neighbouring pixels apart, by its usual steepness.
            stride = unpushed + stride * 2.0 * amount.abs() * self.steepness();
        }
        let broad = if self.shape.fractal == Fractal::Smooth { count(stride) } else { 0 };
        (levels > 1 || broad > 1 && (levels > 0 || self.shape.basis == Basis::Simplex))
            .then_some(broad)
    }
}

/// The places of the samples along a side. The last is repeated to fill the array.
pub(super) fn axis(places: [f32; SIDE]) -> [f32; SIDE] {
    let stride = (places[SIDE - 2] - places[0]) / (SIDE / 2 - 1) as f32;
    std::array::from_fn(|i| match i {
        0 => places[0] - stride,
        1..=32 => places[2 * i - 2],
        _ => places[SIDE - 2] + (i.min(SIZE[0] - 1) - 32) as f32 * stride,
    })
}

/// Whether cubics through the samples are within `allowed` of the truth. Their error is 3/128 of the
/// fourth difference.
pub(super) fn is_close(samples: &[f32], allowed: f32) -> bool {
    let samples = &samples[..SIZE[0] * SIZE[1]];
    vectorized!(simd => {
        let (mut is_close, most) = (Wide::splat(simd, 0.0).simd_eq(0.0), allowed * (128.0 / 3.0));
        for (step, rows) in [(1, SIZE[1]), (SIZE[0], SIZE[1] - 4)] {
            for first in (0..2 * rows).map(|half| half / 2 * SIZE[0] + half % 2 * 16) {
                let mut five = [Wide::splat(simd, 0.0); 5];
                for (i, one) in five.iter_mut().enumerate() {
                    *one = wide(simd, &samples[first + i * step..], 0);
                }
                let [a, b, c, d, e] = five;
                is_close &= (a + e - (b + d) * 4.0 + c * 6.0).abs().simd_le(most);
            }
        }
        is_close.all_true()
    })
}

/// Sets every pixel of a tile from its samples.
pub(super) fn enlarge(samples: &[f32], out: &mut [f32]) {
    let Aligned(lines) = &mut Aligned([[0.0; SIDE]; SIZE[1]]);
    vectorized!(simd => {
        for (samples, line) in samples.chunks_exact(SIZE[0]).zip(&mut *lines) {
            for (index, out) in line.as_chunks_mut::<32>().0.iter_mut().enumerate() {
                let four = [samples, &samples[1..], &samples[2..], &samples[3..]];
                let (first, second) = wide(simd, four[1], index).interleave(between(simd, four, index));
                first.store_slice(&mut out[..16]);
                second.store_slice(&mut out[16..]);
            }
        }
        for ([a, b, c, d], out) in lines.array_windows().zip(out.chunks_exact_mut(2 * SIDE)) {
            let (even, odd) = out.split_at_mut(SIDE);
            even.copy_from_slice(b);
            for (index, out) in odd.as_chunks_mut().0.iter_mut().enumerate() {
                between(simd, [a, b, c, d], index).store_array(out);
            }
        }
    });
}

/// The cubic through four values, halfway between the middle two.
#[inline(always)]
fn between<S: Simd>(simd: S, [a, b, c, d]: [&[f32]; 4], index: usize) -> Wide<S> {
    let (inner, outer) =
        (wide(simd, b, index) + wide(simd, c, index), wide(simd, a, index) + wide(simd, d, index));
    inner * 0.5 + (inner - outer) * 0.0625
}
