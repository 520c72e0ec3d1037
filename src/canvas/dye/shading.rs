//! From amounts of four inks to a colour and an opacity.

use super::resample::{SIDE, Samples};
use super::style::DyeStyle;
use crate::canvas::{Blend, TILE};
use crate::math::simd::*;

/// The least light that an amount of 1 lets through. A pure colour would be opaque in the faintest trace.
const DARKEST: f32 = 0.004;
/// The canvas units of a slope that add to the amount, for `edges` of 1.
const EDGE_WIDTH: f32 = 4.0;
/// The canvas units that the thickest dye stands above the thinnest.
const HEIGHT: f32 = 14.0;

/// A thickness beyond which nothing looks different, and below which nothing overflows.
const OPAQUE: f32 = 1000.0;
/// How soon thick glow turns white.
const WHITE_HEAT: f32 = 0.012;

pub(super) struct Shading {
    style: DyeStyle,
    /// For each ink its light, or for a pigment what it absorbs.
    inks: [[f32; 3]; 4],
}

impl Shading {
    pub fn new(style: &DyeStyle) -> Self {
        let ink = |stop: u8| match (style.palette.at(f32::from(stop) / 3.0).rgb, style.blend) {
            (light, Blend::Multiply) => light.map(|light| -libm::logf(light.max(DARKEST))),
            (light, _) => light,
        };
        Self { style: style.clone(), inks: [0, 1, 2, 3].map(ink) }
    }

    /// Sets the planes of a patch, whose pixels are this many canvas units apart. `sureness` scales each pixel's slope.
    pub fn paint(
        &self,
        samples: &Samples,
        pixel: f32,
        sureness: Option<&[f32]>,
        mut out: [&mut [f32]; 4],
    ) {
        let [a, b, c, d] = samples;
        let totals: [f32; SIDE * SIDE] = std::array::from_fn(|i| (a[i] + b[i]) + (c[i] + d[i]));
        let per_unit = self.style.strength / (2.0 * pixel.max(1e-6));
        for y in 0..TILE {
            let own = (y + 1) * SIDE + 1;
            let [a, b, c, d] = [a, b, c, d].map(|plane| &plane[own..]);
            let [left, right, above, below] =
                [own - 1, own + 1, own - SIDE, own + SIDE].map(|first| &totals[first..]);
            let sure = sureness.map_or(&[1.0; TILE][..], |sureness| &sureness[y * TILE..]);
            let row = out.each_mut().map(|plane| &mut plane[y * TILE..][..TILE]);
            vectorized!(simd => sweep_wide(
                simd,
                [a, b, c, d, left, right, above, below, sure],
                row,
                #[inline(always)]
                |[a, b, c, d, left, right, above, below, sure], _| {
                    let per_unit = sure * per_unit;
                    let twice = ((a + b) + (c + d)) * 2.0;
                    let (dx, dy) = ((right - left) * per_unit, (below - above) * per_unit);
                    // With the bends it is the mean slope over the pixel. A crest would otherwise be a dotted line.
                    let (across, down) = ((left + right - twice) * per_unit, (above + below - twice) * per_unit);
                    let slope = ((dx * dx + dy * dy) + (across * across + down * down) + 1e-18).sqrt();
                    self.pixels([a, b, c, d], slope, dx * 0.6 + dy * 0.8)
                },
            ));
        }
    }

    /// `rise` is the part of the slope that faces the light.
    #[inline(always)]
    fn pixels<S: Simd>(
        &self,
        amounts: [Wide<S>; 4],
        slope: Wide<S>,
        rise: Wide<S>,
    ) -> [Wide<S>; 4] {
        let DyeStyle { blend, strength, edges, relief, .. } = self.style;
        let zero = Wide::splat(slope.simd, 0.0);
        let (one, mut total, mut mixed) = (zero + 1.0, zero, [zero; 3]);
        for (amount, ink) in amounts.into_iter().zip(self.inks) {
            // The floor keeps the products below from being denormal.
            let amount = amount.at_least(1e-7);
            total += amount;
            for channel in 0..3 {
                mixed[channel] += amount * ink[channel];
            }
        }
        let (share, amount) = (one / total, total * strength);

        let thickness = (amount + slope * (edges * EDGE_WIDTH)).at_most(OPAQUE);
        // The height levels off as the dye thickens, so thin filaments stand out as much as thick billows.
        let light = rise * (relief * HEIGHT) / (amount + slope * HEIGHT + 0.3) + 1.0;
        let mixed = [mixed[0] * share, mixed[1] * share, mixed[2] * share];
        match blend {
            Blend::Over => paint(mixed, thickness, light),
            Blend::Multiply => pigment(mixed, thickness * (-light + 2.0)),
            Blend::Add | Blend::Screen => glow(mixed, thickness, light),
        }
    }
}

#[inline(always)]
fn paint<S: Simd>(
    [red, green, blue]: [Wide<S>; 3],
    thickness: Wide<S>,
    light: Wide<S>,
) -> [Wide<S>; 4] {
    let cover = absorbed(thickness * 3.0);
    [red * light, green * light, blue * light, cover * cover]
}

/// The law of Beer and Lambert, as the most translucent colour that gives it over white.
#[inline(always)]
fn pigment<S: Simd>([red, green, blue]: [Wide<S>; 3], thickness: Wide<S>) -> [Wide<S>; 4] {
    let [red, green, blue, alpha] = unmultiplied([
        absorbed(red * thickness),
        absorbed(green * thickness),
        absorbed(blue * thickness),
    ]);
    [-red + 1.0, -green + 1.0, -blue + 1.0, alpha]
}

/// Light that starts slowly, since the eye is keen in the dark, and ends in white.
#[inline(always)]
fn glow<S: Simd>(mut color: [Wide<S>; 3], thickness: Wide<S>, light: Wide<S>) -> [Wide<S>; 4] {
    let depth = thickness * thickness / (thickness + 1.0) * light * 4.0;
    // Thin glow takes a deeper hue, as a flame does. A dim orange would look brown.
    let brightest = color[0].at_least(color[1]).at_least(color[2]) + 1e-9;
    let scale = depth / (brightest * (depth + 1.0));
    for part in &mut color {
        *part = absorbed(*part * (*part + brightest * depth) * scale + depth * depth * WHITE_HEAT);
    }
    unmultiplied(color)
}

/// The most translucent colour that gives this light over black, and its opacity.
#[inline(always)]
fn unmultiplied<S: Simd>([red, green, blue]: [Wide<S>; 3]) -> [Wide<S>; 4] {
    let alpha = red.at_least(green).at_least(blue);
    let scale = Wide::splat(alpha.simd, 1.0) / (alpha + 1e-9);
    [red * scale, green * scale, blue * scale, alpha]
}

/// Nearly `1 - exp(-depth)`, from the first terms of the series.
#[inline(always)]
fn absorbed<S: Simd>(depth: Wide<S>) -> Wide<S> {
    let rise = depth * polynomial(depth, [1.0, 0.5, 1.0 / 6.0, 1.0 / 24.0]);
    rise / (rise + 1.0)
}
