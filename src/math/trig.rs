//! Sine and cosine of angles in turns, by one polynomial for single values and for vectors; and the
//! way back to an angle.

use super::simd::{Floats, ROUNDER, polynomial};
use fearless_simd::prelude::*;

/// The odd terms of the Taylor series of `sin 2πt`: within 2e-7 for a quarter turn either way.
const TERMS: [f32; 6] =
    [std::f32::consts::TAU, -41.341_7, 81.605_25, -76.705_86, 42.058_693, -15.094_643];

/// The sine of an angle of at most a quarter turn either way.
#[inline(always)]
pub(crate) fn quarter_sine(turns: f32) -> f32 {
    let square = turns * turns;
    turns * TERMS.iter().rev().fold(0.0, |sum, term| sum * square + term)
}

/// The sine and the cosine, in the bits that [`sin_cos_lanes`] gives.
#[inline(always)]
pub(crate) fn sin_cos(turns: f32) -> (f32, f32) {
    let rest = turns - ((turns + ROUNDER) - ROUNDER);
    let complement = 0.25 - rest.abs();
    let folded = (0.25 - complement.abs()).copysign(rest);
    (quarter_sine(folded), quarter_sine(complement))
}

#[inline(always)]
pub(crate) fn sin_cos_lanes<S: Simd>(turns: Floats<S>) -> (Floats<S>, Floats<S>) {
    let rest = turns - ((turns + ROUNDER) - ROUNDER);
    let complement = -rest.abs() + 0.25;
    let folded = (-complement.abs() + 0.25).copysign(rest);
    (quarter_sine_lanes::<S>(folded), quarter_sine_lanes::<S>(complement))
}

#[inline(always)]
pub(crate) fn quarter_sine_lanes<S: Simd>(turns: Floats<S>) -> Floats<S> {
    turns * polynomial(turns * turns, TERMS)
}

/// The angle of (`x`, `y`) in radians, with no branch that a loop could not be made vectors over.
#[inline(always)]
pub(crate) fn atan2(y: f32, x: f32) -> f32 {
    use std::f32::consts::{FRAC_PI_2, PI};
    /// Of `atan(r) / r` from 0 to 1, within 2e-8: Abramowitz and Stegun, formula 4.4.49.
    const EVEN_TERMS: [f32; 9] = [
        1.0,
        -0.333_331_45,
        0.199_935_51,
        -0.142_089,
        0.106_562_64,
        -0.075_289_64,
        0.042_909_615,
        -0.016_165_737,
        0.002_866_225_7,
    ];
    let is_steep = y.abs() > x.abs();
    let (short, long) = if is_steep { (x.abs(), y.abs()) } else { (y.abs(), x.abs()) };
    let ratio = if long > 0.0 { short / long } else { 0.0 };
    let angle = ratio * EVEN_TERMS.iter().rev().fold(0.0, |sum, term| sum * (ratio * ratio) + term);
    let angle = if is_steep { FRAC_PI_2 - angle } else { angle };
    (if x < 0.0 { PI - angle } else { angle }).copysign(y)
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_platform() {
        for i in -3000..3000 {
            let turns = i as f32 / 997.0;
            let (sin, cos) = super::sin_cos(turns);
            let (true_sin, true_cos) = (f64::from(turns) * std::f64::consts::TAU).sin_cos();
            assert!((f64::from(sin) - true_sin).abs() < 5e-7, "{turns}");
            assert!((f64::from(cos) - true_cos).abs() < 5e-7, "{turns}");
            assert!((super::atan2(sin, cos) - sin.atan2(cos)).abs() < 5e-7, "{turns}");
        }
    }
}
