//! Ink that mixes with what is under it by sRGB levels, as in a browser.
//!
//! Each translucent pixel is replaced by the colour and alpha that give the same result in linear light.
//! So opacity, mattes, the finish and the encoders treat it as they do any other ink.

use fearless_simd::f32x4;

use super::blit::row;
use super::levels::{level, light};
use crate::math::simd::*;

/// Ink about this close to what is under it, in squared light, keeps its own alpha.
const ALIKE: f32 = 1e-7;

/// Replaces `ink` with its equivalent in linear light, for laying over `under`. `beneath` is what shows
/// through `under`. Where something shows through both, nothing is known of it, and the ink stays as it is.
pub(super) fn to_linear_ink(ink: &mut [f32], under: &[f32], beneath: &[f32]) {
    vectorized!(simd => for (index, ink) in ink.chunks_exact_mut(16).enumerate() {
        let new = wide(simd, ink, 0);
        let alpha = row::<_, 3>(new);
        let is_translucent = alpha.simd_gt(0.0) & alpha.simd_lt(1.0);
        if is_translucent.any_true() {
            let color = (new / alpha).clamped(1.0);
            let seen = over(wide(simd, under, index), over(wide(simd, beneath, index), color));
            is_translucent.select(equivalent(color, alpha, seen.clamped(1.0)), new).store_slice(ink);
        }
    });
}

#[inline(always)]
fn over<S: Simd>(top: Wide<S>, bottom: Wide<S>) -> Wide<S> {
    top + bottom * (-row::<S, 3>(top).at_most(1.0) + 1.0)
}

#[inline(always)]
fn sum_of_colors<S: Simd>(pixels: Wide<S>) -> Wide<S> {
    row::<S, 0>(pixels) + row::<S, 1>(pixels) + row::<S, 2>(pixels)
}

/// Premultiplied ink that does to the light of `seen` what `color` does to its levels. Of the many that
/// would, it is the nearest to `color`, so that it looks right on other grounds too.
#[inline(always)]
fn equivalent<S: Simd>(color: Wide<S>, alpha: Wide<S>, seen: Wide<S>) -> Wide<S> {
    let before = level(seen);
    let change = light(before + (level(color) - before) * alpha) - seen;
    let way = color - seen;
    let nearest =
        (sum_of_colors(change * way) + alpha * ALIKE) / (sum_of_colors(way * way) + ALIKE);
    // With less, the colour would have to lie past black or white.
    let room = change.simd_gt(0.0).select(-seen + 1.0, seen);
    let least = (change.abs() - 1e-5) / room.at_least(1e-4);
    let least = row::<S, 0>(least).at_least(row::<S, 1>(least)).at_least(row::<S, 2>(least));
    let alpha = nearest.at_least(least).clamped(1.0);
    let is_alpha = Wide::block_splat(f32x4::load_array(alpha.simd, [0.0, 0.0, 0.0, 1.0]));
    is_alpha.simd_gt(0.0).select(alpha, (seen * alpha + change).at_least(0.0))
}
