//! From amounts of four inks to a colour and an opacity.

use super::DyeStyle;
use super::resample::{SIDE, Samples};
use crate::canvas::{Blend, TILE};
use crate::math::simd::*;

/// The least light that an amount of 1 lets through. A pure colour would be opaque in the faintest trace.
const DARKEST: f32 = 0.004;
/// The canvas units of a slope that add to the amount, for `edges` of 1.
const EDGE_WIDTH: f32 = 4.0;
/// The canvas units that the thickest dye stands above the thinnest.
const HEIGHT: f32 = 14.0;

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

    /// Sets the planes of a patch, whose pixels are this many canvas units apart.
    pub fn paint(&self, samples: &Samples, pixel: f32, mut out: [&mut [f32]; 4]) {
        let [a, b, c, d] = samples;
        let totals: [f32; SIDE * SIDE] = std::array::from_fn(|i| (a[i] + b[i]) + (c[i] + d[i]));
        let per_unit = self.style.strength / (2.0 * pixel.max(1e-6));
        for y in 0..TILE {
            let own = (y + 1) * SIDE + 1;
            let [a, b, c, d] = [a, b, c, d].map(|plane| &plane[own..]);
            let [left, right, above, below] =
                [own - 1, own + 1, own - SIDE, own + SIDE].map(|first| &totals[first..]);
            let row = out.each_mut().map(|plane| &mut plane[y * TILE..][..TILE]);
            vectorized!(simd => sweep_wide(
                simd,
                [a, b, c, d, left, right, above, below],
                row,
                #[inline(always)]
                |[a, b, c, d, left, right, above, below], _| {
                    self.pixels([a, b, c, d], [(right - left) * per_unit, (below - above) * per_unit])
                },
            ));
        }
    }

    #[inline(always)]
    fn pixels<S: Simd>(&self, amounts: [Wide<S>; 4], [dx, dy]: [Wide<S>; 2]) -> [Wide<S>; 4] {
        let DyeStyle { blend, strength, edges, relief, .. } = self.style;
        let zero = Wide::splat(dx.simd, 0.0);
        let (one, mut total, mut mixed) = (zero + 1.0, zero + 1e-9, [zero; 3]);
        for (amount, ink) in amounts.into_iter().zip(self.inks) {
            let amount = amount.at_least(0.0);
            total += amount;
            for channel in 0..3 {
                mixed[channel] += amount * ink[channel];
            }
        }
        let (share, amount) = (one / total, total * strength);
        let slope = (dx * dx + dy * dy + 1e-18).sqrt();
        let thickness = amount + slope * (edges * EDGE_WIDTH);
        // The height levels off as the dye thickens, so thin filaments stand out as much as thick billows.
        let light =
            (dx * 0.6 + dy * 0.8) * (relief * HEIGHT) / (amount + slope * HEIGHT + 0.3) + 1.0;
        let mut colors = [zero; 3];
        if blend == Blend::Over {
            let cover = absorbed(thickness * 3.0);
            for channel in 0..3 {
                colors[channel] = mixed[channel] * share * light;
            }
            return [colors[0], colors[1], colors[2], cover * cover];
        }
        // A pigment follows Beer and Lambert. Glow is its mirror, but starts slowly, since the eye is keen in the dark.
        let depth = match blend {
            Blend::Multiply => thickness * (-light + 2.0),
            _ => thickness * thickness / (thickness + 0.6) * light * 2.2,
        };
        for channel in 0..3 {
            colors[channel] = absorbed(mixed[channel] * share * depth);
        }
        // The least opacity with which the colour comes out right, over white for a pigment and over black for glow.
        let alpha = colors[0].at_least(colors[1]).at_least(colors[2]);
        let per_alpha = one / (alpha + 1e-9);
        for color in &mut colors {
            *color = if blend == Blend::Multiply {
                one - *color * per_alpha
            } else {
                *color * per_alpha
            };
        }
        [colors[0], colors[1], colors[2], alpha]
    }
}

/// Nearly `1 - exp(-depth)`, from the first terms of the series.
#[inline(always)]
fn absorbed<S: Simd>(depth: Wide<S>) -> Wide<S> {
    let rise = depth * polynomial(depth, [1.0, 0.5, 1.0 / 6.0, 1.0 / 24.0]);
    rise / (rise + 1.0)
}
