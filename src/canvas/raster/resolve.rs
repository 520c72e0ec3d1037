//! From ink to finished pixels: over the background, rolled off, and encoded as sRGB.

use std::array::from_fn;
use std::ops::Range;

use rayon::prelude::*;

use super::finish::{FinishBuffers, Finisher};
use super::levels::Lights;
use super::palette_table::PaletteTable;
use super::tile::{ROW, TILE, Tile, deinterleave};
use super::{Encoding, LayerStack, Raster, dither_at};
use crate::canvas::color::encode;
use crate::cores::job_size;
use crate::math::simd::*;

/// The 8-bit sRGB level plus a half, within 0.09 of a level, is a polynomial in the square root of
/// the light. Its even and odd terms are kept apart so that neither waits for the root.
const LEVEL: [[f32; 3]; 2] =
    [[-9.728_237, -357.718, -414.067_93], [387.081_73, 518.091_74, 131.923_19]];

#[derive(Clone, Copy)]
struct Encoder {
    fade_factor: f32,
    /// What still has to be laid under the ink.
    background: [f32; 3],
    /// The background, even if it is left out.
    matte: [f32; 3],
    encoding: Encoding,
}

/// Some tiles of one strip, as a job for a thread.
struct Part<'a> {
    strip: usize,
    columns: Range<usize>,
    /// Where their finished pixels go.
    rows: Vec<&'a mut [u8]>,
}

impl<'a> Part<'a> {
    /// Cuts a picture up. Whole strips would be too few to keep many cores evenly busy.
    fn all(out: &'a mut [u8], stride: usize, tile_bytes: usize) -> Vec<Self> {
        let (columns, strips) = (stride.div_ceil(tile_bytes), out.len().div_ceil(stride * TILE));
        let each = columns.div_ceil(columns.div_ceil(job_size(columns * strips)));
        let mut parts = Vec::new();
        for (strip, out) in out.chunks_mut(stride * TILE).enumerate() {
            let first = parts.len();
            parts.extend((0..columns).step_by(each).map(|column| Self {
                strip,
                columns: column..columns.min(column + each),
                rows: Vec::with_capacity(TILE),
            }));
            for row in out.chunks_exact_mut(stride) {
                let pieces = parts[first..].iter_mut().zip(row.chunks_mut(each * tile_bytes));
                pieces.for_each(|(part, piece)| part.rows.push(piece));
            }
        }
        parts
    }
}

impl LayerStack<'_> {
    /// Replaces `out` with the finished pixels of a whole picture, row by row.
    pub fn resolve(&self, mut finisher: Finisher, encoding: Encoding, out: &mut Vec<u8>) {
        let rows = self.frame().rows.clone();
        finisher.downsample(self, rows.clone(), encoding.is_transparent());
        self.resolve_rows(&finisher, rows, encoding, out);
    }

    /// Finishes some rows, which start on a tile, with a finisher that is ready.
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
            Some(raster) => self.encoder(raster.ink.fade_factor, encoding),
            None => Encoder { background: [0.0; 3], ..self.encoder(1.0, encoding) },
        };
        let blank = encoder.blank_pixel().repeat(TILE);
        let first_strip = rows.start as usize / TILE;
        let parts = Part::all(out, stride, TILE * bytes).into_par_iter();
        let new = <(Tile, FinishBuffers, PaletteTable)>::default;
        parts.for_each_init(new, |(spare, buffers, table), mut part| {
            let strip = first_strip + part.strip;
            for column in part.columns {
                let rows = part.rows.iter_mut().map(|row| {
                    row.split_off_mut(..row.len().min(TILE * bytes)).expect("it is no longer")
                });
                let rows = &mut rows.collect::<Vec<_>>();
                if let Some(raster) = alone {
                    encoder.ink(raster, self.index(column, strip), &blank, spare, table, rows);
                } else {
                    let is_clear = encoding.is_transparent();
                    let light = finisher.tile(self, [column, strip], is_clear, spare, buffers);
                    encoder.tile(light, &[], &blank, rows);
                }
            }
        });
    }

    /// The finished pixel where there is no ink.
    pub fn blank_pixel(&self, encoding: Encoding) -> Vec<u8> {
        self.encoder(1.0, encoding).blank_pixel()
    }

    fn encoder(&self, fade_factor: f32, encoding: Encoding) -> Encoder {
        let background = if encoding.is_transparent() { [0.0; 3] } else { self.background.rgb };
        Encoder { fade_factor, background, matte: self.background.rgb, encoding }
    }
}

impl Encoder {
    fn blank_pixel(self) -> Vec<u8> {
        let mut row = vec![0; TILE * self.encoding.pixel_bytes()];
        if self.encoding.is_fine() {
            vectorized!(simd => self.fine_row(simd, &[0.0; ROW], &[0.5; TILE], &mut row));
        } else if self.encoding == Encoding::default() {
            self.tile(&[0.0; ROW], &[], &[], &mut [&mut row]);
        } else {
            vectorized!(simd => self.exact_row(simd, &[0.0; ROW], None, &mut row));
        }
        row.truncate(self.encoding.pixel_bytes());
        row
    }

    /// Encodes a tile in whichever form it is kept.
    fn ink(
        self,
        raster: &Raster,
        index: usize,
        blank: &[u8],
        spare: &mut Tile,
        table: &mut PaletteTable,
        rows: &mut [&mut [u8]],
    ) {
        if let Some((palette, values)) = raster.indexed_tile(index)
            && self.encoding == Encoding::default()
            && PaletteTable::suits(palette)
        {
            table.set_palette(palette, spare, |pixels, rows| self.tile(pixels, &[], blank, rows));
            return table.look_up(values, rows);
        }
        raster.read(index, spare, |pixels, next| match pixels {
            Some(pixels) => self.tile(pixels, next, blank, rows),
            // A background that is easing lies between two levels.
            None if self.encoding.dither => self.tile(&[0.0; ROW * TILE], &[], blank, rows),
            None => rows.iter_mut().for_each(|row| row.copy_from_slice(&blank[..row.len()])),
        });
    }

    /// `next` is the pixels that will be wanted after these, if they are known.
    fn tile(self, pixels: &[f32], next: &[f32], blank: &[u8], rows: &mut [&mut [u8]]) {
        if self.encoding == Encoding::default() {
            return vectorized!(simd => self.fast_rows(simd, pixels, next, rows));
        }
        let (mut spare, rows) = ([0; 8 * TILE], pixels.chunks_exact(ROW).zip(rows));
        if self.encoding.is_fine() {
            let rounding = |x, y| if self.encoding.dither { dither_at(x, y) } else { 0.5 };
            let roundings: [[f32; TILE]; 8] = from_fn(|y| from_fn(|x| rounding(x, y)));
            for (y, (ink, out)) in rows.enumerate() {
                vectorized!(simd => self.fine_row(simd, ink, &roundings[y % 8], &mut spare));
                out.copy_from_slice(&spare[..out.len()]);
            }
        } else {
            for (ink, out) in rows {
                vectorized!(simd => self.exact_row(simd, ink, Some(blank), &mut spare));
                out.copy_from_slice(&spare[..out.len()]);
            }
        }
    }

    /// Opaque pixels of 8 bits, which are most of the work in a frame with little ink. The rows of
    /// the picture lie far apart and the tiles anywhere, so it asks ahead for both.
    #[inline(always)]
    fn fast_rows<S: Simd>(self, simd: S, pixels: &[f32], next: &[f32], rows: &mut [&mut [u8]]) {
        const AHEAD: usize = 4;
        let (lanes, inks) = (Floats::<S>::LEN, pixels.as_chunks::<ROW>().0);
        let mut coming = next.as_chunks().0.iter();
        let (mut spare, mut planes) = ([0; 4 * TILE], [[0.0; TILE]; 3]);
        for (y, ink) in inks.iter().enumerate().take(rows.len()) {
            prefetch(rows.get(y + AHEAD).unwrap_or(&rows[y]), 5);
            let (early, late) = coming.next().unwrap_or(ink).split_at(ROW / 2);
            // Two short loops keep the processor busier than one with a long chain of results.
            for (index, ink) in ink.chunks_exact(4 * lanes).enumerate() {
                prefetch(&early[2 * lanes * index..], lanes.div_ceil(8));
                let light = self.compose(simd, ink, self.background);
                for channel in 0..3 {
                    light[channel].store_slice(&mut planes[channel][index * lanes..][..lanes]);
                }
            }
            let is_whole = rows[y].len() == spare.len();
            let out = if is_whole { &mut rows[y][..4 * TILE] } else { &mut spare[..] };
            for (index, out) in out[..4 * TILE].chunks_exact_mut(4 * lanes).enumerate() {
                prefetch(&late[2 * lanes * index..], lanes.div_ceil(8));
                let packed = level::<S>(nth(simd, &planes[0], index))
                    | (level::<S>(nth(simd, &planes[1], index)) << 8)
                    | (level::<S>(nth(simd, &planes[2], index)) << 16)
                    | 0xff00_0000;
                packed.to_bytes().store_slice(out);
            }
            if !is_whole {
                let out = &mut *rows[y];
                out.copy_from_slice(&spare[..out.len()]);
            }
        }
    }

    /// A row of 16 bits, or with a linear alpha.
    #[inline(always)]
    fn exact_row<S: Simd>(self, simd: S, ink: &[f32], blank: Option<&[u8]>, out: &mut [u8]) {
        let lanes = Floats::<S>::LEN;
        let outs = out.chunks_exact_mut(lanes * self.encoding.pixel_bytes());
        for (ink, out) in ink.chunks_exact(4 * lanes).zip(outs) {
            let [red, green, blue, alpha] = self.compose(simd, ink, self.background);
            let planes = [red.as_slice(), green.as_slice(), blue.as_slice(), alpha.as_slice()];
            self.exact_pixels(planes, blank, out);
        }
    }

    /// A row that is dithered, or whose alpha is for sRGB.
    #[inline(always)]
    fn fine_row<S: Simd>(self, simd: S, ink: &[f32], roundings: &[f32; TILE], out: &mut [u8]) {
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
        let [red, green, blue, alpha] = deinterleave(simd, ink);
        let alpha = (alpha * self.fade_factor).at_most(1.0);
        let through = -alpha + 1.0;
        let mut light = [
            red * self.fade_factor + through * background[0],
            green * self.fade_factor + through * background[1],
            blue * self.fade_factor + through * background[2],
        ];
        let peak = light[0].at_least(light[1]).at_least(light[2]);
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
    fn exact_pixels(
        self,
        [red, green, blue, alpha]: [&[f32]; 4],
        blank: Option<&[u8]>,
        out: &mut [u8],
    ) {
        for (i, out) in out.chunks_exact_mut(self.encoding.pixel_bytes()).enumerate() {
            let light = [red[i], green[i], blue[i]];
            if let Some(blank) = blank.filter(|_| light == self.background && alpha[i] < 1e-6) {
                out.copy_from_slice(&blank[..out.len()]);
                continue;
            }
            // Added light has no alpha of its own, and needs as much as its brightest channel.
            let needed = || light.into_iter().fold(alpha[i], f32::max);
            let alpha = if self.encoding.is_transparent() { needed() } else { 1.0 };
            let most = if self.encoding.deep { 65_535.0 } else { 255.0 };
            let [red, green, blue] =
                light.map(|light| if alpha * most < 0.5 { 0.0 } else { encode(light / alpha) });
            let levels = [red, green, blue, alpha].map(|level| (level * most + 0.5) as u16);
            self.encoding.write(levels, out);
        }
    }
}

#[inline(always)]
fn level<S: Simd>(light: Floats<S>) -> Words<S> {
    let curved =
        polynomial(light, LEVEL[0]) + polynomial(light, LEVEL[1]) * light.sqrt();
    let level = light.simd_le(0.003_130_8).select(light * (12.92 * 255.0) + 0.5, curved);
    level.to_int::<S::i32s>().bitcast()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::canvas::Color;

    /// The plain way is the exact one, which 16 bits take.
    #[test]
    fn the_quick_encoding_rounds_as_the_exact_one_does() {
        let mut random = crate::Random::new(4, 0);
        let pixels: Vec<f32> = (0..ROW * TILE).map(|_| 2.0 * random.unit().powi(6)).collect();
        let finished = |deep| {
            let encoding = Encoding { deep, ..Encoding::default() };
            let encoder =
                Encoder { fade_factor: 0.7, background: [0.1; 3], matte: [0.1; 3], encoding };
            let stride = 61 * encoding.pixel_bytes();
            let mut out = vec![0; 50 * stride];
            let rows = &mut out.chunks_mut(stride).collect::<Vec<_>>();
            encoder.tile(&pixels, &[], &encoder.blank_pixel().repeat(TILE), rows);
            out
        };
        for (quick, &exact) in finished(false).into_iter().zip(finished(true).as_chunks().0) {
            assert!((f32::from(quick) - f32::from(u16::from_be_bytes(exact)) / 257.0).abs() < 0.6);
        }
    }

    #[test]
    fn every_level_survives_each_encoding() {
        for level in 0..=255 {
            let ink = LayerStack {
                layers: Vec::new(),
                parts: Vec::new(),
                background: Color::rgb8(level, 255 - level, level),
            };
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
