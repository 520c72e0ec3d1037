//! Cheap noise for the textures of the media, and the rules that keep it the same at every size.
//!
//! Every noise here has cells of size 1, a mean of 0 and a variance of 1. A medium multiplies a noise by
//! its [`visibility`], so that detail which is finer than a pixel fades and does not alias. That leaves out
//! a variance of `1 - visibility²`, by which the medium widens any threshold that it takes
//! with [`soft_step`].

use fearless_simd::{i32x16, u32x16};

use crate::math::simd::*;
use crate::math::{hash, lerp, smoothstep, unit};

/// Odd multipliers that spread each axis's cell number over all 32 bits.
const STRIDES: [u32; 2] = [0x9e37_79b1, 0x85eb_ca77];
const MIXER: u32 = 0x2c1b_3c6d;
/// Scales a signed 32-bit word to −1..1.
const WORD: f32 = 1.0 / (1u32 << 31) as f32;

/// The key of one of a mark's noises.
#[inline]
pub(super) fn key(seed: u64, number: u64) -> u32 {
    hash(seed, number) as u32
}

/// Smooth noise along a line, for single values.
#[inline]
pub(super) fn waver(key: u32, place: f32) -> f32 {
    // Without the shift, every stroke would start on a peak or in a trough.
    let place = place + unit(key);
    let rounded = place + ROUNDER;
    let value = |step: u32| {
        let bits = rounded.to_bits().wrapping_add(step).wrapping_mul(STRIDES[0]) ^ key;
        (bits ^ bits >> 15).wrapping_mul(MIXER) as i32 as f32
    };
    lerp(value(0), value(1), smoothstep(place - (rounded - ROUNDER) + 0.5)) * (2.01 * WORD)
}

/// Value noise on a square lattice. Stretched along a stroke, it makes streaks. It is smooth within
/// 2²² cells of the origin.
#[inline(always)]
pub(super) fn noise_2d<S: Simd>(key: u32, x: Wide<S>, y: Wide<S>) -> Wide<S> {
    let ((column, across), (row, down)) = (split(x), split(y));
    let (left, top) = (column * STRIDES[0] + key, row * STRIDES[1] + key.rotate_left(16));
    let (right, bottom) = (left + STRIDES[0], top + STRIDES[1]);
    let (a, b) = (signed((left ^ top) * MIXER), signed((right ^ top) * MIXER));
    let (c, d) = (signed((left ^ bottom) * MIXER), signed((right ^ bottom) * MIXER));
    let (upper, lower) = (a + (b - a) * across, c + (d - c) * across);
    (upper + (lower - upper) * down) * (2.33 * WORD)
}

/// A number for the cell that a place is in, and how far through the cell it is, eased.
#[inline(always)]
fn split<S: Simd>(place: Wide<S>) -> (u32x16<S>, Wide<S>) {
    let rounded = place + ROUNDER;
    let offset = place - (rounded - ROUNDER);
    (rounded.bitcast(), offset * (offset * offset * -2.0 + 1.5) + 0.5)
}

#[inline(always)]
pub(super) fn signed<S: Simd>(bits: u32x16<S>) -> Wide<S> {
    bits.bitcast::<i32x16<S>>().to_float()
}

/// How much of a noise is left, from 1 to 0, when it is averaged over a pixel that is this many cells wide.
#[inline(always)]
pub(super) fn visibility(cells: f32) -> f32 {
    (1.0 - 0.3 * cells * cells).max(0.0)
}

/// As [`visibility`], for a noise that is stretched into streaks. A pixel averages it only across them,
/// so it fades more slowly, and is gone at 4.5 cells.
#[inline(always)]
pub(super) fn streak_visibility(cells: f32) -> f32 {
    (1.2 / (1.0 + 0.25 * cells * cells) - 0.2).max(0.0)
}

/// As [`streak_visibility`], for cells whose size varies.
#[inline(always)]
pub(super) fn streak_visibilities<S: Simd>(cells: Wide<S>) -> Wide<S> {
    (Wide::splat(cells.simd, 1.2) / (cells * cells * 0.25 + 1.0) - 0.2).at_least(0.0)
}

/// The normal distribution function, within 0.025. It is exactly 0 below −2.5 and 1 above 2.5.
#[inline(always)]
pub(super) fn soft_step<S: Simd>(deviations: Wide<S>) -> Wide<S> {
    let t = (deviations * (1.0 / 2.5)).at_least(-1.0).at_most(1.0);
    (t * polynomial(t * t, [0.9375, -0.625, 0.1875]) + 0.5).at_least(0.0).at_most(1.0)
}
