//! From ink to finished pixels: over the background, rolled off, and encoded as sRGB.

use std::array::from_fn;
use std::ops::Range;

use rayon::prelude::*;

use super::encoding::{Encoding, dither_at};
use super::finish::{Bench, Finisher};
use super::levels::Lights;
use super::stack::{Sheet, Stack};
use super::swatch::Swatch;
use super::tile::{ROW, TILE, Tile, unweave};
use crate::canvas::color::encode;
use crate::math::simd::*;

/// The 8-bit sRGB level plus a half, within 0.09 of a level, is a polynomial in the square root of
/// the light. Its even and odd terms are kept apart so that neither waits for the root.
const LEVEL: [[f32; 3]; 2] =
    [[-9.728_237, -357.718, -414.067_93], [387.081_73, 518.091_74, 131.923_19]];

#[derive(Clone, Copy)]
struct Encoder {
    gain: f32,
    /// What still has to be laid under the ink.
    background: [f32; 3],
    /// The background, even if it is left out.
    matte: [f32; 3],
    encoding: Encoding,
}

impl Stack<'_> {
    /// Replaces `out` with the finished pixels of a whole picture, row by row.
    pub fn resolve(&self, mut finisher: Finisher, encoding: Encoding, out: &mut Vec<u8>) {
        let rows = self.frame().rows.clone();
        finisher.survey(self, rows.clone(), encoding.is_transparent());
        self.resolve_rows(&finisher, rows, encoding, out);
    }

    /// The same for some rows, which start on a tile, by a finisher that is ready.
    pub fn resolve_rows(
        &self,
        finisher: &Finisher,
        rows: Range<u32>,
        encoding: Encoding,
        out: &mut Vec<u8>,
    ) {
        let (bytes, frame) = (encoding.pixel_bytes(), self.frame());
        let stride = frame.width as usize * bytes;
        out.resize(stride * rows.len(), 0);
        let alone = self.alone().filter(|_| finisher.does_nothing());
        let encoder = match alone {
            Some(sheet) => self.encoder(sheet.ink.gain, encoding),
            None => Encoder { background: [0.0; 3], ..self.encoder(1.0, encoding) },
        };
        let blank = encoder.blank_pixel().repeat(TILE);
        let strips = out.par_chunks_mut(stride * TILE).enumerate();
        strips.for_each_init(
            <(Tile, Bench, Swatch)>::default,
            |(spare, bench, swatch), (strip, out)| {
                let strip = rows.start as usize / TILE + strip;
                for column in 0..frame.columns() {
                    let span = column * TILE * bytes..stride.min((column + 1) * TILE * bytes);
                    let rows = out.chunks_exact_mut(stride).map(|row| &mut row[span.clone()]);
                    if let Some(sheet) = alone {
                        encoder.ink(sheet, self.index(column, strip), &blank, spare, swatch, rows);
                    } else {
                        let light = finisher.tile(
                            self,
                            [column, strip],
                            encoding.is_transparent(),
                            spare,
                            bench,
                        );
                        encoder.tile(light, &blank, rows);
                    }
                }
            },
        );
    }

    /// The finished pixel where there is no ink.
    pub fn blank_pixel(&self, encoding: Encoding) -> Vec<u8> {
        self.encoder(1.0, encoding).blank_pixel()
    }

    fn encoder(&self, gain: f32, encoding: Encoding) -> Encoder {
        let background = if encoding.is_transparent() { [0.0; 3] } else { self.background.rgb };
        Encoder { gain, background, matte: self.background.rgb, encoding }
    }
}

impl Encoder {
    fn blank_pixel(self) -> Vec<u8> {
        let mut row = vec![0; TILE * self.encoding.pixel_bytes()];
        match self.encoding.is_fine() {
            true => vectorized!(simd => self.finely(simd, &[0.0; ROW], &[0.5; TILE], &mut row)),
            false => {
                vectorized!(simd => self.row(simd, &[0.0; ROW], None, &mut [[0.0; TILE]; 3], &mut row))
            }
        }
        row.truncate(self.encoding.pixel_bytes());
        row
    }

    /// Encodes a tile in whichever form it is kept.
    fn ink<'a>(
        self,
        sheet: &Sheet,
        index: usize,
        blank: &[u8],
        spare: &mut Tile,
        swatch: &mut Swatch,
        rows: impl Iterator<Item = &'a mut [u8]>,
    ) {
        if let Some((palette, values)) = sheet.wash(index)
            && self.encoding == Encoding::default()
            && Swatch::suits(palette)
        {
            swatch.mix(palette, spare, |pixels, rows| self.tile(pixels, blank, rows));
            swatch.look_up(values, rows);
        } else if let Some(pixels) = sheet.pixels(index, spare) {
            self.tile(pixels, blank, rows);
        } else if self.encoding.dither {
            // A background that is easing lies between two levels.
            self.tile(&[0.0; ROW * TILE], blank, rows);
        } else {
            rows.for_each(|row| row.copy_from_slice(&blank[..row.len()]));
        }
    }

    fn tile<'a>(self, pixels: &[f32], blank: &[u8], rows: impl Iterator<Item = &'a mut [u8]>) {
        let (mut spare, mut planes) = ([0; 8 * TILE], [[0.0; TILE]; 3]);
        if self.encoding.is_fine() {
            let rounding = |x, y| if self.encoding.dither { dither_at(x, y) } else { 0.5 };
            let roundings: [[f32; TILE]; 8] = from_fn(|y| from_fn(|x| rounding(x, y)));
            for (y, (ink, out)) in pixels.chunks_exact(ROW).zip(rows).enumerate() {
                vectorized!(simd => self.finely(simd, ink, &roundings[y % 8], &mut spare));
                out.copy_from_slice(&spare[..out.len()]);
            }
            return;
        }
        vectorized!(simd => for (ink, out) in pixels.chunks_exact(ROW).zip(rows) {
            let whole = out.len() == blank.len();
            self.row(simd, ink, Some(blank), &mut planes, if whole { out } else { &mut spare });
            if !whole {
                out.copy_from_slice(&spare[..out.len()]);
            }
        });
    }

    #[inline(always)]
    fn row<S: Simd>(
        self,
        simd: S,
        ink: &[f32],
        blank: Option<&[u8]>,
        planes: &mut [[f32; TILE]; 3],
        out: &mut [u8],
    ) {
        let (lanes, ink) = (Floats::<S>::LEN, &ink[..ROW]);
        if self.encoding == Encoding::default() {
            // Two short loops keep the processor busier than one with a long chain of results.
            for (index, ink) in ink.chunks_exact(4 * lanes).enumerate() {
                let light = self.compose(simd, ink, self.background);
                for channel in 0..3 {
                    light[channel].store_slice(&mut planes[channel][index * lanes..][..lanes]);
                }
            }
            for (index, out) in out[..4 * TILE].chunks_exact_mut(4 * lanes).enumerate() {
                let packed = level::<S>(nth(simd, &planes[0], index))
                    | (level::<S>(nth(simd, &planes[1], index)) << 8)
                    | (level::<S>(nth(simd, &planes[2], index)) << 16)
                    | 0xff00_0000;
                packed.to_bytes().store_slice(out);
            }
            return;
        }
        for (ink, out) in ink
            .chunks_exact(4 * lanes)
            .zip(out.chunks_exact_mut(lanes * self.encoding.pixel_bytes()))
        {
            let [red, green, blue, alpha] = self.compose(simd, ink, self.background);
            self.exactly(
                [red.as_slice(), green.as_slice(), blue.as_slice(), alpha.as_slice()],
                blank,
                out,
            );
        }
    }

    /// A row that is dithered, or whose alpha is for sRGB.
    #[inline(always)]
    fn finely<S: Simd>(self, simd: S, ink: &[f32], roundings: &[f32; TILE], out: &mut [u8]) {
        let lanes = Floats::<S>::LEN;
        let background = self.compose(simd, &[0.0; ROW][..4 * lanes], self.matte);
        let outs = out.chunks_exact_mut(lanes * self.encoding.pixel_bytes());
        for (index, (ink, out)) in ink.chunks_exact(4 * lanes).zip(outs).enumerate() {
            let own = self.compose(simd, ink, self.background);
            let lights =
                Lights::<S> { own, whole: self.compose(simd, ink, self.matte), background };
            lights.store(simd, self.encoding, nth(simd, roundings, index), out);
        }
    }

    /// The light and the alpha of a vector's worth of pixels.
    #[inline(always)]
    fn compose<S: Simd>(self, simd: S, ink: &[f32], background: [f32; 3]) -> [Floats<S>; 4] {
        let [red, green, blue, alpha] = unweave(simd, ink);
        let alpha = (alpha * self.gain).min(1.0);
        let through = -alpha + 1.0;
        let mut light = [
            red * self.gain + through * background[0],
            green * self.gain + through * background[1],
            blue * self.gain + through * background[2],
        ];
        let peak = light[0].max(light[1]).max(light[2]);
        let over = peak.simd_gt(1.0);
        if over.any_true() {
            // Light past what a channel can show spills into the others, toward white.
            let share = peak.recip();
            for light in &mut light {
                *light = over.select((*light * share - 1.0) * share + 1.0, *light);
            }
        }
        [light[0], light[1], light[2], alpha]
    }

    /// The slow and exact way, for 16 bits and for a linear alpha.
    #[inline(never)]
    fn exactly(self, [red, green, blue, alpha]: [&[f32]; 4], blank: Option<&[u8]>, out: &mut [u8]) {
        for (i, out) in out.chunks_exact_mut(self.encoding.pixel_bytes()).enumerate() {
            let light = [red[i], green[i], blue[i]];
            if let Some(blank) = blank.filter(|_| light == self.background && alpha[i] < 1e-6) {
                out.copy_from_slice(&blank[..out.len()]);
                continue;
            }
            // Added light has no alpha of its own, and needs as much as its brightest channel.
            let alpha = if self.encoding.is_transparent() {
                light.into_iter().fold(alpha[i], f32::max)
            } else {
                1.0
            };
            let most = if self.encoding.deep { 65_535.0 } else { 255.0 };
            let [red, green, blue] =
                light.map(|light| if alpha * most < 0.5 { 0.0 } else { encode(light / alpha) });
            let levels = [red, green, blue, alpha].map(|level| (level * most + 0.5) as u16);
            if self.encoding.deep {
                out.copy_from_slice(levels.map(u16::to_be_bytes).as_flattened());
            } else {
                out.copy_from_slice(&levels.map(|level| level as u8));
            }
        }
    }
}

#[inline(always)]
fn level<S: Simd>(light: Floats<S>) -> Words<S> {
    let curved =
        polynomial::<S, 3>(light, LEVEL[0]) + polynomial::<S, 3>(light, LEVEL[1]) * light.sqrt();
    let level = light.simd_le(0.003_130_8).select(light * (12.92 * 255.0) + 0.5, curved);
    level.to_int::<S::i32s>().bitcast()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::canvas::Color;

    #[test]
    fn every_level_survives_each_encoding() {
        for level in 0..=255 {
            let ink =
                Stack { sheets: Vec::new(), background: Color::rgb8(level, 255 - level, level) };
            for dither in [false, true] {
                let encoding = Encoding { dither, ..Encoding::default() };
                assert_eq!(ink.blank_pixel(encoding), [level, 255 - level, level, 255]);
            }
            assert_eq!(
                ink.blank_pixel(Encoding { deep: true, ..Encoding::default() })[..2],
                [level, level]
            );
        }
    }
}
