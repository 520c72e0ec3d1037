//! sRGB levels to a small fraction of a step, for dithering and for mixing as other programs do.
//! Levels run from 0 to 1 until they are rounded.

use super::encoding::{Alpha, Encoding};
use crate::math::simd::*;

/// The curved part of sRGB encoding, within 1e-6, as a polynomial in the light's fourth root.
const CURVE: [f32; 8] = [
    -0.058_604,
    0.125_689_95,
    1.449_896_3,
    -1.121_855_7,
    1.151_729_1,
    -0.842_414_2,
    0.365_386_7,
    -0.069_828_734,
];
/// The curved part of sRGB decoding, within 2e-6, as a polynomial in the level's square root.
const INVERSE_CURVE: [f32; 7] = [
    0.000_875_490_25,
    -0.000_339_498_37,
    0.034_276_262,
    0.040_069_61,
    0.227_366_2,
    0.734_702_94,
    -0.036_952_358,
];
/// Ink about this close to the background's colour, in squared levels, keeps its own alpha.
const ALIKE: f32 = 1e-4;

#[inline(always)]
pub(super) fn level<S: Simd, V: SimdFloat<S, Element = f32>>(light: V) -> V {
    let light = light.max(0.0).min(1.0);
    light.simd_le(0.003_130_8).select(light * 12.92, polynomial(light.sqrt().sqrt(), CURVE))
}

#[inline(always)]
pub(super) fn light<S: Simd>(level: Wide<S>) -> Wide<S> {
    level.simd_le(0.040_45).select(level * (1.0 / 12.92), polynomial(level.sqrt(), INVERSE_CURVE))
}

#[inline(always)]
fn levels<S: Simd>([red, green, blue, _]: [Floats<S>; 4], scale: Floats<S>) -> [Floats<S>; 3] {
    [level::<S, _>(red * scale), level::<S, _>(green * scale), level::<S, _>(blue * scale)]
}

/// Light past what a channel can show spills into the others, toward white. The alpha stays.
#[inline(always)]
pub(super) fn rolled_off<S: Simd, V: SimdFloat<S, Element = f32>>(mut light: [V; 4]) -> [V; 4] {
    let peak = light[0].at_least(light[1]).at_least(light[2]);
    let over = peak.simd_gt(V::splat(peak.token(), 1.0));
    if over.any_true() {
        let share = peak.recip();
        for light in &mut light[..3] {
            *light = over.select((*light * share - 1.0) * share + 1.0, *light);
        }
    }
    light
}

/// A vector's worth of pixels, as light and alpha.
pub(super) struct Lights<S: Simd> {
    /// With the background, unless that is left out.
    pub own: [Floats<S>; 4],
    /// With the background in any case.
    pub whole: [Floats<S>; 4],
    pub background: [Floats<S>; 4],
}

impl<S: Simd> Lights<S> {
    /// Writes the pixels. `rounding` is what each adds to a level before it is rounded down.
    #[inline(always)]
    pub fn store(&self, simd: S, encoding: Encoding, rounding: Floats<S>, out: &mut [u8]) {
        let (one, own) = (Floats::<S>::splat(simd, 1.0), self.own);
        let most = if encoding.deep { 65_535.0 } else { 255.0 };
        // Added light has no alpha of its own, and needs as much as its brightest channel.
        let coverage = own[3].max(own[0]).max(own[1]).max(own[2]).max(1e-12);
        let (color, alpha) = match encoding.alpha {
            Alpha::Opaque => (levels::<S>(own, one), one * most),
            Alpha::Linear => {
                (levels::<S>(own, one / coverage), (coverage * most + rounding).floor())
            }
            Alpha::Srgb => self.matte(one, coverage, most, rounding),
        };
        let mut channels = [alpha.min(most); 4];
        for channel in 0..3 {
            let rounded = (color[channel] * most + rounding).floor().max(0.0).min(most);
            channels[channel] = alpha.simd_gt(0.0).select(rounded, alpha);
        }
        for (pixel, out) in out.chunks_exact_mut(encoding.pixel_bytes()).enumerate() {
            encoding.write([0, 1, 2, 3].map(|channel| channels[channel][pixel] as u16), out);
        }
    }

    /// A colour and a rounded alpha that give the opaque picture when their levels are mixed with the
    /// background's. Of the many that would, it is the colour nearest to the ink's own, so that the
    /// ink looks right on other grounds too.
    #[inline(always)]
    fn matte(
        &self,
        one: Floats<S>,
        coverage: Floats<S>,
        most: f32,
        rounding: Floats<S>,
    ) -> ([Floats<S>; 3], Floats<S>) {
        let (ink, whole) = (levels::<S>(self.own, one / coverage), levels::<S>(self.whole, one));
        let ground = levels::<S>(self.background, one);
        let (mut along, mut length, mut least) = (coverage * ALIKE, one * ALIKE, one * 0.0);
        for channel in 0..3 {
            let (change, way) = (whole[channel] - ground[channel], ink[channel] - ground[channel]);
            along += change * way;
            length += way * way;
            // With less, the colour would have to lie past black or white.
            let room = change.simd_gt(0.0).select(one - ground[channel], ground[channel]);
            least = least.max((change.abs() - 1e-5) / room.max(1e-3));
        }
        let alpha = (along / length * most + rounding).floor().max((least * most + 0.9).floor());
        let (alpha, mut color) = (alpha.max(0.0).min(most), ground);
        for channel in 0..3 {
            color[channel] += (whole[channel] - ground[channel]) * most / alpha.max(1.0);
        }
        (color, alpha)
    }
}
