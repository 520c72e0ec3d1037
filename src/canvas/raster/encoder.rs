//! From planes of light to finished pixels: rolled off, and encoded as sRGB.

use std::array::from_fn;

use super::encoding::{Encoding, dither_at};
use super::levels::{Lights, rolled_off};
use super::planes::{Planes, TILE};
use super::quick;
use crate::canvas::color::encode;
use crate::math::simd::*;

#[derive(Clone, Copy)]
pub(super) struct Encoder {
    /// The background, even if it is left out.
    pub matte: [f32; 3],
    pub encoding: Encoding,
}

impl Encoder {
    pub fn pixel(self, color: [f32; 4]) -> Vec<u8> {
        let mut pixel = vec![0; self.encoding.pixel_bytes()];
        self.rows(&[color.map(|light| [light; TILE])], None, &mut [&mut pixel]);
        pixel
    }

    /// Encodes as many pixels of each row as there is room for. To be dithered, they need the number
    /// of their first row.
    pub fn rows(self, planes: &[Planes], first: Option<usize>, out: &mut [&mut [u8]]) {
        if self.encoding == Encoding::default() {
            return quick::from_planes(planes, out);
        }
        let mut spare = [0; 8 * TILE];
        for (y, (planes, out)) in planes.iter().zip(out).enumerate() {
            let first = first.filter(|_| self.encoding.dither);
            let roundings = from_fn(|x| first.map_or(0.5, |first| dither_at(x, first + y)));
            vectorized!(simd => self.slow_row(simd, planes, &roundings, &mut spare));
            out.copy_from_slice(&spare[..out.len()]);
        }
    }

    /// A row that has 16 bits, an alpha or dither.
    #[inline(always)]
    fn slow_row<S: Simd>(self, simd: S, planes: &Planes, roundings: &[f32; TILE], out: &mut [u8]) {
        let (lanes, zero) = (Floats::<S>::LEN, Floats::<S>::splat(simd, 0.0));
        let [red, green, blue] = self.matte;
        let background = [zero + red, zero + green, zero + blue, zero];
        let outs = out.chunks_exact_mut(lanes * self.encoding.pixel_bytes());
        for (index, out) in outs.take(TILE / lanes).enumerate() {
            let mut own = load(simd, planes, index);
            own[3] = own[3].at_most(1.0);
            let mut whole = own;
            for channel in 0..3 {
                whole[channel] += (-own[3] + 1.0) * background[channel];
            }
            let (own, whole) = (rolled_off::<S, _>(own), rolled_off::<S, _>(whole));
            if self.encoding.is_fine() {
                let rounding = nth(simd, roundings, index);
                Lights::<S> { own, whole, background }.store(simd, self.encoding, rounding, out);
            } else {
                let [red, green, blue, alpha] = &own;
                let planes = [red.as_slice(), green.as_slice(), blue.as_slice(), alpha.as_slice()];
                self.exact_pixels(planes, out);
            }
        }
    }

    /// The exact way, for 16 bits and for a linear alpha.
    #[inline(never)]
    fn exact_pixels(self, [red, green, blue, alpha]: [&[f32]; 4], out: &mut [u8]) {
        let most = if self.encoding.deep { 65_535.0 } else { 255.0 };
        let mut latest = ([f32::NAN; 4], [0; 4]);
        for (i, out) in out.chunks_exact_mut(self.encoding.pixel_bytes()).enumerate() {
            // Added light has no alpha of its own, and needs as much as its brightest channel.
            let needed = || red[i].max(green[i]).max(blue[i]).max(alpha[i]);
            let alpha = if self.encoding.is_transparent() { needed() } else { 1.0 };
            let pixel @ [light @ .., _] = [red[i], green[i], blue[i], alpha];
            if pixel != latest.0 {
                let [red, green, blue] =
                    light.map(|light| if alpha * most < 0.5 { 0.0 } else { encode(light / alpha) });
                latest =
                    (pixel, [red, green, blue, alpha].map(|level| (level * most + 0.5) as u16));
            }
            self.encoding.write(latest.1, out);
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, [red, green, blue, alpha]: &Planes, index: usize) -> [Floats<S>; 4] {
    [
        nth(simd, red, index),
        nth(simd, green, index),
        nth(simd, blue, index),
        nth(simd, alpha, index),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The plain way is the exact one, which 16 bits take.
    #[test]
    fn the_quick_encoding_rounds_as_the_exact_one_does() {
        let mut random = crate::Random::new(4, 0);
        let planes: [Planes; 50] =
            from_fn(|_| from_fn(|_| from_fn(|_| 2.0 * random.unit().powi(6))));
        let finished = |deep| {
            let encoding = Encoding { deep, ..Encoding::default() };
            let stride = 61 * encoding.pixel_bytes();
            let mut out = vec![0; planes.len() * stride];
            let rows = &mut out.chunks_mut(stride).collect::<Vec<_>>();
            Encoder { matte: [0.1; 3], encoding }.rows(&planes, None, rows);
            out
        };
        for (quick, &exact) in finished(false).into_iter().zip(finished(true).as_chunks().0) {
            assert!((f32::from(quick) - f32::from(u16::from_be_bytes(exact)) / 257.0).abs() < 0.61);
        }
    }
}
