//! Simplex noise (Perlin, 2001), with kernels short enough to end inside their simplex,
//! which keeps value and slope continuous.

use super::lattice::{CHUNK, Lanes, Octave, STRIDES, WORD, corner};
use crate::math::simd::*;

/// Brings an octave to about −1..1, by number of dimensions.
pub(super) const GAIN: [f32; 5] = [0.0, 0.0, 58.0, 80.0 * WORD, 102.0 * WORD];

/// Adds one octave, times `weight`, to `sum`.
pub(super) fn add(octave: &Octave, axes: &[&[f32]], weight: f32, sum: &mut [f32]) {
    match *axes {
        [x] => add(octave, &[x, &[0.0; CHUNK][..x.len()]], weight, sum),
        [x, y] => vectorized!(simd => add_in(simd, octave, [x, y], weight, sum)),
        [x, y, z] => vectorized!(simd => add_in(simd, octave, [x, y, z], weight, sum)),
        [x, y, z, w] => vectorized!(simd => add_in(simd, octave, [x, y, z, w], weight, sum)),
        _ => unreachable!("noise has one to four dimensions"),
    }
}

#[inline(always)]
fn add_in<S: Simd, const N: usize>(
    simd: S,
    octave: &Octave,
    axes: [&[f32]; N],
    weight: f32,
    sum: &mut [f32],
) {
    let (octave, weight) = (&octave.lanes(simd), Floats::<S>::splat(simd, weight));
    sweep(
        simd,
        axes,
        [sum],
        #[inline(always)]
        |point, [sum]| [sum + term(simd, octave, point, weight)],
    );
}

/// Each lane's octave at its point, times its weight.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "one index runs through several arrays")]
pub(super) fn term<S: Simd, const N: usize>(
    simd: S,
    octave: &Lanes<S>,
    mut point: [Floats<S>; N],
    weight: Floats<S>,
) -> Floats<S> {
    let root = (N as f32 + 1.0).sqrt();
    let (skew, unskew) = ((root - 1.0) / N as f32, (1.0 - 1.0 / root) / N as f32);
    let (zero, one) = (Floats::<S>::splat(simd, 0.0), Floats::<S>::splat(simd, 1.0));
    let none = Words::<S>::splat(simd, 0);
    let mut diagonal = zero;
    for axis in 0..N {
        point[axis] *= octave.frequency;
        diagonal += point[axis];
    }
    // The skewed cell, and the place in it from 0 to 1.
    let (mut hash, mut within, mut total) = ([none; N], [zero; N], zero);
    for axis in 0..N {
        let skewed = point[axis] + diagonal * skew + octave.shift[axis];
        let rounded = skewed + ROUNDER;
        hash[axis] = rounded.to_bits() * STRIDES[axis] + octave.key[axis];
        within[axis] = skewed - (rounded - ROUNDER) + 0.5;
        total += within[axis];
    }
    // The simplex's corners step along the axes in order of `within`, largest first.
    let mut rank = [zero; N];
    for a in 0..N {
        for b in 0..a {
            let later = within[a].simd_le(within[b]).select(one, zero);
            rank[a] += later;
            rank[b] += one - later;
        }
    }
    let mut value = zero;
    for steps in 0..=N {
        let back = (total - steps as f32) * unskew;
        let (mut bits, mut offset, mut reach) = (none, [zero; N], zero + 0.5);
        for axis in 0..N {
            let stepped = rank[axis].simd_lt(steps as f32);
            bits ^= stepped.select(hash[axis] + STRIDES[axis], hash[axis]);
            offset[axis] = within[axis] - stepped.select(one, zero) - back;
            reach -= offset[axis] * offset[axis];
        }
        let square = reach.simd_gt(0.0).select(reach * reach, zero);
        value += square * square * corner::<S, N>(octave.mixer, bits, offset);
    }
    value * (weight * GAIN[N])
}
