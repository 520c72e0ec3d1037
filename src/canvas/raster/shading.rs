//! A tile that a patch has painted through a palette. It keeps the values in place of the colours,
//! which would be four times the size: moving pixels to and from memory costs more than the palette.

use fearless_simd::f32x4;

use super::planes::{Planes, ROW, TILE, to_pixels, to_planes};
use crate::canvas::Palette;
use crate::canvas::palette::Ramp;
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
    /// Whether its pixels are for a sketch to read, so that they may take no short cuts.
    pub is_data: bool,
}

impl Shading {
    fn ramp(&self) -> Option<&Ramp> {
        self.palette.as_ref().filter(|_| !self.is_data)?.ramp()
    }

    /// Sets `out` to the rows from `first` on.
    pub fn read(&self, first: usize, out: &mut [Planes]) {
        let Some(ramp) = self.ramp() else {
            return (first..).zip(out).for_each(|(y, planes)| self.blend(y, planes));
        };
        let (Aligned(row), Aligned(spare)) =
            (&mut Aligned([0.0; ROW]), &mut Aligned([[1.0; TILE]; 3]));
        vectorized!(simd => for (y, planes) in (first..).zip(out) {
            self.look_up(simd, ramp, y, spare, row);
            to_planes(simd, row.as_chunks().0, planes);
        });
    }

    /// Sets every pixel of a tile.
    pub fn expand(&self, pixels: &mut [f32]) {
        let (rows, Aligned(spare)) =
            (pixels.as_chunks_mut().0.iter_mut().enumerate(), &mut Aligned([[1.0; TILE]; 4]));
        if let Some(ramp) = self.ramp() {
            let [spare @ .., _] = spare;
            return vectorized!(simd => for (y, pixels) in rows {
                self.look_up(simd, ramp, y, spare, pixels);
            });
        }
        for (y, pixels) in rows {
            self.blend(y, spare);
            vectorized!(simd => to_pixels(simd, spare, pixels));
        }
    }

    /// A row, the exact way.
    fn blend(&self, y: usize, [red, green, blue, alpha]: &mut Planes) {
        let Some(palette) = &self.palette else { return };
        palette.fill(&self.values[y * TILE..][..TILE], [red, green, blue]);
        *alpha = [1.0; TILE];
        if let Some(factors) = self.factors.get(y * TILE..(y + 1) * TILE) {
            vectorized!(simd => sweep_wide(simd, [factors], [red, green, blue], #[inline(always)] |[factor], [red, green, blue]| {
                let factor = factor.clamped(BRIGHTEST);
                [red * factor, green * factor, blue * factor]
            }));
        }
    }

    /// A row from the palette's ramp, in half the time. The spare lines must start out as ones.
    #[inline(always)]
    fn look_up<S: Simd>(
        &self,
        simd: S,
        ramp: &Ramp,
        y: usize,
        [lines, shares, factors]: &mut [[f32; TILE]; 3],
        pixels: &mut [f32; ROW],
    ) {
        let (last, opaque) =
            ((ramp.len() - 1) as f32, f32x4::load_array(simd, [0.0, 0.0, 0.0, 1.0]));
        sweep_wide(
            simd,
            [&self.values[y * TILE..][..TILE]],
            [lines, shares],
            #[inline(always)]
            |[t], _| {
                let place = t.clamped(1.0) * last;
                let line = (place - 0.5).at_least(0.0) + ROUNDER;
                [line, place - (line - ROUNDER)]
            },
        );
        if let Some(given) = self.factors.get(y * TILE..(y + 1) * TILE) {
            sweep_wide(
                simd,
                [given],
                [factors],
                #[inline(always)]
                |[factor], _| [factor.clamped(BRIGHTEST)],
            );
        }
        for (i, pixel) in pixels.as_chunks_mut().0.iter_mut().enumerate() {
            let [start, rise] = &ramp[usize::from(lines[i].to_bits() as u16)];
            let light =
                f32x4::load_array_ref(simd, rise) * shares[i] + f32x4::load_array_ref(simd, start);
            (light * factors[i] + opaque).store_array(pixel);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::iter::repeat;

    use super::*;
    use crate::canvas::color::encode;

    #[test]
    fn a_ramp_gives_the_blend_within_a_level() {
        let mut random = crate::Random::new(3, 0);
        let corners = ["black", "white", "red", "lime", "blue", "yellow", "cyan", "magenta"];
        let pairs = corners.iter().flat_map(|from| corners.map(|to| format!("{from}, {to}")));
        let gentle = Palette::names().into_iter().chain(["#f80".into()]);
        // A blend that leaves sRGB is cut off there, and a line of the ramp goes across that corner.
        for (palette, limit) in pairs.zip(repeat(1.0)).chain(gentle.zip(repeat(0.01))) {
            let mut values: Vec<_> = (0..TILE * TILE).map(|_| random.range(-0.05..1.05)).collect();
            values[..3].copy_from_slice(&[f32::NAN, 0.0, 1.0]);
            let factors: Vec<_> = values.iter().map(|_| random.range(0.5..1.0)).collect();
            let [quick, exact] = [false, true].map(|is_data| {
                let (palette, mut pixels) = (palette.parse().ok(), vec![0.0; ROW * TILE]);
                let (values, factors) = (values.clone(), factors.clone());
                Shading { palette, values, factors, is_data }.expand(&mut pixels);
                pixels
            });
            let errors =
                quick.iter().zip(exact).map(|(&a, b)| 255.0 * (encode(a) - encode(b)).abs());
            let most = errors.fold(0.0, f32::max);
            assert!(most < limit, "{most} in {palette}");
        }
    }
}
